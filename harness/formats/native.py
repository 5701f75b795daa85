"""The reader of our own format: a folder with a problem.yaml, which may extend another problem."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.formats.course import with_course_settings, without_model_prompts
from harness.formats.extra_cases import with_extra_cases
from harness.formats.folder import ProblemFolder, read_faults, read_solutions
from harness.formats.group_labels import labelled_by_group
from harness.formats.language_keys import language_settings
from harness.formats.schema import ProblemFile
from harness.formats.yaml_file import YamlFile, read_yaml
from harness.inputs.literals import LiteralTool, with_literal_tools
from harness.judging.calling import BuiltinFunction, ProgramTool
from harness.model.includes import as_judged
from harness.model.problem import Comparison, Credits, Problem, Rules, StoredCase, Tool
from harness.model.roles import Role
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.builtin import builtin_problems
from harness.support.text import did_you_mean, fill_in

MAX_ANCESTORS = 8
DEFAULT_LIMITS = Limits(time_seconds=2, memory_mib=512)
_BLANK = Problem("", "", Rules("", DEFAULT_LIMITS), ())
_PARTNERS = ((Role.SPLIT, Role.JOIN), (Role.SPACE, Role.ENUMERATE))
_DECIDING_KEYS = {"format", "extends", "tools", "groups", "parameters", "input"}
_KEYS_SHARED_WITH_KATTIS = {"name", "limits", "languages", "author", "license", "rights_owner", "source", "source_url"}


def recognises(folder: Path) -> bool:
    """Whether the folder's problem.yaml is ours. A Kattis package has a file of that name too."""
    if not (folder / "problem.yaml").exists():
        return False
    # An error would quote whichever file the link leads to. The Kattis reader refuses the link by name.
    is_linked_out = not (folder / "problem.yaml").resolve().is_relative_to(folder.resolve())
    try:
        data = read_yaml(folder / "problem.yaml", warn=lambda _: None).data  # Its own reader reports what is untidy.
    except InputError:
        if is_linked_out:
            return False
        raise
    if is_linked_out and not isinstance(data, dict | None):
        return False
    if data is None and not (folder / "data").is_dir():
        return True
    if not isinstance(data, dict | None) or _DECIDING_KEYS & set(data or ()):
        return True
    # Every package has data/secret. With a manifest beside it, `generate` wrote it.
    if (folder / "data/secret").is_dir() and not (folder / "data/manifest.json").exists():
        return False
    our_keys = set(data or ()) & (set(ProblemFile.model_fields) - _KEYS_SHARED_WITH_KATTIS)
    if our_keys == {"title"} and (folder / "testdata").is_dir():
        our_keys = set()  # Hydro's problem.yaml has a title too.
    return bool(our_keys) or any((folder / name).is_dir() for name in ("cases", "samples", "solutions"))


def read(folder: Path) -> Problem:
    problem = _load(read_yaml(folder / "problem.yaml"), MAX_ANCESTORS)
    if not problem.rules.mode.needs_answer:
        return problem
    problem = with_accepted_as(Role.SOLVE, problem)
    groups = (replace(plan, stored=without_model_prompts(problem.rules, plan.stored)) for plan in problem.groups)
    return replace(problem, groups=tuple(groups))


def locate(spec: str, base: Path) -> Path:
    """Returns the path of a built-in problem, or else of `spec` as seen from `base`."""
    builtins = builtin_problems()
    path = builtins.get(spec) or base / spec
    if not spec or not path.exists():
        raise InputError(f"{spec!r} is neither a built-in problem nor a path; {did_you_mean(spec, builtins)}")
    if path.suffix in (".yaml", ".yml") and path.is_file():
        if path.name != "problem.yaml":
            raise InputError(f"{path}: a problem is a folder, and its settings must be called problem.yaml")
        return path.parent
    return path


