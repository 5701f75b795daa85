"""The exact search: breadth-first, with one front of cells for each set of keys."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import NamedTuple

from reference.maze.fast.bound import Bound
from reference.maze.fast.grid import Grid, places

Layer = dict[int, int]
"""For each set of keys, the cells first reached with it at one time."""


class Found(NamedTuple):
    grid: Grid
    layers: list[Layer]
    arrived: bool
    """Whether the last layer holds the goal."""

    @property
    def steps(self) -> int:
        return len(self.layers) - 1


class Swamped(Exception):
    """More sets of keys were under way at once than the caller allowed."""


class _Party:
    """The walkers who hold one set of keys."""

    __slots__ = ("deadline", "down", "new_keys", "right", "unseen")

    def __init__(self, grid: Grid, held: int) -> None:
        self.right, self.down = grid.passages(held)
        self.new_keys = grid.new_keys(held)
        self.unseen = 2 * grid.goal - 1
        self.deadline = 0


def search(grid: Grid, bound: Bound | None = None, most_sets: int = sys.maxsize) -> Found:
    width, goal, keys = grid.width, grid.goal, grid.keys
    parties: dict[int, _Party] = {}
    layers: list[Layer] = []
    layer: Layer = {}

    def pick_up(place: int, held: int) -> None:
        """Moves a walker who has got to these keys into the party of its new set."""
        held |= keys.get(place, 0)
        deadline = bound.deadline(place, held, len(layers)) if bound else sys.maxsize
        if deadline >= len(layers):
            party = parties.get(held) or parties.setdefault(held, _Party(grid, held))
            if arrival := party.unseen & 1 << place:
                party.unseen ^= arrival
                party.deadline = max(party.deadline, deadline)
                layer[held] = layer.get(held, 0) | arrival

    pick_up(0, 0)
    while layer:
        layers.append(layer)
        if max(layer.values()) >= goal:  # the goal is the highest bit
            return Found(grid, layers, arrived=True)
        if len(layer) > most_sets:
            raise Swamped
        time, layer = len(layers), {}
        in_time = bound.in_time(time) if bound else 0
        for held, front in layers[-1].items():
            party = parties[held]
            if time > party.deadline:
                continue
            right, down = party.right, party.down
            front = (front & right) << 1 | front >> 1 & right | (front & down) << width | front >> width & down
            front &= party.unseen
            party.unseen ^= front
            if bound:
                front &= in_time
            if found := front & party.new_keys:
                front ^= found
                for place in places(found):
                    pick_up(place, held)
            if front:
                layer[held] = front | layer[held] if held in layer else front
    return Found(grid, layers, arrived=False)


def trace(found: Found) -> list[int]:
    """The places of a route through the layers, from the start to the goal."""
    grid, layers, _ = found
    place = grid.goal.bit_length() - 1
    held = next(held for held, front in layers[-1].items() if front & grid.goal)
    route = [place]
    for layer in reversed(layers[:-1]):
        held, place = next(_steps_back(grid, layer, held, place))
        route.append(place)
    return route[::-1]


def _steps_back(grid: Grid, layer: Layer, held: int, place: int) -> Iterator[tuple[int, int]]:
    here, width, picked_up = 1 << place, grid.width, grid.keys.get(place, 0)
    for before, front in layer.items():
        if before | picked_up == held:
            right, down = grid.passages(before)
            around = (here & right) << 1 | here >> 1 & right | (here & down) << width | here >> width & down
            for origin in places(around & front):
                yield before, origin
