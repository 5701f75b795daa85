import hashlib
from dataclasses import replace

import pytest

from harness.judging.tools import Tools
from tests.harness.fuzzing.helpers import AMPLE, builtin, planted, shrink

PASSES = "2 2 0\n0\n0\n"
START_KEY = "1 6 3\n2\n1 3 1 4 2\n1 4 1 5 3\n3\n1 1 2\n1 2 3\n1 6 1\n"
SMALLEST = "1 2 1\n1\n1 1 1 2 1\n1\n1 1 1\n"


def shrunk(machine, fault, text, rules=None, seconds=AMPLE, **options):
    return shrink(machine, rules or builtin("maze").rules, planted("maze", fault), text, seconds=seconds, **options)


def test_an_input_that_passes_gives_nothing(machine):
    assert shrunk(machine, "START_KEYS_IGNORED", PASSES) is None


def test_the_guilty_case_is_cut_out_and_down(machine):
    finding = shrunk(machine, "START_KEYS_IGNORED", PASSES * 7 + START_KEY + PASSES)
    assert (finding.input, finding.expected, finding.notes) == (SMALLEST, "1\n", ())


def test_with_no_time_the_input_stands_and_a_note_says_so(machine):
    finding = shrunk(machine, "START_KEYS_IGNORED", START_KEY, seconds=0)
    assert finding.input == START_KEY
    assert "ran out of time" in finding.notes[0]


def test_it_does_not_end_on_an_input_to_avoid(machine):
    avoid = frozenset({hashlib.sha256(SMALLEST.encode()).hexdigest()})
    finding = shrunk(machine, "START_KEYS_IGNORED", SMALLEST, avoid=avoid)
    assert finding.input != SMALLEST
    assert finding.actual != finding.expected
    assert Tools(builtin("maze").rules, machine).rejection(finding.input) is None


def test_it_does_not_slip_to_another_verdict(machine):
    finding = shrunk(machine, "AFTER_EACH_CASE if (columns > 3) abort(); else time++", START_KEY)
    assert (finding.verdict, finding.input) == ("RE", "1 4 0\n0\n0\n")


def test_a_fault_of_the_first_case_alone_is_not_hidden_by_sharing_files(machine):
    finding = shrunk(machine, "AFTER_EACH_CASE if (number == 1 && count == 3) time++", START_KEY)
    assert finding.input == "1 1 1\n0\n3\n" + "1 1 1\n" * 3


def test_the_generic_cuts_serve_a_problem_without_reductions(machine):
    rules = builtin("maze").rules
    rules = replace(rules, tools={role: tool for role, tool in rules.tools.items() if role != "reduce"})
    assert len(shrunk(machine, "START_KEYS_IGNORED", START_KEY, rules).input.split()) == 13


def test_with_no_validator_only_whole_cases_are_dropped(machine):
    rules = builtin("maze").rules
    rules = replace(rules, validators=(), tools={role: tool for role, tool in rules.tools.items() if role != "reduce"})
    assert shrunk(machine, "START_KEYS_IGNORED", PASSES + START_KEY, rules).input == START_KEY


def test_steps_of_a_hang_get_a_small_part_of_the_time_limit(machine, monkeypatch):
    rules = builtin("maze").rules
    rules = replace(rules, limits=replace(rules.limits, time_seconds=0.5))
    hang = "AFTER_EACH_CASE for (volatile long spin = 0; count && spin < 1e11;) spin++"
    machine.build(solver := planted("maze", hang))
    limits, run = [], machine.runner.run
    monkeypatch.setattr(machine.runner, "run", lambda job: limits.append(job.limits.time_seconds) or run(job))
    finding = shrink(machine, rules, solver, START_KEY)
    assert (finding.verdict, finding.input) == ("TLE", "1 1 1\n0\n1\n1 1 1\n")
    assert limits[0] == limits[-1] == 0.5
    assert max(limits[1:-1]) < 0.1


@pytest.mark.verify
def test_a_slow_starter_is_given_time_for_each_step(machine):
    finding = shrunk(
        machine, "AFTER_EACH_CASE struct timeval nap = {0, 700000}; select(0, 0, 0, 0, &nap); time++", "1 2 0\n0\n0\n"
    )
    assert finding.input == "1 1 0\n0\n0\n"
