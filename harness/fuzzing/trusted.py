"""Answers from a trusted program that cannot take every input: a brute force, or a solution given a guessed input."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.errors import JudgeError
from harness.fuzzing.target import Outcome, Target
from harness.inputs.streams import Input
from harness.judging.calling import InProcessTool, ProgramTool
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.text import as_text
from harness.work.machine import Machine

_SECONDS_A_RUN, _SECONDS_A_BYTE = 0.15, 1e-6
_NUMBER = re.compile(r"(?<![\w.])\d{1,19}\b")


class _Size(NamedTuple):
    """What may make an input slow: its length, on a log scale, and the digits of its largest number."""

    length: int
    digits: int

    @classmethod
    def of(cls, text: str) -> "_Size":
        return cls(int(2 * math.log2(len(text) + 1)), max(map(len, _NUMBER.findall(text[:2000])), default=0))

    def is_within(self, other: "_Size") -> bool:
        return self.length <= other.length and self.digits <= other.digits


_TINY = _Size.of("9999" + " " * 30)


@dataclass(frozen=True, slots=True)
class Reach:
    """What a search has learnt of the trusted program's speed, so that it wastes little time on large inputs."""

    answered: frozenset[_Size] = frozenset()
    too_slow: frozenset[_Size] = frozenset()
    quickest: float = math.inf
    """The seconds of its quickest run, which is what it needs to start."""

    def __or__(self, other: "Reach") -> "Reach":
        return Reach(self.answered | other.answered, self.too_slow | other.too_slow, min(self.quickest, other.quickest))

    def includes(self, text: str) -> bool:
        """Returns False if the program was too slow on an input no larger, and has answered no larger one."""
        if not self.too_slow:
            return True
        size = _Size.of(text)
        larger_answered = any(size != other and size.is_within(other) for other in self.answered)
        return larger_answered or not any(slow.is_within(size) for slow in self.too_slow)


class TrustedSolver:
    """Runs `program`, or else the problem's own solution, and notes in `reach` which sizes it can take."""

    def __init__(self, machine: Machine, rules: Rules, program: Target | None, reach: Reach) -> None:
        self.reach, self._is_given = reach, program is not None
        self._tools = Tools(rules, machine)
        tool = rules.tools.get(Role.SOLVE if rules.mode.needs_answer else Role.KNOWN_RIGHT)
        if program is None and isinstance(tool, ProgramTool) and not tool.args:
            program = Target(tool.name, tool.program)
        self._tester = program.tester(machine, unchecked(rules)) if program else None

    def answered(self, given: Input, one_test: bool) -> Input | Outcome:
        """Returns the input with its answer, or the run that failed to give one."""
        tester, needs_answer = self._tester, self._tools.rules.mode.needs_answer
        if tester is None:
            try:
                return given._replace(answer=self._tools.solve(given.text, fast=True))
            except JudgeError as error:
                return Outcome(Verdict.RE, str(error))
        likely = 3 * self.reach.quickest + (_SECONDS_A_RUN + _SECONDS_A_BYTE * len(given.text)) * tester.time_factor
        outcome = tester.run(given, min(tester.time_limit, likely), quick=True)
        size = _Size.of(given.text)
        if outcome.verdict is Verdict.AC or (outcome.verdict is Verdict.WA and needs_answer):
            self.reach |= Reach(frozenset([size] * one_test), quickest=outcome.seconds)
            return given._replace(answer=as_text(outcome.stdout) if needs_answer else "", trusted=self._is_given)
        if ran_out(outcome) and one_test and not size.is_within(_TINY):
            self.reach |= Reach(too_slow=frozenset([size]))
        return outcome


def ran_out(outcome: Outcome) -> bool:
    """Returns whether a run lacked time or room, as a right program may on a large input."""
    return outcome.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE)


@dataclass(frozen=True)
class _AcceptsAll(InProcessTool):
    """A checker for a run that has no answer."""

    @property
    def name(self) -> str:
        return "no checker"

    def load(self) -> Callable[..., bool]:
        return lambda *arguments: True


def unchecked(rules: Rules) -> Rules:
    """Returns the rules for a program whose output is to be the answer, so that no checker sees it without one."""
    if rules.passes > 1:  # The checker is what makes the later passes.
        return rules
    tools = dict(rules.tools)
    tools.pop(Role.CHECK, None)
    if rules.function:  # Comparing its results with no answer would be a judge error.
        tools[Role.CHECK] = _AcceptsAll()
    return replace(rules, tools=tools, further_checkers=())
