"""Which of a submission's files is the one to start."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.programs.conditionals import judge_code
from harness.programs.java_source import outline
from harness.programs.languages import language_of
from harness.programs.lexing import code_only
from harness.programs.references import mentioned, needed_by, provided

_C_MAIN = re.compile(r"(?<![\w.:>])main\s*\([^(){};]*\)\s*(?:->\s*\w+\s*|try\s*|noexcept\s*)?\{")
_MAIN = {
    "c": _C_MAIN,
    "cpp": _C_MAIN,
    "rust": re.compile(r"\bfn\s+main\s*\("),
    "go": re.compile(r"\bfunc\s+main\s*\("),
    # A script is whatever does more at its top level than define things.
    "python": re.compile(r"(?m)^(?!(?:def|class|import|from|async)\b|\w+\s*(?::[^=\n]*)?=)\w"),
    "javascript": re.compile(r"\S"),
}
_NEVER_THE_PROGRAM = re.compile(
    r"(?:.*/)?(?:(?:tests?|benches|examples)/.*|test_[^/]*\.py|[^/]*_test\.(?:py|go)|[^/]*\.(?:test|config)\.[cm]?js"
    r"|setup\.py|conftest\.py|build\.rs)"
)
_MAY_BE_A_DRIVER = re.compile(r"(?i:(?<![a-z])(?:test|check(?!er)|stress|bench))|Test")


def find_entry(sources: Mapping[str, str]) -> str:
    """`sources` maps names to text. Raises InputError rather than guess between two programs."""
    if len(sources) == 1:
        return next(iter(sources))
    mains = [name for name, text in sources.items() if _has_main(name, text)]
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
    raise InputError(f"{listed(rivals)} each have a main program, so a person must choose which to grade")


def _user_of_the_rest(mains: list[str], sources: Mapping[str, str]) -> str | None:
    """A module may have a `main` for trying it out. But a driver that tests the real program uses that, too."""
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
    """Unrelated Java programs share names such as Node and Queue, so only the class with the `main` counts."""
    if language_of(name) == "java":
        return {main.partition("$")[0] for main in outline(text).main_classes}
    return provided(name, text)


def listed(names: list[str]) -> str:
    shown = names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def _has_main(name: str, text: str) -> bool:
    language = language_of(name) or ""
    if language == "java":
        return bool(outline(text).main_classes)
    code = code_only(language, text)
    return bool(_MAIN[language].search(judge_code(code) if language in ("c", "cpp") else code))
