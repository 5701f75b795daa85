"""A tool as one source file that a given kind of judge can call, tried here before it is handed over."""

from dataclasses import replace

from harness.export.adapting import c_source, python_source
from harness.export.adapting.calls import NOUNS, Caller, ExportedRole, translate
from harness.export.package import Package, Source, UnfitError
from harness.judging.calling import ProgramTool
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Tool
from harness.model.roles import Role
from harness.programs.languages import LANGUAGES
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.text import as_bytes, as_text, excerpt

SUFFIXES = {"c": ".c", "cpp": ".cpp", "python": ".py"}


def language_of(tool: Tool) -> str:
    return tool.program.language if isinstance(tool, ProgramTool) else "python"


def one_file(name: str, language: str, text: str) -> Program:
    entry = name + SUFFIXES[language]
    return Program(language, ((entry, Blob.of(as_bytes(text))),), entry, packages=language == "python")


def adapt(
    source: Source, package: Package, tool: Tool, role: ExportedRole, caller: Caller, *, multiplier: bool = False
) -> Program:
    language, noun = language_of(tool), NOUNS[role]
    if language not in SUFFIXES:
        raise UnfitError(
            f"the {noun} {tool.name} ({LANGUAGES[language].title}) follows another calling convention "
            "than this judge's, and only C, C++ and Python can be adapted"
        )
    convention = tool.convention if isinstance(tool, ProgramTool) else "plain"
    args = tool.own_args(source.rules) if isinstance(tool, ProgramTool) else ()
    call = translate(role, caller, convention, args, multiplier)
    if not isinstance(tool, ProgramTool) or language == "python":
        text = python_source.adapted(tool, call, source.rules.parameters, package)
    elif convention == caller and not args:
        text = c_source.flattened(tool.program)
    else:
        text = c_source.adapted(tool.program, call)
    program = one_file(noun, language, text)
    require_building(source, program, f"the {noun} {tool.name}")
    if complaint := _trial(source, tool, program, role, caller):
        raise UnfitError(f"the {noun} {tool.name} does not work as one file on its own: {excerpt(complaint, 600)}")
    return program


def shared_validators(source: Source, package: Package) -> list[Tool]:
    """Where cases have validator arguments of their own, only the validators that take every case."""
    validators = list(source.rules.validators)
    if all(case.validators is None for group in source.problem.groups for case in group.stored):
        return validators
    package.note("Validator arguments that differ between groups are not carried over.")
    inputs = [as_text(case.input.read()) for case in source.suite.cases]
    alone = {tool: Tools(replace(source.rules, validators=(tool,)), source.machine) for tool in validators}
    return [tool for tool in validators if not any(map(alone[tool].rejection, inputs))]


def require_building(source: Source, program: Program, what: str) -> None:
    build = source.machine.build(program)
    if build.executable is None:
        raise UnfitError(f"{what} does not build as the one file {program.entry}:\n{excerpt(build.messages, 600)}")


def _trial(source: Source, tool: Tool, program: Program, role: ExportedRole, caller: Caller) -> str | None:
    """On the first case. It shows up a data file or an import that was left behind."""
    adapted = ProgramTool(program, "kattis" if caller == "kattis" else "testlib")
    case = source.suite.cases[0]
    input, answer = case.input.read(), case.answer.read()
    if role == "validate":
        return adapted.rejections(source.machine, source.rules, [(as_text(input),)])[0]
    # An adapted kattis checker makes its own feedback folder, which our sandbox forbids.
    if role != "check" or (isinstance(tool, ProgramTool) and tool.convention == "kattis"):
        return None
    before, after = (
        check(
            source.machine,
            replace(source.rules, tools={Role.CHECK: checker}, further_checkers=()),
            input,
            answer,
            answer,
        )
        for checker in (tool, adapted)
    )
    return after.message or after.verdict if before.fraction == 1 and after.fraction != 1 else None
