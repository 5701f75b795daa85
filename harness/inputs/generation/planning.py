"""Turns a description into a plan: works out what each condition asks of each field."""

import math
from collections.abc import Iterator
from functools import reduce

from harness.inputs.description import checker, evaluator
from harness.inputs.description.expressions import (
    COMPARISONS,
    MIRRORED,
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Unary,
    gathered,
    names_in,
    parts,
)
from harness.inputs.description.names import size_of
from harness.inputs.description.syntax import (
    Block,
    Counted,
    Description,
    Field,
    Integers,
    Line,
    OneOf,
    Source,
    Texts,
    Until,
)
from harness.inputs.description.values import Pass
from harness.inputs.description.writing import lines_of
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.mending import mender
from harness.inputs.generation.narrowing import TARGET, Narrower, is_exact, span_of
from harness.inputs.generation.plan import Body, Cell, Check, Choice, Goal, Loop, Node, Rule
from harness.inputs.generation.rewriting import (
    FAR,
    Unplaceable,
    Viewpoints,
    has_part,
    is_whole,
    substituted,
    without_axis,
)
from harness.inputs.generation.texts import count_texts, length_bound

GRAPH_FUNCTIONS = ("tree", "connected", "acyclic", "simple")
_ONE = Constant(1)


def plan_of(description: Description) -> Body:
    """Returns the plan. It is made three times, as each round's tighter ranges let the next narrow more."""
    ranges: dict[int, tuple[int, int]] = {}
    for _ in range(3):
        planner = _Planner(description, ranges)
        if (found := {cell.order: (cell.least, cell.most) for cell in planner.root.cells}) == ranges:
            break
        ranges = found
    return planner.root


