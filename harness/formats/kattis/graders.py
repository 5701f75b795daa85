"""The legacy format's scoring, in which a grader makes each folder's result of those of its cases and subfolders."""

import math
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import cast

from harness.formats.kattis.data import Folder
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import read_tool
from harness.formats.schema import MAX_POINTS
from harness.formats.tree import Tree
from harness.judging.calling import ProgramTool
from harness.model.problem import Aggregate, Combine, GroupPlan, GroupRules, ScoreTree
from harness.support.text import did_you_mean

FULL_SCORE = 100

_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_FLAGS = (*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


def tree_plan(
    folder: Folder, full_marks: float, requires: tuple[str, ...], stops: bool, public: bool = False
) -> GroupPlan:
    """Returns the group for a folder that has a ScoreTree. With `stops`, nothing after a failed case can count."""
    points = full_marks if math.isfinite(full_marks) else FULL_SCORE
    rules = GroupRules(folder.name, points, "all" if stops else "sum", public, requires=requires)
    return GroupPlan(rules, folder.members())


class LegacyScoring:
    """Plans the groups of secret/ so that their scores add up to what the package's graders give."""

    def __init__(self, tree: Tree, metadata: Metadata, root: Folder) -> None:
        self.trees: dict[str, ScoreTree] = {}
        self.ignored_groups: tuple[str, ...] = ()
        self._tree, self._root = tree, root
        *self._samples, self._secret = root.folders
        self._own_scores = metadata.scoring and "score" in metadata.kinds
        """The output validator scores each case, so `range` tells what full marks are."""
        self._ignores_samples = not _is_custom(root) and "ignore_sample" in root.settings.grader_flags
        if self._samples and self._ignores_samples and root.settings.on_reject == "continue":
            self.ignored_groups = ("sample",)
        for folder in root.walk():
            self._warn_of_unknown_flags(folder)
        if (graders := tree.find("graders")) and not any(map(_is_custom, root.walk())):
            tree.warn(graders, "not used, since no testdata.yaml says `grading: custom`")

    @property
    def required_samples(self) -> tuple[str, ...]:
        """The groups without which a pass-fail problem is failed."""
        return ("sample",) if self._samples and not self.ignored_groups else ()

    def lenient_groups(self) -> list[GroupPlan]:
        """Returns secret/ as one group, if a grader may pass or fail a pass-fail problem against its cases."""
        if _is_strict(self._root):
            return []
        requires = self._required_of_samples() if self._ignores_samples else ()
        self.trees["secret"] = replace(self._score_tree(self._root), full_marks=FULL_SCORE, pass_fail=True)
        self.ignored_groups = () if requires else tuple(sample.name for sample in self._samples)
        return [tree_plan(self._secret, FULL_SCORE, requires, stops=False)]

    def scored_groups(self) -> list[GroupPlan]:
        root, secret = self._root, self._secret
        weighs_samples = self._samples and not self._ignores_samples and _mode(root, _SCORE_MODES) != "sum"
        if _is_custom(root) or weighs_samples:
            self.trees["secret"] = scores = self._score_tree(root)
            return [tree_plan(secret, scores.full_marks, (), _stops(secret))]
        if self._samples and not self._ignores_samples and self._samples[0].settings.accept_score:
            self._tree.warn(self._samples[0].path, "samples score nothing here, although the package gives them points")
        requires = self._required_of_samples()
        plans = self._groups(secret, 1, requires)
        has_ranges = self._own_scores or any(map(_is_custom, secret.walk()))
        if has_ranges and sum(plan.rules.points for plan in plans) > _top_of_range(secret) + 1e-6:
            # The groups only inherit their range, which says nothing of how they share it.
            for plan in plans:
                self.trees.pop(plan.rules.name, None)
            return [self._with_tree(secret, 1, requires)]
        return plans

    def _required_of_samples(self) -> tuple[str, ...]:
        if not self._samples or self._root.settings.on_reject != "break" or _always_passes(self._samples[0]):
            return ()
        if not _is_strict(self._samples[0]):
            self.trees["sample"] = self._score_tree(self._samples[0])
        return ("sample",)

    def _groups(self, folder: Folder, weight: float, requires: tuple[str, ...]) -> list[GroupPlan]:
        several = len(folder.items) > 1
        mode = _mode(folder, _SCORE_MODES) if several else "min" if folder.own_cases else "sum"
        if not self._is_flat(folder, mode):
            return [self._with_tree(folder, weight, requires)]
        if mode == "min" or folder.own_cases:
            points = weight * self._flat_full_marks(folder, mode, self._own_scores)
            return [self._flat(folder, points, "all" if mode == "min" else "sum", requires)]
        plans, weight = [], weight / len(folder.items) if mode == "avg" else weight
        for child in folder.folders:
            bars_the_way = _breaks(folder) and child is not folder.items[-1] and not _always_passes(child)
            if bars_the_way and not _is_strict(child):
                inner = [self._with_tree(child, weight, requires)]
            else:
                inner = self._groups(child, weight, requires)
            plans += inner
            requires += tuple(plan.rules.name for plan in inner if bars_the_way)
        return plans

    def _is_flat(self, folder: Folder, mode: str) -> bool:
        """Whether a folder is one plain group, or the weighted sum of its subfolders."""
        if _is_custom(folder) or mode == "max":
            return False
        if mode == "avg" and (_breaks(folder) or (self._own_scores and bool(folder.folders))):
            return False
        if mode != "min" and folder.folders:
            return not folder.own_cases
        for inner in folder.walk():
            if _is_custom(inner) or (mode == "min" and len(inner.items) > 1 and _mode(inner, _SCORE_MODES) != "min"):
                return False
            if inner.own_cases and (inner.settings.reject_score or inner.settings.accept_score < 0):
                return False
        return math.isfinite(self._flat_full_marks(folder, mode, self._own_scores))

    def _flat_full_marks(self, folder: Folder, mode: str, own_scores: bool) -> float:
        if not own_scores:
            least = min(inner.settings.accept_score for inner in folder.walk() if inner.own_cases)
            return least * len(folder.items) if mode == "sum" else least
        # An inherited range is that of a larger group, so a stated accept_score says more.
        if not _states_top(folder) and "accept_score" in folder.settings.model_fields_set:
            return self._flat_full_marks(folder, mode, own_scores=False)
        return _top_of_range(folder)

    def _flat(self, folder: Folder, points: float, aggregate: Aggregate, requires: tuple[str, ...]) -> GroupPlan:
        averaged = self._own_scores and aggregate == "sum" and _mode(folder, _SCORE_MODES) == "avg"
        rules = GroupRules(
            folder.name,
            points,
            aggregate,
            requires=requires,
            stop_at_failure=aggregate == "sum" and folder.settings.on_reject == "break",
            checker_scores="averaged" if averaged else "required" if self._own_scores else "forbidden",
        )
        return GroupPlan(rules, folder.members())

    def _with_tree(self, folder: Folder, weight: float, requires: tuple[str, ...]) -> GroupPlan:
        self.trees[folder.name] = scores = self._score_tree(folder)
        if scores.full_marks < 0:
            raise folder.error("accept_score", "a group whose best score is negative cannot be turned into marks")
        if math.isinf(scores.full_marks) and weight != 1:
            raise folder.error("range", "a group that is averaged with others needs a range, such as 0 100")
        return tree_plan(folder, weight * scores.full_marks, requires, _stops(folder))

    def _score_tree(self, folder: Folder) -> ScoreTree:
        settings, flags = folder.settings, folder.settings.grader_flags
        folders = [self._secret] if folder is self._root and self._ignores_samples else folder.folders
        subtrees = tuple(map(self._score_tree, folders))
        # Under the default grader alone, the scores are known and a range adds nothing.
        has_range = self._own_scores or any(map(_is_custom, folder.walk()))
        limit = _top_of_range(folder) if has_range else math.inf
        return ScoreTree(
            folder.name,
            min(self._best_score(folder, subtrees), limit),
            subtrees,
            cast(Combine, _mode(folder, _SCORE_MODES)),
            "none" if _always_passes(folder) else "any" if "accept_if_any_accepted" in flags else "all",
            worst_first=_mode(folder, _VERDICT_MODES) != "first_error",
            grader=replace(self._grader, args=tuple(flags)) if _is_custom(folder) else None,
            stop_at_failure=settings.on_reject == "break",
            case_score=settings.accept_score,
            failed_case_score=settings.reject_score,
            checker_scores="required" if self._own_scores else "forbidden",
            limit=limit,
            # The specification ignores the score that goes with a grader's rejection. problemtools hands it upwards.
            must_pass=_is_custom(folder) and folder.name in ("", "secret"),
        )

    def _best_score(self, folder: Folder, subtrees: tuple[ScoreTree, ...]) -> float:
        """Returns what the folder earns if every case passes, or infinity where only its range can tell."""
        if _is_custom(folder) or (self._own_scores and _states_top(folder)):
            return math.inf
        is_known = not self._own_scores or "accept_score" in folder.settings.model_fields_set
        cases = [folder.settings.accept_score if is_known else math.inf] * len(folder.own_cases)
        parts = [*cases, *(each.full_marks for each in subtrees)]
        return {"sum": sum(parts), "avg": fmean(parts), "min": min(parts), "max": max(parts)}[
            _mode(folder, _SCORE_MODES)
        ]

    @cached_property
    def _grader(self) -> ProgramTool:
        if not (grader := read_tool(self._tree, "grader", "graders")):
            raise next(filter(_is_custom, self._root.walk())).error("grading", "`custom` needs a program in graders/")
        return grader

    def _warn_of_unknown_flags(self, folder: Folder) -> None:
        for flag in folder.settings.grader_flags if folder.states("grader_flags") and not _is_custom(folder) else ():
            if flag not in _FLAGS and folder.yaml:
                folder.yaml.remark(("grader_flags",), f"{flag!r} is unknown, and ignored; {did_you_mean(flag, _FLAGS)}")


def _is_custom(folder: Folder) -> bool:
    return folder.settings.grading == "custom"


def _breaks(folder: Folder) -> bool:
    return len(folder.items) > 1 and folder.settings.on_reject == "break"


def _always_passes(folder: Folder) -> bool:
    return not _is_custom(folder) and _mode(folder, _VERDICT_MODES) == "always_accept"


def _is_strict(folder: Folder) -> bool:
    """Whether a folder passes exactly when all its cases do."""
    return not any(
        _is_custom(inner)
        or _always_passes(inner)
        or ("accept_if_any_accepted" in inner.settings.grader_flags and len(inner.items) > 1)
        for inner in folder.walk()
    )


def _stops(folder: Folder) -> bool:
    """Whether the folder's first failing case is the last that counts."""
    return all(
        len(inner.items) == 1
        or (_breaks(inner) and all(_is_strict(child) for child in inner.folders if child is not inner.items[-1]))
        for inner in folder.walk()
    )


def _mode(folder: Folder, modes: tuple[str, ...]) -> str:
    return next((flag for flag in reversed(folder.settings.grader_flags) if flag in modes), modes[0])


def _states_top(folder: Folder) -> bool:
    return folder.states("range") and math.isfinite(_top_of_range(folder))


def _top_of_range(folder: Folder) -> float:
    try:
        _, top = map(float, folder.settings.range or ("-inf", "inf"))
    except ValueError as error:
        raise folder.error("range", "should be two numbers, such as 0 100") from error
    if not top >= 0:
        raise folder.error("range", "a group whose best score is negative cannot be turned into marks")
    if MAX_POINTS < top < math.inf:
        raise folder.error("range", f"should end at {MAX_POINTS:g} at most")
    return top
