"""A package's programs, each one file or one folder, and the arguments that each case gives its validators."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from harness.errors import InputError, JudgeError
from harness.formats.kattis import checktestdata
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.schema import GroupFile
from harness.formats.tree import BadEntry, Tree
from harness.intake.assemble import find_entry
from harness.judging.calling import ProgramTool
from harness.model.includes import data_among, default_entry, is_source
from harness.model.problem import Tool
from harness.programs.languages import C_FAMILY, LANGUAGES, SCRIPTS, language_named, language_of
from harness.programs.lexing import code_only
from harness.programs.program import Files, Program
from harness.programs.recipes.scripts import BUILD, RUN
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import unwrap

MAX_PROGRAM_BYTES = 16 * MIB
LANGUAGE_CODES = {name: name for name in ("c", "cpp", "java", "rust", "go", "javascript", "csharp", "kotlin")} | {
    "python3": "python"
}
"""The format's codes, with our names for them."""

_NOT_PROGRAMS = (".md", ".txt", ".yaml", ".pdf", ".in", ".ans", ".out", ".class", ".o", *LANGUAGES["cpp"].headers)
# A whole word, since licenseplates.kt is a program.
_NOTE = re.compile(r"(readme|license)\b", re.I)
# The endings of languages that other judges run and we do not. Any other unknown ending marks a stray file.
_OTHER_LANGUAGES = (
    *(".adb", ".cl", ".cob", ".cr", ".d", ".dart", ".erl", ".f90", ".fs", ".hs", ".jl", ".lisp", ".lua", ".m", ".ml"),
    *(".nim", ".pas", ".php", ".pl", ".py2", ".r", ".rb", ".rkt", ".sc", ".scala", ".swift", ".ts", ".vb", ".zig"),
)
_PREFERRED_LANGUAGES = ("cpp", "c", "python", "java")
_PYTHON_2_SHEBANG = re.compile(r"#!.*\b(python|pypy)2")
_PYTHON_2_PRINT = re.compile(r"(?m)(?:^|[:;])[ \t]*print[ \t]+(?!(?:if|else|in|is|and|or|for)\b)[\w'\"]")
_FORK = re.compile(r"(?:\bos\.|[=(]\s*)fork\(\)")
Arguments = list[str] | dict[str, list[str]]


class Unsupported(InputError):
    """A program that may be sound but cannot be run here. The message says why, without naming it."""


def program_paths(tree: Tree, folder: Path | None) -> list[Path]:
    """The programs in a folder, without the notes and headers that lie among them."""
    return [path for path in tree.entries(folder) if path.is_dir() or not _is_note_or_header(path)]


def _is_note_or_header(path: Path) -> bool:
    return path.suffix in _NOT_PROGRAMS or bool(_NOTE.match(path.name) and not _language_of(path.name))


def read_files(tree: Tree, path: Path) -> Files:
    paths, root = (tree.files_below(path), path) if path.is_dir() else ([path], path.parent)
    files, size = {}, 0
    for file in paths:
        is_huge = file.stat().st_size > MAX_PROGRAM_BYTES
        content = b"" if is_huge else tree.read(file, MAX_PROGRAM_BYTES)
        if is_huge or (size := size + len(content)) > MAX_PROGRAM_BYTES:
            raise Unsupported(f"{path} is larger than the limit of {MAX_PROGRAM_BYTES // MIB} MiB for a program")
        files[file.relative_to(root).as_posix()] = Blob.of(unwrap(content).data if is_source(file.name) else content)
    return tuple(sorted(files.items()))


def read_includes(tree: Tree) -> dict[str, Files]:
    """Returns the files that join each submission, by language. A language's own folder replaces default/."""
    folders = {path.name: read_files(tree, path) for path in tree.entries(tree.find("include")) if path.is_dir()}
    chosen = {language: folders.get(code) or folders.get("default") for code, language in LANGUAGE_CODES.items()}
    includes = {language: files for language, files in chosen.items() if files}
    forking = {language: name for language, files in includes.items() if (name := _forking_file(language, files))}
    for language, name in forking.items():
        fault = (
            f"{name} calls fork, which the sandbox refuses, so every {LANGUAGES[language].title} submission would fail"
        )
        if len(forking) == len(includes):
            raise InputError(f"{tree.root / 'include'}: {fault}")
        tree.warn(tree.root / "include", fault)
    return includes


def _forking_file(language: str, files: Files) -> str | None:
    """Returns an included driver that starts a process, as some do to run a submission several times."""
    for name, content in files:
        if language_of(name) == language and _FORK.search(code_only(language, content.text())):
            return name
    return None


