import json

import pytest

from tests.harness.adding import make_problem

CATALOGUE = """
faults:
  - {name: always, hint: h, edits: [{find: "a + b;", replace: "a + b + 1;"}], witness: 1 1}
  - {name: zero, hint: h, edits: [{find: "a + b;", replace: "a ? a + b : -1;"}], witness: 0 7}
  - {name: top, hint: h, edits: [{find: "a + b;", replace: "a % 1000 + b;"}], witness: 1000 7}
  - {name: beyond, hint: h, edits: [{find: "a + b;", replace: "a % 2000 + b;"}], witness: 2000 7}
  - {name: hidden, hint: h, edits: [{find: "int a, b;", replace: "int a, b, c;"}], sanitizer_only: true}
"""


@pytest.fixture
def strength(harness, write, tmp_path, needs):
    needs("gcc")
    make_problem(write)

    def measure(*arguments, status):
        shown = harness("strength", "add", *arguments, "--json", "out.json", status=status).stdout
        return json.loads((tmp_path / "out.json").read_text()), shown

    return measure


@pytest.mark.verify
def test_each_fault_is_placed_and_a_survivor_gets_its_case(strength, write):
    write("add/faults.yaml", CATALOGUE)
    result, shown = strength("--harden", "add/big", status=1)
    assert {each["name"]: (each["status"], each["groups"]) for each in result["faults"]} == {
        "always": ("caught", ["samples", "small", "big"]),
        "zero": ("caught", ["small"]),
        "top": ("survived", []),
        "beyond": ("inapplicable", []),
        "hidden": ("sanitizer-only", []),
    }
    assert (result["survivors"], result["caught_by_one_case"]) == (["top"], ["zero"])
    assert result["idle_cases"] == ["small/2", "small/10", "big/1", "big/2", "big/3"]
    assert result["unreached_bounds"] == ["a = most"]
    assert "Known faults caught: 2 of 3" in shown

    hardened, _ = strength(status=0)
    assert (hardened["caught"], hardened["survivors"], hardened["unreached_bounds"]) == (3, [], [])


@pytest.mark.verify
def test_mutants_are_caught_hardened_or_left_undecided(strength, write, tmp_path):
    (tmp_path / "add/solutions/accepted/add.c").unlink()
    write("add/solutions/accepted/add.py", "a, b = map(int, input().split())\nprint(min(a, 1000) + b)\n")
    result, shown = strength("--mutate", "--harden", "more", "--harden-seconds", 1, status=1)
    fates = {each["name"]: (each["status"], bool(each["saved_as"])) for each in result["mutation"]["mutants"]}
    assert fates["2:20 `+` to `-`"] == ("caught", False)
    assert fates["2:14 `1000` to `500`"] == ("survived", True)
    assert fates["2:14 `1000` to `1001`"] == ("no difference found", False)
    assert "`1000` to `1001`: no difference found" in shown
    saved = next(each["saved_as"] for each in result["mutation"]["mutants"] if each["name"].endswith("`500`"))
    assert int((tmp_path / saved).read_text().split()[0]) > 500


def test_mutants_that_do_not_build_are_not_counted(strength, write):
    write(
        "add/solutions/accepted/add.c",
        '#define TWO 2\n_Static_assert(TWO == 2, "");\nint scanf(), printf(), a, b;\n'
        'int main() { scanf("%d%d", &a, &b); printf("%d", a + b); }',
    )
    mutation = strength("--mutate", status=0)[0]["mutation"]
    statuses = [each["status"] for each in mutation["mutants"]]
    assert "not built" in statuses
    assert mutation["caught"] == mutation["counted"] == len(statuses) - statuses.count("not built") > 0


def test_a_problem_without_faults_is_told_what_to_add(harness, write):
    make_problem(write)
    assert "add a faults.yaml" in harness("strength", "add", status=2).stderr


def test_labelled_solutions_count_beside_the_catalogue(strength, write):
    write("add/solutions/wrong_answer/listed.py", "print(-1)")
    write("add/solutions/wrong_answer/lucky.py", "print(sum(map(int, input().split())) % 1500)")
    write("add/solutions/wrong_answer/broken.py", "print(")
    write("add/faults.yaml", "faults: [{name: negative, hint: h, solution: solutions/wrong_answer/listed.py}]")
    result, _ = strength(status=1)
    assert {each["name"]: each["status"] for each in result["faults"]} == {
        "negative": "caught",
        "wrong_answer/lucky.py": "survived",
        "wrong_answer/broken.py": "not built",
    }
