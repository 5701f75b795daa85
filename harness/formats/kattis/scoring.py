"""A package's tree of data folders as our flat groups.

It covers pass-fail problems, the scoring rules of 2025-09, and the legacy default grader, whose tree is flattened
only where that keeps every score the same.
"""

import math
from dataclasses import dataclass

from harness.errors import InputError
from harness.formats.kattis.data import Folder
from harness.formats.kattis.metadata import Metadata
from harness.formats.schema import MAX_POINTS, MIN_POINTS
from harness.formats.tree import Tree
from harness.model.problem import Aggregate, GroupPlan, GroupRules
from harness.support.text import did_you_mean

FULL_SCORE = 100
_CURRENT_KEYS = ("max_score", "score_aggregation", "require_pass")
_LEGACY_KEYS = ("on_reject", "grader_flags", "accept_score", "reject_score", "range")

_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_FLAGS = (*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


def plan_groups(tree: Tree, metadata: Metadata, root: Folder) -> tuple[GroupPlan, ...]:
    """Returns the package's groups, samples first."""
    top = {folder.name: folder for folder in root.folders}
    sample, secret = top.get("sample"), top.get("secret")
    if secret is None:
        if sample is None or metadata.scoring:
            raise InputError(f"{root.path} has samples only: a scoring problem needs its cases in data/secret/")
        tree.warn(root.path, "there is no case in secret/, so the samples alone decide")
        return (GroupPlan(GroupRules("sample", FULL_SCORE, "all", public=True, sample=True), sample.members()),)
    samples = [GroupPlan(GroupRules("sample", 0, "sum", public=True, sample=True), sample.members())] if sample else []
    legacy_use, current_use = _first_use(root, _LEGACY_KEYS), _first_use(root, _CURRENT_KEYS)
    if current_use and not metadata.scoring:
        raise current_use[0].error(current_use[1], "this needs `type: scoring` in problem.yaml")
    if current_use and (legacy_use or metadata.legacy):
        raise current_use[0].error(current_use[1], "this key of 2025-09 cannot be mixed with legacy scoring")
    if not metadata.scoring:
        _require_plain_verdicts(root)
        plans = [_whole(secret, FULL_SCORE, "pass-fail", ("sample",) if sample else ())]
    elif metadata.legacy or legacy_use:
        plans = _legacy_groups(tree, metadata, root)
    else:
        plans = _scored_groups(tree, secret, has_samples=bool(sample))
    if sum(plan.rules.points for plan in plans) < MIN_POINTS:
        raise InputError(f"{secret.path}: no case can earn any points")
    return (*samples, *plans)


def _first_use(root: Folder, keys: tuple[str, ...]) -> tuple[Folder, str] | None:
    return next(
        ((folder, key) for folder in root.walk() for key in keys if key in folder.settings.model_fields_set), None
    )


def _require_plain_verdicts(root: Folder) -> None:
    for folder in root.walk():
        for flag in {"always_accept", "accept_if_any_accepted"} & set(folder.settings.grader_flags):
            raise folder.error("grader_flags", f"{flag} is not supported in a pass-fail problem")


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


def _scored_groups(tree: Tree, secret: Folder, has_samples: bool) -> list[GroupPlan]:
    # For each group so far: itself, and all that it depends on.
    chains: dict[str, tuple[str, ...]] = {"sample": ("sample",) if has_samples else ()}
    requires = _required(secret, chains)
    aggregation = secret.settings.score_aggregation or "sum"
    if not (groups := _groups_of(secret)):
        return [_whole(secret, _max_score(secret, FULL_SCORE), aggregation, requires)]
    if aggregation != "sum":
        return [_merged(secret, groups, aggregation, requires)]
    plans = []
    for group in groups:
        needed = tuple(dict.fromkeys((*requires, *_required(group, chains))))
        plans.append(_whole(group, _max_score(group), group.settings.score_aggregation or "pass-fail", needed))
        chains[group.name] = (*needed, group.name)
    _compare_total(tree, secret, sum(plan.rules.points for plan in plans))
    return plans


def _groups_of(secret: Folder) -> list[Folder]:
    groups = [folder for folder in secret.folders if folder.yaml]
    if groups and len(groups) < len(secret.items):
        raise InputError(f"{secret.path} holds both groups, which have a test_group.yaml, and cases outside them")
    for inner in (inner for folder in secret.folders for inner in folder.walk() if inner is not folder):
        if inner.yaml:
            raise InputError(f"{inner.yaml.path}: nested groups are not supported; a group lies directly in secret/")
    return groups


def _merged(secret: Folder, groups: list[Folder], aggregation: str, requires: tuple[str, ...]) -> GroupPlan:
    """Returns several groups as one, for a package in which any failure costs everything."""
    if any(group.settings.score_aggregation not in (None, "pass-fail") for group in groups):
        raise secret.error("score_aggregation", f"{aggregation} over groups that are not pass-fail is not supported")
    points = min(map(_max_score, groups)) if aggregation == "min" else _max_score(secret, FULL_SCORE)
    if any("sample" in group.settings.require_pass for group in groups):
        requires = ("sample",)
    return _whole(secret, points, "pass-fail", requires)


def _required(folder: Folder, chains: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    for name in folder.settings.require_pass:
        if name not in chains:
            raise folder.error("require_pass", f"{name} is not an earlier group; choose from {', '.join(chains)}")
    return tuple(group for name in folder.settings.require_pass for group in chains[name])


def _max_score(folder: Folder, default: float | None = None) -> float:
    score = default if folder.settings.max_score is None else folder.settings.max_score
    if score is None or isinstance(score, str):
        raise folder.error("max_score", "unbounded scores are not supported; give this group a max_score")
    return score


def _compare_total(tree: Tree, secret: Folder, total: float) -> None:
    if secret.settings.max_score == "unbounded":
        return
    most = _max_score(secret, FULL_SCORE)
    if total > most + 1e-6:
        raise secret.error("max_score", f"its groups add up to {total:g} points, more than its own {most:g}")
    if total < most - 1e-6:
        tree.warn(secret.path, f"its groups add up to {total:g} points, not {most:g}; {total:g} counts as full marks")


def _legacy_groups(tree: Tree, metadata: Metadata, root: Folder) -> list[GroupPlan]:
    """Returns the groups of secret/ under the legacy default grader."""
    for folder in root.walk():
        _require_known_settings(folder)
    *samples, secret = root.folders
    requires: tuple[str, ...] = ()
    for sample in samples:
        if "ignore_sample" not in root.settings.grader_flags:
            if _mode(root, _SCORE_MODES) != "sum":
                raise root.error(
                    "grader_flags", "weighing the samples against secret is not supported; add ignore_sample"
                )
            if sample.settings.accept_score:
                tree.warn(sample.path, "samples score nothing here, although the package gives them points")
        if root.settings.on_reject == "break":
            requires = _required_to_go_on(root, sample, ["sample"])
    own_scores = "score" in metadata.kinds
    plans = _Flattener(own_scores).groups(secret, 1, requires)
    total = sum(plan.rules.points for plan in plans)
    if own_scores and total > _top_of_range(secret) + 1e-6:
        raise secret.error(
            "range", f"groups that add up to more ({total:g}) are not supported; give each its own range"
        )
    return plans


@dataclass(frozen=True)
class _Flattener:
    """Turns a folder that the legacy grader scores into groups that give the same scores."""

    own_scores: bool
    """The output validator scores each case, so `range` tells what full marks are."""

    def groups(self, folder: Folder, weight: float, requires: tuple[str, ...]) -> list[GroupPlan]:
        several = len(folder.items) > 1
        mode = _mode(folder, _SCORE_MODES) if several else "min" if folder.own_cases else "sum"
        breaks = several and folder.settings.on_reject == "break"
        self._require_expressible(folder, mode, breaks)
        if mode == "min" or folder.own_cases:
            points = weight * self._full_marks(folder, mode)
            return [self._plan(folder, points, "all" if mode == "min" else "sum", requires)]
        plans = []
        for child in folder.folders:
            inner = self.groups(child, weight / len(folder.items) if mode == "avg" else weight, requires)
            plans += inner
            if breaks and child is not folder.items[-1]:
                requires += _required_to_go_on(folder, child, [plan.rules.name for plan in inner])
        return plans

    def _require_expressible(self, folder: Folder, mode: str, breaks: bool) -> None:
        if mode == "max":
            raise folder.error("grader_flags", "scoring a group by its best part (max) is not supported")
        if mode == "avg" and breaks:
            raise folder.error("grader_flags", "avg with `on_reject: break` is not supported; use continue")
        if mode == "avg" and self.own_scores and folder.folders:
            raise folder.error("grader_flags", "avg over groups that the validator scores is not supported")
        if mode != "min" and folder.own_cases and folder.folders:
            raise InputError(f"{folder.path}: scoring cases beside subgroups is not supported; give them a subgroup")
        for inner in folder.walk() if mode == "min" else ():
            if len(inner.items) > 1 and _mode(inner, _SCORE_MODES) != "min":
                raise folder.error(
                    "grader_flags", f"min over {inner.name}, which is scored otherwise, is not supported"
                )

    def _full_marks(self, folder: Folder, mode: str) -> float:
        least = min(inner.settings.accept_score for inner in folder.walk() if inner.own_cases)
        if not self.own_scores:
            return least * len(folder.items) if mode == "sum" else least
        # An inherited range is that of a larger group, so a stated accept_score says more.
        if math.isfinite(_top_of_range(folder)) and folder.states("range"):
            return _top_of_range(folder)
        if "accept_score" in folder.settings.model_fields_set:
            return _Flattener(own_scores=False)._full_marks(folder, mode)
        if math.isinf(_top_of_range(folder)):
            raise folder.error("range", "unbounded scores are not supported; give this group a range, such as 0 100")
        return _top_of_range(folder)

    def _plan(self, folder: Folder, points: float, aggregate: Aggregate, requires: tuple[str, ...]) -> GroupPlan:
        averaged = self.own_scores and aggregate == "sum" and _mode(folder, _SCORE_MODES) == "avg"
        rules = GroupRules(
            folder.name,
            points,
            aggregate,
            requires=requires,
            stop_at_failure=aggregate == "sum" and folder.settings.on_reject == "break",
            checker_scores="averaged" if averaged else "required" if self.own_scores else "forbidden",
        )
        return GroupPlan(rules, folder.members())


def _required_to_go_on(parent: Folder, child: Folder, names: list[str]) -> tuple[str, ...]:
    """The groups that must pass whole for `on_reject: break` to go on past this child."""
    if _mode(child, _VERDICT_MODES) == "always_accept":
        return ()
    for inner in child.walk():
        lenient = "accept_if_any_accepted" in inner.settings.grader_flags and len(inner.items) > 1
        if lenient or _mode(inner, _VERDICT_MODES) == "always_accept":
            raise parent.error(
                "on_reject", f"break after {inner.name}, which can pass in part, is not supported; use continue"
            )
    return tuple(names)


def _mode(folder: Folder, modes: tuple[str, ...]) -> str:
    return next((flag for flag in reversed(folder.settings.grader_flags) if flag in modes), modes[0])


def _require_known_settings(folder: Folder) -> None:
    for flag in folder.settings.grader_flags:
        if flag not in _FLAGS:
            raise folder.error("grader_flags", f"{flag!r} is unknown; {did_you_mean(flag, _FLAGS)}")
    if folder.own_cases and not folder.name.startswith("sample"):
        if folder.settings.reject_score:
            raise folder.error("reject_score", "points for a rejected case are not supported")
        if folder.settings.accept_score < 0:
            raise folder.error("accept_score", "negative scores are not supported")


def _top_of_range(folder: Folder) -> float:
    try:
        _, top = map(float, folder.settings.range or ("-inf", "inf"))
    except ValueError as error:
        raise folder.error("range", "should be two numbers, such as 0 100") from error
    if not top >= 0:
        raise folder.error("range", "negative scores are not supported")
    if MAX_POINTS < top < math.inf:
        raise folder.error("range", f"should end at {MAX_POINTS:g} at most")
    return top
