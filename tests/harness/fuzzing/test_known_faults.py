"""Each known kind of fault, as a program, is found and made small."""

from dataclasses import replace

import pytest

from harness.fuzzing.plan import random_plan
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.judging.tools import Tools
from harness.model.verdict import Verdict
from tests.harness.fuzzing.helpers import AMPLE, PROGRAMS, builtin, first_batches, planted, program, source

FAULTS = [
    # problem, fault, verdict, most tokens left
    ("maze", "COLOUR_TEN_OVERFLOWS", "WA", 25),
    ("maze", "KEY_BEFORE_DOOR", "WA", 13),
    ("maze", "START_KEYS_IGNORED", "WA", 13),
    ("maze", "ENDS_IN_ORDER", "WA", 10),
    ("maze", "START_IS_GOAL_MISSED", "WA", 5),
    ("maze", "COLOURS_UP_TO_S", "WA", 18),
    ("maze", "STALE_KEYS", "WA", 25),
    ("maze", "SIDE 49", "WA", 5),
    ("maze", "LAST_RECORD_WINS", "WA", 18),
    ("maze", "ANY_DOOR_IS_ENOUGH", "WA", 18),
    ("maze", "FIRST_RECORD_WINS", "WA", 18),
    ("maze", "ONE_KEY_A_CELL", "WA", 25),
    ("maze", "AFTER_EACH_CASE if (rows == 3 && count == 2) abort()", "RE", 11),
    ("flip", "BLACK -1", "WA", 4),
    ("flip", "NO_ZERO_MOVES", "WA", 4),
    ("flip", "NO_VISITED_SET", "TLE", 4),
]


def find(machine, name, solver, *, time_limit=None):
    problem = builtin(name)
    rules = problem.rules
    if time_limit:
        rules = replace(rules, limits=replace(rules.limits, time_seconds=time_limit))
    finding = Search(
        rules, (Target("a", solver),), AMPLE, plan=lambda: random_plan(rules, problem.groups, 1), seconds=AMPLE
    ).counterexample(machine)
    tools = Tools(rules, machine)
    assert tools.rejection(finding.input) is None
    assert finding.expected == tools.solve(finding.input)
    assert finding.actual.split() != finding.expected.split() or finding.sanitizer
    return finding


@pytest.mark.parametrize(("name", "fault", "verdict", "most"), FAULTS)
@pytest.mark.verify
def test_a_known_fault_is_found_and_shrunk(machine, name, fault, verdict, most):
    finding = find(machine, name, planted(name, fault), time_limit=0.3 if verdict == "TLE" else None)
    assert (finding.verdict, finding.repeats) == (verdict, True)
    assert len(finding.input.split()) <= most


@pytest.mark.parametrize(("fault", "line"), [("STATES 65535", "seen["), ("ROW 4", "scanf(")])
def test_a_fault_that_only_a_sanitizer_shows_is_named_by_its_line(machine, fault, line):
    report = find(machine, "flip", planted("flip", fault, sanitize=True)).sanitizer
    name, number = report.place.split(":")
    assert name == "a.c"
    assert line in report.source_line
    assert source("flip", fault).split("\n")[int(number) - 1].strip() == report.source_line


def test_a_fault_that_needs_many_cases_keeps_just_enough(machine):
    finding = find(machine, "maze", planted("maze", "AFTER_EACH_CASE if (number == 17) time++"))
    assert finding.input == "1 1 0\n0\n0\n" * 17


def test_a_hang_in_mid_batch_is_isolated_although_its_output_was_buffered(machine):
    hang = "AFTER_EACH_CASE for (volatile long spin = 0; columns == 3 && count == 2 && spin < 1e11;) spin++"
    finding = find(machine, "maze", planted("maze", hang), time_limit=0.3)
    assert (finding.verdict, finding.actual) == (Verdict.TLE, "")
    assert len(finding.input.split()) == 11


def test_a_python_program_is_confirmed_with_its_traceback(machine):
    text = (PROGRAMS / "maze.py").read_text().replace("keys.get((1, 1), 0)", "keys[1, 1]")
    finding = find(machine, "maze", program(text, "a.py"))
    assert (finding.verdict, finding.input) == (Verdict.RE, "1 1 0\n0\n0\n")
    assert "KeyError" in finding.stderr


@pytest.mark.verify
@pytest.mark.parametrize("fault", ["SHORT_ROUTES_ONLY", "RECORDS 499"])
def test_a_fault_that_only_a_long_route_or_a_full_list_shows_is_found(machine, fault):
    """Within the first four rounds, which take a few seconds."""
    tallies = first_batches(machine, builtin("maze"), planted("maze", fault), 40)
    finding = next(tally.failures[0] for tally in tallies if tally.failures)
    assert finding.verdict is Verdict.WA
