"""A fuzzing result as text for a terminal, and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from textwrap import indent
from typing import Any

from harness.fuzzing.results import FuzzResult
from harness.model.results import Counterexample
from harness.model.verdict import Verdict
from harness.reports import wording
from harness.reports.json_report import condition_keys
from harness.reports.terminal import side_by_side
from harness.support.text import count_of, excerpt, printable

FORMAT = 1

_MOST_LINES = 60
_MOST_DRAWN_LINES = 150
_MOST_ERROR_LINES = 14
_WIDEST_LINE = 400
_WIDEST_COMPARISON, _COMPARED_LINES = 160, 30
_LONGEST_COMPARED_IF_CUT_OFF = 10_000
_LONGEST_OUTPUT_IN_JSON = 1 << 20


def render_text(result: FuzzResult) -> str:
    parts = [part for at, found in result.failures.items() for part in _failure_parts(result.programs[at], found)]
    if result.inferred:
        parts.append(_section("The input description was inferred from the cases", result.inferred, _MOST_LINES))
        parts.append(
            "Check the input above against the statement: an inferred description may allow what it forbids."
            if any(found.input for found in result.failures.values())
            else "Check it against the statement: inputs outside it were not tried."
        )
    if result.rejected > result.cases_tried and not (result.failures or result.space):
        parts.append(
            f"Note: The validator rejected {result.rejected:,} inputs, which is most of them. "
            "The search would go further if the input description stated more of its rules."
        )
    if (worst := result.costliest) and not result.failures:
        parts.append(
            f"The longest run took {worst.seconds:.2f} s of the {worst.time_limit:g} s allowed, "
            f"and {worst.peak_mib:.0f} MiB, on {printable(worst.origin, one_line=True)}."
        )
    return "\n\n".join([*parts, *(f"Note: {note}" for note in result.notes)])


def summary(result: FuzzResult) -> str:
    """The last line of a search. It claims a proof only for a space that was covered."""
    space, spent = result.space, f"in {result.seconds:.1f} s"
    if space and result.covered:
        verb = "is" if len(result.programs) == 1 else "are"
        return f"{' and '.join(result.programs)} {verb} correct on all {space['count']:,} {space['noun']}"
    tried = (
        f"{result.cases_tried:,} of {space['count']:,} {space['noun']}"
        if space
        else count_of(result.cases_tried, "case")
    )
    if result.failures and not result.cases_tried:
        return ""
    if result.failures:
        replay = "" if space else f"; --seed {result.seed} finds it again"
        return f"Found a failure after {tried} {spent}{replay}."
    stopped = "Interrupted. " if result.interrupted else ""
    if not result.cases_tried:
        return f"{stopped}No case was finished {spent}, so nothing is known."
    return f"{stopped}No failure in {tried} {spent}. That is not a proof."


def render_json(result: FuzzResult) -> str:
    document = {
        "format": FORMAT,
        "seed": result.seed,
        "cases_tried": result.cases_tried,
        "seconds": round(result.seconds, 3),
        "complete": result.complete,
        "interrupted": result.interrupted,
        "space": result.space and {**result.space, "covered": result.covered},
        "failures": [_failure_object(result.programs[at], found) for at, found in result.failures.items()],
        "notes": result.notes,
        "growth": result.growth or None,
        "costliest": result.costliest and asdict(result.costliest),
        "inferred_description": result.inferred or None,
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def describe(found: Counterexample) -> Iterator[str]:
    """Yields the input, its drawing, and the two outputs, as paragraphs."""
    yield _section("Input", found.input, _MOST_LINES)
    if found.explanation:
        yield _section("Explanation", found.explanation, _MOST_DRAWN_LINES)
    is_cut_off = found.verdict in (Verdict.TLE, Verdict.MLE) and len(found.input) > _LONGEST_COMPARED_IF_CUT_OFF
    outputs = side_by_side(found.expected, found.actual, _WIDEST_COMPARISON, _COMPARED_LINES, numbered=True)
    if outputs and not is_cut_off:
        yield "\n".join(outputs)
    if found.stderr.strip():
        yield _section("Standard error", found.stderr, _MOST_ERROR_LINES, from_end=found.sanitizer is None)


def _failure_parts(program: str, found: Counterexample) -> Iterator[str]:
    headline = f"{printable(program, one_line=True)}: {found.verdict}" + (f", {found.message}" if found.message else "")
    if found.sanitizer and found.sanitizer.source_line:
        headline += f"\n    {excerpt(found.sanitizer.source_line, _WIDEST_LINE)}"
    yield headline
    if found.verdict is Verdict.CE:
        yield found.stderr.rstrip()
        return
    yield from describe(found)
    if found.fails_when:
        yield wording.condition(found.fails_when)
    if found.origin:
        yield f"First seen on {found.origin}."
    yield from (f"Note: {note}" for note in _notes(program, found))


def _notes(program: str, found: Counterexample) -> list[str]:
    notes = list(found.notes)
    if found.tool_error:
        notes.append(f"A smaller input may fail too, as a tool failed while one was sought: {found.tool_error}")
    if not found.repeats:
        notes.append(
            f"The failure did not repeat on every run: {program} also passed this input. "
            "Look for uninitialised memory, or a use of the clock or of random numbers."
        )
    return notes


def _failure_object(program: str, found: Counterexample) -> dict[str, Any]:
    report = found.sanitizer
    return {
        "program": program,
        "verdict": found.verdict,
        "input": found.input,
        "expected": found.expected,
        "actual": excerpt(found.actual, _LONGEST_OUTPUT_IN_JSON),
        "message": found.message,
        "stderr": found.stderr,
        "sanitizer": report and {"error": report.error, "place": report.place, "source_line": report.source_line},
        "repeats": found.repeats,
        "origin": found.origin,
        "explanation": found.explanation,
        **condition_keys(found.fails_when),
        "notes": _notes(program, found),
    }


def _section(title: str, text: str, most: int, *, from_end: bool = False) -> str:
    lines = text.strip("\n").split("\n")
    shown = [excerpt(line, _WIDEST_LINE) for line in (lines[-most:] if from_end else lines[:most])]
    if len(lines) > most:
        shown.insert(0 if from_end else most, f"... ({count_of(len(lines) - most, 'more line')})")
    return f"{title}:\n" + indent("\n".join(shown), "    ")
