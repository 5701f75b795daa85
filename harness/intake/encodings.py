"""Guessing a legacy encoding from a few words: a name, or a comment or two.

Statistical detectors need paragraphs. Here each candidate is scored by how ordinary the letters that it yields are.
"""

import re
import unicodedata
from collections.abc import Callable

_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_SAMPLE = 400
# Letters of two bytes in UTF-8 that names really use. The rest of that range is mostly GBK misread.
_USUAL_LETTERS = re.compile(r"[\xa0-\u017fƠơƯưȘ-țΆ-ώЀ-џҐґҚқҒғҢңҮүҰұӘәӨөԱ-ևא-ת\u0621-\u06cc\u0800-\U0010ffff]+")

TITLES = {
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp932": "Shift JIS",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "latin-1": "Latin-1",
}


def source_encoding(data: bytes) -> str:
    """For text that is not UTF-8."""
    return _likeliest(data, ("gb18030", "cp950", "cp932", "cp1252", "cp1251")) or "latin-1"


def name_encoding(names: list[bytes]) -> str:
    """One encoding for all the names of a zip that declares none."""
    data = b"\n".join(names)
    try:
        text = unicodedata.normalize("NFC", data.decode())
    except UnicodeError:
        return _likeliest(data, ("gb18030", "cp950", "cp932", "cp850", "cp866")) or "cp437"
    # The GBK bytes of some Chinese names are valid UTF-8 too.
    if not all(map(_is_a_word, _FOREIGN.findall(text))) and _score(data, "gb18030") >= 0.6:
        return "gb18030"
    return "utf-8"


def _is_a_word(letters: str) -> bool:
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in letters if letter.isalpha() and letter < "\u0800"}
    return len(scripts) <= 1 and bool(_USUAL_LETTERS.fullmatch(letters))


def _likeliest(data: bytes, candidates: tuple[str, ...]) -> str | None:
    scores = {encoding: _score(data, encoding) for encoding in candidates}
    best = max(candidates, key=scores.__getitem__)
    return best if scores[best] >= 0 else None


def _score(data: bytes, encoding: str) -> float:
    """From 0 to 1, or -1 if the data cannot be in that encoding."""
    try:
        text = data.decode(encoding)
    except UnicodeError:
        return -1
    scores: list[float] = []
    for run in _FOREIGN.finditer(text):
        neighbours = text[max(run.start() - 1, 0) : run.start()] + text[run.end() : run.end() + 1]
        scores += _SCORERS[encoding](run[0][:_SAMPLE], any(map(str.isalpha, neighbours)))
        if len(scores) >= _SAMPLE:
            break
    return sum(scores) / max(len(scores), 1)


def _by_code(encoding: str, *ranges: tuple[int, int, float]) -> Callable[[str, bool], list[float]]:
    """Each of these encodings keeps its common characters together."""

    def score(letters: str, in_word: bool) -> list[float]:
        scores = []
        for letter in letters:
            code = int.from_bytes(letter.encode(encoding, "replace"))
            extension = encoding == "gb18030" and code & 0xFF < 0xA1
            rare = 0.4 if "\u4e00" <= letter <= "\u9fff" else 0
            scores.append(next((value for low, high, value in ranges if low <= code <= high and not extension), rare))
        return scores

    return score


def _latin(letters: str, in_word: bool) -> list[float]:
    """Accented letters stand in words of plain ones, seldom two together."""
    return [
        (0.9 if len(letters) == 1 else 0.5)
        if letter in "\xa0‘’“”–—" or (in_word and letter.isalpha() and len(letters) <= 2)
        else 0
        for letter in letters
    ]


def _cyrillic(letters: str, in_word: bool) -> list[float]:
    return [0.85 if not in_word and letters.isalpha() and letters[1:].islower() else 0] * len(letters)


_SCORERS = {
    "gb18030": _by_code(
        "gb18030", (0xA1A1, 0xA1BF, 1), (0xA3A1, 0xA3FE, 1), (0xB0A1, 0xD7F9, 1), (0xD8A1, 0xF7FE, 0.6)
    ),
    "cp950": _by_code("cp950", (0xA140, 0xA1AC, 0.95), (0xA440, 0xC67E, 0.95)),
    "cp932": _by_code("cp932", (0x8140, 0x8396, 0.95), (0x889F, 0x9872, 0.8)),
    "cp1252": _latin,
    "cp850": _latin,
    "cp1251": _cyrillic,
    "cp866": _cyrillic,
}
