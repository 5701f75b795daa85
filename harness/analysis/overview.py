"""A grading seen as a whole: counts, peaks, the spread of scores and the bugs that students share."""

import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from harness.model.marks import AssignmentResult
from harness.model.results import CaseResult, Diagnosis, GradeResult, GroupResult, SubmissionResult
from harness.model.verdict import Verdict


@dataclass(frozen=True, slots=True)
class SharedBug:
    """A bug, and the submissions that have it."""

    diagnosis: Diagnosis
    members: tuple[SubmissionResult, ...]


def slowest(graded: SubmissionResult) -> float | None:
    return _largest(case.cpu_seconds for case in graded.cases)


def peak_memory(graded: SubmissionResult) -> float | None:
    return _largest(case.peak_mib for case in graded.cases)


def _largest(values: Iterable[float | None]) -> float | None:
    return max((value for value in values if value is not None), default=None)


def by_group(result: GradeResult, graded: SubmissionResult) -> list[GroupResult | None]:
    """Returns one entry for each of the suite's groups: None where the submission never ran."""
    found = {group.rules.name: group for group in graded.groups}
    return [found.get(rules.name) for rules in result.groups]


def group_of(graded: SubmissionResult, case: CaseResult) -> GroupResult:
    return next(group for group in graded.groups if case in group.cases)


def verdict_counts(result: GradeResult) -> dict[Verdict, int]:
    counts = Counter(graded.verdict for graded in result.submissions)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def scores(result: GradeResult | AssignmentResult) -> list[float]:
    marked = result.submissions if isinstance(result, GradeResult) else result.students
    return [each.score for each in marked if each.score is not None]


def mean_and_median(result: GradeResult | AssignmentResult) -> tuple[float, float] | None:
    known = scores(result)
    return (statistics.fmean(known), statistics.median(known)) if known else None


def shared_bugs(result: GradeResult) -> list[SharedBug]:
    """Groups the submissions by the known fault that they behave like, the commonest first."""
    members: dict[Diagnosis, list[SubmissionResult]] = {}
    for graded in result.submissions:
        for diagnosis in graded.diagnosis:
            members.setdefault(diagnosis, []).append(graded)
    bugs = [SharedBug(diagnosis, tuple(found)) for diagnosis, found in members.items()]
    return sorted(bugs, key=lambda bug: (-len(bug.members), bug.diagnosis.name))


def look_alikes(result: GradeResult) -> list[SharedBug]:
    """Groups the wrong answers that match no known fault, but match each other on every case."""
    members: dict[tuple[tuple[Verdict, str], ...], list[SubmissionResult]] = {}
    for graded in result.submissions:
        if graded.verdict is Verdict.WA and not graded.diagnosis:
            behaviour = tuple((case.verdict, case.output_digest) for case in graded.cases)
            if all(digest for verdict, digest in behaviour if verdict is Verdict.WA):
                members.setdefault(behaviour, []).append(graded)
    sets = sorted((found for found in members.values() if len(found) > 1), key=len, reverse=True)
    hint = "These match no known fault, but print the same as each other on every case."
    return [SharedBug(Diagnosis(f"Unnamed bug {n}", hint), tuple(found)) for n, found in enumerate(sets, 1)]
