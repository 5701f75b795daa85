"""The steps that move numbers towards zero: whole fields first, then single values, then pairs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice
from typing import Any

from harness.inputs.description.syntax import Decimals, Texts
from harness.inputs.shrinking.columns import column
from harness.inputs.shrinking.dimensions import dimensions
from harness.inputs.shrinking.smallest import Effort, Smallest
from harness.inputs.shrinking.thinning import thin

_MOST_FOR_PAIRS = 10
_MOST_HALVINGS = 70


def simplify_numbers(smallest: Smallest) -> None:
    """Makes the numbers as plain as this round's effort allows."""
    counts = {one.key for one in dimensions(smallest.description) if one.has_lists}
    names = list({f.name: None for f in smallest.description.fields if not isinstance(f.kind, Texts)})
    free = [name for name in names if name not in counts]
    for group in [free] + ([[name] for name in free] if len(free) > 1 else []):
        smallest.turn_to(f"values together {group}")
        _together(smallest, _Numbers(smallest, group))
    if smallest.effort is Effort.QUICK:
        return
    for name in free:
        smallest.turn_to(f"values in runs {name}")
        _in_runs(_Numbers(smallest, [name]), smallest)
    smallest.turn_to("values that are equal")
    _equal_ones(smallest, _Numbers(smallest, free))
    for name in names:
        smallest.turn_to(f"values one by one {name}")
        numbers = _Numbers(smallest, [name])
        for place in range(len(numbers.cells)):
            if not smallest.is_patient or (name in counts and not smallest.is_small):
                break
            _lower(smallest, numbers, [place])
    if smallest.effort is Effort.THOROUGH and smallest.is_small:
        smallest.turn_to("values in pairs")
        _pairs(smallest, _Numbers(smallest, free))
        for name in free:
            _reorder(_Numbers(smallest, [name]))


