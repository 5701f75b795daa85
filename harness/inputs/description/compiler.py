"""Turns expressions into Python source, which is what makes reading fast.

No text of the user's enters the source: names become numbered variables, and constants are looked up or are plain
digits. Keys are written with `repr`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from . import functions
from .expressions import (
    COMPARISONS,
    MIRRORED,
    NEGATED,
    Among,
    Axis,
    Binary,
    Call,
    Constant,
    Expression,
    IfElse,
    Index,
    Letter,
    Name,
    Route,
    Unary,
    gathered,
    parts,
    spread_names,
)

Spread = tuple[Name, int]
"""A name with routes, and how many indexes it was given."""

_HELPERS = ("power", "floor_divide", "remainder", "item", "keep", "is_letter", "Tally")


class Variable(NamedTuple):
    """The source that gives a key's value, and how many blocks deep that is set."""

    source: str
    depth: int = 0


class Walk(NamedTuple):
    """The `for` and `if` clauses that visit the values of some names side by side."""

    clauses: str
    bound: dict[Spread, tuple[str, Route]]
    """For each name, the variable that the clauses set, and the route that they take."""
    place: str
    """The source of a tuple: the deepest name, and its key and offset along each axis."""


def has_decimals(expression: Expression) -> bool:
    return any(
        (isinstance(part, Name) and part.is_decimal) or (isinstance(part, Constant) and isinstance(part.value, Decimal))
        for part in parts(expression)
    )


def _is_single(expression: Expression) -> bool:
    """Whether the expression always has exactly one value."""
    spreads = spread_names(expression)
    return all(len(route.axes) == indexes and not route.optional for name, indexes in spreads for route in name.routes)


def walked_axes(route: Route, indexes: int) -> tuple[Axis, ...]:
    return route.axes[: len(route.axes) - indexes]


def pairings(expressions: Sequence[Expression]) -> Iterator[dict[Spread, Route]]:
    """Yields each choice of routes along which the names in these expressions can be walked side by side."""
    spreads = list(dict.fromkeys(spread for expression in expressions for spread in spread_names(expression)))
    for routes in itertools.product(*(name.routes for name, _ in spreads)):
        ways = [walked_axes(route, indexes) for (_, indexes), route in zip(spreads, routes)]
        longest = max(ways, key=len, default=())
        if all(a.key == b.key or (a.size and a.size == b.size) for way in ways for a, b in zip(way, longest)):
            yield dict(zip(spreads, routes))


