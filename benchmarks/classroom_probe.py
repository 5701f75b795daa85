"""`harness grade` up to the marks, logging the CPU seconds of every compiler and program that it runs.

    python -m benchmarks.classroom_probe LOG grade ...

Diagnosis and shrinking are left out, since benchmarks.classroom times them apart. Workers are forked, so they log too.
"""

import os
import sys

from harness.__main__ import main
from harness.analysis import insight
from harness.running.facts import Job, Run
from harness.running.sandbox.runner import SandboxRunner


def log_runs(path: str) -> None:
    log, run = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), SandboxRunner.run

    def logged(runner: SandboxRunner, job: Job) -> Run:
        facts = run(runner, job)
        os.write(log, f"{facts.cpu_seconds}\n".encode())
        return facts

    SandboxRunner.run = logged  # type: ignore[method-assign, assignment]


if __name__ == "__main__":
    log_runs(sys.argv.pop(1))
    insight.with_insight = lambda result, *_, **__: result
    main()
