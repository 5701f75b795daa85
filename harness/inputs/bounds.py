"""Which of a description's bounds an input reaches."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from harness.inputs.description import Description, DescriptionError, checker, ranges, read, show
from harness.inputs.description.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Index,
    as_written,
    names_in,
    parts,
)
from harness.inputs.description.parser import conditions_at
from harness.inputs.description.syntax import Block, Field, Integers, Letters, Repeat, Texts, Times, Until
from harness.inputs.description.values import Pass, Passes


class _Bound(NamedTuple):
    label: str
    reached: Expression
    in_tests: bool


def bounds_reached(description: Description, text: str) -> dict[str, bool]:
    """Returns each bound, labelled as `n = 100` or `r = l`, and whether some value in the input is at it."""
    values = read(description, text)
    tests = [values | one for one in values[description.tests.key]] if description.tests else []
    reached: dict[str, bool] = {}
    for label, condition, in_tests in _bounds(description):
        reached[label] = reached.get(label) or any(map(checker(condition), tests if in_tests else [values]))
    for repeat in description.body.walk():
        if isinstance(repeat, Repeat) and isinstance(repeat.count, Until):
            counts = set(_counts(values, repeat.key))
            for end in (repeat.count.low, repeat.count.high):
                if isinstance(end, Constant):
                    reached[f"count of `{repeat.source.text}` = {show(end)}"] = end.value in counts
    return reached


def _counts(values: Pass, key: str) -> Iterator[int]:
    """Yields how many passes the block has, each time that the input has it."""
    waiting = [{name: [value] for name, value in values.items()}]
    for columns in waiting:
        for name, column in columns.items():
            if name.startswith("#"):
                blocks = [item for item in column if isinstance(item, Passes)]
                yield from (block.count for block in blocks if name == key)
                waiting += [block.columns for block in blocks]


@lru_cache(maxsize=16)
def _bounds(description: Description) -> list[_Bound]:
    tests = description.tests
    in_tests = Description(tests.body).fields if tests else ()
    wanted = [(*pair, item in in_tests, item.name) for item in description.fields for pair in _ends(item, description)]
    wanted += [(*pair, False, "") for pair in _limits(description.body)]
    wanted += [(*pair, True, "") for pair in (_limits(tests.body) if tests else ())]
    reused = {
        item.name: f" on line {item.source.line}" for item in description.fields if item.name != as_written(item.name)
    }
    bounds = []
    for subject, end, inside, name in dict.fromkeys(wanted):
        # A bound that cannot be spoken of from outside its block is left out.
        with suppress(DescriptionError):
            (condition,) = conditions_at(description, f"any({subject} == ({show(end)}))", in_tests=inside, about=name)
            bounds.append(_Bound(f"{subject} = {show(end)}{reused.get(name, '')}", condition.expression, inside))
    return bounds


def _ends(item: Field, description: Description) -> Iterator[tuple[str, Expression]]:
    """Yields a field, or its length, with each of its bounds."""
    kind, known = item.kind, ranges(description)[item.name]
    subject = f"len({as_written(item.name)})" if isinstance(kind, Texts) else as_written(item.name)
    if not isinstance(kind, Texts):
        ends = kind.low, kind.high
    elif isinstance(kind.pattern, Times) and isinstance(kind.pattern.item, Letters):
        ends = kind.pattern.low, kind.pattern.high
    else:
        return
    if ends[0] == ends[1]:
        return
    is_shared = sum(other.name == item.name for other in description.fields) > 1
    for end, narrowed in zip(ends, known, strict=True):
        if isinstance(end, Constant) and isinstance(kind, Integers | Texts) and not is_shared:
            yield subject, Constant(int(narrowed))
        elif not any(isinstance(part, Index) or (isinstance(part, Call) and part.gathers) for part in parts(end)):
            yield subject, end


def _limits(block: Block) -> Iterator[tuple[str, Expression]]:
    """Yields the sums and products that the block's conditions bound, with those bounds."""
    for condition in block.conditions:
        test = condition.expression
        if isinstance(test, Binary) and test.operator in ("<=", ">="):
            for subject, end in ((test.left, test.right), (test.right, test.left)):
                if isinstance(end, Constant) and isinstance(subject, Binary | Call) and names_in(subject):
                    yield show(subject, 5), end
