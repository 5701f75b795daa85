"""A package's programs: each is one file or one folder, taken as it is."""

import re
from pathlib import Path, PurePosixPath

from harness.errors import InputError
from harness.problem.foreign.tree import Tree
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.lexing import code_only
from harness.programs.program import Files, Program
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import unwrap

MAX_PROGRAM_BYTES = 16 * MIB
LANGUAGE_CODES = {name: name for name in ("c", "cpp", "java", "rust", "go", "javascript")} | {"python3": "python"}
"""The format's codes, with our names for them."""
DEFAULT_ENTRIES = ("__main__.py", "main.py", "Main.java", "main.js", "main.rs", "main.go")

_HEADERS = LANGUAGES["cpp"].headers
_NOT_PROGRAMS = (".md", ".txt", ".yaml", ".pdf", ".in", ".ans", ".out", ".class", ".o", *_HEADERS)
_MAIN = re.compile(r"\bmain\s*\(|\b__name__\s*==")


class Unsupported(InputError):
    """A program that may be sound but cannot be run here. The message says why, without naming it."""


def program_paths(tree: Tree, folder: Path | None) -> list[Path]:
    """The programs in a folder, without the notes and headers that lie among them."""
    return [
        path
        for path in tree.entries(folder)
        if path.is_dir() or not (path.suffix in _NOT_PROGRAMS or path.name.upper().startswith(("README", "LICENSE")))
    ]


def read_files(tree: Tree, path: Path) -> Files:
    paths, root = (tree.files_below(path), path) if path.is_dir() else ([path], path.parent)
    files, size = {}, 0
    for file in paths:
        content = tree.read(file, MAX_PROGRAM_BYTES)
        if (size := size + len(content)) > MAX_PROGRAM_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_PROGRAM_BYTES // MIB} MiB for a program")
        files[file.relative_to(root).as_posix()] = Blob.of(unwrap(content).data if is_source(file.name) else content)
    return tuple(sorted(files.items()))


def is_source(name: str) -> bool:
    return bool(language_of(name)) or name.endswith(_HEADERS)


def assemble(files: Files, code: str | None = None, entry: str | None = None) -> Program:
    """`code` and `entry` are the `language` and `entrypoint` of submissions.yaml."""
    if code is not None and code not in LANGUAGE_CODES:
        raise Unsupported(f"the language {code} is not supported")
    language = LANGUAGE_CODES[code] if code else _language(files)
    sources = {name: blob for name, blob in files if _language_of(name) == language}
    sources = sources or {name: blob for name, blob in files if is_source(name) or len(files) == 1}
    if not sources:
        raise Unsupported(f"it holds no {LANGUAGES[language].title} file")
    program = Program(language, files, _named_entry(sources, entry) if entry else _likely_entry(language, sources))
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


def _likely_entry(language: str, sources: dict[str, Blob]) -> str:
    if len(sources) == 1:
        return next(iter(sources))
    for default in DEFAULT_ENTRIES:
        if named := [name for name in sources if PurePosixPath(name).name == default]:
            return min(named, key=len)
    mains = [name for name, blob in sources.items() if _MAIN.search(code_only(language, blob.text()))]
    if len(mains) != 1:
        raise Unsupported(f"it is not clear which of {', '.join(mains or sources)} starts it")
    return mains[0]
