"""How a problem is changed, in the words of its own format."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Remedies:
    """The advice that messages give. Each text is an imperative clause. The defaults are for our own format."""

    add_solution: str = "put a solution in solutions/accepted/, or name one as `solve` under `tools`"
    add_wrong_solution: str = "add a faults.yaml or a solution in solutions/wrong_answer/"
    add_validator: str = "describe the input under `input`, or name a program as `validate` under `tools`"
    add_cases: str = "move that folder into the problem and list it under `extra_cases` in problem.yaml"
    tool_time: str | None = "limits.tool_time"
    """The key that limits the time of the problem's own programs, if there is one."""
    comparison: Mapping[str, str] = field(default_factory=dict)
    """Another format's way to say a key of our `comparison`. `{}` stands for the value."""
    is_foreign: bool = False
    """It is another judge's format, which has none of our keys, and whose judges do not run its input validators."""


FOREIGN = Remedies(
    add_solution="add an accepted solution in its own format's way, or start a problem from it with `harness new`",
    add_wrong_solution="add a wrong solution in its own format's way",
    add_validator="add one in its own format's way, or start a problem from its cases with `harness new --cases`",
    add_cases="add them to the problem's own cases",
    tool_time=None,
    is_foreign=True,
)
"""For a format that says nothing more exact."""
