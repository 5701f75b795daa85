"""Reads a gradebook before grading, and writes the scores into it afterwards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from harness.classroom.gradebook.column import BLACKBOARD_ITEM, choose_column
from harness.classroom.gradebook.layout import Layout, find_layout, folded, number_in
from harness.classroom.gradebook.matching import Matching, Person, match, names_differ, person_in
from harness.classroom.gradebook.sheet import Row, Sheet, read_sheet
from harness.errors import InputError
from harness.model.results import GradeResult, SubmissionResult
from harness.reports import csv_report, wording
from harness.support.text import count_of, printable

_ROWS_TO_RECOGNISE = 80
_NO_GRADE_YET = ("", "-", "needs grading", "in progress")
_FORMULA = re.compile(r"\s*(?:=|[+\-@]\S*[(|])")


@dataclass(frozen=True, slots=True)
class Filled:
    content: bytes
    unmatched: tuple[str, ...]
    """A line for each submission with no row, and for each row with no submission."""
    warnings: tuple[str, ...] = ()
    """What else to look at before uploading."""


@dataclass(frozen=True, slots=True)
class Gradebook:
    layout: Layout
    rows: tuple[Row, ...]
    """Those below the header."""
    people: tuple[Person, ...]
    column: int
    maximum: float | None
    """What the sheet says that the assignment is out of."""
    delimiter: str
    guessed_encoding: str | None

    @classmethod
    def read(cls, path: Path, column: str | None) -> Self:
        sheet = read_sheet(path)
        try:
            return cls._of(sheet, column)
        except ValueError as error:
            raise InputError(printable(f"{path}: {error}", one_line=True)) from error

    @classmethod
    def _of(cls, sheet: Sheet, wanted: str | None) -> Self:
        delimiter, layout = _recognise(sheet)
        rows = tuple(row for row in sheet.rows(delimiter, strict=True) if row.line > layout.header.line)
        _require_aligned(rows, layout.header)
        points_row = _points_row(rows, layout)
        people = tuple(filter(None, (person_in(row, layout) for row in rows if row is not points_row)))
        if not people:
            raise ValueError(f"no student is listed below the header on line {layout.header.line}")
        # Canvas writes "(read only)", in the teacher's language, where a column has no points.
        read_only = {at for at, cell in enumerate(points_row.cells if points_row else ()) if cell.startswith("(")}
        column = choose_column(layout, wanted, read_only)
        maximum = _maximum(layout, column, points_row, people)
        return cls(layout, rows, people, column, maximum, delimiter, sheet.guessed_encoding)

    def fill(self, result: GradeResult) -> Filled:
        matching = match(self.people, result.submissions, self.layout.lms)
        decimal_mark = _decimal_mark(self.rows, self.delimiter)
        cells = {row.line: _padded(row, self.layout.header) for row in (self.layout.header, *self.rows)}
        warnings = list(self._doubts(result, matching))
        for person, graded in matching.pairs:
            old = person.row[self.column]
            if not _is_excused(old):
                cells[person.row.line][self.column] = wording.points(graded.score).replace(".", decimal_mark)
            if remark := _remark(old, graded):
                warnings.append(f"{person}: {remark}")
        if self.layout.lms == "canvas" and self.layout.id is not None:
            for person in self.people:
                cells[person.row.line][self.layout.id] = person.id
        content = csv_report.encode(_without_margins(list(cells.values())), self._delimiter_for_upload(decimal_mark))
        return Filled(content, _safe(matching.unmatched), _safe(warnings))

    def _doubts(self, result: GradeResult, matching: Matching) -> Iterator[str]:
        if self.maximum and wording.points(self.maximum) != wording.points(result.max_score):
            theirs, ours = wording.points(self.maximum), wording.points(result.max_score)
            title = self.layout.header[self.column]
            yield f'"{title}" is out of {theirs}, but the scores are out of {ours}; run again with --max-score {theirs}'
        if self.guessed_encoding:
            yield f"the gradebook is not UTF-8 and was read as {self.guessed_encoding}; check that its names look right"
        for row in self.rows:
            if any(map(_FORMULA.match, row.cells)):
                yield f"line {row.line} has text that a spreadsheet may run as a formula; it was copied as it is"
        if matching.by_name:
            counted = count_of(matching.by_name, "submission")
            yield f"{counted} had no id in common with the gradebook, and matched by name"
        for person, graded in matching.pairs:
            if names_differ(person, graded.submission):
                yield f"{person}: matched by id, though the submission is named {graded.submission.name}"

    def _delimiter_for_upload(self, decimal_mark: str) -> str:
        """Moodle's worksheet needs commas. Canvas takes semicolons too, and needs them for decimal commas."""
        if self.layout.lms == "moodle":
            return ","
        return ";" if self.delimiter == ";" or (self.delimiter != "," and decimal_mark == ",") else ","


