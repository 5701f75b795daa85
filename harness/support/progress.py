"""How library code tells of its progress without printing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[int], object]
"""Called with the number of items just finished."""
Stages = Callable[[str, int, str], AbstractContextManager[Progress]]
"""Opens a stage, given its description, its number of items and their plural noun."""


def unseen(description: str, total: int, unit: str) -> AbstractContextManager[Progress]:
    return nullcontext(lambda count: None)
