import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.harness.fuzzing.helpers import AMPLE, SUM, SUM_WITHOUT_BIG, source, sum_problem


@pytest.fixture
def fuzz(harness, needs, tmp_path):
    """Gives the command's output and its JSON."""
    needs("gcc")

    def run(*arguments, status=1):
        done = harness("fuzz", *arguments, "--shrink-seconds", AMPLE, "--json", "out.json", status=status)
        return done.stdout, json.loads((tmp_path / "out.json").read_text())

    return run


@pytest.mark.verify
def test_a_finding_is_drawn_replayed_by_its_seed_and_saved_for_grading(fuzz, harness, write):
    write("a.c", source("maze", "ENDS_IN_ORDER"))
    text, first = fuzz("maze", "a.c", "--seconds", AMPLE, "-j", 3, "--save", "found")
    assert text.startswith(f"Seed {first['seed']}\n")
    assert "+---+" in text and "Expected" in text
    (failure,) = first["failures"]
    assert (first["format"], first["complete"], failure["program"], failure["verdict"]) == (1, False, "a.c", "WA")
    _, again = fuzz("maze", "a.c", "--seconds", AMPLE, "-j", 1, "--seed", first["seed"])
    assert (again["failures"], again["cases_tried"]) == (first["failures"], first["cases_tried"])
    assert "WA" in harness("grade", "maze", "a.c", "--cases", "found", status=1).stdout


def test_a_correct_program_passes_without_a_claim_of_proof(fuzz, write):
    write("a.c", source("maze"))
    text, result = fuzz("maze", "a.c", "--seconds", 0.5, status=0)
    assert result["cases_tried"] > 0
    assert f"No failure in {result['cases_tried']:,} cases" in text and "not a proof" in text
    assert (result["failures"], result["complete"]) == ([], False)


@pytest.mark.parametrize(
    ("faults", "wrong"), [((), ["b.c"]), pytest.param(("ENDS_IN_ORDER",), ["a.c", "b.c"], marks=pytest.mark.verify)]
)
def test_against_says_which_side_is_wrong(fuzz, write, faults, wrong):
    write("a.c", source("maze", *faults))
    write("b.c", source("maze", "ENDS_IN_ORDER"))
    text, result = fuzz("maze", "a.c", "--against", "b.c", "--seed", 1, "--seconds", AMPLE)
    assert [failure["program"] for failure in result["failures"]] == wrong
    assert ("a.c is right here and b.c is wrong" in text) == (wrong == ["b.c"])


def test_a_compile_error_is_a_failure_with_nothing_to_save(fuzz, write, tmp_path):
    write("a.c", "int main(void) { return missing; }\n")
    text, result = fuzz("maze", "a.c", "--save", "found")
    assert "missing" in text
    assert result["failures"][0]["verdict"] == "CE"
    assert not (tmp_path / "found").exists()


@pytest.mark.verify
def test_sanitize_names_the_line(fuzz, write):
    write("a.c", source("flip", "ROW 4"))
    text, result = fuzz("flip", "a.c", "--sanitize", "--seconds", AMPLE)
    assert result["failures"][0]["sanitizer"]["place"] in text
    assert "stack-buffer-overflow" in text and 'scanf("%s", row)' in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["maze", "a.py", "--sanitize"], "--sanitize needs C or C++ source, not python"),
        (["sum", "a.py", "--exhaustive"], "--exhaustive needs the tool `space`"),
        (["maze", "a.py", "--save", "a.py/found"], "cannot write a.py/found"),
    ],
)
def test_wrong_usage_is_refused_by_name(harness, write, arguments, message):
    write("a.py", SUM)
    sum_problem(write)
    assert message in harness("fuzz", *arguments, status=2).stderr


def test_an_exhaustive_run_proves_a_whole_space_and_no_more(fuzz, write):
    write("small/problem.yaml", "format: 1\nextends: flip\nparameters: {rows: 2, columns: 3}\n")
    write("a.c", source("flip"))
    right = Path(__file__).parents[3] / "cases/flip/solutions/accepted/search.c"
    write("b.c", right.read_text().replace("ROWS = 4", "ROWS = 2").replace("COLUMNS = 4", "COLUMNS = 3"))
    text, result = fuzz("small", "b.c", "--exhaustive", status=0)
    assert text.endswith("correct on all 64 boards\n")
    assert (result["complete"], result["cases_tried"]) == (True, 64)
    text, result = fuzz("flip", "a.c", "--exhaustive", "--seconds", 0.3, status=0)
    assert 0 < result["cases_tried"] < 65_536
    assert f"{result['cases_tried']:,} of 65,536 boards" in text
    assert "correct" not in text
    assert result["complete"] is False


@pytest.mark.verify
def test_an_exhaustive_run_covers_every_board(fuzz, write):
    write("a.c", source("flip"))
    text, result = fuzz("flip", "a.c", "--exhaustive", status=0)
    assert text.endswith("a.c is correct on all 65,536 boards\n")
    assert result["complete"] is True


