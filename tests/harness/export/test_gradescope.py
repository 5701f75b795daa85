"""The bundle's own scripts, under a root of the test's."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.harness.export.helpers import doubler, with_checker
from tests.harness.running.helpers import ON_OLD_KERNEL

SECRET = "987"
SECRET_CASE = {"high/hidden-name.in": f"{SECRET}\n", "high/hidden-name.ans": "Is 1974\n"}


def unpack(bundle, root):
    shutil.unpack_archive(bundle, root / "source")
    (root / "submission").mkdir()
    return root


def run_script(root, name, prefix=()):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HARNESS")}
    environment["AUTOGRADER_ROOT"] = str(root)
    return subprocess.run([*prefix, "bash", root / "source" / name], env=environment, capture_output=True, text=True)


def submit(root, name, content, prefix=()):
    (root / "submission" / name).write_text(content)
    done = run_script(root, "run_autograder", prefix)
    text = (root / "results/results.json").read_text()
    results = json.loads(text)
    assert isinstance(results["score"], int | float) and results["output_format"] == "text"
    assert results["stdout_visibility"] == "hidden"
    assert not any(secret in text for secret in (SECRET, "1974", "hidden-name"))
    return results, done.stderr


@pytest.fixture
def autograder(twice, exported, tmp_path):
    """The tests' own environment and cache stand in for those that the scripts would make."""

    def make(files=None, **changes):
        bundle = exported(twice(files=SECRET_CASE | (files or {}), **changes), "gradescope", "bundle.zip")[0]
        root = unpack(bundle, tmp_path / "autograder")
        (root / "venv").symlink_to(sys.prefix)
        (root / "cache").symlink_to(os.environ["HARNESS_CACHE"])
        return root

    return make


def test_scores_follow_the_autograders_points_and_only_public_failures_are_shown(autograder):
    root = autograder()
    (root / "submission_metadata.json").write_text('{"assignment": {"total_points": "50.0"}}')
    script = root / "source/run_autograder"
    script.write_text(script.read_text().replace("AUTOGRADER_POINTS=", "AUTOGRADER_POINTS=10"))
    echo = doubler("n == 1 || n > 100", 'printf("%d", n), fprintf(stderr, "saw %d", n)')
    results, log = submit(root, "a.c", echo)
    assert (results["score"], results["extra_data"]) == (5, {"verdict": "WA", "needs_review": False})
    assert [(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        ("samples", 0, 0, "failed"),
        ("low", 2, 2, "passed"),
        ("each", 3, 3, "passed"),
        ("high", 0, 5, "failed"),
    ]
    assert "Expected:\nIs 2" in results["tests"][0]["output"]
    assert "high/hidden-name: WA" in log


def test_a_program_can_neither_read_the_cases_nor_write_the_results(autograder):
    root = autograder()
    (root / "submission_metadata.json").write_text('{"assignment": {"total_points": "150.0"}}')  # 50 are manual.
    answer = next(root.glob("source/cases/*/*hidden-name.ans"))
    opened = f'fopen("{answer}", "r") || fopen("{root}/results/results.json", "a")'
    assert submit(root, "a.c", doubler(opened))[0]["score"] == 100


def test_a_compile_error_is_shown_but_cannot_quote_a_case(autograder):
    root = autograder()
    answer = root / "source/cases/4-high/1-a.ans"
    assert answer.read_text() == "Is 200\n"
    results, _ = submit(root, "a.c", f'#include "{answer}"\nint main() {{}}\n')
    assert "1-a.ans" in results["output"] and "Is 200" not in results["output"]
    assert (results["score"], results["extra_data"]["verdict"]) == (0, "CE")


def test_what_is_no_program_is_left_to_the_staff(autograder):
    results, _ = submit(autograder(), "essay.pdf", "%PDF-1.4")
    assert results["extra_data"] == {"verdict": "INVALID", "needs_review": True}
    assert "course staff" in results["output"]


def test_a_failing_checker_is_a_judge_error_whose_words_go_to_the_log(autograder):
    results, log = submit(autograder(**with_checker("function")), "a.c", doubler("n > 100", 'printf("crash")'))
    assert results["extra_data"] == {"verdict": "JE", "needs_review": True}
    assert "ZeroDivisionError" in log and "ZeroDivisionError" not in str(results)


def test_a_damaged_bundle_still_leaves_results(autograder):
    root = autograder()
    next(root.glob("source/cases/*/*.ans")).write_text("edited")
    results, log = submit(root, "a.c", doubler())
    assert "did not finish" in results["output"] and "was changed after the export" in log


@pytest.mark.verify
def test_without_a_sandbox_nothing_runs_unless_the_staff_allow_it(autograder):
    root = autograder()
    with (root / "source/lib/harness/running/choose.py").open("a") as chooser:
        chooser.write('\ndef sandbox_obstacle(*private):\n    return "the kernel has no Landlock"\n')
    results, log = submit(root, "a.c", doubler())
    assert "cannot confine programs, so yours was not run" in results["output"] and "no Landlock" in log
    script = root / "source/run_autograder"
    script.write_text(script.read_text().replace("ALLOW_UNCONFINED=no", "ALLOW_UNCONFINED=yes"))
    results, _ = submit(root, "a.c", doubler())
    assert results["score"] == 100 and "was not confined" in results["output"]


@pytest.mark.verify
@pytest.mark.parametrize("name", ["maze", "flip"])
def test_setup_makes_all_that_the_bundle_needs(load, exported, tmp_path, needs, name):
    needs("gcc", "g++", "javac", "node", "rustc", "go")
    source = load(name)
    root = unpack(exported(source, "gradescope", "bundle.zip")[0], tmp_path / "autograder")
    done = run_script(root, "setup.sh")
    assert done.returncode == 0, done.stderr
    right = next(each.program for each in source.problem.solutions if each.accepted and each.program.language == "c")
    assert submit(root, right.entry, right.source)[0]["score"] == 100


@pytest.mark.verify
def test_the_bundle_keeps_and_installs_what_the_problem_says_of_languages(autograder):
    root = autograder(languages=["python", "kotlin"], python_packages=["numpy"])
    setup = (root / "source/setup.sh").read_text()
    assert "kotlinc:kotlin" in setup and "rustc" not in setup
    assert "\nnumpy==" in (root / "source/requirements.txt").read_text()
    assert submit(root, "a.py", "import numpy\nprint('Is', numpy.int64(input()) * 2)")[0]["score"] == 100
    (root / "submission/a.py").unlink()
    assert "accepts only Python, Kotlin" in submit(root, "a.c", doubler())[0]["output"]


if os.getuid() == 0:

    @pytest.mark.verify
    def test_on_linux_4_14_the_bundle_closes_its_folders_and_grades(twice, exported):
        bundle = exported(twice(**with_checker("function")), "gradescope", "bundle.zip")[0]
        with tempfile.TemporaryDirectory() as name:
            root = unpack(bundle, Path(name))
            root.chmod(0o755)
            (root / "venv").symlink_to(sys.prefix)
            answer = next(root.glob("source/cases/*/*.ans"))
            opened = f'fopen("{answer}", "r") || fopen("{root}/results/results.json", "r")'
            results, log = submit(root, "a.c", doubler(opened), ON_OLD_KERNEL)
        assert results["score"] == 100 and "not confined" not in results["output"], log
