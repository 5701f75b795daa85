"""One person's work, ready to be graded or with the reason why it cannot be."""

from dataclasses import dataclass
from typing import Literal

from harness.programs.program import Program


@dataclass(frozen=True, slots=True)
class Student:
    """A student as their learning management system knows them."""

    lms: Literal["canvas", "moodle", "blackboard", "brightspace"]
    id: str
    """Canvas's or Brightspace's user id, Moodle's participant id or Blackboard's user name."""


@dataclass(frozen=True, slots=True)
class Submission:
    """One person's program, or the reason why their files make none."""

    id: str
    """Unique in one grading."""
    name: str
    program: Program | None
    invalid_reason: str = ""
    """Why there is no program."""
    notes: tuple[str, ...] = ()
    """Repairs made to the copy, and which attempt counted."""
    late: bool = False
    student: Student | None = None
    teacher_notes: tuple[str, ...] = ()
    """Those of `notes` that tell of other students."""
    full_name: str = ""
    """As the gradebook has it, where `name` is the download's."""

    @property
    def shown_name(self) -> str:
        return self.full_name or self.name
