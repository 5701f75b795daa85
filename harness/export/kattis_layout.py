"""The data folders, limits and statement of a Kattis package, which both of its versions lay out alike."""

import math
import uuid
from collections.abc import Sequence

from harness.export.adapting.judging import checker_sets_scores
from harness.export.names import named_cases, named_groups
from harness.export.package import Package, Source, UnfitError
from harness.export.statement import as_latex, carried_statement
from harness.model.problem import TOOL_LIMITS, GroupRules
from harness.model.suite import Case, Group

SAMPLE = "data/sample"
SECRET = "data/secret"


def data_folders(groups: Sequence[Group]) -> dict[str, Group]:
    """The samples in one folder, and each other group in its own. Names sort in suite order."""
    samples = tuple(case for group in groups if group.rules.sample for case in group.cases)
    secret = [group for group in groups if not group.rules.sample]
    if not secret:
        raise UnfitError("it has only samples, and a package needs a secret case")
    folders = {SAMPLE: Group(GroupRules("sample", 0, public=True, sample=True), samples)} if samples else {}
    return folders | {f"{SECRET}/{name}": group for name, group in named_groups(secret)}


def add_cases(package: Package, folder: str, group: Group) -> dict[str, Case]:
    stems = {f"{folder}/{name}": case for name, case in named_cases(group.cases)}
    for stem, case in stems.items():
        package.add_case(stem, case, ".ans")
    return stems


def is_scored(source: Source, package: Package, advice: str) -> bool:
    """One group that must be passed whole is a pass-fail problem already."""
    scored = [group.rules for group in source.suite.groups if group.rules.points]
    has_scores = len(scored) > 1 or any(rules.aggregate == "sum" for rules in scored) or checker_sets_scores(source)
    if has_scores and not source.scoring:
        package.note(f"The package is pass-fail, so groups keep their cases but lose their points. {advice}")
    return has_scores and source.scoring


def add_statement(source: Source, package: Package, folder: str) -> None:
    statement = carried_statement(source, package)
    if statement.format == "pdf":
        package.add(f"{folder}/problem.en.pdf", statement.content)
    else:
        package.add(f"{folder}/problem.en.tex", as_latex(statement, source.problem.title, package))


def identity(source: Source) -> dict[str, str | None]:
    """The uuid stays the same over all exports of one problem, as the format asks."""
    problem = source.problem
    name = uuid.uuid5(uuid.NAMESPACE_OID, f"judge-harness\n{problem.name}\n{problem.title}")
    return {"name": problem.title, "uuid": str(name), "source": problem.origin or None}


def common_limits(source: Source) -> dict[str, int]:
    """Those of validators only where the problem has changed them."""
    limits, tools = source.rules.limits, source.rules.tool_limits
    values = {"memory": limits.memory_mib, "output": limits.output_mib}
    for key, own, usual in (
        ("validation_time", tools.time_seconds, TOOL_LIMITS.time_seconds),
        ("validation_memory", tools.memory_mib, TOOL_LIMITS.memory_mib),
        ("validation_output", tools.output_mib, TOOL_LIMITS.output_mib),
    ):
        if own != usual:
            values[key] = own
    return {key: math.ceil(value) for key, value in values.items()}
