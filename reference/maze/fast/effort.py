"""How much work a maze is for a search without any pruning."""

from __future__ import annotations

from collections import defaultdict

from reference.maze.case import Maze
from reference.maze.fast.families import after_picking_up
from reference.maze.fast.grid import grid_of
from reference.maze.fast.reach import rooms


def count_states(maze: Maze) -> int:
    """Each key set that can be collected, times the cells that it opens up. A search that finds the goal sees fewer."""
    keys: defaultdict[int, int] = defaultdict(int)
    for (row, column), colour in maze.keys:
        keys[(row - 1) * maze.columns + column - 1] |= 1 << colour - 1
    connected = rooms(grid_of(maze))
    offers = {(colours, open_to) for cells, open_to in connected for at, colours in keys.items() if cells >> at & 1}

    collected, before = 1 << keys[0], 0
    while collected != before:
        before = collected
        for colours, open_to in offers:
            collected |= after_picking_up(colours, collected & open_to, maze.colours)
    return sum(bin(cells).count("1") * bin(collected & open_to).count("1") for cells, open_to in connected)
