"""What both versions of the Kattis package lay out alike: data, limits, statement, validators and submissions."""

import json
import math
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from harness.export.adapters import NOUNS, adapt, shared_validators
from harness.export.checkers import checker_sets_scores, own_checker, with_shared_args
from harness.export.credits import kattis_credits
from harness.export.package import Export, Package, UnfitError, listed, named_cases, named_groups, plain_name, resource
from harness.export.solutions import solutions_of
from harness.export.statement import as_latex, exported_statement
from harness.formats.kattis.checktestdata import ChecktestdataTool
from harness.formats.kattis.programs import LANGUAGE_CODES
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import TOOL_LIMITS, Comparison, GroupRules, Solution, Tool
from harness.model.roles import Role
from harness.model.suite import Case, Group
from harness.model.verdict import Verdict
from harness.programs.languages import LANGUAGES, SCRIPTS
from harness.programs.program import Program

SAMPLE = "data/sample"
SECRET = "data/secret"
_PORTABLE_LANGUAGES = ("c", "cpp", "python")
# Kattis has no verdict for memory: a program that runs out of it crashes.
_LABELS = {
    "wrong_answer": {Verdict.WA},
    "time_limit_exceeded": {Verdict.TLE},
    "run_time_error": {Verdict.RE, Verdict.MLE},
}


def data_folders(groups: Sequence[Group]) -> dict[str, Group]:
    """Returns the groups by folder: all samples in one, and each other group in its own, in suite order."""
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


def is_scored(export: Export, package: Package, advice: str) -> bool:
    """Whether the package is a scoring problem. One group that must be passed whole is pass-fail already."""
    scored = [group.rules for group in export.suite.groups if group.rules.points]
    has_scores = len(scored) > 1 or any(rules.aggregate == "sum" for rules in scored) or checker_sets_scores(export)
    if has_scores and not export.scoring:
        package.note(f"The package is pass-fail, so groups keep their cases but lose their points. {advice}")
    return has_scores and export.scoring


def note_ignored_samples(export: Export, package: Package) -> None:
    if export.samples:
        package.note("Samples do not count in a scoring package, so a submission that fails only a sample is accepted.")


def add_statement(export: Export, package: Package, folder: str) -> None:
    statement = exported_statement(export, package)
    if statement.format == "pdf":
        package.add(f"{folder}/problem.en.pdf", statement.content)
    else:
        package.add(f"{folder}/problem.en.tex", as_latex(statement, export.problem.title, package))


def identity(export: Export, package: Package, *, legacy: bool) -> dict[str, Any]:
    """Returns the name, uuid and credits. The uuid is the same in all exports of a problem, as the format asks."""
    problem = export.problem
    name = uuid.uuid5(uuid.NAMESPACE_OID, f"judge-harness\n{problem.name}\n{problem.title}")
    return {"name": problem.title, "uuid": str(name), **kattis_credits(problem, package, legacy=legacy)}


def common_limits(export: Export) -> dict[str, int]:
    """Returns the limits that both versions have. A validator's are given only if the problem changed them."""
    limits, tools = export.rules.limits, export.rules.tool_limits
    values = {"memory": limits.memory_mib, "output": limits.output_mib}
    for key, own, usual in (
        ("validation_time", tools.time_seconds, TOOL_LIMITS.time_seconds),
        ("validation_memory", tools.memory_mib, TOOL_LIMITS.memory_mib),
        ("validation_output", tools.output_mib, TOOL_LIMITS.output_mib),
    ):
        if own != usual:
            values[key] = own
    return {key: math.ceil(value) for key, value in values.items()}


@dataclass(frozen=True, slots=True)
class OutputValidation:
    """How a package checks output: with which program, and with which flags for each case."""

    program: Program | None
    """None for the judge's default validator."""
    interactive: bool
    flags: Callable[[Case], list[str]]
    native: bool = False
    """The program is the problem's own, unchanged."""


def output_validation(export: Export, package: Package, *, multiplier: bool = False) -> OutputValidation:
    rules = export.rules
    if (found := own_checker(rules)) is None:
        return OutputValidation(
            None, False, lambda case: default_validator_flags(with_flags(rules.comparison, case.checker_args))
        )
    role, tool = found
    if isinstance(tool, ProgramTool) and tool.convention == "kattis":
        _require_source(tool.program, NOUNS[role])
        args = tool.own_args(rules)
        return OutputValidation(tool.program, role is Role.INTERACT, lambda case: [*args, *case.checker_args], True)
    program = adapt(export, package, with_shared_args(export, role, tool), role, "kattis", multiplier=multiplier)
    return OutputValidation(program, role is Role.INTERACT, lambda case: [])


def add_input_validators(export: Export, package: Package) -> None:
    programs = []
    for tool in shared_validators(export, package):
        try:
            programs.append(_input_validator(export, package, tool))
        except UnfitError as error:
            package.note(f"A validator is left out: {error}.")
    for number, program in enumerate(programs, 1):
        stem = f"input_validators/validator{number if programs[1:] else ''}"
        if program.entry.endswith(".ctd"):
            package.add(f"{stem}.ctd", dict(program.files)[program.entry])
        else:
            add_program(package, stem, program)
    if not programs:
        package.note("The format demands an input validator, so it gets one that accepts the exported inputs only.")
        package.add("input_validators/known_inputs.py", known_cases_validator(export, "input"))


