"""Draws two fields together, as the edges of a tree or a graph, or as intervals."""

from dataclasses import dataclass
from itertools import pairwise

from harness.inputs.description.expressions import names_in
from harness.inputs.description.values import Pass
from harness.inputs.generation import graphs
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.graphs import Edge, Needs
from harness.inputs.generation.plan import Body, Cell, Goal
from harness.inputs.generation.planning import GRAPH_FUNCTIONS, order_of
from harness.inputs.generation.style import Chooser

_TRIAL_VERTICES = 30


@dataclass(frozen=True)
class Pair:
    """Two fields that go together. The second may lie in a later array."""

    first: Cell
    second: Cell
    goals: tuple[Goal, ...]
    order: int | None
    """As `order_of` gives it."""
    are_vertices: bool
    """Whether their range depends on an earlier size, as `1..n` does."""

    @property
    def functions(self) -> list[str]:
        return [goal.function for goal in self.goals]

    @property
    def topics(self) -> tuple[str, ...]:
        """What it may be drawn as."""
        if "tree" in self.functions:
            return ("tree",)
        if any(function in GRAPH_FUNCTIONS for function in self.functions):
            return ("graph",)
        if self.order and (abs(self.order) == 1 or not self.are_vertices):
            return ("graph",) if self.goals else ("intervals",)
        return ("graph",) if self.goals else ("graph", "intervals")


def _is_alike(first: Cell, second: Cell) -> bool:
    return (first.lows[0], first.highs[0]) == (second.lows[0], second.highs[0])


def _are_twin_arrays(first: Cell, second: Cell) -> bool:
    """Whether two fields are arrays of one block, and the second's range is known as soon as the first's."""
    one, other = first.loops[-1], second.loops[-1]
    return one.is_array and other.is_array and one.body is other.body and second.needs - other.varying <= first.needs


def pairs_of(root: Body) -> dict[Cell, Pair]:
    """Returns the pairs of a plan by their first fields."""
    cells = [cell for cell in root.cells if cell.loops and cell.is_integer and not cell.is_size]
    wanted = [goal.cells for cell in cells for goal in cell.goals if goal.function in GRAPH_FUNCTIONS and goal.cells]
    wanted += [both for both in pairwise(cells) if both[0].body is both[1].body and not both[0].loops[-1].is_tests]
    pairs: dict[Cell, Pair] = {}
    taken: set[Cell] = set()
    for both in wanted:
        first, second = sorted(both, key=lambda cell: cell.order)
        goals = tuple(goal for goal in second.goals if set(goal.cells) == {first, second})
        order, are_vertices = order_of(first, second), bool(names_in(first.highs[0]))
        if first is second or not taken.isdisjoint(both) or first.moving or first not in cells or second not in cells:
            continue
        if first.body is not second.body and not _are_twin_arrays(first, second):
            continue
        is_graph = any(goal.function in GRAPH_FUNCTIONS for goal in goals)
        others = [goal for cell in both for goal in cell.goals if goal not in goals]
        if is_graph or ((order or (are_vertices and _is_alike(first, second))) and not others):
            pairs[first] = Pair(first, second, goals, order, are_vertices)
            taken.update(both)
    return pairs


