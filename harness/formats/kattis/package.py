"""The reader of Kattis and DOMjudge packages."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal, cast

from harness.formats.kattis.credits import read_credits
from harness.formats.kattis.data import DEFAULT_COMPARISON, Folder, read_data
from harness.formats.kattis.labels import read_solutions
from harness.formats.kattis.metadata import DOMJUDGE_INI, Metadata, read_metadata
from harness.formats.kattis.programs import Validators, most_portable, read_includes, read_languages, read_validators
from harness.formats.kattis.remedies import remedies_for
from harness.formats.kattis.scoring import plan_scoring
from harness.formats.kattis.tool_tests import read_tool_tests
from harness.formats.schema import tolerance_warnings
from harness.formats.tree import Tree, is_for_readers
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import GroupPlan, Problem, Rules, Solution, Statement, StoredCase, Timing, Tool
from harness.model.roles import Role
from harness.programs.settings import LanguageSettings
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import unwrap

FALLBACK_SECONDS = 10
"""DOMjudge's choice, where no limit is stated and none can be inferred."""

_PACKAGE_PARTS = (
    *(".timelimit", "submissions", "statement", "problem_statement", "include", "graders"),
    *("input_validators", "input_format_validators", "output_validator", "output_validators"),
    *(f"data/{group}{name}.yaml" for group in ("", "secret/") for name in ("testdata", "test_group")),
)
# The specification's rule, but for the ending .c++, which it lists as one of C++.
_LEGAL_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*(\.c\+\+)?")
_MAX_STATEMENT_BYTES = 64 * MIB
_STATEMENT = re.compile(r"problem(?:\.(?P<language>[\w-]+))?\.(?P<format>md|tex|html|txt|pdf)")


def recognises(folder: Path) -> bool:
    """Whether the folder is a package. A legacy one may lack problem.yaml, since all its keys are optional."""
    tree = Tree(folder)
    return bool(tree.find("problem.yaml", DOMJUDGE_INI) or (tree.find("data") and tree.find(*_PACKAGE_PARTS)))


def read(folder: Path) -> Problem:
    tree, name = Tree(folder, dispensable=lambda path: _is_dispensable(path.relative_to(folder))), folder.resolve().name
    settings = tree.find("problem.yaml")
    metadata = read_metadata(tree, tree.yaml(settings) if settings else None)
    tree.constants = metadata.constants
    tree.legal_name = _LEGAL_NAME if metadata.file.problem_format_version == "2025-09" else None
    validators = read_validators(tree, metadata)
    data = read_data(tree, metadata, validators)
    scoring = plan_scoring(tree, metadata, data)
    groups = scoring.groups
    includes = read_includes(tree)
    labelled = read_solutions(tree, metadata, includes, groups)
    solutions = tuple(each.solution for each in labelled)
    if metadata.legacy and metadata.scoring and _accepts_in_part(data):
        solutions = tuple(
            replace(each, expectation=replace(each.expectation, some_points_suffice=each.accepted))
            for each in solutions
        )
    rules = _rules(name, metadata, validators, solutions)
    rules = replace(rules, includes=includes, score_trees=scoring.trees, ignored_groups=scoring.ignored)
    rules = replace(rules, language_settings=LanguageSettings(read_languages(tree, metadata)))
    tool_tests = read_tool_tests(tree, metadata, validators, rules)
    rules, groups = _share_settings(rules, groups, tuple(metadata.file.validator_flags))
    if not validators.output:  # The flags that all cases share are in the rules, and are looked at there.
        for flags in dict.fromkeys(case.checker_args for group in groups for case in group.stored):
            own = with_flags(DEFAULT_COMPARISON, flags)
            tree.warnings += tolerance_warnings(own.absolute_tolerance, own.relative_tolerance)
    bounds = tuple((each.solution.name, cases) for each in labelled for cases in each.must_fit)
    timing = None if metadata.time_limit else Timing(metadata.time_multiplier, metadata.limits.time_resolution, bounds)
    statement = _statement(tree)
    title = metadata.title or _title_in(statement) or name
    warnings = tuple(dict.fromkeys(tree.warnings))
    problem = Problem(name, title, rules, groups, solutions, (), statement, metadata.origin, warnings)
    return replace(problem, timing=timing, credits=read_credits(metadata.file), tool_tests=tool_tests)


def _accepts_in_part(data: Folder) -> bool:
    """Whether the legacy grader says AC despite failed cases. Older contests file such solutions under accepted/."""
    deciding = (data, *(folder for folder in data.folders if folder.name == "secret"))
    return any({"always_accept", "accept_if_any_accepted"} & set(each.settings.grader_flags) for each in deciding)


