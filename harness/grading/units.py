"""The units of work that grading is made of."""

import hashlib
import time
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.grading.mismatch import locate
from harness.judging.judge import JudgedRun, judge
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.results import CaseResult
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.text import excerpt
from harness.work.machine import Machine

_SECONDS_A_UNIT = 0.5
"""After this a unit hands back what it has, so that little is lost to Ctrl-C and cores stay evenly loaded."""
_DIGESTED_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class BuildResult:
    """Whether a program built, and what the compiler said."""

    failure: Verdict | None
    """CE or JE."""
    messages: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class BuildProgram:
    """The unit of work that builds one program."""

    program: Program

    def run(self, machine: Machine) -> BuildResult:
        try:
            build = machine.build(self.program)
        except JudgeError as error:
            return BuildResult(Verdict.JE, str(error))
        messages = excerpt(build.messages, len(build.messages))
        return BuildResult(None if build.executable else Verdict.CE, messages, build.notes)


@dataclass(frozen=True, slots=True)
class CaseResults:
    """What a `RunCases` found before it stopped."""

    results: list[CaseResult]
    """Of the unit's first cases: at least one."""
    near_miss: bool
    """The last result is a TLE that wants repeating."""


@dataclass(frozen=True, slots=True)
class RunCases:
    """The unit of work that judges one program on some cases, in order."""

    rules: Rules
    program: Program
    cases: tuple[Case, ...]
    stop_after: frozenset[Verdict]

    def run(self, machine: Machine) -> CaseResults:
        results = []
        deadline = time.monotonic() + _SECONDS_A_UNIT
        for case in self.cases:
            try:
                result, near_miss = self._judge(machine, case)
            except JudgeError as error:
                result, near_miss = CaseResult(case.name, Verdict.JE, message=excerpt(str(error))), False
            results.append(result)
            if near_miss or result.verdict in self.stop_after or time.monotonic() > deadline:
                break
        return CaseResults(results, near_miss)

    def _judge(self, machine: Machine, case: Case) -> tuple[CaseResult, bool]:
        executable = machine.build(self.program).executable
        if executable is None:
            raise JudgeError("the program built once, but not when it was built again")
        input, answer = case.input.read(), case.answer.read()
        judged = judge(
            machine,
            self.rules,
            executable,
            input,
            answer,
            checker_args=case.checker_args,
            files=case.files,
            args=case.args,
        )
        return self._result(machine, case.name, judged, input, answer), judged.near_miss

    def _result(self, machine: Machine, name: str, judged: JudgedRun, input: bytes, answer: bytes) -> CaseResult:
        judgement, run = judged.judgement, judged.run
        facts = (name, judgement.verdict, judgement.fraction, run.cpu_seconds, run.wall_seconds, run.peak_mib)
        if judgement.verdict is Verdict.AC:
            return CaseResult(*facts, excerpt(judgement.message), checker_score=judgement.score)
        tokens = b" ".join(run.stdout[:_DIGESTED_BYTES].split())
        return CaseResult(
            *facts,
            excerpt(judgement.message),
            excerpt(run.stderr),
            locate(
                Tools(self.rules, machine), judgement.verdict, input, answer, run.stdout, self.program, judgement.agreed
            ),
            hashlib.sha256(tokens).hexdigest()[:16] if self.rules.mode.has_output else "",
            signal=run.signal,
        )
