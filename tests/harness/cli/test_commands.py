import json
import os
import subprocess
import sys

import pytest

from harness.cli.main import COMMANDS
from harness.cli.main import harness as group
from tests.harness.adding import SETTINGS, TOOLS, make_problem
from tests.seeds import MORE

SAMPLE = "2 1 1\n1\n1 1 2 1 1\n1\n1 1 1\n"


def test_help_imports_nothing_heavy():
    code = "import sys; from harness.cli.main import run; sys.argv[1:] = ['--help']; run(); print(*sys.modules)"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(COMMANDS) <= set(shown.split())
    assert not {"pydantic", "yaml", "hypothesis", "jinja2", "tqdm"} & set(shown.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example(name):
    assert f"harness {name}" in group.get_command(None, name).help


def test_problem_names_are_completed(harness):
    words = {"_HARNESS_COMPLETE": "bash_complete", "COMP_WORDS": "harness grade maze-p", "COMP_CWORD": "2"}
    assert harness(env=words).stdout.split() == ["plain,maze-p4011"]


def test_a_misspelt_command_or_problem_gets_a_suggestion(harness):
    assert "did you mean grade?" in harness("grdae", status=2).stderr
    assert "did you mean flip?" in harness("solve", "flop", status=2).stderr


def test_problems_are_listed_and_shown(harness):
    names = [line.split()[0] for line in harness("problems").stdout.splitlines()[2:]]
    assert names == ["flip", "maze", "maze-hdu5094", "maze-p4011"]
    shown = harness("problems", "flip").stdout
    assert "Impossible" in shown
    assert "{{" not in shown


def test_validate_reports_each_file(harness, write):
    write("clean.in", SAMPLE)
    write("saved.in", SAMPLE.replace("\n", " \r\n").encode("utf-16"))
    write("bad.in", "\n" + SAMPLE.replace("2 1 1\n1\n1 1 1", "2 1 1\n\n1\n1 1 7"))
    clean, saved, bad = harness("validate", "maze", "clean.in", "saved.in", "bad.in", status=1).stdout.splitlines()
    assert clean == "clean.in: valid"
    assert saved == "saved.in: valid; would tidy: UTF-16 encoding, CRLF line ends, trailing blanks"
    assert bad.startswith("bad.in: invalid: line 7: ")
    assert "cannot read gone.in" in harness("validate", "maze", "bad.in", "gone.in", status=2).stderr


def test_solve_takes_more_cases_than_a_legal_file_holds(harness):
    harness("validate", "maze", "-", stdin=SAMPLE * 300, status=1)
    for solver in ("reference", "fast"):
        assert harness("solve", "maze", "--solver", solver, stdin=SAMPLE * 300).stdout == "1\n" * 300


@pytest.mark.parametrize(("last", "line"), [("51 1 0\n0\n0\n", 151), ("1 1 0\nx\n", 152)])
def test_solve_still_refuses_an_illegal_case(harness, last, line):
    assert f"error: stdin: line {line}: " in harness("solve", "maze", stdin=SAMPLE * 30 + last, status=2).stderr


def test_solve_explains_and_draws(harness, tmp_path):
    shown = harness("solve", "maze", "--explain", "--svg", "out.svg", stdin=SAMPLE).stdout
    assert shown.startswith("1\n\n")
    assert "(2,1)" in shown.replace(" ", "")
    assert "<svg" in (tmp_path / "out.svg").read_text()


def test_crosscheck_shows_a_difference(harness, write):
    settings = SETTINGS.replace("tools:\n", "tools:\n  fast_solve: tools.py:fast\n")
    make_problem(write, settings, TOOLS + "def fast(text, params): return solve(text, params)")
    assert "agree on 50 random inputs" in harness("crosscheck", "add", "--random", 50).stdout
    make_problem(write, settings, TOOLS + "def fast(text, params): return solve(text.replace('600', '6'), params)")
    shown = harness("crosscheck", "add", "--random", 0, status=1).stdout
    assert "the reference answers '1100' but the fast solver '506' on:\n500 600" in shown


def test_crosscheck_covers_every_board_of_a_small_variant(harness, write):
    write("small/problem.yaml", "extends: flip\nparameters: {rows: 2, columns: 3}")
    assert harness("crosscheck", "small").stdout == "The solvers agree on all 64 boards\n"


@pytest.mark.verify
@pytest.mark.parametrize(("problem", "claim"), [("flip", "all 65,536 boards"), ("maze", "random inputs")])
def test_the_built_in_solvers_agree(harness, problem, claim):
    assert claim in harness("crosscheck", problem).stdout


@pytest.mark.verify
@pytest.mark.parametrize("problem", ["flip", "maze", pytest.param("maze-hdu5094", marks=MORE), "maze-p4011"])
def test_built_in_problems_hold_together(harness, problem):
    assert "checked by the rules" not in harness("generate", problem, "-o", "data", "--verify-all").stdout
    harness("validate", problem, "data")


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_a_report_on_stdout_has_it_to_itself(harness, write, name):
    make_problem(write)
    done = harness("grade", "add", write("empty.c", ""), "--json", name, status=1)
    assert json.loads(done.stdout)["submissions"][0]["verdict"] == "INVALID"
    assert "1 INVALID" in done.stderr


@pytest.mark.parametrize("more", [(), ("--svg", "-")])
def test_a_closed_pipe_does_not_change_the_exit_status(more):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        command = [sys.executable, "-m", "harness", "solve", "maze", *more]
        done = subprocess.run(command, input=SAMPLE, text=True, stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, "1\n" if more else "")


def test_a_piped_answer_is_not_escaped(harness, write):
    make_problem(write, tools=TOOLS + "def solve(text, params): return 'a\\u200db'")
    assert harness("solve", "add", stdin="1 2").stdout == "a\u200db\n"


def test_crosscheck_claims_only_what_it_compared(harness, write):
    settings = SETTINGS.replace("tools:\n", "tools:\n  fast_solve: tools.py:solve\n")
    make_problem(write, settings, TOOLS + "def random_cases(seed, size, count, params): return ['1 2']")
    assert "agree on 2 random inputs" in harness("crosscheck", "add", "--random", 50).stdout
    settings = settings.replace("tools:\n", "tools:\n  space: tools.py:space\n  enumerate: tools.py:few\n")
    space = "def space(params): return {'count': 9, 'noun': 'pairs', 'whole': True}\n"
    make_problem(write, settings, TOOLS + space + "def few(start, stop, params): return ['1 2']")
    assert "`enumerate` gave 1 input for the 9 from number 0" in harness("crosscheck", "add", status=3).stderr
