"""Only the data, as 1.in, 1.out, 2.in and so on: what QDUOJ and many other judges take."""

from harness.export.adapters import NOUNS
from harness.export.checkers import comparison_of, is_comparing_checker, own_checker, refuse_kattis_features
from harness.export.credits import note_lost_credits
from harness.export.groups import note_lost_scoring
from harness.export.package import Export, Package, UnfitError
from harness.model.problem import Comparison

_SPACING = {
    "line-tokens": "minds line breaks but no other spacing",
    "lines": "minds all spacing but that at the ends of lines",
    "exact": "minds spacing",
}


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    if (found := own_checker(export.rules)) and not is_comparing_checker(found[1]):
        raise UnfitError(
            f"the {NOUNS[found[0]]} {found[1].name} has no place among bare cases, and without it they would be "
            "judged wrongly; `harness generate` writes the cases alone"
        )
    package = Package()
    for number, case in enumerate(export.suite.cases, 1):
        package.add_case(str(number), case, ".out")
    limits = export.rules.limits
    package.note(
        f"Set on the judge: {limits.time_seconds:g} s, {limits.memory_mib:g} MiB, "
        f"and a comparison of tokens {_in_words(comparison_of(export))}."
    )
    note_lost_scoring(export.suite.groups, package)
    package.note("There is no room for the statement, a validator or solutions.")
    note_lost_credits(export.problem, package)
    return package


def _in_words(comparison: Comparison) -> str:
    parts = [
        f"that {'minds' if comparison.case_sensitive else 'ignores'} letter case",
        _SPACING.get(comparison.mode) or f"{'minds' if comparison.space_sensitive else 'ignores'} spacing",
    ]
    tolerances = {"an absolute": comparison.absolute_tolerance, "a relative": comparison.relative_tolerance}
    if allowed := [f"{kind} error of {value:g}" for kind, value in tolerances.items() if value is not None]:
        parts.append(f"allows {' or '.join(allowed)}")
    return " and ".join(parts)
