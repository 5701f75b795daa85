"""What a measurement of strength found."""

from dataclasses import dataclass
from enum import StrEnum

from harness.model.results import Counterexample
from harness.programs.program import Program

INFERRED_ORIGIN = "an inferred input description"
"""The origin of a hardening case that rests on a guess."""


class Status(StrEnum):
    """How a suite did against one wrong program."""

    CAUGHT = "caught"
    SURVIVED = "survived"
    INAPPLICABLE = "inapplicable"
    """A known fault that no legal input of this problem is known to expose."""
    SANITIZER_ONLY = "sanitizer-only"
    NOT_BUILT = "not built"
    NO_DIFFERENCE = "no difference found"
    """It survived, and so did a search for a case that catches it."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A wrong program, and how the suite did against it."""

    name: str
    program: Program
    status: Status
    caught_by: tuple[str, ...] = ()
    """Case names. For a mutant, only the first that caught it."""
    hint: str = ""
    witness: str | None = None
    """A legal input known to expose it."""
    hardening: Counterexample | None = None
    saved_as: str | None = None


@dataclass(frozen=True, slots=True)
class Strength:
    """Which wrong programs a suite catches, and which of its cases and bounds add nothing or are missing."""

    problem: str
    seed: int | None
    suite_hash: str
    groups: dict[str, tuple[str, ...]]
    """Each group's case names."""
    faults: tuple[Subject, ...]
    mutated: str | None
    """The solution that the mutants were made from."""
    mutants: tuple[Subject, ...]
    idle_cases: tuple[str, ...]
    """Without all of these, every fault is still caught by two cases where it was, and every mutant by one."""
    unreached_bounds: tuple[str, ...] | None
    """None when the problem has no `bounds` tool."""

    @property
    def has_gaps(self) -> bool:
        """Some program that is known to be wrong passes. A surviving mutant may be right."""
        missed = (Status.SURVIVED, Status.NO_DIFFERENCE)
        return any(fault.status in missed for fault in self.faults) or any(each.hardening for each in self.mutants)
