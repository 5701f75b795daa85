"""A package's included files, which join every submission in their language."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Files, Program

_ENTRY_STEMS = ("__main__", "main", "Main")


def with_includes(program: Program, includes: Mapping[str, Files]) -> Program:
    """Included files replace the submission's own, and a driver among them becomes the entry."""
    included = includes.get(program.language)
    if not included:
        return program
    driver = default_entry([name for name, _ in included if language_of(name) == program.language])
    files = tuple(sorted((dict(program.files) | dict(included)).items()))
    return replace(program, files=files, entry=driver or program.entry, data=data_among(files))


def default_entry(names: list[str]) -> str | None:
    named = (name for stem in _ENTRY_STEMS for name in sorted(names, key=len) if PurePosixPath(name).stem == stem)
    return next(named, None)


def is_source(name: str) -> bool:
    return bool(language_of(name)) or name.endswith(LANGUAGES["cpp"].headers)


def data_among(files: Files) -> Files:
    return tuple((name, blob) for name, blob in files if not is_source(name))
