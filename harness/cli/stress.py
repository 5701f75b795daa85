"""harness stress"""

from functools import partial
from pathlib import Path

import click

from harness.cli import findings
from harness.cli.options import TOLERANCE, Amount, running_options, workers


@click.command()
@click.argument("program", type=findings.PROGRAM)
@click.argument("trusted", type=findings.PROGRAM)
@click.option(
    "--generator",
    type=findings.PROGRAM,
    metavar="PROGRAM",
    help="Prints an input for the seed that is its last argument.",
)
@click.option(
    "--input", "described", metavar="FILE|TEXT", help="An input description. In a text, `;` stands for a line break."
)
@click.option(
    "--samples", type=click.Path(exists=True, path_type=Path), metavar="DIR", help="Inputs to infer a description from."
)
@click.option(
    "--checker",
    type=findings.PROGRAM,
    metavar="PROGRAM",
    help="For several right outputs. Given the files INPUT OUTPUT ANSWER, it exits with 0 to accept and 1 to reject.",
)
@click.option(
    "--validator",
    type=findings.PROGRAM,
    metavar="PROGRAM",
    help="Exits with 0 for a legal input. Lets a generator's be shrunk.",
)
@click.option(
    "--seconds",
    type=findings.SECONDS,
    default=findings.DEFAULT_SECONDS,
    show_default=True,
    metavar="S",
    help="How long to search.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeat an earlier search.  [default: a new one]")
@click.option(
    "--time-limit",
    type=Amount(0, 1e7, min_open=True),
    default=2,
    show_default=True,
    metavar="SECONDS",
    help="For a run.",
)
@click.option("--memory-limit", type=Amount(1, 1e7), default=1024, show_default=True, metavar="MIB", help="For a run.")
@click.option("--tolerance", type=TOLERANCE, metavar="E", help="Absolute or relative error allowed in numbers.")
@findings.sanitize_option
@findings.finding_options
@running_options
def command(
    program: Path,
    trusted: Path,
    generator: Path | None,
    described: str | None,
    samples: Path | None,
    checker: Path | None,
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
    """Compare PROGRAM with TRUSTED on many inputs. No problem is needed.

    The inputs come from one of --input, --samples and --generator, and the output of TRUSTED stands as the answer.
    Exits with 1 on a difference, and shows a small input that has one.

    \b
    Examples:
      harness stress fast.cpp brute.py --input 'n: 1..8; a[n]: -5..5'
      harness stress fast.cpp brute.py --samples tests --checker check.py
      harness stress fast.cpp brute.py --generator gen.py --validator valid.py
    """
    from harness.formats.given import given_description, given_tool
    from harness.formats.samples import read_samples
    from harness.fuzzing.fuzz import stress, stress_described
    from harness.inputs.derived import with_description
    from harness.inputs.inference import infer
    from harness.model.problem import Comparison, Rules
    from harness.model.roles import Role
    from harness.running.facts import Limits

    if sum(source is not None for source in (generator, described, samples)) != 1:
        raise click.UsageError("Give one of --input, --samples and --generator, to say where inputs come from.")
    if checker and tolerance is not None:
        raise click.UsageError("--tolerance does not apply with --checker, which decides by itself.")
    tested, answering = findings.open_targets([program, trusted], sanitize)
    rules = Rules(
        problem="stress",
        limits=Limits(time_limit, memory_limit, output_mib=64),
        tools={Role.CHECK: given_tool(findings.open_program(checker), checker)} if checker else {},
        validators=(given_tool(findings.open_program(validator), validator),) if validator else (),
        comparison=Comparison(absolute_tolerance=tolerance, relative_tolerance=tolerance),
    )
    if generator:
        maker = generator.name, given_tool(findings.open_program(generator), generator).program
        search = partial(stress, rules, tested, answering, maker)
    else:
        texts = read_samples(samples) if samples else []
        description = infer(texts) if described is None else given_description(described)
        search = partial(stress_described, with_description(rules, description), tested, answering, texts)
    with workers(jobs, no_sandbox) as executor:
        watcher, seed = findings.ConsoleWatcher(), findings.announce_seed(seed)
        result = search(executor, watcher, seed=seed, seconds=seconds, shrink_seconds=shrink_seconds)
        return findings.deliver_search(result, save, json_path)
