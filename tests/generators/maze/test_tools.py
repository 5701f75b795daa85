import hashlib
from itertools import product

import pytest

from generators.maze import tools
from generators.maze.grid import cells, edges, straight_time
from generators.maze.reductions import weight
from generators.maze.slips import SLIPS
from reference.maze.case import Barrier, Key, Maze, format_mazes, parse
from reference.maze.fast import least_time
from reference.maze.tools import bounds, effort, validate
from tests.generators.maze.helpers import ODD_BOUNDS, PROBLEMS, made, parameters, traps_in

MAZE = parameters("maze")
each_variant = pytest.mark.parametrize("name", [*PROBLEMS, *ODD_BOUNDS])


def mazes(seeds, size, count):
    return [parse(text)[0] for seed in seeds for text in tools.random_cases(seed, size, count, MAZE)]


def shrunk(text, fails):
    while smaller := next((other for other in tools.reduce(text, MAZE) if fails(parse(other)[0])), None):
        text = smaller
    return text


def fails_with(slip):
    return lambda maze: SLIPS[slip](maze) != least_time(maze)


@each_variant
def test_random_cases_their_mutants_and_their_reductions_are_legal(name):
    params = parameters(name)
    for seed, size in enumerate((0, 0, 0.15, 0.6, 1)):
        texts = tools.random_cases(seed, size, 8, params)
        assert len(texts) == 8
        for number, text in enumerate(texts):
            validate(text, params)
            validate(tools.mutate(text, number, params), params)
        if size < 0.5:
            for smaller in tools.reduce(texts[0], params):
                validate(smaller, params)
                assert weight(parse(smaller)[0]) < weight(parse(texts[0])[0])


def test_random_cases_are_the_same_on_every_python():
    text = "".join(case for size in (0, 0.5, 1) for case in tools.random_cases(7, size, 20, MAZE))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "6c87c36908e63e7d"


@pytest.mark.parametrize(("size", "share"), [(0, 0.4), (0.3, 0.6)])
def test_random_answers_are_seldom_the_distance_or_no_way(size, share):
    drawn = mazes(range(20), size, 30)
    assert sum(least_time(maze) not in (None, straight_time(maze)) for maze in drawn) > share * len(drawn)


@pytest.mark.parametrize("trap", ["start-keys", "stacked-keys", "repeated-edges", "reversed-ends", "colour-10"])
def test_the_seed_turns_each_trap_up_and_down(trap):
    counts = [sum(trap in traps_in([maze]) for maze in mazes([seed], 0, 60)) for seed in range(20)]
    assert min(counts) <= max(counts) / 4
    assert max(counts) >= 6


def test_the_largest_size_reaches_every_bound_long_walks_and_all_states():
    texts = [text for seed in range(12) for text in tools.random_cases(seed, 1, 20, MAZE)]
    reached = {label for text in texts for label, met in bounds(text, MAZE).items() if met}
    assert set(bounds(texts[0], MAZE)) - reached == {"cases = 20"}
    assert max(effort(text, MAZE) for text in texts) == 50 * 50 * 1024
    corridors = [maze for text in texts for maze in parse(text) if len(maze.barriers) > 400]
    assert any((least_time(maze) or 0) > 2500 for maze in corridors)


@pytest.mark.parametrize("slip", sorted(SLIPS))
def test_random_cases_find_each_slip_and_it_shrinks_to_a_few_numbers(slip):
    drawn = (maze for seed in range(60) for maze in mazes([seed], seed % 3 * 0.15, 40))
    failing = next(filter(fails_with(slip), drawn))
    assert len(shrunk(format_mazes([failing]), fails_with(slip)).split()) <= 40


def test_every_overflow_of_colour_10_shrinks_to_25_numbers_or_fewer():
    fails = fails_with("key-10-spills")
    failing = [maze for maze in mazes(range(12), 0.2, 30) if fails(maze)][::2]
    failing += [file.mazes[0] for file in made("maze", 0) if file.family in ("second-of-three", "key-unused")]
    assert len(failing) >= 10
    assert all(len(shrunk(format_mazes([maze]), fails).split()) <= 25 for maze in failing)


def test_the_smallest_maze_has_no_reduction():
    assert list(tools.reduce("1 1 0\n0\n0\n", MAZE)) == []


def test_mutating_nearly_always_changes_the_case():
    (text,) = tools.random_cases(1, 0.2, 1, MAZE)
    assert len({tools.mutate(text, seed, MAZE) for seed in range(100)} - {text}) > 60


@pytest.mark.parametrize("repeated_edges", [True, False])
def test_enumeration_lists_each_tiny_maze_once(repeated_edges):
    params = MAZE | {"max_rows": 2, "max_columns": 2, "max_colours": 1, "repeated_edges": repeated_edges}
    expected = set()
    for rows, columns, colours, records, keys in product((1, 2), (1, 2), (0, 1), range(3), range(3)):
        ends = [pair for a, b in edges(rows, columns) for pair in ((a, b), (b, a))]
        barriers = [Barrier(a, b, colour) for a, b in ends for colour in range(colours + 1)]
        spots = [Key(cell, 1) for cell in cells(rows, columns) if colours]
        for listed, placed in product(product(barriers, repeat=records), product(spots, repeat=keys)):
            if repeated_edges or len({barrier.edge for barrier in listed}) == records:
                expected.add(format_mazes([Maze(rows, columns, colours, listed, placed)]))
    count = tools.space(params)["count"]
    texts = tools.enumerate_cases(0, count + 10, params)
    assert (len(texts), set(texts)) == (count, expected)
    assert tools.enumerate_cases(37, 1234, params) == texts[37:1234]


@each_variant
def test_enumerated_mazes_are_legal_and_start_with_the_smallest(name):
    params = parameters(name)
    count = tools.space(params)["count"]
    assert tools.enumerate_cases(0, 1, params) == ["1 1 0\n0\n0\n"]
    for number in range(0, count, count // 40 + 1):
        (text,) = tools.enumerate_cases(number, number + 1, params)
        validate(text, params)


def test_the_space_states_its_size_and_is_whole_only_when_the_bounds_are_as_small():
    noun = "mazes with N*M <= 4, P <= 2, K <= 2 and S <= 2"
    assert tools.space(MAZE) == {"count": 124_004, "noun": noun, "whole": False}
    tiny = MAZE | {"max_rows": 2, "max_columns": 2, "max_colours": 2, "max_records": 2, "max_keys": 2}
    assert not tools.space(tiny)["whole"]
    assert tools.space(tiny | {"max_cases": 1})["whole"]


def test_phrases_follow_the_variant():
    assert "from 1 to 20 cases" in tools.phrases(MAZE)["cases"]
    assert tools.phrases(parameters("maze-p4011")) == {
        "cases": "The input holds one case.",
        "repeats": "No edge is listed twice.",
    }
