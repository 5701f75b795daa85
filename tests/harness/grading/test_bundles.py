from concurrent.futures import Future

import pytest

from harness.formats.load import load_problem
from harness.grading import schedule
from harness.grading.bundles import Bundle, bundle_seconds
from harness.grading.grade import grade
from harness.model.submission import Submission
from harness.programs.program import Program
from harness.suite.choose import open_suite
from harness.support.blob import Blob
from harness.work.executor import Executor
from tests.harness.adding import make_problem, program


class InProcess(Executor):
    """Is scheduled as a cluster of so many slots is, but runs each unit at once."""

    def __init__(self, machine, slots, local=False):
        self.machine, self.slots, self.local, self.sandbox = machine, slots, local, machine.sandbox
        self.bundles = []

    def submit(self, unit):
        if isinstance(unit, Bundle):
            self.bundles.append(unit)
        future = Future()
        future.set_result(unit.run(self.machine))
        return future

    def toolchain_identity(self, language, python_packages=()):
        return language

    def close(self):
        pass


@pytest.fixture
def marks(machine, write, needs):
    needs("gcc")
    problem = load_problem(str(make_problem(write)))
    suite = open_suite(problem, InProcess(machine, 1))

    def marks(executor, faults):
        programs = [Program("c", (("a.c", Blob.of(program(fault).encode())),), "a.c") for fault in faults]
        submissions = [Submission(str(number), "", each) for number, each in enumerate(programs)]
        result = grade(problem, suite, submissions, executor, use_cache=False)
        return [(each.verdict, each.score, [case.verdict for case in each.cases]) for each in result.submissions]

    return marks


FAULTS = ["", "if (a == 3) sum++;", "does not compile", "if (a == 300) return 1;", "if (a) sum = 0;", "sum += 0;"]


@pytest.mark.parametrize(("slots", "seconds"), [(1, 60), (2, 0.004), (2, 0.03), (256, 60)])
def test_bundles_of_any_length_give_the_marks_of_local_cores(marks, machine, monkeypatch, slots, seconds):
    monkeypatch.setattr(schedule, "bundle_seconds", lambda _: seconds)
    expected = marks(InProcess(machine, 2, local=True), FAULTS)
    assert [verdict for verdict, *_ in expected] == ["AC", "WA", "CE", "RE", "WA", "AC"]
    assert marks(InProcess(machine, slots), FAULTS) == expected


def test_quick_programs_share_a_bundle_and_a_lone_one_is_spread(marks, machine, monkeypatch):
    monkeypatch.setattr(schedule, "bundle_seconds", lambda _: 600)
    marks(busy := InProcess(machine, 1), FAULTS)
    assert [len({unit.program for unit in bundle.units}) for bundle in busy.bundles] == [1, 5]
    marks(idle := InProcess(machine, 8), FAULTS[:1])
    assert len(idle.bundles) >= 4


def test_bundles_grow_with_the_busy_slots_within_bounds():
    assert [bundle_seconds(slots) for slots in (1, 25, 256, 10_000)] == [0.5, 0.5, 5.12, 10]
