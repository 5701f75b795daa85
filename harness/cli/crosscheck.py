"""harness crosscheck"""

import click

from harness.cli import options
from harness.cli.console import say, stage


@click.command()
@options.problem_argument
@options.seed_option
@click.option(
    "--random",
    "random_count",
    type=click.IntRange(0),
    default=2000,
    show_default=True,
    metavar="N",
    help="Random inputs to try.",
)
@options.running_options
def command(problem: str, seed: int, random_count: int, jobs: int | None, no_sandbox: bool) -> int:
    """Check a problem's plain and fast solvers against each other.

    They meet on every input that the problem enumerates and, unless those are all the legal ones, on random inputs
    and on the problem's own cases.

    \b
    Example:
      harness crosscheck flip
    """
    from harness.problem.tools import Tools
    from harness.suite.crosscheck import Tally, plan
    from harness.support.text import count_of

    loaded = options.open_problem(problem)
    with options.workers(jobs, no_sandbox) as executor:
        tools = Tools(loaded.rules, executor.bench)
        for role in ("solve", "fast_solve"):
            tools.require(role, "crosscheck")
        for description, units in plan(loaded, tools, seed, random_count):
            tally = Tally()
            with stage("Comparing", len(units), "batches") as advance:
                for part in executor.map(units):
                    advance(1)
                    tally.add(part)
                    if tally.differences:
                        say(f"Among {description}, {tally.differences[0]}")
                        return 1
            if tally.too_large:
                left_out = f"{count_of(tally.too_large, 'other')} too large for the plain solver"
                say(f"The solvers agree on {tally.compared:,} of {description} ({left_out})")
            elif tally.compared:
                say(f"The solvers agree on {description}")
    return 0
