"""Running programs on cases: in parallel, each result stored as it arrives, and nothing run twice.

While programs are waiting, each slot sees one program through, so that a cluster builds it once. The last programs
are spread over all the slots. A near miss of the time limit is set aside, and repeated with nothing else running.
On a cluster, work travels in bundles that grow with the number of busy slots.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from harness.errors import JudgeError
from harness.grading.bundles import Bundle, BundleResults, bundle_seconds
from harness.grading.units import BuildProgram, BuildResult, CaseResults, RunCases
from harness.judging.calling import ProgramTool
from harness.model.problem import TOOL_LIMITS, Rules
from harness.model.results import CaseResult
from harness.model.roles import Role
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.build import prepare_batch
from harness.programs.program import Program
from harness.support.blob import digest_of
from harness.support.builtin import code_fingerprint
from harness.support.progress import Progress
from harness.support.store import Store, Table
from harness.work.executor import Executor

_CASES_A_UNIT = 64
_MOST_CASES_A_SECOND = 500
"""No worker gets through many more, so sending more would be wasted."""


@dataclass(frozen=True, slots=True)
class Batch:
    """Cases in order. Those after the first with a verdict in `stop_after` are skipped."""

    cases: tuple[Case, ...]
    stop_after: frozenset[Verdict] = frozenset()


class Record:
    """What is known so far of one program on its batches of cases, and so what is still to be run."""

    def __init__(self, program: Program, batches: Sequence[Batch], keep_details: bool) -> None:
        self.program = program
        self.batches = batches
        self.built: BuildResult | None = None
        self.known: dict[str, CaseResult] = {}
        """By `Case.key`."""
        self.halted = False
        """A case was a judge error, so there will be no score to work for."""
        self._keep_details = keep_details

    def missing(self, batch: Batch) -> list[Case]:
        if self.halted or (self.built and self.built.failure):
            return []
        return [case for case in self._unskipped(batch) if case.key not in self.known]

    def results(self, batch: Batch, *, public: bool = False) -> tuple[CaseResult, ...]:
        """Returns a result for each case, the same whatever order they finished in and whatever else was run."""
        results, failures = [], 0
        for case in self._unskipped(batch):
            result = self.known.get(case.key) or CaseResult(case.name, Verdict.SKIPPED)
            failures += result.mismatch is not None
            if result.mismatch and failures > 1 and not (public or self._keep_details):
                # Reports show a group's first failure only, and a class's excerpts would not fit in memory.
                result = replace(result, mismatch=None, stderr="")
            results.append(result if result.name == case.name else replace(result, name=case.name))
        return (*results, *map(self._skipped, batch.cases[len(results) :]))

    def _skipped(self, case: Case) -> CaseResult:
        """Returns SKIPPED. Only a judge error shows through, as it stopped cases that could have earned marks."""
        known = self.known.get(case.key)
        if known and known.verdict is Verdict.JE:
            return replace(known, name=case.name)
        return CaseResult(case.name, Verdict.SKIPPED)

    def _unskipped(self, batch: Batch) -> Iterator[Case]:
        for case in batch.cases:
            yield case
            if (result := self.known.get(case.key)) and result.verdict in batch.stop_after:
                return


class Grader:
    """Runs programs on a problem's cases through an executor, and caches the results."""

    def __init__(self, rules: Rules, executor: Executor, store: Store) -> None:
        self.rules, self.executor, self.store = rules, executor, store
        self._conditions: dict[str, str] = {}

    def table(self, kind: Any, purpose: str, program: Program) -> Table[Any]:
        """Returns the cache of findings about a program that may depend on any of the problem's tools."""
        return self.verdict_table(kind, f"{purpose} {digest_of(self.rules)}", program)

    def verdict_table(self, kind: Any, purpose: str, program: Program) -> Table[Any]:
        """Returns a cache that outlives edits to validators and the like. Raises JudgeError for a missing toolchain."""
        if program.language not in self._conditions:
            judges = (self.rules.tools.get(Role.CHECK), self.rules.tools.get(Role.INTERACT))
            languages = [program.language, *(tool.program.language for tool in judges if isinstance(tool, ProgramTool))]
            toolchains = [self.executor.toolchain_identity(language) for language in languages]
            if packages := program.options.python_packages:
                toolchains.append(self.executor.toolchain_identity(program.language, packages))
            # Whether a file is split into tests changes how a mismatch is described.
            rules = (_deciding(self.rules), Role.SPLIT in self.rules.tools)
            where = (self.executor.sandbox, self.executor.local)
            self._conditions[program.language] = digest_of(code_fingerprint(), rules, toolchains, where)
        return self.store.table(kind, purpose, self._conditions[program.language], program)

    def run(
        self,
        wanted: Iterable[tuple[Program, Sequence[Batch]]],
        advance: Progress = lambda count: None,
        *,
        keep_details: bool = False,
    ) -> Iterator[Record]:
        """Yields each program's record as it is completed. `advance` counts cases, whether run, recalled or skipped."""
        schedule = (_Schedule if self.executor.local else _ClusterSchedule)(self, advance)
        return schedule.run([Record(program, batches, keep_details) for program, batches in wanted])


