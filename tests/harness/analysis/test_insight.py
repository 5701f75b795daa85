import json

import pytest

from tests.harness.adding import SETTINGS, TOOLS, graded, make_problem, program

CATALOGUE = """
faults:
  - name: narrow
    hint: The sum needs more than a byte.
    edits: [{find: "int sum", replace: "unsigned char sum"}]
    witness: 200 100
  - name: zero
    hint: Zero is a legal number.
    edits: [{find: "a + b;", replace: "a ? a + b : -1;"}]
    witness: 0 7
  - name: thousand
    hint: Mind sums above 1000.
    edits: [{find: "a + b;", replace: "(a + b) % 1000;"}]
    witness: 600 600
  - name: thousand-again
    hint: Another slip with the same effect.
    edits: [{find: "a + b;", replace: "(b + a) % 1000;"}]
    witness: 700 700
"""
SUBMISSIONS = {
    "afresh.py": ("print(sum(map(int, input().split())) % 256)", ["narrow"]),
    "zero.c": (program("if (!a) sum = -1;"), ["zero"]),
    "other-output.c": (program("if (!a) sum = -2;"), []),
    "same-on-the-suite.c": (program("if (!a && !b) sum = -1;"), []),
    "two-faults.c": (program("sum = a ? sum % 256 : -1;"), []),
    "ambiguous.c": (program("sum %= 1000;"), []),
    "right.c": (program(), []),
}


@pytest.fixture(autouse=True)
def _compiler(needs):
    needs("gcc")


def test_only_a_clear_match_is_named(harness, write, tmp_path):
    make_problem(write)
    write("add/faults.yaml", CATALOGUE)
    for name, (source, _) in SUBMISSIONS.items():
        write(f"class/{name}", source)
    result = graded(harness, tmp_path, "add", "class", "--shrink-seconds", 0, status=1)
    assert {each["id"]: each["diagnosis"] for each in result["submissions"]} == {
        name: diagnosis for name, (_, diagnosis) in SUBMISSIONS.items()
    }
    assert all(each["counterexample"] is None for each in result["submissions"])
    shown = harness("grade", "add", "class/zero.c", "--shrink-seconds", 0, status=1).stdout
    assert "behaves like: zero" in shown
    assert "Zero is a legal number." in shown
    write("add/faults.yaml", CATALOGUE.replace("a + b : -1;", "a + b : -2;"))
    result = graded(harness, tmp_path, "add", "class/zero.c", "class/other-output.c", "--shrink-seconds", 0, status=1)
    assert [each["diagnosis"] for each in result["submissions"]] == [[], ["zero"]]


@pytest.mark.parametrize(
    ("likeness", "failures", "diagnosis"),
    [(0.8, 20, ["odd"]), (0.8, 16, ["odd"]), (0.8, 15, []), (1, 19, []), (0.5, 10, ["odd"]), (0.5, 30, ["odd"])],
)
@pytest.mark.verify
def test_a_fault_with_a_likeness_matches_nearly(harness, write, tmp_path, likeness, failures, diagnosis):
    make_problem(write)
    edit = '{find: "a + b;", replace: "a + b + (a < 20);"}'
    write("add/faults.yaml", f"faults: [{{name: odd, hint: Odd., likeness: {likeness}, edits: [{edit}]}}]")
    for number in range(40):
        write(f"data/{number}.in", f"{number} 0\n")
    write("class/near.c", program(f"sum += a < {failures};"))
    write("class/other-outputs.c", program(f"sum += 2 * (a < {failures});"))
    write("class/too-few.c", program("sum += a < 9;"))
    result = graded(harness, tmp_path, "add", "class", "--cases", "data", "--shrink-seconds", 0, status=1)
    assert [each["diagnosis"] for each in result["submissions"]] == [diagnosis, [], []]


def test_a_wrong_answer_gets_a_small_counterexample(harness, write, tmp_path):
    make_problem(write)
    source = write("a.c", program("if (a >= 100) sum = 0;"))
    (result,) = graded(harness, tmp_path, "add", source, "--shrink-seconds", 60, status=1)["submissions"]
    assert result["counterexample"].items() >= {"input": "100 0\n", "expected": "100\n", "actual": "0\n"}.items()


def test_failing_tools_cost_no_marks(harness, write, tmp_path):
    settings = SETTINGS.replace("tools:\n", "tools:\n  split: tools.py:broken\n  join: tools.py:broken\n")
    make_problem(write, settings, TOOLS + "def broken(*_): return 1 / 0\nsolve = broken")
    write("add/faults.yaml", CATALOGUE)
    done = harness("grade", "add", write("a.c", program("if (a == 300) sum++;")), "--json", "-", status=1)
    (result,) = json.loads(done.stdout)["submissions"]
    assert (result["verdict"], result["score"], result["diagnosis"]) == ("WA", 80, [])
    assert "the marks stand, but there are no diagnoses: on the witness of narrow" in done.stderr


FIRST_WORD = """
def check(text, answer, output, params):
    return output.split()[0] == answer.strip() or ("WA", 0, f"{output.split()[0]} is not {answer}")
"""


@pytest.mark.parametrize(
    ("settings", "tail"),
    [
        (SETTINGS.replace("tools:\n", "tools:\n  check: tools.py:check\n"), " by another route"),
        (SETTINGS + "comparison: {absolute_tolerance: 0.01}", ".001"),
    ],
)
def test_a_fault_is_named_though_its_wrong_outputs_differ_as_right_ones_may(harness, write, tmp_path, settings, tail):
    make_problem(write, settings, TOOLS + FIRST_WORD)
    write("add/faults.yaml", CATALOGUE.partition("  - name: zero")[0])
    for name, wrong in {"same.py": "s % 256", "other.py": "min(s, 255)"}.items():
        write(f"class/{name}", f"s = sum(map(int, input().split()))\nprint(str({wrong}) + {tail!r})")
    result = graded(harness, tmp_path, "add", "class", "--shrink-seconds", 0, status=1)
    assert {each["id"]: each["diagnosis"] for each in result["submissions"]} == {"same.py": ["narrow"], "other.py": []}
