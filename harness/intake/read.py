"""Reading the program at a path that the user named."""

import re
from pathlib import Path

from harness.errors import InputError
from harness.intake import limits
from harness.intake.assemble import assemble
from harness.intake.entries import file_entry, folder_entries, is_archive
from harness.programs.languages import extension_of, language_of
from harness.programs.program import Program
from harness.programs.recipes.ready import interpreter_of
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.text import unwrap

_BINARY_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\x02")
_SCRIPT_EXTENSIONS = ((r".*/?(python|pypy)(3[\d.]*t?)?", ".py"), (r".*/?node(js)?", ".js"))


def read_program(path: Path) -> tuple[Program, tuple[str, ...]]:
    """Returns the program in a source file, a folder, an archive or an executable, and a note on each repair."""
    require_present(path)
    try:
        program, notes = named_program(path, None, follow_links=True)
    except InputError as error:
        raise InputError(f"cannot use {path} as a program: {error}") from error
    return program, tuple(notes)


def require_present(path: Path) -> Path:
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    return path


def named_program(
    path: Path, zip_encoding: str | None, *, follow_links: bool, named: str | None = None
) -> tuple[Program, list[str]]:
    """Returns the program at a path and its notes. Unlike a file found in a class, it may be an executable."""
    if path.is_dir():
        return assemble(folder_entries(path, follow_links=follow_links), zip_encoding, named=named)
    entry = file_entry(path)
    if not path.is_file():
        raise InputError(f"{entry.name} is not an ordinary file")
    if language_of(entry.name) or is_archive(entry.name) or extension_of(entry.name) in (".ipynb", ".txt"):
        return assemble([entry], zip_encoding, named=named)
    content = read_limited(path, limits.EXECUTABLE_BYTES)
    if content.startswith(_BINARY_MARKS):
        return Program("executable", ((entry.name, Blob.of(content)),), entry.name), []
    script = unwrap(content[: limits.SOURCE_BYTES])
    if not (interpreter := interpreter_of(script.data)):
        return assemble([entry], zip_encoding)
    for pattern, extension in _SCRIPT_EXTENSIONS:
        if re.fullmatch(pattern, interpreter[0]):
            return assemble([entry.at(entry.name + extension)])
    # A script may carry data after its text, so only one whose first line would not work is touched.
    if content.startswith(b"#!") and b"\r" not in content.partition(b"\n")[0]:
        return Program("executable", ((entry.name, Blob.of(content)),), entry.name), []
    notes = [f"{entry.name}: repaired {change}" for change in script.changes]
    return Program("executable", ((entry.name, Blob.of(unwrap(content).data)),), entry.name), notes
