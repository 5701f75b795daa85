"""Scoring: from the verdicts and checker scores of cases to the marks of groups and submissions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from harness.errors import JudgeError
from harness.grading.score_trees import ROUNDING, TreeScorer, owner_of
from harness.model.problem import GroupRules, Rules, ScoreTree
from harness.model.results import CaseResult, GroupResult
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.text import excerpt
from harness.work.executor import Executor

Ran = Sequence[tuple[GroupRules, tuple[CaseResult, ...]]]
"""The results of one program's cases, by group."""


def rounded(points: float) -> float:
    """Rounds a mark to enough digits for any gradebook, and few enough that thirds add up to a whole."""
    return round(points, 4)


def overall_verdict(parts: Iterable[CaseResult | GroupResult]) -> Verdict:
    """Returns the verdict of the first failing case or group, or JE if any is one."""
    verdicts = [part.verdict for part in parts]
    if Verdict.JE in verdicts:
        return Verdict.JE
    failures = (verdict for verdict in verdicts if verdict not in (Verdict.AC, Verdict.SKIPPED))
    return next(failures, Verdict.SKIPPED if Verdict.SKIPPED in verdicts else Verdict.AC)


def submission_verdict(groups: Iterable[GroupResult]) -> Verdict:
    return overall_verdict(group for group in groups if not group.ignored)


class Scorer:
    """Scores submissions by a problem's rules. Its graders, if it has any, run through the executor."""

    def __init__(self, rules: Rules, executor: Executor) -> None:
        self._rules = rules
        # Most of a class gives a grader the same input.
        self._run = lru_cache(maxsize=4096)(lambda unit: executor.submit(unit).result())

    def score(self, program: Program, groups: Ran, max_score: float) -> tuple[tuple[GroupResult, ...], float | None]:
        """Returns each group's result and the total, scaled so that full marks are `max_score`."""
        passed: set[str] = set()
        results = []
        for rules, cases in groups:
            eligible = passed.issuperset(rules.requires)
            if tree := self._rules.score_trees.get(rules.name):
                scorer = TreeScorer(self._run, self._rules.tool_limits, program, passed if eligible else set(passed))
                result, passes = self._by_tree(rules, cases, tree, groups, scorer)
            else:
                cases = with_checker_scores(rules, cases)
                points = rules.points * min(share_of(rules, cases), 1)
                result = GroupResult(rules, overall_verdict(cases), None, 0, cases, points)
                passes = result.verdict is Verdict.AC
            if eligible and passes:
                passed.add(rules.name)
            ignored = (result.ignored or rules.name in self._rules.ignored_groups) and result.verdict is not Verdict.JE
            results.append(replace(result, points=result.points if eligible else 0, ignored=ignored))

        all_points = sum(rules.points for rules, _ in groups)
        scale = max_score / all_points if all_points else 0
        undecided = any(result.verdict is Verdict.JE for result in results)
        scaled = tuple(
            replace(
                result,
                score=None if undecided else rounded(scale * result.points),
                max_score=rounded(scale * result.rules.points),
            )
            for result in results
        )
        return scaled, None if undecided else rounded(max(sum(scale * result.points for result in results), 0))

    def _by_tree(
        self, rules: GroupRules, cases: tuple[CaseResult, ...], tree: ScoreTree, groups: Ran, scorer: TreeScorer
    ) -> tuple[GroupResult, bool]:
        """Returns the unscaled result of a group that has a tree, and whether the tree passes."""
        if not rules.sample:
            cases = tuple(_as_scored_in(owner_of(tree, case), case) for case in cases)
        # A tree of the whole problem takes in the samples.
        inner = {each.name for each in tree.walk()} - {rules.name}
        samples = [case for other, held in groups if other.sample and other.name in inner for case in held]
        if Verdict.JE in (overall_verdict(samples), verdict := overall_verdict(cases)):
            return GroupResult(rules, verdict, None, 0, cases), False
        try:
            result = scorer.score(tree, [*samples, *cases])
        except JudgeError as error:
            fault = replace(cases[0], verdict=Verdict.JE, fraction=0, message=excerpt(str(error)))
            return GroupResult(rules, Verdict.JE, None, 0, (fault, *cases[1:])), False
        passes = result.verdict is Verdict.AC
        if math.isinf(tree.full_marks):
            points = result.score if rules.points else 0
        else:
            points = rules.points * result.score / tree.full_marks if tree.full_marks else 0
        pardoned = tree.pass_fail and passes and verdict is not Verdict.AC
        if pardoned or (verdict is Verdict.AC and result.verdict is not Verdict.SKIPPED):
            verdict = result.verdict
        return GroupResult(rules, verdict, None, 0, cases, points, pardoned, tuple(scorer.notes)), passes


def _as_scored_in(tree: ScoreTree, case: CaseResult) -> CaseResult:
    if case.verdict is not Verdict.AC:
        return case
    checked = _with_checker_score(tree, case, tree.case_score)
    # A required score may be any measure, such as a count of queries, which only a grader turns into points.
    return case if tree.checker_scores == "required" and checked.verdict is Verdict.AC else checked


def with_checker_scores(rules: GroupRules, cases: tuple[CaseResult, ...]) -> tuple[CaseResult, ...]:
    """Turns a checker's scores into fractions of each case's worth. One that the group forbids is a judge error."""
    if rules.sample:
        return cases
    shared = rules.aggregate == "sum" and rules.checker_scores != "averaged"
    worth = rules.points / len(cases) if shared else rules.points
    results = tuple(_with_checker_score(rules, case, worth) if case.verdict is Verdict.AC else case for case in cases)
    if rules.points and share_of(rules, results) > 1 + ROUNDING:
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


def _with_checker_score(rules: GroupRules | ScoreTree, case: CaseResult, worth: float) -> CaseResult:
    score = case.checker_score
    if rules.checker_scores == "forbidden":
        scored = score is not None or case.fraction != 1
        return _fault(case, f"a score, but {rules.name} takes none from it") if scored else case
    if score is None:
        return case if rules.checker_scores == "optional" else _fault(case, "no score.txt, which this problem needs")
    fraction = score / worth if worth else 1
    if rules.checker_scores == "optional":
        if score > worth * (1 + ROUNDING):
            return _fault(case, f"a score of {score:g} for a case worth {worth:g}")
        fraction = 1 if fraction > 1 - ROUNDING else fraction
    return replace(case, fraction=fraction)


def _fault(case: CaseResult, what: str) -> CaseResult:
    return replace(case, verdict=Verdict.JE, fraction=0, message=f"the checker gave {what}")
