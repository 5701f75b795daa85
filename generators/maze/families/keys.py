"""Traps among the keys: on the start cell, several on a cell, and colour 10."""

from __future__ import annotations

from generators.dice import Dice
from generators.maze.changes import inserted
from generators.maze.extremes import pendulum, vault
from generators.maze.families.craft import (
    ORDINARY_COLOURS,
    doors_of,
    each_matters,
    family,
    free_cells,
    ordinary_palette,
    small_puzzle,
    small_shape,
    solvable,
    walls_of,
    without,
)
from generators.maze.grid import cells, edges, with_barriers, with_keys
from generators.maze.puzzle import puzzle
from reference.maze.case import START, Barrier, Cell, Key, Maze
from reference.maze.fast import least_time, shortest_route
from reference.maze.limits import Limits


@family("start-keys-ignored", "start-keys-on-return")
def start_key(dice: Dice, limits: Limits, colours: int) -> Maze | None:
    """One of the keys lies on the start. Stepping off and back for it takes too long."""
    maze = small_puzzle(dice, limits, colours)
    return _gathered(maze, [dice.pick(maze.keys)], START) if maze.keys else None


@family("start-keys-ignored", "start-keys-on-return")
def locked_in(dice: Dice, limits: Limits) -> Maze | None:
    """The first step needs the key on the start."""
    maze = small_puzzle(dice, limits, 2)
    if not maze.keys:
        return None
    key = dice.pick(maze.keys)
    listed = {barrier.edge for barrier in maze.barriers}
    exits = [Barrier(*edge, key.colour) for edge in edges(maze.rows, maze.columns) if START in edge]
    records = dice.shuffled([*maze.barriers, *(door for door in exits if door.edge not in listed)])
    return _gathered(with_barriers(maze, records), [key], START)


@family("first-key-a-cell", "last-key-a-cell")
def stack(dice: Dice, limits: Limits, height: int, on_start: bool = False) -> Maze | None:
    """So many keys of different colours lie on one cell, and all are needed."""
    maze = small_puzzle(dice, limits, height + 1)
    height = min(height, limits.max_colours, ORDINARY_COLOURS, limits.max_keys)
    if len(maze.keys) < height:
        return None
    keys = dice.sample(maze.keys, height)
    cell = START if on_start else _first_met(maze, keys)
    maze = _gathered(maze, keys, cell)
    stacked = [key for key in maze.keys if key.cell == cell]
    if on_start and least_time(with_keys(maze, [key for key in maze.keys if key.cell != START])) == least_time(maze):
        return None
    return solvable(maze) if each_matters(maze, stacked) else None


@family("first-key-a-cell", "last-key-a-cell", attempts=20)
def every_key_stacked(dice: Dice, limits: Limits, every_colour: bool = False) -> Maze | None:
    """The keys of all the doors before the goal lie on one cell."""
    rows, columns = small_shape(dice, limits, 7, 10)
    spots = dice.shuffled(cells(rows, columns))
    top = limits.max_colours if every_colour else min(limits.max_colours, ORDINARY_COLOURS)
    maze = vault(dice, limits, rows, columns, dice.shuffled(range(1, top + 1)), spots)
    keys = list({key.colour: key for key in maze.keys}.values())
    return solvable(_gathered(with_keys(maze, keys), keys, keys[0].cell)) if keys else None


@family("keys-toggled")
def same_key_again(dice: Dice, limits: Limits, times: int) -> Maze | None:
    """A needed key is listed an even number of times."""
    maze = small_puzzle(dice, limits, 2)
    if not maze.keys:
        return None
    return with_keys(maze, dice.shuffled([*maze.keys, *[dice.pick(maze.keys)] * (times - 1)]))


@family("partly-held-stack-skipped")
def known_key_on_top(dice: Dice, limits: Limits) -> Maze | None:
    """A needed key shares its cell with a colour that is already held."""
    maze = small_puzzle(dice, limits, 3, chained=1.0)
    if len(maze.keys) < 2:
        return None
    one, other = dice.sample(maze.keys, 2)
    stacked = with_keys(maze, inserted(dice, maze.keys, Key(one.cell, other.colour)))
    return stacked if each_matters(stacked, maze.keys) else None


@family("first-key-a-cell")
def heap(dice: Dice, limits: Limits) -> Maze | None:
    """As many keys as allowed lie on one cell, and only the last one opens the door."""
    maze = small_puzzle(dice, limits, 1)
    if not maze.keys or maze.colours < 2:
        return None
    (key,) = maze.keys
    others = [colour for colour in range(1, maze.colours + 1) if colour != key.colour]
    return with_keys(maze, [*(Key(key.cell, dice.pick(others)) for _ in range(limits.max_keys - 1)), key])


@family("key-10-ignored", "door-10-ignored", "key-10-spills")
def top_colour(dice: Dice, limits: Limits, colours: int, turn: int) -> Maze | None:
    """Of so many keys, each behind the door of the one before, the highest colour is the one fetched at this turn."""
    if limits.max_colours <= ORDINARY_COLOURS:
        return None
    palette = dice.sample(range(1, limits.max_colours), colours - 1)
    palette.insert(colours - turn, limits.max_colours)
    if colours > 4:
        return pendulum(dice, limits, *small_shape(dice, limits, 8, 10), palette)
    return puzzle(dice, limits, *small_shape(dice, limits), palette, chained=1.0)


@family("door-10-ignored")
def top_door_stays_shut(dice: Dice, limits: Limits) -> Maze | None:
    """A shortcut has a door of the highest colour, and every key but that one lies on the way to it."""
    if limits.max_colours <= ORDINARY_COLOURS:
        return None
    maze = puzzle(dice, limits, *small_shape(dice, limits, 6, 9), ())
    if not maze.barriers:
        return None
    wall = dice.pick(walls_of(maze))
    route = shortest_route(without(maze, wall)) or []
    before = route[1 : min((route.index(end) for end in wall.edge if end in route), default=0) + 1]
    colours = dice.shuffled(range(1, limits.max_colours))[: limits.max_keys]
    if len(before) < min(len(colours), maze.rows + maze.columns - 4):
        return None
    records = [Barrier(*wall.edge, limits.max_colours) if record == wall else record for record in maze.barriers]
    keys = [Key(cell, colour) for cell, colour in zip(before, colours, strict=False)]
    return Maze(maze.rows, maze.columns, limits.max_colours, tuple(records), tuple(keys))


@family("key-10-spills")
def top_key_unused(dice: Dice, limits: Limits) -> Maze | None:
    """Keys of the highest colour lie about, and open nothing."""
    if limits.max_colours <= ORDINARY_COLOURS:
        return None
    maze = puzzle(dice, limits, *small_shape(dice, limits), ordinary_palette(dice, limits, 1), gaps=0.2)
    spares = [Key(cell, limits.max_colours) for cell in dice.shuffled(free_cells(maze))[:2]]
    if not doors_of(maze):
        return None
    return Maze(maze.rows, maze.columns, limits.max_colours, maze.barriers, (*maze.keys, *spares))


def _gathered(maze: Maze, keys: list[Key], cell: Cell) -> Maze:
    return with_keys(maze, [Key(cell, key.colour) if key in keys else key for key in maze.keys])


def _first_met(maze: Maze, keys: list[Key]) -> Cell:
    spots = [key.cell for key in keys]
    return next((cell for cell in shortest_route(maze) or [] if cell in spots), spots[0] if spots else START)
