"""The report flags of `harness grade`, and writing what they ask for."""

import functools
import importlib
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.console import say, show, wants_colour, warn
from harness.cli.outputs import CSV_REPORT, FOLDER, HTML_REPORT, JSON_REPORT, JUNIT_REPORT, OutputFile
from harness.errors import InputError
from harness.support.ahead import ahead
from harness.support.files import write_atomically

if TYPE_CHECKING:
    from harness.classroom.gradebook import Filled, Gradebook
    from harness.classroom.matching import Matching
    from harness.model.results import GradeResult
    from harness.reports.feedback import Page


def _is_earlier_csv(start: bytes, arguments: Mapping[str, Any]) -> bool:
    """Whether a file is our list of marks, or a copy of this gradebook in the form in which we write one."""
    if CSV_REPORT.recognises(start, arguments):
        return True
    header, line_end, _ = start.decode(errors="replace").partition("\r\n")
    if not (arguments["gradebook"] and header.startswith("\ufeff") and line_end):
        return False
    from harness.classroom.sheet import read_sheet

    # A filled copy has the gradebook's header, though perhaps with other delimiters and without its title rows.
    downloaded = read_sheet(arguments["gradebook"]).text
    return any(_words(line) == _words(header.partition("\n")[0]) for line in downloaded.splitlines()[:100])


def _words(line: str) -> list[str]:
    return re.findall(r"\w+", line)


