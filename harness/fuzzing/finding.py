"""What a search looks at, and what it comes back with."""

from dataclasses import dataclass, field
from enum import Enum, auto

from harness.fuzzing.sanitizer import SanitizerReport
from harness.model.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Sample:
    """An input file with its answer."""

    text: str
    answer: str
    settled: bool = False
    """The answer is beyond doubt, so no solver needs to confirm it."""
    checker_args: tuple[str, ...] = ()
    legal: bool = False
    """It has passed validators of its own. Any other input is validated only once a program fails on it."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A legal input on which an ordinary run of a program failed."""

    verdict: Verdict
    input: str
    expected: str
    actual: str
    message: str = ""
    stderr: str = ""
    sanitizer: SanitizerReport | None = None
    checker_args: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)
    """What the run took."""
    repeats: bool = True
    """False when the program also passed this input."""
    notes: tuple[str, ...] = ()
    answered: bool = True
    """False when there is no right answer to go with it: nothing ran, or the program that gives answers failed."""

    @property
    def sample(self) -> Sample:
        return Sample(self.input, self.expected, True, self.checker_args)


class Doubt(Enum):
    """A failure that is not held against the program."""

    SLOW = auto()
    """Over the time limit, on an input that the plain solver finds hard too, or by very little."""
    NOT_REPEATED = auto()
    OUT_OF_TIME = auto()
    """The search's time ran out during the run."""
