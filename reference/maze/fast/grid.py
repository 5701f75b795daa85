"""A maze as bit sets.

A set of cells is one integer with a bit for each cell, row after row, so a whole front takes a step with four shifts.
A cell's `place` is the number of its bit. A set of colours has bit `c - 1` for colour `c`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from reference.maze.case import Cell, Maze

START = 1
EVERY_COLOUR = -1


class Grid(NamedTuple):
    width: int
    colours: int
    goal: int
    right: int
    """The cells with no wall to their right."""
    down: int
    doors: dict[int, tuple[int, int]]
    """For each colour's bit: the cells with such a door to their right, and those with one below."""
    keys: dict[int, int]
    """The colours at each place. Keys that open no door are left out."""
    key_cells: dict[int, int]
    """For each colour's bit."""

    def passages(self, held: int) -> tuple[int, int]:
        """The cells that can be left to the right, and downwards, with these keys."""
        right, down = self.right, self.down
        for colour, (shut_right, shut_down) in self.doors.items():
            if not held & colour:
                right ^= right & shut_right
                down ^= down & shut_down
        return right, down

    def new_keys(self, held: int) -> int:
        """The cells that hold a colour beyond these."""
        cells = 0
        for colour, keys in self.key_cells.items():
            if not held & colour:
                cells |= keys
        return cells

    def rings(self, front: int, held: int) -> Iterator[int]:
        """The cells at distance 0, 1, 2, ... from the front, for a walker who picks up nothing."""
        right, down = self.passages(held)
        width = self.width
        unseen = (2 * self.goal - 1) ^ front
        while front:
            yield front
            front = (front & right) << 1 | front >> 1 & right | (front & down) << width | front >> width & down
            front &= unseen
            unseen ^= front

    def with_keys(self, colours: int) -> Grid:
        """The same maze with only these colours' keys in it."""
        keys = {place: found & colours for place, found in self.keys.items() if found & colours}
        return self._replace(keys=keys, key_cells={c: cells for c, cells in self.key_cells.items() if c & colours})

    def cell(self, place: int) -> Cell:
        return place // self.width + 1, place % self.width + 1


def grid_of(maze: Maze) -> Grid:
    width = maze.columns
    shut_right, shut_down = [0] * (maze.colours + 1), [0] * (maze.colours + 1)
    for (x1, y1), (x2, y2), colour in maze.barriers:
        if x1 == x2:
            shut_right[colour] |= 1 << (x1 - 1) * width + (y1 if y1 < y2 else y2) - 1
        else:
            shut_down[colour] |= 1 << ((x1 if x1 < x2 else x2) - 1) * width + y1 - 1
    doors = {
        1 << c - 1: (shut_right[c], shut_down[c]) for c in range(1, maze.colours + 1) if shut_right[c] or shut_down[c]
    }

    keys: dict[int, int] = {}
    key_cells: dict[int, int] = {}
    for (x, y), number in maze.keys:
        place, colour = (x - 1) * width + y - 1, 1 << number - 1
        if colour in doors:
            keys[place] = keys.get(place, 0) | colour
            key_cells[colour] = key_cells.get(colour, 0) | 1 << place

    cells = (1 << maze.rows * width) - 1
    last_column = cells // ((1 << width) - 1) << width - 1
    right, down = cells & ~last_column & ~shut_right[0], cells >> width & ~shut_down[0]
    return Grid(width, maze.colours, cells + 1 >> 1, right, down, doors, keys, key_cells)


def places(cells: int) -> Iterator[int]:
    while cells:
        place = cells.bit_length() - 1
        yield place
        cells ^= 1 << place
