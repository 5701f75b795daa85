"""Opening the executor that the user asked for: local cores or a cluster."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from harness.work.executor import Executor
from harness.work.machine import Machine


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_executor(
    jobs: int | None, sandbox: bool, cluster: str | None = None, *, can_isolate_here: bool = True
) -> Iterator[Executor]:
    """Yields an executor, and closes it. A cluster's workers isolate programs even where this machine cannot."""
    executor: Executor
    if cluster:
        from harness.work.cluster import ClusterExecutor

        executor = ClusterExecutor(cluster, sandbox, Machine(sandbox and can_isolate_here))
    else:
        from harness.work.local import LocalExecutor

        executor = LocalExecutor(jobs or usable_cores(), sandbox and can_isolate_here)
    with closing(executor):
        yield executor
