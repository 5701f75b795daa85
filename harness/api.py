"""Checking a Python function against a problem's reference, from a test."""

import os
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import ClassVar

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded

from harness.errors import InputError, JudgeError
from harness.formats.load import load_problem
from harness.fuzzing.batch import Batch
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import (
    FamilyInputs,
    Input,
    RandomCases,
    StoredInputs,
    derive_seed,
    is_derived,
    require_inputs,
)
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan
from harness.model.roles import Role
from harness.reports.fuzzing import describe
from harness.running.choose import sandbox_obstacle
from harness.suite.commands import with_commands_run
from harness.support.text import printable
from harness.work.choose import open_executor
from harness.work.machine import Machine

_SHRINK_SECONDS = 30
_MOST_CASES_AN_EXAMPLE = 4
_SIZES = (0.0, 0.05, 0.1, 0.2, 0.4)
_FIRST_DRAW, _LARGEST_DRAW = 20, 100


class Counterexample(AssertionError):
    """A small legal input on which the function is wrong or raises. Its message draws the input."""

    def __init__(self, message: str, input: str = "", expected: str = "", actual: str = "") -> None:
        super().__init__(message)
        self.input, self.expected, self.actual = input, expected, actual


def check_solver(
    problem: str | os.PathLike[str], solver: Callable[[str], str], *, examples: int = 500, seed: int = 0
) -> None:
    """Check `solver`, which takes an input file's text and returns the output's, on so many generated inputs.

    `problem` is a built-in name or a path. Raises Counterexample if the solver is wrong. The same seed tries the same
    inputs. The solver runs in this process, without limits.
    """
    __tracebackhide__ = True
    if not callable(solver):
        raise InputError(f"the solver must be a function from text to text, not {type(solver).__name__}")
    if examples < 1:
        raise InputError(f"examples must be at least 1, not {examples}")
    loaded = load_problem(problem if isinstance(problem, str) else str(Path(problem).absolute()))
    if not loaded.rules.mode.has_output:
        raise InputError(f"{loaded.name} is {loaded.rules.mode.name}, so a function from text to text cannot solve it")
    if any(case.command for group in loaded.groups for case in group.stored):
        with open_executor(1, sandbox_obstacle() is None) as executor:
            loaded = with_commands_run(loaded, executor)
    name = getattr(solver, "__name__", "the solver")
    batch = Batch(_Examples(loaded.groups, seed, examples))
    with closing(Machine(sandbox=sandbox_obstacle() is None)) as machine:
        Tools(loaded.rules, machine).require(Role.SOLVE, "checking a function")
        require_inputs(loaded.rules)
        result = Search(loaded.rules, (Target(name, solver),), _SHRINK_SECONDS, plan=lambda: [batch]).run(machine)
    failure = None
    if found := result.failures.get(0):
        parts = [f"{name} fails on {loaded.name}: {found.message}", *describe(found), *found.notes, *result.notes]
        if found.tool_error:
            parts.append(f"A tool failed while a smaller input was sought: {found.tool_error}")
        if not found.repeats:
            parts.append("The failure did not repeat. Does the function keep something from one call to the next?")
        failure = Counterexample(printable("\n\n".join(parts)), found.input, found.expected, found.actual)
    if result.interrupted:
        raise KeyboardInterrupt from failure
    if failure:
        raise failure
    if not result.cases_tried:
        raise JudgeError(f"no case was tried: {loaded.name} gave no input")


@dataclass(frozen=True, slots=True)
class _Examples:
    """Up to `count` small legal files, from the best that the problem has. None holds too many cases."""

    single_cases: ClassVar[bool] = False
    groups: tuple[GroupPlan, ...]
    seed: int
    count: int

    def inputs(self, tools: Tools) -> Iterator[Input]:
        dice = random.Random(self.seed)
        if tools.has(Role.STRATEGY) or tools.has(Role.RANDOM_CASES):
            return islice(self._files(tools, dice), self.count)
        if families := [family for group in self.groups for family in group.families]:
            draws = tuple((dice.choice(families), dice.getrandbits(31)) for _ in range(self.count))
            return FamilyInputs(draws).inputs(tools)
        if stored := [(group.rules.name, case) for group in self.groups for case in group.stored]:
            return StoredInputs(tuple(dice.sample(stored, min(self.count, len(stored))))).inputs(tools)
        raise InputError(f"{tools.rules.problem} has no inputs: give it `input`, a `random_cases` tool or cases")

    def _files(self, tools: Tools, dice: random.Random) -> Iterator[Input]:
        most, cases = min(cases_a_file(tools.rules), _MOST_CASES_AN_EXAMPLE), self._cases(tools)
        earlier: list[str] = []
        while first := list(islice(cases, 1)):
            # Drawing is most of the cost, so a file's other cases are as often old as new.
            others = [dice.random() < 0.5 for _ in range(dice.randrange(most))]
            chosen = first + list(islice(cases, sum(others)))
            earlier += chosen
            chosen += dice.choices(earlier, k=others.count(False))
            dice.shuffle(chosen)
            text = tools.join(chosen) if len(chosen) > 1 else chosen[0]
            text = chosen[0] if len(chosen) > 1 and tools.rejection(text) else text
            yield Input(text, "a generated input", described=is_derived(tools.rules, _source(tools)))

    def _cases(self, tools: Tools) -> Iterator[str]:
        for number in count():
            # Few at first, since most wrong functions fail soon and the rest of a draw is then wasted.
            seed, wanted = derive_seed(self.seed, number), min(_FIRST_DRAW * (number + 1), _LARGEST_DRAW)
            if _source(tools) is Role.STRATEGY:
                cases = _draw_from_strategy(tools, seed, wanted)
            else:
                calls = tuple((derive_seed(seed, n), _SIZES[n % len(_SIZES)], 1) for n in range(wanted))
                cases = [each.text for each in RandomCases(calls).inputs(tools)]
            if not cases:
                return
            yield from cases


def _source(tools: Tools) -> Role:
    """Returns the tool to draw from. One written by hand knows more than one derived from the description."""
    roles = filter(tools.has, (Role.STRATEGY, Role.RANDOM_CASES))
    return min(roles, key=lambda role: is_derived(tools.rules, role))


def _draw_from_strategy(tools: Tools, seed: int, wanted: int) -> list[str]:
    """Hypothesis only draws. The problem's own reductions shrink further than it does, and sooner."""
    cases: list[str] = []

    @seeded(seed)
    @settings(
        max_examples=wanted,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(tools.strategy())
    def collect(text: str) -> None:
        cases.append(text)

    collect()
    return cases
