"""A *family* of colour sets is one integer, with bit `s` for the set `s`, so one operation serves all 1,024 sets.

`size` is the number of colours that the sets are drawn from.
"""

from __future__ import annotations

from functools import cache

from reference.maze.fast.grid import places


def holding(colours: int, size: int) -> int:
    """The sets that hold all these colours."""
    family = (1 << (1 << size)) - 1
    for index in places(colours):
        family &= _holding_one(index, size)
    return family


def before_picking_up(colours: int, family: int, size: int) -> int:
    """The sets that these colours turn into a member of the family."""
    for index in places(colours):
        family &= _holding_one(index, size)
        family |= family >> (1 << index)
    return family


def after_picking_up(colours: int, family: int, size: int) -> int:
    """What these colours turn the family's sets into."""
    for index in places(colours):
        holders = _holding_one(index, size)
        family = family & holders | (family & ~holders) << (1 << index)
    return family


def deciding_colours(family: int, size: int) -> int:
    """The colours that make a difference to being in the family."""
    return sum(1 << index for index in range(size) if before_picking_up(1 << index, family, size) != family)


@cache
def _holding_one(index: int, size: int) -> int:
    run = 1 << index
    return ((1 << (1 << size)) - 1) // ((1 << run) + 1) << run
