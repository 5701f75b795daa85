"""One row a submission, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from harness.analysis import overview
from harness.model.results import GradeResult, SubmissionResult
from harness.reports import wording

_HEADER = ("id", "name", "language", "late", "verdict", "score", "max_score")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Where the list separator is a semicolon, Excel starts a new cell after one, even inside quotes.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")
_LONGEST_CELL = 32_000


def render(result: GradeResult) -> bytes:
    header = [*_HEADER, *(f"group {rules.name}" for rules in result.groups), "first_failure", "diagnosis", "notes"]
    rows = [header, *(_row(graded, result) for graded in result.submissions)]
    return encode([as_text(cell) for cell in row] for row in rows)


def encode(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """Returns the rows as CSV in UTF-8, with the byte order mark without which Excel garbles all but ASCII."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _row(graded: SubmissionResult, result: GradeResult) -> list[str]:
    submission, failure = graded.submission, graded.first_failure
    return [
        submission.id,
        submission.name,
        submission.program.language if submission.program else "",
        "yes" if submission.late else "no",
        graded.verdict,
        wording.points(graded.score),
        wording.points(result.max_score),
        *(wording.points(group.score if group else None) for group in overview.by_group(result, graded)),
        failure.name if failure else "",
        " | ".join(diagnosis.name for diagnosis in graded.diagnosis),
        " | ".join(" ".join(note.split()) for note in graded.notes),
    ]


def as_text(cell: str) -> str:
    """Returns a cell with an apostrophe before anything that a spreadsheet would run as a formula."""
    plain = _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], cell)
    return _FORMULA_START.sub(r"\1'", plain[:_LONGEST_CELL])
