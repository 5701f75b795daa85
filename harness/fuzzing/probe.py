"""Runs that tell a search what a program did on an input. None of them decides a failure."""

from contextlib import suppress

from harness.errors import HarnessError
from harness.fuzzing.target import Outcome, Target, Tester
from harness.inputs.streams import Input
from harness.judging.calling import ProgramTool
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.programs.program import Program
from harness.programs.tracing import Trace, read_trace, traced
from harness.work.machine import Machine


class Probe:
    """Runs a target's traced build, or its ordinary one if there is no such build."""

    def __init__(self, machine: Machine, rules: Rules, target: Target, traces: bool = True) -> None:
        tester = _traced_tester(machine, rules, target) if traces else None
        self.is_traced = tester is not None
        self.tester = tester or target.tester(machine, rules)

    def run(self, given: Input, seconds: float) -> tuple[Outcome, Trace | None]:
        """`seconds` are before the language's factor."""
        outcome = self.tester.run(given, seconds * self.tester.time_factor, quick=True)
        return outcome, read_trace(outcome.stderr) if self.is_traced else None


def solver_of(rules: Rules) -> Target | None:
    """Returns the program that answers a search's inputs, if that is a program which runs as a solution does."""
    tool = rules.tools.get(Role.FAST_SOLVE) or rules.tools.get(Role.SOLVE)
    is_plain = isinstance(tool, ProgramTool) and not tool.args and rules.mode.runs_alone
    return Target(tool.name, tool.program) if isinstance(tool, ProgramTool) and is_plain else None


def _traced_tester(machine: Machine, rules: Rules, target: Target) -> Tester | None:
    if isinstance(target.code, Program) and (program := traced(target.code)):
        with suppress(HarnessError):  # The compiler may lack the option, or the source may clash with the callbacks.
            return Target(target.name, program).tester(machine, rules)
    return None
