"""Which system a gradebook came from, what its columns mean, and which of them the teacher wants filled.

Headers may be in any language, so a Moodle worksheet is known by the order and content of its columns.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from harness.classroom.sheet import Row
from harness.classroom.times import looks_like_time

_MOST_TITLE_ROWS = 30
_PARTICIPANT = re.compile(r"(\D+?)\s*(\d{1,18})")
_NUMBER = re.compile(r"\d+(?:[.,٫]\d+)?")
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
BLACKBOARD_ITEM = re.compile(r"(.*?)\s*\[[^\[\]\d]*([\d.,]*)[^\[\]]*\]\s*\|\s*\d+", re.DOTALL)
MOODLE_ITEM = re.compile(r"[^:]+: (.*) \([^()]+\)")
BRIGHTSPACE_ITEM = re.compile(r"(.*?) points grade(?: <(?:.*?max ?points: ?([\d.,]+))?.*>)?", re.IGNORECASE)
_ABOUT_STUDENTS = {
    *("section", "integrationid", "rootaccount", "lastaccess", "availability", "endoflineindicator"),
    *("assignmentname", "assignmenturl", "startercodeurl", "studentrepositoryurl", "submissiontimestamp"),
    *("pointsavailable", "groupname"),
}
_MOST_LISTED = 12


def folded(text: str) -> str:
    """Returns the letters and digits alone, in one case, as Canvas writes a name into a file's."""
    return "".join(filter(_spells, unicodedata.normalize("NFKC", text).casefold()))


def _spells(character: str) -> bool:
    """Whether a character counts in a name: a letter, a digit, or a combining mark other than a Latin accent.

    Indic and Thai vowels are combining marks. A loose Latin accent is only what case folding left of İ.
    """
    return character.isalnum() or (character > "\u036f" and unicodedata.category(character).startswith("M"))


def _titles(text: str) -> frozenset[str]:
    return frozenset(map(folded, text.split(",")))


_WHOLE_NAME = _titles("Student, Student name, Full name, Name, 姓名, 全名, 学生")
_FIRST_NAME = _titles("First name, Given name, Vorname, Prénom, Nombre, Nome, 名, 名字")
_LAST_NAME = _titles(
    "Last name, Surname, Family name, Nachname, Nom, Nom de famille, Apellidos, Sobrenome, Cognome, 姓, 姓氏"
)
_USER_NAME = _titles("Username, Benutzername, Nom d'utilisateur, Nombre de usuario, 用户名")
_OTHER_ID = _USER_NAME | _titles(
    "ID, SIS User ID, SIS Login ID, Student ID, Student number, ID number, Login, Email, Email address, 学号"
)


@dataclass(frozen=True, slots=True)
class Layout:
    """A gradebook's header, and which of its columns hold what. Columns are counted from 0."""

    header: Row
    lms: Literal["canvas", "moodle", "blackboard", "brightspace", "github"] | None
    id: int | None
    """The column of the ids that the system's zip uses too."""
    names: tuple[int, ...]
    """One column of whole names, or those of first and last names."""
    other_ids: tuple[int, ...]
    grade: int | None = None
    """Of a Moodle worksheet, which is for one assignment."""
    maximum: int | None = None
    """Of a Moodle worksheet: the maximum grade, or the items of a scale, one to a line."""
    changeable: int | None = None
    """Of a Moodle worksheet: whether the grade can be changed."""
    status: int | None = None
    """Of a Moodle worksheet: whether the work is in, late or has an extension."""
    submitted: int | None = None
    """When the work was handed in."""
    feedback: int | None = None
    """The comments that the student will read."""
    repository: int | None = None
    """Of GitHub Classroom's grades."""


def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".").replace("٫", ".")) if _NUMBER.fullmatch(cell) else None


def participant_id(cell: str) -> str:
    """Returns the number in Moodle's "Participant 12", in any language."""
    found = _PARTICIPANT.fullmatch(cell)
    return found[2] if found else ""


def find_layout(rows: Sequence[Row]) -> Layout | None:
    """Returns the layout under the first row that reads as a header. Those above it are titles that somebody added."""
    for recognise in (_brightspace, _github_classroom, _canvas, _moodle_worksheet, _roster):
        for index, header in enumerate(rows[:_MOST_TITLE_ROWS]):
            if sum(bool(cell.strip()) for cell in header.cells) > 1 and (found := recognise(header, rows[index + 1 :])):
                return found
    return None


def _columns(header: Row, titles: Collection[str]) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(header.cells) if folded(cell) in titles)


