"""Mazes in which the search itself can go wrong: long walks back, orders of keys, and rival routes."""

from __future__ import annotations

from itertools import pairwise

from generators.dice import Dice
from generators.maze.changes import inserted
from generators.maze.extremes import pendulum
from generators.maze.families.craft import (
    doors_of,
    each_matters,
    family,
    free_cells,
    ordinary_palette,
    small_puzzle,
    small_shape,
    walls_of,
    without,
)
from generators.maze.grid import straight_time, transposed, with_barriers, with_keys
from generators.maze.puzzle import errands, puzzle
from reference.maze.case import WALL, Barrier, Key, Maze
from reference.maze.fast import least_time, shortest_route
from reference.maze.limits import Limits


@family("doors-ignored", "keys-spent")
def key_chain(dice: Dice, limits: Limits, colours: int, upright: bool) -> Maze:
    """Each key lies at the other end of the maze from its door."""
    frame = limits._replace(max_rows=limits.max_columns, max_columns=limits.max_rows) if upright else limits
    maze = pendulum(dice, limits, *small_shape(dice, frame, 7, 9), ordinary_palette(dice, limits, colours))
    return transposed(maze) if upright else maze


@family("nearest-key-first", "visited-by-key-count", "visited-by-any-key")
def key_order(dice: Dice, limits: Limits, colours: int) -> Maze:
    """All keys are in reach and all are needed, but the order matters."""
    maze = errands(dice, limits, *small_shape(dice, limits, 6, 9), ordinary_palette(dice, limits, colours))
    ends = {end for door in doors_of(maze) for end in door.edge}
    kept = [r for r in maze.barriers if r.colour != WALL or ends.intersection(r.edge) or dice.chance(0.7)]
    return with_barriers(maze, kept)


@family("doors-ignored")
def rival_routes(dice: Dice, limits: Limits, winner: str) -> Maze | None:
    """Fetching a key for the "door" and going "around" it differ by two steps, the least that they can."""
    maze = puzzle(dice, limits, *small_shape(dice, limits, 5, 8), ())
    palette = ordinary_palette(dice, limits, 1)
    if not palette or not maze.barriers:
        return None
    wall = dice.pick(walls_of(maze))
    around, through = least_time(maze), least_time(without(maze, wall))
    if around is None or through is None or around - through < 4:
        return None
    records = tuple(Barrier(*wall.edge, palette[0]) if record == wall else record for record in maze.barriers)
    route = shortest_route(maze) or []
    for cell in dice.shuffled(cell for cell in free_cells(maze) if cell not in route):
        if _time_through(maze, wall, Key(cell, palette[0])) == around + (-2 if winner == "door" else 2):
            return Maze(maze.rows, maze.columns, palette[0], records, (Key(cell, palette[0]),))
    return None


def _time_through(maze: Maze, wall: Barrier, key: Key) -> int | None:
    """The time if the wall becomes the key's door, and the way around is shut just before it rejoins the shortcut."""
    around, through = shortest_route(maze) or [], shortest_route(without(maze, wall)) or []
    last = max((place for place, cell in enumerate(around) if cell not in through), default=None)
    if last is None:
        return None
    shut = Barrier(around[last], around[last + 1], WALL)
    records = (*without(maze, wall).barriers, Barrier(*wall.edge, key.colour), shut)
    return least_time(Maze(maze.rows, maze.columns, key.colour, records, (key,)))


@family("first-key-a-colour", "last-key-a-colour", "nearest-key-first")
def spare_keys(dice: Dice, limits: Limits) -> Maze | None:
    """Each colour has three keys, and the one to take is not always the nearest, the first or the last."""
    maze = small_puzzle(dice, limits, 3)
    colours = [key.colour for key in maze.keys] * 2
    spares = [Key(cell, colour) for cell, colour in zip(dice.shuffled(free_cells(maze)), colours, strict=False)]
    return with_keys(maze, dice.shuffled([*maze.keys, *spares])[: limits.max_keys])


@family("keys-spent")
def one_key_many_doors(dice: Dice, limits: Limits) -> Maze | None:
    """A key opens several doors, and the way leads over a second key of its colour."""
    maze = small_puzzle(dice, limits, 2)
    route = shortest_route(maze) or []
    if not maze.keys or len(route) < 4:
        return None
    key = dice.pick(maze.keys)
    later = route[route.index(key.cell) :] if key.cell in route else []
    earlier, listed = set(route[: len(route) - len(later)]), {record.edge for record in maze.barriers}
    steps = sorted({(min(s), max(s)) for s in pairwise(later) if not earlier.issuperset(s)} - listed)
    spots = [cell for cell in later if cell not in earlier and cell in free_cells(maze)]
    if len(steps) < 3 or not spots:
        return None
    doors = [Barrier(*step, key.colour) for step in dice.sample(steps, 3)]
    maze = with_barriers(maze, dice.shuffled([*maze.barriers, *doors]))
    maze = with_keys(maze, inserted(dice, maze.keys, Key(dice.pick(spots), key.colour)))
    return maze if each_matters(maze, [key]) else None


@family("doors-ignored", "nearest-key-first")
def decoys(dice: Dice, limits: Limits) -> Maze | None:
    """Most keys and doors are best left alone."""
    maze = small_puzzle(dice, limits, 5, gaps=0.15, chained=0.3)
    answer = least_time(maze)
    useless = [key for key in maze.keys if least_time(without(maze, key)) == answer]
    return maze if 2 * len(useless) >= len(maze.keys) > len(useless) and answer != straight_time(maze) else None
