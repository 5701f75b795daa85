"""The result does not depend on the workers, and a failure in hand is never lost."""

import pytest

from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.work.choose import open_executor
from tests.harness.fuzzing.helpers import AMPLE, batch_of, builtin, planted

PASSES = "2 2 0\n0\n0\n"


@pytest.fixture
def search(machine):
    rules, targets = builtin("maze").rules, (Target("a.c", planted("maze", "SIDE 20")),)
    with open_executor(3, machine.sandbox) as executor:
        yield lambda batches, seconds=AMPLE: Search(rules, targets, 0, plan=lambda: batches, seconds=seconds).run(
            executor.machine, executor
        )


def test_the_lowest_failing_batch_wins_although_it_ends_last(search):
    result = search(
        [batch_of(PASSES), batch_of("1 30 0\n0\n0\n", delay=1), batch_of("1 21 0\n0\n0\n"), batch_of(PASSES)]
    )
    assert (result.failures[0].input, result.cases_tried, result.covered) == ("1 30 0\n0\n0\n", 2, False)


def test_the_inputs_are_covered_only_if_every_batch_ran_to_its_end(search):
    result = search([batch_of(PASSES)] * 5)
    assert (result.failures, result.cases_tried, result.covered) == ({}, 5, True)
    result = search([batch_of(PASSES), batch_of(PASSES, delay=0.3)], seconds=0.2)
    assert (result.failures, result.cases_tried, result.covered) == ({}, 1, False)


def test_the_first_batch_is_tried_however_little_time_there_is(search):
    assert search([batch_of("1 30 0\n0\n0\n")], seconds=0).failures[0].verdict == "WA"


def test_ctrl_c_while_shrinking_returns_the_smallest_step(machine):
    given = []

    def wrong(text):
        given.append(text)
        if len(given) == 3:
            raise KeyboardInterrupt
        return "wrong"

    start = "7 9 0\n0\n0\n"
    result = Search(builtin("maze").rules, (Target("f", wrong),), AMPLE, plan=lambda: [batch_of(start)]).run(machine)
    assert result.interrupted
    assert result.failures[0].input == given[1] != start
    assert result.failures[0].notes == ("Shrinking was interrupted.",)
