"""Which system a sheet came from, and what its columns mean.

Headers may be in any language, so the shape of the cells counts as well as the titles.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from harness.classroom.gradebook.sheet import Row

_MOST_TITLE_ROWS = 30
_PARTICIPANT = re.compile(r"(\D+?)\s*(\d{1,18})")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)


def folded(text: str) -> str:
    """Letters and digits alone, in one case, as Canvas writes a name into a file's."""
    return "".join(filter(_spells, unicodedata.normalize("NFKC", text).casefold()))


def _spells(character: str) -> bool:
    """Indic and Thai vowels are combining marks. A loose Latin accent is only what case folding left of İ."""
    return character.isalnum() or (character > "\u036f" and unicodedata.category(character).startswith("M"))


def _titles(text: str) -> frozenset[str]:
    return frozenset(map(folded, text.split(",")))


_WHOLE_NAME = _titles("Student, Student name, Full name, Name, 姓名, 全名, 学生")
_FIRST_NAME = _titles("First name, Given name, Vorname, Prénom, Nombre, Nome, 名, 名字")
_LAST_NAME = _titles(
    "Last name, Surname, Family name, Nachname, Nom, Nom de famille, Apellidos, Sobrenome, Cognome, 姓, 姓氏"
)
_USER_NAME = _titles("Username, Benutzername, Nom d'utilisateur, Nombre de usuario, 用户名")
_TEAM = _titles("Group, Gruppe, Groupe, Grupo, Gruppo, Groep, 小组")
_OTHER_ID = _USER_NAME | _titles(
    "ID, SIS User ID, SIS Login ID, Student ID, Student number, ID number, Login, Email, Email address, 学号"
)


@dataclass(frozen=True, slots=True)
class Layout:
    header: Row
    lms: Literal["canvas", "moodle", "blackboard"] | None
    id: int | None
    """The column of the ids that the system's zip uses too."""
    names: tuple[int, ...]
    """One column of whole names, or those of first and last names."""
    other_ids: tuple[int, ...]
    grade: int | None = None
    """Of a Moodle worksheet, which is for one assignment."""
    maximum: int | None = None
    teams: tuple[int, ...] = ()


def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def participant_id(cell: str) -> str:
    """The number in Moodle's "Participant 12", in any language."""
    found = _PARTICIPANT.fullmatch(cell)
    return found[2] if found else ""


def find_layout(rows: Sequence[Row]) -> Layout | None:
    """The first row that reads as a header. Those above it are titles that somebody added."""
    for recognise in (_canvas, _moodle_worksheet, _roster):
        for index, header in enumerate(rows[:_MOST_TITLE_ROWS]):
            if sum(bool(cell.strip()) for cell in header.cells) > 1 and (found := recognise(header, rows[index + 1 :])):
                return found
    return None


def _columns(header: Row, titles: Collection[str]) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(header.cells) if folded(cell) in titles)


def _name_columns(header: Row) -> tuple[int, ...]:
    first, last = _columns(header, _FIRST_NAME), _columns(header, _LAST_NAME)
    return (first[0], last[0]) if first and last else _columns(header, _WHOLE_NAME)[:1]


def _canvas(header: Row, _body: Sequence[Row]) -> Layout | None:
    ids = _columns(header, {"id"})
    titled = _columns(header, {"student", "sisuserid", "sisloginid"})
    if not ids or not (titled or any(CANVAS_ASSIGNMENT.fullmatch(cell.strip()[-300:]) for cell in header.cells)):
        return None
    before_id = (ids[0] - 1,) if ids[0] else ()
    return Layout(header, "canvas", ids[0], _name_columns(header) or before_id, _columns(header, _OTHER_ID))


def _moodle_worksheet(header: Row, body: Sequence[Row]) -> Layout | None:
    titled = _columns(header, {"identifier"})
    id_column = titled[0] if titled else next(column for column, cell in enumerate(header.cells) if cell.strip())
    people = [row for row in body if participant_id(row[id_column])]
    if not people or not (titled or people[0] is body[0]) or participant_id(header[id_column]):
        return None
    maximum = next(iter(_columns(header, {"maximumgrade"})), None) or _constant_column(header, people)
    grade = next(iter(_columns(header, {"grade"})), None if maximum is None else maximum - 1)
    if grade is None or (maximum is None and not titled):
        return None
    # Blind marking leaves the names out, and then the status follows the identifier.
    names = _name_columns(header) or ((id_column + 1,) if grade > id_column + 2 and not titled else ())
    other_ids = tuple(column for column in _columns(header, _OTHER_ID) if column != id_column)
    return Layout(header, "moodle", id_column, names, other_ids, grade, maximum, _columns(header, _TEAM))


def _constant_column(header: Row, people: Sequence[Row]) -> int | None:
    """The maximum grade: one number all the way down, between the grade and a column of yes or no."""
    for column in reversed(range(3, len(header.cells) - 1)):
        values = {number_in(row[column]) for row in people[:50]}
        if len(values) == 1 and values.pop() and all(row[column + 1].isalpha() for row in people[:50]):
            return column
    return None


def _roster(header: Row, _body: Sequence[Row]) -> Layout | None:
    """Blackboard's grade centre, Moodle's whole gradebook, or a teacher's own list."""
    names, other_ids = _name_columns(header), _columns(header, _OTHER_ID)
    if user_names := _columns(header, _USER_NAME):
        return Layout(header, "blackboard", user_names[0], names, other_ids)
    return Layout(header, None, None, names, other_ids) if names or other_ids else None
