"""The steps that remove items: tests, lines, vertices, array items, and a grid's rows and columns."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from harness.inputs.description import Pass, Undefined
from harness.inputs.description.syntax import Decimals
from harness.inputs.shrinking.columns import Path, column, pass_at, paths_through, with_columns, with_pass
from harness.inputs.shrinking.dimensions import Dimension, dimensions
from harness.inputs.shrinking.removal import Indexes, Removal, size_at
from harness.inputs.shrinking.smallest import Effort, Smallest
from harness.inputs.shrinking.thinning import thin

_MOST_UNLISTED = 10_000
"""A bound such as `n` in `x: 1..n` may be 1e18. One that is larger than the input is thinned only up to this size."""


def remove_items(smallest: Smallest) -> None:
    """Removes what it can from every dimension, in every pass that has it."""
    for dimension in dimensions(smallest.description):
        for path in paths_through(smallest.values, dimension.inside):
            if not smallest.turn_to(f"items {dimension.key}"):
                break
            _Site(smallest, dimension, path).reduce()


class _Site:
    """One dimension in one pass."""

    def __init__(self, smallest: Smallest, dimension: Dimension, path: Path) -> None:
        self._smallest, self._dimension, self._path = smallest, dimension, path
        self._ways = list(Indexes) if dimension.indexes else [Indexes.KEPT]
        if "tree" in dimension.rules and len(dimension.indexes) == 2:
            self._ways = [Indexes.MERGED]  # Only that leaves a tree.

    def reduce(self) -> None:
        dimension = self._dimension
        if dimension.indexes and self._size() > 1:
            # Once few lines are left, most items are ones that no line points to.
            values, size = self._here()[0], self._size()
            used = {
                cell - first
                for item, first in dimension.indexes.items()
                for cell in column(values, item.name)
                if isinstance(cell, int) and 0 <= cell - first < size
            }
            any(len(kept) < size and self._keep(sorted(kept)) for kept in (used, used | {0, size - 1}))
        size = self._size()
        most = max(_MOST_UNLISTED, len(self._smallest.text) if dimension.edges or dimension.has_lists else 0)
        if dimension.least < size <= most:
            thin(self._smallest, size, self._keep, dimension.least)

    def _here(self) -> tuple[Pass, Pass]:
        return pass_at(self._smallest.values, self._path)

    def _size(self) -> int:
        try:
            return size_at(self._dimension, self._here()[0])
        except (IndexError, TypeError):  # Mending an earlier step has taken this pass away.
            return 0

    def _keep(self, kept: Sequence[int]) -> bool:
        if not self._size() or (kept and kept[-1] >= self._size()):
            return False
        for number, (way, new) in enumerate(self._candidates(kept)):
            if self._smallest.offer(with_pass(self._smallest.values, self._path, new), cost=int(number == 0)):
                self._ways.sort(key=lambda other: other is not way)  # What has worked is likely to work again.
                return True
        return False

    def _candidates(self, kept: Sequence[int]) -> Iterator[tuple[Indexes, Pass]]:
        (values, scope), smallest = self._here(), self._smallest
        hurried = smallest.effort is Effort.QUICK and not smallest.is_small
        for way in self._ways[: (1 if "tree" in self._dimension.rules else 2) if hurried else None]:
            try:
                new = Removal(self._dimension, values, kept, way).result(scope)
            except Undefined:
                continue
            yield way, new
            if smallest.effort > Effort.QUICK and way is self._ways[0] and (sums := self._same_sums(values, new)):
                yield way, with_columns(new, sums)

    def _same_sums(self, old: Pass, new: Pass) -> dict[str, list[Any]]:
        """Returns the shortened lists with what they lost added to the items left, as far as their bounds allow."""
        changed = {}
        indexes = {item.name for item in self._dimension.indexes}
        for name, kind in {f.name: f.kind for f in self._smallest.description.fields if f.name not in indexes}.items():
            before, after = column(old, name), column(new, name)
            is_decimal = isinstance(kind, Decimals)
            if not 0 < len(after) < len(before) or set(map(type, before)) != {Decimal if is_decimal else int}:
                continue
            unit = 10**kind.places if isinstance(kind, Decimals) else 1
            if is_decimal:
                before, after = ([int(Fraction(cell) * unit) for cell in cells] for cells in (before, after))
            (low, high), lost = self._smallest.ranges[name], sum(before) - sum(after)
            if not lost:
                continue
            for place in reversed(range(len(after))):
                moved = math.floor(max(low * unit, min(high * unit, after[place] + lost)))
                lost, after[place] = lost - (moved - after[place]), moved
                if not lost:
                    break
            changed[name] = list(map(kind.value, after)) if isinstance(kind, Decimals) else after
        return changed
