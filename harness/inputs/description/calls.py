"""A description of a function's arguments, whose input has one call on each line as Python literals.

`n: 1..9; a[n]: 0..5; word: /[ab]{2}/` describes `[3, 0], 'ab'`. A field that only counts items is no argument, since a
list carries its own length. A `repeat` block is a list of its passes, and each pass of a `tests` block is one call.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from .errors import DescriptionError, InputError, Undefined
from .evaluation import evaluate
from .expressions import Binary, Constant, names_in
from .intervals import ranges
from .syntax import Block, Counted, Decimals, Description, Field, Integers, Line, Literal, OneOf, Repeat, Texts, Until
from .values import Pass, Passes, shorten, spell


@dataclass(frozen=True, eq=False)
class Calls(Description):
    """A description whose inputs are written as calls."""

    arguments: tuple[str, ...] = ()
    """The keys of the fields and blocks of one call, in the function's order."""
    counts: tuple[str, ...] = ()
    """The fields that give the length of an array or a block."""

    @property
    def call(self) -> Block:
        return self.tests.body if self.tests else self.body


def as_calls(description: Description, names: Sequence[str] | None = None) -> Description:
    """Returns the description as one of calls, with these fields as the arguments, or else all but the counts.

    One that spells out the commas and brackets itself is returned as it is.
    """
    if names is None and _spells_literals(description):
        return description
    for statement in description.body.walk():
        is_quoted = isinstance(statement, Line) and any(isinstance(item, Literal) for item in statement.fields)
        if isinstance(statement, OneOf) or is_quoted:
            raise DescriptionError("arguments cannot be described with `one of` or a quoted text; use /add|sub/")
    sized = [item.count for item in description.fields if item.count]
    sized += [
        one.count for one in description.body.walk() if isinstance(one, Repeat) and isinstance(one.count, Counted)
    ]
    used = {name for count in sized for end in (count.first, count.last) for name in names_in(end)}
    counts = tuple(item.name for item in description.fields if item.name in used and not item.count)
    tests = description.tests
    if tests and (shared := [key for key in description.body.keys if key not in (*counts, tests.key)]):
        raise DescriptionError(f"each test is one call, so {shared[0]} must stand inside the `tests` block")
    call = tests.body if tests else description.body
    arguments = tuple(key for key in call.keys if key not in counts)
    if names is not None:
        needed, arguments = arguments, tuple(_key_holding(call, name) for name in names)
        if len(set(arguments)) < len(arguments):
            raise DescriptionError("an argument is named twice; a `repeat` block is one argument, a list of its passes")
        if missing := [key for key in needed if key not in arguments]:
            raise DescriptionError(f"{missing[0]} is described, but it is neither an argument nor a count")
    own = {one.name: getattr(description, one.name) for one in fields(Description)}
    return Calls(**own, arguments=arguments, counts=counts)


def named_arguments(function: str) -> list[str] | None:
    """Returns the names in a text such as `top(a, k)`, or None for a bare name."""
    _, parenthesis, listed = function.partition("(")
    return re.findall(r"\w+", listed) if parenthesis else None


def _spells_literals(description: Description) -> bool:
    lines = (one for one in description.body.walk() if isinstance(one, Line))
    if any(isinstance(item, Literal) and "," in item.text for line in lines for item in line.fields):
        return True
    patterns = [item.source.text.partition("/")[2] for item in description.fields if isinstance(item.kind, Texts)]
    return len(description.fields) == 1 and any(each.startswith(("\\[", "\\(", "\\{", "'", '"')) for each in patterns)


def _key_holding(call: Block, name: str) -> str:
    for repeat in (one for one in call.statements if isinstance(one, Repeat)):
        if any(item.name == name for item in Description(repeat.body).fields):
            return repeat.key
    if name not in call.keys:
        raise DescriptionError(f"the argument {name} is no field of `input`")
    return name


def _parts(block: Block) -> Iterator[tuple[str, Field | Repeat]]:
    for statement in block.statements:
        if isinstance(statement, Repeat):
            yield statement.key, statement
        elif isinstance(statement, Line):
            yield from ((item.name, item) for item in statement.fields if isinstance(item, Field))


def write_calls(description: Calls, values: Pass) -> str:
    """Returns the input that holds these values."""

    def literal(part: Field | Repeat, value: Any) -> str:
        if isinstance(part, Field):
            return f"[{', '.join(map(_scalar, value))}]" if part.count else _scalar(value)
        inner = [(key, one) for key, one in _parts(part.body) if key not in description.counts]
        passes = (", ".join(literal(one, each[key]) for key, one in inner) for each in value)
        return f"[{', '.join(passes if len(inner) == 1 else (f'({one})' for one in passes))}]"

    parts = dict(_parts(description.call))
    calls = values[description.tests.key] if description.tests else [values]
    return "".join(", ".join(literal(parts[key], call[key]) for key in description.arguments) + "\n" for call in calls)


