"""The tree of an expression: a bound, a count or a condition.

Parameters are already replaced by their values and constant arithmetic is done, so `max_n - 1` is a `Constant`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Union

from .values import Scalar


@dataclass(frozen=True)
class Axis:
    """A block or an array through whose items a name takes many values."""

    key: str
    """The block's key, or the array's name."""
    is_array: bool
    first: Expression
    """The position of its first item."""
    size: Expression | None
    """Axes of the same size are walked side by side. None for a block with no count in the file."""


@dataclass(frozen=True)
class Route:
    """The way from where an expression stands down to a name's values."""

    axes: tuple[Axis, ...]
    optional: bool = False
    """Whether the way leads through a line of `one of` that may not be taken."""
    is_position: bool = False
    """Whether the name is the position along the last axis, and not a field."""


@dataclass(frozen=True)
class Constant:
    """A number or a text."""

    value: Scalar


@dataclass(frozen=True)
class Name:
    """A field or a position. With no `routes` it has exactly one value where it stands.

    A name has several routes only when lines of `one of` share it and give it different shapes.
    """

    name: str
    routes: tuple[Route, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Index:
    """`a[i]` or `grid[i][j]`. The indexes take the last axes of the name."""

    array: Name
    indexes: tuple[Expression, ...]


@dataclass(frozen=True)
class Letter:
    """`s[i]`: one letter of a text, counted from 1."""

    text: Expression
    index: Expression


@dataclass(frozen=True)
class Unary:
    """`-x` or `not x`."""

    operator: str
    operand: Expression


@dataclass(frozen=True)
class Binary:
    """Arithmetic (`+ - * // % **`), a comparison (`< <= > >= == !=`), `and` or `or`.

    A chain such as `a < b < c` is stored as `a < b and b < c`.
    """

    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Among:
    """`x in (1, 2, 3)`. `not in` is a `Unary` around it."""

    value: Expression
    options: tuple[Expression, ...]


@dataclass(frozen=True)
class IfElse:
    """`then if condition else otherwise`."""

    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Call:
    """A function's call. `tree` and `connected` get a fourth argument: the number of the first vertex."""

    function: str
    arguments: tuple[Expression, ...]

    @property
    def gathers(self) -> bool:
        """Whether the function takes all the values together, as `sum(a)` does and `abs(a)` does not."""
        if self.function in ("min", "max"):
            return len(self.arguments) == 1
        return self.function not in ("abs", "len")


Expression = Union[Constant, Name, Index, Letter, Unary, Binary, Among, IfElse, Call]

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def operands(expression: Expression) -> tuple[Expression, ...]:
    """Returns the expressions directly inside this one."""
    if isinstance(expression, Binary):
        return expression.left, expression.right
    if isinstance(expression, Call):
        return expression.arguments
    if isinstance(expression, Unary):
        return (expression.operand,)
    if isinstance(expression, Index):
        return (expression.array, *expression.indexes)
    if isinstance(expression, Letter):
        return expression.text, expression.index
    if isinstance(expression, Among):
        return (expression.value, *expression.options)
    if isinstance(expression, IfElse):
        return expression.condition, expression.then, expression.otherwise
    return ()


def parts(expression: Expression) -> Iterator[Expression]:
    """Yields the expression and everything inside it, from left to right."""
    yield expression
    for operand in operands(expression):
        yield from parts(operand)


def names_in(expression: Expression) -> tuple[str, ...]:
    """Returns the fields and positions that the expression names, each once, from left to right."""
    return tuple(dict.fromkeys(part.name for part in parts(expression) if isinstance(part, Name)))
