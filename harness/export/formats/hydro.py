"""Hydro's problem package."""

import math
from dataclasses import replace
from typing import Any

from harness.export.adapters import adapt, shared_validators
from harness.export.checkers import (
    exported_checker,
    is_comparing_checker,
    may_write,
    own_checker,
    refuse_kattis_features,
)
from harness.export.credits import credit_keys, markdown_credits
from harness.export.groups import (
    note_lost_stops,
    note_public_groups,
    note_uneven_split,
    points_out_of_100,
    required_names,
)
from harness.export.package import Export, Package, UnfitError, named_cases, named_groups
from harness.export.solutions import accepted_files
from harness.export.statement import as_markdown, exported_statement, fenced
from harness.model.roles import Role
from harness.programs.program import BuildOptions, Program

_EXTENSIONS = {"c": "c", "cpp": "cc", "java": "java", "python": "py", "rust": "rs", "go": "go", "javascript": "js"}
_STANDARDS = {
    "c": {"c": "-std=c99"},
    "cpp": {"cc": "-std=c++14", "cc.cc17o2": "-std=c++17", "cc.cc20o2": "-std=c++20"},
}
_CHECKER_TYPES = {"lines": "default", "exact": "strict"}
OWN_MODES = tuple(_CHECKER_TYPES)
_MOST_SOLUTIONS = 5


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    package = Package()
    limits = export.rules.limits
    package.add_yaml("problem.yaml", {"title": export.problem.title, **credit_keys(export.problem)})
    _add_statement(export, package)
    settings = _add_judging(export, package) | {
        "validator": _add_validator(export, package),
        "time": f"{export.milliseconds}ms",
        "memory": f"{math.ceil(limits.memory_mib)}m",
        "subtasks": _add_subtasks(export, package),
    }
    package.add_yaml("testdata/config.yaml", settings)
    for number, solution in enumerate(accepted_files(export, package, _EXTENSIONS, _MOST_SOLUTIONS), 1):
        package.add(f"std/solution{number}.{_EXTENSIONS[solution.program.language]}", solution.program.files[0][1])
    note_public_groups(export.suite.groups, package)
    package.note(f"The output limit ({limits.output_mib:g} MiB) is the judge's own.")
    note_lost_stops(export.suite.groups, package)
    return package


def _add_statement(export: Export, package: Package) -> None:
    statement = exported_statement(export, package)
    if statement.format == "pdf":
        package.add("additional_file/statement.pdf", statement.content)
        parts = ["@[pdf](file://statement.pdf)\n"]
    else:
        parts = [as_markdown(statement, package)]
    for number, case in enumerate(export.samples if export.rules.mode.reads_input else (), 1):
        parts += [fenced(case.input.text(), f"input{number}"), fenced(case.answer.text(), f"output{number}")]
    package.add("problem.md", "\n".join([*parts, *markdown_credits(export.problem)]))


def _add_judging(export: Export, package: Package) -> dict[str, Any]:
    if own_checker(export.rules) is None and export.rules.comparison.mode in _CHECKER_TYPES:
        return {"type": "default", "checker_type": _CHECKER_TYPES[export.rules.comparison.mode]}
    role, tool = exported_checker(export)
    program = adapt(export, package, tool, role, "testlib")
    if may_write(export, tool, "score.txt"):
        package.note("A score.txt from the checker, if it writes one, is ignored: AC gets all marks.")
    if may_write(export, tool, "score_multiplier.txt") and required_names(export.suite.groups):
        package.note("Hydro counts a partly right case as failed, so the groups that require it score nothing there.")
    if role is Role.INTERACT:
        return {"type": "interactive", "interactor": _add_tool(export, package, "interactor", program)}
    file = _add_tool(export, package, "checker", program, is_ours=is_comparing_checker(tool))
    return {"type": "default", "checker_type": "testlib", "checker": file}


def _add_tool(export: Export, package: Package, name: str, program: Program, is_ours: bool = False) -> Any:
    """Adds a tool, and returns how config.yaml names it. Hydro takes a checker's language from the name alone."""
    code = _EXTENSIONS[program.language]
    if program.language in _STANDARDS and not is_ours:
        code = _oldest_standard(export, package, name, program)
    elif program.language == "python" and name == "checker":
        code = "py.py3"
    package.add(f"testdata/{name}.{code}", program.files[0][1])
    return f"{name}.{code}" if program.language != "python" else {"file": f"{name}.{code}", "lang": "py.py3"}


def _oldest_standard(export: Export, package: Package, name: str, program: Program) -> str:
    """Returns the code of the first of Hydro's standards under which a C or C++ program builds."""
    standards = _STANDARDS[program.language]
    for code, flag in standards.items():
        if export.machine.build(replace(program, options=BuildOptions(flags=(flag,)))).executable:
            return code
    package.note(f"The {name} does not build with {' or '.join(standards.values())}, which is all that Hydro offers.")
    return list(standards)[-1]


def _add_validator(export: Export, package: Package) -> Any:
    validators = shared_validators(export, package)
    try:
        if len(validators) > 1:
            raise UnfitError(f"there are {len(validators)}, and Hydro has room for one")
        programs = [adapt(export, package, tool, Role.VALIDATE, "testlib") for tool in validators]
    except UnfitError as error:
        package.note(f"No validator is carried over: {error}.")
        return None
    return _add_tool(export, package, "validator", programs[0]) if programs else None


def _add_subtasks(export: Export, package: Package) -> list[dict[str, Any]]:
    groups = export.suite.groups
    numbers = {group.rules.name: number for number, group in enumerate(groups, 1)}
    subtasks, total = [], sum(group.rules.points for group in groups)
    for (prefix, group), points in zip(named_groups(groups), points_out_of_100(groups, package), strict=True):
        cases = []
        for name, case in named_cases(group.cases):
            package.add_case(f"testdata/{prefix}_{name}", case, ".out")
            cases.append({"input": f"{prefix}_{name}.in", "output": f"{prefix}_{name}.out"})
        # Hydro runs no case of a `min` subtask that is worth nothing.
        summed = group.rules.aggregate == "sum" or not points
        if summed:
            note_uneven_split(group, points, package)
        required = {"if": [numbers[name] for name in group.rules.requires]} if group.rules.requires else {}
        kind = "sum" if summed else "min"
        subtask = {"id": numbers[group.rules.name], "score": points, "type": kind, **required}
        share = 100 * group.rules.points / total if total else 0
        if not math.isclose(share, points) or (summed and points % len(cases)):
            subtask["exact_score"] = round(share, 9)  # Hydro ignores this key. It is for reading the export back.
        subtasks.append(subtask | {"cases": cases})
    return subtasks
