"""What all families share: draw mazes until one is decisive, and keep the traps out unless asked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, Protocol

from generators.dice import Dice
from generators.maze.grid import fits, with_barriers, with_keys
from generators.maze.puzzle import puzzle
from generators.maze.slips import SLIPS
from reference.maze.case import START, WALL, Barrier, Cell, Key, Maze, format_mazes
from reference.maze.fast import least_time
from reference.maze.limits import Limits, limits_of
from reference.parameters import Params

ORDINARY_COLOURS = 9
"""Colour 10 is a trap of its own."""

Draw = Callable[..., Maze | list[Maze] | None]
"""`(dice, limits, **args)`: a maze, the mazes of a file, or None for a draw that came to nothing."""


class Family(Protocol):
    def __call__(self, seed: int, params: Params, **args: Any) -> str | None: ...


def family(*slips: str, attempts: int = 400) -> Callable[[Draw], Family]:
    """Makes a generator of a draw. It draws until a file fits the bounds and its last maze exposes all the slips.

    The argument `exposes` replaces the slips. Where a variant is too small for them all, the file that gets farthest
    down the list is used, and None if no file exposes even the first.
    """

    def decorate(draw: Draw) -> Family:
        def generate(seed: int, params: Params, **args: Any) -> str | None:
            dice, limits = Dice(seed), limits_of(params)
            wanted = _known(args.pop("exposes", slips))
            best, most = None, 0
            for _ in range(attempts):
                drawn = draw(dice, limits, **args)
                mazes = [drawn] if isinstance(drawn, Maze) else drawn
                if mazes and len(mazes) <= limits.max_cases and all(fits(maze, limits) for maze in mazes):
                    exposed = _exposed(mazes[-1], wanted)
                    if exposed == len(wanted):
                        return format_mazes(mazes)
                    if exposed > most:
                        best, most = format_mazes(mazes), exposed
            return best

        generate.__doc__ = draw.__doc__
        return generate

    return decorate


def _known(slips: Sequence[str]) -> Sequence[str]:
    for name in slips:
        if name not in SLIPS:
            raise ValueError(f"`exposes` names {name!r}, but must be a list of these slips: {', '.join(SLIPS)}")
    return slips


def _exposed(maze: Maze, slips: Sequence[str]) -> int:
    answer = least_time(maze) if slips else None
    return len(list(takewhile(lambda name: SLIPS[name](maze) != answer, slips)))


def small_shape(dice: Dice, limits: Limits, least: int = 4, most: int = 7) -> tuple[int, int]:
    """Not square, where the bounds allow it, so that mixing up N and M shows."""
    rows, columns = dice.sample(range(least, most + 1), 2)
    return min(rows, limits.max_rows), min(columns, limits.max_columns)


def ordinary_palette(dice: Dice, limits: Limits, count: int) -> list[int]:
    top = min(limits.max_colours, ORDINARY_COLOURS, count + dice.pick((0, 0, 2, 6)))
    return dice.sample(range(1, top + 1), min(count, top))


def small_puzzle(dice: Dice, limits: Limits, colours: int, gaps: float = 0.0, chained: float = 0.7) -> Maze:
    rows, columns = small_shape(dice, limits, 3 + (colours + 1) // 2, 6 + colours // 2)
    return puzzle(dice, limits, rows, columns, ordinary_palette(dice, limits, colours), gaps=gaps, chained=chained)


def solvable(maze: Maze) -> Maze | None:
    return None if least_time(maze) is None else maze


def doors_of(maze: Maze) -> list[Barrier]:
    return [barrier for barrier in maze.barriers if barrier.colour != WALL]


def walls_of(maze: Maze) -> list[Barrier]:
    return [barrier for barrier in maze.barriers if barrier.colour == WALL]


def free_cells(maze: Maze) -> list[Cell]:
    """Where a key can go without becoming a trap."""
    taken = {START, *(key.cell for key in maze.keys)}
    rows, columns = range(1, maze.rows + 1), range(1, maze.columns + 1)
    return [(row, column) for row in rows for column in columns if (row, column) not in taken]


def without(maze: Maze, line: Barrier | Key) -> Maze:
    """With every copy of that record or key gone."""
    if isinstance(line, Key):
        return with_keys(maze, [key for key in maze.keys if key != line])
    return with_barriers(maze, [barrier for barrier in maze.barriers if barrier != line])


def each_matters(maze: Maze, lines: Sequence[Barrier | Key]) -> bool:
    """Whether the answer changes when any one of these records and keys is taken away."""
    answer = least_time(maze)
    return all(least_time(without(maze, line)) != answer for line in lines)
