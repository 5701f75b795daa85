import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from harness.model.problem import Timing
from harness.suite import time_limit
from harness.suite.time_limit import Measurement, _revised, inferred_limit, with_time_limit
from harness.work.choose import open_executor
from tests.harness.formats.kattis.parts import CURRENT, LEGACY, MODERN, RIGHT


@pytest.fixture(scope="module")
def executor(machine):
    with open_executor(1, machine.sandbox) as opened:
        yield opened


@pytest.mark.parametrize(
    ("slowest", "multiplier", "resolution", "limit"),
    [(0, 5, 1, 1), (0.2, 5, 1, 1), (0.21, 5, 1, 2), (0.15, 2, 0.1, 0.3), (1.3, 2, 0.25, 2.75)],
)
def test_the_least_multiple_of_the_resolution_that_leaves_the_margin(slowest, multiplier, resolution, limit):
    assert inferred_limit(slowest, Timing(multiplier, resolution, ())) == limit


def test_the_slowest_solution_sets_a_limit_that_then_stays(load, executor):
    slow = "import random, time\nend = 0.2 + random.random() / 10\nwhile time.process_time() < end: pass\n" + RIGHT
    problem = load(
        MODERN
        | {
            "problem.yaml": CURRENT + "limits: {time_resolution: 0.001, time_multipliers: {ac_to_time_limit: 10}}",
            "submissions/accepted/quick.py": RIGHT,
            "submissions/wrong_answer/slow.py": slow,
            "submissions/time_limit_exceeded/never.py": "import time\ntime.sleep(15)",
        }
    )
    first, second = (with_time_limit(problem, executor) for _ in range(2))
    assert 2 <= first.rules.limits.time_seconds == second.rules.limits.time_seconds < 10
    assert first.timing is None and all("the machine was busy" in warning for warning in first.warnings)


def test_solutions_that_cannot_be_timed_are_named(load, executor, monkeypatch):
    monkeypatch.setattr(time_limit, "MEASURING_SECONDS", 0.3)
    broken = {"submissions/accepted/a.py": "def (", "submissions/accepted/b.py": "import time\ntime.sleep(15)"}
    problem = with_time_limit(load(LEGACY | broken), executor)
    assert problem.rules.limits.time_seconds == 10
    assert problem.warnings == (
        "accepted/a.py does not count towards the time limit: it does not build",
        "accepted/b.py does not count towards the time limit: it does not finish within 0.3 s",
        "sum states no time limit and has no solution to infer one from; it is 10 s. "
        "For another, write it in .timelimit",
    )


@pytest.mark.verify
def test_the_limit_is_the_same_in_another_process(harness, package):
    slow = "import random, time\nend = 0.1 + random.random() / 10\nwhile time.process_time() < end: pass\n"
    settings = CURRENT + "limits: {time_resolution: 0.00001}"
    folder = package(MODERN | {"problem.yaml": settings, "submissions/wrong_answer/slow.py": slow})
    assert len({harness("problems", folder, env={"PYTHONHASHSEED": seed}).stdout for seed in "123"}) == 1


@contextmanager
def one_busy_core():
    """Whatever starts meanwhile shares a core with four spinning processes."""
    cores = os.sched_getaffinity(0)
    spin = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: pass"
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        for _ in range(4):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
@pytest.mark.verify
def test_a_limit_from_a_busy_machine_is_not_final(harness, package):
    watch = "import time\nend = time.monotonic() + 2\nwhile time.monotonic() < end: pass\n"
    folder = package(LEGACY | {"submissions/accepted/watch.py": watch + RIGHT})
    with one_busy_core():
        busy = harness("problems", folder, env={})  # Started afresh, so that it is pinned too.
    later = harness("problems", folder)
    first, second = (int(done.stdout.split("Limits: ")[1].split()[0]) for done in (busy, later))
    assert "the machine was busy while accepted/watch.py was timed" in busy.stderr
    assert second >= first  # Not more, since other tests may keep the machine busy still.


def test_a_second_timing_counts_only_if_it_is_clearly_longer():
    starved = Measurement("watch.py", 0.4, wall_seconds=2)
    assert _revised(starved, Measurement("watch.py", 2, wall_seconds=2)).seconds == 2
    assert _revised(starved, Measurement("watch.py", 0.5, wall_seconds=0.5)) == Measurement(
        "watch.py", 0.4, wall_seconds=0.5
    )
