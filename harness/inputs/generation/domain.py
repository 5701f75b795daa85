"""The whole numbers that a field may take at one point of an input."""

from collections.abc import Iterable, Iterator


class Domain:
    """Every `step`th number of some ranges, which are in order and do not overlap."""

    __slots__ = ("high", "low", "pieces", "size", "step")

    def __init__(self, pieces: Iterable[tuple[int, int]], step: int = 1, residue: int = 0) -> None:
        self.step, self.size = step, 0
        self.pieces: list[tuple[int, int]] = []
        for low, high in pieces:
            low, high = low + (residue - low) % step, high - (high - residue) % step
            if low <= high:
                self.pieces.append((low, high))
                self.size += (high - low) // step + 1
        self.low, self.high = (self.pieces[0][0], self.pieces[-1][1]) if self.size else (1, 0)

    @classmethod
    def between(cls, low: int, high: int) -> "Domain":
        return cls(((low, high),))

    @property
    def has_gaps(self) -> bool:
        return self.size != self.high - self.low + 1

    def __contains__(self, value: int) -> bool:
        return any(low <= value <= high and (value - low) % self.step == 0 for low, high in self.pieces)

    def __iter__(self) -> Iterator[int]:
        for low, high in self.pieces:
            yield from range(low, high + 1, self.step)

    def within(self, low: int, high: int) -> "Domain":
        return Domain(((max(low, start), min(high, end)) for start, end in self.pieces), self.step, self.low)

    def at(self, rank: int) -> int:
        """Returns the member that has `rank` members below it."""
        for low, high in self.pieces:
            if (value := low + rank * self.step) <= high:
                return value
            rank -= (high - low) // self.step + 1
        return self.high

    def rank(self, value: int) -> int:
        """Returns the rank of a member at or beside the value."""
        below, previous = 0, None
        for low, high in self.pieces:
            if value < low:
                return below - (previous is not None and value - previous < low - value)
            if value <= high:
                return below + (value - low) // self.step
            below, previous = below + (high - low) // self.step + 1, high
        return below - 1

    def nearest(self, value: int) -> int:
        """Returns a member at or beside the value."""
        if self.has_gaps:
            return self.at(self.rank(value))
        return self.low if value < self.low else min(value, self.high)
