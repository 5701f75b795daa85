"""Draws figures in plain text."""

from collections.abc import Iterator

from harness.inputs.description import Description
from harness.inputs.drawing.figures import Edge, Figure, Graph, Grid, figures


def explain(description: Description, text: str) -> str:
    """Returns a text drawing of each small graph, tree or grid in the input."""
    return "\n\n".join("\n".join(_lines(figure)) for figure in figures(description, text)) + "\n"


def _lines(figure: Figure) -> Iterator[str]:
    yield figure.caption
    if isinstance(figure, Grid):
        yield from ("", *_grid(figure))
    elif isinstance(figure, Graph) and figure.is_tree:
        root = next(iter(figure.vertices))
        yield from ("", _vertex(figure, root), *_branches(figure, figure.children(), root, ""))
    elif isinstance(figure, Graph):
        yield from ("", *_neighbours(figure))


def _grid(grid: Grid) -> Iterator[str]:
    columns = [str(number) for number in range(1, max(map(len, grid.rows)) + 1)]
    width = max((len(cell) for row in (columns, *grid.rows) for cell in row), default=1)
    margin = len(str(len(grid.rows)))
    yield " " * (margin + 3) + " ".join(cell.rjust(width) for cell in columns)
    yield " " * margin + " +" + "-" * (len(columns) * (width + 1))
    for number, row in enumerate(grid.rows, 1):
        yield f"{number:{margin}} | " + " ".join(cell.rjust(width) for cell in row)


def _vertex(graph: Graph, vertex: int) -> str:
    return f"{vertex} [{graph.vertices[vertex]}]" if graph.vertices[vertex] else str(vertex)


def _branches(graph: Graph, children: dict[int, list[Edge]], vertex: int, indent: str) -> Iterator[str]:
    for edge in children[vertex]:
        is_last = edge is children[vertex][-1]
        stem = f"-({edge.label})- " if edge.label else "-- "
        yield indent + ("`" if is_last else "|") + stem + _vertex(graph, edge.end)
        yield from _branches(graph, children, edge.end, indent + (" " if is_last else "|") + " " * len(stem))


def _neighbours(graph: Graph) -> Iterator[str]:
    width = max(len(_vertex(graph, vertex)) for vertex in graph.vertices)
    for vertex in graph.vertices:
        ends = [
            f"{start + end - vertex} ({label})" if label else str(start + end - vertex)
            for start, end, label in graph.edges
            if start == vertex or (end == vertex and not graph.has_arrows)
        ]
        link = " -> " if graph.has_arrows else " -- "
        yield (_vertex(graph, vertex).ljust(width) + (link + ", ".join(ends) if ends else "")).rstrip()
