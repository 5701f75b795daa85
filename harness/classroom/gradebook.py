"""Reads a gradebook before grading, and writes the scores into it afterwards."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

from harness.classroom.columns import (
    BLACKBOARD_ITEM,
    BRIGHTSPACE_ITEM,
    MOODLE_ITEM,
    Layout,
    choose_column,
    choose_feedback_column,
    find_layout,
    folded,
    number_in,
    status_parts,
)
from harness.classroom.matching import Matching, Person, match, person_in
from harness.classroom.sheet import Row, Sheet, read_sheet
from harness.errors import InputError
from harness.model.results import GradeResult
from harness.model.submission import Submission
from harness.reports import csv_report, wording
from harness.support.blob import digest_of
from harness.support.text import count_of, excerpt, printable

_ROWS_TO_RECOGNISE = 80
_NO_GRADE_YET = ("", "-", "needs grading", "in progress")
# The feedback that we enter has a label and a checksum. Any other text in that column is a person's, and stays.
_FEEDBACK_LABEL = "Automatic marking: "
_OUR_FEEDBACK = re.compile(rf"{_FEEDBACK_LABEL}(?P<text>.*?)(?:\s|&nbsp;)\[(?P<checksum>[0-9a-f]{{6}})\]", re.DOTALL)
_AMOUNT = re.compile(r"\d\.?\s*[^\W\d]|\d{4}")
_FORMULA = re.compile(r"\s*(?:=|[+\-@]\S*[(|])")


@dataclass(frozen=True, slots=True)
class Filled:
    """A gradebook with scores entered, and what the teacher should know before uploading it."""

    content: bytes
    unmatched: tuple[str, ...]
    """A line for each submission with no row, and for each row with no submission."""
    warnings: tuple[str, ...] = ()
    """What else to look at before uploading."""
    matched: int = 0
    """How many rows belong to someone who was marked. With none there is nothing to upload."""


@dataclass(frozen=True, slots=True)
class Mark:
    """What to enter in one student's row."""

    score: float | None
    outcome: str
    """A verdict, or why there is no score."""
    feedback: str


