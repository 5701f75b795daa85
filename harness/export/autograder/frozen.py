"""A problem's rules and suite as plain files, so that the bundle judges exactly as the harness that wrote it."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from harness.errors import JudgeError
from harness.export.package import named_cases, named_groups
from harness.judging.calling import BuiltinFunction, ProgramTool, UserFunction
from harness.model.problem import Comparison, Credits, GroupRules, Problem, Rules, ScoreTree, SourceCheck
from harness.model.remedies import Remedies
from harness.model.roles import Role
from harness.model.suite import Case, Group, Suite
from harness.programs.program import BuildOptions, Program
from harness.programs.settings import LanguageSettings
from harness.running.facts import Limits
from harness.support.blob import Blob

FORMAT = 1
_INDEX = "problem.json"
_JUDGING_ROLES = (Role.CHECK, Role.INTERACT)
_TYPES = {
    kind.__name__: kind
    for kind in (
        *(Problem, Rules, Limits, Comparison, BuiltinFunction, UserFunction, ProgramTool, Program),
        *(ScoreTree, SourceCheck, BuildOptions, LanguageSettings, Credits, Remedies),
        *(Suite, Group, GroupRules, Case),
    )
}


def freeze(problem: Problem, suite: Suite) -> dict[str, Blob]:
    """Returns the bundle's files by path. They hold only what judging needs: no generator, solver or solution."""
    files: dict[str, Blob] = {}
    for folder, group in named_groups(suite.groups):
        for name, case in named_cases(group.cases):
            files |= {f"cases/{folder}/{name}.in": case.input, f"cases/{folder}/{name}.ans": case.answer}
    paths = {blob: path for path, blob in reversed(files.items())}

    def encode(value: Any) -> Any:
        if isinstance(value, Blob):
            files[paths.setdefault(value, f"tools/{value.digest}")] = value
            return {"file": paths[value], "sha256": value.digest}
        if is_dataclass(value):
            return {
                "type": type(value).__name__,
                "fields": {f.name: encode(getattr(value, f.name)) for f in fields(value)},
            }
        if isinstance(value, Mapping):
            return {"mapping": {key: encode(item) for key, item in value.items()}}
        if isinstance(value, tuple):
            return {"tuple": list(map(encode, value))}
        return list(map(encode, value)) if isinstance(value, list) else value

    tools = {role: tool for role, tool in problem.rules.tools.items() if role in _JUDGING_ROLES}
    bare = Problem(problem.name, problem.title, replace(problem.rules, tools=tools, validators=()), groups=())
    bare = replace(bare, origin=problem.origin, credits=problem.credits)
    index = {"format": FORMAT, "problem": encode(bare), "suite": encode(replace(suite, warnings=()))}
    return {_INDEX: Blob.of(json.dumps(index, indent=1).encode()), **files}


def thaw(folder: Path) -> tuple[Problem, Suite]:
    """Reads back what `freeze` wrote. Raises JudgeError if a file has changed since."""
    index = json.loads((folder / _INDEX).read_bytes())
    if index["format"] != FORMAT:
        raise JudgeError(f"{folder / _INDEX} has format {index['format']}, not {FORMAT}; export the bundle again")

    def decode(value: Any) -> Any:
        match value:
            case {"file": path, "sha256": digest}:
                blob = Blob.of((folder / path).read_bytes(), folder / path)
                if blob.digest != digest:
                    raise JudgeError(f"{folder / path} was changed after the export; export the bundle again")
                return blob
            case {"type": name, "fields": given}:
                return _TYPES[name](**{key: decode(item) for key, item in given.items()})
            case {"mapping": items}:
                return {key: decode(item) for key, item in items.items()}
            case {"tuple": items}:
                return tuple(map(decode, items))
        return list(map(decode, value)) if isinstance(value, list) else value

    return decode(index["problem"]), decode(index["suite"])
