"""The validators, checkers and submissions of a Kattis package, which both of its versions lay out alike."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.export.adapting.calls import NOUNS
from harness.export.adapting.judging import decider, with_shared_args
from harness.export.adapting.tools import adapt, shared_validators
from harness.export.names import listed, plain_name
from harness.export.package import Package, Source, UnfitError, resource
from harness.export.solutions import solutions_of
from harness.formats.kattis.programs import LANGUAGE_CODES
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import Comparison, Solution, Tool
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.languages import LANGUAGES
from harness.programs.program import Program

_PORTABLE_LANGUAGES = ("c", "cpp", "python")
# Kattis has no verdict for memory: a program that runs out of it crashes.
_LABELS = {
    "wrong_answer": {Verdict.WA},
    "time_limit_exceeded": {Verdict.TLE},
    "run_time_error": {Verdict.RE, Verdict.MLE},
}


@dataclass(frozen=True, slots=True)
class OutputValidation:
    program: Program | None
    """None for the judge's default validator."""
    interactive: bool
    flags: Callable[[Case], list[str]]
    native: bool = False
    """The program is the problem's own, unchanged."""


def output_validation(source: Source, package: Package, *, multiplier: bool = False) -> OutputValidation:
    rules = source.rules
    if (found := decider(rules)) is None:
        return OutputValidation(None, False, lambda case: _flags(with_flags(rules.comparison, case.checker_args)))
    role, tool = found
    if isinstance(tool, ProgramTool) and tool.convention == "kattis":
        _require_source(tool.program, NOUNS[role])
        args = tool.own_args(rules)
        return OutputValidation(tool.program, role == "interact", lambda case: [*args, *case.checker_args], True)
    program = adapt(source, package, with_shared_args(source, role, tool), role, "kattis", multiplier=multiplier)
    return OutputValidation(program, role == "interact", lambda case: [])


def add_input_validators(source: Source, package: Package) -> None:
    programs = []
    for tool in shared_validators(source, package):
        try:
            programs.append(_input_validator(source, package, tool))
        except UnfitError as error:
            package.note(f"A validator is left out: {error}.")
    for number, program in enumerate(programs, 1):
        add_program(package, f"input_validators/validator{number if programs[1:] else ''}", program)
    if not programs:
        package.note("The format demands an input validator, so it gets one that accepts the exported inputs only.")
        package.add("input_validators/known_inputs.py", known_cases_validator(source, "input"))


def known_cases_validator(source: Source, kind: str) -> str:
    answers: dict[str, set[str]] = {}
    for case in source.suite.cases:
        answers.setdefault(case.input.digest, set()).add(case.answer.digest)
    table = json.dumps(answers, indent=4, default=sorted)
    return f"{resource('known_cases.py')}\n\ncheck_{kind}({table})\n"


def add_program(package: Package, stem: str, program: Program) -> None:
    """One file, or a folder: for several files, and for Java, whose file must keep its class's name."""
    if len(program.files) == 1 and program.language != "java":
        package.add(stem + LANGUAGES[program.language].extensions[0], program.files[0][1])
    else:
        add_program_folder(package, stem, program)


def add_program_folder(package: Package, folder: str, program: Program) -> None:
    files = dict(program.files)
    for path, content in files.items():
        package.add(f"{folder}/{path}", content, executable=path == "run")
    if program.language == "python" and len(files) > 1 and program.entry != "run":
        # The specification starts at __main__.py, but problemtools and BAPCtools at main.py.
        for start in sorted({"__main__.py", "main.py"} - files.keys()):
            path = f"os.path.join(os.path.dirname(__file__), {program.entry!r})"
            package.add(
                f"{folder}/{start}", f'import os\nimport runpy\n\nrunpy.run_path({path}, run_name="__main__")\n'
            )


def add_includes(source: Source, package: Package) -> None:
    for code, language in LANGUAGE_CODES.items():
        for path, content in source.rules.includes.get(language, ()):
            package.add(f"include/{code}/{path}", content)


def demanded_verdicts(solution: Solution) -> frozenset[Verdict]:
    """Judges disagree on what a flood of output is, so it decides no label."""
    return (solution.expectation.overall or solution.expectation.required) - {Verdict.OLE}


def standard_label(solution: Solution) -> str | None:
    demanded = demanded_verdicts(solution)
    if solution.accepted:
        return "accepted"
    return next((label for label, verdicts in _LABELS.items() if demanded and demanded <= verdicts), None)


def add_submissions(
    source: Source, package: Package, label_of: Callable[[Solution], str | None]
) -> list[tuple[str, Solution]]:
    placed: dict[str, Solution] = {}
    unlabelled = []
    for solution in _buildable(source, package):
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


def _buildable(source: Source, package: Package) -> list[Solution]:
    solutions = solutions_of(source, package)
    if executables := [solution.name for solution in solutions if solution.program.language == "executable"]:
        package.note(f"Solutions without source are left out: {listed(executables)}.")
    solutions = [solution for solution in solutions if solution.name not in executables]
    portable = [solution for solution in solutions if solution.program.language in _PORTABLE_LANGUAGES]
    if source.all_solutions or portable == solutions or not any(solution.accepted for solution in portable):
        return solutions
    others = listed(solution.name for solution in solutions if solution not in portable)
    package.note(
        "The package tools fail on a solution whose compiler they lack (Java 21, gccgo), "
        f"so only C, C++ and Python go in without --all-solutions. Left out: {others}."
    )
    return portable


def _input_validator(source: Source, package: Package, tool: Tool) -> Program:
    if isinstance(tool, ProgramTool) and tool.convention == "kattis" and not tool.args:
        _require_source(tool.program, "validator")
        return tool.program
    return adapt(source, package, tool, "validate", "kattis")


def _require_source(program: Program, noun: str) -> None:
    if program.language == "executable":
        raise UnfitError(f"the {noun} {program.entry} is an executable, and a package holds only source")


def _flags(comparison: Comparison) -> list[str]:
    flags = ["case_sensitive"] * comparison.case_sensitive + ["space_change_sensitive"] * comparison.space_sensitive
    for kind, tolerance in (("absolute", comparison.absolute_tolerance), ("relative", comparison.relative_tolerance)):
        if tolerance is not None:
            flags += [f"float_{kind}_tolerance", repr(tolerance)]
    return flags
