"""harness solve"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli import options, outputs
from harness.cli.console import say, say_exactly
from harness.errors import InputError
from harness.model.roles import Role

if TYPE_CHECKING:
    from harness.formats.stored import SavedInput
    from harness.judging.tools import Tools


@click.command()
@options.problem_argument
@click.argument("file", default="-", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--solver", type=click.Choice(["reference", "fast"]), help="[default: fast, if the problem has one]")
@click.option("--explain", is_flag=True, help="Also draw the input, with the route or the moves.")
@click.option("--svg", type=outputs.SVG_DRAWING, help="Write that drawing as SVG.")
@options.running_options
def command(
    problem: str, file: Path, solver: str | None, explain: bool, svg: Path | None, jobs: int | None, no_sandbox: bool
) -> None:
    """Answer the input in FILE, or on stdin. It may hold any number of cases.

    \b
    Examples:
      harness solve maze data/samples/1.in --explain
      harness solve flip --svg board.svg < board.txt
    """
    from harness.formats.stored import read_input
    from harness.support.files import write_atomically

    loaded = options.open_problem(problem)
    with options.tools_of(loaded, no_sandbox) as tools:
        if solver == "fast":
            tools.require(Role.FAST_SOLVE, "--solver fast")
        if explain:
            tools.require(Role.EXPLAIN, "--explain")
        if svg:
            tools.require(Role.DRAW, "--svg")
        saved = read_input(file, loaded.rules.free_spacing)
        _require_legal_cases(tools, saved)
        if svg:
            write_atomically(svg, drawing := tools.draw(saved.text).encode(errors="backslashreplace"))
            outputs.note_drawing(drawing)
        say_exactly(tools.solve(saved.text, fast=solver != "reference"))
        if explain:
            say("\n" + tools.explain(saved.text).rstrip())


def _require_legal_cases(tools: "Tools", saved: "SavedInput") -> None:
    """Refuses a file with an illegal test. It may hold more tests than one legal input could."""
    whole = tools.rejection(saved.text)
    if whole is None:
        return
    cases = tools.try_split(saved.text)
    if isinstance(cases, str) or len(cases) < 2:
        raise InputError(f"{saved.name}: {saved.relocated(cases if isinstance(cases, str) else whole)}")
    lines_before = 0
    for case in cases:
        if rejection := tools.rejection(case):
            raise InputError(f"{saved.name}: {saved.relocated(rejection, lines_before)}")
        lines_before += case.count("\n")
