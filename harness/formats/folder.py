"""The files in a problem's folder: its tools, stored cases, statement, labelled solutions and known faults."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.formats.schema import FaultSection, FaultsFile, GroupSection, ProblemFile, ProgramSection
from harness.formats.stored import equal_share_groups, read_stored_cases
from harness.formats.tool_files import ToolFiles
from harness.formats.yaml_file import Location, YamlFile, read_yaml
from harness.intake.read import read_program
from harness.judging.calling import BuiltinFunction, ProgramTool, UserFunction
from harness.model.problem import (
    SUITE_PARTS,
    Expectation,
    Family,
    Fault,
    GroupPlan,
    GroupRules,
    Solution,
    Statement,
    StyledCases,
    Tool,
)
from harness.model.roles import PROGRAM_ROLES, Role
from harness.model.verdict import Verdict
from harness.programs.languages import C_FAMILY
from harness.programs.program import Files, Program
from harness.support.blob import Blob
from harness.support.builtin import is_builtin_module
from harness.support.files import MIB, read_limited
from harness.support.folders import children
from harness.support.text import did_you_mean, excerpt, natural_order, unwrap

MAX_TOOL_FILE_BYTES = 16 * MIB

_FUNCTION = re.compile(r"(?P<place>[\w./-]+):(?P<function>\w+)")
_STATEMENT_FORMATS: tuple[Any, ...] = ("md", "tex", "pdf", "html", "txt")
_ROLE_NAMES = [role.value for role in Role if role is not Role.KNOWN_RIGHT]
_HEADERS = (".h", ".hpp")
LABELS = {
    "accepted": Verdict.AC,
    "wrong_answer": Verdict.WA,
    "time_limit_exceeded": Verdict.TLE,
    "memory_limit_exceeded": Verdict.MLE,
    "output_limit_exceeded": Verdict.OLE,
    "run_time_error": Verdict.RE,
    "compile_error": Verdict.CE,
}
LABEL_SPELLINGS = LABELS | {verdict.lower(): verdict for verdict in LABELS.values()} | {"runtime_error": Verdict.RE}


def path_within(folder: Path, file: YamlFile, location: Location, relative: str) -> Path:
    """Returns the path of a file that the YAML names. A problem may be a stranger's, so it must lie inside."""
    path = folder / relative
    if "\0" in relative or not path.resolve().is_relative_to(folder.resolve()):
        raise file.error(location, f"{relative} lies outside the problem's folder")
    if not path.exists():
        raise file.error(location, f"{relative} does not exist")
    return path


