"""What an input costs a program, and how that cost grows with the input's size."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from harness.errors import HarnessError
from harness.fuzzing.climbing import FULL_ROOM, Scalable, climb, described_shapes, random_shapes
from harness.fuzzing.probe import Probe
from harness.fuzzing.target import Outcome, Target
from harness.fuzzing.trusted import ran_out, unchecked
from harness.inputs.streams import Input
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.work.machine import Machine

_SECONDS_A_RUN = 0.3
_LEAST_ROOM, _LADDER_ROOMS = 24, 32
_ABOVE_LINEAR = 1.25
_CLEAR_SECONDS = 0.02
"""Less time than this, beyond what starting takes, is mostly noise."""
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Cost(Enum):
    """What is measured of a run."""

    STEPS = auto()
    """Of the traced build. They are exact, but miss the work inside most library calls."""
    SECONDS = auto()
    MEMORY = auto()


@dataclass(frozen=True, slots=True)
class Growth:
    """How a program's time rises with n, on the costliest shape of input that was found."""

    exponent: float | None
    """None if it rises faster than any likely power."""
    by_value: bool = False
    """n is the input's largest number, and not its length."""

    def __str__(self) -> str:
        if self.exponent is None:
            return "exponential"
        # A factor of log n adds about 0.15 at these sizes, so the nearest half is the most that can be told.
        power = round(2 * self.exponent) / 2
        return "about " + {0: "constant", 0.5: "sqrt(n)", 1: "n"}.get(power, f"n^{power:g}")

    @property
    def is_steep(self) -> bool:
        return self.exponent is None or self.exponent > _ABOVE_LINEAR

    @property
    def sentence(self) -> str:
        if not (self.is_steep or self.by_value):
            return (
                f"Its running time grows only as {self}, where n is the size of the input. So each test or item costs "
                "too much, as when a whole array is cleared for each test, or else a large input makes it loop forever."
            )
        n = "the largest number in the input" if self.by_value else "the size of the input"
        return (
            f"Its running time is {self} in n, {n}."
            if self.exponent is None
            else (f"Its running time grows as {self}, where n is {n}.")
        )


