"""Strict reading of numbers: no leading zero, no `+`, no `-0`, and plain digits only."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from .syntax import Decimals, Integers, Kind, Texts
from .values import MAX_DIGITS

_INTEGER = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_DIGITS}}}")
_DIGITS_TO_ONES = str.maketrans("23456789", "1" * 8)
_GAPS_TO_COMMAS = bytes.maketrans(b" \n", b",,")
# What `int` would forgive. Each pattern starts with a plain character, which `re` finds fast.
_LAX = [re.compile(pattern) for pattern in (" 0[0-9]", "\n(?: |0[0-9])", " \n", "-0", r"\+[0-9]", "_[0-9]")]


def int_is_strict(text: str) -> bool:
    """Returns whether `int` accepts none but well-written integers among this text's words and lines."""
    if not text.isascii() or any(blank in text for blank in "\t\r\v\f\x1c\x1d\x1e\x1f") or re.match(" |0[0-9]", text):
        return False
    return not any(pattern.pattern.lstrip("\\")[0] in text and pattern.search(text) for pattern in _LAX)


def integer(word: str) -> int:
    """Returns the integer that a word spells, or raises `ValueError`."""
    if len(word) < 100:
        if str(value := int(word)) == word:
            return value
    elif _INTEGER.fullmatch(word):
        return int(Decimal(word))  # `int` refuses over 4,300 digits.
    raise ValueError(word)


def integers(text: str, width: int, lines: int = 1) -> list[int]:
    """Returns the integers on some lines of `width` words each, or raises `ValueError`. Each has under 4,300 digits."""
    data = text.encode("ascii")
    gaps = data.translate(None, b"-0123456789")
    if len(gaps) != width * lines - 1 or gaps != b"\n".join([b" " * (width - 1)] * lines) or b"-0" in data or not data:
        raise ValueError
    # JSON's rules for digits are ours, and its parser is twice as fast as `split` and `int`.
    values: list[int] = json.loads(b"[" + data.translate(_GAPS_TO_COMMAS) + b"]")
    return values


def columns(lines: list[str], count: int, kinds: Sequence[Kind]) -> list[list[Any]]:
    """Returns the values on `count` lines of one word for each kind, by column, or raises `ValueError`."""
    width = len(kinds)
    if len(lines) != count:
        raise ValueError
    if all(isinstance(kind, Integers) for kind in kinds):
        values = integers("\n".join(lines), width, count)
        return [values[start::width] for start in range(width)]
    words = " \n ".join(lines).split(" ")
    if len(words) != count * (width + 1) - 1 or words[width :: width + 1].count("\n") != count - 1 or "" in words:
        raise ValueError
    return [converted(words[start :: width + 1], kind) for start, kind in enumerate(kinds)]


def converted(words: list[str], kind: Kind) -> list[Any]:
    """Returns the values that these words spell, whatever their bounds, or raises `ValueError`."""
    if isinstance(kind, Texts):
        return words
    if isinstance(kind, Integers):
        return integers(" ".join(words), len(words))
    # Whether a number is well spelt depends only on which digits are zero, and few such shapes occur.
    shapes = set(" ".join(words).translate(_DIGITS_TO_ONES).split(" ")) if len(words) > 10 else words
    if not all(map(decimal_pattern(kind.places, kind.exactly), shapes)):
        raise ValueError
    return list(map(Decimal, words))


@cache
def decimal_pattern(places: int, exactly: bool) -> Callable[[str], object]:
    """Returns a function that is true of the words that spell a number with these places."""
    fraction = "" if not places else rf"\.[0-9]{{{places}}}" if exactly else rf"(?:\.[0-9]{{1,{places}}})?"
    return re.compile(rf"(?:-(?![0.]*$))?(?:0|[1-9][0-9]{{0,{MAX_DIGITS}}}){fraction}").fullmatch


def number(kind: Integers | Decimals, word: str) -> int | Decimal | None:
    """Returns the number of this kind that the word spells, whatever its bounds, or None."""
    if isinstance(kind, Decimals):
        return Decimal(word) if decimal_pattern(kind.places, kind.exactly)(word) else None
    try:
        return integer(word)
    except ValueError:
        return None


def misspelling(kind: Integers | Decimals, word: str) -> str:
    """Returns why a word is not a number of this kind."""
    if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", word):
        if word[0] == "+":
            return "a number may not start with +"
        if re.match("-?0[0-9]", word):
            return "a number may not have a leading zero"
        if re.fullmatch("-[0.]+", word):
            return "zero may not have a minus sign"
        if len(word) > MAX_DIGITS:
            return f"it has more than the limit of {MAX_DIGITS:,} digits"
    if isinstance(kind, Integers):
        return "it should be an integer"
    return f"it should be a number with {'exactly' if kind.exactly else 'at most'} {kind.places} digits after the point"
