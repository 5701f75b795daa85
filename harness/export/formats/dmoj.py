"""A DMOJ problem folder."""

import math
from typing import Any

from harness.export.adapters import adapt
from harness.export.checkers import (
    exported_checker,
    is_comparing_checker,
    is_exact,
    own_checker,
    refuse_feedback_folder,
    refuse_kattis_features,
)
from harness.export.credits import markdown_credits
from harness.export.groups import note_lost_stops, required_names, tidy_number
from harness.export.package import Export, Package, listed, named_cases, named_groups, resource
from harness.export.statement import as_markdown, exported_statement, fenced
from harness.model.roles import Role
from harness.model.suite import Group
from harness.support.files import MIB

OWN_MODES = ("line-tokens",)


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    package = Package()
    limits = export.rules.limits
    settings = _add_judging(export, package) | {
        "output_limit_length": math.ceil(limits.output_mib * MIB),
        # Otherwise a program could echo a secret input and read its start in the results.
        "output_prefix_length": 0,
        "binary_data": True,
        # DMOJ ignores this key. It is for whoever enters the limits, and for reading the export back.
        "site_limits": {"time": tidy_number(limits.time_seconds), "memory": tidy_number(limits.memory_mib)},
        "test_cases": _add_cases(export, package),
    }
    package.add_yaml("init.yml", settings)
    _add_statement(export, package)
    package.note(
        f"DMOJ keeps limits and statements on its site: enter {limits.time_seconds:g} s and "
        f"{math.ceil(limits.memory_mib * 1024)} KB there, and paste statement.md."
    )
    package.note("There is no room for a validator or for solutions.")
    note_lost_stops(export.suite.groups, package)
    return package


def _add_statement(export: Export, package: Package) -> None:
    parts = [as_markdown(exported_statement(export, package), package)]
    for number, case in enumerate(export.samples if export.rules.mode.reads_input else (), 1):
        parts += [f"## Sample Input {number}\n", fenced(case.input.text())]
        parts += [f"## Sample Output {number}\n", fenced(case.answer.text())]
    package.add("statement.md", "\n".join([*parts, *markdown_credits(export.problem)]))


def _add_judging(export: Export, package: Package) -> dict[str, Any]:
    if own_checker(export.rules) is None and is_exact(export):
        if export.rules.comparison.mode == "line-tokens":
            return {"checker": "standard"}
        package.add("tokens.py", resource("dmoj_tokens.py"))
        return {"checker": "tokens.py"}
    role, tool = exported_checker(export)
    refuse_feedback_folder(role, tool, "DMOJ's sandbox")
    program = adapt(export, package, tool, role, "dmoj")
    if required_names(export.suite.groups) and tool.convention != "plain" and not is_comparing_checker(tool):
        package.note("DMOJ counts a partly right case as passed, so the groups that require it still score there.")
    package.add(program.entry, program.files[0][1])
    # DMOJ picks its newest C or C++ by itself, but may take a .py file for Python 2.
    language = "PY3" if program.language == "python" else None
    bridge = {"files": program.entry, "lang": language, "type": "coci", "feedback": False}
    if role is Role.CHECK:
        return {"checker": {"name": "bridged", "args": bridge}}
    return {"interactive": bridge | {"args_format_string": "{input_file} {output_file} {answer_file}"}}


def _add_cases(export: Export, package: Package) -> list[dict[str, Any]]:
    """Adds the cases and returns their batches.

    DMOJ judges nothing after a failed case that is worth nothing. So such groups go last.
    """
    required = required_names(export.suite.groups)
    if early := [g.rules.name for g in export.suite.groups if not g.rules.points and g.rules.name in required]:
        package.note(f"A submission that fails {listed(early)} scores nothing in the groups after it either.")
    groups = sorted(export.suite.groups, key=lambda group: not group.rules.points and group.rules.name not in required)
    entries: list[dict[str, Any]] = []
    batches: dict[str, list[int]] = {}
    for folder, group in named_groups(groups):
        needed = [number for name in group.rules.requires for number in batches[name]]
        dependencies = {"dependencies": needed} if needed else {}
        own = _batches(package, folder, group)
        batches[group.rules.name] = list(range(len(entries) + 1, len(entries) + len(own) + 1))
        points = tidy_number(group.rules.points / len(own))
        entries += [{"points": points, **dependencies, "batched": batch} for batch in own]
    return entries


def _batches(package: Package, folder: str, group: Group) -> list[list[dict[str, str]]]:
    """Adds a group's cases to the package, and returns them as DMOJ batches.

    Only batches can depend on one another, so a case that scores by itself is a batch of one.
    """
    cases = []
    for name, case in named_cases(group.cases):
        package.add_case(f"{folder}/{name}", case, ".out")
        cases.append({"in": f"{folder}/{name}.in", "out": f"{folder}/{name}.out"})
    return [cases] if group.rules.aggregate == "all" else [[case] for case in cases]
