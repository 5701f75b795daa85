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
    from harness.formats.stored import read_data_files, read_input
    from harness.fuzzing.fuzz import as_stored, shrink_file
    from harness.fuzzing.oracle import Oracle
    from harness.model.roles import Role

    loaded = options.open_problem(problem)
    (target,) = findings.open_targets([program], sanitize, loaded)
    rules = loaded.rules
    saved = read_input(file, rules.free_spacing)
    with options.workers(1, no_sandbox) as executor:  # Each step needs the last, so more workers would only wait.
        loaded = options.with_inputs(loaded, executor)
        start = as_stored(loaded, executor.machine, saved.text)
        start = start._replace(files=(file.name and read_data_files(file)) or start.files)
        if rejection := Oracle(executor.machine, rules).rejection(start):
            raise InputError(f"{saved.name} is not a legal input: {saved.relocated(rejection)}")
        # A checker may need more of an answer than a solution prints. Otherwise a solver is safer than a stale file.
        needs_file = Role.CHECK in rules.tools or not rules.can_judge_new_inputs
        if start.answer is None and needs_file and (answer := _answer_beside(file)):
            start = start._replace(answer=read_input(answer, free_spacing=False).text)
        loaded = options.with_limits(loaded, executor, time_limit, memory_limit)
        result = shrink_file(loaded, target, executor.machine, start, seconds=shrink_seconds)
        result = findings.explained(result, loaded, [target], executor, shrink_seconds)
        if result.failures:
            smallest = result.failures[0].input
            last_line = smallest and f"{saved.name} had {_size(saved.text)}; this input has {_size(smallest)}."
        else:
            passed = not (result.interrupted or result.notes)
            last_line = f"{target.name} does not fail on {saved.name}, so there is nothing to shrink." if passed else ""
        return findings.deliver(result, last_line, save, json_path)


def _answer_beside(file: Path) -> Path | None:
    answers = (file.with_suffix(suffix) for suffix in (".ans", ".out") if file.suffix == ".in")
    return next(filter(Path.is_file, answers), None)


def _size(text: str) -> str:
    return count_of(len(text.split()), "token")
