"""The maze's specification: a breadth-first search over (cell, keys held)."""

from __future__ import annotations

from collections import defaultdict, deque

from reference.maze.case import START, Cell, Maze


def least_time(maze: Maze) -> int | None:
    """The fewest steps from the start to the goal, or None if there is no way."""
    keys_on: defaultdict[Cell, set[int]] = defaultdict(set)
    for cell, colour in maze.keys:
        keys_on[cell].add(colour)

    # A wall is a door of colour 0, and no key has that colour.
    keys_needed: defaultdict[tuple[Cell, Cell], set[int]] = defaultdict(set)
    for a, b, colour in maze.barriers:
        keys_needed[a, b].add(colour)
        keys_needed[b, a].add(colour)

    first = (START, frozenset(keys_on[START]))
    time = {first: 0}
    queue = deque([first])
    while queue:
        here, held = state = queue.popleft()
        if here == maze.goal:
            return time[state]
        row, column = here
        for there in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            inside = 1 <= there[0] <= maze.rows and 1 <= there[1] <= maze.columns
            if inside and keys_needed[here, there] <= held:
                following = (there, held | keys_on[there] if keys_on[there] else held)
                if following not in time:
                    time[following] = time[state] + 1
                    queue.append(following)
    return None
