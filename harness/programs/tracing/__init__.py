"""Builds of a program that report what they did: the branches taken, how near each comparison came, and the steps.

A traced program is confined like any other. As it exits, it appends its trace to stderr, in this machine's byte order:

    features (uint32 each), sites (uint32 each), gaps (a double for each site), and then `_TRAILER`.

The program could write anything there, so a trace only steers a search and never decides a verdict.
"""

import math
import struct
from array import array
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from harness.programs.languages import C_FAMILY
from harness.programs.program import Program
from harness.programs.tracing.python import traced_python

_TRAILER = struct.Struct("=QII8s")
"""The steps, the number of features, the number of sites, and `_MARK`."""
_MARK = b"\0traced\0"
_NEAR_MISSES = (0x80, 0x82)
_MOST_PATH_BRANCHES, _MOST_PATH_PASSES = 40, 3


class Trace(NamedTuple):
    """What one run did."""

    features: frozenset[int]
    """Each branch with the rough number of times that it was taken, and each `gap_feature`."""
    gaps: dict[int, float]
    """For each comparison's site, its left side less its right, where they came nearest."""
    steps: int
    """Basic blocks or lines. It is the same on every run."""

    @property
    def path(self) -> int | None:
        """A hash of the branches and the equalities together. None for a run with loops, whose paths are countless."""
        passes = [low for feature in self.features if (low := feature & 0xFF) < 0x80]
        if sum(passes) > _MOST_PATH_BRANCHES or max(passes, default=0) > _MOST_PATH_PASSES:
            return None
        return hash(frozenset(feature for feature in self.features if feature & 0xFF not in _NEAR_MISSES))


def gap_feature(site: int, gap: int) -> int:
    """Returns the feature of a comparison whose sides differed by -1, 0 or 1."""
    return site << 8 | 0x81 + gap


@lru_cache(maxsize=32)
def traced(program: Program) -> Program | None:
    """Returns the program's traced version, or None if its language has none. That version may fail to build."""
    if program.language in C_FAMILY:
        return replace(program, options=replace(program.options, traced=True))
    return traced_python(program) if program.language == "python" else None


def read_trace(stderr: bytes) -> Trace | None:
    """Returns the trace at the end of a run's stderr. A run that was killed leaves none."""
    end = stderr.rfind(_MARK) + len(_MARK) - _TRAILER.size
    if end < 0:
        return None
    steps, features, sites, _ = _TRAILER.unpack_from(stderr, end)
    gaps_start = end - 8 * sites
    sites_start = gaps_start - 4 * sites
    if (start := sites_start - 4 * features) < 0:
        return None
    gaps = zip(array("I", stderr[sites_start:gaps_start]), array("d", stderr[gaps_start:end]), strict=True)
    finite = {site: gap for site, gap in gaps if math.isfinite(gap)}
    return Trace(frozenset(array("I", stderr[start:sites_start])), finite, steps)
