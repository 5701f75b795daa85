"""harness export"""

from pathlib import Path

import click

from harness.cli.console import say
from harness.cli.options import (
    cases_option,
    open_cases,
    open_problem,
    problem_argument,
    running_options,
    seed_option,
    with_limits,
    workers,
)
from harness.cli.outputs import OutputPackage
from harness.export.formats import FORMATS


@click.command()
@problem_argument
@click.option("--format", "format", type=click.Choice(list(FORMATS)), required=True, help="The judge's format.")
@click.option(
    "-o",
    "--output",
    type=OutputPackage(),
    required=True,
    metavar="PATH",
    help="A folder, unless it ends in .zip or .xml.",
)
@seed_option
@cases_option
@click.option(
    "--scoring/--pass-fail",
    default=None,
    help="Whether a Kattis or DOMjudge package keeps the groups' points.  [default: --scoring for kattis; "
    "--pass-fail for kattis-2025 and domjudge, whose tools may refuse scoring]",
)
@click.option("--all-solutions", is_flag=True, help="Put solutions of every language in a Kattis package.")
@running_options
def command(
    problem: str,
    format: str,
    output: Path,
    seed: int,
    cases: Path | None,
    scoring: bool | None,
    all_solutions: bool,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Write a problem and its cases in another judge's format, and list what that format cannot hold.

    PATH is replaced only if it is an earlier export that nobody has changed.

    \b
    Examples:
      harness export maze --format kattis -o maze.zip
      harness export flip --format fps -o flip.xml
      harness export ./mine --format gradescope -o autograder.zip --seed 2026
      harness export ./mine --format kit -o students.zip
    """
    from harness.export.package import Export
    from harness.export.write import require_usable, write_export
    from harness.support.text import count_of

    if (scoring is not None or all_solutions) and not format.startswith(("kattis", "domjudge")):
        raise click.UsageError("--scoring, --pass-fail and --all-solutions are for kattis, kattis-2025 and domjudge.")
    require_usable(format, output)
    loaded = open_problem(problem)
    with workers(jobs, no_sandbox) as executor:
        suite = open_cases(loaded, executor, seed, cases)
        loaded = with_limits(loaded, executor, None, None)
        scoring = format not in ("kattis-2025", "domjudge") if scoring is None else scoring
        package = write_export(Export(loaded, suite, executor.machine, scoring, all_solutions), format, output)
    say(f"Wrote {output}: {loaded.name} as {format}, {count_of(package.case_count or len(suite.cases), 'case')}.")
    for note in package.notes:
        say(f"note: {note}")
