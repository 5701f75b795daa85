"""The steps of `harness grade` on one problem, whether it is named alone or is part of a contest."""

from collections.abc import Mapping
from typing import Any

from harness.classroom.grade import grade_class
from harness.cli import options
from harness.cli.console import stage, warn
from harness.errors import JudgeError
from harness.model.problem import Problem
from harness.model.results import GradeResult
from harness.model.submission import Submission
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.suite.checker_probe import checker_flaws
from harness.work.executor import Executor


def grade_problem(
    problem: Problem, submissions: list[Submission], executor: Executor, flags: Mapping[str, Any]
) -> tuple[Problem, Suite, GradeResult]:
    """Grades as the command's flags ask. Returns the problem with its final limits, its cases, and the result."""
    use_cache, is_one = not flags["no_cache"], flags["only"] is not None
    suite = options.open_cases(problem, executor, flags["seed"], flags["cases"])
    problem = options.with_limits(problem, executor, flags["time_limit"], flags["memory_limit"], use_cache=use_cache)
    if not flags["paths"] and not is_one:
        for flaw in checker_flaws(executor.machine, problem.rules, suite):
            warn(flaw)
        submissions = _buildable(submissions, executor)
    result = grade_class(
        problem,
        suite,
        submissions,
        executor,
        groups=flags["groups"],
        max_score=flags["max_score"],
        shrink_seconds=flags["shrink_seconds"],
        use_cache=use_cache,
        keep_details=is_one,
        stages=stage,
    )
    return problem, suite, result


def _buildable(solutions: list[Submission], executor: Executor) -> list[Submission]:
    """Leaves out, with a warning, the problem's own solutions in languages that this machine lacks."""
    kept = []
    for solution in solutions:
        try:
            if solution.program:
                executor.toolchain_identity(solution.program.language)
            kept.append(solution)
        except JudgeError as error:
            warn(f"{solution.name} is left out: {error}")
    if not kept:
        raise JudgeError("none of the problem's solutions can be built here")
    return kept


def exit_status(result: GradeResult) -> int:
    if any(each.verdict is Verdict.JE for each in result.submissions):
        return 3
    passed = (
        each.verdict is Verdict.AC if each.as_labelled is None else each.as_labelled for each in result.submissions
    )
    return 0 if all(passed) else 1
