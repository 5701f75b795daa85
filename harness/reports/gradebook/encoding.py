"""Which code page a spreadsheet saved a roster in.

A few names are too little text for statistics alone, which often take them for another script. The shape of the
non-ASCII words settles the common cases first.
"""

import re

_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_LATIN = ("cp1252", "mac_roman", "cp1250")
_OTHERS = ["gb18030", "cp950", "cp932", "cp949", "cp1251", "cp1253", "cp1255", "cp1256"]
_SAMPLED_WORDS = 2000


def guess_encoding(data: bytes) -> str | None:
    words = [word for word in _WORD.findall(data) if not word.isascii()][:_SAMPLED_WORDS]
    letters = b"".join(words)
    if sum(byte >= 0x80 for byte in letters) < 0.45 * len(letters):
        usable = [encoding for encoding in _LATIN if _decodes(data, encoding)]
        return min(usable, key=lambda encoding: _oddities(b" ".join(words).decode(encoding)))
    if _decodes(data, "gb18030") and _is_everyday_chinese(letters):
        return "gb18030"
    import charset_normalizer

    usable = [encoding for encoding in _OTHERS if _decodes(data, encoding)]
    best = charset_normalizer.from_bytes(b" ".join(words), cp_isolation=usable).best() if usable else None
    return best.encoding if best else None


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _oddities(words: str) -> int:
    """What a wrong Latin code page leaves in names: symbols, and accented capitals inside a word."""
    return sum(
        not character.isascii()
        and character not in "\u00a0’–—“”"
        and (not character.isalpha() or (character.isupper() and before.islower()))
        for before, character in zip(f" {words}", words, strict=False)
    )


def _is_everyday_chinese(letters: bytes) -> bool:
    """Mostly GB2312's commonest characters. Korean shares those codes, but only up to a first byte of 0xC8."""
    pairs = re.findall(rb"[\x81-\xfe].", letters, re.DOTALL)
    common = [pair for pair in pairs if 0xB0 <= pair[0] <= 0xD7 and pair[1] >= 0xA1]
    korean = len(common) >= 15 and all(pair[0] <= 0xC8 for pair in common)
    return len(common) >= 0.5 * len(pairs) and not korean
