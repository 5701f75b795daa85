"""Smaller versions of an input whose format is unknown: fewer lines, fewer items in a line, smaller numbers.

Most formats give a count and then that many things, so each cut also comes with a likely count lowered to match.
These are guesses, and the problem's validator throws out the wrong ones. Every cut is shorter than the text or
has a smaller number, so cutting ends.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

Rows = list[list[str]]
Place = tuple[int, int]

_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,999})")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_MOST_COUNTS_IN_A_LINE = 4
_MOST_LINES_AN_ITEM = 3


def cuts(text: str) -> Iterator[str]:
    """Yields smaller versions of a text, those that remove the most first."""
    rows = [line.split(" ") for line in text.removesuffix("\n").split("\n")]
    for cut in (_without_blocks, _without_lines, _without_items, _without_letters, _with_smaller_numbers):
        for smaller in cut(rows):
            yield "".join(" ".join(row) + "\n" for row in smaller)


def spans(length: int) -> Iterator[tuple[int, int]]:
    """The whole, its halves, their halves and so on down to single items, as (start, stop)."""
    size = length
    while size:
        for stop in range(length, 0, -size):
            yield max(0, stop - size), stop
        size = (size + 1) // 2 if size > 1 else 0


def _without_blocks(rows: Rows) -> Iterator[Rows]:
    """Yields the text without some of its tests.

    The first line must count the tests, and each must start with a line shaped like the second.
    """
    if len(rows) < 3 or len(rows[0]) != 1 or not (count := _count(rows[0][0])):
        return
    starts = [number for number in range(1, len(rows)) if len(rows[number]) == len(rows[1])]
    if len(starts) == count:
        edges = [*starts, len(rows)]
        for first, last in spans(count):
            yield _lowered(rows[: edges[first]] + rows[edges[last] :], [(0, 0)], last - first)
    else:
        for start, stop in pairwise([*starts, len(rows)]):
            yield _lowered(rows[:start] + rows[stop:], [(0, 0)], 1)


def _without_lines(rows: Rows) -> Iterator[Rows]:
    for start, stop in _line_spans(rows):
        rest, size = rows[:start] + rows[stop:], stop - start
        for place in _counts_above(rows, start):
            for lines_an_item in range(1, _MOST_LINES_AN_ITEM + 1):
                if size % lines_an_item == 0 and size // lines_an_item <= _count_at(rows, place):
                    yield _lowered(rest, [place], size // lines_an_item)
        yield rest


def _line_spans(rows: Rows) -> Iterator[tuple[int, int]]:
    """Returns the ranges of lines to try removing, the longest first."""
    edges = [0, *(n for n in range(1, len(rows)) if n == 1 or len(rows[n]) != len(rows[n - 1])), len(rows)]
    found = [(first + start, first + stop) for first, last in pairwise(edges) for start, stop in spans(last - first)]
    found += [(1 + start, 1 + stop) for start, stop in spans(len(rows) - 1)]
    found += [(n, n + size) for size in range(2, _MOST_LINES_AN_ITEM + 1) for n in range(len(rows) - size + 1)]
    return iter(sorted(dict.fromkeys(found), key=lambda span: span[0] - span[1]))


def _without_items(rows: Rows) -> Iterator[Rows]:
    widths = set()
    for number, row in enumerate(rows):
        alike = [] if len(row) in widths else [n for n in range(number, len(rows)) if len(rows[n]) == len(row)]
        widths.add(len(row))
        counts = [place for place in _counts_above(rows, number) if _count_at(rows, place) - len(row) in (-1, 0, 1)]
        for start, stop in spans(len(row)) if len(row) > 1 or counts else ():
            for lines in ([number], alike) if len(alike) > 1 else ([number],):
                rest = _edited(rows, {n: rows[n][:start] + rows[n][stop:] for n in lines})
                yield from _recounted(rest, counts, lines, start, stop)
                if start and _count(row[0]) == len(row) - 1:
                    yield _lowered(rest, [(n, 0) for n in lines], stop - start)


def _without_letters(rows: Rows) -> Iterator[Rows]:
    """Yields the text with letters removed from a string, or columns from a grid.

    Digits count as letters where a count gives their length.
    """
    lengths = set()
    for number, row in enumerate(rows):
        for position, word in enumerate(row):
            counts = [place for place in _counts_above(rows, number) if _count_at(rows, place) == len(word)]
            if len(word) < 2 or (_is_number(word) and not counts and len(row) > 1):
                continue
            alike = [n for n in range(number, len(rows)) if [len(word)] == list(map(len, rows[n]))]
            together = len(alike) > 1 and len(word) not in lengths
            lengths.add(len(word))
            for start, stop in spans(len(word)):
                if together:
                    rest = _edited(rows, {n: [rows[n][0][:start] + rows[n][0][stop:]] for n in alike})
                    yield from _recounted(rest, counts, alike, start, stop)
                rest = _replaced(rows, {(number, position): word[:start] + word[stop:]})
                yield from _recounted(rest, counts, [number], start, stop)


def _recounted(rows: Rows, counts: Sequence[Place], lines: Sequence[int], start: int, stop: int) -> Iterator[Rows]:
    """Yields `rows` with each count lowered that may have counted the removed columns, and then unchanged.

    A square table loses the same rows too.
    """
    for place in counts:
        if _count_at(rows, place) >= stop - start:
            yield _lowered(rows, [place], stop - start)
            if len(lines) == _count_at(rows, place) > 1:
                lost = set(lines[start:stop])
                yield _lowered([row for n, row in enumerate(rows) if n not in lost], [place], stop - start)
    yield rows


def _with_smaller_numbers(rows: Rows) -> Iterator[Rows]:
    places: dict[str, list[Place]] = {}
    for number, row in enumerate(rows):
        for position, word in enumerate(row):
            if _is_number(word):
                places.setdefault(word, []).append((number, position))
    for word, alike in places.items():
        # Equal numbers often matter by being equal, so they first move together.
        for group in ([alike] if len(alike) > 1 else []) + [[place] for place in alike]:
            for smaller in _smaller_numbers(word):
                yield _replaced(rows, dict.fromkeys(group, smaller))


def _smaller_numbers(word: str) -> Iterator[str]:
    if word.startswith("-"):
        yield word[1:]
    if "." in word:
        yield word.partition(".")[0]
        yield word[:-1].removesuffix(".")
        return
    sign, value = "-" * word.startswith("-"), abs(int(word))
    steps = (value - (value >> shift) for shift in range(1, value.bit_length()))
    for smaller in dict.fromkeys((0, 1, 2, *(10**power for power in range(1, len(word))), *steps)):
        if smaller < value:
            yield f"{sign}{smaller}" if smaller else "0"


def _counts_above(rows: Rows, line: int) -> list[Place]:
    """Numbers that may count what starts at `line`: those of the first two lines and of the nearest headings."""
    run = max(0, line - 1)
    while run and len(rows[run - 1]) == len(rows[line - 1]):
        run -= 1
    headings = dict.fromkeys(n for n in (line - 1, run - 1, run, 0, 1) if 0 <= n < line)
    places = [(n, i) for n in headings if len(rows[n]) <= _MOST_COUNTS_IN_A_LINE for i in range(len(rows[n]))]
    return [place for place in places if _count_at(rows, place)]


def _is_number(word: str) -> bool:
    return bool(_INTEGER.fullmatch(word) or _DECIMAL.fullmatch(word))


def _count(word: str) -> int:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 10 else 0


def _count_at(rows: Rows, place: Place) -> int:
    return _count(rows[place[0]][place[1]])


def _lowered(rows: Rows, places: Sequence[Place], amount: int) -> Rows:
    return _replaced(rows, {place: str(max(0, _count_at(rows, place) - amount)) for place in places})


def _replaced(rows: Rows, words: dict[Place, str]) -> Rows:
    copies = {number: rows[number].copy() for number in {number for number, _ in words}}
    for (number, position), word in words.items():
        copies[number][position] = word
    return _edited(rows, copies)


def _edited(rows: Rows, changed: dict[int, list[str]]) -> Rows:
    return [changed.get(number, row) for number, row in enumerate(rows)]