@pytest.mark.verify
def test_an_exhaustive_run_on_the_maze_states_its_size_and_is_not_complete(fuzz, write):
    write("a.c", source("maze"))
    text, result = fuzz("maze", "a.c", "--exhaustive", status=0)
    assert f"correct on all {result['cases_tried']:,} {result['space']['noun']}" in text
    assert (result["complete"], result["space"]["covered"]) == (False, True)


@pytest.mark.verify
def test_a_problem_with_only_a_family_is_shrunk_under_its_validator(fuzz, write):
    write("a.py", SUM_WITHOUT_BIG)
    _, result = fuzz(sum_problem(write), "a.py", "--seed", 1, "--seconds", AMPLE)
    assert result["failures"][0]["input"] == "1\n70\n"


@pytest.mark.verify
def test_a_checker_decides(fuzz, write):
    write("a.py", SUM.replace("print(", "print(-"))
    problem = sum_problem(write, tools="check: 'tools.py:check'")
    write("sum/tools.py", "def check(text, answer, output, params):\n    return int(output) >= -5\n")
    _, result = fuzz(problem, "a.py", "--seed", 1, "--seconds", AMPLE)
    assert result["failures"][0]["input"] == "1\n6\n"


def test_a_bare_folder_of_cases_is_tried_once_and_says_what_it_lacks(fuzz, write):
    for name, content in {"1.in": "1\n5\n", "1.ans": "5\n", "2.in": "2\n5 80\n", "2.ans": "85\n"}.items():
        write(f"bare/{name}", content)
    write("a.py", SUM_WITHOUT_BIG)
    text, result = fuzz("bare", "a.py", "--seconds", AMPLE)
    assert result["failures"][0]["input"] == "2\n5 80\n"
    assert "needs a solution, or a trusted program" in text


def test_ctrl_c_while_shrinking_keeps_the_finding(needs, write, tmp_path):
    """The program sleeps whenever it fails, so shrinking lasts long enough to be interrupted."""
    needs("gcc")
    write(
        "a.c",
        source("maze", "AFTER_EACH_CASE if (number == 17) time++, usleep(100000)").replace(
            "<sys/time.h>", "<unistd.h>"
        ),
    )
    command = [Path(sys.executable).with_name("harness"), "fuzz", "maze", "a.c", "--seed", "1", "--seconds", str(AMPLE)]
    command += ["--shrink-seconds", str(AMPLE), "--save", "found", "--json", "out.json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        for line in process.stdout:
            if "Looking for a smaller input" in line:
                break
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        text = process.stdout.read()
    result = json.loads((tmp_path / "out.json").read_text())
    assert (process.returncode, result["interrupted"]) == (130, True)
    assert "a.c: WA" in text and "Shrinking was interrupted" in text
    assert [path.read_text() for path in (tmp_path / "found").glob("*.in")] == [result["failures"][0]["input"]]


@pytest.mark.verify
def test_an_interactive_problem_is_searched_and_shrunk(fuzz, write):
    write("echo/gen.py", "import sys\nprint(int(sys.argv[-1]) % 1000)\n")
    write("echo/valid.py", "assert 0 <= int(input()) < 1000\n")
    write(
        "echo/ask.py",
        "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != n)\n",
    )
    tools = "{validate: valid.py, interact: ask.py}"
    write(
        "echo/problem.yaml",
        f"format: 1\ntools: {tools}\ngroups: [{{name: all, families: [{{name: n, generator: gen.py}}]}}]\n",
    )
    write("a.py", "print(int(input()) % 100)\n")
    _, result = fuzz("echo", "a.py", "--seed", 1, "--seconds", AMPLE)
    assert (result["failures"][0]["verdict"], result["failures"][0]["input"]) == ("WA", "100\n")


@pytest.mark.verify
def test_an_interactive_input_is_not_shrunk_to_one_that_nobody_can_pass(harness, write, tmp_path):
    write("echo/cases/1.in", "678\n")
    write("echo/valid.py", "assert 0 <= int(input()) < 1000\n")
    ask = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != n or n < 5)\n"
    write("echo/ask.py", ask)
    write("echo/solutions/accepted/echo.py", "print(input())\n")
    write("echo/problem.yaml", "format: 1\ntools: {validate: valid.py, interact: ask.py}\n")
    write("a.py", "input()\nprint(-1)\n")
    harness("shrink", "echo", "a.py", "echo/cases/1.in", "--shrink-seconds", AMPLE, "--json", "out.json", status=1)
    assert json.loads((tmp_path / "out.json").read_text())["failures"][0]["input"] == "5\n"


@pytest.mark.verify
def test_with_no_validator_the_shortest_generated_input_stands(fuzz, write):
    write("a.py", SUM_WITHOUT_BIG)
    text, result = fuzz(sum_problem(write, validator=False), "a.py", "--seed", 1, "--seconds", AMPLE)
    assert "No case was cut down" in text
    assert result["failures"][0]["input"].startswith("1\n")