class _Numbers:
    """The values of some fields as one list of integers. A decimal counts in units of the finest last digit."""

    def __init__(self, smallest: Smallest, names: Sequence[str]) -> None:
        self._smallest, self._names = smallest, names
        fields = [item for item in smallest.description.fields if item.name in names]
        self._kinds = {item.name: item.kind for item in fields if isinstance(item.kind, Decimals)}
        self.unit: int = 10 ** max((kind.places for kind in self._kinds.values()), default=0)
        self._load()

    def _load(self) -> None:
        self._columns = {name: column(self._smallest.values, name) for name in self._names}
        self.cells: list[int] = []
        self.goals: list[int] = []
        """For each value, the nearest to zero that its field ever allows."""
        for name, cells in self._columns.items():
            if self.unit > 1 or str in map(type, cells):  # Lines of `one of` may give a name several kinds.
                cells = [int(Fraction(cell) * self.unit) for cell in cells if not isinstance(cell, str)]
            low, high = self._smallest.ranges[name]
            goal = math.ceil(low * self.unit) if low > 0 else math.floor(high * self.unit) if high < 0 else 0
            self.cells += map(int, cells)
            self.goals += [goal] * len(cells)

    def offer(self, cells: Sequence[int]) -> bool:
        if len(cells) != len(self.cells) or cells == self.cells:
            return False
        source, changed = iter(cells), dict[str, list[Any]]()
        for name, old in self._columns.items():
            if self.unit == 1 and set(map(type, old)) <= {int}:
                changed[name] = list(islice(source, len(old)))
            else:
                changed[name] = [c if isinstance(c, str) else self._like(c, next(source), name) for c in old]
        if worked := self._smallest.offer_columns(changed):
            self._load()
        return worked

    def offer_at(self, changes: dict[int, int]) -> bool:
        return self.offer([changes.get(place, cell) for place, cell in enumerate(self.cells)])

    def _like(self, old: object, units: int, name: str) -> Any:
        if not isinstance(old, Decimal):
            return units // self.unit
        return self._kinds[name].value(units * 10 ** self._kinds[name].places // self.unit)


def _furthest(most: int, works: Callable[[int], bool]) -> None:
    """Finds by halving the longest step, up to `most`, that works. Gives up at once if no short step does."""
    if most < 1 or works(most):
        return
    good = next((step for step in (1, 2) if step < most and works(step)), 0)
    for _ in range(_MOST_HALVINGS if good else 0):
        if most - good <= 1:
            return
        middle = (good + most) // 2
        good, most = (middle, most) if works(middle) else (good, middle)


def _together(smallest: Smallest, numbers: _Numbers) -> None:
    """Changes all the values at once, in ways that keep their order, their signs or their differences."""
    if numbers.cells == numbers.goals or numbers.offer(numbers.goals) or len(numbers.cells) < 2:
        return
    unit = numbers.unit
    distinct = sorted(set(numbers.cells))
    start = max(numbers.goals)
    ranks = {cell: start + rank * unit for rank, cell in enumerate(distinct)}
    sizes = {size: rank * unit for rank, size in enumerate(sorted({0, *map(abs, distinct)}))}
    cells = numbers.cells
    if not numbers.offer([ranks[cell] for cell in cells]):
        numbers.offer([sizes[cell] if cell > 0 else -sizes[-cell] for cell in cells])
    if smallest.effort is Effort.QUICK:
        return
    if (divisor := math.gcd(*numbers.cells)) > unit:
        numbers.offer([cell // divisor * unit for cell in numbers.cells])
    cells, goals = numbers.cells, numbers.goals
    _furthest(
        max(map(abs, cells), default=0).bit_length(),
        lambda bits: numbers.offer([_towards(c, g, bits, unit) for c, g in zip(cells, goals, strict=True)]),
    )
    if smallest.is_small and (moved := numbers.cells):
        gap = min((cell - goal for cell, goal in zip(moved, numbers.goals, strict=True)), key=abs)
        _furthest(abs(gap), lambda step: numbers.offer([cell - (step if gap > 0 else -step) for cell in moved]))


def _towards(cell: int, goal: int, bits: int, unit: int) -> int:
    distance = (abs(cell - goal) >> bits) // unit * unit
    return goal + (distance if cell > goal else -distance)


def _in_runs(numbers: _Numbers, smallest: Smallest) -> None:
    """Sets ever shorter runs of values to their simplest."""
    places = [place for place, cell in enumerate(numbers.cells) if cell != numbers.goals[place]]

    def keep(kept: Sequence[int]) -> bool:
        nonlocal places
        left, cells = [places[index] for index in kept], list(numbers.goals)
        if left and left[-1] >= len(cells):
            return False
        for place in left:
            cells[place] = numbers.cells[place]
        if worked := numbers.offer(cells):
            places = left
        return worked

    if len(places) > 4:
        thin(smallest, len(places), keep)


def _equal_ones(smallest: Smallest, numbers: _Numbers) -> None:
    """Lowers together the values that are equal, and those that are each other's negatives."""
    groups = defaultdict(list)
    for place, cell in enumerate(numbers.cells):
        if cell != numbers.goals[place]:
            groups[abs(cell)].append(place)
    for places in groups.values():
        if len(places) > 1 and smallest.is_patient:
            _lower(smallest, numbers, places)


def _lower(smallest: Smallest, numbers: _Numbers, places: Sequence[int]) -> None:
    """Moves values of one magnitude towards zero, as far as the input still fails."""
    if places[-1] >= len(numbers.cells):
        return
    signs = {place: -1 if numbers.cells[place] < 0 else 1 for place in places}
    floor = max(abs(numbers.goals[place]) for place in places)

    def now() -> int:
        return abs(numbers.cells[places[0]]) if places[0] < len(numbers.cells) else 0

    def works(size: int) -> bool:
        return floor <= size < now() and numbers.offer_at({place: sign * size for place, sign in signs.items()})

    if works(floor) or now() == floor:
        return
    if -1 in signs.values() and numbers.offer_at({place: -sign * now() for place, sign in signs.items()}):
        signs = {place: -sign for place, sign in signs.items()}
    careful = smallest.effort is Effort.THOROUGH and smallest.is_small
    step = numbers.unit
    if any(works((floor // step + count) * step) for count in range(1, 11 if careful else 3)) and step == 1:
        return
    while step and (works((now() - 1) // step * step) or works(now() // 2 // step * step) or step > 1):
        # Halve the number of digits first, and then the value.
        bad, good = floor // step, -(-now() // step)
        for _ in range(_MOST_HALVINGS):
            if good - bad <= 1 or not (smallest.is_small or smallest.is_patient):
                break
            middle = math.isqrt((bad + 1) * good) if good > 8 * (bad + 1) else (bad + good) // 2
            bad, good = (bad, middle) if works(middle * step) else (middle, good)
        step //= 10
    if careful:
        any(map(works, _relatives(now(), numbers.unit)))


def _relatives(size: int, unit: int) -> Iterator[int]:
    """Yields smaller numbers that may share what makes this one fail: its last digits, its factors or its form."""
    if size.bit_length() > 256:
        return
    digits, root = str(size), math.isqrt(size)
    if root * root == size:
        yield from (base * base for base in range(2, min(root, 32)))
    yield from (size % modulus for modulus in (10, 100, 256, 360, 400, 1000, 2520, 65536, 2**32, 10**9 + 7))
    yield from (size // prime for prime in (2, 3, 5, 7, 11, 13) if size % prime == 0)
    yield from (int(digits[:cut] + digits[cut + 1 :] or "0") for cut in range(min(len(digits), 20)))
    yield from (size - step * unit for step in (400, 100, 10, 7, 6, 5, 4, 3, 2))


def _pairs(smallest: Smallest, numbers: _Numbers) -> None:
    """Lowers one value while another keeps their sum or their difference."""
    places = [place for place, cell in enumerate(numbers.cells) if cell != numbers.goals[place]]
    for pair in combinations(places[-_MOST_FOR_PAIRS:], 2):
        for (one, other), direction in ((order, way) for order in (pair, pair[::-1]) for way in (1, -1)):
            if smallest.is_patient and pair[1] < len(numbers.cells):
                _shift(numbers, one, other, direction)


def _shift(numbers: _Numbers, one: int, other: int, direction: int) -> None:
    a, b, gap = numbers.cells[one], numbers.cells[other], numbers.cells[one] - numbers.goals[one]
    sign = 1 if gap > 0 else -1

    def works(step: int) -> bool:
        return numbers.offer_at({one: a - sign * step, other: b + direction * step})

    # A growing value is likely to be stopped by its bound, or by needing another digit.
    room = 10 ** (Decimal(b).adjusted() + 1) - 1 - abs(b) if b * direction > 0 else abs(gap)
    if not (room < abs(gap) and works(abs(gap))):
        _furthest(min(abs(gap), room), works)


def _reorder(numbers: _Numbers) -> None:
    """Puts smaller values first, which is the only way to simplify a permutation."""
    if numbers.offer(sorted(numbers.cells)):
        return
    for left, right in combinations(range(min(len(numbers.cells), _MOST_FOR_PAIRS)), 2):
        if right < len(cells := numbers.cells) and abs(cells[right]) < abs(cells[left]):
            numbers.offer_at({left: cells[right], right: cells[left]})
