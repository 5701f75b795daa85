"""A package's folders as our flat groups: pass-fail problems, and scoring by the rules of 2025-09."""

from harness.errors import InputError
from harness.formats.kattis.data import Folder
from harness.formats.kattis.legacy_scoring import LEGACY_KEYS, legacy_groups
from harness.formats.kattis.metadata import Metadata
from harness.formats.schema import MIN_POINTS
from harness.formats.tree import Tree
from harness.model.problem import GroupPlan, GroupRules

FULL_SCORE = 100
_CURRENT_KEYS = ("max_score", "score_aggregation", "require_pass")


def plan_groups(tree: Tree, metadata: Metadata, root: Folder) -> tuple[GroupPlan, ...]:
    top = {folder.name: folder for folder in root.folders}
    sample, secret = top.get("sample"), top.get("secret")
    if secret is None:
        raise InputError(f"{root.path} has samples only: a package needs a case in data/secret/")
    samples = [GroupPlan(GroupRules("sample", 0, "sum", public=True, sample=True), sample.members())] if sample else []
    legacy_use, current_use = _first_use(root, LEGACY_KEYS), _first_use(root, _CURRENT_KEYS)
    if current_use and not metadata.scoring:
        raise current_use[0].error(current_use[1], "this needs `type: scoring` in problem.yaml")
    if current_use and (legacy_use or metadata.legacy):
        raise current_use[0].error(current_use[1], "this key of 2025-09 cannot be mixed with legacy scoring")
    if not metadata.scoring:
        _require_plain_verdicts(root)
        plans = [_whole(secret, FULL_SCORE, "pass-fail", ("sample",) if sample else ())]
    elif metadata.legacy or legacy_use:
        plans = legacy_groups(tree, metadata, root)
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
    """Where any failure costs everything, the groups are one."""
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
