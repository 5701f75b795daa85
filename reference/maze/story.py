"""A maze with its solution, cut up the way that the text and the picture both tell it."""

from __future__ import annotations

from typing import NamedTuple

from reference.maze import fast, rules
from reference.maze.case import START, Cell, Maze
from reference.wording import counted, numbered


class Leg(NamedTuple):
    """A stretch of the route that ends at a new key or at the goal. It visits no cell twice."""

    cells: list[Cell]
    arrival: int
    new_keys: list[int]


class Story(NamedTuple):
    maze: Maze
    legs: list[Leg]
    """Empty when there is no way."""
    reachable: set[Cell]
    """Filled only when there is no way."""

    @property
    def heading(self) -> str:
        maze = self.maze
        outcome = f"least time {self.legs[-1].arrival}" if self.legs else "no way to the goal"
        return f"{maze.rows} x {maze.columns} maze: {outcome}"

    @property
    def dead_end(self) -> str:
        found = {colour for cell, colour in self.maze.keys if cell in self.reachable}
        keys = numbered("key", found) if found else "no key"
        return f"From the start one can reach {counted(len(self.reachable), 'cell')} and {keys}."


def tell(maze: Maze) -> Story:
    route = fast.shortest_route(maze)
    if route is None:
        return Story(maze, [], rules.reachable_cells(maze))
    keys = rules.keys_by_cell(maze)
    held: set[int] = set()
    legs = []
    departure = 0
    for time, cell in enumerate(route):
        new_keys = [] if cell == maze.goal else sorted(keys.get(cell, held) - held)
        if new_keys or cell == maze.goal:
            legs.append(Leg(route[departure : time + 1], time, new_keys))
            held.update(new_keys)
            departure = time
    return Story(maze, legs, set())


def name_cell(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"


def name_event(leg: Leg) -> str:
    if not leg.new_keys:
        return "reach the goal"
    return f"{'start with' if leg.cells == [START] else 'pick up'} {numbered('key', leg.new_keys)}"
