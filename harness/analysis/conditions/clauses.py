"""The clauses that a condition is made of, each in the description's language and in plain words.

Clauses are proposed from a failing test, and only those that are true of it.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import combinations, islice, pairwise, permutations, product
from math import isqrt
from typing import Any, NamedTuple

from harness.analysis.conditions.columns import Column, Columns
from harness.inputs.description import show
from harness.inputs.description.expressions import Constant
from harness.inputs.description.syntax import Chain, Either, Kind, Letters, Pattern, Texts, Times
from harness.inputs.description.values import Number, Scalar

ANSWER = "#answer"
"""The key of the right answer's tokens among a test's columns."""

_MOST_FIELDS, _MOST_PAIRS, _MOST_VALUES, _LONGEST_VALUE = 14, 20, 4, 24
_LARGEST_NUMBER = 10**24
_COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_RELATIONS = {"==": "", "!=": "not ", "<": "below ", ">": "above ", "<=": "at most ", ">=": "at least "}
_SIGNS = {"<": "negative", ">": "positive"}
# Where integer types and doubles overflow.
_TYPE_LIMITS = {2**bits - 1: f"2^{bits} - 1" for bits in (15, 16, 31, 32, 53, 63)} | {127: "127", 255: "255"}
_TYPE_FLOORS = {-(2**bits): f"-2^{bits}" for bits in (15, 31, 63)}
_NUMBER = re.compile(r"-?\d{1,400}(\.\d{1,100})?")
_LETTER_KINDS: dict[str, Callable[[str], bool]] = {
    "a capital letter": str.isupper,
    "a small letter": str.islower,
    "a letter": str.isalpha,
    "a digit": str.isdigit,
    "a punctuation mark": lambda letter: not letter.isalnum() and letter != " ",
}


class Clause(NamedTuple):
    """One simple statement about a test."""

    where: str | None
    """None if the description's language cannot state it."""
    words: str
    holds: Callable[[Columns], bool]
    cost: float
    """How much there is to read, from 1 up."""
    is_overflow: bool = False
    """It says that some number is beyond a wide integer type."""


class _Bound(NamedTuple):
    """The end of a comparison with a constant, such as `< 0`."""

    sign: str
    value: Scalar
    cost: float

    @property
    def where(self) -> str:
        return f"{self.sign} {show(Constant(self.value))}"

    @property
    def words(self) -> str:
        if self.value == 0 and self.sign in _SIGNS:
            return _SIGNS[self.sign]
        named = isinstance(self.value, int) and self.sign in _SIGNS and (_TYPE_LIMITS | _TYPE_FLOORS).get(self.value)
        return _RELATIONS[self.sign] + (named or show(Constant(self.value)))

    @property
    def is_overflow(self) -> bool:
        return self.value in _TYPE_FLOORS or (self.value in _TYPE_LIMITS and self.value not in (127, 255))

    def test(self, value: Any) -> bool:
        return value is not None and bool(_COMPARE[self.sign](value, self.value))


def clauses_true_of(test: Columns, columns: Sequence[Column], constants: Sequence[int]) -> list[Clause]:
    """Returns the clauses that the test meets. `constants` are numbers from the program's source."""
    proposer = _Proposer(test, constants)
    columns = columns[:_MOST_FIELDS]
    proposed = [clause for column in columns for clause in proposer.about(column)]
    pairs = [pair for pair in combinations(columns, 2) if pair[0].is_text == pair[1].is_text]
    pairs.sort(key=lambda pair: (pair[0].field.kind != pair[1].field.kind, pair[0].row != pair[1].row))
    for first, second in pairs[:_MOST_PAIRS]:
        proposed += proposer.about_pair(first, second)
    proposed += [*proposer.about_all(columns), *proposer.about_answer()]
    return [clause for clause in proposed if clause.holds(test)]


def always_true(columns: Sequence[Column]) -> str | None:
    """Returns a `where` that every legal input meets."""
    for column in columns:
        if (low := column.bounds[0]) is not None:
            return f"{column.name} >= {low}"
    return next((f"{column.name} == {column.name}" for column in columns), None)


