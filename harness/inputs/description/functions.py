"""The arithmetic and the functions that expressions call."""

from __future__ import annotations

import decimal
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from .errors import NoValues, Undefined
from .values import MAX_BITS, MAX_DIGITS, Number, Scalar

EXACT = decimal.Context(prec=10 * MAX_DIGITS, traps=[decimal.Inexact, decimal.InvalidOperation, decimal.DivisionByZero])
"""Decimal arithmetic that never rounds."""
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


def power(base: Number, exponent: Number) -> Number:
    if exponent != int(exponent):
        raise Undefined("a power's exponent must be a whole number")
    exact, times = base if isinstance(base, int) else Fraction(base), int(exponent)
    if (max(abs(exact.numerator), exact.denominator).bit_length() - 1) * abs(times) > MAX_BITS:
        raise Undefined(f"a power has more than the limit of {MAX_DIGITS:,} digits")
    if isinstance(exact, int) and times >= 0:
        return int(exact**times)
    result = Fraction(exact) ** times
    try:
        return EXACT.divide(result.numerator, result.denominator)
    except decimal.Inexact:
        raise Undefined("a power has endless digits after the point") from None


def floor_divide(left: Number, right: Number) -> int:
    """Python's `//`. Decimal's own rounds towards zero."""
    return Fraction(left) // Fraction(right)


def remainder(left: Number, right: Number) -> Number:
    return left - right * floor_divide(left, right)


def item(items: Sequence[Any] | None, offset: int) -> Any:
    if items is not None and not 0 <= offset < len(items):
        raise Undefined("an index is out of range")
    if items is None or items[offset] is None:
        raise NoValues("that line of `one of` was not taken")
    return items[offset]


def keep(cache: list[Any], value: Any) -> Any:
    cache.append(value)
    return value


def least(values: list[Any]) -> Any:
    if not values:
        raise NoValues("there is no least of no values")
    return min(values)


def most(values: list[Any]) -> Any:
    if not values:
        raise NoValues("there is no greatest of no values")
    return max(values)


def is_letter(value: Scalar) -> bool:
    return isinstance(value, str) and len(value) == 1


def count(values: list[Any], wanted: Scalar) -> int:
    return "".join(values).count(str(wanted)) if is_letter(wanted) else values.count(wanted)


class Tally:
    """Values that each of many later lines is compared with, held so that a comparison takes no time."""

    def __init__(self, values: list[Any]) -> None:
        self.counts = Counter(values)
        self.least, self.most = min(values, default=0), max(values, default=0)

    def all(self, sign: str, other: Callable[[], Any]) -> bool:
        """Returns whether every value stands in this relation to `other()`."""
        if not self.counts:
            return True
        if sign == "!=":
            return other() not in self.counts
        return bool(_RELATIONS[sign](self.least, other()) and _RELATIONS[sign](self.most, other()))


def distinct(*columns: list[Any]) -> bool:
    return len(set(columns[0] if len(columns) == 1 else zip(*columns))) == len(columns[0])


def never_falling(values: list[Any]) -> bool:
    return all(map(operator.le, values, islice(values, 1, None)))


def increasing(values: list[Any]) -> bool:
    return all(map(operator.lt, values, islice(values, 1, None)))


def simple(starts: list[Any], ends: list[Any]) -> bool:
    if len(starts) > 50 and {*map(type, starts), *map(type, ends)} == {int}:
        # One number for each edge is much cheaper than a pair.
        span = max(max(starts), max(ends)) - min(min(starts), min(ends)) + 1
        return len({a * span + b if a < b else b * span + a for a, b in zip(starts, ends) if a != b}) == len(starts)
    edges = set(zip(starts, ends))
    return len(edges) == len(starts) and edges.isdisjoint(zip(ends, starts))


def acyclic(starts: list[Any], ends: list[Any]) -> bool:
    waiting: dict[Any, int] = {}
    after: dict[Any, list[Any]] = {}
    for start, end in zip(starts, ends):
        after.setdefault(start, []).append(end)
        waiting[end] = waiting.get(end, 0) + 1
    free = [vertex for vertex in after if vertex not in waiting]
    for vertex in free:
        for end in after.get(vertex, ()):
            waiting[end] -= 1
            if not waiting[end]:
                free.append(end)
    return not any(waiting.values())


def cycle_edges(vertices: int, starts: list[int], ends: list[int], first: int) -> list[int] | None:
    """Returns the indexes of the edges that close a cycle, or None if an edge has an end that is no vertex."""
    parent = list(range(vertices))
    closing = []
    for index, a in enumerate(starts):
        a, b = a - first, ends[index] - first
        if not (0 <= a < vertices and 0 <= b < vertices):
            return None
        while (up := parent[a]) != a:
            parent[a] = a = parent[up]
        while (up := parent[b]) != b:
            parent[b] = b = parent[up]
        if a == b:
            closing.append(index)
        parent[b] = a
    return closing


def connected(vertices: int, starts: list[int], ends: list[int], first: int) -> bool:
    closing = cycle_edges(vertices, starts, ends, first) if 0 <= vertices <= len(starts) + 1 else None
    return closing is not None and len(starts) - len(closing) >= vertices - 1


def tree(vertices: int, starts: list[int], ends: list[int], first: int) -> bool:
    return len(starts) == vertices - 1 and cycle_edges(vertices, starts, ends, first) == []


GATHERING: dict[str, Any] = {
    "sum": sum,
    "min": least,
    "max": most,
    "any": any,
    "all": all,
    "count": count,
    "distinct": distinct,
    "sorted": never_falling,
    "increasing": increasing,
    "tree": tree,
    "connected": connected,
    "acyclic": acyclic,
    "simple": simple,
}
"""The functions that take all the values together, by their names in the language."""
