import pytest

from reference.maze import fast, rules, tools
from tests.reference.maze.mazes import SAMPLE, maze, text, walk

NO_WAY = "zhuding gudu yisheng"

# Beside the sample, each of these has caught a published solution.
KNOWN = {
    "sample": (SAMPLE, 14),
    "colour 10": ("2 2 10 / 1 / 2 1 2 2 0 / 1 / 2 1 10", 2),
    "colour 10 twice": ("2 3 10 / 2 / 1 3 2 3 0 / 2 1 2 2 0 / 2 / 1 3 10 / 2 1 10", 3),
    "key behind its door": ("1 2 1 / 1 / 1 1 1 2 1 / 1 / 1 2 1", NO_WAY),
    "key on the start": ("2 1 1 / 1 / 1 1 2 1 1 / 1 / 1 1 1", 1),
    "ends out of order": ("1 2 1 / 1 / 1 2 1 1 0 / 0", NO_WAY),
    "start is the goal": ("1 1 1 / 0 / 0", 0),
    "fewer keys than colours": ("3 3 2 / 2 / 3 2 3 3 0 / 2 3 3 3 2 / 1 / 1 2 2", 4),
    "key of another colour": ("1 2 3 / 1 / 1 1 1 2 2 / 1 / 1 1 3", NO_WAY),
    "larger than a small array": ("13 22 1 / 0 / 0", 33),
    "two doors, one key": ("2 1 2 / 2 / 2 1 1 1 1 / 1 1 2 1 2 / 1 / 1 1 2", NO_WAY),
    "a door, then a wall": ("2 1 1 / 2 / 1 1 2 1 1 / 2 1 1 1 0 / 1 / 1 1 1", NO_WAY),
    "two keys on a cell": ("1 2 2 / 1 / 1 1 1 2 1 / 2 / 1 1 1 / 1 1 2", 1),
}


@pytest.mark.parametrize(("lines", "answer"), KNOWN.values(), ids=KNOWN)
def test_known_answers(lines, answer):
    tools.validate(text(lines), {})
    for solver in tools.solve, tools.fast_solve, tools.replay:
        assert solver(text(lines), {}) == f"{answer}\n"
    route = fast.shortest_route(maze(lines))
    assert (NO_WAY if route is None else walk(maze(lines), route)) == answer


def test_solvers_take_any_number_of_cases_and_another_no_way():
    cases = [text(lines) for lines, _ in KNOWN.values()] * 3
    params = {"max_cases": 1, "no_way": -1}
    answers = "".join(f"{answer}\n".replace(NO_WAY, "-1") for _, answer in KNOWN.values()) * 3
    file = tools.join(cases, params)
    assert tools.split(file, params) == cases
    assert tools.solve(file, params) == tools.fast_solve(file, params) == tools.replay(file, params) == answers


@pytest.mark.parametrize(
    ("route", "complaint"),
    [
        ([(1, 1), (1, 2)], r"must lead from \(1, 1\) to \(2, 2\)"),
        ([(1, 1), (2, 2)], "step 1 .* not a neighbouring cell"),
        ([(1, 1), (0, 1), (2, 2)], "step 1 .* not a neighbouring cell"),
        ([(1, 1), (2, 1), (2, 2)], "step 2 .* through a wall"),
        ([(1, 1), (1, 2), (2, 2)], "step 2 .* through door 1 without its key"),
    ],
)
def test_replay_refuses_a_route_against_the_rules(monkeypatch, route, complaint):
    monkeypatch.setattr(fast, "shortest_route", lambda _: route)
    with pytest.raises(ValueError, match=complaint):
        tools.replay(text("2 2 1 / 2 / 2 2 2 1 0 / 1 2 2 2 1 / 2 / 2 1 1 / 2 2 1"), {})


def test_replay_refuses_a_false_no_way(monkeypatch):
    monkeypatch.setattr(fast, "shortest_route", lambda _: None)
    with pytest.raises(ValueError, match="the goal can be reached"):
        tools.replay(text(SAMPLE), {})


def test_reachable_cells_go_back_to_a_door_once_its_key_is_found():
    corridor = maze("1 5 3 / 4 / 1 2 1 3 1 / 1 2 1 3 2 / 1 4 1 5 3 / 1 3 1 4 1 / 3 / 1 1 2 / 1 2 1 / 1 5 3")
    assert rules.reachable_cells(corridor) == {(1, 1), (1, 2), (1, 3), (1, 4)}


def test_effort_grows_with_the_key_sets():
    assert tools.effort(text("50 50 10 / 0 / 0"), {}) == 2500
    assert tools.effort(text("50 50 10 / 0 / 2 / 3 3 1 / 9 9 10 / 2 2 0 / 0 / 0"), {}) == 4 * 2500 + 4


def test_bounds_name_only_what_the_parameters_allow():
    params = {"max_rows": 2, "max_columns": 2, "max_colours": 0, "max_cases": 1, "repeated_edges": False}
    reached = tools.bounds(text("2 1 0 / 1 / 1 1 2 1 0 / 0"), params)
    assert {name for name, hit in reached.items() if hit} == {"N = 2", "M = 1", "P = 0", "S = 0", "g = 0", "cases = 1"}
    assert {name for name, hit in reached.items() if not hit} == {"N = 1", "M = 2", "K = 0", "K = 4"}
