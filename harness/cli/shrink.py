"""harness shrink"""

from pathlib import Path

import click

from harness.cli import findings
from harness.cli.options import FILE, open_problem, problem_argument, running_options, with_limits, workers
from harness.errors import InputError
from harness.support.files import MIB, read_limited
from harness.support.text import as_text, count_of, tidy_case

_LARGEST_INPUT = 64 * MIB


@click.command()
@problem_argument
@click.argument("program", type=findings.PROGRAM)
@click.argument("file", type=FILE)
@findings.sanitize_option
@findings.finding_options
@running_options
def command(
    problem: str,
    program: Path,
    file: Path,
    sanitize: bool,
    shrink_seconds: float,
    save: Path | None,
    json_path: Path | None,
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
    from harness.problem.tools import Tools

    findings.check_outputs(save, json_path)
    loaded = open_problem(problem)
    (contender,) = findings.open_contenders([program], sanitize, loaded)
    text = as_text(tidy_case(read_limited(file, _LARGEST_INPUT), keep_spacing=not loaded.rules.free_spacing).data)
    with workers(1, no_sandbox) as executor:  # Each step needs the last, so more workers would only wait.
        loaded = with_limits(loaded, executor, None, None)
        if rejection := Tools(loaded.rules, executor.bench).rejection(text):
            raise InputError(f"{file} is not a legal input: {rejection}")
        result = shrink_file(loaded, contender, executor, findings.ConsoleWatcher(), text, seconds=shrink_seconds)
        if result.failures:
            smallest = result.failures[0].finding.input
            last_line = smallest and f"{file} had {_size(text)}; this input has {_size(smallest)}."
        else:
            passed = not (result.interrupted or result.notes)
            last_line = f"{contender.name} does not fail on {file}, so there is nothing to shrink." if passed else ""
        return findings.deliver(result, last_line, save, json_path)


def _size(text: str) -> str:
    return count_of(len(text.split()), "token")
