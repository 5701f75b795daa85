"""A package's tree of data folders as our groups: pass-fail, or scored by the rules of 2025-09 and its drafts.

A group is flat where that keeps every score the same, since any export can carry those. Otherwise it has a ScoreTree.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from harness.errors import InputError
from harness.formats.kattis.data import Folder
from harness.formats.kattis.graders import FULL_SCORE, LegacyScoring, tree_plan
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import read_tool
from harness.formats.schema import MIN_POINTS
from harness.formats.tree import Tree
from harness.model.problem import CheckerScores, GroupPlan, GroupRules, ScoreTree, SourceCheck

_CURRENT_KEYS = ("max_score", "score_aggregation", "require_pass")
_LEGACY_KEYS = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
_STATIC_VALIDATOR = ("static_validator", "static_validators")


@dataclass(frozen=True)
class Scoring:
    """A package's groups, samples first, with what `Rules` holds about them."""

    groups: tuple[GroupPlan, ...]
    trees: dict[str, ScoreTree] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()


def plan_scoring(tree: Tree, metadata: Metadata, root: Folder) -> Scoring:
    top = {folder.name: folder for folder in root.folders}
    sample, secret = top.get("sample"), top.get("secret")
    if secret is None:
        if sample is None or metadata.scoring:
            raise InputError(f"{root.path} has samples only: a scoring problem needs its cases in data/secret/")
        tree.warn(root.path, "there is no case in secret/, so the samples alone decide")
        return Scoring(
            (GroupPlan(GroupRules("sample", FULL_SCORE, "all", public=True, sample=True), sample.members()),)
        )
    samples = [GroupPlan(GroupRules("sample", 0, "sum", public=True, sample=True), sample.members())] if sample else []
    legacy_use, current_use = _first_use(root, _LEGACY_KEYS), _first_use(root, _CURRENT_KEYS)
    is_legacy = metadata.legacy or bool(legacy_use and not current_use)
    if current_use and (is_legacy or not metadata.scoring):
        lacking = "problem_format_version: 2025-09" if metadata.scoring else "type: scoring"
        tree.warn(current_use[0].path, f"`{current_use[1]}` is ignored, since problem.yaml does not say `{lacking}`")
    elif current_use and legacy_use:
        tree.warn(
            legacy_use[0].path, f"`{legacy_use[1]}` is ignored: it is the legacy format's, unlike `{current_use[1]}`"
        )
    legacy, checks = LegacyScoring(tree, metadata, root), _source_checks(tree, root)
    trees = legacy.trees
    if not metadata.scoring:
        plans = legacy.lenient_groups() or [_whole(secret, FULL_SCORE, "pass-fail", legacy.required_samples)]
        if own := tuple(SourceCheck(check.tool) for name, check in checks.items() if name != "sample"):
            whole = trees.get("secret") or ScoreTree("secret", FULL_SCORE, pass_fail=True)
            trees["secret"] = replace(whole, source_checks=own)
    elif is_legacy:
        if checks:
            raise InputError(f"{root.path}: `static_validation_score` cannot be mixed with legacy scoring")
        plans = legacy.scored_groups()
    else:
        current = _CurrentScoring(tree, secret, checks, is_draft=metadata.file.problem_format_version != "2025-09")
        plans, trees = current.groups(has_samples=bool(sample)), current.trees
    if sample and "sample" in checks:
        trees["sample"] = ScoreTree("sample", 0, source_checks=(checks["sample"],))
    if sum(plan.rules.points for plan in plans) < MIN_POINTS:
        raise InputError(f"{secret.path}: no case can earn any points")
    for plan in plans:
        if plan.rules.name in trees and math.isinf(trees[plan.rules.name].full_marks):
            tree.warn(root.path / plan.rules.name, f"its score has no maximum, so it may pass the {FULL_SCORE} shown")
    return Scoring((*samples, *plans), trees, legacy.ignored_groups)


def _first_use(root: Folder, keys: tuple[str, ...]) -> tuple[Folder, str] | None:
    return next(
        ((folder, key) for folder in root.walk() for key in keys if key in folder.settings.model_fields_set), None
    )


