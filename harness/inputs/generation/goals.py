"""Meets the functions of the language's table: on a whole column at once, or item by item."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

from harness.inputs.description.errors import Undefined
from harness.inputs.description.values import Pass
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.plan import Goal, Stuck

Undo = Callable[[], object]


def made_distinct(dice: Dice, ranks: list[int], size: int) -> list[int]:
    """Returns different ranks below `size` that stay near the given ones, and in their order where they differ."""
    count = len(ranks)
    if len(set(ranks)) == count or count > size:
        return ranks
    order = sorted(range(count), key=ranks.__getitem__)
    if dice.chance(0.3):
        order.sort(key=lambda index: (ranks[index], dice.fraction()))
    spread, previous = [0] * count, -1
    for place, index in enumerate(order):
        spread[index] = previous = min(max(ranks[index], previous + 1), size - count + place)
    return spread


def in_order(values: list[int], highs: list[int], is_strict: bool) -> list[int]:
    """Returns the values sorted, then moved apart if they must differ, and lowered to stay under their bounds."""
    raised = list(accumulate(sorted(values), lambda before, value: max(value, before + is_strict)))
    capped = reversed(list(map(min, raised, highs)))
    return list(accumulate(capped, lambda after, value: min(value, after - is_strict)))[::-1]


def fitted_to_sum(dice: Dice, values: list[int], lows: list[int], highs: list[int], total: int, step: int) -> list[int]:
    """Returns the values moved in whole steps within their bounds, until they add up to the total if they can."""
    if total < sum(values):
        negated = [[-value for value in side] for side in (values, highs, lows)]
        return [-value for value in fitted_to_sum(dice, negated[0], negated[1], negated[2], -total, step)]
    missing = (total - sum(values)) // step
    spare = [(high - value) // step for value, high in zip(values, highs, strict=True)]
    moves, whole = [0] * len(values), sum(spare)
    if missing and whole and dice.chance(0.75):
        moves = [room * min(missing, whole) // whole for room in spare]
        missing -= sum(moves)
    for index in dice.shuffled(range(len(values))) if missing else ():
        move = min(missing, spare[index] - moves[index])
        moves[index], missing = moves[index] + move, missing - move
        if not missing:
            break
    return [value + move * step for value, move in zip(values, moves, strict=True)]


def fit_count(dice: Dice, items: list[Any], wanted: Any, total: int, other: Callable[[], Any], kept: list[Any]) -> None:
    """Changes items until the wanted one is there so many times. Those in `kept` are left alone."""
    places = [index for index, item in enumerate(items) if item == wanted]
    if total < len(places):
        for index in dice.shuffled(places)[total:]:
            items[index] = other()
    elif total > len(places):
        free = [index for index, item in enumerate(items) if item != wanted and item not in kept]
        # Markers such as a start and a goal are often far apart.
        ends = free[-1:] if kept else free[:1]
        if total - len(places) == 1 and free:
            free = ends if dice.chance(0.5) else [dice.pick(free)]
        for index in dice.shuffled(free)[: total - len(places)]:
            items[index] = wanted


class Tracker:
    """Keeps a goal while a loop's items are drawn one by one."""

    def __init__(self, goal: Goal, items: int, vertices: int) -> None:
        self.goal = goal
        self.spares: Iterator[str] | None = None
        """For distinct texts: all that there are, to fall back on."""
        self._left, self._parts = items, vertices
        self._seen: set[Any] = set()
        self._previous: list[Any] = []
        self._parent: dict[Any, Any] = {}
        self._weight: dict[Any, int] = {}
        self._after: dict[Any, list[Any]] = {}

    def narrow(self, domain: Domain, units: Callable[[Any], int]) -> Domain:
        """Returns the values that keep a field in order and leave room for the items still to come."""
        if self.goal.function not in ("sorted", "increasing") or not self.goal.cells or self.goal.cells[0].pattern:
            return domain
        strict = self.goal.function == "increasing"
        if self.goal.is_falling:
            high = min(domain.high, -units(self._previous[-1]) - strict) if self._previous else domain.high
            pace = domain.within(high - 2 * (high - domain.low) // max(1, self._left + strict), high)
            return pace if pace.size else domain.within(domain.low, high)
        low = max(domain.low, units(self._previous[-1]) + strict) if self._previous else domain.low
        pace = domain.within(low, low + 2 * (domain.high - low) // max(1, self._left + strict))
        return pace if pace.size else domain.within(low, domain.high)

    def take(self, scope: Pass) -> Undo | None:
        """Accepts the current item and returns how to take that back, or returns None to refuse it."""
        try:
            values = tuple(argument(scope) for argument in self.goal.arguments)
        except Undefined:
            return None
        if (undo := self._take(values)) is None:
            return None
        self._left -= 1

        def take_back() -> None:
            self._left += 1
            undo()

        return take_back

    def _take(self, values: tuple[Any, ...]) -> Undo | None:
        function = self.goal.function
        if function in ("sorted", "increasing"):
            if self._previous and (
                values[0] < self._previous[-1] or (function == "increasing" and values[0] == self._previous[-1])
            ):
                return None
            self._previous.append(values[0])
            return self._previous.pop
        if function == "acyclic":
            return self._add_arc(*values)
        if function in ("tree", "connected"):
            return self._join(*values)
        key = values if function == "distinct" else tuple(sorted(values))
        if key in self._seen or (function == "simple" and values[0] == values[1]):
            return None
        self._seen.add(key)
        return lambda: self._seen.remove(key)

    def _join(self, one: Any, other: Any) -> Undo | None:
        while one in self._parent:
            one = self._parent[one]
        while other in self._parent:
            other = self._parent[other]
        if one == other:
            return (lambda: None) if self._left >= self._parts else None
        if self._weight.get(one, 1) > self._weight.get(other, 1):
            one, other = other, one
        self._parent[one], self._parts = other, self._parts - 1
        self._weight[other] = self._weight.get(other, 1) + self._weight.get(one, 1)

        def part() -> None:
            del self._parent[one]
            self._parts += 1

        return part

    def _add_arc(self, start: Any, end: Any) -> Undo | None:
        reached, waiting = {end}, [end]
        for vertex in waiting:
            fresh = [after for after in self._after.get(vertex, ()) if after not in reached]
            reached.update(fresh)
            waiting += fresh
            if start in reached or len(waiting) > 200:
                return None
        self._after.setdefault(start, []).append(end)
        return self._after[start].pop


class Share:
    """What is left of a sum over a loop's passes."""

    def __init__(self, goal: Goal, scope: Pass, dice: Dice) -> None:
        assert goal.totals and goal.each
        self._goal, self._scope = goal, scope
        totals = goal.totals(scope)
        if not totals.size:
            raise Stuck(goal.source, goal.names)
        self._least, self._most = totals.low, totals.high
        if totals.has_gaps:
            self._least = self._most = totals.at(min(dice.between(0, totals.size - 1), dice.between(0, 20)))
        self._each = goal.each(scope)

    def allot(self, left: int, is_fair: bool, is_large: bool, is_tight: bool) -> None:
        """Sets the bounds of the next pass, given how many come after it."""
        low, high = self._each
        most, least = self._most - left * low, self._least - left * high
        if is_fair and left:
            even = -(-self._most // (left + 1))
            fair = most - 5 * left if is_large else even if is_tight else 2 * even - low
            most = min(most, max(fair, least, low))
            least = max(least, min(most, self._least // (left + 1) - abs(self._least // (left + 1)) // 2))
        self._scope[self._goal.share + "<"], self._scope[self._goal.share + ">"] = most, least

    def is_met(self) -> bool:
        goal, scope = self._goal, self._scope
        return bool(scope[goal.share + ">"] <= goal.arguments[0](scope) <= scope[goal.share + "<"])

    def spend(self) -> None:
        added = self._goal.arguments[0](self._scope)
        self._least, self._most = self._least - added, self._most - added
