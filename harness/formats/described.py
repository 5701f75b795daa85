"""The `input` key of problem.yaml, and its groups' `where`."""

from dataclasses import replace

from harness.errors import InputError
from harness.formats.schema import ProblemFile
from harness.formats.yaml_file import YamlFile
from harness.inputs.constants import constants_of
from harness.inputs.derived import derived_roles, validators_with, with_description
from harness.inputs.description import Description, DescriptionError, parse, restrict
from harness.inputs.description.calls import Calls, as_calls, named_arguments
from harness.judging.calling import BuiltinFunction
from harness.model.problem import SUITE_PARTS, GroupPlan, GroupRules, Rules, Solution, StyledCases
from harness.model.roles import Role


def described_rules(file: YamlFile, settings: ProblemFile, parent: Rules, rules: Rules) -> Rules:
    """Returns the rules with the tools that the problem's description, or its parent's, supplies."""
    description = _description(file, settings, parent, rules)
    if description and rules.function:
        description = _as_calls(file, settings, parent, description)
    switched_off = {Role(name) for name, tools in settings.tools.items() if not tools}
    if parent.description:
        switched_off |= set(derived_roles(parent.description)) - set(parent.tools)
    for pair in ({Role.SPLIT, Role.JOIN}, {Role.SPACE, Role.ENUMERATE}):
        switched_off |= pair if pair & switched_off else set()
    return with_description(rules, description and replace(description, tidied=rules.free_spacing), switched_off)


def _as_calls(file: YamlFile, settings: ProblemFile, parent: Rules, description: Description) -> Description:
    """Returns the description as one of the function's arguments, in the order that `function: top(a, k)` gives."""
    if not settings.function and settings.input is None and isinstance(parent.description, Calls):
        return replace(parent.description, body=description.body, parameters=description.parameters)
    try:
        return as_calls(description, named_arguments(settings.function or ""))
    except DescriptionError as error:
        raise file.error(["function" if settings.function else "input"], error.message) from error


def _description(file: YamlFile, settings: ProblemFile, parent: Rules, rules: Rules) -> Description | None:
    if settings.input is not None:
        line, column = file.start_of(["input"])
        try:
            return parse(settings.input, rules.parameters, line=line, column=column)
        except DescriptionError as error:
            raise InputError(f"{file.path}, {error}") from error
    if "input" in settings.model_fields_set or not parent.description or _replaces_builtin_validator(settings, parent):
        return None
    try:
        return parse(parent.description.text, rules.parameters)
    except DescriptionError as error:
        raise file.error(["parameters"], f"do not suit the `input` of {settings.extends}: {error.message}") from error


def _replaces_builtin_validator(settings: ProblemFile, parent: Rules) -> bool:
    """A built-in description says what the built-in validator does. A variant that replaces that may allow more."""
    uses_description = any(group.where or group.generate for group in settings.groups or ())
    is_builtin = any(isinstance(tool, BuiltinFunction) for tool in parent.validators)
    return is_builtin and Role.VALIDATE in settings.tools and not uses_description


def with_default_groups(stored: tuple[GroupPlan, ...]) -> tuple[GroupPlan, ...]:
    """Returns the groups of `samples/` and `cases/`, and those of the default suite.

    Each part of that suite is worth as much as all of `cases/`. A folder there with a part's name joins that part.
    """
    others = [plan for plan in stored if plan.rules.name not in SUITE_PARTS]
    stored_points = sum(plan.rules.points for plan in others)
    share = 100 / (len(SUITE_PARTS) + bool(stored_points))
    scale = share / (stored_points or 1)
    joining = {plan.rules.name: plan.stored for plan in stored}
    return (
        *(replace(plan, rules=replace(plan.rules, points=plan.rules.points * scale)) for plan in others),
        *(GroupPlan(GroupRules(p, share), joining.get(p, ()), styled=StyledCases((p,))) for p in SUITE_PARTS),
    )


def styled_groups(
    groups: tuple[GroupPlan, ...], version: int | None, solutions: tuple[Solution, ...]
) -> tuple[GroupPlan, ...]:
    """Returns the groups, with the styles' version and the first accepted solution's constants filled in."""
    right = next((solution.program for solution in solutions if solution.accepted), None)
    constants, words = constants_of(right) if right and any(plan.styled for plan in groups) else ((), ())
    return tuple(
        replace(plan, styled=StyledCases(plan.styled.parts, version or plan.styled.version, constants, words))
        if plan.styled
        else plan
        for plan in groups
    )


def restricted_groups(
    file: YamlFile, rules: Rules, groups: tuple[GroupPlan, ...], *, inherited: bool
) -> tuple[GroupPlan, ...]:
    """Returns the groups, each with a `where` given the validators that check it."""
    restricted = []
    for index, plan in enumerate(groups):
        validators = None
        if plan.where:
            line, column = file.start_of(["groups", index, "where"])
            try:
                if not rules.description:
                    raise DescriptionError("there is no `input`")
                validators = validators_with(rules, restrict(rules.description, plan.where, line=line, column=column))
            except DescriptionError as error:
                if not inherited:
                    raise InputError(f"{file.path}, {error}") from error
                message = f"the `where` of its group {plan.rules.name} does not suit this variant: {error.message}"
                raise file.error(["extends"], f"{message}; give the variant `groups` of its own") from error
        restricted.append(replace(plan, validators=validators))
    return tuple(restricted)
