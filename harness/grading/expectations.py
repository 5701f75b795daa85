"""Judging a problem's own solutions against their labels."""

from collections.abc import Sequence
from dataclasses import replace

from harness.errors import InputError
from harness.grading.results import GradeResult, SubmissionResult
from harness.intake.submission import Submission
from harness.judging.verdict import Verdict
from harness.problem.model import Expectation, Problem, Solution


def own_submissions(problem: Problem) -> list[Submission]:
    if not problem.solutions:
        raise InputError(f"{problem.name} has no solutions of its own to judge: name a submission")
    return [Submission(solution.name, solution.name, solution.program) for solution in problem.solutions]


def with_labels_checked(result: GradeResult, solutions: Sequence[Solution]) -> GradeResult:
    expectations = {solution.name: solution.expectation for solution in solutions}
    checked = (replace(each, as_labelled=meets(each, expectations[each.submission.id])) for each in result.submissions)
    return replace(result, submissions=tuple(checked))


def meets(result: SubmissionResult, expectation: Expectation) -> bool:
    verdicts = {case.verdict for case in result.cases} - {Verdict.SKIPPED} or {result.verdict}
    return verdicts <= expectation.permitted and bool(verdicts & expectation.required)
