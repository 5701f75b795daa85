"""Which walkers can still reach the goal within a given number of steps."""

from __future__ import annotations

from typing import NamedTuple

from reference.maze.fast.distances import Distances
from reference.maze.fast.families import holding
from reference.maze.fast.grid import Grid
from reference.maze.fast.reach import rooms
from reference.maze.fast.tours import Tours


class Bound(NamedTuple):
    """Cuts off only what is on no route of at most `steps` steps."""

    steps: int
    distances: Distances
    tours: Tours

    def in_time(self, time: int) -> int:
        """The cells that are near enough to the goal at this time."""
        return self.distances.near_goal(self.steps - time)

    def deadline(self, place: int, held: int, time: int) -> int:
        """For a walker who has just picked up keys: when it must have the next one, or be at the goal. -1 if it is
        too late already."""
        waste = (self.steps - time - self.distances.to_goal[place]) // 2
        left = self.tours.steps_after_next_key(place, held, waste)
        return -1 if left is None else self.steps - left


class Bounds:
    """Makes bounds for a maze in which the goal and every key can be reached."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._distances = Distances(grid)
        self._connecting = next(room.open_to for room in rooms(grid) if room.cells & grid.goal)
        self._detours = {colour: self._distances.around(colour) for colour in grid.doors}
        self._tours: Tours | None = None

    def first_from(self, steps: int) -> Bound:
        """The tightest bound of this many steps or more that does not cut off the start itself."""
        straight = self._distances.to_goal[0]
        steps = max(straight, steps + (steps - straight) % 2)
        while (bound := self._of(steps)).deadline(0, self._grid.keys.get(0, 0), 0) < 0:
            steps += 2
        return bound

    def _of(self, steps: int) -> Bound:
        """A route this short ends with keys that connect start and goal, and with each colour that it cannot avoid."""
        unavoidable = sum(colour for colour, detour in self._detours.items() if detour is None or detour > steps)
        enough = self._connecting & holding(unavoidable, self._grid.colours)
        if self._tours is None or self._tours.enough != enough:
            self._tours = Tours(self._distances, enough)
        return Bound(steps, self._distances, self._tours)
