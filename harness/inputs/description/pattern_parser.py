"""Parses a text field's pattern: a regular expression whose counts are expressions."""

from __future__ import annotations

import re
import string

from .errors import DescriptionError
from .expression_parser import ExpressionParser
from .expressions import Constant
from .names import Names
from .scanner import Row, Token, tokenize
from .syntax import Chain, Either, Letters, Pattern, Times

MAX_DEPTH = 10
MAX_LETTERS = 25_000

_PRINTABLE = frozenset(map(chr, range(32, 127)))
_CLASSES = {"d": frozenset(string.digits), "w": frozenset(string.ascii_letters + string.digits + "_"), "s": {" "}}
_CLASSES.update({letter.upper(): _PRINTABLE - letters for letter, letters in _CLASSES.items()})


def parse_pattern(token: Token, names: Names, blanks: bool) -> Pattern:
    """Returns the pattern that the token holds. Without `blanks`, its classes lose the blank."""
    parser = _PatternParser(token, names, blanks)
    pattern = parser.either(0)
    if parser.at < len(parser.text):
        raise parser.error("this ) closes nothing; write \\) for the character")
    return pattern


class _PatternParser:
    def __init__(self, token: Token, names: Names, blanks: bool) -> None:
        self.token, self.names, self.blanks = token, names, blanks
        self.text, self.at = token.text[:-1], 1
        self._letters = 0

    def error(self, message: str, back: int = 0) -> DescriptionError:
        return DescriptionError(message, self.token.line, self.token.column + self.at - back)

    def _accept(self, text: str) -> bool:
        found = self.text.startswith(text, self.at)
        self.at += found * len(text)
        return found

    def _take(self) -> str:
        if self.at == len(self.text):
            raise self.error("the pattern ends too soon; write \\[ or \\\\ for the character")
        self.at += 1
        return self.text[self.at - 1]

    def either(self, depth: int) -> Pattern:
        if depth > MAX_DEPTH:
            raise self.error(f"this pattern is nested deeper than the limit of {MAX_DEPTH}")
        options = [self._chain(depth)]
        while self._accept("|"):
            options.append(self._chain(depth))
        return options[0] if len(options) == 1 else Either(tuple(options))

    def _chain(self, depth: int) -> Pattern:
        items = []
        while self.at < len(self.text) and self.text[self.at] not in "|)":
            # A pattern always covers the whole field, so anchors at its ends say nothing new.
            if (self.at, self.text[self.at]) in ((1, "^"), (len(self.text) - 1, "$")):
                self.at += 1
            else:
                items.append(self._counted(self._atom(depth)))
        return items[0] if len(items) == 1 else Chain(tuple(items))

    def _atom(self, depth: int) -> Pattern:
        start, letter = self.at, self._take()
        if letter == "(":
            if not self._accept("?:") and self._accept("?"):
                raise self.error("only plain groups are supported: (...) and (?:...)", 2)
            inner = self.either(depth + 1)
            if not self._accept(")"):
                raise self.error("this ( is never closed; write \\( for the character", self.at - start)
            return inner
        if letter in "*+?{^$":
            raise self.error(f"{letter} cannot stand here; write \\{letter} for the character", 1)
        letters = self._class() if letter == "[" else set(_PRINTABLE) if letter == "." else self._one(letter)
        if not self.blanks and letters == {" "}:
            raise self.error("only a line's last field may hold blanks, and no array", self.at - start)
        if not self.blanks:
            letters.discard(" ")
        if not letters:
            raise self.error("no character matches this class", self.at - start)
        return Letters("".join(sorted(letters)))

    def _one(self, letter: str) -> set[str]:
        if letter != "\\":
            return {letter}
        letter = self._take()
        if letter in _CLASSES:
            return set(_CLASSES[letter])
        if letter.isalnum():
            raise self.error(f"\\{letter} is not supported; a field is one line, and \\d, \\w and \\s are known", 2)
        return {letter}

    def _class(self) -> set[str]:
        negated = self._accept("^")
        letters: set[str] = set()
        while not (letters and self._accept("]")):
            low = self._one(self._take())
            if len(low) == 1 and not self.text.startswith("-]", self.at) and self._accept("-"):
                high = self._one(self._take())
                if len(high) > 1 or min(high) < min(low):
                    raise self.error("this range of characters is empty; put a plain - last in the class", 3)
                codes = range(ord(min(low)), ord(min(high)) + 1)
                self._letters += len(codes)
                if self._letters > MAX_LETTERS:
                    raise self.error(f"these classes hold more than the limit of {MAX_LETTERS:,} characters", 3)
                low = set(map(chr, codes))
            letters |= low
        return set(_PRINTABLE - letters) if negated else letters

    def _counted(self, item: Pattern) -> Pattern:
        if self._accept("?"):
            return Times(item, Constant(0), Constant(1))
        for sign, low in (("*", 0), ("+", 1)):
            if self._accept(sign):
                raise self.error(f"{sign} sets no bound; write a count such as {{{low},100}} or {{{low},n}}", 1)
        if not self._accept("{"):
            return item
        inside = self.text[self.at :].partition("}")[0]
        row = Row(tokenize(inside, self.token.line, self.token.column + self.at))
        if re.search(r",\s*$", inside):
            raise self.error("this count sets no upper bound; write one such as {1,100}", 1)
        parser = ExpressionParser(row, self.names)
        least = Constant(0) if row.peek().text == "," else parser.bound("a count")
        most = parser.bound("a count") if row.accept(",") else least
        if not row.done:
            raise row.unexpected("a count such as {n} or {1,n}")
        self.at = min(self.at + len(inside) + 1, len(self.text))
        return Times(item, least, most)
