"""The searches behind the commands: random, exhaustive, from a given file, and two programs against each other."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from harness.errors import InputError
from harness.fuzzing.batch import Batch, build_tools
from harness.fuzzing.plan import exhaustive_plan, is_endless, random_plan
from harness.fuzzing.results import FuzzResult
from harness.fuzzing.search import Search, Watcher
from harness.fuzzing.target import Target
from harness.inputs.reducer import can_cut_cases
from harness.inputs.streams import GeneratorInputs, Input, StoredInputs
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.text import as_bytes
from harness.work.executor import Executor
from harness.work.machine import Machine

_FUZZ_PATIENCE, _STRESS_PATIENCE = 40, 25
_SEEDS_A_BATCH = 20


def fuzz(
    problem: Problem,
    targets: Sequence[Target],
    executor: Executor,
    watcher: Watcher,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> FuzzResult:
    """Searches the problem's random, generated, stored and mutated inputs."""
    rules, endless = problem.rules, is_endless(problem.rules, problem.groups)
    if not endless:
        _require_stored_cases(problem, Tools(rules, executor.machine))
    generators = [family.generator for group in problem.groups for family in group.families if endless]
    search = Search(
        rules,
        tuple(targets),
        shrink_seconds,
        plan=partial(random_plan, rules, problem.groups, seed),
        seconds=seconds,
        prepare=lambda tools: build_tools(tools.machine, rules, generators),
        patience=_FUZZ_PATIENCE if endless else 0,
    )
    result = _noting_limits(replace(search.run(executor.machine, executor, watcher), seed=seed), rules)
    if endless:
        return result
    lack = (
        "a `random_cases` tool or a group with `families`"
        if rules.can_judge_new_inputs
        else "a solution and a generator"
    )
    return _noting(result, f"Only the problem's stored cases were tried. To make new ones it needs {lack}.")


def exhaust(
    problem: Problem,
    targets: Sequence[Target],
    executor: Executor,
    watcher: Watcher,
    *,
    seconds: float = math.inf,
    shrink_seconds: float,
) -> FuzzResult:
    """Tries every input that the problem enumerates."""
    rules, tools = problem.rules, Tools(problem.rules, executor.machine)
    for role in (Role.SPACE, Role.ENUMERATE) if rules.can_judge_new_inputs else (Role.SOLVE,):
        tools.require(role, "--exhaustive")
    space = tools.space()
    plan = partial(exhaustive_plan, rules, space["count"])
    search = Search(rules, tuple(targets), shrink_seconds, plan=plan, seconds=seconds, total=space["count"])
    result = search.run(executor.machine, executor, watcher)
    covered = result.covered and result.cases_tried == space["count"] > 0
    return _noting_limits(replace(result, space=space, covered=covered), rules)


def as_stored(problem: Problem, machine: Machine, text: str) -> Input:
    """Returns the input with the answer and arguments of the problem's stored case that has this text, if any has."""
    digest = Blob.of(as_bytes(text)).digest
    cases = tuple(("", case) for group in problem.groups for case in group.stored if case.input.digest == digest)
    return next(StoredInputs(cases).inputs(Tools(problem.rules, machine)), Input(text))._replace(origin="")


def shrink_file(rules: Rules, target: Target, machine: Machine, start: Input, *, seconds: float) -> FuzzResult:
    """Shrinks a legal input, if the target fails on it."""
    if start.answer is None and not rules.can_judge_new_inputs:
        Tools(rules, machine).require(Role.SOLVE, "shrinking")
    return _noting_limits(Search(rules, (target,), seconds, start).run(machine), rules)


def stress(
    rules: Rules,
    tested: Target,
    trusted: Target,
    generator: tuple[str, Program],
    executor: Executor,
    watcher: Watcher,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> FuzzResult:
    """Compares two programs on a named generator's inputs. `rules` gives the limits, comparison and any validator."""

    def streams() -> Iterator[GeneratorInputs]:
        for first in count(seed, _SEEDS_A_BATCH):
            yield GeneratorInputs(*generator, range(first, first + _SEEDS_A_BATCH))

    search = Search(
        rules,
        (tested,),
        shrink_seconds,
        plan=lambda: map(Batch, streams()),
        seconds=seconds,
        prepare=next(streams()).require_variety,
        patience=_STRESS_PATIENCE,
        trusted=trusted,
    )
    result = replace(search.run(executor.machine, executor, watcher), seed=seed)
    if not _has_failing_input(result) or result.interrupted or (rules.validators and 0 in result.failures):
        return result
    advice = "" if rules.validators else " Cutting it down needs --validator, to say which inputs are legal."
    return _noting(result, f"This is the shortest failing input that the generator made.{advice}")


def _has_failing_input(result: FuzzResult) -> bool:
    return any(found.verdict is not Verdict.CE for found in result.failures.values())


def _noting(result: FuzzResult, note: str) -> FuzzResult:
    return replace(result, notes=(*result.notes, note))


def _noting_limits(result: FuzzResult, rules: Rules) -> FuzzResult:
    if not _has_failing_input(result) or (can_cut_cases(rules) and rules.can_judge_new_inputs):
        return result
    lack = (
        "no solution to answer a smaller one"
        if can_cut_cases(rules)
        else "no `validate` or `reduce` tool to say whether a cut-down input is legal"
    )
    return _noting(result, f"No case was cut down: the problem has {lack}.")


def _require_stored_cases(problem: Problem, tools: Tools) -> None:
    stored = [case for group in problem.groups for case in group.stored]
    if not problem.rules.can_judge_new_inputs and not (stored and all(case.answer for case in stored)):
        tools.require(Role.SOLVE, "fuzzing")
    if not stored:
        raise InputError(
            f"fuzzing needs inputs, and {problem.name} has no case: give it a `random_cases` tool, "
            "or a group with `families` or `files`"
        )
