"""What a whole run of fuzz, stress or shrink found."""

from dataclasses import dataclass, field

from harness.fuzzing.finding import Finding
from harness.model.roles import Space
from harness.programs.program import Program


@dataclass(frozen=True, slots=True)
class Contender:
    name: str
    program: Program


@dataclass(frozen=True, slots=True)
class Failure:
    program: str
    finding: Finding
    origin: str = ""
    """Where the input came from before it was shrunk, in words."""
    explanation: str = ""
    """The problem's drawing of the input, with the right route or moves."""


@dataclass(slots=True)
class FuzzResult:
    """Filled in as the run goes, so that an interrupted run has something to show."""

    programs: tuple[str, ...]
    seed: int | None = None
    cases_tried: int = 0
    seconds: float = 0.0
    """Of searching: neither building nor shrinking."""
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    space: Space | None = None
    """What an exhaustive run set out to cover."""
    covered: bool = False
    """Every program passed every input of `space`."""
    interrupted: bool = False

    @property
    def complete(self) -> bool:
        return self.covered and self.space is not None and self.space["whole"]