def draw_pair(pair: Pair, chooser: Chooser, dice: Dice, count: int, scope: Pass) -> list[Edge] | None:
    """Returns the two values of each item, or None to leave the fields to be drawn apart."""
    domains = pair.first.steady_domain(scope), pair.second.steady_domain(scope)
    if not count or not (domains[0].size and domains[1].size):
        return None
    low, high = min(domain.low for domain in domains), max(domain.high for domain in domains)
    for goal in pair.goals:
        if goal.vertices:
            low, total = goal.vertices(scope)
            high = low + total - 1
    topic, style = pair.topics[0], chooser.style
    if len(pair.topics) > 1:
        topic = next((name for name in pair.topics if name in style.choices), None) or chooser.topic("pairs", pair)
    is_plain = style.choices.get("values") in ("least", "most") or not style.fields.keys().isdisjoint(
        (pair.first.key, pair.second.key)
    )
    if high < low or topic == "apart" or (not pair.goals and is_plain and topic not in style.choices):
        return None
    if topic == "intervals":
        if topic not in style.choices and not pair.are_vertices and dice.chance(0.6):
            # Intervals far out in a wide range hardly ever share an end.
            low = max(low, min(dice.pick((0, 0, high)), high - 2 * count - 2))
            high = min(high, low + 2 * count + 2)
        gap = int(abs(pair.order or 0) == 2)
        found = graphs.intervals(dice, chooser.topic("intervals", pair), max(1, high - low + 1 - gap), count)
        edges = [(low + start, low + end + gap) for start, end in found]
        edges = dice.shuffled(edges) if chooser.topic("labels", pair) != "kept" else edges
        return [(end, start) for start, end in edges] if (pair.order or 0) < 0 else edges
    wanted = chooser.topic(topic, pair), chooser.topic("labels", pair)
    are_apart = domains[0].high < domains[1].low or domains[1].high < domains[0].low
    if are_apart and not pair.second.moving and not any(goal.vertices for goal in pair.goals):
        edges = graphs.bipartite(dice, wanted[0], domains[0].size, domains[1].size, count)
        edges = edges if wanted[1] == "kept" else dice.shuffled(edges)
        return [(domains[0].at(u), domains[1].at(v)) for u, v in edges]
    edges = _edges(pair, dice, *wanted, low, high - low + 1, count)
    # Any shape fits if the two fields span all the vertices, and at most their order is set.
    is_narrow = min(domain.size for domain in domains) + abs(pair.order or 0) // 2 < high - low + 1
    has_bounds = len(pair.second.lows + pair.second.highs) > 3 or (pair.second.moving and not pair.order)
    has_tests = any(rule.test for rule in (*pair.first.rules, *pair.second.rules))
    if not (is_narrow or has_bounds or has_tests or pair.second.moving - {pair.first.key}):
        return edges
    if (fitted := _fitted(pair, edges, scope)) is not None or not pair.goals:
        return fitted or edges
    # A condition such as `v == u + 1` allows only some shapes, so each is tried on a small scale first.
    total = high - low + 1
    few = min(total, _TRIAL_VERTICES)
    for shape in (wanted[0], *dice.shuffled(graphs.TREES), *([] if topic == "tree" else ["cycle"])):
        trial = _edges(pair, dice, shape, "kept", low, few, few - 1 if few < total else count, spread=False)
        if _fitted(pair, trial, scope) is not None:
            whole = _edges(pair, dice, shape, "kept", low, total, count, spread=False) if few < total else trial
            if (fitted := _fitted(pair, whole, scope)) is not None:
                return (
                    fitted
                    if wanted[1] == "kept" or pair.second.needs - {pair.first.key} & pair.first.loops[-1].varying
                    else dice.shuffled(fitted)
                )
    return edges


def _edges(
    pair: Pair, dice: Dice, shape: str, labels: str, low: int, total: int, count: int, spread: bool = True
) -> list[Edge]:
    functions = pair.functions
    needs = Needs(
        connected="tree" in functions or "connected" in functions,
        acyclic="acyclic" in functions,
        no_loops="simple" in functions
        or "acyclic" in functions
        or abs(pair.order or 0) == 2
        or bool(pair.second.rules),
        no_repeats="simple" in functions or "distinct" in functions,
        directed="simple" not in functions and not pair.order,
    )
    n = total if needs.connected or total <= 2 * count + 2 else count + 1 + (shape == "two-parts")
    edges = graphs.tree(dice, shape, n) if "tree" in functions else graphs.graph(dice, shape, n, count, needs)
    edges = graphs.relabelled(
        dice,
        edges,
        labels,
        n,
        total if spread else n,
        keep_direction=needs.acyclic or (labels == "reordered" and dice.chance(0.5)),
    )
    if pair.order:
        rising = pair.order > 0
        return [(u + low, v + low) if (u < v) == rising else (v + low, u + low) for u, v in edges]
    return [(u + low, v + low) for u, v in edges]


def _fitted(pair: Pair, edges: list[Edge], scope: Pass) -> list[Edge] | None:
    """Returns the edges, each turned the way that the two fields' own rules allow, or None if one has no such way."""
    first, second, loop = pair.first, pair.second, pair.first.loops[-1]
    unknown = loop.varying - {first.key, second.key, loop.position}
    if first.body is not second.body or not unknown.isdisjoint(second.bound_names):
        return edges
    rules = [rule for cell in (first, second) for rule in cell.rules if rule.test and unknown.isdisjoint(rule.needs)]
    (least, most), start, fitted = first.bounds(scope), loop.start(scope), []
    for position, edge in enumerate(edges, start):
        scope[loop.position or ""] = position
        for u, v in (edge, edge[::-1]):
            scope[first.key], scope[second.key] = u, v
            low, high = second.bounds(scope)
            if least <= u <= most and low <= v <= high and all(rule.holds(scope) for rule in rules):
                fitted.append((u, v))
                break
        else:
            return None
    return fitted
