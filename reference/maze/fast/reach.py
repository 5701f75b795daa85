"""What can be reached at all, and with which keys."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import NamedTuple

from reference.maze.fast.families import holding
from reference.maze.fast.grid import START, Grid, places


class Room(NamedTuple):
    """Cells that are connected without any door."""

    cells: int
    open_to: int
    """The family of key sets that connect it with the start."""


def reachable_part(grid: Grid) -> Grid | None:
    """The maze without the cells and the colours that no walker gets to. None if the goal is among them.

    Keys are never lost and every step can be undone, so it does not matter in which order they are fetched.
    """
    cells, held = START, 0
    while True:
        cells = _spread(grid, cells, held)
        found = sum(colour for colour, keys in grid.key_cells.items() if keys & cells)
        if found == held:
            break
        held = found
    if not cells & grid.goal:
        return None
    right, down = grid.passages(held)
    return grid._replace(
        right=right & cells,
        down=down & cells,
        doors={colour: shut for colour, shut in grid.doors.items() if colour & held},
        keys={place: colours for place, colours in grid.keys.items() if cells >> place & 1},
        key_cells={colour: keys & cells for colour, keys in grid.key_cells.items() if colour & held},
    )


def rooms(grid: Grid) -> list[Room]:
    """Every room that some set of keys connects with the start."""
    locks = _locks(grid)
    door_sides = sum(1 << place for place in {place for edge in locks for place in edge}) | START
    cells_of, room_at = {}, {}
    for place in places(door_sides):
        if place not in room_at:
            cells_of[place] = _spread(grid, 1 << place, 0)
            room_at.update(dict.fromkeys(places(cells_of[place] & door_sides), place))

    exits = defaultdict(list)
    for (a, b), colours in locks.items():
        if room_at[a] != room_at[b]:
            openers = holding(colours, grid.colours)
            exits[room_at[a]].append((room_at[b], openers))
            exits[room_at[b]].append((room_at[a], openers))

    open_to = {room_at[0]: holding(0, grid.colours)}
    grown = deque(open_to)
    while grown:
        room = grown.popleft()
        for beyond, openers in exits[room]:
            family = open_to.get(beyond, 0) | open_to[room] & openers
            if family != open_to.get(beyond):
                open_to[beyond] = family
                grown.append(beyond)
    return [Room(cells_of[room], family) for room, family in open_to.items()]


def _locks(grid: Grid) -> dict[tuple[int, int], int]:
    """The colours on each edge that has doors and no wall."""
    locks: defaultdict[tuple[int, int], int] = defaultdict(int)
    for colour, (shut_right, shut_down) in grid.doors.items():
        for place in places(shut_right & grid.right):
            locks[place, place + 1] |= colour
        for place in places(shut_down & grid.down):
            locks[place, place + grid.width] |= colour
    return locks


def _spread(grid: Grid, cells: int, held: int) -> int:
    for ring in grid.rings(cells, held):
        cells |= ring
    return cells
