"""From a name or a path to a Problem. Nothing of the user's is run."""

from dataclasses import replace
from pathlib import Path

from harness.errors import InputError
from harness.formats.folder import ProblemFolder
from harness.formats.schema import ProblemFile
from harness.formats.solutions import read_faults, read_solutions
from harness.formats.variant import inherit
from harness.formats.yaml_file import YamlFile, read_yaml
from harness.judging.calling import BuiltinFunction, ProgramTool
from harness.model.includes import with_includes
from harness.model.problem import Comparison, Problem, Rules, Tool
from harness.model.roles import Role
from harness.running.facts import Limits
from harness.support.builtin import builtin_problems
from harness.support.text import did_you_mean

MAX_ANCESTORS = 8
_BLANK = Problem("", "", Rules("", Limits(time_seconds=2, memory_mib=512)), ())
_PARTNERS = ((Role.SPLIT, Role.JOIN), (Role.SPACE, Role.ENUMERATE))
_OUR_KEYS = {"format", "extends", "tools", "groups", "parameters"}


def load_problem(spec: str) -> Problem:
    path = _locate(spec, Path())
    file = read_yaml(path / "problem.yaml") if (path / "problem.yaml").exists() else None
    empty_package = file is not None and file.data is None and (path / "data").is_dir()
    if file is None or empty_package or (isinstance(file.data, dict) and not _OUR_KEYS & set(file.data)):
        from harness.formats.foreign import load_foreign

        return _with_known_right(load_foreign(path, file))
    return _with_known_right(_with_default_solver(_load(file, MAX_ANCESTORS)))


def _locate(spec: str, base: Path) -> Path:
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
    parent = inherit(_parent(file, settings, ancestors_left), settings.parameters) if settings.extends else _BLANK
    name = settings.name or folder.path.resolve().name
    rules = _merged_rules(replace(parent.rules, problem=name), folder, settings)
    _check_builtin_parameters(file, rules)

    known = {solution.name: solution for solution in parent.solutions}
    for index, skipped in enumerate(settings.skip_solutions):
        if not known.pop(skipped, None):
            raise file.error(("skip_solutions", index), f"{skipped} is not inherited; {did_you_mean(skipped, known)}")
    solutions, warnings = read_solutions(folder.path / "solutions")
    known |= {solution.name: solution for solution in solutions}
    faults = {fault.name: fault for fault in (*parent.faults, *read_faults(folder.path, known))}
    keeps_groups = settings.extends and settings.groups is None
    return Problem(
        name=name,
        title=settings.title or parent.title or name,
        rules=rules,
        groups=parent.groups if keeps_groups else folder.groups(rules.free_spacing),
        solutions=tuple(known.values()),
        faults=tuple(faults.values()),
        statement=folder.statement() or parent.statement,
        origin=settings.origin or parent.origin,
        warnings=(*parent.warnings, *warnings),
        solution_parameters=tuple(settings.solution_parameters or parent.solution_parameters),
    )


def _parent(file: YamlFile, settings: ProblemFile, ancestors_left: int) -> Problem:
    if not ancestors_left:
        raise file.error(["extends"], f"extends itself, or more than the limit of {MAX_ANCESTORS} problems in a row")
    try:
        path = _locate(settings.extends or "", file.path.parent)
    except InputError as error:
        raise file.error(["extends"], str(error)) from error
    parent = _load(read_yaml(path / "problem.yaml"), ancestors_left - 1)
    known = parent.rules.parameters
    # With tools of its own, a variant may well need parameters of its own.
    for name in () if settings.tools or settings.groups else settings.parameters:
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
    tools: dict[Role, Tool] = {role: tool for role, tool in parent.tools.items() if role not in own_tools}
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
        tool_limits=replace(parent.tool_limits, time_seconds=given.get("tool_time", parent.tool_limits.time_seconds)),
        **settings.model_dump(include={"reference_effort_limit", "free_spacing"}, exclude_unset=True),
    )


def _check_builtin_parameters(file: YamlFile, rules: Rules) -> None:
    """Built-in tools run inside the harness, so they must never meet parameters that they cannot serve."""
    if isinstance(tool := rules.tools.get(Role.CHECK_PARAMETERS), BuiltinFunction):
        try:
            tool.load()(rules.parameters)
        except ValueError as error:
            named = [name for name in file.data.get("parameters", {}) if name in str(error)]
            raise file.error(["parameters", *sorted(named, key=str(error).find)[:1]], str(error)) from error


def _with_default_solver(problem: Problem) -> Problem:
    return _with_accepted_as(Role.SOLVE, problem) if problem.rules.mode.needs_answer else problem


def _with_known_right(problem: Problem) -> Problem:
    """An interactive problem has no solver to show that a shrunk input can be passed at all."""
    return problem if problem.rules.mode.needs_answer else _with_accepted_as(Role.KNOWN_RIGHT, problem)


def _with_accepted_as(role: Role, problem: Problem) -> Problem:
    accepted = next((solution for solution in problem.solutions if solution.accepted), None)
    if role in problem.rules.tools or not accepted:
        return problem
    tools = {**problem.rules.tools, role: ProgramTool(with_includes(accepted.program, problem.rules.includes))}
    return replace(problem, rules=replace(problem.rules, tools=tools))
