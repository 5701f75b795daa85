"""Validating inputs and answering them. Where a problem has two solvers, both must agree."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.errors import HarnessError, JudgeError
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Rules, Tool
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.text import as_bytes, as_text, excerpt
from harness.work.machine import Machine


@dataclass(frozen=True, slots=True)
class Answered:
    """What validating and answering one case found."""

    rejection: str | None = None
    answer: Blob | None = None
    """None for an illegal input, and where the given answer stands."""
    answered_by: str = "file"
    disputed: bool = False
    """The problem's solver does not agree with the given answer."""
    broken_validators: tuple[str, ...] = ()
    """Why some validators of another judge's package gave no opinion on the input."""


class CaseToAnswer(NamedTuple):
    """An input to validate and answer, with its stored answer if it has one."""

    name: str
    input: Blob
    given_answer: Blob | None = None
    validators: tuple[Tool, ...] | None = None
    """In place of the problem's."""
    typed: bool = False
    """Whether it is a sample, whose answer a person probably typed, so that the plain solver checks it."""
    files: Files = ()
    solver: Tool | None = None
    """In place of the problem's solvers."""


@dataclass(frozen=True, slots=True)
class AnswerCases:
    """A unit of work that validates and answers a batch of cases."""

    rules: Rules
    cases: tuple[CaseToAnswer, ...]
    verify_all: bool

    def run(self, machine: Machine) -> list[Answered]:
        answered = []
        for name, given_input, given_answer, validators, typed, files, solver in self.cases:
            rules = self.rules if validators is None else replace(self.rules, validators=validators)
            if solver and given_answer is None:
                others = {role: tool for role, tool in rules.tools.items() if role is not Role.FAST_SOLVE}
                rules = replace(rules, tools=others | {Role.SOLVE: solver})
            try:
                text, opinion = as_text(given_input.read()), Answered()
                if rules.remedies.is_foreign and given_answer is not None:
                    opinion, rules = _validate_leniently(rules, machine, text), replace(rules, validators=())
                if not opinion.rejection:
                    found = self._answer(Tools(rules, machine, files), text, given_answer, typed)
                    opinion = replace(found, broken_validators=opinion.broken_validators)
                answered.append(opinion)
            except JudgeError as error:
                raise JudgeError(f"on {name}: {error}") from error
        return answered

    def _answer(self, tools: Tools, text: str, given: Blob | None, typed: bool) -> Answered:
        if rejection := tools.rejection(text):
            return Answered(rejection)
        if given is None:
            answer, answered_by = verified_answer(tools, text, self.verify_all)
            return Answered(answer=Blob.of(as_bytes(answer)), answered_by=answered_by)
        # A built-in solver costs next to nothing, so it always checks a given answer.
        fast = self.rules.tools.get(Role.FAST_SOLVE)
        if (fast and fast.in_process) or (self.verify_all and tools.has(Role.SOLVE)):
            ours = verified_answer(tools, text, True)[0] if self.verify_all else tools.solve(text, fast=True)
            return Answered(disputed=not agree(tools, text, ours, as_text(given.read())))
        # This check was not asked for, so a solver that fails here stops nothing.
        if self.rules.mode.has_output and (tools.has(Role.FAST_SOLVE) or (typed and not tools.has(Role.CHECK))):
            with suppress(HarnessError):
                return Answered(disputed=not agree(tools, text, tools.solve(text, fast=True), as_text(given.read())))
        return Answered()


def _validate_leniently(rules: Rules, machine: Machine, text: str) -> Answered:
    """Validates a package's own case. No verdict depends on a validator, so one that cannot run stops nothing."""
    faults = []
    for validator in rules.validators:
        try:
            if rejection := validator.rejections(machine, rules, [(text,)])[0]:
                return Answered(rejection)
        except JudgeError as error:
            faults.append(str(error))
    return Answered(broken_validators=tuple(faults))


def verified_answer(tools: Tools, text: str, verify_all: bool = False) -> tuple[str, str]:
    """Returns the answer, and which solvers gave it, as the manifest's `answered_by`."""
    if not tools.rules.mode.needs_answer and not tools.has(Role.SOLVE):
        return "", "file"
    if not verify_all and tools.is_too_large_for_reference(text):
        if tools.has(Role.REPLAY):
            return tools.replay(text), "fast+replay"
        return tools.solve(text, fast=True), "fast"
    answer = tools.solve(text)
    if not tools.has(Role.FAST_SOLVE):
        return answer, "reference"
    if not agree(tools, text, answer, fast := tools.solve(text, fast=True)):
        raise JudgeError(describe_disagreement(text, answer, fast))
    return answer, "both"


def agree(tools: Tools, text: str, answer: str, other: str) -> bool:
    """Whether the problem's checker accepts `other` where `answer` is expected."""
    if answer == other:
        return True
    judgement = check(tools.machine, tools.rules, as_bytes(text), as_bytes(answer), as_bytes(other))
    if judgement.verdict is Verdict.JE:
        raise JudgeError(judgement.message)
    return judgement.verdict is Verdict.AC


def describe_disagreement(text: str, answer: str, other: str, other_name: str = "fast solver") -> str:
    return (
        f"the reference answers {excerpt(answer.strip(), 200)!r} "
        f"but the {other_name} {excerpt(other.strip(), 200)!r} on:\n{excerpt(text)}"
    ).rstrip()
