"""The searches behind the commands: random, exhaustive, from a given file, and two programs against each other."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, count

from harness.errors import InputError
from harness.fuzzing.batch import Batch, build_tools
from harness.fuzzing.plan import described_plan, exhaustive_plan, is_endless, random_plan
from harness.fuzzing.results import FuzzResult
from harness.fuzzing.search import Search, Watcher
from harness.fuzzing.slow import slow_plan
from harness.fuzzing.target import Target, input_of
from harness.inputs.constants import constants_of
from harness.inputs.packing import cases_a_file
from harness.inputs.reducer import can_cut_cases
from harness.inputs.streams import GeneratorInputs, GivenInputs, Input, StoredInputs, is_derived, require_inputs
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan, GroupRules, Problem, Rules, StyledCases
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.clock import Clock
from harness.support.text import as_bytes
from harness.work.executor import Executor
from harness.work.machine import Machine

_FUZZ_PATIENCE, _STRESS_PATIENCE = 40, 25
_SEEDS_A_BATCH = 20
_MOST_SAMPLES = 30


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
    """Searches the problem's random, generated, stored and mutated inputs.

    A problem that has a solution but nothing to make inputs gets a description inferred from its stored cases.
    """
    guessed, obstacle = None, "To make new ones it needs `input`, a `random_cases` tool or a group with `families`."
    if problem.rules.remedies.is_foreign:
        obstacle = "To make new ones, describe the input for `harness stress --input`, or give that a generator."
    if not is_endless(problem.rules, problem.groups):
        _require_stored_cases(problem, Tools(problem.rules, executor.machine))
        if not problem.rules.can_judge_new_inputs:
            obstacle = "To make new ones it needs a solution, or a trusted program given as --against."
        elif _can_guess(problem.rules):
            try:
                guessed = _with_guess(problem)
            except InputError as error:
                obstacle = f"{obstacle} Inferring the description failed: {error}."
    problem = guessed or problem
    rules, endless = problem.rules, is_endless(problem.rules, problem.groups)
    generators = [family.generator for group in problem.groups for family in group.families if endless]

    def prepare(tools: Tools) -> None:
        require_inputs(rules)
        build_tools(tools.machine, rules, generators)

    search = Search(
        rules,
        tuple(targets),
        shrink_seconds,
        plan=partial(random_plan, rules, problem.groups, seed, stored_first=bool(guessed)),
        seconds=seconds,
        prepare=prepare,
        patience=_FUZZ_PATIENCE if endless else 0,
        inferred=bool(guessed),
    )
    result = _noting_limits(replace(search.run(executor.machine, executor, watcher), seed=seed), rules)
    if endless:
        return result
    if len(targets) == 2 and result.covered and not rules.can_judge_new_inputs and result.seconds < seconds:
        # With no solution to ask, the second program stands in for one: it has just passed every stored case.
        try:
            described = rules if rules.description else _with_guess(problem).rules
        except InputError as error:
            obstacle = f"Inferring an input description failed: {error}."
        else:
            search = _comparison(described, targets[0], targets[1], (), seed, seconds - result.seconds, shrink_seconds)
            more = replace(search, inferred=not rules.description).run(executor.machine, executor, watcher)
            tried, spent = result.cases_tried + more.cases_tried, result.seconds + more.seconds
            note = f"The problem has no solution, so the output of {targets[1].name} stood as the answer to new inputs."
            return _noting(replace(more, seed=seed, cases_tried=tried, seconds=spent), note)
    return _noting(result, f"Only the problem's stored cases were tried. {obstacle}")


def fuzz_slow(
    problem: Problem, target: Target, executor: Executor, watcher: Watcher, *, seed: int, seconds: float
) -> FuzzResult:
    """Searches for an input on which the target breaks the problem's time or memory limit."""
    if not is_endless(problem.rules, problem.groups):
        _require_stored_cases(problem, Tools(problem.rules, executor.machine))
    guessed = guess_if_needed(problem)
    problem = guessed or problem
    search = slow_search(problem.rules, problem.groups, target, seed, seconds, bool(guessed))
    result = replace(search.run(executor.machine, executor, watcher), seed=seed)
    if result.failures or not result.covered:
        return result
    inputs = "cases whose layout can be inferred" if problem.rules.remedies.is_foreign else "`input`"
    return _noting(result, f"Only the largest stored cases were tried. New ones need a solution, and {inputs}.")


def guess_if_needed(problem: Problem) -> Problem | None:
    """Returns the problem with an inferred description, if it has no other way to make inputs and one can be had."""
    if not is_endless(problem.rules, problem.groups) and _can_guess(problem.rules):
        with suppress(InputError):
            return _with_guess(problem)
    return None


def slow_search(
    rules: Rules, groups: Sequence[GroupPlan], target: Target, seed: int, seconds: float, inferred: bool
) -> Search:
    """Returns the search behind `fuzz_slow`."""
    return Search(
        rules,
        (target,),
        0,
        plan=partial(slow_plan, rules, groups, seed),
        seconds=seconds,
        prepare=lambda tools: require_inputs(rules),
        inferred=inferred,
        shrinks=False,
    )


def _can_guess(rules: Rules) -> bool:
    """Whether the problem lacks a description, and has a right solution to try a guessed input on."""
    if rules.function:
        return False  # A guess would know nothing of literals.
    return rules.description is None and (Role.SOLVE if rules.mode.needs_answer else Role.KNOWN_RIGHT) in rules.tools