class _Planner:
    def __init__(self, description: Description, ranges: dict[int, tuple[int, int]]) -> None:
        self._ranges, self._order, self._shares = ranges, 0, 0
        self._conditions: list[tuple[Body, Expression, Source]] = []
        self.views = Viewpoints()
        self.root = Body(None, description.body.keys)
        self._add_block(description.body, self.root)
        self._mark_sizes()
        for body, expression, source in self._conditions:
            self._place(self.views.by_items(expression), source, body)
        for node in list(self.root.walk()):
            self._require_possible(node)
        for cell in self.root.cells:
            for name in cell.lows + cell.highs:
                self._depend_on(names_in(name))

    def _next(self) -> int:
        self._order += 1
        return self._order

    def _add_block(self, block: Block, body: Body) -> None:
        for statement in block.statements:
            if isinstance(statement, Line):
                for item in statement.fields:
                    if isinstance(item, Field) and item.count:
                        loop = self._add_loop(item.name, item.count, item.source, body, (item.name,))
                        loop.is_array = True
                        self._add_cell(item, loop.inner, ends_line=False)
                    elif isinstance(item, Field):
                        self._add_cell(item, body, ends_line=item is statement.fields[-1])
            elif isinstance(statement, OneOf):
                choice = Choice(key=statement.key, source=statement.source, order=self._next(), body=body)
                body.nodes.append(choice)
                for branch in statement.branches:
                    choice.branches.append(Body(choice, branch.keys))
                    self._add_block(branch, choice.branches[-1])
            else:
                loop = self._add_loop(statement.key, statement.count, statement.source, body, statement.body.keys)
                loop.is_tests = statement.is_tests
                self._add_block(statement.body, loop.inner)
                if isinstance(statement.count, Until) and statement.count.closing is not None:
                    _avoid_closing(loop, Block(statement.body.statements[:1]), statement.count.closing)
        if block.conditions and not body.nodes:
            body.nodes.append(Node(key="", source=block.conditions[0].source, order=self._next(), body=body))
        self._conditions += [(body, condition.expression, condition.source) for condition in block.conditions]

    def _add_loop(self, key: str, count: Counted | Until, source: Source, body: Body, keys: tuple[str, ...]) -> Loop:
        if isinstance(count, Until):
            self._add_cell(Field(f"{key} count", Integers(count.low, count.high), None, source), body)
            count = Counted(_ONE, Name(f"{key} count"))
        loop = Loop(
            key=key,
            source=source,
            order=self._next(),
            body=body,
            size=size_of(count),
            first=count.first,
            position=count.position,
        )
        loop.inner = Body(loop, keys)
        body.nodes.append(loop)
        self.views.add_position(loop, count.last)
        return loop

    def _add_cell(self, item: Field, body: Body, ends_line: bool = False) -> None:
        kind = item.kind
        if isinstance(kind, Texts):
            low, high = length_bound(kind.pattern, most=False), length_bound(kind.pattern, most=True)
        else:
            low, high = kind.low, kind.high
        cell = Cell(
            key=item.name,
            source=item.source,
            order=self._next(),
            body=body,
            field=item,
            lows=[low],
            highs=[high],
            rules=[],
            goals=[],
        )
        ends = self.views.range_of(low)[0], self.views.range_of(high)[1]
        cell.least, cell.most = self._ranges.get(cell.order, ends)
        cell.least, cell.most = (
            max(cell.least, ends[0], int(not ends_line) if cell.pattern else ends[0]),
            min(cell.most, ends[1]),
        )
        body.nodes.append(cell)
        self.views.cells.setdefault(item.name, []).append(cell)

    def _mark_sizes(self) -> None:
        for node in reversed(list(self.root.walk())):
            if isinstance(node, Loop):
                self._depend_on(names_in(node.size) + names_in(node.first))
                for cell in self.views.named(names_in(node.size)):
                    cell.is_size = cell.is_integer
            elif isinstance(node, Cell):
                for cell in self.views.named(names_in(node.highs[0])):
                    cell.is_size |= cell.is_integer and node.pattern is not None
                    cell.is_extent |= cell.is_integer and (node.is_size or len(node.loops) > len(cell.loops))

    def _depend_on(self, names: tuple[str, ...]) -> None:
        for cell in self.views.named(names):
            cell.is_free = False

    def _require_possible(self, node: Node) -> None:
        """Holds earlier fields to values that leave this count no less than zero, or this range not empty."""
        if isinstance(node, Loop):
            self._narrow(Binary(">=", node.size, Constant(0)), node.source, node.body)
        if not isinstance(node, Cell):
            return
        low, high = node.lows[0], node.highs[0]
        if isinstance(low, Name) and any(high in cell.highs for cell in self.views.named([low.name])):
            return
        if isinstance(high, Name) and any(low in cell.lows for cell in self.views.named([high.name])):
            return
        possible: Expression = Binary("<=", low, high)
        if low == high or self.views.is_certain(possible):
            return
        self._narrow(possible, node.source, node.body)
        loop = node.body.owner
        if isinstance(loop, Loop) and not any(name in self.views.within(loop) for name in names_in(possible)):
            self._narrow(Binary("or", Binary("==", loop.size, Constant(0)), possible), node.source, loop.body)

    def _place(self, condition: Expression, source: Source, body: Body) -> None:
        """Attaches a condition that stands in this body."""
        if isinstance(condition, Call) and condition.function == "all":
            return self._place(condition.arguments[0], source, body)
        if self._narrow(condition, source, body, tested=True):
            return None
        names = names_in(condition)
        self._depend_on(names)
        lasts = [cell for cell in self.views.last(names, body) if body in cell.body.bodies]
        check = Check(source, frozenset(names), checker(condition))
        holders = [self._node_of(body, node) for node in self.root.walk() if self.views.gives(node, names)]
        max(filter(None, holders), key=lambda node: node.order, default=body.nodes[0]).checks.append(check)
        if (neighbourly := self.views.by_neighbours(condition, body)) is not None:
            self._narrow(neighbourly, source, body, tested=True)
        elif lasts:
            self._construct(condition, source, body, lasts)
            check.mend = mender(condition, body, lasts[0])
        return None

    @staticmethod
    def _node_of(body: Body, node: Node) -> Node | None:
        """Returns the node of this body in which another lies."""
        while node.body is not body and node.body.owner:
            node = node.body.owner
        return node if node.body is body else None

    def _narrow(self, condition: Expression, source: Source, body: Body, tested: bool = False) -> bool:
        """Gives each field of a condition its rule. Returns whether those rules alone make it hold."""
        if self.views.is_certain(condition):
            return True
        settled = set()
        for cell, local in self._seen_by_each(condition, body):
            aimed = self.views.aimed(local, cell)
            self._tighten(cell, aimed, is_whole(condition))
            if is_exact(local):
                settled.add(cell)
                self._depend_on(tuple(name for name in names_in(local) if name != cell.key))
            if not (is_exact(local) and self._as_bound(cell, aimed)):
                self._add_rule(cell.rules, cell, local, source, tested, is_whole(condition))
                match local:
                    case Binary("==", Name(cell.key), other) | Binary("==", other, Name(cell.key)) if (
                        cell.pattern and is_exact(local) and cell.key not in names_in(other)
                    ):
                        cell.equal = None if cell.rules[-1].optional else evaluator(other)
        lasts = self.views.last(names_in(condition), body)
        return bool(lasts) and settled.issuperset(lasts)

    def _seen_by_each(self, condition: Expression, body: Body) -> Iterator[tuple[Cell, Expression]]:
        """Yields each field that a condition bears on, with the condition as it looks when that field is drawn."""
        opened = self.views.opened(condition, body)
        for cell in self.views.named(names_in(condition) + names_in(opened)):
            try:
                local = self.views.seen_from(cell, condition, body)
            except Unplaceable:
                continue
            if Name(cell.key, (), not cell.is_integer and not cell.pattern) in parts(local):
                yield cell, local

    def _add_rule(
        self, rules: list[Rule], cell: Cell, local: Expression, source: Source, tested: bool, whole: bool
    ) -> None:
        aimed, is_last = self.views.aimed(local, cell), is_exact(local)
        is_useful = TARGET in parts(aimed) and (is_last or not (isinstance(local, Binary) and local.operator == "!="))
        narrower = Narrower(aimed, cell.scale, whole) if is_useful else None
        if narrower or (is_last and tested):
            needs = tuple(name for name in names_in(local) if name != cell.key)
            test = checker(local) if is_last and tested else None
            rules.append(Rule(source, frozenset(needs), self.views.optional(local, cell), narrower, test))

    def _as_bound(self, cell: Cell, aimed: Expression) -> bool:
        """Adds a condition such as `x < k` or `r - l <= 10` to the field's bounds, if it is of that kind."""
        if not isinstance(aimed, Binary) or aimed.operator not in COMPARISONS[:5]:
            return False
        own, operator, other = _isolated(aimed.left, aimed.operator, aimed.right)
        gathers = any(isinstance(part, Call) and part.gathers for part in parts(other))
        if own != TARGET or not is_exact(other) or gathers or self.views.optional(other, cell):
            return False
        if not is_whole(other) or (cell.scale > 1 and operator in ("<", ">")):
            return False
        if operator[0] != ">":
            cell.highs.append(Binary("-", other, _ONE) if operator == "<" else other)
        if operator[0] != "<":
            cell.lows.append(Binary("+", other, _ONE) if operator == ">" else other)
        return True

    def _tighten(self, cell: Cell, aimed: Expression, whole: bool) -> None:
        """Narrows the range that a field never leaves."""
        if not self.views.optional(aimed, cell) and cell.least <= cell.most:
            narrower = Narrower(self.views.blurred(aimed), cell.scale, whole)
            left = narrower(Domain.between(cell.least * cell.scale, cell.most * cell.scale), {})
            # An empty range stays as it was, so that drawing fails on the condition and names it.
            if left.size:
                cell.least, cell.most = left.low // cell.scale, -(-left.high // cell.scale)

    def _construct(self, condition: Expression, source: Source, body: Body, lasts: list[Cell]) -> None:
        """Sets the goal that meets a condition on many values, if it is of a kind that can be built."""
        last = lasts[0]
        calls = [p for p in parts(condition) if isinstance(p, Call) and p.gathers and last.key in names_in(p)]
        if not calls or len(last.loops) <= len(body.loops):
            return
        call, loop = calls[0], last.loops[len(body.loops)]
        goal = Goal(call.function, source, frozenset(names_in(condition)), loop)
        arguments = gathered(call)
        match call:
            case Call("sorted" | "increasing", (Unary("-", Name() as name),)):
                arguments, goal.is_falling = (name,), True
        fields = [self.views.visible(a.name, body) if isinstance(a, Name) else [] for a in arguments]
        if all(len(found) == 1 for found in fields):
            goal.cells = tuple(found[0] for found in fields)
        try:
            if call.function in ("min", "max"):
                self._aim_at_extreme(condition, call, source, body)
            elif call.function in ("sum", "count"):
                self._aim_at_total(goal, condition, call, body, last)
            elif call == condition and call.function == "any":
                for cell, local in self._seen_by_each(call.arguments[0], body):
                    if loop in cell.loops:
                        self._add_rule(goal.forced.setdefault(cell, []), cell, local, source, True, is_whole(call))
                goal.arguments = (checker(call),)
                loop.goals.append(goal)
                self._narrow(Binary(">=", self.views.items(call, body), _ONE), source, body)
            elif call == condition:
                self._aim_at_structure(goal, call, body, lasts)
        except Unplaceable:
            pass  # Retries will have to meet it.

    def _aim_at_extreme(self, condition: Expression, call: Call, source: Source, body: Body) -> None:
        if not isinstance(condition, Binary) or condition.operator not in COMPARISONS[:5]:
            return
        is_left = condition.left == call
        operator, other = (
            (condition.operator, condition.right) if is_left else (MIRRORED[condition.operator], condition.left)
        )
        if call not in (condition.left, condition.right) or call in parts(other):
            return
        inward = "<" if call.function == "max" else ">"
        if operator[0] in (inward, "="):
            self._narrow(
                Binary(inward + "=" if operator == "==" else operator, call.arguments[0], other), source, body, True
            )
        if operator[0] != inward and (lasts := self.views.last(names_in(call), body)):
            some = Call("any", (Binary(operator, call.arguments[0], other),))
            self._construct(some, source, body, lasts)

    def _aim_at_structure(self, goal: Goal, call: Call, body: Body, lasts: list[Cell]) -> None:
        views, many = self.views, gathered(call)
        if (allowed := self._allowed_count(goal, call, body)) is not None:
            self._narrow(allowed, goal.source, body)
        local = [views.seen_from(lasts[0], argument, body) for argument in many]
        if not all(map(is_exact, local)):
            return
        goal.arguments = tuple(map(evaluator, local))
        if call.function in ("tree", "connected"):
            count, first = (views.seen_from(goal.loop, call.arguments[n], body) for n in (0, 3))
            if not (is_exact(count) and is_exact(first)):
                return
            count_of, first_of = evaluator(count), evaluator(first)
            goal.vertices = lambda scope: (first_of(scope), count_of(scope))
            for cell in views.named(names_in(count)):
                cell.is_extent = cell.is_integer
        goal.loop.goals.append(goal)
        for cell in lasts:
            cell.goals.append(goal)

    def _allowed_count(self, goal: Goal, call: Call, body: Body) -> Expression | None:
        """Returns what a function asks of the number of items, such as `m <= n * (n - 1) // 2`."""
        items, cells = self.views.items(call, body), goal.cells
        if call.function in ("tree", "connected"):
            return Binary("==" if call.function == "tree" else ">=", items, Binary("-", call.arguments[0], _ONE))
        if not cells or call.function == "sorted":
            return None
        ends = [self.views.bounds_of(cell) for cell in cells]
        order = order_of(*cells) if len(cells) == 2 else None
        if call.function in GRAPH_FUNCTIONS or order:
            low, high = Call("min", (ends[0][0], ends[1][0])), Call("max", (ends[0][1], ends[1][1]))
            gaps = Binary("-", high, low)
            if call.function == "acyclic":
                return Binary("or", Binary("==", items, Constant(0)), Binary(">=", gaps, _ONE))
            has_loops = call.function == "distinct" and order is not None and abs(order) == 1
            pairs = Binary("*", Binary("+", gaps, _ONE), Binary("+", gaps, Constant(2)) if has_loops else gaps)
            most: Expression = Binary("//", pairs, Constant(2))
            if ends[0] != ends[1] and not order:  # The two sides of a bipartite graph, perhaps.
                sides = [Binary("+", Binary("-", end, start), _ONE) for start, end in ends]
                most = Call("min", (most, Call("max", (Binary("*", *sides), Constant(0)))))
            return Binary("<=", items, most)
        widths: list[Expression] = []
        for cell, (low_end, high_end) in zip(cells, ends, strict=True):
            if cell.pattern is None:
                steps = Binary("*", Binary("-", high_end, low_end), Constant(cell.scale))
                widths.append(Call("max", (Binary("+", steps, _ONE), Constant(0))))
            elif cell.fixed_form:
                widths.append(Constant(count_texts(cell.fixed_form)))
            else:
                return None
        return Binary("<=", items, reduce(lambda left, right: Binary("*", left, right), widths))

    def _aim_at_total(self, goal: Goal, condition: Expression, call: Call, body: Body, last: Cell) -> None:
        views, loop, term = self.views, goal.loop, call.arguments[0]
        sums = [part for part in dict.fromkeys(parts(condition)) if isinstance(part, Call) and part.function == "sum"]
        if (merged := _merged(condition, sums)) is not None:
            return self._construct(merged, goal.source, body, [last])
        is_own = isinstance(term, Name) or term == Call("len", tuple(list(parts(term))[1:2]))
        is_whole_column = is_own and len(views.visible(last.key, body)) == 1 and _is_drawn_whole(last, loop)
        if call.function == "count" and not is_whole_column and not (last.pattern and not last.words):
            counted = Call("sum", (Binary("==", term, call.arguments[1]),))
            return self._construct(substituted(condition, {call: counted}), goal.source, body, [last])
        scale = last.scale if call.function == "sum" and is_whole_column else 1
        aimed = views.seen_from(loop, substituted(condition, {call: TARGET}), body)
        narrower, reach = Narrower(aimed, scale, is_whole(condition)), span_of(views.seen_from(loop, call, body))

        def totals(scope: Pass) -> Domain:
            low, high = reach(scope)
            return narrower(Domain.between(math.ceil(low * scale), math.floor(high * scale)), scope)

        goal.totals = totals
        if is_whole_column:
            goal.cells = (last,)
            if call.function == "count":
                wanted = views.seen_from(loop, call.arguments[1], body)
                if not is_exact(wanted):
                    return None
                goal.arguments = (evaluator(wanted),)
            last.goals.append(goal)
        elif call.function == "sum" and is_whole(term):
            self._share_out(goal, condition, call, body)
        return None

    def _share_out(self, goal: Goal, condition: Expression, call: Call, body: Body) -> None:
        """Bounds each pass by a share of a sum, which the loop sets before it."""
        views, loop = self.views, goal.loop
        term = without_axis(call.arguments[0], loop)
        deeper = any(isinstance(part, Name) and any(route.axes for route in part.routes) for part in parts(term))
        added = (
            Call("sum", (term,)) if has_part(term, lambda part: isinstance(part, Name) and bool(part.routes)) else term
        )
        self._shares += 1
        goal.share, goal.arguments = f"$share{self._shares}", (evaluator(added),)
        goal.each = span_of(views.seen_from(loop, views.opened(added, loop.inner), body, inside=True))
        loop.goals.append(goal)
        total = Narrower(views.blurred(substituted(condition, {call: TARGET})), 1, True)(Domain.between(-FAR, FAR), {})
        views.ranges[goal.share + "<"] = (-FAR, total.high if total.size and views.range_of(term)[0] >= 0 else FAR)
        views.ranges[goal.share + ">"] = (-FAR, FAR)
        bounded = added if deeper else term
        if total.high < FAR or total.has_gaps:
            self._place(Binary("<=", bounded, Name(goal.share + "<")), goal.source, loop.inner)
        if total.low > -FAR or total.has_gaps:
            self._place(Binary(">=", bounded, Name(goal.share + ">")), goal.source, loop.inner)