def _column(header: Row, *titles: str, otherwise: int | None = None) -> int | None:
    return next(iter(_columns(header, titles)), otherwise)


def _name_columns(header: Row) -> tuple[int, ...]:
    first, last = _columns(header, _FIRST_NAME), _columns(header, _LAST_NAME)
    return (first[0], last[0]) if first and last else _columns(header, _WHOLE_NAME)[:1]


def _brightspace(header: Row, _body: Sequence[Row]) -> Layout | None:
    """Brightspace's export has none of the ids that its zip uses."""
    if not _columns(header, {"orgdefinedid", "endoflineindicator"}):
        return None
    return Layout(header, "brightspace", None, _name_columns(header), _columns(header, {"orgdefinedid", *_OTHER_ID}))


def _github_classroom(header: Row, _body: Sequence[Row]) -> Layout | None:
    """GitHub Classroom's roster or its grades. Another system's gradebook with logins added stays its own."""
    login = _column(header, "githubusername")
    if login is None or _columns(header, {"sisuserid", "sisloginid", *_USER_NAME}):
        return None
    return Layout(
        header,
        "github",
        login,
        _name_columns(header) or _columns(header, {"rosteridentifier"}),
        _columns(header, {"identifier", "rosteridentifier", "githubid", *_OTHER_ID}),
        submitted=_column(header, "submissiontimestamp"),
        repository=_column(header, "studentrepositoryname"),
    )


def _canvas(header: Row, _body: Sequence[Row]) -> Layout | None:
    ids = _columns(header, {"id"})
    titled = _columns(header, {"student", "sisuserid", "sisloginid"})
    if not ids or not (titled or any(_CANVAS_ASSIGNMENT.fullmatch(cell.strip()[-300:]) for cell in header.cells)):
        return None
    before_id = (ids[0] - 1,) if ids[0] else ()
    return Layout(header, "canvas", ids[0], _name_columns(header) or before_id, _columns(header, _OTHER_ID))


def _moodle_worksheet(header: Row, body: Sequence[Row]) -> Layout | None:
    """Moodle writes its columns in this order, where those in brackets depend on the assignment's settings:

    identifier, [name, email and other ids], status, [dates], [group], [marker], grade, maximum grade or scale,
    [workflow state], whether the grade can be changed, times and texts.

    English titles are believed first, so that a worksheet that the teacher rearranged still reads.
    """
    titled = _columns(header, {"identifier"})
    id_column = titled[0] if titled else next(column for column, cell in enumerate(header.cells) if cell.strip())
    people = [row for row in body if participant_id(row[id_column])]
    if not people or not (titled or people[0] is body[0]) or participant_id(header[id_column]):
        return None
    values = [{row[column] for row in people} for column in range(len(header.cells) + 2)]
    maximum = next(iter(_columns(header, {"maximumgrade"})), None) or _maximum_column(values)
    grade = next(iter(_columns(header, {"grade"})), None if maximum is None else maximum - 1)
    if grade is None or (maximum is None and not titled):
        return None
    after_maximum = () if maximum is None else (maximum + 2, maximum + 1)
    changeable = next((at for at in after_maximum if len(values[at]) <= 2 and _are_words(values[at])), None)
    # Blind marking leaves the names out. The status, which many share, then follows the identifier.
    named = grade > id_column + 2 and len(values[id_column + 1]) * 2 > len(people)
    names = _name_columns(header) or ((id_column + 1,) if named else ())
    unique = (at for at in range(id_column + 2, grade - 1) if len(values[at]) == len(people))
    other_ids = tuple(sorted({*unique, *_columns(header, _OTHER_ID)} - {id_column}))
    # "Last modified" of the submission and of the grade, with any online text between them.
    times = [at for at in range(grade + 1, len(header.cells)) if all(map(_is_time_or_dash, values[at]))]
    submitted = _column(header, "lastmodifiedsubmission", otherwise=times[0] if len(times) > 1 else None)
    is_before_last = bool(times) and times[-1] == len(header.cells) - 2 and bool(header[times[-1] + 1])
    feedback = _column(header, "feedbackcomments", otherwise=times[-1] + 1 if is_before_last and not titled else None)
    between = [at for at in range(id_column + 1, grade) if at not in names]
    status = _column(header, "status", otherwise=_status_column(between, values))
    other_ids = tuple(at for at in other_ids if at != status)
    return Layout(
        header, "moodle", id_column, names, other_ids, grade, maximum, changeable, status, submitted, feedback
    )


