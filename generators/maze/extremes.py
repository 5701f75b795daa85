"""Mazes at the bounds: the longest walk, the most states, and lists filled to their last place."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from generators.dice import Dice
from generators.maze.grid import cells, edges
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze
from reference.maze.limits import Limits


def pendulum(dice: Dice, limits: Limits, rows: int, columns: int, palette: Sequence[int]) -> Maze:
    """One winding corridor, with each key behind the door of the one before, at alternate ends.

    One end is a pocket in the first row and the other is the goal, so the whole corridor is walked once a colour.
    """
    count = min(len(palette), limits.max_keys, limits.max_records, 2 * (columns - 2) - 1)
    lines = min(rows - 1, (limits.max_records - count) // max(columns - 1, 1))
    lines -= 1 - lines % 2  # With an odd number, the last lane runs towards the goal.
    if count < 1 or lines < 1:
        return Maze(rows, columns, max(palette, default=0))
    inner = dice.sample(range(2, rows - 1), lines - 2) if lines > 1 else []
    walled_rows = sorted({1, rows - 1 if lines > 1 else 1, *inner})
    barriers = [
        Barrier((row, column), (row + 1, column), WALL)
        for turn, row in enumerate(walled_rows)
        for column in range(1, columns + 1)
        if column != (columns if turn % 2 else 1)
    ]
    # Going back from the goal, each end gives up its farthest free cell to a key, and a door shuts it in.
    ends = [[(row, column) for column in range(1, columns + 1)] for row in (rows, 1)]
    keys = []
    for turn, colour in enumerate(palette[:count]):
        end = ends[turn % 2]
        shut_in = end.pop()
        barriers.append(Barrier(end[-1], shut_in, colour))
        keys.append(Key(ends[1 - turn % 2][-1], colour))
    return Maze(rows, columns, max(palette), tuple(dice.shuffled(barriers)), tuple(dice.shuffled(keys)))


def vault(dice: Dice, limits: Limits, rows: int, columns: int, palette: Sequence[int], spots: Sequence[Cell]) -> Maze:
    """An open floor with keys on the spots, colour after colour, and a door of each colour before the goal.

    Keys can be taken in any order, and only a walker who has them all gets through.
    """
    approach = _approach(rows, columns)
    count = min(len(palette), limits.max_keys, (limits.max_records + 1) // 2, len(approach) - 1)
    corridor = approach[: count + 1]
    spots = [cell for cell in dict.fromkeys(spots) if cell != START and cell not in corridor[:-1]][: limits.max_keys]
    if count < 1 or len(spots) < count:
        return Maze(rows, columns, max(palette, default=0))
    doors = {(min(pair), max(pair)): colour for pair, colour in zip(pairwise(corridor), palette, strict=False)}
    inside = set(corridor[:-1])
    sides = [edge for edge in edges(rows, columns) if not inside.isdisjoint(edge)]
    barriers = [Barrier(*edge, doors.get(edge, WALL)) for edge in sides][: limits.max_records]
    order = dice.shuffled(palette[:count])
    keys = [Key(cell, order[place % count]) for place, cell in enumerate(spots)]
    return Maze(rows, columns, max(palette), tuple(dice.shuffled(barriers)), tuple(dice.shuffled(keys)))


def _approach(rows: int, columns: int) -> list[Cell]:
    """Cells back from the goal: along the last row, turning into the row above before the first column."""
    last = [(rows, column) for column in range(columns, 1, -1)]
    return last + [(rows - 1, column) for column in range(2, columns) if rows > 2]


def spots_near(dice: Dice, rows: int, columns: int, centre: Cell, count: int) -> list[Cell]:
    """Cells around the centre, no two of them neighbours, so that any can be taken without the others."""
    apart = dice.shuffled(cell for cell in cells(rows, columns) if (cell[0] + 2 * cell[1]) % 3 == 1)
    return sorted(apart, key=lambda cell: abs(cell[0] - centre[0]) + abs(cell[1] - centre[1]))[:count]
