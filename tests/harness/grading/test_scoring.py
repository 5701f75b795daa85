import pytest

from harness.grading.scoring import Scorer, overall_verdict
from harness.model.problem import GroupRules, Rules
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.running.facts import Limits


def score_groups(groups, max_score):
    return Scorer(Rules("sum", Limits(1, 64)), executor=None).score(None, groups, max_score)


def cases(*fractions):
    return tuple(CaseResult("case", Verdict.AC if fraction else Verdict.WA, fraction) for fraction in fractions)


@pytest.mark.parametrize(
    ("verdicts", "expected"), [("AC AC", "AC"), ("AC RE WA", "RE"), ("TLE SKIPPED WA", "TLE"), ("WA JE", "JE")]
)
def test_the_first_failure_decides_unless_the_judge_failed(verdicts, expected):
    assert overall_verdict(CaseResult("case", Verdict(each)) for each in verdicts.split()) == expected


@pytest.mark.parametrize(
    ("aggregate", "fractions", "score"),
    [("all", (1, 1), 100), ("all", (1, 0), 0), ("all", (1, 0.5), 50), ("sum", (1, 0, 0, 0), 25), ("sum", (1, 0.5), 75)],
)
def test_a_group_takes_its_least_or_its_mean(aggregate, fractions, score):
    assert score_groups([(GroupRules("a", 7, aggregate), cases(*fractions))], 100)[1] == score


def test_thirds_add_up_to_full_marks():
    assert score_groups([(GroupRules(name, 100 / 3), cases(1)) for name in "abc"], 10)[1] == 10


def test_an_unmet_requirement_costs_the_group_and_those_after_it():
    groups = [
        (GroupRules("a", 10), cases(0)),
        (GroupRules("b", 20, requires=("a",)), cases(1)),
        (GroupRules("c", 30, requires=("b",)), cases(1)),
        (GroupRules("d", 40), cases(1)),
    ]
    assert [group.score for group in score_groups(groups, 100)[0]] == [0, 0, 0, 40]
