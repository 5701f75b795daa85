"""Mazes in which a search goes wrong if picking up a key takes any time, or any place in its queue."""

from __future__ import annotations

from itertools import pairwise

from generators.dice import Dice
from generators.maze.families.craft import family, ordinary_palette, small_shape
from generators.maze.grid import Edge, edges, transposed
from reference.maze.case import WALL, Barrier, Cell, Key, Maze
from reference.maze.limits import Limits


@family(attempts=40)
def two_lanes(dice: Dice, limits: Limits, colours: int, shorter: str, longer: str) -> Maze | None:
    """Two lanes lead to the goal, one two steps longer than the other, and they differ in their pickups.

    A lane is "bare", or has a door of each colour, with the keys "spread" over its cells or "stacked" on one.
    """
    upright = dice.chance(0.5)
    frame = limits._replace(max_rows=limits.max_columns, max_columns=limits.max_rows) if upright else limits
    rows, columns = small_shape(dice, frame, 4 + colours // 2, 6 + colours // 2)
    palette = ordinary_palette(dice, limits, min(colours, max(rows + columns - 3, 0)))
    if min(rows, columns) < 4 or len(palette) < 3:
        return None
    bump = dice.between(2, columns - 2)
    short = [(1, column) for column in range(1, columns)] + [(row, columns) for row in range(1, rows + 1)]
    long = [(row, 1) for row in range(1, rows)] + [(rows, column) for column in range(1, bump + 1)]
    long += [(rows - 1, bump), (rows - 1, bump + 1)] + [(rows, column) for column in range(bump + 1, columns + 1)]

    keys: list[Key] = []
    doors: dict[Edge, int] = {}
    for lane, kind in ((short, shorter), (long, longer)):
        if kind != "bare":
            places = sorted(dice.sample(range(1, len(lane) - 1), len(palette)))
            for place, colour in zip(places, dice.shuffled(palette), strict=True):
                keys.append(Key(lane[places[0] if kind == "stacked" else place], colour))
                doors[_edge(lane[place], lane[place + 1])] = colour
    steps = {_edge(*step) for lane in (short, long) for step in pairwise(lane)}
    inside = {*short, *long}
    barriers = [Barrier(*edge, colour) for edge, colour in doors.items()]
    barriers += [Barrier(*e, WALL) for e in edges(rows, columns) if e not in steps and inside.intersection(e)]
    maze = Maze(rows, columns, max(palette), tuple(dice.shuffled(barriers)), tuple(dice.shuffled(keys)))
    return transposed(maze) if upright else maze


def _edge(one: Cell, other: Cell) -> Edge:
    return min(one, other), max(one, other)
