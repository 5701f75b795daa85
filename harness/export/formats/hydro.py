"""Hydro's problem package."""

import math
from typing import Any

from harness.export.adapters import adapt, shared_validators
from harness.export.checkers import exported_checker, may_write, refuse_kattis_features
from harness.export.groups import note_lost_stops, note_public_groups, note_uneven_split, points_out_of_100
from harness.export.package import Export, Package, UnfitError, named_cases, named_groups
from harness.export.solutions import accepted_files
from harness.export.statement import as_markdown, exported_statement, fenced
from harness.model.roles import Role
from harness.programs.program import Program

_EXTENSIONS = {"c": "c", "cpp": "cc", "java": "java", "python": "py", "rust": "rs", "go": "go", "javascript": "js"}
_MOST_SOLUTIONS = 5


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    package = Package()
    limits = export.rules.limits
    package.add_yaml("problem.yaml", {"title": export.problem.title})
    _add_statement(export, package)
    role, tool = exported_checker(export)
    program = adapt(export, package, tool, role, "testlib")
    if may_write(export, tool, "score.txt"):
        package.note("A score.txt from the checker, if it writes one, is ignored: AC gets all marks.")
    if role is Role.INTERACT:
        judging = {"type": "interactive", "interactor": _add_tool(package, "interactor", program)}
    else:
        judging = {"type": "default", "checker_type": "testlib", "checker": _add_tool(package, "checker", program)}
    settings = judging | {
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
    _note_site_limits(export, package)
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
    package.add("problem.md", "\n".join(parts))


def _add_tool(package: Package, name: str, program: Program) -> Any:
    if program.language not in _EXTENSIONS:
        raise UnfitError(f"its {name} is in a language that this format cannot name")
    file = f"{name}.{_EXTENSIONS[program.language]}"
    package.add(f"testdata/{file}", program.files[0][1])
    return file if program.language != "python" else {"file": file, "lang": "py.py3"}


def _add_validator(export: Export, package: Package) -> Any:
    validators = shared_validators(export, package)
    try:
        if len(validators) > 1:
            raise UnfitError(f"there are {len(validators)}, and Hydro has room for one")
        programs = [adapt(export, package, tool, Role.VALIDATE, "testlib") for tool in validators]
    except UnfitError as error:
        package.note(f"No validator is carried over: {error}.")
        return None
    return _add_tool(package, "validator", programs[0]) if programs else None


def _add_subtasks(export: Export, package: Package) -> list[dict[str, Any]]:
    groups = export.suite.groups
    numbers = {group.rules.name: number for number, group in enumerate(groups, 1)}
    subtasks = []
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
        subtasks.append({"id": numbers[group.rules.name], "score": points, "type": kind, **required, "cases": cases})
    return subtasks


def _note_site_limits(export: Export, package: Package) -> None:
    count, limits = len(export.suite.cases), export.rules.limits
    needs = {
        "limit.problem_files_max": (sum(path.startswith("testdata/") for path in package.files), 100),
        "testcases_max": (count, 100),
        "total_time_limit": (math.ceil(count * limits.time_seconds), 60),
        "memoryMax (MiB)": (math.ceil(limits.memory_mib), 512),
    }
    if raised := [f"{name} to {needed}" for name, (needed, default) in needs.items() if needed > default]:
        package.note(f"The problem exceeds Hydro's default settings; the site may need to raise {', '.join(raised)}.")
