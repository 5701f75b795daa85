import re

import pytest

from harness.formats.kattis.labels import pattern_of
from harness.grading.grade import meets
from tests.harness.formats.kattis.parts import CURRENT, RIGHT, cases
from tests.harness.formats.kattis.results import marked

THREE = cases("sample/1", "secret/easy/1", "secret/hard/1")
SCORED = {
    "problem.yaml": CURRENT + "type: scoring",
    "data/secret/easy/test_group.yaml": "max_score: 30",
    "data/secret/hard/test_group.yaml": "max_score: 70",
}


def assert_label(problem, fitting, unfitting):
    (solution,) = problem.solutions
    for outcomes, fits in [(each, True) for each in fitting] + [(each, False) for each in unfitting]:
        assert meets(marked(problem, outcomes, max_score=7), solution.expectation) == fits, outcomes


@pytest.mark.parametrize(
    ("settings", "folder", "fitting", "unfitting"),
    [
        ("", "accepted", ["AC AC AC"], ["AC AC WA"]),
        ("", "wrong_answer", ["AC WA AC"], ["AC AC AC", "WA TLE SKIPPED", "WA RE AC"]),
        ("", "time_limit_exceeded", ["WA TLE SKIPPED", "OLE OLE OLE"], ["RE TLE SKIPPED"]),
        (CURRENT, "time_limit_exceeded", ["AC TLE SKIPPED"], ["WA TLE SKIPPED"]),
        ("", "run_time_error", ["WA RE TLE", "AC MLE AC"], ["AC WA AC", "RE JE AC"]),
        (CURRENT, "run_time_error", ["AC RE MLE"], ["WA RE AC"]),
        (CURRENT, "rejected", ["WA RE TLE"], ["AC AC AC"]),
        (CURRENT, "brute_force", ["AC RE TLE"], ["AC WA TLE", "AC AC AC"]),
        ("", "memory_limit_exceeded", ["AC MLE AC"], ["AC RE AC"]),
        ("type: scoring", "partially_accepted", ["AC AC WA"], ["AC AC AC", "AC WA WA"]),
    ],
)
def test_what_a_folder_demands(load, settings, folder, fitting, unfitting):
    assert_label(load(THREE | {"problem.yaml": settings, f"submissions/{folder}/a.py": RIGHT}), fitting, unfitting)


@pytest.mark.parametrize("tag", ["RESULTS", "SCORE"])
def test_domjudges_tag_labels_a_solution_in_another_folder(load, tag):
    source = f"# @EXPECTED_{tag}@: CORRECT, WRONG-ANSWER\n" + RIGHT
    assert_label(load(THREE | {"submissions/mixed/a.py": source}), ["AC AC AC", "AC WA RE"], ["AC RE WA"])


@pytest.mark.parametrize(
    ("rules", "fitting", "unfitting"),
    [
        ("wrong_answer: {permitted: [AC, WA, TLE]}", ["AC WA TLE"], ["AC AC TLE"]),
        ("wrong_answer/*: {permitted: [AC, WA, TLE]}", ["AC WA AC"], ["AC WA TLE"]),
        ("'*/{a,b}.py': {secret/easy: {permitted: [AC]}}", ["WA AC WA"], ["AC WA WA"]),
        ("wrong_answer/a.py: {secret/h*: {required: [WA]}}", ["AC AC WA", "AC WA SKIPPED"], ["AC WA AC"]),
        ("wrong_answer/a.py: {score: 30}", ["AC AC WA"], ["AC WA AC"]),
        ("wrong_answer/a.py: {score: [0, 50]}", ["AC AC WA", "AC WA WA"], ["AC WA AC"]),
        ("wrong_answer/a.py: {secret/hard: {score: 70}}", ["AC WA AC"], ["AC AC WA"]),
        ("wrong_answer/a.py: {message: low}", ["AC AC WA:too-low"], ["AC AC WA:high"]),
    ],
)
def test_submissions_yaml(load, rules, fitting, unfitting):
    files = {"submissions/submissions.yaml": rules, "submissions/wrong_answer/a.py": RIGHT}
    assert_label(load(THREE | SCORED | files), fitting, unfitting)