@dataclass(frozen=True, slots=True)
class Timing:
    """What a row says of when the work came in, in the sheet's own words. Each is empty if it says nothing."""

    submitted: str
    late_by: str
    extension: str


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
    feedback_column: int | None

    @classmethod
    def read(cls, path: Path, column: str | None, feedback_column: str | None = None) -> Self:
        """Raises InputError if the file is no gradebook, or `column` does not pick one column."""
        sheet = read_sheet(path)
        try:
            return cls._of(sheet, column, feedback_column)
        except ValueError as error:
            raise InputError(printable(f"{path}: {error}", one_line=True)) from error

    @classmethod
    def _of(cls, sheet: Sheet, wanted: str | None, feedback_title: str | None) -> Self:
        delimiter, layout = _recognise(sheet)
        rows = tuple(row for row in sheet.rows(delimiter, strict=True) if row.line > layout.header.line)
        _require_aligned(rows, layout.header)
        # The first rows, by which the layout was found, may show no lateness.
        if layout.lms == "moodle" and (whole := find_layout([layout.header, *rows])):
            layout = replace(layout, status=whole.status)
        points_row = _points_row(rows, layout)
        people = tuple(filter(None, (person_in(row, layout) for row in rows if row is not points_row)))
        if not people:
            raise ValueError(f"no student is listed below the header on line {layout.header.line}")
        # Canvas writes "(read only)", in the teacher's language, where a column has no points.
        read_only = {at for at, cell in enumerate(points_row.cells if points_row else ()) if cell.startswith("(")}
        column = choose_column(layout, wanted, read_only)
        scale = _scale(layout, people)
        maximum = number_in(scale[-1]) if scale else _maximum(layout, column, points_row, people)
        feedback = choose_feedback_column(layout, feedback_title, column)
        return cls(layout, rows, people, column, maximum, scale, delimiter, sheet.guessed_encoding, feedback)

    def match(self, submissions: Sequence[Submission], known: Mapping[str, Person] | None = None) -> Matching:
        return match(self.people, submissions, self.layout, known or {})

    def timing(self, person: Person) -> Timing:
        """Moodle's status is a state and then remarks, such as "Submitted - 2 days 3 hours late - Graded".

        In any language, a remark with a date is an extension, and another with a number and its unit is lateness.
        """
        row, layout = person.row, self.layout
        submitted = "" if layout.submitted is None else row[layout.submitted].strip("-–—")
        status = "" if layout.status is None else row[layout.status]
        remarks = [remark.strip() for remark in status_parts(status)[1:] if _AMOUNT.search(remark[:200])]
        extension = next((remark for remark in remarks if re.search(r"\d{4}", remark)), "")
        # Without a time, the number says how long the work is overdue.
        is_in = layout.submitted is None or bool(submitted)
        return Timing(submitted, next((each for each in remarks if each != extension and is_in), ""), extension)

    def described(self, submissions: Sequence[Submission], matching: Matching) -> list[Submission]:
        """Returns the submissions with the names and the lateness that their rows give."""
        found = {}
        for person, each in matching.pairs:
            late_by = self.timing(person).late_by
            found[each.id] = replace(
                each,
                full_name="" if each.id in matching.teams else person.name,
                late=each.late or bool(late_by),
                notes=(*each.notes, f"Moodle says: {late_by}") if late_by else each.notes,
            )
        return [found.get(each.id, each) for each in submissions]

    def held_by(self, person: Person) -> str:
        """Returns the grade that a student's cell holds already, or nothing."""
        return "" if person.row[self.column].casefold() in _NO_GRADE_YET else person.row[self.column]

    def fill(self, result: GradeResult, matching: Matching | None = None) -> Filled:
        """Returns a copy with one problem's scores entered. `matching` may be that of a larger class."""
        matching = matching or self.match([graded.submission for graded in result.submissions])
        by_id = {
            graded.submission.id: Mark(graded.score, graded.verdict, wording.feedback(graded, result.max_score))
            for graded in result.submissions
        }
        rows = {person: by_id[each.id] for person, each in matching.pairs if each.id in by_id}
        return self.enter(rows, by_id, matching, result.max_score, "run again with --max-score {}")

    def enter(
        self,
        rows: Mapping[Person, Mark],
        by_id: Mapping[str, Mark],
        matching: Matching,
        max_score: float,
        how_to_rescale: str,
    ) -> Filled:
        """Returns a copy with these rows' marks entered. A cell that gets no score keeps what it held.

        `by_id` has the marks of the submissions, to list those that have no row.
        """
        systems = {each.student.lms for _, each in matching.pairs if each.student}
        # Every language of Moodle reads a decimal point.
        is_item = MOODLE_ITEM.fullmatch(self.layout.header[self.column][:300])
        for_moodle = self.layout.lms == "moodle" or bool(is_item and "moodle" in systems)
        has_points = for_moodle or self.layout.lms == "brightspace"
        decimal_mark = "." if has_points else _decimal_mark(self.rows, self.delimiter)
        cells = {row.line: _padded(row, self.layout.header) for row in (self.layout.header, *self.rows)}
        for person in self.people:
            if self.layout.lms == "canvas" and self.layout.id is not None:
                cells[person.row.line][self.layout.id] = person.id
            # The upload enters earlier marks again, and an English Moodle would cut 12,5 down to 12.
            if for_moodle and not self.scale and number_in(person.row[self.column]) is not None:
                cells[person.row.line][self.column] = person.row[self.column].replace(",", ".")
        warnings = [*self._warnings(matching, max_score, how_to_rescale), *self._locked_rows()]
        for person, mark in rows.items():
            old, score = person.row[self.column], wording.points(mark.score)
            if old.upper() == "EX":
                warnings.append(f"{person}: excused, so EX stays in place of {score or mark.outcome}")
            elif not score:
                cell = f"keeps its {old}" if old else "is blank"
                warnings.append(f"{person}: {mark.outcome}, so the cell {cell} for you to decide")
            elif self.scale and score not in self.scale:
                warnings.append(f"{person}: {score} is not on the scale, so the cell is unchanged")
            else:
                cells[person.row.line][self.column] = score.replace(".", decimal_mark)
                if self.held_by(person) and wording.points(number_in(old)) != score:
                    warnings.append(f"{person}: {old} was replaced by {score}")
                warnings += self._enter_feedback(person, mark.feedback, cells[person.row.line])
        delimiter = self._delimiter_for_upload("blackboard" in systems, decimal_mark)
        content = csv_report.encode(_without_margins(list(cells.values())), delimiter)
        return Filled(content, _safe(list(_left_over(matching, rows, by_id))), _safe(warnings), len(rows))

    def _enter_feedback(self, person: Person, text: str, cells: list[str]) -> Iterator[str]:
        """Fills the row's feedback cell if it is empty, or updates our own part of it. Yields what to warn of."""
        if self.feedback_column is None:
            return
        old = person.row[self.feedback_column]
        # Moodle and Blackboard show the cell as HTML.
        text = html.escape(text, quote=False) if self.layout.lms in ("moodle", "blackboard") else text
        new = csv_report.as_text(f"{_FEEDBACK_LABEL}{text} [{_checksum(text)}]")
        if not old:
            cells[self.feedback_column] = new
        elif (start := old.find(_FEEDBACK_LABEL)) >= 0:
            ours = _OUR_FEEDBACK.match(old, start)
            if not ours or ours["checksum"] != _checksum(ours["text"]):
                yield f"{person}: the automatic feedback was edited, so it stays as it is and may be out of date"
            elif ours["checksum"] != _checksum(text):
                cells[self.feedback_column] = old[:start] + new + old[ours.end() :]
                yield f"{person}: this feedback was replaced: {excerpt(html.unescape(ours['text']), 300)}"

    def _warnings(self, matching: Matching, max_score: float, how_to_rescale: str) -> Iterator[str]:
        if self.scale:
            items = excerpt(", ".join(self.scale), 200)
            yield f"the assignment is graded on a scale ({items}); Moodle skips any other grade"
        if self.maximum and wording.points(self.maximum) != wording.points(max_score):
            theirs, ours = wording.points(self.maximum), wording.points(max_score)
            title = self.layout.header[self.column]
            yield f'"{title}" is out of {theirs}, but the scores are out of {ours}; {how_to_rescale.format(theirs)}'
        if self.layout.lms == "brightspace" and not self.layout.names:
            yield "Brightspace's zip has only names to go by: export the grades with First Name and Last Name"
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

    def _delimiter_for_upload(self, from_blackboard: bool, decimal_mark: str) -> str:
        """Of the systems only Canvas takes semicolons, and it needs them for decimal commas."""
        has_blackboard_items = any(BLACKBOARD_ITEM.fullmatch(cell.strip()[:300]) for cell in self.layout.header.cells)
        is_blackboard = self.layout.lms == "blackboard" and (has_blackboard_items or from_blackboard)
        if self.layout.lms in ("moodle", "brightspace") or is_blackboard:
            return ","
        return ";" if self.delimiter == ";" or (self.delimiter != "," and decimal_mark == ",") else ","


