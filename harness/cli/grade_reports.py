"""The report flags of `harness grade`, and writing what they ask for."""

import functools
import importlib
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.console import say, show, wants_colour, warn
from harness.cli.outputs import CSV_REPORT, FOLDER, HTML_REPORT, JSON_REPORT, JUNIT_REPORT, OutputFile
from harness.errors import InputError
from harness.support.files import write_atomically

if TYPE_CHECKING:
    from harness.classroom.gradebook import Gradebook
    from harness.model.results import GradeResult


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
# Each flag's module in harness.reports, its kind of file, and its help.
_FILE_REPORTS = {
    "json": ("json_report", JSON_REPORT, "Write every verdict and measurement as JSON."),
    "csv": ("csv_report", _MARKS, "Write the marks for a spreadsheet; with --gradebook, the filled gradebook."),
    "junit": ("junit", JUNIT_REPORT, "Write JUnit XML, for CI systems."),
    "html": ("html", HTML_REPORT, "Write one self-contained page on the whole class."),
}


@dataclass
class Reports:
    """The reports that the flags ask for. The gradebook is read before grading, so that a bad one is refused early."""

    files: dict[str, Path]
    feedback: Path | None
    gradebook_path: Path | None
    column: str | None
    _gradebook: "Gradebook | None" = field(default=None, init=False)

    def prepare(self) -> None:
        if self.gradebook_path:
            from harness.classroom.gradebook import Gradebook

            self._gradebook = Gradebook.read(self.gradebook_path, self.column)
        elif self.column is not None:
            raise InputError("--column needs --gradebook")

    def deliver(self, result: "GradeResult", *, every_case: bool) -> None:
        from harness.reports import terminal

        filled = self._gradebook.fill(result) if self._gradebook else None
        for flag, path in self.files.items():
            report = importlib.import_module(f"harness.reports.{_FILE_REPORTS[flag][0]}")
            write_atomically(path, filled.content if filled and flag == "csv" else report.render(result))
        if self.feedback:
            from harness.reports import feedback

            feedback.write(result, self.feedback)
        width = shutil.get_terminal_size((120, 24)).columns
        show(terminal.render(result, colour=wants_colour(), width=width, every_case=every_case))
        if filled:
            say(f"\nThe gradebook to upload is {self.files['csv']}")
            for line in filled.unmatched:
                say(f"  {line}")
            for warning in filled.warnings:
                warn(warning)


def report_options(function: Callable[..., int]) -> Callable[..., int]:
    """Adds the report flags, and hands them over as one `reports` argument."""

    @functools.wraps(function)
    def gathered(feedback: Path | None, gradebook: Path | None, column: str | None, **others: Any) -> int:
        files = {flag: path for flag in _FILE_REPORTS if (path := others.pop(flag))}
        return function(reports=Reports(files, feedback, gradebook, column), **others)

    flags = [
        *(
            click.option(f"--{flag}", type=kind, help=text, callback=_beside_gradebook if flag == "csv" else None)
            for flag, (_, kind, text) in _FILE_REPORTS.items()
        ),
        click.option("--feedback", type=FOLDER, metavar="DIR", help="Write a page for each student."),
        click.option(
            "--gradebook",
            is_eager=True,  # The default of --csv depends on it.
            type=click.Path(dir_okay=False, path_type=Path),
            help="Fill in a copy of this Canvas, Moodle or Blackboard download, for upload.",
        ),
        click.option("--column", metavar="NAME", help="The gradebook's column for the marks."),
    ]
    return functools.reduce(lambda decorated, flag: flag(decorated), reversed(flags), gathered)
