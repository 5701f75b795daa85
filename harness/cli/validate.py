"""harness validate"""

from dataclasses import replace
from pathlib import Path

import click

from harness.cli import options
from harness.cli.console import complain, say
from harness.errors import InputError
from harness.model.roles import Role


@click.command()
@options.problem_argument
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(path_type=Path, allow_dash=True))
@options.running_options
def command(problem: str, files: tuple[Path, ...], jobs: int | None, no_sandbox: bool) -> int:
    """Check that input files are legal. A folder stands for the .in files below it, and - for stdin.

    A file is read as its clean form would be, and what would be tidied is said. No file is changed.

    With no FILE, the problem's own cases are checked. PROBLEM may then be a contest's folder or zip.

    \b
    Examples:
      harness validate maze data/*/*.in
      harness validate contest.zip
    """
    if not files:
        from harness.cli.validate_own import validate_own_cases

        return validate_own_cases(problem, jobs, no_sandbox)

    from harness.formats.stored import read_input
    from harness.judging.tools import Tools

    loaded = options.open_problem(problem)
    statuses = {0}
    with options.tools_of(loaded, no_sandbox) as tools:
        tools.require(Role.VALIDATE, "validating")
        # A group's `where` applies to its own files, and a package may give each case its own validator arguments.
        own_tools = {
            Path(case.origin).absolute(): Tools(replace(loaded.rules, validators=validators), tools.machine)
            for group in loaded.groups
            for case in group.stored
            if (validators := group.validators or case.validators)
        }
        for path in (each for file in files for each in _inputs_at(file)):
            try:
                saved = read_input(path, loaded.rules.free_spacing)
            except InputError as error:
                complain(f"error: {error}")
                statuses.add(2)
                continue
            if rejection := own_tools.get(path.absolute(), tools).rejection(saved.text):
                say(f"{saved.name}: invalid: {saved.relocated(rejection)}")
                statuses.add(1)
            else:
                say(f"{saved.name}: valid" + (f"; would tidy: {', '.join(saved.changes)}" if saved.changes else ""))
    return max(statuses)


def _inputs_at(path: Path) -> list[Path]:
    from harness.support.folders import files_below, is_junk
    from harness.support.text import natural_order

    def skip(entry: Path) -> bool:
        return is_junk(entry.name) or not (entry.suffix.lower() == ".in" or entry.is_dir())

    found = files_below(path, skip=skip) if path.is_dir() else []
    return sorted(found, key=lambda file: natural_order(str(file))) or [path]
