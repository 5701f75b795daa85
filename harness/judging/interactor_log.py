"""The solver of an interactive problem whose answers are what its interactor logs for the right solution."""

from dataclasses import dataclass, replace
from typing import TypeVar, cast

from harness.errors import JudgeError
from harness.judging.calling import Calls, ProgramTool
from harness.judging.conventions import ANSWER, INPUT, OUTPUT, read_judgement
from harness.model.problem import Host, Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict, decide
from harness.support.text import as_bytes, as_text

T = TypeVar("T")


@dataclass(frozen=True)
class InteractorLog(ProgramTool):
    """A right solution that answers an input by talking to the problem's testlib interactor."""

    def call(self, host: Host, rules: Rules, calls: Calls, returns: type[T]) -> list[T]:
        return [cast(T, self._log(host, rules, text)) for (text,) in calls]

    def _log(self, host: Host, rules: Rules, text: str) -> str:
        tool, limits = cast(ProgramTool, rules.tools[Role.INTERACT]), rules.tool_limits
        solution = self.job(host, "solution", limits)
        interactor = tool.job(
            host,
            "interactor",
            replace(limits, time_seconds=3 * limits.time_seconds),
            args=(INPUT, OUTPUT, ANSWER, *tool.own_args(rules)),
            files={INPUT: as_bytes(text), ANSWER: b""},
            outputs=(OUTPUT,),
        )
        dialogue = host.runner.connect(solution, replace(interactor, patient=True))
        said = read_judgement(
            tool.program, tool.convention, "interactor", dialogue.interactor, interactor.limits, tool.points
        )
        judgement = decide(dialogue.submission, solution.limits, lambda: said)
        if judgement.verdict is not Verdict.AC and not judgement.fraction:
            raise JudgeError(f"{self.name} failed: {judgement.message}")
        return as_text(dialogue.interactor.outputs.get(OUTPUT, b""))
