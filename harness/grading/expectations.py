"""Judging a problem's own solutions against their labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.errors import InputError
from harness.grading.scoring import score_groups
from harness.model.problem import Expectation, Problem, Solution
from harness.model.results import GradeResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict

_SCORE_ROUNDING = 1e-3


def own_submissions(problem: Problem) -> list[Submission]:
    if not problem.solutions:
        raise InputError(f"{problem.name} has no solutions of its own to judge: name a submission")
    return [Submission(solution.name, solution.name, solution.program) for solution in problem.solutions]


def with_labels_checked(result: GradeResult, solutions: Sequence[Solution]) -> GradeResult:
    expectations = {solution.name: solution.expectation for solution in solutions}
    checked = (replace(each, as_labelled=meets(each, expectations[each.submission.id])) for each in result.submissions)
    return replace(result, submissions=tuple(checked))


def meets(result: SubmissionResult, expectation: Expectation) -> bool:
    return all(_verdicts_fit(result, part) and _score_fits(result, part) for part in (expectation, *expectation.also))


def _verdicts_fit(result: SubmissionResult, expectation: Expectation) -> bool:
    cases = [case for case in result.cases if re.match(expectation.cases, case.name)]
    verdicts = {case.verdict for case in cases} - {Verdict.SKIPPED} if result.cases else {result.verdict}
    # An earlier TLE, or --group, may have left out the very cases that a rule for some of them is about.
    unknown = bool(expectation.cases) and (not cases or any(case.verdict is Verdict.SKIPPED for case in cases))
    found = bool(verdicts & expectation.required) and any(
        expectation.message in message for message in ("", *(case.message for case in cases))
    )
    overall = expectation.overall is None or result.verdict in expectation.overall
    return verdicts <= expectation.permitted and (found or unknown) and overall


def _score_fits(result: SubmissionResult, expectation: Expectation) -> bool:
    """In the problem's own points, whatever the result was scaled to."""
    if expectation.score is None and not expectation.partial:
        return True
    full = sum(group.rules.points for group in result.groups)
    groups, _ = score_groups([(group.rules, group.cases) for group in result.groups], full)
    scores = [group.score or 0 for group in groups if re.match(expectation.cases, group.rules.name)]
    if expectation.score is None:
        return 0 < sum(scores) < full - _SCORE_ROUNDING
    least, most = expectation.score
    return least - _SCORE_ROUNDING <= sum(scores) <= most + _SCORE_ROUNDING
