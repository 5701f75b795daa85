"""Smaller versions of a maze, the biggest cuts first. Each is lighter than the maze, so shrinking always ends."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import TypeVar

from generators.maze.grid import (
    Edge,
    cells,
    colours_used,
    edges,
    fits,
    recoloured,
    transposed,
    with_barriers,
    with_keys,
)
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze
from reference.maze.limits import Limits

T = TypeVar("T")

FEW_LINES = 14
"""Up to so many records and keys, changes of two things at once are few enough to try."""


def reductions(maze: Maze, limits: Limits) -> Iterator[Maze]:
    seen, heaviest = {maze}, weight(maze)
    for candidate in _candidates(maze):
        if candidate not in seen and fits(candidate, limits) and weight(candidate) < heaviest:
            seen.add(candidate)
            yield candidate


def weight(maze: Maze) -> tuple[int, ...]:
    """Orders mazes by how hard they are to trace by hand."""
    return (
        5 * len(maze.barriers) + 3 * len(maze.keys),
        maze.rows * maze.columns,
        maze.colours,
        sum(barrier.colour for barrier in maze.barriers) + sum(key.colour for key in maze.keys),
        sum(sum(a) + sum(b) + (a > b) for a, b, _ in maze.barriers) + sum(sum(key.cell) for key in maze.keys),
        maze.rows,
    )


def _candidates(maze: Maze) -> Iterator[Maze]:
    yield Maze(maze.rows, maze.columns, 0)
    yield from _compact_colours(maze)
    for parts in (1, 2, 4, 8):
        yield from _without_a_part(maze, parts)
    yield from _without_a_colour(maze)
    longest = max(maze.rows, maze.columns, len(maze.barriers), len(maze.keys))
    for power in range(4, longest.bit_length() + 1):
        yield from _without_a_part(maze, 2**power)
    yield from _other_colours(maze)
    yield with_barriers(maze, [Barrier(*barrier.edge, barrier.colour) for barrier in maze.barriers])
    yield transposed(maze)
    yield from _nudged(maze)
    if len(maze.barriers) + len(maze.keys) <= FEW_LINES:
        yield from _two_changes(maze)


def _without_a_part(maze: Maze, parts: int) -> Iterator[Maze]:
    """With one of so many equal parts of the rows, the columns, the records or the keys gone."""
    for first, stop in _spans(maze.rows, parts):
        yield from _without_rows(maze, first + 1, stop)
    for first, stop in _spans(maze.columns, parts):
        yield from map(transposed, _without_rows(transposed(maze), first + 1, stop))
    for first, stop in _spans(len(maze.barriers), parts):
        yield with_barriers(maze, maze.barriers[:first] + maze.barriers[stop:])
    for first, stop in _spans(len(maze.keys), parts):
        yield with_keys(maze, maze.keys[:first] + maze.keys[stop:])


def _spans(length: int, parts: int) -> list[tuple[int, int]]:
    if parts >= 2 * length:  # Single items were already tried.
        return []
    parts = min(parts, length)
    return [(length * part // parts, length * (part + 1) // parts) for part in reversed(range(parts))]


def _without_rows(maze: Maze, first: int, last: int) -> Iterator[Maze]:
    """The rows' contents are dropped, or else their keys are pushed into the row above or below."""
    count = last - first + 1
    if count == maze.rows:
        first, count = 2, count - 1

    def kept(cell: Cell) -> bool:
        return not first <= cell[0] <= last

    for into in (first - 1, first):
        if count and 1 <= into <= maze.rows - count:

            def moved(cell: Cell, into: int = into) -> Cell:
                row, column = cell
                return (row if row < first else row - count if row > last else into, column)

            barriers = tuple(
                Barrier(moved(a), moved(b), colour)
                for a, b, colour in maze.barriers
                if moved(a) != moved(b) and (kept(a) or kept(b))
            )
            keys = tuple(Key(moved(cell), colour) for cell, colour in maze.keys)
            yield Maze(maze.rows - count, maze.columns, maze.colours, barriers, keys)


