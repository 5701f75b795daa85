"""Scoring: from the verdicts and checker scores of cases to the marks of groups and submissions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.model.problem import GroupRules
from harness.model.results import CaseResult, GroupResult
from harness.model.verdict import Verdict

_ROUNDING = 1e-5
"""Checkers print about six digits, so a score may pass its maximum by this share."""


def rounded(points: float) -> float:
    """Rounds a mark to enough digits for any gradebook, and few enough that thirds add up to a whole."""
    return round(points, 4)


def overall_verdict(cases: Iterable[CaseResult]) -> Verdict:
    """Returns the verdict of the first failing case, or JE if any case is one."""
    verdicts = [case.verdict for case in cases]
    if Verdict.JE in verdicts:
        return Verdict.JE
    failures = (verdict for verdict in verdicts if verdict not in (Verdict.AC, Verdict.SKIPPED))
    return next(failures, Verdict.SKIPPED if Verdict.SKIPPED in verdicts else Verdict.AC)


def score_groups(
    groups: Sequence[tuple[GroupRules, tuple[CaseResult, ...]]], max_score: float
) -> tuple[tuple[GroupResult, ...], float | None]:
    """Each group's result and the total, scaled so that full marks are `max_score`."""
    groups = [(rules, with_checker_scores(rules, cases)) for rules, cases in groups]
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


def with_checker_scores(rules: GroupRules, cases: tuple[CaseResult, ...]) -> tuple[CaseResult, ...]:
    """Turns a checker's scores into fractions of each case's worth. One that the group forbids is a judge error."""
    if rules.sample:
        return cases
    shared = rules.aggregate == "sum" and rules.checker_scores != "averaged"
    worth = rules.points / len(cases) if shared else rules.points
    results = tuple(_with_checker_score(rules, case, worth) if case.verdict is Verdict.AC else case for case in cases)
    if rules.points and share_of(rules, results) > 1 + _ROUNDING:
        best = max(results, key=lambda case: case.fraction)
        fault = _fault(best, f"scores that pass the {rules.points:g} points of {rules.name}")
        return tuple(fault if case is best else case for case in results)
    return results


def share_of(rules: GroupRules, cases: tuple[CaseResult, ...]) -> float:
    """Returns the share of the group's points that these results earn."""
    fractions = [case.fraction for case in cases]
    if rules.aggregate == "all":
        return min(fractions)
    failed = (index for index, case in enumerate(cases) if rules.stop_at_failure and case.verdict is not Verdict.AC)
    return sum(fractions[: next(failed, None)]) / len(fractions)


def _with_checker_score(rules: GroupRules, case: CaseResult, worth: float) -> CaseResult:
    score = case.checker_score
    if rules.checker_scores == "forbidden":
        scored = score is not None or case.fraction != 1
        return _fault(case, f"a score, but {rules.name} takes none from it") if scored else case
    if score is None:
        return case if rules.checker_scores == "optional" else _fault(case, "no score.txt, which this problem needs")
    fraction = score / worth if worth else 1
    if rules.checker_scores == "optional":
        if score > worth * (1 + _ROUNDING):
            return _fault(case, f"a score of {score:g} for a case worth {worth:g}")
        fraction = 1 if fraction > 1 - _ROUNDING else fraction
    return replace(case, fraction=fraction)


def _fault(case: CaseResult, what: str) -> CaseResult:
    return replace(case, verdict=Verdict.JE, fraction=0, message=f"the checker gave {what}")
