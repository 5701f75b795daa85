import gc
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.fork_server import ForkServer

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_configure(config):
    """One fresh cache for the whole run, shared by its workers, so that each program is built once."""
    gc.set_threshold(50_000)  # As the command does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each start of the command would compile it anew.
    if not hasattr(config, "workerinput"):
        cache = tempfile.mkdtemp(prefix="harness-tests-")
        os.environ["HARNESS_CACHE"] = cache
        config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("HARNESS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"no test may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def needs():
    """`needs("g++")` skips the test where that program is missing."""

    def check(*programs):
        for program in programs:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")

    return check


@pytest.fixture(scope="session")
def fork_server():
    with closing(ForkServer()) as server:
        yield server


@pytest.fixture
def harness(tmp_path, fork_server):
    """Runs the real command in the test's folder, and checks its exit status unless `status` is None.

    With `env`, even an empty one, the command starts from nothing, as it does for a user.
    """

    def run(*arguments, status=0, stdin=None, env=None, cwd=tmp_path):
        arguments = list(map(str, arguments))
        if env is None:
            done = fork_server.run(arguments, stdin or "", cwd)
        else:
            done = subprocess.run(
                [Path(sys.executable).with_name("harness"), *arguments],
                input=stdin or "",
                capture_output=True,
                text=True,
                cwd=cwd,
                env=os.environ | env,
                timeout=1800,
            )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    """`write("a/b.in", text)` makes a file in the test's folder."""

    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make


@pytest.fixture(scope="session")
def machine():
    from harness.work.machine import Machine

    machine = Machine(sandbox=sys.platform == "linux")
    yield machine
    machine.close()
