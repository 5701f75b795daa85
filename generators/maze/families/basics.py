"""Solvable mazes with no trap, and the maze whose start is its goal."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from generators.dice import Dice
from generators.maze.changes import inserted
from generators.maze.families.craft import (
    doors_of,
    each_matters,
    family,
    free_cells,
    ordinary_palette,
    small_puzzle,
    small_shape,
    solvable,
    walls_of,
)
from generators.maze.grid import edges, flipped, transposed, with_barriers, with_keys
from generators.maze.puzzle import puzzle
from reference.maze.case import START, Barrier, Key, Maze
from reference.maze.fast import shortest_route
from reference.maze.limits import Limits


@family()
def open_grid(dice: Dice, limits: Limits, rows: int, columns: int) -> Maze | None:
    """P, K and S are all 0."""
    maze = Maze(min(rows, limits.max_rows), min(columns, limits.max_columns), 0)
    return None if maze.goal == START else maze


@family("never-up", "never-left", "barriers-open-upwards", "barriers-open-leftwards")
def walls_only(dice: Dice, limits: Limits) -> Maze:
    """P = 0, and the way leads in all four directions."""
    return puzzle(dice, limits, *small_shape(dice, limits, 6, 9), ())


@family("keys-ignored", "doors-ignored", "walls-ignored")
def locked(dice: Dice, limits: Limits, colours: int = 1, gaps: float = 0.0) -> Maze | None:
    """Every door and every key matters."""
    maze = small_puzzle(dice, limits, colours, gaps)
    return maze if each_matters(maze, [*doors_of(maze), *maze.keys]) else None


@family("doors-ignored")
def door_on_the_way(dice: Dice, limits: Limits, heading: str, reverse: bool = False) -> Maze | None:
    """The way to the goal passes a door going "up" or "left". With `reverse`, the door's ends are reversed."""
    maze = puzzle(dice, limits, *small_shape(dice, limits, 5, 8), ())
    palette = ordinary_palette(dice, limits, 1)
    axis = 0 if heading == "up" else 1
    steps = [(b, a) for a, b in pairwise(shortest_route(maze) or []) if b[axis] < a[axis]]
    if not palette or not steps:
        return None
    door = Barrier(*dice.pick(steps), palette[0])
    records = inserted(dice, maze.barriers, flipped(door) if reverse else door)
    key = Key(dice.pick(free_cells(maze)), palette[0])
    return solvable(Maze(maze.rows, maze.columns, palette[0], records, (key,)))


@family("doors-ignored")
def key_at_the_end(dice: Dice, limits: Limits) -> Maze | None:
    """The goal holds a key of a colour found nowhere else."""
    palette = ordinary_palette(dice, limits, 3)
    if len(palette) < 2:
        return None
    maze = puzzle(dice, limits, *small_shape(dice, limits), palette[1:])
    return replace(maze, colours=max(palette), keys=inserted(dice, maze.keys, Key(maze.goal, palette[0])))


@family("doors-ignored")
def doors_without_keys(dice: Dice, limits: Limits) -> Maze | None:
    """S = 0, so the way leads around the doors."""
    maze = puzzle(dice, limits, *small_shape(dice, limits, 5, 7), ())
    palette = ordinary_palette(dice, limits, 3)
    if not palette:
        return None
    records = [Barrier(a, b, dice.pick([0, *palette])) for a, b, _ in walls_of(maze)]
    return solvable(replace(with_barriers(maze, records), colours=max(palette)))


@family("keys-ignored")
def single_line(dice: Dice, limits: Limits, upright: bool, length: int) -> Maze | None:
    """One row, or one column if `upright`, in which each key comes just in time."""
    length = min(length, limits.max_rows if upright else limits.max_columns)
    palette = ordinary_palette(dice, limits, min(length // 3, 4, limits.max_keys, limits.max_records))
    if not palette:
        return None
    gates = [*dice.sample(edges(1, length)[1:-1], len(palette) - 1), edges(1, length)[-1]]
    doors = [Barrier(*edge, colour) for edge, colour in zip(gates, palette, strict=True)]
    maze = with_keys(Maze(1, length, max(palette), tuple(doors)), [Key(door.a, door.colour) for door in doors])
    return transposed(maze) if upright else maze


@family()
def one_cell(dice: Dice, limits: Limits, colours: int, keys: int) -> Maze:
    """The answer is 0."""
    palette = ordinary_palette(dice, limits, colours)
    return Maze(1, 1, max(palette, default=0), (), tuple(Key(START, colour) for colour in palette[:keys]))