def _isolated(left: Expression, operator: str, right: Expression) -> tuple[Expression, str, Expression]:
    """Returns a comparison with the target on the left, and what was added to it or taken from it on the right."""
    match left:
        case _ if TARGET not in parts(left) and TARGET in parts(right):
            return _isolated(right, MIRRORED[operator], left)
        case _ if TARGET not in parts(left):
            pass
        case Binary("+" | "-" as sign, own, other) if TARGET not in parts(other):
            return _isolated(own, operator, Binary("-" if sign == "+" else "+", right, other))
        case Binary("+", other, own) if TARGET not in parts(other):
            return _isolated(own, operator, Binary("-", right, other))
        case Binary("-", other, own) if TARGET not in parts(other):
            return _isolated(own, MIRRORED[operator], Binary("-", other, right))
    return left, operator, right


def _avoid_closing(loop: Loop, opening: Block, closing: str) -> None:
    """Checks that no pass starts with the line that ends its block."""
    nodes = [node for node in loop.inner.nodes if node.key in opening.keys]
    if nodes:
        names = frozenset(opening.keys)
        nodes[-1].checks.append(Check(loop.source, names, lambda scope: lines_of(opening, scope)[:1] != [closing]))


def order_of(first: Cell, second: Cell) -> int | None:
    """Returns 1 if the second field is never less than the first, 2 if it is always more, or -1 and -2 likewise."""
    found = []
    for sign, bounds, step in ((1, second.lows, "+"), (-1, second.highs, "-")):
        for bound in bounds:
            match bound:
                case Name(first.key):
                    found.append(sign)
                case Binary(operator, Name(first.key), Constant(int(gap))) if operator == step and gap > 0:
                    found.append(2 * sign)
    return max(found, key=abs, default=None)


