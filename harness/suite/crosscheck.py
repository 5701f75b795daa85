"""The plain solver against the fast one: on the enumerated space, on random inputs and on the problem's own cases."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.errors import JudgeError
from harness.judging.tools import Tools
from harness.model.problem import Family, Problem, Rules
from harness.model.roles import Role
from harness.suite.answers import agree, describe_disagreement
from harness.suite.drawing import Draw, case_seed
from harness.support.blob import Blob
from harness.support.text import as_text, count_of, excerpt
from harness.work.machine import Machine

_SLICE = 1000
_RANDOM_BATCH = 25


@dataclass(frozen=True, slots=True)
class Enumerated:
    start: int
    stop: int

    def inputs(self, tools: Tools) -> list[str]:
        texts = tools.enumerate(self.start, self.stop)
        if len(texts) != (wanted := self.stop - self.start):
            given = count_of(len(texts), "input")
            raise JudgeError(f"the tool `enumerate` gave {given} for the {wanted} from number {self.start} on")
        return texts


@dataclass(frozen=True, slots=True)
class Random:
    seed: int
    size: float
    count: int

    def inputs(self, tools: Tools) -> list[str]:
        return tools.random_cases(self.seed, self.size, self.count)


@dataclass(frozen=True, slots=True)
class Generated:
    family: Family
    seed: int

    def inputs(self, tools: Tools) -> list[str]:
        made = Draw(tools.rules, self.family, self.seed, twice=False).run(tools.machine)
        return [] if made is None else [as_text(made.read())]


@dataclass(frozen=True, slots=True)
class Stored:
    input: Blob
    inherited: bool

    def inputs(self, tools: Tools) -> list[str]:
        text = as_text(self.input.read())
        return [] if self.inherited and tools.rejection(text) else [text]


@dataclass(slots=True)
class Tally:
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
    rules: Rules
    source: Enumerated | Random | Generated | Stored

    def run(self, machine: Machine) -> Tally:
        tools = Tools(self.rules, machine)
        drawn = self.source.inputs(tools)
        if illegal := next(
            ((text, why) for text, why in zip(drawn, tools.rejections(drawn), strict=True) if why), None
        ):
            return Tally(differences=[f"the validator rejects this input ({illegal[1]}):\n{excerpt(illegal[0])}"])
        large = [False] * len(drawn) if isinstance(self.source, Enumerated) else tools.too_large_for_reference(drawn)
        texts = [text for text, skipped in zip(drawn, large, strict=True) if not skipped]
        answers = tools.solve_each(texts)
        others = {"fast solver": tools.solve_each(texts, fast=True)} if tools.has(Role.FAST_SOLVE) else {}
        if tools.has(Role.REPLAY):
            others["replayed witness"] = tools.replay_each(texts)
        differences = [
            describe_disagreement(text, answer, other, name)
            for name, their_answers in others.items()
            for text, answer, other in zip(texts, answers, their_answers, strict=True)
            if not agree(tools, text, answer, other)
        ]
        return Tally(len(texts), sum(large), sorted(differences, key=len)[:1])


def plan(problem: Problem, tools: Tools, seed: int, random_count: int) -> Iterator[tuple[str, list[Compare]]]:
    """Each part's description, in which `{count}` stands for how many inputs it turns out to hold, with its units."""
    rules = problem.rules
    if tools.has(Role.SPACE):
        space = tools.space()
        slices = [Enumerated(start, min(start + _SLICE, space["count"])) for start in range(0, space["count"], _SLICE)]
        yield f"all {space['count']:,} {space['noun']}", [Compare(rules, source) for source in slices]
        if space["whole"]:
            return
    if tools.has(Role.RANDOM_CASES) and random_count:
        starts = range(0, random_count, _RANDOM_BATCH)
        # Mostly small ones, where a difference is as likely and costs far less to find.
        batches = [
            Random(
                case_seed(seed, "crosscheck", start),
                (number / len(starts)) ** 4,
                min(_RANDOM_BATCH, random_count - start),
            )
            for number, start in enumerate(starts, 1)
        ]
        yield "{count} random inputs", [Compare(rules, source) for source in batches]
    own: list[Stored | Generated] = [
        *(Stored(case.input, case.inherited) for group in problem.groups for case in group.stored),
        *(
            Generated(family, case_seed(seed, "crosscheck", family.name, number))
            for group in problem.groups
            for family in group.families
            for number in range(family.count)
        ),
    ]
    yield "{count} inputs from the problem's stored cases and families", [Compare(rules, source) for source in own]
