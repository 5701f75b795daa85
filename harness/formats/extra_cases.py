"""The `extra_cases` key of problem.yaml: folders of cases that are added to whatever groups a problem has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from harness.formats.folder import ProblemFolder, path_within
from harness.formats.stored import read_stored_cases
from harness.formats.yaml_file import read_yaml
from harness.model.problem import GroupPlan, GroupRules, StoredCase

GROUP = "extra"


def with_extra_cases(
    groups: tuple[GroupPlan, ...], folder: ProblemFolder, names: Sequence[str], free_spacing: bool
) -> tuple[GroupPlan, ...]:
    """Returns the groups with the folders' cases in one called `extra`.

    Unless the problem has that group already, it is worth as much as an average one, and full marks stay the same.
    """
    cases: dict[tuple[str, object], StoredCase] = {}
    for name in names:
        path = path_within(folder.path, folder.file, ["extra_cases"], name)
        for case in read_stored_cases(path, free_spacing, folder.path, folder.warnings):
            cases.setdefault((case.name, case.input), case)
    if not cases:
        return groups
    if any(plan.rules.name == GROUP for plan in groups):
        return tuple(
            replace(plan, stored=(*plan.stored, *cases.values())) if plan.rules.name == GROUP else plan
            for plan in groups
        )
    points = [plan.rules.points for plan in groups if plan.rules.points]
    kept = len(points) / (len(points) + 1)
    return (
        *(replace(plan, rules=replace(plan.rules, points=plan.rules.points * kept)) for plan in groups),
        GroupPlan(GroupRules(GROUP, (sum(points) or 100) / (len(points) + 1)), tuple(cases.values())),
    )


def line_to_add(problem_folder: Path, relative: str) -> tuple[str, bool]:
    """Returns the line of problem.yaml that adds a folder, and whether it takes the place of an earlier line."""
    settings = problem_folder / "problem.yaml"
    data = (read_yaml(settings).data or {}) if settings.is_file() else {}
    earlier = data.get("extra_cases") or []
    folders = [*([earlier] if isinstance(earlier, str) else earlier), relative]
    listed = yaml.safe_dump(folders, default_flow_style=True, allow_unicode=True, width=float("inf"))
    return f"extra_cases: {listed.strip()}", "extra_cases" in data
