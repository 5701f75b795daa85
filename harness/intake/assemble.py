"""From one person's files to a program: which are its sources, and which of them starts it."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.intake import limits
from harness.intake.data_files import data_files
from harness.intake.entries import Entry, is_archive, unpack
from harness.intake.notebooks import code_of, files_written
from harness.intake.repair import repair
from harness.programs.languages import LANGUAGES, extension_of, language_of
from harness.programs.lexing import code_only, preprocessed, without_comments
from harness.programs.program import Program
from harness.programs.references import mentioned, needed_by, outline, provided
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import as_text, unwrap

COPY_SUFFIX = re.compile(r"(?:-\d{1,3}| ?\(\d{1,3}\)){1,9}(?=\.[^./]+\Z)")
"""What Canvas, or a browser, adds to the name of a file that it has seen before."""

HEADERS = {extension for language in LANGUAGES.values() for extension in language.headers}
_CPP_ONLY = re.compile(r"\busing\s+namespace\b|\bstd::|#\s*include\s*<(?:\w+|bits/.*)>")
_COMPILED_TOGETHER = ("c", "cpp", "go", "java", "csharp", "kotlin")
"""Where a second copy of a file would define everything twice."""
_KINDS = (
    ((".gz", ".bz2", ".xz", ".zst"), "is compressed, but is not a zip, tar, 7z or rar archive"),
    ((".pdf",), "is a PDF document, not source code"),
    ((".doc", ".docx", ".odt", ".rtf", ".pages", ".wps"), "is a word processor's document, not source code"),
    ((".png", ".jpg", ".jpeg", ".gif", ".heic", ".bmp"), "is a picture, not source code"),
    ((".exe", ".out", ".o", ".class", ".jar", ".pyc"), "is a compiled program, not source code"),
    ((".html", ".htm"), "is a web page or text typed online, not a source file"),
    (tuple(HEADERS), "is a header with no source file"),
    (("",), "has no extension to tell its language; an executable is run only when named on the command line"),
)
_NEVER_THE_PROGRAM = re.compile(
    r"(?:.*/)?(?:(?:tests?|benches|examples)/.*|test_[^/]*\.py|[^/]*_test\.(?:py|go)|[^/]*\.(?:test|config)\.[cm]?js"
    r"|setup\.py|conftest\.py|build\.rs)"
)
_MAY_BE_A_DRIVER = re.compile(r"(?i:(?<![a-z])(?:test|check(?!er)|stress|bench))|Test")


def assemble(
    entries: list[Entry], zip_encoding: str | None = None, *, starts_in: Collection[str] = (), named: str | None = None
) -> tuple[Program, list[str]]:
    """Returns the program and a note on each repair. Raises InputError with the reason.

    `starts_in` names the files that may start the program, if not all of them may. `named` does so with a
    pattern, such as q1.*.
    """
    files = unpack(entries, zip_encoding)
    if named:
        starts_in = [file.name for file in files if _is_called(file.name, named)]
    files, notebook_notes = _with_notebooks_read(files, starts_in)
    if not any(language_of(source_name(file.name)) for file in files):
        raise InputError(_no_source(files))
    texts, notes = _read_sources(files)
    for name, wanted in _wanted_names(texts).items():
        texts[wanted], notes[wanted] = texts.pop(name), [*notes.pop(name), f"{name}: read as {wanted}"]
    sources = {name: text for name, text in texts.items() if language_of(name) and text.strip()}
    if not sources:
        empty = [name for name in texts if language_of(name)]
        raise InputError(f"{_listed(empty)} {'is' if len(empty) == 1 else 'are'} empty")
    own = {source_name(_script_name(name)) for name in starts_in}
    if starts_in and not any(has_main(name, text) for name, text in sources.items() if name in own):
        own |= notebook_notes.keys()  # A notebook may only write out its program.
    entry = find_entry({name: text for name, text in sources.items() if name in own} or sources)
    language = _language(entry, sources)
    texts = _files_to_build(language, entry, texts)
    kept_notes = [notebook_notes[name] for name in texts if name in notebook_notes]
    kept_notes += [note for name in texts for note in notes[name]]
    kept_notes += _java_notes(entry, texts[entry])
    blobs = tuple((name, Blob.of(texts[name].encode())) for name in sorted(texts))
    data, data_notes = data_files(files, entry, texts, COPY_SUFFIX)
    return Program(language, blobs, entry, data=data), kept_notes + data_notes


def _is_called(name: str, pattern: str) -> bool:
    """Whether a path ends as the pattern says, in either case, and whatever an LMS or Notepad added to it."""
    spellings = (name, COPY_SUFFIX.sub("", source_name(name)))
    return any(fnmatchcase(f"/{each}".casefold(), f"*/{pattern}".casefold()) for each in spellings)


def may_hold_code(name: str) -> bool:
    """Whether a file's name is that of a source, a notebook or an archive."""
    return bool(language_of(source_name(_script_name(name)))) or is_archive(name)


