"""The input description: a few lines that say what a problem's input looks like.

This package uses the standard library alone and runs on Python 3.9, because exports carry it as their validator.
"""

from .errors import DescriptionError, InputError, NoValues, Undefined
from .evaluation import checker, each, evaluate, evaluator, holds
from .expressions import show
from .intervals import ranges
from .matching import matches
from .parser import parse, restrict
from .reading import allows, read, reader
from .syntax import Description
from .values import Pass, Passes
from .writing import write

__all__ = [
    "Description",
    "DescriptionError",
    "InputError",
    "NoValues",
    "Pass",
    "Passes",
    "Undefined",
    "allows",
    "checker",
    "each",
    "evaluate",
    "evaluator",
    "holds",
    "matches",
    "parse",
    "ranges",
    "read",
    "reader",
    "restrict",
    "show",
    "write",
]
