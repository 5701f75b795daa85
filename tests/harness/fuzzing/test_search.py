"""The order of results does not depend on the workers."""

import time
from dataclasses import dataclass

import pytest

from harness.fuzzing.search import Search
from harness.support.clock import Clock
from harness.work.choose import open_executor
from tests.harness.fuzzing.helpers import AMPLE, builtin, planted

PASSES = "2 2 0\n0\n0\n"


@dataclass(frozen=True)
class Given:
    case: str
    delay: float = 0

    def feed(self, session):
        time.sleep(self.delay)
        session.try_cases([self.case], "a test")


@pytest.fixture
def search(machine):
    with open_executor(3, machine.sandbox) as executor:
        yield Search(executor, builtin("maze").rules, (planted("maze", "SIDE 20"),))


def test_the_lowest_failing_batch_wins_although_it_ends_last(search):
    batches = [Given(PASSES), Given("1 30 0\n0\n0\n", delay=1), Given("1 21 0\n0\n0\n"), Given(PASSES)]
    tally = search.first_failure(iter(batches), Clock(AMPLE), print)
    assert (tally.findings[0].input, search.tried, search.exhausted) == ("1 30 0\n0\n0\n", 2, False)


def test_a_search_is_exhausted_only_if_every_batch_ran_to_its_end(search):
    assert search.first_failure(iter([Given(PASSES)] * 5), Clock(AMPLE), print) is None
    assert (search.tried, search.exhausted) == (5, True)
    assert search.first_failure(iter([Given(PASSES, delay=0.3)]), Clock(0.2), print) is None
    assert (search.tried, search.exhausted) == (5, False)
