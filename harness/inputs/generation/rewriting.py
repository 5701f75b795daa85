"""Rewrites a condition as it looks at one point of drawing: earlier fields are known, and later ones are ranges."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import reduce

from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import (
    Among,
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
    names_in,
    parts,
)
from harness.inputs.generation.narrowing import TARGET, UNKNOWN, is_exact, span, span_of
from harness.inputs.generation.plan import Body, Cell, Loop, Node

FAR = 1 << 40_000
"""Stands for no bound."""

_Rewrite = Callable[[Expression], Expression]


class Unplaceable(Exception):
    """A condition says nothing that can be used at this point."""


def has_part(expression: Expression, test: Callable[[Expression], bool]) -> bool:
    return any(map(test, parts(expression)))


def is_whole(expression: Expression) -> bool:
    """Whether no decimal number takes part."""
    return not has_part(
        expression,
        lambda part: (
            (isinstance(part, Name) and part.is_decimal)
            or (isinstance(part, Constant) and isinstance(part.value, Decimal))
        ),
    )


def mapped(expression: Expression, rewrite: _Rewrite) -> Expression:
    """Returns the expression with each operand rewritten. An indexed array's name stays."""
    match expression:
        case Binary(operator, left, right):
            return Binary(operator, rewrite(left), rewrite(right))
        case Unary(operator, operand):
            return Unary(operator, rewrite(operand))
        case Call(function, arguments):
            return Call(function, tuple(map(rewrite, arguments)))
        case Index(array, indexes):
            return Index(array, tuple(map(rewrite, indexes)))
        case Letter(text, index):
            return Letter(rewrite(text), rewrite(index))
        case Among(value, options):
            return Among(rewrite(value), tuple(map(rewrite, options)))
        case IfElse(condition, then, otherwise):
            return IfElse(rewrite(condition), rewrite(then), rewrite(otherwise))
    return expression


def substituted(expression: Expression, changes: Mapping[Expression, Expression]) -> Expression:
    return changes.get(expression) or mapped(expression, lambda operand: substituted(operand, changes))


def without_axis(expression: Expression, loop: Loop) -> Expression:
    """Returns an expression over all of a loop's passes as it reads inside one pass."""
    if isinstance(expression, Name) and expression.routes:
        if any(not route.axes or route.axes[0].key != loop.key for route in expression.routes):
            raise Unplaceable
        routes = tuple(replace(route, axes=route.axes[1:]) for route in expression.routes)
        return replace(expression, routes=routes if any(route.axes or route.optional for route in routes) else ())
    if _gathers(expression) or isinstance(expression, Index):
        raise Unplaceable
    return mapped(expression, lambda operand: without_axis(operand, loop))


