"""Which values of one field can still meet a condition, by interval arithmetic.

In the expressions here, `TARGET` is the field being drawn, `span(...)` stands for a field that comes later, and
`UNKNOWN` for anything that has no range. Narrowing never removes a value that could work, but may leave some that
cannot: with `n * m <= 100` and `m: 5..9` still to come, it holds `n` to 20.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from harness.inputs.description import evaluator
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import (
    COMPARISONS,
    NEGATED,
    Among,
    Binary,
    Call,
    Constant,
    Expression,
    IfElse,
    Name,
    Unary,
    parts,
)
from harness.inputs.description.values import Pass
from harness.inputs.generation.domain import Domain

Span = tuple[Any, Any]
"""The least and the most of a value: integers, or fractions where decimals are involved."""
Pieces = list[Span]
_Forward = Callable[[Pass], Span]
_Backward = Callable[[Pass, Any, Any], Pieces]

TARGET = Name("$target")
UNKNOWN = Call("unknown", ())
_MOST_POWER_BITS = 1 << 16


def span(low: Expression, high: Expression) -> Expression:
    """Returns the expression for some value from `low` to `high`."""
    return Call("span", (low, high))


def is_exact(expression: Expression) -> bool:
    return not any(
        part == TARGET or (isinstance(part, Call) and part.function in ("span", "unknown"))
        for part in parts(expression)
    )


def exact(value: Any) -> Any:
    """Returns a decimal as a fraction, and anything else as it is."""
    return Fraction(value) if isinstance(value, Decimal) else value


class Narrower:
    """Narrows the target's domain by one condition. The domain counts in units of `1 / scale`."""

    def __init__(self, condition: Expression, scale: int, whole: bool) -> None:
        self._scale, self._whole = scale, whole
        self._gap = 1 if whole else Fraction(1, 10**200)
        self._allowed = self._truth(condition, True)
        self._congruence = _congruence(condition) if whole else None

    def __call__(self, domain: Domain, scope: Pass) -> Domain:
        if not domain.size:
            return domain
        scale, step, residue = self._scale, domain.step, domain.low
        ends = domain.low, domain.high
        scope[TARGET.name] = ends if scale == 1 else (Fraction(ends[0], scale), Fraction(ends[1], scale))
        try:
            pieces = self._allowed(scope)
            if self._congruence:
                step, residue = _both_congruences(step, residue, *self._congruence(scope))
        except Undefined:
            return domain
        if not self._whole:
            pieces = [(math.ceil(low * scale), math.floor(high * scale)) for low, high in pieces]
        return Domain(_common(pieces, domain.pieces), step, residue)

    def _truth(self, condition: Expression, wanted: bool) -> Callable[[Pass], Pieces]:
        """Compiles the target's values for which the condition may be as wanted."""
        match condition:
            case _ if is_exact(condition):
                value = evaluator(condition)
                return lambda scope: _everything(scope) if bool(value(scope)) == wanted else []
            case Unary("not", operand):
                return self._truth(operand, not wanted)
            case Binary("and" | "or" as word, left, right):
                first, second = self._truth(left, wanted), self._truth(right, wanted)
                combine = _common if (word == "and") == wanted else _either
                return lambda scope: combine(first(scope), second(scope))
            case Among(value, options):
                chain: Expression = Constant(0)
                for option in options[:100]:
                    chain = Binary("or", chain, Binary("==", value, option))
                return self._truth(chain, wanted) if len(options) <= 100 else _everything
            case IfElse(test, then, otherwise):
                yes, no = self._truth(test, True), self._truth(test, False)
                first, second = self._truth(then, wanted), self._truth(otherwise, wanted)
                return lambda scope: _either(_common(yes(scope), first(scope)), _common(no(scope), second(scope)))
            case Binary(operator, left, right) if operator in COMPARISONS:
                return self._comparison(operator if wanted else NEGATED[operator], left, right)
        return self._comparison("!=" if wanted else "==", condition, Constant(0))

    def _comparison(self, operator: str, left: Expression, right: Expression) -> Callable[[Pass], Pieces]:
        difference = Binary("-", left, right)
        if any(part == UNKNOWN for part in parts(difference)):
            return _everything
        forward, backward, gap = span_of(difference), self._backward(difference), self._gap

        def allowed(scope: Pass) -> Pieces:
            low, high = forward(scope)
            if operator == "!=":
                below = backward(scope, low, -gap) if low < 0 else []
                return _either(below, backward(scope, gap, high) if high > 0 else [])
            if operator[0] != ">":
                high = min(high, -gap if operator == "<" else 0)
            if operator[0] != "<":
                low = max(low, gap if operator == ">" else 0)
            return backward(scope, low, high) if low <= high else []

        return allowed

    def _backward(self, expression: Expression) -> _Backward:
        """Compiles the target's values for which the expression may lie between two numbers."""
        if expression == TARGET:
            return lambda scope, low, high: [(low, high)] if low <= high else []
        match expression:
            case _ if TARGET not in parts(expression):
                pass
            case Unary("-", operand):
                inner = self._backward(operand)
                return lambda scope, low, high: inner(scope, -high, -low)
            case Binary("*", left, right) if left == right:
                return self._backward(Binary("**", left, Constant(2)))
            case Binary("+" | "-" | "*" | "//" | "**" as operator, left, right):
                return self._operands(operator, left, right)
            case Call("abs", (operand,)):
                inner = self._backward(operand)
                return lambda scope, low, high: _either(
                    inner(scope, -high, -max(low, 0)), inner(scope, max(low, 0), high)
                )
            case Call("min" | "max" as function, (left, right)):
                return self._backward(IfElse(Binary("<=" if function == "min" else ">=", left, right), left, right))
            case Call("span", (least, most)):
                floor, ceiling = span_of(least), span_of(most)
                under, over = self._backward(least), self._backward(most)
                return lambda scope, low, high: _common(
                    under(scope, floor(scope)[0], high), over(scope, low, ceiling(scope)[1])
                )
            case IfElse(test, then, otherwise):
                yes, no = self._truth(test, True), self._truth(test, False)
                first, second = self._bounded(then), self._bounded(otherwise)
                return lambda scope, low, high: _either(
                    _common(yes(scope), first(scope, low, high)), _common(no(scope), second(scope, low, high))
                )
            case Binary(operator) if operator in COMPARISONS:
                yes, no = self._truth(expression, True), self._truth(expression, False)
                return lambda scope, low, high: _either(
                    yes(scope) if low <= 1 <= high else [], no(scope) if low <= 0 <= high else []
                )
        return lambda scope, low, high: _everything(scope)

    def _bounded(self, expression: Expression) -> _Backward:
        forward, backward = span_of(expression), self._backward(expression)

        def allowed(scope: Pass, low: Any, high: Any) -> Pieces:
            least, most = forward(scope)
            return backward(scope, low, high) if least <= high and low <= most else []

        return allowed

    def _operands(self, operator: str, left: Expression, right: Expression) -> _Backward:
        sides = [
            (self._backward(own), span_of(other), is_left)
            for own, other, is_left in ((left, right, True), (right, left, False))
            if TARGET in parts(own)
        ]

        def allowed(scope: Pass, low: Any, high: Any) -> Pieces:
            found = _everything(scope)
            for backward, other, is_left in sides:
                needed = self._inverse(operator, is_left, low, high, *other(scope))
                if needed is not None:
                    options: Pieces = []
                    for least, most in needed:
                        options = _either(options, backward(scope, least, most) if least <= most else [])
                    found = _common(found, options)
            return found

        return allowed

    def _inverse(self, operator: str, is_left: bool, low: Any, high: Any, least: Any, most: Any) -> Pieces | None:
        """Returns where an operand must lie, given the result's range and the other operand's. None is anywhere."""
        if operator == "+":
            return [(low - most, high - least)]
        if operator == "-":
            return [(low + least, high + most)] if is_left else [(least - high, most - low)]
        if operator == "*" and not (least <= 0 <= most and low <= 0 <= high):
            signs = ((least, min(most, -self._gap)), (max(least, self._gap), most))
            return [self._quotients(low, high, start, end) for start, end in signs if start <= end]
        if operator == "//" and is_left and least > 0:
            return [(min(low * least, low * most), max((high + 1) * least, (high + 1) * most) - self._gap)]
        if operator == "**" and self._whole and least == most:
            if is_left and least >= 1:
                return _bases(low, high, least)
            if not is_left and least >= 2:
                return [(_logarithm(low - 1, least) + 1, _logarithm(high, least))]
        return None

    def _quotients(self, low: Any, high: Any, start: Any, end: Any) -> Span:
        pairs = ((low, start), (low, end), (high, start), (high, end))
        if self._whole:
            return min(-(-a // b) for a, b in pairs), max(a // b for a, b in pairs)
        quotients = [Fraction(a) / b for a, b in pairs]
        return min(quotients), max(quotients)


def span_of(expression: Expression) -> _Forward:
    """Compiles the least and the most that an expression can be. The result raises `Undefined` if it cannot tell."""
    match expression:
        case Constant(constant):
            ends = exact(constant), exact(constant)
            return lambda scope: ends
        case _ if expression == TARGET:
            return lambda scope: scope[TARGET.name]
        case _ if is_exact(expression):
            value = evaluator(expression)
            return lambda scope: (number := exact(value(scope)), number)
        case Unary("-", operand):
            return span_of(Binary("-", Constant(0), operand))
        case Binary("*", left, right) if left == right:
            return span_of(Binary("**", left, Constant(2)))
        case Binary(operator, left, right) | Call(operator, (left, right)) if operator in _SPANS:
            first, second, combine = span_of(left), span_of(right), _SPANS[operator]
            return lambda scope: combine(*first(scope), *second(scope))
        case Call("min" | "max" as function, (head, *tail)) if len(tail) > 1:
            return span_of(Call(function, (head, Call(function, tuple(tail)))))
        case Call("abs", (operand,)):
            inner = span_of(operand)
            return lambda scope: _absolute(*inner(scope))
        case IfElse(test, then, otherwise):
            first, second = span_of(then), span_of(otherwise)
            if is_exact(test):
                chosen = evaluator(test)
                return lambda scope: first(scope) if chosen(scope) else second(scope)
            return lambda scope: _hull(*first(scope), *second(scope))
        case Binary() | Among() | Unary():
            return lambda scope: (0, 1)
    return _no_span


def _no_span(scope: Pass) -> Span:
    raise Undefined


def _hull(*values: Any) -> Span:
    return min(values), max(values)


def _absolute(low: Any, high: Any) -> Span:
    return max(low, -high, 0), max(-low, high)


def _quotient(a: Any, b: Any, c: Any, d: Any) -> Span:
    if c > 0 or d < 0:
        return _hull(a // c, a // d, b // c, b // d)
    raise Undefined


def _remainder(a: Any, b: Any, c: Any, d: Any) -> Span:
    if c == d != 0 and a // c == b // c:
        return _hull(a % c, b % c)
    whole = all(isinstance(end, int) for end in (a, b, c, d))
    return min(0, c + whole), max(0, d - whole)


def _power(a: Any, b: Any, c: Any, d: Any) -> Span:
    if c < 0 or c % 1 or d % 1 or (math.ceil(max(-a, b)).bit_length() - 1) * d > _MOST_POWER_BITS:
        raise Undefined
    if a < 0 and c != d:
        most = max(-a, b, 1) ** int(d)
        return -most, most
    return _hull(*(base ** int(exponent) for base in (a, b, min(max(a, 0), b)) for exponent in (c, d)))


_SPANS: dict[str, Callable[[Any, Any, Any, Any], Span]] = {
    "+": lambda a, b, c, d: (a + c, b + d),
    "-": lambda a, b, c, d: (a - d, b - c),
    "*": lambda a, b, c, d: _hull(a * c, a * d, b * c, b * d),
    "//": _quotient,
    "%": _remainder,
    "**": _power,
    "min": lambda a, b, c, d: (min(a, c), min(b, d)),
    "max": lambda a, b, c, d: (max(a, c), max(b, d)),
    "span": lambda a, b, c, d: (a, d),
}


def _root(value: int, degree: int) -> int:
    """Returns the greatest number whose power is at most the value. A negative value needs an odd degree."""
    if value < 0:
        return -_root(-value - 1, degree) - 1
    if degree == 2:
        return math.isqrt(value)
    root = 0
    for bit in range(value.bit_length() // degree, -1, -1):
        if (root | 1 << bit) ** degree <= value:
            root |= 1 << bit
    return root


def _bases(low: int, high: int, degree: int) -> Pieces:
    if degree % 2:
        return [(_root(low - 1, degree) + 1, _root(high, degree))]
    if high < 0:
        return []
    least, most = _root(low - 1, degree) + 1 if low > 0 else 0, _root(high, degree)
    return [(-most, -least), (least, most)]


def _logarithm(value: int, base: int) -> int:
    """Returns the greatest exponent whose power is at most the value, or -1."""
    exponent = -1
    while value >= 1:
        exponent, value = exponent + 1, value // base
    return exponent


def _everything(scope: Pass) -> Pieces:
    return [scope[TARGET.name]]


def _common(first: Pieces, second: Pieces) -> Pieces:
    return [(max(a, c), min(b, d)) for a, b in first for c, d in second if a <= d and c <= b and a <= b]


def _either(first: Pieces, second: Pieces) -> Pieces:
    if not first or not second:
        return first or second
    merged: Pieces = []
    for low, high in sorted(first + second):
        if merged and low <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


def _congruence(condition: Expression) -> Callable[[Pass], tuple[int, int]] | None:
    """Compiles the step and residue that a condition such as `(x + k) % m == r` leaves to the target."""
    match condition:
        case Binary("!=", Binary("%", _, Constant(2)) as remainder, Constant(0 | 1 as other)):
            return _congruence(Binary("==", remainder, Constant(1 - int(other))))
        case Binary("==", Binary("%", value, modulus), rest) | Binary("==", rest, Binary("%", value, modulus)) if (
            is_exact(modulus) and is_exact(rest) and _is_linear(value)
        ):
            at, step_of, rest_of = span_of(value), evaluator(modulus), evaluator(rest)
        case _:
            return None

    def solve(scope: Pass) -> tuple[int, int]:
        scope[TARGET.name] = 0, 0
        offset = at(scope)[0]
        scope[TARGET.name] = 1, 1
        return _solved(at(scope)[0] - offset, rest_of(scope) - offset, abs(step_of(scope)))

    return solve


def _solved(factor: int, rest: int, modulus: int) -> tuple[int, int]:
    """Returns the step and residue of the x with `factor * x = rest`, or of every x if there is none."""
    shared = math.gcd(factor, modulus)
    if not modulus or rest % shared:
        return 1, 0
    step = modulus // shared
    return step, rest // shared * pow(factor // shared, -1, step) % step


def _both_congruences(step: int, residue: int, other_step: int, other_residue: int) -> tuple[int, int]:
    more, times = _solved(step, other_residue - residue, other_step)
    return step * more, residue + step * times


def _is_linear(expression: Expression) -> bool:
    match expression:
        case Binary("+" | "-" | "*", left, right) if is_exact(left) != is_exact(right):
            return _is_linear(right if is_exact(left) else left)
    return expression == TARGET
