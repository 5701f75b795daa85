"""The maze's strict validator."""

from __future__ import annotations

from reference.canonical import require_same
from reference.maze.case import Maze, format_mazes, read_maze
from reference.maze.limits import limits_of
from reference.maze.reader import Lines
from reference.parameters import Params
from reference.wording import counted


def validate(text: str, params: Params) -> None:
    limits = limits_of(params)
    reader = Lines(text)
    mazes: list[Maze] = []
    if reader.at_end():
        raise ValueError("line 1: the input is empty, but must hold at least one case")
    while not reader.at_end():
        if len(mazes) == limits.max_cases:
            reader.begin("N M P")
            reader.number("N", 1, limits.max_rows)
            most = counted(limits.max_cases, "case")
            raise reader.error(f"case {len(mazes) + 1} begins here, but a file may hold at most {most}")
        mazes.append(read_maze(reader, limits))
    require_same(text, format_mazes(mazes))
