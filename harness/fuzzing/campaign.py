"""What fuzz and stress share: build, search, make the failure small, and keep what there is on Ctrl-C."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Protocol

from harness.errors import JudgeError
from harness.fuzzing.finding import Doubt, Finding
from harness.fuzzing.results import Contender, Failure, FuzzResult
from harness.fuzzing.search import Search, Source
from harness.fuzzing.session import Tally
from harness.fuzzing.shrink import Shrinker
from harness.fuzzing.trial import FAR_LONGER, Trial
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.clock import Clock
from harness.support.progress import Progress
from harness.support.text import count_of
from harness.work.executor import Executor

Plan = Callable[[], Iterator[Source]]
"""Gives the same batches each time that it is called."""

_LONGEST_EXPLAINED = 20_000


class Watcher(Protocol):
    def searching(self, total: int | None) -> AbstractContextManager[Progress]: ...

    def found(self, program: str, verdict: Verdict) -> None:
        """A failure is in hand, and making it smaller begins."""


class Campaign:
    def __init__(
        self,
        executor: Executor,
        rules: Rules,
        contenders: Sequence[Contender],
        watcher: Watcher,
        seed: int | None = None,
    ) -> None:
        self._executor, self._rules, self._contenders, self._watcher = executor, rules, contenders, watcher
        self.result = FuzzResult(tuple(contender.name for contender in contenders), seed)
        self.findings: dict[int, Finding] = {}
        """By the program's position."""
        self._origin = ""
        self._search: Search | None = None
        self._shrinking: tuple[int, Shrinker] | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """However the work inside ends, short of an error, `result` then holds what was found."""
        try:
            yield
        except KeyboardInterrupt:
            self.result.interrupted = True
            with suppress(KeyboardInterrupt, JudgeError):
                self._salvage()
        self._conclude()

    def build(self) -> bool:
        """Whether all the programs compile. Each one that does not is a failure."""
        for position, contender in enumerate(self._contenders):
            built = self._executor.machine.build(contender.program)
            if built.executable is None:
                self.findings[position] = Finding(
                    Verdict.CE, "", "", "", "does not compile", built.messages, answered=False
                )
        return not self.findings

    def search(self, plan: Plan, clock: Clock, *, on_trial: int, total: int | None = None) -> Search:
        """Until the first failure. The first `on_trial` programs are run on each input."""
        programs = tuple(contender.program for contender in self._contenders[:on_trial])
        self._search = Search(self._executor, self._rules, programs)
        with self._searching(total) as progress:
            self._keep(self._search.first_failure(plan(), clock, progress))
        for position, finding in self.findings.items():
            self._watcher.found(self._contenders[position].name, finding.verdict)
        return self._search

    def search_for_shorter(self, plan: Plan, clock: Clock, patience: int) -> None:
        """Instead of shrinking. Ends when `patience` batches in a row hold no shorter failing input."""
        assert self._search is not None
        number = self._search.passed
        with self._searching(None) as progress:
            while True:
                shortest = min(len(finding.input) for finding in self.findings.values())
                batches = islice(plan(), number, number + patience)
                if not (tally := self._search.first_failure(batches, clock, progress, shortest)):
                    return
                self._keep(tally)
                number += self._search.passed

    def shrink(self, position: int, seconds: float, rules: Rules | None = None) -> None:
        shrinker = self._shrinker(position, seconds, rules or self._rules)
        self.findings[position] = shrinker.shrink(self.findings[position])
        self._shrinking = None

    def shrink_file(self, text: str, seconds: float) -> Finding | Doubt | None:
        shrinker = self._shrinker(0, seconds, self._rules)
        outcome = shrinker.start_from(text)
        if isinstance(outcome, Finding):
            self.findings[0] = outcome
        self._shrinking = None
        return outcome

    def try_the_others(self) -> None:
        """Runs the programs that have not failed on the input that another failed, to say which side is wrong."""
        position, finding = next(iter(self.findings.items()))
        for other, contender in enumerate(self._contenders):
            if other not in self.findings:
                outcome = Trial(self._executor.machine, self._rules, contender.program).examine(finding.sample)
                if isinstance(outcome, Finding):
                    self.findings[other] = outcome
                elif outcome is None:
                    wrong = self._contenders[position].name
                    self.result.notes.append(f"By the reference, {contender.name} is right here and {wrong} is wrong.")

    def _shrinker(self, position: int, seconds: float, rules: Rules) -> Shrinker:
        """Shrinking is one small step after another, so it runs here and not on the workers."""
        shrinker = Shrinker(Trial(self._executor.machine, rules, self._contenders[position].program), seconds)
        self._shrinking = position, shrinker
        return shrinker

    @contextmanager
    def _searching(self, total: int | None) -> Iterator[Progress]:
        clock = Clock()
        try:
            with self._watcher.searching(total) as progress:
                yield progress
        finally:
            self.result.seconds += clock.elapsed

    def _keep(self, tally: Tally | None) -> None:
        if tally:
            self.findings, self._origin = tally.findings, tally.origin

    def _salvage(self) -> None:
        self._executor.machine.close()  # Its runner may be in the middle of a run. The next use opens a new one.
        if self._shrinking:
            position, shrinker = self._shrinking
            try:
                shrinker.salvage()
            finally:
                if shrinker.best:
                    self.findings[position] = replace(shrinker.best, notes=("Shrinking was interrupted.",))
        elif self._search and not self.findings:
            self._keep(self._search.unread_failure())

    def _conclude(self) -> None:
        for position, finding in sorted(self.findings.items()):
            name = self._contenders[position].name
            self.result.failures.append(Failure(name, finding, self._origin, self._explain(finding)))
        if self._search:
            self.result.cases_tried = self._search.tried
            for (position, doubt), count in self._search.doubts.items():
                self.result.notes.append(describe_doubt(self._contenders[position].name, doubt, count))

    def _explain(self, finding: Finding) -> str:
        tools = Tools(self._rules, self._executor.machine)
        if not tools.has(Role.EXPLAIN) or not 0 < len(finding.input) <= _LONGEST_EXPLAINED:
            return ""
        try:
            return tools.explain(finding.input)
        except JudgeError as error:
            self.result.notes.append(f"The input could not be drawn: {error}")
            return ""


def describe_doubt(name: str, doubt: Doubt, count: int) -> str:
    inputs = count_of(count, "input")
    if doubt is Doubt.NOT_REPEATED:
        return (
            f"{name} failed on {inputs}, but the failure did not repeat. "
            "Look for uninitialised memory, or a use of the clock or of random numbers."
        )
    return (
        f"{name} is slow: it ran over the time limit on {inputs}. That is not counted as a failure, because it was "
        f"not seen to take {FAR_LONGER} times as long as the plain solver; `harness grade` applies the limit strictly."
    )
