"""harness describe"""

from pathlib import Path

import click

from harness.cli import options
from harness.cli.console import complain, say


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
def command(paths: tuple[str, ...]) -> int:
    """Print an input description inferred from case files, from folders of them, or from a problem's cases.

    The draft accepts all those inputs. Compare it with the statement, then paste it under `input: |` in problem.yaml,
    or save it for --input.

    \b
    Examples:
      harness describe sample1.in sample2.in
      harness describe tests/ > input.txt
    """
    from harness.inputs.inference import infer
    from harness.support.text import count_of

    texts = [text for path in paths for text in _inputs_at(path)]
    say(infer(texts).text.rstrip("\n"))
    complain(f"Inferred from {count_of(len(texts), 'input')}. Check its bounds and conditions against the statement.")
    return 0


def _inputs_at(spec: str) -> list[str]:
    from harness.formats.samples import is_problem, read_samples
    from harness.inputs.inference import stored_inputs
    from harness.support.text import as_text

    if not is_problem(spec):
        return read_samples(Path(spec))
    problem = options.open_problem(spec)
    generates = any(group.families or any(case.command for case in group.stored) for group in problem.groups)
    if not generates and (stored := stored_inputs(problem)):
        return stored
    with options.workers(None, False) as executor:
        return [as_text(case.input.read()) for case in options.open_cases(problem, executor).cases]
