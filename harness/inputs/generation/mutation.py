"""Small legal changes to an input."""

from typing import Any

from harness.inputs.description import InputError, Pass, Passes, read
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import names_in
from harness.inputs.generation import numbers
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.numbers import Context
from harness.inputs.generation.plan import Body, Cell, Choice, Loop, Node, Stuck

_TRIES = 12
_MOST_BYTES_TRIED = 2_000_000
_STYLES = ("uniform", "least", "most", "small", "modest", "magnitudes", "related", "related", "powers")


def mutated(generator: Generator, text: str, seed: object) -> str:
    """Returns a legal input one small change away, or a fresh small one if no such change is found."""
    dice = Dice(seed)
    for _ in range(max(2, min(_TRIES, _MOST_BYTES_TRIED // (len(text) + 1)))):
        try:
            values = read(generator.description, text)
        except InputError:
            break
        try:
            _change(dice, generator.root, values, {})
        except (Undefined, Stuck, KeyError):
            continue
        if (changed := generator.legal_text(values)) not in (None, text):
            return changed or text
    return generator.random(seed, 0.1, one_test=True)


def taken(body: Body, values: Pass) -> list[Node]:
    """Returns the fields and loops that this pass has."""
    nodes: list[Node] = []
    for node in body.nodes:
        if isinstance(node, Choice):
            nodes += taken(node.branches[values[node.key]], values)
        elif node.key in values:
            nodes.append(node)
    return nodes


def _change(dice: Dice, body: Body, values: Pass, outer: Pass) -> None:
    """Changes one thing in a pass, or in a pass inside it."""
    nodes, scope = taken(body, values), outer | values
    weighted = [node for node in nodes for _ in range(3 if isinstance(node, Loop) else not getattr(node, "is_size", 0))]
    if not weighted:
        return
    node = dice.pick(weighted)
    if isinstance(node, Cell):
        values[node.key] = _other(dice, node, values[node.key], scope, list(scope.values()))
    elif isinstance(node, Loop):
        held = values[node.key]
        columns = list(held.columns.values()) if isinstance(held, Passes) else [held]
        way, count = dice.fraction(), len(held)
        if not count:
            return
        row, other = dice.several(2, 0, count - 1)
        if node.is_tests or way < 0.5:
            _change_item(dice, node, held, row, scope)
        elif way < 0.75:
            _resize(dice, node, nodes, values, row)
        else:
            start, end, kind = min(row, other), max(row, other) + 1, dice.between(0, 2)
            is_flat = all(isinstance(inner, Cell) for inner in node.inner.nodes)
            for column in [dice.pick(columns)] if is_flat and dice.chance(0.3) else columns:
                if kind == 0:
                    column[row], column[other] = column[other], column[row]
                else:
                    column[start:end] = column[start:end][::-1] if kind == 1 else [column[row]] * (end - start)


def _change_item(dice: Dice, loop: Loop, held: Any, row: int, scope: Pass) -> None:
    if loop.position:
        scope[loop.position] = loop.start(scope) + row
    if isinstance(held, Passes):
        one = held[row]
        _change(dice, loop.inner, one, scope)
        for key, value in one.items():
            held.columns[key][row] = value
    else:
        held[row] = _other(dice, loop.inner.cells[0], held[row], scope, dice.picks(held, 8))


def _resize(dice: Dice, loop: Loop, nodes: list[Node], values: Pass, row: int) -> None:
    """Drops or repeats an item, in every list that shares its count."""
    names, step = set(names_in(loop.size)), dice.pick((-1, 1))
    for name in names & values.keys():
        if isinstance(values[name], int):
            values[name] += step
    for node in nodes:
        if (
            isinstance(node, Loop)
            and (node is loop or names & set(names_in(node.size)))
            and len(held := values[node.key])
        ):
            place = min(row, len(held) - 1)
            rows = [*range(place + (step > 0)), *range(place + (step < 0), len(held))]
            values[node.key] = held.select(rows) if isinstance(held, Passes) else [held[index] for index in rows]


def _other(dice: Dice, cell: Cell, value: Any, scope: Pass, neighbours: list[Any]) -> Any:
    """Returns another value for a field: beside the old one, related to its neighbours, or in some style."""
    if cell.words:
        return dice.pick(cell.words)
    if isinstance(value, str):
        letters = cell.form(scope).letters or value or "a"
        start, end = sorted(dice.several(2, 0, len(value)))
        letter = dice.pick(value if value and dice.chance(0.5) else letters)
        middle, end = dice.pick(
            [
                *[(letter, start + 1)] * 3,
                (letter, start),
                ("", start + 1),
                (value[start:end][::-1], end),
                (value[start:end] * 2, end),
                (letter * (end - start), end),
            ]
        )
        return value[:start] + middle + value[end:]
    try:
        low, high = cell.bounds(scope)
    except KeyError:
        low, high = cell.least * cell.scale, cell.most * cell.scale
    if low > high:
        return value
    context = Context(dice, earlier=[[near for near in neighbours if isinstance(near, int)] or [0]])
    if dice.chance(0.35):
        return cell.value(min(max(cell.units(value) + dice.pick((-1, 1)), low), high))
    return cell.value(numbers.number(dice.pick(_STYLES), context, low, high))
