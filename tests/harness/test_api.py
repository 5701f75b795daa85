import re
import subprocess
import sys
from pathlib import Path

import pytest

import harness as api
from tests.harness.fuzzing.helpers import PROGRAMS, sum_problem

TEXTBOOK = (PROGRAMS / "maze.py").read_text()
WRONG = TEXTBOOK.replace("keys.get((1, 1), 0)", "0")
THREE_LINES = 'import harness, solver\ndef test_it():\n    harness.check_solver("maze", solver.solve)\n'


def solver(text):
    names = {"__name__": "solver"}
    exec(text, names)
    return names["solve"]


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_it.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_right_function_passes_after_so_many_calls():
    calls, solve = [], solver(TEXTBOOK)
    api.check_solver("maze", lambda text: calls.append(text) or solve(text), examples=40)
    assert len(calls) == 40


def test_a_wrong_function_gets_a_small_counterexample():
    with pytest.raises(api.Counterexample) as caught:
        api.check_solver("maze", solver(WRONG))
    found = caught.value
    assert "+---+" in str(found)
    assert (len(found.input.split()), found.expected, found.actual) == (13, "1\n", "zhuding gudu yisheng\n")


def test_an_exception_is_shown_with_its_input():
    with pytest.raises(api.Counterexample, match=r"(?s)raised ValueError.*Input:\n    [bw]{4}\n"):
        api.check_solver("flip", int)


def test_a_problem_without_a_strategy_uses_its_families(write):
    with pytest.raises(api.Counterexample) as caught:
        api.check_solver(sum_problem(write), lambda text: text.split()[1])
    assert caught.value.input == "2\n1 1\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("maze", len), "must return its output as a str, not int"),
        (("maze", "a.py"), "must be a function"),
        (("mase", str), "maze"),
    ],
)
def test_misuse_is_named(arguments, message):
    with pytest.raises(api.InputError, match=message):
        api.check_solver(*arguments)


@pytest.mark.verify
def test_three_lines_in_pytest_draw_the_counterexample(write, tmp_path):
    write("solver.py", WRONG)
    write("test_it.py", THREE_LINES)
    done = run_pytest(tmp_path)
    assert done.returncode == 1
    assert "solve fails on maze" in done.stdout and "+---+" in done.stdout


def test_a_file_that_hides_a_package_is_named(write, tmp_path):
    path = write("reference.py", "")
    done = subprocess.run(
        [sys.executable, "-c", "import harness; harness.check_solver('maze', str)"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert f"InputError: {path} hides" in done.stderr


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, harness; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"hypothesis", "pydantic", "harness.api"}


def test_the_manual_lists_exactly_the_public_names():
    manual = (Path(__file__).parents[2] / "docs/reference/api.md").read_text()
    assert sorted(re.findall(r"^\| `harness\.(\w+)", manual, re.M)) == sorted(api.__all__)
    assert all(getattr(api, name) for name in api.__all__)