def _with_guess(problem: Problem, more_inputs: Sequence[str] = ()) -> Problem:
    """Returns the problem with an inferred description. Its stored cases still answer to its own validators alone."""
    from harness.inputs.inference import with_inferred_description  # Slow to import, and seldom needed.

    guessed, own = with_inferred_description(problem, more_inputs), problem.rules.validators
    require_inputs(guessed.rules)
    groups = tuple(
        replace(
            group,
            stored=tuple(replace(case, validators=own) if case.validators is None else case for case in group.stored),
        )
        for group in problem.groups
    )
    return replace(guessed, groups=groups)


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
    require_inputs(rules)
    space = tools.space()
    plan = partial(exhaustive_plan, rules, space)
    search = Search(rules, tuple(targets), shrink_seconds, plan=plan, seconds=seconds, total=space["count"])
    result = search.run(executor.machine, executor, watcher)
    covered = result.covered and result.cases_tried == space["count"] - result.rejected > 0
    if covered:
        noun = space["noun"] + " that the `validate` tool passes" * bool(result.rejected)
        space = {**space, "count": result.cases_tried, "noun": noun}
    if covered and not space["whole"] and is_derived(rules, Role.ENUMERATE):
        shared = ", and these were run several to a file" if cases_a_file(rules) > 1 else ""
        result = _noting(result, f"Larger inputs were not tried{shared}. Fuzz without --exhaustive as well.")
    return _noting_limits(replace(result, space=space, covered=covered), rules)


def as_stored(problem: Problem, machine: Machine, text: str) -> Input:
    """Returns the input with the answer and arguments of the problem's stored case that has this text, if any has."""
    digest = Blob.of(as_bytes(text)).digest
    cases = tuple(("", case) for group in problem.groups for case in group.stored if case.input.digest == digest)
    return next(StoredInputs(cases).inputs(Tools(problem.rules, machine)), Input(text))._replace(origin="")


def shrink_file(problem: Problem, target: Target, machine: Machine, start: Input, *, seconds: float) -> FuzzResult:
    """Shrinks a legal input, if the target fails on it. A problem with no description or `reduce` gets one inferred."""
    rules, guessed, clock = problem.rules, None, Clock(seconds)
    if start.answer is None and not rules.can_judge_new_inputs:
        Tools(rules, machine).require(Role.SOLVE, "shrinking")
    if _can_guess(rules) and Role.REDUCE not in rules.tools:
        with suppress(InputError):
            guessed = _with_guess(problem, [start.text]).rules
    if guessed is None or Tools(replace(guessed, validators=guessed.validators[:1]), machine).rejection(start.text):
        return _noting_limits(Search(rules, (target,), seconds, start).run(machine), rules)
    result = Search(guessed, (target,), seconds, start, inferred=True).run(machine)
    if rules.validators and _has_failing_input(result) and not (result.interrupted or clock.expired):
        # The guess may be narrower than the validator, which has the last word.
        found = result.failures[0]
        further = Search(rules, (target,), clock.left, input_of(found)).run(machine)
        if further.failures and len(further.failures[0].input) < len(found.input):
            return replace(further, inferred=result.inferred)
        return replace(result, interrupted=further.interrupted)
    return result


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


def stress_described(
    rules: Rules,
    tested: Target,
    trusted: Target,
    samples: Sequence[str],
    executor: Executor,
    watcher: Watcher,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> FuzzResult:
    """Compares two programs on inputs from the description in `rules`. Give the `samples` if it was inferred."""
    search = _comparison(rules, tested, trusted, samples, seed, seconds, shrink_seconds)
    return replace(search.run(executor.machine, executor, watcher), seed=seed)


def _comparison(
    rules: Rules,
    tested: Target,
    trusted: Target,
    samples: Sequence[str],
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> Search:
    constants = constants_of(trusted.code) if isinstance(trusted.code, Program) else ((), ())
    groups = [GroupPlan(GroupRules("", 0), styled=StyledCases(constants=constants[0], words=constants[1]))]
    given = [Input(text, "a sample", described=True) for text in sorted(samples, key=len)[:_MOST_SAMPLES]]
    return Search(
        rules,
        (tested,),
        shrink_seconds,
        plan=lambda: chain([Batch(GivenInputs(tuple(given)))] * bool(given), described_plan(rules, groups, seed)),
        seconds=seconds,
        prepare=lambda tools: require_inputs(rules),
        trusted=trusted,
        inferred=bool(samples),
    )


def _has_failing_input(result: FuzzResult) -> bool:
    return any(found.verdict is not Verdict.CE for found in result.failures.values())


def _noting(result: FuzzResult, note: str) -> FuzzResult:
    return replace(result, notes=(*result.notes, note))


def _noting_limits(result: FuzzResult, rules: Rules) -> FuzzResult:
    if not _has_failing_input(result) or (can_cut_cases(rules) and rules.can_judge_new_inputs):
        return result
    judge = "input validator" if rules.remedies.is_foreign else "`validate` or `reduce` tool"
    lack = (
        "no solution to answer a smaller one"
        if can_cut_cases(rules)
        else f"no {judge} to say whether a cut-down input is legal"
    )
    return _noting(result, f"No case was cut down: the problem has {lack}.")


def _require_stored_cases(problem: Problem, tools: Tools) -> None:
    stored = [case for group in problem.groups for case in group.stored]
    if not problem.rules.can_judge_new_inputs and not (stored and all(case.answer for case in stored)):
        tools.require(Role.SOLVE, "fuzzing")
    if not stored:
        raise InputError(
            f"fuzzing needs inputs, and {problem.name} has no case: give it `input`, a `random_cases` tool, "
            "or a group with `families` or `files`"
        )
