"""Hydro's problem package."""

import math
from typing import Any

from harness.export.adapting.judging import deciding_tool, may_write, refuse_kattis_features
from harness.export.adapting.tools import adapt, shared_validators
from harness.export.groups import note_lost_stops, note_public_groups, note_uneven_split, points_out_of_100
from harness.export.names import named_cases, named_groups
from harness.export.package import Package, Source, UnfitError
from harness.export.solutions import accepted_files
from harness.export.statement import as_markdown, carried_statement, fenced
from harness.programs.program import Program

_EXTENSIONS = {"c": "c", "cpp": "cc", "java": "java", "python": "py", "rust": "rs", "go": "go", "javascript": "js"}
_MOST_SOLUTIONS = 5


def build(source: Source) -> Package:
    refuse_kattis_features(source)
    package = Package()
    limits = source.rules.limits
    package.add_yaml("problem.yaml", {"title": source.problem.title})
    _add_statement(source, package)
    role, tool = deciding_tool(source)
    program = adapt(source, package, tool, role, "testlib")
    if may_write(source, tool, "score.txt"):
        package.note("A score.txt from the checker, if it writes one, is ignored: AC gets all marks.")
    if role == "interact":
        judging = {"type": "interactive", "interactor": _add_tool(package, "interactor", program)}
    else:
        judging = {"type": "default", "checker_type": "testlib", "checker": _add_tool(package, "checker", program)}
    settings = judging | {
        "validator": _add_validator(source, package),
        "time": f"{source.milliseconds}ms",
        "memory": f"{math.ceil(limits.memory_mib)}m",
        "subtasks": _add_subtasks(source, package),
    }
    package.add_yaml("testdata/config.yaml", settings)
    for number, solution in enumerate(accepted_files(source, package, _EXTENSIONS, _MOST_SOLUTIONS), 1):
        package.add(f"std/solution{number}.{_EXTENSIONS[solution.program.language]}", solution.program.files[0][1])
    note_public_groups(source.suite.groups, package)
    package.note(f"The output limit ({limits.output_mib:g} MiB) is the judge's own.")
    _note_site_limits(source, package)
    note_lost_stops(source.suite.groups, package)
    return package


def _add_statement(source: Source, package: Package) -> None:
    statement = carried_statement(source, package)
    if statement.format == "pdf":
        package.add("additional_file/statement.pdf", statement.content)
        parts = ["@[pdf](file://statement.pdf)\n"]
    else:
        parts = [as_markdown(statement, package)]
    for number, case in enumerate(source.samples if source.rules.mode.reads_input else (), 1):
        parts += [fenced(case.input.text(), f"input{number}"), fenced(case.answer.text(), f"output{number}")]
    package.add("problem.md", "\n".join(parts))


def _add_tool(package: Package, name: str, program: Program) -> Any:
    file = f"{name}.{_EXTENSIONS[program.language]}"
    package.add(f"testdata/{file}", program.files[0][1])
    return file if program.language != "python" else {"file": file, "lang": "py.py3"}


def _add_validator(source: Source, package: Package) -> Any:
    validators = shared_validators(source, package)
    try:
        if len(validators) > 1:
            raise UnfitError(f"there are {len(validators)}, and Hydro has room for one")
        programs = [adapt(source, package, tool, "validate", "testlib") for tool in validators]
    except UnfitError as error:
        package.note(f"No validator is carried over: {error}.")
        return None
    return _add_tool(package, "validator", programs[0]) if programs else None


def _add_subtasks(source: Source, package: Package) -> list[dict[str, Any]]:
    groups = source.suite.groups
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


def _note_site_limits(source: Source, package: Package) -> None:
    count, limits = len(source.suite.cases), source.rules.limits
    needs = {
        "limit.problem_files_max": (sum(path.startswith("testdata/") for path in package.files), 100),
        "testcases_max": (count, 100),
        "total_time_limit": (math.ceil(count * limits.time_seconds), 60),
        "memoryMax (MiB)": (math.ceil(limits.memory_mib), 512),
    }
    if raised := [f"{name} to {needed}" for name, (needed, default) in needs.items() if needed > default]:
        package.note(f"The problem exceeds Hydro's default settings; the site may need to raise {', '.join(raised)}.")
