"""harness new"""

import shlex
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from harness.cli.console import say, warn
from harness.cli.options import comparison_options
from harness.cli.outputs import FOLDER
from harness.support.text import count_of


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--solution", type=click.Path(path_type=Path), metavar="FILE", help="A right solution.")
@click.option(
    "--input", "described", metavar="FILE|TEXT", help="An input description. In a text, `;` stands for a line break."
)
@click.option(
    "--cases",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Cases to copy. Without --input, a description is inferred from them.",
)
@comparison_options
@click.option("--input-file", metavar="NAME", help="The file that programs read in place of stdin.")
@click.option("--output-file", metavar="NAME", help="The file that programs write in place of stdout.")
@click.option("--function", metavar="NAME", help="The Python function to call. --input describes its arguments.")
def command(
    folder: Path,
    solution: Path | None,
    described: str | None,
    cases: Path | None,
    compare: str | None,
    tolerance: float | None,
    ignore_prompts: bool,
    input_file: str | None,
    output_file: str | None,
    function: str | None,
) -> None:
    """Write a problem into DIR, which must be new or empty: your own from the options, or else a small example.

    \b
    Examples:
      harness new mine
      harness new mine --solution right.cpp --input 'n: 1..2e5; a[n]: -1e9..1e9'
      harness new mine --solution right.py --cases old-tests
      harness new mine --solution right.py --function median --input 'n: 1..9; a[n]: 0..99'
    """
    from harness.formats.given import given_description
    from harness.formats.new import own_problem, template, write_draft

    description = None if described is None else given_description(described)
    comparison: dict[str, Any] = {"mode": compare, "ignore_prompts": ignore_prompts or None}
    comparison |= dict.fromkeys(("absolute_tolerance", "relative_tolerance"), tolerance)
    files = {"input": input_file, "output": output_file}
    settings = _given({"comparison": _given(comparison), "files": _given(files), "function": function})
    is_own = bool(solution or description or cases or settings)
    draft = own_problem(folder.resolve().name, solution, description, cases, settings) if is_own else template()
    write_draft(draft, folder)
    names = [name for name in draft.files if not name.startswith("cases/")]
    if copied := sum(name.endswith(".in") for name in draft.files.keys() - names):
        names.append(f"cases/ ({count_of(copied, 'case')})")
    say(f"Wrote a problem in {folder}:")
    say("".join(f"  {name}\n" for name in names))
    for warning in draft.warnings:
        warn(warning)
    if draft.description and not description:
        say("Its `input` was inferred from the cases. Check it against the statement:")
        say(indent(draft.description.text.rstrip("\n"), "    ") + "\n")
    lacking = [
        *["put a right solution in solutions/accepted/"] * (is_own and not solution),
        *["describe the input in problem.yaml"] * (is_own and not (draft.description or cases)),
    ]
    say(f"First {' and '.join(lacking)}. Then:" if lacking else "Start with problem.yaml. These work at once:")
    # A bare name could be taken for a built-in problem or an option.
    problem = shlex.quote(str(folder) if folder.is_absolute() or not folder.name else f"./{folder}")
    wrong = next((f"{problem}/{name}" for name in names if name.startswith("solutions/wrong_answer/")), "PROGRAM")
    say(f"  harness grade {problem}")
    say(f"  harness generate {problem} -o data")
    say(f"  harness fuzz {problem} {wrong}")
    say(f"  harness strength {problem}")
    say(f"  harness export {problem} --format kattis -o package.zip")


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value not in (None, {})}
