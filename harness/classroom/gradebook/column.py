"""Finds the column that the teacher means."""

import difflib
import re
import unicodedata

from harness.classroom.gradebook.layout import CANVAS_ASSIGNMENT, Layout, folded

BLACKBOARD_ITEM = re.compile(r"(.*?)\s*\[[^\[\]\d]*([\d.,]*)[^\[\]]*\]\s*\|\s*\d+", re.DOTALL)
_MOODLE_ITEM = re.compile(r"[^:]+: (.*) \([^()]+\)")
_ABOUT_STUDENTS = {"section", "integrationid", "rootaccount", "lastaccess", "availability"}
_MOST_LISTED = 12


def choose_column(layout: Layout, wanted: str | None, read_only: set[int]) -> int:
    """Raises ValueError when it is not exactly one column that may hold grades."""
    header = layout.header
    if layout.grade is not None and folded(wanted or "grade") in ("grade", folded(header[layout.grade])):
        return layout.grade
    free = _free_columns(layout, read_only)
    choices = [column for column in free if len(_names_of(header[column])) > 1] or free
    listing = _listed([header[column] for column in choices])
    if wanted is None:
        if len(choices) == 1:
            return choices[0]
        raise ValueError(f"say with --column which column to fill; it has {listing}")
    found = _titled(layout, wanted)
    if len(found) > 1:
        titles = [header[column] for column in found]
        advice = "give the whole title" if len(set(titles)) > 1 else "rename all but one"
        raise ValueError(f'"{wanted}" could be {_listed(titles)}; {advice}')
    if not found:
        titles_by_name = {name: header[column] for column in choices for name in _names_of(header[column])}
        close = difflib.get_close_matches(_spaced(wanted), titles_by_name, n=1)
        guess = f' did you mean "{titles_by_name[close[0]]}"?' if close else ""
        raise ValueError(f'no column is called "{wanted}";{guess} {"It" if close else "it"} has {listing}')
    if found[0] not in free:
        raise ValueError(f'the column "{header[found[0]]}" cannot take grades; choose from {listing}')
    return found[0]


def _free_columns(layout: Layout, read_only: set[int]) -> list[int]:
    if layout.grade is not None:
        return [layout.grade]
    header, taken = layout.header, {layout.id, *layout.names, *layout.other_ids, *read_only}
    free = [column for column in range(len(header.cells)) if column not in taken and header[column]]
    return [column for column in free if folded(header[column]) not in _ABOUT_STUDENTS]


def _titled(layout: Layout, wanted: str) -> list[int]:
    titles = dict(enumerate(layout.header.cells))
    exact = [column for column, title in titles.items() if title.strip() == wanted.strip()]
    return exact or [column for column, title in titles.items() if _spaced(wanted) in _names_of(title)]


def _names_of(title: str) -> list[str]:
    """The whole title, and the assignment's name without what its system adds."""
    title = _spaced(title)
    matches = (pattern.fullmatch(title) for pattern in (CANVAS_ASSIGNMENT, BLACKBOARD_ITEM, _MOODLE_ITEM))
    return [title, *(found[1] for found in matches if found)]


def _spaced(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title[:300]).casefold().split())


def _listed(titles: list[str]) -> str:
    shown = ", ".join(f'"{title}"' for title in titles[:_MOST_LISTED]) or "no column for grades"
    return shown + (f" and {len(titles) - _MOST_LISTED} more" if len(titles) > _MOST_LISTED else "")