def _scalar(value: Any) -> str:
    if isinstance(value, str):
        return repr(value)
    text = spell(value)
    return text + ".0" if isinstance(value, Decimal) and "." not in text else text


def values_of_calls(description: Calls, text: str) -> Pass:
    """Returns the values in an input. Only their shapes and types are checked."""
    lines = text.split("\n")[:-1] if text.endswith("\n") else text.splitlines()
    tests = description.tests
    if not tests and len(lines) != 1:
        raise InputError("expected one call; to allow several, put `tests 1..20 until end:` around the fields", 2)
    calls = []
    for number, line in enumerate(lines, 1):
        try:
            arguments = ast.literal_eval(f"[{line}\n]")
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise InputError(f"expected Python literals, but found {shorten(line)!r}", number) from None
        if not isinstance(arguments, list) or len(arguments) != len(description.arguments):
            raise InputError(f"expected {len(description.arguments)} arguments, but found {len(arguments)}", number)
        calls.append(_Filler(description, number).filled(description.call, dict(zip(description.arguments, arguments))))
    if not tests:
        return calls[0]
    top: Pass = {tests.key: Passes.of(tests.body.keys, calls)}
    _Filler(description, 1).learn(tests.count, len(calls), [(description.body, top)])
    return top


class _Filler:
    """Turns one call's arguments into values, and works out the counts from their lengths."""

    def __init__(self, description: Calls, line: int) -> None:
        self._description, self._line = description, line

    def filled(self, block: Block, given: dict[str, Any], outer: Sequence[tuple[Block, Pass]] = ()) -> Pass:
        values: Pass = {}
        scopes = [*outer, (block, values)]
        for key, part in _parts(block):
            if key not in given:
                continue
            if isinstance(part, Field) and not part.count:
                values[key] = self._checked(part, given[key])
                continue
            if not isinstance(given[key], list):
                raise InputError(f"expected a list, but found {shorten(repr(given[key]))}", self._line)
            self.learn(part.count, len(given[key]), scopes)
            if isinstance(part, Field):
                values[key] = [self._checked(part, item) for item in given[key]]
            else:
                passes = [self.filled(part.body, self._items(part, item), scopes) for item in given[key]]
                values[key] = Passes.of(part.body.keys, passes)
        for key in set(block.keys) - set(values):  # The width of a grid without rows.
            values[key] = int(ranges(self._description)[key].low)
        return values

    def learn(self, count: Counted | Until | None, length: int, scopes: Sequence[tuple[Block, Pass]]) -> None:
        """Sets the field that a count depends on, if it is not known yet. The count must be linear in it."""
        if not isinstance(count, Counted):
            return
        size = Binary("+", Binary("-", count.last, count.first), Constant(1))
        known = {key: value for _, values in scopes for key, value in values.items()}
        unknown = [name for name in set(names_in(size)) if name not in known]
        home = next((values for block, values in scopes if unknown and unknown[0] in block.keys), None)
        if len(unknown) == 1 and home is not None:
            try:
                start, after = (evaluate(size, {**known, unknown[0]: guess}) for guess in (0, 1))
                home[unknown[0]] = (length - start) // (after - start)
            except (Undefined, ZeroDivisionError):
                raise InputError(f"{unknown[0]} cannot be told from a list's length", self._line) from None

    def _items(self, repeat: Repeat, item: Any) -> dict[str, Any]:
        keys = [key for key, _ in _parts(repeat.body) if key not in self._description.counts]
        if len(keys) != 1 and not (isinstance(item, tuple) and len(item) == len(keys)):
            raise InputError(f"expected a tuple of {len(keys)}, but found {shorten(repr(item))}", self._line)
        return dict(zip(keys, [item] if len(keys) == 1 else item))

    def _checked(self, field: Field, value: Any) -> Any:
        kind = field.kind
        if isinstance(kind, Decimals) and type(value) in (int, float) and abs(value) < float("inf"):
            whole, _, fraction = format(Decimal(repr(value)), "f").partition(".")
            fraction = fraction.rstrip("0").ljust(kind.places * kind.exactly, "0")
            return Decimal(f"{whole}.{fraction}" if fraction else whole)
        if isinstance(kind, Integers) and type(value) is int:
            return value
        if isinstance(kind, Texts) and isinstance(value, str) and "\n" not in value:
            return value
        wanted = "a text" if isinstance(kind, Texts) else "an integer" if isinstance(kind, Integers) else "a number"
        raise InputError(f"{field.name} should be {wanted}, but is {shorten(repr(value))}", self._line)