class ProblemFolder:
    """Reads the files that one problem.yaml names."""

    def __init__(self, file: YamlFile, settings: ProblemFile) -> None:
        self.file = file
        self.path = file.path.parent
        self.warnings: list[str] = []
        self._settings = settings
        self._module_files: dict[str, Files] = {}

    def tools(self) -> dict[Role, tuple[Tool, ...]]:
        """Returns the tools by role. A role set to null has none, even if the parent has one."""
        tools = {}
        for name, sections in self._settings.tools.items():
            location = ("tools", name)
            if name not in _ROLE_NAMES:
                raise self.file.error(location, f"unknown role; {did_you_mean(name, _ROLE_NAMES)}")
            role = Role(name)
            tools[role] = tuple(self._tool(location, section) for section in sections or ())
            if len(tools[role]) > 1 and role is not Role.VALIDATE:
                raise self.file.error(location, "takes one tool, not a list")
            for tool in tools[role]:
                if isinstance(tool, ProgramTool) and role not in PROGRAM_ROLES:
                    raise self.file.error(location, "must be a function, written FILE.py:FUNCTION")
                if not isinstance(tool, ProgramTool) and role is Role.INTERACT:
                    raise self.file.error(location, "must be a program, not a function")
        return tools

    def groups(self, free_spacing: bool, described: bool) -> tuple[GroupPlan, ...]:
        sections = self._settings.groups
        if sections is None:
            return self._groups_by_convention(free_spacing)
        unscored = sum(section.points is None and not section.sample for section in sections)
        share = max(0, 100 - sum(section.points or 0 for section in sections)) / (unscored or 1)
        groups: dict[str, GroupPlan] = {}
        for index, section in enumerate(sections):
            location = ("groups", index)
            if section.name in groups:
                raise self.file.error((*location, "name"), f"{section.name} is the name of an earlier group")
            if missing := [name for name in section.requires if name not in groups]:
                raise self.file.error((*location, "requires"), f"{missing[0]} is not an earlier group")
            if section.sample and section.points:
                raise self.file.error((*location, "points"), f"{section.points:g} is given, but samples score nothing")
            if section.points is None and not section.sample and not share:
                raise self.file.error(location, "needs `points`, since the other groups leave none of 100")
            if section.where is not None and not described:
                raise self.file.error((*location, "where"), "needs the problem's `input`, whose fields it names")
            if section.generate is not None and not described:
                raise self.file.error((*location, "generate"), "needs the problem's `input`, to make the cases from")
            if section.files is None and not section.families and not described:
                raise self.file.error(location, "has no cases: give it `files` or `families`, or the problem `input`")
            groups[section.name] = self._group(location, section, share, free_spacing)
        return tuple(groups.values())

    def statement(self) -> Statement | None:
        named = self._settings.statement
        if not named and not (self.path / "statement.md").exists():
            return None
        path = self._within(["statement"], named or "statement.md")
        kind: Any = path.suffix.lower().lstrip(".")
        if kind not in _STATEMENT_FORMATS:
            raise self.file.error(["statement"], f"{named} should end in one of {', '.join(_STATEMENT_FORMATS)}")
        data = read_limited(path, MAX_TOOL_FILE_BYTES)
        return Statement(Blob.of(data if kind == "pdf" else unwrap(data).data), kind)

    def _groups_by_convention(self, free_spacing: bool) -> tuple[GroupPlan, ...]:
        samples, cases = (
            read_stored_cases(self._within((), name), free_spacing, self.path, self.warnings)
            if (self.path / name).is_dir()
            else ()
            for name in ("samples", "cases")
        )
        sample_group = GroupPlan(GroupRules("samples", 0, public=True, sample=True), samples)
        return (*([sample_group] if samples else []), *equal_share_groups(cases))

    def _group(self, location: Location, section: GroupSection, share: float, free_spacing: bool) -> GroupPlan:
        families: dict[str, Family] = {}
        for index, family in enumerate(section.families):
            place = (*location, "families", index)
            if family.name in families:
                raise self.file.error((*place, "name"), f"{family.name} is the name of an earlier family in its group")
            generator = self._tool((*place, "generator"), family.generator)
            families[family.name] = Family(family.name, generator, family.count, family.args)
        folder = self._within((*location, "files"), section.files) if section.files is not None else None
        rules = GroupRules(
            section.name,
            0 if section.sample else share if section.points is None else section.points,
            section.aggregate,
            public=section.sample or section.visibility == "public",
            sample=section.sample,
            requires=tuple(section.requires),
        )
        stored = read_stored_cases(folder, free_spacing, self.path, self.warnings) if folder else ()
        parts = section.generate or (SUITE_PARTS if section.files is None and not families else ())
        styled = StyledCases(tuple(part for part in SUITE_PARTS if part in parts)) if parts else None
        return GroupPlan(rules, stored, tuple(families.values()), section.where or "", styled=styled)

    def _tool(self, location: Location, section: ProgramSection) -> Tool:
        named = _FUNCTION.fullmatch(section.program)
        if not named:
            return self._program_tool(location, section)
        place, function = named["place"], named["function"]
        if place.endswith(".py"):
            path = self._within(location, place)
            module = ".".join(Path(os.path.relpath(path, self.path)).with_suffix("").parts)
            return self._function_tool(module, function, path)
        top = self.path / place.partition(".")[0]
        own = self.path.joinpath(*place.split("."))
        if own.with_suffix(".py").is_file() or (own / "__init__.py").is_file():
            return self._function_tool(place, function)
        if is_builtin_module(place):
            return BuiltinFunction(place, function)
        if top.name in ("reference", "generators"):
            raise self.file.error(location, f"the module {place} is neither built in nor beside this file")
        return self._function_tool(place, function)

    def _program_tool(self, location: Location, section: ProgramSection) -> ProgramTool:
        path = self._within(location, section.program)
        try:
            program, _ = read_program(path)
        except InputError as error:
            raise self.file.error(location, str(error)) from error
        if program.language in C_FAMILY and path.is_file():
            # Such as testlib.h, kept beside the source or beside problem.yaml.
            beside = [*self.path.iterdir(), *path.parent.iterdir()]
            unused = {header.name: header for header in beside if header.suffix in _HEADERS}
            headers: dict[str, Blob] = {}
            texts = [blob.text() for _, blob in program.files]
            for text in texts:
                for name in [name for name in unused if re.search(rf'["</]{re.escape(name)}[">]', text)]:
                    headers[name] = self._blob(unused.pop(name))
                    texts.append(headers[name].text())
            program = replace(program, files=tuple(sorted((headers | dict(program.files)).items())))
        return ProgramTool(
            replace(program, packages=program.language == "python"), section.convention, tuple(section.args)
        )

    def _function_tool(self, module: str, function: str, *source: Path) -> UserFunction:
        if module not in self._module_files:
            settings = self._settings
            listed = [self._within(("tool_files", index), name) for index, name in enumerate(settings.tool_files)]
            families = [family for group in settings.groups or () for family in group.families]
            values = json.dumps([settings.parameters, [family.args for family in families]], ensure_ascii=False)
            collector = ToolFiles(self.path, self._blob, values.split('"'))
            self._module_files[module] = collector.of(module, [*source, *listed])
        return UserFunction(module, function, self._module_files[module])

    def _blob(self, path: Path) -> Blob:
        return Blob.of(read_limited(self._within((), os.path.relpath(path, self.path)), MAX_TOOL_FILE_BYTES))

    def _within(self, location: Location, relative: str) -> Path:
        return path_within(self.path, self.file, location, relative)


