"""harness crosscheck"""

import click

from harness.cli import options
from harness.cli.console import say, stage
from harness.errors import InputError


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
    """Check a problem's solvers against each other.

    The plain solver meets the fast one or, without that, each accepted solution. They meet on every input that the
    problem enumerates and, unless those are all the legal ones, on random inputs and on the problem's own cases.

    \b
    Example:
      harness crosscheck flip
    """
    from harness.judging.tools import Tools
    from harness.suite.crosscheck import Tally, plan
    from harness.support.text import count_of, fill_in

    loaded = options.open_problem(problem)
    with options.workers(jobs, no_sandbox) as executor:
        loaded = options.with_inputs(loaded, executor)
        tools = Tools(loaded.rules, executor.machine)
        compared = 0
        for description, units in plan(loaded, tools, seed, random_count):
            tally = Tally()
            with stage("Comparing", len(units), "batches") as advance:
                for part in executor.map(units):
                    advance(1)
                    tally.add(part)
                    if tally.differences:
                        say(f"Among {fill_in(description, {'count': 'the'})}, {tally.differences[0]}")
                        return 1
            compared += tally.compared
            if tally.compared or tally.too_large:
                agreed = fill_in(description, {"count": f"{tally.compared:,}"})
                left_out = f" ({count_of(tally.too_large, 'other')} too large for the plain solver)"
                say(f"The solvers agree on {agreed}{left_out if tally.too_large else ''}")
    if not compared:
        raise InputError(f"nothing was compared: {loaded.name} has no input that its plain solver can take")
    return 0
