"""Validating all of a problem's stored cases, without stopping at the first that is illegal, and testing its tools."""

from dataclasses import dataclass, replace

from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules, StoredCase, ToolTest
from harness.model.verdict import Verdict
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


@dataclass(frozen=True, slots=True)
class RunToolTest:
    """A unit of work that returns how a test of the problem's tools fails, or None."""

    test: ToolTest

    def run(self, machine: Machine) -> str | None:
        test = self.test
        if test.answer_and_output is None:
            rejection = ValidateInput(test.rules, test.input).run(machine)
            return None if rejection else f"{test.origin}: should be invalid, but every input validator accepts it"
        answer, output = (blob.read() for blob in test.answer_and_output)
        judgement = check(machine, test.rules, test.input.read(), answer, output, test.checker_args)
        wanted = Verdict.AC if test.must_accept else Verdict.WA
        if judgement.verdict is wanted:
            return None
        return f"{test.origin}: should be {wanted}, but is {judgement.verdict}: {judgement.message}".removesuffix(": ")


def failed_tool_tests(problem: Problem, executor: Executor) -> tuple[str, ...]:
    """Returns a line for each test of the problem's tools that fails."""
    return tuple(filter(None, executor.map(map(RunToolTest, problem.tool_tests))))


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
