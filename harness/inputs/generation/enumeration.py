"""Lists every legal input of a small space, or else every one with small sizes and values, the smallest first."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from harness.inputs.description import Pass, Passes, each, write
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import names_in
from harness.inputs.generation import texts
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.pairs import Pair
from harness.inputs.generation.plan import Body, Cell, Choice, Loop, Stuck
from harness.inputs.generation.rewriting import FAR

MOST_LISTED = 50_000
MOST_COUNTED = 20_000_000
"""For a space whose fields do not depend on each other, which needs no list."""

_STEPS_AN_INPUT = 25
_LEVELS = (
    *((0, 1), (0, 3), (1, 2), (1, 3), (2, 3), (3, 3), (3, 4), (4, 4), (4, 5), (5, 5), (6, 5), (6, 7), (8, 9)),
    *((10, 13), (12, 21), (16, 31), (24, 61), (32, 121), (64, 501), (128, 2001), (256, 10_001)),
)
"""How far above their least the sizes go, and how many values each other field takes."""


@dataclass(frozen=True)
class Listing:
    """Inputs in order, what to call them, and whether there are no others."""

    count: int
    noun: str
    whole: bool
    listed: Sequence[str] = ()


class _TooMany(Exception):
    pass


@lru_cache(maxsize=8)
def listing(generator: Generator, most: int = MOST_LISTED) -> Listing:
    """Returns the whole space if it has at most that many inputs, and else the largest small corner that has."""
    generator.require_possible()
    if most >= MOST_LISTED and (options := _independent_options(generator)):
        return Listing(math.prod(map(len, options)), "legal inputs", whole=True)
    if (whole := whole_space(generator, most)) is not None:
        return Listing(len(whole), "legal inputs", True, whole)
    found: dict[str, None] = {}
    noun = "small input"
    for reach, variety in _LEVELS:
        walk = _Walk(generator, reach, variety, most // 2)
        try:
            found.update(dict.fromkeys(walk.inputs()))
        except _TooMany:
            break
        sizes = f"sizes up to {reach} above their least and " if walk.has_sizes else ""
        one_test = " of one test" if generator.description.tests else ""
        noun = f"inputs{one_test} with {sizes}up to {variety} of the simplest values for each field"
    if found and (more := _graphs_in_one_order(generator, most // 2)):
        found.update(dict.fromkeys(more))
        noun += ", and then larger graphs, each with its edges in one order"
    return Listing(len(found) or 1, noun if found else "small input", False, list(found) or [generator.example])


def _graphs_in_one_order(generator: Generator, most: int) -> list[str]:
    """Returns small graphs with their edges sorted. In every order, even those of 4 vertices are too many to list."""
    pairs = [
        pair
        for pair in generator.pairs.values()
        if pair.goals and pair.first.body is pair.second.body is pair.first.loops[-1].inner
    ]
    found: list[str] = []
    with suppress(_TooMany):
        for reach in range(2, 9) if pairs else ():
            found = _Walk(generator, reach, 1, most, pairs).inputs()
    return found


def whole_space(generator: Generator, most: int) -> list[str] | None:
    """Returns all the legal inputs, or None if there may be more than `most`."""
    try:
        return _Walk(generator, None, None, most).inputs()
    except _TooMany:
        return None


def inputs_between(generator: Generator, start: int, stop: int) -> list[str]:
    found = listing(generator)
    if found.listed:
        return list(found.listed[start:stop])
    options, inputs = _independent_options(generator), []
    for number in range(start, min(stop, found.count)):
        chosen = []
        for values in reversed(options):
            number, digit = divmod(number, len(values))
            chosen.append(values[digit])
        inputs.append(write(generator.description, _filled(generator.root, reversed(chosen))))
    return inputs


def _filled(body: Body, values: Iterator[Any]) -> Pass:
    one: Pass = {}
    for node in body.nodes:
        if isinstance(node, Loop):
            passes = Passes.of(node.inner.keys, [_filled(node.inner, values) for _ in range(node.count({}))])
            one[node.key] = passes.columns[node.key] if node.is_array else passes
        else:
            one[node.key] = next(values)
    return one


@lru_cache(maxsize=8)
def _independent_options(generator: Generator) -> list[Sequence[Any]]:
    """Returns the values of each token in turn, if every mix of them is legal and there are not too many."""
    for node in generator.root.walk():
        is_plain = not node.needs and not node.rules if isinstance(node, Cell) else isinstance(node, Loop)
        if node.checks or not is_plain or (isinstance(node, Loop) and names_in(node.size)):
            return []
    if generator.least_bytes > 10_000:
        return []
    options: dict[Cell, Sequence[Any]] = {}
    for cell in generator.root.cells:
        domain = cell.domain({})
        if (texts.count_texts(cell.form({})) if cell.pattern else domain.size) > (100_000 if cell.pattern else 10**6):
            return []
        options[cell] = _options(cell, domain, {}, None, None)
    tokens = [options[cell] for cell in _tokens(generator.root)]
    return tokens if math.prod(map(len, tokens)) <= MOST_COUNTED else []


def _tokens(body: Body) -> Iterator[Cell]:
    for node in body.nodes:
        if isinstance(node, Cell):
            yield node
        elif isinstance(node, Loop):
            for _ in range(node.count({})):
                yield from _tokens(node.inner)


def _options(cell: Cell, domain: Domain, scope: Pass, reach: int | None, variety: int | None) -> list[Any]:
    """Returns a field's values, the simplest first."""
    if cell.pattern:
        form = cell.form(scope)
        found = cell.words or texts.all_texts(form, max(2, variety or 200), texts.MANY if reach is None else reach)
        listed = list(dict.fromkeys(islice(found, 100_001)))
        if len(listed) > 100_000:
            raise _TooMany
        legal = [text for text in listed if len(text) in domain and texts.is_tidy(text)]
        return legal[: variety**2] if variety and domain.size == 1 else legal
    if variety is None or reach is None:
        ranks = range(domain.size)
    elif cell.is_size or cell.is_extent:
        ranks = range(min(domain.size, reach + 1))
    else:
        # An index takes all its values, or a small tree could not be drawn.
        wanted = max(variety, min(domain.size, reach + 2) if cell.bound_names else 0)
        first = max(0, min(domain.rank(0) - (wanted - 1) // 2, domain.size - wanted))
        ranks = range(first, min(domain.size, first + wanted))
    return [cell.value(units) for units in sorted(map(domain.at, ranks), key=lambda units: (abs(units), units < 0))]


class _Walk:
    """Goes through every sequence of choices like an odometer, building the input for each.

    The edges of `graphs` come only in sorted order, and an undirected one only with its lesser end first.
    """

    def __init__(
        self, generator: Generator, reach: int | None, variety: int | None, most: int, graphs: Sequence[Pair] = ()
    ) -> None:
        self._graphs = graphs
        self._last_edges: dict[Pair, tuple[int, ...]] = {}
        self._edge_counts = {name for pair in graphs for name in names_in(pair.first.loops[-1].size)}
        self._edge_counts -= {name for pair in graphs for name in names_in(pair.first.highs[0])}
        self._generator, self._reach, self._variety, self._most = generator, reach, variety, most
        self._steps = most * _STEPS_AN_INPUT
        self._wheels: list[tuple[list[Any], int]] = []
        self._next = 0
        self._scope: Pass = {}
        loops = [node for node in generator.root.walk() if isinstance(node, Loop)]
        for goal in (goal for loop in loops for goal in loop.goals if goal.share):
            self._scope.update({goal.share + "<": FAR, goal.share + ">": -FAR})
        self._test_counts = {name for loop in loops if loop.is_tests for name in names_in(loop.size)}
        self.has_sizes = any(cell.is_size or cell.is_extent or cell.pattern for cell in generator.root.cells)

    def inputs(self) -> list[str]:
        found, root, wheels = [], self._generator.root, self._wheels
        while True:
            self._next = 0
            try:
                self._pass(root)
                if (text := self._generator.legal_text(self._scope)) is not None:
                    found.append(text)
            except (Stuck, Undefined):
                pass
            while wheels and wheels[-1][1] + 1 >= len(wheels[-1][0]):
                wheels.pop()
            if len(found) > self._most:
                raise _TooMany
            if not wheels:
                return sorted(dict.fromkeys(found), key=len)
            wheels[-1] = wheels[-1][0], wheels[-1][1] + 1

    def _pass(self, body: Body) -> None:
        scope = self._scope
        for node in body.nodes:
            self._steps -= 1
            if self._steps < 0:
                raise _TooMany
            if isinstance(node, Loop):
                scope[node.key] = self._loop(node)
            elif node.key:
                if self._next == len(self._wheels):
                    self._add_wheel(node)
                values, place = self._wheels[self._next]
                scope[node.key], self._next = values[place], self._next + 1
            if isinstance(node, Choice):
                scope.update(dict.fromkeys(key for branch in node.branches for key in branch.keys))
                self._pass(node.branches[scope[node.key]])
            if not all(check.test(scope) for check in node.checks):
                raise Stuck(node.source, frozenset())

    def _add_wheel(self, node: Any) -> None:
        values: list[Any] = list(range(len(node.branches))) if isinstance(node, Choice) else self._values(node)
        if not values:
            raise Stuck(node.source, frozenset())
        self._wheels.append((values, 0))
        # Conditions may yet rule out most of these sequences, hence the margin.
        if not self._graphs and math.prod(len(values) for values, _ in self._wheels[-40:]) > 20 * self._most:
            raise _TooMany

    def _values(self, cell: Cell) -> list[Any]:
        domain, scope = cell.domain(self._scope), self._scope
        if self._reach is None and not cell.pattern and domain.size > 20 * self._most:
            raise _TooMany
        if self._reach is None and cell.pattern and texts.count_texts(cell.form(scope)) > 20 * self._most:
            raise _TooMany
        if self._reach is not None and cell.key in self._test_counts and domain.size:
            return [domain.nearest(1)]
        kept, reach = [], self._reach
        if reach and cell.key in self._edge_counts:
            reach = (reach + 1) * (reach + 2) // 2
        for value in _options(cell, domain, scope, reach, self._variety) if domain.size else ():
            scope[cell.key] = value
            self._steps -= 1 + len(cell.rules)
            if all(rule.holds(scope) for rule in cell.rules) and all(
                self._is_in_order(pair, cell) for pair in self._graphs
            ):
                kept.append(value)
        return kept

    def _is_in_order(self, pair: Pair, cell: Cell) -> bool:
        """Whether the value that the field now has keeps this graph's edges sorted."""
        if cell not in (pair.first, pair.second):
            return True
        start, last = self._scope[pair.first.key], self._last_edges[pair]
        if cell is pair.first:
            return (start,) >= last[:1]
        end, functions = self._scope[cell.key], set(pair.functions)
        if start > end and not pair.order and functions.isdisjoint(("acyclic", "distinct")):
            return False
        if start == end and not functions.isdisjoint(("tree", "simple", "acyclic")):
            return False
        return (start, end) > last or ((start, end) == last and functions.isdisjoint(("tree", "simple", "distinct")))

    def _loop(self, loop: Loop) -> Any:
        scope, count = self._scope, loop.count(self._scope)
        if count < 0:
            raise Stuck(loop.source, frozenset())
        beside = {alias: each(name, scope) for alias, name in loop.beside.items()}
        columns: dict[str, list[Any]] = {key: [] for key in loop.inner.keys}
        start = loop.start(scope)
        for row in range(count):
            self._steps -= not loop.inner.nodes
            if self._steps < 0:
                raise _TooMany
            scope[loop.position or ""] = start + row
            scope.update((alias, values[row]) for alias, values in beside.items())
            for pair in (pair for pair in self._graphs if pair.first.loops[-1] is loop):
                self._last_edges[pair] = (*columns[pair.first.key][-1:], *columns[pair.second.key][-1:])
            self._pass(loop.inner)
            for key, column in columns.items():
                column.append(scope[key])
        return columns[loop.key] if loop.is_array else Passes(count, columns)