def _with_notebooks_read(files: list[Entry], starts_in: Collection[str]) -> tuple[list[Entry], dict[str, str]]:
    """Returns the files with a script in place of each notebook, and a note by the name of each such script.

    Beside a program in a source file, a notebook is taken for a report or a draft, unless it is the named file.
    """
    notebooks = [file for file in files if _script_name(file.name) != file.name]
    if not notebooks:
        return files, {}
    named = [file for file in notebooks if file.name in starts_in]
    sources = [file for file in files if language_of(file.name)]
    if len(sources) > limits.SOURCE_FILES or sum(file.size for file in sources) > limits.SOURCE_BYTES:
        return files, {}  # They will be refused.
    rivals = [file for file in sources if not named or file.name in starts_in]
    if any(has_main(file.name, as_text(unwrap(file.read()).data)) for file in rivals):
        return files, {}
    if sum(file.size for file in named or notebooks) > limits.ARCHIVE_BYTES:
        raise InputError(f"its notebooks are larger than the limit of {limits.ARCHIVE_BYTES // MIB} MiB")
    texts: dict[str, str] = {}
    notes: dict[str, str] = {}
    for file in named or notebooks:
        name, content = _script_name(file.name), file.read()
        for written, text in files_written(file.name, content).items():
            path = "/".join((*file.parts[:-1], written))
            texts[path], notes[path] = text, f"{file.name}: its %%writefile cell was read as {path}"
        code = code_of(file.name, content)
        if name not in texts or has_main(name, code):
            texts[name], notes[name] = code, f"{file.name}: its code cells were read as {name}"
    made = {name: text.encode(errors="replace") for name, text in texts.items()}
    scripts = (Entry(tuple(name.split("/")), len(code), partial(bytes, code)) for name, code in made.items())
    return [*(file for file in files if file.name not in notes), *scripts], notes


def _script_name(name: str) -> str:
    """Returns a.py for a.ipynb."""
    return f"{name[:-6]}.py" if extension_of(name) == ".ipynb" else name


def source_name(name: str) -> str:
    """Returns a.cpp for a.cpp.txt, as Notepad saves it."""
    if extension_of(name) != ".txt":
        return name
    inner = COPY_SUFFIX.sub("", name)[:-4]
    return inner if language_of(inner) or extension_of(inner) in HEADERS else name


def _no_source(files: list[Entry]) -> str:
    if not files:
        return "no file was handed in"
    if len(files) > 1:
        return f"there is no source file among {_listed([file.name for file in files])}"
    name = files[0].name
    known = ", ".join(language.extensions[0] for language in LANGUAGES.values() if language.extensions)
    kind = next((kind for extensions, kind in _KINDS if extension_of(name) in extensions), None)
    return f"{name} {kind or f'is not a source file of a known language ({known})'}"


def _read_sources(files: list[Entry]) -> tuple[dict[str, str], dict[str, list[str]]]:
    present = {file.name for file in files}
    named = [(source_name(file.name), file) for file in files]
    wanted = [
        (name, file)
        for name, file in named
        if (language_of(name) or extension_of(name) in HEADERS) and (name == file.name or name not in present)
    ]
    if len(wanted) > limits.SOURCE_FILES:
        raise InputError(f"it holds more than the limit of {limits.SOURCE_FILES} source files")
    if sum(file.size for _, file in wanted) > limits.SOURCE_BYTES:
        largest = max((file for _, file in wanted), key=lambda file: file.size)
        raise InputError(f"{largest.name} takes the source past the limit of {limits.SOURCE_BYTES // MIB} MiB")
    folders = {str(folder) for name, _ in wanted for folder in PurePosixPath(name).parents}
    texts: dict[str, str] = {}
    notes: dict[str, list[str]] = {}
    for name, file in wanted:
        if name in texts or name in folders:
            raise InputError(f"two files are called {name}")
        if len(name.encode()) > limits.NAME_BYTES:
            raise InputError(f"the name {name[:40]}... is longer than the limit of {limits.NAME_BYTES} bytes")
        texts[name], notes[name] = repair(name, language_of(name) or "cpp", file.read())
        if name != file.name:
            notes[name].insert(0, f"{file.name}: read as {name}")
    return texts, notes


def _language(entry: str, sources: dict[str, str]) -> str:
    """Returns the entry file's language. An upper-case .C is C++ on Unix and C on Windows, so its text decides."""
    language = language_of(entry) or ""
    if language == "c" and entry.endswith(".C") and _CPP_ONLY.search(without_comments("cpp", sources[entry])):
        return "cpp"
    return language


