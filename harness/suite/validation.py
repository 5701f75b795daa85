"""Validating all of a problem's stored cases, without stopping at the first that is illegal."""

from dataclasses import dataclass, replace

from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules, StoredCase
from harness.support.blob import Blob
from harness.support.progress import Stages
from harness.support.text import as_text
from harness.work.executor import Executor
from harness.work.machine import Machine


@dataclass(frozen=True, slots=True)
class ValidateInput:
    """A unit of work that returns why an input is illegal, or None."""

    rules: Rules
    input: Blob

    def run(self, machine: Machine) -> str | None:
        return Tools(self.rules, machine).rejection(as_text(self.input.read()))


def rejected_cases(problem: Problem, executor: Executor, stages: Stages) -> list[tuple[StoredCase, str]]:
    """Returns each stored case that its own validators reject, with the reason."""
    cases = [(case, group.validators or case.validators) for group in problem.groups for case in group.stored]
    units = (
        ValidateInput(
            problem.rules if validators is None else replace(problem.rules, validators=validators), case.input
        )
        for case, validators in cases
    )
    rejected = []
    with stages("Validating", len(cases), "cases") as advance:
        for (case, _), rejection in zip(cases, executor.map(units), strict=True):
            advance(1)
            if rejection:
                rejected.append((case, rejection))
    return rejected