def _either(
    where: str | None, words: str, opposite: str, holds: Callable[[Columns], bool], cost: float
) -> tuple[Clause, Clause]:
    """Returns a clause and its negation."""
    negation = Clause(where and f"not {where}", opposite, lambda test: not holds(test), cost)
    return Clause(where, words, holds, cost), negation


class _Proposer:
    """Writes clauses whose constants suit one test."""

    def __init__(self, test: Columns, constants: Sequence[int]) -> None:
        self._test, self._constants = test, sorted({*constants} - {0})

    def about(self, column: Column) -> Iterator[Clause]:
        name = column.name
        if column.is_text:
            yield from self._about_text(column)
        elif column.many:
            yield from self._each(name, name, lambda test: test[name], 1)
            yield from self._measure(f"sum({name})", f"the sum of {name}", lambda test: sum(test[name]), 1.4)
            yield from self._about_ends(column)
        else:
            yield from self._measure(name, name, lambda test: test[name][0], 1)
        if column.is_integer:
            for divisor in (2, *islice((each for each in self._constants if 2 < each <= 1000), 5)):
                yield from _multiples(column, divisor)
            if not column.many:
                yield from _kinds_of_number(name)
        elif not column.is_text:
            yield from _quantified(column, f"{name} % 1 == 0", "whole", lambda value: value % 1 == 0, 1.3)
            yield from _quantified(column, f"{name} % 1 != 0", "not whole", lambda value: value % 1 != 0, 1.3)
        if column.many:
            yield from _about_order(column)
            if not column.last:
                noun = f"the number of values of {name}"
                yield from self._measure(f"sum(1 if {name} == {name} else 0)", noun, lambda test: len(test[name]), 1.3)

    def about_pair(self, first: Column, second: Column) -> Iterator[Clause]:
        x, y = first.name, second.name
        if first.many and second.many and first.row != second.row:
            return
        for sign in ("==", "!=") if first.is_text else _COMPARE:
            yield from _related(first, second, sign)
        if first.is_text:
            yield from _lengths_compared(first, second)
        elif first.many != second.many:
            yield from _total_compared(*((first, second) if first.many else (second, first)))
        elif first.many:
            twice = f"a pair {x}, {y} occurs twice"
            yield from _either(f"distinct({x}, {y})", f"no pair {x}, {y} occurs twice", twice, _distinct(x, y), 1.5)
        else:
            yield from self._measure(f"{x} + {y}", f"{x} + {y}", lambda test: test[x][0] + test[y][0], 2.1)
            yield from self._measure(f"{x} - {y}", f"{x} - {y}", lambda test: test[x][0] - test[y][0], 2.1)
            yield from self._measure(f"{x} * {y}", f"{x} * {y}", lambda test: test[x][0] * test[y][0], 2.1)
            for top, bottom in permutations((x, y)) if first.is_integer and second.is_integer else ():
                yield from _divisibility(top, bottom)

    def about_all(self, columns: Sequence[Column]) -> Iterator[Clause]:
        singles = [column.name for column in columns if not (column.many or column.is_text)]
        if 3 <= len(singles) <= 4:
            total = " + ".join(singles)
            yield from self._measure(total, total, lambda test: sum(test[name][0] for name in singles), 2)
        for first, second in pairwise(columns):
            (low, high), alike = first.bounds, first.field.kind == second.field.kind and first.row == second.row
            if alike and first.many and low is not None and high in singles:
                yield from _about_graph(str(high), first.name, second.name, low)

    def about_answer(self) -> Iterator[Clause]:
        tokens = self._test[ANSWER]
        if len(tokens) == 1 and not isinstance(tokens[0], str):
            yield from self._measure(None, "the answer", lambda test: _only(_numbers(test)), 1.9)
            yield from _either(None, "the answer is whole", "the answer is not whole", _is_whole, 2.2)
        elif _numbers(self._test):
            yield from self._each(None, "the answer's numbers", _numbers, 2.2, one="a number of the answer")
        text = " ".join(map(str, tokens))
        if len(text) <= _LONGEST_VALUE and text.isprintable() and (len(tokens) != 1 or isinstance(tokens[0], str)):
            words = f'the answer is "{text}"' if text else "the answer is empty"
            yield Clause(None, words, lambda test: test[ANSWER] == tokens, 1.9)

    def _bounds(self, values: Iterable[Number]) -> list[_Bound]:
        """Returns comparisons worth trying on such values. A constant that means something costs less."""
        bounds = [_Bound(sign, 0, 0 if sign in ("==", "<", ">") else 0.1) for sign in _COMPARE]
        for value in values:
            if not -_LARGEST_NUMBER < value < _LARGEST_NUMBER:
                continue
            is_plain = -3 <= value <= 3 or value in self._constants
            bounds += [_Bound("==", value, 0.05 if is_plain else 0.6)]
            bounds += [_Bound(sign, value, 0.2 if is_plain else 0.7) for sign in (">=", "<=")]
            bounds += [_Bound(">", limit, 0.1) for limit in _TYPE_LIMITS if limit < value]
            bounds += [_Bound("<", limit, 0.1) for limit in _TYPE_FLOORS if limit > value]
            below, above = (
                [each for each in self._constants if side(each, value)] for side in (operator.lt, operator.gt)
            )
            bounds += [_Bound(sign, each, 0.4) for each in below[-2:] for sign in (">", ">=")]
            bounds += [_Bound(sign, each, 0.4) for each in above[:2] for sign in ("<", "<=")]
        return list(dict.fromkeys(bounds))

    def _measure(
        self, where: str | None, noun: str, measure: Callable[[Columns], Number | None], cost: float
    ) -> Iterator[Clause]:
        """Compares one number that a test has with constants."""

        def clause(bound: _Bound) -> Clause:
            verb = "=" if bound.sign == "==" and where == noun else "is"
            words = f"{noun} {verb} {bound.words}"
            written = where and f"{where} {bound.where}"
            return Clause(written, words, lambda test: bound.test(measure(test)), cost + bound.cost, bound.is_overflow)

        if (value := measure(self._test)) is not None:
            yield from (clause(bound) for bound in self._bounds([value]) if bound.test(value))

    def _each(
        self, where: str | None, noun: str, values: Callable[[Columns], list[Any]], cost: float, one: str = ""
    ) -> Iterator[Clause]:
        """Compares all, or any, of many numbers with constants."""

        def clauses(bound: _Bound) -> Iterator[Clause]:
            written, price = where and f"{where} {bound.where}", cost + bound.cost
            yield Clause(written, f"all of {noun} are {bound.words}", lambda t: all(map(bound.test, values(t))), price)
            words = f"{one or f'one of {noun}'} is {bound.words}"
            some = written and f"any({written})"
            yield Clause(some, words, lambda t: any(map(bound.test, values(t))), price + 0.1, bound.is_overflow)

        own = sorted(set(values(self._test)))
        for bound in self._bounds(own if len(own) <= _MOST_VALUES else (own[0], own[-1])):
            yield from clauses(bound)

    def _about_ends(self, column: Column) -> Iterator[Clause]:
        name, first, last = column.name, column.first, column.last

        def about(place: str, index: int, written: str | None) -> Iterator[Clause]:
            noun = f"the {place} of {name}"
            yield from self._measure(written, noun, lambda test: test[name][index] if test[name] else None, 1.5)
            for extreme, adjective in ((max, "largest"), (min, "smallest")):
                for sign in ("==", "!="):
                    where = written and f"{written} {sign} {extreme.__name__}({name})"
                    holds = partial(_compare_with_extreme, name, index, sign, extreme)
                    yield Clause(where, f"{noun} is {_RELATIONS[sign]}the {adjective}", holds, 1.6)

        yield from about("first", 0, first and f"{name}[{first}]")
        yield from about("last", -1, last and f"{name}[{last}]")
        if (first, last) == ("1", "2"):
            for sign in ("==", "<", ">"):
                words = f"the first {name} is {_RELATIONS[sign] or 'equal to '}the second"
                yield Clause(f"{name}[1] {sign} {name}[2]", words, partial(_compare_ends, name, sign), 1.3)

    def _about_text(self, column: Column) -> Iterator[Clause]:
        name, own = column.name, self._test[column.name]
        length = f"len({name})"
        if column.many:
            yield from self._each(length, f"the lengths of {name}", lambda test: list(map(len, test[name])), 1.2)
        else:
            yield from self._measure(length, f"the length of {name}", lambda test: len(test[name][0]), 1.2)
        for text in islice((text for text in dict.fromkeys(own) if len(text) <= _LONGEST_VALUE), _MOST_VALUES):
            bound = _Bound("==", text, 0)
            yield from _quantified(column, f"{name} {bound.where}", bound.words, bound.test, 2.6)
        yield from _quantified(column, None, "a palindrome", lambda text: text == text[::-1], 2.2)
        yield from _quantified(column, None, "not a palindrome", lambda text: text != text[::-1], 2.2)
        for kind, is_kind in _LETTER_KINDS.items():
            yield from _holding(name, None, kind, is_kind, 2)
        for letter in islice(dict.fromkeys("".join(own)), 2 * _MOST_VALUES):
            yield from self._about_letter(column, letter)
        if len(alphabet := _alphabet(column.field.kind)) <= 2 * _MOST_VALUES:
            for pair in permutations(sorted(alphabet), 2):
                yield _more_of(name, *pair)
        for rest, words in enumerate(("of even length", "of odd length")):
            yield from _quantified(column, f"{length} % 2 == {rest}", words, partial(_has_parity, rest), 1.5)

    def _about_letter(self, column: Column, letter: str) -> Iterator[Clause]:
        name, quoted = column.name, show(Constant(letter))
        count, shown = f"count({name}, {quoted})", "a blank" if letter == " " else quoted
        yield from _holding(name, count, shown, letter.__eq__, 1.2)
        only = f"{count} == sum(len({name}))" if column.many else f"{count} == len({name})"
        yield Clause(only, f"{name} holds only {quoted}", lambda test: set("".join(test[name])) <= {letter}, 1.3)
        noun = f"the number of {quoted} in {name}"
        yield from self._measure(count, noun, lambda test: "".join(test[name]).count(letter), 1.7)
        if not column.many:
            for index, verb, holds in (("1", "starts", str.startswith), (f"len({name})", "ends", str.endswith)):
                at_end = partial(_text_has, name, holds, letter)
                yield Clause(f"{name}[{index}] == {quoted}", f"{name} {verb} with {shown}", at_end, 1.4)