def _recognise(sheet: Sheet) -> tuple[str, Layout]:
    readings = [
        (delimiter, layout)
        for delimiter in sheet.delimiters()
        if (layout := find_layout(list(islice(sheet.rows(delimiter, strict=False), _ROWS_TO_RECOGNISE))))
    ]
    if not readings:
        raise ValueError(
            "no header says who the students are. A Canvas gradebook has Student and ID, a Moodle grading worksheet "
            "has Identifier and Grade, and any other list needs Username, Student ID or Name"
        )
    return max(readings, key=lambda reading: len(reading[1].header.cells))


def _require_aligned(rows: Sequence[Row], header: Row) -> None:
    """A cell split in two would put a grade under the wrong assignment."""
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            raise ValueError(f"line {row.line} has {len(row.cells)} cells, but the header has {len(header.cells)}")


def _points_row(rows: Sequence[Row], layout: Layout) -> Row | None:
    """Canvas's "Points Possible", wherever sorting put it, or in another language just below the header."""
    named = (row for row in rows if any(folded(cell) == "pointspossible" for cell in row.cells[:3]))
    if (found := next(named, None)) or layout.lms != "canvas" or layout.id is None:
        return found
    for row in rows:
        if row[layout.id]:
            break
        if any(number_in(cell.strip()) is not None for cell in row.cells):
            return row
    return None


def _maximum(layout: Layout, column: int, points_row: Row | None, people: Sequence[Person]) -> float | None:
    if layout.maximum is not None:
        return next(filter(None, (number_in(person.row[layout.maximum]) for person in people)), None)
    if points_row:
        return number_in(points_row[column])
    item = BLACKBOARD_ITEM.fullmatch(layout.header[column][:300])
    return number_in(item[2]) if item else None


def _decimal_mark(rows: Sequence[Row], delimiter: str) -> str:
    """A spreadsheet that saves with semicolons wants decimal commas, and would take 12.5 for a date."""
    marks = [found[1] for row in rows for cell in row.cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell.strip()))]
    commas = marks.count(",") > marks.count(".") if marks else delimiter == ";"
    return "," if commas else "."


def _is_excused(cell: str) -> bool:
    return cell.upper() == "EX"


def _remark(old: str, graded: SubmissionResult) -> str | None:
    if _is_excused(old):
        return f"excused, so EX stays in place of {wording.points(graded.score, graded.verdict)}"
    if graded.score is None:
        return f"{graded.verdict}, so the cell is blank for you to decide" + (f" (it held {old})" if old else "")
    if old.casefold() in _NO_GRADE_YET or wording.points(number_in(old)) == wording.points(graded.score):
        return None
    return f"{old} was replaced by {wording.points(graded.score)}"


def _padded(row: Row, header: Row) -> list[str]:
    width = len(header.cells)
    return [*row.cells[:width], *[""] * (width - len(row.cells))]


def _without_margins(table: list[list[str]]) -> list[list[str]]:
    """Importers go by position, so columns that are empty from the header down must go."""
    used = [any(cell.strip() for cell in column) for column in zip(*table, strict=True)]
    return [[cell for cell, kept in zip(row, used, strict=True) if kept] for row in table]


def _safe(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(printable(line, one_line=True) for line in lines)
