"""An input as plain lists of values by field, and what a description says of each field."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness.inputs.description import Description, Pass, Passes, read, show
from harness.inputs.description.expressions import Constant
from harness.inputs.description.syntax import Block, Counted, Field, Integers, Line, OneOf, Repeat, Texts, Until

Columns = dict[str, list[Any]]
"""All the values of each field in one test. A field that occurs once has a list of one."""


@dataclass(frozen=True, slots=True)
class Column:
    """One field of a description."""

    field: Field
    many: bool
    """It is an array, or stands in a block or an alternative."""
    row: object = None
    """Equal for the fields whose values go side by side."""
    first: str | None = None
    last: str | None = None
    """The indexes of its first and last values, where the language can state them."""

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def is_text(self) -> bool:
        return isinstance(self.field.kind, Texts)

    @property
    def is_integer(self) -> bool:
        return isinstance(self.field.kind, Integers)

    @property
    def bounds(self) -> tuple[int | None, int | str | None]:
        """An integer's lower bound if that is a constant, and its upper bound as a constant or an expression."""
        if not isinstance(kind := self.field.kind, Integers):
            return None, None
        low = kind.low.value if isinstance(kind.low, Constant) else None
        high = kind.high.value if isinstance(kind.high, Constant) else None
        return low if isinstance(low, int) else None, high if isinstance(high, int) else show(kind.high)


def columns_of(description: Description, whole_file: bool) -> list[Column]:
    """Returns the fields of one test, or with `whole_file` those outside the `tests` block."""
    tests = description.tests
    if tests and whole_file:
        block = Block(tuple(statement for statement in description.body.statements if statement is not tests))
    else:
        block = tests.body if tests else description.body
    found = list(_columns(block, (), optional=False))
    uses = Counter(field.name.partition("'")[0] for field in description.fields)
    # A name that alternatives or blocks share has no one meaning.
    return [column for column in found if uses[column.name] == 1]


def _columns(block: Block, around: tuple[Repeat, ...], optional: bool) -> Iterator[Column]:
    for statement in block.statements:
        if isinstance(statement, Repeat):
            yield from _columns(statement.body, (*around, statement), optional)
        elif isinstance(statement, OneOf):
            for branch in statement.branches:
                yield from _columns(branch, around, optional=True)
        else:
            for field in statement.fields:
                if isinstance(field, Field):
                    counts = [repeat.count for repeat in around] + ([field.count] if field.count else [])
                    keys = tuple(repeat.key for repeat in around)
                    row = (keys, field.count, id(block) if optional else None)
                    ends = _ends(counts[0]) if len(counts) == 1 and not optional else (None, None)
                    yield Column(field, bool(counts or optional), row, *ends)


def _ends(count: Counted | Until) -> tuple[str, str | None]:
    return (show(count.first), show(count.last)) if isinstance(count, Counted) else ("1", None)


def tests_of(description: Description, text: str, whole_file: bool) -> list[Columns]:
    """Returns the values of each test, or of the whole file as one. Raises the description's InputError."""
    values = read(description, text)
    passes = values[description.tests.key] if description.tests and not whole_file else [values]
    tests: list[Columns] = []
    for one in passes:
        tests.append({field.name: [] for field in description.fields})
        _gather(one, tests[-1])
    return tests


def _gather(values: Pass, into: Columns) -> None:
    for key, value in values.items():
        if isinstance(value, Passes):
            for one in value:
                _gather(one, into)
        elif key in into and value is not None:
            into[key] += value if isinstance(value, list) else [value]


def layout(description: Description) -> str:
    """Returns the names of the fields as they lie in the input, such as `n k / a[n]`. It gives away no bound."""
    lines = (statement for statement in description.body.walk() if isinstance(statement, Line))
    rows = (
        " ".join(
            each.name.partition("'")[0] + "..." * bool(each.count) if isinstance(each, Field) else each.text
            for each in line.fields
        )
        for line in lines
    )
    return " / ".join(filter(None, rows))