def _is_drawn_whole(cell: Cell, loop: Loop) -> bool:
    """Whether all the values that a field takes in this loop are drawn at once, as a column or a grid."""
    if cell.is_size or loop.is_tests:
        return False
    inner, names = cell.loops[-1], {node.key for node in loop.inner.walk()} | {loop.position}
    is_grid = inner.is_array and inner.body is loop.inner and names.isdisjoint(names_in(inner.size))
    return inner is loop or (is_grid and not any(name in names for e in cell.lows + cell.highs for name in names_in(e)))


def _merged(condition: Expression, sums: list[Call]) -> Expression | None:
    """Returns a condition on two sums over the same items, such as `sum(n) + sum(m) <= k`, as one on a single sum."""

    def axes(call: Call) -> set[tuple[str, ...]]:
        names = (part for part in parts(call) if isinstance(part, Name))
        return {tuple(axis.key for axis in route.axes) + ("?",) * route.optional for n in names for route in n.routes}

    for part in parts(condition):
        match part:
            case Binary(operator, Call() as left, Call() as right) if left in sums and right in sums:
                if len(axes(left) | axes(right)) == 1 and operator in ("+", "-", *COMPARISONS):
                    both = Call("sum", (Binary("+" if operator == "+" else "-", *left.arguments, *right.arguments),))
                    return substituted(
                        condition, {part: both if operator in "+-" else Binary(operator, both, Constant(0))}
                    )
    return None
