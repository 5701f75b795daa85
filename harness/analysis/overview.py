"""A grading seen as a whole: counts, peaks, the spread of scores and the bugs that students share."""

import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from harness.model.marks import AssignmentResult
from harness.model.results import CaseResult, Counterexample, Diagnosis, GradeResult, GroupResult, SubmissionResult
from harness.model.verdict import Verdict


@dataclass(frozen=True, slots=True)
class SharedBug:
    """A bug, and the submissions that have it."""

    diagnosis: Diagnosis
    members: tuple[SubmissionResult, ...]


def slowest(graded: SubmissionResult) -> float | None:
    return _largest([case.cpu_seconds for case in graded.cases])


def peak_memory(graded: SubmissionResult) -> float | None:
    return _largest([case.peak_mib for case in graded.cases])


def _largest(values: Iterable[float | None]) -> float | None:
    return max([value for value in values if value is not None], default=None)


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
    """Returns the bugs that submissions share, and the known faults that only one has, the commonest first."""
    members: dict[int | Diagnosis, list[SubmissionResult]] = {}
    for graded in result.submissions:
        for key in [graded.bug] if graded.bug else graded.diagnosis:
            members.setdefault(key, []).append(graded)
    bugs = [SharedBug(_described(key, found), tuple(found)) for key, found in members.items()]
    return sorted(bugs, key=lambda bug: (-len(bug.members), bug.members[0].bug or 0, bug.diagnosis.name))


def challenged(result: GradeResult) -> list[tuple[Counterexample, list[SubmissionResult]]]:
    """Returns each input that accepted submissions fail, with those submissions, the commonest first."""
    members: dict[str, list[SubmissionResult]] = {}
    for graded in result.submissions:
        if graded.challenge:
            members.setdefault(graded.challenge.input, []).append(graded)
    largest_first = sorted(members.values(), key=len, reverse=True)
    return [(found[0].challenge, found) for found in largest_first if found[0].challenge]


def _described(key: int | Diagnosis, members: list[SubmissionResult]) -> Diagnosis:
    """Returns the group's known fault, or else its number and condition."""
    if isinstance(key, Diagnosis):
        return key
    if known := next((diagnosis for graded in members for diagnosis in graded.diagnosis), None):
        return known
    conditions = (graded.fails_when for graded in members)
    sentence = next((each.sentence for each in conditions if each and not each.secret), None)
    return Diagnosis(f"Bug {key}", sentence or "These fail on the same inputs.")
