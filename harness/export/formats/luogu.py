"""Luogu's flat data archive."""

import math

from harness.export.adapters import one_file, require_building
from harness.export.checkers import compiled_checker, refuse_kattis_features
from harness.export.credits import note_lost_credits
from harness.export.groups import (
    note_lost_stops,
    note_uneven_split,
    points_out_of_100,
    whole_shares,
    with_required_cases,
)
from harness.export.package import Export, Package, listed

OWN_MODES = ("lines", "line-tokens")


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    package = Package()
    _add_cases(export, package)
    if checker := compiled_checker(export, package, "testlib", "Luogu"):
        if checker.language == "c":
            require_building(export, one_file("checker", "cpp", checker.source), "the checker, which must be C++,")
        package.add("checker.cpp", checker.files[0][1])
        package.note("Give the problem the Special Judge tag, or checker.cpp is ignored. It is built as C++14.")
    package.note("There is no room for the statement, the output limit, a validator or solutions.")
    note_lost_credits(export.problem, package)
    note_lost_stops(export.suite.groups, package)
    return package


def _add_cases(export: Export, package: Package) -> None:
    limits = export.rules.limits
    groups = with_required_cases(export.suite.groups, package)
    width = len(str(sum(len(group.cases) for group in groups)))
    settings: dict[str, dict[str, int]] = {}
    by_minimum = []
    for subtask, (group, points) in enumerate(zip(groups, points_out_of_100(groups, package), strict=True)):
        count = len(group.cases)
        if group.rules.aggregate == "all":
            scores = [points] * count
            by_minimum += [str(subtask)] if points and count > 1 else []
        else:
            scores = whole_shares([points / count] * count)
            note_uneven_split(group, points, package)
        for case, score in zip(group.cases, scores, strict=True):
            # A name may hold only one run of digits.
            stem = f"case{len(settings) + 1:0{width}}"
            package.add_case(stem, case, ".out")
            settings[f"{stem}.in"] = {
                "timeLimit": export.milliseconds,
                "memoryLimit": math.ceil(limits.memory_mib * 1024),
                "score": score,
                "subtaskId": subtask,
            }
    package.add_yaml("config.yml", settings)
    if by_minimum:
        package.note(
            "config.yml cannot say how a subtask is scored. On the site, choose the minimum for "
            f"subtask{'s' * (len(by_minimum) > 1)} {listed(by_minimum, len(by_minimum))}, or the total exceeds 100."
        )
