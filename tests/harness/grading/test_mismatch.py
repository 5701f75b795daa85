from dataclasses import replace

import pytest

from harness.formats.load import load_problem
from harness.grading.mismatch import locate
from harness.judging.tools import Tools
from harness.model.results import Mismatch
from harness.model.verdict import Verdict

MAZES = ["1 2 0\n0\n0\n", "1 2 0\n1\n1 1 1 2 0\n0\n", "1 4 0\n0\n0\n"]
NO_WAY = "zhuding gudu yisheng"


@pytest.fixture
def find(machine):
    tools = Tools(load_problem("maze").rules, machine)
    return lambda output, verdict=Verdict.WA: locate(
        tools, verdict, "".join(MAZES).encode(), f"1\n{NO_WAY}\n3\n".encode(), output.encode()
    )


@pytest.mark.parametrize(
    ("output", "position", "expected", "actual"),
    [
        ("1\n-1\n3\n", 2, NO_WAY, "-1"),
        (f"1\r\n{NO_WAY}\r\n4\r\n", 3, "3", "4"),
        (f"1 {NO_WAY} 4", 3, "3", "4"),
        ("1\n", 2, NO_WAY, ""),
    ],
)
def test_the_first_wrong_case_inside_a_file(find, output, position, expected, actual):
    found = find(output)
    assert (found.position, found.input, found.expected, found.actual) == (
        position,
        MAZES[position - 1],
        expected,
        actual,
    )


def test_debug_prints_and_crashes_point_at_no_case(find):
    noisy = find(f"n=1\n1\n{NO_WAY}\n3\n")
    assert (noisy.surplus, noisy.position) == (True, None)
    assert find("1\n", Verdict.RE).position is None


def test_an_interactive_run_has_no_outputs_to_compare(machine):
    rules = load_problem("maze").rules
    tools = Tools(replace(rules, tools={"interact": rules.tools["solve"]}), machine)
    assert locate(tools, Verdict.WA, b"7\n", b"for the interactor\n", b"") == Mismatch("7\n", "", "")


def test_a_late_difference_in_a_long_output_is_in_view(machine):
    tools = Tools(replace(load_problem("maze").rules, tools={}), machine)
    found = locate(tools, Verdict.WA, b"", b"1\n" * 5000 + b"2\n3\n", b"1 \r\n" * 5000 + b"7\n3\n")
    assert (found.expected, found.actual) == ("...\n2\n3\n", "...\n7\n3\n")
