"""The names that a description declares, and what each stands for at a given place."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Union

from .expressions import Axis, Binary, Constant, Expression, Name, Route, as_written, parts
from .scanner import Token
from .syntax import Block, Counted, Decimals, Field, Kind, Line, OneOf, Texts, Until

RESERVED = ("and", "or", "not", "if", "else", "in")


class Branch(NamedTuple):
    """One branch of a `one of`."""

    key: str
    number: int


Step = Union[Axis, Branch]


@dataclass(frozen=True)
class Declaration:
    """A field or a position (which has no `kind`), and the blocks, branches and array that it lies in."""

    name: str
    steps: tuple[Step, ...]
    kind: Kind | None
    line: int = 0
    number: int = 0
    """How many fields were declared before it."""

    @property
    def type(self) -> str:
        return "text" if isinstance(self.kind, Texts) else "decimal" if isinstance(self.kind, Decimals) else "integer"


def size_of(count: Counted) -> Expression:
    """Returns the expression for how many items a count gives."""
    if isinstance(count.first, Constant) and isinstance(count.first.value, int):
        skipped = count.first.value - 1
        if isinstance(count.last, Constant) and isinstance(count.last.value, int):
            return Constant(count.last.value - skipped)
        if isinstance(count.last, Binary) and (count.last.operator, count.last.right) == ("-", Constant(-skipped)):
            return count.last.left
        return Binary("-" if skipped > 0 else "+", count.last, Constant(abs(skipped))) if skipped else count.last
    return Binary("+", Binary("-", count.last, count.first), Constant(1))


def axis_of(key: str, count: Counted | Until, is_array: bool = False) -> Axis:
    if isinstance(count, Until):
        return Axis(key, is_array, Constant(1), None)
    return Axis(key, is_array, count.first, size_of(count))


def suggest(word: str, known: Iterable[str]) -> str:
    """Returns `; did you mean x?` for the nearest known word, or nothing."""
    by_lower = {name.lower(): name for name in sorted(known)}
    near = difflib.get_close_matches(word.lower()[:80], by_lower, n=1)
    return f"; did you mean {by_lower[near[0]]}?" if near else ""


class Names:
    """The declarations so far, and the place (`here`) that the parser has reached."""

    def __init__(self, parameters: Mapping[str, object], field_names: Collection[str] = ()) -> None:
        self.parameters = parameters
        self.here: tuple[Step, ...] = ()
        self.fields: dict[str, list[Declaration]] = {}
        self.positions: dict[str, list[Declaration]] = {}
        self.branch_counts: dict[str, int] = {}
        self.tests_key: str | None = None
        self.declared = 0
        self.section = range(0)
        """While a `where` is parsed, the numbers of the fields between it and its block's previous `where`."""
        self._field_names = field_names  # Also those still to come.

    @contextmanager
    def inside(self, step: Step) -> Iterator[None]:
        outer, self.here = self.here, (*self.here, step)
        yield
        self.here = outer

    def learn(self, block: Block) -> None:
        """Declares the names of a block that is already parsed."""
        for statement in block.statements:
            if isinstance(statement, Line):
                for item in statement.fields:
                    if isinstance(item, Field) and item.count:
                        with self.inside(axis_of(item.name, item.count, is_array=True)):
                            self.add_position(item.count.position)
                            self._add_field(item)
                    elif isinstance(item, Field):
                        self._add_field(item)
            elif isinstance(statement, OneOf):
                self.branch_counts[statement.key] = len(statement.branches)
                for number, branch in enumerate(statement.branches):
                    with self.inside(Branch(statement.key, number)):
                        self.learn(branch)
            else:
                self.tests_key = statement.key if statement.is_tests else self.tests_key
                with self.inside(axis_of(statement.key, statement.count)):
                    self.add_position(statement.count.position if isinstance(statement.count, Counted) else None)
                    self.learn(statement.body)

    def _add_field(self, item: Field) -> None:
        declaration = Declaration(item.name, self.here, item.kind, item.source.line, self.declared)
        self.fields.setdefault(as_written(item.name), []).append(declaration)
        self.declared += 1

    def add_position(self, name: str | None) -> None:
        if name:
            self.positions.setdefault(as_written(name), []).append(Declaration(name, self.here, None))

    def new_position(self, token: Token) -> str:
        """Returns a name for this position that nothing else in the description has."""
        self._require_free(token, [field for field in self.fields.get(token.text, []) if self._is_open(field)])
        count = len(self.positions.get(token.text, [])) + (token.text in self._field_names)
        return f"{token.text}'{count + 1}" if count else token.text

    def block_of(self, name: str) -> range:
        """Returns the numbers of the fields in the same block as this one."""
        blocks: dict[tuple[Step, ...], list[Declaration]] = {}
        for field in (field for group in self.fields.values() for field in group):
            steps = tuple(step for step in field.steps if isinstance(step, Axis) and not step.is_array)
            blocks.setdefault(steps, []).append(field)
        numbers = [one.number for fields in blocks.values() if any(f.name == name for f in fields) for one in fields]
        return range(min(numbers), max(numbers) + 1) if numbers else range(0)

    def new_field(self, token: Token) -> str:
        """Returns the name under which a field that starts here is stored."""
        earlier = self.fields.get(token.text, [])
        rivals = [field for field in earlier if not self._excludes(field)]
        self._require_free(token, [field for field in rivals if not self._is_in_closed_block(field)])
        taken = {field.name for field in rivals}
        names = [token.text, *(f"{token.text}''{number + 2}" for number in range(len(taken)))]
        return next(name for name in names if name not in taken)

    def _is_in_closed_block(self, declaration: Declaration) -> bool:
        return any(isinstance(s, Axis) and not s.is_array for s in declaration.steps[self._shared(declaration) :])

    def declare(self, token: Token, item: Field) -> None:
        earlier = [field for field in self.fields.get(token.text, []) if field.name == item.name]
        starts = {step.first for field in earlier for step in field.steps if isinstance(step, Axis) and step.is_array}
        if item.count and starts - {item.count.first}:
            raise token.error(f"arrays that share the name {token.text} must start at the same position")
        self._add_field(item)

    def _require_free(self, token: Token, rivals: list[Declaration]) -> None:
        if token.text in RESERVED:
            raise token.error(f"`{token.text}` is a word of the language; choose another name")
        if rivals:
            raise token.error(f"{token.text} is already a field on line {rivals[0].line}; choose another name")
        if any(map(self._is_open, self.positions.get(token.text, []))):
            raise token.error(f"{token.text} already names a position here; choose another name")

    def _is_open(self, declaration: Declaration) -> bool:
        """Whether it has exactly one value here."""
        return declaration.steps == self.here[: len(declaration.steps)]

    def _shared(self, declaration: Declaration) -> int:
        """Returns how many of its steps also lead here."""
        limit = min(len(self.here), len(declaration.steps))
        return next((n for n in range(limit) if self.here[n] != declaration.steps[n]), limit)

    def _excludes(self, declaration: Declaration) -> bool:
        """Whether it lies in another branch of a `one of` that we are in."""
        shared = self._shared(declaration)
        ours, theirs = self.here[shared : shared + 1], declaration.steps[shared : shared + 1]
        return bool(ours and theirs) and isinstance(ours[0], Branch) and ours[0].key == theirs[0].key

    def find(self, token: Token, beside: Iterable[str]) -> list[Declaration]:
        """Returns what a word names here, if anything. `beside` are the other words of its line."""
        positions = [found for found in self.positions.get(token.text, []) if not self._excludes(found)]
        if open_positions := list(filter(self._is_open, positions)):
            return open_positions
        if fields := [found for found in self.fields.get(token.text, []) if not self._excludes(found)]:
            return self._meant(token, fields)
        if token.text in self.parameters:
            return []
        if len(positions) > 1:
            steps = {step for word in beside for field in self.fields.get(word, []) for step in field.steps}
            positions = [position for position in positions if position.steps[-1] in steps]
            if len(positions) != 1:
                raise token.error(f"several blocks or arrays call their position {token.text}; name them differently")
        return positions

    def _meant(self, token: Token, fields: list[Declaration]) -> list[Declaration]:
        """Returns the field that a word means, where several blocks may have one of that name."""
        nearest = max(map(self._shared, fields))
        near = [field for field in fields if self._shared(field) == nearest]
        in_section = [field for field in near if field.number in self.section]
        above = [field for field in near if field.number < self.section.stop]
        found = in_section or above or near
        names = {field.name for field in found if not self._is_in_closed_block(field)} or {f.name for f in found}
        if len(names) > 1:
            lines = " and ".join(str(field.line) for field in found[:2])
            raise token.error(
                f"{token.text} could be the field on either of the lines {lines}; "
                "name them differently, or put the `where` right after its own block"
            )
        return [field for field in fields if field.name in names]

    def unknown(self, token: Token) -> str:
        """Returns the message for a word that names nothing here."""
        word = token.text
        if word in self.fields:
            return f"{word} belongs to another line of `one of`, so it has no value here"
        if word in self._field_names:
            return f"{word} has not been read yet at this point; only earlier fields can be used"
        known = [*self.fields, *self.positions, *self.parameters]
        listed = f"; the names here are {', '.join(known[:12])}" if known else ""
        return f"{word} is neither a field nor a parameter{suggest(word, known) or listed}"

    def name(self, declarations: list[Declaration]) -> Name:
        """Returns the expression that stands here for these declarations of one name."""
        routes: dict[tuple[str, ...], Route] = {}
        remaining = [declaration.steps[self._shared(declaration) :] for declaration in declarations]
        for steps in remaining:
            axes = tuple(step for step in steps if isinstance(step, Axis))
            shape = tuple(axis.key for axis in axes)
            if shape in routes:
                axes = tuple(a if a == b else replace(a, size=None) for a, b in zip(axes, routes[shape].axes))
            routes[shape] = Route(axes, len(axes) < len(steps), declarations[0].kind is None)
        single = list(routes) == [()] and self._always_taken(remaining)
        is_decimal = any(declaration.type == "decimal" for declaration in declarations)
        return Name(declarations[0].name, () if single else tuple(routes.values()), is_decimal)

    def _always_taken(self, ways: list[tuple[Step, ...]]) -> bool:
        """Whether every choice of branches follows one of these ways."""
        if not ways or () in ways:
            return bool(ways)
        branches = (Branch(ways[0][0].key, number) for number in range(self.branch_counts[ways[0][0].key]))
        return all(self._always_taken([way[1:] for way in ways if way[0] == branch]) for branch in branches)

    def knows(self, expression: Expression) -> bool:
        """Whether each name in an expression from elsewhere has exactly one value here."""
        declared = [found for group in (*self.fields.values(), *self.positions.values()) for found in group]
        single = {found.name for found in declared if self._is_open(found)}
        return all(part.name in single for part in parts(expression) if isinstance(part, Name))
