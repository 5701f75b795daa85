"""Chooses which items of a list to try without, whatever the items are."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from harness.inputs.shrinking.smallest import Effort, Smallest

_FEW = 12


def thin(smallest: Smallest, size: int, keep: Callable[[Sequence[int]], bool], least: int = 0) -> None:
    """Removes ever shorter runs of items. `keep` tries the list with only these places, and says whether it worked."""

    def attempt(kept: Sequence[int]) -> bool:
        nonlocal size
        if worked := least <= len(kept) < size and keep(kept):
            size = len(kept)
        return worked

    attempt(range(least))
    run = size
    while run > 1 and smallest.is_patient:
        run, stop = (min(run, size) + 1) // 2, size
        while stop > 0 and smallest.is_patient:
            start = max(0, stop - run)
            attempt([*range(start), *range(stop, size)])
            stop = start
    if smallest.effort is Effort.QUICK:
        return
    # Where the fault needs a certain size, halving finds that size in a few tries.
    if size > _FEW and any(attempt(range(size - step)) for step in (2, 1)):
        too_few = least - 1
        while size - too_few > 1:
            middle = (size + too_few) // 2
            if not attempt(range(middle)):
                too_few = middle
    while smallest.is_patient and any(smallest.is_patient and attempt(kept) for kept in _patterns(size, smallest)):
        pass


def _patterns(size: int, smallest: Smallest) -> Iterator[Sequence[int]]:
    """Yields what runs miss: both ends of a palindrome, a bracket with its partner, two items of an even count."""
    yield from (range(0, size, 2), range(1, size, 2))
    run = size // 4 or 1
    while run and size > 1:
        yield range(run, size - run)
        run //= 4
    if smallest.effort is Effort.THOROUGH:
        for run in (2, 3, 4):
            yield from ([*range(start), *range(start + run, size)] for start in range(size - run + 1))
        if 2 < size <= _FEW:
            for count in dict.fromkeys((1, 2, size - 2)):
                yield from combinations(range(size), count)
