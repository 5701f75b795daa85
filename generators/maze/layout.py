"""Floor plans: a grid cut into rooms, with exactly one way from the start to each.

A small grid has a room a cell. A large one has rooms as small as the bound on records can pay for.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from generators.dice import Dice
from generators.maze.grid import Edge, cells, edges
from reference.maze.case import Cell


@dataclass(frozen=True)
class Layout:
    rooms: tuple[tuple[Cell, ...], ...]
    """The first holds the start and the last the goal."""
    ways: dict[int, tuple[int, ...]]
    """For each room, the rooms entered on the way to it."""
    entrances: dict[int, tuple[Edge, ...]]
    """For each room but the first, its open side."""
    walls: tuple[Edge, ...]


def lay_out(dice: Dice, rows: int, columns: int, records: int, doors: int) -> Layout:
    """A layout whose walls leave room, within `records`, for so many doors."""
    rooms, sides = _rooms(rows, columns, _room_size(rows, columns, records, doors))
    goal, winding = len(rooms) - 1, dice.pick((0.0, 0.6, 0.9, 1.0))
    ways: dict[int, tuple[int, ...]] = {0: ()}
    entrances = {}
    growing = [0]
    while growing:
        room = growing[-1] if dice.chance(winding) else dice.pick(growing)
        unseen = [other for other in sides[room] if other not in ways]
        if not unseen:
            growing.remove(room)
            continue
        other = dice.pick(unseen)
        ways[other], entrances[other] = (*ways[room], other), sides[room][other]
        if other != goal:  # Rooms beyond the goal would never matter.
            growing.append(other)
    walls = [
        edge
        for room, neighbours in enumerate(sides)
        for other, side in neighbours.items()
        if room < other and side is not entrances.get(room) and side is not entrances[other]
        for edge in side
    ]
    return Layout(rooms, ways, entrances, tuple(walls))


def _room_size(rows: int, columns: int, records: int, doors: int) -> int:
    size = 1
    # A tree of rooms leaves one side walled for each point where four rooms meet.
    while size < max(rows, columns) and ((rows - 1) // size * ((columns - 1) // size) + doors) * size > records:
        size += 1
    return size


@lru_cache(maxsize=256)
def _rooms(
    rows: int, columns: int, size: int
) -> tuple[tuple[tuple[Cell, ...], ...], list[dict[int, tuple[Edge, ...]]]]:
    """The cells of each room, and the edges that it shares with each neighbour."""
    across = (columns - 1) // size + 1
    room_of = {cell: (cell[0] - 1) // size * across + (cell[1] - 1) // size for cell in cells(rows, columns)}
    rooms: list[list[Cell]] = [[] for _ in range(room_of[rows, columns] + 1)]
    for cell, room in room_of.items():
        rooms[room].append(cell)
    sides: list[dict[int, tuple[Edge, ...]]] = [{} for _ in rooms]
    for a, b in edges(rows, columns):
        one, other = room_of[a], room_of[b]
        if one != other:
            sides[one][other] = sides[other][one] = (*sides[one].get(other, ()), (a, b))
    return tuple(map(tuple, rooms)), sides
