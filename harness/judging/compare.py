"""Comparing an output with its answer: by tokens, as the Kattis default validator does, or by lines, bytes or numbers.

Of a long output, the start that plainly agrees is passed over first. It is called `passed` here, and is looked at again
only to number the place of a difference. The rest is cut into tokens a stretch at a time, so memory does not grow with
the number of tokens.
"""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from functools import lru_cache, partial
from itertools import islice, zip_longest
from typing import NamedTuple

from harness.errors import JudgeError
from harness.judging.long_outputs import (
    STRETCH,
    agreeing_lines,
    common_length,
    count_tokens,
    identical_tokens,
    stretches_of_words,
    text_end,
    without_spare_blanks,
    without_trailing_blanks,
)
from harness.model.problem import Comparison
from harness.model.verdict import ACCEPTED, Judgement, Verdict
from harness.support.text import count_of, printable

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
_DIGITS_AS_X = bytes(ord("x" if byte in b"0123456789" else " ") for byte in range(256))
_DIGITS_AS_0 = bytes.maketrans(b"123456789E", b"000000000e")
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
    agreed = _agreed(answer, output, comparison)
    passed, answer, output = _split_off(answer, output, agreed, comparison)
    difference = _DIFFERENCES[comparison.mode](answer, output, comparison, passed)
    return Judgement(Verdict.WA, message=difference, agreed=agreed) if difference else ACCEPTED


def matches(answer: bytes, output: bytes, comparison: Comparison) -> bool:
    """Whether `compare` accepts the output. This spares counting the tokens before a difference."""
    if answer == output:
        return True
    passed, answer, output = _split_off(answer, output, _agreed(answer, output, comparison), comparison)
    if comparison.mode == "tokens":
        return _first_difference(answer, output, comparison) is None
    return not _DIFFERENCES[comparison.mode](answer, output, comparison, passed)


def _agreed(answer: bytes, output: bytes, comparison: Comparison) -> tuple[int, int]:
    return agreeing_lines(answer, output, partial(_lines_agree, comparison)) if len(answer) > STRETCH else (0, 0)


def _lines_agree(comparison: Comparison, expected: bytes, actual: bytes) -> bool:
    """Whether each of these lines would be accepted for its counterpart. It may say no where that is slow to tell."""
    mode = comparison.mode
    free_spacing = mode in ("numbers", "line-tokens") or (mode == "tokens" and not comparison.space_sensitive)
    if mode == "line-tokens":
        expected, actual = _with_plain_line_breaks(expected), _with_plain_line_breaks(actual)
        if b"\r" in expected or b"\r" in actual:
            return False  # A lone CR breaks a line in this mode.
    if free_spacing:
        expected, actual = without_spare_blanks(expected), without_spare_blanks(actual)
    elif mode == "lines":
        expected, actual = without_trailing_blanks(expected), without_trailing_blanks(actual)
    elif mode == "exact":
        expected, actual = _with_plain_line_breaks(expected), _with_plain_line_breaks(actual)
    if expected == actual or mode == "numbers":
        return expected == actual
    if not comparison.case_sensitive and expected.lower() == actual.lower():
        return True
    if free_spacing and _tokens_a_line(expected) != _tokens_a_line(actual):
        return False
    return _first_difference(expected, actual, replace(comparison, space_sensitive=not free_spacing)) is None


def _tokens_a_line(lines: bytes) -> list[int]:
    return list(map(len, map(bytes.split, lines.split(b"\n"))))


def _split_off(
    answer: bytes, output: bytes, agreed: tuple[int, int], comparison: Comparison
) -> tuple[bytes, bytes, bytes]:
    """Returns the start of the output that needs no further comparing, and the rest of the answer and the output."""
    in_answer, in_output = agreed
    if len(answer) > STRETCH and comparison.mode in ("tokens", "numbers"):
        # These modes need no whole lines, but the whitespace between two tokens must stay in one piece.
        same = identical_tokens(answer, output, in_answer, in_output)
        in_answer, in_output = text_end(answer, in_answer + same), text_end(output, in_output + same)
    return output[:in_output], answer[in_answer:], output[in_output:]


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


def _token_difference(answer: bytes, output: bytes, comparison: Comparison, passed: bytes) -> str | None:
    difference = _first_difference(answer, output, comparison)
    if difference is None:
        return None
    index, *places = difference
    wanted_at, given_at = (
        _piece_at(data, place, comparison.space_sensitive) for data, place in zip((answer, output), places, strict=True)
    )
    wanted, given = (match[0] if match else b"" for match in (wanted_at, given_at))
    if given_at is None:
        return f"expected {_quote(wanted)}, but the output {'ends' if index or passed else 'is empty'}"
    line = passed.count(b"\n") + output.count(b"\n", 0, given_at.start()) + 1
    place = f"line {line}" if comparison.space_sensitive else f"line {line}, token {count_tokens(passed) + index + 1}"
    if wanted_at is None:
        return f"{place}: expected the end of the output, got {_quote(given)}"
    skip = _common_start(wanted, given)
    return f"{place}: expected {_quote(wanted, skip)}, got {_quote(given, skip)}"


