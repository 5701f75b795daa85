"""The files that a problem.yaml names: its tools, its stored cases and its statement."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.formats.schema import GroupSection, ProblemFile, ProgramSection
from harness.formats.stored import equal_share_groups, read_stored_cases
from harness.formats.tool_files import ToolFiles
from harness.formats.yaml_file import Location, YamlFile
from harness.intake.read import read_program
from harness.judging.calling import BuiltinFunction, ProgramTool, UserFunction
from harness.model.problem import Family, GroupPlan, GroupRules, Statement, Tool
from harness.model.roles import PROGRAM_ROLES, Role
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.builtin import is_builtin_module
from harness.support.files import MIB, read_limited
from harness.support.text import did_you_mean, unwrap

MAX_TOOL_FILE_BYTES = 16 * MIB

_FUNCTION = re.compile(r"(?P<place>[\w./-]+):(?P<function>\w+)")
_STATEMENT_FORMATS: tuple[Any, ...] = ("md", "tex", "pdf", "html", "txt")
_ROLE_NAMES = [role.value for role in Role if role is not Role.KNOWN_RIGHT]
_HEADERS = (".h", ".hpp")


def path_within(folder: Path, file: YamlFile, location: Location, relative: str) -> Path:
    """A problem may come from a stranger, so it can name only its own files."""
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
        """By role. A role set to null has no tool, even if the parent has one."""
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

    def groups(self, free_spacing: bool) -> tuple[GroupPlan, ...]:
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
        if section.files is None and not section.families:
            raise self.file.error(location, "has no cases: give it `files` or `families`")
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
        return GroupPlan(rules, stored, tuple(families.values()))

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
        if program.language in ("c", "cpp") and path.is_file():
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
