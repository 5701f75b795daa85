"""A problem's solvers against each other: on the enumerated space, on random inputs and on its own cases."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from harness.errors import InputError, JudgeError
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import (
    EnumeratedCases,
    FamilyInputs,
    Input,
    InputStream,
    RandomCases,
    StoredInputs,
    StyledInputs,
    filter_of,
    in_legal_files,
    is_derived,
    require_inputs,
)
from harness.judging.calling import ProgramTool
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules, Solution, StyledCases
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.suite.answers import describe_disagreement
from harness.suite.drawing import case_seed
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine

_SLICE = 1000
_RANDOM_BATCH = 25
# A description's solvers are mostly programs, and each file costs a launch of each.
_DESCRIBED_SLICE, _MOST_DESCRIBED_LISTED = 100, 1000
_LARGEST_DESCRIBED_SIZE = 0.5
_STYLES_A_PART = {"tiny": 24, "edges": 60, "random": 24, "large": 6}


@dataclass(slots=True)
class Tally:
    """What some comparisons came to."""

    compared: int = 0
    too_large: int = 0
    """Left to `generate --verify-all`, since the plain solver would take seconds on each."""
    differences: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.compared += other.compared
        self.too_large += other.too_large
        self.differences += other.differences


@dataclass(frozen=True, slots=True)
class Compare:
    """The unit of work: the plain solver against the others, on one stream of inputs."""

    rules: Rules
    stream: InputStream
    solutions: tuple[Solution, ...] = ()
    """Accepted solutions, which stand in where there is no fast solver."""
    share_files: bool = False
    """The stream's inputs are of one test each, to be joined as far as the description allows."""

    def run(self, machine: Machine) -> Tally:
        tools = Tools(self.rules, machine)
        drawn = list(self.stream.inputs(tools))
        if drawn and drawn[0].described:
            rejections = filter_of(tools).rejections([each.text for each in drawn])
            drawn = [each for each, why in zip(drawn, rejections, strict=True) if not why]
        for validators, alike in groupby([each for each in drawn if not each.described], lambda each: each.validators):
            rules = self.rules if validators is None else replace(self.rules, validators=validators)
            texts = [each.text for each in alike]
            for text, why in zip(texts, Tools(rules, machine).rejections(texts), strict=True):
                if why:
                    return Tally(differences=[f"the validator rejects this input ({why}):\n{excerpt(text)}"])
        enumerated = isinstance(self.stream, EnumeratedCases)
        large = [False] * len(drawn) if enumerated else tools.too_large_for_reference([each.text for each in drawn])
        inputs = [each for each, skipped in zip(drawn, large, strict=True) if not skipped]
        shared = self._in_shared_files(tools, inputs)
        differences = sorted(self._differences(tools, shared), key=len)
        if differences and len(shared) < len(inputs):
            differences = sorted(self._differences(tools, inputs), key=len) or differences
        return Tally(len(inputs), sum(large), differences[:1])

    def _in_shared_files(self, tools: Tools, inputs: list[Input]) -> list[Input]:
        if not self.share_files or (most := cases_a_file(self.rules)) == 1:
            return inputs
        texts = tools.join_each(list(in_legal_files(tools, [each.text for each in inputs], most)))
        return inputs if any(filter_of(tools).rejections(texts)) else list(map(Input, texts))

    def _differences(self, tools: Tools, inputs: list[Input]) -> Iterator[str]:
        texts = [each.text for each in inputs]
        answers = tools.solve_each(texts)
        others = {"fast solver": tools.solve_each(texts, fast=True)} if tools.has(Role.FAST_SOLVE) else {}
        if tools.has(Role.REPLAY):
            others["replayed moves"] = tools.replay_each(texts)
        for solution in self.solutions:
            solver, theirs = Tools(_solved_by(self.rules, solution), tools.machine), []
            for text in texts:
                try:
                    theirs.append(solver.solve(text))
                except JudgeError as error:
                    raise JudgeError(f"{solution.name}: {error}\non:\n{excerpt(text)}".rstrip()) from error
            others[f"solution {solution.name}"] = theirs
        for name, theirs in others.items():
            for given, answer, other in zip(inputs, answers, theirs, strict=True):
                if answer != other:
                    input, ours, output = map(as_bytes, (given.text, answer, other))
                    judgement = check(tools.machine, self.rules, input, ours, output, given.checker_args)
                    if judgement.verdict is Verdict.JE:
                        raise JudgeError(judgement.message)
                    if judgement.verdict is not Verdict.AC:
                        yield describe_disagreement(given.text, answer, other, name)


