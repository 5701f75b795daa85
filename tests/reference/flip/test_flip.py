import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from reference.flip import fast, plain, rules, tools
from reference.flip.case import MOST_CELLS, Board, Shape, format_board, parse

SAMPLE = "bwwb\nbbwb\nbwwb\nbwww\n"
IMPOSSIBLE = "bwbw\nwwww\nbbwb\nbwwb\n"
SHAPES = [Shape(rows, columns) for rows in range(1, 21) for columns in range(1, MOST_CELLS // rows + 1)]


def colours_after(text, moves):
    """Plays by the statement, on letters."""
    board = {(x, y): letter for x, row in enumerate(text.split(), 1) for y, letter in enumerate(row, 1)}
    for row, column in moves:
        assert (row, column) in board
        for x, y in board:
            if abs(x - row) + abs(y - column) <= 1:
                board[x, y] = "w" if board[x, y] == "b" else "b"
    return set(board.values())


def cross_check(shape, every):
    for black in range(0, 1 << shape.size, every):
        board = Board(shape, black)
        answer = plain.fewest_moves(board)
        assert fast.fewest_moves(board) == answer
        assert rules.can_be_finished(board) == (answer is not None)


@pytest.mark.parametrize("solver", [tools.solve, tools.fast_solve, tools.replay])
def test_samples(solver):
    assert solver(SAMPLE, {}) == "4\n"
    assert solver(IMPOSSIBLE, {}) == "Impossible\n"
    assert solver(IMPOSSIBLE, {"no_way": -1}) == "-1\n"


def test_the_solvers_agree_on_all_boards_and_with_the_known_counts():
    answers = [fast.fewest_moves(Board(Shape(), black)) for black in range(65_536)]
    assert answers == plain.distances(Shape())
    assert Counter(answers) == {0: 2, 1: 32, 2: 228, 3: 880, 4: 1562, 5: 1136, 6: 256, None: 61_440}


def test_aiming_at_one_colour_is_wrong_on_761_boards():
    solvable = [(black, answer) for black, answer in enumerate(plain.distances(Shape())) if answer is not None]
    assert sum(min(map(int.bit_count, fast.ways_to_turn(black, Shape()))) > answer for black, answer in solvable) == 761


def test_small_shapes():
    for shape in SHAPES:
        if shape.size <= 12:
            cross_check(shape, every=1 if shape.size < 9 else 11)
    cross_check(Shape(), every=37)


@pytest.mark.verify
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape.size > 8], ids=str)
def test_every_shape(shape):
    cross_check(shape, every=1 if shape.size <= 16 else 23)


@pytest.mark.parametrize("shape", [Shape(), Shape(3, 3), Shape(2, 5), Shape(7, 1), Shape(1, 1)], ids=str)
def test_the_printed_flips_finish_the_board(shape):
    solvable = [(black, answer) for black, answer in enumerate(plain.distances(shape)) if answer is not None]
    for black, answer in solvable[:: 1 + len(solvable) // 60]:
        text = format_board(Board(shape, black))
        assert parse(text, shape) == (shape, black)
        explanation = tools.explain(text, shape._asdict())
        moves = [(int(row), int(column)) for row, column in re.findall(r"\((\d+),(\d+)\)", explanation)]
        assert len(moves) == answer
        assert colours_after(text, moves) == ({"b"} if "all black" in explanation else {"w"})


def test_explain_shows_each_move():
    assert tools.explain("bbw\nbww\n", {"rows": 2, "columns": 3}).splitlines()[:5] == [
        "2 x 3 board: 1 move",
        "",
        " move 1       all white",
        "[b] b  w      w  w  w",
        " b  w  w      w  w  w",
    ]
    assert "No moves leave the board in one colour." in tools.explain(IMPOSSIBLE, {})


def test_the_picture_has_a_board_for_each_move_and_the_end():
    svg = "{http://www.w3.org/2000/svg}"
    root = ElementTree.fromstring(tools.draw(SAMPLE, {}))
    assert root.find(svg + "title").text == "4 x 4 board: 4 moves"
    letters = "".join("w" if piece.get("fill") == "#ffffff" else "b" for piece in root.iter(svg + "circle"))
    assert (len(letters), letters[:16], letters[-16:]) == (5 * 16, SAMPLE.replace("\n", ""), "w" * 16)


@pytest.mark.parametrize(("claim", "complaint"), [(None, "the board can be finished"), (0b11, "leave two colours")])
def test_replay_refuses_a_wrong_witness(monkeypatch, claim, complaint):
    monkeypatch.setattr(fast, "best_moves", lambda _: claim)
    with pytest.raises(ValueError, match=complaint):
        tools.replay(SAMPLE, {})


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "line 1: the input ends after 0 rows, but a board must have 4"),
        (SAMPLE[:15], "line 4: the input ends after 3 rows, but a board must have 4"),
        (SAMPLE * 2, "line 5: found 'bwwb', but a file must end after one board of 4 rows"),
        (SAMPLE.replace("bbwb", "bbWb"), "line 2: character 3 is 'W', but must be 'b' or 'w'"),
        (SAMPLE.replace("bbwb", "b b w b"), "line 2: character 2 is ' ', but must be 'b' or 'w'"),
        (SAMPLE.replace("bbwb", "bbw"), "line 2: 'bbw' has 3 letters, but a row must have 4"),
        ("b" * 9999, "line 1: '" + "b" * 39 + "... has 9999 letters, but a row must have 4"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("tool", [tools.validate, tools.solve])
def test_malformed_input_is_named_by_line_value_and_rule(tool, text, complaint):
    with pytest.raises(ValueError, match=f"^{re.escape(complaint)}$"):
        tool(text, {})


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (SAMPLE.strip(), "line 4: the last line must end with a line break"),
        ("\n" + SAMPLE, "line 1: the line is blank"),
        (SAMPLE.replace("bbwb", "bbwb "), "line 2: found 'bbwb ', but it must be written as 'bbwb'"),
    ],
)
def test_only_the_validator_minds_the_layout(text, complaint):
    assert tools.solve(text, {}) == "4\n"
    with pytest.raises(ValueError, match=re.escape(complaint)):
        tools.validate(text, {})


def test_bounds_follow_the_shape():
    assert tools.bounds(IMPOSSIBLE, {}) == {
        "all white": False,
        "all black": False,
        "answer = 1": False,
        "answer = 6": False,
        "no way": True,
    }
    assert tools.bounds("b\n", {"rows": 1, "columns": 1}) == {"all white": False, "all black": True, "answer = 0": True}
