"""The roles that a problem's tools can have. docs/reference/problem-format.md describes each."""

from enum import StrEnum, auto

from typing_extensions import TypedDict


class Role(StrEnum):
    """A job that a tool does for a problem. Its value is the key under `tools` in problem.yaml."""

    VALIDATE = auto()
    SOLVE = auto()
    FAST_SOLVE = auto()
    EFFORT = auto()
    REPLAY = auto()
    CHECK = auto()
    INTERACT = auto()
    CHECK_PARAMETERS = auto()
    PHRASES = auto()
    SPLIT = auto()
    JOIN = auto()
    RANDOM_CASES = auto()
    MUTATE = auto()
    REDUCE = auto()
    SPACE = auto()
    ENUMERATE = auto()
    BOUNDS = auto()
    EXPLAIN = auto()
    DRAW = auto()
    STRATEGY = auto()
    KNOWN_RIGHT = auto()
    """An accepted solution of an interactive problem. The loader sets it; problem.yaml cannot."""


PROGRAM_ROLES = frozenset(
    {Role.VALIDATE, Role.SOLVE, Role.FAST_SOLVE, Role.CHECK, Role.INTERACT, Role.EXPLAIN, Role.DRAW}
)
"""The roles that a program can fill. The others need a function."""


class Space(TypedDict):
    """The inputs that the `enumerate` tool lists: how many, what they are called, and whether they are all."""

    count: int
    noun: str
    whole: bool
