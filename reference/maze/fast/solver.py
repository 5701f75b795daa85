"""Choosing how much pruning a maze is worth."""

from __future__ import annotations

from reference.maze.case import Cell, Maze
from reference.maze.fast.bound import Bounds
from reference.maze.fast.grid import Grid, grid_of
from reference.maze.fast.reach import reachable_part
from reference.maze.fast.search import Found, Swamped, search, trace

FEW_SETS = 64
"""Up to this many key sets under way at once, searching costs less than working out a bound."""
WEAK_BOUND = 20_000
"""A failed search that moved this many fronts shows a bound that is not worth another try."""


def least_time(maze: Maze) -> int | None:
    found = solve(grid_of(maze))
    return found.steps if found and found.arrived else None


def shortest_route(maze: Maze) -> list[Cell] | None:
    found = solve(grid_of(maze))
    return [found.grid.cell(place) for place in trace(found)] if found and found.arrived else None


def solve(grid: Grid) -> Found | None:
    try:
        return search(grid, most_sets=FEW_SETS)
    except Swamped:
        part = reachable_part(grid)
    return search_within_bounds(part) if part else None


def search_within_bounds(grid: Grid) -> Found:
    """Searches under ever looser bounds, beginning with the tightest that could hold. There must be a way."""
    bounds = Bounds(grid)
    bound = bounds.first_from(0)
    least, stride = bound.steps, 2
    while True:
        # No route is shorter than `least`, so any of that length will do, and most need only the deciding colours.
        if bound.steps == least and bound.tours.colours != sum(grid.key_cells):
            found = search(grid.with_keys(bound.tours.colours), bound)
            if found.arrived:
                return found
        found = search(grid, bound)
        if found.arrived:
            return found
        if sum(map(len, found.layers)) > WEAK_BOUND:
            return search(grid)
        least = bound.steps + 2
        bound = bounds.first_from(bound.steps + stride)
        stride *= 2
