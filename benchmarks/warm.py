"""Cases a second for Python programs forked from a warm interpreter, beside starting each afresh. Both are confined."""

import os
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tabulate import tabulate

from harness.programs.program import Program
from harness.running.facts import Job, Limits
from harness.running.runner import Runner
from harness.support.blob import Blob
from harness.work.machine import Machine

ROUNDS, RUNS = 5, 30
TARGET = 4
MAZE = Path(__file__).parent.parent / "cases" / "maze"


def main() -> None:
    solution = min((MAZE / "solutions" / "accepted").glob("*.py"))
    programs = {
        "one line, no imports": ("print(sum(map(int, input().split())))", b"20 22\n"),
        "imports collections, heapq and re": ("import collections, heapq, re\nprint(input())", b"42\n"),
        "a maze solution on its sample": (solution.read_text(), min((MAZE / "samples").glob("*.in")).read_bytes()),
    }
    with tempfile.TemporaryDirectory() as cache, closing(Machine(sandbox=True)) as machine:
        os.environ["HARNESS_CACHE"] = cache
        rows = [(name, *compare(machine, source, stdin), TARGET) for name, (source, stdin) in programs.items()]
    headers = ("Program", "Afresh, cases/s", "Warm, cases/s", "Ratio", "Target")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=("", ".0f", ".0f", ".1f")))


def compare(machine: Machine, source: str, stdin: bytes) -> tuple[float, float, float]:
    executable = machine.build(Program("python", (("main.py", Blob.of(source.encode())),), "main.py")).executable
    assert executable
    jobs = [executable.job(Limits(10, 256), stdin, warm=warm) for warm in (False, True)]
    answer = machine.runner.run(jobs[0]).stdout
    rounds = [[rate(machine.runner, job, answer) for job in jobs] for _ in range(ROUNDS)]
    afresh, warm = map(statistics.median, zip(*rounds, strict=True))
    return afresh, warm, warm / afresh


def rate(runner: Runner, job: Job, answer: bytes) -> float:
    start = time.perf_counter()
    for _ in range(RUNS):
        run = runner.run(job)
        assert (run.exit_code, run.stdout) == (0, answer), run
    return RUNS / (time.perf_counter() - start)


if __name__ == "__main__":
    main()
