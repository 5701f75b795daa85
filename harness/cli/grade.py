"""`harness grade`: its flags, and writing the reports that they ask for."""

import functools
import importlib
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli import options
from harness.cli.console import say, show, stage, wants_colour, warn
from harness.cli.options import Amount, open_cases, open_problem, workers
from harness.cli.outputs import CSV_REPORT, FOLDER, HTML_REPORT, JSON_REPORT, JUNIT_REPORT, OutputFile
from harness.errors import InputError, JudgeError
from harness.support.files import write_atomically

if TYPE_CHECKING:
    from harness.classroom.gradebook import Gradebook
    from harness.model.results import GradeResult
    from harness.model.submission import Submission
    from harness.work.executor import Executor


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


def _report_options(function: Callable[..., int]) -> Callable[..., int]:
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


@click.command()
@options.problem_argument
@click.argument("paths", nargs=-1, metavar="[SUBMISSION]...", type=click.Path(exists=True, path_type=Path))
@options.cases_option
@options.seed_option
@click.option("--group", "groups", multiple=True, metavar="NAME", help="Grade on this group only. May be repeated.")
@click.option("--single", is_flag=True, help="Each folder or zip is one submission, not a class.")
@click.option("--only", metavar="ID", help="Grade this submission only, and show every case.")
@click.option("--zip-encoding", metavar="NAME", help="Encoding of the file names in a zip, if the guess is wrong.")
@options.limit_options
@click.option("--max-score", type=Amount(0, min_open=True), metavar="N", help="Scale full marks to this.")
@click.option(
    "--shrink-seconds",
    type=Amount(0),
    default=2,
    metavar="S",
    help="Time for each counterexample; 0 for none.  [default: 2]",
)
@_report_options
@click.option("--no-cache", is_flag=True, help="Run every case again.")
@options.cluster_option
@options.running_options
def command(
    problem: str,
    paths: tuple[Path, ...],
    cases: Path | None,
    seed: int,
    groups: tuple[str, ...],
    single: bool,
    only: str | None,
    zip_encoding: str | None,
    time_limit: float | None,
    memory_limit: float | None,
    max_score: float | None,
    shrink_seconds: float,
    reports: Reports,
    no_cache: bool,
    cluster: str | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """Build, run and mark submissions.

    A SUBMISSION is a source file, an executable, or a class: a folder, or a zip as Canvas, Moodle or Blackboard
    gives it. With none, the problem's own solutions are judged against their labels. Finished runs are kept, so an
    interrupted command goes on where it stopped.

    \b
    Examples:
      harness grade maze solution.cpp
      harness grade maze submissions.zip --seed 8431 --html class.html
      harness grade flip class.zip --gradebook grades.csv --column "Lab 3" --csv upload.csv
    """
    from harness.classroom.grade import grade_class
    from harness.classroom.submissions import find_submission, read_submissions
    from harness.grading.grade import own_submissions, with_labels_checked
    from harness.suite.checker_probe import checker_flaws

    loaded = open_problem(problem)
    reports.prepare()
    submissions = read_submissions(paths, single, zip_encoding) if paths else own_submissions(loaded)
    if only is not None:
        submissions = [find_submission(submissions, only)]
    with workers(jobs, no_sandbox, cluster, untrusted=bool(paths)) as executor:
        suite = open_cases(loaded, executor, seed, cases)
        loaded = options.with_limits(loaded, executor, time_limit, memory_limit, use_cache=not no_cache)
        if not paths and only is None:
            for flaw in checker_flaws(executor.machine, loaded.rules, suite):
                warn(flaw)
            submissions = _buildable(submissions, executor)
        result = grade_class(
            loaded,
            suite,
            submissions,
            executor,
            groups=groups,
            max_score=max_score,
            shrink_seconds=shrink_seconds,
            use_cache=not no_cache,
            keep_details=only is not None,
            stages=stage,
        )
    if not paths:
        result = with_labels_checked(result, loaded.solutions)
    reports.deliver(result, every_case=only is not None)
    for warning in result.warnings:
        warn(warning)
    return _exit_status(result)


def _buildable(solutions: list["Submission"], executor: "Executor") -> list["Submission"]:
    """Leaves out, with a warning, the problem's own solutions in languages that this machine lacks."""
    kept = []
    for solution in solutions:
        try:
            if solution.program:
                executor.toolchain_identity(solution.program.language)
            kept.append(solution)
        except JudgeError as error:
            warn(f"{solution.name} is left out: {error}")
    if not kept:
        raise JudgeError("none of the problem's solutions can be built here")
    return kept


def _exit_status(result: "GradeResult") -> int:
    from harness.model.verdict import Verdict

    if any(each.verdict is Verdict.JE for each in result.submissions):
        return 3
    passed = (
        each.verdict is Verdict.AC if each.as_labelled is None else each.as_labelled for each in result.submissions
    )
    return 0 if all(passed) else 1
