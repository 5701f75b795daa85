"""One program on trial: quick runs that only raise suspicion, and ordinary runs that settle it."""

from dataclasses import replace
from functools import lru_cache

from harness.errors import InputError, JudgeError
from harness.fuzzing.finding import Doubt, Finding, Sample
from harness.fuzzing.sanitizer import read_report
from harness.fuzzing.solvers import Solvers
from harness.judging.judge import JudgedRun, judge
from harness.model.problem import Rules
from harness.model.verdict import Judgement, Verdict
from harness.programs.program import Program
from harness.running.facts import OVERRUN, Limits
from harness.support.clock import Clock
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine

FAR_LONGER = 20
"""A timeout is a finding only at this multiple of the plain solver's time. A textbook search stays well under it."""

_SHORTEST_RUN_SECONDS = 0.3


class Trial:
    def __init__(self, machine: Machine, rules: Rules, program: Program) -> None:
        built = machine.build(program)
        if built.executable is None:
            raise InputError(f"{program.entry} does not compile:\n{built.messages}")
        self.machine, self.rules, self.program = machine, rules, program
        self.solvers = Solvers(machine, rules)
        self.warm = program.language == "python" and rules.mode.runs_alone
        self._executable = built.executable
        self.time_limit = self._executable.limits(rules.limits).time_seconds
        """This and all other seconds here are real ones, with the language's factor applied."""
        self.time_factor = self.time_limit / rules.limits.time_seconds

    def screen(self, sample: Sample, seconds: float) -> JudgedRun:
        """A run that may be forked from a warm interpreter, under any time limit."""
        return self._run(sample, seconds, self.warm)

    def examine(self, sample: Sample, clock: Clock | None = None) -> Finding | Doubt | None:
        """An ordinary run on a legal input; None if it passes. Only a likely hang may outlast `clock`."""
        clock = clock or Clock()
        seconds = min(self.time_limit, max(clock.left / OVERRUN, _SHORTEST_RUN_SECONDS))
        judged = self._run(sample, seconds)
        if judged.judgement.verdict is Verdict.TLE:
            return self._weigh_timeout(sample, judged, seconds, clock)
        return self.convict(sample, judged)

    def convict(self, sample: Sample, judged: JudgedRun) -> Finding | None:
        """The finding that an ordinary run amounts to, once the plain solver has confirmed the answer."""
        judgement, run = judged.judgement, judged.run
        if judgement.verdict is Verdict.AC:
            return None
        if judgement.verdict is Verdict.JE:
            raise JudgeError(f"{judgement.message}\nThe input was:\n{excerpt(sample.text)}")
        self.solvers.confirm(sample)
        return Finding(
            verdict=judgement.verdict,
            input=sample.text,
            expected=sample.answer,
            actual=run.stdout.decode(errors="replace"),
            message=judgement.message,
            stderr=run.stderr.decode(errors="replace"),
            sanitizer=read_report(self.program, run.stderr),
            checker_args=sample.checker_args,
            seconds=run.charged_seconds,
        )

    def _weigh_timeout(self, sample: Sample, judged: JudgedRun, allowed: float, clock: Clock) -> Finding | Doubt | None:
        patience = FAR_LONGER * self.solvers.plain_seconds(sample, enough=allowed / FAR_LONGER)
        if allowed < self.time_limit:
            return self.examine(sample) if patience <= allowed else Doubt.OUT_OF_TIME
        if judged.near_miss:
            return Doubt.SLOW
        if patience > allowed:
            affordable = patience <= 2 * allowed or patience <= min(clock.left, 5 * allowed)
            if not affordable or self._run(sample, patience).judgement.verdict is not Verdict.TLE:
                return Doubt.SLOW
        return self.convict(sample, judged)

    def _run(self, sample: Sample, seconds: float, warm: bool = False) -> JudgedRun:
        limits = self.rules.limits
        judged = judge(
            self.machine,
            self.rules,
            self._executable,
            as_bytes(sample.text),
            as_bytes(sample.answer),
            limits=limits if seconds == self.time_limit else _with_time(limits, seconds / self.time_factor),
            checker_args=sample.checker_args,
            warm=warm,
        )
        if report := read_report(self.program, judged.run.stderr):
            return replace(judged, judgement=Judgement(Verdict.RE, message=str(report)))
        return judged


@lru_cache(maxsize=4)
def _with_time(limits: Limits, seconds: float) -> Limits:
    return replace(limits, time_seconds=seconds)
