"""Several units of grading sent as one, because a cluster's scheduler pays for each task however small it is."""

import time
from dataclasses import dataclass, replace

from harness.grading.units import BuildProgram, BuildResult, CaseResults, RunCases
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.work.machine import Machine

_LEAST_SECONDS, _MOST_SECONDS = 0.5, 10.0
_SECONDS_A_BUSY_SLOT = 0.02
"""So that bundles of full length reach the scheduler 50 times a second, however many slots are busy."""


def bundle_seconds(busy_slots: int) -> float:
    """Returns how long a bundle should run. A longer one costs more to repeat when its worker dies."""
    return min(max(busy_slots * _SECONDS_A_BUSY_SLOT, _LEAST_SECONDS), _MOST_SECONDS)


@dataclass(frozen=True, slots=True)
class BundleResults:
    """What a `Bundle` found before its time was up."""

    outcomes: list[BuildResult | CaseResults | None]
    """One for each unit, and None for a unit that was not begun."""
    seconds: float


@dataclass(frozen=True, slots=True)
class Bundle:
    """The unit of work that carries out builds and runs in order, and begins no more after `seconds`."""

    units: tuple[BuildProgram | RunCases, ...]
    seconds: float

    @property
    def program(self) -> Program:
        """By which a cluster picks a worker that has the build."""
        return self.units[0].program

    def run(self, machine: Machine) -> BundleResults:
        started = time.monotonic()
        deadline = started + self.seconds
        outcomes: list[BuildResult | CaseResults | None] = []
        abandoned = None
        for unit in self.units:
            if unit.program is abandoned or (outcomes and time.monotonic() > deadline):
                outcomes.append(None)
                continue
            outcome = unit.run(machine) if isinstance(unit, BuildProgram) else _run_until(deadline, unit, machine)
            outcomes.append(outcome)
            if outcome.failure if isinstance(outcome, BuildResult) else outcome.results[-1].verdict is Verdict.JE:
                abandoned = unit.program
        return BundleResults(outcomes, time.monotonic() - started)


def _run_until(deadline: float, unit: RunCases, machine: Machine) -> CaseResults:
    """Goes on with a unit that stopped only because its own time was up."""
    results = []
    while True:
        found = unit.run(machine)
        results += found.results
        unit = replace(unit, cases=unit.cases[len(found.results) :])
        if found.near_miss or results[-1].verdict in unit.stop_after or not unit.cases or time.monotonic() > deadline:
            return CaseResults(results, found.near_miss)
