"""The units of work that grading is made of."""

import hashlib
import time
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.grading.mismatch import locate
from harness.judging.judge import Judged, judge
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.results import CaseResult
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.text import excerpt
from harness.work.workbench import Workbench

_SECONDS_A_UNIT = 0.5
"""After this a unit hands back what it has, so that little is lost to Ctrl-C and cores stay evenly loaded."""
_DIGESTED_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Built:
    failure: Verdict | None
    """CE or JE."""
    messages: str


@dataclass(frozen=True, slots=True)
class BuildProgram:
    program: Program

    def run(self, bench: Workbench) -> Built:
        try:
            build = bench.build(self.program)
        except JudgeError as error:
            return Built(Verdict.JE, str(error))
        return Built(None if build.executable else Verdict.CE, excerpt(build.messages, len(build.messages)))


@dataclass(frozen=True, slots=True)
class Ran:
    results: list[CaseResult]
    """Of the unit's first cases: at least one."""
    near_miss: bool
    """The last result is a TLE that wants repeating."""


@dataclass(frozen=True, slots=True)
class RunCases:
    rules: Rules
    program: Program
    cases: tuple[Case, ...]
    stop_after: frozenset[Verdict]

    def run(self, bench: Workbench) -> Ran:
        results = []
        deadline = time.monotonic() + _SECONDS_A_UNIT
        for case in self.cases:
            try:
                result, near_miss = self._judge(bench, case)
            except JudgeError as error:
                result, near_miss = CaseResult(case.name, Verdict.JE, message=excerpt(str(error))), False
            results.append(result)
            if near_miss or result.verdict in self.stop_after or time.monotonic() > deadline:
                break
        return Ran(results, near_miss)

    def _judge(self, bench: Workbench, case: Case) -> tuple[CaseResult, bool]:
        executable = bench.build(self.program).executable
        if executable is None:
            raise JudgeError("the program built once, but not when it was built again")
        input, answer = case.input.read(), case.answer.read()
        judged = judge(bench, self.rules, executable, input, answer, checker_args=case.checker_args)
        return self._result(bench, case.name, judged, input, answer), judged.near_miss

    def _result(self, bench: Workbench, name: str, judged: Judged, input: bytes, answer: bytes) -> CaseResult:
        ruling, run = judged.ruling, judged.run
        facts = (name, ruling.verdict, ruling.fraction, run.cpu_seconds, run.wall_seconds, run.peak_mib)
        if ruling.verdict is Verdict.AC:
            return CaseResult(*facts, excerpt(ruling.message), checker_score=ruling.score)
        tokens = b" ".join(run.stdout[:_DIGESTED_BYTES].split())
        return CaseResult(
            *facts,
            excerpt(ruling.message),
            excerpt(run.stderr),
            locate(Tools(self.rules, bench), ruling.verdict, input, answer, run.stdout),
            "" if "interact" in self.rules.tools else hashlib.sha256(tokens).hexdigest()[:16],
        )
