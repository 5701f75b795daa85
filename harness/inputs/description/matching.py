"""Matches texts against patterns, without the backtracking that can take `re` for ever."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from .errors import Undefined
from .evaluation import Scope, evaluate
from .expressions import Constant, Expression
from .syntax import Chain, Either, Letters, Pattern, Times

MAX_WAYS = 200
"""`re` is used only where it has at most this many ways to try, apart from one run of letters."""


def counts_in(pattern: Pattern) -> Iterator[Expression]:
    """Yields the expressions in a pattern's counts."""
    if isinstance(pattern, Times):
        yield from (pattern.low, pattern.high)
        yield from counts_in(pattern.item)
    elif not isinstance(pattern, Letters):
        for part in pattern.items if isinstance(pattern, Chain) else pattern.options:
            yield from counts_in(part)


@lru_cache(maxsize=256)
def run_of(letters: str) -> re.Pattern[str]:
    """Returns the regular expression for any number of these letters."""
    return re.compile(f"[{re.escape(letters)}]*")


def matches(pattern: Pattern, text: str, scope: Scope) -> bool:
    """Returns whether the whole text matches. Raises `Undefined` if a count has no value or matching is too slow."""
    counts, match = matcher(pattern)
    return bool(match(text, *(evaluate(count, scope) for count in counts)))


@lru_cache(maxsize=256)
def matcher(pattern: Pattern) -> tuple[tuple[Expression, ...], Callable[..., object]]:
    """Returns the counts that are not constant, and a function of a text and their values that is true on a match."""
    counts = tuple(dict.fromkeys(count for count in counts_in(pattern) if not isinstance(count, Constant)))
    if not counts and _suits_re(pattern):
        return (), re.compile(_as_re(pattern)).fullmatch
    step = _stepper(pattern, counts)
    return counts, lambda text, *values: len(text) in step(_Search(text, values), {0})


def _limits(pattern: Times) -> tuple[int, int]:
    return evaluate(pattern.low, {}), evaluate(pattern.high, {})


def _ways(pattern: Pattern) -> int:
    """Returns how many ways a backtracking search may try, or more than `MAX_WAYS` for any larger number."""
    if isinstance(pattern, Letters):
        return 1
    if isinstance(pattern, Chain):
        return min(math.prod(map(_ways, pattern.items)), MAX_WAYS + 1)
    if isinstance(pattern, Either):
        return sum(map(_ways, pattern.options))
    low, high = _limits(pattern)
    if not 0 <= low <= high <= (10**9 if isinstance(pattern.item, Letters) else 10):
        return 10**10
    return min((high - low + 1) * int(_ways(pattern.item) ** min(high, 10)), MAX_WAYS + 1)


def _suits_re(pattern: Pattern) -> bool:
    def is_run(item: Pattern) -> bool:
        return isinstance(item, Times) and isinstance(item.item, Letters) and _ways(item) <= MAX_WAYS + 1

    # A long run at the very end never gives letters back to anything.
    items = pattern.items if isinstance(pattern, Chain) else (pattern,)
    return _ways(Chain(items[:-1] if items and is_run(items[-1]) else items)) <= MAX_WAYS


def _as_re(pattern: Pattern) -> str:
    if isinstance(pattern, Letters):
        return f"[{re.escape(pattern.letters)}]"
    if isinstance(pattern, Chain):
        return "".join(map(_as_re, pattern.items))
    if isinstance(pattern, Either):
        return f"(?:{'|'.join(map(_as_re, pattern.options))})"
    low, high = _limits(pattern)
    return f"(?:{_as_re(pattern.item)}){{{low},{high}}}"


class _Search:
    """One text being matched, and the work that it may still take."""

    def __init__(self, text: str, counts: tuple[int, ...]) -> None:
        self.text, self.counts = text, counts
        self._steps = 300_000 + 100 * len(text)

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise Undefined("the pattern can match in too many ways to check; make its parts differ")


_Step = Callable[[_Search, set[int]], set[int]]
"""From the places where a match of some pattern may start to those where it may end."""


def _stepper(pattern: Pattern, counts: tuple[Expression, ...]) -> _Step:
    if isinstance(pattern, Times):
        return _repeating(pattern, counts)
    if isinstance(pattern, Letters):
        letters = frozenset(pattern.letters)
        return lambda search, starts: {at + 1 for at in starts if search.text[at : at + 1] in letters}
    steps = [_stepper(part, counts) for part in (pattern.items if isinstance(pattern, Chain) else pattern.options)]

    def chain(search: _Search, places: set[int]) -> set[int]:
        for step in steps:
            search.spend(len(places))
            places = places and step(search, places)
        return places

    def either(search: _Search, starts: set[int]) -> set[int]:
        search.spend(len(starts) * len(steps))
        return set().union(*[step(search, starts) for step in steps])

    return chain if isinstance(pattern, Chain) else either


def _repeating(pattern: Times, counts: tuple[Expression, ...]) -> _Step:
    def getter(count: Expression) -> Callable[[_Search], int]:
        if isinstance(count, Constant):
            value = int(count.value)
            return lambda search: value
        index = counts.index(count)
        return lambda search: search.counts[index]

    least, most, step = getter(pattern.low), getter(pattern.high), _stepper(pattern.item, counts)
    run = run_of(pattern.item.letters) if isinstance(pattern.item, Letters) else None

    def repeat(search: _Search, starts: set[int]) -> set[int]:
        low, high = max(least(search), 0), most(search)
        if high < low:
            return set()
        if run:
            return _after_run(search, starts, run, low, high)
        if low and step(search, {len(search.text)}):  # The item can be empty, so fewer of it will do too.
            low = 0
        done = 0
        while starts and done < low:
            search.spend(len(starts))
            starts, done = step(search, starts), done + 1
        ends = set(starts)
        while starts and done < high:
            search.spend(len(starts))
            starts, done = step(search, starts) - ends, done + 1
            ends |= starts
        return ends

    return repeat


def _after_run(search: _Search, starts: set[int], run: re.Pattern[str], low: int, high: int) -> set[int]:
    ends: set[int] = set()
    scanned = added = -1
    for at in sorted(starts):
        begin, limit = max(at, scanned), min(at + high, len(search.text))
        scanned = run.match(search.text, begin, limit).end()  # type: ignore[union-attr]
        search.spend(1 + (scanned - begin) // 50)
        if at + low <= scanned:
            ends.update(range(max(at + low, added + 1), scanned + 1))
            added = scanned
    search.spend(len(ends))
    return ends
