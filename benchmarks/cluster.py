"""What one task costs on a loopback Dask cluster, and so how many workers one scheduler and one harness can feed."""

import os
import tempfile
import time
from pathlib import Path

import psutil
from tabulate import tabulate

from harness.formats.load import load_problem
from harness.grading.grade import grade, own_submissions
from harness.suite.answers import AnswerCases
from harness.suite.choose import open_suite
from harness.work.choose import open_executor
from tests.harness.work.dask_cluster import Cluster

TASKS = 500


def measure(address: str | None, processes: dict[str, psutil.Process]) -> dict[str, float]:
    """In milliseconds."""
    problem = load_problem("maze")
    submissions = [each for each in own_submissions(problem) if each.id.startswith("accepted/") and ".c" in each.id]
    empty = AnswerCases(problem.rules, (), False)
    with open_executor(2, True, address) as executor:
        suite = open_suite(problem, executor)
        grade(problem, suite, submissions, executor)  # So that builds and deliveries are behind us.

        started = time.perf_counter()
        graded = grade(problem, suite, submissions, executor, use_cache=False)
        figures = {"Grading the maze's accepted C and C++ solutions": (time.perf_counter() - started) * 1000}
        run_seconds = sum(case.wall_seconds or 0 for each in graded.submissions for case in each.cases)
        figures["Their run time for one group, which is one task"] = (
            run_seconds * 1000 / (len(submissions) * len(suite.groups))
        )

        cpu = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
        started = time.perf_counter()
        for _ in range(TASKS):
            executor.submit(empty).result()
        figures["An empty task, there and back"] = (time.perf_counter() - started) * 1000 / TASKS
        for name, process in processes.items():
            figures[f"Its CPU time in the {name}"] = (sum(process.cpu_times()[:2]) - cpu[name]) * 1000 / TASKS
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARNESS_CACHE"] = f"{scratch}/cache"
        local = measure(None, {"harness": psutil.Process()})
        with Cluster(Path(scratch)) as cluster:
            cluster.add_workers({}, {})
            remote = measure(
                cluster.address, {"harness": psutil.Process(), "scheduler": psutil.Process(cluster.scheduler.pid)}
            )
    rows = [(name, local.get(name), figure) for name, figure in remote.items()]
    print(tabulate(rows, ["ms", "Two local cores", "Two Dask workers"], "github", floatfmt=".1f"))
    busiest = max(figure for name, figure in remote.items() if name.startswith("Its CPU"))
    task = remote["Their run time for one group, which is one task"]
    print(
        f"\nAt most {1000 / busiest:.0f} tasks a second, which keeps {task / busiest:.0f} slots busy with such tasks."
    )


if __name__ == "__main__":
    main()
