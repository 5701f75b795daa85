import re
import shlex

import pytest


@pytest.mark.verify
def test_the_template_is_a_whole_problem(harness, needs, tmp_path):
    needs("g++")
    harness("new", "maze")
    assert "13 cases" in harness("generate", "./maze", "-o", "data").stdout
    assert harness("solve", "./maze", "maze/samples/1.in").stdout == "6\n"
    assert "Known faults caught: 3 of 3" in harness("strength", "./maze").stdout


@pytest.mark.verify
def test_every_suggested_command_works(harness, needs, write):
    needs("g++")
    suggested = re.findall(r"^  harness (.*)", harness("new", "my problem").stdout, re.M)
    assert len(suggested) == 5
    for command in suggested:
        harness(*shlex.split(command), status=1 if command.startswith("fuzz") else 0)
    harness("crosscheck", "my problem")
    harness("fuzz", "my problem", "my problem/solutions/accepted/one_pass.cpp", "--seconds", 2)
    harness("validate", "my problem", "my problem/samples/1.in")
    assert "line 2" in harness("validate", "my problem", write("bad.in", "2\n1\n"), status=1).stdout


def test_an_empty_folder_is_filled(harness, tmp_path):
    assert "harness grade .\n" in harness("new", ".").stdout
    assert (tmp_path / "problem.yaml").exists() and not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("existing", "reason"), [("mine/notes.txt", "mine is not empty (it holds notes.txt)"), ("mine", "is not a folder")]
)
def test_existing_work_is_refused(harness, write, tmp_path, existing, reason):
    path = write(existing, "keep")
    assert reason in harness("new", "mine", status=2).stderr
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [path]
