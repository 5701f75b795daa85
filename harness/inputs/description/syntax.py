"""The tree of a description. Its `repr` and equality ignore spelling, comments and places in the source."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Union

from .expressions import Expression


@dataclass(frozen=True)
class Source:
    """Where a piece of the description stands (both from 1), and how it was written."""

    line: int = 0
    column: int = 0
    text: str = ""


@dataclass(frozen=True)
class Letters:
    """One character of a pattern, out of these. They are sorted and distinct."""

    letters: str


@dataclass(frozen=True)
class Chain:
    """Patterns one after another."""

    items: tuple[Pattern, ...]


@dataclass(frozen=True)
class Either:
    """`a|b` in a pattern."""

    options: tuple[Pattern, ...]


@dataclass(frozen=True)
class Times:
    """`item{low,high}`, `item{n}` or `item?` in a pattern."""

    item: Pattern
    low: Expression
    high: Expression


Pattern = Union[Letters, Chain, Either, Times]


@dataclass(frozen=True)
class Integers:
    """`low..high`, both included."""

    low: Expression
    high: Expression


@dataclass(frozen=True)
class Decimals:
    """`low..high decimals places`, or `decimals exactly places`."""

    low: Expression
    high: Expression
    places: int
    exactly: bool

    def value(self, units: int) -> Decimal:
        """Returns so many units of the last place, spelt as briefly as the field allows."""
        places = self.places
        while places and not self.exactly and units % 10 == 0:
            units, places = units // 10, places - 1
        return Decimal((int(units < 0), Decimal(units).as_tuple().digits, -places))


@dataclass(frozen=True)
class Texts:
    """`/pattern/`. Where a field may not hold blanks, the parser has taken the blank out of its classes."""

    pattern: Pattern


Kind = Union[Integers, Decimals, Texts]


@dataclass(frozen=True)
class Counted:
    """A count that is known before its items: `n` or `i in first..last`. With `n` alone, `first` is 1.

    There are `last - first + 1` items. Fewer than none is illegal.
    """

    first: Expression
    last: Expression
    position: str | None = None
    """Unique in the description: a second position called `i` is stored as `i'2`."""


@dataclass(frozen=True)
class Until:
    """`low..high until end` (`closing` is None) or `low..high until "closing"`."""

    low: Expression
    high: Expression
    closing: str | None


@dataclass(frozen=True)
class Field:
    """A named value, or with a `count` an array of them."""

    name: str
    """Only branches of one `one of` share it: a `u` that follows another block's `u` is stored as `u''2`."""
    kind: Kind
    count: Counted | None = None
    source: Source = field(default=Source(), repr=False, compare=False)


@dataclass(frozen=True)
class Literal:
    """A quoted text."""

    text: str
    source: Source = field(default=Source(), repr=False, compare=False)


@dataclass(frozen=True)
class Condition:
    """One condition of a `where`. The parser splits `a and b` and `a < b < c` into two."""

    expression: Expression
    source: Source = field(default=Source(), repr=False, compare=False)


@dataclass(frozen=True)
class Line:
    """One line of the input. An empty line (`""`) has no fields."""

    fields: tuple[Field | Literal, ...]
    source: Source = field(default=Source(), repr=False, compare=False)


@dataclass(frozen=True)
class Block:
    """Statements, and the conditions that hold for each pass through them."""

    statements: tuple[Statement, ...]
    conditions: tuple[Condition, ...] = ()

    def own(self) -> Iterator[Statement]:
        """Yields the statements whose values one pass holds: the block's own, and those of its branches."""
        for statement in self.statements:
            yield statement
            if isinstance(statement, OneOf):
                for branch in statement.branches:
                    yield from branch.own()

    def walk(self) -> Iterator[Statement]:
        """Yields the statements at every depth, in the order written."""
        for statement in self.own():
            yield statement
            if isinstance(statement, Repeat):
                yield from statement.body.walk()

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys of one `Pass` through this block."""
        keys: list[str] = []
        for statement in self.own():
            if isinstance(statement, Line):
                keys += [item.name for item in statement.fields if isinstance(item, Field)]
            else:
                keys.append(statement.key)
        return tuple(dict.fromkeys(keys))


@dataclass(frozen=True)
class Repeat:
    """A `repeat` or `tests` block. Its `key`, such as `#1`, is unique in the description."""

    key: str
    count: Counted | Until
    body: Block
    is_tests: bool = False
    source: Source = field(default=Source(), repr=False, compare=False)


@dataclass(frozen=True)
class OneOf:
    """A `one of` block. Each branch starts with a `Line`, whose first field tells it from the others."""

    key: str
    branches: tuple[Block, ...]
    source: Source = field(default=Source(), repr=False, compare=False)


Statement = Union[Line, Repeat, OneOf]


@dataclass(frozen=True, eq=False)
class Description:
    """A whole input description."""

    body: Block
    text: str = field(default="", repr=False, compare=False)
    parameters: tuple[tuple[str, object], ...] = field(default=(), repr=False, compare=False)
    """The parameters that it was parsed with, which a group's `where` may name too."""
    wheres: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """What `restrict` has added to `text`."""
    tidied: bool = False
    """Whether inputs have lost their empty lines to tidying, so that a line that must be empty may be missing."""

    @cached_property
    def _key(self) -> str:
        """What equal descriptions share. Each input looks up a cache, and walking the tree costs more than reading."""
        return repr(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Description) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def tests(self) -> Repeat | None:
        """The `tests` block. There is at most one, and it stands at the top."""
        return next((s for s in self.body.statements if isinstance(s, Repeat) and s.is_tests), None)

    @property
    def fields(self) -> tuple[Field, ...]:
        """Every field, in the order written."""
        lines = (statement for statement in self.body.walk() if isinstance(statement, Line))
        return tuple(item for line in lines for item in line.fields if isinstance(item, Field))
