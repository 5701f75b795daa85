"""Which runner this machine gets. Nothing here falls back: the caller decides what an obstacle means."""

import os
import sys
from contextlib import closing
from functools import cache

from harness.errors import JudgeError
from harness.running.facts import Command, Job, Limits
from harness.running.runner import Runner


def open_runner(sandbox: bool) -> Runner:
    if not sandbox:
        from harness.running.portable import PortableRunner

        return PortableRunner()
    if obstacle := _kernel_obstacle():
        raise JudgeError(f"programs cannot be isolated here: {obstacle}")
    from harness.running.sandbox.runner import SandboxRunner

    return SandboxRunner()


@cache
def sandbox_obstacle() -> str | None:
    """Why this machine cannot isolate programs, or None if it can. Found by running one."""
    if obstacle := _kernel_obstacle():
        return obstacle
    if _trial_failure() is None:
        return None
    from harness.running.sandbox.toolkit import forget_builds

    forget_builds()  # The cached launcher may be damaged, or built for another system.
    return _trial_failure()


def _kernel_obstacle() -> str | None:
    if sys.platform != "linux":
        return f"the sandbox needs Linux, and this is {sys.platform}"
    from harness.running.sandbox import bpf, landlock

    if os.uname().machine not in bpf.ARCHITECTURES:
        return f"the sandbox needs an x86-64 or AArch64 processor, and this is {os.uname().machine}"
    if not landlock.version():
        return "Landlock is missing: it needs Linux 5.13 or later, with landlock among the enabled security modules"
    return None


def _trial_failure() -> str | None:
    from harness.running.sandbox.toolkit import launcher_program

    try:
        with closing(open_runner(sandbox=True)) as runner:
            run = runner.run(Job(Command((str(launcher_program()),)), Limits(time_seconds=10, memory_mib=64)))
    except JudgeError as error:
        return str(error)
    return None if run.exit_code == 0 else f"a trial program failed in the sandbox: {run.stderr or run.signal!r}"