class Compiler:
    """Writes the source of expressions, and holds the globals that it needs."""

    def __init__(self) -> None:
        self.globals: dict[str, Any] = {
            "chain": itertools.chain,
            "counting": itertools.count,
            **{name: getattr(functions, name) for name in _HELPERS},
            **{f"gather_{name}": function for name, function in functions.GATHERING.items()},
        }
        self.variables: dict[str, Variable] = {}
        self.depth = 0
        self.caches: dict[int, list[str]] = {}
        """For each depth, the variables to set to `[]` at the start of a pass. Each then keeps one call's result."""
        self._numbers = itertools.count()

    def fresh(self, prefix: str = "v") -> str:
        return f"{prefix}{next(self._numbers)}"

    def constant(self, value: object) -> str:
        if isinstance(value, int) and value.bit_length() < 200:
            return f"({int(value)})"
        name = self.fresh("k")
        self.globals[name] = value
        return name

    def variable(self, key: str) -> Variable:
        return self.variables.get(key) or Variable(f"scope[{key!r}]")

    def define(self, source: str) -> Any:
        """Returns the function `run` that this source defines."""
        exec(compile(source, "<input description>", "exec"), self.globals)
        return self.globals.pop("run")

    def single(self, expression: Expression) -> str:
        """Returns the source of an expression that has one value."""
        routes = {spread: spread[0].routes[0] for spread in spread_names(expression)}
        return self.value(expression, self._walk(routes).bound)

    def condition(self, expression: Expression) -> str:
        """Returns the source that says whether an expression is true for all its values."""
        if _is_single(expression):
            return self.single(expression)
        return self._tallied(expression) or f"all({self.values(expression, [expression])})"

    def walks(self, expressions: Sequence[Expression], placed: bool = False) -> list[Walk]:
        return [self._walk(routes, placed) for routes in pairings(expressions)]

    def values(self, expression: Expression, beside: Sequence[Expression]) -> str:
        """Returns the source of a list: the expression's value at each step of a walk through `beside`."""
        walks = self.walks(beside)
        if len(walks) == 1 and isinstance(expression, Name) and (expression, 0) in walks[0].bound:
            routes = [route for _, route in walks[0].bound.values()]
            if all(len(route.axes) == 1 and not route.optional and not route.is_position for route in routes):
                axis = expression.routes[0].axes[0]
                return self._items(self.variable(axis.key).source, axis, expression.name)
        return f"({' + '.join(f'[{self.value(expression, walk.bound)} {walk.clauses}]' for walk in walks)})"

    @staticmethod
    def _items(holder: str, axis: Axis, key: str) -> str:
        return holder if axis.is_array else f"{holder}.columns[{key!r}]"

    def _walk(self, routes: dict[Spread, Route], placed: bool = False) -> Walk:
        def key_at(name: Name, route: Route, level: int) -> str:
            return route.axes[level].key if level < len(route.axes) else name.name

        held = {spread: self.variable(key_at(spread[0], route, 0)).source for spread, route in routes.items()}
        depths = {spread: len(route.axes) - spread[1] for spread, route in routes.items()}
        clauses, offsets = [], []
        for level in range(max(depths.values(), default=0) + 1):
            for spread, route in routes.items():
                if route.optional and level <= depths[spread]:
                    clauses.append(f"if {held[spread]} is not None")
                    # Branches that share a name may give it a list in one and a single value in another.
                    if len(spread[0].routes) > 1 and key_at(spread[0], route, level) == spread[0].name:
                        clauses.append(f"if isinstance({held[spread]}, list) is {level < len(route.axes)}")
            sources: dict[str, str] = {}
            for spread, route in routes.items():
                if level < depths[spread]:
                    axis, holder = route.axes[level], held[spread]
                    if route.is_position and level == len(route.axes) - 1:
                        first = self.single(axis.first)
                        items = f"range({first}, {first} + len({holder}))"
                    else:
                        items = self._items(holder, axis, key_at(spread[0], route, level + 1))
                    held[spread] = sources.setdefault(items, self.fresh())
            if sources and placed:
                offsets.append(sources.setdefault("counting()", self.fresh()))
            if sources:
                zipped = f"zip({', '.join(sources)})" if len(sources) > 1 else next(iter(sources))
                clauses.append(f"for {', '.join(sources.values())} in {zipped}")
        if not clauses or clauses[0].startswith("if"):
            clauses.insert(0, "for _ in (0,)")
        place = "None"
        if routes:
            deepest = max(reversed(depths), key=depths.__getitem__)
            steps = "".join(f"{axis.key!r}: {offset}, " for axis, offset in zip(routes[deepest].axes, offsets))
            place = f"({deepest[0].name!r}, {{{steps}}})"
        return Walk(" ".join(clauses), {spread: (held[spread], routes[spread]) for spread in routes}, place)

    def value(self, expression: Expression, bound: dict[Spread, tuple[str, Route]]) -> str:
        """Returns the source of an expression at one step of a walk."""

        def source(operand: Expression) -> str:
            return self.value(operand, bound)

        if isinstance(expression, Constant):
            return self.constant(expression.value)
        if isinstance(expression, Name):
            return bound[expression, 0][0] if expression.routes else self.variable(expression.name).source
        if isinstance(expression, Index):
            held, route = bound[expression.array, len(expression.indexes)]
            axes = route.axes[-len(expression.indexes) :]
            keys = [*(axis.key for axis in axes[1:]), expression.array.name]
            for axis, key, index in zip(axes, keys, expression.indexes):
                held = f"item({self._items(held, axis, key)}, {source(index)} - {self.single(axis.first)})"
            return held
        if isinstance(expression, Letter):
            return f"item({source(expression.text)}, {source(expression.index)} - 1)"
        if isinstance(expression, Unary):
            return f"({expression.operator} {source(expression.operand)})"
        if isinstance(expression, Among):
            if all(isinstance(option, Constant) for option in expression.options):
                options = frozenset(option.value for option in expression.options if isinstance(option, Constant))
                return f"({source(expression.value)} in {self.constant(options)})"
            return f"({source(expression.value)} in ({', '.join(map(source, expression.options))},))"
        if isinstance(expression, IfElse):
            return f"({source(expression.then)} if {source(expression.condition)} else {source(expression.otherwise)})"
        if isinstance(expression, Binary):
            left, right = source(expression.left), source(expression.right)
            if expression.operator == "**":
                return f"power({left}, {right})"
            if expression.operator in ("//", "%") and has_decimals(expression):
                return f"{'remainder' if expression.operator == '%' else 'floor_divide'}({left}, {right})"
            return f"({left} {expression.operator} {right})"
        if not expression.gathers:
            return f"{expression.function}({', '.join(map(source, expression.arguments))})"
        return self._gathering(expression, in_walk=bool(bound))

    def arguments(self, call: Call) -> str:
        """Returns the source of a gathering call's arguments."""
        many = gathered(call)
        start = int(call.function in ("tree", "connected"))
        return ", ".join(
            self.values(argument, many) if start <= number < start + len(many) else self.single(argument)
            for number, argument in enumerate(call.arguments)
        )

    def _depth_of(self, expression: Expression) -> int:
        """Returns the depth of the deepest block whose passes can change the expression."""
        names = [part for part in parts(expression) if isinstance(part, Name)]
        keys = [route.axes[0].key if route.axes else name.name for name in names for route in name.routes]
        keys += [name.name for name in names if not name.routes]
        return max((self.variable(key).depth for key in keys), default=0)

    def _cached(self, source: str, depth: int) -> str:
        """Returns source that is evaluated at most once in each pass at this depth."""
        cache = self.fresh("c")
        self.caches.setdefault(depth, []).append(cache)
        return f"({cache}[0] if {cache} else keep({cache}, {source}))"

    def _tally(self, many: Expression, one: Expression) -> str | None:
        """Returns the source of a `Tally` of `many`, if it lies outside this block and `one` is a single value."""
        depth = self._depth_of(many)
        if depth == self.depth or _is_single(many) or not _is_single(one):
            return None
        return self._cached(f"Tally({self.values(many, [many])})", depth)

    def _tallied(self, test: Expression, negated: bool = False) -> str | None:
        """Returns the source of `all(test)`, if it compares an outer block's values with one value of this block."""
        if isinstance(test, Binary) and test.operator in COMPARISONS:
            sign = NEGATED[test.operator] if negated else test.operator
            for many, relation, one in ((test.left, sign, test.right), (test.right, MIRRORED[sign], test.left)):
                if tally := self._tally(many, one):
                    return f"{tally}.all({relation!r}, lambda: {self.single(one)})"
        return None

    def _gathering(self, call: Call, in_walk: bool) -> str:
        # Without these shortcuts, `k: 1..sum(a)` or `any(a == x)` on each of 200,000 lines would go through all of `a`.
        first, last, depth = call.arguments[0], call.arguments[-1], self._depth_of(call)
        if call.function in ("any", "all") and (source := self._tallied(first, negated=call.function == "any")):
            return f"(not {source})" if call.function == "any" else source
        source = f"gather_{call.function}({self.arguments(call)})"
        if call.function == "count" and depth == self.depth and (tally := self._tally(first, last)):
            wanted = self.single(last)
            source = f"({source} if is_letter({wanted}) else {tally}.counts[{wanted}])"
        return source if depth == self.depth and not in_walk else self._cached(source, depth)
