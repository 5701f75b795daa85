import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import harness
from harness.running.choose import open_runner
from tests.harness.running.helpers import USERS, Agent, RootWithoutLandlock, give

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def sandbox():
    with closing(open_runner(sandbox=True)) as runner:
        yield runner


@pytest.fixture(scope="session")
def portable():
    with closing(open_runner(sandbox=False)) as runner:
        yield runner


@pytest.fixture(params=["sandbox", "portable"])
def runner(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def stage(needs):
    """A folder that any user can read, with a copy of the package, the agent and the hostile program."""
    needs("gcc")
    with tempfile.TemporaryDirectory(prefix="harness-stage-") as name:
        folder = Path(name)
        shutil.copytree(Path(harness.__file__).parent, folder / "harness")
        shutil.copy(HERE / "agent.py", folder)
        subprocess.run(["gcc", "-w", "-pthread", HERE / "attempt.c", "-o", folder / "attempt"], check=True)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


@pytest.fixture(
    scope="session",
    params=[
        pytest.param(user, id=name, marks=[pytest.mark.verify] * isinstance(user, RootWithoutLandlock))
        for name, user in USERS.items()
    ],
)
def user(request):
    return request.param


@pytest.fixture(scope="session")
def agent(stage, user):
    with closing(Agent(stage, user)) as started:
        yield started


@pytest.fixture
def place(stage, user):
    """A fresh folder that belongs to the user, so that only the sandbox stands in a program's way."""
    folder = Path(tempfile.mkdtemp(dir=stage))
    give(folder, user)
    return folder
