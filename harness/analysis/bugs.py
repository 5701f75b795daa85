"""Gathers a class's failed programs by shared bug.

Each group has a leader. A program is compared with a bounded number of leaders by what is already known, and then run
against one of them, so the work grows in proportion to the class.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from harness.analysis.diagnosis import TELLING
from harness.analysis.explanation import Explanation
from harness.grading.schedule import Batch, Grader
from harness.model.results import CaseResult, Diagnosis
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.progress import Stages
from harness.support.text import as_bytes

_MOST_ROUNDS, _MOST_LEADERS_COMPARED = 4, 100
_LEAST_OVERLAP = 0.8
_LEAST_CASES_EACH_WAY = 3
"""Where only the suite's cases tell programs apart, so many must fail and pass for a match to be more than chance."""


@dataclass(eq=False, slots=True)
class Suspect:
    """A failed program, with the cases and random inputs that it fails and passes, as bits."""

    program: Program
    cases: Sequence[CaseResult]
    explanation: Explanation
    diagnosis: Diagnosis | None
    failed: int = field(init=False)
    passed: int = field(init=False)

    def __post_init__(self) -> None:
        # A timeout is in neither set, since it depends as much on the language as on the bug.
        known = {Verdict.AC: False} | dict.fromkeys(TELLING, True)
        results = [*(known.get(case.verdict) for case in self.cases), *self.explanation.probes]
        self.failed = sum(1 << at for at, failed in enumerate(results) if failed)
        self.passed = sum(1 << at for at, failed in enumerate(results) if failed is False)

    @property
    def condition(self) -> str | None:
        return condition.sentence if (condition := self.explanation.fails_when) else None

    @property
    def example(self) -> tuple[str, str] | None:
        return (found.input, found.expected) if (found := self.explanation.counterexample) else None


def gather(grader: Grader, suspects: Iterable[Suspect], stages: Stages) -> list[list[Suspect]]:
    """Returns the groups, leader first. A member that was found to fail under its leader's condition is given it."""
    groups: dict[Suspect, list[Suspect]] = {}
    known: dict[Diagnosis, Suspect] = {}
    waiting = []
    for suspect in _most_typical_first([suspect for suspect in suspects if suspect.failed]):
        if suspect.diagnosis:
            groups.setdefault(known.setdefault(suspect.diagnosis, suspect), []).append(suspect)
        else:
            waiting.append(suspect)
    refused: set[tuple[Suspect, Suspect]] = set()
    for _ in range(_MOST_ROUNDS):
        pairs = _paired(waiting, groups, refused)
        confirmed = _confirmed(grader, pairs, stages)
        for member, leader in confirmed:
            groups[leader].append(member)
            lent, runs = leader.explanation.fails_when, len(leader.explanation.meeting)
            if lent and runs and member.example and leader.example and member.condition != leader.condition:
                member.explanation.fails_when = replace(lent, failed=runs, tried=runs)  # The member's own runs.
        refused |= set(pairs) - set(confirmed)
        waiting = [member for member, leader in pairs if (member, leader) in refused]
    return list(groups.values())


def as_case(text: str, answer: str) -> Case:
    return Case("new", Blob.of(as_bytes(text)), Blob.of(as_bytes(answer)))


def _most_typical_first(suspects: list[Suspect]) -> list[Suspect]:
    counts = Counter((suspect.condition, suspect.failed) for suspect in suspects)
    return sorted(
        suspects,
        key=lambda each: (
            each.condition is None,
            each.example is None,
            -counts[each.condition, each.failed],
            -(each.failed | each.passed).bit_count(),
        ),
    )


def _paired(
    waiting: list[Suspect], groups: dict[Suspect, list[Suspect]], refused: set[tuple[Suspect, Suspect]]
) -> list[tuple[Suspect, Suspect]]:
    """Returns each program with its likeliest leader. One that has none becomes a leader in `groups`."""
    by_key: dict[Hashable, list[Suspect]] = {}

    def lead(leader: Suspect) -> None:
        for key in (leader.condition, leader.failed):
            by_key.setdefault(key, []).append(leader)

    for leader in groups:
        lead(leader)
    pairs = []
    for suspect in waiting:
        sources = (by_key.get(suspect.condition or "", ()), by_key.get(suspect.failed, ()), groups)
        leaders = (leader for source in sources for leader in islice(source, _MOST_LEADERS_COMPARED))
        likely = [each for each in leaders if (suspect, each) not in refused and _may_share(suspect, each)]
        if likely:
            pairs.append((suspect, max(likely, key=lambda leader: _overlap(suspect, leader))))
        else:
            groups[suspect] = [suspect]
            lead(suspect)
    return pairs


def _overlap(one: Suspect, other: Suspect) -> float:
    """Returns the share of their failures that both have, on the inputs where both results are known."""
    both = (one.failed & other.failed).bit_count()
    return both / max(both + (one.failed & other.passed | one.passed & other.failed).bit_count(), 1)


def _may_share(one: Suspect, other: Suspect) -> bool:
    if one.condition and one.condition == other.condition:
        return True
    if one.example and other.example and one.explanation.probes:
        return _overlap(one, other) >= _LEAST_OVERLAP
    if _overlap(one, other) < 1:
        return False
    shared = min((one.failed & other.failed).bit_count(), (one.passed & other.passed).bit_count())
    pairs = zip(one.cases, other.cases, strict=True)
    outputs = [
        (ours.output_digest, theirs.output_digest)
        for ours, theirs in pairs
        if ours.verdict is Verdict.WA is theirs.verdict
    ]
    return shared >= _LEAST_CASES_EACH_WAY or (
        bool(outputs) and all(ours and ours == theirs for ours, theirs in outputs)
    )


def _confirmed(grader: Grader, pairs: list[tuple[Suspect, Suspect]], stages: Stages) -> list[tuple[Suspect, Suspect]]:
    """Returns the pairs that fail each other's counterexamples, and whose member fails under the leader's condition."""
    needs: dict[tuple[Suspect, Suspect], list[tuple[Program, tuple[str, str]]]] = {}
    for member, leader in pairs:
        needs[member, leader] = runs = []
        if member.example and leader.example:
            if member.example != leader.example:
                runs += [(member.program, leader.example), (leader.program, member.example)]
            if member.condition != leader.condition:
                runs += [(member.program, probe) for probe in leader.explanation.meeting]
    failed = _failures(grader, (run for runs in needs.values() for run in runs), stages)
    return [pair for pair, runs in needs.items() if all(failed[run] for run in runs)]


def _failures(
    grader: Grader, runs: Iterable[tuple[Program, tuple[str, str]]], stages: Stages
) -> Mapping[tuple[Program, tuple[str, str]], bool]:
    """Returns whether each program fails each input. A program's runs stop at a timeout, to bound their cost."""
    wanted: dict[Program, dict[tuple[str, str], Case]] = {}
    for program, (text, answer) in runs:
        wanted.setdefault(program, {})[text, answer] = as_case(text, answer)
    if not wanted:
        return {}
    stop = frozenset({Verdict.TLE})
    batches = [(program, [Batch(tuple(cases.values()), stop)]) for program, cases in wanted.items()]
    with stages("Comparing", sum(map(len, wanted.values())), "cases") as advance:
        return {
            (record.program, probe): result.verdict not in (Verdict.AC, Verdict.JE, Verdict.SKIPPED)
            for record in grader.run(batches, advance)
            for probe, result in zip(wanted[record.program], record.results(record.batches[0]), strict=True)
        }
