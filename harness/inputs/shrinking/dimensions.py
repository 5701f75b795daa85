"""Finds a description's dimensions: what each count counts, and which fields are indexes into it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.inputs.description import Description, ranges
from harness.inputs.description.expressions import Binary, Call, Expression, Name, names_in, parts
from harness.inputs.description.matching import counts_in
from harness.inputs.description.syntax import Block, Counted, Decimals, Field, Integers, Line, OneOf, Repeat, Texts
from harness.inputs.shrinking.columns import fields_of

_GRAPH_CONDITIONS = ("tree", "connected", "simple", "acyclic")


@dataclass
class Dimension:
    """Items that go together: those of every list that `n` counts, and the vertices or places numbered up to `n`."""

    key: str
    """The name of the count, or of a text whose length is used as one, or the key of a block with no count."""
    block: Block
    """The block, one pass through which holds `key`."""
    inside: tuple[str, ...]
    """The keys of the repeats around it."""
    least: int
    has_lists: bool = False
    positions: set[str] = field(default_factory=set)
    indexes: dict[Field, int] = field(default_factory=dict)
    """Each field that is an index, with the number that it gives the first item."""
    left_ends: set[str] = field(default_factory=set)
    """The indexes that start an interval, such as `l` in `l: 1..n, r: l..n`."""
    edges: tuple[Field, Field] | None = None
    rules: set[str] = field(default_factory=set)
    """The conditions that name the edges, such as `tree`."""

    def is_counted_by(self, count: Counted) -> bool:
        return any(name == self.key or name in self.positions for name in _names(count.first, count.last))


def dimensions(description: Description) -> list[Dimension]:
    """Returns every dimension, outer ones first. Lists of queries or edges come before what they point into."""
    lows = {name: max(0, int(max(low, -1))) for name, (low, _) in ranges(description).items()}
    signed = {name for name, (low, _) in ranges(description).items() if low < 0}
    found = []
    for block, inside in blocks(description.body):
        for key in _counts(block):
            dimension = Dimension(key, block, inside, lows.get(key, 0), has_lists=key.startswith("#"))
            _explore(dimension, lows, signed)
            if dimension.has_lists or dimension.indexes:
                found.append(dimension)
    return sorted(found, key=lambda one: (len(one.inside), not one.rules & {"connected"}, bool(one.indexes)))


def _names(*expressions: Expression) -> list[str]:
    return [name for expression in expressions for name in names_in(expression)]


def blocks(block: Block, inside: tuple[str, ...] = ()) -> Iterator[tuple[Block, tuple[str, ...]]]:
    """Yields this block and the body of every repeat in it, each with the keys of the repeats around it."""
    yield block, inside
    for statement in block.own():
        if isinstance(statement, Repeat):
            yield from blocks(statement.body, (*inside, statement.key))


def _counts(block: Block) -> list[str]:
    keys = []
    for statement in block.own():
        if isinstance(statement, Line):
            keys += [f.name for f in fields_of(statement) if not f.count and not isinstance(f.kind, Decimals)]
        elif isinstance(statement, Repeat) and not isinstance(statement.count, Counted):
            keys.append(statement.key)
    return list(dict.fromkeys(keys))


def _explore(dimension: Dimension, lows: dict[str, int], signed: set[str]) -> None:
    firsts: dict[str, int] = {}  # For indexes and positions: the number of the first item.

    def note(count: object) -> None:
        if isinstance(count, Counted) and dimension.is_counted_by(count):
            dimension.has_lists = True
            if count.position:
                dimension.positions.add(count.position)
                firsts[count.position] = int(isinstance(count.last, Name))

    conditions = list(dimension.block.conditions)
    for statement in dimension.block.walk():
        if isinstance(statement, Repeat):
            note(statement.count)
        elif isinstance(statement, OneOf):
            conditions += [condition for branch in statement.branches for condition in branch.conditions]
        for item in fields_of(statement) if isinstance(statement, Line) else ():
            note(item.count)
            if isinstance(item.kind, Texts):
                dimension.has_lists |= dimension.key in _names(*counts_in(item.kind.pattern))
            elif (
                isinstance(item.kind, Integers) and item.name not in signed and _is_index(item.kind, dimension, firsts)
            ):
                low, high = item.kind.low, item.kind.high
                known = [firsts[name] for name in _names(low, high) if name in firsts]
                first = max(known) if known else int(lows[item.name] > 0 or not isinstance(high, Binary))
                first = 1 if lows[item.name] > 0 and not names_in(low) else first
                dimension.indexes[item] = firsts[item.name] = first
                dimension.left_ends.update(names_in(low))
    _find_edges(dimension, [condition.expression for condition in conditions])


def _is_index(kind: Integers, dimension: Dimension, firsts: dict[str, int]) -> bool:
    if any(isinstance(part, Binary) and part.operator not in "+-" for part in parts(kind.high)):
        return False
    return any(name == dimension.key or name in firsts for name in names_in(kind.high))


def _find_edges(dimension: Dimension, conditions: list[Expression]) -> None:
    """Edges are the indexes that a condition on graphs names, or else two alike on a repeated line."""
    by_name = {item.name: item for item in dimension.indexes}
    for call in conditions:
        if isinstance(call, Call) and call.function in _GRAPH_CONDITIONS:
            ends = call.arguments[1:3] if call.function in ("tree", "connected") else call.arguments
            pair = tuple(by_name[end.name] for end in ends if isinstance(end, Name) and end.name in by_name)
            if len(pair) == 2 and dimension.edges in (None, pair):
                dimension.edges = pair
                dimension.rules.add(call.function)
    for block in dimension.block.statements:
        if dimension.edges or not isinstance(block, Repeat) or not isinstance(line := block.body.statements[0], Line):
            continue
        pair = tuple(item for item in fields_of(line) if item in dimension.indexes and not item.count)
        counted = isinstance(block.count, Counted) and dimension.is_counted_by(block.count)
        if len(pair) == 2 and pair[0].kind == pair[1].kind and not counted:
            dimension.edges = pair
