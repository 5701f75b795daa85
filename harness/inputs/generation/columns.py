"""Draws all the values of a field in a loop at once, which is fast, and is what most styles and goals need."""

import math
from itertools import accumulate, pairwise
from typing import Any

from harness.inputs.description import each
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import Name, names_in
from harness.inputs.description.values import Pass
from harness.inputs.generation import graphs, numbers, texts
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.goals import fit_count, fitted_to_sum, in_order, made_distinct
from harness.inputs.generation.grids import grid
from harness.inputs.generation.numbers import Context
from harness.inputs.generation.pairs import Pair, draw_pair
from harness.inputs.generation.plan import Body, Cell, Choice, Goal, Loop
from harness.inputs.generation.sizes import size
from harness.inputs.generation.style import Chooser

Table = dict[str, list[Any]]
"""Columns by name. None stands for a value that is still to be drawn, or for a branch not taken."""
_ORDERS = ("sorted", "increasing")


class Columns:
    """Draws what it can of a loop, column by column."""

    def __init__(self, context: Context, chooser: Chooser, pairs: dict[Cell, Pair]) -> None:
        self.context, self.dice, self.chooser, self._pairs = context, context.dice, chooser, pairs
        self.waiting: dict[Cell, list[Any]] = {}
        """Second halves of pairs."""
        self.is_whole = True
        """Whether the last table has a column for everything, made by construction."""
        self.room = 0

    def table(self, loop: Loop, count: int, scope: Pass, room: int) -> Table:
        table: Table = {}
        if loop.position:
            start = loop.start(scope)
            table[loop.position] = list(range(start, start + count))
        for alias, name in loop.beside.items():
            table[alias] = each(name, scope)
        self.is_whole, self.room = not loop.is_tests, room
        self._fill(loop, loop.inner, count, table, scope)
        return table

    def _fill(self, loop: Loop, body: Body, count: int, table: Table, scope: Pass) -> None:
        for node in body.nodes:
            values: list[Any] | None = None
            if isinstance(node, Choice) and not loop.is_tests:
                values = self._choices(loop, node, count, table, scope)
            elif isinstance(node, Loop) and not loop.is_tests:
                values = self._grid(loop, node, count, scope)
            elif isinstance(node, Cell) and not node.is_size and (node.goals or not loop.is_tests):
                values = self._column(node, count, table, scope)
            if values is None:
                self.is_whole = False
            else:
                table[node.key] = values

    def _choices(self, loop: Loop, choice: Choice, count: int, table: Table, scope: Pass) -> list[int]:
        # A subtask such as `kind == 2` leaves a field of the other branches no value.
        possible = [
            number
            for number, branch in enumerate(choice.branches)
            if all(node.steady_domain(scope).size for node in branch.nodes if isinstance(node, Cell))
        ] or list(range(len(choice.branches)))
        taken = [possible[kind] for kind in self._mix(self.chooser.topic("mix", choice), len(possible), count)]
        known = dict(table)
        for number, branch in enumerate(choice.branches):
            rows = [row for row, other in enumerate(taken) if other == number]
            part = {name: [values[row] for row in rows] for name, values in known.items()}
            self._fill(loop, branch, len(rows), part, scope)
            for name in branch.keys:
                values = table.setdefault(name, [None] * count)
                for row, value in zip(rows, part.get(name, ()), strict=False):
                    values[row] = value
        return taken

    def _mix(self, mix: str, kinds: int, count: int) -> list[int]:
        dice = self.dice
        if mix.startswith("only-") or mix == "one-kind":
            only = (int(mix[5:]) - 1) % kinds if mix != "one-kind" else dice.between(0, kinds - 1)
            return [only] * count
        if mix == "alternating":
            return [row % kinds for row in range(count)]
        if mix == "uneven":
            return dice.picks([*range(kinds), *[dice.between(0, kinds - 1)] * 3 * kinds], count)
        taken = dice.several(count, 0, kinds - 1)
        return taken if mix == "even" else sorted(taken, reverse=mix == "in-reverse-phases")

    def _grid(self, loop: Loop, array: Loop, height: int, scope: Pass) -> list[Any] | None:
        """Returns the rows of an array that has the same length and range on every pass."""
        cell = array.inner.nodes[0] if array.is_array else None
        if (
            not isinstance(cell, Cell)
            or cell.is_size
            or not loop.varying.isdisjoint((*cell.needs, *names_in(array.size)))
        ):
            return None
        if (array.goals and any(goal.function != "any" for goal in array.goals)) or any(
            g.loop is array for g in cell.goals
        ):
            return None
        width = array.count(scope)
        if not 0 <= width * height <= 2 * self.room + 100_000 or cell in self._pairs or cell in self.waiting:
            return None
        values = self._steady(cell, height * width, scope, width)
        if values is None:
            return None
        rows = [values[row * width : (row + 1) * width] for row in range(height)]
        return [None if None in row else row for row in rows]

    def _column(self, cell: Cell, count: int, table: Table, scope: Pass) -> list[Any] | None:
        if cell in self._pairs and (edges := draw_pair(self._pairs[cell], self.chooser, self.dice, count, scope)):
            if any(goal.function in _ORDERS for goal in cell.goals):
                edges.sort(reverse=_is_falling(cell))
            edges = edges[:count]
            missing = [None] * (count - len(edges))
            self.waiting[cell] = [edge[0] for edge in edges] + missing
            self.waiting[self._pairs[cell].second] = [edge[1] for edge in edges] + missing
            if self.chooser.style.choices.get("graph") == "fan":
                self._weigh_by_distance(self._pairs[cell].second, edges, scope)
        given = self.waiting.pop(cell, None)
        given = given if given is not None and len(given) == count else None
        if not cell.moving and given is None:
            values = self._steady(cell, count, scope)
            return self._distinct_tuples(cell, values, table, scope) if values else values
        if cell.pattern or not cell.moving.issubset(table):
            return None
        domain = cell.steady_domain(scope)
        lows, highs = self._bounds(cell, count, table, scope, domain)
        if given is None:
            given = self._moving(cell, domain, lows, highs, scope)
            is_only_ordered = all(goal.function in _ORDERS and goal.cells == (cell,) for goal in cell.goals)
            self.is_whole &= is_only_ordered or all(goal.function in ("sum", "tree") for goal in cell.goals)
        elif any(len(goal.cells) == 1 for goal in cell.goals):
            self.is_whole = False
        elif any(cell in (pair.first, pair.second) and not pair.goals for pair in self._pairs.values()):
            given = self._moved_within(given, lows, highs)
        values = [
            value if value is not None and low <= value <= high else None
            for value, low, high in zip(given, lows, highs, strict=True)
        ]
        if cell.is_integer:
            self._remember(values)
            return self._tested(cell, values, scope)
        return self._tested(cell, [None if value is None else cell.value(value) for value in values], scope)

    def _moved_within(self, values: list[Any], lows: list[int], highs: list[int]) -> list[Any]:
        """Returns the ends of intervals or edges, with those that a condition such as `r - l <= 10` forbids moved."""
        rows = list(zip(values, lows, highs, strict=True))
        if all(value is None or low <= value <= high for value, low, high in rows):
            return values
        if self.dice.chance(0.5):
            return [value if value is None else max(low, min(value, high)) for value, low, high in rows]
        return [value if value is None else low + (value - low) % max(1, high - low + 1) for value, low, high in rows]

    def _weigh_by_distance(self, second: Cell, edges: list[tuple[int, int]], scope: Pass) -> None:
        """Makes a long edge dearer than the short ones that it skips, so that a search keeps finding better routes."""
        nodes = second.body.nodes
        for weight in nodes[nodes.index(second) + 1 :][:1]:
            if (
                isinstance(weight, Cell)
                and weight.is_integer
                and weight.is_steady
                and not (weight.goals or weight.is_size)
            ):
                domain = weight.steady_domain(scope)
                self.waiting[weight] = [domain.nearest(2 * abs(u - v) - 1) for u, v in edges]

    @staticmethod
    def _bounds(cell: Cell, count: int, table: Table, scope: Pass, domain: Domain) -> tuple[list[int], list[int]]:
        """Returns the least and the most for each item."""
        if not cell.moving:
            return [domain.low] * count, [domain.high] * count
        sides = [[bound for bound in side if cell.moving & set(names_in(bound))] for side in (cell.lows, cell.highs)]
        plain = [[table[bound.name] for bound in side if isinstance(bound, Name)] for side in sides]
        if (
            cell.is_integer
            and list(map(len, plain)) == list(map(len, sides))
            and all(None not in c for s in plain for c in s)
        ):
            least, most = [domain.low] * count, [domain.high] * count
            return list(map(max, least, least, *plain[0])), list(map(min, most, most, *plain[1]))
        names, bounds, lows, highs = sorted(cell.moving), cell.bounds, [], []
        for row in zip(*(table[name] for name in names), strict=True):
            scope.update(zip(names, row, strict=False))
            low, high = (1, 0) if None in row else bounds(scope)
            lows.append(low)
            highs.append(high)
        return lows, highs

    def _moving(self, cell: Cell, domain: Domain, lows: list[int], highs: list[int], scope: Pass) -> list[int]:
        """Returns values whose bounds differ from item to item."""
        dice, count, style = self.dice, len(lows), self.chooser.style
        ends = list(zip(lows, highs, strict=True))
        if is_parent(cell) and ("tree" in style.choices or cell.key not in style.fields):
            parent = graphs.TREES[self.chooser.topic("tree", cell)]
            return [min(high, low + parent(dice, max(1, high - low + 1), count + 1)) for low, high in ends]
        name = self.chooser.values(cell, many=True, is_index=dice.chance(0.5))
        if name in ("least", "most", "middle", "extremes", "near-least", "near-most", "near-bounds", "uniform"):
            draw, context = numbers.NUMBERS[name], self.context
            values = [max(low, min(high, draw(context, low, high))) for low, high in ends]
        else:
            drawn = numbers.column(name, self.context, count, min(lows, default=0), max((*highs, *lows), default=0))
            values = [
                v if low <= v <= high else low + v % max(1, high - low + 1)
                for v, (low, high) in zip(drawn, ends, strict=True)
            ]
        if domain.has_gaps:
            values = list(map(domain.nearest, values))
        if any(goal.function in _ORDERS and goal.cells == (cell,) for goal in cell.goals):
            sign, ceilings = (-1, [-low for low in lows]) if _is_falling(cell) else (1, highs)
            is_strict = any(goal.function == "increasing" for goal in cell.goals)
            values = [sign * value for value in in_order([sign * value for value in values], ceilings, is_strict)]
        for goal in cell.goals:
            if goal.function == "sum" and all(low <= high for low, high in ends):
                total = self._total(goal, scope, sum(values), sum(lows), sum(highs))
                values = fitted_to_sum(dice, values, lows, highs, total, domain.step)
        return values

    def _steady(self, cell: Cell, count: int, scope: Pass, width: int = 0) -> list[Any] | None:
        """Returns values that share one range. `width` is that of the grid that they fill."""
        domain = cell.steady_domain(scope)
        if not count or not domain.size or cell.equal:
            return None if count else []
        values: list[Any]
        if cell.words:
            words = [word for word in cell.words if self._passes(cell, word, scope)]
            ranks = self._numbers(cell, Domain.between(0, len(words) - 1), count, scope, width) if words else []
            values = self._arranged(cell, [words[rank] for rank in ranks], scope, words)
        elif cell.pattern:
            values = self._texts(cell, domain, count, scope)
            self.context.earlier_texts.append(values)
        else:
            values = self._numbers(cell, domain, count, scope, width)
            if cell.is_integer:
                self._remember(values)
            else:
                values = list(map(cell.value, values))
        return self._tested(cell, values, scope) if values else None

    def _remember(self, values: list[Any]) -> None:
        if values and None not in values:
            self.context.earlier.append(values[:])

    @staticmethod
    def _passes(cell: Cell, value: Any, scope: Pass) -> bool:
        scope[cell.key], varying = value, cell.loops[-1].varying
        if cell.pattern and not (texts.is_tidy(value) and cell.least <= len(value) <= cell.most):
            return False
        return all(rule.holds(scope) for rule in cell.rules if varying.isdisjoint(rule.needs))

    def _tested(self, cell: Cell, values: list[Any], scope: Pass) -> list[Any]:
        """Returns the values with None for each that fails a rule."""
        varying = cell.loops[-1].varying
        is_simple = cell.pattern is None or (cell.form(scope).letters.strip() and not cell.goals)
        if is_simple and not any(rule.test and varying.isdisjoint(rule.needs) for rule in cell.rules):
            return values
        failing = {
            value for value in dict.fromkeys(values) if value is not None and not self._passes(cell, value, scope)
        }
        return [None if value in failing else value for value in values] if failing else values

    def _numbers(self, cell: Cell, domain: Domain, count: int, scope: Pass, width: int) -> list[int]:
        dice, chooser = self.dice, self.chooser
        is_named = "values" in chooser.style.choices and "grid" not in chooser.style.choices
        is_map = "grid" in chooser.style.choices or dice.chance(0.7 if domain.size <= 3 else 0.15)
        if width and is_map and not (is_named and chooser.style.choices["values"] != "mixed"):
            kinds = list(domain) if domain.size <= 4 else [domain.low, domain.high]
            values = grid(dice, chooser.topic("grid", cell), count // width, width, kinds)
        else:
            style = chooser.values(cell, many=True, is_index=bool(cell.words) or is_index(cell))
            values = numbers.column(style, self.context, count, domain.low, domain.high)
            if cell.scale > 1 and style not in ("least", "most") and dice.chance(0.3):
                unit = cell.scale // dice.pick((1, 2, 10))
                values = [domain.nearest(value * unit if abs(value) < 20 else value // unit * unit) for value in values]
        if cell.words:
            return values
        for index in range(min(count, len(chooser.style.pins))):
            values[index] = values[index] if (pin := chooser.pin(cell)) is None else domain.nearest(pin)
        functions = [goal.function for goal in cell.goals if goal.cells == (cell,)]
        if domain.has_gaps or "distinct" in functions or "increasing" in functions:
            ranks = list(map(domain.rank, values)) if domain.has_gaps else [value - domain.low for value in values]
            if "distinct" in functions or "increasing" in functions:
                ranks = made_distinct(dice, ranks, domain.size)
            values = list(map(domain.at, ranks)) if domain.has_gaps else [rank + domain.low for rank in ranks]
        counted: list[Any] = []
        for goal in cell.goals:
            if goal.function == "count" and (wanted := cell.units(goal.arguments[0](scope))) in domain:
                others = [
                    value
                    for value in (*values[:50], domain.low, domain.high, domain.at(1))
                    if value not in (wanted, *counted)
                ]
                total = self._total(goal, scope, values.count(wanted), 0, count)
                fit_count(dice, values, wanted, total, lambda: dice.pick(others or [wanted]), counted)  # noqa: B023
                counted.append(wanted)
        if sums := [goal for goal in cell.goals if goal.function == "sum"]:
            values = self._summed(sums, values, domain, scope, "distinct" in functions or "increasing" in functions)
        return sorted(values, reverse=_is_falling(cell)) if set(functions) & set(_ORDERS) else values

    def _summed(self, goals: list[Goal], values: list[int], domain: Domain, scope: Pass, distinct: bool) -> list[int]:
        count, step = len(values), domain.step
        # Different values stay different if what is fitted is each one less its rank, and that is sorted again.
        order = sorted(range(count), key=values.__getitem__) if distinct else []
        shift = step * count * (count - 1) // 2 if distinct else 0
        base = [values[index] - step * rank for rank, index in enumerate(order)] if distinct else values
        low, high = domain.low, domain.high - (step * (count - 1) if distinct else 0)
        total = sum(values)
        for goal in goals * len(goals):
            total = self._total(goal, scope, total, count * low + shift, count * high + shift)
        if total == sum(values):
            return values
        base = fitted_to_sum(self.dice, base, [low] * count, [high] * count, total - shift, step)
        if not distinct:
            return base
        for rank, (index, value) in enumerate(zip(order, sorted(base), strict=True)):
            values[index] = value + step * rank
        return values

    def _total(self, goal: Goal, scope: Pass, present: int, least: int, most: int) -> int:
        """Returns a sum or count that meets the goal: the present one if it does."""
        assert goal.totals
        try:
            allowed = goal.totals(scope).within(least, most)
        except Undefined:
            return present
        if not allowed.size or present in allowed:
            return present
        return allowed.nearest(present) if self.dice.chance(0.7) else allowed.at(self.dice.skewed(0, allowed.size - 1))

    def _distinct_tuples(self, cell: Cell, values: list[Any], table: Table, scope: Pass) -> list[Any]:
        """Returns the last column of `distinct(x, y)`, after moving whole tuples apart."""
        for goal in cell.goals:
            others = [other for other in goal.cells if other is not cell]
            if goal.cells == (cell,) or goal.function in ("sum", "count"):
                continue
            is_free = all(o.body is cell.body and o.key in table and not o.goals and not o.moving for o in others)
            if goal.function != "distinct" or not others or not is_free or not all(c.is_integer for c in goal.cells):
                self.is_whole = False
                continue
            columns, cells = [*(table[other.key] for other in others), values], [*others, cell]
            if any(None in column for column in columns) or len(set(zip(*columns, strict=True))) == len(values):
                continue
            domains, ranks = [one.steady_domain(scope) for one in cells], [0] * len(values)
            for column, domain in zip(columns, domains, strict=True):
                ranks = [rank * domain.size + domain.rank(value) for rank, value in zip(ranks, column, strict=True)]
            ranks = made_distinct(self.dice, ranks, math.prod(domain.size for domain in domains))
            for column, domain in zip(columns[::-1], domains[::-1], strict=True):
                column[:] = [domain.at(rank % domain.size) for rank in ranks]
                ranks = [rank // domain.size for rank in ranks]
        return values

    def _texts(self, cell: Cell, lengths: Domain, count: int, scope: Pass) -> list[str]:
        dice, chooser, form = self.dice, self.chooser, cell.form(scope)
        if form.letters and lengths.size == 1 and count > 1 and is_grid(cell) and "text" not in chooser.style.choices:
            counted = [goal.arguments[0](scope) for goal in cell.goals if goal.function == "count"]
            kinds = [letter for letter in form.letters.strip() if letter not in counted]
            kinds = kinds if len(kinds) > 1 else list(form.letters)
            whole = "".join(grid(dice, chooser.topic("grid", cell), count, lengths.low, kinds))
            rows = [whole[row * lengths.low : (row + 1) * lengths.low] for row in range(count)]
            return self._arranged(cell, rows, scope)
        reach, mode = chooser.style.reach, chooser.style.fields.get(cell.key) or chooser.topic("sizes")
        longest = min(
            lengths.high, lengths.low + self.room // count, lengths.high if reach is None else lengths.low + reach
        )
        if mode in ("most", "least", "near-most"):
            sizes = [size(dice, mode, lengths.low, longest, 0)] * count
        else:
            sizes = dice.several(count, lengths.low, size(dice, "any", lengths.low, longest, 0))
        sizes = list(map(lengths.nearest, sizes)) if lengths.has_gaps else sizes
        if sums := [goal for goal in cell.goals if goal.function == "sum"]:
            sizes = self._summed(sums, sizes, lengths, scope, distinct=False)
        style, made = chooser.topic("text", cell), dict[int, list[str]]()
        variety, drawn = dice.pick((1, 3, count // 2 + 1, count, count, count)), list[str]()
        if style == "related":
            self.context.earlier_texts.append(drawn)
            drawn.append(
                texts.text(
                    style if self.context.earlier_texts[:-1] else "few-letters",
                    Context(dice, earlier_texts=self.context.earlier_texts[:-1]),
                    form,
                    sizes[0],
                )
            )
        for length in sizes[len(drawn) :]:
            pool = made.setdefault(length, [])
            if len(pool) < min(variety, 50_000 if style == "random" else 2000):
                pool.append(texts.text(style, self.context, form, length))
                drawn.append(pool[-1])
            else:
                drawn.append(dice.pick(pool))
        return self._arranged(cell, drawn, scope)

    def _arranged(self, cell: Cell, drawn: list[str], scope: Pass, words: list[str] | None = None) -> list[str]:
        """Returns texts that meet their goals."""
        dice, counted = self.dice, list[str]()
        functions = [goal.function for goal in cell.goals if goal.cells == (cell,)]
        form = cell.form(scope)
        for goal in cell.goals:
            wanted: Any = goal.arguments[0](scope) if goal.function == "count" else None
            by_letter = isinstance(wanted, str) and len(wanted) == 1 and wanted in form.letters
            if not drawn or not (by_letter or (words and wanted in words)):
                continue
            items = list("".join(drawn)) if by_letter else drawn
            every = [g.arguments[0](scope) for g in cell.goals if g.function == "count"]
            kinds = list(form.letters) if by_letter else words or []
            others = (
                [kind for kind in kinds if kind not in every] or [kind for kind in kinds if kind != wanted] or kinds
            )
            total = self._total(goal, scope, items.count(wanted), 0, len(items))
            fit_count(dice, items, wanted, total, lambda: dice.pick(others), counted)  # noqa: B023
            counted.append(str(wanted))
            if by_letter:
                drawn = ["".join(items[start:end]) for start, end in pairwise(accumulate(map(len, drawn), initial=0))]
        if "distinct" in functions or "increasing" in functions:
            seen: set[str] = set()
            spares = iter(words) if words else texts.all_texts(form)
            for index, value in enumerate(drawn):
                for _ in range(0 if words else 3):
                    value = texts.text("random", self.context, form, len(value)) if value in seen else value
                if value in seen:
                    value = next((spare for spare in spares if spare not in seen and len(spare) >= cell.least), value)
                drawn[index] = value
                seen.add(value)
        return sorted(drawn) if "sorted" in functions or "increasing" in functions else drawn


def _is_falling(cell: Cell) -> bool:
    return any(goal.is_falling for goal in cell.goals)


def is_index(cell: Cell) -> bool:
    """Whether a field picks one of some earlier items, as `1..n` does."""
    return cell.is_integer and cell.least in (0, 1) and bool(names_in(cell.highs[0]))


def is_parent(cell: Cell) -> bool:
    """Whether a field's bound rises with its position, as in `p[i in 2..n]: 1..i - 1`."""
    return (
        cell.is_integer and bool(cell.loops) and cell.moving == {cell.loops[-1].position} and not names_in(cell.lows[0])
    )


def is_grid(cell: Cell) -> bool:
    """Whether a field is a row of a map: texts of one length from a few letters, or an array on each line."""
    if cell.pattern:
        form = cell.fixed_form
        is_even = cell.lows[0] == cell.highs[0] and not (form and form.longest < 2)
        return bool(cell.loops) and not cell.loops[-1].is_tests and is_even
    if len(cell.loops) < 2 or not cell.loops[-1].is_array or cell.loops[-2].is_tests:
        return False
    return cell.loops[-2].varying.isdisjoint(names_in(cell.loops[-1].size))
