"""Drawings of described graphs, trees and grids."""

import random
from xml.etree import ElementTree

import pytest

from harness.inputs.description import parse
from harness.inputs.drawing import draw, explain, has_figures
from tests.harness.inputs.shapes import SHAPES

TREE = "n: 1..99\nc[n]: 0..9\nrepeat n - 1: u: 1..n, v: 1..n, w: 1..99\nwhere tree(n, u, v)"
GRAPH = "n: 1..99, m: 0..99\nrepeat m: u: 1..n, v: 1..n, w: 1..99"
GRID = "n: 1..99, m: 1..99\nrepeat n: row: /[!-~\x1b]{m}/"


def shapes(svg, tag):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}" + tag))


def test_a_tree_hangs_from_its_first_vertex():
    assert explain(parse(TREE), "4\n0 1 2 3\n2 1 7\n2 4 10\n1 3 5\n").splitlines() == [
        "A tree of 4 vertices; (w) on edges; [c] at vertices",
        "",
        "1 [0]",
        "|-(7)- 2 [1]",
        "|      `-(10)- 4 [3]",
        "`-(5)- 3 [2]",
    ]


def test_a_graph_shows_loops_repeated_edges_and_lone_vertices():
    text = "3 3\n1 2 5\n2 1 6\n2 2 7\n"
    assert explain(parse(GRAPH), text).splitlines()[2:] == ["1 -> 2 (5)", "2 -> 1 (6), 2 (7)", "3"]
    svg = draw(parse(GRAPH), text)
    assert len(shapes(svg, "circle")) == len({path.get("d") for path in shapes(svg, "path")}) == 3


def test_a_grid_keeps_its_letters_as_text():
    text = '2 3\n<&>\n"#\x1b\n'
    drawn = [element.text for element in shapes(draw(parse(GRID), text), "text")]
    assert {"<", "&", ">", '"', "#"} <= set(drawn)
    assert "\x1b" not in explain(parse(GRID), text)
    assert explain(parse(GRID), "1 2\n.#\n").splitlines()[2:] == ["    1 2", "  +----", "1 | . #"]


@pytest.mark.parametrize("name", SHAPES)
def test_only_graphs_trees_and_grids_are_drawn_and_only_small_ones(name):
    description = parse(SHAPES[name].description)
    assert has_figures(description) == (name in ("trees", "graph", "parents", "grid", "triangle"))
    if has_figures(description):
        small, large = (SHAPES[name].make(random.Random(0), size) for size in (6, 80))
        assert len(shapes(draw(description, small), "text")) > 6
        assert "too large to draw" in explain(description, large)
        assert len(draw(description, large)) < 2000


@pytest.mark.verify
def test_shrink_ends_on_a_small_tree_and_draws_it(harness, write):
    count = "import sys\nn, *ends = sys.stdin.read().split()\nprint(%s)\n"
    description = "  n: 1..2e5\n  repeat n - 1: u: 1..n, v: 1..n\n  where tree(n, u, v)\n"
    write("degree/problem.yaml", "format: 1\ninput: |\n" + description)
    write("degree/solutions/accepted/right.py", count % "max(map(ends.count, ends), default=0)")
    write("wrong.py", count % "min(2, max(map(ends.count, ends), default=0))")
    write("big.in", "200\n" + "".join(f"{child // 2} {child}\n" for child in range(2, 201)))
    shown = harness("shrink", "degree", "wrong.py", "big.in", "--shrink-seconds", 300, status=1).stdout
    assert "A tree of 4 vertices" in shown
