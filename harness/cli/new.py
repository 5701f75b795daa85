"""harness new"""

import shlex
from pathlib import Path

import click

from harness.cli.console import say
from harness.cli.outputs import FOLDER


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def command(folder: Path) -> None:
    """Write a small, complete problem into DIR, to change into your own. DIR must be new or empty.

    \b
    Example:
      harness new mine
      harness grade ./mine
    """
    from harness.formats.new import write_template

    names = write_template(folder)
    # A bare name could be taken for a built-in problem or an option.
    problem = shlex.quote(str(folder) if folder.is_absolute() or not folder.name else f"./{folder}")
    wrong = next(name for name in names if "wrong_answer" in name)
    say(f"Wrote a problem in {folder}:")
    say("".join(f"  {name}\n" for name in names))
    say("Start with problem.yaml. These work at once:")
    say(f"  harness grade {problem}")
    say(f"  harness generate {problem} -o data")
    say(f"  harness fuzz {problem} {problem}/{wrong}")
    say(f"  harness strength {problem}")
    say(f"  harness export {problem} --format kattis -o package.zip")
