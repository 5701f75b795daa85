"""The problem's solvers as a search uses them: the fast one for every input, the plain one for every failure."""

import math
import time
from collections.abc import Callable, Sequence

from harness.errors import JudgeError
from harness.fuzzing.finding import Sample
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.suite.answers import describe_disagreement, verified_answer
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine


def can_answer(rules: Rules) -> bool:
    """An interactive problem needs no solver, since its interactor knows what is right."""
    return rules.can_judge_new_inputs


class Solvers:
    def __init__(self, machine: Machine, rules: Rules) -> None:
        self._machine, self._rules = machine, rules
        self.tools = Tools(rules, machine)

    def sample(self, text: str, origin: str = "this input") -> Sample:
        if not self._rules.mode.needs_answer and not self.tools.has(Role.SOLVE):
            return Sample(text, "")
        try:
            return Sample(text, self.tools.solve(text, fast=True))
        except JudgeError as error:
            self.require_legal(text, origin)
            raise JudgeError(f"{error}\non {origin}:\n{excerpt(text)}") from error

    def require_legal(self, text: str, origin: str) -> None:
        if rejection := self.tools.rejection(text):
            raise JudgeError(f"the problem's validator rejects {origin}: {rejection}\n{excerpt(text)}")

    def confirm(self, sample: Sample) -> None:
        """Raises JudgeError unless the plain solver, or a replay where that is too slow, bears out the answer."""
        if sample.settled or not self.tools.has(Role.SOLVE) or not self._rules.mode.has_output:
            return
        ours, _ = verified_answer(self.tools, sample.text)
        if ours != sample.answer:
            text, answer, output = map(as_bytes, (sample.text, sample.answer, ours))
            if check(self._machine, self._rules, text, answer, output, sample.checker_args).verdict is not Verdict.AC:
                raise JudgeError(describe_disagreement(sample.text, ours, sample.answer, "answer in use is"))

    def plain_seconds(self, sample: Sample, enough: float) -> float:
        """How long the plain solver takes. Over `enough`, it is timed again, as the first run may include its build."""
        if sample.settled or not self.tools.has(Role.SOLVE) or not self._rules.mode.has_output:
            return 0.0
        if self.tools.is_too_large_for_reference(sample.text):
            return math.inf
        if self._rules.tools[Role.SOLVE].in_process:
            return self._time_plain(sample.text, time.thread_time)
        seconds = self._time_plain(sample.text, time.monotonic)
        return seconds if seconds <= enough else self._time_plain(sample.text, time.monotonic)

    def easy_and_hard(self, cases: Sequence[str]) -> tuple[list[str], list[str]]:
        """The hard ones are beyond the plain solver's reach."""
        limit = self._rules.reference_effort_limit
        if limit is None or not self.tools.has(Role.EFFORT):
            return list(cases), []
        efforts = dict(zip(cases, self.tools.efforts(cases), strict=True))
        return [case for case in cases if efforts[case] <= limit], [case for case in cases if efforts[case] > limit]

    def _time_plain(self, text: str, now: Callable[[], float]) -> float:
        start = now()
        self.tools.solve(text)
        return now() - start
