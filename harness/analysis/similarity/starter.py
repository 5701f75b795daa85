"""Reading the code that a teacher gave out."""

from pathlib import Path

from harness.intake import limits
from harness.intake.read import read_program
from harness.intake.repair import repair
from harness.programs.languages import LANGUAGES, extension_of, language_of
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.folders import files_below


def read_starter(path: Path) -> list[Program]:
    """Returns a program for each language in a file, a folder or a zip. Unlike a submission, it needs no `main`."""
    if not path.is_dir() and not _language(path.name):
        program, _ = read_program(path)
        return [program] if program.language != "executable" else []
    by_language: dict[str, list[tuple[str, Blob]]] = {}
    notebooks = []
    for file in files_below(path) if path.is_dir() else [path]:
        if extension_of(file.name) == ".ipynb":
            notebooks.append(read_program(file)[0])
        elif language := _language(file.name):
            text, _ = repair(str(file), language, read_limited(file, limits.SOURCE_BYTES))
            by_language.setdefault(language, []).append((str(file), Blob.of(text.encode())))
    return [*notebooks, *(Program(language, tuple(files), files[0][0]) for language, files in by_language.items())]


def _language(name: str) -> str | None:
    return "cpp" if extension_of(name) in LANGUAGES["cpp"].headers else language_of(name)
