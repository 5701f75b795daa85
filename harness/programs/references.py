"""What a program's files declare and which others they use, so that a stray draft is not built with it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.programs.languages import language_of
from harness.programs.lexing import code_only, without_comments

_LANDMARK = re.compile(
    r"[{};]|\b(?P<public>public)\b"
    r"|(?<![.\w$])(?:class|interface|enum|record(?=\s+[\w$]+\s*[(<]))\s+(?P<type>[\w$]+)"
    r"|\bvoid\s+(?P<main>main)\s*\((?P<arguments>\s*(?:final\s+)?(?:java\.lang\.)?String\s*+[\w$]*\s*[\[.]|\s*\))"
)


@dataclass(frozen=True, slots=True)
class Outline:
    """The package, types and main classes that a Java file declares."""

    package: str
    types: tuple[str, ...]
    """The top-level ones."""
    public_type: str | None
    main_classes: tuple[str, ...]
    """Those with a `main`, by the name that the JVM knows, without the package."""


def outline(text: str) -> Outline:
    code = code_only("java", text)
    types: list[str] = []
    mains: dict[bool, list[str]] = {True: [], False: []}
    enclosing: list[str] = []
    opening, public, public_type = "", False, None
    for mark in _LANDMARK.finditer(code):
        if mark["type"]:
            opening = mark["type"]
            if not enclosing:
                types.append(opening)
                public_type = public_type or (opening if public else None)
        elif mark["main"]:
            if enclosing and len(enclosing) < 10 and all(enclosing):
                mains[not mark["arguments"].endswith(")")].append("$".join(enclosing))
        elif mark["public"]:
            public = True
        else:
            if mark[0] == "{":
                enclosing.append(opening)
            elif mark[0] == "}" and enclosing:
                enclosing.pop()
            opening, public = "", False
    package = re.search(r"\bpackage\s+([\w$.]+)\s*;", code)
    # New JDKs start a `main` without arguments, but only where there is no ordinary one.
    return Outline(package[1] if package else "", tuple(types), public_type, tuple(mains[True] or mains[False]))


def mentioned(name: str, text: str) -> set[str]:
    match language_of(name):
        case "java":
            return set(re.findall(r"[\w$]+", code_only("java", text)))
        case "python":
            statements = re.findall(r"(?m)^[ \t]*(?:from|import)\b([^\n;]*)", code_only("python", text))
            return {word for statement in statements for word in re.findall(r"\w+", statement)}
        case "javascript":
            paths = re.findall(r"""["'](\.\.?/[^"'\n]+)["']""", without_comments("javascript", text))
            return {PurePosixPath(path).stem for path in paths}
        case "rust":
            return set(re.findall(r"\bmod\s+(\w+)\s*;", code_only("rust", text)))
        case "go" | "csharp" | "kotlin":
            return set()
        case _:
            paths = re.findall(r'#\s*include\s*"([^"\n]+)"', without_comments("cpp", text))
            return {PurePosixPath(path).name for path in paths}


def provided(name: str, text: str) -> set[str]:
    path = PurePosixPath(name)
    match language_of(name):
        case "java":
            return set(outline(text).types) or {path.stem}
        case "python" | "javascript" | "rust":
            return {path.stem, path.parent.name} if path.stem in ("__init__", "index", "mod") else {path.stem}
        case _:
            return {path.name}


def needed_by(entry: str, sources: Mapping[str, str]) -> list[str]:
    """The entry, the files that it mentions, and so on."""
    provides = {name: provided(name, text) for name, text in sources.items()}
    found = [entry]
    for name in found:
        wanted = mentioned(name, sources[name]) - provides[name] - provides[entry]
        found += [other for other in sources if other not in found and provides[other] & wanted]
    return found
