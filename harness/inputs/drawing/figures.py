"""Finds what there is to draw in a described input."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from harness.inputs.description import Description, Pass, read
from harness.inputs.description.expressions import Constant, as_written, names_in
from harness.inputs.description.syntax import Block, Counted, Field, Integers, Letters, Line, Repeat, Texts, Times
from harness.inputs.description.values import Scalar, spell
from harness.inputs.shrinking.columns import column, fields_of, pass_at, paths_through
from harness.inputs.shrinking.dimensions import Dimension, blocks, dimensions
from harness.support.text import printable

MOST_VERTICES, MOST_EDGES, MOST_SIDE, MOST_CELLS, MOST_FIGURES = 30, 60, 30, 400, 4
_LONGEST_LABEL = 24


class Edge(NamedTuple):
    start: int
    end: int
    label: str = ""


class Graph(NamedTuple):
    caption: str
    vertices: dict[int, str]
    """Each vertex's number, and its values."""
    edges: list[Edge]
    is_tree: bool
    has_arrows: bool

    def children(self) -> dict[int, list[Edge]]:
        """Returns the edges that lead down from each vertex of a tree, the root's first."""
        below: dict[int, list[Edge]] = {next(iter(self.vertices)): []}
        waiting = list(below)
        for vertex in waiting:
            for start, end, label in self.edges:
                if vertex in (start, end) and (other := start + end - vertex) not in below:
                    below[vertex].append(Edge(vertex, other, label))
                    below[other] = []
                    waiting.append(other)
        return below


class Grid(NamedTuple):
    caption: str
    rows: list[list[str]]


class Note(NamedTuple):
    """Stands in for what is too large to draw."""

    caption: str


Figure = Graph | Grid | Note


def has_figures(description: Description) -> bool:
    return any(_grids(description)) or any(_graphs(description))


def figures(description: Description, text: str) -> list[Figure]:
    """Returns the figures of a legal input, or of its first few tests."""
    values = read(description, text)

    def each() -> Iterator[tuple[tuple[int, ...], Figure]]:
        for inside, block, item in _grids(description):
            for path in islice(paths_through(values, inside), MOST_FIGURES + 1):
                if passes := pass_at(values, path)[0][block.key]:
                    yield tuple(row for _, row in path), _grid(as_written(item.name), passes.columns[item.name])
        for dimension in _graphs(description):
            for path in islice(paths_through(values, dimension.inside), MOST_FIGURES + 1):
                if isinstance((here := pass_at(values, path)[0])[dimension.key], int):
                    yield tuple(row for _, row in path), _graph(dimension, here)

    found = sorted(each(), key=lambda pair: pair[0])
    is_numbered = any(any(rows) for rows, _ in found)
    word = "Test" if description.tests else "Pass"
    shown: list[Figure] = [
        figure._replace(caption=f"{word} {rows[0] + 1}: {figure.caption}") if is_numbered and rows else figure
        for rows, figure in found[:MOST_FIGURES]
    ]
    return shown + [Note("The rest is not drawn.")] * (len(found) > MOST_FIGURES) or [Note("There is nothing to draw.")]


def _label(value: Scalar) -> str:
    text = printable(spell(value), one_line=True)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def _grids(description: Description) -> Iterator[tuple[tuple[str, ...], Repeat, Field]]:
    """Yields each repeated line that is a text or an array of one length."""
    for block, inside in blocks(description.body):
        for rows in block.own():
            if not (isinstance(rows, Repeat) and isinstance(rows.count, Counted)) or rows.is_tests:
                continue
            line, *more = rows.body.statements
            if more or not isinstance(line, Line) or len(line.fields) != 1 or not fields_of(line):
                continue
            item = fields_of(line)[0]
            run = item.kind.pattern if isinstance(item.kind, Texts) else None
            if item.count:
                width = item.count.last
            elif isinstance(run, Times) and isinstance(run.item, Letters) and run.low == run.high:
                width = run.low
            else:
                continue
            # `repeat n: point[2]` is a list of records.
            if not isinstance(width, Constant) or isinstance(rows.count.last, Constant):
                yield inside, rows, item


