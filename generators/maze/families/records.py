"""Traps among the records: an edge listed several times, and an edge's ends in reverse order."""

from __future__ import annotations

from generators.dice import Dice
from generators.maze.families.craft import (
    ORDINARY_COLOURS,
    doors_of,
    each_matters,
    family,
    ordinary_palette,
    small_puzzle,
    small_shape,
    solvable,
    walls_of,
)
from generators.maze.grid import flipped, with_barriers
from generators.maze.puzzle import errands
from reference.maze.case import WALL, Barrier, Maze
from reference.maze.limits import Limits


@family("first-record-wins", "last-record-wins")
def several_doors(dice: Dice, limits: Limits, doors: int) -> Maze | None:
    """So many doors stand on one edge, and each one's key takes a walk of its own."""
    if not limits.repeated_edges:
        return None
    doors = min(doors, limits.max_colours, ORDINARY_COLOURS, limits.max_keys)
    rows, columns = small_shape(dice, limits, 3 + doors, 5 + doors)
    maze = errands(dice, limits, rows, columns, ordinary_palette(dice, limits, doors))
    if not doors or len(maze.keys) < doors:
        return None
    gate = dice.pick(doors_of(maze)).edge
    maze = with_barriers(maze, [r if r.colour == WALL else Barrier(*gate, r.colour) for r in maze.barriers])
    return solvable(maze) if each_matters(maze, doors_of(maze)) else None


@family("doors-hide-walls")
def wall_and_door(dice: Dice, limits: Limits, order: str) -> Maze | None:
    """A shortcut has a wall, and doors whose key is at hand. `order` lists them, such as "door wall door"."""
    if not limits.repeated_edges:
        return None
    maze = small_puzzle(dice, limits, 1)
    if not maze.keys or not walls_of(maze):
        return None
    wall = dice.pick(walls_of(maze))
    listed = [wall if word == "wall" else Barrier(*wall.edge, maze.keys[0].colour) for word in order.split()]
    return _relisted(dice, maze, wall, listed)


@family("records-toggled")
def same_record_again(dice: Dice, limits: Limits, kind: str, times: int) -> Maze | None:
    """A wall or a door that matters is listed an even number of times."""
    if not limits.repeated_edges:
        return None
    maze = small_puzzle(dice, limits, 2)
    records = walls_of(maze) if kind == "wall" else doors_of(maze)
    if not records:
        return None
    record = dice.pick(records)
    return _relisted(dice, maze, record, [record] * times)


@family("first-record-wins")
def crowded_edge(dice: Dice, limits: Limits) -> Maze | None:
    """One edge takes up all the spare records, and only its last one asks for the second key."""
    if not limits.repeated_edges:
        return None
    maze = errands(dice, limits, *small_shape(dice, limits), ordinary_palette(dice, limits, 2))
    if len(maze.keys) < 2:
        return None
    door, other = doors_of(maze)
    copies = [door] * (limits.max_records - len(maze.barriers) + 1)
    maze = with_barriers(maze, [*walls_of(maze), *copies, Barrier(*door.edge, other.colour)])
    return solvable(maze)


@family("reversed-door-in-row", "reversed-door-in-column", "reversed-wall-in-row", "reversed-wall-in-column")
def reversed_ends(dice: Dice, limits: Limits, share: float) -> Maze:
    """This share of the records name the lower or right cell first."""
    maze = small_puzzle(dice, limits, 4)
    return with_barriers(maze, [flipped(record) if dice.chance(share) else record for record in maze.barriers])


def _relisted(dice: Dice, maze: Maze, record: Barrier, listed: list[Barrier]) -> Maze:
    """With `listed` in place of the record: in that order, but spread among the others."""
    records = [other for other in maze.barriers if other != record]
    places = sorted(dice.between(0, len(records)) for _ in listed)
    for place, line in reversed(list(zip(places, listed, strict=True))):
        records.insert(place, line)
    return with_barriers(maze, records)
