"""A page for each student, holding nothing of other students and nothing of secret cases."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from harness.errors import InputError
from harness.model.marks import AssignmentResult, StudentMark
from harness.model.results import CaseResult, GradeResult, GroupResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict
from harness.reports import totals
from harness.reports.pages import Drawings, render_page
from harness.support.blob import digest_of
from harness.support.files import write_atomically
from harness.support.output_folder import locked

_FORMAT = 1
_LONGEST_NAME_BYTES = 100
_MOST_CHARACTERS_HELD = 16_000_000
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Page:
    """One student's page. It is rendered when it is written, so that a large class's are not all in memory."""

    submission: Submission
    render: Callable[[], str]


def pages(result: GradeResult) -> list[Page]:
    return [Page(graded.submission, partial(_page, graded, result)) for graded in result.submissions]


def rendered_early(pages: list[Page]) -> list[Page]:
    """Returns the pages with the first ones rendered now, as many as are harmless to hold in memory."""
    ready: list[Page] = []
    room = _MOST_CHARACTERS_HELD
    while room > 0 and len(ready) < len(pages):
        page = pages[len(ready)]
        text = page.render()
        ready.append(Page(page.submission, partial(str, text)))
        room -= len(text)
    return [*ready, *pages[len(ready) :]]


def assignment_page(student: StudentMark, result: AssignmentResult) -> Page:
    return Page(student.submission, partial(_assignment_page, student, result.title, result.max_score))


def write(result: GradeResult, folder: Path) -> None:
    write_pages(pages(result), folder)


def write_pages(pages: Iterable[Page], folder: Path) -> None:
    """Writes each student's page into the folder, replacing only their own earlier page."""
    taken: set[str] = set()
    with locked(folder):
        for page in pages:
            path = _place_for(page.submission, folder, taken)
            taken.add(path.name.casefold())
            if not _holds(path, content := page.render().encode(errors="backslashreplace")):
                write_atomically(path, content)


def moodle_zip(by_participant: Mapping[str, Page]) -> bytes:
    """Returns the zip for Moodle's "Upload multiple feedback files in a zip".

    Moodle splits each file's name at underscores into a name, which it ignores, the participant's number, the plugin's
    type and name, and the name that the student will see.
    """
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for participant, page in by_participant.items():
            name = _file_name_part(page.submission.shown_name).replace("_", " ") or "Participant"
            archive.writestr(f"{name}_{participant}_assignfeedback_file_marks.html", page.render())
    return content.getvalue()


def _page(graded: SubmissionResult, result: GradeResult) -> str:
    # The template is handed no more than it may show. The seed would give away every secret case.
    return render_page(
        "feedback.html",
        mark=_mark(graded.submission),
        title=result.title or result.problem,
        name=graded.submission.shown_name,
        max_score=result.max_score,
        graded=_without_secrets(graded),
        public_failures=_public_failures(graded),
        drawings=Drawings(),
    )


def _assignment_page(student: StudentMark, title: str, max_score: float) -> str:
    problems = tuple(replace(each, graded=each.graded and _without_secrets(each.graded)) for each in student.problems)
    return render_page(
        "assignment_feedback.html",
        mark=_mark(student.submission),
        title=title,
        name=student.submission.shown_name,
        max_score=max_score,
        student=replace(student, problems=problems),
        totals=totals,
        failures={each.name: _public_failures(each.graded) for each in problems if each.graded},
        new_drawings=Drawings,
    )


def _without_secrets(graded: SubmissionResult) -> SubmissionResult:
    example = None if graded.counterexample and graded.counterexample.secret else graded.counterexample
    notes = [note for note in graded.notes if note not in graded.submission.teacher_notes]
    if graded.first_failure and graded.score is not None and not (example or _public_failures(graded)):
        notes.append("the inputs that it is known to fail are secret cases, so they are withheld")
    return replace(
        graded,
        notes=tuple(notes),
        groups=tuple(map(_as_students_see, graded.groups)),
        counterexample=example,
        fails_when=None if graded.fails_when and graded.fails_when.secret else graded.fails_when,
        bug=None,
        challenge=None,
    )


def _as_students_see(group: GroupResult) -> GroupResult:
    """Returns a group's results with only the verdicts of secret cases.

    A program could spell out its input through its time or its memory.
    """
    if group.rules.public:
        return group
    return replace(group, cases=tuple(_verdict_alone(case.name, case.verdict) for case in group.cases))


@cache
def _verdict_alone(name: str, verdict: Verdict) -> CaseResult:
    return CaseResult(name, verdict)


def _public_failures(graded: SubmissionResult) -> list[CaseResult]:
    cases = (case for group in graded.groups if group.rules.public for case in group.cases)
    return [case for case in cases if case.verdict not in (Verdict.AC, Verdict.SKIPPED)]


def _place_for(submission: Submission, folder: Path, taken: set[str]) -> Path:
    """Returns the path of the student's page from an earlier run, or else a free one."""
    stem = _stem(submission)
    paths = [folder / f"{stem}.html", folder / f"{stem}-{digest_of(submission.id)[:10]}.html"]
    paths = [path for path in paths if path.name.casefold() not in taken]
    own = (path for path in paths if _is_page_of(submission, path))
    free = (path for path in paths if not path.exists() and not path.is_symlink())
    if not (usable := next(chain(own, free), None)):
        raise InputError(f"cannot write {folder / stem}.html: other files are in the way; choose an empty folder")
    return usable


def _holds(path: Path, content: bytes) -> bool:
    """Whether a rerun can leave the file alone. Reading it costs far less than replacing it."""
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def _stem(submission: Submission) -> str:
    parts = (submission.id,) if submission.student is None else dict.fromkeys((submission.name, submission.id))
    stem = "_".join(filter(None, map(_file_name_part, parts))) or "submission"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem


def _file_name_part(text: str) -> str:
    kept = (c if c in ".-" or unicodedata.category(c)[0] in "LMN" else "_" for c in unicodedata.normalize("NFC", text))
    safe = re.sub("_+", "_", "".join(kept)).strip("._-")
    return safe.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")


def _mark(submission: Submission) -> str:
    return f"judge-harness feedback {_FORMAT} {digest_of(submission.id)[:16]}"


def _is_page_of(submission: Submission, path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            return _mark(submission).encode() in file.read(400)
    except OSError:
        return False
