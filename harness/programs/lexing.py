"""Telling code from comments and literals, which is all the parsing that repairs and hints need."""

import re
from collections.abc import Callable

# Spares trying every alternative at every position.
_MAY_START = r"""(?=[/"'`#uULRbr])"""
_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
_LINE_COMMENT = r"//[^\n]*"
# An unclosed literal ends with its line, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_C_COMMENTS = (r"//(?:[^\\\n]|\\.)*+", _BLOCK_COMMENT)
_C_LITERALS = (
    r'\b(?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)',
    _STRING,
    r"(?:(?<![0-9a-fA-F])|(?<=u8)|(?<=case))" + _QUOTED,  # Not the separator in 1'000.
)
_SYNTAX = {
    "c": (_C_COMMENTS, _C_LITERALS),
    "cpp": (_C_COMMENTS, _C_LITERALS),
    "java": ((_LINE_COMMENT, _BLOCK_COMMENT), (r'"""(?:[^\\]|\\.)*?(?:"""|\\?\Z)', _STRING, _QUOTED)),
    "python": (
        (r"#[^\n]*",),
        (r'"""(?:[^\\]|\\.)*?(?:"""|\\?\Z)', r"'''(?:[^\\]|\\.)*?(?:'''|\\?\Z)", _STRING, _QUOTED),
    ),
    "rust": (
        (_LINE_COMMENT, _BLOCK_COMMENT),
        (r'\bb?r(?P<fence>#{0,255})".*?(?:"(?P=fence)|\Z)', r'"(?:[^"\\]|\\.)*+"?', r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'"),
    ),
    "go": ((_LINE_COMMENT, _BLOCK_COMMENT), (r"`[^`]*`?", _STRING, _QUOTED)),
    "javascript": (
        (_LINE_COMMENT, _BLOCK_COMMENT),
        (
            r"`(?:[^`\\]|\\.)*+`?",
            _STRING,
            _QUOTED,
            r"(?:(?<=[(,=:])|(?<=[(,=:] ))/(?:[^/\\\n]|\\.){1,200}+/",  # A regular expression.
        ),
    ),
}


def rewrite(
    language: str,
    text: str,
    *,
    code: Callable[[str], str] = str,
    comment: Callable[[str], str] = str,
    literal: Callable[[str], str] = str,
) -> str:
    """Passes each stretch of the source through the function for its kind."""
    comments, literals = _SYNTAX[language]
    pattern = re.compile(f"{_MAY_START}(?:(?P<comment>{'|'.join(comments)})|{'|'.join(literals)})", re.DOTALL)
    pieces, position = [], 0
    for match in pattern.finditer(text):
        pieces += [code(text[position : match.start()]), (comment if match["comment"] else literal)(match[0])]
        position = match.end()
    return "".join(pieces) + code(text[position:])


def code_only(language: str, text: str) -> str:
    """Comments and literals become blanks, so every position and line number stays."""
    return rewrite(language, text, comment=_blank, literal=_blank)


def without_comments(language: str, text: str) -> str:
    return rewrite(language, text, comment=_blank)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
