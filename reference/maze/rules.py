"""Checking an answer by the rules, with nothing borrowed from either search."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from reference.maze.case import START, WALL, Cell, Maze


def keys_by_cell(maze: Maze) -> dict[Cell, set[int]]:
    found = defaultdict(set)
    for cell, colour in maze.keys:
        found[cell].add(colour)
    return dict(found)


def colours_by_edge(maze: Maze) -> dict[tuple[Cell, Cell], set[int]]:
    """Each edge is named with its upper or left cell first."""
    found = defaultdict(set)
    for barrier in maze.barriers:
        found[barrier.edge].add(barrier.colour)
    return dict(found)


def neighbours(maze: Maze, cell: Cell) -> list[Cell]:
    row, column = cell
    around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return [(x, y) for x, y in around if 1 <= x <= maze.rows and 1 <= y <= maze.columns]


def check_route(maze: Maze, route: Sequence[Cell]) -> None:
    """Raises ValueError unless the route is a legal walk from the start to the goal."""
    if not route or route[0] != START or route[-1] != maze.goal:
        raise ValueError(f"the route must lead from {START} to {maze.goal}")
    keys, barriers = keys_by_cell(maze), colours_by_edge(maze)
    held: set[int] = set()
    for step, (here, there) in enumerate(zip(route, route[1:]), 1):
        held.update(keys.get(here, ()))
        if there not in neighbours(maze, here):
            raise ValueError(f"step {step} goes from {here} to {there}, which is not a neighbouring cell")
        for colour in sorted(barriers.get((min(here, there), max(here, there)), ())):
            if colour not in held:
                obstacle = "a wall" if colour == WALL else f"door {colour} without its key"
                raise ValueError(f"step {step} goes from {here} to {there} through {obstacle}")


def reachable_cells(maze: Maze) -> set[Cell]:
    """Keys are never lost and every step can be undone, so it is enough to try a door again when its key turns up."""
    keys, barriers = keys_by_cell(maze), colours_by_edge(maze)
    held: set[int] = set()
    reached = {START}
    to_visit = [START]
    waiting_for: defaultdict[int, list[Cell]] = defaultdict(list)
    while to_visit:
        here = to_visit.pop()
        for colour in keys.get(here, ()):
            held.add(colour)
            to_visit += waiting_for.pop(colour, [])
        for there in neighbours(maze, here):
            missing = barriers.get((min(here, there), max(here, there)), held) - held
            if missing:
                waiting_for[min(missing)].append(here)
            elif there not in reached:
                reached.add(there)
                to_visit.append(there)
    return reached