def _files_to_build(language: str, entry: str, texts: dict[str, str]) -> dict[str, str]:
    """Returns the files to build: those in the entry's language, less tests and identical copies."""
    row = LANGUAGES[language]
    extensions = {*row.extensions, *row.headers, *(LANGUAGES["c"].extensions if language == "cpp" else ())}
    # A project may itself be called "test".
    test_folders = {"test", "tests", "examples"} - set(entry.split("/")) if language in ("c", "cpp") else set()
    kept = {entry: texts[entry]}
    for name in sorted(texts, key=lambda name: (len(name), name)):
        is_copy = language in _COMPILED_TOGETHER and language_of(name) and texts[name] in kept.values()
        if extension_of(name) in extensions and not is_copy and test_folders.isdisjoint(name.split("/")[:-1]):
            kept[name] = texts[name]
    return kept


def _wanted_names(texts: dict[str, str]) -> dict[str, str]:
    """Returns new names for files such as util-1.h or UTIL.H, which the other files know as util.h."""
    if len(texts) == 1:
        return {}
    wanted = {word for name, text in texts.items() for word in mentioned(name, text)}
    missing = wanted.difference(*(provided(name, text) for name, text in texts.items()))
    spellings = {word.casefold(): word for word in sorted(missing)}
    sources: dict[str, str] = {}
    for name, text in texts.items():
        original = PurePosixPath(COPY_SUFFIX.sub("", name))
        if not wanted.isdisjoint(provided(name, text)):
            continue
        if not missing.isdisjoint(provided(str(original), text)):
            sources[str(original)] = name
        elif spelling := spellings.get(original.name.casefold()):
            sources[str(original.with_name(spelling))] = name
    return {name: new for new, name in sources.items() if new not in texts}


def _java_notes(entry: str, text: str) -> list[str]:
    if language_of(entry) != "java":
        return []
    public = outline(text).public_type
    if public and public != PurePosixPath(entry).stem:
        return [f"{entry}: compiled as {public}.java, the name of its public class"]
    return []


def find_entry(sources: Mapping[str, str]) -> str:
    """Returns the name of the source that starts the program. Raises InputError rather than guess between two."""
    if len(sources) == 1:
        return next(iter(sources))
    mains = [name for name, text in sources.items() if has_main(name, text)]
    mains = [name for name in mains if not _NEVER_THE_PROGRAM.fullmatch(name)] or mains
    if not mains:
        # A misspelt `main` is for the compiler to report.
        return max(sources, key=lambda name: len(sources[name]))
    copies = {sources[name]: name for name in sorted(mains, key=lambda name: (len(name), name), reverse=True)}
    rivals = sorted(copies.values())
    rivals = [name for name in rivals if PurePosixPath(name).name == "__main__.py"] or rivals
    if len(rivals) == 1:
        return rivals[0]
    if entry := _user_of_the_rest(rivals, sources):
        return entry
    raise InputError(f"{_listed(rivals)} each have a main program, so a person must choose which to grade")


def _user_of_the_rest(mains: list[str], sources: Mapping[str, str]) -> str | None:
    """Returns the file that uses all the others with a `main` as modules, unless it may be their test driver."""
    language = language_of(mains[0])
    kin = {name: text for name, text in sources.items() if language_of(name) == language}
    if not set(mains) <= set(kin):
        return None
    used = {
        word
        for name, text in kin.items()
        if name in mains or not _NEVER_THE_PROGRAM.fullmatch(name)
        for word in mentioned(name, text) - provided(name, text)
    }
    unused = [name for name in mains if _known_as(name, kin[name]).isdisjoint(used)]
    if len(unused) != 1 or _MAY_BE_A_DRIVER.search(PurePosixPath(unused[0]).stem):
        return None
    modules = set(mains) - set(unused)
    if any(PurePosixPath(name).stem.lower() == "main" for name in modules):
        return None
    return unused[0] if modules <= set(needed_by(unused[0], kin)) else None


def _known_as(name: str, text: str) -> set[str]:
    """Returns the names by which another source would use this one.

    Unrelated Java programs share names such as Node and Queue, so only the class with the `main` counts.
    """
    if language_of(name) == "java":
        return {main.partition("$")[0] for main in outline(text).main_classes}
    return provided(name, text)


def _listed(names: list[str]) -> str:
    shown = names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def has_main(name: str, text: str) -> bool:
    language = language_of(name) or ""
    if language == "java":
        return bool(outline(text).main_classes)
    code = code_only(language, text)
    return bool(re.search(LANGUAGES[language].main, preprocessed(code) if language in ("c", "cpp") else code))
