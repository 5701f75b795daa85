"""A maze and its route as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from reference.maze import rules
from reference.maze.case import START, WALL, Cell, Maze
from reference.maze.story import Story, name_cell, name_event, tell
from reference.wording import numbered

WIDEST_ROOMY_MAZE = 20
"""In columns. A wider maze gets one character a cell."""
LONGEST_SPELLED_ROUTE = 150
LINE_WIDTH = 100

_ARROWS = {(0, 1): ">", (0, -1): "<", (1, 0): "v", (-1, 0): "^"}
_DOOR_MARKS = "123456789abcdefg"


def explain(mazes: Sequence[Maze]) -> str:
    parts = []
    for number, maze in enumerate(mazes, 1):
        story = tell(maze)
        heading = f"Case {number}, {story.heading}" if len(mazes) > 1 else story.heading
        drawing = _Drawing(story)
        lines = [heading, "", *drawing.lines(), "", *drawing.notes(), "", *_outcome(story)]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)


class _Drawing:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.maze = story.maze
        self.width = 3 if self.maze.columns <= WIDEST_ROOMY_MAZE else 1
        self.keys = rules.keys_by_cell(self.maze)
        self.barriers = rules.colours_by_edge(self.maze)
        self.trail = dict.fromkeys(story.reachable, ".")
        for leg in story.legs:
            for here, there in zip(leg.cells, leg.cells[1:]):
                arrow = _ARROWS[there[0] - here[0], there[1] - here[1]]
                self.trail[here] = arrow if self.trail.get(here, arrow) == arrow else "*"

    def lines(self) -> list[str]:
        margin = " " * (len(str(self.maze.rows)) + 1)
        columns = range(1, self.maze.columns + 1)
        lines = [margin + self._ruler(), margin + self._floor(0)]
        for row in range(1, self.maze.rows + 1):
            cells = "".join(self._cell((row, y)) + self._side((row, y)) for y in columns)
            lines += [f"{row} ".rjust(len(margin)) + "|" + cells, margin + self._floor(row)]
        return [line.rstrip() for line in lines]

    def notes(self) -> list[str]:
        """The legend, and whatever one mark could not show."""
        notes = [", ".join(self._legend())]
        for (a, b), colours in sorted(self.barriers.items()):
            if len(colours) > 1:
                doors = sorted(colours - {WALL})
                things = "a wall and " * (WALL in colours) + numbered("door", doors)
                notes.append(f"Between {name_cell(a)} and {name_cell(b)}: {things}")
        unshown = [cell for cell in sorted(self.keys) if not self._shows_key(cell)]
        notes.append("; ".join(f"{name_cell(cell)} holds {numbered('key', self.keys[cell])}" for cell in unshown))
        return [line for note in notes for line in textwrap.wrap(note, LINE_WIDTH, subsequent_indent="  ")]

    def _legend(self) -> list[str]:
        doors = {colour for colours in self.barriers.values() for colour in colours} - {WALL}
        legend = ["S start", "G goal", "| and - wall"]
        if doors:
            legend.append("a digit on an edge is a door of that colour")
            legend += [f"{_DOOR_MARKS[colour - 1]} door {colour}" for colour in sorted(doors) if colour > 9]
        if any(len(colours) > 1 and WALL not in colours for colours in self.barriers.values()):
            legend.append("& several doors")
        if self.keys:
            legend.append("k key")
        legend.append("arrows the route" if self.story.legs else ". within reach")
        if "*" in self.trail.values():
            legend.append("* passed more than once")
        return legend

    def _ruler(self) -> str:
        columns = range(1, self.maze.columns + 1)
        if self.width > 1:
            return "".join(f"{column:>3} " for column in columns)
        return "".join(f"{column:>10}" for column in columns if column % 5 == 0)

    def _shows_key(self, cell: Cell) -> bool:
        return self.width > 1 and len(self.keys[cell]) == 1 and cell not in (START, self.maze.goal)

    def _cell(self, cell: Cell) -> str:
        mark = "S" * (cell == START) + "G" * (cell == self.maze.goal)
        if cell in self.keys:
            mark += f"k{min(self.keys[cell])}" if self._shows_key(cell) else "k"
        mark = mark or self.trail.get(cell, " ")
        return mark[: self.width].center(self.width)

    def _side(self, cell: Cell) -> str:
        row, column = cell
        return "|" if column == self.maze.columns else self._barrier(cell, (row, column + 1), wall="|")

    def _floor(self, row: int) -> str:
        pieces = []
        for column in range(1, self.maze.columns + 1):
            outer = row in (0, self.maze.rows)
            mark = "-" if outer else self._barrier((row, column), (row + 1, column), wall="-")
            pieces.append(mark.center(self.width, "-" if mark == "-" else " "))
        return "+" + "+".join(pieces) + "+"

    def _barrier(self, a: Cell, b: Cell, wall: str) -> str:
        colours = self.barriers.get((a, b))
        if not colours:
            return " "
        if WALL in colours:
            return wall
        return "&" if len(colours) > 1 else _DOOR_MARKS[min(colours) - 1]


def _outcome(story: Story) -> list[str]:
    if not story.legs:
        return [story.dead_end]
    spelled = story.legs[-1].arrival <= LONGEST_SPELLED_ROUTE
    lines = ["Route:" if spelled else "Route, by the cells where it turns:"]
    for leg in story.legs:
        cells = " ".join(map(name_cell, leg.cells if spelled else _turns(leg.cells)))
        told = f"{cells}: {name_event(leg)} at time {leg.arrival}"
        lines += textwrap.wrap(told, LINE_WIDTH, initial_indent="  ", subsequent_indent="    ")
    return lines


def _turns(cells: list[Cell]) -> list[Cell]:
    if len(cells) < 3:
        return cells
    corners = [b for a, b, c in zip(cells, cells[1:], cells[2:]) if a[0] != c[0] and a[1] != c[1]]
    return [cells[0], *corners, cells[-1]]