def _solved_by(rules: Rules, solution: Solution) -> Rules:
    return replace(rules, tools={**rules.tools, Role.SOLVE: ProgramTool(solution.program)})


def _solvers(problem: Problem) -> tuple[Rules, tuple[Solution, ...]]:
    """Returns rules with a plain solver, and the accepted solutions to compare with it if there is no fast solver."""
    rules, accepted = problem.rules, [solution for solution in problem.solutions if solution.accepted]
    if Role.SOLVE not in rules.tools and not rules.mode.has_output:
        raise InputError(f"{problem.name} is {rules.mode.name}, so its solutions give no answers to compare")
    if Role.SOLVE not in rules.tools and accepted:
        rules = _solved_by(rules, accepted[0])
    solver = rules.tools.get(Role.SOLVE)
    if solver and Role.FAST_SOLVE in rules.tools:
        return rules, ()
    # A Python tool differs from the same file as a solution by its access to packages.
    own_files = solver.program.files if isinstance(solver, ProgramTool) else None
    others = tuple(each for each in accepted if each.program.files != own_files and rules.mode.has_output)
    if not others:
        remedy = (
            rules.remedies.add_solution
            if rules.remedies.is_foreign
            else "add an accepted solution, or the tools `solve` and `fast_solve`"
        )
        raise InputError(
            f"crosscheck needs two solvers, and {problem.name} has {'one' if solver else 'none'}: {remedy}"
        )
    return rules, others


def plan(problem: Problem, tools: Tools, seed: int, random_count: int) -> Iterator[tuple[str, list[Compare]]]:
    """Each part's description, in which `{count}` stands for how many inputs it turns out to hold, with its units."""
    rules, solutions = _solvers(problem)
    require_inputs(rules)
    described = is_derived(rules, Role.RANDOM_CASES)
    if tools.has(Role.SPACE):
        space, listed = tools.space(), is_derived(rules, Role.ENUMERATE)
        count = min(space["count"], max(_MOST_DESCRIBED_LISTED, random_count // 2)) if listed else space["count"]
        step = _DESCRIBED_SLICE if listed else _SLICE
        slices = [EnumeratedCases(start, min(start + step, count)) for start in range(0, count, step)]
        is_whole = count == space["count"]
        amount = "all" if is_whole and not (listed and filter_of(tools).rules.validators) else "{count} of the"
        units = [Compare(rules, stream, solutions, listed and not space["whole"]) for stream in slices]
        yield f"{amount} {space['count']:,} {space['noun']}", units
        if space["whole"] and is_whole:
            return
    if tools.has(Role.RANDOM_CASES) and random_count:
        starts = range(0, random_count, _RANDOM_BATCH)
        # Mostly small ones, where a difference is as likely and costs far less to find.
        calls = [
            (
                case_seed(seed, "crosscheck", start),
                (number / len(starts)) ** 4 * (_LARGEST_DESCRIBED_SIZE if described else 1),
                min(_RANDOM_BATCH, random_count - start),
            )
            for number, start in enumerate(starts, 1)
        ]
        yield "{count} random inputs", [Compare(rules, RandomCases((call,)), solutions, described) for call in calls]
    if rules.description and (described or any(group.styled for group in problem.groups)):
        settings = next((group.styled for group in problem.groups if group.styled), StyledCases())
        styled = [
            StyledInputs(rules.description, settings, part, range(start, start + step), seed)
            for part, count in _STYLES_A_PART.items()
            for step in [1 if part == "large" else 12]
            for start in range(0, count, step)
        ]
        yield "{count} inputs in the styles of the default suite", [Compare(rules, each, solutions) for each in styled]
    own: list[InputStream] = [
        *(StoredInputs(((group.rules.name, case),)) for group in problem.groups for case in group.stored),
        *(
            FamilyInputs(((family, case_seed(seed, "crosscheck", family.name, number)),))
            for group in problem.groups
            for family in group.families
            for number in range(family.count)
        ),
    ]
    yield (
        "{count} inputs from the problem's stored cases and families",
        [Compare(rules, stream, solutions) for stream in own],
    )
