"""The sandbox of root without Landlock, from the command line. The guards' own tests run against it too."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from harness.running.sandbox import users
from tests.harness.running.helpers import ON_OLD_KERNEL, Agent, RootWithoutLandlock, shell

SUM = "print(sum(map(int, input().split())))\n"


@pytest.fixture
def public():
    """A folder that any user can enter, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "exposed"),
    [(0o700, 0o644, False), (0o711, 0o600, False), (0o711, 0o644, True), (0o711, 0o602, True), (0o755, 0o600, True)],
)
def test_a_folder_is_exposed_if_anything_in_it_can_be_reached(public, folder_mode, file_mode, exposed):
    (folder := public / "problem").mkdir()
    (answer := folder / "1.ans").touch()
    answer.chmod(file_mode)
    folder.chmod(folder_mode)
    assert users.is_exposed(folder) == exposed
    public.chmod(0o750)
    assert not users.is_exposed(folder)


def test_no_two_leases_have_one_id(monkeypatch):
    monkeypatch.setattr(users, "IDS", range(50_000, 50_040))
    leases = [users.Lease() for _ in range(20)]
    assert len({lease.id for lease in leases}) == 20
    for lease in leases:
        lease.close()


def on_old_kernel(public, *arguments):
    command = [*ON_OLD_KERNEL, Path(sys.executable).with_name("harness"), *arguments]
    environment = os.environ | {"HARNESS_CACHE": str(public / "cache")}
    return subprocess.run(command, env=environment, cwd=public, capture_output=True, text=True)


def make(public, files):
    for name, text in files.items():
        (public / name).parent.mkdir(parents=True, exist_ok=True)
        (public / name).write_text(text)


if os.getuid():

    def test_an_ordinary_user_without_landlock_is_refused(public):
        make(public, {"sum/1.in": "20 22\n", "sum/1.ans": "42\n", "a.py": SUM})
        done = on_old_kernel(public, "grade", "sum", "a.py")
        assert done.returncode == 2
        assert "Landlock is missing" in done.stderr

else:

    @pytest.mark.verify
    def test_grading_waits_until_the_problem_the_class_and_the_cache_are_closed(public):
        peek = f"print(open('{public}/sum/cases/1.ans').read())"
        copy = f"exec(open('{public}/class/right.py').read())"
        numeric = "import numpy\nprint(numpy.array(input().split(), int).sum())"
        make(public, {"sum/cases/1.in": "20 22\n", "sum/cases/1.ans": "42\n"})
        make(public, {"sum/problem.yaml": "python_packages: [numpy]\ntools: {check: 'check.py:check'}\n"})
        make(public, {"sum/check.py": "def check(input, answer, output, params):\n    return output == answer\n"})
        make(public, {"class/right.py": SUM, "class/numeric.py": numeric, "class/peek.py": peek, "class/copy.py": copy})
        (public / "cache").mkdir(mode=0o755)
        for name in ("cache", "sum", "class"):
            for command in (("grade", "sum", "class"), ("similar", "class", "--problem", "sum")):
                done = on_old_kernel(public, *command)
                assert done.returncode == 2
                assert f"{name}; close it with: chmod go= " in done.stderr
            (public / name).chmod(0o700)
        done = on_old_kernel(public, "grade", "sum", "class", "--json", "out.json")
        rows = json.loads((public / "out.json").read_text())["submissions"]
        verdicts = {row["id"]: row["verdict"] for row in rows}
        assert verdicts == {"right.py": "AC", "numeric.py": "AC", "peek.py": "RE", "copy.py": "RE"}, done.stdout

    @pytest.mark.verify
    def test_each_run_has_a_new_user_and_leaves_nothing(stage, public):
        script = 'while read key id rest; do [ $key = Uid: ] && echo $id; done < /proc/self/status; echo x > "$0"'
        with closing(Agent(stage, RootWithoutLandlock(0))) as agent:
            stray = Path("/tmp", f"{public.name}-stray")
            runs = [agent.run("sandbox", shell(script.replace("$0", str(stray)))) for _ in range(4)]
        assert [run.exit_code for run in runs] == [0] * 4
        ids = {int(run.stdout) for run in runs}
        assert len(ids) > 2 and ids <= set(users.IDS)
        assert not stray.exists()

    @pytest.mark.verify
    def test_doctor_names_the_kind_and_finds_every_guard(public, monkeypatch):
        for tool in ("CXX", "JAVAC", "RUSTC", "GO", "NODE", "MCS", "KOTLINC"):
            monkeypatch.setenv(f"HARNESS_{tool}", "absent")
        done = on_old_kernel(public, "doctor")
        assert "Sandbox: on (seccomp, and a separate user id for each run" in done.stdout
        assert done.returncode == 0, done.stdout

    @pytest.mark.verify
    def test_the_runners_own_tests_pass_without_landlock():
        """They cover files, streams, limits and dialogues, and take whichever sandbox their process gets."""
        tests = (Path(__file__).with_name("test_runners.py"), "-k", "not portable and not starved")
        command = [*ON_OLD_KERNEL, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
