"""The values of one input, stored by column so that 200,000 lines cost a few lists.

The input `2 / 1 2 / 2 3` of `m: 1..9; repeat m: u: 1..9, v: 1..9` is

    {"m": 2, "#1": Passes(2, {"u": [1, 2], "v": [2, 3]})}

A `Pass` maps

- a field's name to its value: an `int`, a `Decimal` (written with the digits that it holds) or a `str`,
- an array's name to a list of those,
- a `Repeat`'s key to its `Passes`,
- a `OneOf`'s key to the number of the branch taken, from 0.

What the branches of a `one of` hold belongs to the same pass, and is None for a branch not taken. Quoted texts and
positions are not stored.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Union

Number = Union[int, Decimal]
Scalar = Union[int, Decimal, str]
Pass = dict[str, Any]
"""One pass through a block. A whole input is one pass through the description."""

MAX_DIGITS = 10_000
MAX_BITS = 33_230
"""A little more than `10**MAX_DIGITS` takes."""


def spell(value: Scalar) -> str:
    """Returns a value as an input holds it."""
    if isinstance(value, str):
        return value
    if isinstance(value, int) and value.bit_length() < 10_000:
        return str(int(value))
    # Through Decimal, an integer escapes Python's limit of 4,300 digits. Zero must lose its sign.
    return format(Decimal(value) if value else Decimal(value).copy_abs(), "f")


def shorten(text: str, most: int = 40) -> str:
    """Returns text cut to fit in a message."""
    return text if len(text) <= most else f"{text[: most - 10]}... ({len(text):,} characters)"


def quote(value: Scalar) -> str:
    """Returns a value for a message: short, and with a text's control characters escaped."""
    if not isinstance(value, str):
        return shorten(spell(value))
    return repr(value) if len(value) <= 40 else f"{value[:30]!r}... ({len(value):,} characters)"


@dataclass
class Passes:
    """All the passes through one block. Each of the block's `keys` has a column with one item for each pass."""

    count: int
    columns: dict[str, list[Any]]

    @classmethod
    def of(cls, keys: Iterable[str], passes: Sequence[Pass]) -> Passes:
        """Returns these passes as columns. A key that a pass lacks is None in it."""
        return cls(len(passes), {key: [one.get(key) for one in passes] for key in keys})

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Pass:
        """Returns one pass, from 0, as a new dict."""
        return {key: column[index] for key, column in self.columns.items()}

    def __iter__(self) -> Iterator[Pass]:
        return (self[index] for index in range(self.count))

    def select(self, indexes: Sequence[int]) -> Passes:
        """Returns these passes only, in this order."""
        return Passes(len(indexes), {key: [column[i] for i in indexes] for key, column in self.columns.items()})