def read_languages(tree: Tree, metadata: Metadata) -> tuple[str, ...]:
    """Returns the languages that submissions may be in, or nothing for all."""
    codes = metadata.file.languages
    if not codes or "all" in codes:
        return ()
    # The variants with a library, python3numpy and cppgmp, are the plain language here.
    named = (language_named(re.sub(r"numpy$|gmp$", "", code)) for code in codes)
    if not (known := tuple(dict.fromkeys(filter(None, named)))):
        tree.warn(tree.root / "problem.yaml", "`languages` names no supported language, so any is accepted")
    return known


def read_tool(tree: Tree, noun: str, *folders: str) -> ProgramTool | None:
    """Returns the one program that a folder is or holds, such as graders/, or None if it holds none."""
    folder = tree.find(*folders)
    if not folder or not (paths := program_paths(tree, folder)):
        return None
    try:
        return _validator(tree, paths[0] if len(paths) == 1 and paths[0].is_dir() else folder)
    except Unsupported as reason:
        raise InputError(f"{folder}: this {noun} cannot be used: {reason}") from reason


def assemble(files: Files, code: str | None = None, entry: str | None = None) -> Program:
    """Returns the files as a program. `code` and `entry` are `language` and `entrypoint` in submissions.yaml."""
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
    if code is None and language == "python" and _is_python_2(program):
        raise Unsupported("Python 2 is not supported")
    return program


def most_portable(programs: Iterable[Program]) -> Program | None:
    """Returns the first program in the languages that every machine is likeliest to have: C and C++, then Python."""
    return min(programs, key=lambda each: (each.language not in C_FAMILY, each.language != "python"), default=None)


def _is_python_2(program: Program) -> bool:
    """Whether a program says or shows that it is Python 2, which the ending .py meant until about 2020."""
    source = program.source
    if _PYTHON_2_SHEBANG.match(source):
        return True
    code = code_only("python", source)
    # The pattern needs the quotes that `code` has lost, and `code` tells whether a match is in a comment or a string.
    if any("print" in code[found.start() : found.end()] for found in _PYTHON_2_PRINT.finditer(source)):
        return True
    # A program for both versions defines these names, catches their absence, or asks for the version.
    adapts = re.search(
        r"\b(?:raw_input|xrange) *=|def +(?:raw_input|xrange)|NameError|\bversion|\bexcept\b|import \*", code
    )
    return not adapts and bool(re.search(r"(?<![\w.])(?:raw_input|xrange)\b", code))


def _language_of(name: str) -> str | None:
    return "cpp" if name.endswith(".C") else language_of(name)


def _language(files: Files) -> str:
    """Returns the language that has the most files, as other judges' tools choose it. C files are part of C++."""
    languages = Counter(language for name, _ in files if (language := _language_of(name)))
    if "cpp" in languages:
        languages["cpp"] += languages.pop("c", 0)
    if not languages:
        kinds = ", ".join(sorted({PurePosixPath(name).suffix or name for name, _ in files}))
        raise Unsupported(f"{kinds} is not a supported language" if kinds else "it is empty")
    return max(dict.fromkeys((*_PREFERRED_LANGUAGES, *languages)), key=lambda language: languages[language])


def _named_entry(sources: dict[str, Blob], entry: str) -> str:
    """Returns the file that an entry point names. For Java, it names a class."""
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


@dataclass(frozen=True)
class Validators:
    """A package's input and output validators, by path."""

    input: dict[Path, ProgramTool]
    output: dict[Path, ProgramTool]

    def for_input(self, settings: GroupFile, files: Files = ()) -> tuple[Tool, ...]:
        """Returns the validators of a case, which also get the arguments and files that a submission gets."""
        given = _either(settings.input_validator_args, settings.input_validator_flags)
        return tuple(
            replace(tool, args=(*_arguments_for(path, given), *settings.args), files=files)
            for path, tool in self.input.items()
        )

    def output_args(self, settings: GroupFile) -> tuple[str, ...]:
        given = _either(settings.output_validator_args, settings.output_validator_flags)
        if isinstance(given, list):
            return tuple(given)
        if len(self.output) > 1:
            raise JudgeError("flags for just one of several output validators are not supported")
        if "flags" in given or not self.output:
            return tuple(given.get("flags", ()))
        return _arguments_for(next(iter(self.output)), given)


def read_validators(tree: Tree, metadata: Metadata) -> Validators:
    return Validators(_input_validators(tree), _output_validators(tree, metadata))


def _either(current: Arguments | None, legacy: Arguments | None) -> Arguments:
    return current if current is not None else legacy or []


