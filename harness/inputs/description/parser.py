"""Parses a description's lines and blocks, and a group's `where`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from .contradictions import refuse_contradictions, refuse_overlap
from .errors import DescriptionError
from .expression_parser import ExpressionParser
from .expressions import COMPARISONS, Axis, Constant, Expression, as_written, names_in
from .names import Branch, Names, axis_of, suggest
from .pattern_parser import parse_pattern
from .scanner import Row, scan
from .syntax import (
    Block,
    Condition,
    Counted,
    Decimals,
    Description,
    Field,
    Integers,
    Kind,
    Line,
    Literal,
    OneOf,
    Repeat,
    Statement,
    Texts,
    Until,
)

MAX_DEPTH = 8
MAX_FIELDS = 500
MAX_PLACES = 100

_KEYWORDS = ("repeat", "tests", "where")
_FIELD = "a field such as `n: 1..100`"
_TYPE_NAMES = {
    **dict.fromkeys(("int", "integer", "long", "number"), "a range, as in `n: 1..100`"),
    **dict.fromkeys(("float", "double", "real"), "a range with decimals, as in `x: 0..1 decimals 2`"),
    **dict.fromkeys(("str", "string", "char", "text", "word"), "a pattern, as in `s: /[a-z]{1,100}/`"),
}


def parse(
    text: str,
    parameters: Mapping[str, object] | None = None,
    *,
    line: int = 1,
    column: int = 1,
    semicolons: bool = False,
) -> Description:
    """Returns the description that the text holds, or raises `DescriptionError`.

    Errors count from `line` and `column`, the text's place in its file. Pass `semicolons` for text from a command
    line, where `;` ends a comment as a line break would.
    """
    rows = scan(text, line, column, semicolons)
    if not rows:
        raise DescriptionError(f"the description is empty; it needs {_FIELD}", line, column)
    parser = _Parser(rows, Names(parameters or {}, _field_names(rows)))
    body = parser.block(rows[0].indent)
    if parser.next < len(rows):
        raise rows[parser.next].peek().error("this line is indented less than the first")
    description = Description(body, text, tuple((parameters or {}).items()))
    refuse_contradictions(description)
    return description


def restrict(description: Description, where: str, *, line: int = 1, column: int = 1) -> Description:
    """Returns the description with a group's `where` added, or raises `DescriptionError`.

    It stands inside the `tests` block, unless it names the tests' count or something that comes after the tests.
    """
    rows = scan(where, line, column)
    if not rows:
        raise DescriptionError("`where` needs a condition, such as n <= 100", line, column)
    body, tests = description.body, description.tests
    if tests:
        later = Block(body.statements[body.statements.index(tests) + 1 :])
        counts = (tests.count.first, tests.count.last) if isinstance(tests.count, Counted) else ()
        outside = {as_written(name) for count in counts for name in names_in(count)}
        outside.update(as_written(item.name) for item in Description(later).fields)
        if any(token.text in outside for row in rows for token in row.tokens):
            tests = None
    added = conditions_at(description, where, in_tests=tests is not None, line=line, column=column)
    if tests:
        narrowed = replace(tests, body=replace(tests.body, conditions=(*tests.body.conditions, *added)))
        body = replace(body, statements=tuple(narrowed if one is tests else one for one in body.statements))
    else:
        body = replace(body, conditions=(*body.conditions, *added))
    restricted = replace(description, body=body, wheres=(*description.wheres, where))
    refuse_contradictions(restricted, blamed=added)
    return restricted


def conditions_at(
    description: Description, text: str, *, in_tests: bool, line: int = 1, column: int = 1, about: str = ""
) -> list[Condition]:
    """Returns the conditions in the text, as they would be read at the top or inside the `tests` block.

    A name that several blocks use means the one in the block of the field `about`.
    """
    names = Names(dict(description.parameters))
    names.learn(description.body)
    names.section = names.block_of(about)
    if in_tests and description.tests:
        names.here = (axis_of(description.tests.key, description.tests.count),)
    conditions = []
    for row in scan(text, line, column):
        if _starts_with(row, "where"):
            row.take()
        conditions += ExpressionParser(row, names).conditions()
    return conditions


def _field_names(rows: list[Row]) -> set[str]:
    """Returns the words that look like the start of a field, before any is parsed."""
    return {
        token.text
        for row in rows
        if not _starts_with(row, "where")
        for index, token in enumerate(row.tokens[:-1])
        if row.tokens[index + 1].text in (":", "[") and (index == 0 or row.tokens[index - 1].text in (",", ":"))
    }


def _starts_with(row: Row, keyword: str) -> bool:
    """Whether the keyword comes next, and is not a field's name as in `tests: 1..10`."""
    if row.peek().text != keyword:
        return False
    return row.peek(1).text not in (":", "[") or row.peek(2).kind == "end"


