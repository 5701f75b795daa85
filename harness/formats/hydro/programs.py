"""The programs of a Hydro problem: its checker or interactor, its validator, and the files that join a submission."""

from dataclasses import replace
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.formats.hydro.schema import ConfigFile, SourceFile
from harness.formats.listed import TESTLIB, Listing, is_adapted
from harness.formats.stock_checkers import STOCK_CHECKERS
from harness.judging.calling import ProgramTool
from harness.judging.conventions import INPUT, OUTPUT
from harness.model.includes import data_among, is_source
from harness.model.problem import Comparison, Convention, Rules, Tool
from harness.model.roles import Role
from harness.programs.languages import C_FAMILY, LANGUAGES, language_of
from harness.programs.program import Files, Program
from harness.support.text import did_you_mean

LANGUAGE_CODES = {
    "c": "c",
    "cc": "cpp",
    "cpp": "cpp",
    "py": "python",
    "java": "java",
    "rs": "rust",
    "go": "go",
    "js": "javascript",
    "cs": "csharp",
    "kt": "kotlin",
}
"""Hydro's codes, with our names for them. A code may go on after a dot, as cc.cc17 does."""
_COMPARISONS = {"default": Comparison(mode="lines"), "strict": Comparison(mode="exact")}
_CONVENTIONS: dict[str, tuple[Convention, tuple[str, ...]]] = {
    "kattis": ("kattis", ()),
    "hustoj": ("hustoj", ()),
    "qduoj": ("hustoj", (INPUT, OUTPUT)),
    "syzoj": ("syzoj", ()),
    "lemon": ("lemon", ()),
}
CHECKER_TYPES = (*_COMPARISONS, "testlib", *_CONVENTIONS)


def with_judging(listing: Listing, settings: ConfigFile, rules: Rules) -> Rules:
    """Returns the rules with their comparison, checker or interactor."""
    kind, checker = settings.checker_type, settings.checker
    if settings.type == "interactive":
        if not settings.interactor:
            raise listing.file.error(["type"], "an interactive problem needs an `interactor`")
        return replace(rules, tools={Role.INTERACT: _testlib(_program(listing, settings, "interactor"))})
    if kind not in CHECKER_TYPES:
        raise listing.file.error(["checker_type"], f"{kind} is unknown; {did_you_mean(kind, CHECKER_TYPES)}")
    if kind in _COMPARISONS:
        if checker:
            listing.warn(f"{checker.file} is not used, on Hydro either, since `checker_type` is {kind}")
        return replace(rules, comparison=_COMPARISONS[kind])
    if not checker:
        raise listing.file.error(["checker_type"], f"{kind} needs a `checker`")
    if "." not in checker.file and not listing.find(checker.file):
        if checker.file not in STOCK_CHECKERS:
            raise listing.file.error(
                ["checker"], f"the stock checker {checker.file} is not built in; add its source, and name that file"
            )
        return replace(rules, comparison=STOCK_CHECKERS[checker.file])
    program = _program(listing, settings, "checker")
    if kind == "lemon" and program.language in C_FAMILY and "[4]" not in program.source:
        raise listing.file.error(["checker"], "a lemon checker that does not read the full score is not supported")
    tool = _testlib(program) if kind == "testlib" else ProgramTool(program, *_CONVENTIONS[kind])
    return replace(rules, tools={Role.CHECK: tool})


def read_validators(listing: Listing, settings: ConfigFile) -> tuple[Tool, ...]:
    try:
        return (ProgramTool(_program(listing, settings, "validator"), "testlib"),) if settings.validator else ()
    except InputError as error:
        listing.tree.warnings.append(f"the validator is left out: {error}")
        return ()


def read_includes(listing: Listing, settings: ConfigFile) -> dict[str, Files]:
    """Returns the files that join a submission, by language. Hydro lays them beside it, and compiles none."""
    files = _extra_files(listing, settings.user_extra_files, "user_extra_files")
    for name, _ in files:
        if name in ("compile.sh", "execute.sh"):
            raise listing.file.error(["user_extra_files"], f"a {name} of the problem's own is not supported")
    if units := [name for name, _ in files if language_of(name) not in (None, "python")]:
        listing.warn(f"not given to submissions: {', '.join(units)}")

    def suits(name: str, language: str) -> bool:
        return (
            not is_source(name)
            or (language_of(name) == language == "python")
            or (language in C_FAMILY and not language_of(name))
        )

    chosen = {language: tuple(each for each in files if suits(each[0], language)) for language in LANGUAGES}
    return {language: own for language, own in chosen.items() if own}


def language_named(code: str) -> str | None:
    """Returns our name for the language of a code or a file, such as cc.cc17, check.py or check.cc.cc17o2."""
    words = code.replace("@", ".").split(".")
    return None if "py2" in words else next(filter(None, map(LANGUAGE_CODES.get, reversed(words))), None)


def _program(listing: Listing, settings: ConfigFile, key: str) -> Program:
    source: SourceFile = getattr(settings, key)
    language = language_named(source.lang) or language_named(source.file.partition(".")[2])
    program = listing.program([source.file], language, [key])
    files = dict(program.files)
    entry = PurePosixPath(program.entry).name.partition(".")[0] + LANGUAGES[program.language].extensions[0]
    entry = program.entry if language_of(program.entry) == program.language else entry
    files[entry] = files.pop(program.entry)
    extra = _extra_files(listing, settings.judge_extra_files, "judge_extra_files")
    modules = {name: content for name, content in extra if language_of(name) == program.language == "python"}
    return replace(program, files=tuple(sorted((modules | files).items())), entry=entry, data=data_among(extra))


def _testlib(program: Program) -> ProgramTool:
    """Returns a checker or interactor of Hydro's kind `testlib`. One that only imitates testlib may exit anyhow."""
    is_ours = "A checker written by judge-harness" in program.source[:4000]
    is_regular = not is_adapted(program) and (
        is_ours or TESTLIB in program.source or "registerTestlib" in program.source
    )
    return ProgramTool(program, "testlib" if is_regular else "stderr")


def _extra_files(listing: Listing, names: list[str], key: str) -> Files:
    return tuple(sorted({PurePosixPath(name).name: listing.content(name, [key]) for name in names}.items()))
