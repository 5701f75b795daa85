"""Working a value out ahead of its use, in a fork of this process, so that another core does the work."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

T = TypeVar("T")


@contextmanager
def ahead(compute: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Starts `compute`, and yields a function to call once for its result. `compute` may change nothing but caches.

    Where forking is unsafe, or the fork fails in any way, that function computes it here, and so raises its errors.
    """
    child = None
    reading, writing = os.pipe()
    if sys.platform == "linux" and threading.active_count() == 1:
        with suppress(OSError):
            child = os.fork()
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as reply:
                pickle.dump(compute(), reply)
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> T:
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(T, pickle.load(replies))
        return compute()

    try:
        with os.fdopen(reading, "rb") as replies:
            yield result
    finally:
        if child:
            with suppress(ProcessLookupError, ChildProcessError):  # A parent may have us ignore SIGCHLD.
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
