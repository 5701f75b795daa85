"""From a problem's groups to a suite in which every input is legal and answered."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError, JudgeError
from harness.formats.stored import read_input
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan, Problem, StoredCase
from harness.model.suite import Case, Group, Suite
from harness.suite.answers import AnswerCases, Answered, CaseToAnswer
from harness.suite.commands import with_commands_run
from harness.suite.drawing import Drawn, draw_inputs
from harness.support.progress import Stages
from harness.support.text import count_of
from harness.work.executor import Executor

MOST_STYLED_BYTES = 38_000_000
"""For the inputs that a description makes and their answers, together."""

_Pending = StoredCase | Drawn
"""A case that is yet to be validated and answered."""


def assemble(problem: Problem, seed: int, executor: Executor, stages: Stages, verify_all: bool = False) -> Suite:
    """Returns the problem's suite for a seed: generates its inputs, validates every case and answers it."""
    if objection := Tools(problem.rules, executor.machine).parameter_objection():
        raise InputError(f"the parameters of {problem.name} are refused: {objection}")
    problem = with_commands_run(problem, executor, stages)
    total = sum(family.count for group in problem.groups for family in group.families)
    styled = [group.styled for group in problem.groups if group.styled]
    with stages("Generating", total, "cases") as advance:
        drawn, warnings = draw_inputs(problem, seed, executor, advance)
    if styled and not problem.rules.can_judge_new_inputs and any(group.stored for group in problem.groups):
        warnings.append(f"{problem.name} has no accepted solution to answer new cases, so its `input` makes none")
    elif styled:
        # A problem with no description need not pay for importing the generator.
        from harness.suite.styled import draw_styled

        with stages("Generating", sum(len(cases.parts) for cases in styled), "kinds of case") as advance:
            more, more_warnings = draw_styled(problem, seed, executor, advance, drawn)
        drawn, warnings = drawn + more, warnings + more_warnings

    pending: dict[str, _Pending] = {}
    names: dict[str, list[str]] = {}
    for plan in problem.groups:
        if plan.rules.name in names:
            raise InputError(f"{problem.name} has two groups called {plan.rules.name}; rename one's folder")
        names[plan.rules.name] = []
        members: list[_Pending] = [*plan.stored, *(case for case in drawn if case.group == plan.rules.name)]
        for entry in members:
            if pending.setdefault(name := f"{plan.rules.name}/{entry.name}", entry) is not entry:
                raise InputError(f"{problem.name} has two cases called {name}; rename the file or the family")
            names[plan.rules.name].append(name)

    cases, disputed = {}, []
    unvalidated: dict[str, list[str]] = {}
    with stages("Answering", len(pending), "cases") as advance:
        answers = (each for batch in executor.map(_units(problem, pending, executor, verify_all)) for each in batch)
        for (name, entry), answered in zip(pending.items(), answers, strict=True):
            advance(1)
            if case := _case(name, entry, answered, problem.rules.free_spacing):
                cases[name] = case
            if answered.disputed:
                disputed.append(name)
            for fault in answered.broken_validators:
                unvalidated.setdefault(fault, []).append(name)
    if not cases:
        raise InputError(f"{problem.name} has no cases: add NAME.in files or a generator")
    for fault, affected in unvalidated.items():
        warnings.append(f"a validator did not check {count_of(len(affected), 'case')}, first {affected[0]}: {fault}")
    if disputed:
        warnings.append(
            f"the solver of {problem.name} disagrees with {count_of(len(disputed), 'given answer')}, first that of "
            f"{disputed[0]}; the given answers are used"
        )
    for name in _over_budget([case for name, case in cases.items() if getattr(pending[name], "is_styled", False)]):
        del cases[name]
    version = styled[0].version if styled else None
    return Suite(_grouped(problem.groups, names, cases), seed, tuple(warnings), tuple(disputed), version)


def _over_budget(styled: list[Case]) -> Iterator[str]:
    """Yields the description's cases to leave out, where long answers would make them too large together.

    Heavy cases go from the end of whichever group takes the most. Each group keeps its first heavy one.
    """
    groups: dict[str, list[tuple[str, int]]] = {}
    excess = sum(case.input.size + case.answer.size for case in styled) - MOST_STYLED_BYTES
    for case in styled:
        if (size := case.input.size + case.answer.size) > MOST_STYLED_BYTES // 1000:
            groups.setdefault(case.name.partition("/")[0], []).append((case.name, size))
    while excess > 0 and (spare := [heavy for heavy in groups.values() if len(heavy) > 1]):
        name, size = max(spare, key=lambda heavy: sum(size for _, size in heavy[1:])).pop()
        excess -= size
        yield name


def _units(
    problem: Problem, pending: dict[str, _Pending], executor: Executor, verify_all: bool
) -> Iterator[AnswerCases]:
    samples = {
        id(case) for plan in problem.groups if plan.rules.sample for case in plan.stored if not case.checker_args
    }
    of_group = {plan.rules.name: plan.validators for plan in problem.groups}
    of_stored = {id(case): plan.validators or case.validators for plan in problem.groups for case in plan.stored}
    cases = [
        CaseToAnswer(
            name, entry.input, entry.answer, of_stored[id(entry)], id(entry) in samples, entry.files, entry.solver
        )
        if isinstance(entry, StoredCase)
        else CaseToAnswer(name, entry.input, validators=() if entry.is_styled else of_group[entry.group])
        for name, entry in pending.items()
    ]
    size = min(100, 1 + len(cases) // (64 * executor.slots))
    for start in range(0, len(cases), size):
        yield AnswerCases(problem.rules, tuple(cases[start : start + size]), verify_all)


def _case(name: str, entry: _Pending, answered: Answered, free_spacing: bool) -> Case | None:
    """Returns the finished case, or None for an inherited one that is illegal here. Raises for any other."""
    if isinstance(entry, Drawn):
        if answered.answer is None:
            raise JudgeError(
                f"the generator made an illegal input for {name} (seed {entry.seed}): {answered.rejection}"
            )
        return Case(name, entry.input, answered.answer, (), entry.family, entry.seed, answered.answered_by)
    answer = answered.answer or entry.answer
    if answered.rejection is None and answer is not None:
        return Case(
            name,
            entry.input,
            answer,
            entry.checker_args,
            answered_by=answered.answered_by,
            files=entry.files,
            args=entry.args,
        )
    if entry.inherited:
        return None
    rejection = answered.rejection or ""
    if Path(entry.origin).is_file():
        rejection = read_input(Path(entry.origin), free_spacing).relocated(rejection)
    raise InputError(f"{entry.origin or name}: {rejection}")


def _grouped(plans: tuple[GroupPlan, ...], names: dict[str, list[str]], cases: dict[str, Case]) -> tuple[Group, ...]:
    """Returns the groups that have cases. The points of an empty one go to the others, in proportion."""
    members = {group: tuple(cases[name] for name in held if name in cases) for group, held in names.items()}
    kept = [plan.rules for plan in plans if members[plan.rules.name]]
    kept_points = sum(rules.points for rules in kept)
    scale = sum(plan.rules.points for plan in plans) / kept_points if kept_points else 1
    return tuple(
        Group(
            replace(rules, points=rules.points * scale, requires=tuple(filter(members.get, rules.requires))),
            members[rules.name],
        )
        for rules in kept
    )
