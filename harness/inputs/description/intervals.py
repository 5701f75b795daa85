"""The least and most that each field, count and expression can be, known without an input.

The ranges are safe, not tight: every legal input lies within them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Union

from .expressions import (
    COMPARISONS,
    MIRRORED,
    Among,
    Binary,
    Call,
    Constant,
    Expression,
    IfElse,
    Index,
    Letter,
    Name,
    Unary,
    gathered,
    parts,
    spread_names,
)
from .syntax import (
    Block,
    Chain,
    Condition,
    Counted,
    Decimals,
    Description,
    Field,
    Letters,
    Line,
    OneOf,
    Pattern,
    Repeat,
    Texts,
    Times,
    Until,
)
from .values import MAX_BITS

Exact = Union[int, Fraction]
HUGE = 1 << (MAX_BITS + 10)
"""Stands for no bound. No field can reach it."""


class Range(NamedTuple):
    """Both ends are included. It is empty when `low > high`."""

    low: Exact
    high: Exact


ANY, TRUTH = Range(-HUGE, HUGE), Range(0, 1)


def ranges(description: Description) -> dict[str, Range]:
    """Returns the range of each field (a text's length), position and block (its count, by key).

    Decimals give fractions. Plain bounds among the conditions that every input meets narrow the ranges.
    """
    return dict(analyse(description).values)


@lru_cache(maxsize=64)
def analyse(description: Description) -> Ranges:
    return Ranges(description)


def _spanning(*values: Exact) -> Range:
    return Range(max(min(values), -HUGE), min(max(values), HUGE))


def _product(a: Range, b: Range) -> Range:
    def times(x: Exact, y: Exact) -> Exact:
        if x and y and HUGE in (abs(x), abs(y)):
            return HUGE if (x > 0) == (y > 0) else -HUGE
        return x * y

    low, high = _spanning(*(times(x, y) for x in a for y in b))
    return Range(min(low, HUGE), max(high, -HUGE))


def _sum(a: Range, b: Range) -> Range:
    return Range(
        -HUGE if -HUGE in (a.low, b.low) else a.low + b.low, HUGE if HUGE in (a.high, b.high) else a.high + b.high
    )


def _negated(a: Range) -> Range:
    return Range(-a.high, -a.low)


def _truth(a: Range) -> Range:
    return Range(int(a.low > 0 or a.high < 0), int(a != (0, 0)))


def _compared(operator: str, a: Range, b: Range) -> Range:
    if operator in (">", ">="):
        return _compared(MIRRORED[operator], b, a)
    if operator == "<":
        return Range(int(a.high < b.low), int(a.low < b.high))
    if operator == "<=":
        return Range(int(a.high <= b.low), int(a.low <= b.high))
    always, maybe = a.low == a.high == b.low == b.high, a.low <= b.high and b.low <= a.high
    return Range(int(always), int(maybe)) if operator == "==" else Range(int(not maybe), int(not always))


def _power(a: Range, b: Range) -> Range:
    if b.low < 0 or not all(isinstance(end, int) for end in (*a, *b)):
        return ANY
    low, high, fewest, times = map(int, (*a, *b))
    size = max(-low, high, 1)
    most = HUGE if (size.bit_length() - 1) * times > MAX_BITS else min(size**times, HUGE)
    return Range(-most if low < 0 else low**fewest if low and most < HUGE else 0, most)


class Ranges:
    """What is known of a description's values."""

    def __init__(self, description: Description) -> None:
        self.values: dict[str, Range] = {}
        self.sizes: dict[str, Range] = {}
        """How many items each block or array has, by key."""
        self.texts = {item.name for item in description.fields if isinstance(item.kind, Texts)}
        self.emptied_by: Condition | None = None
        """A condition that leaves no value for a field that every input has."""
        self._fractional = {item.name for item in description.fields if isinstance(item.kind, Decimals)}
        self._limits: dict[str, Range] = {}
        self._declare(description.body, set())
        for _ in range(4):
            before = dict(self._limits)
            for block in self.certain_blocks(description.body):
                for condition in block.conditions:
                    self._narrow(condition)
                    if self.emptied_by:
                        return
            if before == self._limits:
                break
            self._declare(description.body, set())

    def certain_blocks(self, block: Block) -> Iterator[Block]:
        """Yields the blocks through which every input passes."""
        yield block
        for statement in block.statements:
            if isinstance(statement, Repeat) and self.sizes[statement.key].low > 0:
                yield from self.certain_blocks(statement.body)

    def has_values(self, expression: Expression) -> bool:
        """Whether every name that the expression spreads over has a value in each pass."""
        routes = [route for name, _ in spread_names(expression) for route in name.routes]
        return not any(route.optional or any(self.sizes[axis.key].low < 1 for axis in route.axes) for route in routes)

    def is_binding(self, expression: Expression) -> bool:
        """Whether a condition can never hold merely for want of values."""
        extremes = [part for part in parts(expression) if isinstance(part, Call) and part.function in ("min", "max")]
        indexed = [part for part in parts(expression) if isinstance(part, Index)]
        optional = any(route.optional for part in indexed for route in part.array.routes)
        return not optional and all(map(self.has_values, [expression, *(call.arguments[0] for call in extremes)]))

    def _declare(self, block: Block, seen: set[str]) -> None:
        for statement in block.statements:
            if isinstance(statement, Line):
                for item in statement.fields:
                    if isinstance(item, Field):
                        self._declare_field(item, seen)
            elif isinstance(statement, OneOf):
                for branch in statement.branches:
                    self._declare(branch, seen)
            else:
                self.values[statement.key] = self.sizes[statement.key] = self._count(statement.count)
                self._declare(statement.body, seen)

    def _declare_field(self, item: Field, seen: set[str]) -> None:
        size = self._count(item.count) if item.count else None
        low, high = self.declared(item)
        if item.name in seen:
            low, high = min(low, self.values[item.name].low), max(high, self.values[item.name].high)
            size = size and _spanning(*size, *self.sizes.get(item.name, size))
        limit = self._limits.get(item.name, ANY)
        self.values[item.name] = Range(max(low, limit.low), min(high, limit.high))
        if size:
            self.sizes[item.name] = size
        seen.add(item.name)

    def declared(self, item: Field) -> Range:
        """Returns what a field's own bounds allow."""
        if isinstance(item.kind, Texts):
            return self._length(item.kind.pattern)
        low, high = self.of(item.kind.low).low, self.of(item.kind.high).high
        if isinstance(item.kind, Decimals):
            unit = Fraction(1, 10**item.kind.places)
            return Range(math.ceil(low / unit) * unit, math.floor(high / unit) * unit)
        return Range(low, high)

    def _count(self, count: Counted | Until) -> Range:
        if isinstance(count, Until):
            return Range(max(self.of(count.low).low, 0), self.of(count.high).high)
        first, last = self.of(count.first), self.of(count.last)
        if count.position:
            self.values[count.position] = Range(first.low, last.high)
        low, high = _sum(_sum(last, _negated(first)), Range(1, 1))
        return Range(max(low, 0), high)

    def _length(self, pattern: Pattern) -> Range:
        if isinstance(pattern, Letters):
            return Range(1, 1)
        if isinstance(pattern, Times):
            low, high = max(self.of(pattern.low).low, 0), self.of(pattern.high).high
            item = self._length(pattern.item)
            if low > high or item.low > item.high:
                return Range(1, 0) if low or high < 0 else Range(0, 0)
            return _product(Range(low, high), item)
        lengths = [self._length(part) for part in (pattern.items if isinstance(pattern, Chain) else pattern.options)]
        possible = [length for length in lengths if length.low <= length.high]
        if not isinstance(pattern, Chain):
            return _spanning(*(end for length in possible for end in length)) if possible else Range(1, 0)
        if possible != lengths:
            return Range(1, 0)
        return _spanning(sum(length.low for length in lengths), sum(length.high for length in lengths))

    def _narrow(self, condition: Condition) -> None:
        test = condition.expression
        if isinstance(test, Among) and all(isinstance(option, Constant) for option in test.options):
            allowed = _spanning(*(end for option in test.options for end in self.of(option)))
            self._limit(condition, test.value, "==", allowed)
        elif isinstance(test, Binary) and test.operator in COMPARISONS:
            sides = (test.left, test.operator, test.right), (test.right, MIRRORED[test.operator], test.left)
            for subject, operator, other in sides:
                if self.is_binding(other) and (not any(spread_names(other)) or not any(spread_names(subject))):
                    self._limit(condition, subject, operator, self.of(other))

    def _limit(self, condition: Condition, subject: Expression, operator: str, other: Range) -> None:
        is_length = isinstance(subject, Call) and subject.function == "len"
        name = subject.arguments[0] if isinstance(subject, Call) and is_length else subject
        if not isinstance(name, Name) or (name.name in self.texts) != is_length or other.low > other.high:
            return
        low, high = self.values[name.name]
        if name.name in self._fractional:
            above, below, least, most = other.low, other.high, other.low, other.high
        else:
            above, below = math.floor(other.low) + 1, math.ceil(other.high) - 1
            least, most = math.ceil(other.low), math.floor(other.high)
        low = max(low, {">": above, ">=": least, "==": least}.get(operator, low))
        high = min(high, {"<": below, "<=": most, "==": most}.get(operator, high))
        if low <= high:
            self._limits[name.name] = self.values[name.name] = Range(low, high)
        elif self.has_values(name):
            self.emptied_by = condition

    def of(self, expression: Expression) -> Range:
        """Returns the range of an expression's values. A truth value is 0 or 1, and a text may be anything."""
        if isinstance(expression, Constant):
            value = expression.value
            if isinstance(value, str):
                return ANY
            return Range(value, value) if isinstance(value, int) else Range(Fraction(value), Fraction(value))
        if isinstance(expression, (Name, Index)):
            name = expression.name if isinstance(expression, Name) else expression.array.name
            known = ANY if name in self.texts else self.values.get(name, ANY)
            return known if known.low <= known.high else ANY
        if isinstance(expression, Letter):
            return ANY
        if isinstance(expression, Unary):
            operand = self.of(expression.operand)
            return _negated(operand) if expression.operator == "-" else _compared("==", operand, Range(0, 0))
        if isinstance(expression, Among):
            value_range = self.of(expression.value)
            return Range(0, max(_compared("==", value_range, self.of(option)).high for option in expression.options))
        if isinstance(expression, IfElse):
            return _spanning(*self.of(expression.then), *self.of(expression.otherwise))
        if isinstance(expression, Binary):
            return self._binary(expression.operator, self.of(expression.left), self.of(expression.right))
        return self._call(expression)

    @staticmethod
    def _binary(operator: str, a: Range, b: Range) -> Range:
        if operator in COMPARISONS:
            return _compared(operator, a, b)
        if operator in ("and", "or"):
            # As in Python, the result is one of the operands.
            decided = _truth(a) == ((0, 0) if operator == "and" else (1, 1))
            if decided or _truth(a) != TRUTH:
                return a if decided else b
            return _spanning(*b, *(a if operator == "or" else (0,)))
        if operator in ("+", "-"):
            return _sum(a, b if operator == "+" else _negated(b))
        if operator == "*":
            return _product(a, b)
        if operator == "**":
            return _power(a, b)
        if b.low <= 0 or HUGE in (-a.low, a.high):
            return ANY
        if operator == "//":
            return _spanning(*(x // y for x in a for y in b))
        return Range(0, b.high - all(isinstance(end, int) for end in (*a, *b)))

    def total(self, call: Call) -> Range:
        """Returns how many values a gathering call takes."""
        names = [(name, indexes) for argument in gathered(call) for name, indexes in spread_names(argument)]
        if any(len(name.routes) > 1 for name, _ in names):
            return Range(0, HUGE)
        size = Range(1, 1)
        for axis in max(
            (name.routes[0].axes[: len(name.routes[0].axes) - n] for name, n in names), key=len, default=()
        ):
            low, high = self.sizes[axis.key]
            size = _product(size, Range(low, max(low, high)))
        return Range(0, size.high) if any(name.routes[0].optional for name, _ in names) else size

    def _call(self, call: Call) -> Range:
        function, first = call.function, call.arguments[0]
        if function == "len":
            name = first.array if isinstance(first, Index) else first
            return self.values[name.name] if isinstance(name, Name) else Range(0, HUGE)
        if function in ("min", "max"):
            pick = min if function == "min" else max
            lows, highs = zip(*map(self.of, call.arguments))
            return Range(pick(lows), pick(highs))
        if function == "count":
            is_text = any(isinstance(part, Name) and part.name in self.texts for part in parts(first))
            letters = self._call(Call("len", (first,))) if is_text or isinstance(first, Constant) else TRUTH
            return Range(0, _product(self.total(call), Range(0, max(letters.high, 1))).high)
        if function not in ("abs", "sum", "any", "all"):
            return TRUTH
        values = self.of(first)
        if function == "abs":
            return Range(max(values.low, -values.high, 0), max(-values.low, values.high))
        if function == "sum":
            return _product(self.total(call), values)
        if function == "any":
            return Range(0, _truth(values).high)
        return Range(0, _truth(values).high) if self.has_values(first) else TRUTH