def _deciding(rules: Rules) -> Rules:
    """Returns the rules without anything that cannot change a verdict on a case that already has its answer."""
    tools = {role: rules.tools[role] for role in (Role.CHECK, Role.INTERACT, Role.KNOWN_RIGHT) if role in rules.tools}
    rules = replace(rules, problem="", tools=tools, validators=(), reference_effort_limit=None, free_spacing=False)
    return rules if tools else replace(rules, parameters={}, tool_limits=TOOL_LIMITS)


@dataclass(slots=True, eq=False)
class _Task:
    """Some cases of one batch; or, with no batch, the build."""

    record: Record
    batch: Batch | None = None
    cases: list[Case] = field(default_factory=list)


class _Schedule:
    """One pass over some programs: hands their builds and cases to the executor, and collects the results."""

    def __init__(self, grader: Grader, advance: Progress) -> None:
        self._grader, self._advance = grader, advance
        self._unopened: deque[Record] = deque()
        self._ready: deque[_Task] = deque()
        self._near_misses: deque[_Task] = deque()
        self._running: dict[Future[Any], list[_Task]] = {}
        self._open_tasks: dict[Record, int] = {}
        self._uncounted: dict[Record, int] = {}
        self._completed: deque[Record] = deque()

    def run(self, records: list[Record]) -> Iterator[Record]:
        executor = self._grader.executor
        if executor.local and len(records) > 1:
            prepare_batch([record.program for record in records], executor.machine.runner)
        # Local workers share their builds, so a unit may wait in line for whichever comes free.
        window = executor.slots + executor.local
        unopened = self._unopened = deque(records)
        records.clear()  # So that a record's memory is freed once its caller is done with it.
        try:
            while unopened or self._open_tasks or self._completed:
                while len(self._running) < window and (self._ready or unopened) and not self._completed:
                    if task := self._next_task(may_share=not unopened):
                        self._start(task)
                    else:
                        self._open(unopened.popleft())
                if self._completed:
                    yield self._completed.popleft()
                elif self._running:
                    for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                        self._collect(self._running.pop(future), future.result())
                elif self._near_misses:
                    self._repeat_alone(self._near_misses.popleft())
        finally:
            for future in self._running:
                future.cancel()

    def _next_task(self, *, may_share: bool) -> _Task | None:
        busy = {tasks[0].record for tasks in self._running.values()}
        for index, task in enumerate(self._ready):
            if task.record not in busy:
                del self._ready[index]
                return task
        return self._ready.popleft() if may_share else None

    def _open(self, record: Record) -> None:
        self._open_tasks[record] = 1
        self._uncounted[record] = sum(len(batch.cases) for batch in record.batches)
        try:
            record.built = self._grader.verdict_table(BuildResult, "build", record.program).load().get("")
            record.known = self._grader.verdict_table(CaseResult, "cases", record.program).load()
        except JudgeError as error:
            record.built = BuildResult(Verdict.JE, str(error))
        if record.built is None or any(map(record.missing, record.batches)):
            self._queue(_Task(record))
        self._close_task(record)

    def _start(self, task: _Task) -> None:
        if task.batch is None:
            self._running[self._grader.executor.submit(BuildProgram(task.record.program))] = [task]
        elif unit := self._unit(task, task.batch):
            self._running[self._grader.executor.submit(unit)] = [task]
        else:
            self._close_task(task.record)

    def _unit(self, task: _Task, batch: Batch, most: int | None = None) -> RunCases | None:
        if task.record.halted:
            return None
        if batch.stop_after:  # An earlier case may have stopped the batch meanwhile.
            missing = set(map(id, task.record.missing(batch)))
            task.cases = [case for case in task.cases if id(case) in missing]
        stop_after = batch.stop_after | {Verdict.JE}
        cases = tuple(task.cases[:most])
        return RunCases(self._grader.rules, task.record.program, cases, stop_after) if cases else None

    def _collect(self, tasks: list[_Task], outcome: Any) -> None:
        self._finish(tasks[0], outcome)

    def _finish(self, task: _Task, outcome: BuildResult | CaseResults) -> None:
        record = task.record
        if isinstance(outcome, BuildResult):
            self._keep_build(record, outcome)
            # Each goes to the front of the queue, so the heaviest starts first and does not end alone on one core.
            for batch in sorted(record.batches, key=lambda batch: sum(case.input.size for case in batch.cases)):
                self._queue_cases(record, batch, record.missing(batch))
        elif task.batch:
            settled = outcome.results[:-1] if outcome.near_miss else outcome.results
            self._keep(record, task.cases, settled)
            rest = task.cases[len(settled) :]
            if outcome.near_miss:
                self._open_tasks[record] += 1
                self._near_misses.append(_Task(record, task.batch, rest))
            else:
                self._queue_cases(record, task.batch, rest)
        self._close_task(record)

    def _repeat_alone(self, task: _Task) -> None:
        unit = self._unit(task, task.batch, most=1) if task.batch else None
        results = self._grader.executor.submit(unit).result().results if unit else []
        self._finish(task, CaseResults(results, near_miss=False))

    def _keep_build(self, record: Record, built: BuildResult) -> None:
        record.built = built
        if built.failure is not Verdict.JE:
            self._grader.verdict_table(BuildResult, "build", record.program).save({"": built})

    def _keep(self, record: Record, cases: list[Case], results: list[CaseResult]) -> None:
        found = {case.key: result for case, result in zip(cases, results, strict=False)}
        record.known |= found
        lasting = {key: result for key, result in found.items() if result.verdict is not Verdict.JE}
        record.halted |= len(lasting) < len(found)
        self._grader.verdict_table(CaseResult, "cases", record.program).save(lasting)
        self._uncounted[record] -= len(results)
        self._advance(len(results))

    def _queue_cases(self, record: Record, batch: Batch, cases: list[Case]) -> None:
        # A batch that may stop early stays in one piece while it is small, or every piece would pay for the stop.
        spread = _CASES_A_UNIT if batch.stop_after else 1 + len(cases) // self._sharing_slots()
        size = min(_CASES_A_UNIT, spread)
        for start in reversed(range(0, len(cases), size)):
            self._queue(_Task(record, batch, cases[start : start + size]))

    def _sharing_slots(self) -> int:
        """Returns among how many slots one batch is to be shared."""
        return self._grader.executor.slots

    def _queue(self, task: _Task) -> None:
        self._open_tasks[task.record] += 1
        self._ready.appendleft(task)

    def _close_task(self, record: Record) -> None:
        self._open_tasks[record] -= 1
        if not self._open_tasks[record]:
            del self._open_tasks[record]
            self._advance(self._uncounted.pop(record))
            self._completed.append(record)