class Meter:
    """Measures one cost of a program. One that has no traced build is timed in place of counting its steps."""

    def __init__(self, machine: Machine, rules: Rules, target: Target, cost: Cost) -> None:
        rules = unchecked(rules) if rules.mode.runs_alone else rules
        self._probe = Probe(machine, rules, target) if cost is Cost.STEPS else None
        self.cost = Cost.SECONDS if self._probe and not self._probe.is_traced else cost
        self.tester = target.tester(machine, rules)
        self._is_interpreted = isinstance(target.code, Program) and target.code.language == "python"
        self.room = (12_000 if self.cost is Cost.STEPS else 200_000) // (5 if self._is_interpreted else 1)
        """The size of input, in bytes, at which a quadratic cost stands out and a run is still short."""

    def measure(self, text: str) -> float:
        """Returns the cost, which is infinite if a short run was not enough."""
        given = self.prepared(Input(text))
        if self._probe and self.cost is Cost.STEPS:
            outcome, trace = self._probe.run(given, _SECONDS_A_RUN)
            return math.inf if _outgrew(outcome) else trace.steps if trace else 0
        # A rewound run's time and memory cannot be compared with a launch's.
        outcome = self.tester.run(given, _SECONDS_A_RUN * self.tester.time_factor, quick=self._is_interpreted)
        return math.inf if _outgrew(outcome) else outcome.seconds if self.cost is Cost.SECONDS else outcome.peak_mib

    def prepared(self, given: Input) -> Input:
        """An interactor may need the answer. No other run does, as its output is not looked at."""
        return given if self.tester.rules.mode.runs_alone else self.tester.oracle.answered(given)

    def growth(self, shape: Scalable, clock: Clock) -> Growth | None:
        """Measures ever larger inputs of a shape, until one outgrows a short run, and fits the last few."""
        points: dict[int, float] = {}
        room, outgrown = _LEAST_ROOM, False
        while room < min(_LADDER_ROOMS * self.room, FULL_ROOM // 8) and not (outgrown or clock.expired):
            if (text := shape.text(room)) and (size := _size_of(text, shape.grows_by_value)) > max(points, default=0):
                if outgrown := (cost := self.measure(text)) == math.inf:
                    break
                points[size] = cost
            # Short strides are for an exponential cost. Timed runs are dear, so they take longer ones.
            room = room * 5 // 4 if room < (300 if self.cost is Cost.STEPS else 150) else room * 2
        # What the least input costs is mostly the price of starting.
        base = min(points.values(), default=0)
        floor = max(base / 2, 100 if self.cost is Cost.STEPS else _CLEAR_SECONDS)
        # A cost that stood out only once, among small inputs, was noise.
        start = max((size for size, cost in points.items() if cost - base <= floor), default=0)
        clear = [(size, cost - base) for size, cost in points.items() if size > start]
        if len(clear) < 2:
            return None
        (small, less), (large, more) = clear[-4 if self.cost is Cost.STEPS else -3 :][0], clear[-1]
        exponent = math.log(more / less) / math.log(large / small)
        exponent = exponent if self.cost is Cost.STEPS else round(exponent)  # Times are too noisy for half powers.
        return Growth(None if exponent > 4.75 else max(exponent, 0), shape.grows_by_value)


def growth_on(machine: Machine, rules: Rules, target: Target, shape: Scalable, clock: Clock) -> Growth | None:
    """Returns the growth on one shape. Where steps rise only in line with the input, the clock may show hidden work."""
    counter = Meter(machine, rules, target, Cost.STEPS)
    counted = counter.growth(shape, Clock(clock.left / 2))
    if counter.cost is not Cost.STEPS or (counted and counted.is_steep):
        return counted
    timed = Meter(machine, rules, target, Cost.SECONDS).growth(shape, clock)
    if timed and (not counted or timed.is_steep):
        return timed
    # Without the timed runs, hidden work has not been ruled out, and no growth is better than a wrong one.
    return None if clock.expired else counted


def growth_of(machine: Machine, rules: Rules, program: Program, seconds: float = 3) -> Growth | None:
    """Returns a program's growth on the costliest shape that a short climb finds, or None if that cannot be told."""
    tools, target = Tools(rules, machine), Target("", program)
    gentle: tuple[Growth, Scalable] | None = None
    with suppress(HarnessError):
        starts = described_shapes(tools, 0) or random_shapes(tools, 0)
        meters = [Meter(machine, rules, target, cost) for cost in (Cost.STEPS, Cost.SECONDS) if starts]
        clock = Clock(seconds)
        for meter in {meter.cost: meter for meter in meters}.values():
            half = Clock(clock.left / 2)
            for shape in climb(starts, meter.measure, meter.room, 40, 0, lambda: half.expired)[:1]:  # noqa: B023
                if found := growth_on(machine, rules, target, shape, clock):
                    if found.is_steep:
                        return found
                    gentle = found, shape
        # The climb may have missed what makes the program slow, so a gentle growth counts only if it breaks the limit.
        if gentle and (text := gentle[1].text(FULL_ROOM)):
            tester = meters[-1].tester
            if tester.run(meters[-1].prepared(Input(text)), tester.time_limit).verdict is Verdict.TLE:
                return gentle[0]
    return None


def _outgrew(outcome: Outcome) -> bool:
    return ran_out(outcome) and outcome.verdict is not Verdict.OLE


def _size_of(text: str, by_value: bool) -> int:
    """Returns the largest number, or else the count of numbers and other characters."""
    if by_value:
        return max((int(number.partition(".")[0][:100]) for number in _NUMBER.findall(text)), default=0)
    return sum(map(len, _NUMBER.sub("0", text).split()))
