"""A problem's imperfect tools never lose a failure, and a search that tried nothing never passes."""

import json

import pytest

import harness as api
from tests.harness.fuzzing.helpers import AMPLE

DOUBLE = "for _ in range(int(input())): print(int(input()) * 2)\n"
WRONG_FROM_30 = DOUBLE.replace("int(input()) * 2", "min(int(input()), 29) * 2")
TOOLS = """
def validate(text, params):
    count, *items = map(int, text.split())
    if count != len(items) or not items: raise ValueError("bad")
def solve(text, params):
    count, *items = map(int, text.split())
    return "".join(f"{2 * items[n]}\\n" for n in range(count))
def split(text, params): return [f"1\\n{x}\\n" for x in text.split()[1:]]
def join(cases, params): return f"{len(cases)}\\n" + "".join(case.split()[1] + "\\n" for case in cases)
def unguarded(text, params):
    words = text.split()
    if int(words[0]) != len(words) - 1 or int(words[1]) < 0: raise ValueError("bad")
def divides(text, params): validate(text, params), 1 / (int(text.split()[-1]) // 30)
def lax(text, params): list(map(int, text.split()))
def broken(*arguments): raise KeyError("broken tool")
def to_forty(text, params): return ["1\\n40\\n"] if int(text.split()[-1]) > 40 else []
def check(text, answer, output, params):
    assert answer == text
    return int(output) >= int(text) // 2
def nothing(seed, params): return None
"""


@pytest.fixture
def problem(write):
    """Writes a problem with one case, given each role's function in TOOLS, and a wrong program a.py."""

    def make(more="", **roles):
        write("p/t.py", TOOLS)
        write("p/cases/1.in", "1\n50\n")
        write("a.py", WRONG_FROM_30)
        roles = {"validate": "validate", "solve": "solve", **roles}
        tools = ", ".join(f"{role}: 't.py:{name}'" for role, name in roles.items())
        return write("p/problem.yaml", f"format: 1\ntools: {{{tools}}}\n{more}").parent

    return make


@pytest.fixture
def found(harness, tmp_path):
    """Runs a command that must report one failure and save it, and returns the failure's JSON."""

    def run(*arguments):
        harness(*arguments, "--shrink-seconds", AMPLE, "--save", "found", "--json", "out.json", status=1)
        (failure,) = json.loads((tmp_path / "out.json").read_text())["failures"]
        assert [path.read_text() for path in (tmp_path / "found").glob("*.in")] == [failure["input"]]
        return failure

    return run


@pytest.mark.parametrize(
    ("roles", "named"),
    [
        ({"split": "split", "join": "join"}, None),
        ({"validate": "divides"}, "ZeroDivisionError"),
        ({"reduce": "broken"}, "broken tool"),
        ({"split": "broken", "join": "join"}, None),  # Shrinking on the inferred values needs no split.
        ({"explain": "broken"}, None),
    ],
)
@pytest.mark.verify
def test_a_tool_that_fails_on_a_cut_neither_loses_the_failure_nor_stops_the_shrinking(problem, found, roles, named):
    failure = found("shrink", problem(**roles), "a.py", "p/cases/1.in")
    assert failure["input"] == "1\n30\n"
    assert [named in note for note in failure["notes"]] == ([True] if named else [])


def test_a_failure_outlives_a_generator_that_breaks_while_a_shorter_one_is_sought(write, found):
    write("a.py", WRONG_FROM_30)
    write("b.py", DOUBLE)
    write("gen.py", "import sys\nseed = int(sys.argv[-1])\nassert seed != 5\nprint(1)\nprint(50 + seed)\n")
    failure = found("stress", "a.py", "b.py", "--generator", "gen.py", "--seed", 1, "--seconds", AMPLE, "-j", 1)
    assert failure["input"] == "1\n51\n"
    assert "given seed 5, failed" in failure["notes"][0]


@pytest.mark.verify
def test_a_problems_own_reductions_add_to_the_generic_cuts(problem, found):
    assert found("fuzz", problem(reduce="to_forty"), "a.py")["input"] == "1\n30\n"


def test_grade_gives_the_counterexample_and_warns_of_a_validator_that_raises(harness, problem, tmp_path):
    done = harness("grade", problem(validate="unguarded"), "a.py", "--json", "out.json", status=1)
    (graded,) = json.loads((tmp_path / "out.json").read_text())["submissions"]
    assert graded["counterexample"]["input"].startswith("1\n")
    assert "t.py:unguarded failed" in done.stderr and "IndexError" in done.stderr


def test_check_solver_skips_the_cuts_that_a_lax_validator_lets_through_to_the_solver(problem):
    with pytest.raises(api.Counterexample) as caught:
        api.check_solver(problem(validate="lax"), lambda text: str(min(int(text.split()[-1]), 29) * 2))
    assert (caught.value.input, caught.value.expected, caught.value.actual) == ("0\n", "", "0")


@pytest.mark.parametrize("value", ["many", "0", "-3", "null", "[2]"])
def test_a_bad_max_cases_is_named(harness, problem, value):
    folder = problem(f"parameters: {{max_cases: {value}}}\n", split="split", join="join")
    assert "`max_cases` of p is" in harness("fuzz", folder, "a.py", status=2).stderr
    with pytest.raises(api.InputError, match="max_cases"):
        api.check_solver(folder, str)


@pytest.mark.verify
def test_a_bad_max_cases_costs_grade_only_its_counterexample(harness, problem):
    folder = problem("parameters: {max_cases: many}\n", split="split", join="join")
    done = harness("grade", folder, "a.py", status=1)
    assert "WA" in done.stdout and "`max_cases` of p is 'many'" in done.stderr


@pytest.mark.parametrize("command", [["fuzz", "p", "a.py"], ["stress", "a.py", "b.py", "--generator", "gen.py"]])
def test_a_case_is_tried_however_little_time_there_is(harness, problem, write, command):
    problem()
    write("b.py", DOUBLE)
    write("gen.py", "import sys\nprint(1)\nprint(50 + int(sys.argv[-1]))\n")
    assert "a.py: WA" in harness(*command, "--seconds", 1e-6, "--shrink-seconds", 0, status=1).stdout


def test_a_search_that_got_no_input_is_a_judge_error(harness, problem):
    folder = problem("groups: [{name: all, families: [{name: none, generator: 't.py:nothing'}]}]\n")
    (folder / "cases/1.in").unlink()
    (folder / "cases").rmdir()
    assert "no case was tried" in harness("fuzz", folder, "a.py", "--seconds", 0.1, status=3).stderr


@pytest.mark.parametrize("file", ["p/cases/1.in", "copy.txt", "beside.in"])
@pytest.mark.verify
def test_shrink_judges_by_the_stored_answer(write, found, file):
    """The checker needs the best answer, and the accepted solution prints only a good enough one."""
    write("p/t.py", TOOLS)
    write("p/problem.yaml", "format: 1\ntools: {check: 't.py:check'}\n")
    write("p/solutions/accepted/half.py", "print(int(input()) // 2)\n")
    for name in ("p/cases/1.in", "p/cases/1.ans", "copy.txt"):
        write(name, "400\n")
    for name in ("beside.in", "beside.ans"):
        write(name, "600\n")
    write("a.py", "print(1)\n")
    failure = found("shrink", "p", "a.py", file)
    assert (failure["verdict"], failure["expected"]) == ("WA", failure["input"])
