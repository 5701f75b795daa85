"""The parts of a problem that a command line gives: an input description, and programs as tools."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError
from harness.inputs.description import Description, DescriptionError, parse
from harness.judging.calling import ProgramTool
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import as_text, unwrap

_TESTLIB = "testlib.h"


def given_description(value: str) -> Description:
    """Returns the description in the file that `value` names, or else in `value` itself, with `;` for a line break."""
    # Every description has a colon or a quote, so a value without one was meant as a file's name.
    is_file = os.path.exists(value) or not (re.search(r'[:"]|\.\.(?!/)', value) or not value.strip())  # noqa: PTH110
    text = as_text(unwrap(read_limited(None if value == "-" else Path(value), MIB)).data) if is_file else value
    try:
        description = parse(text, semicolons=not is_file)
    except DescriptionError as error:
        raise InputError(f"{value if is_file else '--input'}, {error}") from error
    with suppress(DescriptionError):  # A semicolon may also stand in a pattern or in quotes.
        if not is_file and repr(in_lines := parse(re.sub("; ?", "\n", text))) == repr(description):
            return in_lines
    return description


def given_tool(program: Program, path: Path) -> ProgramTool:
    """Returns a program as a tool. One that includes testlib.h gets the copy beside it, and testlib's convention."""
    header = path.with_name(_TESTLIB) if path.is_file() else path / _TESTLIB
    if not any(re.search(r'#\s*include\s*["<]testlib\.h', blob.text()) for _, blob in program.files):
        return ProgramTool(replace(program, packages=True))
    files = {_TESTLIB: Blob.of(read_limited(header, 4 * MIB))} if header.is_file() else {}
    return ProgramTool(replace(program, files=tuple(sorted((files | dict(program.files)).items()))), "testlib")