def status_parts(cell: str) -> list[str]:
    """Returns the state in Moodle's status, and then its remarks. A word processor may have lengthened the dashes."""
    return re.split(r"\s[-–—](?=\s|\Z)", cell[:1000])


def _is_time_or_dash(cell: str) -> bool:
    return cell in ("-", "–", "—") or looks_like_time(cell)


def _status_column(columns: Sequence[int], values: Sequence[set[str]]) -> int | None:
    """Returns the first column with remarks, which Moodle joins with dashes to one of a few states in words.

    A worksheet with no such column has nobody who is late.
    """
    for column in columns:
        states = {status_parts(cell)[0] for cell in values[column]}
        if any(status_parts(cell)[1:] for cell in values[column]) and len(states) <= 4 and _are_words(states):
            return column
    return None


def _maximum_column(values: Sequence[set[str]]) -> int | None:
    """Returns the last column that has one number, or one scale, all the way down, and words in the column after it."""
    for column in reversed(range(3, len(values) - 1)):
        first = min(values[column])
        if len(values[column]) == 1 and (number_in(first) or "\n" in first) and _are_words(values[column + 1]):
            return column
    return None


def _are_words(cells: Collection[str]) -> bool:
    """True of "Yes" and "Not marked", and not of a number, a date or a dash."""
    return all(folded(cell[:100]) and not re.search(r"[\d\n]", cell) for cell in cells)


def _roster(header: Row, _body: Sequence[Row]) -> Layout | None:
    """Blackboard's grade centre, Moodle's whole gradebook, or a teacher's own list."""
    names, other_ids = _name_columns(header), _columns(header, _OTHER_ID)
    feedback = _column(header, "feedbacktolearner", "feedbacktouser", "feedback")
    if user_names := _columns(header, _USER_NAME):
        return Layout(header, "blackboard", user_names[0], names, other_ids, feedback=feedback)
    return Layout(header, None, None, names, other_ids, feedback=feedback) if names or other_ids else None


def choose_column(layout: Layout, wanted: str | None, read_only: set[int]) -> int:
    """Returns the column to fill. Raises ValueError unless `wanted` picks exactly one column that may hold grades."""
    header = layout.header
    if layout.grade is not None and folded(wanted or "grade") in ("grade", folded(header[layout.grade])):
        return layout.grade
    free = _free_columns(layout, read_only)
    choices = [column for column in free if len(_names_of(header[column])) > 1]
    choices = choices or [column for column in free if column != layout.feedback]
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


def choose_feedback_column(layout: Layout, wanted: str | None, marks: int) -> int | None:
    """Returns the column for comments, if there is one. Raises ValueError unless `wanted` picks one that is free."""
    if wanted is None:
        return None if layout.feedback == marks else layout.feedback
    found = _titled(layout, wanted)
    if len(found) != 1 or found[0] in (marks, layout.id, *layout.names, *layout.other_ids):
        titles = _listed([cell.strip() for cell in layout.header.cells[marks + 1 :]])
        raise ValueError(f'"{wanted}" is not one column that can take feedback; after the marks it has {titles}')
    return found[0]


def _free_columns(layout: Layout, read_only: set[int]) -> list[int]:
    if layout.grade is not None:
        return [layout.grade]
    header, taken = layout.header, {layout.id, layout.repository, *layout.names, *layout.other_ids, *read_only}
    free = [column for column in range(len(header.cells)) if column not in taken and header[column]]
    return [column for column in free if folded(header[column]) not in _ABOUT_STUDENTS]


def _titled(layout: Layout, wanted: str) -> list[int]:
    titles = dict(enumerate(layout.header.cells))
    exact = [column for column, title in titles.items() if title.strip() == wanted.strip()]
    return exact or [column for column, title in titles.items() if _spaced(wanted) in _names_of(title)]


def _names_of(title: str) -> list[str]:
    """Returns the whole title, and the assignment's name without what its system adds."""
    title = _spaced(title)
    matches = (
        pattern.fullmatch(title) for pattern in (_CANVAS_ASSIGNMENT, BLACKBOARD_ITEM, MOODLE_ITEM, BRIGHTSPACE_ITEM)
    )
    return [title, *(found[1] for found in matches if found)]


def _spaced(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title[:300]).casefold().split())


def _listed(titles: list[str]) -> str:
    shown = ", ".join(f'"{title}"' for title in titles[:_MOST_LISTED]) or "no column for grades"
    return shown + (f" and {len(titles) - _MOST_LISTED} more" if len(titles) > _MOST_LISTED else "")
