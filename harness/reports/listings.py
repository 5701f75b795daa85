"""Students' source for the class page, coloured by Pygments, within bounds of size and time."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from harness.programs.program import Program
from harness.reports import wording
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.store import Store, Unsaved

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MOST_FILES = 8
LONGEST_FILE = 30_000
ALL_SOURCE = 6 * MIB
_CPU_SECONDS = 8.0
_CPU_SECONDS_A_FILE = 0.5
_CACHE_FORMAT = 1
_CLASSES = (
    ("Token.Comment.Preproc", "p"),
    ("Token.Comment", "c"),
    ("Token.Keyword", "k"),
    ("Token.Operator.Word", "k"),
    ("Token.Literal.String", "s"),
    ("Token.Literal.Number", "n"),
    ("Token.Name.Function", "f"),
    ("Token.Name.Class", "f"),
)


@dataclass(frozen=True, slots=True)
class Listing:
    """One source file as HTML."""

    path: str
    lines: int
    html: Markup


class Listings:
    """The source listings of one page. They are cached, as Pygments takes longer than all the rest of a rerun."""

    def __init__(self, store: Store) -> None:
        self._room = ALL_SOURCE
        self._seconds_left = _CPU_SECONDS
        self._store = store

    def of(self, program: Program | None) -> list[Listing] | None:
        """Returns a program's files, the main one first, or None when the page has no room left."""
        if program is None or program.language == "executable":
            return []
        if self._room <= 0:
            return None
        files = sorted(program.files, key=lambda file: file[0] != program.entry)[:MOST_FILES]
        return [self._listing(path, blob, program.language) for path, blob in files]

    def _listing(self, path: str, blob: Blob, language: str) -> Listing:
        text = wording.visible(wording.clipped(blob.text(), lines=1000, characters=LONGEST_FILE))
        self._room -= len(text)
        return Listing(path, text.count("\n") + 1, self._coloured(text, language))

    def _coloured(self, text: str, language: str) -> Markup:
        table = self._store.table(str, "listing", _CACHE_FORMAT, language, text)
        return Markup(table.recall_or_compute(lambda: self._colour(text, language)))

    def _colour(self, text: str, language: str) -> str | Unsaved[str]:
        if self._seconds_left <= 0:
            return Unsaved(escape(text))
        lexer = _lexer(language)
        started = time.process_time()
        html = _marked_up(_classified(lexer, text, started + _CPU_SECONDS_A_FILE))
        self._seconds_left -= time.process_time() - started
        return html


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


def _classified(lexer: "Lexer", text: str, deadline: float) -> Iterator[tuple[str, str]]:
    """Yields each piece of text with its CSS class. Lexing can be quadratic, so the rest is plain past the deadline."""
    done = 0
    for count, (kind, piece) in enumerate(lexer.get_tokens(text)):
        if count % 16 == 0 and time.process_time() > deadline:
            break
        yield _class_of(kind), text[done : done + len(piece)]
        done += len(piece)
    yield "", text[done:]


@cache
def _class_of(kind: object) -> str:
    return next((name for prefix, name in _CLASSES if str(kind).startswith(prefix)), "")


def _marked_up(pieces: Iterable[tuple[str, str]]) -> str:
    parts = []
    for name, run in groupby(pieces, key=lambda piece: piece[0]):
        text = escape("".join(piece for _, piece in run))
        parts.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(parts)
