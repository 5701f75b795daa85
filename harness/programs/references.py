"""Which files of a program use which others, judged by names, so that a stray draft is not built with it."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from harness.programs.java_source import outline
from harness.programs.languages import language_of
from harness.programs.lexing import code_only, without_comments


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
        case "go":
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
