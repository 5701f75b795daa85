"""Undoing what editors and web pages did to a source file. The code itself is never changed."""

import re
from contextlib import suppress

from harness.errors import InputError
from harness.programs.lexing import code_only, rewrite
from harness.support.text import ENCODING_TITLES, SOURCE_ENCODINGS, encoding_of, unwrap

ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
_INVISIBLE = "\u200b\u2060\ufeff"
_ODD = re.compile(f"[{ODD_SPACES}{_INVISIBLE}]")
_PYTHON_CODING = re.compile(rb"\A((?:[ \t]*(?:#[^\n]*)?\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)")
_OTHER_FORMATS = (
    (b"%PDF", "a PDF document"),
    (b"PK\x03\x04", "a zip or an office document"),
    (b"\xd0\xcf\x11\xe0", "an office document"),
    (b"{\\rtf", "a rich text document"),
    (b"\x7fELF", "a compiled program"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
)


def repair(name: str, language: str, data: bytes) -> tuple[str, list[str]]:
    """Returns the clean text and a note on each repair. Raises InputError if it is not text at all."""
    for mark, kind in _OTHER_FORMATS:
        if data.startswith(mark):
            raise InputError(f"{name} is {kind}, not source code")
    unwrapped = unwrap(data)
    data, changes = unwrapped.data.rstrip(b"\x1a\0"), list(unwrapped.changes)
    if data != unwrapped.data:
        changes.append("padding at the end")
    if data.count(0) * 100 > len(data):
        raise InputError(f"{name} is a binary file, not source code")
    text, encoding = _decode_python(data, unwrapped.was_unicode) if language == "python" else _decode(data)
    if encoding:
        changes.insert(0, f"{ENCODING_TITLES.get(encoding, encoding)} encoding")
    spaced = _plain_spaces(language, text)
    if spaced != text:
        changes.append("non-breaking spaces" if "\xa0" in text else "wide or invisible spaces")
    return spaced, [f"{name}: repaired {change}" for change in changes]


def _decode(data: bytes) -> tuple[str, str | None]:
    """Returns the text, and its encoding unless that is UTF-8."""
    encoding = encoding_of(data, SOURCE_ENCODINGS)
    return data.decode(encoding, errors="replace"), None if encoding == "utf-8" else encoding


def _decode_python(data: bytes, was_unicode: bool) -> tuple[str, str | None]:
    """Decodes by the `coding:` line if the bytes fit it, and rewrites that line to say UTF-8."""
    declaration = _PYTHON_CODING.match(data)
    if not declaration or declaration[2].lower() in (b"utf-8", b"utf8"):
        return _decode(data)
    declared = declaration[2].decode()
    copy = declaration[1] + b"utf-8" + data[declaration.end() :]
    with suppress(LookupError, ValueError):
        if not was_unicode:
            text = copy.decode(declared)
            text.encode()  # Some codecs yield lone surrogates.
            return text, None if data.isascii() else declared
    text, encoding = _decode(copy)
    return text, encoding or "a wrongly declared"


def _plain_spaces(language: str, text: str) -> str:
    """Replaces odd spaces in code. Literals are data, so they change only if a web page replaced every space."""
    if not _ODD.search(text):
        return text
    code = code_only(language, text)
    if not _ODD.search(code):
        return text
    odd_gaps, plain_gaps = (len(re.findall(rf"\S{space}\S", code)) for space in ("\xa0", " "))
    if odd_gaps > plain_gaps * 4:
        return _to_plain(text)
    return rewrite(language, text, code=_to_plain)


def _to_plain(text: str) -> str:
    for character in set(_ODD.findall(text)):
        text = text.replace(character, " " if character in ODD_SPACES else "")
    return text
