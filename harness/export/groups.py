"""Fitting groups and their points into formats that can say less."""

import math
from collections.abc import Sequence
from dataclasses import replace

from harness.export.package import Package, listed
from harness.model.suite import Group


def tidy_number(number: float) -> int | float:
    rounded = round(number, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def points_out_of_100(groups: Sequence[Group], package: Package) -> list[int]:
    total = sum(group.rules.points for group in groups)
    if not total:
        return [0] * len(groups)
    exact = [100 * group.rules.points / total for group in groups]
    points = whole_shares(exact)
    if changed := [
        f"{group.rules.name} gets {whole} for {share:.4g}"
        for group, share, whole in zip(groups, exact, points, strict=True)
        if not math.isclose(share, whole)
    ]:
        package.note(f"Points are whole numbers out of 100 here: {listed(changed)}.")
    return points


def whole_shares(shares: Sequence[float]) -> list[int]:
    """Whole numbers with the same sum, by largest remainder."""
    whole = [math.floor(round(share, 9)) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda index: round(whole[index] - shares[index], 9))
    for index in by_remainder[: round(sum(shares)) - sum(whole)]:
        whole[index] += 1
    return whole


def note_uneven_split(group: Group, points: int, package: Package) -> None:
    if points % len(group.cases):
        package.note(
            f"A case's points are a whole number here, so the {len(group.cases)} cases of {group.rules.name} "
            f"share its {points} points unevenly."
        )


def required_names(groups: Sequence[Group]) -> set[str]:
    return {name for group in groups for name in group.rules.requires}


def with_required_cases(groups: Sequence[Group], package: Package) -> list[Group]:
    """Returns the groups with the cases that they require repeated, for a format without dependencies."""
    needs: dict[str, set[str]] = {}
    result = []
    for group in groups:
        direct = group.rules.requires
        needed = needs[group.rules.name] = set(direct).union(*(needs.get(name, ()) for name in direct))
        required = [case for earlier in groups if earlier.rules.name in needed for case in earlier.cases]
        # A checker's score for a repeated case would enter the group's minimum.
        if required and (group.rules.aggregate == "sum" or group.rules.checker_scores == "required"):
            package.note(f"{group.rules.name} scores here even when {listed(direct)} failed.")
            required = []
        result.append(replace(group, cases=(*required, *group.cases)))
    return result


def note_public_groups(groups: Sequence[Group], package: Package) -> None:
    if public := [group.rules.name for group in groups if group.rules.public and not group.rules.sample]:
        package.note(f"Only samples are public here, so these groups become secret: {listed(public)}.")


def note_lost_stops(groups: Sequence[Group], package: Package) -> None:
    if stopping := [group.rules.name for group in groups if group.rules.stop_at_failure]:
        package.note(f"Cases after a failed one still earn their points here, in {listed(stopping)}.")


def note_lost_scoring(groups: Sequence[Group], package: Package) -> None:
    if len(groups) > 1 or any(group.rules.aggregate == "all" for group in groups):
        package.note("Groups and their points are left out: the cases are one list, in suite order.")
