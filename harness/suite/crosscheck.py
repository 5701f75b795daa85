"""The plain solver against the fast one: on the enumerated space, on random inputs and on the problem's own cases."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.inputs.streams import EnumeratedCases, FamilyInputs, InputStream, RandomCases, StoredInputs
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules
from harness.model.roles import Role
from harness.suite.answers import agree, describe_disagreement
from harness.suite.drawing import case_seed
from harness.support.text import excerpt
from harness.work.machine import Machine

_SLICE = 1000
_RANDOM_BATCH = 25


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
    stream: InputStream

    def run(self, machine: Machine) -> Tally:
        tools = Tools(self.rules, machine)
        drawn = [each.text for each in self.stream.inputs(tools)]
        if illegal := next(
            ((text, why) for text, why in zip(drawn, tools.rejections(drawn), strict=True) if why), None
        ):
            return Tally(differences=[f"the validator rejects this input ({illegal[1]}):\n{excerpt(illegal[0])}"])
        enumerated = isinstance(self.stream, EnumeratedCases)
        large = [False] * len(drawn) if enumerated else tools.too_large_for_reference(drawn)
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
        slices = [
            EnumeratedCases(start, min(start + _SLICE, space["count"])) for start in range(0, space["count"], _SLICE)
        ]
        yield f"all {space['count']:,} {space['noun']}", [Compare(rules, stream) for stream in slices]
        if space["whole"]:
            return
    if tools.has(Role.RANDOM_CASES) and random_count:
        starts = range(0, random_count, _RANDOM_BATCH)
        # Mostly small ones, where a difference is as likely and costs far less to find.
        calls = [
            (
                case_seed(seed, "crosscheck", start),
                (number / len(starts)) ** 4,
                min(_RANDOM_BATCH, random_count - start),
            )
            for number, start in enumerate(starts, 1)
        ]
        yield "{count} random inputs", [Compare(rules, RandomCases((call,))) for call in calls]
    own: list[InputStream] = [
        *(StoredInputs(((group.rules.name, case),)) for group in problem.groups for case in group.stored),
        *(
            FamilyInputs(((family, case_seed(seed, "crosscheck", family.name, number)),))
            for group in problem.groups
            for family in group.families
            for number in range(family.count)
        ),
    ]
    yield "{count} inputs from the problem's stored cases and families", [Compare(rules, stream) for stream in own]
