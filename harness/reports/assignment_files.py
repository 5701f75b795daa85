"""An assignment's marks as JSON, CSV, JUnit XML and a class page. See docs/reference/assignments.md."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element

from harness.model.marks import AssignmentResult, ProblemMark, StudentMark
from harness.reports import csv_report, html, json_report, junit, totals, wording
from harness.reports.json_report import dumps, number

FORMAT = 1
_MOST_INDENTED_STUDENTS = 50


def as_json(result: AssignmentResult) -> str:
    header = {
        "format": FORMAT,
        "title": result.title,
        "seed": result.seed,
        "max_score": number(result.max_score),
        "problems": [
            {"name": each.problem, "max_score": number(each.max_score), **json_report.setting(each)}
            for each in result.problems
        ],
    }
    students = (_student(student, result.max_score) for student in result.students)
    if len(result.students) <= _MOST_INDENTED_STUDENTS:
        return dumps(header | {"students": list(students), "warnings": result.warnings}, indent=2) + "\n"
    lines = ",\n".join(map(dumps, students))
    return f'{dumps(header).removesuffix("}")}, "students": [\n{lines}\n], "warnings": {dumps(result.warnings)}}}\n'


def _student(student: StudentMark, max_score: float) -> dict[str, Any]:
    submission, lateness = student.submission, student.lateness
    return {
        "id": submission.id,
        "name": submission.shown_name,
        "score": number(student.score),
        "max_score": number(max_score),
        "student": asdict(submission.student) if submission.student else None,
        "earned": number(student.earned),
        "late": submission.late,
        "due": _iso(lateness.due),
        "extended": lateness.extended,
        "submitted": _iso(lateness.submitted),
        "days_late": lateness.days,
        "penalty_percent": number(lateness.percent),
        "penalty": number(student.penalty),
        "overridden": student.overridden,
        "absent": student.absent,
        "undecided": student.undecided or None,
        "comment": student.comment,
        "steps": totals.steps(student, max_score),
        "notes": submission.notes,
        "problems": list(map(_problem, student.problems)),
    }


def _problem(mark: ProblemMark) -> dict[str, Any]:
    return {
        "name": mark.name,
        "score": number(mark.score),
        "max_score": number(mark.max_score),
        "verdict": mark.graded.verdict if mark.graded else None,
        "files": mark.files,
        "overridden": mark.overridden,
        "comment": mark.comment,
        "graded": json_report.submission_entry(mark.graded, mark.max_score) if mark.graded else None,
    }


def _iso(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def as_csv(result: AssignmentResult) -> bytes:
    header = ["id", "name", "score", "max_score"]
    header += [f"{what} {each.problem}" for each in result.problems for what in ("score", "verdict")]
    header += ["earned", "submitted", "days_late", "penalty", "remarks", "comment", "steps", "notes"]
    rows = [header, *(_row(student, result.max_score) for student in result.students)]
    return csv_report.encode([csv_report.as_text(cell) for cell in row] for row in rows)


def _row(student: StudentMark, max_score: float) -> list[str]:
    submission, lateness = student.submission, student.lateness
    cells = [submission.id, submission.shown_name, wording.points(student.score), wording.points(max_score)]
    for mark in student.problems:
        cells += [wording.points(mark.score), mark.graded.verdict if mark.graded else ""]
    lists = (totals.remarks(student), totals.comments(student), totals.steps(student, max_score), totals.notes(student))
    return [
        *cells,
        wording.points(student.earned),
        totals.clock(lateness.submitted) if lateness.submitted else "",
        wording.points(lateness.days),
        wording.points(student.penalty),
        *(" | ".join(" ".join(line.split()) for line in lines) for lines in lists),
    ]


def as_junit(result: AssignmentResult) -> str:
    return junit.document(result.title, (suite for student in result.students for suite in _suites(student, result)))


def _suites(student: StudentMark, result: AssignmentResult) -> Iterator[Element]:
    """Yields a suite for each problem that the student handed in, and one for their total."""
    who = wording.name_and_id(student.submission.shown_name, student.submission.id)
    for mark in student.problems:
        if mark.graded:
            yield junit.suite_of(mark.graded, mark.max_score, f"{who}: {mark.name}")
    facts = {
        "score": student.score,
        "max_score": result.max_score,
        "earned": student.earned,
        "penalty": student.penalty,
    }
    suite = junit.new_suite(who, {name: wording.points(value) for name, value in facts.items()})
    for mark in student.problems:
        if not mark.graded and not student.absent:
            junit.add_check(suite, f"{mark.name} handed in", "failure", totals.problem_step(mark))
    junit.add_check(
        suite, "total", ("skipped" if student.absent else "error") if student.undecided else "", student.undecided
    )
    lines = [*totals.steps(student, result.max_score), *totals.comments(student), *student.submission.notes]
    yield junit.finished(suite, 0, "\n".join(lines))


RENDERERS: dict[str, Callable[[AssignmentResult], str | bytes]] = {
    "json": as_json,
    "csv": as_csv,
    "junit": as_junit,
    "html": html.render_assignment,
}
"""By the flag that asks for each."""
