"""What a Java file declares."""

import re
from dataclasses import dataclass

from harness.programs.lexing import code_only

_LANDMARK = re.compile(
    r"[{};]|\b(?P<public>public)\b"
    r"|(?<![.\w$])(?:class|interface|enum|record(?=\s+[\w$]+\s*[(<]))\s+(?P<type>[\w$]+)"
    r"|\bvoid\s+(?P<main>main)\s*\((?P<arguments>\s*(?:final\s+)?(?:java\.lang\.)?String\s*+[\w$]*\s*[\[.]|\s*\))"
)


@dataclass(frozen=True, slots=True)
class Outline:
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
