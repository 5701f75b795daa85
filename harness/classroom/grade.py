"""Grading a class on one problem: the one function behind `harness grade` and the Gradescope bundle."""

from collections.abc import Sequence

from harness.analysis.insight import with_insight
from harness.grading.grade import grade
from harness.model.problem import Problem
from harness.model.results import GradeResult
from harness.model.submission import Submission
from harness.model.suite import Suite
from harness.suite.choose import only_groups
from harness.support.progress import Stages, unseen
from harness.work.executor import Executor


def grade_class(
    problem: Problem,
    suite: Suite,
    submissions: Sequence[Submission],
    executor: Executor,
    *,
    groups: tuple[str, ...] = (),
    max_score: float | None = None,
    shrink_seconds: float = 0,
    use_cache: bool = True,
    keep_details: bool = False,
    stages: Stages = unseen,
) -> GradeResult:
    """Marks the submissions, and explains each failure with a known fault and a counterexample where it can.

    `groups` limits grading to the named groups, `max_score` scales full marks, and `shrink_seconds` is the time for
    each counterexample, with 0 for none. The executor stays open, so it can serve several problems in turn.
    """
    result = grade(
        problem,
        only_groups(suite, groups),
        submissions,
        executor,
        max_score=max_score,
        use_cache=use_cache,
        keep_details=keep_details,
        stages=stages,
    )
    return with_insight(
        result, problem, suite, executor, shrink_seconds=shrink_seconds, use_cache=use_cache, stages=stages
    )
