"""Solvable mazes in which the keys matter, and which hold none of the traps.

No key lies on the start or shares a cell, no edge is listed twice, and an edge's upper or left end comes first.
"""

from __future__ import annotations

from collections.abc import Sequence

from generators.dice import Dice
from generators.maze.grid import Edge
from generators.maze.layout import Layout, lay_out
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze
from reference.maze.limits import Limits


def puzzle(
    dice: Dice,
    limits: Limits,
    rows: int,
    columns: int,
    palette: Sequence[int],
    *,
    chained: float = 0.7,
    gaps: float = 0.0,
) -> Maze:
    """A maze with a door and a key for as many colours of the palette as fit.

    `chained` is the chance that a door guards the key needed next, and `gaps` the share of walls left out.
    """
    layout = lay_out(dice, rows, columns, limits.max_records, len(palette))
    doors, keys = _lock(dice, layout, palette[: limits.max_keys], chained)
    walls = [edge for edge in layout.walls if not dice.chance(gaps)] if gaps else list(layout.walls)
    return _built(dice, limits, layout, walls, doors, keys, max(palette, default=0))


def _built(
    dice: Dice, limits: Limits, layout: Layout, walls: list[Edge], doors: dict[int, int], keys: list[Key], colours: int
) -> Maze:
    """A door takes one edge of its room's entrance, and the rest of the entrance is walled up."""
    barriers = []
    for room, colour in doors.items():
        doorway = dice.pick(layout.entrances[room])
        barriers.append(Barrier(*doorway, colour))
        walls += [edge for edge in layout.entrances[room] if edge != doorway]
    barriers += [Barrier(a, b, WALL) for a, b in walls]
    listed = dice.shuffled(barriers[: limits.max_records])
    return Maze(*layout.rooms[-1][-1], colours, tuple(listed), tuple(dice.shuffled(keys)))


def _lock(dice: Dice, layout: Layout, palette: Sequence[int], chained: float) -> tuple[dict[int, int], list[Key]]:
    """Works back from the goal: shuts a door before something needed, and leaves its key where no door is passed."""
    doors: dict[int, int] = {}
    keys: dict[Cell, int] = {}
    needed = [len(layout.rooms) - 1]
    reachable = list(layout.ways)
    for place, colour in enumerate(palette):
        target = needed[-1] if dice.chance(chained) else dice.pick(needed)
        choices = [room for room in layout.ways[target] if room not in doors]
        if not choices:
            choices = [room for wanted in needed for room in layout.ways[wanted] if room not in doors]
        if not choices:
            break
        # Mostly the last room, since an early door shuts off the places where later keys could lie.
        reach = 1 + len(choices) // (len(palette) - place + 1) if dice.chance(0.4) else 1
        door = dice.pick(choices[-reach:])
        before = [room for room in reachable if door not in layout.ways[room]]
        spot = _hiding_place(dice, layout, before, target, keys)
        if spot is not None:
            room, cell = spot
            doors[door], keys[cell], reachable = colour, colour, before
            needed.append(room)
    return doors, [Key(cell, colour) for cell, colour in keys.items()]


def _hiding_place(
    dice: Dice, layout: Layout, rooms: list[int], target: int, taken: dict[Cell, int]
) -> tuple[int, Cell] | None:
    """The best of a few free cells: the one farthest off the way to the target."""
    way = set(layout.ways[target])
    best, farthest = None, -1
    for _ in range(4):
        room = dice.pick(rooms)
        cell = dice.pick(layout.rooms[room])
        distance = len(layout.ways[room]) - len(way.intersection(layout.ways[room]))
        if distance > farthest and cell != START and cell not in taken:
            best, farthest = (room, cell), distance
    return best


def errands(dice: Dice, limits: Limits, rows: int, columns: int, palette: Sequence[int]) -> Maze:
    """A key in each of several dead ends, to be fetched in any order, and all their doors in a row before the goal."""
    layout = lay_out(dice, rows, columns, limits.max_records, len(palette))
    way = layout.ways[len(layout.rooms) - 1]
    gates = way[::-1][: min(len(palette), limits.max_keys, max(len(way) // 2, 1))]
    passed = {room for rooms in layout.ways.values() for room in rooms[:-1]}
    ends = [room for room, rooms in layout.ways.items() if room and room not in passed and not {*rooms} & {*gates}]
    spots = [dice.pick(layout.rooms[room]) for room in dice.shuffled(ends)]
    keys = [Key(cell, colour) for cell, colour in zip(spots, palette[: len(gates)], strict=False)]
    doors = {room: key.colour for room, key in zip(gates, keys, strict=False)}
    return _built(dice, limits, layout, list(layout.walls), doors, keys, max(palette, default=0))
