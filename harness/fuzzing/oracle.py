"""The right answers to a search's inputs."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.errors import JudgeError
from harness.inputs.streams import Input
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.suite.answers import describe_disagreement, verified_answer
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine


class Oracle:
    """Answers every input with the problem's fast solver, and confirms each failure's answer with the plain one."""

    def __init__(self, machine: Machine, rules: Rules) -> None:
        self._machine, self._rules = machine, rules
        self.tools = Tools(rules, machine)

    def answered(self, given: Input) -> Input:
        """Returns the input with an answer: its own, if it has one."""
        if given.answer is not None:
            return given
        if not self._rules.mode.needs_answer and not self.tools.has(Role.SOLVE):
            return given._replace(answer="")
        try:
            # A warm start is enough here, since an ordinary run confirms the answer of any failure.
            return given._replace(answer=self._tools_for(given).solve(given.text, fast=True, warm=True))
        except JudgeError as error:
            self.require_legal(given)
            raise JudgeError(f"{error}\non {given.origin or 'this input'}:\n{excerpt(given.text)}") from error

    def rejection(self, given: Input) -> str | None:
        """Returns why the input is illegal, or None."""
        rules = self._rules if given.validators is None else replace(self._rules, validators=given.validators)
        return Tools(rules, self._machine).rejection(given.text)

    def require_legal(self, given: Input) -> None:
        if rejection := self.rejection(given):
            origin = given.origin or "this input"
            raise JudgeError(f"the problem's validator rejects {origin}: {rejection}\n{excerpt(given.text)}")

    def confirm(self, given: Input) -> None:
        """Raises JudgeError unless the plain solver, or a replay where that is too slow, bears out the answer."""
        if not self._needs_plain_solver(given):
            return
        ours, used = verified_answer(self._tools_for(given), given.text)[0], given.answer or ""
        if ours != used:
            text, answer, output = map(as_bytes, (given.text, used, ours))
            if check(self._machine, self._rules, text, answer, output, given.checker_args).verdict is not Verdict.AC:
                raise JudgeError(describe_disagreement(given.text, ours, used, "answer in use is"))

    def plain_seconds(self, given: Input, enough: float) -> float:
        """Returns the plain solver's time. Over `enough`, it is timed again, as a first run may include its build."""
        if not self._needs_plain_solver(given):
            return 0.0
        if self.tools.is_too_large_for_reference(given.text):
            return math.inf
        if self._rules.tools[Role.SOLVE].in_process:
            return self._time_plain(given, time.thread_time)
        seconds = self._time_plain(given, time.monotonic)
        return seconds if seconds <= enough else self._time_plain(given, time.monotonic)

    def easy_and_hard(self, cases: Sequence[str]) -> tuple[list[str], list[str]]:
        """Returns the cases within the plain solver's reach, and those beyond it."""
        limit = self._rules.reference_effort_limit
        if limit is None or not self.tools.has(Role.EFFORT):
            return list(cases), []
        efforts = dict(zip(cases, self.tools.efforts(cases), strict=True))
        return [case for case in cases if efforts[case] <= limit], [case for case in cases if efforts[case] > limit]

    def _needs_plain_solver(self, given: Input) -> bool:
        return not given.trusted and self.tools.has(Role.SOLVE) and self._rules.mode.has_output

    def _tools_for(self, given: Input) -> Tools:
        return Tools(self._rules, self._machine, given.files)

    def _time_plain(self, given: Input, now: Callable[[], float]) -> float:
        start = now()
        self._tools_for(given).solve(given.text)
        return now() - start
