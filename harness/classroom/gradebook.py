"""Reads a gradebook before grading, and writes the scores into it afterwards."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from harness.classroom.columns import (
    BLACKBOARD_ITEM,
    MOODLE_ITEM,
    Layout,
    choose_column,
    find_layout,
    folded,
    number_in,
)
from harness.classroom.matching import Matching, Person, match, person_in
from harness.classroom.sheet import Row, Sheet, read_sheet
from harness.errors import InputError
from harness.model.results import GradeResult
from harness.reports import csv_report, wording
from harness.support.text import count_of, excerpt, printable

_ROWS_TO_RECOGNISE = 80
_NO_GRADE_YET = ("", "-", "needs grading", "in progress")
_FORMULA = re.compile(r"\s*(?:=|[+\-@]\S*[(|])")


@dataclass(frozen=True, slots=True)
class Filled:
    """A gradebook with scores entered, and what the teacher should know before uploading it."""

    content: bytes
    unmatched: tuple[str, ...]
    """A line for each submission with no row, and for each row with no submission."""
    warnings: tuple[str, ...] = ()
    """What else to look at before uploading."""


@dataclass(frozen=True, slots=True)
class Gradebook:
    """A gradebook or grading worksheet as the teacher downloaded it, and the column to fill."""

    layout: Layout
    rows: tuple[Row, ...]
    """Those below the header."""
    people: tuple[Person, ...]
    column: int
    maximum: float | None
    """What the sheet says that the assignment is out of."""
    scale: tuple[str, ...]
    """The only grades that Moodle will take, if the assignment has a scale."""
    delimiter: str
    guessed_encoding: str | None

    @classmethod
    def read(cls, path: Path, column: str | None) -> Self:
        """Raises InputError if the file is no gradebook, or `column` does not pick one column."""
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
        scale = _scale(layout, people)
        maximum = number_in(scale[-1]) if scale else _maximum(layout, column, points_row, people)
        return cls(layout, rows, people, column, maximum, scale, delimiter, sheet.guessed_encoding)

    def fill(self, result: GradeResult) -> Filled:
        """Returns a copy with the scores entered. A cell that gets no score keeps what it held."""
        matching = match(self.people, result.submissions, self.layout)
        decimal_mark = "." if self._is_for_moodle(result) else _decimal_mark(self.rows, self.delimiter)
        cells = {row.line: _padded(row, self.layout.header) for row in (self.layout.header, *self.rows)}
        for person in self.people:
            if self.layout.lms == "canvas" and self.layout.id is not None:
                cells[person.row.line][self.layout.id] = person.id
            # The upload enters earlier marks again, and an English Moodle would cut 12,5 down to 12.
            if self._is_for_moodle(result) and not self.scale and number_in(person.row[self.column]) is not None:
                cells[person.row.line][self.column] = person.row[self.column].replace(",", ".")
        warnings = [*self._warnings(result, matching), *self._locked_rows()]
        for person, graded in matching.pairs:
            old, score = person.row[self.column], wording.points(graded.score)
            if old.upper() == "EX":
                warnings.append(f"{person}: excused, so EX stays in place of {score or graded.verdict}")
            elif not score:
                cell = f"keeps its {old}" if old else "is blank"
                warnings.append(f"{person}: {graded.verdict}, so the cell {cell} for you to decide")
            elif self.scale and score not in self.scale:
                warnings.append(f"{person}: {score} is not on the scale, so the cell is unchanged")
            else:
                cells[person.row.line][self.column] = score.replace(".", decimal_mark)
                if old.casefold() not in _NO_GRADE_YET and wording.points(number_in(old)) != score:
                    warnings.append(f"{person}: {old} was replaced by {score}")
        content = csv_report.encode(
            _without_margins(list(cells.values())), self._delimiter_for_upload(result, decimal_mark)
        )
        return Filled(content, _safe(matching.unmatched), _safe(warnings))

    def _is_for_moodle(self, result: GradeResult) -> bool:
        """Whether it is a worksheet or Moodle's whole gradebook. Every language of Moodle reads a decimal point."""
        is_item = MOODLE_ITEM.fullmatch(self.layout.header[self.column][:300])
        return self.layout.lms == "moodle" or bool(is_item and _came_from("moodle", result))

    def _warnings(self, result: GradeResult, matching: Matching) -> Iterator[str]:
        if self.scale:
            items = excerpt(", ".join(self.scale), 200)
            yield f"the assignment is graded on a scale ({items}); Moodle skips any other grade"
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
        for person, submission in matching.renamed:
            yield f"{person}: matched by id, though the submission is named {submission.name}"

    def _locked_rows(self) -> Iterator[str]:
        """Warns of the rows that Moodle may skip. Its yes and no are in any language, so the rarer word is named."""
        if (column := self.layout.changeable) is None:
            return
        words = Counter(person.row[column] for person in self.people)
        refusals = [word for word in words if folded(word) == "no"]
        if refusals or len(words) > 1:
            word = refusals[0] if refusals else words.most_common()[-1][0]
            rows = excerpt("; ".join(str(person) for person in self.people if person.row[column] == word), 600)
            yield f'Moodle skips locked grades, and "{self.layout.header[column]}" is "{word}" for {rows}'

    def _delimiter_for_upload(self, result: GradeResult, decimal_mark: str) -> str:
        """Moodle's worksheet and Blackboard refuse semicolons. Canvas takes them, and needs them for decimal commas."""
        has_blackboard_items = any(BLACKBOARD_ITEM.fullmatch(cell.strip()[:300]) for cell in self.layout.header.cells)
        is_blackboard = self.layout.lms == "blackboard" and (has_blackboard_items or _came_from("blackboard", result))
        if self.layout.lms == "moodle" or is_blackboard:
            return ","
        return ";" if self.delimiter == ";" or (self.delimiter != "," and decimal_mark == ",") else ","


