"""Taking a contest's problems in turn, so that a broken one does not stop the others."""

import os
from collections.abc import Callable, Iterable, Sequence

from harness.cli.console import about, warn
from harness.cli.failures import BAD_INPUT, explain
from harness.errors import HarnessError
from harness.formats.contest import Contest, Entry
from harness.model.contest import OUTCOMES, CheckedProblem
from harness.model.problem import Problem


def check_each(
    contest: Contest, entries: Iterable[Entry], check: Callable[[Entry, Problem], CheckedProblem]
) -> list[CheckedProblem]:
    """Returns a row for each problem: what `check` found, or the error that stopped it."""
    rows = []
    for entry in entries:
        try:
            with about(entry.name):
                problem = contest.read(entry)
                for warning in problem.warnings:
                    warn(warning)
                rows.append(check(entry, problem))
        except Exception as error:
            if os.environ.get("HARNESS_DEBUG") and not isinstance(error, HarnessError):
                raise
            status, message = explain(error)
            rows.append(CheckedProblem(entry.name, entry.label, OUTCOMES[status], message))
    return rows


def worst_status(rows: Sequence[CheckedProblem]) -> int:
    """Returns the exit status. As for every command, unusable input comes before a judge error."""
    statuses = {OUTCOMES.index(row.outcome) for row in rows}
    return BAD_INPUT if BAD_INPUT in statuses else max(statuses)
