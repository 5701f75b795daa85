"""What fuzz, shrink and stress share: their options, and showing and saving what they find."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.console import progress, say, warn
from harness.cli.options import Amount, Function
from harness.cli.outputs import FOLDER, JSON_REPORT
from harness.errors import JudgeError
from harness.support.files import write_atomically
from harness.support.progress import Progress

if TYPE_CHECKING:
    from harness.fuzzing.results import FuzzResult
    from harness.fuzzing.target import Target
    from harness.model.problem import Problem
    from harness.programs.program import Program
    from harness.work.executor import Executor

DEFAULT_SECONDS = 10.0
_MOST_EXPLAINING_SECONDS = 10.0
PROGRAM = click.Path(path_type=Path)
SECONDS = Amount(min=0, min_open=True)

sanitize_option = click.option(
    "--sanitize", is_flag=True, help="Build C and C++ with ASan and UBSan, and report memory errors by line."
)


def finding_options(function: Function) -> Function:
    """Gives shrink_seconds, save and json_path."""
    for option in (
        click.option("--json", "json_path", type=JSON_REPORT, metavar="FILE", help="Write the result as JSON."),
        click.option("--save", type=FOLDER, metavar="DIR", help="Write each finding there as NAME.in and NAME.ans."),
        click.option(
            "--shrink-seconds",
            type=Amount(min=0),
            default=20,
            show_default=True,
            metavar="S",
            help="Most time to shrink.",
        ),
    ):
        function = option(function)
    return function


def announce_seed(seed: int | None) -> int:
    """Prints the seed before the search, so that even a run that is killed can be repeated."""
    seed = secrets.randbelow(1_000_000) + 1 if seed is None else seed
    say(f"Seed {seed}")
    return seed


def open_program(path: Path) -> "Program":
    from harness.intake.read import read_program

    program, notes = read_program(path)
    for note in notes:
        warn(f"{path}: {note}")
    return program


def open_targets(paths: Sequence[Path], sanitize: bool, problem: "Problem | None" = None) -> list["Target"]:
    from harness.fuzzing.target import Target, sanitized
    from harness.model.includes import as_judged, language_refusal

    programs = [open_program(path) for path in paths]
    if problem:
        for refusal in filter(None, (language_refusal(program, problem) for program in programs)):
            warn(refusal)
        programs = [as_judged(program, problem.rules) for program in programs]
    names = [path.resolve().name if not path.name else path.name for path in paths]
    names = names if len(set(names)) == len(names) else [str(path) for path in paths]
    return list(map(Target, names, sanitized(programs) if sanitize else programs))


class ConsoleWatcher:
    """Shows a search's progress on the terminal."""

    @contextmanager
    def searching(self, total: int | None) -> Iterator[Progress]:
        with progress("searching", total, "cases") as bar:
            yield bar.update

    def found(self, program: str, verdict: str) -> None:
        say(f"{program} fails with {verdict}. Looking for a smaller input...\n")


def explained(
    result: "FuzzResult", problem: "Problem", targets: Sequence["Target"], executor: "Executor", seconds: float
) -> "FuzzResult":
    """Adds the notes and the condition that `grade` would give."""
    if not result.failures:
        return result
    from harness.analysis.explain import explain_findings

    return explain_findings(result, problem, targets, executor.machine, min(seconds, _MOST_EXPLAINING_SECONDS))


def deliver(result: "FuzzResult", last_line: str, save: Path | None, json_path: Path | None) -> int:
    """Shows and writes the result, and returns the exit status."""
    from harness.fuzzing.results import save as save_case
    from harness.reports.fuzzing import render_json, render_text

    if body := render_text(result):
        say(f"{body}\n")
    try:
        if json_path:
            write_atomically(json_path, render_json(result))
    finally:
        if save:
            for path in dict.fromkeys(save_case(found, save) for found in result.failures.values() if found.answered):
                say(f"Saved {path} and {path.with_suffix('.ans').name}")
    if last_line:
        say(last_line)
    return 130 if result.interrupted else int(bool(result.failures))


def deliver_search(result: "FuzzResult", save: Path | None, json_path: Path | None) -> int:
    """As `deliver`, with the search's summary. A search that tried nothing is an error, never a pass."""
    from harness.reports.fuzzing import summary

    status = deliver(result, summary(result), save, json_path)
    if not (status or result.cases_tried):
        raise JudgeError("no case was tried: the generators gave no input that could be answered in the time")
    return status
