"""The three runs on a problem: a random search, an exhaustive one, and shrinking a given file."""

import math
from collections.abc import Sequence
from functools import partial

from harness.errors import InputError
from harness.fuzzing.campaign import Campaign, Watcher, describe_doubt
from harness.fuzzing.finding import Doubt
from harness.fuzzing.plan import exhaustive_plan, is_endless, random_plan
from harness.fuzzing.results import Contender, FuzzResult
from harness.fuzzing.solvers import can_answer
from harness.inputs.reducer import can_cut_cases
from harness.judging.tools import Tools
from harness.model.problem import Problem
from harness.model.roles import Role
from harness.support.clock import Clock
from harness.work.executor import Executor

_BATCHES_WITHOUT_A_SHORTER_FAILURE = 40
_NO_VALIDATOR = "the problem has no `validate` or `reduce` tool to say whether a cut-down input is legal"


def fuzz(
    problem: Problem,
    contenders: Sequence[Contender],
    executor: Executor,
    watcher: Watcher,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> FuzzResult:
    rules, endless = problem.rules, is_endless(problem.rules, problem.groups)
    if not endless:
        _require_stored_cases(problem, Tools(rules, executor.machine))
    plan = partial(random_plan, rules, problem.groups, seed)
    campaign = Campaign(executor, rules, contenders, watcher, seed)
    with campaign.running():
        if campaign.build():
            clock = Clock(seconds)
            campaign.search(plan, clock, on_trial=len(contenders))
            if campaign.findings and endless and not can_cut_cases(rules):
                campaign.search_for_shorter(plan, clock, _BATCHES_WITHOUT_A_SHORTER_FAILURE)
            _shrink_all(campaign, problem, shrink_seconds)
    if not endless:
        lack = "a `random_cases` tool or a group with `families`" if can_answer(rules) else "a solution and a generator"
        campaign.result.notes.append(f"Only the problem's stored cases were tried. To make new ones it needs {lack}.")
    return campaign.result


def exhaust(
    problem: Problem,
    contenders: Sequence[Contender],
    executor: Executor,
    watcher: Watcher,
    *,
    seconds: float = math.inf,
    shrink_seconds: float,
) -> FuzzResult:
    tools = Tools(problem.rules, executor.machine)
    for role in (Role.SPACE, Role.ENUMERATE) if can_answer(problem.rules) else (Role.SOLVE,):
        tools.require(role, "--exhaustive")
    campaign = Campaign(executor, problem.rules, contenders, watcher)
    result = campaign.result
    result.space = tools.space()
    count = result.space["count"]
    with campaign.running():
        if campaign.build():
            plan = partial(exhaustive_plan, problem.rules, count)
            search = campaign.search(plan, Clock(seconds), on_trial=len(contenders), total=count)
            result.covered = search.exhausted and not search.doubts and search.tried == count > 0
            _shrink_all(campaign, problem, shrink_seconds)
    return result


def shrink_file(
    problem: Problem, contender: Contender, executor: Executor, watcher: Watcher, text: str, *, seconds: float
) -> FuzzResult:
    """`text` must be legal."""
    if not can_answer(problem.rules):
        Tools(problem.rules, executor.machine).require(Role.SOLVE, "shrinking")
    campaign = Campaign(executor, problem.rules, [contender], watcher)
    with campaign.running():
        if campaign.build():
            if isinstance(outcome := campaign.shrink_file(text, seconds), Doubt):
                campaign.result.notes.append(describe_doubt(contender.name, outcome, 1))
            _note_limits_of_shrinking(campaign, problem)
    return campaign.result


def _shrink_all(campaign: Campaign, problem: Problem, seconds: float) -> None:
    for position in list(campaign.findings):
        campaign.shrink(position, seconds)
    if campaign.findings:
        campaign.try_the_others()
    _note_limits_of_shrinking(campaign, problem)


def _note_limits_of_shrinking(campaign: Campaign, problem: Problem) -> None:
    if campaign.findings and not can_cut_cases(problem.rules):
        campaign.result.notes.append(f"No case was cut down: {_NO_VALIDATOR}.")
    elif campaign.findings and not can_answer(problem.rules):
        campaign.result.notes.append("No case was cut down: the problem has no solution to answer a smaller one.")


def _require_stored_cases(problem: Problem, tools: Tools) -> None:
    stored = [case for group in problem.groups for case in group.stored]
    if not can_answer(problem.rules) and not (stored and all(case.answer for case in stored)):
        tools.require(Role.SOLVE, "fuzzing")
    if not stored:
        raise InputError(
            f"fuzzing needs inputs, and {problem.name} has no case: give it a `random_cases` tool, "
            "or a group with `families` or `files`"
        )