class _ClusterSchedule(_Schedule):
    """Sends a program's build and cases as one bundle, with further programs if they are quick and there are plenty.

    What a bundle has no time for is queued again, and is shared out if slots stand idle.
    """

    def __init__(self, grader: Grader, advance: Progress) -> None:
        super().__init__(grader, advance)
        self._seconds_worked = 0.0
        self._programs_begun = 0

    def _sharing_slots(self) -> int:
        return max(self._grader.executor.slots - len(self._running) - len(self._unopened), 1)

    def _start(self, task: _Task) -> None:
        executor = self._grader.executor
        seconds = bundle_seconds(min(executor.slots, len(self._running) + len(self._unopened) + 1))
        tasks = self._with_more_of_its_program(task)
        for _ in range(self._further_programs(seconds)):
            waiting = len(self._ready)
            self._open(self._unopened.popleft())
            if len(self._ready) > waiting:
                tasks += self._with_more_of_its_program(self._ready.popleft())
        sent: list[_Task] = []
        units: list[BuildProgram | RunCases] = []
        unsent: list[_Task] = []
        room = seconds * _MOST_CASES_A_SECOND
        for each in tasks:
            if room <= 0:
                unsent.append(each)
            elif unit := self._unit(each, each.batch) if each.batch else BuildProgram(each.record.program):
                sent.append(each)
                units.append(unit)
                room -= len(each.cases)
            else:
                self._close_task(each.record)
        if units:
            self._running[executor.submit(Bundle(tuple(units), seconds))] = [*sent, *unsent]

    def _further_programs(self, seconds: float) -> int:
        """Returns how many fit into a bundle beside the first, by the cost so far.

        Towards the end it takes only its share of them, but not so few that the tasks become tiny.
        """
        fitting = int(seconds * self._programs_begun / self._seconds_worked) if self._seconds_worked else 0
        waiting = len(self._unopened)
        return min(fitting, waiting, max(waiting // self._grader.executor.slots, fitting // 4))

    def _with_more_of_its_program(self, task: _Task) -> list[_Task]:
        """Returns the task, and as many of its program's others as no idle slot could take."""
        record, slots = task.record, self._sharing_slots()
        if task.batch is None:
            # Slots that would stand idle get their share as soon as the build is known to work.
            if slots > len(self._running) + len(self._unopened) + len(self._ready) + 1:
                return [task]
            runs = [
                _Task(record, batch, cases[start : start + _CASES_A_UNIT])
                for batch in record.batches
                for cases in [record.missing(batch)]
                for start in range(0, len(cases), _CASES_A_UNIT)
            ]
            self._open_tasks[record] += len(runs)
            return [task, *runs]
        others = [each for each in self._ready if each.record is record][: len(self._ready) // slots]
        for other in others:
            self._ready.remove(other)
        return [task, *others]

    def _collect(self, tasks: list[_Task], outcome: BundleResults) -> None:
        self._seconds_worked += outcome.seconds
        with_cases = {task.record for task in tasks if task.batch}
        unbuilt = set()
        for task, found in zip_longest(tasks, outcome.outcomes):
            record = task.record
            self._programs_begun += isinstance(found, BuildResult)
            if isinstance(found, BuildResult) and record in with_cases:
                self._keep_build(record, found)
            elif found:
                self._finish(task, found)
                continue
            elif task.batch is None:
                unbuilt.add(record)  # Its cases come back with the build.
                self._queue(task)
            elif record not in unbuilt and record.missing(task.batch):
                self._queue_cases(record, task.batch, task.cases)
            self._close_task(record)