def _checksum(feedback: str) -> str:
    """Returns a short hash of the letters and digits, which survives the paragraph tags that an LMS may add."""
    return digest_of(folded(html.unescape(re.sub(r"</?(?:p|br|div)\b[^<>]*>", "", feedback))))[:6]


def _left_over(matching: Matching, rows: Mapping[Person, Mark], by_id: Mapping[str, Mark]) -> Iterator[str]:
    for submission, obstacle in matching.strays:
        if mark := by_id.get(submission.id):
            score = "no score" if mark.score is None else f"score {wording.points(mark.score)}"
            yield f"{wording.name_and_id(submission.name, submission.id)}, {score}: {obstacle}"
    reasons = dict.fromkeys(matching.absent, "no submission")
    reasons |= dict.fromkeys(matching.contested, "no submission is surely theirs")
    for person in sorted(reasons.keys() - rows.keys(), key=lambda person: person.row.line):
        yield f"{person}: {reasons[person]}, so the cell is unchanged"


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
    """Raises ValueError for a row with more cells than the header, whose grade would land in the wrong column."""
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
    title = layout.header[column][:300]
    item = BLACKBOARD_ITEM.fullmatch(title) or BRIGHTSPACE_ITEM.fullmatch(title)
    return number_in(item[2] or "") if item else None


def _decimal_mark(rows: Sequence[Row], delimiter: str) -> str:
    """Returns the decimal mark that the sheet uses.

    A spreadsheet that saves with semicolons wants decimal commas, and would take 12.5 for a date.
    """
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