class _Parser:
    def __init__(self, rows: list[Row], names: Names) -> None:
        self.rows, self.names = rows, names
        self.next = 0
        self._blocks = self._fields = 0
        self._ended = False

    def _indent(self) -> int:
        return self.rows[self.next].indent if self.next < len(self.rows) else -1

    def block(self, indent: int, first: Row | None = None) -> Block:
        """Parses the rows at this indent, after a `first` that is already taken."""
        if len(self.names.here) > MAX_DEPTH:
            raise (first or self.rows[self.next]).peek().error(f"nested deeper than the limit of {MAX_DEPTH} blocks")
        statements: list[Statement] = []
        wheres: list[tuple[Row, range]] = []
        section = range(self.names.declared, self.names.declared)
        while first or self._indent() >= indent:
            row = first or self.rows[self.next]
            if not first and row.indent > indent:
                raise row.peek().error("this line's indentation matches no block; a block starts with `repeat n:`")
            self.next, first = self.next + (not first), None
            if _starts_with(row, "where"):
                if self.names.declared > section.stop:
                    section = range(section.stop, self.names.declared)
                wheres.append((row, section))
            else:
                statements.append(self._statement(row))
        if not statements:
            raise wheres[0][0].peek().error(f"a block needs a line of the input beside its conditions: {_FIELD}")
        # A condition may name a field that comes later in its block, so conditions are parsed last.
        conditions: list[Condition] = []
        for row, section in wheres:
            row.take()
            self.names.section = section
            conditions += ExpressionParser(row, self.names).conditions()
        self.names.section = range(0)
        return Block(tuple(statements), tuple(conditions))

    def _statement(self, row: Row) -> Statement:
        if self._ended:
            raise row.peek().error("nothing can follow a block that runs `until end`")
        if _starts_with(row, "repeat") or _starts_with(row, "tests"):
            return self._repeat(row)
        if (row.peek().text, row.peek(1).text) == ("one", "of"):
            return self._one_of(row)
        return self._line(row)

    def _key(self) -> str:
        self._blocks += 1
        return f"#{self._blocks}"

    def _require_indented(self, row: Row) -> None:
        if self._indent() <= row.indent:
            same_line = self.next < len(self.rows) and self.rows[self.next].peek().line == row.peek().line
            hint = ", with two or more blanks after each `;`" if same_line else ""
            raise row.peek().error(f"this block is empty; indent its lines under it{hint}")

    def _repeat(self, row: Row) -> Repeat:
        start, keyword, key = row.at, row.take(), self._key()
        is_tests = keyword.text == "tests"
        if is_tests and (self.names.here or self.names.tests_key):
            raise keyword.error("there can be only one `tests` block, outside all others; use `repeat` here")
        if row.peek().text == ":":
            raise row.unexpected(f"a count, as in `{keyword.text} n:` or `{keyword.text} 1..20 until end:`")
        count = self._count(row, in_block=True)
        to_end = isinstance(count, Until) and count.closing is None
        if to_end and any(isinstance(step, Axis) for step in self.names.here):
            raise keyword.error("`until end` cannot stand in a block that repeats; give a count or a closing line")
        source = row.source(start)
        row.expect(":", f"after `{source.text}`")
        self.names.tests_key = key if is_tests else self.names.tests_key
        with self.names.inside(axis_of(key, count)):
            self.names.add_position(count.position if isinstance(count, Counted) else None)
            if row.done:
                self._require_indented(row)
            body = self.block(max(self._indent(), row.indent + 1), None if row.done else row)
        self._ended = self._ended or to_end
        return Repeat(key, count, body, is_tests, source)

    def _count(self, row: Row, in_block: bool) -> Counted | Until:
        parser = ExpressionParser(row, self.names)
        if row.peek().kind == "word" and row.peek(1).text == "in":
            position = self.names.new_position(row.take())
            row.take()
            first = parser.bound("a position")
            row.expect("..", "in a range of positions such as `i in 1..n`")
            return Counted(first, parser.bound("a position"), position)
        if row.peek().text == "until" and row.peek(1).text != ":":
            raise row.peek().error("say how many passes there may be, as in `repeat 1..100 until end:`")
        low = parser.bound("a count")
        if not row.accept(".."):
            if row.peek().text == "until":
                raise row.peek().error("`until` needs a range of counts, as in `repeat 1..100 until end:`")
            return Counted(Constant(1), low)
        high = parser.bound("a count")
        if not in_block:
            raise row.peek().error("an array takes a count, as in `a[n]`, or named positions, as in `a[i in 1..n]`")
        if not row.accept("until"):
            raise row.unexpected('`until end` or `until "0"` after a range; for a known count write `repeat n:`')
        if row.accept("end"):
            return Until(low, high, None)
        if row.peek().kind != "text":
            raise row.unexpected('`end` or a closing line in quotes, such as "0 0"')
        return Until(low, high, self._quoted(row))

    @staticmethod
    def _quoted(row: Row) -> str:
        token = row.take()
        if token.unquoted != token.unquoted.rstrip():
            raise token.error("a quoted text cannot end with a blank; single blanks already part the fields")
        return token.unquoted

    def _one_of(self, row: Row) -> OneOf:
        start, key = row.at, self._key()
        row.at += 2
        source = row.source(start)
        row.expect(":", "after `one of`")
        if not row.done:
            raise row.peek().error("put each choice of `one of` on an indented line of its own")
        self._require_indented(row)
        branches: list[Block] = []
        indent, ended = self._indent(), False
        while self._indent() == indent:
            first = self.rows[self.next]
            self.next += 1
            if any(_starts_with(first, word) for word in _KEYWORDS) or first.peek(1).text in ("of", "["):
                raise first.peek().error(
                    "a choice of `one of` starts with a quoted text or a single field; indent this under one, "
                    "or move it out"
                )
            with self.names.inside(Branch(key, len(branches))):
                branches.append(self.block(max(self._indent(), indent + 1), first))
            ended, self._ended = ended or self._ended, False
        self._ended = ended
        self.names.branch_counts[key] = len(branches)
        one_of = OneOf(key, tuple(branches), source)
        refuse_overlap(one_of)
        return one_of

    def _line(self, row: Row) -> Line:
        start = row.at
        fields = [self._field(row)]
        while not row.done:
            if row.peek().text == "where":
                raise row.peek().error("put `where` on a line of its own")
            if not row.accept(","):
                meant = suggest(row.peek().text, ["decimals"])
                raise row.peek().error(f"expected `,` between fields, but found {row.peek().shown}{meant}")
            if row.peek().kind == "number" and len(row.peek().text) == 3:
                raise row.peek().error("write a number without commas, as in 100000, 100_000 or 1e5")
            fields.append(self._field(row))
        empty = [item.source for item in fields if isinstance(item, Literal) and not item.text]
        if empty and len(fields) > 1:
            raise DescriptionError('"" is an empty line, so it stands alone', empty[0].line, empty[0].column)
        return Line(() if empty else tuple(fields), row.source(start))

    def _field(self, row: Row) -> Field | Literal:
        start, token = row.at, row.peek()
        self._fields += 1
        if self._fields > MAX_FIELDS:
            raise token.error(f"more than the limit of {MAX_FIELDS} fields; use an array or a block")
        if token.kind == "text":
            return Literal(self._quoted(row), row.source(start))
        if token.kind != "word" or row.peek(1).text not in (":", "["):
            raise self._not_a_field(row)
        name = self.names.new_field(row.take())
        if row.accept("["):
            count = self._count(row, in_block=False)
            assert isinstance(count, Counted)
            if row.peek().text == "," or (row.peek().text, row.peek(1).text) == ("]", "["):
                raise row.peek().error("an array is one line; for a grid write `repeat n:` and under it `a[m]: 1..9`")
            row.expect("]", "after the array's count")
            row.expect(":", f"after `{row.source(start).text}`")
            with self.names.inside(axis_of(name, count, is_array=True)):
                if count.position and as_written(count.position) == token.text:
                    raise token.error(f"{token.text} already names a position here; choose another name")
                self.names.add_position(count.position)
                item = Field(name, self._kind(row, blanks=False), count, row.source(start))
                self.names.declare(token, item)
            return item
        row.take()
        item = Field(name, self._kind(row, blanks=row.peek(1).kind == "end"), None, row.source(start))
        self.names.declare(token, item)
        return item

    @staticmethod
    def _not_a_field(row: Row) -> DescriptionError:
        token, after = row.peek(), row.peek(1)
        if token.text in _KEYWORDS:
            return token.error(f"put `{token.text}` on a line of its own")
        if token.text in ("for", "loop", "while"):
            return token.error("write a loop as `repeat n:` or `repeat i in 1..n:`")
        if token.kind == "word" and len(token.text) > 2 and (meant := suggest(token.text, _KEYWORDS)):
            return token.error(f"expected a field or a block, but found {token.shown}{meant}")
        if any(other.text in COMPARISONS for other in row.tokens):
            return token.error(f"expected {_FIELD}; a condition starts with `where`")
        if token.kind != "word":
            return row.unexpected(f"{_FIELD}, or a text in quotes")
        if after.text == "," or (after.kind == "word" and after.text != "in"):
            return after.error("each field needs a colon and a range of its own, as in `n: 1..100, m: 1..100`")
        return after.error(f"expected `:` after {token.text}, as in `{token.text}: 1..100`, but found {after.shown}")

    def _kind(self, row: Row, blanks: bool) -> Kind:
        token = row.peek()
        if token.kind == "pattern":
            return Texts(parse_pattern(row.take(), self.names, blanks))
        if token.text in _TYPE_NAMES and token.text not in (*self.names.fields, *self.names.parameters):
            raise token.error(f"in place of a type, give {_TYPE_NAMES[token.text]}")
        if token.text == "[" or row.done:
            raise row.unexpected("a range such as 1..100, or a pattern between slashes such as /[a-z]{1,9}/")
        start = row.at
        low, high = self._range(row, fractions=True)
        if not row.accept("decimals"):
            if not suggest(row.peek().text, ["decimals"]):
                row.at = start
                low, high = self._range(row, fractions=False)
            return Integers(low, high)
        exactly, token = row.accept("exactly"), row.peek()
        places = ExpressionParser(row, self.names).bound("the number of decimals")
        if not (isinstance(places, Constant) and isinstance(places.value, int) and 0 <= places.value <= MAX_PLACES):
            raise token.error(f"the number of decimals must be fixed, from 0 to {MAX_PLACES}")
        return Decimals(low, high, places.value, exactly)

    def _range(self, row: Row, fractions: bool) -> tuple[Expression, Expression]:
        parser = ExpressionParser(row, self.names)
        low = parser.bound("a bound", fractions)
        row.expect("..", "in a range such as 1..100 (or 5..5 for one value)")
        return low, parser.bound("a bound", fractions)