def read_solutions(folder: Path) -> tuple[list[Solution], list[str]]:
    """Returns the labelled solutions, accepted ones first, and a warning for each file that is left out."""
    solutions, warnings = [], []
    for label in _entries(folder) if folder.is_dir() else ():
        if not label.is_dir():
            warnings.append(f"{label} is left out: a solution lies in a folder such as solutions/accepted")
            continue
        verdict = LABEL_SPELLINGS.get(label.name.lower().replace("-", "_"))
        if verdict is None:
            raise InputError(f"{label} does not name a verdict; {did_you_mean(label.name, LABELS)}")
        expectation = Expectation(frozenset({Verdict.AC, verdict}), frozenset({verdict}))
        for path in _entries(label):
            try:
                if not path.resolve().is_relative_to(folder.parent.resolve()):
                    raise InputError(f"{path} is a link that leads out of the problem's folder")
                solutions.append(Solution(f"{label.name}/{path.name}", read_program(path)[0], expectation))
            except InputError as error:
                warnings.append(f"a solution is left out: {error}")
    return sorted(solutions, key=lambda solution: not solution.accepted), warnings


def read_faults(folder: Path, solutions: Mapping[str, Solution]) -> list[Fault]:
    """Returns the known faults in faults.yaml, each as an edited solution."""
    if not (folder / "faults.yaml").exists():
        return []
    file = read_yaml(folder / "faults.yaml")
    catalogue = file.parse(FaultsFile)
    programs = {f"solutions/{name}": solution.program for name, solution in solutions.items()}
    default = catalogue.solution or next((f"solutions/{name}" for name in solutions if solutions[name].accepted), None)
    faults: dict[str, Fault] = {}
    for index, section in enumerate(catalogue.faults):
        if section.name in faults:
            raise file.error(("faults", index, "name"), f"{section.name} is the name of an earlier fault")
        base = section.solution or default
        if base is None:
            raise file.error(("faults", index), "needs a `solution` to edit")
        if base not in programs:
            location = ("faults", index, "solution") if section.solution else ("solution",)
            programs[base] = read_program(path_within(folder, file, location, base))[0]
        program = _edited(programs[base], section, file, index)
        faults[section.name] = Fault(
            section.name, section.hint, program, section.witness, section.sanitizer_only, section.likeness
        )
    return list(faults.values())


def _edited(program: Program, section: FaultSection, file: YamlFile, index: int) -> Program:
    source = program.source
    for number, edit in enumerate(section.edits):
        if (count := source.count(edit.find)) != 1:
            raise file.error(
                ("faults", index, "edits", number, "find"),
                f"{excerpt(edit.find, 60)!r} occurs {count} times in {program.entry}, and must occur once",
            )
        source = source.replace(edit.find, edit.replace)
    return program.with_source(source) if section.edits else program


def _entries(folder: Path) -> list[Path]:
    visible = (path for path in children(folder) if not path.name.startswith(("__", "README")))
    return sorted(visible, key=lambda path: natural_order(path.name))
