"""Streams of inputs: random, mutated, enumerated, styled, generated and stored.

A stream is a plain value, so it can be sent to any worker, and every worker gets the same inputs from it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol

from harness.errors import InputError, JudgeError
from harness.inputs.derived import validators_with
from harness.inputs.description import Description, DescriptionError
from harness.inputs.packing import has_cases
from harness.judging.calling import run_program
from harness.judging.tools import Tools
from harness.model.problem import Family, Rules, StoredCase, StyledCases, Tool
from harness.model.roles import Role
from harness.programs.program import Files, Program
from harness.support.blob import digest_of
from harness.support.text import as_bytes, as_text, count_of, excerpt, tidy_case


class Input(NamedTuple):
    """An input file, with what is known about it."""

    text: str
    origin: str = ""
    """Where it came from, in words."""
    answer: str | None = None
    """None until a solver supplies it."""
    trusted: bool = False
    """The answer needs no confirming by the problem's solver."""
    checker_args: tuple[str, ...] = ()
    validators: tuple[Tool, ...] | None = None
    """A stored case's own, which it must pass before it is used. Other inputs are validated once a program fails."""
    seed: int = 0
    files: Files = ()
    """A stored case's data files."""
    args: tuple[str, ...] = ()
    """A stored case's command-line arguments."""
    described: bool = False
    """Only an input description vouches for it, so it is left out if a `validate` tool rejects it."""


class InputStream(Protocol):
    """A picklable recipe for some inputs."""

    single_cases: ClassVar[bool]
    """Each input is one case, so several may be joined for one launch."""

    def inputs(self, tools: Tools) -> Iterator[Input]: ...


def derive_seed(*parts: object) -> int:
    """Returns a seed below 2**31, so that any generator can read it as an int."""
    return int(digest_of(*parts)[:8], 16) >> 1


def is_derived(rules: Rules, role: Role) -> bool:
    """Returns whether the input description fills this role."""
    return role in rules.tools and rules.tools[role].description is not None


def require_inputs(rules: Rules) -> None:
    """Raises InputError, naming the condition, if the description is to make inputs and can make none."""
    if rules.description and is_derived(rules, Role.RANDOM_CASES):
        from harness.inputs.generation import random_input  # As in StyledInputs.

        try:
            random_input(rules.description, 0, 0)
        except DescriptionError as error:
            raise InputError(f"the input description of {rules.problem}: {error}") from error


def filter_of(tools: Tools) -> Tools:
    """Returns the tools with only the validators that are written by hand, which filter described inputs."""
    return Tools(replace(tools.rules, validators=validators_with(tools.rules, None)), tools.machine)


def in_legal_files(tools: Tools, cases: Sequence[str], most: int) -> Iterator[Sequence[str]]:
    """Yields the cases in runs that the description allows in one file: it may bound their count, or a sum."""
    described = Tools(replace(tools.rules, validators=tools.rules.validators[:1]), tools.machine)
    start, size = 0, most
    while part := cases[start : start + size]:
        if len(part) > 1 and described.rejection(tools.join(part)):
            size = (len(part) + 1) // 2
        else:
            yield part
            start, size = start + len(part), min(2 * size, most)


@dataclass(frozen=True, slots=True)
class RandomCases:
    """Cases from the problem's `random_cases` tool."""

    single_cases: ClassVar[bool] = True
    calls: tuple[tuple[int, float, int], ...]
    """A seed, a size from 0 to 1 and a count, for each call."""

    def inputs(self, tools: Tools) -> Iterator[Input]:
        cases = [case for drawn in tools.random_batches(self.calls) for case in drawn]
        if described := is_derived(tools.rules, Role.RANDOM_CASES):
            cases = sorted(dict.fromkeys(cases), key=len)
        return (Input(case, "a random input", described=described) for case in cases)


@dataclass(frozen=True, slots=True)
class VariedCases:
    """Tiny cases from the description, each with up to `variants` others that differ only in their values."""

    single_cases: ClassVar[bool] = True
    description: Description
    settings: StyledCases
    seed: int
    sizes: tuple[float, ...]
    variants: int

    def inputs(self, tools: Tools) -> Iterator[Input]:
        from harness.inputs.generation.generator import generator_for  # As in StyledInputs.
        from harness.inputs.generation.variants import variants

        generator = generator_for(self.description, self.settings.constants, self.settings.words)
        cases: list[str] = []
        for number, size in enumerate(self.sizes):
            first = generator.random(seed := f"{self.seed}/{number}", size, has_cases(tools.rules))
            cases += [first, *variants(generator, first, f"{seed}/variants", self.variants)]
        return (Input(case, "a random input", described=True) for case in sorted(dict.fromkeys(cases), key=len))


@dataclass(frozen=True, slots=True)
class MutatedCases:
    """Up to `count` different mutations of the parents, by the problem's `mutate` tool."""

    single_cases: ClassVar[bool] = True
    parents: tuple[str, ...]
    seed: int
    count: int

    def inputs(self, tools: Tools) -> Iterator[Input]:
        calls = [(self.parents[n % len(self.parents)], derive_seed(self.seed, "mutant", n)) for n in range(self.count)]
        described = is_derived(tools.rules, Role.MUTATE)
        return (Input(case, "a mutated input", described=described) for case in dict.fromkeys(tools.mutate_each(calls)))


