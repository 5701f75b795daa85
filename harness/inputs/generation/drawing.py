"""Draws the values of one input from its plan, going back to earlier fields when a condition cannot be met."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import names_in
from harness.inputs.description.syntax import Source
from harness.inputs.description.values import Pass, Passes
from harness.inputs.generation import numbers, texts
from harness.inputs.generation.columns import Columns, Table, is_index
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.goals import Share, Tracker, Undo
from harness.inputs.generation.numbers import Context
from harness.inputs.generation.pairs import Pair
from harness.inputs.generation.plan import Body, Cell, Check, Choice, Goal, Loop, Node, Rule, Stuck
from harness.inputs.generation.planning import GRAPH_FUNCTIONS
from harness.inputs.generation.sizes import SIZES, affordable, size
from harness.inputs.generation.style import Chooser, Style

_TRIES = 30
_FRESH_TESTS, _FRESH_ROWS = 1000, 5000
"""How many passes with sizes of their own are drawn afresh. Those after them repeat earlier ones."""
_PATIENCE = 6000
"""The steps after which a pass gives up, once it has had three tries."""
_TESTS = {
    "one": (1, 1),
    "few": (2, 4),
    "some": (10, 40),
    "hundreds": (500, 500),
    "large-first": (3, 3),
    "large-last": (3, 3),
}


class OutOfSteps(Exception):
    """The drawing has used up its steps."""


class Drawing:
    """One attempt at an input. Its work is counted in steps, of a microsecond or two each."""

    def __init__(self, root: Body, pairs: dict[Cell, Pair], style: Style, context: Context, steps: int) -> None:
        self._root, self._style, self._context, self._dice = root, style, context, context.dice
        self._chooser = Chooser(style, context.dice)
        self._columns = Columns(context, self._chooser, pairs)
        self.steps = steps
        self.failures: Counter[Source] = Counter()
        self._scope: Pass = {}
        self._room, self._reach, self._last_size = style.room, style.reach, 1
        self._sizes: dict[Cell, int] = {}
        self._built: set[Source] = set()
        """Conditions on long graphs that hold by construction. Only the final reading spends time on them."""
        self._pace: dict[Cell, int] = {}
        self._loose = 0
        """Above zero while fields are drawn again, and no longer keep to their styles."""
        self._trackers: dict[Goal, Tracker] = {}
        self._undo: list[Undo] = []
        self._forced: dict[Cell, list[Rule]] = {}
        self._test_counts = {
            n for node in root.nodes if isinstance(node, Loop) and node.is_tests for n in names_in(node.size)
        }

    def draw(self) -> Pass:
        """Returns the values, or raises `Stuck` or `OutOfSteps`."""
        self._pass(self._root, {})
        self._relate(self._root)
        return {key: self._scope[key] for key in self._root.keys}

    def _spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    def _pass(self, body: Body, given: Pass) -> None:
        """Draws a body's nodes into the scope. `given` values are used where they fit."""
        nodes, index, failures = body.nodes, 0, 0
        marks, loose, steps = [0] * len(nodes), self._loose, self.steps
        try:
            while index < len(nodes):
                node, marks[index] = nodes[index], len(self._undo)
                try:
                    self._node(node, given)
                    index += 1
                except Stuck as stuck:
                    failures += 1
                    self.failures[stuck.source] += 1
                    if failures >= _TRIES or (
                        failures >= 3 and steps - self.steps > _PATIENCE * (1 + (not body.owner))
                    ):
                        raise
                    blamed = self._blamed(nodes, index, stuck.names)
                    is_spent = isinstance(node, Cell) and not node.checks
                    if is_spent and failures > 1 and len(blamed) == 1:
                        raise
                    # The first retries go back a little way, and later ones further.
                    depth = failures - 1 if steps - self.steps > _PATIENCE // 8 else (failures + 1) // 3
                    depth = max(depth, is_spent)
                    index = blamed[depth if depth < len(blamed) else self._dice.between(0, len(blamed) - 1)]
                    while len(self._undo) > marks[index]:
                        self._undo.pop()()
                    given = (
                        {} if failures > 2 else {key: value for key, value in given.items() if key != nodes[index].key}
                    )
                    self._loose = loose + 1
                    self._chooser.start_test()
                else:
                    self._loose = loose if failures < 3 else self._loose
        finally:
            self._loose = loose

    @staticmethod
    def _blamed(nodes: list[Node], index: int, names: frozenset[str]) -> list[int]:
        """Returns the nodes worth drawing again, the latest first."""
        blamed, wanted = [index], set(names)
        for earlier in range(index, -1, -1):
            node = nodes[earlier]
            inner = node.inner.cells if isinstance(node, Loop) else ()
            inner = tuple(c for b in node.branches for c in b.cells) if isinstance(node, Choice) else inner
            if earlier == index or node.key in wanted or any(cell.key in wanted for cell in inner):
                blamed += [earlier] if earlier < index else []
                wanted.update(
                    node.needs if isinstance(node, Cell) else names_in(node.size) if isinstance(node, Loop) else ()
                )
        return blamed

    def _node(self, node: Node, given: Pass) -> None:
        if isinstance(node, Cell):
            self._cell(node, given.get(node.key))
        elif isinstance(node, Loop):
            if (values := given.get(node.key)) is None:
                try:
                    values = self._loop(node)
                except Undefined:
                    raise Stuck(node.source, frozenset(names_in(node.size))) from None
            self._scope[node.key] = values
        elif isinstance(node, Choice):
            self._choice(node, given)
        for check in node.checks:
            self._check(check)

    def _check(self, check: Check) -> None:
        self._spend(5)
        if check.source in self._built or check.test(self._scope):
            return
        try:
            if check.mend:
                check.mend(self._scope)
                if check.test(self._scope):
                    return
        except Undefined:
            pass
        raise Stuck(check.source, check.names)

    def _choice(self, choice: Choice, given: Pass) -> None:
        scope, taken = self._scope, given.get(choice.key)
        forced = [n for n, branch in enumerate(choice.branches) if any(cell in self._forced for cell in branch.cells)]
        if taken is None or (forced and taken not in forced):
            taken, given = self._dice.pick(forced or range(len(choice.branches))), {}
        for branch in choice.branches:
            scope.update(dict.fromkeys(branch.keys))
        scope[choice.key] = taken
        self._pass(choice.branches[taken], given)

    def _cell(self, cell: Cell, given: Any) -> None:
        scope, rules = self._scope, [*cell.rules, *self._forced.get(cell, ())] if self._forced else cell.rules
        trackers = [self._trackers[goal] for goal in cell.goals if goal in self._trackers]
        self._spend(4 + 8 * len(rules))
        domain = cell.domain(scope)
        for rule in rules[len(cell.rules) :]:
            domain = rule.narrow(domain, scope)
        if cell in self._pace and domain.size:
            domain, given = (
                domain.within(domain.low, domain.low + (domain.high - domain.low) // self._pace[cell] // 2),
                None,
            )
        source = cell.source
        if (
            domain.size
            and given is not None
            and cell.units(given) in domain
            and not self._refusal(cell, given, rules, trackers)
        ):
            return
        for tracker in trackers:
            domain = tracker.narrow(domain, cell.units) if domain.size else domain
        for value in self._candidates(cell, domain, given, trackers) if domain.size else ():
            self._spend(3 + (len(value) // 4 if cell.pattern else 0))
            if cell.pattern and not (len(value) in domain and texts.is_tidy(value)):
                continue
            if not (refusal := self._refusal(cell, value, rules, trackers)):
                if cell.pattern:
                    self._context.earlier_texts.append([value])
                elif cell.is_integer and cell.key not in self._test_counts:
                    self._context.earlier.append([value])
                return
            source = refusal
        if not domain.size and rules:
            left = Domain((cell.bounds(scope),))
            source = next(
                (rule.source for rule in rules if left.size and not (left := rule.narrow(left, scope)).size), source
            )
        raise Stuck(source, cell.needs.union(*(rule.needs for rule in rules), *(t.goal.names for t in trackers)))

    def _refusal(self, cell: Cell, value: Any, rules: list[Rule], trackers: list[Tracker]) -> Source | None:
        """Sets the value, and returns the condition that it breaks, if any."""
        self._scope[cell.key], mark = value, len(self._undo)
        for rule in rules:
            if not rule.holds(self._scope):
                return rule.source
        for tracker in trackers:
            if (undo := tracker.take(self._scope)) is None:
                while len(self._undo) > mark:
                    self._undo.pop()()
                return tracker.goal.source
            self._undo.append(undo)
        return None

    def _candidates(self, cell: Cell, domain: Domain, given: Any, trackers: list[Tracker]) -> Iterator[Any]:
        """Yields values to try: one in the field's style, some at random, and then a run of neighbours."""
        dice, context = self._dice, self._context
        if cell.pattern:
            yield from self._texts(cell, domain, trackers)
            return
        if not self._loose and (pin := self._chooser.pin(cell)) is not None:
            yield cell.value(domain.nearest(pin))
        if cell.is_size or (
            cell.is_extent and (self._reach is None or cell.key in self._style.fields or dice.chance(0.8))
        ):
            domain, first = self._size(cell, domain)
        elif given is not None and dice.chance(0.3):
            first = cell.units(given)
        else:
            style = (
                self._chooser.anything()
                if self._loose or given is not None
                else self._chooser.values(cell, False, is_index(cell))
            )
            first = numbers.number(style, context, domain.low, domain.high)
            if cell.scale > 1 and style not in ("least", "most") and dice.chance(0.4):
                unit = cell.scale // dice.pick((1, 1, 2, 10))
                first = numbers.number(style, context, domain.low // unit, domain.high // unit) * unit
        yield cell.value(domain.nearest(first))
        for _ in range(min(6, domain.size - 1)):
            yield cell.value(domain.nearest(numbers.number(self._chooser.anything(), context, domain.low, domain.high)))
        start = domain.rank(first) if dice.chance(0.5) else dice.between(0, domain.size - 1)
        for rank in range(start, start + min(domain.size, 2000 if trackers else 24)):
            yield cell.value(domain.at(rank % domain.size))

    def _size(self, cell: Cell, domain: Domain) -> tuple[Domain, int]:
        """Returns the part of a size's domain that fits the style and the room, and a size near it."""
        dice, style, low, high = self._dice, self._style, domain.low, domain.high
        mode = style.fields.get(cell.key) or self._chooser.topic("sizes")
        mode = "any" if mode not in SIZES or (self._reach != style.reach and mode == "most") else mode
        if cell.key in self._test_counts and not self._loose:
            least, most = (_TESTS | {"any": (low, high)}).get(self._chooser.topic("tests"), (high, high))
            low, high, mode = domain.nearest(least), domain.nearest(most), "any" if least < most else "most"
            low = domain.low if least == domain.high else low
        elif self._reach is not None and mode != "double-earlier":
            low = max(low, min(0, high - self._reach)) if low < 0 else low
            high = min(high, max(low, 0) + self._reach + (self._last_size if dice.chance(0.3) else 0))
        if high - low > 8:
            self._spend(40)
            high = affordable(cell, self._scope, low, high, self._room, mode, dict(style.fields))
        if self._loose:
            mode = dice.pick(("least", "least", "tiny", "skewed", "any", "any", "most"))
        chosen = size(dice, mode, low, high, self._last_size)
        if self._loose and self._reach is None and dice.chance(0.7):
            # A size that was too large is cut by a part, so that the input stays about as large as it can be.
            before = self._sizes.get(cell, high)
            chosen = max(low, min(high, before * dice.between(1, 9) // 10 if dice.chance(0.8) else before - 1))
        self._sizes[cell] = chosen
        self._last_size = self._last_size if cell.key in self._test_counts or len(cell.loops) > 1 else chosen
        self._last_size = min(self._last_size, self._reach or self._last_size)
        return (within if (within := domain.within(low, high)).size else domain), chosen

    def _texts(self, cell: Cell, lengths: Domain, trackers: list[Tracker]) -> Iterator[str]:
        dice, form = self._dice, cell.form(self._scope)
        if cell.equal:
            try:
                yield cell.equal(self._scope)
            except Undefined:
                return
        if cell.words:
            yield from dice.shuffled(cell.words)
            return
        others = sum(other.pattern is not None for other in cell.body.cells)
        longest = lengths.low + (self._room // others if self._reach is None else min(self._room, 2 * self._reach))
        mode = self._style.fields.get(cell.key) or self._chooser.topic("sizes")
        if self._loose or self._reach != self._style.reach:
            mode = dice.pick(("near-most", "any")) if self._loose and mode == "most" else "any"
        if lengths.low > self.steps * 4:
            raise Stuck(cell.source, cell.needs)
        for attempt in range(12):
            style = dice.pick(tuple(texts.TEXTS)) if attempt or self._loose else self._chooser.topic("text", cell)
            before = self._context.earlier_texts[-1] if self._context.earlier_texts else None
            length = size(dice, "skewed" if attempt > 3 else mode, lengths.low, min(lengths.high, longest), 0)
            if style == "related" and before and cell.key not in self._style.fields and dice.chance(0.7):
                length = min(length, size(dice, dice.pick(("most", "skewed")), 0, len(before[0]), 0))
            yield texts.text(style, self._context, form, lengths.nearest(length))
        for tracker in trackers:
            tracker.spares = tracker.spares or texts.all_texts(form)
            for spare in tracker.spares:  # noqa: UP028 (`yield from` would close it)
                yield spare

    def _relate(self, body: Body) -> None:
        """Draws a related value again once its test is whole, so that it can be, say, a sum of later values."""
        for cell in body.nodes:
            if isinstance(cell, Cell) and cell.is_free and cell.is_integer and not (cell.goals or self._style.pins):
                is_early = cell is not body.nodes[-1] and not (cell.checks or cell.is_size or cell.rules)
                if is_early and self._chooser.values(cell, False, is_index(cell)) == "related":
                    self._cell(cell, None)

    def _loop(self, loop: Loop) -> Any:
        scope, count = self._scope, loop.count(self._scope)
        names = frozenset(names_in(loop.size))
        if not 0 <= count <= self.steps:
            raise Stuck(loop.source, names)
        self._spend(20 + count * len(loop.inner.cells))
        table = self._columns.table(loop, count, scope, self._room)
        is_whole = self._columns.is_whole and not (
            self._forced or loop.behind or any(goal.share for goal in loop.goals)
        )
        long = (table.get(cell.key, ()) for cell in loop.inner.cells if cell.pattern or cell.loops[-1] is not loop)
        self._spend(sum(len(value) for values in long for value in values if isinstance(value, str | list)) // 4)
        try:
            rows = self._faulty_rows(loop, table, count) if is_whole else range(count)
            tracked = [goal for goal in loop.goals if goal.function not in ("any", "sum")]
            if rows and is_whole and [goal.function for goal in tracked] == ["distinct"]:
                rows = self._swap_away(loop, tracked[0], table, rows)
            # An outer loop's goal sees each item only if the items go through one by one.
            is_watched = any(
                goal in self._trackers and goal.loop is not loop for c in loop.inner.cells for goal in c.goals
            )
            if is_watched or (rows and tracked):
                rows = range(count)
            built = {goal.source for goal in tracked if goal.function in GRAPH_FUNCTIONS}
            self._built = self._built - built if rows or count < 2000 or self._loose else self._built | built
            for key in loop.inner.keys:
                table.setdefault(key, [None] * count)
            if rows:
                for goal in tracked:
                    self._trackers[goal] = Tracker(goal, count, goal.vertices(scope)[1] if goal.vertices else 0)
                self._rows(loop, table, rows, count)
        finally:
            for goal in loop.goals:
                self._trackers.pop(goal, None)
        result = table[loop.key] if loop.is_array else Passes(count, {key: table[key] for key in loop.inner.keys})
        for goal in loop.goals:
            scope[loop.key] = result
            if goal.function == "any" and count and not goal.arguments[0](scope):
                self._force(goal, table, count)
        return result

    def _force(self, goal: Goal, table: Table, count: int) -> None:
        """Draws one item again so that it meets an `any`."""
        forced, self._forced = self._forced, {**self._forced, **goal.forced}
        ordered = any(other.function in ("sorted", "increasing") for other in goal.loop.goals)
        row = self._dice.pick((0, count - 1) if ordered or self._dice.chance(0.3) else range(count))
        try:
            for key in (
                cell.loops[len(goal.loop.loops) + 1].key for cell in goal.forced if cell.loops[-1] is not goal.loop
            ):
                table[key][row] = None
            self._rows(goal.loop, table, [row], count)
        finally:
            self._forced = forced

    def _faulty_rows(self, loop: Loop, table: Table, count: int) -> list[int]:
        """Returns the rows that lack a value, or break a rule between their fields."""
        nodes = [node for node in loop.inner.walk() if node.loops[-1] is loop]
        cells = [node for node in nodes if isinstance(node, Cell)]
        if not any(node.checks for node in nodes) and all(cell.is_steady or not cell.rules for cell in cells):
            if not any(isinstance(node, Choice) for node in nodes):
                return sorted(
                    {row for values in table.values() if None in values for row, v in enumerate(values) if v is None}
                )
            if not any(cell.rules for cell in cells):
                return self._gaps(loop.inner, table, range(count))
        self._spend(count * len(nodes))
        names, faulty = list(table), []
        for row, values in enumerate(zip(*table.values(), strict=True)):
            self._scope.update(zip(names, values, strict=False))
            if not self._holds(loop.inner):
                faulty.append(row)
        return faulty

    def _swap_away(self, loop: Loop, goal: Goal, table: Table, rows: range | list[int]) -> list[int]:
        """Mends rows by swapping distinct values, as a derangement needs. Returns the rows that are still faulty."""
        if len(goal.cells) != 1 or goal.cells[0].moving or goal.cells[0].body is not loop.inner:
            return list(rows)
        cell = goal.cells[0]
        if any(cell.key in other.bound_names for other in loop.inner.cells) or None in (values := table[cell.key]):
            return list(rows)

        def holds(row: int) -> bool:
            self._spend(len(table))
            self._scope.update((name, column[row]) for name, column in table.items())
            return self._holds(loop.inner)

        for done, row in enumerate(rows):
            for other in () if holds(row) else self._dice.several(_TRIES, 0, len(values) - 1):
                values[row], values[other] = values[other], values[row]
                if holds(row) and holds(other):
                    break
                values[row], values[other] = values[other], values[row]
            if not holds(row):
                return list(rows[done:])
        return []

    def _gaps(self, body: Body, table: Table, rows: range | list[int]) -> list[int]:
        gaps = {row for node in body.nodes for row in rows if table[node.key][row] is None}
        for node in body.nodes:
            for number, branch in enumerate(node.branches) if isinstance(node, Choice) else ():
                gaps.update(self._gaps(branch, table, [row for row in rows if table[node.key][row] == number]))
        return sorted(gaps)

    def _holds(self, body: Body) -> bool:
        scope = self._scope
        for node in body.nodes:
            if scope[node.key] is None or (
                isinstance(node, Choice) and not self._holds(node.branches[scope[node.key]])
            ):
                return False
            for rule in node.rules if isinstance(node, Cell) else ():
                if not rule.holds(scope):
                    return False
            for check in node.checks:
                if not check.test(scope):
                    return False
        return True

    def _rows(self, loop: Loop, table: Table, rows: range | list[int], count: int) -> None:
        """Draws these rows one by one, keeping what the table already has where it fits."""
        scope, context, keys = self._scope, self._context, loop.inner.keys
        outer = self._room, self._reach, len(context.earlier), len(context.earlier_texts)
        known = [name for name in table if name not in keys]
        shares = [Share(goal, scope, self._dice) for goal in loop.goals if goal.share and not self._forced]
        order = self._style.choices.get("tests") if loop.is_tests else None
        large = {"large-first": 0, "large-last": count - 1}.get(order or "")
        # Items that must each pass the one before run out of range, unless they rise by small steps.
        is_paced = bool(loop.behind and self._loose) and self._dice.chance(0.7)
        fresh = _FRESH_TESTS if loop.is_tests else _FRESH_ROWS
        may_repeat = self._are_passes_independent(loop) and not known and len(rows) == count
        try:
            for row in rows:
                if loop.is_tests:
                    self._chooser.start_test()
                    self._reach = outer[1] if large in (None, row) else 5
                if loop.is_tests or len(context.earlier) + len(context.earlier_texts) > outer[2] + outer[3] + 40:
                    del context.earlier[outer[2] :], context.earlier_texts[outer[3] :]
                self._room = outer[0] if row == large else outer[0] // count
                scope.update((name, table[name][row]) for name in known)
                for alias, (name, back) in loop.behind.items():
                    scope[alias] = table[name][row - back] if row >= back else None
                    self._pace = dict.fromkeys(loop.inner.cells, count - row) if is_paced else {}
                if not (may_repeat and row > fresh and self._repeat_pass(table, fresh, shares, count - row - 1)):
                    given = {key: table[key][row] for key in keys}
                    self._shared_pass(loop, given, shares, count - row - 1, row == large)
                for key in keys:
                    table[key][row] = scope[key]
                if not self._trackers:
                    self._undo.clear()
        except Stuck as stuck:
            raise Stuck(stuck.source, stuck.names.union(names_in(loop.size))) from None
        finally:
            self._room, self._reach = outer[:2]
            self._pace = {} if loop.behind else self._pace
            del context.earlier[outer[2] :], context.earlier_texts[outer[3] :]
        for key in keys if not loop.is_tests else ():
            if values := [value for value in table[key][:300] if type(value) is int]:
                context.earlier.append(values)

    def _are_passes_independent(self, loop: Loop) -> bool:
        """Whether the passes are tests or lists of their own, which nothing but sums ties together."""
        if self._forced or not all(goal.share for goal in loop.goals):
            return False
        cells = loop.inner.cells
        is_tied = any(len(goal.loop.loops) <= len(loop.loops) for cell in cells for goal in cell.goals)
        is_tied |= bool(loop.behind) or any(isinstance(node, Choice) for node in loop.inner.nodes)
        return loop.is_tests or (any(cell.is_size for cell in cells) and not is_tied)

    def _repeat_pass(self, table: Table, fresh: int, shares: list[Share], left: int) -> bool:
        """Takes an earlier pass again, if the sums have room for it. Drawing 10,000 afresh is slow and adds little."""
        earlier = self._dice.between(0, fresh)
        self._scope.update((key, values[earlier]) for key, values in table.items())
        for share in shares:
            share.allot(left, is_fair=True, is_large=False, is_tight=False)
        if not left or not all(share.is_met() for share in shares):
            return False
        for share in shares:
            share.spend()
        return True

    def _shared_pass(self, loop: Loop, given: Pass, shares: list[Share], left: int, is_large: bool) -> None:
        """Draws one pass within a fair share of each sum, or failing that within all that can be spared."""
        for is_fair in (True, False):
            for share in shares:
                share.allot(left, is_fair, is_large, self._style.choices.get("sizes") == "most")
            try:
                self._pass(loop.inner, given)
                break
            except Stuck:
                if not (shares and is_fair):
                    raise
        if loop.is_tests:
            self._relate(loop.inner)
        for share in shares:
            share.spend()
