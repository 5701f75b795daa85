"""Making a counterexample small. Steps are tried by quick runs, and the end is confirmed by ordinary ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from harness.errors import HarnessError, JudgeError
from harness.fuzzing.target import Inconclusive, Outcome, Target, Tester, input_of
from harness.inputs.packing import has_cases
from harness.inputs.reducer import Reducer
from harness.inputs.streams import Input
from harness.judging.calling import ProgramTool
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.blob import Blob
from harness.support.clock import Clock
from harness.support.text import as_bytes

_FIRST_HANG_SECONDS = 0.04
_LEAST_PATIENCE_SECONDS = 0.1
_REPEATS, _REPEAT_SECONDS = 10, 0.3
_NEIGHBOURS = 100


class Shrinker:
    """Shrinks one target's failing input, for `seconds` from when it is made, to one that fails in the same way.

    `avoid` holds the digests of inputs to end on only if nothing else fails.
    """

    def __init__(self, tester: Tester, seconds: float, avoid: frozenset[str] = frozenset()) -> None:
        self._tester, self._avoid, self._tools = tester, avoid, tester.oracle.tools
        self._clock = Clock(seconds)
        self._reducer: Reducer | None = None
        self._slowest = _LEAST_PATIENCE_SECONDS
        self._hang_seconds = _FIRST_HANG_SECONDS * tester.time_factor

    def shrink(self, found: Counterexample) -> Counterexample:
        self._slowest = max(self._slowest, found.seconds)
        start = input_of(found)
        if found.verdict is not Verdict.TLE:
            smallest = self._reduce(start, found)
            found = self._repeated(smallest, found) or self._repeated(start, found) or replace(found, repeats=False)
        else:
            found = self._shrink_hang(start, self._tester.time_limit) or found
        if self._reducer and not self._reducer.finished:
            found = replace(found, notes=("Shrinking ran out of time, so a smaller input may fail too.",))
        return replace(found, tool_error=self._reducer.tool_error) if self._reducer else found

    def find_hang(self, start: Input) -> Counterexample | None:
        """For an input that is too hard to tell a hang from slowness. A smaller one may tell."""
        return self._shrink_hang(start, self._hang_seconds)

    def best_so_far(self, found: Counterexample) -> Counterexample:
        """After `shrink` was stopped, returns its last step if one ordinary run confirms it, and otherwise `found`."""
        if found.verdict is not Verdict.TLE and self._reducer and len(self._reducer.steps) > 1:
            smaller = self._tester.examine(self._step(self._reducer.steps[-1], input_of(found)))
            return smaller if isinstance(smaller, Counterexample) else found
        return found

    def _shrink_hang(self, start: Input, longest_wait: float) -> Counterexample | None:
        """Steps wait a moment, not the whole limit. If that leads to an input that is merely slow, they wait longer."""
        while (smallest := self._reduce(start, None)).text != start.text:
            if isinstance(found := self._tester.examine(smallest), Counterexample):
                return found
            if self._clock.expired or self._hang_seconds >= longest_wait:
                break
            self._hang_seconds = min(self._hang_seconds * 5, longest_wait)
        return None

    def _reduce(self, start: Input, like: Counterexample | None) -> Input:
        """Returns the smallest input reached that fails as `like` does, or that hangs if it is None."""
        if not self._can_judge_steps(start):
            return start

        def fails(text: str) -> bool:
            try:
                step = self._step(text, start)
                if not (self._fails_like(step, like) if like else self._hangs(step)):
                    return False
                return self._can_be_passed(step) if self._tester.machine.runner.recheck() else fails(text)
            except JudgeError:
                return False  # A lax validator lets through inputs that the solver or the checker cannot take.

        def passes(text: str) -> bool:
            try:
                return self._run_quickly(self._step(text, start)).verdict is Verdict.AC
            except JudgeError:
                return False

        sharing = passes if like and self._tester.launches else None
        self._reducer = Reducer(self._tools, start.text, fails, self._clock, sharing)
        text = self._reducer.run()
        if self._avoided(text):
            others = [step for step in reversed(self._reducer.steps) if not self._avoided(step)]
            others += islice(filter(fails, self._neighbours(text)), 3)
            text = min(others, key=len, default=text)
        return start if text == start.text else self._step(text, start)

    def _can_judge_steps(self, start: Input) -> bool:
        """An interactor that reads its answer file needs one for each step, and only a solver can write it."""
        if self._tools.has(Role.SOLVE) or self._tools.rules.mode.needs_answer:
            return self._tools.has(Role.SOLVE)
        if not (start.answer or "").strip():
            return True
        return self._known_right is not None and self._can_be_passed(start._replace(answer=""))

    def _can_be_passed(self, step: Input) -> bool:
        """Whether the accepted solution passes this input.

        A lax validator lets through inputs on which an interactor rejects everyone.
        """
        right = self._known_right
        return right is None or right.run(step, right.time_limit, quick=True).verdict is Verdict.AC

    @cached_property
    def _known_right(self) -> Tester | None:
        tool = self._tester.rules.tools.get(Role.KNOWN_RIGHT)
        if isinstance(tool, ProgramTool) and tool.program != self._tester.code:
            with suppress(HarnessError):  # This machine may lack its compiler.
                return Target("", tool.program).tester(self._tester.machine, self._tester.rules)
        return None

    def _fails_like(self, step: Input, like: Counterexample) -> bool:
        outcome = self._run_quickly(step)
        same_place = (outcome.sanitizer and outcome.sanitizer.place) == (like.sanitizer and like.sanitizer.place)
        return outcome.verdict is like.verdict and same_place

    def _run_quickly(self, step: Input) -> Outcome:
        """A step may meet a hang that the failure is not about, so it gets a few times what runs have taken."""
        tester = self._tester
        outcome = tester.run(step, min(tester.time_limit, 5 * self._slowest * tester.time_factor), quick=True)
        if outcome.verdict is not Verdict.TLE:
            self._slowest = max(self._slowest, outcome.seconds)
        return outcome

    def _hangs(self, step: Input) -> bool:
        return self._tester.run(step, self._hang_seconds, quick=True).verdict is Verdict.TLE

    def _repeated(self, given: Input, like: Counterexample) -> Counterexample | None:
        """Makes several ordinary runs, to learn whether the failure is steady."""
        clock = Clock(_REPEAT_SECONDS)
        failures: list[Counterexample] = []
        runs = 0
        while runs < 2 or (runs < _REPEATS and not (failures and clock.expired)):
            found = self._tester.examine(given)
            runs += 1
            if isinstance(found, Inconclusive):
                break
            if found:
                failures.append(found)
                given = input_of(found)
        if not failures:
            return None
        chosen = next((failure for failure in failures if failure.verdict is like.verdict), failures[0])
        return replace(chosen, repeats=len(failures) == runs)

    def _step(self, text: str, start: Input) -> Input:
        return self._tester.oracle.answered(
            Input(text, start.origin, checker_args=start.checker_args, files=start.files, args=start.args)
        )

    def _avoided(self, text: str) -> bool:
        return bool(self._avoid) and Blob.of(as_bytes(text)).digest in self._avoid

    def _neighbours(self, text: str) -> Iterator[str]:
        packed = has_cases(self._tools.rules)
        *before, last = self._tools.split(text) if packed else [text]
        for seed in range(_NEIGHBOURS if self._tools.has(Role.MUTATE) else 0):
            if self._clock.expired:
                return
            mutant = self._tools.mutate(last, seed)
            neighbour = self._tools.join([*before, mutant]) if packed else mutant
            if not self._avoided(neighbour) and self._tools.rejection(neighbour) is None:
                yield neighbour
