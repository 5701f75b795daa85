"""Scoring pairs of programs by the rare features that they share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

_ENOUGH_WEIGHT = 80
"""Programs with less of their own than this, about four statements, cannot score 1."""
_LOOKUPS_A_PROGRAM = 50_000
_CANDIDATES_A_PROGRAM = 50


class FeatureIndex:
    """Which programs have each feature, and what each feature weighs."""

    def __init__(self, programs: Sequence[Integers]) -> None:
        self._count = len(programs)
        sizes = np.array([len(features) for features in programs], np.int64)
        _, self._features, self._holders = np.unique(
            np.concatenate([np.empty(0, np.int64), *programs]), return_inverse=True, return_counts=True
        )
        self._sizes, self._starts = sizes, np.cumsum(sizes) - sizes
        owners = np.repeat(np.arange(self._count, dtype=np.int32), sizes)
        self._postings = owners[np.argsort(self._features, kind="stable")]
        self._posting_starts = np.cumsum(self._holders) - self._holders
        # 1 for what at most two programs have, and nearly 0 for what all have.
        self._weights = (1 - np.log(np.maximum(self._holders - 1, 1)) / np.log(self._count + 2)) ** 1.5
        self._totals = np.bincount(owners, self._weights[self._features], self._count)

    def scores(self, program: int, every: bool, also: Sequence[int] = ()) -> tuple[Integers, Floats]:
        """Returns programs and their scores against this one: all of them if `every` is set or the class is small.

        Otherwise only those that share most of its rarest features are scored, with those in `also`, so that time is
        linear in the size of the class.
        """
        own = self._features[self._starts[program] :][: self._sizes[program]]
        own = own[np.argsort(self._holders[own], kind="stable")]
        rarest = own if every else own[np.cumsum(self._holders[own]) <= _LOOKUPS_A_PROGRAM]
        holders = self._holders[rarest]
        postings = self._postings[_ranges(self._posting_starts[rarest], holders)]
        others = np.arange(self._count)
        scores = self._score(
            program, others, np.bincount(postings, np.repeat(self._weights[rarest], holders), self._count)
        )
        if len(rarest) == len(own):
            return others, scores
        others = np.argpartition(-scores, min(_CANDIDATES_A_PROGRAM, self._count - 1))[: _CANDIDATES_A_PROGRAM + 1]
        others = np.union1d(others, np.array(also, np.int64))
        theirs = self._features[_ranges(self._starts[others], self._sizes[others])]
        own.sort()
        is_shared = own[np.searchsorted(own, theirs).clip(max=len(own) - 1)] == theirs
        places = np.repeat(np.arange(len(others)), self._sizes[others])
        return others, self._score(program, others, np.bincount(places, self._weights[theirs] * is_shared, len(others)))

    def _score(self, program: int, others: Integers, shared: NDArray[np.generic]) -> Floats:
        ours, theirs = self._totals[program], self._totals[others]
        # Mostly the smaller program counts, so that padding a copy does little to hide it.
        size = np.minimum(ours, theirs) ** 0.75 * np.maximum(ours, theirs) ** 0.25
        scores: Floats = shared / np.maximum(size, 1e-9) * np.sqrt(np.minimum(1, size / _ENOUGH_WEIGHT))
        return scores


def _ranges(starts: Integers, lengths: Integers) -> Integers:
    """Returns the ranges with these starts and lengths, joined."""
    joined: Integers = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return joined
