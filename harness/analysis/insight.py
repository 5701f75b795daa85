"""What is added after scoring to explain a failure: its likely cause, and a small input that shows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from harness.analysis.counterexample import find_counterexamples
from harness.analysis.diagnosis import TELLING, diagnose
from harness.errors import HarnessError
from harness.grading.schedule import Grader
from harness.model.includes import as_judged
from harness.model.problem import Problem
from harness.model.results import Counterexample, Diagnosis, GradeResult, SubmissionResult
from harness.model.suite import Case, Suite
from harness.programs.program import Program
from harness.support.progress import Stages, unseen
from harness.support.store import Store
from harness.work.executor import Executor


def with_insight(
    result: GradeResult,
    problem: Problem,
    suite: Suite,
    executor: Executor,
    *,
    shrink_seconds: float,
    use_cache: bool = True,
    stages: Stages = unseen,
) -> GradeResult:
    """Returns the result with a diagnosis and a counterexample for each failure that has one.

    Give the whole `suite` even if only some groups were graded, so that no secret case is shown as a counterexample.
    """
    failed: dict[Program, SubmissionResult] = {
        as_judged(each.submission.program, problem.rules): each
        for each in result.submissions
        if each.submission.program and each.score is not None and any(case.verdict in TELLING for case in each.cases)
    }
    if not failed:
        return result
    cases = {case.name: case for case in suite.cases}
    graded = [cases[case.name] for case in next(iter(failed.values())).cases]
    diagnoses: dict[Program, Diagnosis] = {}
    counterexamples: dict[Program, Counterexample] = {}
    warnings = list(result.warnings)
    with Store(recall=use_cache) as store:
        grader = Grader(problem.rules, executor, store)
        behaviours = {program: {case.name: case for case in each.cases} for program, each in failed.items()}
        with _warning_on_error("diagnoses", warnings):
            diagnoses = diagnose(grader, problem.faults, graded, behaviours, stages)
        # Only a solver or an interactor can say what is right for a new input.
        shrinking = shrink_seconds and problem.rules.can_judge_new_inputs
        starts = {program: _smallest_failure(each, cases) for program, each in failed.items() if shrinking}
        # Shrinking judges without a case's own checker arguments and files, so it could blame a right output.
        starts = {program: case for program, case in starts.items() if not (case.checker_args or case.files)}
        with _warning_on_error("counterexamples", warnings):
            counterexamples, tool_errors = find_counterexamples(grader, suite, starts, shrink_seconds, stages)
            warnings += tool_errors

    def explained(each: SubmissionResult) -> SubmissionResult:
        if not (program := each.submission.program):
            return each
        program = as_judged(program, problem.rules)
        diagnosis = (diagnoses[program],) if program in diagnoses else ()
        return replace(each, diagnosis=diagnosis, counterexample=counterexamples.get(program))

    return replace(result, submissions=tuple(map(explained, result.submissions)), warnings=tuple(warnings))


@contextmanager
def _warning_on_error(what: str, warnings: list[str]) -> Iterator[None]:
    """Turns an error into a warning, so that the marks are not lost for want of an explanation."""
    try:
        yield
    except (HarnessError, OSError) as error:
        warnings.append(f"the marks stand, but there are no {what}: {error}")


def _smallest_failure(result: SubmissionResult, cases: dict[str, Case]) -> Case:
    """Returns the smallest failing case, preferring those that gave the submission its verdict."""
    failures = [case for case in result.cases if case.verdict in TELLING]
    chosen = min(failures, key=lambda case: (case.verdict is not result.verdict, cases[case.name].input.size))
    return cases[chosen.name]
