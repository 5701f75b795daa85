"""Goals that cannot be reached, each for a single reason."""

from __future__ import annotations

from itertools import pairwise

from generators.dice import Dice
from generators.maze.changes import inserted
from generators.maze.families.craft import doors_of, family, free_cells, ordinary_palette, small_puzzle, without
from generators.maze.grid import edges, transposed, with_barriers, with_keys
from reference.maze.case import START, WALL, Barrier, Key, Maze
from reference.maze.fast import least_time, shortest_route
from reference.maze.limits import Limits
from reference.maze.rules import reachable_cells


@family("walls-ignored")
def walled_off(dice: Dice, limits: Limits, place: str) -> Maze | None:
    """One wall cuts the only way: at the "start", in the "middle", at the "goal", or before a needed "key"."""
    maze = small_puzzle(dice, limits, 2)
    route = shortest_route(maze) or []
    steps = [(min(step), max(step)) for step in pairwise(route)]
    spots = {key.cell for key in maze.keys}
    choices = {
        "start": steps[:1],
        "middle": steps[len(steps) // 3 : -len(steps) // 3],
        "goal": steps[-1:],
        "key": [step for step in steps if steps.count(step) > 1 and spots.intersection(step)],
    }[place]
    if not choices:
        return None
    edge = dice.pick(choices)
    others = tuple(record for record in maze.barriers if record.edge != edge)
    return _unsolvable(with_barriers(maze, inserted(dice, others, Barrier(*edge, WALL))))


@family("doors-ignored")
def key_missing(dice: Dice, limits: Limits, colours: int) -> Maze | None:
    """All keys but one are there."""
    maze = small_puzzle(dice, limits, colours)
    return _unsolvable(without(maze, dice.pick(maze.keys))) if maze.keys else None


@family("key-through-door")
def key_behind_its_door(dice: Dice, limits: Limits, on_goal: bool) -> Maze | None:
    """A key lies one step behind the only door that it opens."""
    maze = small_puzzle(dice, limits, 2)
    if not maze.keys:
        return None
    door = dice.pick(doors_of(maze))
    cell = dice.pick(door.edge)
    if (cell == maze.goal) != on_goal or cell not in free_cells(maze):
        return None
    keys = [Key(cell, key.colour) if key.colour == door.colour else key for key in maze.keys]
    return _unsolvable(with_keys(maze, keys))


@family("doors-ignored")
def cycle_of_locks(dice: Dice, limits: Limits, length: int) -> Maze | None:
    """Each of so many keys lies behind the door of the next, so any one of them would free them all."""
    maze = small_puzzle(dice, limits, length, chained=1.0)
    if len(maze.keys) < max(min(length, limits.max_colours, limits.max_keys), 2):
        return None
    keyless = reachable_cells(with_keys(maze, ()))
    free = [key for key in maze.keys if key.cell in keyless]
    if len(free) != 1:
        return None
    (first,) = free
    # The cells that only the last key opens up.
    fewer = [reachable_cells(without(maze, key)) for key in maze.keys]
    behind = [cell for cell in free_cells(maze) if cell != maze.goal and not any(cell in part for part in fewer)]
    if not behind:
        return None
    cycle = with_keys(maze, [Key(dice.pick(behind), key.colour) if key == first else key for key in maze.keys])
    gifts = (with_keys(cycle, [*cycle.keys, Key(START, key.colour)]) for key in maze.keys)
    return _unsolvable(cycle) if all(least_time(gift) is not None for gift in gifts) else None


@family()
def blocked_line(dice: Dice, limits: Limits, upright: bool, kind: str) -> Maze | None:
    """One row, or one column if `upright`, with a "wall", or a "door" whose key lies farther on."""
    length = min(dice.between(4, 9), limits.max_rows if upright else limits.max_columns)
    palette = ordinary_palette(dice, limits, 1) if kind == "door" else [WALL]
    if length < 2 or not palette:
        return None
    (colour,) = palette
    a, b = dice.pick(edges(1, length))
    keys = (Key((1, dice.between(b[1], length)), colour),) if colour != WALL else ()
    maze = Maze(1, length, colour, (Barrier(a, b, colour),), keys)
    return transposed(maze) if upright else maze


def _unsolvable(maze: Maze) -> Maze | None:
    return maze if least_time(maze) is None else None
