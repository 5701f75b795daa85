"""Checking a Python function against a problem's reference, from a test."""

import os
import traceback
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st

from harness.errors import InputError, JudgeError
from harness.formats.load import load_problem
from harness.fuzzing.finding import Finding
from harness.fuzzing.solvers import Solvers
from harness.inputs.packing import cases_a_file
from harness.inputs.reducer import Reducer
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Problem
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.reports.fuzzing import describe
from harness.running.choose import sandbox_obstacle
from harness.support.clock import Clock
from harness.support.text import as_bytes, as_text, printable
from harness.work.machine import Machine

_SHRINK_SECONDS = 30
_MOST_CASES_AN_EXAMPLE = 4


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
    with closing(Machine(sandbox=sandbox_obstacle() is None)) as machine:
        failure = _Check(machine, loaded, solver).run(examples, seed)
    if failure:
        raise failure


class _Check:
    def __init__(self, machine: Machine, problem: Problem, solver: Callable[[str], str]) -> None:
        self._machine, self._problem, self._solver = machine, problem, solver
        self._solvers = Solvers(machine, problem.rules)
        self._tools = self._solvers.tools
        self._failures: dict[str, Finding] = {}

    def run(self, examples: int, seed: int) -> Counterexample | None:
        if not self._tools.rules.mode.has_output:
            raise InputError(f"{self._problem.name} is interactive, so a function from text to text cannot solve it")
        self._tools.require(Role.SOLVE, "checking a function")
        if not (first := self._search(examples, seed)):
            return None
        self._solvers.require_legal(first.input, "a generated input")
        reducer = Reducer(
            self._problem.rules, self._tools, lambda text: self._judge(text) is first.verdict, Clock(_SHRINK_SECONDS)
        )
        finding = self._failures[reducer.run(first.input)]
        self._solvers.confirm(self._solvers.sample(finding.input))
        explanation = self._tools.explain(finding.input) if self._tools.has(Role.EXPLAIN) else ""
        name = getattr(self._solver, "__name__", "the solver")
        parts = [f"{name} fails on {self._problem.name}: {finding.message}", *describe(finding, explanation)]
        if self._judge(finding.input) is Verdict.AC:
            parts.append("The failure did not repeat. Does the function keep something from one call to the next?")
        return Counterexample(printable("\n\n".join(parts)), finding.input, finding.expected, finding.actual)

    def _search(self, examples: int, seed: int) -> Finding | None:
        """Hypothesis only draws. The problem's own reductions shrink further than it does, and sooner."""

        @seeded(seed)
        @settings(
            max_examples=examples,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=Verbosity.quiet,
            suppress_health_check=list(HealthCheck),
        )
        @given(_inputs(self._problem, self._tools))
        def attempt(text: str) -> None:
            # Hypothesis runs a failing example again, which would trouble a solver that keeps state.
            if self._failures or self._judge(text) is not Verdict.AC:
                raise _Found

        try:
            attempt()
        except _Found:
            return next(iter(self._failures.values()))
        return None

    def _judge(self, text: str) -> Verdict:
        expected = self._solvers.sample(text).answer
        try:
            actual = self._solver(text)
        except (Exception, SystemExit) as error:
            trace = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
            self._failures[text] = Finding(Verdict.RE, text, expected, "", f"raised {error!r}", "".join(trace))
            return Verdict.RE
        if not isinstance(actual, str):
            raise InputError(f"the solver must return its output as a str, not {type(actual).__name__}")
        judgement = check(self._machine, self._problem.rules, as_bytes(text), as_bytes(expected), as_bytes(actual))
        if judgement.verdict is Verdict.JE:
            raise JudgeError(judgement.message)
        if judgement.verdict is not Verdict.AC:
            self._failures[text] = Finding(judgement.verdict, text, expected, actual, judgement.message)
        return judgement.verdict


class _Found(Exception):
    pass


def _inputs(problem: Problem, tools: Tools) -> st.SearchStrategy[str]:
    """The problem's strategy, or the nearest thing that it has."""
    seeds = st.integers(0, 2**31 - 1)
    cases: st.SearchStrategy[str]
    if tools.has(Role.STRATEGY):
        cases = tools.strategy()
    elif tools.has(Role.RANDOM_CASES):
        sizes = st.sampled_from([0.0, 0.05, 0.1, 0.2, 0.4])
        cases = st.builds(lambda seed, size: tools.random_cases(seed, size, 1)[0], seeds, sizes)
    elif families := [family for group in problem.groups for family in group.families]:
        return st.builds(tools.generate, st.sampled_from(families), seeds).filter(bool).map(str)
    elif stored := [case.input for group in problem.groups for case in group.stored]:
        return st.sampled_from(stored).map(lambda blob: as_text(blob.read()))
    else:
        raise InputError(f"{problem.name} has no inputs: give it a `random_cases` tool, or a group with cases")
    most = min(cases_a_file(problem.rules), _MOST_CASES_AN_EXAMPLE)
    if most == 1:
        return cases
    files = st.lists(cases, min_size=1, max_size=most).map(tools.join)
    return files.filter(lambda text: tools.rejection(text) is None)