def _came_from(lms: str, result: GradeResult) -> bool:
    return any(each.submission.student and each.submission.student.lms == lms for each in result.submissions)


def _recognise(sheet: Sheet) -> tuple[str, Layout]:
    readings = [
        (delimiter, layout)
        for delimiter in sheet.delimiters()
        if (layout := find_layout(list(islice(sheet.rows(delimiter, strict=False), _ROWS_TO_RECOGNISE))))
    ]
    if not readings:
        raise ValueError(
            "no header says who the students are. A Canvas gradebook has Student and ID, a Moodle grading worksheet "
            "has Identifier and Grade, or its columns as downloaded, and any other list needs "
            "Username, Student ID or Name"
        )
    return max(readings, key=lambda reading: len(reading[1].header.cells))


def _require_aligned(rows: Sequence[Row], header: Row) -> None:
    """A cell split in two would put a grade under the wrong assignment."""
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            raise ValueError(f"line {row.line} has {len(row.cells)} cells, but the header has {len(header.cells)}")


def _points_row(rows: Sequence[Row], layout: Layout) -> Row | None:
    """Returns Canvas's "Points Possible", wherever sorting put it, or in another language just below the header."""
    named = (row for row in rows if any(folded(cell) == "pointspossible" for cell in row.cells[:3]))
    if (found := next(named, None)) or layout.lms != "canvas" or layout.id is None:
        return found
    for row in rows:
        if row[layout.id]:
            break
        if any(number_in(cell.strip()) is not None for cell in row.cells):
            return row
    return None


def _scale(layout: Layout, people: Sequence[Person]) -> tuple[str, ...]:
    items = "" if layout.maximum is None else max(person.row[layout.maximum] for person in people)
    return tuple(item.strip() for item in items.split("\n")) if "\n" in items else ()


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


def _padded(row: Row, header: Row) -> list[str]:
    width = len(header.cells)
    return [*row.cells[:width], *[""] * (width - len(row.cells))]


def _without_margins(table: list[list[str]]) -> list[list[str]]:
    """Importers go by position, so columns that are empty from the header down must go."""
    used = [any(cell.strip() for cell in column) for column in zip(*table, strict=True)]
    return [[cell for cell, kept in zip(row, used, strict=True) if kept] for row in table]


def _safe(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(printable(line, one_line=True) for line in lines)
