"""The tree of an expression: a bound, a count or a condition.

Parameters are already replaced by their values and constant arithmetic is done, so `max_n - 1` is a `Constant`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Union

from .values import Scalar, spell


def as_written(name: str) -> str:
    """Returns a name without the suffix that tells it from an earlier field or position that is written alike."""
    return name.partition("'")[0]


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

    def __repr__(self) -> str:
        # Python refuses to print an integer of over 4,300 digits.
        return f"Constant(value={spell(self.value) if isinstance(self.value, int) else repr(self.value)})"


@dataclass(frozen=True)
class Name:
    """A field or a position. With no `routes` it has exactly one value where it stands.

    A name has several routes only when lines of `one of` share it and give it different shapes.
    """

    name: str
    routes: tuple[Route, ...] = field(default=(), repr=False)
    is_decimal: bool = field(default=False, repr=False)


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
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
"""For each comparison, the one that says the same with its sides swapped."""
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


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


def spread_names(expression: Expression) -> Iterator[tuple[Name, int]]:
    """Yields the names for whose every value the expression is evaluated, each with how many indexes it was given.

    In `a[i] + b <= sum(c)` those are `a` and `b`, if they have routes. `sum` takes the values of `c` together.
    """
    if isinstance(expression, Name):
        if expression.routes:
            yield expression, 0
    elif isinstance(expression, Index):
        yield expression.array, len(expression.indexes)
        for index in expression.indexes:
            yield from spread_names(index)
    elif not (isinstance(expression, Call) and expression.gathers):
        for operand in operands(expression):
            yield from spread_names(operand)


def gathered(call: Call) -> tuple[Expression, ...]:
    """Returns the arguments of a gathering call that stand for many values: `u` and `v` in `tree(n, u, v)`."""
    if call.function in ("tree", "connected"):
        return call.arguments[1:3]
    return call.arguments[:1] if call.function == "count" else call.arguments


_TIGHTNESS = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "//": 6, "%": 6, "**": 8}


def show(expression: Expression, within: int = 0) -> str:
    """Returns the expression as a description would write it. `within` is how tightly its surroundings bind."""
    if isinstance(expression, Constant):
        value = expression.value
        if isinstance(value, str):
            return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        text, tightness = spell(value), 7 if value < 0 else 9
    elif isinstance(expression, Name):
        return as_written(expression.name)
    elif isinstance(expression, Index):
        return show(expression.array) + "".join(f"[{show(index)}]" for index in expression.indexes)
    elif isinstance(expression, Letter):
        return f"{show(expression.text, 9)}[{show(expression.index)}]"
    elif isinstance(expression, Call):
        written = expression.arguments[:3] if expression.function in ("tree", "connected") else expression.arguments
        return f"{expression.function}({', '.join(map(show, written))})"
    elif isinstance(expression, Unary):
        sign, tightness = ("-", 7) if expression.operator == "-" else ("not ", 3)
        text = sign + show(expression.operand, tightness)
    elif isinstance(expression, Among):
        text, tightness = f"{show(expression.value, 5)} in ({', '.join(map(show, expression.options))})", 4
    elif isinstance(expression, IfElse):
        text = f"{show(expression.then, 1)} if {show(expression.condition, 1)} else {show(expression.otherwise)}"
        tightness = 0
    else:
        tightness = _TIGHTNESS[expression.operator]
        left = show(expression.left, tightness + (tightness in (4, 8)))
        text = f"{left} {expression.operator} {show(expression.right, tightness + 1)}"
    return f"({text})" if tightness < within else text
