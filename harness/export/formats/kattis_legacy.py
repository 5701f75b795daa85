"""The legacy Kattis package, which problemtools checks."""

from functools import cache, partial
from typing import Any

from harness.errors import JudgeError
from harness.export.checkers import checker_sets_scores, note_lost_partial_credit, own_checker
from harness.export.described import group_arguments
from harness.export.groups import note_public_groups, tidy_number, with_required_cases
from harness.export.kattis import (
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
    identity,
    is_scored,
    note_ignored_samples,
    output_validation,
    standard_label,
)
from harness.export.package import Export, Package, UnfitError
from harness.judging.judge import judge
from harness.model.problem import Solution
from harness.model.suite import Case, Group
from harness.model.verdict import Verdict


def build(export: Export) -> Package:
    package = Package()
    scored = is_scored(export, package, "--scoring keeps them.")
    validation = output_validation(export, package)
    folders = data_folders(with_required_cases(export.suite.groups, package) if scored else export.suite.groups)
    flags = {folder: _flags(group, validation) for folder, group in folders.items()}
    shared = set(flags.values()).pop() if len(set(flags.values())) == 1 else None

    package.add_yaml("problem.yaml", _settings(export, package, validation, scored, shared))
    _add_time_limit(export, package)
    add_statement(export, package, "problem_statement")
    if scored:
        note_ignored_samples(export, package)
        _add_totals(package, sum(tidy_number(group.rules.points) for group in folders.values()))
    for folder, group in folders.items():
        own_flags = {"output_validator_flags": flags[folder]} if shared is None else {}
        if arguments := group_arguments(export, package, group):
            own_flags["input_validator_flags"] = " ".join(arguments)
        if settings := (_group_scoring(group) if scored else {}) | own_flags:
            package.add_yaml(f"{folder}/testdata.yaml", settings)
        add_cases(package, folder, group)
    note_public_groups(export.suite.groups, package)

    add_input_validators(export, package)
    add_includes(export, package)
    if validation.program and (found := own_checker(export.rules)):
        add_program_folder(package, "output_validators/checker", validation.program)
        if not (scored and checker_sets_scores(export)):
            note_lost_partial_credit(export, found[1], package)
    secret = [group for group in folders.values() if not group.rules.sample]
    placed = add_submissions(export, package, partial(_scored_label, export, secret) if scored else standard_label)
    if any(label == "partially_accepted" for label, _ in placed):
        package.note("Wrong solutions that pass a group go in partially_accepted; --pass-fail keeps their labels.")
    return package


def _settings(
    export: Export, package: Package, validation: OutputValidation, scored: bool, flags: str | None
) -> dict[str, Any]:
    custom = "custom" + " interactive" * validation.interactive + " score" * (scored and checker_sets_scores(export))
    return identity(export, package, legacy=True) | {
        "type": "scoring" if scored else None,
        "limits": common_limits(export),
        "validation": custom if validation.program else "default",
        "validator_flags": flags or None,
        "grading": {"show_test_data_groups": True} if scored else None,
    }


def _add_time_limit(export: Export, package: Package) -> None:
    seconds = tidy_number(export.rules.limits.time_seconds)
    package.add(".timelimit", f"{seconds}\n")
    package.note(
        f"The time limit of {seconds} s is in .timelimit, but Kattis and verifyproblem derive their own from the "
        "accepted solutions. For DOMjudge, use --format domjudge."
    )


def _add_totals(package: Package, points: float) -> None:
    for folder, flags in (("data", "ignore_sample"), (SECRET, "first_error accept_if_any_accepted")):
        settings = {"on_reject": "continue", "grader_flags": flags, "range": f"0 {tidy_number(points)}"}
        package.add_yaml(f"{folder}/testdata.yaml", settings)


def _group_scoring(group: Group) -> dict[str, Any]:
    rules = group.rules
    if rules.aggregate == "all":
        on_reject, flags, each = "break", "min", rules.points
    elif rules.stop_at_failure or rules.checker_scores == "required":
        on_reject = "break" if rules.stop_at_failure else "continue"
        flags, each = "sum accept_if_any_accepted", rules.points / len(group.cases)
    else:
        # Shares such as a third would not add up to the whole.
        on_reject, flags, each = "continue", "avg accept_if_any_accepted", rules.points
    return {
        "on_reject": on_reject,
        "grader_flags": f"first_error {flags}",
        "accept_score": tidy_number(each),
        "range": f"0 {tidy_number(rules.points)}",
    }


def _flags(group: Group, validation: OutputValidation) -> str:
    first, *others = group.cases
    flags = validation.flags(first)
    if other := next((case for case in others if validation.flags(case) != flags), None):
        raise UnfitError(
            f"{first.name} and {other.name} are checked with different flags in one group; kattis-2025 allows that"
        )
    if " ".join(flags).split() != flags:
        raise UnfitError(f"the checker's arguments {flags} cannot be split on blanks; kattis-2025 allows them")
    return " ".join(flags)


def _scored_label(export: Export, groups: list[Group], solution: Solution) -> str | None:
    """Returns a solution's folder in a scoring package. Passing one group is partial success, so it is run."""
    if solution.accepted:
        return "accepted"
    try:
        executable = export.machine.build(solution.program).executable
    except JudgeError:
        executable = None
    if executable is None:
        return standard_label(solution)

    @cache
    def passes(case: Case) -> bool:
        input, answer = case.input.read(), case.answer.read()
        judged = judge(
            export.machine, export.rules, executable, input, answer, checker_args=case.checker_args, files=case.files
        )
        return judged.judgement.verdict is Verdict.AC

    if all(passes(case) for group in groups if group.rules.points for case in group.cases):
        return None  # It earns full marks, though it is wrong on a sample or in a group worth nothing.
    if any((all if group.rules.aggregate == "all" else any)(map(passes, group.cases)) for group in groups):
        return "partially_accepted"
    return standard_label(solution)
