"""Starting a problem: from the template, or from a user's own solution, description and cases."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import indent

from harness.errors import InputError
from harness.formats.samples import read_samples
from harness.formats.stored import read_stored_cases
from harness.inputs import description as language
from harness.inputs.description import Description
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


def own_problem(title: str, solution: Path | None, description: Description | None, cases: Path | None) -> Draft:
    """Returns a problem of just these parts. Without a description, one is inferred from the cases."""
    draft, notes = Draft(description=description), []
    if solution:
        draft.files |= _solution_files(solution)
    if cases:
        draft.files |= _case_files(cases, draft.warnings)
    inputs = {
        name: content for name, content in draft.files.items() if name.startswith("cases/") and name[-3:] == ".in"
    }
    if inputs and not description:
        try:
            draft.description = infer(map(as_text, inputs.values()))
            notes = ["# Inferred from the cases. Check every bound and condition against the statement."]
        except InputError as error:
            draft.warnings.append(str(error))
    lines = [
        "format: 1",
        f"title: {json.dumps(title, ensure_ascii=False)}",
        "limits: {time: 1, memory: 256} # seconds, MiB",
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


def _solution_files(path: Path) -> dict[str, bytes]:
    program, _ = read_program(path)
    if program.language == "executable":
        raise InputError(f"{path} is an executable, but a problem's solution must be source code")
    folder = "solutions/accepted" + ("" if len(program.files) == 1 else f"/{path.resolve().stem}")
    return {f"{folder}/{name if program.files[1:] else Path(name).name}": blob.read() for name, blob in program.files}


def _case_files(folder: Path, warnings: list[str]) -> dict[str, bytes]:
    files = {}
    for case in read_stored_cases(folder, free_spacing=False, warnings=warnings):
        files[f"cases/{case.name}.in"] = case.input.read()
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
