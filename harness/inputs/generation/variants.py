"""Many legal inputs from one, with the same sizes and structure and other values.

Drawing a tiny input takes longer than running two programs on it. A variant only fills in a text's blanks.
"""

from collections.abc import Sequence
from typing import Any

from harness.inputs.description import Pass, Passes, allows, read, write
from harness.inputs.description.calls import Calls
from harness.inputs.description.errors import Undefined
from harness.inputs.description.values import spell
from harness.inputs.generation import numbers
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.mutation import taken
from harness.inputs.generation.numbers import Context
from harness.inputs.generation.plan import Body, Cell, Loop, Stuck

_MARK = "\0"
_LONGEST = 600
_STYLES = (*["small", "modest"] * 3, "hundreds", "uniform", "uniform", "magnitudes", "near-bounds", "constants")
_POOL = 24
_SPARE_REJECTIONS = 3


def variants(generator: Generator, text: str, seed: object, count: int) -> list[str]:
    """Returns up to `count` legal inputs that differ from a legal one in the fields that nothing else depends on."""
    description, dice = generator.description, Dice(seed)
    if isinstance(description, Calls) or _MARK in text or len(text) > _LONGEST:
        return []
    values, blanks = read(description, text), _Blanks(Context(dice, generator.constants, generator.words))
    try:
        blanks.open(generator.root, values, {})
    except (Undefined, Stuck, KeyError):
        return []
    pieces = write(description, values).replace("%", "%%").split(_MARK)
    template, columns = "%s".join(pieces[::2]), [dice.picks(blanks.pools[int(at)], count) for at in pieces[1::2]]
    found: list[str] = []
    for tried, variant in enumerate(dict.fromkeys(map(template.__mod__, zip(*columns, strict=True)))):
        if allows(description, variant):
            found.append(variant)
        elif tried >= 2 * len(found) + _SPARE_REJECTIONS:
            break
    return found


class _Blanks:
    """Puts a marked number in place of each free value: the position in `pools` of the words that may go there."""

    def __init__(self, context: Context) -> None:
        self._context, self._dice = context, context.dice
        self.pools: list[Sequence[str]] = []
        self._marks: dict[tuple[Cell, object], str] = {}

    def open(self, body: Body, values: Pass, outer: Pass) -> None:
        scope = outer | values
        for node in taken(body, values):
            if isinstance(node, Cell):
                values[node.key] = self._blank(node, values[node.key], scope)
            elif isinstance(node, Loop):
                values[node.key] = self._opened_loop(node, values[node.key], scope)

    def _opened_loop(self, loop: Loop, held: Any, scope: Pass) -> Any:
        items = []
        for row, item in enumerate(held):
            if loop.position:
                scope[loop.position] = loop.start(scope) + row
            if isinstance(held, Passes):
                self.open(loop.inner, item, scope)
            items.append(item if isinstance(held, Passes) else self._blank(loop.inner.cells[0], item, scope))
        return Passes.of(held.columns, items) if isinstance(held, Passes) else items

    def _blank(self, cell: Cell, value: Any, scope: Pass) -> Any:
        if not cell.is_free or cell.is_size or cell.equal or any(goal.function != "sum" for goal in cell.goals):
            return value
        if cell.words:
            return self._marks.get((cell, None)) or self._mark(cell, None, cell.words)
        if cell.pattern:
            if not (letters := cell.form(scope).letters.strip()):
                return value
            # Few letters make the repeats and matches that most faults on texts need.
            some = {*value.replace(" ", "")[:2], self._dice.pick(letters)}
            return (self._marks.get((cell, None)) or self._mark(cell, None, sorted(some))) * len(value)
        low, high = bounds = cell.bounds(scope)
        if (cell, bounds) not in self._marks:
            drawn = numbers.column(self._dice.pick(_STYLES), self._context, _POOL, low, high)
            self._mark(cell, bounds, [spell(value), *map(spell, map(cell.value, drawn))])
        return self._marks[cell, bounds]

    def _mark(self, cell: Cell, bounds: object, pool: Sequence[str]) -> str:
        self.pools.append(pool)
        return self._marks.setdefault((cell, bounds), f"{_MARK}{len(self.pools) - 1}{_MARK}")
