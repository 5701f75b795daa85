"""harness generate"""

from collections import Counter
from pathlib import Path

import click

from harness.cli import options, outputs
from harness.cli.console import say, stage, warn

_ANSWERED_BY = {
    "both": "both solvers",
    "fast+replay": "the fast solver, its moves checked by the rules",
    "fast": "the fast solver",
    "reference": "the reference solver",
    "file": "a stored answer",
}


@click.command()
@options.problem_argument
@click.option("-o", "--output", type=outputs.FOLDER, required=True, metavar="DIR", help="Where to write the cases.")
@options.seed_option
@click.option("--verify-all", is_flag=True, help="Use both solvers on every case, however large.")
@options.running_options
def command(problem: str, output: Path, seed: int, verify_all: bool, jobs: int | None, no_sandbox: bool) -> None:
    """Write a problem's test data: DIR/GROUP/NAME.in and .ans, and DIR/manifest.json.

    Every input is validated, and answered only when the problem's solvers agree. The same seed gives the same bytes.
    An earlier suite in DIR is replaced; any other file there is left alone.

    \b
    Example:
      harness generate maze -o data --seed 7
    """
    from harness.errors import JudgeError
    from harness.suite.assemble import assemble
    from harness.suite.checker_probe import checker_flaws
    from harness.suite.manifest import require_replaceable, write_suite
    from harness.support.text import count_of

    loaded = options.open_problem(problem)
    require_replaceable(loaded, output)
    with options.workers(jobs, no_sandbox) as executor:
        suite = assemble(loaded, seed, executor, stage, verify_all)
        flaws = checker_flaws(executor.machine, loaded.rules, suite)
    if suite.disputed:
        raise JudgeError(f"the solver of {loaded.name} disagrees with the stored answer of {suite.disputed[0]}")
    for warning in (*suite.warnings, *flaws):
        warn(warning)
    write_suite(loaded.name, suite, output)
    size = f"{count_of(len(suite.cases), 'case')} in {count_of(len(suite.groups), 'group')}"
    say(f"Wrote {size} to {output} (seed {seed})")
    for answered_by, count in Counter(case.answered_by for case in suite.cases).most_common():
        say(f"  {count:>5} answered by {_ANSWERED_BY[answered_by]}")
