"""A lower bound on the rest of a route: the shortest tour that fetches enough keys, with every door open.

That is a dynamic program over (key cell, colours held), run for a whole family of colour sets at once. A tour's length
is counted as its *waste*: the pairs of steps that it takes beyond the straight way to the goal. On a grid, two ways
between the same cells differ by whole pairs.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import reduce
from operator import or_

from reference.maze.fast.distances import Distances
from reference.maze.fast.families import before_picking_up, deciding_colours


class Tours:
    def __init__(self, distances: Distances, enough: int) -> None:
        """`enough` is the family of key sets that a tour may end with."""
        self.enough = enough
        self.colours = deciding_colours(enough, distances.grid.colours)
        self._distances = distances
        keys = distances.grid.keys
        self._stops = sorted((place for place in keys if keys[place] & self.colours), key=distances.to_goal.__getitem__)
        self._gains = [keys[place] & self.colours for place in self._stops]
        self._legs: dict[int, list[tuple[int, int]]] = {}
        # For waste 0, 1, 2, ... and within it for each stop: the sets that can arrive there and finish with that waste.
        self._table: list[int] = []
        # For each stop: how far before its own entry the entry lies that each of its legs leads to.
        self._look_backs = [
            sorted(waste * len(self._stops) + here - there for waste, there in self._legs_from(place) if there != here)
            for here, place in enumerate(self._stops)
        ]

    def steps_after_next_key(self, place: int, held: int, waste: int) -> int | None:
        """Of the tours from here that waste at most this much: the fewest steps that one has left at its next new key.

        It is 0 if no more keys are needed, and None if there is no such tour.
        """
        this_set = 1 << held
        if self.enough & this_set:
            return 0
        table, count = self._table, len(self._stops)
        while len(table) <= waste * count:
            self._add_level()
        left = []
        for cost, stop in self._legs_from(place):
            if cost > waste:
                break
            entry = (waste - cost) * count + stop
            if self._gains[stop] & ~held and table[entry] & this_set:
                while entry >= count and table[entry - count] & this_set:
                    entry -= count
                left.append(self._distances.to_goal[self._stops[stop]] + 2 * (entry // count))
        return min(left, default=None)

    def _legs_from(self, place: int) -> list[tuple[int, int]]:
        """For each stop, the waste of going there next and its number. The least waste comes first."""
        if place not in self._legs:
            to_goal, from_key = self._distances.to_goal, self._distances.from_key
            self._legs[place] = sorted(
                ((from_key(stop)[place] + to_goal[stop] - to_goal[place]) // 2, number)
                for number, stop in enumerate(self._stops)
            )
        return self._legs[place]

    def _add_level(self) -> None:
        """A leg without waste leads nearer to the goal, so to a stop whose entry has just been made."""
        table, size = self._table, self._distances.grid.colours
        for gains, look_backs in zip(self._gains, self._look_backs):
            onwards = [table[-back] for back in look_backs[: bisect_right(look_backs, len(table))]]
            table.append(before_picking_up(gains, reduce(or_, onwards, self.enough), size))
