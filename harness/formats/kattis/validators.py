"""A package's input and output validators, and the arguments that each case gives them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import InputError, JudgeError
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import Unsupported, assemble, program_paths, read_files
from harness.formats.kattis.schema import GroupFile
from harness.formats.tree import Tree
from harness.judging.calling import ProgramTool
from harness.model.problem import Tool
from harness.programs.program import Program

Arguments = list[str] | dict[str, list[str]]


@dataclass(frozen=True)
class Validators:
    input: dict[Path, ProgramTool]
    output: dict[Path, ProgramTool]

    def for_input(self, settings: GroupFile) -> tuple[Tool, ...]:
        given = _either(settings.input_validator_args, settings.input_validator_flags)
        return tuple(replace(tool, args=_arguments_for(path, given)) for path, tool in self.input.items())

    def output_args(self, settings: GroupFile) -> tuple[str, ...]:
        given = _either(settings.output_validator_args, settings.output_validator_flags)
        if isinstance(given, list):
            return tuple(given)
        if len(self.output) > 1:
            raise JudgeError("flags for just one of several output validators are not supported")
        if "flags" in given or not self.output:
            return tuple(given.get("flags", ()))
        return _arguments_for(next(iter(self.output)), given)


def read_validators(tree: Tree, metadata: Metadata) -> Validators:
    return Validators(_input_validators(tree), _output_validators(tree, metadata))


def _either(current: Arguments | None, legacy: Arguments | None) -> Arguments:
    return current if current is not None else legacy or []


def _arguments_for(path: Path, given: Arguments) -> tuple[str, ...]:
    if isinstance(given, list):
        return tuple(given)
    if given.keys() == {"name", "flags"}:
        given = dict.fromkeys(given["name"], given["flags"])
    return tuple(given.get(path.name) or given.get(path.stem, ()))


def _input_validators(tree: Tree) -> dict[Path, ProgramTool]:
    tools = {}
    for folder in ("input_validators", "input_format_validators"):
        for path in program_paths(tree, tree.find(folder)):
            try:
                tools[path] = _validator(tree, path)
            except Unsupported as reason:
                tree.warn(path, f"this input validator is left out: {reason}")
    return tools


def _output_validators(tree: Tree, metadata: Metadata) -> dict[Path, ProgramTool]:
    single, several = tree.find("output_validator"), tree.find("output_validators")
    paths = [single] if single and program_paths(tree, single) else program_paths(tree, several)
    wanted = {"custom", "interactive"} & metadata.kinds
    if wanted and not paths:
        folder = "output_validators" if metadata.legacy else "output_validator"
        raise InputError(f"{tree.root} has no program in {folder}/, which {' '.join(sorted(wanted))} validation needs")
    if paths and metadata.legacy and not wanted:
        if "default" not in metadata.kinds:
            raise InputError(
                f"{paths[0]} is there, but problem.yaml does not say whether to use it: "
                "add `validation: custom`, `validation: custom interactive` or `validation: default`"
            )
        tree.warn(paths[0], "not used, since problem.yaml says `validation: default`")
        return {}
    if "interactive" in wanted and len(paths) > 1:
        raise InputError(f"{several}: an interactive problem with several output validators is not supported")
    tools = {}
    for path in paths:
        try:
            tools[path] = _validator(tree, path)
        except Unsupported as reason:
            raise InputError(f"{path}: this output validator cannot be used: {reason}") from reason
    return tools


def _validator(tree: Tree, path: Path) -> ProgramTool:
    files = dict(read_files(tree, path))
    if "build" in files or "run" in files:
        if "build" not in files and re.match(r"#!.*\bpython3?\s", files["run"].text()):
            return ProgramTool(Program("python", tuple(files.items()), "run"), "kattis")
        raise Unsupported("build and run scripts are not supported; without them its sources are built directly")
    program = assemble(tuple(files.items()))
    if program.language in ("c", "cpp") and path.is_file():
        for header in tree.entries(path.parent):
            if header.is_file() and f'"{header.name}"' in program.source:
                files |= read_files(tree, header)
    return ProgramTool(replace(program, files=tuple(sorted(files.items()))), "kattis")
