"""A package's include/ folders: files that join every submission in a language."""

from dataclasses import replace

from harness.problem.foreign.programs import DEFAULT_ENTRIES, LANGUAGE_CODES, read_files
from harness.problem.foreign.tree import Tree
from harness.programs.languages import language_of
from harness.programs.program import Files, Program


def read_includes(tree: Tree) -> dict[str, Files]:
    """A language's own folder takes the place of default/."""
    folders = {path.name: read_files(tree, path) for path in tree.entries(tree.find("include")) if path.is_dir()}
    chosen = {language: folders.get(code) or folders.get("default") for code, language in LANGUAGE_CODES.items()}
    return {language: files for language, files in chosen.items() if files}


def with_includes(program: Program, included: Files) -> Program:
    """Included files replace the submission's own, and a driver among them becomes the entry."""
    files = dict(program.files) | dict(included)
    drivers = (name for name, _ in included if name in DEFAULT_ENTRIES and language_of(name) == program.language)
    return replace(program, files=tuple(sorted(files.items())), entry=next(drivers, program.entry))
