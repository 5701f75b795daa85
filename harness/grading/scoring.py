"""From case verdicts to marks."""

from collections.abc import Iterable, Sequence

from harness.grading.checker_scores import share_of, weighed
from harness.model.problem import GroupRules
from harness.model.results import CaseResult, GroupResult
from harness.model.verdict import Verdict


def rounded(points: float) -> float:
    """Enough digits for any gradebook, and few enough that thirds add up to a whole."""
    return round(points, 4)


def overall_verdict(cases: Iterable[CaseResult]) -> Verdict:
    """That of the first failing case; but a judge error anywhere leaves the whole undecided."""
    verdicts = [case.verdict for case in cases]
    if Verdict.JE in verdicts:
        return Verdict.JE
    failures = (verdict for verdict in verdicts if verdict not in (Verdict.AC, Verdict.SKIPPED))
    return next(failures, Verdict.SKIPPED if Verdict.SKIPPED in verdicts else Verdict.AC)


def score_groups(
    groups: Sequence[tuple[GroupRules, tuple[CaseResult, ...]]], max_score: float
) -> tuple[tuple[GroupResult, ...], float | None]:
    """Each group's result and the total, scaled so that full marks are `max_score`."""
    groups = [(rules, weighed(rules, cases)) for rules, cases in groups]
    all_points = sum(rules.points for rules, _ in groups)
    scale = max_score / all_points if all_points else 0
    undecided = any(case.verdict is Verdict.JE for _, cases in groups for case in cases)
    passed: set[str] = set()
    results, total = [], 0.0
    for rules, cases in groups:
        verdict = overall_verdict(cases)
        eligible = passed.issuperset(rules.requires)
        if eligible and verdict is Verdict.AC:
            passed.add(rules.name)
        score = scale * rules.points * min(share_of(rules, cases), 1) if eligible else 0
        total += score
        shown = None if undecided else rounded(score)
        results.append(GroupResult(rules, verdict, shown, rounded(scale * rules.points), cases))
    return tuple(results), None if undecided else rounded(total)