def _quantified(
    column: Column, where: str | None, words: str, holds: Callable[[Any], bool], cost: float
) -> Iterator[Clause]:
    """Says something of a field's one value, or of all or any of its values."""
    name = column.name
    subject = f"all of {name} are" if column.many else f"{name} is"
    yield Clause(where, f"{subject} {words}", lambda test: all(map(holds, test[name])), cost)
    if column.many:
        some = where and f"any({where})"
        yield Clause(some, f"one of {name} is {words}", lambda test: any(map(holds, test[name])), cost + 0.1)


def _multiples(column: Column, divisor: int) -> Iterator[Clause]:
    yes, no = ("even", "odd") if divisor == 2 else (f"a multiple of {divisor}", f"not a multiple of {divisor}")
    remainder, cost = f"{column.name} % {divisor}", 1.3 if divisor == 2 else 1.6
    yield from _quantified(column, f"{remainder} == 0", yes, lambda value: value % divisor == 0, cost)
    yield from _quantified(column, f"{remainder} != 0", no, lambda value: value % divisor != 0, cost)


def _kinds_of_number(name: str) -> Iterator[Clause]:
    def is_square(test: Columns) -> bool:
        return bool(test[name][0] >= 0 and isqrt(test[name][0]) ** 2 == test[name][0])

    def is_power(test: Columns) -> bool:
        return bool(test[name][0] > 0 and test[name][0].bit_count() == 1)

    yield Clause(None, f"{name} is a square", is_square, 2.2)
    yield Clause(f"{name} > 0 and 2**64 % {name} == 0", f"{name} is a power of 2", is_power, 2.2)


