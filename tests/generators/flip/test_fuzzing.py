from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.flip import fuzzing
from generators.flip.strategies import boards, strategy
from reference.flip import fast, plain, rules, tools
from reference.flip.case import Board, Shape, format_board, parse

any_board = st.sampled_from([Shape(), Shape(3, 3), Shape(2, 5), Shape(5, 1), Shape(1, 1)]).flatmap(boards)


def answers(texts):
    return Counter(tools.solve(text, {}).strip() for text in texts)


@given(strategy({"rows": 3, "columns": 4}))
def test_the_strategy_makes_legal_inputs_that_survive_a_round_trip(text):
    tools.validate(text, {"rows": 3, "columns": 4})
    assert format_board(parse(text, Shape(3, 4))) == text


@given(any_board)
def test_the_solvers_agree_and_symmetries_change_nothing(board):
    shape, rows = board.shape, format_board(board).split()
    transposed = parse("\n".join(map("".join, zip(*rows, strict=True))), Shape(shape.columns, shape.rows))
    twins = board, transposed, parse("\n".join(rows[::-1]), shape), Board(shape, board.black ^ shape.every_cell)
    assert {fast.fewest_moves(twin) for twin in twins} == {plain.fewest_moves(board)}


@given(any_board, st.data())
def test_a_move_changes_the_answer_by_at_most_one(board, data):
    before = fast.fewest_moves(board)
    after = fast.fewest_moves(rules.play(board, [data.draw(st.sampled_from(board.shape.cells()))]))
    assert after is None if before is None else abs(after - before) <= 1


def test_random_boards_start_easy_and_reach_every_answer():
    assert fuzzing.random_cases(3, 0.5, 20, {}) == fuzzing.random_cases(3, 0.5, 20, {})
    tiny, full = (answers(b for seed in range(8) for b in fuzzing.random_cases(seed, size, 100, {})) for size in (0, 1))
    assert tiny["0"] + tiny["1"] + tiny["2"] > 400 and tiny["Impossible"] > 50
    assert set(full) == {*"0123456", "Impossible"} and full["Impossible"] < 400


@given(any_board, st.integers())
def test_a_mutation_is_another_legal_board(board, seed):
    text, params = format_board(board), board.shape._asdict()
    mutated = fuzzing.mutate(text, seed, params)
    tools.validate(mutated, params)
    assert mutated != text


@given(any_board)
def test_reductions_are_legal_and_cannot_cycle(board):
    smaller = [parse(text, board.shape) for text in fuzzing.reduce(format_board(board), board.shape._asdict())]
    ranks = [fuzzing.difficulty(other) for other in [*smaller, board]]
    assert ranks == sorted(set(ranks))
    assert bool(smaller) == (board.black != 0)


@pytest.mark.parametrize("params", [{}, {"rows": 3, "columns": 3}, {"rows": 1, "columns": 1}])
def test_the_enumeration_holds_each_board_once(params):
    space = fuzzing.space(params)
    count = 2 ** Shape(**params).size
    texts = fuzzing.enumerate_boards(0, 100, params) + fuzzing.enumerate_boards(100, count + 5, params)
    assert space == {"count": count, "noun": "boards", "whole": True}
    assert len(texts) == len(set(texts)) == count


def test_the_enumeration_begins_with_every_answer_and_ends_with_the_impossible_mass():
    assert set(answers(fuzzing.enumerate_boards(0, 80, {}))) == {*"0123456", "Impossible"}
    assert answers(fuzzing.enumerate_boards(0, 6000, {}))["Impossible"] == 6000 - 4096
