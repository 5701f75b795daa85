"""harness strength"""

import shutil
from pathlib import Path

import click

from harness.cli import options, outputs
from harness.cli.console import say, stage
from harness.support.files import write_atomically


@click.command()
@options.problem_argument
@options.cases_option
@options.seed_option
@click.option("--mutate", is_flag=True, help="Also try mutants of an accepted C, C++, Java or Python solution.")
@click.option("--solution", metavar="LABEL/NAME", help="The solution to mutate; implies --mutate.")
@click.option(
    "--max-mutants",
    type=click.IntRange(1),
    default=500,
    show_default=True,
    metavar="N",
    help="Sample if there are more.",
)
@click.option("--harden", "folder", type=outputs.FOLDER, metavar="DIR", help="Save a case for each survivor here.")
@click.option(
    "--harden-seconds",
    type=options.Amount(0, min_open=True),
    default=10,
    show_default=True,
    metavar="S",
    help="Time to search for each such case.",
)
@options.limit_options
@click.option("--json", "json_file", type=outputs.JSON_REPORT, help="Write the whole measurement as JSON.")
@options.running_options
def command(
    problem: str,
    cases: Path | None,
    seed: int,
    mutate: bool,
    solution: str | None,
    max_mutants: int,
    folder: Path | None,
    harden_seconds: float,
    time_limit: float | None,
    memory_limit: float | None,
    json_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """Measure which wrong programs a problem's test data catches.

    Exits 1 when a program that is known to be wrong passes every case.

    \b
    Examples:
      harness strength maze
      harness strength maze --cases my-data --mutate --harden more-cases
    """
    from harness.analysis.harden import harden
    from harness.analysis.strength import measure, solution_to_mutate
    from harness.formats.adoption import how_to_adopt
    from harness.grading.schedule import Grader
    from harness.reports import strength as report
    from harness.support.store import Store

    loaded = options.open_problem(problem)
    mutated = solution_to_mutate(loaded, solution) if mutate or solution else None
    with options.workers(jobs, no_sandbox) as executor, Store() as store:
        loaded = options.with_runnable_solutions(loaded, executor)
        suite = options.open_cases(loaded, executor, seed, cases)
        loaded = options.with_limits(loaded, executor, time_limit, memory_limit)
        grader = Grader(loaded.rules, executor, store)
        strength = measure(grader, loaded, suite, mutated, max_mutants, stage)
        if folder:
            strength = harden(grader, loaded, strength, folder, harden_seconds, stage)
    if json_file:
        write_atomically(json_file, report.as_json(strength))
    say(report.as_text(strength, shutil.get_terminal_size((120, 24)).columns))
    saved = [Path(each.saved_as) for each in (*strength.faults, *strength.mutants) if each.saved_as]
    if folder and saved:
        say("\n" + how_to_adopt(problem, folder, saved[0]))
    return int(strength.has_gaps)
