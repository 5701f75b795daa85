"""Comparing an output with its answer: by tokens, as the Kattis default validator does, or by lines, bytes or numbers.

Long outputs are cut into tokens a stretch at a time, so memory does not grow with the number of tokens.
"""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from itertools import islice, zip_longest

from harness.errors import JudgeError
from harness.model.problem import Comparison
from harness.model.verdict import ACCEPTED, Judgement, Verdict
from harness.support.text import printable

_STRETCH = 1 << 16
_SHOWN = 40
_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s+")
_BEFORE_TOKEN = re.compile(rb"\s(?=\S)")
# Stricter than float(), which also takes inf, nan and underscores.
_NUMBER = re.compile(rb"[+-]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?")
# A number within text. A hyphen after a letter or digit is no sign, and commas may part groups of three digits.
_NUMBER_IN_TEXT = re.compile(
    rb"(?P<sign>(?<![0-9A-Za-z-])-(?:\$|\xc2[\xa3\xa5]|\xe2\x82\xac)?)?"
    rb"(?P<digits>(?:(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)|\d+)(?:\.\d+)?|(?<![0-9A-Za-z.])\.\d+)"
    rb"(?P<exponent>[eE][+-]?\d{1,4}(?!\d))?"
)
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")
_WORD = re.compile(r"\w+")
_TOLERANCE_FLAGS = {
    "float_absolute_tolerance": ("absolute_tolerance",),
    "float_relative_tolerance": ("relative_tolerance",),
    "float_tolerance": ("absolute_tolerance", "relative_tolerance"),
}
_SWITCH_FLAGS = {"case_sensitive": "case_sensitive", "space_change_sensitive": "space_sensitive"}


def compare(answer: bytes, output: bytes, comparison: Comparison) -> Judgement:
    """Returns AC, or WA with the first difference between the answer and the output."""
    if answer == output:
        return ACCEPTED
    if comparison.mode != "tokens":
        difference = _DIFFERENCES[comparison.mode](answer, output, comparison)
        return Judgement(Verdict.WA, message=difference) if difference else ACCEPTED
    if comparison.case_sensitive:
        index = _first_difference(answer, output, comparison)
    else:
        index = _first_difference(answer.lower(), output.lower(), comparison)
    if index is None:
        return ACCEPTED
    return Judgement(Verdict.WA, message=_describe(answer, output, index, comparison))


@lru_cache(maxsize=256)
def with_flags(comparison: Comparison, flags: tuple[str, ...]) -> Comparison:
    """Apply the default validator's command line. Of two values for one tolerance, the later counts."""
    words = iter(flags)
    for flag in words:
        if flag in _SWITCH_FLAGS:
            comparison = replace(comparison, **{_SWITCH_FLAGS[flag]: True})  # type: ignore[arg-type]
        elif flag in _TOLERANCE_FLAGS:
            word = next(words, "")
            tolerance = parse_number(word.encode(errors="replace"))
            if tolerance is None or tolerance < 0:
                raise JudgeError(f"{flag} must be followed by a number that is not negative, not {word!r}")
            comparison = replace(comparison, **dict.fromkeys(_TOLERANCE_FLAGS[flag], tolerance))  # type: ignore[arg-type]
        else:
            known = ", ".join([*_SWITCH_FLAGS, *_TOLERANCE_FLAGS])
            raise JudgeError(f"the default output validator has no flag {flag!r}; it knows {known}")
    return comparison


def parse_number(token: bytes) -> float | None:
    """A finite decimal number, with or without an exponent."""
    if not _NUMBER.fullmatch(token):
        return None
    number = float(token)
    return number if math.isfinite(number) else None


def _line_difference(answer: bytes, output: bytes, comparison: Comparison) -> str | None:
    """Compares line by line, less the blanks that end a line and the blank lines that end the output."""
    expected, actual = (map(bytes.rstrip, io.BytesIO(data.rstrip())) for data in (answer, output))
    return _first_wrong_line(expected, actual, comparison)


