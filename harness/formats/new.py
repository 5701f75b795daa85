"""Starting a problem: from the template, or from a user's own solution, description and cases."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from pydantic import ValidationError

from harness.errors import InputError
from harness.formats.samples import read_samples
from harness.formats.schema import ProblemFile
from harness.formats.stored import DATA_FOLDER, read_stored_cases
from harness.inputs import description as language
from harness.inputs.description import Description
from harness.inputs.description.calls import as_calls, named_arguments
from harness.inputs.inference import infer
from harness.intake.read import read_program
from harness.support.folders import files_below
from harness.support.output_folder import contents, replacing
from harness.support.text import as_bytes, as_text, count_of, tidy_case

_TEMPLATE = Path(__file__).with_name("template")
_NO_INPUT = """\
# Describe the input, with one line for each of its lines. For example:
# input: |
#   n: 1..100000
#   a[n]: -1e9..1e9
"""


@dataclass
class Draft:
    """A new problem's files, by their paths within its folder."""

    files: dict[str, bytes] = field(default_factory=dict)
    description: Description | None = None
    warnings: list[str] = field(default_factory=list)


def template() -> Draft:
    """Returns the example problem."""
    return Draft({path.relative_to(_TEMPLATE).as_posix(): path.read_bytes() for path in files_below(_TEMPLATE)})


def own_problem(
    title: str,
    solution: Path | None,
    description: Description | None,
    cases: Path | None,
    settings: Mapping[str, Any] | None = None,
) -> Draft:
    """Returns a problem of just these parts. Without a description, one is inferred from the cases.

    `settings` are further keys of problem.yaml.
    """
    settings = settings or {}
    draft, notes = Draft(description=_suited(description, settings)), []
    if solution:
        draft.files |= _solution_files(solution)
    if cases:
        draft.files |= _case_files(cases, draft.warnings)
    inputs = {
        name: content for name, content in draft.files.items() if name.startswith("cases/") and name[-3:] == ".in"
    }
    if inputs and not description and "function" not in settings:
        try:
            draft.description = infer(map(as_text, inputs.values()))
            notes = ["# Inferred from the cases. Check every bound and condition against the statement."]
        except InputError as error:
            draft.warnings.append(str(error))
    lines = [
        "format: 1",
        f"title: {json.dumps(title, ensure_ascii=False)}",
        "limits: {time: 1, memory: 256} # seconds, MiB",
        *(f"{key}: {_in_one_line(value)}" for key, value in settings.items()),
    ]
    if draft.description:
        strict, tidied = (_rejections(draft.description, inputs, tidy) for tidy in (False, True))
        if len(tidied) < len(strict):
            lines.append("free_spacing: true # Some cases have spare blanks or empty lines.")
        if rejected := min(strict, tidied, key=len):
            draft.warnings.append(f"the description rejects {count_of(len(rejected), 'case')}, first {rejected[0]}")
        # The indicator fixes the margin, whatever the first line's own indentation.
        text = draft.description.text.expandtabs(4).strip("\n")
        lines += ["", *notes, "input: |" + "2" * text.startswith(" "), indent(text, "  "), ""]
    else:
        lines += ["", _NO_INPUT]
    draft.files = {"problem.yaml": as_bytes("\n".join(lines)), **draft.files}
    return draft


def _suited(description: Description | None, settings: Mapping[str, Any]) -> Description | None:
    """Checks the settings, and returns the description as the problem will read it."""
    try:
        ProblemFile.model_validate(settings)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise InputError(f"{error['input']!r} {error['msg'].removeprefix('Value error, ')}") from invalid
    if not (function := settings.get("function")):
        return description
    if "files" in settings or "mode" in settings.get("comparison", ()):
        raise InputError("a function takes arguments and returns a value, so files and --compare do not apply")
    try:
        return description and as_calls(description, named_arguments(function))
    except language.DescriptionError as error:
        raise InputError(f"cannot describe the arguments of {function}: {error}") from error


def _in_one_line(value: object) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=1 << 16)[1:-2]


def _solution_files(path: Path) -> dict[str, bytes]:
    program, _ = read_program(path)
    if program.language == "executable":
        raise InputError(f"{path} is an executable, but a problem's solution must be source code")
    folder = "solutions/accepted" + ("" if len(program.files) == 1 else f"/{path.resolve().stem}")
    files = {f"{folder}/{name if program.files[1:] else Path(name).name}": blob.read() for name, blob in program.files}
    # What the model solution opens, the submissions will need too.
    return files | {f"include/default/{name}": blob.read() for name, blob in program.data}


def _case_files(folder: Path, warnings: list[str]) -> dict[str, bytes]:
    files = {}
    for case in read_stored_cases(folder, free_spacing=False, warnings=warnings):
        files[f"cases/{case.name}.in"] = case.input.read()
        files |= {f"cases/{case.name}{DATA_FOLDER}/{name}": blob.read() for name, blob in case.files}
        if case.answer:
            files[f"cases/{case.name}.ans"] = case.answer.read()
    if files:
        return files
    texts = read_samples(folder)
    warnings[:] = [f"{folder} has no NAME.in, so its inputs were numbered and no answer was copied"]
    return {f"cases/{number}.in": as_bytes(text) for number, text in enumerate(texts, 1)}


def _rejections(description: Description, inputs: Mapping[str, bytes], tidy: bool) -> list[str]:
    read, found = language.reader(replace(description, tidied=tidy)), []
    for name, content in inputs.items():
        try:
            read(as_text(tidy_case(content, keep_spacing=not tidy).data))
        except language.InputError as error:
            found.append(f"{name}: {error}")
    return found


def write_draft(draft: Draft, folder: Path) -> None:
    """Writes the files into a new or empty folder, whole or not at all."""
    try:
        with replacing(folder) as staged:
            if present := contents(folder):
                raise InputError(f"{folder} is not empty (it holds {present[0].name}); name a new or empty folder")
            for name, content in draft.files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