def _beside_gradebook(ctx: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    gradebook = ctx.params.get("gradebook")
    return gradebook.with_name(f"{gradebook.stem}-filled.csv") if isinstance(gradebook, Path) and not path else path


_MARKS = OutputFile("a CSV report or a filled copy of the gradebook", ".csv", _is_earlier_csv)
_FEEDBACK_ZIP = OutputFile(
    "a zip of feedback",
    ".zip",
    lambda start, _: re.match(rb"PK\x03\x04.{26}[^_]*_\d+_assignfeedback_file_marks\.html", start, re.DOTALL),
)
# Each flag's module in harness.reports, its kind of file, and its help.
_FILE_REPORTS = {
    "json": ("json_report", JSON_REPORT, "Write every verdict and measurement as JSON."),
    "csv": ("csv_report", _MARKS, "Write the marks for a spreadsheet; with --gradebook, the filled gradebook."),
    "junit": ("junit", JUNIT_REPORT, "Write JUnit XML, for CI systems."),
    "html": ("html", HTML_REPORT, "Write one self-contained page on the whole class."),
}
_CASES_RENDERED_APART = range(3000, 100_000)
"""With fewer results a fork costs more than it saves, and with more its copy of them takes too much memory."""


@dataclass
class Reports:
    """The reports that the flags ask for. The gradebook is read before grading, so that a bad one is refused early."""

    files: dict[str, Path]
    feedback: Path | None
    feedback_zip: Path | None
    gradebook_path: Path | None
    column: str | None
    feedback_column: str | None
    gradebook: "Gradebook | None" = field(default=None, init=False)

    def prepare(self, *, one_student: bool) -> None:
        if self.gradebook_path:
            from harness.classroom.gradebook import Gradebook

            self.gradebook = Gradebook.read(self.gradebook_path, self.column, self.feedback_column)
            # Looking one student up must not cost the copy that has the whole class's marks.
            is_default = click.get_current_context().get_parameter_source("csv") is click.core.ParameterSource.DEFAULT
            if one_student and is_default and self.files["csv"].exists():
                warn(f"{self.files.pop('csv')} is left as it is; to enter this one mark, name a file with --csv")
        elif self.column is not None or self.feedback_column is not None:
            raise InputError(f"{'--feedback-column' if self.column is None else '--column'} needs --gradebook")
        if self.feedback_zip and not (self.gradebook and self.gradebook.layout.lms == "moodle"):
            raise InputError("--feedback-zip needs Moodle's grading worksheet as --gradebook, to know who is who")

    def deliver(self, result: "GradeResult", matching: "Matching | None", *, every_case: bool) -> bool:
        """Writes and prints one problem's reports. Returns False if a gradebook was given and nobody matched it."""
        from harness.reports import terminal

        filled = self.gradebook.fill(result, matching) if self.gradebook and "csv" in self.files else None
        with self.writing_files(lambda flag: _renderer(flag)(result), filled, [result]):
            pages = {page.submission.id: page for page in self._pages(result)}
            summary = terminal.render(result, colour=wants_colour(), width=terminal_width(), every_case=every_case)
        if self.feedback or self.feedback_zip:
            pairs = matching.pairs if matching else []
            self.write_feedback(
                list(pages.values()), {person.id: pages[each.id] for person, each in pairs if each.id in pages}
            )
        show(summary)
        return self.announce(filled)

    def _pages(self, result: "GradeResult") -> list["Page"]:
        if not (self.feedback or self.feedback_zip):
            return []
        from harness.reports import feedback

        return feedback.rendered_early(feedback.pages(result))

    def write_files(self, render: Callable[[str], str | bytes], filled: "Filled | None") -> None:
        """`render` makes the report for a flag, such as "json"."""
        with self.writing_files(render, filled, []):
            pass

    @contextmanager
    def writing_files(
        self, render: Callable[[str], str | bytes], filled: "Filled | None", results: Sequence["GradeResult"]
    ) -> Iterator[None]:
        """Writes the files after the block, even if it fails. Those of large results are rendered on other cores."""
        cases = sum(len(group.cases) for result in results for each in result.submissions for group in each.groups)
        with ExitStack() as forks:
            reports: dict[str, Callable[[], str | bytes]] = {}
            for flag in self.files:
                reports[flag] = functools.partial(render, flag)
                if flag != "csv" and cases in _CASES_RENDERED_APART:
                    reports[flag] = forks.enter_context(ahead(reports[flag]))

            def write() -> None:
                for flag, path in self.files.items():
                    write_atomically(path, filled.content if filled and flag == "csv" else reports[flag]())

            try:
                yield
            except Exception:
                write()
                raise
            write()

    def write_feedback(self, pages: list["Page"], by_participant: Mapping[str, "Page"]) -> None:
        from harness.reports import feedback

        if self.feedback:
            feedback.write_pages(pages, self.feedback)
        if self.feedback_zip and by_participant:
            write_atomically(self.feedback_zip, feedback.moodle_zip(by_participant))
        elif self.feedback_zip:
            warn(f"{self.feedback_zip} was not written, since no submission matches the worksheet")

    def announce(self, filled: "Filled | None") -> bool:
        """Says what to upload and what to check first. Returns False if nobody matched the gradebook."""
        if filled is None:
            return True
        if filled.matched:
            say(f"\nThe gradebook to upload is {self.files['csv']}")
        else:
            say(f"\nNo submission matches a row of {self.gradebook_path}, so no mark was entered.")
        for line in filled.unmatched:
            say(f"  {line}")
        if filled.matched and self.feedback_zip:
            say(f"The feedback to upload is {self.feedback_zip}")
        for warning in filled.warnings:
            warn(warning)
        return bool(filled.matched)


def terminal_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def _renderer(flag: str) -> Any:
    return importlib.import_module(f"harness.reports.{_FILE_REPORTS[flag][0]}").render


def report_options(function: Callable[..., int]) -> Callable[..., int]:
    """Adds the report flags, and hands them over as one `reports` argument."""

    @functools.wraps(function)
    def gathered(**others: Any) -> int:
        files = {flag: path for flag in _FILE_REPORTS if (path := others.pop(flag))}
        rest = [others.pop(name) for name in ("feedback", "feedback_zip", "gradebook", "column", "feedback_column")]
        return function(reports=Reports(files, *rest), **others)

    flags = [
        *(
            click.option(f"--{flag}", type=kind, help=text, callback=_beside_gradebook if flag == "csv" else None)
            for flag, (_, kind, text) in _FILE_REPORTS.items()
        ),
        click.option("--feedback", type=FOLDER, metavar="DIR", help="Write a page for each student."),
        click.option("--feedback-zip", type=_FEEDBACK_ZIP, help="Write those pages as a zip for upload to Moodle."),
        click.option(
            "--gradebook",
            is_eager=True,  # The default of --csv depends on it.
            type=click.Path(dir_okay=False, path_type=Path),
            help="Fill in a copy of this sheet from your LMS, for upload.",
        ),
        click.option("--column", metavar="NAME", help="The gradebook's column for the marks."),
        click.option("--feedback-column", metavar="NAME", help="Its column for comments, if that is not found."),
    ]
    return functools.reduce(lambda decorated, flag: flag(decorated), reversed(flags), gathered)