def _exact_difference(answer: bytes, output: bytes, comparison: Comparison) -> str | None:
    """Compares every character but the last line break, which reading an answer file adds. CR LF is a line break."""
    expected, actual = (data.replace(b"\r\n", b"\n").removesuffix(b"\n") for data in (answer, output))
    return _first_wrong_line(
        expected.split(b"\n") if expected else (), actual.split(b"\n") if actual else (), comparison
    )


def _first_wrong_line(expected: Iterable[bytes], actual: Iterable[bytes], comparison: Comparison) -> str | None:
    by_tokens = replace(comparison, mode="tokens", space_sensitive=True)
    for number, (wanted, given) in enumerate(zip_longest(expected, actual), 1):
        if wanted == given:
            continue
        if given is None:
            return f"expected {_quote(wanted)}, but the output {'ends' if number > 1 else 'is empty'}"
        if wanted is None:
            return f"line {number}: expected the end of the output, got {_quote(given)}"
        if compare(wanted, given, by_tokens).verdict is not Verdict.AC:
            skip = _common_start(wanted, given)
            return f"line {number}: expected {_quote(wanted, skip)}, got {_quote(given, skip)}"
    return None


def _number_difference(answer: bytes, output: bytes, comparison: Comparison) -> str | None:
    """Compares the numbers alone. An answer without any is compared by its words, or else every output would pass."""
    answer, output = (_COLOUR.sub(b"", data).replace("\N{MINUS SIGN}".encode(), b"-") for data in (answer, output))
    if not _NUMBER_IN_TEXT.search(answer):
        words = (_WORD.findall(data.decode(errors="replace").casefold()) for data in (answer, output))
        expected, actual = (" ".join(each).encode() for each in words)
        if not expected:  # Such as a drawing in stars.
            expected, actual = answer, output
        return compare(expected, actual, Comparison()).message or None
    difference = _first_wrong_number(answer, output, comparison)
    if difference and b"," in answer + output:  # 100,200 may as well be a list of two.
        listed = (data.replace(b",", b" ") for data in (answer, output))
        return difference if _first_wrong_number(next(listed), next(listed), comparison) else None
    return difference


def _first_wrong_number(answer: bytes, output: bytes, comparison: Comparison) -> str | None:
    for count, (wanted, given) in enumerate(zip_longest(*map(_NUMBER_IN_TEXT.finditer, (answer, output)))):
        if given is None:
            return f"expected the number {_quote(wanted[0])}, but the output has {'no more' if count else 'none'}"
        if wanted and (wanted[0] == given[0] or _same_number(_plain(wanted), _plain(given), comparison)):
            continue
        line = output.count(b"\n", 0, given.start()) + 1
        expected = _quote(wanted[0]) if wanted else "no more numbers"
        return f"line {line}, number {count + 1}: expected {expected}, got {_quote(given[0])}"
    return None


def _plain(number: re.Match[bytes]) -> bytes:
    return (b"-" if number["sign"] else b"") + number["digits"].replace(b",", b"") + (number["exponent"] or b"")


def _same_number(wanted: bytes, given: bytes, comparison: Comparison) -> bool:
    return Decimal(wanted.decode()) == Decimal(given.decode()) or within_tolerance(wanted, given, comparison)


_DIFFERENCES = {"lines": _line_difference, "exact": _exact_difference, "numbers": _number_difference}


def _stretches(data: bytes, with_spaces: bool) -> Iterator[tuple[int, list[bytes]]]:
    """Yields an output in stretches: each one's offset, and its tokens, with `with_spaces` also its whitespace."""
    start = 0
    while start < len(data):
        cut = _BEFORE_TOKEN.search(data, start + _STRETCH)
        end = cut.end() if cut else len(data)
        pieces = _TOKEN_OR_SPACE.findall(data, start, end) if with_spaces else data[start:end].split()
        if pieces:
            yield start, pieces
        start = end


