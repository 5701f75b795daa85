import io
import json
import zipfile
from datetime import datetime

import pytest

from harness.classroom.lms import Attempt, HandIn
from harness.classroom.problem_files import Wanted, sort_files
from harness.intake.entries import Entry

ONE, TWO = "print(1)\n", "print(2)\n"
C_MAIN = '#include "util.h"\nint main() { return twice(1); }\n'


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def entries(files):
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    return [Entry(tuple(name.split("/")), len(content), lambda c=content: c) for name, content in data.items()]


def sort(*attempts, **wanted):
    history = [Attempt(datetime(2026, 3, day), entries(files)) for day, files in enumerate(attempts, 1)]
    hand_in = HandIn("ann", "ann", history[-1].entries, attempts=history)
    return sort_files(hand_in, {"q1": Wanted(["q1.*"]), "q2": Wanted(["q2.*"])} | wanted, None)


def programs(found):
    return {name: work.program and work.program.source for name, work in found.work.items()}


@pytest.mark.parametrize(
    "files",
    [
        {"q1.py": ONE, "q2.py": TWO},
        {"q1-1.py": ONE, "Q2.PY": TWO},
        {"q1 (1).py": ONE, "q2-1-2.py": TWO},
        {"q1.py.txt": ONE, "q2.py": TWO, "q2.pdf": "%PDF", "README.md": ""},
        {"hw/src/q1.py": ONE, "hw/q2.py": TWO},
        {"hw.zip": zipped({"hw/q1.py": ONE, "hw/q2.py": TWO})},
        {"q1.zip": zipped({"q1.py": ONE, "q2.py": TWO})},
        {"Q1/main.py": ONE, "q2-1.zip": zipped({"main.py": TWO})},
        {"q1.py": ONE, "q1-1.py": ONE, "q2.py": TWO},
    ],
)
def test_each_file_goes_to_its_problem(files):
    found = sort(files)
    assert (programs(found), found.strays) == ({"q1": ONE, "q2": TWO}, [])


@pytest.mark.parametrize("files", [{"q2/main.py": TWO}, {"q2.zip": zipped({"main.py": TWO})}])
def test_a_lone_folder_or_zip_names_its_problem(files):
    assert programs(sort(files)) == {"q2": TWO}


@pytest.mark.parametrize("name", ["homework.py", "q3.py", "q22.py", "myq2.py"])
def test_a_file_that_matches_nothing_is_marked_against_nothing(name):
    found = sort({"q1.py": ONE, name: TWO})
    assert (programs(found), found.strays) == ({"q1": ONE}, [name])


def test_a_folder_that_holds_another_problems_file_names_nothing():
    found = sort({"q2/q1.py": ONE, "q2/scratch.py": TWO})
    assert (programs(found), found.strays) == ({"q1": ONE}, ["q2/scratch.py"])


def test_a_file_that_fits_two_problems_is_marked_against_neither():
    found = sort({"q10.py": ONE}, q1=Wanted(["q1*"]), q2=Wanted(["q10*"]))
    assert programs(found) == {"q1": None, "q2": None}
    assert "fits q1 and q2" in found.work["q1"].invalid_reason


def test_a_name_that_looks_renamed_goes_to_the_problem_that_it_fits_as_it_is():
    found = sort({"ex-1.py": ONE, "ex.py": TWO}, q1=Wanted(["ex-1.*"]), q2=Wanted(["ex.*"]))
    assert programs(found) == {"q1": ONE, "q2": TWO}


@pytest.mark.parametrize("other", ["q1-1.py", "old/q1.py", "Q1.py"])
def test_of_two_versions_the_teacher_chooses(other):
    files = {"q1.py": "def f(): pass\n", other: "def f(): return 2\n"}
    assert "two versions" in sort(files).work["q1"].invalid_reason
    for choice, name in ((other, other), ("q1.py", "q1.py")):
        found = sort(files, q1=Wanted(["q1.*"], [choice]))
        assert (programs(found), found.strays) == ({"q1": files[name]}, [])


def test_a_chosen_file_leaves_the_problem_that_its_name_fits():
    assert programs(sort({"q1.py": TWO}, q2=Wanted(["q2.*"], ["q1.py"]))) == {"q2": TWO}


