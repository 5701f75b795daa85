"""Runs inside a traced Python program, and writes its trace at exit. It imports nothing of the harness."""

from __future__ import annotations

import atexit
import operator
import os
import struct
import sys
from types import FrameType

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_FEATURES, MOST_SITES = 3000, 1500
NUMBERS = (int, float)

taken: dict[int, int] = {}
"""By a pair of lines: how often the second followed the first."""
nearest: dict[int, float] = {}
near_misses: set[int] = set()
followed: set[str] = set()
previous = 0


def follow() -> None:
    """Starts to count the lines of the calling file."""
    frame = sys._getframe(1)
    followed.add(frame.f_code.co_filename)
    sys.settrace(on_call)
    frame.f_trace = on_line
    if "threading" in frame.f_code.co_names:
        __import__("threading").settrace(on_call)


def on_call(frame: FrameType, event: str, argument: object) -> Any:
    return on_line if frame.f_code.co_filename in followed else None


def on_line(frame: FrameType, event: str, argument: object) -> Any:
    global previous
    line = frame.f_lineno or 0
    arc, previous = (previous << 12 ^ line) & 0xFFFFFF, line
    taken[arc] = taken.get(arc, 0) + 1
    return on_line


def comparison(compare: Callable[[Any, Any], Any]) -> Callable[[int, Any, Any], Any]:
    def noted(site: int, left: Any, right: Any) -> Any:
        if type(left) in NUMBERS and type(right) in NUMBERS and -1e300 < left < 1e300 and -1e300 < right < 1e300:
            gap = left - right
            if site not in nearest or abs(gap) < abs(nearest[site]):
                nearest[site] = gap
            if gap in (-1, 0, 1):
                near_misses.add(site << 8 | 0x81 + int(gap))
        return compare(left, right)

    return noted


lt, le, gt, ge, eq, ne = (comparison(getattr(operator, name)) for name in ("lt", "le", "gt", "ge", "eq", "ne"))


def remainder(site: int, value: Any) -> Any:
    if type(value) is int:
        eq(site, value, 0)
    return value


def report() -> None:
    sys.settrace(None)
    arcs = [arc << 8 | (count if count < 4 else count.bit_length() + 1) for arc, count in taken.items()]
    features, sites = [*near_misses, *arcs][:MOST_FEATURES], list(nearest)[:MOST_SITES]
    body = struct.pack(f"={len(features) + len(sites)}I{len(sites)}d", *features, *sites, *map(nearest.get, sites))
    os.write(2, body + struct.pack("=QII8s", sum(taken.values()), len(features), len(sites), b"\0traced"))


atexit.register(report)
