"""The time limit of a package that states none, from the running times of its own solutions."""

import math
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace

from harness.errors import JudgeError
from harness.judging.judge import judge
from harness.model.problem import Problem, Rules, Solution, StoredCase, Timing, Tool
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.programs.toolchains import MissingToolchain
from harness.suite.commands import with_commands_run
from harness.support.store import Store
from harness.work.executor import Executor
from harness.work.machine import Machine

FORMAT = 2
MEASURING_SECONDS = 20
"""A solution that takes longer on a case is taken to hang."""
_NOISE = 1.25


@dataclass(frozen=True, slots=True)
class Measurement:
    """How long one solution took, on a case or on its slowest case."""

    solution: str
    seconds: float = 0
    obstacle: str = ""
    """Why this solution says nothing about the limit."""
    wall_seconds: float = 0
    """With the waits for a core. 0 in an interactive run, whose wall time is the interactor's too."""


@dataclass(frozen=True, slots=True)
class MeasureCase:
    """A unit of work that times one solution on one case."""

    rules: Rules
    solution: str
    program: Program
    case: StoredCase
    most_seconds: float

    def run(self, machine: Machine) -> Measurement:
        try:
            executable = machine.build(self.program).executable
        except MissingToolchain as error:
            return Measurement(self.solution, obstacle=str(error))
        if executable is None:
            return Measurement(self.solution, obstacle="it does not build")
        input, answer = self.case.input.read(), self.case.answer.read() if self.case.answer else b""
        # A short try comes first, because a submission that an interactor has rejected may spin until it is stopped.
        for seconds in (self.most_seconds,) if self.rules.mode.runs_alone else (1, self.most_seconds):
            limits = replace(self.rules.limits, time_seconds=seconds / executable.language.time_factor)
            judged = judge(
                machine,
                self.rules,
                executable,
                input,
                answer,
                limits=limits,
                checker_args=self.case.checker_args,
                files=self.case.files,
                args=self.case.args,
            )
            if judged.judgement.verdict is not Verdict.TLE:
                break
        else:
            return Measurement(self.solution, obstacle=f"it does not finish within {self.most_seconds:g} s")
        if judged.judgement.verdict is Verdict.JE:
            raise JudgeError(judged.judgement.message)
        if judged.run.stopped_for == "time":
            return Measurement(self.solution)
        wall = judged.run.wall_seconds if self.rules.mode.runs_alone else 0
        return Measurement(self.solution, judged.run.charged_seconds, wall_seconds=wall)


def with_time_limit(problem: Problem, executor: Executor, use_cache: bool = True) -> Problem:
    """Returns the problem with a time limit inferred, if it states none. Timings are cached, so the limit stays."""
    timing = problem.timing
    if timing is None:
        return problem
    problem = with_commands_run(problem, executor)
    solutions = [solution for solution in problem.solutions if solution.name in dict(timing.bounds)]
    with Store(recall=use_cache) as store:
        toolchains = [_toolchain(executor, solution.program) for solution in solutions]
        cases = _named_cases(problem)
        # Not whole solutions: their labels are sets, which each process spells in another order.
        programs = [(solution.name, solution.program) for solution in solutions]
        table = store.table(Measurement, "timing", FORMAT, problem.rules, timing.bounds, programs, cases, toolchains)
        if not (measured := table.load()):
            measured = _measure(problem, timing, solutions, executor)
            table.save(measured)
        elif starved := _starved(list(measured.values())):
            again = _measure(problem, timing, [each for each in solutions if each.name in starved], executor)
            measured |= {name: _revised(measured[name], each) for name, each in again.items()}
            table.save(measured)
    return _conclude(problem, timing, sorted(measured.values(), key=lambda each: each.solution))


def inferred_limit(slowest: float, timing: Timing) -> float:
    steps = math.ceil(round(slowest * timing.multiplier / timing.resolution, 9))
    return round(max(steps, 1) * timing.resolution, 9)


