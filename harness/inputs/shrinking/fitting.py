"""Mends values that an edit has put out of step: lists get the length of their counts, and numbers their bounds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, repeat
from typing import Any

from harness.inputs.description import Pass, Passes, Undefined, evaluate, evaluator, holds
from harness.inputs.description.expressions import Binary, Call, Expression, Name, names_in
from harness.inputs.description.syntax import Block, Counted, Decimals, Field, Line, Repeat, Texts, Times
from harness.inputs.shrinking.columns import column, fields_of, is_flat, rows_by_field, taken, with_columns

_MOST_PADDING = 1000


def fitted(block: Block, values: Pass, outer: Mapping[str, Any]) -> Pass:
    """Returns a pass near to this one that is more likely legal. Raises `Undefined` where it cannot be mended."""
    scope = {**outer, **values}
    for piece in taken(block, values):
        if isinstance(piece, Line):
            for item in fields_of(piece):
                scope[item.name] = _field(item, scope)
        elif isinstance(piece, Repeat):
            scope[piece.key] = _passes(piece, scope)
        else:
            for condition in piece.conditions:
                if not holds(condition.expression, scope):
                    scope.update(_meeting(condition.expression, {key: scope[key] for key in values}, scope))
    return {key: scope[key] for key in values}


def _positions(count: Counted, have: int, scope: Pass) -> range:
    first, last = evaluate(count.first, scope), evaluate(count.last, scope)
    if not 0 <= last - first + 1 <= (have + _MOST_PADDING if have else 0):
        raise Undefined("there are no items to fill this count with")
    return range(first, last + 1)


def _field(item: Field, scope: Pass) -> Any:
    value = scope[item.name]
    if not item.count:
        return _within(item, [value], {}, scope)[0]
    positions = _positions(item.count, len(value), scope)
    value = value[: len(positions)] + value[-1:] * (len(positions) - len(value))
    return _within(item, value, {item.count.position or "": positions}, scope)


def _passes(block: Repeat, scope: Pass) -> Passes:
    passes: Passes = scope[block.key]
    if isinstance(block.count, Counted):
        positions, position = _positions(block.count, passes.count, scope), block.count.position or ""
    else:
        positions, position = range(min(passes.count, evaluate(block.count.high, scope))), ""
    if len(positions) != passes.count:
        passes = passes.select([min(row, passes.count - 1) for row in range(len(positions))])
    if not is_flat(block.body) or any(_solved(c.expression) for c in block.body.conditions):
        rows = [fitted(block.body, one, {**scope, position: at}) for at, one in zip(positions, passes, strict=True)]
        return Passes.of(passes.columns, rows)
    columns = {key: list(cells) for key, cells in passes.columns.items()}
    for item, held in rows_by_field(block.body, passes):
        beside: dict[str, Sequence[Any]] = {**columns, position: positions}
        if len(held) == passes.count:
            columns[item.name] = _within(item, columns[item.name], beside, scope)
            continue
        beside = {key: [cells[row] for row in held] for key, cells in beside.items()}
        for row, value in zip(held, _within(item, list(beside[item.name]), beside, scope), strict=True):
            columns[item.name][row] = value
    return Passes(passes.count, columns)


def _bounds(bound: Expression, beside: Mapping[str, Sequence[Any]], scope: Pass) -> Iterable[Any]:
    """Returns a bound's value for each row. `beside` holds the columns that differ from row to row."""
    varying, value_of = [name for name in names_in(bound) if name in beside], evaluator(bound)
    if not varying:
        return repeat(value_of(scope))
    if isinstance(bound, Name):
        return beside[bound.name]
    own = dict(scope)
    rows = zip(*(beside[name] for name in varying), strict=True)
    return [own.update(zip(varying, row, strict=True)) or value_of(own) for row in rows]


def _within(item: Field, cells: list[Any], beside: Mapping[str, Sequence[Any]], scope: Pass) -> list[Any]:
    kind = item.kind
    if not cells:
        return cells
    if isinstance(kind, Texts):
        if not isinstance(run := kind.pattern, Times):
            return cells
        limits = zip(cells, _bounds(run.low, beside, scope), _bounds(run.high, beside, scope), strict=False)
        return [text[:most] + text[-1:] * min(least - len(text), _MOST_PADDING) for text, least, most in limits]
    limits = zip(cells, _bounds(kind.low, beside, scope), _bounds(kind.high, beside, scope), strict=False)
    if isinstance(kind, Decimals):
        unit = 10**kind.places
        return [
            x
            if low <= x <= high
            else kind.value(math.ceil(Fraction(low) * unit) if x < low else math.floor(Fraction(high) * unit))
            for x, low, high in limits
        ]
    return [math.ceil(low) if x < low else math.floor(high) if x > high else x for x, low, high in limits]


def _solved(condition: Expression) -> tuple[str, Expression] | None:
    """Returns the field that an equality gives, and the expression that gives it."""
    if isinstance(condition, Binary) and condition.operator == "==":
        for one, other in ((condition.left, condition.right), (condition.right, condition.left)):
            if isinstance(one, Name) and not one.routes and one.name not in names_in(other):
                return one.name, other
    return None


def _meeting(condition: Expression, values: Pass, scope: Pass) -> Pass:
    """Returns the changes to a pass that make a condition hold, for the kinds of condition that have a plain cure."""
    if (solved := _solved(condition)) and isinstance(values.get(solved[0]), int):
        try:
            return {solved[0]: int(evaluate(solved[1], scope))}
        except ValueError:  # The other side has many values, or is a text.
            return {}
    if not (isinstance(condition, Call) and len(condition.arguments) == 1):
        return {}
    if not isinstance(subject := condition.arguments[0], Name):
        return {}
    cells = column(values, subject.name)
    if condition.function in ("sorted", "increasing") and len(set(map(type, cells))) == 1:
        cells.sort()
    if condition.function in ("distinct", "increasing") and all(isinstance(cell, int) for cell in cells):
        order = sorted(range(len(cells)), key=cells.__getitem__)
        for before, after in pairwise(order):
            cells[after] = max(cells[after], cells[before] + 1)
    return with_columns(values, {subject.name: cells})
