"""What grading costs a Dask scheduler, and so how many slots one scheduler and one harness can feed.

A real scheduler and two workers run on loopback. A process can feed as many slots as the workers spend CPU seconds for
each of its own. Bundles are sized as they are for 2 slots, or for 256. They end by the clock, so the figures hold only
on a quiet machine. Linux only.

A class is too few tasks to tell the scheduler's cost from what it spends when idle. So its tasks are sent again,
with their real contents and results but no work, and all that the scheduler spends meanwhile is counted.
"""

import math
import os
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import psutil
from tabulate import tabulate

from benchmarks.echo import Echo
from benchmarks.rerun import write_problem
from harness.formats.load import load_problem
from harness.grading import schedule
from harness.grading.bundles import bundle_seconds
from harness.grading.grade import grade
from harness.model.problem import Problem
from harness.model.submission import Submission
from harness.suite.choose import open_suite
from harness.support.blob import Blob
from harness.work.choose import open_executor
from harness.work.executor import Executor, Unit
from tests.harness.work.dask_cluster import Cluster

TIMED_TASKS = 100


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


def cost(cluster: Cluster, action: Callable[[], object]) -> list[float]:
    """Returns the CPU seconds that the scheduler, the harness and the workers spend during an action."""

    def seconds() -> list[float]:
        workers = [psutil.Process(worker.pid) for worker in cluster.workers]
        family = [each for worker in workers for each in (worker, *worker.children(recursive=True))]
        return [own_seconds(cluster.scheduler.pid), time.process_time(), sum(sum(p.cpu_times()[:4]) for p in family)]

    before = seconds()
    action()
    return [end - start for start, end in zip(before, seconds(), strict=True)]


def scheduler_seconds(cluster: Cluster, executor: Executor, echoes: list[Echo]) -> float:
    """Returns the scheduler's mean cost of these tasks, sent one at a time so that they share no message."""
    repeated = echoes * math.ceil(TIMED_TASKS / len(echoes))
    return cost(cluster, lambda: [executor.submit(each).result() for each in repeated])[0] / len(repeated)


def graded_class(problem: Problem, size: int, slots: int, executor: Executor, cluster: Cluster) -> list[object]:
    suite = open_suite(problem, executor)
    grade(problem, suite, new_class(problem, 2), executor)  # So that the cases have been delivered.
    sent, submit = [], executor.submit

    def recorded(unit: Unit[object]) -> Future[object]:
        sent.append((unit, future := submit(unit)))
        return future

    with (
        patch.object(schedule, "bundle_seconds", lambda _: bundle_seconds(slots)),
        patch.object(executor, "submit", recorded),
    ):
        _, harness, workers = cost(cluster, lambda: grade(problem, suite, new_class(problem, size), executor))
    scheduler = scheduler_seconds(cluster, executor, [Echo(unit, future.result()) for unit, future in sent])
    work = workers / len(sent)
    costs = (work * 1000, scheduler * 1000, work / scheduler, workers / harness)
    return [f"{size} programs on {len(suite.cases)} cases of {problem.name}", slots, len(sent), *costs]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARNESS_CACHE"] = f"{scratch}/cache"
        maze, tiny = load_problem("maze"), load_problem(str(write_problem(Path(scratch, "largest-sum"))))
        with open_executor(None, True) as local:
            open_suite(maze, local)
        with Cluster(Path(scratch)) as cluster:
            cluster.add_workers({}, {})
            with open_executor(None, True, cluster.address) as executor:
                classes = ((tiny, 16, 2), (tiny, 96, 256), (maze, 16, 256))
                rows = [graded_class(*each, executor, cluster) for each in classes]
                empty = scheduler_seconds(cluster, executor, [Echo(None, None)])
    headers = ["Sized for", "Tasks", "Work a task, ms", "Scheduler a task, ms", "Slots a scheduler", "Slots a harness"]
    print(tabulate(rows, ["Class", *headers], "github", floatfmt=".0f"))
    print(f"\nAn empty task costs the scheduler {empty * 1000:.1f} ms.")


if __name__ == "__main__":
    main()
