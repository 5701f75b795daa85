"""Searching for the cases that a suite lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.analysis.strength_results import INFERRED_ORIGIN, Status, Strength, Subject
from harness.fuzzing.fuzz import guess_if_needed, slow_search
from harness.fuzzing.plan import random_plan
from harness.fuzzing.results import save
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.grading.margin import must_break
from harness.grading.schedule import Grader
from harness.inputs.streams import Input
from harness.model.problem import GroupPlan, Problem, Rules
from harness.model.results import Counterexample
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.progress import Stages
from harness.support.store import recall_or_compute
from harness.work.machine import Machine

PROBE_SECONDS = 2
"""For telling whether a variant allows a known fault at all."""


@dataclass(frozen=True, slots=True)
class FindCase:
    """The unit of work that seeks a case for one program: from its witness, if it has one, and then at random."""

    rules: Rules
    groups: tuple[GroupPlan, ...]
    program: Program
    witness: str | None
    seconds: float
    is_slow: bool = False
    """It is labelled as breaking the time or memory limit, so large inputs are sought first."""
    inferred: bool = False

    def run(self, machine: Machine) -> Counterexample | None:
        finding = None
        if self.is_slow:
            search = slow_search(self.rules, self.groups, Target("", self.program), 0, self.seconds, self.inferred)
            finding = search.counterexample(machine)
        finding = finding or Search(
            self.rules,
            (Target("", self.program),),
            shrink_seconds=self.seconds,
            start=Input(self.witness) if self.witness else None,
            plan=partial(random_plan, self.rules, self.groups, 0),
            seconds=self.seconds,
            inferred=self.inferred,
        ).counterexample(machine)
        # A case that catches a program only now and then would make its verdict a matter of luck.
        if not (finding and finding.repeats and finding.answered):
            return None
        return replace(finding, origin=INFERRED_ORIGIN) if self.inferred else finding


def find_cases(
    grader: Grader,
    problem: Problem,
    subjects: Sequence[Subject],
    seconds: float,
    stages: Stages,
    folder: Path | None = None,
) -> Iterator[Counterexample | None]:
    """Returns a case for each subject, or None. A new one is saved in `folder` at once, so Ctrl-C does not lose it."""
    guessed = guess_if_needed(problem) if folder and subjects else None
    slow = {
        each.program for each in problem.solutions if must_break(each, Verdict.TLE) or must_break(each, Verdict.MLE)
    }
    rules, groups = (guessed or problem).rules, (guessed or problem).groups
    units = [
        FindCase(rules, groups, each.program, each.witness, seconds, each.program in slow, bool(guessed))
        for each in subjects
    ]
    tables = {
        index: grader.table(Counterexample | None, f"case {unit!r}", unit.program) for index, unit in enumerate(units)
    }

    def search(missing: list[int]) -> Iterator[Counterexample | None]:
        with stages("Searching", len(missing), "programs") as advance:
            for finding in grader.executor.map(units[index] for index in missing):
                advance(1)
                if finding and folder:
                    save(finding, folder)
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
        for each, finding in zip(
            survivors, find_cases(grader, problem, survivors, seconds, stages, folder), strict=True
        )
    }
    return replace(
        strength,
        faults=tuple(searched.get(each, each) for each in strength.faults),
        mutants=tuple(searched.get(each, each) for each in strength.mutants),
    )
