"""`harness grade`: its flags, and grading submissions on one problem."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli import options
from harness.cli.console import say, warn
from harness.cli.grade_challenge import DEFAULT_FOLDER, challenged, choose_folder
from harness.cli.grade_reports import Reports, report_options
from harness.cli.options import Amount, open_problem, workers
from harness.cli.outputs import FOLDER

if TYPE_CHECKING:
    from harness.model.problem import CompareMode
    from harness.model.results import GradeResult


@click.command()
@options.problem_argument
@click.argument("paths", nargs=-1, metavar="[SUBMISSION]...", type=click.Path(exists=True, path_type=Path))
@options.cases_option
@options.seed_option
@click.option("--group", "groups", multiple=True, metavar="NAME", help="Grade on this group only. May be repeated.")
@click.option("--single", is_flag=True, help="Each folder or zip is one submission, not a class.")
@click.option("--file", "named", metavar="NAME", help="Of several programs in a submission, grade this one, as in q1.*")
@click.option("--only", metavar="ID", help="Grade this student only, and show every case; or a contest's problem.")
@click.option("--zip-encoding", metavar="NAME", help="Encoding of the file names in a zip, if the guess is wrong.")
@options.limit_options
@options.comparison_options
@click.option("--max-score", type=Amount(0, min_open=True), metavar="N", help="Scale full marks to this.")
@click.option(
    "--shrink-seconds",
    type=Amount(0),
    default=2,
    metavar="S",
    help="Time for each counterexample, and for each hint; 0 for none.  [default: 2]",
)
@click.option(
    "--challenge",
    type=Amount(0, min_open=True),
    metavar="SECONDS",
    help="Fuzz each accepted submission this long, and report those that are wrong. No mark changes.",
)
@click.option(
    "--save", type=FOLDER, metavar="DIR", help=f"Where --challenge saves its cases.  [default: {DEFAULT_FOLDER}]"
)
@report_options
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
    named: str | None,
    only: str | None,
    zip_encoding: str | None,
    time_limit: float | None,
    memory_limit: float | None,
    compare: "CompareMode | None",
    tolerance: float | None,
    ignore_prompts: bool,
    max_score: float | None,
    shrink_seconds: float,
    challenge: float | None,
    save: Path | None,
    reports: Reports,
    no_cache: bool,
    cluster: str | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """Build, run and mark submissions.

    A SUBMISSION is a source file, an executable, or a class: a folder, or a zip as your LMS
    gives it. With none, the problem's own solutions are judged against their labels. Finished runs are kept, so an
    interrupted command goes on where it stopped.

    In place of PROBLEM, an assignment.yaml gives several problems one total, with a deadline and your overrides. A
    contest's folder or zip, with no SUBMISSION, has each of its problems checked.

    \b
    Examples:
      harness grade maze solution.cpp
      harness grade maze submissions.zip --seed 8431 --html class.html
      harness grade contest.zip
      harness grade assignment.yaml submissions.zip --csv marks.csv
      harness grade flip class.zip --gradebook grades.csv --column "Lab 3" --csv upload.csv
    """
    ctx = click.get_current_context()
    if _is_assignment(Path(problem)):
        from harness.cli.grade_assignment import grade_assignment

        return grade_assignment(ctx, reports)
    if not paths and (contest := options.open_contest(problem)):
        from harness.cli.grade_contest import grade_contest

        return grade_contest(ctx, contest, reports)

    from harness.classroom.submissions import find_submission, read_submissions
    from harness.cli.grade_problem import exit_status, grade_problem
    from harness.formats.course import with_comparison
    from harness.formats.native import locate
    from harness.grading.grade import own_submissions, with_labels_checked
    from harness.grading.margin import margin_of
    from harness.reports.margin import margin_lines

    loaded = with_comparison(open_problem(problem), compare, tolerance, ignore_prompts)
    folder = choose_folder(ctx, [Path(problem), cases])
    reports.prepare(one_student=only is not None)
    submissions = read_submissions(paths, single, zip_encoding, named) if paths else own_submissions(loaded)
    matching = None
    if reports.gradebook:
        matching = reports.gradebook.match(submissions)
        submissions = reports.gradebook.described(submissions, matching)
    if only is not None:
        submissions = [find_submission(submissions, only, matching)]
    private = [locate(problem, Path()), *loaded.case_folders, *filter(None, [cases]), *paths]
    with workers(jobs, no_sandbox, cluster, untrusted=bool(paths), private=private) as executor:
        if not paths and only is None:
            loaded = options.with_runnable_solutions(loaded, executor)
            submissions = [each for each in submissions if any(each.id == own.name for own in loaded.solutions)]
        loaded, suite, result = grade_problem(loaded, submissions, executor, ctx.params)
        result = challenged(ctx, result, loaded, suite, executor, folder)
    if not paths:
        result = with_labels_checked(result, loaded.solutions)
    matched = reports.deliver(result, matching, every_case=only is not None)
    if not paths and only is None and (margin := margin_of(result, loaded.solutions)):
        say("\n".join(["", *margin_lines(margin, result.limits.time_seconds)]))
    for warning in (*result.warnings, *(_regrade_warnings(result, problem, paths) if paths and not groups else ())):
        warn(warning)
    return exit_status(result) or int(not matched)


def _is_assignment(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.name != "problem.yaml" and path.is_file()


def _regrade_warnings(result: "GradeResult", problem: str, paths: tuple[Path, ...]) -> list[str]:
    """A submission is the one seen before if its id and program are, wherever the download lies now."""
    from harness.classroom.history import forgotten_seed, note_grading, note_seed
    from harness.formats.native import locate
    from harness.support.blob import digest_of

    # A loose file's name is no student's id, so its folder counts too.
    folders = {path.name: str(path.resolve().parent) for path in paths}
    place = str(locate(problem, Path()).resolve())
    warnings = note_grading(result, place, lambda each: digest_of(each.id, each.program, folders.get(each.id, "")))
    here = f"{place} {Path.cwd()}"
    if click.get_current_context().get_parameter_source("seed") is click.core.ParameterSource.DEFAULT:
        return warnings or forgotten_seed(result, here)
    if not result.seed or any(each.submission.id not in folders for each in result.submissions):
        note_seed(result, here)
    return warnings
