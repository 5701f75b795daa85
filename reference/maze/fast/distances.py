"""Distances with every door open, which no walker can beat."""

from __future__ import annotations

from itertools import accumulate
from operator import or_

from reference.maze.fast.grid import EVERY_COLOUR, START, Grid, places


class Distances:
    """Between the start, the keys and the goal, all of which must be connected."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._marks = grid.new_keys(0) | START
        self._from: dict[int, dict[int, int]] = {}
        rings = list(grid.rings(grid.goal, EVERY_COLOUR))
        self._near_goal = list(accumulate(rings, or_))
        self.to_goal = {place: steps for steps, ring in enumerate(rings) for place in places(ring & self._marks)}

    def near_goal(self, steps: int) -> int:
        """The cells at most this far from the goal."""
        return self._near_goal[min(steps, len(self._near_goal) - 1)] if steps >= 0 else 0

    def from_key(self, source: int) -> dict[int, int]:
        """From one key cell to the start and to every key cell."""
        if source not in self._from:
            known = {other: row[source] for other, row in self._from.items()}
            wanted = self._marks ^ sum(1 << place for place in known)
            for steps, ring in enumerate(self.grid.rings(1 << source, EVERY_COLOUR)):
                if found := ring & wanted:
                    for place in places(found):
                        known[place] = steps
                    wanted ^= found
                    if not wanted:
                        break
            self._from[source] = known
        return self._from[source]

    def around(self, colour: int) -> int | None:
        """From the start to the goal with one colour's doors shut, if there still is a way."""
        rings = self.grid.rings(START, ~colour)
        return next((steps for steps, ring in enumerate(rings) if ring >= self.grid.goal), None)
