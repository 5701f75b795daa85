"""The one lexer: it tells code from comments, literals and what the C preprocessor drops."""

import re
from collections.abc import Callable

from harness.programs.languages import LANGUAGES

# Spares trying every alternative at every position.
_MAY_START = r"""(?=[/"'`#uULRbr])"""
_DIRECTIVE = re.compile(r"\s*#\s*(ifdef|ifndef|if|elif|else|endif|define)\b\s*(.*)")
_DEFINED = re.compile(r"(!?)\s*defined\s*+\(?\s*(\w+)\s*\)?")
_DEEPEST = 64
"""Every line looks at all the branches around it, so nothing is read past this nesting."""


def rewrite(
    language: str,
    text: str,
    *,
    code: Callable[[str], str] = str,
    comment: Callable[[str], str] = str,
    literal: Callable[[str], str] = str,
) -> str:
    """Passes each stretch of the source through the function for its kind."""
    comments, literals = LANGUAGES[language].comments, LANGUAGES[language].literals
    pattern = re.compile(f"{_MAY_START}(?:(?P<comment>{'|'.join(comments)})|{'|'.join(literals) or '(?!)'})", re.DOTALL)
    pieces, position = [], 0
    for match in pattern.finditer(text):
        pieces += [code(text[position : match.start()]), (comment if match["comment"] else literal)(match[0])]
        position = match.end()
    return "".join(pieces) + code(text[position:])


def code_only(language: str, text: str) -> str:
    """Returns the source with blanks for its comments and literals, so that every position and line number stays."""
    return rewrite(language, text, comment=_blank, literal=_blank)


def without_comments(language: str, text: str) -> str:
    return rewrite(language, text, comment=_blank)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def preprocessed(text: str) -> str:
    """Empties every line that the preprocessor drops or may drop. `text` has no comments."""
    defined = {"ONLINE_JUDGE"}
    branches: list[bool | None] = []
    lines = []
    for line in text.split("\n"):
        directive = _DIRECTIVE.match(line)
        lines.append(line if all(branches) else "")
        if not directive:
            continue
        word, rest = directive[1], directive[2].strip()
        if word.startswith("if"):
            if len(branches) == _DEEPEST:
                break
            condition = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}"}.get(word, rest)
            branches.append(_evaluate(condition, defined))
        elif word == "define" and all(branches):
            defined.update(re.findall(r"\A\w+", rest))
        elif word == "endif" and branches:
            branches.pop()
        elif word in ("else", "elif") and branches:
            branches[-1] = True if word == "else" and branches[-1] is False else None
    return "\n".join(lines)


def _evaluate(condition: str, defined: set[str]) -> bool | None:
    """Returns the value of a simple preprocessor condition, or None if it cannot be told.

    Compilers define many names that start with an underscore.
    """
    if condition in ("0", "1"):
        return condition == "1"
    if bare := re.fullmatch(r"(!?)\s*([A-Za-z]\w*)", condition):
        # A name that is not defined counts as 0. Of the defined ones, only the judge's own has a known value.
        is_known = bare[2] == "ONLINE_JUDGE" or bare[2] not in {*defined, "true"}
        return (bare[2] in defined) != bool(bare[1]) if is_known else None
    match = _DEFINED.fullmatch(condition)
    if not match or (match[2].startswith("_") and match[2] not in defined):
        return None
    return (match[2] in defined) != bool(match[1])