def _divisibility(top: str, bottom: str) -> Iterator[Clause]:
    def clause(sign: str, words: str) -> Clause:
        def holds(test: Columns) -> bool:
            return bool(test[bottom][0] and _COMPARE[sign](test[top][0] % test[bottom][0], 0))

        return Clause(f"{top} % {bottom} {sign} 0", f"{top} is {words} of {bottom}", holds, 1.6)

    yield from (clause("==", "a multiple"), clause("!=", "not a multiple"))


def _about_order(column: Column) -> Iterator[Clause]:
    name = column.name
    yield from _either(
        f"distinct({name})", f"no two of {name} are equal", f"two of {name} are equal", _distinct(name), 1.1
    )
    if column.is_text:
        return
    same, rising = f"all of {name} are equal", f"{name} is in rising order"
    yield Clause(f"min({name}) == max({name})", same, lambda test: len(set(test[name])) <= 1, 1.2)
    yield Clause(f"any({name} < max({name}))", f"not {same}", lambda test: len(set(test[name])) > 1, 1.3)
    yield from _either(f"sorted({name})", rising, f"{name} is not in rising order", partial(_is_sorted, name, 1), 1.3)
    falling = f"{name} is in falling order", f"{name} is not in falling order"
    yield from _either(f"sorted(-{name})", *falling, partial(_is_sorted, name, -1), 1.4)
    for extreme, adjective in ((max, "largest"), (min, "smallest")):
        count, noun = f"count({name}, {extreme.__name__}({name}))", f"the {adjective} of {name}"
        tied = f"not distinct({name}) and {count} > 1"
        yield Clause(tied, f"{noun} occurs more than once", partial(_is_tied, name, extreme, True), 1.5)
        yield Clause(f"{count} == 1", f"{noun} occurs once", partial(_is_tied, name, extreme, False), 1.5)


