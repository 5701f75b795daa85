"""Custom graders and static validators, which really run."""

import os
import sys

import pytest

from harness.errors import InputError
from tests.harness.export.test_gradescope import submit, unpack
from tests.harness.formats.kattis.parts import CURRENT, RIGHT, cases, wrong_on

# The square of the accepted cases' scores, times its argument.
SQUARE = """import sys
results = [line.split() for line in sys.stdin]
total = sum(float(score) for verdict, score in results if verdict == "AC")
print("AC" if total else results[0][0], total * total * int(sys.argv[1]))
"""
PACKAGE = cases("sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2") | {
    "problem.yaml": "type: scoring\nlimits: {time_limit: 2}",
    "graders/square.py": SQUARE,
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/a/testdata.yaml": "grading: custom\ngrader_flags: 10\nrange: 0 40",
    "data/secret/b/testdata.yaml": "accept_score: 30",
    "submissions/accepted/right.py": RIGHT,
    "submissions/partially_accepted/half.py": wrong_on(2, 5),
}


def test_a_grader_scores_its_group_beside_plain_ones(package, graded):
    results = graded(package(PACKAGE))
    assert {name: [group.score for group in each.groups] for name, each in results.items()} == {
        "right.py": [0, 40, 60],
        "half.py": [0, 10, 30],
    }
    assert [(each.verdict, each.score, each.as_labelled) for each in results.values()] == [
        ("AC", 100, True),
        ("WA", 40, True),
    ]


def test_a_grader_of_the_whole_problem_sees_the_samples_and_may_reject_what_passed(package, graded):
    picky = (
        "import sys\nwords = sys.stdin.read().split()\nprint('WA' if words == ['AC', '1.0', 'AC', '4.0'] else 'AC', 7)"
    )
    files = PACKAGE | {
        "graders/square.py": picky,
        "data/testdata.yaml": "on_reject: continue\ngrading: custom\nrange: 0 10",
        "data/sample/testdata.yaml": "grading: default",
        "data/secret/testdata.yaml": "grading: default",
        "data/secret/a/testdata.yaml": "",
        "data/secret/b/testdata.yaml": "",
    }
    results = [(each.verdict, each.score, each.as_labelled) for each in graded(package(files)).values()]
    assert results == [("WA", 0, False), ("WA", 7, True)]


@pytest.mark.parametrize(
    ("grader", "message"),
    [
        ("print('JE 0')", "printed 'JE 0', not a result"),
        ("print('AC 41')", "the score of secret/a is 41, but its most is 40"),
        ("open('{package}/problem.yaml')", "PermissionError"),
    ],
)
def test_a_graders_fault_is_a_judge_error(package, graded, grader, message):
    result = graded(package({"graders/square.py": grader.format(package=package(PACKAGE))}))["right.py"]
    assert (result.verdict, result.score) == ("JE", None)
    assert message in result.first_failure.message


def test_a_missing_grader_is_named(load):
    with pytest.raises(InputError, match=r"a/testdata\.yaml, line 1: grading: `custom` needs a program in graders/"):
        load({path: text for path, text in PACKAGE.items() if not path.startswith("graders")})


@pytest.mark.verify
def test_only_the_gradescope_bundle_carries_a_grader(package, harness, tmp_path):
    folder = package(PACKAGE)
    assert "a grader" in harness("export", folder, "--format", "kattis", "-o", "out", status=2).stderr
    harness("export", folder, "--format", "gradescope", "-o", "bundle.zip")
    root = unpack(tmp_path / "bundle.zip", tmp_path / "autograder")
    (root / "venv").symlink_to(sys.prefix)
    (root / "cache").symlink_to(os.environ["HARNESS_CACHE"])
    assert submit(root, "a.py", wrong_on(2, 5))[0]["score"] == 40


NO_LOOPS = """import sys
language, entry, feedback, word = sys.argv[1:]
if language == "python3" and word not in open(entry).read():
    sys.exit(42)
open(feedback + "judgemessage.txt", "w").write(f"it uses {word}")
sys.exit(43)
"""
STATIC = cases("secret/a/1", "secret/a/2") | {
    "static_validator/check.py": NO_LOOPS,
    "submissions/accepted/right.py": RIGHT,
    "submissions/wrong_answer/loop.py": f"for _ in 'a': {RIGHT}",
}


@pytest.mark.parametrize(
    ("kind", "group", "score"),
    [
        ("pass-fail", "static_validation_score: pass-fail", 0),
        ("scoring", "static_validation_score: 30\nmax_score: 100\nscore_aggregation: sum", 70),
    ],
)
def test_a_static_validator_judges_the_source(package, graded, kind, group, score):
    files = STATIC | {
        "problem.yaml": f"{CURRENT}type: {kind}\nlimits: {{time_limit: 2}}",
        "data/secret/a/test_group.yaml": f"{group}\nstatic_validator_args: [for]",
    }
    right, loop = graded(package(files)).values()
    assert [(each.verdict, each.score, each.as_labelled) for each in (right, loop)] == [
        ("AC", 100, True),
        ("WA", score, True),
    ]
    assert "it uses for" in loop.notes[0]
