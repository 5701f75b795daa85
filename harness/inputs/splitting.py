"""Splits a described input into its tests, and joins tests into one input."""

from collections.abc import Sequence
from functools import lru_cache

from harness.inputs.description import Description, ranges, read
from harness.inputs.description.calls import Calls
from harness.inputs.description.expressions import Binary, Call, Constant, Expression, Name, names_in, parts
from harness.inputs.description.intervals import analyse
from harness.inputs.description.syntax import Block, Counted, Line, Repeat, Until
from harness.inputs.description.writing import lines_of

_TRUE_OF_ANY_PART = ("distinct", "sorted", "increasing", "simple", "acyclic", "all")


def _count_field(tests: Repeat) -> str | None:
    count = tests.count
    is_plain = isinstance(count, Counted) and count.first == Constant(1) and not count.position
    return count.last.name if isinstance(count, Counted) and is_plain and isinstance(count.last, Name) else None


@lru_cache(maxsize=64)
def has_separable_tests(description: Description) -> bool:
    """Returns whether each test of a legal input is legal by itself, and tests share nothing but their count."""
    tests = description.tests
    if tests is None or not ranges(description)[tests.key].low <= 1 <= ranges(description)[tests.key].high:
        return False
    count = _count_field(tests)
    if not (count or isinstance(tests.count, Until)) or set(description.body.keys) - {count, tests.key}:
        return False
    if not all(one is tests or (isinstance(one, Line) and one.fields) for one in description.body.statements):
        return False
    if count and f"Name(name={count!r})" in repr(tests.body):
        return False
    return all(_survives_splitting(one.expression, count, description) for one in description.body.conditions)


def _survives_splitting(condition: Expression, count: str | None, description: Description) -> bool:
    """Whether a condition on all the tests must hold for each alone, as `sum(n) <= 100` does."""
    if isinstance(condition, Call) and condition.function in _TRUE_OF_ANY_PART:
        return all(_is_local(argument, count) for argument in condition.arguments)
    if isinstance(condition, Binary) and condition.operator in ("<", "<=", ">", ">="):
        small, large = (condition.left, condition.right)[:: 1 if "<" in condition.operator else -1]
        if isinstance(large, Constant) and _grows_with_tests(small, count, description):
            return True
        if isinstance(small, Constant) and large == Name(count or ""):
            return True  # The count's range already takes this bound in.
    return _is_local(condition, count)


def _is_local(expression: Expression, count: str | None) -> bool:
    gathers = any(isinstance(part, Call) and part.gathers for part in parts(expression))
    return not gathers and count not in names_in(expression)


def _grows_with_tests(value: Expression, count: str | None, description: Description) -> bool:
    if isinstance(value, Binary) and value.operator in ("+", "*"):
        sides = (value.left, value.right)
        return all(analyse(description).of(x).low >= 0 and _grows_with_tests(x, count, description) for x in sides)
    if isinstance(value, Call) and value.gathers and value.function in ("sum", "max", "count"):
        never_negative = value.function != "sum" or analyse(description).of(value.arguments[0]).low >= 0
        return never_negative and all(_is_local(argument, count) for argument in value.arguments)
    return value == Name(count or "") or _is_local(value, count)


def most_tests(description: Description) -> int:
    """Returns the most tests that the count allows."""
    return int(ranges(description)[description.tests.key].high) if description.tests else 1


def _frame(description: Description, count: int) -> tuple[str, str]:
    """Returns the text before the tests and the text after them."""
    tests, statements = description.tests, description.body.statements
    assert tests is not None
    if isinstance(description, Calls):
        return "", ""
    at, values = statements.index(tests), {_count_field(tests) or "": count}
    closing = [tests.count.closing] if isinstance(tests.count, Until) and tests.count.closing is not None else []
    before, after = lines_of(Block(statements[:at]), values), lines_of(Block(statements[at + 1 :]), values)
    return _text(before), _text(closing + after)


def _text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n" if lines else ""


def split(description: Description, text: str) -> list[str]:
    """Returns each test as an input of its own."""
    tests = description.tests
    assert tests is not None
    if isinstance(description, Calls):
        read(description, text)
        return [line + "\n" for line in text.removesuffix("\n").split("\n")]
    head, foot = _frame(description, 1)
    return [head + _text(lines_of(tests.body, one)) + foot for one in read(description, text)[tests.key]]


def join(description: Description, texts: Sequence[str]) -> str:
    """Returns one input that holds these inputs of one test each. It may pass a bound on the count or on a sum."""
    head, foot = _frame(description, 1)
    bodies = "".join(text[len(head) : len(text) - len(foot)] for text in texts)
    return bodies.join(_frame(description, len(texts)))
