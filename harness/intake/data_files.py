"""Choosing which of a student's other files lie in the working folder when their program runs."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from harness.intake.entries import Entry
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.files import MIB

MOST_FILES = 64
MOST_BYTES = 8 * MIB
# What trying a program out leaves behind. Many a program prefers such a file to stdin wherever it exists.
_LEFTOVER = re.compile(r"(?i)(?:in|out)(?:put)?[-_]?\d*(?:\.\w+)?|.*\.(?:in|inp|out|ans)")
_NO_DATA = (".pdf", ".doc", ".docx", ".exe", ".class", ".o", ".pyc", ".ipynb", *LANGUAGES["cpp"].headers)


def data_files(
    files: list[Entry], entry: str, sources: Mapping[str, str], copy_suffix: re.Pattern[str]
) -> tuple[Files, list[str]]:
    """Returns the files that the source names, wholly or by their ending, and notes on those past the limits."""
    code, home = "\n".join(sources.values()), PurePosixPath(entry).parent
    chosen: dict[str, Blob] = {}
    notes, room = [], MOST_BYTES
    for file in sorted(files, key=lambda file: (PurePosixPath(file.name).name not in code, file.size, file.name)):
        path = PurePosixPath(file.name)
        if path.name not in code and (original := copy_suffix.sub("", path.name)) in code:
            path = path.with_name(original)
        is_named = path.name in code or (path.suffix and re.search(rf"""["'}}]{re.escape(path.suffix)}["']""", code))
        if not is_named or language_of(path.name) or path.suffix.lower() in _NO_DATA or _LEFTOVER.fullmatch(path.name):
            continue
        if len(chosen) >= MOST_FILES or file.size > room:
            notes.append(f"{file.name} is left out: data files may be {MOST_FILES}, of {MOST_BYTES // MIB} MiB in all")
            continue
        # An editor starts a program in its own folder or in the project's, which may lie above.
        start = next(folder for folder in (home, *home.parents) if path.is_relative_to(folder))
        name = path.relative_to(start).as_posix()
        if not any(f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/") for other in chosen):
            chosen[name] = Blob.of(file.read())
            room -= file.size
    return tuple(sorted(chosen.items())), notes[:3]