def _load(file: YamlFile, ancestors_left: int) -> Problem:
    settings = file.parse(ProblemFile)
    folder = ProblemFolder(file, settings)
    parent = _inherit(_parent(file, settings, ancestors_left), settings.parameters) if settings.extends else _BLANK
    name = settings.name or folder.path.resolve().name
    rules = _merged_rules(replace(parent.rules, problem=name), folder, settings)
    rules = with_course_settings(rules, file, settings)
    _check_builtin_parameters(file, rules)
    if is_described := bool(settings.input is not None or parent.rules.description):
        # A problem with no description need not pay for importing the language.
        from harness.formats import described

        rules = described.described_rules(file, settings, parent.rules, rules)

    if rules.function or parent.rules.function:
        rules = with_literal_tools(rules)

    known = {solution.name: solution for solution in parent.solutions}
    for index, skipped in enumerate(settings.skip_solutions):
        if not known.pop(skipped, None):
            raise file.error(("skip_solutions", index), f"{skipped} is not inherited; {did_you_mean(skipped, known)}")
    solutions, warnings = read_solutions(folder.path / "solutions")
    known |= {solution.name: solution for solution in solutions}
    faults = {fault.name: fault for fault in (*parent.faults, *read_faults(folder.path, known))}
    keeps_groups = settings.extends and settings.groups is None
    groups = parent.groups if keeps_groups else folder.groups(rules.free_spacing, rules.description is not None)
    if is_described:
        if settings.groups is None and not keeps_groups:
            groups = described.with_default_groups(groups)
        groups = described.styled_groups(groups, settings.styles, tuple(known.values()))
        groups = described.restricted_groups(file, rules, groups, inherited=bool(keeps_groups))
    built = rules.language_settings.applied_to
    groups = with_extra_cases(groups, folder, settings.extra_cases, rules.free_spacing)
    known |= labelled_by_group(file, settings.expect, known, [group.rules.name for group in groups])
    return Problem(
        name=name,
        title=settings.title or parent.title or name,
        rules=rules,
        groups=groups,
        solutions=tuple(replace(solution, program=built(solution.program)) for solution in known.values()),
        faults=tuple(replace(fault, program=built(fault.program)) for fault in faults.values()),
        statement=folder.statement() or parent.statement,
        origin=settings.source or settings.origin or parent.origin,
        credits=_credits(settings, parent.credits),
        warnings=(*parent.warnings, *folder.warnings, *warnings),
        solution_parameters=tuple(settings.solution_parameters or parent.solution_parameters),
    )


def _credits(settings: ProblemFile, inherited: Credits) -> Credits:
    given = settings.model_dump(include={"license", "rights_owner", "source_url"}, exclude_none=True)
    return replace(inherited, authors=tuple(settings.author or inherited.authors), **given)


def _parent(file: YamlFile, settings: ProblemFile, ancestors_left: int) -> Problem:
    if not ancestors_left:
        raise file.error(["extends"], f"extends itself, or more than the limit of {MAX_ANCESTORS} problems in a row")
    try:
        path = locate(settings.extends or "", file.path.parent)
    except InputError as error:
        raise file.error(["extends"], str(error)) from error
    parent = _load(read_yaml(path / "problem.yaml"), ancestors_left - 1)
    known = parent.rules.parameters
    # With tools of its own, a variant may well need parameters of its own.
    for name in () if settings.tools or settings.groups or settings.input else settings.parameters:
        if name not in known:
            raise file.error(["parameters", name], f"{parent.name} has no such parameter; {did_you_mean(name, known)}")
    return parent


