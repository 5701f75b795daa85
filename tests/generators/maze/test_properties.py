from dataclasses import replace
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.maze import strategies, tools
from generators.maze.grid import cells, edges, flipped, transposed
from generators.maze.walkers import Walker
from reference.maze import fast, plain
from reference.maze.case import START, WALL, Barrier, Key, format_mazes, parse
from reference.maze.limits import Limits
from reference.maze.tools import validate
from tests.generators.maze.helpers import ODD_BOUNDS, PROBLEMS, parameters

mazes = strategies.mazes(Limits())


def time(maze):
    answer = fast.least_time(maze)
    return inf if answer is None else answer


@pytest.mark.parametrize("name", [*PROBLEMS, *ODD_BOUNDS])
@settings(max_examples=15)
@given(data=st.data())
@pytest.mark.verify
def test_the_strategy_draws_legal_inputs(name, data):
    params = parameters(name)
    text = data.draw(tools.strategy(params))
    validate(text, params)
    assert len(parse(text)) == 1


@given(st.lists(mazes, min_size=1, max_size=3))
def test_formatting_and_parsing_round_trip(drawn):
    assert parse(format_mazes(drawn)) == drawn


@given(mazes)
def test_the_solvers_agree(maze):
    assert plain.least_time(maze) == fast.least_time(maze) == Walker.least_time(maze)


@given(mazes)
def test_transposing_changes_nothing(maze):
    assert time(transposed(maze)) == time(maze)


@given(mazes)
def test_the_order_of_lines_and_ends_changes_nothing(maze):
    assert time(replace(maze, barriers=tuple(map(flipped, maze.barriers[::-1])), keys=maze.keys[::-1])) == time(maze)


@given(mazes.filter(lambda maze: maze.colours), st.data())
def test_one_more_key_never_lengthens_the_route(maze, data):
    key = Key(data.draw(st.sampled_from(cells(maze.rows, maze.columns))), data.draw(st.integers(1, maze.colours)))
    assert time(replace(maze, keys=(*maze.keys, key))) <= time(maze)


@given(mazes.filter(lambda maze: maze.goal != START), st.data())
def test_one_more_wall_never_shortens_the_route(maze, data):
    wall = Barrier(*data.draw(st.sampled_from(edges(maze.rows, maze.columns))), WALL)
    assert time(replace(maze, barriers=(*maze.barriers, wall))) >= time(maze)
