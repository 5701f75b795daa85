"""Seeded randomness that is the same on every machine and Python version.

Python promises a stable sequence only for `Random.random()`, so every draw is made from that alone.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")

_BITS = 44
"""A range of up to this many bits takes one draw. A float has 53, which leaves the bias under 0.2%."""


class Dice:
    """A stream of random choices."""

    def __init__(self, seed: object) -> None:
        # As text, since `Random` drops an integer's sign.
        self.fraction = Random(str(seed)).random

    def between(self, low: int, high: int) -> int:
        """Returns a whole number from `low` to `high`, both included."""
        width = high - low + 1
        if not width >> _BITS:
            return low + int(self.fraction() * width)
        drawn = 0
        for _ in range(width.bit_length() // _BITS + 2):
            drawn = drawn << _BITS | int(self.fraction() * (1 << _BITS))
        return low + drawn % width

    def several(self, count: int, low: int, high: int) -> list[int]:
        """Returns that many independent numbers from `low` to `high`."""
        width, fraction = high - low + 1, self.fraction
        if width >> _BITS:
            return [self.between(low, high) for _ in range(count)]
        return [low + int(fraction() * width) for _ in range(count)]

    def skewed(self, low: int, high: int) -> int:
        """Returns a number whose distance from `low` is as likely to have one length in bits as another."""
        return self.between(low, min(high, low + (1 << self.between(0, (high - low).bit_length()))))

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def picks(self, items: Sequence[T], count: int) -> list[T]:
        size, fraction = len(items), self.fraction
        return [items[int(fraction() * size)] for _ in range(count)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        fraction = self.fraction
        return sorted(items, key=lambda _: fraction())

    def different(self, count: int, low: int, high: int) -> list[int]:
        """Returns that many different numbers from `low` to `high`, in random order."""
        if high - low < 3 * count:
            return self.shuffled(range(low, high + 1))[:count]
        found: dict[int, None] = {}
        while len(found) < count:
            found.update(dict.fromkeys(self.several(count - len(found), low, high)))
        return list(found)
