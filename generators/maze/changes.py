"""Small random changes to a maze. Each keeps it well formed; `changed` also keeps it within the bounds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from generators.dice import Dice
from generators.maze.grid import cells, edges, fits, flipped, recoloured, transposed, with_barriers, with_keys
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze
from reference.maze.limits import Limits

T = TypeVar("T")
Change = Callable[[Dice, Maze], Maze | None]
"""None when the maze has nothing to change in that way."""


def changed(dice: Dice, maze: Maze, limits: Limits, changes: Sequence[Change]) -> Maze:
    """The maze after one of the changes, or as it was if none seems to apply."""
    for _ in range(12):
        result = dice.pick(changes)(dice, maze)
        if result is not None and fits(result, limits):
            return result
    return maze


def inserted(dice: Dice, items: tuple[T, ...], item: T) -> tuple[T, ...]:
    place = dice.between(0, len(items))
    return (*items[:place], item, *items[place:])


def _taken(dice: Dice, items: tuple[T, ...]) -> tuple[T, tuple[T, ...]]:
    place = dice.between(0, len(items) - 1)
    return items[place], items[:place] + items[place + 1 :]


def _any_cell(dice: Dice, maze: Maze) -> Cell:
    return dice.pick(cells(maze.rows, maze.columns))


def add_barrier(dice: Dice, maze: Maze) -> Maze | None:
    if maze.goal == START:
        return None
    barrier = Barrier(*dice.pick(edges(maze.rows, maze.columns)), dice.between(0, maze.colours))
    return with_barriers(maze, inserted(dice, maze.barriers, barrier))


def drop_barrier(dice: Dice, maze: Maze) -> Maze | None:
    return with_barriers(maze, _taken(dice, maze.barriers)[1]) if maze.barriers else None


def repaint_barrier(dice: Dice, maze: Maze) -> Maze | None:
    if not maze.barriers:
        return None
    (a, b, _), others = _taken(dice, maze.barriers)
    return with_barriers(maze, inserted(dice, others, Barrier(a, b, dice.between(0, maze.colours))))


def reverse_ends(dice: Dice, maze: Maze) -> Maze | None:
    return with_barriers(maze, [flipped(barrier) if dice.chance(0.5) else barrier for barrier in maze.barriers])


def repeat_edge(dice: Dice, maze: Maze) -> Maze | None:
    if not maze.barriers:
        return None
    doors = [barrier for barrier in maze.barriers if barrier.colour != WALL]
    a, b, colour = dice.pick(doors if doors and dice.chance(0.6) else maze.barriers)
    if dice.chance(0.7):
        colour = dice.pick(maze.keys).colour if maze.keys and dice.chance(0.6) else dice.between(0, maze.colours)
    return with_barriers(maze, inserted(dice, maze.barriers, Barrier(a, b, colour)))


def add_key(dice: Dice, maze: Maze) -> Maze | None:
    if not maze.colours:
        return None
    return with_keys(maze, inserted(dice, maze.keys, Key(_any_cell(dice, maze), dice.between(1, maze.colours))))


def drop_key(dice: Dice, maze: Maze) -> Maze | None:
    return with_keys(maze, _taken(dice, maze.keys)[1]) if maze.keys else None


def move_key(dice: Dice, maze: Maze) -> Maze | None:
    return _key_moved(dice, maze, _any_cell(dice, maze))


def key_to_start(dice: Dice, maze: Maze) -> Maze | None:
    return _key_moved(dice, maze, START)


def _key_moved(dice: Dice, maze: Maze, cell: Cell) -> Maze | None:
    if not maze.keys:
        return None
    key, others = _taken(dice, maze.keys)
    return with_keys(maze, inserted(dice, others, Key(cell, key.colour)))


def stack_key(dice: Dice, maze: Maze) -> Maze | None:
    if not maze.keys:
        return None
    cell, colour = dice.pick(maze.keys)
    key = Key(cell, colour if dice.chance(0.3) else dice.between(1, maze.colours))
    return with_keys(maze, inserted(dice, maze.keys, key))


def swap_colours(dice: Dice, maze: Maze) -> Maze | None:
    if not maze.keys:
        return None
    one, other = dice.pick(maze.keys).colour, dice.between(1, maze.colours)
    swap = {one: other, other: one}
    return recoloured(maze, maze.colours, lambda colour: swap.get(colour, colour))


def grow(dice: Dice, maze: Maze) -> Maze | None:
    return replace(maze, **{(bound := dice.pick(("rows", "columns", "colours"))): getattr(maze, bound) + 1})


def transpose(dice: Dice, maze: Maze) -> Maze | None:
    return transposed(maze)


CHANGES: tuple[Change, ...] = (
    add_barrier,
    drop_barrier,
    repaint_barrier,
    reverse_ends,
    repeat_edge,
    add_key,
    drop_key,
    move_key,
    key_to_start,
    stack_key,
    swap_colours,
    grow,
    transpose,
)