def _compact_colours(maze: Maze) -> Iterator[Maze]:
    used = colours_used(maze)
    yield recoloured(maze, len(used), lambda colour: used.index(colour) + 1)
    yield replace(maze, colours=max(used, default=0))


def _without_a_colour(maze: Maze) -> Iterator[Maze]:
    """A colour's keys go, and its doors either open or become walls."""
    for gone in colours_used(maze):
        keys = tuple(key for key in maze.keys if key.colour != gone)
        opened = tuple(barrier for barrier in maze.barriers if barrier.colour != gone)
        walled = tuple(Barrier(a, b, WALL if colour == gone else colour) for a, b, colour in maze.barriers)
        yield replace(maze, barriers=opened, keys=keys)
        yield replace(maze, barriers=walled, keys=keys)


def _other_colours(maze: Maze) -> Iterator[Maze]:
    used = colours_used(maze)
    for old in reversed(used):
        for new in range(1, old):
            yield _renamed(maze, old, new, maze.colours)
    if maze.colours > 1:
        yield _renamed(maze, maze.colours, maze.colours - 1, maze.colours - 1)


def _renamed(maze: Maze, old: int, new: int, colours: int) -> Maze:
    return recoloured(maze, colours, lambda colour: new if colour == old else colour)


def _nudged(maze: Maze) -> Iterator[Maze]:
    """One key or one record is made plainer, or moved towards the start."""
    for place, ((row, column), colour) in enumerate(maze.keys):
        for cell in (START, (row - 1, column), (row, column - 1)):
            if min(cell) >= 1:
                yield with_keys(maze, _put(maze.keys, place, Key(cell, colour)))
    for place, barrier in enumerate(maze.barriers):
        a, b, colour = barrier
        plainer = [Barrier(a, b, WALL), Barrier(*barrier.edge, colour)]
        plainer += [Barrier((a[0] - x, a[1] - y), (b[0] - x, b[1] - y), colour) for x, y in ((1, 0), (0, 1))]
        for other in plainer:
            if min(other.a + other.b) >= 1:
                yield with_barriers(maze, _put(maze.barriers, place, other))


def _two_changes(maze: Maze) -> Iterator[Maze]:
    """Ways out of a case in which every single line matters: drop two, or drop one and move another."""
    for pair in combinations(range(len(maze.barriers)), 2):
        yield with_barriers(maze, [barrier for place, barrier in enumerate(maze.barriers) if place not in pair])
    for barrier, key in product(range(len(maze.barriers)), range(len(maze.keys))):
        yield replace(maze, barriers=_put(maze.barriers, barrier), keys=_put(maze.keys, key))
    yield from _afresh(maze)


def _afresh(maze: Maze) -> Iterator[Maze]:
    """What one edge holds and what one cell holds, laid out anew in two or four cells, perhaps with a wall."""
    on_edge: dict[Edge, tuple[tuple[int, bool], ...]] = {}
    for barrier in maze.barriers:
        on_edge[barrier.edge] = (*on_edge.get(barrier.edge, ()), (barrier.colour, barrier.a > barrier.b))
    stacks = dict.fromkeys(tuple(key.colour for key in maze.keys if key.cell == cell) for cell, _ in maze.keys)
    for (rows, columns), walls in (((1, 2), 0), ((2, 1), 0), ((2, 2), 0), ((2, 2), 1)):
        for listed, stack in product(dict.fromkeys(on_edge.values()), stacks or [()]):
            for (edge, *walled), cell in product(permutations(edges(rows, columns), 1 + walls), cells(rows, columns)):
                records = [Barrier(edge[turned], edge[not turned], colour) for colour, turned in listed]
                records += [Barrier(*other, WALL) for other in walled]
                yield Maze(rows, columns, maze.colours, tuple(records), tuple(Key(cell, colour) for colour in stack))


def _put(items: tuple[T, ...], place: int, *instead: T) -> tuple[T, ...]:
    return (*items[:place], *instead, *items[place + 1 :])
