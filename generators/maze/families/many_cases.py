"""Files of several cases, which expose whatever a solution leaves behind."""

from __future__ import annotations

from dataclasses import replace

from generators.dice import Dice
from generators.maze.families.craft import (
    doors_of,
    family,
    free_cells,
    ordinary_palette,
    small_shape,
    walls_of,
    without,
)
from generators.maze.grid import edges, with_barriers, with_keys
from generators.maze.puzzle import puzzle
from reference.maze.case import WALL, Barrier, Cell, Key, Maze
from reference.maze.fast import least_time
from reference.maze.limits import Limits


@family()
def leftover(dice: Dice, limits: Limits, kind: str, side: str) -> list[Maze] | None:
    """Two cases that differ in one "wall", "door" or "key", in the last "row" or "column". It changes the answer."""
    if limits.max_cases < 2:
        return None
    maze = puzzle(dice, limits, *small_shape(dice, limits), ordinary_palette(dice, limits, 2))
    axis = 0 if side == "row" else 1

    def on_side(*cells: Cell) -> bool:
        return all(cell[axis] == maze.goal[axis] for cell in cells)

    if kind == "key":
        spots = [cell for cell in free_cells(maze) if on_side(cell)]
        if not spots or not maze.keys:
            return None
        before = with_keys(maze, [*maze.keys, Key(dice.pick(spots), dice.pick(maze.keys).colour)])
    else:
        listed = {record.edge for record in maze.barriers}
        sides = [edge for edge in edges(maze.rows, maze.columns) if on_side(*edge) and edge not in listed]
        if not sides or (kind == "door" and not maze.colours):
            return None
        colour = WALL if kind == "wall" else dice.between(1, maze.colours)
        before = with_barriers(maze, [*maze.barriers, Barrier(*dice.pick(sides), colour)])
    return [before, maze] if least_time(before) != least_time(maze) else None


@family(attempts=20)
def full_file(dice: Dice, limits: Limits, sizes: str) -> list[Maze] | None:
    """As many cases as allowed, of the "same", "growing", "shrinking" or "any" sizes, some with an empty list."""
    if limits.max_cases < 2:
        return None
    shapes = [small_shape(dice, limits, 3, 9) for _ in range(limits.max_cases)]
    if sizes == "same":
        shapes = [small_shape(dice, limits)] * limits.max_cases
    elif sizes != "any":
        shapes.sort(key=sum, reverse=sizes == "shrinking")
    mazes = []
    for place, (rows, columns) in enumerate(shapes):
        palette = ordinary_palette(dice, limits, dice.between(2, 4))
        maze = puzzle(dice, limits, rows, columns, palette, gaps=dice.pick((0.0, 0.1)))
        mazes.append(_stripped(dice, maze, place // 2) if place % 2 else maze)
    return list(dict.fromkeys(mazes))


def _stripped(dice: Dice, maze: Maze, turn: int) -> Maze:
    """By turns: a key short, no records, P = 0, no keys, no walls."""
    return (
        without(maze, dice.pick(maze.keys)) if maze.keys else maze,
        with_barriers(maze, ()),
        replace(maze, colours=0, barriers=tuple(walls_of(maze)), keys=()),
        with_keys(maze, ()),
        with_barriers(maze, doors_of(maze)),
    )[turn % 5]