@dataclass(frozen=True, slots=True)
class EnumeratedCases:
    """A slice of the cases that the problem's `enumerate` tool lists."""

    single_cases: ClassVar[bool] = True
    start: int
    stop: int

    def inputs(self, tools: Tools) -> Iterator[Input]:
        cases = tools.enumerate(self.start, self.stop)
        if len(cases) != (wanted := self.stop - self.start):
            given = count_of(len(cases), "input")
            raise JudgeError(f"the tool `enumerate` gave {given} for the {wanted} from number {self.start} on")
        return (Input(case, "an enumerated input", described=is_derived(tools.rules, Role.ENUMERATE)) for case in cases)


@dataclass(frozen=True, slots=True)
class StyledInputs:
    """Whole files in the styles of one part of a default suite. `numbers` go round those styles."""

    single_cases: ClassVar[bool] = False
    description: Description
    settings: StyledCases
    part: str
    numbers: range
    seed: int

    def inputs(self, tools: Tools) -> Iterator[Input]:
        # A problem with no description need not pay for importing the generator.
        from harness.inputs.generation.catalogue import Catalogue
        from harness.inputs.generation.generator import generator_for

        generator = generator_for(self.description, self.settings.constants, self.settings.words)
        try:
            catalogue = Catalogue(generator)
        except DescriptionError:
            return  # Its bounds are too large for a suite. Random cases stay small, so they still serve.
        styles = catalogue.large() if self.part == "large" else catalogue.small(self.part)
        for number in self.numbers if styles else ():
            style = styles[number % len(styles)]
            if (text := generator.styled(style, derive_seed(self.seed, self.part, number))) is not None:
                size = "a large" if self.part == "large" else "an"
                yield Input(text, f"{size} input in the style {style.name}", described=True)


@dataclass(frozen=True, slots=True)
class GivenInputs:
    """Inputs that are in hand, such as the samples that a description was inferred from."""

    single_cases: ClassVar[bool] = False
    given: tuple[Input, ...]

    def inputs(self, tools: Tools) -> Iterator[Input]:
        return iter(self.given)


@dataclass(frozen=True, slots=True)
class FamilyInputs:
    """One input for each family and seed, unless the family declines."""

    single_cases: ClassVar[bool] = False
    draws: tuple[tuple[Family, int], ...]
    check_repeatable: bool = False
    """Draw the first one twice."""

    def inputs(self, tools: Tools) -> Iterator[Input]:
        for number, (family, seed) in enumerate(self.draws):
            twice = self.check_repeatable and number == 0
            if (text := draw_input(tools, family, seed, twice=twice, fresh=False)) is not None:
                yield Input(text, f"the input of family {family.name} for seed {seed}", seed=seed)


def draw_input(tools: Tools, family: Family, seed: int, *, twice: bool = False, fresh: bool = True) -> str | None:
    """Returns the family's input for a seed, tidied, or None if the family declines."""
    text = tools.generate(family, seed, fresh)
    if twice and text != tools.generate(family, seed):
        raise JudgeError(
            f"the generator of {family.name} is not repeatable: seed {seed} gave two different "
            "inputs. Take all its randomness from the seed"
        )
    return None if text is None else as_text(tidy_case(as_bytes(text), keep_spacing=not tools.rules.free_spacing).data)


@dataclass(frozen=True, slots=True)
class StoredInputs:
    """Stored cases with their answers, less the inherited ones that are illegal in this variant."""

    single_cases: ClassVar[bool] = False
    cases: tuple[tuple[str, StoredCase], ...]
    """With their groups' names."""

    def inputs(self, tools: Tools) -> Iterator[Input]:
        for group, case in self.cases:
            text = as_text(case.input.read())
            if not (case.inherited and tools.rejection(text)):
                yield Input(
                    text,
                    f"the stored case {group}/{case.name}",
                    as_text(case.answer.read()) if case.answer else None,
                    checker_args=case.checker_args,
                    files=case.files,
                    args=case.args,
                    validators=tools.rules.validators if case.validators is None else case.validators,
                )


@dataclass(frozen=True, slots=True)
class GeneratorInputs:
    """What a program prints for each seed, given as its last argument. It needs no problem."""

    single_cases: ClassVar[bool] = False
    name: str
    program: Program
    seeds: range

    def inputs(self, tools: Tools) -> Iterator[Input]:
        for seed in self.seeds:
            text = self._run(tools, seed, warm=seed != self.seeds.start)
            if seed == self.seeds.start and self._run(tools, seed) != text:
                raise JudgeError(
                    f"the generator {self.name} is not repeatable: seed {seed} gave two different inputs. "
                    "It must seed its random numbers from its last argument, and from nothing else"
                )
            yield Input(text, f"the input of {self.name} for seed {seed}", seed=seed)

    def require_variety(self, tools: Tools) -> None:
        """Raises JudgeError if the seed is ignored. Far-apart seeds are tried, as near ones may rightly agree."""
        first = next(self.inputs(tools))
        if all(self._run(tools, first.seed + step**3) == first.text for step in range(1, 30)):
            raise JudgeError(
                f"the generator {self.name} ignores its seed: 30 seeds gave the same input. "
                f"It must seed its random numbers from its last argument. It printed:\n{excerpt(first.text, 200)}"
            )

    def _run(self, tools: Tools, seed: int, warm: bool = False) -> str:
        name = f"the generator {self.name}, given seed {seed},"
        output = run_program(tools.machine, self.program, name, tools.rules.tool_limits, b"", (str(seed),), warm)
        return as_text(tidy_case(output, keep_spacing=True).data)