def _related(first: Column, second: Column, sign: str) -> Iterator[Clause]:
    x, y, relation = first.name, second.name, _RELATIONS[sign] + "equal to " * (sign in ("==", "!="))
    where, cost = f"{x} {sign} {y}", 1.2 if sign in ("==", "<", ">") else 1.3

    def results(test: Columns) -> Iterator[bool]:
        pairs = zip(test[x], test[y], strict=True) if first.many == second.many else product(test[x], test[y])
        return (_COMPARE[sign](*pair) for pair in pairs)

    if not (first.many or second.many):
        yield Clause(where, f"{x} = {y}" if sign == "==" else f"{x} is {relation}{y}", lambda t: all(results(t)), cost)
        return
    for function, word in ((all, "every"), (any, "some")):
        words = f"{word} {x} is {relation}{'its ' * second.many}{y}" if first.many else f"{x} is {relation}{word} {y}"
        written = where if function is all else f"any({where})"
        yield Clause(written, words, lambda test, of=function: of(results(test)), cost + 0.2)  # type: ignore[misc]


def _lengths_compared(first: Column, second: Column) -> Iterator[Clause]:
    x, y = first.name, second.name

    def clause(sign: str, words: str) -> Clause:
        def holds(test: Columns) -> bool:
            return bool(_COMPARE[sign](len(test[x][0]), len(test[y][0])))

        return Clause(f"len({x}) {sign} len({y})", words, holds, 1.4)

    if not (first.many or second.many):
        yield from (clause("<", f"{x} is shorter than {y}"), clause(">", f"{x} is longer than {y}"))
        yield from (clause("==", f"{x} is as long as {y}"), clause("!=", f"{x} and {y} differ in length"))


def _total_compared(many: Column, single: Column) -> Iterator[Clause]:
    x, y = many.name, single.name

    def clause(sign: str) -> Clause:
        words = f"the sum of {x} is {_RELATIONS[sign]}{y}"
        return Clause(f"sum({x}) {sign} {y}", words, lambda test: _COMPARE[sign](sum(test[x]), test[y][0]), 1.6)

    yield from map(clause, _COMPARE)
    yield Clause(f"any(2 * {x} == {y})", f"some {x} is half of {y}", lambda t: any(2 * v == t[y][0] for v in t[x]), 1.9)


