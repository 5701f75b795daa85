"""harness shrink"""

from pathlib import Path

import click

from harness.cli import findings, options
from harness.errors import InputError
from harness.support.text import count_of


@click.command()
@options.problem_argument
@click.argument("program", type=findings.PROGRAM)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@findings.sanitize_option
@findings.finding_options
@options.limit_options
@options.running_options
def command(
    problem: str,
    program: Path,
    file: Path,
    sanitize: bool,
    shrink_seconds: float,
    save: Path | None,
    json_path: Path | None,
    time_limit: float | None,
    memory_limit: float | None,
    jobs: int | None,
    no_sandbox: bool,
) -> int:
    """Cut down FILE, a legal input on which PROGRAM fails, to a small one on which it fails the same way.

    FILE is left as it is. Exits with 1 if the program fails on it, and 0 if not.

    \b
    Examples:
      harness shrink maze solution.cpp big.in
      harness shrink maze solution.cpp big.in --sanitize --save found
    """
    from harness.fuzzing.fuzz import shrink_file
    from harness.judging.tools import Tools
    from harness.suite.reading import read_input

    loaded = options.open_problem(problem)
    (contender,) = findings.open_contenders([program], sanitize, loaded)
    saved = read_input(file, loaded.rules.free_spacing)
    with options.workers(1, no_sandbox) as executor:  # Each step needs the last, so more workers would only wait.
        if rejection := Tools(loaded.rules, executor.machine).rejection(saved.text):
            raise InputError(f"{saved.name} is not a legal input: {saved.relocated(rejection)}")
        loaded = options.with_limits(loaded, executor, time_limit, memory_limit)
        result = shrink_file(loaded, contender, executor, findings.ConsoleWatcher(), saved.text, seconds=shrink_seconds)
        if result.failures:
            smallest = result.failures[0].finding.input
            last_line = smallest and f"{saved.name} had {_size(saved.text)}; this input has {_size(smallest)}."
        else:
            passed = not (result.interrupted or result.notes)
            last_line = (
                f"{contender.name} does not fail on {saved.name}, so there is nothing to shrink." if passed else ""
            )
        return findings.deliver(result, last_line, save, json_path)


def _size(text: str) -> str:
    return count_of(len(text.split()), "token")
