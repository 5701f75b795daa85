"""Running numbered batches on every worker until one fails.

A batch is a pure function of its number and the lowest failing batch wins, so the finding does not depend on how
many workers there are or on which of them is quicker.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Protocol

from harness.fuzzing.finding import Doubt
from harness.fuzzing.session import Session, Tally
from harness.fuzzing.trial import Trial
from harness.model.problem import Rules
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.support.progress import Progress
from harness.work.executor import Executor
from harness.work.machine import Machine


class Source(Protocol):
    """A picklable recipe for one batch of inputs."""

    def feed(self, session: Session) -> None: ...


@dataclass(frozen=True, slots=True)
class Batch:
    rules: Rules
    programs: tuple[Program, ...]
    source: Source
    seconds: float
    shorter_than: int | None = None

    def run(self, machine: Machine) -> Tally:
        clock = Clock(self.seconds)
        trials = [Trial(machine, self.rules, program) for program in self.programs]
        session = Session(trials, clock, self.shorter_than)
        self.source.feed(session)
        return session.tally


class Search:
    def __init__(self, executor: Executor, rules: Rules, programs: tuple[Program, ...]) -> None:
        self._executor, self._rules, self._programs = executor, rules, programs
        self._running: dict[Future[Tally], int] = {}
        self._ended: dict[int, Future[Tally]] = {}
        self.tried = 0
        self.doubts: Counter[tuple[int, Doubt]] = Counter()
        self.passed = 0
        """How many batches, from the first, the last call saw pass."""
        self.exhausted = False
        """The last call ran every batch to its end."""

    def first_failure(
        self, sources: Iterator[Source], clock: Clock, progress: Progress, shorter_than: int | None = None
    ) -> Tally | None:
        self._running, self._ended, self.passed, self.exhausted = {}, {}, 0, False
        numbered, whole = enumerate(sources), True
        while True:
            self._start_more(numbered, clock, shorter_than)
            if self.passed in self._ended:
                tally = self._count(self._ended.pop(self.passed).result())
                if tally.findings:
                    return tally
                self.passed += 1
                whole &= not tally.cut_short
            elif self._running:
                self._collect(progress)
            else:
                self.exhausted = whole and next(numbered, None) is None
                return None

    def unread_failure(self) -> Tally | None:
        """After an interruption: counts the batches that were waiting for a lower one, and gives the first failure."""
        waiting, self._ended = sorted(self._ended.items()), {}
        tallies = [self._count(future.result()) for _, future in waiting if not future.exception()]
        return next((tally for tally in tallies if tally.findings), None)

    def _start_more(self, numbered: Iterator[tuple[int, Source]], clock: Clock, shorter_than: int | None) -> None:
        """One batch a worker and no queue, so that the seconds that a batch is given are still true when it starts."""
        if any(future.exception() or future.result().findings for future in self._ended.values()):
            return
        while len(self._running) < self._executor.slots and not clock.expired and (entry := next(numbered, None)):
            batch = Batch(self._rules, self._programs, entry[1], clock.left, shorter_than)
            self._running[self._executor.submit(batch)] = entry[0]

    def _collect(self, progress: Progress) -> None:
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            self._ended[self._running.pop(future)] = future
            progress(0 if future.exception() else future.result().tried)

    def _count(self, tally: Tally) -> Tally:
        self.tried += tally.tried
        self.doubts += tally.doubts
        return tally