def _about_graph(size: str, u: str, v: str, first: int) -> Iterator[Clause]:
    def parts(test: Columns) -> int:
        """Counts the connected parts."""
        part_of: dict[int, set[int]] = {}
        count: int = test[size][0] + 1 - first
        for edge in zip(test[u], test[v], strict=True):
            small, large = sorted((part_of.setdefault(end, {end}) for end in edge), key=len)
            if small is not large:
                large |= small
                part_of |= dict.fromkeys(small, large)
                count -= 1
        return count

    def is_simple(test: Columns) -> bool:
        edges = {frozenset(edge) for edge in zip(test[u], test[v], strict=True) if edge[0] != edge[1]}
        return len(edges) == len(test[u])

    def is_tree(test: Columns) -> bool:
        return bool(parts(test) == 1 and len(test[u]) == test[size][0] - first)

    graph = f"the graph of the pairs {u}, {v}"
    whole = f"{graph} is connected", f"{graph} is not connected"
    yield from _either(f"connected({size}, {u}, {v})", *whole, lambda test: parts(test) == 1, 1.3)
    yield from _either(f"tree({size}, {u}, {v})", f"{graph} is a tree", f"{graph} is not a tree", is_tree, 1.5)
    repeats = f"{graph} has no loop or repeated edge", f"{graph} has a loop or a repeated edge"
    yield from _either(f"simple({u}, {v})", *repeats, is_simple, 1.5)


def _holding(name: str, count: str | None, what: str, is_it: Callable[[str], bool], cost: float) -> Iterator[Clause]:
    def holds(test: Columns) -> bool:
        return any(map(is_it, set("".join(test[name]))))

    yield Clause(count and f"{count} > 0", f"{name} holds {what}", holds, cost)
    yield Clause(count and f"{count} == 0", f"{name} does not hold {what}", lambda test: not holds(test), cost)


def _more_of(name: str, more: str, fewer: str) -> Clause:
    def holds(test: Columns) -> bool:
        return "".join(test[name]).count(more) > "".join(test[name]).count(fewer)

    x, y = show(Constant(more)), show(Constant(fewer))
    return Clause(f"count({name}, {x}) > count({name}, {y})", f"{name} holds more {x} than {y}", holds, 1.6)


def _alphabet(part: Kind | Pattern) -> set[str]:
    if isinstance(part, Letters):
        return set(part.letters)
    if isinstance(part, Texts | Times):
        return _alphabet(part.pattern if isinstance(part, Texts) else part.item)
    inner = part.items if isinstance(part, Chain) else part.options if isinstance(part, Either) else ()
    return {letter for each in inner for letter in _alphabet(each)}


def _has_parity(rest: int, text: str) -> bool:
    return len(text) % 2 == rest


def _distinct(*names: str) -> Callable[[Columns], bool]:
    return lambda test: len(set(zip(*(test[name] for name in names), strict=True))) == len(test[names[0]])


def _is_sorted(name: str, step: int, test: Columns) -> bool:
    return sorted(test[name])[::step] == test[name]


def _is_tied(name: str, extreme: Callable[[list[Any]], Any], wanted: bool, test: Columns) -> bool:
    return wanted == (bool(test[name]) and test[name].count(extreme(test[name])) > 1)


def _compare_with_extreme(name: str, index: int, sign: str, extreme: Callable[[list[Any]], Any], test: Columns) -> bool:
    return bool(test[name] and _COMPARE[sign](test[name][index], extreme(test[name])))


def _compare_ends(name: str, sign: str, test: Columns) -> bool:
    return bool(_COMPARE[sign](test[name][0], test[name][-1]))


def _text_has(name: str, holds: Callable[[str, str], bool], letter: str, test: Columns) -> bool:
    return holds(test[name][0], letter)


def answer_tokens(answer: str) -> list[Scalar]:
    """Returns an answer's tokens, with those that are numbers as numbers."""
    matches = ((token, _NUMBER.fullmatch(token)) for token in answer.split())
    return [token if not number else Decimal(token) if number[1] else int(token) for token, number in matches]


def _numbers(test: Columns) -> list[Number]:
    return [token for token in test[ANSWER] if not isinstance(token, str)]


def _only(numbers: list[Number]) -> Number | None:
    return numbers[0] if len(numbers) == 1 else None


def _is_whole(test: Columns) -> bool:
    return all(number == int(number) for number in _numbers(test))
