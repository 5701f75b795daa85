"""Which runner this machine gets."""

from harness.running.facts import Runner
from harness.running.portable import PortableRunner


def open_runner(sandbox: bool) -> Runner:
    return PortableRunner()


def sandbox_obstacle() -> str | None:
    """Why this machine cannot isolate programs, or None if it can."""
    return None
