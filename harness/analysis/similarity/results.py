"""What a comparison of programs found."""

from dataclasses import dataclass

DEFAULT_LEAST = 0.6
"""The score from which a pair is listed, unless the user says otherwise."""


@dataclass(frozen=True, slots=True)
class Pair:
    """Two submissions, by id, and how alike they are."""

    a: str
    b: str
    score: float
    """From 0 to 1."""
    shared_wrong_outputs: int = 0
    """How many different wrong outputs both printed, and hardly anyone else."""


@dataclass(frozen=True, slots=True)
class Line:
    """A line of source in a side-by-side view."""

    number: int
    text: str
    match: int = 0
    """The number of the passage that it shares with the other side, from 1. 0 for none."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A file's matching lines, with a few around them."""

    path: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class SideBySide:
    """A pair with the passages that match."""

    pair: Pair
    left: tuple[Excerpt, ...]
    right: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    """The pairs that a page shows."""

    shown: tuple[SideBySide, ...]
    listed: int
    """How many pairs reached the least score. The most alike are shown."""
