"""The gap in time between a problem's right solutions and its slow ones, and a limit that lies safely inside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.model.problem import Solution
from harness.model.results import GradeResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.programs.languages import LANGUAGES

ABOVE_RIGHT = 2
"""A limit should be at least this many times the slowest right solution's time."""
BELOW_SLOW = 1.4
"""A slow solution should take at least this many times the limit. It is just under the point where a run is stopped."""


@dataclass(frozen=True, slots=True)
class WorstTime:
    """A solution's longest run, in CPU seconds divided by its language's factor."""

    solution: str
    case: str
    seconds: float
    at_least: bool
    """It broke the limit, so it was stopped or later cases were left out."""


@dataclass(frozen=True, slots=True)
class Margin:
    """How far the time limit is from a problem's right solutions, and from those that are meant to be too slow."""

    slowest_right: WorstTime
    fastest_slow: WorstTime | None
    suggested_limit: float | None
    """None if no limit is safely between the two."""


def must_break(solution: Solution, limit: Verdict) -> bool:
    """Returns whether a solution's label says that some case gives this verdict, TLE or MLE, or else crashes."""
    parts = (solution.expectation, *solution.expectation.also)
    demands = (verdicts for part in parts for verdicts in (part.required, part.overall) if verdicts)
    return any(limit in verdicts and verdicts.isdisjoint({Verdict.AC, Verdict.WA}) for verdicts in demands)


def margin_of(result: GradeResult, solutions: Sequence[Solution]) -> Margin | None:
    """Returns None if no right solution ran."""
    graded, limit = {each.submission.id: each for each in result.submissions}, result.limits.time_seconds
    times = [(each, time) for each in solutions if (time := _worst_time(each, graded.get(each.name), limit))]
    right = max((time for each, time in times if each.accepted), key=lambda time: time.seconds, default=None)
    slow = min(
        (time for each, time in times if must_break(each, Verdict.TLE)), key=lambda time: time.seconds, default=None
    )
    if right is None:
        return None
    least, most = ABOVE_RIGHT * right.seconds, slow.seconds / BELOW_SLOW if slow else math.inf
    # The present limit if it will do, and else the roundest that will.
    rounded_up = (round(max(1, math.ceil(least / step)) * step, 2) for step in (1, 0.5, 0.1, 0.05))
    return Margin(right, slow, next((each for each in (limit, *rounded_up) if least <= each <= most), None))


def _worst_time(solution: Solution, graded: SubmissionResult | None, limit: float) -> WorstTime | None:
    factor = LANGUAGES[solution.program.language].time_factor
    times = [
        # A run that slept until it was stopped used no CPU time.
        (max(case.cpu_seconds / factor, limit if case.verdict is Verdict.TLE else 0), case)
        for case in (graded.cases if graded else ())
        if case.cpu_seconds is not None
    ]
    if not times:
        return None
    seconds, case = max(times, key=lambda timed: timed[0])
    return WorstTime(solution.name, case.name, round(seconds, 3), case.verdict is Verdict.TLE)