def known_cases_validator(export: Export, kind: str) -> str:
    answers: dict[str, set[str]] = {}
    for case in export.suite.cases:
        answers.setdefault(case.input.digest, set()).add(case.answer.digest)
    table = json.dumps(answers, indent=4, default=sorted)
    return f"{resource('known_cases.py')}\n\ncheck_{kind}({table})\n"


def add_program(package: Package, stem: str, program: Program) -> None:
    """Adds a program as one file, or as a folder if it has several or is Java, whose file must keep its name."""
    if len(program.files) == 1 and program.language not in ("java", SCRIPTS):
        package.add(stem + LANGUAGES[program.language].extensions[0], program.files[0][1])
    else:
        add_program_folder(package, stem, program)


def add_program_folder(package: Package, folder: str, program: Program) -> None:
    files = dict(program.files)
    for path, content in files.items():
        package.add(f"{folder}/{path}", content, executable=path in ("build", "run"))
    if program.language == "python" and len(files) > 1 and program.entry != "run":
        # The specification starts at __main__.py, but problemtools and BAPCtools at main.py.
        for start in sorted({"__main__.py", "main.py"} - files.keys()):
            path = f"os.path.join(os.path.dirname(__file__), {program.entry!r})"
            package.add(
                f"{folder}/{start}", f'import os\nimport runpy\n\nrunpy.run_path({path}, run_name="__main__")\n'
            )


def add_includes(export: Export, package: Package) -> None:
    for code, language in LANGUAGE_CODES.items():
        for path, content in export.rules.includes.get(language, ()):
            package.add(f"include/{code}/{path}", content)


def demanded_verdicts(solution: Solution) -> frozenset[Verdict]:
    """Returns the verdicts that a solution must get, without OLE, on which judges disagree."""
    return (solution.expectation.overall or solution.expectation.required) - {Verdict.OLE}


def standard_label(solution: Solution) -> str | None:
    demanded = demanded_verdicts(solution)
    if solution.accepted:
        return "accepted"
    return next((label for label, verdicts in _LABELS.items() if demanded and demanded <= verdicts), None)


def add_submissions(
    export: Export, package: Package, label_of: Callable[[Solution], str | None]
) -> list[tuple[str, Solution]]:
    placed: dict[str, Solution] = {}
    unlabelled = []
    for solution in _buildable(export, package):
        if (label := label_of(solution)) is None:
            unlabelled.append(solution.name)
            continue
        # Stems differ within a label, since the tools build each submission in a folder named after it.
        stem = f"submissions/{label}/{plain_name(PurePosixPath(solution.name).stem) or 'solution'}"
        while stem.lower() in map(str.lower, placed):
            stem += f"-{solution.program.language}"
        placed[stem] = solution
        add_program(package, stem, solution.program)
    if unlabelled:
        package.note(f"The format has no label for these solutions, so they are left out: {listed(unlabelled)}.")
    if not any(solution.accepted for solution in placed.values()):
        package.note("The format demands an accepted solution, and the problem has none; add one to the package.")
    return [(stem.split("/")[1], solution) for stem, solution in placed.items()]


def _buildable(export: Export, package: Package) -> list[Solution]:
    solutions = solutions_of(export, package)
    if executables := [solution.name for solution in solutions if solution.program.language == "executable"]:
        package.note(f"Solutions without source are left out: {listed(executables)}.")
    solutions = [solution for solution in solutions if solution.name not in executables]
    portable = [solution for solution in solutions if solution.program.language in _PORTABLE_LANGUAGES]
    if export.all_solutions or portable == solutions or not any(solution.accepted for solution in portable):
        return solutions
    others = listed(solution.name for solution in solutions if solution not in portable)
    package.note(
        "The package tools fail on a solution whose compiler they lack (Java 21, gccgo), "
        f"so only C, C++ and Python go in without --all-solutions. Left out: {others}."
    )
    return portable


def _input_validator(export: Export, package: Package, tool: Tool) -> Program:
    if isinstance(tool, ChecktestdataTool):  # These judges run the script itself.
        return replace(tool.program, entry=tool.name)
    if isinstance(tool, ProgramTool) and tool.convention == "kattis" and not tool.args:
        _require_source(tool.program, "validator")
        return tool.program
    return adapt(export, package, tool, Role.VALIDATE, "kattis")


def _require_source(program: Program, noun: str) -> None:
    if program.language == "executable":
        raise UnfitError(f"the {noun} {program.entry} is an executable, and a package holds only source")


def default_validator_flags(comparison: Comparison) -> list[str]:
    flags = ["case_sensitive"] * comparison.case_sensitive + ["space_change_sensitive"] * comparison.space_sensitive
    for kind, tolerance in (("absolute", comparison.absolute_tolerance), ("relative", comparison.relative_tolerance)):
        if tolerance is not None:
            flags += [f"float_{kind}_tolerance", repr(tolerance)]
    return flags
