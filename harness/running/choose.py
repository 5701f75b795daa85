"""Which runner this machine gets. Nothing here falls back: the caller decides what an obstacle means."""

import os
import shlex
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Command, Job, Limits
from harness.running.runner import Runner
from harness.support.files import cache_folder


def open_runner(sandbox: bool) -> Runner:
    if not sandbox:
        from harness.running.portable import PortableRunner

        return PortableRunner()
    if obstacle := _kernel_obstacle():
        raise JudgeError(f"programs cannot be isolated here: {obstacle}")
    if confines_by_user():
        from harness.running.sandbox.user_runner import UserRunner

        return UserRunner()
    from harness.running.sandbox.runner import SandboxRunner

    return SandboxRunner()


def confines_by_user() -> bool:
    """Whether the sandbox here is the kind that gives each run a user id, as it is for root without Landlock."""
    from harness.running.sandbox import landlock

    return sys.platform == "linux" and not os.geteuid() and not landlock.version()


def sandbox_obstacle(*private: Path) -> str | None:
    """Returns why this machine cannot isolate programs, or None if it can. It finds out by running one.

    `private` is what programs must not read, besides the cache: the problem and the submissions.
    """
    if obstacle := _kernel_obstacle():
        return obstacle
    if confines_by_user():
        from harness.running.sandbox.users import is_exposed

        if exposed := next(filter(is_exposed, (cache_folder(), *private)), None):
            return (
                f"Landlock is missing, so programs would run as other users, but those can read {exposed}; "
                f"close it with: chmod go= {shlex.quote(str(exposed))}"
            )
    return _trial_obstacle()


@cache
def _trial_obstacle() -> str | None:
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
    if not landlock.version() and not confines_by_user():
        return (
            "Landlock is missing: it needs Linux 5.13 or later, with landlock among the enabled security modules "
            "(root can do without it)"
        )
    return None


def _trial_failure() -> str | None:
    from harness.running.sandbox.toolkit import launcher_program

    try:
        with closing(open_runner(sandbox=True)) as runner:
            run = runner.run(Job(Command((str(launcher_program()),)), Limits(time_seconds=10, memory_mib=64)))
    except JudgeError as error:
        return str(error)
    return None if run.exit_code == 0 else f"a trial program failed in the sandbox: {run.stderr or run.signal!r}"
