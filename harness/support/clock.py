"""A time budget. It never travels: a unit of work is given seconds, since machines' clocks differ."""

import math
import time


class Clock:
    """A time budget that starts when it is made."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._start = time.monotonic()
        self._seconds = seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return max(0.0, self._seconds - self.elapsed)

    @property
    def expired(self) -> bool:
        return self.left == 0
