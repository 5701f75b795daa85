"""Refuses a description that plainly nothing can satisfy. It never refuses one that some input satisfies."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from .errors import DescriptionError, Undefined
from .expressions import Binary, Call, Constant, Expression, Name, Unary, names_in, parts, show
from .intervals import HUGE, Exact, Range, Ranges, analyse
from .matching import counts_in, matches
from .spelling import number
from .syntax import (
    Block,
    Condition,
    Description,
    Field,
    Integers,
    Line,
    Literal,
    OneOf,
    Repeat,
    Source,
    Texts,
    Until,
)
from .values import quote, shorten


def refuse_contradictions(description: Description, blamed: Sequence[Condition] = ()) -> None:
    """Raises `DescriptionError` naming what cannot be met. `blamed` are conditions added to a sound description."""
    for source, reason in _contradictions(description, analyse(description)):
        message = f"no input can satisfy `{shorten(source.text, 100)}`{reason}"
        if blamed and all(source is not condition.source for condition in blamed):
            source = blamed[0].source
            together = ", ".join(dict.fromkeys(condition.source.text for condition in blamed))
            message = f"with `{shorten(together, 100)}`, {message}"
        raise DescriptionError(message, source.line, source.column)


def _contradictions(description: Description, known: Ranges) -> Iterator[tuple[Source, str]]:
    certain = list(known.certain_blocks(description.body))
    conditions = [condition for block in certain for condition in block.conditions]
    sure = {id(statement) for block in certain for statement in block.statements}
    for statement in description.body.walk():
        if isinstance(statement, Repeat) and known.sizes[statement.key].low > known.sizes[statement.key].high:
            count = statement.count
            ends = (count.low, count.high) if isinstance(count, Until) else (count.first, count.last)
            if id(statement) in sure or not any(map(names_in, ends)):
                yield statement.source, ": there is no such count"
        for item in statement.fields if isinstance(statement, Line) else ():
            if isinstance(item, Field):
                yield from _impossible_field(item, id(statement) in sure, known)
    for condition in conditions:
        test = condition.expression
        if condition == known.emptied_by or (known.is_binding(test) and known.of(test) == (0, 0)):
            yield condition.source, _facts(test, known)
    for condition in conditions:
        if reason := _Counting(description, known).impossibility(condition.expression):
            yield condition.source, f": {reason}"


def _impossible_field(item: Field, is_sure: bool, known: Ranges) -> Iterator[tuple[Source, str]]:
    bounds = counts_in(item.kind.pattern) if isinstance(item.kind, Texts) else (item.kind.low, item.kind.high)
    if item.count:
        if is_sure and known.sizes[item.name].high < 0:
            yield item.source, ": its count is below zero"
        is_sure = is_sure and known.sizes[item.name].low > 0
    low, high = known.declared(item)
    if low > high and (is_sure or not any(map(names_in, bounds))):
        yield item.source, ": its range is empty" + ("" if isinstance(item.kind, Texts) else "; write low..high")


def _end(value: Exact) -> str:
    return (
        quote(int(value)) if Fraction(value).denominator == 1 or not -(10**15) < value < 10**15 else repr(float(value))
    )


def _facts(test: Expression, known: Ranges) -> str:
    sides = (test.left, test.right) if isinstance(test, Binary) and test.operator not in ("and", "or") else ()
    shown = [side for side in sides or parts(test) if isinstance(side, Name) or (sides and names_in(side))]
    facts = dict.fromkeys(
        f"{show(side)} is within {_end(low)}..{_end(high)}"
        for side in shown
        for low, high in [known.of(side)]
        if low > -HUGE and high < HUGE
    )
    return f": {', '.join(facts)}" if facts else ""


class _Counting:
    """Compares counts that depend on the same fields, such as `n` values and the range `1..n - 1`."""

    def __init__(self, description: Description, known: Ranges) -> None:
        self.known, self.fields = known, description.fields

    def _terms(self, expression: Expression, factor: int, terms: Counter[Expression]) -> None:
        if isinstance(expression, Binary) and expression.operator in ("+", "-"):
            self._terms(expression.left, factor, terms)
            self._terms(expression.right, factor if expression.operator == "+" else -factor, terms)
        elif isinstance(expression, Unary) and expression.operator == "-":
            self._terms(expression.operand, -factor, terms)
        else:
            terms[expression] += factor

    def difference(self, a: Expression, b: Expression) -> Range:
        """Returns the range of `a - b`, after cancelling the terms that they share."""
        terms: Counter[Expression] = Counter()
        self._terms(Binary("-", a, b), 1, terms)
        spans = [self.known.of(Binary("*", Constant(factor), term)) for term, factor in terms.items() if factor]
        if any(HUGE in (-span.low, span.high) for span in spans):
            return Range(-HUGE, HUGE)
        return Range(sum(span.low for span in spans), sum(span.high for span in spans))

    def _column(self, expression: Expression) -> tuple[Field, Expression] | None:
        """Returns the field and the count of a name that has one plain list of values."""
        if not isinstance(expression, Name) or len(expression.routes) != 1:
            return None
        route, fields = expression.routes[0], [item for item in self.fields if item.name == expression.name]
        size = route.axes[0].size if len(route.axes) == 1 and not route.optional else None
        return (fields[0], size) if size and len(fields) == 1 else None

    def impossibility(self, test: Expression) -> str | None:
        if not isinstance(test, Call):
            return None
        if test.function in ("distinct", "increasing") and len(test.arguments) == 1:
            item, size = self._column(test.arguments[0]) or (None, None)
            if item and size and isinstance(item.kind, Integers) and self.known.has_values(test.arguments[0]):
                low, high = self.known.values[item.name]
                too_many = self.known.of(size).low > high - low + 1
                outer = set(names_in(size))
                if all(outer.issuperset(names_in(end)) for end in (item.kind.low, item.kind.high)):
                    too_many |= self.difference(size, Binary("-", item.kind.high, item.kind.low)).low > 1
                if too_many:
                    return f"{show(size)} values cannot all differ within their range"
        if test.function in ("tree", "connected") and (column := self._column(test.arguments[1])):
            spare = self.difference(column[1], test.arguments[0])
            if spare.high < -1 or (test.function == "tree" and spare.low > -1):
                return f"that takes {show(test.arguments[0])} - 1 edges, but there are {show(column[1])}"
        return None


def refuse_overlap(one_of: OneOf) -> None:
    """Raises `DescriptionError` if two branches plainly can start alike."""
    for index, branch in enumerate(one_of.branches):
        for earlier in one_of.branches[:index]:
            a, b = _first(earlier), _first(branch)
            if _overlap(a, b) or _overlap(b, a):
                source = branch.statements[0].source
                raise DescriptionError(
                    f"this choice can start as the one on line {earlier.statements[0].source.line} does; "
                    "the lines of `one of` are told apart by their first field",
                    source.line,
                    source.column,
                )


def _first(branch: Block) -> Field | Literal:
    line = branch.statements[0]
    return line.fields[0] if isinstance(line, Line) and line.fields else Literal("")


def _overlap(a: Field | Literal, b: Field | Literal) -> bool:
    """Whether `b` accepts a word that `a` plainly can be."""
    if isinstance(a, Literal):
        word = a.text
    elif isinstance(b, Field) and a.kind == b.kind:
        return True
    elif isinstance(a.kind, Integers) and isinstance(a.kind.low, Constant):
        word = show(a.kind.low)
    else:
        return False
    if isinstance(b, Literal):
        return f"{word} ".startswith(f"{b.text} ")
    if isinstance(b.kind, Texts):
        with contextlib.suppress(Undefined):
            return not any(map(names_in, counts_in(b.kind.pattern))) and matches(b.kind.pattern, word, {})
        return False
    value, low, high = number(b.kind, word), b.kind.low, b.kind.high
    if value is None or not (isinstance(low, Constant) and isinstance(high, Constant)):
        return False
    return Fraction(low.value) <= Fraction(value) <= Fraction(high.value)
