"""A problem's own solutions: the margin around the time limit, and labels by group."""

import pytest

from harness.grading.margin import margin_of
from harness.model.problem import Expectation, GroupRules, Solution
from harness.model.results import CaseResult, GradeResult, GroupResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.reports.margin import margin_lines
from harness.running.facts import Limits


def margin(*timed):
    """Each solution is a label, a language and its seconds, under a limit of 1 s."""
    solutions, results = [], []
    for number, (label, language, seconds) in enumerate(timed):
        program, name = Program(language, (), "a"), f"s{number}"
        solutions.append(Solution(name, program, Expectation(frozenset({Verdict.AC, label}), frozenset({label}))))
        verdict = Verdict.TLE if seconds > 1 and language == "c" else Verdict.AC
        group = GroupResult(GroupRules("g", 1), verdict, 0, 1, (CaseResult("g/1", verdict, cpu_seconds=seconds),))
        results.append(SubmissionResult(Submission(name, name, program), verdict, 0, (group,)))
    return margin_of(GradeResult("p", "p", 0, "", Limits(1, 64), 1, (), tuple(results)), solutions)


@pytest.mark.parametrize(
    ("right", "slow", "suggested", "words"),
    [
        (0.1, 1.5, 1, "a margin of at least 15x"),
        (0.08, 0.6, 0.2, "Suggested time limit: 0.2 s, in place of 1 s"),
        (0.3, 0.4, None, "--harden"),
        (0.8, 1.5, None, "higher --time-limit"),
    ],
)
def test_the_suggested_limit_is_clear_of_both(right, slow, suggested, words):
    found = margin((Verdict.AC, "c", right), (Verdict.AC, "c", 0.01), (Verdict.TLE, "c", slow), (Verdict.WA, "c", 0.9))
    assert found.suggested_limit == suggested
    assert words in "\n".join(margin_lines(found, 1))


def test_a_languages_factor_is_taken_out():
    found = margin((Verdict.AC, "python", 2.4), (Verdict.AC, "c", 0.5))
    assert (found.slowest_right.solution, found.slowest_right.seconds, found.suggested_limit) == ("s0", 0.8, 2)


@pytest.fixture
def problem(write):
    write("p/solutions/accepted/a.py", "print(input())\n")
    write("p/solutions/wrong_answer/one.py", "print(1)\n")
    write("p/small/1.in", "1\n")
    write("p/large/1.in", "9\n")
    groups = "groups: [{name: small, files: small}, {name: large, files: large}]"
    return lambda expect: write("p/problem.yaml", f"format: 1\n{groups}\nexpect: {expect}\n").parent


def test_labels_by_group_are_checked(harness, problem):
    done = harness("grade", problem("{wrong_answer/one.py: {small: AC, large: [WA, RE]}}"))
    assert "2 of 2 as labelled" in done.stdout
    assert "Slowest right solution" in done.stdout
    done = harness("grade", problem("{wrong_answer/one.py: {large: AC}}"), status=1)
    assert "The group large is labelled AC, but got WA" in done.stdout


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ("{one.py: {small: AC}}", "there is no solution one.py"),
        ("{wrong_answer/one.py: {smal: AC}}", "there is no group smal"),
        ("{wrong_answer/one.py: {small: fine}}", "fine is not a verdict"),
        ("{accepted/a.py: {small: TLE}}", "must pass every group"),
    ],
)
def test_a_bad_label_is_refused(harness, problem, expect, message):
    assert message in harness("grade", problem(expect), status=2).stderr
