"""Text as people really save it, and text made safe to show."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CTRL_Z = re.compile(rb"\x1a+\Z|(?<=\n)\x1a+\n+\Z")
# The second byte of a GBK, Big5 or Shift JIS character may be an ASCII letter, digit or sign.
_NON_ASCII_WORD = re.compile(rb"(?: ?[A-Za-z]{1,20})?(?:[\x80-\xff][0-9\x40-\x7e\x80-\xff]?)+[A-Za-z]*")

ENCODING_TITLES = {
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift JIS",
    "cp949": "CP949",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "mac-roman": "Mac Roman",
}
_EAST_ASIAN = ("gb18030", "big5hkscs", "cp932", "cp949")
SOURCE_ENCODINGS = ("cp1252", "cp1251", *_EAST_ASIAN)
SHEET_ENCODINGS = (*SOURCE_ENCODINGS, "mac-roman")
FILE_NAME_ENCODINGS = ("cp850", "cp866", *_EAST_ASIAN)


@dataclass(frozen=True, slots=True)
class Tidied:
    """A file's content after repairs, and what was repaired."""

    data: bytes
    changes: tuple[str, ...]
    """What was wrong with the original, each as a noun phrase such as "CRLF line ends"."""
    was_unicode: bool = False
    """A byte order mark, or UTF-16, showed its encoding."""


def encoding_of(data: bytes, candidates: Sequence[str]) -> str:
    """Returns "utf-8" for valid UTF-8, and otherwise the likeliest of the candidates. Not for case data."""
    with suppress(UnicodeError):
        data.decode()
        return "utf-8"
    import chardet

    # Given the whole of a program or a path, the detector would judge by its English words.
    words = b"".join(dict.fromkeys(_NON_ASCII_WORD.findall(b" " + data.replace(b"\n", b" ").replace(b"/", b" "))))
    found = chardet.detect(words, include_encodings=candidates, no_match_encoding=candidates[0], compat_names=False)
    return found["encoding"] or candidates[0]


def unwrap(data: bytes) -> Tidied:
    """Undoes what an editor added on saving: UTF-16, a byte order mark, CR line ends, a final Ctrl-Z."""
    changes = []
    if encoding := _wide_encoding(data):
        with suppress(UnicodeError):
            data = data.decode(encoding).encode()
            changes.append(f"{encoding[:6].upper()} encoding")
    if data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
        changes.append("a byte order mark")
    was_unicode = bool(changes)
    if b"\r" in data:
        changes.append("CRLF line ends" if b"\r\n" in data else "CR line ends")
        data = re.sub(rb"(?<!\r)\r++\n|\r", b"\n", data)
    if end := _CTRL_Z.search(data, max(len(data) - 256, 0)):
        data = data[: end.start()]
        changes.append("an end-of-file mark")
    return Tidied(data, tuple(changes), was_unicode)


def _wide_encoding(data: bytes) -> str | None:
    """Returns UTF-16 or UTF-32 by the byte order mark, or UTF-16 where every other byte is zero."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # A fixed rule, since case data must never be guessed at: the detector misses short cases and accepts binary ones.
    even, odd = data[0:512:2], data[1:512:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros and zeros.count(0) * 2 > len(zeros) and 0 not in others:
            return encoding
    return None


def tidy_case(data: bytes, *, keep_spacing: bool = False) -> Tidied:
    """The clean form of a case file. `keep_spacing` is for problems where blanks may be data."""
    unwrapped = unwrap(data)
    data, changes = unwrapped.data, list(unwrapped.changes)
    if data and not data.endswith(b"\n"):
        data += b"\n"
        changes.append("no final newline")
    for pattern, replacement, change in () if keep_spacing else _SPACING_REPAIRS:
        data, count = pattern.subn(replacement, data)
        if count:
            changes.append(change)
    return Tidied(data, tuple(changes))


_SPACING_REPAIRS = (
    (re.compile(rb"\xc2\xa0|\xe3\x80\x80"), b" ", "non-breaking or wide spaces"),
    (re.compile(rb"\t"), b" ", "tabs"),
    (re.compile(rb"  +"), b" ", "repeated blanks"),
    (re.compile(rb" \n"), b"\n", "trailing blanks"),
    (re.compile(rb"(?m)^ "), b"", "leading blanks"),
    (re.compile(rb"\A\n+|(?<=\n)\n+"), b"", "blank lines"),
)


def printable(text: str, *, one_line: bool = False) -> str:
    """Spell out control and direction characters, so that users' text cannot drive a terminal."""
    kept = "" if one_line else "\n\t"
    return "".join(
        ascii(character)[1:-1]
        if character not in kept and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        else character
        for character in text
    )


def excerpt(content: bytes | str, limit: int = 2000) -> str:
    """The start of something that may be huge or not UTF-8, ending in "..." when it was cut."""
    if not content:
        return ""
    start = content[:limit]
    text = (start.encode(errors="replace") if isinstance(start, str) else start).decode(errors="replace")
    return text + "..." if len(content) > limit else text


def as_text(data: bytes) -> str:
    """Decodes UTF-8 so that `as_bytes` gives back the same bytes, even invalid ones."""
    return data.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Returns the end of a message about an unknown name: the closest choice, or all of them."""
    names = list(choices)
    close = difflib.get_close_matches(word, names, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {excerpt(', '.join(names), 400)}"


def natural_order(name: str) -> list[tuple[str, int]]:
    """A sort key that puts 2 before 10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"([^0-9]*)([0-9]*)", name)]


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def fill_in(template: str, values: Mapping[str, object]) -> str:
    """Replace each `{name}` that has a value, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), template)