def _is_dispensable(path: Path) -> bool:
    """Whether a submission gets the same verdict without this entry. The path starts inside the package."""
    top, *below = path.parts
    if top == "data":
        is_given_to_a_run = any(part.endswith(".files") for part in below)
        return path.suffix not in ("", ".in", ".ans", ".yaml") and not is_given_to_a_run
    is_whole_program = len(below) == {"submissions": 2, "input_validators": 1, "input_format_validators": 1}.get(top)
    return is_whole_program or top in ("statement", "problem_statement", "problem.txt") or is_for_readers(path)


def _rules(name: str, metadata: Metadata, validators: Validators, solutions: tuple[Solution, ...]) -> Rules:
    checkers, interactive = list(validators.output.values()), "interactive" in metadata.kinds
    tools: dict[Role, Tool] = {Role.INTERACT if interactive else Role.CHECK: checkers[0]} if checkers else {}
    if solver := most_portable(solution.program for solution in solutions if solution.accepted):
        tools[Role.SOLVE] = ProgramTool(solver)
    return Rules(
        name,
        Limits(metadata.time_limit or FALLBACK_SECONDS, metadata.limits.memory, metadata.limits.output),
        tools=tools,
        comparison=DEFAULT_COMPARISON,
        tool_limits=metadata.tool_limits,
        remedies=remedies_for(metadata),
        further_checkers=tuple(checkers[1:]),
        limits_all_output=metadata.file.problem_format_version == "2025-09",
        passes=metadata.passes,
        removes_files=metadata.file.allow_file_writing,
        source_limit_kib=metadata.limits.code,
        compile_limits=metadata.compile_limits,
    )


def _share_settings(
    rules: Rules, groups: tuple[GroupPlan, ...], flags: tuple[str, ...]
) -> tuple[Rules, tuple[GroupPlan, ...]]:
    """Move what the cases have in common into the rules, where it also serves inputs that are not the package's.

    `flags` start every case's checker arguments. Another input is validated as the last case is, since the last
    group is as a rule the least constrained.
    """
    cases = [case for group in groups for case in group.stored]
    uniform = all(case.checker_args == cases[0].checker_args for case in cases)
    shared = cases[0].checker_args if uniform else flags
    no_solver = "" if rules.mode.has_output else f"is {rules.mode.name}"
    if not uniform or any(case.args or case.files for case in cases):
        no_solver = no_solver or "gives its cases their own flags, arguments or files, which a new input would lack"
    tools = {
        role: replace(tool, args=shared) if role != Role.SOLVE and isinstance(tool, ProgramTool) else tool
        for role, tool in rules.tools.items()
        if role != Role.SOLVE or not no_solver
    }
    rules = replace(
        rules,
        tools=tools,
        remedies=replace(rules.remedies, why_no_solver=no_solver),
        validators=cases[-1].validators or (),
        comparison=rules.comparison if tools.keys() - {Role.SOLVE} else with_flags(rules.comparison, shared),
        further_checkers=tuple(
            replace(tool, args=shared) for tool in rules.further_checkers if isinstance(tool, ProgramTool)
        ),
    )
    return rules, tuple(
        replace(group, stored=tuple(_without_shared(case, len(shared), rules) for case in group.stored))
        for group in groups
    )


def _without_shared(case: StoredCase, shared: int, rules: Rules) -> StoredCase:
    validators = None if case.validators == rules.validators else case.validators
    return replace(case, checker_args=case.checker_args[shared:], validators=validators)


def _statement(tree: Tree) -> Statement | None:
    """Returns the package's statement, preferring English to other languages and text to PDF."""
    paths = [
        *tree.entries(tree.optional_folder("statement", "problem_statement")),
        *filter(None, [tree.find("problem.pdf", "problem.html", "problem.txt")]),
    ]
    found = {path: match for path in paths if (match := _STATEMENT.fullmatch(path.name)) and path.is_file()}
    if not found:
        return None
    path = min(found, key=lambda path: (found[path]["language"] not in (None, "en"), path.suffix == ".pdf"))
    if path.suffix == ".pdf":
        return Statement(Blob.of(read_limited(path, _MAX_STATEMENT_BYTES), path.absolute()), "pdf")
    content = unwrap(tree.read(path, _MAX_STATEMENT_BYTES)).data
    return Statement(Blob.of(content), cast(Literal["md", "tex", "html", "txt"], found[path]["format"]))


def _title_in(statement: Statement | None) -> str | None:
    found = (
        statement and statement.format == "tex" and re.search(r"\\problemname\{([^{}]+)\}", statement.content.text())
    )
    return found[1] if found else None
