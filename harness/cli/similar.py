"""harness similar"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli import options, outputs
from harness.cli.console import say, stage, warn
from harness.errors import InputError
from harness.support.files import write_atomically

if TYPE_CHECKING:
    from harness.analysis.similarity.compare import WrongOutputs
    from harness.model.submission import Submission

_PAIRS_ON_THE_PAGE = 100
_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="CLASS...", type=_EXISTING)
@click.option("--starter", "starters", multiple=True, type=_EXISTING, help="Code that you gave out. May be repeated.")
@click.option(
    "--least",
    type=options.Amount(0, 1),
    metavar="SCORE",
    help="List pairs from this score; 0 lists every pair.  [default: 0.6]",
)
@click.option("--problem", metavar="PROBLEM", help="Also grade on this problem, and count rare shared wrong outputs.")
@options.seed_option
@click.option("--zip-encoding", metavar="NAME", help="Encoding of the file names in a zip, if the guess is wrong.")
@click.option("--json", "json_file", type=outputs.JSON_REPORT, help="Write the pairs as JSON.")
@click.option("--html", "html_file", type=outputs.HTML_REPORT, help="Write a page with the matches side by side.")
@options.running_options
def command(
    paths: tuple[Path, ...],
    starters: tuple[Path, ...],
    least: float | None,
    problem: str | None,
    seed: int,
    zip_encoding: str | None,
    json_file: Path | None,
    html_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """List the submissions that are most alike.

    A CLASS is a folder, or a zip as your LMS gives it. Add an earlier year's to compare with that too. A high score is
    a reason to read two programs, not a finding, so the exit status is 0 whatever is listed.

    \b
    Examples:
      harness similar submissions.zip --html similar.html
      harness similar class/ --starter skeleton.py --least 0.8
    """
    from harness.analysis.similarity.compare import evidence_for, rank_pairs
    from harness.analysis.similarity.graded import comparable
    from harness.analysis.similarity.results import DEFAULT_LEAST
    from harness.analysis.similarity.starter import read_starter
    from harness.classroom.submissions import read_submissions
    from harness.reports import similarity as report

    least = DEFAULT_LEAST if least is None else least
    given = []
    for path in starters:
        if not (found := read_starter(path)):
            raise InputError(f"--starter {path} holds no source file")
        given += found
    submissions = read_submissions(paths, zip_encoding=zip_encoding)
    programs = comparable(submissions)
    for each in submissions:
        if each.id not in programs:
            warn(f"{each.shown_name} is left out: {each.invalid_reason or 'it has no source'}")
    if not programs:
        raise InputError("no submission holds a program to compare")
    wrong = _wrong_outputs(problem, paths, submissions, seed, jobs, no_sandbox) if problem else None
    ranking = rank_pairs(programs, least, given, wrong, stage)
    compared = [each for each in submissions if each.id in programs]
    if json_file:
        write_atomically(json_file, report.as_json(ranking))
    if html_file:
        evidence = evidence_for(ranking, programs, _PAIRS_ON_THE_PAGE, given)
        write_atomically(html_file, report.as_html(evidence, compared, least))
    say(report.as_text(ranking, len(ranking), compared, least))
    return 0


def _wrong_outputs(
    problem: str,
    paths: tuple[Path, ...],
    submissions: list["Submission"],
    seed: int,
    jobs: int | None,
    no_sandbox: bool,
) -> "WrongOutputs":
    from harness.analysis.similarity.graded import wrong_outputs
    from harness.formats.native import locate
    from harness.grading.grade import grade

    loaded = options.open_problem(problem)
    private = [locate(problem, Path()), *loaded.case_folders, *paths]
    with options.workers(jobs, no_sandbox, untrusted=True, private=private) as executor:
        suite = options.open_cases(loaded, executor, seed, None)
        loaded = options.with_limits(loaded, executor, None, None)
        return wrong_outputs(grade(loaded, suite, submissions, executor, stages=stage).submissions)
