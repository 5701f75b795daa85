"""Trying one batch of inputs on the targets, in as few launches as will do, and isolating the first that fails."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from harness.errors import HarnessError, JudgeError
from harness.fuzzing.results import Costliest
from harness.fuzzing.sifting import sifter_for
from harness.fuzzing.target import Inconclusive, Outcome, Target, Tester
from harness.fuzzing.trusted import Reach, TrustedSolver, ran_out, unchecked
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import Input, InputStream, MutatedCases, derive_seed, filter_of, in_legal_files, is_derived
from harness.judging.calling import ProgramTool
from harness.model.problem import Rules, Tool
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.running.facts import OVERRUN
from harness.support.clock import Clock
from harness.support.text import as_text
from harness.work.machine import Machine

# A first run only has to be long enough for most programs: whatever outlasts it is run again under the real limit.
_SECONDS_A_LAUNCH = 0.25
_SECONDS_A_CASE = 0.004
_SECOND_LOOKS = 3
_MUTANTS_A_PARENT = 4
_LONGEST_PARENT = 20_000
_LONGEST_TRUSTED_FAILURE = 200


class _Misled(Exception):
    """A rewound run differed from an ordinary launch, so its batch starts again with that program launched."""


class Episode(ABC):
    """A part of a search that picks each input by what earlier ones did. It starts afresh, so any worker can run it."""

    @abstractmethod
    def run(self, runner: "BatchRunner") -> None:
        """Adds to `runner.result`, and returns soon after `runner.is_over()`."""


@dataclass(frozen=True, slots=True)
class Batch:
    """One step of a search: a stream of inputs, and how many mutations of them to try as well."""

    stream: InputStream | Episode
    seed: int = 0
    mutants: int = 0
    hard: int | None = None
    """How many to try of the cases that are too hard for the plain solver. None to try all without asking."""
    alone: bool = False
    """Each input is a whole file, so none may share a launch."""
    large: bool = False
    """Its inputs are at the bounds, so it is left out once the trusted program has been too slow."""
    bulk: bool = False
    """It holds so many inputs that it is left out unless the programs are of a kind that can be sifted."""


@dataclass(slots=True)
class BatchResult:
    """What came of a batch. Targets are known by their position."""

    tried: int = 0
    failures: dict[int, Counterexample] = field(default_factory=dict)
    inconclusive: Counter[tuple[int, Inconclusive]] = field(default_factory=Counter)
    cut_short: bool = False
    rejected: int = 0
    """Described inputs that a `validate` tool left out."""
    unanswered: list[tuple[str, str]] = field(default_factory=list)
    """Described inputs that were left out for want of an answer: the start of each, and what went wrong."""
    reach: Reach = field(default_factory=Reach)
    costliest: Costliest | None = None
    growth: str = ""


@dataclass(frozen=True, slots=True)
class TryBatch:
    """The unit of work that tries a batch, until its first failure or for `seconds`."""

    rules: Rules
    targets: tuple[Target, ...]
    batch: Batch
    seconds: float
    trusted: Target | None = None
    """Its output stands as the answer. Its position is after the targets'."""
    shorter_than: float = math.inf
    at_least_one: bool = False
    """`seconds` do not apply until a case has been tried."""
    inferred: bool = False
    """The description is a guess, so an input on which the problem's own tools fail is left out."""
    reach: Reach = field(default_factory=Reach)

    def run(self, machine: Machine) -> BatchResult:
        build_tools(machine, self.rules)  # A cluster's worker builds for itself, which is no part of the search.
        runner = BatchRunner(self, machine)
        try:
            runner.run(self.batch)
        except _Misled:
            return replace(self, seconds=runner.seconds_left).run(machine)
        except HarnessError as error:
            if not (failures := runner.result.failures):
                raise
            runner.result.failures = {at: replace(found, tool_error=str(error)) for at, found in failures.items()}
        return runner.result


def build_tools(machine: Machine, rules: Rules, generators: Iterable[Tool] = ()) -> None:
    """Builds a problem's programs ahead of use. One that cannot be built says so if it is ever called."""
    for tool in (*rules.tools.values(), *rules.validators, *rules.further_checkers, *generators):
        if isinstance(tool, ProgramTool):
            with suppress(HarnessError):
                machine.build(tool.program)


