"""Cuts a description's text into rows of tokens."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from .errors import DescriptionError
from .syntax import Source

MAX_CHARACTERS = 30_000

_TOKEN = re.compile(
    r"""(?P<number>[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
      | (?P<word>[^\W\d]\w*)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<sign>\.\.(?!\.)|\*\*|//|<=|>=|==|!=|=(?![<>])|[-+*%:,;()\[\]]|<(?!<|>)|>(?!>))""",
    re.VERBOSE,
)
# A slash inside a class or a count does not end the pattern.
_PATTERN = re.compile(r"/(?:\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[^}]*\}|[^/\\\[{])*/")
_BLANKS = re.compile(r"[\s\ufeff]*")
_MEANT = {
    **dict.fromkeys(("...", "…"), "write a range with two dots, as in 1..10"),
    **dict.fromkeys(("&&", "&"), "write `and`"),
    **dict.fromkeys(("||", "|"), "write `or`, or len(s) for a length"),
    **dict.fromkeys(("≤", "=<"), "write <="),
    **dict.fromkeys(("≥", "=>"), "write >="),
    **dict.fromkeys(("≠", "<>"), "write !="),
    **dict.fromkeys("×·⋅", "write *"),
    **dict.fromkeys("−–—", "write a plain minus, -"),
    **dict.fromkeys("“”‘’", 'write plain quotes, "like these"'),
    **dict.fromkeys("\"'", "this quote is never closed"),
    **dict.fromkeys("{}", "write a set in parentheses, as in `where x in (1, 2, 3)`"),
    "<<": "write a power of two as 2**k",
    ">>": "write x // 2**k",
    "^": "write a power with **, as in 10**9",
    "!": "write `not`",
    "/": "write // to divide; a pattern comes after a name and a colon, as in `s: /[a-z]{1,9}/`",
    ".": "write a range with two dots, as in 1..10, and a fraction as 0.5",
    "：": "write a plain colon, :",
    "，": "write a plain comma",
}


class Token(NamedTuple):
    """A `number`, `word`, `text`, `pattern` or `sign`, or the `end` of a row."""

    kind: str
    text: str
    line: int
    column: int

    def error(self, message: str) -> DescriptionError:
        return DescriptionError(message, self.line, self.column)

    @property
    def shown(self) -> str:
        return "the end of the line" if self.kind == "end" else repr(self.text[:40])

    @property
    def unquoted(self) -> str:
        return re.sub(r"""\\([\\"'])""", r"\1", self.text[1:-1])


@dataclass
class Row:
    """The tokens of one line of the description, and how far they have been read."""

    tokens: list[Token]
    indent: int = 0
    at: int = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.at += token.kind != "end"
        return token

    def accept(self, text: str) -> bool:
        """Takes the next token if it is this one."""
        found = self.peek().text == text
        self.at += found
        return found

    def expect(self, text: str, purpose: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}` {purpose}")

    def unexpected(self, wanted: str) -> DescriptionError:
        return self.peek().error(f"expected {wanted}, but found {self.peek().shown}")

    @property
    def done(self) -> bool:
        return self.peek().kind == "end"

    def source(self, start: int) -> Source:
        """Returns the place and the text of the tokens from `start` to here."""
        first, text = self.tokens[start], ""
        for token in self.tokens[start : self.at]:
            text = text.ljust(token.column - first.column) + token.text
        return Source(first.line, first.column, text)


def scan(text: str, line: int = 1, column: int = 1, semicolons: bool = False) -> list[Row]:
    """Returns the rows that hold tokens. The text starts at `line`, and each of its lines at `column`.

    A semicolon always ends a row. With `semicolons` it ends a comment too.
    """
    if len(text) > MAX_CHARACTERS:
        raise DescriptionError(f"longer than the limit of {MAX_CHARACTERS:,} characters", line, column)
    rows: list[Row] = []
    for number, written in enumerate(re.split(r"\r\n|\r|\n", text.lstrip("\ufeff")), line):
        margin = len(written[: len(written) - len(written.lstrip())].expandtabs(4))
        rows += _split_at_semicolons(tokenize(written, number, column, semicolons), margin)
    return rows


def tokenize(text: str, line: int, column: int, semicolons: bool = False) -> list[Token]:
    """Returns the tokens of one line, the last of them its `end`."""
    tokens: list[Token] = []
    at = end = 0
    while (at := _BLANKS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] == "#":
            at = text.find(";", at) if semicolons else -1
            if at < 0:
                break
        if text[at] == "/" and tokens and tokens[-1].text == ":":
            kind, found = "pattern", _PATTERN.match(text, at)
            if not found:
                message = "this pattern is never closed: it needs a last /, and a ] or } for each [ or {"
                raise DescriptionError(message, line, column + at)
        elif found := _TOKEN.match(text, at):
            kind = found.lastgroup or ""
        else:
            raise DescriptionError(_stray(text[at:], tokens), line, column + at)
        tokens.append(Token(kind, found[0], line, column + at))
        at = end = found.end()
    return [*tokens, Token("end", "", line, column + end)]


def _stray(rest: str, before: list[Token]) -> str:
    sign = next((rest[:size] for size in (3, 2) if rest[:size] in _MEANT), rest[0])
    if sign == "{" and before and before[-1].text == "]":
        return "a pattern stands between slashes, as in `s: /[a-z]{1,9}/`"
    return f"unexpected {sign!r}" + (f"; {_MEANT[sign]}" if sign in _MEANT else "")


def _split_at_semicolons(tokens: list[Token], margin: int) -> list[Row]:
    """Blanks after a semicolon indent. A single one is only spacing, unless it is all that sets a block off."""
    rows: list[Row] = []
    start, one_blank_indents = 0, False
    for index, token in enumerate(tokens):
        if token.text != ";" and token.kind != "end":
            continue
        if index > start:
            blanks = tokens[start].column - tokens[start - 1].column - 1 if start else 0
            indent = margin + (blanks if blanks > 1 or one_blank_indents else 0)
            rows.append(Row([*tokens[start:index], token._replace(kind="end", text="")], indent))
            if blanks == 0:
                opens_block = tokens[index - 1].text == ":" and token.text == ";"
                one_blank_indents = opens_block and tokens[index + 1].column == token.column + 2
        start = index + 1
    return rows
