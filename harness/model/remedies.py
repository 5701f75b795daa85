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
    state_time_limit: str = "set `limits.time`"
    tool_time: str | None = "limits.tool_time"
    """The key that limits the time of the problem's own programs, if there is one."""
    comparison: Mapping[str, str] = field(default_factory=dict)
    """Another format's way to say a key of our `comparison`. `{}` stands for the value."""
    why_no_solver: str = ""
    """Set where no solution could answer a new input, so that `add_solution` would not help. Not an imperative."""
    is_foreign: bool = False
    """It is another judge's format, which has none of our keys, and whose judges do not run its input validators."""

    @property
    def slow_tool(self) -> str:
        """The end of a message which says that one of the problem's programs passed its time limit."""
        return f", which is `{self.tool_time}` times its language's factor" if self.tool_time else ""


FOREIGN = Remedies(
    add_solution="give it an accepted solution, or start a problem with `harness new --cases DIR --solution FILE`",
    add_wrong_solution="give it a wrong solution, where its format has those",
    add_validator="start a problem from its cases with `harness new --cases DIR`, which describes the input",
    add_cases="add them to the problem's own cases",
    state_time_limit="give --time-limit",
    tool_time=None,
    is_foreign=True,
)
"""For a format that says nothing more exact."""
