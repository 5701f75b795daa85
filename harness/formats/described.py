"""The `input` key of problem.yaml, and its groups' `where`."""

from dataclasses import replace

from harness.errors import InputError
from harness.formats.schema import ProblemFile
from harness.formats.yaml_file import YamlFile
from harness.inputs.derived import derived_roles, validators_with, with_description
from harness.inputs.description import Description, DescriptionError, parse, restrict
from harness.model.problem import GroupPlan, Rules
from harness.model.roles import Role


def described_rules(file: YamlFile, settings: ProblemFile, parent: Rules, rules: Rules) -> Rules:
    """Returns the rules with the tools that the problem's description, or its parent's, supplies."""
    description = _description(file, settings, parent, rules)
    switched_off = {Role(name) for name, tools in settings.tools.items() if not tools}
    if parent.description:
        switched_off |= set(derived_roles(parent.description)) - set(parent.tools)
    for pair in ({Role.SPLIT, Role.JOIN}, {Role.SPACE, Role.ENUMERATE}):
        switched_off |= pair if pair & switched_off else set()
    return with_description(rules, description and replace(description, tidied=rules.free_spacing), switched_off)


def _description(file: YamlFile, settings: ProblemFile, parent: Rules, rules: Rules) -> Description | None:
    if settings.input is not None:
        line, column = file.start_of(["input"])
        try:
            return parse(settings.input, rules.parameters, line=line, column=column)
        except DescriptionError as error:
            raise InputError(f"{file.path}, {error}") from error
    if "input" in settings.model_fields_set or not parent.description:
        return None
    try:
        return parse(parent.description.text, rules.parameters)
    except DescriptionError as error:
        raise file.error(["parameters"], f"do not suit the `input` of {settings.extends}: {error.message}") from error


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