def _gathers(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.gathers and expression.function not in ("span", "unknown")


def _excludes(one: Body, other: Body) -> bool:
    """Whether two bodies lie in different branches of one `one of`."""
    return any(a is not b and a.owner is b.owner for a, b in zip(one.bodies, other.bodies, strict=False))


class Viewpoints:
    """The fields and positions of a plan by name, and expressions as they look from each."""

    def __init__(self) -> None:
        self.cells: dict[str, list[Cell]] = {}
        self.positions: dict[str, Loop] = {}
        self.ranges: dict[str, tuple[int, int]] = {}
        """Of the names that are no fields."""

    def add_position(self, loop: Loop, last: Expression) -> None:
        if loop.position:
            self.positions[loop.position] = loop
            self.ranges[loop.position] = self.range_of(loop.first)[0], self.range_of(last)[1]

    def named(self, names: Iterable[str]) -> list[Cell]:
        return [cell for name in dict.fromkeys(names) for cell in self.cells.get(name, ())]

    def visible(self, name: str, body: Body) -> list[Cell]:
        return [cell for cell in self.cells.get(name, ()) if not _excludes(cell.body, body)]

    def last(self, names: Iterable[str], body: Body) -> list[Cell]:
        """Returns the last of these fields, which is several if branches share its name. None if a position is."""
        names = list(names)
        cells = [cell for name in names for cell in self.visible(name, body)]
        latest = max(cells, key=lambda cell: cell.order, default=None)
        if latest is None or any(self.positions[name].order > latest.order for name in names if name in self.positions):
            return []
        return self.visible(latest.key, body)

    def gives(self, node: Node, names: tuple[str, ...]) -> bool:
        return node.key in names or (isinstance(node, Loop) and node.position in names)

    def within(self, loop: Loop) -> set[str]:
        return {cell.key for cell in loop.inner.cells} | {loop.position or ""}

    def span_of_name(self, name: str) -> Expression:
        cells = self.cells.get(name.partition("@")[0], [])
        low, high = (
            (min(c.least for c in cells), max(c.most for c in cells)) if cells else self.ranges.get(name, (-FAR, FAR))
        )
        return span(Constant(low), Constant(high))

    def is_text(self, expression: Expression) -> bool:
        name = expression.array if isinstance(expression, Index) else expression
        return isinstance(name, Name) and any(cell.pattern for cell in self.named([name.name.partition("@")[0]]))

    def blurred(self, expression: Expression) -> Expression:
        """Returns the expression with every name replaced by the range that it never leaves."""
        match expression:
            case _ if expression == TARGET:
                return expression
            case Call("len", (Name(name) | Index(Name(name)),)):
                return self.span_of_name(name)
            case Name(name) | Index(Name(name)):
                return UNKNOWN if self.is_text(expression) else self.span_of_name(name)
            case Letter() | Call("len") | Constant(str()):
                return UNKNOWN
            case Call(_, (term, *_)) if _gathers(expression):
                owners = [len(route.axes) for part in parts(term) if isinstance(part, Name) for route in part.routes]
                cells = self.named(names_in(term))
                deepest = max(cells, key=lambda cell: len(cell.loops), default=None)
                depth = len(deepest.loops) - max(owners, default=0) if deepest else 0
                return self.blurred(self._opened_call(expression, depth))
        return mapped(expression, self.blurred)

    def range_of(self, expression: Expression) -> tuple[int, int]:
        try:
            low, high = span_of(self.blurred(expression))({})
        except Undefined:
            return -FAR, FAR
        return math.floor(low), math.ceil(high)

    def is_certain(self, condition: Expression) -> bool:
        """Whether a simple comparison holds by the ranges that the fields never leave."""
        if not isinstance(condition, Binary) or condition.operator not in ("<=", ">="):
            return False
        low, high = self.range_of(Binary("-", condition.left, condition.right))
        return not has_part(condition, lambda part: isinstance(part, Index)) and (
            low >= 0 if condition.operator == ">=" else high <= 0
        )

    def bounds_of(self, cell: Cell) -> tuple[Expression, Expression]:
        """Returns a field's bounds as declared, held to the range that its conditions leave."""
        least, most, low, high = Constant(cell.least), Constant(cell.most), cell.lows[0], cell.highs[0]
        return (
            least
            if isinstance(low, Constant)
            else low
            if self.range_of(low)[0] >= cell.least
            else Call("max", (low, least)),
            most
            if isinstance(high, Constant)
            else high
            if self.range_of(high)[1] <= cell.most
            else Call("min", (high, most)),
        )

    def items(self, call: Call, body: Body) -> Expression:
        """Returns the expression for how many values a gathering call takes."""
        return self._items(call, len(body.loops))

    def _items(self, call: Call, depth: int) -> Expression:
        cells = self.named(names_in(call))
        deepest = max(cells, key=lambda cell: len(cell.loops), default=None)
        if deepest is None:
            return UNKNOWN
        sizes = [loop.size for loop in deepest.loops[depth:]] or [Constant(1)]
        if any(len(route.axes) != len(sizes) for route in _routes(call, deepest.key)) and deepest.loops[depth:]:
            return UNKNOWN
        product = reduce(lambda left, right: Binary("*", left, right), sizes)
        is_optional = any(route.optional for part in parts(call) if isinstance(part, Name) for route in part.routes)
        if len(_routes(call, deepest.key)) > 1:
            return UNKNOWN
        return span(Constant(0), product) if is_optional else product

    def _opened_call(self, call: Expression, depth: int) -> Expression:
        assert isinstance(call, Call)
        term, items = call.arguments[0], self._items(call, depth)
        if call.function == "sum":
            return Binary("*", items, span(term, term))
        if call.function == "count":
            return span(Constant(0), Binary("*", items, Call("len", (term,))) if self.is_text(term) else items)
        if call.function in ("min", "max") and self.range_of(items)[0] > 0:
            return span(term, term)
        return UNKNOWN

    def opened(self, expression: Expression, body: Body) -> Expression:
        """Returns the expression with each gathering call as arithmetic on ranges: a sum is a count times a term."""
        if _gathers(expression):
            return self._opened_call(expression, len(body.loops))
        return mapped(expression, lambda operand: self.opened(operand, body))

    def by_items(self, expression: Expression) -> Expression:
        """Returns the expression with `a[i]` as plain `a`, where `i` walks through just the positions of `a`."""
        match expression:
            case Index(Name(_, (route,)) as array, (Name(_, (position,)),)) if position.is_position:
                if [(axis.first, axis.size) for axis in route.axes] == [(a.first, a.size) for a in position.axes]:
                    return array
        return mapped(expression, self.by_items)

    def by_neighbours(self, condition: Expression, body: Body) -> Expression | None:
        """Returns a condition on `a[i]` and `a[i - 1]`, or `a[i + 1]`, as one on an item and those behind it."""
        offsets: dict[Expression, tuple[Name, int]] = {}
        loop = None
        for part in parts(condition):
            match part:
                case Index(array, (Binary("+" | "-" as sign, Name(position), Constant(int(step))),)):
                    loop, offsets[part] = self.positions.get(position), (array, step if sign == "+" else -step)
        if loop is None or loop.body is not body or has_part(condition, _gathers):
            return None
        own = {node.key for node in loop.inner.nodes if isinstance(node, Cell)}
        if not own.issuperset(array.name for array, _ in offsets.values()):
            return None
        offsets |= {part: (part, 0) for part in parts(condition) if isinstance(part, Name) and part.name in own}
        ahead, changes = max(offset for _, offset in offsets.values()), dict[Expression, Expression]()
        for part, (name, offset) in offsets.items():
            changes[part] = name
            if offset < ahead:
                changes[part] = replace(name, name=f"{name.name}@{offset - ahead}", routes=())
                loop.behind[f"{name.name}@{offset - ahead}"] = name.name, ahead - offset
        for part in parts(condition):
            if isinstance(part, Name) and part.name == loop.position:
                changes[part] = Binary("-", part, Constant(ahead))
            elif isinstance(part, Name) and part.routes and part.name not in own:
                return None
        return substituted(condition, changes)

    def aimed(self, local: Expression, cell: Cell) -> Expression:
        """Returns a condition seen from a field with that field, or a text's length, as the target."""
        if cell.pattern is None:
            return substituted(local, {p: TARGET for p in parts(local) if isinstance(p, Name) and p.name == cell.key})
        own = Name(cell.key)

        def rewrite(expression: Expression) -> Expression:
            if expression == Call("len", (own,)):
                return TARGET
            if expression == own or (isinstance(expression, Letter | Index) and own in parts(expression)):
                return UNKNOWN
            return mapped(expression, rewrite)

        return rewrite(local)

    def optional(self, local: Expression, cell: Cell) -> tuple[str, ...]:
        """Returns the names that may have no value when this field is drawn."""
        names = [part.name for part in parts(local) if isinstance(part, Name) and not part.routes]
        return tuple(
            name
            for name in dict.fromkeys(names)
            if "@-" in name
            or (
                name != cell.key
                and name in self.cells
                and all(c.body not in cell.body.bodies for c in self.cells[name])
            )
        )

    def seen_from(self, node: Node, expression: Expression, body: Body, inside: bool = False) -> Expression:
        """Returns an expression that stands in `body` as it looks when `node` is drawn, or raises `Unplaceable`.

        `inside` is for a term of a sum, where a later field counts although it may have no values.
        """
        if _excludes(node.body, body) or not self.is_reached(body, node):
            raise Unplaceable
        return _View(self, node, body).of(expression, 2 if inside else 0)

    def is_reached(self, body: Body, node: Node) -> bool:
        """Whether the body is drawn whenever the node is."""
        for step in body.bodies:
            if step not in node.body.bodies:
                owner = step.owner
                if not isinstance(owner, Loop) or owner.order < node.order or self.range_of(owner.size)[0] < 1:
                    return False
        return True


def _routes(expression: Expression, name: str) -> tuple[Route, ...]:
    return next((part.routes for part in parts(expression) if isinstance(part, Name) and part.name == name), ())


class _View:
    """The view from one node of expressions that stand in one body."""

    def __init__(self, views: Viewpoints, node: Node, body: Body) -> None:
        self.views, self.node, self.body = views, node, body

    def of(self, expression: Expression, depth: int) -> Expression:
        """`depth` counts the ranges that are open around this point."""
        match expression:
            case Name() if expression != TARGET:
                return self._name(expression, depth)
            case Call("len", (Name() as name,)) if self._is_later(name):
                return self._later(name, depth)
            case Call("span"):
                return mapped(expression, lambda operand: self.of(operand, max(depth, 1)))
            case Index(array, indexes):
                local = mapped(expression, lambda operand: self.of(operand, depth))
                if any(len(route.axes) != len(indexes) for route in array.routes):
                    raise Unplaceable
                if self._is_complete(array) and is_exact(local) and self.node.key not in names_in(local):
                    return local
                return self.views.blurred(expression) if not self._is_complete(array) or not is_exact(local) else local
            case Call() if _gathers(expression):
                names = [part for part in parts(expression) if isinstance(part, Name)]
                if all(map(self._is_complete, names)):
                    return expression
                if any(
                    self._is_deep(name) and name.name == self.node.key and isinstance(self.node, Cell) for name in names
                ):
                    raise Unplaceable
                if self.node.loops[len(self.body.loops) :]:
                    return self.views.blurred(expression)
                return self.of(self.views.opened(expression, self.body), max(depth, 1))
        rewritten = mapped(expression, lambda operand: self.of(operand, depth))
        is_on_text = isinstance(expression, Letter) or (isinstance(expression, Call) and expression.function == "len")
        return UNKNOWN if is_on_text and not is_exact(rewritten) else rewritten

    @staticmethod
    def _is_deep(name: Name) -> bool:
        return any(route.axes for route in name.routes)

    def _holders(self, name: Name) -> list[Node]:
        loop = self.views.positions.get(name.name)
        return [loop] if loop else list(self.views.visible(name.name, self.body))

    def _is_later(self, name: Name) -> bool:
        return any(
            holder.order > self.node.order and not _excludes(holder.body, self.node.body)
            for holder in self._holders(name)
        )

    def _is_complete(self, name: Name) -> bool:
        """Whether all its values are drawn before the node."""
        open_keys = {loop.key for loop in self.node.loops}
        if any(axis.key in open_keys for route in name.routes for axis in route.axes):
            return False
        return all(holder.order < self.node.order for holder in self._holders(name))

    def _name(self, name: Name, depth: int) -> Expression:
        node, plain = self.node, replace(name, routes=())
        holders = [holder for holder in self._holders(name) if not _excludes(holder.body, node.body)]
        if "@" in name.name:
            if not any(name.name in loop.behind for loop in node.loops):
                raise Unplaceable
            return name
        if name.name.startswith("$"):
            is_set = self.body in node.body.bodies or any(
                name.name[:-1] == g.share for up in node.loops for g in up.goals
            )
            return plain if is_set else self.views.blurred(name)
        if holders == [node] and isinstance(node, Cell):
            return plain
        if not holders:
            raise Unplaceable
        if self._is_later(name) or node in holders:
            return UNKNOWN if self.views.is_text(name) and self._later(name, depth) else self._later(name, depth)
        loops = [(*holder.loops, holder) if isinstance(holder, Loop) else holder.loops for holder in holders]
        if all(around == node.loops[: len(around)] for around in loops):
            return plain
        if depth:
            return self.views.blurred(name)
        # An earlier column of the same length is read item by item.
        own, other = node.loops, loops[0]
        if len(holders) > 1 or len(own) != len(other) or own[:-1] != other[:-1] or len(name.routes) != 1:
            raise Unplaceable
        if name.routes[0].optional or own[-1].size != other[-1].size:
            raise Unplaceable
        alias = f"{name.name}@{own[-1].order}"
        own[-1].beside[alias] = replace(name, routes=(replace(name.routes[0], axes=name.routes[0].axes[-1:]),))
        return replace(plain, name=alias)

    def _later(self, name: Name, depth: int) -> Expression:
        holders = self._holders(name)
        bodies = [holder.inner if isinstance(holder, Loop) else holder.body for holder in holders]
        if not depth and not any(self.views.is_reached(body, self.node) or self._is_beside(body) for body in bodies):
            raise Unplaceable
        cell = holders[0]
        if len(holders) > 1 or not isinstance(cell, Cell) or depth > 2:
            return self.views.span_of_name(name.name)
        try:
            low, high = self.views.bounds_of(cell)
            return span(self.of(low, depth + 1), self.of(high, depth + 1))
        except Unplaceable:
            return self.views.span_of_name(name.name)

    def _is_beside(self, body: Body) -> bool:
        """Whether this is a later loop with as many passes as the node's own."""
        own, other = self.node.body.owner, body.owner
        return isinstance(own, Loop) and isinstance(other, Loop) and own.body is other.body and own.size == other.size
