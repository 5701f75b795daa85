"""An input description as a validator that needs no harness: the language's own modules, and the description's text."""

import json
from pathlib import Path

import harness.inputs.description
from harness.export.package import Export, Package, resource
from harness.inputs.description import Description, InputError, read
from harness.judging.calling import UserFunction
from harness.model.suite import Group
from harness.support.blob import Blob
from harness.support.text import as_bytes, as_text


def described_validator(export: Export, description: Description) -> UserFunction:
    """Returns the description as a function in files of its own, which an adapter can turn into one program."""
    settings = {
        "input": description.text,
        "tidied": description.tidied,
        "where": {plan.rules.name: plan.where for plan in export.problem.groups if plan.where},
    }
    source = f"{resource('described_validator.py')}\n\nSETTINGS.update(json.loads({json.dumps(settings)!r}))\n"
    folder = Path(harness.inputs.description.__file__).parent
    files = {f"input_description/{path.name}": path.read_bytes() for path in folder.glob("*.py")}
    files["described_validator.py"] = as_bytes(source)
    return UserFunction(
        "described_validator", "validate", tuple((name, Blob.of(files[name])) for name in sorted(files))
    )


def group_arguments(export: Export, package: Package, group: Group) -> list[str]:
    """Returns the validator's arguments that make it check this group's `where`, if it has one."""
    name = group.rules.name
    description = next((plan.description for plan in export.problem.groups if plan.rules.name == name), None)
    if description is None or group.rules.sample:
        return []
    try:
        for case in group.cases:
            if not case.name.startswith(f"{name}/"):
                read(description, as_text(case.input.read()))
    except InputError:
        package.note(f"The `where` of {name} is not checked here, since the groups that it requires do not meet it.")
        return []
    return ["--group", name]
