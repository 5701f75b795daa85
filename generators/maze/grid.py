"""Cells, edges, and what the bounds of a variant allow."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from reference.maze.case import Barrier, Cell, Key, Maze
from reference.maze.limits import Limits

Edge = tuple[Cell, Cell]


@lru_cache(maxsize=256)
def cells(rows: int, columns: int) -> tuple[Cell, ...]:
    return tuple((row, column) for row in range(1, rows + 1) for column in range(1, columns + 1))


@lru_cache(maxsize=256)
def edges(rows: int, columns: int) -> tuple[Edge, ...]:
    """Each with its upper or left cell first."""
    return tuple(
        ((row, column), other)
        for row, column in cells(rows, columns)
        for other in ((row, column + 1), (row + 1, column))
        if other[0] <= rows and other[1] <= columns
    )


def fits(maze: Maze, limits: Limits) -> bool:
    """Whether a well-formed maze keeps to the bounds and promises."""
    return (
        maze.rows <= limits.max_rows
        and maze.columns <= limits.max_columns
        and maze.colours <= limits.max_colours
        and len(maze.barriers) <= limits.max_records
        and len(maze.keys) <= limits.max_keys
        and (limits.repeated_edges or len({barrier.edge for barrier in maze.barriers}) == len(maze.barriers))
    )


def with_barriers(maze: Maze, barriers: tuple[Barrier, ...] | list[Barrier]) -> Maze:
    return Maze(maze.rows, maze.columns, maze.colours, tuple(barriers), maze.keys)


def with_keys(maze: Maze, keys: tuple[Key, ...] | list[Key]) -> Maze:
    return Maze(maze.rows, maze.columns, maze.colours, maze.barriers, tuple(keys))


def flipped(barrier: Barrier) -> Barrier:
    return Barrier(barrier.b, barrier.a, barrier.colour)


def transposed(maze: Maze) -> Maze:
    barriers = tuple(Barrier((a[1], a[0]), (b[1], b[0]), colour) for a, b, colour in maze.barriers)
    keys = tuple(Key((cell[1], cell[0]), colour) for cell, colour in maze.keys)
    return Maze(maze.columns, maze.rows, maze.colours, barriers, keys)


def recoloured(maze: Maze, colours: int, new: Callable[[int], int]) -> Maze:
    """With P = `colours`, and every door and key in its new colour."""
    barriers = tuple(Barrier(a, b, colour and new(colour)) for a, b, colour in maze.barriers)
    keys = tuple(Key(cell, new(colour)) for cell, colour in maze.keys)
    return Maze(maze.rows, maze.columns, colours, barriers, keys)


def colours_used(maze: Maze) -> list[int]:
    return sorted(({barrier.colour for barrier in maze.barriers} | {key.colour for key in maze.keys}) - {0})


def straight_time(maze: Maze) -> int:
    """The answer if nothing were in the way."""
    return maze.rows + maze.columns - 2
