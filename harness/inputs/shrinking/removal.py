"""Removes items from one dimension, keeping its count, its lists and its indexes in step."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any

from harness.inputs.description import Pass, Passes, Undefined, evaluate
from harness.inputs.description.expressions import Binary, Expression, Name, names_in
from harness.inputs.description.matching import counts_in
from harness.inputs.description.syntax import Block, Counted, Field, Line, Repeat, Texts, Times, Until
from harness.inputs.shrinking.columns import column, fields_of, is_flat, rows_by_field, taken
from harness.inputs.shrinking.dimensions import Dimension


class Indexes(Enum):
    """What becomes of the fields that point into a dimension."""

    MERGED = auto()
    """They are renumbered, and a removed item passes its place to a neighbour. In a graph this contracts an edge."""
    DROPPED = auto()
    """They are renumbered, and lines that point to a removed item go too. A permutation keeps its order."""
    KEPT = auto()
    """They keep their values, as suits a field such as the width of a window."""


def size_at(dimension: Dimension, values: Pass) -> int:
    value = values[dimension.key]
    return 0 if value is None else value if isinstance(value, int) else len(value)


class Removal:
    """One pass with only the `kept` items, numbered from 0, of a dimension."""

    def __init__(self, dimension: Dimension, values: Pass, kept: Sequence[int], indexes: Indexes) -> None:
        self._dimension, self._values, self._kept, self._indexes = dimension, values, kept, indexes
        self._size = size_at(dimension, values)
        self._heirs: dict[int, int] = {}  # For a vertex, the kept one that it is merged into.
        self._rows: dict[object, Sequence[int]] = {}  # For the count of a list of edges or queries, what is left.
        self._numbers = {item: new for new, item in enumerate(kept)} if dimension.indexes else {}

    def result(self, scope: Pass) -> Pass:
        """Returns the new pass. Raises `Undefined` if a count has no value without those items."""
        key, values = self._dimension.key, dict(self._values)
        if isinstance(old := values[key], Passes):
            return {**values, key: old.select(self._kept)}
        values[key] = len(self._kept) if isinstance(old, int) else "".join(old[item] for item in self._kept)
        if self._dimension.edges and (self._indexes is Indexes.MERGED or "tree" in self._dimension.rules):
            self._contract(values, *self._dimension.edges)
        elif self._indexes is Indexes.DROPPED:
            self._drop_lines(values)
        return self._pass(self._dimension.block, values, scope, self._rows)

    def _lists(self) -> Iterator[tuple[Counted | Until, Repeat | Field]]:
        for piece in taken(self._dimension.block, self._values):
            if isinstance(piece, Repeat):
                yield piece.count, piece
            elif isinstance(piece, Line):
                yield from ((item.count, item) for item in fields_of(piece) if item.count)

    def _keep_rows(self, values: Pass, count: Counted | Until, rows: Sequence[int], before: int) -> None:
        """Keeps only these rows of every list with this count, if the count can follow."""
        if isinstance(count, Counted) and not self._dimension.is_counted_by(count):
            names = [name for name in names_in(count.last) if isinstance(values.get(name), int)]
            if len(names) != 1:
                return
            values[names[0]] -= before - len(rows)
        self._rows[_shape(count)] = rows

    def _contract(self, values: Pass, start: Field, end: Field) -> None:
        """Merges each removed vertex into a kept one beside it, and drops the edge that led there."""
        count = next((c for c, owner in self._lists() if owner == start or _holds(owner, start)), None)
        starts, ends = column(values, start.name), column(values, end.name)
        if count is None or len(starts) != len(ends):
            return
        first = self._dimension.indexes[start]
        kept = {item + first for item in self._kept}
        merged: dict[int, int] = {}  # A union-find forest, in which a kept vertex is always a root.

        def root(vertex: int) -> int:
            while vertex in merged:
                up = merged[vertex]
                merged[vertex] = vertex = merged.get(up, up)
            return vertex

        rows = []
        for row, (a, b) in enumerate(zip(map(root, starts), map(root, ends), strict=True)):
            if a == b or (a in kept and b in kept):
                rows.append(row)
            elif a in kept:
                merged[b] = a
            else:
                merged[a] = b
        heirs = {vertex: root(vertex) for row in rows for vertex in (starts[row], ends[row])}
        rows = [row for row in rows if heirs[starts[row]] in kept]
        if len(self._dimension.indexes) > 2:
            heirs.update((vertex, root(vertex)) for vertex in list(merged))
        if not (isinstance(count, Counted) and self._dimension.is_counted_by(count)):
            rows = [row for row in rows if heirs[starts[row]] != heirs[ends[row]] or starts[row] == ends[row]]
            if "simple" in self._dimension.rules:
                rows = sorted({frozenset((heirs[starts[row]], heirs[ends[row]])): row for row in rows}.values())
        self._heirs = {vertex - first: heir - first for vertex, heir in heirs.items() if heir in kept}
        self._keep_rows(values, count, rows, len(starts))

    def _drop_lines(self, values: Pass) -> None:
        for count, owner in self._lists():
            if _shape(count) in self._rows or (isinstance(count, Counted) and self._dimension.is_counted_by(count)):
                continue
            pointers: list[tuple[Field, Sequence[int], list[Any]]]
            if isinstance(owner, Field):
                size = len(cells := values[owner.name])
                pointers = [(owner, range(size), cells)]
            else:
                size = len(passes := values[owner.key])
                held = rows_by_field(owner.body, passes)
                pointers = [(item, rows, passes.columns[item.name]) for item, rows in held if not item.count]
            gone: set[int] = set()
            for item, rows, cells in pointers:
                if (first := self._dimension.indexes.get(item)) is not None:
                    gone.update(r for r in rows if cells[r] - first not in self._numbers and cells[r] >= first)
            if gone:
                self._keep_rows(values, count, [row for row in range(size) if row not in gone], size)

    def _pass(self, block: Block, values: Pass, outer: Pass, chosen: dict[object, Sequence[int]]) -> Pass:
        scope, result = {**outer, **values}, dict(values)
        for piece in taken(block, values):
            if isinstance(piece, Repeat):
                result[piece.key] = self._passes(piece, values[piece.key], scope, chosen)
            for item in fields_of(piece) if isinstance(piece, Line) else ():
                old = values[item.name] if item.count else [values[item.name]]
                rows = self._rows_of(item.count, len(old), scope, chosen) if item.count else None
                cells = old if rows is None else [old[row] for row in rows]
                cells = self._cells(item, cells, scope, old if self._is_per_item(item.count, chosen) else None)
                result[item.name] = cells if item.count else cells[0]
        return result

    def _passes(self, block: Repeat, old: Passes, scope: Pass, chosen: dict[object, Sequence[int]]) -> Passes:
        rows = self._rows_of(block.count, old.count, scope, chosen)
        passes = old if rows is None else old.select(rows)
        position = block.count.position if isinstance(block.count, Counted) else None
        if not is_flat(block.body):
            first = evaluate(block.count.first, scope) if isinstance(block.count, Counted) else 1
            new = [
                self._pass(block.body, one, {**scope, position or "": at}, {}) for at, one in enumerate(passes, first)
            ]
            return Passes.of(passes.columns, new)
        columns = dict(passes.columns)
        for item, held in rows_by_field(block.body, passes):
            cells = columns[item.name]
            if len(held) == passes.count:
                whole = old.columns[item.name] if self._is_per_item(block.count, chosen) else None
                columns[item.name] = self._cells(item, cells, scope, whole)
            else:
                columns[item.name] = cells = list(cells)
                for row, cell in zip(held, self._cells(item, [cells[row] for row in held], scope, None), strict=True):
                    cells[row] = cell
        return Passes(passes.count, columns)

    def _is_per_item(self, count: Counted | Until | None, chosen: dict[object, Sequence[int]]) -> bool:
        return isinstance(count, Counted) and _shape(count) not in chosen and self._dimension.is_counted_by(count)

    def _rows_of(
        self, count: Counted | Until, size: int, scope: Pass, chosen: dict[object, Sequence[int]]
    ) -> Sequence[int] | None:
        """Returns the rows that a list keeps, or None for all."""
        if (rows := chosen.get(_shape(count))) is not None:
            return [row for row in rows if row < size]
        if not (isinstance(count, Counted) and self._dimension.is_counted_by(count)):
            return None
        if any(name not in scope for name in (*names_in(count.first), *names_in(count.last))):
            return None
        return self._matching(size, evaluate(count.last, scope) - evaluate(count.first, scope) + 1, count.last)

    def _matching(self, size: int, wanted: int, formula: Expression) -> Sequence[int]:
        """Returns the `wanted` places of a list of `size` that belong to the kept items."""
        kept, total, key = self._kept, self._size, self._dimension.key
        if not 0 <= wanted <= size:
            raise Undefined("the list would have to grow")
        if size == total and wanted == len(kept):
            return kept
        names = names_in(formula)
        if not self._dimension.positions.isdisjoint(names) and size <= total:  # A row of a triangle.
            start = total - size if key in names else 0
            rows = [item - start for item in kept if start <= item < start + size]
            return rows if len(rows) == wanted else range(wanted)
        if size - wanted == total - len(kept):
            if (extra := size - total) < 0:  # Like `p[i in 2..n]`, in which the first item has no place.
                return [item + extra for item in kept[-extra:]]
            if names[0] == key:
                return [*kept, *range(total, size)]
            return [*range(extra), *(item + extra for item in kept)]
        if size * len(kept) == wanted * total:  # Like `a[2 * n]`, or a matrix on one line.
            each = size // total
            if len(names) > 1 and isinstance(formula, Binary) and formula.right == Name(key):
                return [row * total + item for row in range(each) for item in kept]
            return [item * each + offset for item in kept for offset in range(each)]
        if (size, wanted) == (total**2, len(kept) ** 2):
            return [row * total + item for row in kept for item in kept]
        if not kept or kept[-1] != total - 1:
            return range(wanted)
        return range(size - wanted, size) if kept[0] else [*range(wanted // 2), *range(size - (wanted + 1) // 2, size)]

    def _cells(self, item: Field, cells: list[Any], scope: Pass, whole: list[Any] | None) -> list[Any]:
        """Returns a field's values after the removal. `whole` is the old list, if it has an entry for each item."""
        if isinstance(item.kind, Texts):
            return self._texts(item.kind, cells, scope)
        if (first := self._dimension.indexes.get(item)) is None:
            return cells
        if self._indexes is Indexes.KEPT and not (self._heirs and item in (self._dimension.edges or ())):
            return cells
        if whole is not None and self._indexes is Indexes.DROPPED:
            ranks = {cell: rank for rank, cell in enumerate(sorted({c for c in cells if c >= first}), first)}
            return [ranks.get(cell, cell) for cell in cells]
        heirs = self._heirs or ({} if whole is None else self._following(whole, first))
        numbers, kept, is_left = self._numbers, self._kept, item.name in self._dimension.left_ends

        def neighbour(old: int) -> int:
            if old < 0:
                return old
            if (heir := heirs.get(old)) is not None:
                return numbers.get(heir, heir)
            return min(bisect_left(kept, old), len(kept) - 1) if is_left else max(bisect_right(kept, old) - 1, 0)

        return [first + (numbers[c - first] if c - first in numbers else neighbour(c - first)) for c in cells]

    def _following(self, pointers: list[int], first: int) -> dict[int, int]:
        """Returns, for each removed item, the first kept one among its ancestors or further along its cycle."""
        start = self._size - len(pointers)
        heirs: dict[int, int] = {}
        for item in range(self._size if self._kept and start <= 1 else 0):
            trail: dict[int, None] = {}
            while item not in self._numbers and item not in heirs and item not in trail and 0 <= item < self._size:
                trail[item] = None
                item = pointers[item - start] - first if item >= start else item
            heir = item if item in self._numbers or item < 0 else heirs.get(item, self._kept[0])
            heirs.update(dict.fromkeys(trail, heir))
        return heirs

    def _texts(self, kind: Texts, texts: list[str], scope: Pass) -> list[str]:
        run = kind.pattern
        if not texts or not any(self._dimension.key in names_in(count) for count in counts_in(run)):
            return texts
        size, places = self._size, self._kept
        if isinstance(run, Times) and run.low == run.high and all(name in scope for name in names_in(run.low)):
            size = len(texts[0])
            places = self._matching(size, evaluate(run.low, scope), run.low)
        return ["".join(map(text.__getitem__, places)) if len(text) == size else text for text in texts]


def _shape(count: Counted | Until) -> object:
    """Returns a key that parallel lists share. A block with no count in the file is parallel to none."""
    return (count.first, count.last) if isinstance(count, Counted) else id(count)


def _holds(owner: Repeat | Field, item: Field) -> bool:
    return isinstance(owner, Repeat) and not item.count and item.name in owner.body.keys
