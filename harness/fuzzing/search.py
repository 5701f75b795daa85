"""The one search-and-shrink loop: build, try batches until one fails, shrink the failure, and return the result.

A batch is a pure function of its number and the lowest failing batch wins, so the counterexample does not depend on
how many workers there are or on which of them is quicker.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

from harness.errors import HarnessError
from harness.fuzzing.batch import Batch, BatchResult, TryBatch, build_tools
from harness.fuzzing.results import Costliest, FuzzResult
from harness.fuzzing.shrink import Shrinker
from harness.fuzzing.target import FAR_LONGER, Inconclusive, Target, input_of
from harness.fuzzing.trusted import Reach
from harness.inputs.packing import cases_a_file
from harness.inputs.reducer import can_cut_cases
from harness.inputs.streams import Input
from harness.judging.calling import ProgramTool
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.support.progress import Progress
from harness.support.text import count_of, excerpt
from harness.work.executor import Executor
from harness.work.machine import Machine

_LONGEST_EXPLAINED = 20_000

_Failures = dict[int, Counterexample]


class Watcher(Protocol):
    """Hears how a search is going."""

    def searching(self, total: int | None) -> AbstractContextManager[Progress]: ...

    def found(self, program: str, verdict: Verdict) -> None:
        """A failure is in hand, and making it smaller begins."""


@dataclass(frozen=True, slots=True)
class Search:
    """A search for a small input on which a target fails."""

    rules: Rules
    targets: tuple[Target, ...]
    shrink_seconds: float
    start: Input | None = None
    """A legal input on which the first target is thought to fail. It is tried first, under the whole time limit."""
    plan: Callable[[], Iterable[Batch]] = tuple
    """Gives the same batches each time that it is called."""
    seconds: float = math.inf
    total: int | None = None
    """How many cases the plan holds, if that is known."""
    prepare: Callable[[Tools], object] = lambda tools: None
    """Builds and checks what the plan needs, before the clock starts."""
    patience: int = 0
    """A failure that cannot be cut down stands once so many batches in a row hold no shorter one."""
    trusted: Target | None = None
    """A program whose output stands as the answer, in place of the problem's solvers."""
    avoid: frozenset[str] = frozenset()
    """The digests of inputs to end on only if nothing else fails."""
    inferred: bool = False
    """The description in `rules` is a guess, so an input that the problem's own tools cannot take is left out."""
    shrinks: bool = True
    """False where the failing input is wanted at its full size."""

    def run(self, machine: Machine, executor: Executor | None = None, watcher: Watcher | None = None) -> FuzzResult:
        """Tries batches on the executor's workers, or else on `machine`, and shrinks on `machine`.

        Once a failure is in hand, neither Ctrl-C nor a failing tool loses it.
        """
        cases_a_file(self.rules)  # Refuses a bad `max_cases` before any work.
        everyone = (*self.targets, *filter(None, [self.trusted]))
        batches = _Scheduler(self, machine, executor, watcher)
        failures: _Failures = {}
        notes: list[str] = []
        shrinking: tuple[int, Shrinker] | None = None
        interrupted = False
        try:
            failures = _compile_errors(machine, everyone)
            if not failures:
                build_tools(machine, self.rules)
                self.prepare(Tools(self.rules, machine))
                failures = self._try_start(machine, notes)
                if not failures:
                    clock = Clock(self.seconds)
                    failures = batches.first_failure(self.plan(), clock)
                    for position, found in failures.items():
                        if watcher and self.shrinks:
                            watcher.found(everyone[position].name, found.verdict)
                    while self._wants_shorter(failures) and (shorter := batches.shorter_failure(failures, clock)):
                        failures = shorter
                for position in [position for position in failures if position < len(self.targets) and self.shrinks]:
                    shrinking = position, self._shrinker(machine, position)
                    failures[position] = shrinking[1].shrink(failures[position])
                    shrinking = None
                failures |= self._try_the_others(machine, failures, notes)
        except (KeyboardInterrupt, HarnessError, OSError) as stop:
            interrupted = isinstance(stop, KeyboardInterrupt)
            if not (interrupted or failures):
                raise
            machine.close()  # Its runner may be in the middle of a run. The next use opens a new one.
            failures = _salvaged(failures or batches.unread_failure(), shrinking, stop)
        try:
            failures = {at: _explained(Tools(self.rules, machine), failures[at], notes) for at in sorted(failures)}
        except KeyboardInterrupt:
            interrupted = True
        notes += [_describe(everyone[at].name, why, count) for (at, why), count in batches.inconclusive.items()]
        notes += [_describe_unanswered(self, batches.unanswered)] if batches.unanswered and not failures else []
        return FuzzResult(
            tuple(target.name for target in everyone),
            cases_tried=batches.tried,
            seconds=batches.seconds,
            failures=failures,
            notes=tuple(notes),
            covered=batches.exhausted and not (failures or batches.inconclusive),
            interrupted=interrupted,
            rejected=batches.rejected,
            costliest=batches.costliest,
            growth=batches.growth,
            inferred=self.rules.description.text if self.inferred and self.rules.description else "",
        )

    def counterexample(self, machine: Machine) -> Counterexample | None:
        """Returns the first target's failure, for a caller that is itself a unit of work. Ctrl-C is passed on."""
        result = self.run(machine)
        if result.interrupted:
            raise KeyboardInterrupt
        return result.failures.get(0)

    def _try_start(self, machine: Machine, notes: list[str]) -> _Failures:
        if self.start is None:
            return {}
        tester = self.targets[0].tester(machine, self.rules)
        start = tester.oracle.answered(self.start)
        found = tester.examine(start)
        if found is Inconclusive.SLOW:
            found = self._shrinker(machine, 0).find_hang(start) or found
        if isinstance(found, Inconclusive):
            notes.append(_describe(self.targets[0].name, found, 1))
        return {0: found} if isinstance(found, Counterexample) else {}

    def _wants_shorter(self, failures: _Failures) -> bool:
        can_be_cut = can_cut_cases(self.rules) and all(found.answered for found in failures.values())
        return bool(failures and self.patience) and not can_be_cut

    def _shrinker(self, machine: Machine, position: int) -> Shrinker:
        rules = self.rules
        if self.trusted and isinstance(self.trusted.code, Program) and can_cut_cases(rules):
            rules = replace(rules, tools={**rules.tools, Role.SOLVE: ProgramTool(self.trusted.code)})
        if rules.description and (self.trusted or self.inferred):
            # The solution may hang on a step, and the usual wait for a tool would use up all the time to shrink.
            seconds = min(rules.tool_limits.time_seconds, max(rules.limits.time_seconds, 1))
            rules = replace(rules, tool_limits=replace(rules.tool_limits, time_seconds=seconds))
        return Shrinker(self.targets[position].tester(machine, rules), self.shrink_seconds, self.avoid)

    def _try_the_others(self, machine: Machine, failures: _Failures, notes: list[str]) -> _Failures:
        """Runs the targets that have not failed on the input that another failed, to say which side is wrong."""
        more = {}
        wrong = min(failures, default=len(self.targets))
        for position, target in enumerate(self.targets if wrong < len(self.targets) else ()):
            if position not in failures:
                found = target.tester(machine, self.rules).examine(input_of(failures[wrong]))
                if isinstance(found, Counterexample):
                    more[position] = found
                elif found is None:
                    notes.append(
                        f"By the reference, {target.name} is right here and {self.targets[wrong].name} is wrong."
                    )
        return more


