"""The inputs that did something new, and the choice of which to go on from."""

from collections import Counter
from collections.abc import Hashable
from random import Random
from typing import NamedTuple

Site = tuple[int, int]
"""A comparison: the position of its program among those that are run, and its number there."""

_MOST_FEATURES = 50_000
_RIVALS = 6


class Observation(NamedTuple):
    """What the programs did on one input."""

    features: tuple[Hashable, ...] = ()
    """Things that happened: a branch taken so many times, a comparison at equality, a kind of answer."""
    gaps: dict[Site, float] = {}  # noqa: RUF012
    scores: dict[Hashable, float] = {}  # noqa: RUF012
    """Amounts of which more is of interest, such as the steps and the answer."""


class Corpus:
    """Holds the shortest and the latest input with each feature, and the best for each gap and score."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self.hits: Counter[Hashable] = Counter()
        """How many inputs had each feature."""
        self._features: list[Hashable] = []
        self._shortest: dict[Hashable, str] = {}
        self._latest: dict[Hashable, str] = {}
        self._chosen: Counter[Hashable] = Counter()
        self._records: dict[Hashable, tuple[float, str]] = {}
        self.nearest: dict[Site, tuple[float, str]] = {}

    def add(self, text: str, seen: Observation) -> bool:
        """Returns whether the input had a new feature."""
        is_new = False
        for feature in seen.features:
            if (held := self._shortest.get(feature)) is None:
                if len(self._features) == _MOST_FEATURES:
                    continue
                self._features.append(feature)
                is_new = True
            if held is None or len(text) < len(held):
                self._shortest[feature] = text
            # Going on from the latest is a random walk that keeps a rare feature while the rest of the input changes.
            self._latest[feature] = text
            self.hits[feature] += 1
        for site, gap in seen.gaps.items():
            if (site not in self.nearest and len(self.nearest) < _MOST_FEATURES) or abs(gap) < self.nearest.get(
                site, (0,)
            )[0]:
                self.nearest[site] = abs(gap), text
        for name, score in seen.scores.items():
            if name not in self._records or score > self._records[name][0]:
                self._records[name] = score, text
        return is_new

    def parent(self) -> str | None:
        """Returns an input to change: mostly one with a rare feature, and sometimes one that holds a record."""
        random = self._random
        if not self._features:
            return None
        if random.random() < 0.15:
            missed = [held for held in self.nearest.values() if held[0]]
            if records := (missed if random.random() < 0.5 else []) or list(self._records.values()):
                return random.choice(records)[1]
        rivals = random.choices(self._features, k=_RIVALS)
        feature = min(rivals, key=lambda feature: self.hits[feature] + self._chosen[feature])
        self._chosen[feature] += 1
        return (self._shortest if random.random() < 0.5 else self._latest)[feature]
