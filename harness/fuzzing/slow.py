"""The search for an input that breaks the time or memory limit: climb at a small size, then draw the best at full."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.errors import JudgeError
from harness.fuzzing.batch import Batch, BatchRunner, Episode
from harness.fuzzing.climbing import FULL_ROOM, Scalable, climb, described_shapes, family_shapes, random_shapes
from harness.fuzzing.growth import Cost, Meter, growth_on
from harness.fuzzing.results import Costliest
from harness.fuzzing.target import Outcome, Tester
from harness.inputs.streams import Input, StoredInputs, derive_seed, is_derived
from harness.model.problem import Family, GroupPlan, Rules, StoredCase
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.clock import Clock

# What each climb measures, and its steps. The first only surveys the usual shapes, which is often enough.
_CLIMBS = (
    (Cost.STEPS, 0),
    (Cost.STEPS, 150),
    (Cost.SECONDS, 0),
    (Cost.STEPS, 400),
    (Cost.MEMORY, 10),
    (Cost.STEPS, 400),
    (Cost.SECONDS, 60),
)
_SCALED_UP = 2
_FAMILIES_A_BATCH = 6
_STORED_CASES = 8
_GROWTH_SECONDS = 8


def slow_plan(rules: Rules, groups: Sequence[GroupPlan], seed: int) -> Iterator[Batch]:
    """Yields the largest stored cases, and then climbs on each kind of shape that the problem has, in turn."""
    stored = [(group.rules.name, case) for group in groups for case in group.stored]
    if largest := sorted(stored, key=lambda named: -named[1].input.size)[:_STORED_CASES]:
        yield Batch(TimeStored(tuple(largest)))
    families = [family for group in groups for family in group.families]
    has_own_cases = Role.RANDOM_CASES in rules.tools and not is_derived(rules, Role.RANDOM_CASES)
    if not rules.can_judge_new_inputs or not (rules.description or has_own_cases or families):
        return
    next_families = itertools.cycle(reversed(families))  # The largest tend to be listed last.
    for number, (cost, steps) in enumerate(itertools.cycle(_CLIMBS)):
        if has_own_cases:
            yield Batch(Climb(derive_seed(seed, "random", number), cost, steps // 10, described=False))
        if rules.description:
            yield Batch(Climb(derive_seed(seed, "described", number), cost, steps, described=True))
        if some := tuple(itertools.islice(next_families, min(len(families), _FAMILIES_A_BATCH))):
            yield Batch(TimeFamilies(derive_seed(seed, "families", number), some))


@dataclass(frozen=True, slots=True)
class Climb(Episode):
    """One climb on a cost. Its best shapes are then run at the bounds, under the real limits."""

    seed: int
    cost: Cost
    steps: int
    described: bool

    def run(self, runner: BatchRunner) -> None:
        meter = Meter(runner.machine, runner.unit.rules, runner.unit.targets[0], self.cost)
        starts = (described_shapes if self.described else random_shapes)(runner.tools, self.seed)
        steps = self.steps if meter.cost is self.cost else self.steps // 10
        # A third of the time is kept for the full size, without which the climb is of no use.
        clock = Clock(runner.unit.seconds * 2 / 3)
        scored: list[int] = []

        def score(text: str) -> float:
            scored.append(len(text))
            return meter.measure(text)

        leaders = climb(starts, score, meter.room, steps, self.seed, lambda: bool(scored) and clock.expired)
        if meter.cost is Cost.STEPS and not clock.expired:
            # At ten times the size, a higher power overtakes a higher constant.
            finalists = [*leaders, *(shape for shape in starts if shape.shows_late and shape not in leaders)]
            leaders = climb(finalists, score, 10 * meter.room, 0, self.seed, lambda: clock.expired) or leaders
        _try_at_full_size(runner, leaders[:_SCALED_UP])
        runner.result.tried += len(scored)


@dataclass(frozen=True, slots=True)
class TimeFamilies(Episode):
    """Runs a fresh input of each family under the real limits."""

    seed: int
    families: tuple[Family, ...]

    def run(self, runner: BatchRunner) -> None:
        _try_at_full_size(runner, family_shapes(runner.tools, self.families, self.seed))


@dataclass(frozen=True, slots=True)
class TimeStored(Episode):
    """Runs stored cases under the real limits."""

    cases: tuple[tuple[str, StoredCase], ...]

    def run(self, runner: BatchRunner) -> None:
        for given in StoredInputs(self.cases).inputs(runner.tools):
            if runner.is_over():
                return
            _try_under_limits(runner, given)


def _try_at_full_size(runner: BatchRunner, shapes: Sequence[Scalable]) -> None:
    unit = runner.unit
    for shape in shapes:
        if not runner.is_over() and (text := shape.text(FULL_ROOM)) is not None:
            _try_under_limits(runner, Input(text, shape.origin))
        if found := runner.result.failures.get(0):
            if found.verdict is Verdict.TLE:
                growth = growth_on(runner.machine, unit.rules, unit.targets[0], shape, Clock(_GROWTH_SECONDS))
                if growth:
                    runner.result.failures[0] = replace(found, notes=(*found.notes, growth.sentence))
                    runner.result.growth = str(growth)
            return


def _try_under_limits(runner: BatchRunner, given: Input) -> None:
    """Makes an ordinary run. A crash counts too, but the output is not checked, which spares solving each input."""
    unit, result = runner.unit, runner.result
    meter = Meter(runner.machine, unit.rules, unit.targets[0], Cost.SECONDS)
    tester, given = meter.tester, meter.prepared(given)
    outcome = tester.run(given, tester.time_limit)
    if outcome.near_miss:
        outcome = tester.run(given, tester.time_limit)
    result.tried += 1
    if outcome.verdict not in (Verdict.AC, Verdict.WA):
        if found := _counterexample(runner, unit.targets[0].tester(runner.machine, unit.rules), given, outcome):
            result.failures[0] = found
    elif not result.costliest or outcome.seconds > result.costliest.seconds:
        result.costliest = Costliest(outcome.seconds, tester.time_limit, outcome.peak_mib, given.origin)


def _counterexample(runner: BatchRunner, tester: Tester, given: Input, outcome: Outcome) -> Counterexample | None:
    try:
        found = tester.counterexample(tester.oracle.answered(given), outcome)
    except JudgeError as error:
        if outcome.verdict is Verdict.JE and not runner.unit.inferred:
            raise
        if runner.unit.inferred:
            runner.result.unanswered.append((given.text[:200], str(error)))
            return None
        found = tester.counterexample(given._replace(trusted=True), outcome)
        note = f"The case has no answer, so it cannot be saved: {str(error).splitlines()[0]}"
        found = found and replace(found, answered=False, notes=(note,))
    if found and outcome.near_miss:
        note = "It went over the limit by little, twice, so a faster machine may pass it."
        return replace(found, notes=(*found.notes, note))
    return found
