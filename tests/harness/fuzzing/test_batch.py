"""A correct program is never reported, and the problem's own faults are not the program's."""

from collections import Counter
from dataclasses import replace

import pytest

from harness.errors import JudgeError
from harness.fuzzing.batch import TryBatch
from harness.fuzzing.search import Search
from harness.fuzzing.target import Inconclusive, Target
from harness.inputs.streams import Input
from harness.judging.calling import ProgramTool
from tests.harness.fuzzing.helpers import AMPLE, PROGRAMS, batch_of, builtin, first_batches, planted, program, shrink

CLEARS_35_MB = "AFTER_EACH_CASE static char big[35 << 20]; memset(big, number, sizeof big); time += big[rows] != big[0]"
SMALLEST = "1 1 0\n0\n0\n"


def open_maze(side, colours):
    """The goal is sealed, so a search visits every state."""
    walls = f"2\n{side} {side} {side} {side - 1} 0\n{side} {side} {side - 1} {side} 0\n"
    return f"{side} {side} {colours}\n{walls}{colours}\n" + "".join(f"3 {c + 1} {c + 1}\n" for c in range(colours))


def with_time_limit(seconds):
    rules = builtin("maze").rules
    return replace(rules, limits=replace(rules.limits, time_seconds=seconds))


def tally_of(machine, rules, solver, cases, seconds=AMPLE):
    return TryBatch(rules, (Target("a", solver),), batch_of(*cases), seconds).run(machine)


@pytest.mark.parametrize(
    "habit",
    [
        "AFTER_EACH_CASE if (number > 20) abort()",
        "AFTER_EACH_CASE if (number > 20) time = 7",
        pytest.param(CLEARS_35_MB, marks=pytest.mark.verify),
    ],
)
def test_a_program_that_suits_only_legal_files_passes(machine, habit):
    tallies = list(first_batches(machine, builtin("maze"), planted("maze", habit), 2))
    assert sum(tally.tried for tally in tallies) > 200
    assert not any(tally.failures or tally.inconclusive for tally in tallies)


@pytest.mark.parametrize(("side", "colours"), [(50, 10), (35, 6)], ids=["beyond the plain solver", "within its reach"])
def test_a_textbook_search_over_the_limit_is_slow_and_not_wrong(machine, side, colours):
    solver = program((PROGRAMS / "maze.py").read_text(), "a.py")
    tally = tally_of(machine, with_time_limit(0.03), solver, [open_maze(side, colours)])
    assert (tally.failures, tally.inconclusive) == ({}, Counter({(0, Inconclusive.SLOW): 1}))


def test_a_hang_is_found_in_a_file_that_is_too_hard_to_time_as_a_whole(machine):
    hang = "AFTER_EACH_CASE for (volatile long spin = 0; rows == 1 && spin < 1e11;) spin++"
    tally = tally_of(machine, with_time_limit(0.2), planted("maze", hang), [open_maze(11, 10), SMALLEST])
    assert (tally.failures[0].verdict, tally.failures[0].input) == ("TLE", SMALLEST)


def test_a_batch_with_no_time_left_is_cut_short_and_counts_nothing(machine):
    tally = tally_of(machine, builtin("maze").rules, planted("maze"), [SMALLEST], seconds=0)
    assert (tally.tried, tally.cut_short) == (0, True)


def test_a_flaky_program_is_reported_as_such(machine):
    coin = "AFTER_EACH_CASE struct timeval now; gettimeofday(&now, 0); time += now.tv_usec % 2"
    findings = (shrink(machine, builtin("maze").rules, planted("maze", coin), SMALLEST, seconds=5) for _ in range(40))
    assert any(finding and not finding.repeats for finding in findings)


def test_a_wrong_fast_solver_is_the_judges_error(machine):
    rules = builtin("maze").rules
    rules = replace(rules, tools={**rules.tools, "fast_solve": ProgramTool(planted("maze", "START_IS_GOAL_MISSED"))})
    with pytest.raises(JudgeError, match="the reference answers '0' but the fast solver 'zhuding gudu yisheng'"):
        tally_of(machine, rules, planted("maze"), [SMALLEST])


def test_a_wrong_stored_answer_is_the_judges_error(machine):
    search = Search(builtin("maze").rules, (Target("a", planted("maze")),), AMPLE, Input(SMALLEST, answer="5\n"))
    with pytest.raises(JudgeError, match=r"the reference answers '0' but the .* '5'"):
        search.run(machine)


def test_an_illegal_input_is_never_a_finding(machine):
    with pytest.raises(JudgeError, match="validator rejects a test's input: line 1"):
        tally_of(machine, builtin("maze").rules, planted("maze"), ["1 51 0\n0\n0\n"])
