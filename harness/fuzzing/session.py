"""Trying one batch of inputs on the programs, in as few launches as will do, and isolating the first that fails."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.errors import JudgeError
from harness.fuzzing.finding import Doubt, Finding, Sample
from harness.fuzzing.trial import Trial
from harness.inputs.packing import cases_a_file
from harness.judging.judge import JudgedRun
from harness.model.verdict import Verdict
from harness.running.facts import OVERRUN
from harness.support.clock import Clock

# A first run only has to be long enough for most programs: whatever outlasts it is run again under the real limit.
_SECONDS_A_LAUNCH = 0.25
_SECONDS_A_CASE = 0.004
_SECOND_LOOKS = 3


@dataclass(slots=True)
class Tally:
    """What came of a batch. Programs are known by their position."""

    tried: int = 0
    findings: dict[int, Finding] = field(default_factory=dict)
    doubts: Counter[tuple[int, Doubt]] = field(default_factory=Counter)
    cut_short: bool = False
    origin: str = ""
    """Where the failing input came from, in words."""


class Session:
    def __init__(self, trials: Sequence[Trial], clock: Clock, shorter_than: int | None = None) -> None:
        self._trials, self._clock, self._shorter_than = trials, clock, shorter_than
        self.machine, self.rules, self.solvers = trials[0].machine, trials[0].rules, trials[0].solvers
        self.tools = self.solvers.tools
        self.tally = Tally()
        self._slowest = 0.0

    @property
    def over(self) -> bool:
        """Ask before each piece of work: when time is up, that marks the batch as cut short."""
        if not self.tally.findings and self._clock.expired:
            self.tally.cut_short = True
        return bool(self.tally.findings) or self.tally.cut_short

    def wants(self, text: str) -> bool:
        return self._shorter_than is None or len(text) < self._shorter_than

    def try_cases(self, cases: Sequence[str], origin: str) -> list[str]:
        """Takes one-case inputs. Returns their answers, or fewer if those are not all known."""
        cases = list(filter(self.wants, cases))
        if cases_a_file(self.rules) == 1:
            return self._try_apart(cases, 1, origin)
        return self._try_together(cases, origin) if cases else []

    def try_file(self, sample: Sample, origin: str) -> None:
        if self.over or not self.wants(sample.text):
            return
        count = len(self.tools.split(sample.text)) if cases_a_file(self.rules) > 1 else 1
        self._settle(sample, count, self._suspects(sample, count), origin)

    def _try_together(self, cases: Sequence[str], origin: str) -> list[str]:
        if self.over:
            return []
        most = cases_a_file(self.rules)
        text = self.tools.join(cases) if len(cases) > 1 else cases[0]
        try:
            sample = self.solvers.sample(text, origin)
            suspects = self._suspects(sample, len(cases))
        except JudgeError:
            if len(cases) == 1:
                raise
            # A solver that fails on a long file may yet serve short ones. If not, the error comes with a short one.
            return self._try_apart(cases, min(most, (len(cases) + 1) // 2), origin)
        if suspects and len(cases) > most:
            self._try_apart(cases, most, origin)
            self._look_again(sample, len(cases), suspects)
        elif suspects and len(cases) > 1 and self.tools.rejection(text):
            self._try_apart(cases, (len(cases) + 1) // 2, origin)
        elif len(cases) > 1 and _any_timeout(suspects) and self.tools.is_too_large_for_reference(text):
            # On the whole file a hang cannot be told from slowness. On one of its cases it may be.
            self._try_apart(cases, 1, origin)
        else:
            self._settle(sample, len(cases), suspects, origin)
        return sample.answer.splitlines() if len(cases) > 1 else [sample.answer.strip()]

    def _try_apart(self, cases: Sequence[str], size: int, origin: str) -> list[str]:
        parts = (cases[start : start + size] for start in range(0, len(cases), size))
        return [answer for part in parts for answer in self._try_together(part, origin)]

    def _suspects(self, sample: Sample, count: int) -> dict[int, JudgedRun]:
        screened = {position: self._screen(trial, sample, count) for position, trial in enumerate(self._trials)}
        return {position: judged for position, judged in screened.items() if judged.judgement.verdict is not Verdict.AC}

    def _screen(self, trial: Trial, sample: Sample, count: int) -> JudgedRun:
        likely = max(_SECONDS_A_LAUNCH * trial.time_factor + _SECONDS_A_CASE * count, 2 * self._slowest)
        legal_files = math.ceil(count / cases_a_file(self.rules))
        # Half of the time that is left, so that a hang leaves some in which to isolate it.
        spare = max(self._clock.left / 2 / OVERRUN, _SECONDS_A_LAUNCH)
        return trial.screen(sample, min(likely, trial.time_limit * max(legal_files, 1), spare))

    def _look_again(self, sample: Sample, count: int, suspects: dict[int, JudgedRun]) -> None:
        """An overlong file failed and its parts did not. That is the program's right, unless it also passes it."""
        for position, judged in suspects.items():
            worth_it = not self.over and judged.judgement.verdict in (Verdict.WA, Verdict.RE)
            if worth_it and self._screen(self._trials[position], sample, count).judgement.verdict is Verdict.AC:
                self.tally.doubts[position, Doubt.NOT_REPEATED] += 1

    def _settle(self, sample: Sample, count: int, suspects: dict[int, JudgedRun], origin: str) -> None:
        if suspects and not sample.legal:
            self.solvers.require_legal(sample.text, origin)
        judged_by_all = True
        for position, judged in suspects.items():
            outcome = self._follow_up(self._trials[position], sample, judged)
            if isinstance(outcome, Finding):
                self.tally.findings[position] = outcome
                self.tally.origin = origin
            elif outcome is Doubt.OUT_OF_TIME:
                self.tally.cut_short, judged_by_all = True, False
            elif outcome:
                self.tally.doubts[position, outcome] += 1
        self.tally.tried += count if judged_by_all else 0

    def _follow_up(self, trial: Trial, sample: Sample, screened: JudgedRun) -> Finding | Doubt | None:
        if screened.judgement.verdict is Verdict.TLE:
            started = self._clock.elapsed
            outcome = trial.examine(sample, self._clock)
            self._slowest = max(self._slowest, self._clock.elapsed - started)
            return outcome
        if screened.judgement.verdict is Verdict.WA and not trial.warm:
            # That run was an ordinary one, and no load on the machine makes an answer wrong.
            return trial.convict(sample, screened)
        for _ in range(_SECOND_LOOKS):
            if outcome := trial.examine(sample):
                return outcome
        return Doubt.NOT_REPEATED


def _any_timeout(suspects: dict[int, JudgedRun]) -> bool:
    return any(judged.judgement.verdict is Verdict.TLE for judged in suspects.values())
