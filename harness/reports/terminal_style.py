"""Colour, and users' text measured and made safe for a terminal."""

import re
from dataclasses import dataclass

from wcwidth import wcswidth, wcwidth

from harness.model.verdict import Verdict
from harness.support.text import printable

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _MAGENTA = 1, 2, 31, 32, 33, 35
_COLOURS = {
    Verdict.AC: _GREEN,
    Verdict.WA: _RED,
    Verdict.RE: _RED,
    Verdict.CE: _RED,
    Verdict.TLE: _YELLOW,
    Verdict.MLE: _YELLOW,
    Verdict.OLE: _YELLOW,
    Verdict.JE: _MAGENTA,
    Verdict.INVALID: _MAGENTA,
    Verdict.SKIPPED: _DIM,
}


@dataclass(frozen=True, slots=True)
class Style:
    """How to write for one terminal: with colour or not, and how wide."""

    colour: bool
    width: int

    @property
    def gap(self) -> int:
        """The number of blanks between a table's columns."""
        return 2 if self.width >= 100 else 1

    def verdict(self, verdict: Verdict, text: str | None = None) -> str:
        return self._paint(_COLOURS[verdict], verdict if text is None else text)

    def bold(self, text: str) -> str:
        return self._paint(_BOLD, text)

    def _paint(self, code: int, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else str(text)

    def wrap(self, text: str, first: str = "", rest: str | None = None) -> list[str]:
        """Breaks prose into lines at blanks. A word longer than a line stays whole, so that it can be copied."""
        rest = " " * columns(first) if rest is None else rest
        return self.flow(one_line(" ".join(text.split())).split(" "), first, rest, " ")

    def flow(self, items: list[str], first: str, rest: str, gap: str) -> list[str]:
        lines = [first + items[0]]
        for item in items[1:]:
            if columns(lines[-1]) + len(gap) + columns(item) <= self.width:
                lines[-1] += gap + item
            else:
                lines.append(rest + item)
        return lines


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[\d+m", "", text)


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text, one_line=True)


def safe_lines(text: str) -> list[str]:
    return [one_line(line.removesuffix("\r").expandtabs(4)) for line in text.rstrip("\r\n").split("\n")]


def columns(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text), 0)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def shortened(text: str, width: int) -> str:
    """Cuts out the middle, since names tend to differ at their ends."""
    if columns(text) <= width:
        return text
    head = (width - 2) // 2
    return _start(text, head) + ".." + _start(text[::-1], width - 2 - head)[::-1]


def cut(text: str, width: int) -> str:
    return text if columns(text) <= width else _start(text, width - 3) + "..."


def _start(text: str, width: int) -> str:
    for count, character in enumerate(text):
        width -= max(wcwidth(character), 0)
        if width < 0:
            return text[:count]
    return text
