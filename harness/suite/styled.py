"""The cases that a problem's input description makes: the default suite, or a subtask's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.errors import InputError
from harness.inputs.derived import validators_with
from harness.inputs.description import Description, DescriptionError
from harness.inputs.generation import parts
from harness.inputs.generation.catalogue import Catalogue
from harness.inputs.generation.generator import Generator, generator_for
from harness.inputs.generation.style import Style
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan, Problem, Rules, StyledCases
from harness.suite.drawing import Drawn, case_seed
from harness.support.blob import Blob
from harness.support.progress import Progress
from harness.support.text import as_bytes, as_text
from harness.work.executor import Executor
from harness.work.machine import Machine

_Made = list[tuple[str, Blob]]


class _Result(NamedTuple):
    """A unit's cases, and for a large one the steps that drawing it took."""

    cases: _Made
    steps: int = 0


@dataclass(frozen=True, slots=True)
class DrawStyled:
    """A unit of work that draws one small part of a suite, or one large case."""

    rules: Rules
    """With the hand-written validators only."""
    group: str
    description: Description
    settings: StyledCases
    part: str
    seed: int
    style: Style | None = None

    @property
    def generator(self) -> Generator:
        return generator_for(self.description, self.settings.constants, self.settings.words)

    def run(self, machine: Machine) -> _Result | DescriptionError:
        def passes(texts: Sequence[str]) -> list[bool]:
            return [rejection is None for rejection in Tools(self.rules, machine).rejections(texts)] if texts else []

        try:
            if self.style is None:
                made, steps = parts.small_cases(self.generator, self.part, self.seed, passes), 0
            else:
                text, steps = parts.large_case(self.generator, self.style, self.seed, passes)
                made = [] if text is None else [(self.style.name, text)]
        except DescriptionError as error:
            return error
        return _Result([(name, Blob.of(as_bytes(text))) for name, text in made], steps)


def draw_styled(
    problem: Problem, seed: int, executor: Executor, advance: Progress, taken: Sequence[Drawn]
) -> tuple[list[Drawn], list[str]]:
    """Returns the description's cases in suite order, and warnings. None repeats a case in `taken` or a stored one."""
    rules = replace(problem.rules, validators=validators_with(problem.rules, None))
    units = [
        DrawStyled(rules, plan.rules.name, description, plan.styled, part, case_seed(seed, plan.rules.name, part))
        for plan in problem.groups
        if plan.styled and (description := plan.description or problem.rules.description)
        for part in plan.styled.parts
    ]
    made = _drawn(problem, units, executor, advance)
    drawn: list[Drawn] = []
    # A subtask is judged alone, so it needs its own cases even where another group has the same.
    shared = {case.input for plan in problem.groups for case in plan.stored} | {case.input for case in taken}
    for plan in problem.groups:
        if plan.styled:
            own = {case.input for case in plan.stored} | {c.input for c in taken if c.group == plan.rules.name}
            seen = shared if len(plan.styled.parts) == 1 and not plan.where else own
            of_group = [(unit, cases) for unit, cases in made if unit.group == plan.rules.name]
            drawn += _named(plan, of_group, seen, taken)
    return drawn, _warnings(problem, made)


def _drawn(
    problem: Problem, units: list[DrawStyled], executor: Executor, advance: Progress
) -> list[tuple[DrawStyled, _Made]]:
    """Returns each part's cases. The first large case of each group is drawn first, to size the others by."""

    def run(batch: list[DrawStyled]) -> list[_Result]:
        results = []
        for unit, result in zip(batch, executor.map(batch), strict=True):
            if isinstance(result, DescriptionError):
                raise _refusal(problem, unit, result)
            results.append(result)
        return results

    heavy = 0
    for unit in units:
        try:
            Catalogue(unit.generator)
            unit.generator.require_possible()
        except DescriptionError as error:
            raise _refusal(problem, unit, error) from error
        heavy += unit.part == "large" and parts.is_heavy(unit.generator)
    budget = parts.LARGE_BYTES // max(1, heavy)
    firsts = [replace(u, style=parts.first_large(u.generator, budget)) if u.part == "large" else u for u in units]
    order = sorted(range(len(units)), key=lambda index: units[index].part != "large")
    made = dict(zip(order, run([firsts[index] for index in order]), strict=True))
    advance(sum(unit.part != "large" for unit in units))
    others = [
        (index, replace(unit, style=style, seed=case_seed(unit.seed, number)))
        for index, unit in enumerate(units)
        if unit.part == "large"
        for first in [as_text(made[index].cases[0][1].read()) if made[index].cases else " " * (budget // 50)]
        for number, style in enumerate(parts.other_large(unit.generator, budget, first, made[index].steps))
    ]
    for (index, _), result in zip(others, run([unit for _, unit in others]), strict=True):
        made[index].cases.extend(result.cases)
    advance(sum(unit.part == "large" for unit in units))
    return [(unit, made[index].cases) for index, unit in enumerate(units)]


def _refusal(problem: Problem, unit: DrawStyled, error: DescriptionError) -> InputError:
    group = f", group {unit.group}" if unit.description.wheres else ""
    return InputError(f"the `input` of {problem.name}{group}: {error}")


def _named(
    plan: GroupPlan, made: list[tuple[DrawStyled, _Made]], seen: set[Blob], taken: Sequence[Drawn]
) -> list[Drawn]:
    """Returns a group's cases, without repeats and within each part's quota, each with a name of its own."""
    kept = []
    for unit, cases in made:
        quota = Catalogue(unit.generator).quota(unit.part)
        for style, blob in cases:
            if blob not in seen and (quota > 0 or style == "every"):
                quota -= 1
                seen.add(blob)
                kept.append((style, unit.seed, blob))
    used = {case.name for case in plan.stored} | {case.name for case in taken if case.group == plan.rules.name}
    totals, numbers, drawn = Counter(style for style, _, _ in kept), Counter[str](), []
    for style, seed, blob in kept:
        name = style if totals[style] == 1 else ""
        while not name or name in used:
            numbers[style] += 1
            name = f"{style}-{numbers[style]}"
        used.add(name)
        drawn.append(Drawn(plan.rules.name, name, style, seed, blob, is_styled=True))
    return drawn


def _warnings(problem: Problem, made: list[tuple[DrawStyled, _Made]]) -> list[str]:
    if not validators_with(problem.rules, None):
        return []
    empty = [unit for unit, cases in made if not cases]
    if made and not any(cases for _, cases in made):
        raise InputError(
            f"the `validate` tool of {problem.name} rejects every input that its description made: "
            "state more of the rules in `input`, or give each group `files` or `families`"
        )
    return [
        f"the `validate` tool rejects all the {unit.part} inputs that the description made for the group {unit.group}"
        for unit in empty
    ]