def _parents(dimension: Dimension) -> Field | None:
    for item in dimension.indexes:
        if item.count and isinstance(item.kind, Integers) and item.count.position in names_in(item.kind.high):
            return item if item.name in dimension.block.keys else None
    return None


def _graphs(description: Description) -> Iterator[Dimension]:
    for dimension in dimensions(description):
        # With no condition to say so, two indexes into a list or a grid are more likely a query than an edge.
        is_named = dimension.edges and (not dimension.has_lists or dimension.edges[0].name in ("u", "from"))
        if _parents(dimension) or dimension.rules or is_named:
            yield dimension


def _grid(name: str, rows: list[str | list[Scalar]]) -> Figure:
    width = max(map(len, rows))
    size = f"A {len(rows)} x {width} grid of {name}" if isinstance(rows[0], list) else f"A {len(rows)} x {width} grid"
    if max(len(rows), width) > MOST_SIDE or len(rows) * width > MOST_CELLS:
        return Note(f"{size} is too large to draw.")
    return Grid(size, [[_label(cell) for cell in row] for row in rows])


def _graph(dimension: Dimension, values: Pass) -> Figure:
    size: int = values[dimension.key]
    if parents := _parents(dimension):
        first, starts = dimension.indexes[parents], values[parents.name] or []
        ends = list(range(first + size - len(starts), first + size))
        pair: tuple[Field, ...] = (parents,)
    else:
        assert dimension.edges is not None
        pair = dimension.edges
        first, starts, ends = dimension.indexes[pair[0]], column(values, pair[0].name), column(values, pair[1].name)
    is_tree = "tree" in dimension.rules or bool(parents and len(starts) == size - 1)
    kind = f"{'tree' if is_tree else 'graph'} of {size:,} {'vertex' if size == 1 else 'vertices'}"
    if size > MOST_VERTICES or len(starts) > MOST_EDGES:
        return Note(f"A {kind} and {len(starts):,} edges is too large to draw.")
    on_edges, on_vertices = _values_beside(dimension, dimension.block, pair, values, len(starts))
    vertices = {first + at: ", ".join(_label(cells[at]) for cells in on_vertices.values()) for at in range(size)}
    edges = [
        Edge(start, end, ", ".join(_label(cells[at]) for cells in on_edges.values()))
        for at, (start, end) in enumerate(zip(starts, ends, strict=False))
        if start in vertices and end in vertices
    ]
    is_tree = is_tree and len(edges) == size - 1 and all(edge.start != edge.end for edge in edges)
    has_arrows = not is_tree and dimension.rules <= {"acyclic"}
    parts = [f"A {kind}"]
    parts += [f"({', '.join(on_edges)}) on edges"] if on_edges and edges else []
    parts += [f"[{', '.join(on_vertices)}] at vertices"] if on_vertices else []
    if has_arrows and edges and not parents:
        parts.append(f"arrows from {as_written(pair[0].name)} to {as_written(pair[-1].name)}")
    return Graph("; ".join(parts), vertices, edges, is_tree, has_arrows) if size > 0 else Note(parts[0])


def _values_beside(
    dimension: Dimension, block: Block, pair: tuple[Field, ...], values: Pass, edges: int
) -> tuple[dict[str, list[Scalar]], dict[str, list[Scalar]]]:
    """Returns the other fields that have a value for each edge, and those that have one for each vertex."""
    lists: list[tuple[object, list[Field]]] = []
    for statement in block.statements:
        if isinstance(statement, Line):
            lists += [(item.count, [item]) for item in fields_of(statement) if item.count]
        elif isinstance(statement, Repeat) and isinstance(line := statement.body.statements[0], Line):
            lists.append((statement.count, [item for item in fields_of(line) if not item.count]))
    on_edges, on_vertices = {}, {}
    edge_count = next((count for count, items in lists if pair[0] in items), None)
    for count, items in lists:
        for item in items:
            cells = [] if item in pair else column(values, item.name)
            if cells and len(cells) == edges and (pair[0] in items or (item.count and count == edge_count)):
                on_edges[as_written(item.name)] = cells
            elif len(cells) == values[dimension.key] and isinstance(count, Counted) and dimension.is_counted_by(count):
                on_vertices[as_written(item.name)] = cells
    return on_edges, on_vertices
