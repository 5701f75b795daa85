"""Files that mix every feature."""

from __future__ import annotations

from generators.maze.swarm import random_mazes
from reference.maze.case import format_mazes
from reference.maze.limits import limits_of
from reference.parameters import Params


def small(seed: int, params: Params) -> str:
    return format_mazes(random_mazes(seed, 0.3, 1, limits_of(params)))


def mixed(seed: int, params: Params) -> str:
    limits = limits_of(params)
    return format_mazes(random_mazes(seed, 0.2, limits.max_cases, limits))
