"""Searching for the cases that a suite lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.analysis.strength_results import Status, Strength, Subject
from harness.fuzzing.finding import Finding
from harness.fuzzing.hunt import hunt
from harness.fuzzing.save import save
from harness.fuzzing.shrink import shrink
from harness.grading.schedule import Grader
from harness.model.problem import GroupPlan, Problem, Rules
from harness.programs.program import Program
from harness.support.progress import Stages
from harness.support.store import recall_or_compute
from harness.work.machine import Machine

PROBE_SECONDS = 2
"""For telling whether a variant allows a known fault at all."""


@dataclass(frozen=True, slots=True)
class FindCase:
    rules: Rules
    groups: tuple[GroupPlan, ...]
    program: Program
    witness: str | None
    seconds: float

    def run(self, machine: Machine) -> Finding | None:
        finding = (
            shrink(machine, self.rules, self.program, self.witness, seconds=self.seconds) if self.witness else None
        )
        finding = finding or hunt(machine, self.rules, self.program, seed=0, seconds=self.seconds, groups=self.groups)
        # A case that catches a program only now and then would make its verdict a matter of luck.
        return finding if finding and finding.repeats else None


def find_cases(
    grader: Grader, problem: Problem, subjects: Sequence[Subject], seconds: float, stages: Stages
) -> Iterator[Finding | None]:
    units = [FindCase(problem.rules, problem.groups, each.program, each.witness, seconds) for each in subjects]
    tables = {index: grader.table(Finding | None, f"case {unit!r}", unit.program) for index, unit in enumerate(units)}

    def search(missing: list[int]) -> Iterator[Finding | None]:
        with stages("Searching", len(missing), "programs") as advance:
            for finding in grader.executor.map(units[index] for index in missing):
                advance(1)
                yield finding

    return iter(recall_or_compute(tables, search).values())


def harden(
    grader: Grader, problem: Problem, strength: Strength, folder: Path, seconds: float, stages: Stages
) -> Strength:
    """Saves a case for each survivor that has one, as soon as it is found."""
    survivors = [each for each in (*strength.faults, *strength.mutants) if each.status is Status.SURVIVED]
    searched = {
        each: replace(each, hardening=finding, saved_as=str(save(finding, folder)))
        if finding
        else replace(each, status=Status.NO_DIFFERENCE)
        for each, finding in zip(survivors, find_cases(grader, problem, survivors, seconds, stages), strict=True)
    }
    return replace(
        strength,
        faults=tuple(searched.get(each, each) for each in strength.faults),
        mutants=tuple(searched.get(each, each) for each in strength.mutants),
    )
