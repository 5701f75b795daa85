"""What checking a contest found, one problem at a time."""

from dataclasses import dataclass
from typing import Literal

from harness.model.results import GradeResult

Outcome = Literal["ok", "failed", "error", "judge error"]
OUTCOMES: tuple[Outcome, ...] = ("ok", "failed", "error", "judge error")
"""Each one's place is its exit status."""


@dataclass(frozen=True, slots=True)
class CheckedProblem:
    """One row of a contest's table."""

    name: str
    label: str
    outcome: Outcome
    error: str = ""
    """Why it could not be checked."""
    cases: int | None = None
    invalid: tuple[str, ...] = ()
    """From `validate`: each illegal case, with the reason."""
    graded: GradeResult | None = None
    """From `grade`: its own solutions."""
    left_out: int = 0
    """How many solutions are in languages that this machine lacks."""
    slowest_right: float | None = None
    """The longest run of a solution that is labelled right, in seconds."""
