import json
import re
import shlex
from pathlib import Path

import pytest

HAND_WRITTEN = Path(__file__).parents[1] / "formats" / "hand_written"
"""A problem with tools of its own, such as `harness new` once wrote and users still hold."""


@pytest.mark.verify
def test_a_problem_with_hand_written_tools_keeps_its_cases(harness, needs, tmp_path):
    needs("g++")
    harness("generate", HAND_WRITTEN, "-o", "data")
    suite_hash = json.loads((tmp_path / "data/manifest.json").read_text())["suite_hash"]
    assert suite_hash == "4665425b246aac5cd476613211b20f915fee1ccffa8fa3f51eec9498680c2279"
    assert "Known faults caught: 5 of 5" in harness("strength", HAND_WRITTEN).stdout
    harness("fuzz", HAND_WRITTEN, HAND_WRITTEN / "solutions/wrong_answer/empty_stretch.py", status=1)


@pytest.mark.verify
def test_every_suggested_command_works(harness, write, tmp_path):
    suggested = re.findall(r"^  harness (.*)", harness("new", "my problem").stdout, re.M)
    assert len(suggested) == 5
    settings = tmp_path / "my problem/problem.yaml"
    settings.write_text(settings.read_text().replace("200000", "200"))  # For speed.
    for command in suggested:
        harness(*shlex.split(command), status=1 if command.startswith("fuzz") else 0)
    assert "line 2" in harness("validate", "my problem", write("bad.in", "2\n1\n"), status=1).stdout


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_solution_and_a_description_are_all_that_is_written(harness, write, tmp_path):
    write("add.py", "print(sum(map(int, open(0).read().split()[1:])))\n")
    harness("new", "a: b", "--solution", "add.py", "--input", "n: 1..3; repeat n:;   x: 1..9")
    files = files_in(tmp_path / "a: b")
    assert files.keys() == {"problem.yaml", "solutions/accepted/add.py"} and "\n  repeat n:\n" in files["problem.yaml"]
    assert harness("solve", "./a: b", stdin="2\n4\n5\n").stdout == "9\n"
    assert "above its upper bound 9" in harness("solve", "./a: b", stdin="1\n10\n", status=2).stderr


@pytest.mark.parametrize("first", ["2\n4 5\n", "\ufeff2 \r\n4  5\r\n\r\n"])
def test_cases_are_copied_and_described(harness, write, tmp_path, first):
    write("old/1.in", first)
    write("old/1.out", "9\n")
    write("old/2.in", "3\n1 2 7\n")
    done = harness("new", "p", "--cases", "old")
    assert "inferred" in done.stdout and "put a right solution" in done.stdout and not done.stderr
    assert files_in(tmp_path / "p").keys() == {"problem.yaml", "cases/1.in", "cases/1.ans", "cases/2.in"}
    harness("validate", "./p", "p/cases/1.in", "p/cases/2.in")


def test_a_case_that_the_description_rejects_is_named(harness, write):
    write("old/1.in", "7\n")
    assert "cases/1.in: line 1: n is 7" in harness("new", "p", "--cases", "old", "--input", "n: 1..5").stderr


def test_a_mistake_in_the_description_writes_nothing(harness, tmp_path):
    assert "line 1, column" in harness("new", "p", "--input", "n: 1..", status=2).stderr
    assert not (tmp_path / "p").exists()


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
