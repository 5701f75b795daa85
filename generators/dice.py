"""Seeded randomness that is the same on every Python version.

Python promises a stable sequence only for `Random.random()`, so every draw here is made from that alone.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, seed: int | str) -> None:
        # As text, since `Random` drops an integer's sign.
        self._uniform = Random(str(seed)).random

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if low > high:
            raise ValueError(f"there is no number from {low} to {high}")
        return low + int(self._uniform() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self._uniform() < probability

    def pick(self, items: Sequence[T]) -> T:
        if not items:
            raise ValueError("there is nothing to pick from")
        return items[int(self._uniform() * len(items))]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, none taken twice, in random order."""
        pool = list(items)
        if not 0 <= count <= len(pool):
            raise ValueError(f"cannot take {count} of {len(pool)} items")
        for place in range(count):
            other = place + int(self._uniform() * (len(pool) - place))
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.sample(pool, len(pool))