class _Scheduler:
    """Keeps every worker busy with numbered batches, and reads their results in order."""

    def __init__(self, search: Search, machine: Machine, executor: Executor | None, watcher: Watcher | None) -> None:
        self._search, self._machine, self._executor, self._watcher = search, machine, executor, watcher
        self._running: dict[Future[BatchResult], int] = {}
        self._ended: dict[int, Future[BatchResult]] = {}
        self._next = 0
        """The number of the first batch that has not been seen to pass."""
        self.tried, self.seconds, self.exhausted = 0, 0.0, False
        self.inconclusive: Counter[tuple[int, Inconclusive]] = Counter()
        self.rejected, self._reach = 0, Reach()
        self.unanswered: list[tuple[str, str]] = []
        self.costliest: Costliest | None = None
        self.growth = ""

    def first_failure(self, batches: Iterable[Batch], clock: Clock, shorter_than: float = math.inf) -> _Failures:
        self._running, self._ended = {}, {}
        numbered, whole, stopwatch = enumerate(batches, self._next), True, Clock()
        total = None if self._next else self._search.total
        try:
            with self._watcher.searching(total) if self._watcher else nullcontext(lambda count: None) as progress:
                while True:
                    self._start_more(numbered, clock, shorter_than)
                    if self._next in self._ended:
                        result = self._count(self._ended.pop(self._next).result())
                        if result.failures:
                            return result.failures
                        self._next += 1
                        whole &= not result.cut_short
                    elif self._running:
                        self._collect(progress)
                    else:
                        self.exhausted = whole and next(numbered, None) is None
                        return {}
        finally:
            self.seconds += stopwatch.elapsed

    def shorter_failure(self, failures: _Failures, clock: Clock) -> _Failures:
        batches = islice(self._search.plan(), self._next, self._next + self._search.patience)
        return self.first_failure(batches, clock, min(len(found.input) for found in failures.values()))

    def unread_failure(self) -> _Failures:
        """After an interruption, counts the batches that waited for a lower one, and returns the first failure."""
        waiting, self._ended = sorted(self._ended.items()), {}
        results = [self._count(future.result()) for _, future in waiting if not future.exception()]
        return next((result.failures for result in results if result.failures), {})

    def _start_more(self, numbered: Iterator[tuple[int, Batch]], clock: Clock, shorter_than: float) -> None:
        """Starts a batch on each free worker. None is queued, since its share of the time would be out of date."""
        if any(future.exception() or future.result().failures for future in self._ended.values()):
            return
        search = self._search
        while len(self._running) < (self._executor.slots if self._executor else 1):
            first = not (self.tried or self._next or self._running or self._ended)
            if (clock.expired and not first) or not (entry := next(numbered, None)):
                return
            unit = TryBatch(search.rules, search.targets, entry[1], clock.left, search.trusted, shorter_than, first)
            self._running[self._submit(replace(unit, inferred=search.inferred, reach=self._reach))] = entry[0]

    def _submit(self, unit: TryBatch) -> Future[BatchResult]:
        if self._executor:
            return self._executor.submit(unit)
        future: Future[BatchResult] = Future()
        future.set_result(unit.run(self._machine))
        return future

    def _collect(self, progress: Progress) -> None:
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            self._ended[self._running.pop(future)] = future
            if not future.exception():
                self._reach |= future.result().reach
                progress(future.result().tried)

    def _count(self, result: BatchResult) -> BatchResult:
        self.tried += result.tried
        self.inconclusive += result.inconclusive
        self.rejected += result.rejected
        self.unanswered += result.unanswered
        self.costliest = max(filter(None, (self.costliest, result.costliest)), default=None)
        self.growth = self.growth or result.growth
        return result


