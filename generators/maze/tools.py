"""The maze's fuzzing tools and phrases, as problem.yaml names them: text in, text out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.dice import Dice
from generators.maze import tiny
from generators.maze.changes import CHANGES, changed
from generators.maze.reductions import reductions
from generators.maze.swarm import random_mazes
from reference.maze.case import Maze, format_mazes, parse
from reference.maze.limits import limits_of
from reference.parameters import Params

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def random_cases(seed: int, size: float, count: int, params: Params) -> list[str]:
    return [_text(maze) for maze in random_mazes(seed, size, count, limits_of(params))]


def mutate(text: str, seed: int, params: Params) -> str:
    dice, limits = Dice(seed), limits_of(params)
    (maze,) = parse(text)
    for _ in range(dice.pick((1, 1, 2, 3))):
        maze = changed(dice, maze, limits, CHANGES)
    return _text(maze)


def reduce(text: str, params: Params) -> Iterator[str]:
    (maze,) = parse(text)
    return map(_text, reductions(maze, limits_of(params)))


def space(params: Params) -> dict[str, int | str | bool]:
    limits = limits_of(params)
    return {"count": tiny.count(limits), "noun": tiny.noun(limits), "whole": tiny.covers_everything(limits)}


def enumerate_cases(start: int, stop: int, params: Params) -> list[str]:
    return [_text(maze) for maze in tiny.between(start, stop, limits_of(params))]


def strategy(params: Params) -> SearchStrategy[str]:
    from generators.maze.strategies import mazes

    return mazes(limits_of(params)).map(_text)


def phrases(params: Params) -> dict[str, str]:
    limits = limits_of(params)
    return {
        "cases": (
            "The input holds one case."
            if limits.max_cases == 1
            else f"The input holds from 1 to {limits.max_cases} cases, one after another, until the end of the file."
        ),
        "repeats": (
            "The same edge may be listed any number of times, and everything listed on it counts."
            if limits.repeated_edges
            else "No edge is listed twice."
        ),
    }


def _text(maze: Maze) -> str:
    return format_mazes((maze,))
