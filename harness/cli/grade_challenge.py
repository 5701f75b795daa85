"""`harness grade --challenge`: where its cases go, and running it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.console import stage
from harness.cli.outputs import check_outputs
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.model.problem import Problem
    from harness.model.results import GradeResult
    from harness.model.suite import Suite
    from harness.work.executor import Executor

DEFAULT_FOLDER = Path("challenge-cases")


def choose_folder(ctx: click.Context, case_folders: Sequence[Path | None]) -> Path:
    """Returns the folder for new cases, once it is known to be writable. `case_folders` are the problems' own."""
    given: Path | None = ctx.params["save"]
    if given and not ctx.params["challenge"]:
        raise InputError("--save is for the cases that --challenge finds, so give --challenge SECONDS too")
    if given or not ctx.params["challenge"]:
        return given or DEFAULT_FOLDER
    # In a class it would be taken for a student, and among bare cases it would change the next run's marks.
    bare = [folder for folder in case_folders if folder and not (folder / "problem.yaml").exists()]
    for folder in (*ctx.params["paths"], *bare):
        if folder.is_dir() and DEFAULT_FOLDER.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"--challenge would save its cases inside {folder}; give --save a folder outside it")
    ctx.params["save"] = DEFAULT_FOLDER
    check_outputs(ctx)
    return DEFAULT_FOLDER


def challenged(
    ctx: click.Context, result: "GradeResult", problem: "Problem", suite: "Suite", executor: "Executor", folder: Path
) -> "GradeResult":
    """Returns the result with what --challenge finds, if that was asked for."""
    if not (seconds := ctx.params["challenge"]):
        return result
    from harness.analysis.challenge import with_challenges

    return with_challenges(
        result,
        problem,
        suite,
        executor,
        folder,
        seconds=seconds,
        shrink_seconds=ctx.params["shrink_seconds"],
        use_cache=not ctx.params["no_cache"],
        stages=stage,
    )
