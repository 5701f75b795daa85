"""harness stress"""

from dataclasses import replace
from pathlib import Path

import click

from harness.cli import findings
from harness.cli.options import MEMORY_LIMIT, TIME_LIMIT, TOLERANCE, running_options, workers


@click.command()
@click.argument("program", type=findings.PROGRAM)
@click.argument("trusted", type=findings.PROGRAM)
@click.option(
    "--generator",
    type=findings.PROGRAM,
    required=True,
    metavar="PROGRAM",
    help="Prints an input for the seed that is its last argument.",
)
@click.option(
    "--validator", type=findings.PROGRAM, metavar="PROGRAM", help="Exits with 0 for a legal input. Allows shrinking."
)
@click.option(
    "--seconds",
    type=findings.SECONDS,
    default=findings.DEFAULT_SECONDS,
    show_default=True,
    metavar="S",
    help="How long to search.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The generator's first seed.  [default: a new one]")
@click.option("--time-limit", type=TIME_LIMIT, default=2, show_default=True, metavar="SECONDS", help="For a run.")
@click.option("--memory-limit", type=MEMORY_LIMIT, default=1024, show_default=True, metavar="MIB", help="For a run.")
@click.option("--tolerance", type=TOLERANCE, metavar="E", help="Absolute or relative error allowed in numbers.")
@findings.sanitize_option
@findings.finding_options
@running_options
def command(
    program: Path,
    trusted: Path,
    generator: Path,
    validator: Path | None,
    seconds: float,
    seed: int | None,
    time_limit: float,
    memory_limit: float,
    tolerance: float | None,
    sanitize: bool,
    shrink_seconds: float,
    save: Path | None,
    json_path: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """Compare PROGRAM with TRUSTED on a generator's inputs. No problem is needed.

    The output of TRUSTED stands as the answer; if it crashes or hangs, that is reported too. Exits with 1 on a
    difference, and shows the shortest input that has one.

    \b
    Examples:
      harness stress fast.cpp brute.py --generator gen.py
      harness stress fast.cpp brute.py --generator gen.py --validator valid.py
    """
    from harness.fuzzing.fuzz import stress
    from harness.judging.calling import ProgramTool
    from harness.model.problem import Comparison, Rules
    from harness.running.facts import Limits

    tested, answering = findings.open_targets([program, trusted], sanitize)
    maker, *validators = (
        replace(findings.open_program(path), packages=True) for path in (generator, validator) if path
    )
    rules = Rules(
        problem="stress",
        limits=Limits(time_limit, memory_limit, output_mib=64),
        validators=tuple(map(ProgramTool, validators)),
        comparison=Comparison(absolute_tolerance=tolerance, relative_tolerance=tolerance),
    )
    with workers(jobs, no_sandbox) as executor:
        result = stress(
            rules,
            tested,
            answering,
            (generator.name, maker),
            executor,
            findings.ConsoleWatcher(),
            seed=findings.announce_seed(seed),
            seconds=seconds,
            shrink_seconds=shrink_seconds,
        )
        return findings.deliver_search(result, save, json_path)
