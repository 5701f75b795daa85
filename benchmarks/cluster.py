"""What grading costs a Dask scheduler, and so how many slots one scheduler and one harness can feed.

A real scheduler and two workers run on loopback. A process can feed as many slots as the workers spend CPU seconds for
each of its own, less what it spends when idle. Bundles are sized as they are for 2 slots, or for 256. They end by the
clock, so the figures hold only on a quiet machine. Linux only.
"""

import os
import tempfile
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import psutil
from tabulate import tabulate

from benchmarks.rerun import write_problem
from harness.formats.load import load_problem
from harness.grading import schedule
from harness.grading.bundles import bundle_seconds
from harness.grading.grade import grade
from harness.model.problem import Problem
from harness.model.submission import Submission
from harness.suite.answers import AnswerCases
from harness.suite.choose import open_suite
from harness.support.blob import Blob
from harness.work.choose import open_executor
from harness.work.executor import Executor
from tests.harness.work.dask_cluster import Cluster

EMPTY_TASKS, IDLE_SECONDS = 100, 4


def new_class(problem: Problem, size: int) -> list[Submission]:
    """Returns the problem's accepted solutions in C and C++, each changed by a comment so that it is built anew."""
    programs = [each.program for each in problem.solutions if each.name.startswith("accepted/") and ".c" in each.name]
    submissions = []
    for number in range(size):
        program = programs[number % len(programs)]
        files = tuple((name, Blob.of(blob.read() + f"// {uuid.uuid4()}\n".encode())) for name, blob in program.files)
        submissions.append(Submission(str(number), str(number), replace(program, files=files)))
    return submissions


def own_seconds(pid: int) -> float:
    """Returns the CPU time of a process's live threads. `psutil` gives only hundredths of a second."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


class Meter:
    """Measures the CPU seconds of the scheduler, the harness and the workers, less what they spend when idle."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._idle = cluster, [0.0, 0.0, 0.0]
        self._idle = [seconds / IDLE_SECONDS for seconds in self.cost(lambda: time.sleep(IDLE_SECONDS))]

    def cost(self, action: Callable[[], object]) -> list[float]:
        before, started = self._seconds(), time.monotonic()
        action()
        wall = time.monotonic() - started
        return [end - start - idle * wall for start, end, idle in zip(before, self._seconds(), self._idle, strict=True)]

    def _seconds(self) -> list[float]:
        workers = [psutil.Process(worker.pid) for worker in self._cluster.workers]
        family = [each for worker in workers for each in (worker, *worker.children(recursive=True))]
        return [
            own_seconds(self._cluster.scheduler.pid),
            time.process_time(),
            sum(sum(each.cpu_times()[:4]) for each in family),
        ]


def graded_class(problem: Problem, size: int, slots: int, executor: Executor, meter: Meter) -> list[object]:
    suite = open_suite(problem, executor)
    grade(problem, suite, new_class(problem, 2), executor)  # So that the cases have been delivered.
    with (
        patch.object(schedule, "bundle_seconds", lambda _: bundle_seconds(slots)),
        patch.object(executor, "submit", wraps=executor.submit) as submit,
    ):
        scheduler, harness, workers = meter.cost(lambda: grade(problem, suite, new_class(problem, size), executor))
    tasks = submit.call_count
    costs = (workers * 1000 / tasks, scheduler * 1000 / tasks, workers / scheduler, workers / harness)
    return [f"{size} programs on {len(suite.cases)} cases of {problem.name}", slots, tasks, *costs]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARNESS_CACHE"] = f"{scratch}/cache"
        maze, tiny = load_problem("maze"), load_problem(str(write_problem(Path(scratch, "largest-sum"))))
        with open_executor(None, True) as local:
            open_suite(maze, local)
        with Cluster(Path(scratch)) as cluster:
            cluster.add_workers({}, {})
            with open_executor(None, True, cluster.address) as executor:
                meter, empty = Meter(cluster), AnswerCases(tiny.rules, (), False)
                classes = ((tiny, 16, 2), (tiny, 96, 256), (maze, 16, 256))
                rows = [graded_class(*each, executor, meter) for each in classes]
                costs = meter.cost(lambda: [executor.submit(empty).result() for _ in range(EMPTY_TASKS)])
    headers = ["Sized for", "Tasks", "Work a task, ms", "Scheduler a task, ms", "Slots a scheduler", "Slots a harness"]
    print(tabulate(rows, ["Class", *headers], "github", floatfmt=".0f"))
    scheduler, harness = (seconds * 1000 / EMPTY_TASKS for seconds in costs[:2])
    print(f"\nAn empty task costs the scheduler {scheduler:.1f} ms, and the harness {harness:.1f} ms.")


if __name__ == "__main__":
    main()