def test_a_zip_may_be_chosen():
    found = sort({"q1.py": ONE, "rest.zip": zipped({"a.py": TWO})}, q2=Wanted(["q2.*"], ["rest.zip"]))
    assert programs(found) == {"q1": ONE, "q2": TWO}


def test_one_file_may_be_chosen_for_two_problems():
    found = sort({"all.py": ONE}, q1=Wanted(["q1.*"], ["all.py"]), q2=Wanted(["q2.*"], ["all.py"]))
    assert programs(found) == {"q1": ONE, "q2": ONE}


@pytest.mark.parametrize(
    ("files", "first", "second"),
    [
        (
            {"q1.py": "import util\n", "q2.py": "import q1\n", "util-1.py": "import more\nprint(3)\n", "more.py": ONE},
            ["more.py", "q1.py", "util.py"],
            ["more.py", "q1.py", "q2.py", "util.py"],
        ),
        (
            {"q1.c": C_MAIN, "q2.c": "int main() {}\n", "UTIL.H": "int twice(int);\n", "util.c": "int twice(int x) {}"},
            ["q1.c", "util.c", "util.h"],
            ["q2.c"],
        ),
        (
            {
                "q1.c": "int f(int);\nint main() { f(1); }",
                "q2.c": "int f(int x) {}\nint main() {}",
                "a.c": "int f(int x) {}",
            },
            ["a.c", "q1.c"],
            ["q2.c"],
        ),
        (
            {"q1/main.c": C_MAIN, "q1/util.h": "1", "q2/main.c": C_MAIN, "q2/util.h": "2"},
            ["main.c", "util.h"],
            ["main.c", "util.h"],
        ),
        (
            {"Q1.java": "class Q1 { Node n; }", "Q2.java": "class Q2 {} class Node {}", "Node.java": "class Node {}"},
            ["Node.java", "Q1.java"],
            ["Q2.java"],
        ),
        (
            {"q1.zip": zipped({"q1.py": "import util\n"}), "q2.py": TWO, "util.py": ONE},
            ["q1.py", "util.py"],
            ["q2.py"],
        ),
    ],
)
def test_each_program_gets_the_helpers_that_it_uses(files, first, second):
    found = sort(files)
    assert [[name for name, _ in work.program.files] for work in found.work.values()] == [first, second]
    assert all(work.program.entry.lower().startswith((name, "main")) for name, work in found.work.items())
    assert not found.strays


def test_each_problem_comes_from_its_latest_attempt_with_code():
    attempts = ({"q1.py": TWO, "q2.py": TWO}, {"q1.py": ONE}, {"q2.pdf": "%PDF"})
    found = sort(*attempts)
    assert (programs(found), found.time.day) == ({"q1": ONE, "q2": TWO}, 2)
    found = sort(*attempts, q1=Wanted(["q1.*"], attempt=1))
    assert (programs(found), found.time.day) == ({"q1": TWO, "q2": TWO}, 1)


def test_a_notebook_is_code():
    notebook = json.dumps(
        {"cells": [{"cell_type": "code", "source": ["import util\n"]}], "nbformat": 4, "metadata": {}}
    )
    program = sort({"q1.py": ONE}, {"q1.ipynb": notebook, "util.py": TWO}).work["q1"].program
    assert ([name for name, _ in program.files], program.source.strip()) == (["q1.py", "util.py"], "import util")


def test_a_helper_that_came_late_makes_the_work_late():
    found = sort({"q1.py": "import util\n", "util.py": ONE}, {"util.py": TWO})
    assert (dict(found.work["q1"].program.files)["util.py"].text(), found.time.day) == (TWO, 2)


@pytest.mark.parametrize("later", [{"hw.zip": b"broken"}, {"hw.rar": b"Rar!"}])
def test_an_attempt_that_cannot_be_opened_is_not_passed_over(later):
    assert programs(sort({"q1.py": ONE}, later)) == {"q1": None, "q2": None}


@pytest.mark.parametrize(
    ("wanted", "message"),
    [(Wanted(["q1.*"], ["x.py"]), "no file is called x.py"), (Wanted(["q1.*"], attempt=2), "no attempt 2")],
)
def test_a_choice_that_is_not_there_is_refused(wanted, message):
    with pytest.raises(ValueError, match=message):
        sort({"q1.py": ONE}, q1=wanted)
