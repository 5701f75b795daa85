"""The 2025-09 Kattis package, which BAPCtools checks."""

from typing import Any

from harness.export.checkers import note_lost_partial_credit, own_checker, refuse_checker_scores
from harness.export.described import group_arguments
from harness.export.groups import note_lost_stops, points_out_of_100, required_names, tidy_number
from harness.export.kattis import (
    SAMPLE,
    SECRET,
    OutputValidation,
    add_cases,
    add_includes,
    add_input_validators,
    add_program_folder,
    add_statement,
    add_submissions,
    common_limits,
    data_folders,
    demanded_verdicts,
    identity,
    is_scored,
    known_cases_validator,
    output_validation,
    standard_label,
)
from harness.export.package import Export, Package, UnfitError
from harness.model.problem import GroupRules, Solution
from harness.model.suite import Group
from harness.model.verdict import Verdict

_AGGREGATIONS = {"all": "min", "sum": "sum"}
_VERDICTS = {Verdict.AC: "AC", Verdict.WA: "WA", Verdict.TLE: "TLE", Verdict.RE: "RTE", Verdict.MLE: "RTE"}


def build(export: Export) -> Package:
    refuse_checker_scores(export)
    package = Package()
    scored = is_scored(export, package, "--scoring keeps them, but BAPCtools refuses such a package.")
    # In a pass-fail group, a score from the checker is a judge error.
    partial_credit = scored and not any(_is_pass_fail(export, group.rules) for group in export.suite.groups)
    validation = output_validation(export, package, multiplier=partial_credit)
    folders = data_folders(export.suite.groups)

    package.add_yaml("problem.yaml", _settings(export, package, validation, scored))
    add_statement(export, package, "statement")
    scoring = _scoring(export, package, folders) if scored else {}
    if scored:
        package.add_yaml(f"{SECRET}/test_group.yaml", scoring[SECRET])
    for folder, group in folders.items():
        checks = {"input_validator_args": group_arguments(export, package, group) or None}
        _add_group(package, folder, group, validation, scoring.get(folder, {}) | checks)

    add_input_validators(export, package)
    add_includes(export, package)
    if not validation.interactive:
        # Not in the specification, but `bt validate` fails without one.
        package.add("answer_validators/known_answers.py", known_cases_validator(export, "answer"))
    elif any(case.answer.size for case in export.suite.cases):
        package.note("The .ans files are kept for the interactor. `bt validate` warns unless they are empty.")
    if validation.program and (found := own_checker(export.rules)):
        add_program_folder(package, "output_validator", validation.program)
        if not partial_credit and not (scored and validation.native and _keeps_checker_scores(export)):
            note_lost_partial_credit(export, found[1], package)
    _add_lenient_labels(package, add_submissions(export, package, _label))
    return package


def _settings(export: Export, package: Package, validation: OutputValidation, scored: bool) -> dict[str, Any]:
    seconds = tidy_number(export.rules.limits.time_seconds)
    # The limit must be a multiple of the resolution.
    time = {"time_limit": seconds} | ({} if isinstance(seconds, int) else {"time_resolution": seconds})
    kind = "scoring" if scored else "pass-fail"
    return {
        "problem_format_version": "2025-09",
        "type": [kind, "interactive"] if validation.interactive else kind,
        **identity(export, package, legacy=False),
        "limits": time | common_limits(export),
    }


def _add_group(
    package: Package, folder: str, group: Group, validation: OutputValidation, settings: dict[str, Any]
) -> None:
    flags = validation.flags(group.cases[0])
    public = True if group.rules.public and folder != SAMPLE else None
    package.add_yaml(f"{folder}/test_group.yaml", settings | {"output_validator_args": flags, "full_feedback": public})
    for stem, case in add_cases(package, folder, group).items():
        if validation.flags(case) != flags:
            package.add_yaml(f"{stem}.yaml", {"output_validator_args": validation.flags(case)})


def _is_pass_fail(export: Export, rules: GroupRules) -> bool:
    if rules.sample or rules.aggregate == "sum":
        return False
    has_fractions = own_checker(export.rules) is not None and rules.checker_scores != "forbidden"
    return not has_fractions or rules.name in required_names(export.suite.groups)


def _keeps_checker_scores(export: Export) -> bool:
    groups = (group.rules for group in export.suite.groups)
    return not any(_is_pass_fail(export, rules) and rules.checker_scores != "forbidden" for rules in groups)


def _scoring(export: Export, package: Package, folders: dict[str, Group]) -> dict[str, dict[str, Any]]:
    note_lost_stops(export.suite.groups, package)
    secret = {folder: group for folder, group in folders.items() if folder != SAMPLE}
    points = [tidy_number(group.rules.points) for group in secret.values()]
    if not all(isinstance(each, int) for each in points):
        points = [*points_out_of_100(list(secret.values()), package)]
    paths = {group.rules.name: "sample" for group in export.suite.groups if group.rules.sample}
    paths |= {group.rules.name: folder.removeprefix("data/") for folder, group in secret.items()}
    required = required_names(export.suite.groups)
    settings: dict[str, dict[str, Any]] = {SECRET: {"max_score": sum(points), "score_aggregation": "sum"}}
    for (folder, group), worth in zip(secret.items(), points, strict=True):
        rules = group.rules
        if rules.aggregate == "sum" and rules.name in required:
            raise UnfitError(f"{rules.name} has `aggregate: sum`, but a group that another requires must be pass-fail")
        settings[folder] = {
            "max_score": worth,
            "score_aggregation": "pass-fail" if _is_pass_fail(export, rules) else _AGGREGATIONS[rules.aggregate],
            "require_pass": sorted({paths[name] for name in rules.requires}) or None,
        }
    return settings


def _label(solution: Solution) -> str | None:
    required = demanded_verdicts(solution)
    fails = solution.expectation.partial or (required and required <= _VERDICTS.keys() - {Verdict.AC})
    return standard_label(solution) or ("rejected" if fails else None)


def _add_lenient_labels(package: Package, placed: list[tuple[str, Solution]]) -> None:
    """Writes submissions.yaml for the labels that permit more verdicts than this format does by default.

    A legacy package lets a solution that crashes be wrong elsewhere too.
    """
    permitted: dict[str, set[str]] = {}
    for label, solution in placed:
        verdicts = {_VERDICTS[verdict] for verdict in solution.expectation.permitted & _VERDICTS.keys()}
        permitted.setdefault(label, set()).update(verdicts)
    lenient = {label: sorted(names) for label, names in permitted.items() if len(names) > 2 and label != "rejected"}
    if lenient:
        rules = {label: {"permitted": names} for label, names in lenient.items()}
        package.add_yaml("submissions/submissions.yaml", rules)
