"""What is learnt of one failed program. It is cached, and light to import."""

from dataclasses import dataclass, field

from harness.model.results import Condition, Counterexample


@dataclass(slots=True)
class Explanation:
    """One program's counterexample, condition and notes."""

    counterexample: Counterexample | None = None
    fails_when: Condition | None = None
    ending: str | None = None
    """The note on how the counterexample's run ended."""
    notes: list[str] = field(default_factory=list)
    meeting: list[tuple[str, str]] = field(default_factory=list)
    """Some inputs that meet the condition, with their answers."""
    probes: list[bool | None] = field(default_factory=list)
    """Whether it failed each of the class's random inputs. None where that is not known."""
    error: str = ""
    """Why a step was left out."""
