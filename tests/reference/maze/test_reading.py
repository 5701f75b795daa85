import re

import pytest

from generators.dice import Dice
from reference.maze import tools
from reference.maze.case import format_mazes, parse, read_maze
from reference.maze.limits import CEILINGS
from reference.maze.reader import Words
from tests.reference.maze.mazes import SAMPLE, random_maze, text

PLAIN_DIGITS = "but must be a whole number in plain digits, with no sign or leading zero"

MALFORMED = {
    "0 2 0 / 0 / 0": "line 1: N is 0, but must be from 1 to",
    "2 2 1 / 1 / 1 1 3 1 0 / 0": "line 3: x2 is 3, but must be from 1 to N = 2",
    "2 2 1 / 1 / 1 0 1 1 0 / 0": "line 3: y1 is 0, but must be from 1 to M = 2",
    "2 2 1 / 1 / 1 1 2 2 0 / 0": "line 3: the cells are (1, 1) and (2, 2), but must be neighbours",
    "2 2 1 / 1 / 1 1 1 1 0 / 0": "line 3: the cells are (1, 1) and (1, 1), but must be neighbours",
    "2 2 1 / 1 / 1 1 1 2 2 / 0": "line 3: g is 2, but must be from 0 to P = 1",
    "2 2 1 / 0 / 1 / 1 1 0": "line 4: q is 0, but must be from 1 to P = 1",
    "2 2 0 / 0 / 1 / 1 1 1": "line 3: S is 1, but must be 0 when P is 0",
    "2 2 1 / 2 / 1 1 1 2 / 1 1 2 1 0 / 0": """line 3: found '1 1 1 2', but this line must be "x1 y1 x2 y2 g" (5""",
    "2 2 1 / 1 / 1 1 1 2 0": 'line 4: the input ends where a line "S" should follow',
    "1 1 0 / 0 / 0 / 7": """line 4: found '7', but this line must be "N M P" (3 numbers)""",
    "2 02 1 / 0 / 0": f"line 1: M is '02', {PLAIN_DIGITS}",
    "2 2 1 / +0 / 0": f"line 2: K is '+0', {PLAIN_DIGITS}",
    "2 2 1 / -1 / 0": f"line 2: K is '-1', {PLAIN_DIGITS}",
    "2 1_0 1 / 0 / 0": f"line 1: M is '1_0', {PLAIN_DIGITS}",
    "２ 2 1 / 0 / 0": f"line 1: N is '\\uff12', {PLAIN_DIGITS}",
    "2 2 \x1b[2J\udcff / 0 / 0": f"line 1: P is '\\x1b[2J\\udcff', {PLAIN_DIGITS}",
    f"2 2 1 / {'9' * 5000} / 0": "line 2: K is a number of 5,000 digits, but must be from 0 to",
}


@pytest.mark.parametrize("lines", MALFORMED, ids=range(len(MALFORMED)))
@pytest.mark.parametrize("tool", [tools.validate, tools.solve, tools.fast_solve, tools.split])
def test_malformed_input_is_named_by_line_value_and_rule(tool, lines):
    with pytest.raises(ValueError, match="^" + re.escape(MALFORMED[lines])):
        tool(text(lines), {})


@pytest.mark.parametrize(
    ("content", "params", "complaint"),
    [
        ("", {}, "line 1: the input is empty"),
        (text("51 2 0 / 0 / 0"), {}, "line 1: N is 51, but must be from 1 to 50"),
        (text("2 51 0 / 0 / 0"), {}, "line 1: M is 51, but must be from 1 to 50"),
        (text("2 2 11 / 0 / 0"), {}, "line 1: P is 11, but must be from 0 to 10"),
        (text("2 2 1 / 501"), {}, "line 2: K is 501, but must be from 0 to 500"),
        (text("2 2 1 / 0 / 51"), {}, "line 3: S is 51, but must be from 0 to 50"),
        (text("11 2 0 / 0 / 0"), {"max_rows": 10}, "line 1: N is 11, but must be from 1 to 10"),
        (text("1 1 0 / 0 / 0") * 21, {}, "line 61: case 21 begins here, but a file may hold at most 20 cases"),
        (text("1 2 1 / 2 / 1 1 1 2 1 / 1 2 1 1 0 / 0"), {"repeated_edges": False}, "line 4: the edge between"),
        ("1 1 0\n0\n0", {}, "line 3: the last line must end with a line break"),
        ("1 1 0\n\n0\n0\n", {}, "line 2: the line is blank"),
        ("1 1 0\n0\n0\n\n", {}, "line 4: the line is blank"),
        ("1 1 0\n0\n0\n ", {}, "line 4: the line is blank"),
        ("1 1  0\n0\n0\n", {}, "line 1: found '1 1  0', but it must be written as '1 1 0'"),
        ("1 1\xa00\n0\n0\n", {}, "line 1: found '1 1\\xa00', but it must be written as '1 1 0'"),
        ("1 1 0\r\n0\r\n0\r\n", {}, "line 1: found '1 1 0\\r', but it must be written as '1 1 0'"),
        ("1 1 0 0 0\n", {}, """line 1: found '1 1 0 0 0', but this line must be "N M P" (3 numbers)"""),
    ],
    ids=range(17),
)
def test_the_validator_keeps_to_bounds_and_layout(content, params, complaint):
    with pytest.raises(ValueError, match="^" + re.escape(complaint)):
        tools.validate(content, params)


def test_every_bound_itself_is_legal():
    fullest = text("50 50 10 / 500") + text("50 50 49 50 10") * 500 + text("50") + text("50 50 10") * 50
    tools.validate(fullest * 20, {})


def test_solvers_read_any_layout():
    assert tools.split(SAMPLE.replace(" / ", " "), {}) == [text(SAMPLE)]
    with pytest.raises(ValueError, match="line 2: the input ends where y should follow"):
        parse("2 2 1 0\n1 1\n")


def test_quick_and_careful_reading_agree_on_damaged_input():
    def careful(content):
        reader, mazes = Words(content), []
        while not reader.at_end():
            mazes.append(read_maze(reader, CEILINGS))
        return mazes

    def outcome(read, content):
        try:
            return read(content)
        except ValueError as error:
            return str(error)

    refused = 0
    for seed in range(1500):
        dice = Dice(seed)
        mazes = [random_maze(seed + more, side=3, colours=2) for more in (0, 1)]
        assert parse(format_mazes(mazes)) == mazes
        words = format_mazes(mazes).split()
        place = dice.between(0, len(words) - 1)
        words[place : place + dice.pick((0, 1, 1, 1, 99))] = dice.pick(([], ["0"], ["1"], ["3"], ["17"], ["201"]))
        damaged = " ".join(words)
        if len(words) != 3:
            assert outcome(parse, damaged) == outcome(careful, damaged)
            refused += isinstance(outcome(parse, damaged), str)
    assert 500 < refused < 1400
