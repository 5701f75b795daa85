"""Every legal maze up to a tiny size, in every listing order, numbered from the smallest."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import perm
from typing import NamedTuple

from generators.maze.grid import cells, edges
from reference.maze.case import Barrier, Key, Maze
from reference.maze.limits import Limits

CELLS, COLOURS, RECORDS, KEYS = 4, 2, 2, 2


class Block(NamedTuple):
    """All mazes with these five numbers."""

    rows: int
    columns: int
    colours: int
    records: int
    keys: int


def count(limits: Limits) -> int:
    return sum(_count(block, limits) for block in _blocks(limits))


def noun(limits: Limits) -> str:
    return (
        f"mazes with N*M <= {min(CELLS, limits.max_rows * limits.max_columns)}, "
        f"P <= {min(COLOURS, limits.max_colours)}, K <= {min(RECORDS, limits.max_records)} "
        f"and S <= {min(KEYS, limits.max_keys)}"
    )


def covers_everything(limits: Limits) -> bool:
    return (
        limits.max_cases == 1
        and limits.max_rows * limits.max_columns <= CELLS
        and limits.max_colours <= COLOURS
        and limits.max_records <= RECORDS
        and limits.max_keys <= KEYS
    )


def between(start: int, stop: int, limits: Limits) -> Iterator[Maze]:
    first = 0
    for block in _blocks(limits):
        size = _count(block, limits)
        for number in range(max(start - first, 0), min(stop - first, size)):
            yield _numbered(block, number, limits)
        first += size


def _blocks(limits: Limits) -> list[Block]:
    blocks = map(
        Block._make,
        product(
            range(1, min(CELLS, limits.max_rows) + 1),
            range(1, min(CELLS, limits.max_columns) + 1),
            range(min(COLOURS, limits.max_colours) + 1),
            range(min(RECORDS, limits.max_records) + 1),
            range(min(KEYS, limits.max_keys) + 1),
        ),
    )
    return sorted(
        (block for block in blocks if block.rows * block.columns <= CELLS),
        key=lambda block: (5 * block.records + 3 * block.keys, block.rows * block.columns, block.colours),
    )


def _count(block: Block, limits: Limits) -> int:
    sides = len(edges(block.rows, block.columns))
    places: int = sides**block.records if limits.repeated_edges else perm(sides, block.records)
    kinds: int = (2 * (block.colours + 1)) ** block.records
    keys: int = (block.rows * block.columns * block.colours) ** block.keys
    return places * kinds * keys


def _numbered(block: Block, number: int, limits: Limits) -> Maze:
    """Reads the number as digits, one a choice."""

    def digit(base: int) -> int:
        nonlocal number
        number, value = divmod(number, base)
        return value

    sides, spots = list(edges(block.rows, block.columns)), cells(block.rows, block.columns)
    barriers = []
    for _ in range(block.records):
        place = digit(len(sides))
        a, b = sides[place] if limits.repeated_edges else sides.pop(place)
        colour = digit(block.colours + 1)
        barriers.append(Barrier(b, a, colour) if digit(2) else Barrier(a, b, colour))
    keys = tuple(Key(spots[digit(len(spots))], digit(block.colours) + 1) for _ in range(block.keys))
    return Maze(block.rows, block.columns, block.colours, tuple(barriers), keys)
