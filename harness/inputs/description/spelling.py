"""Strict reading of numbers: no leading zero, no `+`, no `-0`, and plain digits only."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache

from .syntax import Decimals, Integers
from .values import MAX_DIGITS

_INTEGER = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_DIGITS}}}")
# Each starts with a plain character, which `re` finds fast.
_LAX = [re.compile(pattern) for pattern in (" 0[0-9]", "\n0[0-9]", "-0", r"\+[0-9]", "_[0-9]")]


def int_is_strict(text: str) -> bool:
    """Returns whether `int` accepts none but well-written integers among this text's words."""
    if not text.isascii() or any(blank in text for blank in "\t\r\v\f\x1c\x1d\x1e\x1f") or re.match("0[0-9]", text):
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