def _arguments_for(path: Path, given: Arguments) -> tuple[str, ...]:
    if isinstance(given, list):
        return tuple(given)
    if given.keys() == {"name", "flags"}:
        given = dict.fromkeys(given["name"], given["flags"])
    return tuple(given.get(path.name) or given.get(path.stem, ()))


def _input_validators(tree: Tree) -> dict[Path, ProgramTool]:
    tools = {}
    for folder in ("input_validators", "input_format_validators"):
        for path in program_paths(tree, tree.optional_folder(folder)):
            try:
                is_script = path.suffix == checktestdata.SUFFIX and path.is_file()
                tools[path] = checktestdata.read_checktestdata(tree, path) if is_script else _validator(tree, path)
            except (Unsupported, BadEntry) as reason:
                tree.warn(path, f"this input validator is left out: {reason}")
    return tools


def _output_validators(tree: Tree, metadata: Metadata) -> dict[Path, ProgramTool]:
    single, several = tree.find("output_validator"), tree.find("output_validators")
    paths = _output_validator_paths(tree, single, several)
    wanted = {"custom", "interactive", "multi-pass"} & metadata.kinds
    if wanted and not paths:
        folder = "output_validators" if metadata.legacy else "output_validator"
        raise InputError(f"{tree.root} has no program in {folder}/, which {' '.join(sorted(wanted))} validation needs")
    if paths and metadata.legacy and not wanted:
        if "default" in metadata.kinds:
            tree.warn(paths[0], "not used, since problem.yaml says `validation: default`")
            return {}
        tree.warn(
            paths[0],
            "used as the checker, as DOMjudge would, although problem.yaml does not say so: "
            "add `validation: custom`, `validation: custom interactive` or `validation: default`",
        )
    if (kinds := sorted(wanted - {"custom"})) and len(paths) > 1:
        raise InputError(f"{several}: {kinds[0]} problems have one output validator, but this holds {len(paths)}")
    tools = {}
    for path in paths:
        try:
            tools[path] = _validator(tree, path)
        except Unsupported as reason:
            raise InputError(f"{path}: this output validator cannot be used: {reason}") from reason
    return tools


def _output_validator_paths(tree: Tree, single: Path | None, several: Path | None) -> list[Path]:
    """Returns output_validator/, or else the programs in output_validators/. Stray files get a warning."""
    for folder in filter(None, (single, several)):
        paths = program_paths(tree, folder)
        if any(path.name in (BUILD, RUN) and path.is_file() for path in paths):
            return [folder]
        programs = [path for path in paths if _holds_code(tree, path)]
        if folder == single and paths:
            # DOMjudge also takes the program one folder further down.
            return programs if len(programs) == 1 and programs[0].is_dir() else [folder]
        for stray in paths:
            if stray not in programs:
                tree.warn(stray, "ignored, since it is not a program")
        if programs:
            return programs
    return []


def _holds_code(tree: Tree, path: Path) -> bool:
    """Whether a file or folder is a program for some judge, if not for us."""
    return any(
        _language_of(file.name) or file.suffix.lower() in _OTHER_LANGUAGES or file.name in (BUILD, RUN)
        for file in (tree.files_below(path) if path.is_dir() else [path])
    )


def _validator(tree: Tree, path: Path) -> ProgramTool:
    return ProgramTool(read_program(tree, path), "kattis")


def _is_plain_python(script: str) -> bool:
    """Whether a script is Python that starts no other program, so that any export can carry it."""
    return bool(re.match(r"#!.*\bpython3?\s", script)) and not re.search(r"\b(subprocess|os\.(system|exec))", script)


def read_program(tree: Tree, path: Path) -> Program:
    """Returns a program that is not a submission, and so may have scripts. Raises Unsupported."""
    files = dict(read_files(tree, path))
    if scripts := [name for name in (RUN, BUILD) if name in files]:
        for name in scripts:  # A shell takes a carriage return for part of a word.
            if b"\0" not in (content := files[name].read()):
                files[name] = Blob.of(unwrap(content).data)
        is_python = scripts == [RUN] and _is_plain_python(files[RUN].text())
        data = data_among(tuple((name, blob) for name, blob in files.items() if name not in scripts))
        return Program("python" if is_python else SCRIPTS, tuple(files.items()), scripts[0], data=data)
    program = assemble(tuple(files.items()))
    if program.language in C_FAMILY and path.is_file():
        for header in tree.entries(path.parent):
            if header.is_file() and f'"{header.name}"' in program.source:
                files |= read_files(tree, header)
    return replace(program, files=tuple(sorted(files.items())))