def _compile_errors(machine: Machine, targets: Iterable[Target]) -> _Failures:
    builds = {at: machine.build(target.code) for at, target in enumerate(targets) if isinstance(target.code, Program)}
    return {
        position: Counterexample(
            "", "", "", Verdict.CE, message="does not compile", stderr=built.messages, answered=False
        )
        for position, built in builds.items()
        if built.executable is None
    }


def _salvaged(failures: _Failures, shrinking: tuple[int, Shrinker] | None, stop: BaseException) -> _Failures:
    """Returns the failures in hand when the work was stopped, as far as they were shrunk, and says what stopped it."""
    failures = dict(failures)
    if shrinking:
        position, shrinker = shrinking
        with suppress(KeyboardInterrupt, HarnessError, OSError):
            failures[position] = shrinker.best_so_far(failures[position])
        if isinstance(stop, KeyboardInterrupt):
            failures[position] = replace(failures[position], notes=("Shrinking was interrupted.",))
    if isinstance(stop, KeyboardInterrupt):
        return failures
    return {position: replace(found, tool_error=str(stop)) for position, found in failures.items()}


def _explained(tools: Tools, found: Counterexample, notes: list[str]) -> Counterexample:
    if tools.has(Role.EXPLAIN) and 0 < len(found.input) <= _LONGEST_EXPLAINED:
        try:
            return replace(found, explanation=tools.explain(found.input))
        except (HarnessError, OSError) as error:
            notes.append(f"The input could not be drawn: {error}")
    return found


def _describe_unanswered(search: Search, unanswered: list[tuple[str, str]]) -> str:
    text, why = min(unanswered, key=lambda one: len(one[0]))
    name = search.trusted.name if search.trusted else "The problem's solution"
    return (
        f"{name} gave no answer to {count_of(len(unanswered), 'input')}, so the search left such inputs out. "
        f"On the shortest ({excerpt(text.strip().replace(chr(10), ' / '), 60)}): {excerpt(why.strip(), 200)}"
    )


def _describe(name: str, why: Inconclusive, count: int) -> str:
    inputs = count_of(count, "input")
    if why is Inconclusive.NOT_REPEATED:
        return (
            f"{name} failed on {inputs}, but the failure did not repeat. "
            "Look for uninitialised memory, or a use of the clock or of random numbers."
        )
    return (
        f"{name} is slow: it ran over the time limit on {inputs}. That is not counted as a failure, because it was "
        f"not seen to take {FAR_LONGER} times as long as the plain solver; `harness grade` applies the limit strictly."
    )
