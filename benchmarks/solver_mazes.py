"""The kinds of maze that the solver benchmark times. By default each is at every bound of the statement."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from generators.dice import Dice
from reference.maze.case import WALL, Barrier, Cell, Key, Maze


@dataclass
class Builder:
    dice: Dice
    side: int = 50
    colours: int = 10
    records: int = 500
    keys: int = 50

    @property
    def palette(self) -> range:
        return range(1, self.colours + 1)

    def gate(self, left: Iterable[int], above: Iterable[int]) -> list[Barrier]:
        """These colours on the two edges of the goal."""
        n = self.side
        return [Barrier((n, n - 1), (n, n), c) for c in left] + [Barrier((n - 1, n), (n, n), c) for c in above]

    def fence(self, row: int, openings: dict[int, Iterable[int]]) -> list[Barrier]:
        """A wall below this row, with other colours in the given columns."""
        return [Barrier((row, y), (row + 1, y), c) for y in range(1, self.side + 1) for c in openings.get(y, [WALL])]

    def cell(self, top: int = 1, bottom: int | None = None) -> Cell:
        return self.dice.between(top, bottom or self.side), self.dice.between(1, self.side - 1)

    def one_key_a_colour(self) -> list[Key]:
        return [Key(self.cell(), colour) for colour in self.palette]

    def finish(self, barriers: list[Barrier], doors: float = 0, keys: list[Key] | None = None) -> Maze:
        """Fills up with random records on other edges, of which the share `doors` are doors."""
        n = self.side
        edges = [((x, y), (x, y + 1)) for x in range(1, n + 1) for y in range(1, n)]
        edges += [((x, y), (x + 1, y)) for x in range(1, n) for y in range(1, n + 1)]
        # Keeping clear of the corners and the doors stops chance from sealing a maze of another kind.
        clear = {(1, 1), (n, n)} | {cell for a, b, colour in barriers if colour != WALL for cell in (a, b)}
        taken = {barrier.edge for barrier in barriers}
        free = [edge for edge in edges if edge not in taken and clear.isdisjoint(edge)]
        for a, b in self.dice.shuffled(free)[: max(0, self.records - len(barriers))]:
            barriers.append(Barrier(a, b, self.dice.pick(self.palette) if self.dice.chance(doors) else WALL))
        keys = keys or [Key(self.cell(), place % self.colours + 1) for place in range(self.keys)]
        return Maze(n, n, self.colours, tuple(barriers), tuple(keys))


def shortcut(b: Builder) -> Maze:
    """Two fences make a long way round, and all the doors together cut it short."""
    upper = b.fence(b.side - 2, {b.side: []})
    return b.finish(upper + b.fence(b.side - 1, {1: [], b.side: b.palette}))


def nested_locks(b: Builder, levels: int) -> Maze:
    """Bands of rows, each holding the keys to the next; the last two rows hold the goal."""
    barriers, keys = [], []
    bottoms = [(b.side - 2) * level // levels for level in range(levels + 1)]
    for level in range(levels):
        colours = b.palette[level::levels]
        barriers += b.fence(bottoms[level + 1], {b.dice.between(1, b.side): colours})
        keys += [Key(b.cell(bottoms[level] + 1, bottoms[level + 1]), c) for c in [*colours] * (b.keys // b.colours)]
    return b.finish(barriers, keys=keys)


MIX: dict[str, Callable[[Builder], Maze]] = {
    "open": lambda b: b.finish([]),
    "goal sealed": lambda b: b.finish(b.gate([WALL], [WALL]), doors=0.1),
    "goal behind all doors, 50 keys": lambda b: b.finish(b.gate(b.palette, [WALL])),
    "goal behind all doors, 10 keys": lambda b: b.finish(b.gate(b.palette, [WALL]), keys=b.one_key_a_colour()),
}

HARDER: dict[str, Callable[[Builder], Maze]] = {
    "doors scattered among walls": lambda b: b.finish([], doors=0.5),
    "scattered doors, goal behind two": lambda b: b.finish(b.gate(b.palette[:2], [WALL]), doors=0.5),
    "scattered doors, goal behind all, 50 keys": lambda b: b.finish(b.gate(b.palette, [WALL]), doors=0.5),
    "scattered doors, goal behind all, 10 keys": lambda b: b.finish(
        b.gate(b.palette, [WALL]), 0.5, b.one_key_a_colour()
    ),
    "two ways in, 50 keys": lambda b: b.finish(b.gate(b.palette[::2], b.palette[1::2])),
    "two ways in, 10 keys": lambda b: b.finish(b.gate(b.palette[::2], b.palette[1::2]), keys=b.one_key_a_colour()),
    "a shortcut behind all doors": shortcut,
    "nested locks, 2 levels": lambda b: nested_locks(b, 2),
    "nested locks, 5 levels": lambda b: nested_locks(b, 5),
}
