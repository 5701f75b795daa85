"""The reports that `harness grade` is asked for: refused early if they cannot be written, and written at the end."""

import functools
import importlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.console import say, show, wants_colour, warn
from harness.cli.options import FILE, FOLDER
from harness.errors import InputError
from harness.support.files import require_writable, write_atomically

if TYPE_CHECKING:
    from harness.classroom.gradebook import Gradebook
    from harness.model.results import GradeResult

# Each flag's module in harness.reports, and its help.
_FILE_REPORTS = {
    "json": ("json_report", "Write every verdict and measurement as JSON."),
    "csv": ("csv_report", "Write the marks for a spreadsheet; with --gradebook, the filled gradebook."),
    "junit": ("junit", "Write JUnit XML, for CI systems."),
    "html": ("html", "Write one self-contained page on the whole class."),
}


@dataclass
class Reports:
    files: dict[str, Path]
    feedback: Path | None
    gradebook_path: Path | None
    column: str | None
    _gradebook: "Gradebook | None" = field(default=None, init=False)

    def prepare(self, inputs: Sequence[Path]) -> None:
        if self.gradebook_path:
            from harness.classroom.gradebook import Gradebook

            self._gradebook = Gradebook.read(self.gradebook_path, self.column)
            self.files.setdefault("csv", self.gradebook_path.with_name(f"{self.gradebook_path.stem}-filled.csv"))
        elif self.column is not None:
            raise InputError("--column needs --gradebook")
        taken = {path.resolve(): "a submission" for path in inputs}
        if self.gradebook_path:
            taken[self.gradebook_path.resolve()] = "the gradebook as downloaded"
        for flag, path in self.files.items():
            require_writable(path)
            if (user := taken.setdefault(path.resolve(), f"--{flag}")) != f"--{flag}":
                raise InputError(f"--{flag} would overwrite {path}, which is {user}")
        if self.feedback:
            require_writable(self.feedback, folder=True)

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
        *(click.option(f"--{flag}", type=FILE, help=text) for flag, (_, text) in _FILE_REPORTS.items()),
        click.option("--feedback", type=FOLDER, metavar="DIR", help="Write a page for each student."),
        click.option(
            "--gradebook",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Fill in a copy of this Canvas, Moodle or Blackboard download, for upload.",
        ),
        click.option("--column", metavar="NAME", help="The gradebook's column for the marks."),
    ]
    return functools.reduce(lambda decorated, flag: flag(decorated), reversed(flags), gathered)