class BatchRunner:
    """Tries inputs on the targets' ordinary builds, and gathers the `result`."""

    def __init__(self, unit: TryBatch, machine: Machine) -> None:
        self.unit, self.machine, self._most = unit, machine, cases_a_file(unit.rules)
        self._testers = [target.tester(machine, unit.rules) for target in unit.targets]
        self._trusted = unit.trusted.tester(machine, unchecked(unit.rules)) if unit.trusted else None
        self._oracle = self._testers[0].oracle
        self.tools = self._oracle.tools
        self._filter = filter_of(self.tools)
        is_fallible = unit.rules.description is not None and (unit.trusted or unit.inferred)
        self._fallible = TrustedSolver(machine, unit.rules, unit.trusted, unit.reach) if is_fallible else None
        self._sifter = sifter_for(self.tools, self._testers, self._trusted)
        self._budget = Clock(unit.seconds)
        self._slowest = 0.0
        self.result = BatchResult()

    def run(self, batch: Batch) -> None:
        if (batch.large and self.unit.reach.too_slow) or (batch.bulk and not self._sifts_described):
            return
        if isinstance(batch.stream, Episode):
            batch.stream.run(self)
            return
        inputs = batch.stream.inputs(self.tools)
        if batch.alone or not batch.stream.single_cases:
            self._try_mutants(batch, self._try_files(inputs, batch))
        elif (drawn := list(inputs)) and drawn[0].described:
            cases = [each.text for each in drawn if len(each.text) < self.unit.shorter_than]
            answers = self._try_described(cases, drawn[0].origin, self._most)
            self._try_mutants(batch, _rarest_answers_first(cases, answers) if batch.mutants else [])
        elif drawn:
            cases, origin = [each.text for each in drawn], drawn[0].origin
            cases, hard = (cases, []) if batch.hard is None else self._oracle.easy_and_hard(cases)
            answers = self._try_cases(cases, origin)
            self._try_mutants(batch, _rarest_answers_first(cases, answers) if batch.mutants else [])
            self._try_some_alone(hard, batch.seed, batch.hard or 0, origin.replace("a ", "a large ", 1))

    def try_cases(self, cases: Sequence[str], origin: str) -> None:
        """Tries an episode's legal inputs, each of one case, in as few launches as will do."""
        if self.unit.rules.description:
            self._try_described([case for case in cases if len(case) < self.unit.shorter_than], origin, self._most)
        else:
            self._try_cases(cases, origin)

    def try_described_file(self, text: str, origin: str) -> None:
        if len(text) < self.unit.shorter_than and not self.is_over():
            self._try_one_described(Input(text, origin, described=True))

    @property
    def _sifts_described(self) -> bool:
        return bool(self._sifter) and not self._filter.has(Role.VALIDATE)

    @property
    def _clock(self) -> Clock:
        return Clock() if self.unit.at_least_one and not self.result.tried else self._budget

    @property
    def seconds_left(self) -> float:
        return self._budget.left

    def is_over(self) -> bool:
        """Asked before each piece of work: when time is up, it marks the batch as cut short."""
        if not self.result.failures and self._clock.expired:
            self.result.cut_short = True
        return bool(self.result.failures) or self.result.cut_short

    def _try_files(self, inputs: Iterable[Input], batch: Batch) -> list[str]:
        """Returns those of their cases that are fit to mutate."""
        parents: list[str] = []
        for given in inputs:
            if given.validators is not None:
                self._oracle.require_legal(given)
            if len(given.text) < self.unit.shorter_than and not self.is_over():
                self._try_file(given, batch.hard)
            if self.is_over():
                break
            if batch.mutants and self.tools.has(Role.MUTATE):
                parents += self._oracle.easy_and_hard(self._tests_in(given.text))[0]
        return parents

    def _tests_in(self, text: str) -> list[str]:
        """An inferred description may fail to read a stored case that is spaced untidily."""
        tests = self.tools.try_split(text) if self.unit.inferred else self.tools.split(text)
        return [] if isinstance(tests, str) else tests

    def _try_described(self, cases: Sequence[str], origin: str, most: int) -> list[str]:
        """Tries cases that a description made, up to `most` in each legal file. Returns the answers that are known."""
        cases = [case for case in cases if not self._fallible or self._fallible.reach.includes(case)]
        parts = list(in_legal_files(self.tools, cases, most))
        return self._try_each(parts, lambda part: self._try_part(part, origin), self._sifts_described)

    def _try_each(
        self, parts: Sequence[Sequence[str]], try_part: Callable[[Sequence[str]], list[str]], may_sift: bool
    ) -> list[str]:
        """Tries files, each given as its cases. Those that the sifter does not pass go to `try_part`, in order."""
        sifter = self._sifter if may_sift and len(parts) > 1 else None
        answers: list[str] = []
        done = 0
        while done < len(parts) and not self.is_over():
            if sifter:
                ahead = parts[done : done + sifter.handful]
                passed = sifter.passed([self.tools.join(part) if len(part) > 1 else part[0] for part in ahead])
                for part, answer in zip(ahead, map(as_text, passed), strict=False):
                    answers += answer.splitlines() if len(part) > 1 else [answer.strip()]
                    self.result.tried += len(part)
                done += len(passed)
                if len(passed) == len(ahead):
                    continue
            answers += try_part(parts[done])
            done += 1
        return answers

    def _try_part(self, cases: Sequence[str], origin: str) -> list[str]:
        count, half = len(cases), (len(cases) + 1) // 2
        given = Input(self.tools.join(cases) if count > 1 else cases[0], origin, described=True)
        if count == 1:
            return [(self._try_one_described(given) or "").strip()]
        if self._filter.rejection(given.text):
            legal = [case for case in cases if not self.is_over() and self._passes_filter(case)]
            return self._try_described(legal, origin, len(legal) if 0 < len(legal) < count else half)
        try:
            answered = self._answer(given, one_test=False)
            if isinstance(answered, Outcome):
                return self._try_described(cases, origin, 1 if ran_out(answered) else half)
            self._settle(answered, count, self._suspects(answered, count))
        except JudgeError:
            return self._try_described(cases, origin, half)  # If it lasts, the error comes with a short file.
        return (answered.answer or "").splitlines()

    def _try_one_described(self, given: Input) -> str | None:
        """Returns the input's answer, or None if it was left out."""
        if (self._fallible and not self._fallible.reach.includes(given.text)) or not self._passes_filter(given.text):
            return None
        try:
            answered = self._answer(given, one_test=True)
            if isinstance(answered, Input):
                self._settle(answered, 1, self._suspects(answered, 1))
                return answered.answer
        except JudgeError as error:
            if not self.unit.inferred:
                raise
            answered = Outcome(Verdict.JE, str(error))
        is_surely_legal = not self.unit.inferred and len(given.text) <= _LONGEST_TRUSTED_FAILURE
        if self._trusted and is_surely_legal and not ran_out(answered):
            self._ask_trusted(self._trusted, given)
        else:
            self.result.unanswered.append((given.text[:_LONGEST_TRUSTED_FAILURE], answered.message))
        return None

    def _passes_filter(self, text: str) -> bool:
        try:
            is_legal = self._filter.rejection(text) is None
        except JudgeError:
            if not self.unit.inferred:
                raise
            is_legal = False
        self.result.rejected += not is_legal
        return is_legal

    def _answer(self, given: Input, one_test: bool) -> Input | Outcome:
        if not self._fallible:
            return self._oracle.answered(given)
        answered = self._fallible.answered(given, one_test)
        self.result.reach = self._fallible.reach
        return answered

    def _try_file(self, given: Input, most_hard: int | None) -> None:
        if given.described:
            self._try_one_described(given)
        elif most_hard is not None and self.tools.is_too_large_for_reference(given.text):
            easy, hard = self._oracle.easy_and_hard(self.tools.split(given.text))
            self._try_cases(easy, given.origin)
            self._try_some_alone(hard, given.seed, most_hard, given.origin)
        elif answered := self._ask_trusted(self._trusted, given) if self._trusted else self._oracle.answered(given):
            count = (len(self._tests_in(given.text)) or 1) if self._most > 1 else 1
            self._settle(answered, count, self._suspects(answered, count))

    def _ask_trusted(self, trusted: Tester, given: Input) -> Input | None:
        """Returns the input with the trusted program's output as its answer. If it has none, the failure is its own."""
        given = given._replace(trusted=True)
        outcome = trusted.run(given, trusted.time_limit, quick=True)
        if outcome.verdict in (Verdict.AC, Verdict.WA):
            return given._replace(answer=as_text(outcome.stdout))
        found = trusted.examine(given)
        if isinstance(found, Counterexample) and found.verdict is not Verdict.WA:
            self._oracle.require_legal(given)
            self.result.failures[len(self._testers)] = replace(found, answered=False)
            self.result.tried += 1
        return None

    def _try_mutants(self, batch: Batch, parents: Sequence[str]) -> None:
        if is_derived(self.unit.rules, Role.MUTATE):
            parents = [parent for parent in parents if len(parent) <= _LONGEST_PARENT]
        if parents and self.tools.has(Role.MUTATE) and not self.is_over():
            chosen = tuple(parents[: max(1, batch.mutants // _MUTANTS_A_PARENT)])
            self.run(Batch(MutatedCases(chosen, batch.seed, batch.mutants)))

    def _try_some_alone(self, cases: Sequence[str], seed: int, count: int, origin: str) -> None:
        """Tries a sample of slow cases one at a time, so that the clock is read between them."""
        for case in sorted(cases, key=lambda case: derive_seed(seed, case))[:count]:
            self._try_cases([case], origin)

    def _try_cases(self, cases: Sequence[str], origin: str) -> list[str]:
        """Takes one-case inputs. Returns their answers, or fewer if those are not all known."""
        cases = [case for case in cases if len(case) < self.unit.shorter_than]
        return self._try_in_parts(cases, len(cases) if cases and self._most > 1 else 1, origin)

    def _try_in_parts(self, cases: Sequence[str], size: int, origin: str) -> list[str]:
        parts = [cases[start : start + size] for start in range(0, len(cases), size)]
        return self._try_each(parts, lambda part: self._try_together(part, origin), may_sift=size == 1)

    def _try_together(self, cases: Sequence[str], origin: str) -> list[str]:
        count, half = len(cases), (len(cases) + 1) // 2
        text = self.tools.join(cases) if count > 1 else cases[0]
        try:
            given = self._oracle.answered(Input(text, origin))
            suspects = self._suspects(given, count)
        except JudgeError:
            if count == 1:
                raise
            # A solver that fails on a long file may yet serve short ones. If not, the error comes with a short one.
            return self._try_in_parts(cases, min(self._most, half), origin)
        timed_out = any(outcome.verdict is Verdict.TLE for outcome in suspects.values())
        if suspects and count > self._most:
            self._try_in_parts(cases, self._most, origin)
            self._look_again(given, count, suspects)
        elif suspects and count > 1 and self.tools.rejection(text):
            self._try_in_parts(cases, half, origin)
        elif count > 1 and timed_out and self.tools.is_too_large_for_reference(text):
            # On the whole file a hang cannot be told from slowness. On one of its cases it may be.
            self._try_in_parts(cases, 1, origin)
        else:
            self._settle(given, count, suspects)
        answer = given.answer or ""
        return answer.splitlines() if count > 1 else [answer.strip()]

    def _suspects(self, given: Input, count: int) -> dict[int, Outcome]:
        """Returns the quick runs that failed, once ordinary launches bear out the input, its answer and the runs."""
        outcomes = enumerate(self._run_quickly(tester, given, count) for tester in self._testers)
        suspects = {position: outcome for position, outcome in outcomes if outcome.verdict is not Verdict.AC}
        if suspects and not self.machine.runner.recheck():
            raise _Misled
        return suspects

    def _run_quickly(self, tester: Tester, given: Input, count: int) -> Outcome:
        likely = max(_SECONDS_A_LAUNCH * tester.time_factor + _SECONDS_A_CASE * count, 2 * self._slowest)
        legal_files = max(math.ceil(count / self._most), 1)
        # Half of the time that is left, so that a hang leaves some in which to isolate it.
        spare = max(self._clock.left / 2 / OVERRUN, _SECONDS_A_LAUNCH)
        return tester.run(given, min(likely, tester.time_limit * legal_files, spare), quick=True)

    def _look_again(self, given: Input, count: int, suspects: dict[int, Outcome]) -> None:
        """Reruns a file over the size limit that failed though its parts passed.

        A program may fail such a file, but one that passes it now is counted as not repeatable.
        """
        for position, outcome in suspects.items():
            worth_it = not self.is_over() and outcome.verdict in (Verdict.WA, Verdict.RE)
            if worth_it and self._run_quickly(self._testers[position], given, count).verdict is Verdict.AC:
                self.result.inconclusive[position, Inconclusive.NOT_REPEATED] += 1

    def _settle(self, given: Input, count: int, suspects: dict[int, Outcome]) -> None:
        if suspects and given.validators is None and not given.described:
            self._oracle.require_legal(given)
        judged_by_all = True
        for position, quick in suspects.items():
            found = self._follow_up(self._testers[position], given, quick)
            if isinstance(found, Counterexample):
                self.result.failures[position] = found
            elif found is Inconclusive.OUT_OF_TIME:
                self.result.cut_short, judged_by_all = True, False
            elif found:
                self.result.inconclusive[position, found] += 1
        self.result.tried += count if judged_by_all else 0

    def _follow_up(self, tester: Tester, given: Input, quick: Outcome) -> Counterexample | Inconclusive | None:
        if tester.is_conclusive(quick):
            return tester.counterexample(given, quick)
        if quick.verdict is Verdict.TLE:
            stopwatch = Clock()
            found = tester.examine(given, self._clock)
            self._slowest = max(self._slowest, stopwatch.elapsed)
            return found
        for _ in range(_SECOND_LOOKS):
            if found := tester.examine(given):
                return found
        return Inconclusive.NOT_REPEATED


def _rarest_answers_first(cases: Sequence[str], answers: Sequence[str]) -> list[str]:
    """Most random cases share a few dull answers, and the rest lie near the hard logic."""
    if len(answers) != len(cases):
        return list(cases)
    frequency = Counter(answers)
    return [case for case, _ in sorted(zip(cases, answers, strict=True), key=lambda pair: frequency[pair[1]])]
