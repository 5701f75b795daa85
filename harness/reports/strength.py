"""A measurement of strength, as text and as JSON."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from tabulate import tabulate

from harness.analysis.strength_results import INFERRED_ORIGIN, Status, Strength, Subject
from harness.support.text import count_of

_MOST_LISTED = 12
_COUNTED = (Status.CAUGHT, Status.SURVIVED, Status.NO_DIFFERENCE)


def as_text(strength: Strength, width: int) -> str:
    cases = sum(map(len, strength.groups.values()))
    seed = "" if strength.seed is None else f", seed {strength.seed}"
    sections = [
        f"{strength.problem}: {count_of(cases, 'case')} in {count_of(len(strength.groups), 'group')}{seed}",
        *(_fault_table(strength, width) if strength.faults else ()),
        "\n".join(_findings(strength, width)),
        *(["\n".join(_mutant_lines(strength))] if strength.mutated else []),
    ]
    return "\n\n".join(filter(None, sections))


def as_json(strength: Strength) -> str:
    caught, counted = _score(strength.faults)
    mutants_caught, mutants_counted = _score(strength.mutants)
    mutation = {
        "solution": strength.mutated,
        "caught": mutants_caught,
        "counted": mutants_counted,
        "mutants": [_subject_json(strength, each) for each in strength.mutants],
    }
    document = {
        "format": 1,
        "problem": strength.problem,
        "seed": strength.seed,
        "suite_hash": strength.suite_hash,
        "groups": strength.groups,
        "caught": caught,
        "counted": counted,
        "faults": [_subject_json(strength, each) for each in strength.faults],
        "survivors": [each.name for each in _survivors(strength.faults)],
        "caught_by_one_case": [each.name for each in strength.faults if len(each.caught_by) == 1],
        "idle_cases": strength.idle_cases,
        "unreached_bounds": strength.unreached_bounds,
        "mutation": mutation if strength.mutated else None,
    }
    return json.dumps(document, indent=2) + "\n"


def _subject_json(strength: Strength, subject: Subject) -> dict[str, Any]:
    return {
        "name": subject.name,
        "status": subject.status,
        "hint": subject.hint,
        "groups": [name for name, cases in strength.groups.items() if set(cases) & set(subject.caught_by)],
        "cases": subject.caught_by,
        "saved_as": subject.saved_as,
    }


def _fault_table(strength: Strength, width: int) -> Iterator[str]:
    counted = [each for each in strength.faults if each.status in _COUNTED]
    rows = [
        [each.name, *(len(set(cases) & set(each.caught_by)) or "." for cases in strength.groups.values())]
        for each in counted
    ]
    numbered = [f"{number}={name}" for number, name in enumerate(strength.groups, 1)]
    table = tabulate(rows, ["fault", *strength.groups], disable_numparse=True)
    if table.index("\n") > width:
        table = tabulate(rows, ["fault", *map(str, range(1, len(numbered) + 1))], disable_numparse=True)
        table += "\n" + textwrap.fill("Groups: " + " ".join(numbered), width, break_on_hyphens=False)
    yield f"Cases that catch each fault, by group:\n{table}"


def _findings(strength: Strength, width: int) -> Iterator[str]:
    def listing(title: str, names: Sequence[str], most: int | None = None) -> Iterator[str]:
        if names:
            rest = f" and {len(names) - most} more (--json lists all)" if most and len(names) > most else ""
            text = f"{title} ({len(names)}): {', '.join(names[:most])}{rest}"
            yield textwrap.fill(text, width, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)

    faults = strength.faults
    if faults:
        yield "Known faults caught: {} of {}".format(*_score(faults))
        yield f"Survivors: {len(_survivors(faults)) or 'none'}"
        yield from (f"  {each.name}: {_fate(each) or each.hint}".rstrip(": ") for each in _survivors(faults))
    lone = [f"{each.name} ({each.caught_by[0]})" for each in faults if len(each.caught_by) == 1]
    yield from listing("Caught by only one case", lone)
    for status, title in (
        (Status.INAPPLICABLE, "Inapplicable, as no legal input was found to expose them"),
        (Status.NOT_BUILT, "Not counted, as they do not build here"),
        (Status.SANITIZER_ONLY, "Sanitizer-only, as the output stays right"),
    ):
        yield from listing(title, [each.name for each in faults if each.status is status])
    yield from listing("Cases that add nothing against these programs", strength.idle_cases, _MOST_LISTED)
    if strength.unreached_bounds is not None:
        yield from (
            listing("Bounds never reached", strength.unreached_bounds)
            if strength.unreached_bounds
            else ["Every bound is reached"]
        )


def _mutant_lines(strength: Strength) -> Iterator[str]:
    caught, counted = _score(strength.mutants)
    more = f" ({unbuilt} more did not build)" if (unbuilt := len(strength.mutants) - counted) else ""
    yield f"Mutants of {strength.mutated} caught: {caught} of {counted}{more}"
    survivors = _survivors(strength.mutants)
    yield from (f"  line {each.name}: {_fate(each) or 'survived'}" for each in survivors)
    if any(not _fate(each) for each in survivors):
        yield "A surviving mutant may still be a right program. --harden DIR searches for a case that shows it wrong."


def _fate(subject: Subject) -> str:
    if subject.saved_as:
        is_guessed = subject.hardening and subject.hardening.origin == INFERRED_ORIGIN
        caution = f" (from {INFERRED_ORIGIN}: check that it is legal)" if is_guessed else ""
        return f"survived; {subject.saved_as} catches it{caution}"
    return subject.status if subject.status is Status.NO_DIFFERENCE else ""


def _survivors(subjects: Sequence[Subject]) -> list[Subject]:
    return [each for each in subjects if each.status in (Status.SURVIVED, Status.NO_DIFFERENCE)]


def _score(subjects: Sequence[Subject]) -> tuple[int, int]:
    return sum(each.status is Status.CAUGHT for each in subjects), sum(each.status in _COUNTED for each in subjects)
