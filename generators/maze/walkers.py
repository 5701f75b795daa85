"""Searches with one slip each. A family keeps only mazes on which the slips that it is about give a wrong answer."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable

from reference.maze.case import START, Cell, Maze


class Walker:
    """A right search, in steps that a subclass can get wrong. Bit g is colour g, and nobody holds bit 0, the wall."""

    steps: tuple[Cell, ...] = ((-1, 0), (1, 0), (0, -1), (0, 1))

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.keys: defaultdict[Cell, int] = defaultdict(int)
        self.needs: defaultdict[tuple[Cell, Cell], int] = defaultdict(int)
        for cell, colour in maze.keys:
            self.keys[cell] |= 1 << colour
        for a, b, colour in maze.barriers:
            self.needs[a, b] |= 1 << colour
            self.needs[b, a] |= 1 << colour
        self.queue: deque[tuple[Cell, int, int]] = deque()
        self.seen: set[Hashable] = set()

    @classmethod
    def least_time(cls, maze: Maze) -> int | None:
        walker = cls(maze)
        walker.arrive(START, walker.first_keys(), 0)
        while walker.queue:
            here, held, time = walker.queue.popleft()
            if here == maze.goal:
                return time
            for down, right in cls.steps:
                there = row, column = here[0] + down, here[1] + right
                if 1 <= row <= maze.rows and 1 <= column <= maze.columns and walker.may_cross(here, there, held):
                    walker.arrive(there, walker.keys_after(here, there, held), time + 1)
        return None

    def first_keys(self) -> int:
        return self.keys[START]

    def may_cross(self, here: Cell, there: Cell, held: int) -> bool:
        return not self.needs[here, there] & ~held

    def keys_after(self, here: Cell, there: Cell, held: int) -> int:
        return held | self.keys[there]

    def mark(self, cell: Cell, held: int) -> Hashable:
        return cell, held

    def arrive(self, cell: Cell, held: int, time: int) -> None:
        if (mark := self.mark(cell, held)) not in self.seen:
            self.seen.add(mark)
            self.queue.append((cell, held, time))


class StartsEmptyHanded(Walker):
    def first_keys(self) -> int:
        return 0


class NeverGoesUp(Walker):
    steps = ((1, 0), (0, -1), (0, 1))


class NeverGoesLeft(Walker):
    steps = ((-1, 0), (1, 0), (0, 1))


class PassesBarriersGoingUp(Walker):
    def may_cross(self, here: Cell, there: Cell, held: int) -> bool:
        return there[0] < here[0] or super().may_cross(here, there, held)


class PassesBarriersGoingLeft(Walker):
    def may_cross(self, here: Cell, there: Cell, held: int) -> bool:
        return there[1] < here[1] or super().may_cross(here, there, held)


class ReachesThroughDoors(Walker):
    def may_cross(self, here: Cell, there: Cell, held: int) -> bool:
        return super().may_cross(here, there, held | self.keys[there])


class SpendsKeys(Walker):
    def keys_after(self, here: Cell, there: Cell, held: int) -> int:
        return held & ~self.needs[here, there] | self.keys[there]


class SkipsPartlyHeldStacks(Walker):
    def keys_after(self, here: Cell, there: Cell, held: int) -> int:
        return held if held & self.keys[there] else held | self.keys[there]


class MarksKeyCount(Walker):
    def mark(self, cell: Cell, held: int) -> Hashable:
        return cell, held.bit_count()


class MarksColourSum(Walker):
    def mark(self, cell: Cell, held: int) -> Hashable:
        return cell, sum(colour for colour in range(held.bit_length()) if held >> colour & 1)


class SpillsIntoNextCell(Walker):
    """Its table has 2^10 places a cell, so bit 10 lands in the next cell's."""

    def mark(self, cell: Cell, held: int) -> Hashable:
        return cell[0], (cell[1] << 10) + held


class TrustsKeysSeenBefore(Walker):
    """Enters a cell only with a key that no earlier visit brought."""

    def arrive(self, cell: Cell, held: int, time: int) -> None:
        marks = {(cell, colour) for colour in range(held.bit_length() + 1) if (held | 1) >> colour & 1}
        if not marks <= self.seen:
            self.seen |= marks
            self.queue.append((cell, held, time))


class TakesNearestKey(Walker):
    held = 0

    def arrive(self, cell: Cell, held: int, time: int) -> None:
        if held & ~self.held and not self.held & ~held:
            self.held = held
            self.queue.clear()
        if held == self.held:
            super().arrive(cell, held, time)