def _first_difference(answer: bytes, output: bytes, comparison: Comparison) -> int | None:
    """The index of the first piece that is wrong, missing or one too many."""
    if len(answer) + len(output) < _STRETCH and not comparison.space_sensitive and answer.split() == output.split():
        return None
    answers, outputs = _stretches(answer, comparison.space_sensitive), _stretches(output, comparison.space_sensitive)
    expected: list[bytes] = []
    actual: list[bytes] = []
    passed = 0
    while True:
        expected = expected or next(answers, (0, []))[1]
        actual = actual or next(outputs, (0, []))[1]
        count = min(len(expected), len(actual))
        if count == 0:
            return passed if expected or actual else None
        if expected[:count] != actual[:count]:
            for index, (wanted, given) in enumerate(zip(expected, actual, strict=False)):
                if wanted != given and not within_tolerance(wanted, given, comparison):
                    return passed + index
        expected, actual, passed = expected[count:], actual[count:], passed + count


def within_tolerance(wanted: bytes, given: bytes, comparison: Comparison) -> bool:
    """Whether both are numbers, and differ by no more than either of the tolerances."""
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    if absolute is None and relative is None:
        return False
    right, offered = parse_number(wanted), parse_number(given)
    if right is None or offered is None:
        return False
    excess = abs(offered - right) - max(absolute or 0, (relative or 0) * abs(right))
    if not 0 < excess <= 8 * math.ulp(max(abs(right), abs(offered))):
        return excess <= 0
    # So near the edge, binary rounding may be all of the excess: 0.100001 - 0.1 is a little over 1e-6.
    with localcontext(Context(prec=1000, traps=[])) as context:
        exact, other = context.create_decimal(wanted.decode()), context.create_decimal(given.decode())
        return abs(other - exact) <= max(Decimal(repr(absolute or 0)), Decimal(repr(relative or 0)) * abs(exact))


def _locate(data: bytes, index: int, with_spaces: bool) -> re.Match[bytes] | None:
    for start, pieces in _stretches(data, with_spaces):
        if index < len(pieces):
            return next(islice((_TOKEN_OR_SPACE if with_spaces else _TOKEN).finditer(data, start), index, None))
        index -= len(pieces)
    return None


def _describe(answer: bytes, output: bytes, index: int, comparison: Comparison) -> str:
    wanted_at, given_at = (_locate(data, index, comparison.space_sensitive) for data in (answer, output))
    wanted, given = (match[0] if match else b"" for match in (wanted_at, given_at))
    skip = _common_start(wanted, given)
    if given_at is None:
        return f"expected {_quote(wanted)}, but the output {'ends' if index else 'is empty'}"
    line = output.count(b"\n", 0, given_at.start()) + 1
    place = f"line {line}" if comparison.space_sensitive else f"line {line}, token {index + 1}"
    if wanted_at is None:
        return f"{place}: expected the end of the output, got {_quote(given)}"
    return f"{place}: expected {_quote(wanted, skip)}, got {_quote(given, skip)}"


def _common_start(wanted: bytes, given: bytes) -> int:
    """How much of two long tokens to leave out, so that their difference shows."""
    same = next((at for at, (a, b) in enumerate(zip(wanted, given, strict=False)) if a != b), None)
    same = min(len(wanted), len(given)) if same is None else same
    return same - _SHOWN // 2 if same >= _SHOWN else 0


def _quote(token: bytes, skip: int = 0) -> str:
    whole = len(token) <= skip + _SHOWN
    # Unless it is final, the decoder leaves out a character that the cut has split.
    shown, _ = codecs.utf_8_decode(token[skip : skip + _SHOWN], "backslashreplace", whole)
    return f'"{"..." if skip else ""}{printable(shown, one_line=True)}{"" if whole else "..."}"'
