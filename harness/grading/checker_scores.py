"""From a checker's absolute scores to fractions of a case's worth, which only the case's group knows."""

from dataclasses import replace

from harness.model.problem import GroupRules
from harness.model.results import CaseResult
from harness.model.verdict import Verdict

_ROUNDING = 1e-5
"""Checkers print about six digits, so a score may pass its maximum by this share."""


def weighed(rules: GroupRules, cases: tuple[CaseResult, ...]) -> tuple[CaseResult, ...]:
    """A score that the group's rules forbid makes its case a judge error."""
    if rules.sample:
        return cases
    shared = rules.aggregate == "sum" and rules.checker_scores != "averaged"
    worth = rules.points / len(cases) if shared else rules.points
    results = tuple(_weigh(rules, case, worth) if case.verdict is Verdict.AC else case for case in cases)
    if rules.points and share_of(rules, results) > 1 + _ROUNDING:
        best = max(results, key=lambda case: case.fraction)
        fault = _fault(best, f"scores that pass the {rules.points:g} points of {rules.name}")
        return tuple(fault if case is best else case for case in results)
    return results


def share_of(rules: GroupRules, cases: tuple[CaseResult, ...]) -> float:
    """Of the group's points."""
    fractions = [case.fraction for case in cases]
    if rules.aggregate == "all":
        return min(fractions)
    failed = (index for index, case in enumerate(cases) if rules.stop_at_failure and case.verdict is not Verdict.AC)
    return sum(fractions[: next(failed, None)]) / len(fractions)


def _weigh(rules: GroupRules, case: CaseResult, worth: float) -> CaseResult:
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