def _source_checks(tree: Tree, root: Folder) -> dict[str, SourceCheck]:
    """Returns the static validator as each folder asks for it, by the folder's name."""
    asking = [folder for folder in root.walk() if folder.settings.static_validation_score is not None]
    if not asking:
        if unused := tree.find(*_STATIC_VALIDATOR):
            tree.warn(unused, "not used, since no test_group.yaml has `static_validation_score`")
        return {}
    if not (tool := read_tool(tree, "static validator", *_STATIC_VALIDATOR)):
        raise asking[0].error("static_validation_score", "this needs a program in static_validator/")
    checks = {}
    for folder in asking:
        score, args = folder.settings.static_validation_score, tuple(folder.settings.static_validator_args)
        checks[folder.name or "secret"] = SourceCheck(
            replace(tool, args=args), 0 if isinstance(score, str) else score or 0
        )
    return checks


def _whole(folder: Folder, points: float, aggregation: str, requires: tuple[str, ...]) -> GroupPlan:
    rules = GroupRules(
        folder.name,
        points,
        "sum" if aggregation == "sum" else "all",
        public=folder.full_feedback,
        requires=requires,
        checker_scores="forbidden" if aggregation == "pass-fail" else "optional",
    )
    return GroupPlan(rules, folder.members())


class _CurrentScoring:
    """Plans secret/ by `max_score`, `score_aggregation` and `require_pass`."""

    def __init__(self, tree: Tree, secret: Folder, checks: dict[str, SourceCheck], is_draft: bool) -> None:
        self.trees: dict[str, ScoreTree] = {}
        self._tree, self._secret, self._checks, self._is_draft = tree, secret, checks, is_draft
        self._chains: dict[str, tuple[str, ...]] = {}
        """For each group so far: itself, and all that it depends on."""

    def groups(self, has_samples: bool) -> list[GroupPlan]:
        secret, self._chains["sample"] = self._secret, ("sample",) if has_samples else ()
        requires, groups = self._required(secret), self._subgroups(secret)
        most = _stated_maximum(secret, FULL_SCORE)
        aggregation = self._aggregation(secret)
        is_pass_fail = all(self._aggregation(group) == "pass-fail" for group in groups)
        if groups and aggregation != "sum" and is_pass_fail and not secret.own_cases and not self._checks_in(secret):
            return [self._merged(groups, most, requires)]
        if not groups or aggregation != "sum" or secret.own_cases or "secret" in self._checks:
            return [self._plan(secret, most, requires)]
        plans = []
        for group, points in self._maxima(secret, groups, most):
            needed = tuple(dict.fromkeys((*requires, *self._required(group))))
            plans.append(self._plan(group, points, needed))
            self._chains[group.name] = (*needed, group.name)
        total = sum(plan.rules.points for plan in plans)
        if total < most - 1e-6 and math.isfinite(most):
            message = f"its groups add up to {total:g} points, not {most:g}; {total:g} counts as full marks"
            self._tree.warn(secret.path, message)
        return plans

    def _plan(self, folder: Folder, most: float, requires: tuple[str, ...]) -> GroupPlan:
        aggregation = self._aggregation(folder)
        if math.isinf(most) and aggregation == "pass-fail":
            raise folder.error("max_score", "a pass-fail group needs a number here")
        if math.isfinite(most) and not self._subgroups(folder) and not self._checks_in(folder):
            return _whole(folder, most, aggregation, requires)
        self.trees[folder.name] = scores = self._score_tree(folder, most, requires=())
        return tree_plan(folder, scores.full_marks, requires, stops=False, public=folder.full_feedback)

    def _merged(self, groups: list[Folder], most: float, requires: tuple[str, ...]) -> GroupPlan:
        """Returns pass-fail groups as one, for a package in which any failure costs everything."""
        if self._aggregation(self._secret) == "min":
            most = min(points for _, points in self._maxima(self._secret, groups, most))
        if math.isinf(most):
            raise self._secret.error("max_score", "pass-fail groups need a number here")
        if any("sample" in group.settings.require_pass for group in groups):
            requires = ("sample",)
        return _whole(self._secret, most, "pass-fail", requires)

    def _score_tree(self, folder: Folder, most: float, requires: tuple[str, ...]) -> ScoreTree:
        aggregation, groups = self._aggregation(folder), self._subgroups(folder)
        subtrees = []
        for group, points in self._maxima(folder, groups, most):
            subtrees.append(self._score_tree(group, points, self._required(group)))
            self._chains[group.name] = (group.name,)
        cases = len(folder.own_cases) if groups else sum(1 for _ in folder.cases())
        checks = tuple(filter(None, [self._checks.get(folder.name)])) if groups else self._checks_in(folder)
        parts = [*(each.full_marks for each in subtrees), *(check.points for check in checks)]
        case_score = most if aggregation == "min" or math.isinf(most) else (most - sum(parts)) / (cases or 1)
        if case_score < 0 and cases:
            raise folder.error("max_score", f"its parts add up to {sum(parts):g} points, more than its own {most:g}")
        parts += [case_score] * cases
        scores: CheckerScores = "required" if math.isinf(most) else "optional"
        return ScoreTree(
            folder.name,
            most if aggregation == "pass-fail" else min(parts) if aggregation == "min" else sum(parts),
            tuple(subtrees),
            "min" if aggregation == "min" else "sum",
            case_score=case_score if math.isfinite(case_score) else 0,
            checker_scores="forbidden" if aggregation == "pass-fail" else scores,
            limit=most,
            requires=requires,
            pass_fail=aggregation == "pass-fail",
            source_checks=checks,
        )

    def _checks_in(self, folder: Folder) -> tuple[SourceCheck, ...]:
        return tuple(self._checks[inner.name] for inner in folder.walk() if inner.name in self._checks)

    def _aggregation(self, folder: Folder) -> str:
        return folder.settings.score_aggregation or ("sum" if folder is self._secret else "pass-fail")

    def _subgroups(self, folder: Folder) -> list[Folder]:
        """Returns the folders that are scored on their own. Only the drafts let them nest, or lie beside cases."""
        if folder is self._secret:
            groups = [inner for inner in folder.folders if inner.yaml]
        else:
            groups = [inner for inner in folder.folders if _first_use(inner, _CURRENT_KEYS)]
        if groups and len(groups) < len(folder.items) and not self._is_draft:
            raise InputError(f"{folder.path} holds both groups, which have a test_group.yaml, and cases outside them")
        return folder.folders if groups else []

    def _maxima(self, folder: Folder, groups: list[Folder], most: float) -> Iterator[tuple[Folder, float]]:
        """Yields each group with its maximum. In the drafts, those that state none share what is left."""
        unstated = [group for group in groups if group.settings.max_score is None]
        total = sum(_stated_maximum(group, 0) for group in groups)
        is_summed = self._aggregation(folder) == "sum"
        for group in groups:
            if math.isinf(most) or (self._aggregation(folder) == "pass-fail" and group in unstated):
                points = _stated_maximum(group, 0 if math.isfinite(most) else most)
            elif self._is_draft:
                share = (most - total) / (len(unstated) + len(folder.own_cases) or 1) if is_summed else most
                points = _stated_maximum(group, share)
            else:
                points = _stated_maximum(group, math.inf)
            if math.isinf(points) and (math.isfinite(most) or self._aggregation(group) == "pass-fail"):
                raise group.error("max_score", f"this group needs a number, as it or {folder.name} has a maximum")
            if is_summed and total > most + 1e-6:
                raise folder.error("max_score", f"its groups add up to {total:g} points, more than its own {most:g}")
            yield group, points

    def _required(self, folder: Folder) -> tuple[str, ...]:
        for name in folder.settings.require_pass:
            if name not in self._chains:
                choices = ", ".join(self._chains)
                raise folder.error("require_pass", f"{name} is not an earlier group; choose from {choices}")
        return tuple(group for name in folder.settings.require_pass for group in self._chains[name])


def _stated_maximum(folder: Folder, default: float) -> float:
    score = folder.settings.max_score
    return default if score is None else math.inf if isinstance(score, str) else score
