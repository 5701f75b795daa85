"""A package's programs: each is one file or one folder, taken as it is."""

import re
from pathlib import Path, PurePosixPath

from harness.errors import InputError
from harness.formats.tree import Tree
from harness.intake.assemble import find_entry
from harness.model.includes import data_among, default_entry, is_source
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Files, Program
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import unwrap

MAX_PROGRAM_BYTES = 16 * MIB
LANGUAGE_CODES = {name: name for name in ("c", "cpp", "java", "rust", "go", "javascript")} | {"python3": "python"}
"""The format's codes, with our names for them."""

_NOT_PROGRAMS = (".md", ".txt", ".yaml", ".pdf", ".in", ".ans", ".out", ".class", ".o", *LANGUAGES["cpp"].headers)
# A whole word, since licenseplates.kt is a program.
_NOTE = re.compile(r"(readme|license)\b", re.I)


class Unsupported(InputError):
    """A program that may be sound but cannot be run here. The message says why, without naming it."""


def program_paths(tree: Tree, folder: Path | None) -> list[Path]:
    """The programs in a folder, without the notes and headers that lie among them."""
    return [path for path in tree.entries(folder) if path.is_dir() or not _is_aside(path)]


def _is_aside(path: Path) -> bool:
    return path.suffix in _NOT_PROGRAMS or bool(_NOTE.match(path.name) and not _language_of(path.name))


def read_files(tree: Tree, path: Path) -> Files:
    paths, root = (tree.files_below(path), path) if path.is_dir() else ([path], path.parent)
    files, size = {}, 0
    for file in paths:
        content = tree.read(file, MAX_PROGRAM_BYTES)
        if (size := size + len(content)) > MAX_PROGRAM_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_PROGRAM_BYTES // MIB} MiB for a program")
        files[file.relative_to(root).as_posix()] = Blob.of(unwrap(content).data if is_source(file.name) else content)
    return tuple(sorted(files.items()))


def read_includes(tree: Tree) -> dict[str, Files]:
    """A language's own folder takes the place of default/."""
    folders = {path.name: read_files(tree, path) for path in tree.entries(tree.find("include")) if path.is_dir()}
    chosen = {language: folders.get(code) or folders.get("default") for code, language in LANGUAGE_CODES.items()}
    return {language: files for language, files in chosen.items() if files}


def assemble(files: Files, code: str | None = None, entry: str | None = None) -> Program:
    """`code` and `entry` are the `language` and `entrypoint` of submissions.yaml."""
    if code is not None and code not in LANGUAGE_CODES:
        raise Unsupported(f"the language {code} is not supported")
    language = LANGUAGE_CODES[code] if code else _language(files)
    sources = {name: blob for name, blob in files if _language_of(name) == language}
    sources = sources or {name: blob for name, blob in files if language_of(name) or len(files) == 1}
    if not sources:
        raise Unsupported(f"it holds no {LANGUAGES[language].title} file")
    program = Program(
        language, files, _named_entry(sources, entry) if entry else _likely_entry(sources), data=data_among(files)
    )
    if code is None and language == "python" and re.match(r"#!.*\b(python|pypy)2", program.source):
        raise Unsupported("Python 2 is not supported")
    return program


def _language_of(name: str) -> str | None:
    return "cpp" if name.endswith(".C") else language_of(name)


def _language(files: Files) -> str:
    languages = {language for name, _ in files if (language := _language_of(name))}
    if languages == {"c", "cpp"}:
        return "cpp"
    if len(languages) > 1:
        raise Unsupported(f"it mixes {' and '.join(sorted(LANGUAGES[name].title for name in languages))}")
    if not languages:
        kinds = ", ".join(sorted({PurePosixPath(name).suffix or name for name, _ in files}))
        raise Unsupported(f"{kinds} is not a supported language" if kinds else "it is empty")
    return languages.pop()


def _named_entry(sources: dict[str, Blob], entry: str) -> str:
    """A file's name, or for Java a class's."""
    for name in sources:
        if entry in (name, name.rpartition(".")[0].replace("/", ".")):
            return name
    if len(sources) == 1 and next(iter(sources)).endswith(".java"):
        return next(iter(sources))
    raise Unsupported(f"it has no file for the entry point {entry}")


def _likely_entry(sources: dict[str, Blob]) -> str:
    try:
        return default_entry(list(sources)) or find_entry({name: blob.text() for name, blob in sources.items()})
    except InputError as rivals:
        raise Unsupported(str(rivals)) from rivals