def test_language_and_entry_point(load):
    files = {f"submissions/accepted/{name}": RIGHT for name in ("two/first.py", "two/second.py", "script")}
    rules = (
        "accepted/two: {entrypoint: second.py}\naccepted/script: {language: python3}\naccepted/gone.py: {authors: A}"
    )
    problem = load(THREE | SCORED | files | {"submissions/submissions.yaml": rules})
    programs = [(each.program.language, each.program.entry) for each in problem.solutions]
    assert programs == [("python", "script"), ("python", "second.py")]
    assert problem.warnings == ("submissions/submissions.yaml: accepted/gone.py matches no submission",)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("accepted: {permited: [AC]}", "accepted.permited: ignored: unknown key; did you mean permitted"),
        (
            "accepted: {secret: {requires: [AC]}}",
            "accepted.secret.requires: ignored: unknown key; did you mean required",
        ),
        ("- accepted", "should map globs"),
        ("accepted: {permitted: [OK]}", "'OK' should be 'AC'"),
        (
            "accepted: {secret/medium: {permitted: [AC]}}",
            "secret/medium: ignored: this is neither a known key nor a glob",
        ),
        ("accepted: {secret/easy/1: {score: 3}}", "must be that of a group"),
        ("'accepted/**': {permitted: [AC]}", r"not \*\*"),
        ("'{a,b': {permitted: [AC]}", "do not pair up"),
    ],
)
def test_a_rule_that_cannot_be_checked_is_ignored_with_a_warning(load, rules, message):
    problem = load(THREE | SCORED | {"submissions/submissions.yaml": rules, "submissions/accepted/a.py": RIGHT})
    (warning,) = problem.warnings
    assert re.search(message, warning)
    assert_label(problem, ["AC AC AC"], ["AC AC WA"])


@pytest.mark.parametrize(
    ("folder", "role", "fitting", "unfitting"),
    [
        ("rejected", "upper", ["AC WA TLE"], ["AC WA RE"]),
        ("rejected", "lower", ["AC WA RE"], ["AC WA TLE", "AC AC AC"]),
        ("other", "lower", ["AC AC AC", "AC WA RE"], ["AC AC TLE"]),
    ],
)
def test_a_part_in_the_time_limit_is_a_demand_on_verdicts(load, folder, role, fitting, unfitting):
    rules = f"{folder}/a.py: {{use_for_time_limit: {role}}}"
    files = {"submissions/submissions.yaml": rules, f"submissions/{folder}/a.py": RIGHT}
    assert_label(load(THREE | SCORED | files), fitting, unfitting)


@pytest.mark.parametrize(
    ("glob", "matches"),
    [
        ("a", ["a/b.py", "a/b+c"]),
        ("a*", ["a/b.py", "a/b+c", "ab/c"]),
        ("*.py", []),
        ("{ ab , x }", ["ab/c"]),
        ("*/{b+{c,d},c}", ["a/b+c", "ab/c"]),
    ],
)
def test_globs_match_whole_names_and_what_lies_below(glob, matches):
    assert [path for path in ("a/b.py", "a/b+c", "ab/c") if re.match(pattern_of(glob), path)] == matches


def test_which_solutions_bound_the_time_limit(load):
    names = ("accepted/a", "accepted/slow", "wrong_answer/a", "time_limit_exceeded/a", "rejected/a")
    files = THREE | {f"submissions/{name}.py": RIGHT for name in names}
    assert load(files).timing.bounds == (("accepted/a.py", ""), ("accepted/slow.py", ""))
    opted_out = {"submissions/submissions.yaml": "'*/a.py': {use_for_time_limit: false}"}
    assert load(files | opted_out).timing.bounds == (("accepted/slow.py", ""),)
    rules = """
        accepted: {use_for_time_limit: false}
        accepted/a.py: {use_for_time_limit: lower}
        time_limit_exceeded/*: {sample: {permitted: [AC]}}
    """
    assert load(files | {"problem.yaml": CURRENT, "submissions/submissions.yaml": rules}).timing.bounds == (
        ("accepted/a.py", ""),
        ("time_limit_exceeded/a.py", pattern_of("sample")),
        ("wrong_answer/a.py", ""),
    )