def _starved(measured: list[Measurement]) -> list[str]:
    """Returns the solutions that waited long for a core while they were timed.

    One that runs until a clock tells it to stop is charged less on a busy machine than on a quiet one.
    """
    timed = [each for each in measured if not each.obstacle]
    slowest = max((each.seconds for each in timed), default=0)
    return [each.solution for each in timed if each.wall_seconds > _NOISE * slowest + 0.5]


def _revised(old: Measurement, new: Measurement) -> Measurement:
    """Returns the new measurement only if it is clearly slower, so that noise does not move the limit."""
    if new.obstacle:
        return old
    return new if new.seconds > _NOISE * old.seconds + 0.25 else replace(old, wall_seconds=new.wall_seconds)


def _toolchain(executor: Executor, program: Program) -> str | None:
    try:
        return executor.toolchain_identity(program.language)
    except JudgeError:
        return None


def _measure(problem: Problem, timing: Timing, solutions: list[Solution], executor: Executor) -> dict[str, Measurement]:
    """Times the solutions, and returns each one's slowest case or its first obstacle."""
    # A checker need not run, unless it makes further passes.
    needed = (Role.INTERACT, Role.CHECK) if problem.rules.passes > 1 else (Role.INTERACT,)
    tools: dict[Role, Tool] = {role: tool for role, tool in problem.rules.tools.items() if role in needed}
    rules = replace(problem.rules, tools=tools, further_checkers=())
    worst: dict[str, Measurement] = {}

    def units() -> Iterator[MeasureCase]:
        for name, case in _named_cases(problem):
            bound = {solution for solution, cases in timing.bounds if re.match(cases, name)}
            case = case if tools else replace(case, checker_args=())
            for solution in solutions:
                given_up = solution.name in worst and worst[solution.name].obstacle
                if solution.name in bound and not given_up:
                    yield MeasureCase(rules, solution.name, solution.program, case, MEASURING_SECONDS)

    for each in _run_without_queueing(executor, units()):
        earlier = worst.get(each.solution, each)
        slower = max(earlier, each, key=lambda m: (bool(m.obstacle), m.seconds))
        worst[each.solution] = replace(slower, wall_seconds=max(earlier.wall_seconds, each.wall_seconds))
    return worst


def _run_without_queueing(executor: Executor, units: Iterator[MeasureCase]) -> Iterator[Measurement]:
    """Runs units with none queued. With `Executor.map`, each queued case of a hung solution would be waited for."""
    running: deque[Future[Measurement]] = deque()
    for unit in units:
        running.append(executor.submit(unit))
        if len(running) == executor.slots:
            yield running.popleft().result()
    yield from (future.result() for future in running)


def _named_cases(problem: Problem) -> list[tuple[str, StoredCase]]:
    return [(f"{group.rules.name}/{case.name}", case) for group in problem.groups for case in group.stored]


def _conclude(problem: Problem, timing: Timing, measured: list[Measurement]) -> Problem:
    notes = [
        f"{each.solution} does not count towards the time limit: {each.obstacle}" for each in measured if each.obstacle
    ]
    seconds = problem.rules.limits.time_seconds
    if timed := [each.seconds for each in measured if not each.obstacle]:
        seconds = inferred_limit(max(timed), timing)
    else:
        notes.append(
            f"{problem.name} states no time limit and has no solution to infer one from; it is {seconds:g} s. "
            f"For another, {problem.rules.remedies.state_time_limit}"
        )
    if starved := _starved(measured):
        notes.append(
            f"the machine was busy while {starved[0]} was timed, so the inferred limit of {seconds:g} s may be too "
            "low; the next run checks it again, or give --time-limit"
        )
    rules = replace(problem.rules, limits=replace(problem.rules.limits, time_seconds=seconds))
    return replace(problem, rules=rules, timing=None, warnings=(*problem.warnings, *notes))
