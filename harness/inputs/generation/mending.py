"""Meets a condition on one item, or on the letters of one text, by changing what was drawn."""

from collections.abc import Callable, Sequence
from typing import Any

from harness.inputs.description import checker, evaluator
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Index,
    Letter,
    Name,
    parts,
    spread_names,
)
from harness.inputs.description.values import Pass, Passes
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.goals import fit_count
from harness.inputs.generation.narrowing import TARGET, Narrower
from harness.inputs.generation.plan import Body, Cell, Evaluator, Loop
from harness.inputs.generation.rewriting import has_part, is_whole, substituted


def mender(condition: Expression, body: Body, cell: Cell) -> Callable[[Pass], None] | None:
    """Returns a function that tries to make the condition hold, if it is of a kind that can be mended."""
    if cell.pattern and cell.loops == body.loops:
        return _text_mender(condition, cell)
    return _spread_mender(condition, body, cell) or _item_mender(condition, body, cell)


def _spread_mender(condition: Expression, body: Body, cell: Cell) -> Callable[[Pass], None] | None:
    """Returns a function that meets a condition such as `max(a) - min(a) <= 10`."""
    calls = {part.function: part for part in parts(condition) if isinstance(part, Call) and part.gathers}
    loops = cell.loops[len(body.loops) :]
    if calls.keys() != {"min", "max"} or len(loops) != 1 or not cell.is_integer or cell.body is not loops[0].inner:
        return None
    narrower = Narrower(substituted(condition, {calls["max"]: TARGET}), 1, is_whole(condition))

    def mend(scope: Pass) -> None:
        values, _ = _holder(cell, loops, [lambda scope: 0], scope)
        low = min(values)
        allowed = narrower(Domain.between(low, max(values)), scope)
        if allowed.size:
            values[:] = [low + (value - low) % (allowed.high - low + 1) for value in values]

    return mend


def _text_mender(condition: Expression, cell: Cell) -> Callable[[Pass], None] | None:
    """Returns a function that meets a condition such as `count(s, "@") == 1`."""
    calls = [part for part in parts(condition) if isinstance(part, Call) and part.function == "count"]
    letters = [str(call.arguments[1].value) for call in calls if isinstance(call.arguments[1], Constant)]
    if not calls or len(letters) < len(calls) or calls[0].arguments[0] != Name(cell.key):
        return None
    narrower, test = Narrower(substituted(condition, {calls[0]: TARGET}), 1, is_whole(condition)), checker(condition)

    def mend(scope: Pass) -> None:
        text, wanted, kinds = scope[cell.key], letters[0], cell.form(scope).letters.strip()
        if len(letters) > 1 and all(len(letter) == 1 and letter in kinds for letter in letters):
            # The counted letters may have to be all that there are, as in a subtask of only `a` and `b`.
            scope[cell.key] = "".join(c if c in letters else letters[ord(c) % len(letters)] for c in text)
            if test(scope):
                return
            scope[cell.key] = text
        allowed, others = narrower(Domain.between(0, len(text)), scope), kinds.replace(wanted, "")
        if not allowed.size or not others or wanted not in kinds:
            return
        dice, present = Dice(text[:50]), text.count(wanted)
        # Letters that other conditions count are spared: they are the rare ones.
        kept = [letter for letter in others if 0 < text.count(letter) <= 1 < len(others)]
        common = [letter for letter in others if letter not in kept] or list(others)
        # Where two counts must agree, changing a letter moves both.
        for total in (allowed.nearest(present), (allowed.nearest(present) + present) // 2):
            items = list(text)
            fit_count(dice, items, wanted, total, lambda: dice.pick(common), kept)
            scope[cell.key] = "".join(items)
            if test(scope):
                return

    return mend


def _item_mender(condition: Expression, body: Body, cell: Cell) -> Callable[[Pass], None] | None:
    """Returns a function that meets a condition on one item, such as `a[1] == 0` or `row[n][m] == "."`."""
    picked = [part for part in parts(condition) if isinstance(part, Index) and part.array.name == cell.key]
    loops = cell.loops[len(body.loops) :]
    if not picked or len(picked[-1].indexes) != len(loops):
        return None
    item = picked[-1]
    letter = next((part for part in parts(condition) if isinstance(part, Letter) and part.text == item), None)
    rest = substituted(condition, {letter or item: TARGET})
    if has_part(rest, lambda part: isinstance(part, Name) and any(route.is_position for route in part.routes)):
        return None
    if any(isinstance(part, Name) and part.routes for index in item.indexes for part in parts(index)):
        return None
    indexes = [evaluator(Binary("-", index, loop.first)) for index, loop in zip(item.indexes, loops, strict=True)]
    if letter:
        return _letter_mender(cell, loops, indexes, evaluator(letter.index), checker(condition))
    if cell.pattern or cell.is_size:
        return None
    if walked := [name for name, given in spread_names(rest) if not given]:
        is_own = all(name.name == cell.key for name in walked) and len(loops) == 1
        return _column_mender(substituted(condition, {walked[0]: TARGET}), cell, loops) if is_own else None
    narrower = Narrower(rest, cell.scale, is_whole(condition))

    def mend(scope: Pass) -> None:
        values, place = _holder(cell, loops, indexes, scope)
        allowed = narrower(cell.steady_domain(scope), scope)
        if allowed.size:
            value = cell.value(allowed.nearest(cell.units(values[place])))
            if any(goal.function == "distinct" for goal in cell.goals) and value in values:
                values[values.index(value)] = values[place]
            values[place] = value

    return mend


def _column_mender(aimed: Expression, cell: Cell, loops: tuple[Loop, ...]) -> Callable[[Pass], None]:
    """Returns a function that meets a condition between all the items and one of them, such as `a >= a[1]`."""
    narrower = Narrower(aimed, cell.scale, is_whole(aimed) and cell.scale == 1)

    def mend(scope: Pass) -> None:
        values, _ = _holder(cell, loops, [lambda scope: 0], scope)
        if (allowed := narrower(cell.steady_domain(scope), scope)).size:
            values[:] = [None if x is None else cell.value(allowed.nearest(cell.units(x))) for x in values]

    return mend


def _holder(cell: Cell, loops: tuple[Loop, ...], indexes: Sequence[Evaluator], scope: Pass) -> tuple[list[Any], int]:
    """Returns the list that holds one item of a field, and its place there."""
    held = scope[loops[0].key]
    for loop, index, key in zip(loops, indexes, [*(loop.key for loop in loops[1:]), cell.key], strict=True):
        values, place = held.columns[key] if isinstance(held, Passes) else held, index(scope)
        if values is None or not 0 <= place < len(values) or values[place] is None:
            raise Undefined(f"{loop.key} has no such item")
        held = values[place]
    return values, place


def _letter_mender(
    cell: Cell, loops: tuple[Loop, ...], indexes: Sequence[Evaluator], index: Evaluator, test: Evaluator
) -> Callable[[Pass], None]:
    def mend(scope: Pass) -> None:
        values, place = _holder(cell, loops, indexes, scope)
        text, at = str(values[place]), index(scope) - 1
        for letter in cell.form(scope).letters if 0 <= at < len(text) else "":
            values[place] = text[:at] + letter + text[at + 1 :]
            if test(scope):
                return

    return mend
