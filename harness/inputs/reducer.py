"""Greedy reduction: keep any smaller legal input that still fails, until none does.

The reducer is a candidate and a predicate. It knows nothing of programs, so it serves Python functions too.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from harness.inputs.cuts import cuts, spans
from harness.inputs.packing import cases_a_file, has_cases
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.support.clock import Clock

_LARGEST_CHUNK = 16


class _Candidate(NamedTuple):
    place: int
    cases: list[str]
    text: str


class _OutOfTime(Exception):
    pass


def can_cut_cases(rules: Rules) -> bool:
    """Whether anything can vouch that a cut-down case is legal. Whole cases may always be dropped."""
    return bool(rules.validators) or Role.REDUCE in rules.tools


class Reducer:
    def __init__(
        self,
        rules: Rules,
        tools: Tools,
        fails: Callable[[str], bool],
        clock: Clock,
        passes: Callable[[str], bool] | None = None,
    ) -> None:
        """With `passes`, candidates are first tried several to a file, which spares a slow starter most launches."""
        self._rules, self._tools, self._fails, self._clock = rules, tools, fails, clock
        self._passes = passes if cases_a_file(rules) > 1 else None
        self._tried: set[str] = set()
        self._cleared: str | None = None
        self._cases: list[str] = []
        self.steps: list[str] = []
        """Each failing input that was kept, the smallest last. Good to read after an interruption."""
        self.finished = False

    def run(self, text: str) -> str:
        self._cases = self._tools.split(text) if has_cases(self._rules) else [text]
        self._tried.add(text)
        self.steps.append(text)
        with suppress(_OutOfTime):
            self._reduce()
            if self._shared_files_hide_the_fault():
                self._passes, self._tried = None, set(self.steps)
                self._reduce()
            self.finished = True
        return self.steps[-1]

    def _reduce(self) -> None:
        steps = 0
        while steps < len(self.steps):
            steps = len(self.steps)
            self._sweep(self._with_fewer_cases)
            for position in range(len(self._cases)):
                self._sweep(partial(self._with_smaller_case, position))

    def _sweep(self, candidates: Callable[[], Iterable[list[str]]]) -> None:
        """After a success go on from the same place, not from the start: the cuts before it have just failed."""
        place = 0
        while found := self._first_failing(self._untried(candidates(), place)):
            place, self._cases, text = found
            self.steps.append(text)

    def _with_fewer_cases(self) -> Iterator[list[str]]:
        cases = self._cases
        for size in (1, 2):
            if size < len(cases):
                yield from (cases[start : start + size] for start in range(len(cases) - size + 1))
        yield from (cases[:start] + cases[stop:] for start, stop in spans(len(cases)) if stop - start < len(cases))

    def _with_smaller_case(self, position: int) -> Iterator[list[str]]:
        before, (case, *after) = self._cases[:position], self._cases[position:]
        if self._tools.has(Role.REDUCE):
            smaller = self._tools.reduce(case)
        else:
            smaller = cuts(case) if self._rules.validators else ()
        return ([*before, candidate, *after] for candidate in smaller)

    def _untried(self, candidates: Iterable[list[str]], start: int) -> Iterator[_Candidate]:
        for place, cases in islice(enumerate(candidates), start, None):
            self._watch_clock()
            text = self._tools.join(cases) if has_cases(self._rules) else cases[0]
            if text in self._tried:
                continue
            if self._tools.rejection(text) is None:
                yield _Candidate(place, cases, text)
            else:
                self._tried.add(text)

    def _first_failing(self, candidates: Iterator[_Candidate]) -> _Candidate | None:
        sharing = self._passes is not None and len(self._cases) == 1
        largest = min(_LARGEST_CHUNK, cases_a_file(self._rules)) if sharing else 1
        size = 1
        while chunk := list(islice(candidates, size)):
            if found := self._first_of(chunk):
                return found
            size = min(size * 2, largest)
        return None

    def _first_of(self, chunk: Sequence[_Candidate]) -> _Candidate | None:
        self._watch_clock()
        if len(chunk) == 1:
            text = chunk[0].text
            self._tried.add(text)
            return chunk[0] if self._fails(text) else None
        if self._pass_together([candidate.cases[0] for candidate in chunk]):
            self._tried.update(candidate.text for candidate in chunk)
            self._cleared = chunk[0].cases[0]
            return None
        middle = len(chunk) // 2
        return self._first_of(chunk[:middle]) or self._first_of(chunk[middle:])

    def _pass_together(self, cases: list[str]) -> bool:
        return self._passes is not None and self._passes(self._tools.join(cases))

    def _shared_files_hide_the_fault(self) -> bool:
        """As they do when only a file's first case, or only its last, goes wrong."""
        return self._cleared is not None and self._pass_together([self._cleared, *self._cases, self._cleared])

    def _watch_clock(self) -> None:
        if self._clock.expired:
            raise _OutOfTime
