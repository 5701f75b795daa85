"""Making a failing input small. Steps are tried by quick runs, and the end is confirmed by ordinary ones."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from harness.errors import HarnessError, JudgeError
from harness.fuzzing.finding import Doubt, Finding, Sample
from harness.fuzzing.sanitizer import read_report
from harness.fuzzing.trial import Trial
from harness.inputs.packing import has_cases
from harness.inputs.reducer import Reducer
from harness.judging.calling import ProgramTool
from harness.judging.judge import JudgedRun
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.support.text import as_bytes
from harness.work.machine import Machine

_FIRST_HANG_SECONDS = 0.04
_LEAST_PATIENCE_SECONDS = 0.1
_REPEATS, _REPEAT_SECONDS = 10, 0.3
_NEIGHBOURS = 100


def shrink(
    machine: Machine,
    rules: Rules,
    program: Program,
    text: str,
    *,
    seconds: float,
    avoid: frozenset[str] = frozenset(),
) -> Finding | None:
    """The smallest failure reached from the legal input `text`, or None if the program does not fail on it.

    `avoid` holds the SHA-256 digests of inputs to end on only if nothing else fails.
    """
    outcome = Shrinker(Trial(machine, rules, program), seconds, avoid).start_from(text)
    return outcome if isinstance(outcome, Finding) else None


class Shrinker:
    def __init__(self, trial: Trial, seconds: float, avoid: frozenset[str] = frozenset()) -> None:
        self._trial, self._seconds, self._avoid = trial, seconds, avoid
        self._clock = Clock(seconds)
        self._tools = trial.solvers.tools
        self._reducer: Reducer | None = None
        self._slowest = _LEAST_PATIENCE_SECONDS
        self._hang_seconds = _FIRST_HANG_SECONDS * trial.time_factor
        self.best: Finding | None = None

    def start_from(self, text: str) -> Finding | Doubt | None:
        """For an input that has not been run yet."""
        sample = self._trial.solvers.sample(text)
        outcome = self._trial.examine(sample)
        self._clock = Clock(self._seconds)  # A hang may have taken more than all the time for shrinking.
        if isinstance(outcome, Finding):
            return self.shrink(outcome)
        if outcome is Doubt.SLOW and self._possible(sample):
            # Too hard an input to tell a hang from slowness; a smaller one may tell.
            self.best = self._shrink_hang(sample, self._hang_seconds)
        return self.best or outcome

    def shrink(self, finding: Finding) -> Finding:
        self.best, self._slowest = finding, max(self._slowest, finding.seconds)
        start = finding.sample
        if finding.verdict is not Verdict.TLE:
            smallest = self._reduce(start, finding) if self._possible(start) else start
            repeated = self._repeated(smallest, finding) or self._repeated(start, finding)
            self.best = repeated or replace(finding, repeats=False)
        elif self._possible(start):
            self.best = self._shrink_hang(start, self._trial.time_limit) or finding
        if self._reducer and not self._reducer.finished:
            self.best = replace(self.best, notes=("Shrinking ran out of time, so a smaller input may fail too.",))
        return self.best

    def salvage(self) -> Finding | None:
        """After an interruption: the smallest step so far, if one ordinary run can confirm it."""
        if self.best and self.best.verdict is not Verdict.TLE and self._reducer and len(self._reducer.steps) > 1:
            outcome = self._trial.examine(self._sample(self._reducer.steps[-1], self.best.sample))
            self.best = outcome if isinstance(outcome, Finding) else self.best
        return self.best

    def _possible(self, start: Sample) -> bool:
        """An interactor that was given an answer file needs one for each step, and only a solver can write it."""
        return self._tools.has(Role.SOLVE) or (not self._trial.rules.mode.needs_answer and not start.answer.strip())

    def _shrink_hang(self, start: Sample, longest_wait: float) -> Finding | None:
        """Steps wait a moment, not the whole limit. If that leads to an input that is merely slow, they wait longer."""
        while (smallest := self._reduce(start, None)).text != start.text:
            outcome = self._trial.examine(smallest)
            if isinstance(outcome, Finding):
                return outcome
            if self._clock.expired or self._hang_seconds >= longest_wait:
                break
            self._hang_seconds = min(self._hang_seconds * 5, longest_wait)
        return None

    def _reduce(self, start: Sample, like: Finding | None) -> Sample:
        """Towards inputs that fail as `like` does, or that hang if it is None."""

        def fails(text: str) -> bool:
            try:
                sample = self._sample(text, start)
            except JudgeError:
                return False  # A lax validator lets through inputs that the solver cannot take.
            return (self._fails_like(sample, like) if like else self._hangs(sample)) and self._can_be_passed(sample)

        def passes(text: str) -> bool:
            try:
                return self._screen(self._sample(text, start)).judgement.verdict is Verdict.AC
            except JudgeError:
                return False

        self._reducer = Reducer(self._trial.rules, self._tools, fails, self._clock, passes if like else None)
        text = self._reducer.run(start.text)
        if self._avoided(text):
            others = [step for step in reversed(self._reducer.steps) if not self._avoided(step)]
            others += islice(filter(fails, self._neighbours(text)), 3)
            text = min(others, key=len, default=text)
        return start if text == start.text else self._sample(text, start)

    def _can_be_passed(self, sample: Sample) -> bool:
        """A lax validator lets through inputs on which an interactor rejects everyone."""
        right = self._known_right
        return right is None or right.screen(sample, right.time_limit).judgement.verdict is Verdict.AC

    @cached_property
    def _known_right(self) -> Trial | None:
        tool = self._trial.rules.tools.get(Role.KNOWN_RIGHT)
        if isinstance(tool, ProgramTool) and tool.program != self._trial.program:
            with suppress(HarnessError):  # This machine may lack its compiler.
                return Trial(self._trial.machine, self._trial.rules, tool.program)
        return None

    def _fails_like(self, sample: Sample, like: Finding) -> bool:
        judged = self._screen(sample)
        report = read_report(self._trial.program, judged.run.stderr)
        same_place = (report and report.place) == (like.sanitizer and like.sanitizer.place)
        return judged.judgement.verdict is like.verdict and same_place

    def _screen(self, sample: Sample) -> JudgedRun:
        """A step may meet a hang that the finding is not about, so it gets a few times what runs have taken."""
        judged = self._trial.screen(sample, min(self._trial.time_limit, 5 * self._slowest * self._trial.time_factor))
        if judged.judgement.verdict is not Verdict.TLE:
            self._slowest = max(self._slowest, judged.run.charged_seconds)
        return judged

    def _hangs(self, sample: Sample) -> bool:
        return self._trial.screen(sample, self._hang_seconds).judgement.verdict is Verdict.TLE

    def _repeated(self, sample: Sample, like: Finding) -> Finding | None:
        """Several ordinary runs, to learn whether the failure is steady."""
        clock = Clock(_REPEAT_SECONDS)
        failures: list[Finding] = []
        runs = 0
        while runs < 2 or (runs < _REPEATS and not (failures and clock.expired)):
            outcome = self._trial.examine(sample)
            runs += 1
            if isinstance(outcome, Finding):
                failures.append(outcome)
                sample = outcome.sample
            elif outcome is not None:
                break
        if not failures:
            return None
        chosen = next((failure for failure in failures if failure.verdict is like.verdict), failures[0])
        return replace(chosen, repeats=len(failures) == runs)

    def _sample(self, text: str, origin: Sample) -> Sample:
        return replace(self._trial.solvers.sample(text), checker_args=origin.checker_args)

    def _avoided(self, text: str) -> bool:
        return hashlib.sha256(as_bytes(text)).hexdigest() in self._avoid

    def _neighbours(self, text: str) -> Iterator[str]:
        packed = has_cases(self._trial.rules)
        *before, last = self._tools.split(text) if packed else [text]
        for seed in range(_NEIGHBOURS if self._tools.has(Role.MUTATE) else 0):
            if self._clock.expired:
                return
            mutant = self._tools.mutate(last, seed)
            neighbour = self._tools.join([*before, mutant]) if packed else mutant
            if not self._avoided(neighbour) and self._tools.rejection(neighbour) is None:
                yield neighbour
