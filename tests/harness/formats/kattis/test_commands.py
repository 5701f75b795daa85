"""Whole packages through the real command."""

import json

from tests.harness.formats.kattis.parts import CURRENT, RIGHT, cases, wrong_on

GRADE = ("--shrink-seconds", 0, "-j", 1, "--json", "result.json")
AT_MOST = "import sys\nassert int(input().split()[0]) <= int(sys.argv[1]), 'too large'\nsys.exit(42)"
CLOSENESS = """
import sys
error = abs(int(input()) - int(open(sys.argv[2]).read()))
if error > {{slack}}:
    sys.exit(43)
if sys.argv[4:]:
    open(sys.argv[3] + "score.txt", "w").write(str(int(sys.argv[4]) - error))
sys.exit(42)
"""
SCORED = cases("secret/a/1", "secret/b/1", "secret/b/2") | {
    "problem.yaml": CURRENT + "type: scoring\nconstants: {slack: 1}",
    "input_validators/at_most.py": AT_MOST,
    "output_validator/closeness.py": CLOSENESS,
    "data/secret/a/test_group.yaml": "max_score: 40\ninput_validator_args: [1]",
    "data/secret/b/test_group.yaml": "max_score: 60\nscore_aggregation: sum\n"
    "input_validator_args: [3]\noutput_validator_args: [30]",
    "submissions/accepted/right.py": RIGHT,
    "submissions/partially_accepted/near.py": "print(int(input().split()[0]) + 1)",
    "submissions/wrong_answer/last.py": wrong_on(3),
    "submissions/submissions.yaml": "wrong_answer/last.py: {score: 70, secret/a: {permitted: [AC]}}",
}


def marks(tmp_path):
    submissions = json.loads((tmp_path / "result.json").read_text())["submissions"]
    return {each["id"]: (each["verdict"], each["score"]) for each in submissions}


def test_a_scoring_package_with_its_own_validators(harness, package, tmp_path):
    harness("grade", package(SCORED), *GRADE)
    assert marks(tmp_path) == {
        "accepted/right.py": ("AC", 100),
        "partially_accepted/near.py": ("AC", 98),
        "wrong_answer/last.py": ("WA", 70),
    }


def test_each_case_is_validated_with_its_own_groups_arguments(harness, package):
    folder = package(SCORED | {"secret/a/1*": ("2 0\n", "2\n")})
    assert "a/1.in: invalid" in harness("validate", folder, folder / "data", status=1).stdout
    refusal = harness("grade", folder, *GRADE, status=2).stderr
    assert "secret/a/1.in" in refusal
    assert "too large" in refusal


def test_included_drivers_and_data_join_a_students_submission(harness, package, write, tmp_path, needs):
    needs("gcc")
    driver = '#include <stdio.h>\nint add(int, int);\nint main() { int a, b; scanf("%d %d", &a, &b);\n'
    folder = package(
        cases("secret/1")
        | {
            ".timelimit": "2",
            "include/c/main.c": driver + 'printf("%d", add(a, b)); }',
            "include/default/answer.txt": "1",
        }
    )
    write("class/function.c", "int add(int a, int b) { return a + b; }")
    write("class/reader.py", "print(open('answer.txt').read())")
    harness("grade", folder, "class", *GRADE)
    assert marks(tmp_path) == {"function.c": ("AC", 100), "reader.py": ("AC", 100)}


def test_an_interactive_package(harness, package, tmp_path):
    interactor = """
import sys
question = open(sys.argv[1]).read()
print(question, end="", flush=True)
sys.exit(42 if sys.stdin.readline().split() == question.split()[:1] else 43)
"""
    files = {
        "problem.yaml": "validation: custom interactive",
        "data/secret/1.in": "5 0\n",
        "output_validators/ask.py": interactor,
        "submissions/accepted/a.py": RIGHT,
        "submissions/wrong_answer/a.py": "print(0, flush=True)\ninput(), input()",
        "submissions/run_time_error/a.py": "1 / 0",
    }
    assert "| actual" not in harness("grade", package(files), *GRADE).stdout
    assert sorted(verdict for verdict, _ in marks(tmp_path).values()) == ["AC", "RE", "WA"]


def test_a_bare_folder(harness, package, write, tmp_path):
    write("a.py", wrong_on(2))
    harness("grade", package(cases("1", "2", "3", "4")) / "data", "a.py", *GRADE, status=1)
    assert marks(tmp_path) == {"a.py": ("WA", 75)}


def test_an_included_driver_is_not_mutated(harness, package):
    files = {".timelimit": "2", "include/python3/main.py": "import right", "submissions/accepted/right.py": RIGHT}
    assert "that is a driver" in harness("strength", package(cases("secret/1") | files), "--mutate", status=2).stderr


def test_strength_counts_every_label_that_must_lose_points(harness, package, tmp_path):
    more = {
        "submissions/partially_accepted/lucky.py": RIGHT + "\n# Right on all of this data.",
        "submissions/other/scored.py": wrong_on(2),
        "submissions/submissions.yaml": "other/scored.py: {score: [0, 99]}",
    }
    harness("strength", package(SCORED | more), "--json", "result.json", status=1)
    faults = json.loads((tmp_path / "result.json").read_text())["faults"]
    assert {each["name"]: each["cases"] for each in faults} == {
        "partially_accepted/lucky.py": [],
        "partially_accepted/near.py": ["secret/b/1", "secret/b/2"],
        "other/scored.py": ["secret/b/1"],
        "wrong_answer/last.py": ["secret/b/2"],
    }


def test_crosscheck_compares_the_accepted_solutions(harness, package):
    assert "needs two solvers" in harness("crosscheck", package(SCORED), status=2).stderr
    close = {"submissions/accepted/z.py": SCORED["submissions/partially_accepted/near.py"]}
    assert "agree on 3 inputs" in harness("crosscheck", package(SCORED | close)).stdout
    far = {"submissions/accepted/z.py": "print(99)"}
    assert "the solution accepted/z.py '99'" in harness("crosscheck", package(SCORED | far), status=1).stdout
