"""The domjudge export, against what DOMjudge's importer reads."""

import json
import zipfile

import pytest
import yaml

from harness.errors import InputError
from tests.harness.export.helpers import contents, doubler, marks, with_checker

SUM = {"data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n", "submissions/accepted/a.py": "print(3)"}


@pytest.fixture
def from_package(write, load, exported):
    def files_of(files):
        for name, content in (SUM | files).items():
            write(f"sum/{name}", content)
        path, notes = exported(load(write("sum/.timelimit", "1.5").parent), "domjudge", "sum.zip", scoring=False)
        return path, contents(path), notes

    return files_of


def test_layout_limits_flags_and_statement(twice, exported):
    source = twice(title='A "$x" <b>', comparison={"absolute_tolerance": 0.5})
    path, notes = exported(source, "domjudge", "twice.zip", scoring=False)
    files = contents(path)
    settings = yaml.safe_load(files["problem.yaml"])
    assert files["domjudge-problem.ini"] == b'name = "A x <b>"\ntimelimit = 1.5\n'
    assert (settings["name"], settings["limits"]) == ('A "$x" <b>', {"memory": 200, "output": 8})
    assert settings["validator_flags"] == "case_sensitive float_absolute_tolerance 0.5"
    inputs = sorted(name for name in files if name.endswith(".in"))
    assert [files[name] for name in inputs] == [case.input.read() for case in source.suite.cases]
    assert all(name.count("/") == 2 for name in inputs) and not any("testdata.yaml" in name for name in files)
    assert b"<h1>A &quot;$x&quot; &lt;b&gt;</h1>" in files["problem.html"] and b"Is 2" in files["problem.html"]
    assert {name.split("/")[1] for name in files if name.startswith("submissions/")} == {
        "accepted",
        "wrong_answer",
        "run_time_error",
    }
    assert "lose their points" in notes


def test_validation_is_one_of_the_exact_words_and_an_interactor_carries_its_flags(from_package, load, executor):
    interactor = """import sys
print(1, 2, flush=True)
if sys.stdin.readline() != "3\\n" or sys.argv[4] != "loud":
    sys.exit(43)
open(sys.argv[3] + "score.txt", "w").write("1")
sys.exit(42)
"""
    settings = "type: scoring\nvalidation: custom interactive score\nvalidator_flags: loud"
    scoring = {"problem.yaml": settings, "data/secret/testdata.yaml": "range: 0 1"}
    path, files, _ = from_package(scoring | {"output_validators/v/v.py": interactor})
    written = yaml.safe_load(files["problem.yaml"])
    assert written["validation"] == "custom interactive" and not {"type", "validator_flags"} & written.keys()
    assert marks(load(path), executor, ['#include <stdio.h>\nint main() { puts("3"); }']) == [("AC", 100, ["AC"])]


@pytest.mark.verify
def test_flags_that_differ_between_groups_go_into_a_checker(from_package, load, executor):
    more = {"data/sample/1.in": "2 2\n", "data/sample/1.ans": "4\n", "problem.yaml": "name: Sum"}
    path, _, _ = from_package(more | {"data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.01"})
    program = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d.001", a + b); }'
    assert marks(load(path), executor, [program]) == [("WA", 0, ["WA", "AC"])]


@pytest.mark.verify
def test_solutions_are_filed_under_their_first_failure_and_folders_are_listed(from_package):
    solutions = {
        "submissions/run_time_error/wrong_first.py": "assert input() == '1 2'",
        "submissions/accepted/two/main.py": "import other",
        "submissions/accepted/two/other.py": "print(sum(map(int, input().split())))",
    }
    path, files, _ = from_package(solutions | {"data/secret/2.in": "0 3\n", "data/secret/2.ans": "3\n"})
    assert "submissions/wrong_answer/wrong_first.py" in files
    assert zipfile.ZipFile(path).getinfo("submissions/accepted/two/").is_dir()
    assert json.loads(files["submissions.json"]) == {"submissions/accepted/two/": {"entry_point": "main.py"}}


@pytest.mark.verify
def test_a_checker_of_several_files_becomes_one(twice, exported, load, executor):
    path, _ = exported(twice(**with_checker("plain-c")), "domjudge", scoring=False)
    assert list(contents(path / "output_validators")) == ["checker/checker.c"]
    assert [each[0] for each in marks(load(path), executor, [doubler(), doubler("n == 3")])] == ["AC", "WA"]


def test_included_files_are_refused(from_package):
    with pytest.raises(InputError, match="include/ files"):
        from_package({"include/default/a.txt": ""})
