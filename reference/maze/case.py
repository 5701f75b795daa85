"""A maze, and its text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from reference.maze.limits import CEILINGS, Limits
from reference.maze.reader import NUMBERS, Lines, Words

Cell = tuple[int, int]
"""(row, column), both counted from 1."""

START: Cell = (1, 1)
WALL = 0


class Barrier(NamedTuple):
    """A wall (colour 0) or a door between two neighbouring cells."""

    a: Cell
    b: Cell
    colour: int

    @property
    def edge(self) -> tuple[Cell, Cell]:
        """The two cells, the upper or left one first."""
        return (self.a, self.b) if self.a < self.b else (self.b, self.a)


class Key(NamedTuple):
    cell: Cell
    colour: int


@dataclass(frozen=True)
class Maze:
    rows: int
    columns: int
    colours: int
    barriers: tuple[Barrier, ...] = ()
    keys: tuple[Key, ...] = ()

    @property
    def goal(self) -> Cell:
        return (self.rows, self.columns)


def format_mazes(mazes: Iterable[Maze]) -> str:
    lines = []
    for maze in mazes:
        lines.append(f"{maze.rows} {maze.columns} {maze.colours}\n{len(maze.barriers)}\n")
        lines += [f"{x1} {y1} {x2} {y2} {colour}\n" for (x1, y1), (x2, y2), colour in maze.barriers]
        lines.append(f"{len(maze.keys)}\n")
        lines += [f"{x} {y} {colour}\n" for (x, y), colour in maze.keys]
    return "".join(lines)


def parse(text: str) -> list[Maze]:
    """Any number of mazes, in any spacing, of any size that the solvers can serve."""
    try:
        return _skim(text)
    except (LookupError, StopIteration, ValueError):
        pass
    # Where the text is laid out in lines, reading it so blames the one that lacks a number, not a later one.
    in_lines = len(text.lstrip().partition("\n")[0].split()) == 3
    reader = Lines(text) if in_lines else Words(text)
    mazes = []
    while not reader.at_end():
        mazes.append(read_maze(reader, CEILINGS))
    return mazes


def _skim(text: str) -> list[Maze]:
    """Reads what `read_maze` does, several times as fast, but cannot say what is wrong. The fuzzer lives on this."""
    numbers = map(NUMBERS.__getitem__, text.split())
    records, triples = zip(*[numbers] * 5), zip(*[numbers] * 3)
    mazes = []
    for n in numbers:
        m, p, k = next(triples)
        barriers = [
            Barrier((x1, y1), (x2, y2), g)
            for x1, y1, x2, y2, g in islice(records, k)
            if 0 < x1 <= n and 0 < x2 <= n and 0 < y1 <= m and 0 < y2 <= m and g <= p
            if abs(x1 - x2) + abs(y1 - y2) == 1
        ]
        s = next(numbers)
        keys = [Key((x, y), q) for x, y, q in islice(triples, s) if 0 < x <= n and 0 < y <= m and 0 < q <= p]
        fits = 0 < n <= CEILINGS.max_rows and 0 < m <= CEILINGS.max_columns and p <= CEILINGS.max_colours
        if not (fits and len(barriers) == k <= CEILINGS.max_records and len(keys) == s <= CEILINGS.max_keys):
            raise ValueError("not a legal maze")
        mazes.append(Maze(n, m, p, tuple(barriers), tuple(keys)))
    return mazes


def read_maze(reader: Words, limits: Limits) -> Maze:
    reader.begin("N M P")
    rows = reader.number("N", 1, limits.max_rows)
    columns = reader.number("M", 1, limits.max_columns)
    colours = reader.number("P", 0, limits.max_colours)
    barriers = _read_barriers(reader, rows, columns, colours, limits)
    return Maze(rows, columns, colours, barriers, _read_keys(reader, rows, columns, colours, limits))


def _read_barriers(reader: Words, rows: int, columns: int, colours: int, limits: Limits) -> tuple[Barrier, ...]:
    number = reader.number
    barriers = []
    listed = set()
    reader.begin("K")
    for _ in range(number("K", 0, limits.max_records)):
        reader.begin("x1 y1 x2 y2 g")
        a = x1, y1 = number("x1", 1, rows, "N"), number("y1", 1, columns, "M")
        b = x2, y2 = number("x2", 1, rows, "N"), number("y2", 1, columns, "M")
        if abs(x1 - x2) + abs(y1 - y2) != 1:
            raise reader.error(f"the cells are {a} and {b}, but must be neighbours: |x1-x2| + |y1-y2| = 1")
        barrier = Barrier(a, b, number("g", 0, colours, "P"))
        if not limits.repeated_edges:
            if barrier.edge in listed:
                raise reader.error(f"the edge between {a} and {b} is listed again, but may be listed only once")
            listed.add(barrier.edge)
        barriers.append(barrier)
    return tuple(barriers)


def _read_keys(reader: Words, rows: int, columns: int, colours: int, limits: Limits) -> tuple[Key, ...]:
    number = reader.number
    reader.begin("S")
    count = number("S", 0, limits.max_keys)
    if count and not colours:
        raise reader.error(f"S is {count}, but must be 0 when P is 0, since a key needs a colour")
    keys = []
    for _ in range(count):
        reader.begin("x y q")
        keys.append(Key((number("x", 1, rows, "N"), number("y", 1, columns, "M")), number("q", 1, colours, "P")))
    return tuple(keys)
