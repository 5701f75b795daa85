"""Greedy reduction: keep any smaller legal input that still fails, until none does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from harness.errors import JudgeError
from harness.inputs.cuts import cuts, spans
from harness.inputs.description import InputError
from harness.inputs.packing import cases_a_file, has_cases
from harness.inputs.shrinking import shrink
from harness.inputs.streams import filter_of
from harness.judging.calling import ProgramTool, UserFunction
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.support.clock import Clock

_LARGEST_CHUNK = 16
# A request to a user's function costs more than validating several small inputs does, so one request takes many.
_MOST_AHEAD, _CHARACTERS_AHEAD = 16, 4000


class _Candidate(NamedTuple):
    place: int
    cases: list[str]
    text: str


class _OutOfTime(Exception):
    pass


def can_cut_cases(rules: Rules) -> bool:
    """Returns whether anything can vouch that a cut-down case is legal. Whole cases may always be dropped."""
    return bool(rules.validators) or Role.REDUCE in rules.tools


class Reducer:
    """Makes a failing input smaller, knowing only a predicate that says which inputs fail.

    A described input is shrunk on its values, and any other by cutting its text. The problem's own `reduce` adds to
    both. A candidate on which a problem's tool fails is skipped.
    """

    def __init__(
        self,
        tools: Tools,
        text: str,
        fails: Callable[[str], bool],
        clock: Clock,
        passes: Callable[[str], bool] | None = None,
    ) -> None:
        """With `passes`, candidates are first tried several to a file, which spares a slow starter most launches."""
        self._tools, self._fails, self._clock = tools, fails, clock
        self._passes = passes if cases_a_file(tools.rules) > 1 else None
        self._packed = has_cases(tools.rules)
        helpers = (*tools.rules.validators, tools.rules.tools.get(Role.JOIN))
        kinds = {type(tool) for tool in helpers}
        self._most_ahead = _MOST_AHEAD if UserFunction in kinds and ProgramTool not in kinds else 1
        self._tried = {hash(text)}  # Not the texts, which may be megabytes each.
        self._cleared: str | None = None
        self._cases = [text]
        self.steps = [text]
        """Each failing input that was kept, the smallest last. Good to read after an interruption."""
        self.finished = False
        self.tool_error = ""
        """The first failure of the validator, `split` or `reduce`, which the problem's author should hear of."""

    def run(self) -> str:
        """Returns the smallest failing input reached."""
        with suppress(_OutOfTime):
            # The problem's own cuts know more than the description does, so they go first.
            while self._tools.has(Role.REDUCE) or not self._shrink_values():
                self._cut()
                last = self.steps[-1]
                if not (self._tools.has(Role.REDUCE) and self._shrink_values()) or self.steps[-1] == last:
                    break
            self.finished = True
        return self.steps[-1]

    def attempt(self, text: str) -> bool:
        """Returns whether a legal input is new and fails. If so, it is now the smallest."""
        self._watch_clock()
        if hash(text) in self._tried:
            return False
        self._tried.add(hash(text))
        if failed := self._fails(text):
            self.steps.append(text)
        return failed

    def _shrink_values(self) -> bool:
        """Returns False, having done nothing, unless the problem has a description that can read the input."""
        rules = self._tools.rules
        if rules.description is None:
            return False
        by_hand = filter_of(self._tools)  # The steps keep to the description by themselves.

        def fails(text: str) -> bool:
            return hash(text) not in self._tried and self._is_legal(by_hand, text) and self.attempt(text)

        try:
            shrink(rules.description, self.steps[-1], fails, self._watch_clock)
        except InputError:
            return False
        return True

    def _cut(self) -> None:
        self._cases = list(self._guarded(lambda: self._tools.split(self.steps[-1]))) if self._packed else []
        if not self._cases:
            self._cases, self._packed, self._passes = self.steps[-1:], False, None
        self._reduce()
        if self._shared_files_hide_the_fault():
            self._passes, self._tried = None, set(map(hash, self.steps))
            self._reduce()

    def _reduce(self) -> None:
        """The generic cuts are many and mostly illegal, so they wait until the problem's own have nothing to give."""
        cutters: list[Callable[[str], Iterable[str]]] = [self._own_cuts] if self._tools.has(Role.REDUCE) else []
        if self._tools.has(Role.VALIDATE) and not (cutters and self._tools.rules.description):
            cutters.append(cuts)
        while any(self._round(cutter) for cutter in cutters or [lambda _: ()]):
            pass

    def _round(self, cutter: Callable[[str], Iterable[str]]) -> bool:
        """Drops whole cases, then cuts each that is left. Returns whether the input got smaller."""
        steps = len(self.steps)
        self._sweep(self._with_fewer_cases)
        for position in range(len(self._cases)):
            self._sweep(partial(self._with_smaller_case, position, cutter))
        return len(self.steps) > steps

    def _sweep(self, candidates: Callable[[], Iterable[list[str]]]) -> None:
        """Takes each candidate that still fails, in one pass.

        After a success it goes on from the same place, since the cuts before it have just failed.
        """
        place = 0
        while found := self._first_failing(self._untried(candidates(), place)):
            place, self._cases, _ = found

    def _with_fewer_cases(self) -> Iterator[list[str]]:
        cases = self._cases
        for size in (1, 2):
            if size < len(cases):
                yield from (cases[start : start + size] for start in range(len(cases) - size + 1))
        yield from (cases[:start] + cases[stop:] for start, stop in spans(len(cases)) if stop - start < len(cases))

    def _with_smaller_case(self, position: int, cutter: Callable[[str], Iterable[str]]) -> Iterator[list[str]]:
        before, (case, *after) = self._cases[:position], self._cases[position:]
        return ([*before, smaller, *after] for smaller in cutter(case))

    def _own_cuts(self, case: str) -> Iterable[str]:
        return self._guarded(lambda: self._tools.reduce(case))

    def _untried(self, candidates: Iterable[list[str]], start: int) -> Iterator[_Candidate]:
        numbered = islice(enumerate(candidates), start, None)
        most = max(min(self._most_ahead, _CHARACTERS_AHEAD // (len(self.steps[-1]) + 1)), 1)
        while ahead := list(islice(numbered, most)):
            for candidate in self._legal(ahead):
                if hash(candidate.text) not in self._tried:
                    yield candidate

    def _legal(self, numbered: list[tuple[int, list[str]]]) -> Iterable[_Candidate]:
        """Returns the candidates that are new and legal, with one call of each tool. If one fails, they go singly."""
        self._watch_clock()
        files, texts = [cases for _, cases in numbered], None
        try:
            texts = self._tools.join_each(files) if self._packed else [cases[0] for cases in files]
            joined = [_Candidate(*entry, text) for entry, text in zip(numbered, texts, strict=True)]
            new = [candidate for candidate in joined if hash(candidate.text) not in self._tried]
            rejections = self._tools.rejections([candidate.text for candidate in new])
        except JudgeError as error:
            if len(numbered) > 1:
                return (candidate for entry in numbered for candidate in self._legal([entry]))
            if texts:  # `join` is written for legal cases, and a cut may not be one.
                self.tool_error = self.tool_error or str(error)
                self._tried.add(hash(texts[0]))
            return []
        self._tried.update(hash(each.text) for each, why in zip(new, rejections, strict=True) if why is not None)
        return [each for each, why in zip(new, rejections, strict=True) if why is None]

    def _joined(self, cases: list[str]) -> str | None:
        try:
            return self._tools.join(cases) if self._packed else cases[0]
        except JudgeError:
            return None  # `join` is written for legal cases, and a cut may not be one.

    def _is_legal(self, validators: Tools, text: str) -> bool:
        try:
            return validators.rejection(text) is None
        except JudgeError as error:
            self.tool_error = self.tool_error or str(error)
            return False

    def _guarded(self, call: Callable[[], Iterable[str]]) -> Iterable[str]:
        try:
            yield from call()
        except JudgeError as error:
            self.tool_error = self.tool_error or str(error)

    def _first_failing(self, candidates: Iterator[_Candidate]) -> _Candidate | None:
        sharing = self._passes is not None and len(self._cases) == 1
        largest = min(_LARGEST_CHUNK, cases_a_file(self._tools.rules)) if sharing else 1
        size = 1
        while chunk := list(islice(candidates, size)):
            if found := self._first_of(chunk):
                return found
            size = min(size * 2, largest)
        return None

    def _first_of(self, chunk: Sequence[_Candidate]) -> _Candidate | None:
        if len(chunk) == 1:
            return chunk[0] if self.attempt(chunk[0].text) else None
        self._watch_clock()
        if self._pass_together([candidate.cases[0] for candidate in chunk]):
            self._tried.update(hash(candidate.text) for candidate in chunk)
            self._cleared = chunk[0].cases[0]
            return None
        middle = len(chunk) // 2
        return self._first_of(chunk[:middle]) or self._first_of(chunk[middle:])

    def _pass_together(self, cases: list[str]) -> bool:
        return self._passes is not None and (text := self._joined(cases)) is not None and self._passes(text)

    def _shared_files_hide_the_fault(self) -> bool:
        """Whether the failing cases pass between others, as when only a file's first or last case goes wrong."""
        return self._cleared is not None and self._pass_together([self._cleared, *self._cases, self._cleared])

    def _watch_clock(self) -> None:
        if self._clock.expired:
            raise _OutOfTime
