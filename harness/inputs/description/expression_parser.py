"""Parses expressions, resolves their names, checks their types and does their constant arithmetic."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from .compiler import pairings, walked_axes
from .errors import Undefined
from .evaluation import evaluate
from .expressions import (
    COMPARISONS,
    Among,
    Binary,
    Call,
    Constant,
    Expression,
    IfElse,
    Index,
    Letter,
    Name,
    Unary,
    as_written,
    gathered,
    operands,
    show,
    spread_names,
)
from .names import RESERVED, Declaration, Names, suggest
from .scanner import Row, Token
from .syntax import Condition, Decimals, Integers
from .values import MAX_BITS, MAX_DIGITS, Number

MAX_DEPTH = 40
MAX_PARTS = 1000
MAX_ROUTES = 8

_USAGE = {
    "abs": "abs(x)",
    "len": "len(text)",
    "min": "min(a) or min(x, y)",
    "max": "max(a) or max(x, y)",
    "sum": "sum(a)",
    "any": "any(a < 0)",
    "all": "all(a < 0)",
    "count": "count(a, value)",
    "distinct": "distinct(a) or distinct(x, y)",
    "sorted": "sorted(a)",
    "increasing": "increasing(a)",
    "tree": "tree(n, u, v)",
    "connected": "connected(n, u, v)",
    "acyclic": "acyclic(u, v)",
    "simple": "simple(u, v)",
}
_OTHER_NAMES = {"unique": "distinct", "permutation": "distinct", "dag": "acyclic", "size": "len", "length": "len"}
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Typed(NamedTuple):
    """An expression with its type: `integer` (truth values too), `decimal` or `text`."""

    tree: Expression
    type: str
    depth: int = 1
    parts: int = 1


def _constant(value: Number | str) -> Typed:
    kind = "text" if isinstance(value, str) else "decimal" if isinstance(value, Decimal) else "integer"
    return Typed(Constant(value), kind)


def _number(text: str, token: Token) -> Typed:
    digits, _, exponent = text.replace("_", "").lower().partition("e")
    if len(exponent) > 7 or len(digits) - 1 + abs(int(exponent or 0)) > MAX_DIGITS:
        raise token.error(f"this number has more than the limit of {MAX_DIGITS:,} digits; describe it with a pattern")
    value = Decimal(f"{digits}e{exponent or 0}")
    if value != int(value):
        return _constant(value)
    # `1.0` is stored as 1. The two are equal as keys, so a cached evaluator of one would be given for the other.
    return Typed(Constant(int(value)), "integer" if exponent or "." not in digits else "decimal")


class ExpressionParser:
    """Reads expressions from one row, at the place that `names` has reached."""

    def __init__(self, row: Row, names: Names) -> None:
        self.row, self.names = row, names
        self._nesting = 0

    def bound(self, what: str, fractions: bool = False) -> Expression:
        """Reads an expression that must be one number. `what` it is goes into messages."""
        start = self.row.peek()
        parsed = self._expression()
        if parsed.type == "text":
            raise start.error(f"{what} must be a number, not a text; for letters write a pattern, as in /[a-z]/")
        if parsed.type == "decimal" and not fractions:
            raise start.error(f"{what} must be a whole number; a field with a fraction is `x: 0..1 decimals 2`")
        self._require_single(parsed.tree, start, what)
        return parsed.tree

    def conditions(self) -> list[Condition]:
        """Reads the rest of the row as conditions with commas between them."""
        conditions = []
        while True:
            start, token = self.row.at, self.row.peek()
            parsed = self._expression()
            if parsed.type == "text":
                raise token.error(f"{show(parsed.tree)} is a text, not a condition; write a condition without quotes")
            for part in _conjuncts(parsed.tree):
                self._require_paired([part], token)
                conditions.append(Condition(part, self.row.source(start)))
            if self.row.done:
                return conditions
            self.row.expect(",", "between conditions")

    def _require_single(self, tree: Expression, token: Token, what: str) -> None:
        for name, indexes in spread_names(tree):
            if len(name.routes) > 1 or walked_axes(name.routes[0], indexes):
                word = show(name)
                raise token.error(f"{what} needs one value, but {word} has many here; use {word}[i] or max({word})")
            if name.routes[0].optional:
                raise token.error(f"{what} needs a value, but {show(name)} has none if its line is not taken")

    def _require_paired(self, trees: Sequence[Expression], token: Token) -> None:
        spreads = dict.fromkeys(spread for tree in trees for spread in spread_names(tree))
        listed = " and ".join(dict.fromkeys(show(name) for name, _ in spreads))
        if math.prod(len(name.routes) for name, _ in spreads) > MAX_ROUTES:
            raise token.error(f"{listed} have more than the limit of {MAX_ROUTES} shapes; name them differently")
        if next(pairings(trees), None) is None:
            raise token.error(f"{listed} have different counts, so their values do not pair up; use min or max of one")

    def _node(self, tree: Expression, kind: str, token: Token, *inside: Typed) -> Typed:
        depth, size = 1 + max(one.depth for one in inside), 1 + sum(one.parts for one in inside)
        if depth > MAX_DEPTH or size > MAX_PARTS:
            raise token.error(f"this expression is past the limit of {MAX_DEPTH} levels or {MAX_PARTS:,} parts")
        if not all(isinstance(operand, Constant) for operand in operands(tree)):
            return Typed(tree, kind, depth, size)
        try:
            value = evaluate(tree, {})
        except Undefined as error:
            raise token.error(f"this has no value: {error}") from None
        if isinstance(value, str):
            return _constant(value)
        if int(value).bit_length() > MAX_BITS or (isinstance(value, Decimal) and value.adjusted() < -MAX_DIGITS):
            raise token.error(f"this number has more than the limit of {MAX_DIGITS:,} digits")
        return _constant(int(value) if value == int(value) else value)

    @staticmethod
    def _numeric(token: Token, *values: Typed) -> str:
        """Returns the type of arithmetic on these values."""
        for value in values:
            if value.type == "text":
                word = show(value.tree)
                raise token.error(f"`{token.text}` needs a number, but {word} is a text; did you mean len({word})?")
        return "decimal" if any(value.type == "decimal" for value in values) else "integer"

    def _alike(self, token: Token, *values: Typed) -> str:
        """Returns the type of values that must be all texts or all numbers."""
        texts = [value for value in values if value.type == "text"]
        if texts and len(texts) < len(values):
            text, number = show(texts[0].tree), show(next(value.tree for value in values if value.type != "text"))
            raise token.error(f"{text} is a text and {number} is a number; use len({text}), or put a text in quotes")
        return "text" if texts else self._numeric(token, *values)

    def _deeper(self) -> None:
        self._nesting += 1
        if self._nesting > MAX_DEPTH:
            raise self.row.peek().error(f"this expression is nested deeper than the limit of {MAX_DEPTH}")

    def _expression(self) -> Typed:
        self._deeper()
        result = self._logic("or")
        if self.row.peek().text == "if":
            token, condition = self.row.take(), self._logic("or")
            self.row.expect("else", "after `x if condition`")
            other = self._expression()
            kind = self._alike(token, result, other)
            result = self._node(IfElse(condition.tree, result.tree, other.tree), kind, token, condition, result, other)
        self._nesting -= 1
        return result

    def _binary(self, token: Token, left: Typed, right: Typed, kind: str) -> Typed:
        return self._node(Binary(token.text, left.tree, right.tree), kind, token, left, right)

    def _logic(self, word: str) -> Typed:
        left = self._logic("and") if word == "or" else self._negation()
        while self.row.peek().text == word:
            token, right = self.row.take(), self._logic("and") if word == "or" else self._negation()
            if "text" in (left.type, right.type):
                raise token.error(f'`{word}` joins conditions, not texts; for a choice write s in ("a", "b")')
            left = self._binary(token, left, right, self._numeric(token, left, right))
        return left

    def _negation(self) -> Typed:
        if self.row.peek().text != "not":
            return self._comparison()
        self._deeper()
        token, operand = self.row.take(), self._negation()
        self._nesting -= 1
        return self._node(Unary("not", operand.tree), "integer", token, operand)

    def _comparison(self) -> Typed:
        result = left = self._arithmetic(("+", "-"))
        if self.row.peek().text == "in" or (self.row.peek().text, self.row.peek(1).text) == ("not", "in"):
            return self._among(left)
        chained = False
        while self.row.peek().text in COMPARISONS:
            token, right = self.row.take(), self._arithmetic(("+", "-"))
            self._alike(token, left, right)
            link = self._binary(token, left, right, "integer")
            result = self._binary(token._replace(text="and"), result, link, "integer") if chained else link
            left, chained = right, True
        if self.row.peek().text == "=":
            raise self.row.peek().error("write == to compare")
        return result

    def _among(self, value: Typed) -> Typed:
        negated, token = self.row.accept("not"), self.row.take()
        if self.row.peek().text not in ("(", "["):
            raise self.row.unexpected("values in parentheses, as in `x in (1, 2, 3)`; for a range write 1 <= x <= 9")
        options = self._listed(")" if self.row.take().text == "(" else "]")
        self._alike(token, value, *options)
        result = self._node(Among(value.tree, tuple(one.tree for one in options)), "integer", token, value, *options)
        return self._node(Unary("not", result.tree), "integer", token, result) if negated else result

    def _listed(self, closing: str) -> list[Typed]:
        items = [self._expression()]
        while self.row.accept(",") and self.row.peek().text != closing:
            items.append(self._expression())
        if self.row.peek().text == "for":
            raise self.row.peek().error("no `for` is needed: a name stands for all its values, as in sum(a)")
        self.row.expect(closing, "to close the list")
        return items

    def _arithmetic(self, signs: tuple[str, ...]) -> Typed:
        def operand() -> Typed:
            return self._arithmetic(("*", "//", "%")) if "+" in signs else self._signed()

        left = operand()
        while self.row.peek().text in signs:
            token, right = self.row.take(), operand()
            kind = self._alike(token, left, right) if token.text == "+" else self._numeric(token, left, right)
            left = self._binary(token, left, right, "integer" if token.text == "//" else kind)
        return left

    def _signed(self) -> Typed:
        if self.row.peek().text in ("-", "+"):
            self._deeper()
            token, operand = self.row.take(), self._signed()
            self._nesting -= 1
            kind = self._numeric(token, operand)
            return self._node(Unary("-", operand.tree), kind, token, operand) if token.text == "-" else operand
        base = self._indexed(self._atom())
        if self.row.peek().text != "**":
            return base
        self._deeper()
        token, exponent = self.row.take(), self._signed()
        self._nesting -= 1
        return self._binary(token, base, exponent, self._numeric(token, base, exponent))

    def _indexed(self, value: Typed) -> Typed:
        while self.row.peek().text == "[":
            token, index = self.row.take(), self._expression()
            self.row.expect("]", "after the index")
            if index.type != "integer":
                raise token.error("an index must be a whole number")
            tree = value.tree
            array, earlier = (tree.array, tree.indexes) if isinstance(tree, Index) else (tree, ())
            if isinstance(array, Name) and self._has_axis(array, len(earlier) + 1, token):
                value = self._node(Index(array, (*earlier, index.tree)), value.type, token, value, index)
            elif value.type == "text":
                value = self._node(Letter(tree, index.tree), "text", token, value, index)
            else:
                raise token.error(f"{show(tree)} is a single number here, so it takes no index")
        return value

    def _has_axis(self, array: Name, count: int, token: Token) -> bool:
        """Whether the name can take this many indexes. Tests are independent, so none can pick a test."""
        for route in array.routes:
            if route.is_position or sum(axis.key != self.names.tests_key for axis in route.axes) < count:
                return False
            self._require_start(route.axes[-count].first, token)
        return bool(array.routes)

    def _require_start(self, first: Expression, token: Token) -> None:
        if not self.names.knows(first):
            raise token.error(f"these positions start at {show(first)}, which has no single value here")

    def _atom(self) -> Typed:
        token = self.row.peek()
        if token.kind == "number":
            self.row.take()
            after = self.row.peek()
            touching = after.column == token.column + len(token.text)
            if touching and (after.text == "(" or (after.kind == "word" and after.text not in RESERVED)):
                raise after.error(f"write * to multiply, as in {token.text[:20]} * n")
            return _number(token.text, token)
        if token.kind == "text":
            return _constant(self.row.take().unquoted)
        if self.row.accept("("):
            inner = self._expression()
            self.row.expect(")", "to close the parenthesis")
            return inner
        if token.kind != "word" or token.text in RESERVED:
            raise self.row.unexpected("a number or a name")
        self.row.take()
        return self._call(token) if self.row.accept("(") else self._name(token)

    def _find(self, token: Token) -> list[Declaration]:
        return self.names.find(token, (other.text for other in self.row.tokens))

    def _name(self, token: Token) -> Typed:
        declarations = self._find(token)
        if not declarations:
            return self._parameter(token)
        types = {declaration.type for declaration in declarations}
        if "text" in types and len(types) > 1:
            raise token.error(f"{token.text} is a text on one line and a number on another; name them differently")
        name = self.names.name(declarations)
        if name.routes and name.routes[0].is_position:
            self._require_start(name.routes[0].axes[-1].first, token)
        return Typed(name, "decimal" if name.is_decimal else types.pop())

    def _parameter(self, token: Token) -> Typed:
        if token.text not in self.names.parameters:
            usage = f"{token.text} is a function: write {_USAGE.get(token.text)}"
            raise token.error(usage if token.text in _USAGE else self.names.unknown(token))
        value = self.names.parameters[token.text]
        if isinstance(value, int):
            return _constant(int(value))
        if isinstance(value, float) and math.isfinite(value):
            return _number(repr(value).removesuffix(".0"), token)
        if isinstance(value, str):
            # YAML takes 2e5 for a text.
            return _number(value, token) if _NUMBER.fullmatch(value) else _constant(value)
        raise token.error(f"the parameter {token.text} is neither a number nor a text")

    def _call(self, token: Token) -> Typed:
        function = token.text
        if function not in _USAGE:
            meant = _OTHER_NAMES.get(function.removeprefix("is_"), function.removeprefix("is_"))
            listed = f"; the functions are {', '.join(_USAGE)}"
            raise token.error(f"there is no function {function}{suggest(meant, _USAGE) or listed}")
        second = self.row.peek(2)
        given = self._listed(")")
        if function == "count" and len(given) == 1 and isinstance(given[0].tree, (Binary, Among)):
            function = "sum"
        if function not in ("min", "max", "distinct") and len(given) != _USAGE[function].count(",") + 1:
            raise token.error(f"write {_USAGE[function]}")
        kind = self._result_type(token, function, given)
        call = Call(function, tuple(argument.tree for argument in given))
        if function in ("tree", "connected"):
            self._require_single(call.arguments[0], token, "the number of vertices")
            call = Call(function, (*call.arguments, self._first_vertex(call.arguments[1], second)))
        if call.gathers:
            self._check_gathering(call, token)
        return self._node(call, kind, token, *given)

    def _result_type(self, token: Token, function: str, given: list[Typed]) -> str:
        if function in ("abs", "sum"):
            return self._numeric(token, *given)
        if function in ("min", "max"):
            return self._alike(token, *given)
        if function in ("count", "simple", "acyclic"):
            self._alike(token, *given)
        if function == "len" and given[0].type != "text":
            raise token.error(f"len takes a text, but {show(given[0].tree)} is a number; use the count of an array")
        if function in ("tree", "connected") and self._numeric(token, *given) != "integer":
            raise token.error("vertices must be whole numbers")
        return "integer"

    def _check_gathering(self, call: Call, token: Token) -> None:
        if _gathering_depth(call) > 3:
            raise token.error("functions that take many values are nested deeper than the limit of 3")
        self._require_paired(gathered(call), token)
        if call.function == "count":
            self._require_single(call.arguments[1], token, "the value to count")
        many = any(spread for argument in call.arguments for spread in spread_names(argument))
        if call.function in ("distinct", "sorted", "increasing") and not many:
            raise token.error(
                f"{show(call)} is always true here, where it sees one value; "
                "put it after the block that repeats the value, or compare fields with != or <"
            )

    def _first_vertex(self, starts: Expression, token: Token) -> Expression:
        """Returns the number of the first vertex: the lower bound of the edges' first field."""
        declarations = self.names.fields.get(as_written(starts.name), []) if isinstance(starts, Name) else []
        kind = next((one.kind for one in declarations if isinstance(starts, Name) and one.name == starts.name), None)
        if isinstance(kind, (Integers, Decimals)) and self.names.knows(kind.low):
            return kind.low
        if isinstance(starts, Name) and starts.routes and starts.routes[0].is_position:
            raise token.error("vertices are numbered from the first field's lower bound; put the field first")
        raise token.error("vertices are numbered from the first field's lower bound, which must have one value here")


def _gathering_depth(tree: Expression) -> int:
    return max(map(_gathering_depth, operands(tree)), default=0) + (isinstance(tree, Call) and tree.gathers)


def _conjuncts(tree: Expression) -> list[Expression]:
    if isinstance(tree, Binary) and tree.operator == "and":
        return _conjuncts(tree.left) + _conjuncts(tree.right)
    return [tree]
