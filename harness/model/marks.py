"""The marks of an assignment: each student's total, with every step by which it arose."""

from dataclasses import dataclass
from datetime import datetime

from harness.model.results import GradeResult, SubmissionResult
from harness.model.submission import Submission


@dataclass(frozen=True, slots=True)
class ProblemMark:
    """One student's mark for one problem, before any penalty."""

    name: str
    max_score: float
    score: float | None
    """None when a person must decide."""
    graded: SubmissionResult | None
    """None when no file is for this problem."""
    files: tuple[str, ...] = ()
    """The files that were taken, as the student named them."""
    overridden: bool = False
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Lateness:
    """When work was due and came in, and what that costs."""

    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None
    days: int | None = 0
    """The days begun since it was due. None when it is known to be late, but not by how much."""
    percent: float | None = 0
    """The share of the marks earned that is taken off. None when that depends on the unknown days."""


@dataclass(frozen=True, slots=True)
class StudentMark:
    """One student's total."""

    submission: Submission
    """Who they are, whether they are late, and notes on their files as a whole. It has no program."""
    problems: tuple[ProblemMark, ...]
    earned: float | None
    """The sum of the problems' marks."""
    lateness: Lateness
    penalty: float | None
    score: float | None
    """The final mark. None when a person must decide, for the reason in `undecided`."""
    overridden: bool = False
    absent: bool = False
    undecided: str = ""
    comment: str = ""


@dataclass(frozen=True, slots=True)
class AssignmentResult:
    """A class's marks for an assignment, and the grading of each of its problems."""

    title: str
    seed: int
    max_score: float
    problems: tuple[GradeResult, ...]
    students: tuple[StudentMark, ...]
    warnings: tuple[str, ...] = ()
    """For the teacher only."""
