"""A contest's problems as one table: for a terminal, and as JSON, CSV and JUnit XML."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from harness.model.contest import OUTCOMES, CheckedProblem
from harness.model.results import SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import csv_report, json_report, junit, wording
from harness.reports.terminal import Column, lay_out
from harness.reports.terminal_style import Style, cut, one_line, safe_lines
from harness.support.text import count_of

FORMAT = 1
_MOST_LINES_A_PROBLEM = 12
_COLOURS = dict(zip(OUTCOMES, (Verdict.AC, Verdict.WA, Verdict.JE, Verdict.JE), strict=True))

Rows = Sequence[CheckedProblem]


def graded_table(name: str, rows: Rows, *, colour: bool, width: int) -> str:
    """Returns the report of `grade`: the table, then each error and each solution that is not as labelled."""
    facts = [
        Column("Limit", [f"{row.graded.limits.time_seconds:g} s" if row.graded else "" for row in rows], "right"),
        Column("Slowest right", [wording.seconds(row.slowest_right) for row in rows], "right"),
        Column("As labelled", [_tally([row]) if row.graded else "" for row in rows], "right"),
    ]
    if any(row.left_out for row in rows):
        facts.append(Column("Left out", [str(row.left_out or "") for row in rows], "right"))
    closing = [f"{_tally(rows)} solutions as labelled."] if any(row.graded for row in rows) else []
    if len(rows) > 1 and any(map(_unexpected, rows)):
        closing.append("For one problem's whole report, add --only NAME.")
    return _report(name, rows, facts, closing, Style(colour, max(width, 40)))


def validated_table(name: str, rows: Rows, *, colour: bool, width: int) -> str:
    """Returns the report of `validate`: the table, then each error and each invalid case."""
    invalid = Column("Invalid", ["" if row.error else str(len(row.invalid)) for row in rows], "right")
    cases, illegal = sum(row.cases or 0 for row in rows), sum(len(row.invalid) for row in rows)
    closing = [f"{cases - illegal} of {count_of(cases, 'case')} valid."] if cases else []
    return _report(name, rows, [invalid], closing, Style(colour, max(width, 40)))


def _report(name: str, rows: Rows, facts: list[Column], closing: list[str], style: Style) -> str:
    table = [
        Column("Problem", [_title(row) for row in rows]),
        Column("Result", [row.outcome for row in rows], verdicts=[_COLOURS[row.outcome] for row in rows]),
        Column("Cases", [str(row.cases or "") for row in rows], "right"),
        *facts,
    ]
    counts = Counter(row.outcome for row in rows)
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
    parts = [
        [style.bold(one_line(name))],
        lay_out(table, style),
        *(_details(row, style) for row in rows if row.outcome != "ok"),
        style.wrap(" ".join([f"{count_of(len(rows), 'problem')}: {outcomes}.", *closing])),
    ]
    return "\n\n".join("\n".join(part) for part in parts)


def _title(row: CheckedProblem) -> str:
    return one_line(f"{row.label} {row.name}".strip())


def _details(row: CheckedProblem, style: Style) -> list[str]:
    lines = safe_lines(row.error) if row.error else []
    lines += [one_line(" ".join(each.split())) for each in row.invalid]
    lines += [cut(one_line(_surprise(each)), 2 * style.width) for each in _unexpected(row)]
    if (hidden := len(lines) - _MOST_LINES_A_PROBLEM) > 1:
        lines[_MOST_LINES_A_PROBLEM:] = [f"and {hidden} more lines"]
    heading = f"{style.bold(_title(row))}: {style.verdict(_COLOURS[row.outcome], row.outcome)}"
    return [heading, *(f"  {line}" for line in lines)]


def _solutions(row: CheckedProblem) -> Sequence[SubmissionResult]:
    return row.graded.submissions if row.graded else ()


def _unexpected(row: CheckedProblem) -> list[SubmissionResult]:
    return [each for each in _solutions(row) if not each.as_labelled or each.verdict is Verdict.JE]


def _tally(rows: Rows) -> str:
    total = sum(len(_solutions(row)) for row in rows)
    return f"{total - sum(len(_unexpected(row)) for row in rows)} of {total}"


def _surprise(graded: SubmissionResult) -> str:
    """Returns one line on what a solution got in place of its label."""
    case = graded.first_failure
    errors = [line for line in graded.compiler_message.splitlines() if "error" in line.lower()]
    reason = case.message if case else next(iter(errors if graded.verdict is Verdict.CE else graded.notes), "")
    place = f" on {wording.place(case)}" if case else ""
    return f"{graded.submission.name} got {graded.verdict}{place}" + (f": {' '.join(reason.split())}" if reason else "")


def as_json(name: str, rows: Rows) -> str:
    problems = ",\n".join(json_report.dumps(_entry(row)) for row in rows)
    return f'{{"format": {FORMAT}, "contest": {json_report.dumps(name)}, "problems": [\n{problems}\n]}}\n'


def _entry(row: CheckedProblem) -> dict[str, Any]:
    result = row.graded
    submissions = (
        [json_report.submission_entry(each, result.max_score) for each in result.submissions] if result else []
    )
    return {
        "name": row.name,
        "label": row.label or None,
        "result": row.outcome,
        "error": row.error or None,
        "cases": row.cases,
        "left_out": row.left_out,
        "slowest_right_seconds": row.slowest_right,
        "graded": result and {"problem": result.problem, **json_report.setting(result), "submissions": submissions},
    }


def as_csv(name: str, rows: Rows) -> bytes:
    header = [
        "label",
        "problem",
        "result",
        "cases",
        "time_limit",
        "slowest_right",
        "solutions",
        "as_labelled",
        "left_out",
        "details",
    ]
    return csv_report.encode([header, *([csv_report.as_text(cell) for cell in _cells(row)] for row in rows)])


def _cells(row: CheckedProblem) -> list[str]:
    if not row.graded:
        return [row.label, row.name, row.outcome, *[""] * 6, " ".join(row.error.split())]
    total, unexpected = len(row.graded.submissions), _unexpected(row)
    numbers = (
        row.cases,
        row.graded.limits.time_seconds,
        row.slowest_right,
        total,
        total - len(unexpected),
        row.left_out,
    )
    figures = ["" if number is None else f"{number:g}" for number in numbers]
    return [row.label, row.name, row.outcome, *figures, " | ".join(map(_surprise, unexpected))]


def as_junit(name: str, rows: Rows) -> str:
    return junit.document(name, (suite for row in rows for suite in _suites(row)))


def _suites(row: CheckedProblem) -> Iterator[Element]:
    """Yields a suite for each of a problem's solutions, or one for the error that stopped it."""
    if row.graded:
        for each in row.graded.submissions:
            yield junit.suite_of(each, row.graded.max_score, f"{row.name}: {each.submission.name}")
    else:
        suite = junit.new_suite(row.name, {})
        junit.add_check(suite, "can be judged", "error", row.error)
        yield junit.finished(suite, 0, "")


RENDERERS: dict[str, Callable[[str, Rows], str | bytes]] = {"json": as_json, "csv": as_csv, "junit": as_junit}
"""By the flag that asks for each."""
