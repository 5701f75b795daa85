"""Mazes at the bounds. The answer depends on each bound that a maze reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from generators.dice import Dice
from generators.maze.extremes import pendulum, spots_near, vault
from generators.maze.families.craft import (
    ORDINARY_COLOURS,
    doors_of,
    each_matters,
    family,
    free_cells,
    ordinary_palette,
    small_shape,
    walls_of,
    without,
)
from generators.maze.grid import Edge, cells, edges, straight_time, transposed, with_barriers, with_keys
from generators.maze.puzzle import puzzle
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze
from reference.maze.fast import least_time, shortest_route
from reference.maze.limits import Limits

Line = TypeVar("Line", Barrier, Key)

FEW_COLOURS = 4
"""With so many, the largest grid has few enough states for a slow language."""


@family("doors-ignored", attempts=40)
def rooms(dice: Dice, limits: Limits, height: float, width: float) -> Maze:
    """Rooms, doors and keys on these shares of the largest height and width."""
    rows, columns = _share(limits.max_rows, height), _share(limits.max_columns, width)
    return puzzle(dice, limits, rows, columns, ordinary_palette(dice, limits, FEW_COLOURS))


@family(attempts=1)
def longest_walk(dice: Dice, limits: Limits, upright: bool, every_colour: bool = False) -> Maze | None:
    """The longest corridor that the records can build, walked once for each colour."""
    top = limits.max_colours if every_colour else min(limits.max_colours, ORDINARY_COLOURS)
    rows, columns = (limits.max_columns, limits.max_rows) if upright else (limits.max_rows, limits.max_columns)
    maze = pendulum(dice, limits, rows, columns, dice.shuffled(range(1, top + 1)))
    return (transposed(maze) if upright else maze) if maze.keys else None


@family("doors-ignored", attempts=5)
def far_corners(dice: Dice, limits: Limits) -> Maze | None:
    """Keys lie in the two other corners, and doors on the last edges of the last row and the last column."""
    rows, columns = limits.max_rows, limits.max_columns
    palette = ordinary_palette(dice, limits, 3)
    if len(palette) < 3 or min(rows, columns) < 3:
        return None
    first, second, third = palette
    left, above = (rows, columns - 1), (rows - 1, columns)
    niche, blocked = (left, above) if dice.chance(0.5) else (above, left)
    doors = [Barrier(edge[0], edge[1], first) for edge in edges(rows, columns) if (1, columns) in edge]
    doors += [Barrier(a, b, second) for a, b in edges(rows, columns) if niche in (a, b) and b != (rows, columns)]
    doors += [Barrier(niche, (rows, columns), WALL), Barrier(blocked, (rows, columns), third)]
    keys = (Key((rows, 1), first), Key((1, columns), second), Key(niche, third))
    maze = Maze(rows, columns, max(palette), tuple(dice.shuffled(doors)), keys)
    return maze if least_time(maze) is not None else None


@family(attempts=20)
def full_lists(dice: Dice, limits: Limits, last: str, filler: str = "wall") -> Maze | None:
    """K and S are at their bounds, and the first and last line of each list matter.

    The `last` record is a "wall" or a "door". With `filler` "door", doors that have no key stand for all walls.
    """
    palette = ordinary_palette(dice, limits, FEW_COLOURS + 1)
    spare = palette.pop() if len(palette) > 1 else None
    keyless = palette.pop() if filler == "door" and len(palette) > 1 else WALL
    maze = puzzle(dice, limits, limits.max_rows, limits.max_columns, palette, chained=1.0)
    maze = replace(maze, colours=max(maze.colours, spare or 0, keyless))
    filled = with_full_lists(dice, limits, maze, spare, last)
    return filled and with_barriers(filled, [Barrier(a, b, colour or keyless) for a, b, colour in filled.barriers])


@family(attempts=20)
def full_of_walls(dice: Dice, limits: Limits) -> Maze | None:
    """P = 0 and K is at its bound. The first and the last wall matter."""
    maze = puzzle(dice, limits, _share(limits.max_rows, 0.5, 10), _share(limits.max_columns, 0.5, 10), ())
    return with_full_lists(dice, limits, maze, None, "wall")


@family("first-key-a-colour", attempts=20)
def one_good_key(dice: Dice, limits: Limits) -> Maze | None:
    """S is at its bound, all keys have one colour, and only the last lies on the best route."""
    maze = puzzle(dice, limits, *small_shape(dice, limits, 12, 14), ordinary_palette(dice, limits, 1))
    if not maze.keys:
        return None
    colour = maze.keys[0].colour
    direct = set(shortest_route(without(maze, doors_of(maze)[0])) or [])
    beside = [cell for edge in edges(maze.rows, maze.columns) if direct.intersection(edge) for cell in edge]
    best = Key(dice.pick(beside), colour)
    answer = least_time(with_keys(maze, [best]))
    if answer is None or best.cell in direct:
        return None
    spots = dice.shuffled(cell for cell in cells(maze.rows, maze.columns) if cell not in direct)
    worse = (key for cell in spots if (least_time(with_keys(maze, [key := Key(cell, colour)])) or 1 << 30) > answer)
    spares = [key for _, key in zip(range(limits.max_keys - 1), worse, strict=False)]
    return with_keys(maze, [*spares, best]) if len(spares) >= min(limits.max_keys - 1, len(spots) * 2 // 3) else None


@family(attempts=1)
def most_states(dice: Dice, limits: Limits, keys: Sequence[str], sealed: bool = False) -> list[Maze] | None:
    """A case for each entry of `keys`. Nearly every cell is visited with every set of keys before the goal is.

    Keys at the "start" give the most states. Three sets on the "diagonal" that is equally far from the start give the
    longest queue. `sealed` has two walls at the goal and nothing else, so the search runs dry.
    """
    rows, columns = limits.max_rows, limits.max_columns
    mazes = []
    for place in keys[: limits.max_cases]:
        diagonal = [(round(rows * share), columns + 1 - round(columns * share)) for share in (0.5, 0.2, 0.82)]
        centres = [START] if place == "start" else diagonal[: max(limits.max_keys // max(limits.max_colours, 1), 1)]
        spots = [cell for centre in centres for cell in spots_near(dice, rows, columns, centre, limits.max_colours)]
        maze = vault(dice, limits, rows, columns, dice.shuffled(range(1, limits.max_colours + 1)), spots)
        if sealed:
            maze = with_barriers(
                maze, [Barrier(*record.edge, WALL) for record in maze.barriers if record.b == maze.goal]
            )
        mazes.append(maze)
    return mazes if mazes[0].keys else None


def with_full_lists(dice: Dice, limits: Limits, maze: Maze, spare: int | None, last: str) -> Maze | None:
    """Adds harmless records and keys of the spare colour up to the bounds, then ends each list on what matters."""
    route = shortest_route(maze) or []
    added = _harmless_records(dice, maze, route)[: limits.max_records - len(maze.barriers)]
    spare_edges = len(edges(maze.rows, maze.columns)) - limits.max_records
    if len(maze.barriers) + len(added) < limits.max_records and spare_edges >= 1.5 * straight_time(maze):
        return None  # A shorter route would leave enough edges free.
    spares = [Key(cell, spare) for cell in dice.shuffled(free_cells(maze))] if spare else []
    full = replace(
        maze,
        barriers=tuple(dice.shuffled([*maze.barriers, *added])),
        keys=tuple(dice.shuffled([*maze.keys, *spares[: limits.max_keys - len(maze.keys)]])),
    )
    on_route = set(route)
    shortcuts = [wall for wall in walls_of(maze) if on_route.issuperset(wall.edge)]
    records = _ending_in(full, full.barriers, (doors_of(maze) if last == "door" else []) + dice.shuffled(shortcuts))
    keys = _ending_in(full, full.keys, list(maze.keys)) if maze.keys else ()
    return None if records is None or keys is None else replace(full, barriers=records, keys=keys)


def _harmless_records(dice: Dice, maze: Maze, route: list[Cell]) -> list[Barrier]:
    """A record for each free edge: walls off the route first, then doors on it whose key is already held."""
    keys = dict(maze.keys)
    held: list[int] = []
    crossed: dict[Edge, int | None] = {}
    for here, there in pairwise(route):
        held += [keys[here]] if here in keys else []
        crossed.setdefault((min(here, there), max(here, there)), dice.pick(held) if held else None)
    listed = {record.edge for record in maze.barriers}
    free = dice.shuffled(edge for edge in edges(maze.rows, maze.columns) if edge not in listed)
    walls = [Barrier(*edge, WALL) for edge in free if edge not in crossed]
    return walls + [Barrier(*edge, colour) for edge in free if (colour := crossed.get(edge))]


def _ending_in(maze: Maze, lines: tuple[Line, ...], candidates: list[Line]) -> tuple[Line, ...] | None:
    """The lines with the first candidate that matters last, and the next one first."""
    decisive = (line for line in candidates[:12] if each_matters(maze, [line]))
    last, first = next(decisive, None), next(decisive, None)
    if last is None:
        return None
    return tuple(sorted(lines, key=lambda line: (line == last) - (line == first)))


def _share(bound: int, share: float, least: int = 3) -> int:
    return min(bound, max(least, round(bound * share)))
