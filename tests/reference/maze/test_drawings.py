import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from benchmarks.solver_mazes import Builder
from generators.dice import Dice
from reference.maze import draw, plain, tools
from reference.maze.case import format_mazes
from reference.maze.story import tell
from tests.reference.maze.mazes import KINDS, SAMPLE, maze, random_maze, text, walk

SVG = "{http://www.w3.org/2000/svg}"
CROWDED = "2 3 10 / 4 / 1 1 1 2 1 / 1 1 1 2 10 / 2 1 2 2 0 / 2 1 2 2 3 / 3 / 1 1 1 / 1 1 2 / 1 3 10"


def printed_route(explanation):
    """The cells after "Route", with straight stretches filled in."""
    route = [(1, 1)]
    for row, column in re.findall(r"\((\d+),(\d+)\)", explanation.partition("Route")[2]):
        while (here := route[-1]) != (there := (int(row), int(column))):
            assert here[0] == there[0] or here[1] == there[1]
            route.append(tuple(a + (a < b) - (a > b) for a, b in zip(here, there, strict=True)))
    return route


def test_the_sample_is_drawn_with_its_route():
    assert tools.explain(text(SAMPLE), {}).splitlines()[:12] == [
        "4 x 4 maze: least time 14",
        "",
        "    1   2   3   4",
        "  +---+---+---+---+",
        "1 | S   > 2 v     |",
        "  +   +---+   +   +",
        "2 | k2| *   *   v |",
        "  +---+   +---+ 1 +",
        "3 |     * |     v |",
        "  +   +   +---+   +",
        "4 |     k1    | G |",
        "  +---+---+---+---+",
    ]


def test_the_printed_route_obeys_the_rules():
    for seed in range(150):
        case = random_maze(seed)
        explanation, answer = tools.explain(format_mazes([case]), {}), plain.least_time(case)
        if answer is None:
            assert "no way to the goal" in explanation and "Route" not in explanation
        else:
            assert walk(case, printed_route(explanation)) == answer


def test_the_largest_maze_fits_a_wide_terminal():
    case = KINDS["scattered doors, goal behind all, 10 keys"](Builder(Dice(1)))
    explanation = tools.explain(format_mazes([case]), {})
    assert max(map(len, explanation.splitlines())) <= 104
    assert f"least time {walk(case, printed_route(explanation))}\n" in explanation


def test_what_one_mark_cannot_show_is_listed():
    explanation = tools.explain(text(SAMPLE) + text(CROWDED), {})
    for line in (
        "Case 2, 2 x 3 maze: no way to the goal",
        "Between (1,1) and (1,2): doors 1, 10",
        "Between (2,1) and (2,2): a wall and door 3",
        "(1,1) holds keys 1, 2",
        "From the start one can reach 2 cells and keys 1, 2.",
    ):
        assert line in explanation.splitlines()


def test_the_picture_numbers_every_door_and_key():
    root = ElementTree.fromstring(tools.draw(text(CROWDED), {}))
    assert root.find(SVG + "title").text == "2 x 3 maze: no way to the goal"
    assert "2 cells and keys 1, 2" in root.find(SVG + "desc").text
    on_colour = [label.text for label in root.iter(SVG + "text") if label.get("fill") == "#ffffff"]
    doors, keys, legend = ["1", "10", "3"], ["1", "2", "10"], ["1", "1"]
    assert on_colour == doors + keys + legend


@pytest.mark.parametrize("count", [1, 25])
def test_the_picture_stands_alone(count):
    picture = tools.draw(format_mazes(random_maze(seed) for seed in range(count)), {})
    parts = list(ElementTree.fromstring(picture).iter())
    assert {part.tag.removeprefix(SVG) for part in parts}.isdisjoint({"script", "style", "image", "use", "a"})
    assert not any("id" in part.attrib for part in parts)
    assert ("Not drawn: 5 more cases." in picture) == (count == 25)


def test_a_route_that_doubles_back_is_never_drawn_over_itself():
    legs = tell(maze(SAMPLE)).legs
    path = re.search(r'd="M([^"]+)"', draw._route(legs, zoom=1))[1]
    strokes = [frozenset(ends) for ends in pairwise(path.split("L")) if ends[0] != ends[1]]
    assert len(set(strokes)) == len(strokes) >= 14
