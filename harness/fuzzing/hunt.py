"""A whole search on one worker, for callers that are themselves a unit of work."""

from collections.abc import Sequence

from harness.fuzzing.finding import Finding
from harness.fuzzing.plan import random_plan
from harness.fuzzing.search import Batch
from harness.fuzzing.shrink import Shrinker
from harness.fuzzing.trial import Trial
from harness.model.problem import GroupPlan, Rules
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.work.machine import Machine


def hunt(
    machine: Machine, rules: Rules, program: Program, *, seed: int, seconds: float, groups: Sequence[GroupPlan] = ()
) -> Finding | None:
    """Searches for up to `seconds`, then shrinks for as long again. `groups` lend their families and stored cases."""
    trial = Trial(machine, rules, program)
    clock = Clock(seconds)
    for source in random_plan(rules, groups, seed):
        if findings := Batch(rules, (program,), source, clock.left).run(machine).findings:
            return Shrinker(trial, seconds).shrink(findings[0])
        if clock.expired:
            break
    return None
