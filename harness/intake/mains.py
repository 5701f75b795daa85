"""Which of a submission's files is the one to start."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.programs.java_source import outline
from harness.programs.languages import language_of
from harness.programs.lexing import code_only
from harness.programs.references import mentioned, provided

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


def find_entry(sources: Mapping[str, str]) -> str:
    """`sources` maps names to text. Raises InputError rather than guess between two programs."""
    if len(sources) == 1:
        return next(iter(sources))
    own = {name: text for name, text in sources.items() if not _NEVER_THE_PROGRAM.fullmatch(name)} or sources
    mains = [name for name, text in own.items() if _has_main(name, text)]
    if not mains:
        # A misspelt `main` is for the compiler to report.
        return max(own, key=lambda name: len(own[name]))
    # A module that another file uses may have a `main` for trying it out.
    uses = {name: mentioned(name, text) - provided(name, text) for name, text in own.items()}
    unused = [name for name in mains if not any(provided(name, own[name]) & names for names in uses.values())]
    copies = {own[name]: name for name in sorted(unused or mains, key=lambda name: (len(name), name), reverse=True)}
    rivals = sorted(copies.values())
    rivals = [name for name in rivals if PurePosixPath(name).name == "__main__.py"] or rivals
    if len(rivals) > 1:
        raise InputError(f"{listed(rivals)} each have a main program, so a person must choose which to grade")
    return rivals[0]


def listed(names: list[str]) -> str:
    shown = names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def _has_main(name: str, text: str) -> bool:
    language = language_of(name) or ""
    if language == "java":
        return bool(outline(text).main_classes)
    return bool(_MAIN[language].search(code_only(language, text)))