def _merged_rules(parent: Rules, folder: ProblemFolder, settings: ProblemFile) -> Rules:
    given = settings.limits.model_dump(exclude_none=True) if settings.limits else {}
    limits = Limits(
        given.get("time", parent.limits.time_seconds),
        given.get("memory", parent.limits.memory_mib),
        given.get("output", parent.limits.output_mib),
    )
    comparison: Comparison = parent.comparison
    if settings.comparison:
        comparison = replace(comparison, **settings.comparison.model_dump(exclude_unset=True))
    own_tools = folder.tools()
    validators = own_tools.pop(Role.VALIDATE, parent.validators)
    inherited = {
        role: tool for role, tool in parent.tools.items() if not (tool.description or isinstance(tool, LiteralTool))
    }
    tools: dict[Role, Tool] = {role: tool for role, tool in inherited.items() if role not in own_tools}
    tools |= {role: named[0] for role, named in own_tools.items() if named}
    for role, partner in (*_PARTNERS, *(pair[::-1] for pair in _PARTNERS)):
        if role in tools and partner not in tools:
            raise folder.file.error(["tools", role.value], f"needs the tool {partner} as well")
    return replace(
        parent,
        limits=limits,
        parameters={**parent.parameters, **settings.parameters},
        tools=tools,
        validators=validators,
        comparison=comparison,
        language_settings=language_settings(folder.file, settings, parent.language_settings),
        tool_limits=replace(parent.tool_limits, time_seconds=given.get("tool_time", parent.tool_limits.time_seconds)),
        **settings.model_dump(include={"reference_effort_limit", "free_spacing"}, exclude_unset=True),
    )


def _check_builtin_parameters(file: YamlFile, rules: Rules) -> None:
    """Refuses parameters that built-in tools cannot serve, since those tools run inside the harness."""
    if isinstance(tool := rules.tools.get(Role.CHECK_PARAMETERS), BuiltinFunction):
        try:
            tool.load()(rules.parameters)
        except ValueError as error:
            named = [name for name in file.data.get("parameters", {}) if name in str(error)]
            raise file.error(["parameters", *sorted(named, key=str(error).find)[:1]], str(error)) from error


def with_accepted_as(role: Role, problem: Problem) -> Problem:
    """Gives the role to the first accepted solution, unless a tool has it."""
    accepted = next((solution for solution in problem.solutions if solution.accepted), None)
    if role in problem.rules.tools or not accepted:
        return problem
    tools = {**problem.rules.tools, role: ProgramTool(as_judged(accepted.program, problem.rules))}
    return replace(problem, rules=replace(problem.rules, tools=tools))


def _inherit(parent: Problem, parameters: Mapping[str, Any]) -> Problem:
    """Returns the parent under a variant's parameters: its programs rewritten, and its cases without answers."""
    old, new = _as_source(parent.rules.parameters), _as_source({**parent.rules.parameters, **parameters})
    rewrites = {fill_in(template, old): fill_in(template, new) for template in parent.solution_parameters}
    # One pass, and never the start of a longer number, so that no rewrite feeds or clips another.
    pattern = "|".join(re.escape(text) + r"(?!\d)" * text[-1:].isdigit() for text in rewrites)

    def follow(program: Program) -> Program:
        if not rewrites or program.language == "executable":
            return program
        return program.with_source(re.sub(pattern, lambda found: rewrites[found[0]], program.source))

    tools = {
        role: replace(tool, program=follow(tool.program)) if isinstance(tool, ProgramTool) else tool
        for role, tool in parent.rules.tools.items()
    }
    # An interactor's answer files are its private data, which no solver could write again.
    keeps_answers = not parent.rules.mode.needs_answer and Role.SOLVE not in tools

    def inherited(case: StoredCase) -> StoredCase:
        return replace(case, answer=case.answer if keeps_answers else None, inherited=True)

    groups = tuple(replace(group, stored=tuple(map(inherited, group.stored))) for group in parent.groups)
    return replace(
        parent,
        rules=replace(parent.rules, tools=tools),
        groups=groups,
        solutions=tuple(replace(solution, program=follow(solution.program)) for solution in parent.solutions),
        faults=tuple(replace(fault, program=follow(fault.program)) for fault in parent.faults),
    )


def _as_source(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Each value as it stands in source code. JSON's escapes are valid in every supported language."""
    return {
        name: json.dumps(value, ensure_ascii=False)[1:-1] if isinstance(value, str) else json.dumps(value)
        for name, value in parameters.items()
    }