def _line_difference(answer: bytes, output: bytes, comparison: Comparison, passed: bytes) -> str | None:
    """Compares line by line, less the blanks that end a line and the blank lines that end the output."""
    expected, actual = (map(bytes.rstrip, io.BytesIO(data.rstrip())) for data in (answer, output))
    return _first_wrong_line(expected, actual, comparison, passed)


def _line_token_difference(answer: bytes, output: bytes, comparison: Comparison, passed: bytes) -> str | None:
    """Compares tokens, and where lines break between them. Blank lines and other spacing do not count."""
    if difference := _token_difference(answer, output, replace(comparison, space_sensitive=False), passed):
        return difference
    expected = filter(None, _tokens_per_line(answer))
    for index, count in enumerate(_tokens_per_line(output)):
        if count and count != (wanted := next(expected)):
            number = passed.count(b"\n") + passed.count(b"\r") - passed.count(b"\r\n") + index + 1
            return f"line {number}: expected {count_of(wanted, 'token')} on this line, got {count:,}"
    return None


def _tokens_per_line(data: bytes) -> Iterator[int]:
    for line in io.BytesIO(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")):
        yield len(line.split())


def _exact_difference(answer: bytes, output: bytes, comparison: Comparison, passed: bytes) -> str | None:
    """Compares every character but the last line break, which reading an answer file adds. CR LF is a line break."""
    expected, actual = (_lines_of(_with_plain_line_breaks(data)) for data in (answer, output))
    return _first_wrong_line(expected, actual, comparison, passed)


def _with_plain_line_breaks(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def _lines_of(data: bytes) -> Iterable[bytes]:
    return () if data == b"\n" else (line.removesuffix(b"\n") for line in io.BytesIO(data))


def _first_wrong_line(
    expected: Iterable[bytes], actual: Iterable[bytes], comparison: Comparison, passed: bytes
) -> str | None:
    by_tokens = replace(comparison, mode="tokens", space_sensitive=True)
    for index, (wanted, given) in enumerate(zip_longest(expected, actual)):
        if wanted == given:
            continue
        if given is None:
            return f"expected {_quote(wanted)}, but the output {'ends' if index or passed else 'is empty'}"
        if wanted is None or not matches(wanted, given, by_tokens):
            line = passed.count(b"\n") + index + 1
            if wanted is None:
                return f"line {line}: expected the end of the output, got {_quote(given)}"
            skip = _common_start(wanted, given)
            return f"line {line}: expected {_quote(wanted, skip)}, got {_quote(given, skip)}"
    return None


def _number_difference(answer: bytes, output: bytes, comparison: Comparison, passed: bytes) -> str | None:
    """Compares the numbers alone. An answer without any is compared by its words, or else every output would pass."""
    answer, output, passed = map(_without_styling, (answer, output, passed))
    any_passed = bool(_NUMBER_IN_TEXT.search(passed))
    if not (any_passed or _NUMBER_IN_TEXT.search(answer)):
        answer, output = passed + answer, passed + output
        words = (_WORD.findall(data.decode(errors="replace").casefold()) for data in (answer, output))
        expected, actual = (" ".join(each).encode() for each in words)
        if not expected:  # Such as a drawing in stars.
            expected, actual = answer, output
        return compare(expected, actual, Comparison()).message or None
    difference = _first_wrong_number(answer, output, comparison)
    if difference is None:
        return None
    # 100,200 may as well be a list of two.
    has_commas = b"," in answer or b"," in output
    if has_commas and not _first_wrong_number(answer.replace(b",", b" "), output.replace(b",", b" "), comparison):
        return None
    index, wanted, given = difference
    if given is None:
        return (
            f"expected the number {_quote(wanted)}, but the output has {'no more' if index or any_passed else 'none'}"
        )
    line = passed.count(b"\n") + output.count(b"\n", 0, given.start()) + 1
    number = sum(map(_count_numbers, stretches_of_words(passed))) + index + 1
    expected_number = _quote(wanted) if wanted else "no more numbers"
    return f"line {line}, number {number}: expected {expected_number}, got {_quote(given[0])}"


def _without_styling(data: bytes) -> bytes:
    data = _COLOUR.sub(b"", data) if b"\x1b" in data else data
    return data if data.isascii() else data.replace("\N{MINUS SIGN}".encode(), b"-")


def _first_wrong_number(
    answer: bytes, output: bytes, comparison: Comparison
) -> tuple[int, bytes, re.Match[bytes] | None] | None:
    """Returns the index of the first number that is wrong, missing or one too many, and what each side has there."""
    for index, (wanted, given) in enumerate(zip_longest(*map(_NUMBER_IN_TEXT.finditer, (answer, output)))):
        if not (
            wanted and given and (wanted[0] == given[0] or _same_number(_plain(wanted), _plain(given), comparison))
        ):
            return index, wanted[0] if wanted else b"", given
    return None


def _count_numbers(text: bytes) -> int:
    """Where only single decimal points join runs of digits, counting those is ten times as quick as the pattern."""
    runs = text.translate(_DIGITS_AS_X)
    count = runs.count(b" x") + runs.startswith(b"x")
    if not any(joiner in text for joiner in b".,eE"):
        return count
    shape = text.translate(_DIGITS_AS_0)
    if b"0e" in shape or b"0,0" in shape or b".." in shape.translate(None, b"0"):
        return len(_NUMBER_IN_TEXT.findall(text))
    return count - shape.count(b"0.0")


def _plain(number: re.Match[bytes]) -> bytes:
    return (b"-" if number["sign"] else b"") + number["digits"].replace(b",", b"") + (number["exponent"] or b"")


def _same_number(wanted: bytes, given: bytes, comparison: Comparison) -> bool:
    return Decimal(wanted.decode()) == Decimal(given.decode()) or within_tolerance(wanted, given, comparison)


_DIFFERENCES = {
    "line-tokens": _line_token_difference,
    "tokens": _token_difference,
    "lines": _line_difference,
    "exact": _exact_difference,
    "numbers": _number_difference,
}


class _Place(NamedTuple):
    """Where a token or a run of whitespace lies: so many such pieces after an offset."""

    offset: int
    pieces: int


def _stretches(data: bytes, with_spaces: bool) -> Iterator[tuple[int, list[bytes]]]:
    """Yields an output in stretches: each one's offset, and its tokens, with `with_spaces` also its whitespace."""
    start = 0
    while start < len(data):
        cut = _BEFORE_TOKEN.search(data, start + STRETCH)
        end = cut.end() if cut else len(data)
        pieces = _TOKEN_OR_SPACE.findall(data, start, end) if with_spaces else data[start:end].split()
        if pieces:
            yield start, pieces
        start = end


def _first_difference(answer: bytes, output: bytes, comparison: Comparison) -> tuple[int, _Place, _Place] | None:
    """The index of the first piece that is wrong, missing or one too many, and its place in each."""
    if len(answer) + len(output) < STRETCH and not comparison.space_sensitive and answer.split() == output.split():
        return None
    if not comparison.case_sensitive:
        answer, output = answer.lower(), output.lower()
    answers, outputs = _stretches(answer, comparison.space_sensitive), _stretches(output, comparison.space_sensitive)
    expected: list[bytes] = []
    actual: list[bytes] = []
    passed = 0
    while True:
        if not expected:
            (in_answer, expected), before_expected = next(answers, (len(answer), [])), passed
        if not actual:
            (in_output, actual), before_actual = next(outputs, (len(output), [])), passed
        count = min(len(expected), len(actual))
        wrong = _first_wrong_piece(expected[:count], actual[:count], comparison) if count else 0
        if not (expected or actual):
            return None
        if wrong is not None:
            index = passed + wrong
            return index, _Place(in_answer, index - before_expected), _Place(in_output, index - before_actual)
        expected, actual, passed = expected[count:], actual[count:], passed + count


def _first_wrong_piece(expected: list[bytes], actual: list[bytes], comparison: Comparison) -> int | None:
    if expected != actual:
        for index, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
            if wanted != given and not within_tolerance(wanted, given, comparison):
                return index
    return None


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


def _piece_at(data: bytes, place: _Place, with_spaces: bool) -> re.Match[bytes] | None:
    return next(
        islice((_TOKEN_OR_SPACE if with_spaces else _TOKEN).finditer(data, place.offset), place.pieces, None), None
    )


def _common_start(wanted: bytes, given: bytes) -> int:
    """How much of two long tokens to leave out, so that their difference shows."""
    same = common_length(wanted, given)
    return same - _SHOWN // 2 if same >= _SHOWN else 0


def _quote(token: bytes, skip: int = 0) -> str:
    whole = len(token) <= skip + _SHOWN
    # Unless it is final, the decoder leaves out a character that the cut has split.
    shown, _ = codecs.utf_8_decode(token[skip : skip + _SHOWN], "backslashreplace", whole)
    return f'"{"..." if skip else ""}{printable(shown, one_line=True)}{"" if whole else "..."}"'
