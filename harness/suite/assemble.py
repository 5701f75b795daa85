"""From a problem's groups to a suite in which every input is legal and answered."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError, JudgeError
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan, Problem, StoredCase
from harness.model.suite import Case, Group, Suite
from harness.suite.answers import AnswerCases, Answered, Question
from harness.suite.drawing import Drawn, draw_inputs
from harness.suite.reading import read_input
from harness.support.progress import Stages
from harness.support.text import count_of
from harness.work.executor import Executor

Source = StoredCase | Drawn


def assemble(problem: Problem, seed: int, executor: Executor, stages: Stages, verify_all: bool = False) -> Suite:
    if objection := Tools(problem.rules, executor.machine).parameter_objection():
        raise InputError(f"the parameters of {problem.name} are refused: {objection}")
    total = sum(family.count for group in problem.groups for family in group.families)
    with stages("Generating", total, "cases") as advance:
        drawn, warnings = draw_inputs(problem, seed, executor, advance)

    sources: dict[str, Source] = {}
    names: dict[str, list[str]] = {}
    for plan in problem.groups:
        if plan.rules.name in names:
            raise InputError(f"{problem.name} has two groups called {plan.rules.name}; rename one's folder")
        names[plan.rules.name] = []
        members: list[Source] = [*plan.stored, *(case for case in drawn if case.group == plan.rules.name)]
        for source in members:
            if sources.setdefault(name := f"{plan.rules.name}/{source.name}", source) is not source:
                raise InputError(f"{problem.name} has two cases called {name}; rename the file or the family")
            names[plan.rules.name].append(name)

    cases, disputed = {}, []
    with stages("Answering", len(sources), "cases") as advance:
        answers = (each for batch in executor.map(_units(problem, sources, executor, verify_all)) for each in batch)
        for (name, source), answered in zip(sources.items(), answers, strict=True):
            advance(1)
            if case := _case(name, source, answered, problem.rules.free_spacing):
                cases[name] = case
            if answered.disputed:
                disputed.append(name)
    if not cases:
        raise InputError(f"{problem.name} has no cases: add NAME.in files or a generator")
    if disputed:
        warnings.append(
            f"the solver of {problem.name} disagrees with {count_of(len(disputed), 'given answer')}, first that of "
            f"{disputed[0]}; the given answers are used"
        )
    return Suite(_grouped(problem.groups, names, cases), seed, tuple(warnings), tuple(disputed))


def _units(problem: Problem, sources: dict[str, Source], executor: Executor, verify_all: bool) -> Iterator[AnswerCases]:
    samples = {
        id(case) for plan in problem.groups if plan.rules.sample for case in plan.stored if not case.checker_args
    }
    cases = [
        Question(name, source.input, source.answer, source.validators, id(source) in samples)
        if isinstance(source, StoredCase)
        else Question(name, source.input)
        for name, source in sources.items()
    ]
    size = min(100, 1 + len(cases) // (64 * executor.slots))
    for start in range(0, len(cases), size):
        yield AnswerCases(problem.rules, tuple(cases[start : start + size]), verify_all)


def _case(name: str, source: Source, answered: Answered, free_spacing: bool) -> Case | None:
    if isinstance(source, Drawn):
        if answered.answer is None:
            raise JudgeError(
                f"the generator made an illegal input for {name} (seed {source.seed}): {answered.rejection}"
            )
        return Case(name, source.input, answered.answer, (), source.family, source.seed, answered.answered_by)
    answer = answered.answer or source.answer
    if answered.rejection is None and answer is not None:
        return Case(name, source.input, answer, source.checker_args, answered_by=answered.answered_by)
    if source.inherited:
        return None
    rejection = answered.rejection or ""
    if Path(source.origin).is_file():
        rejection = read_input(Path(source.origin), free_spacing).relocated(rejection)
    raise InputError(f"{source.origin or name}: {rejection}")


def _grouped(plans: tuple[GroupPlan, ...], names: dict[str, list[str]], cases: dict[str, Case]) -> tuple[Group, ...]:
    """The points of a group that a variant leaves empty go to the others, in proportion."""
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
