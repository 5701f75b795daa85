"""Draws figures as one SVG document. Points are complex numbers."""

import cmath
import math
from collections import Counter
from html import escape
from itertools import count
from typing import NamedTuple

from harness.inputs.description import Description
from harness.inputs.drawing.figures import Figure, Graph, Grid, figures

_RADIUS, _MARGIN, _LETTER, _CELL, _CAPTION = 13, 16, 7.5, 26, 30
_SHADES = ("#f3f5f8", "#cfe2ff", "#ffe3a3", "#c8ecd0", "#ffd0d0", "#e2d4f7")
_STYLE = (
    "text{font:13px sans-serif;fill:#19212e;text-anchor:middle;dominant-baseline:central}"
    ".c{text-anchor:start}.n{fill:#667085;font-size:11px}.w{fill:#fff}"
    ".l{fill:#9a3412;font-size:12px;stroke:#fff;stroke-width:4;paint-order:stroke}"
    ".v{fill:#1d4ed8;font-size:12px;stroke:#fff;stroke-width:4;paint-order:stroke}"
    "circle{fill:#e8f0ff;stroke:#33415c}path{fill:none;stroke:#667085;stroke-width:1.5}rect{stroke:#fff}"
)
_ARROW = (
    '<marker id="a" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">'
    '<polygon points="0,0 8,4 0,8" fill="#667085"/></marker>'
)


class _Picture(NamedTuple):
    shapes: list[str]
    width: float
    height: float


def draw(description: Description, text: str) -> str:
    """Returns an SVG drawing of each small graph, tree or grid in the input, one below another."""
    shapes, width, height = [], 0.0, 0.0
    for figure in figures(description, text):
        picture = _picture(figure)
        shapes.append(_text(complex(_MARGIN, height + _MARGIN), figure.caption, "c"))
        shapes += [f'<g transform="translate({_MARGIN} {height + _CAPTION:.0f})">', *picture.shapes, "</g>"]
        width = max(width, picture.width, len(figure.caption) * _LETTER)
        height += _CAPTION + picture.height + 8
    width += 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}"><style>{_STYLE}</style>{_ARROW}'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>\n'
    )


def _picture(figure: Figure) -> _Picture:
    if isinstance(figure, Grid):
        return _grid(figure)
    return _graph(figure) if isinstance(figure, Graph) else _Picture([], 0, 0)


def _text(at: complex, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f'<text x="{at.real:.0f}" y="{at.imag:.0f}"{attribute}>{escape(text)}</text>' if text else ""


def _pair(at: complex) -> str:
    return f"{at.real:.0f} {at.imag:.0f}"


def _grid(grid: Grid) -> _Picture:
    kinds = sorted({cell for row in grid.rows for cell in row} - {"#"}, key=lambda cell: (cell not in ".0", cell))
    shades = dict(zip(kinds, _SHADES, strict=False)) if len(kinds) <= len(_SHADES) else {}
    step, columns = max([_CELL, *(round(len(cell) * _LETTER) + 10 for cell in kinds)]), max(map(len, grid.rows))
    shapes = [_text(complex(_CELL + (x + 0.5) * step, 10), str(x + 1), "n") for x in range(columns)]
    for y, row in enumerate(grid.rows):
        top = 20 + y * _CELL
        shapes.append(_text(complex(_CELL / 2, top + _CELL / 2), str(y + 1), "n"))
        for x, cell in enumerate(row):
            fill = "#475467" if cell == "#" else shades.get(cell, _SHADES[0])
            shapes.append(f'<rect x="{_CELL + x * step}" y="{top}" width="{step}" height="{_CELL}" fill="{fill}"/>')
            shapes.append(_text(complex(_CELL + (x + 0.5) * step, top + _CELL / 2), cell, "w" * (cell == "#")))
    return _Picture(shapes, _CELL + columns * step, 20 + len(grid.rows) * _CELL)


def _tree_places(graph: Graph, step: float) -> dict[int, complex]:
    """Gives each leaf a column, and puts each other vertex above the middle of its children."""
    children, places, leaves = graph.children(), dict[int, complex](), count()

    def place(vertex: int, depth: int) -> float:
        below = [place(edge.end, depth + 1) for edge in children[vertex]] or [next(leaves) * step]
        places[vertex] = complex((below[0] + below[-1]) / 2, depth * 72)
        return places[vertex].real

    place(next(iter(children)), 0)
    return places


def _ring_places(graph: Graph, step: float) -> dict[int, complex]:
    size = len(graph.vertices)
    radius = max(step, size * step / 5) if size > 1 else 0
    return {vertex: cmath.rect(radius, math.pi + math.tau * at / size) for at, vertex in enumerate(graph.vertices)}


def _graph(graph: Graph) -> _Picture:
    longest = max(map(len, [*graph.vertices.values(), *(edge.label for edge in graph.edges)])) * _LETTER
    places = _tree_places(graph, longest + 44) if graph.is_tree else _ring_places(graph, max(84, longest + 30))
    border = complex(max(_RADIUS + 4, longest / 2 + 20), _RADIUS + 22) + (0 if graph.is_tree else 34 + 30j)
    corner = complex(min(p.real for p in places.values()), min(p.imag for p in places.values())) - border
    places = {vertex: at - corner for vertex, at in places.items()}
    lines, labels, drawn = [], [], Counter[frozenset[int]]()
    marker = ' marker-end="url(#a)"' if graph.has_arrows else ""
    for start, end, label in graph.edges:
        a, b, earlier = places[start], places[end], drawn[frozenset((start, end))]
        drawn[frozenset((start, end))] += 1
        if start == end:
            out = cmath.rect(1, cmath.phase(a + corner))
            reach, left, right = 48 + 16 * min(earlier, 3), out * cmath.rect(1, -0.6), out * cmath.rect(1, 0.6)
            path = f"M{_pair(a + left * _RADIUS)}C{_pair(a + left * reach)} {_pair(a + right * reach)}"
            path, middle = f"{path} {_pair(a + right * _RADIUS)}", a + out * (reach * 0.62 + 10)
        else:
            # Repeated edges bend to either side in turn.
            across = (b - a) / abs(b - a) * (1j if start < end else -1j)
            bend = (a + b) / 2 + across * 36 * ((earlier + 1) // 2) * (-1) ** earlier
            a, b = (at + (bend - at) / abs(bend - at) * _RADIUS for at in (a, b))
            along = 0.62 if graph.is_tree else 0.4  # Chords often cross at their middles.
            path = f"M{_pair(a)}Q{_pair(bend)} {_pair(b)}"
            middle = a * (1 - along) ** 2 + 2 * bend * along * (1 - along) + b * along**2
        lines.append(f'<path d="{path}"{marker}/>')
        labels.append(_text(middle, label and f"({label})", "l"))
    for vertex, at in places.items():
        lines += [f'<circle cx="{at.real:.0f}" cy="{at.imag:.0f}" r="{_RADIUS}"/>', _text(at, str(vertex))]
        labels.append(_text(at + (_RADIUS + 8) * 1j, graph.vertices[vertex] and f"[{graph.vertices[vertex]}]", "v"))
    far = complex(max(p.real for p in places.values()), max(p.imag for p in places.values())) + border
    return _Picture(lines + labels, far.real, far.imag)
