"""Guesses a condition from a program's runs, tests it on fresh inputs, and learns from each guess that fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from harness.analysis.conditions.clauses import ANSWER, Clause, always_true, answer_tokens, clauses_true_of
from harness.analysis.conditions.columns import Columns, columns_of, layout, tests_of
from harness.analysis.conditions.evidence import Candidate, Evidence
from harness.analysis.probes import Probe, Prober
from harness.errors import JudgeError
from harness.inputs import description as language
from harness.inputs.constants import constants_of
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.style import Style
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import derive_seed
from harness.model.results import Condition
from harness.model.roles import Role
from harness.programs.program import Program
from harness.support.clock import Clock

_NEIGHBOURS, _OTHER_EXAMPLES, _MOST_GUESSES = 60, 2, 12
# A condition that is right only 85 times in 100 gets through either test about once in 50.
_FRESH_RUNS, _PASSES_ALLOWED = 40, 1
_FRESH_RUNS_IF_HURRIED = 24
_MOST_DRAWS, _MOST_MISSES = 400, 4
_LEAST_DIFFERENT = 6
_SIZES = (0.0, 0.1, 0.2, 0.05, 0.3, 0.15, 0.0, 0.25, 0.1, 0.45)
_FULL_VALUES = Style("full values", room=5000, choices={"values": "uniform", "tests": "one"})
_NEARLY_ALL = 0.9
_LONGEST_EXAMPLE = 20_000


@dataclass(slots=True)
class Learnt:
    """What varying a failure showed."""

    condition: Condition | None = None
    meeting: list[Probe] = field(default_factory=list)
    """Fresh inputs that meet the condition, and that the program fails."""


class _QuickGenerator(Generator):
    """Gives an empty text where it finds no input, in place of a long search for one."""

    example = ""


class ConditionSearch:
    """The search for one program's condition. `inferred` says that the problem does not state the description."""

    def __init__(self, prober: Prober, description: language.Description, inferred: bool, clock: Clock) -> None:
        self._prober, self._description, self._inferred, self._clock = prober, description, inferred, clock
        self._evidence = Evidence()
        self._seen: dict[str, list[Columns]] = {}
        self._whole_file = False

    def run(self, example: Probe, probes: Sequence[Probe]) -> Learnt:
        """Varies the example, which the program fails. `probes` are random inputs."""
        if len(example.text) > _LONGEST_EXAMPLE or not (tests := self._tests(example)):
            return Learnt()
        if len(tests) > 1 and cases_a_file(self._prober.rules) > 1:
            # No one test shows the failure, so it can only be about the file.
            self._whole_file = True
            probes = list(islice(self._prober.answered(self._files_of(probes), self._clock), _NEIGHBOURS))
        self._columns = columns_of(self._description, self._whole_file)
        self._record(example, True, near=True)
        stage = Clock(self._clock.left / 4)
        for probe in probes:
            if not stage.expired and (failed := self._prober.fails(probe)) is not None:
                self._record(probe, failed, random=True)
        self._vary(example, Clock(self._clock.left / 4))
        self._propose(example)
        refuted: set[frozenset[str]] = set()
        while len(refuted) < _MOST_GUESSES and not self._clock.expired and (guess := self._evidence.best(refuted)):
            if learnt := self._tested(guess, len(refuted)):
                return learnt
            refuted.add(guess.key)
        return Learnt()

    def _tests(self, probe: Probe) -> list[Columns]:
        """Returns nothing for an input that the description does not cover."""
        try:
            tests = tests_of(self._description, probe.text, self._whole_file)
        except language.InputError:
            return []
        tokens = answer_tokens(probe.answer)
        return [test | {ANSWER: tokens} for test in tests]

    def _record(self, probe: Probe, failed: bool, *, random: bool = False, near: bool = False) -> None:
        if probe.text not in self._seen and (tests := self._tests(probe)):
            self._seen[probe.text] = tests
            self._evidence.add(tests, failed, random=random, near=near)

    def _files_of(self, probes: Sequence[Probe]) -> Iterator[str]:
        for start in range(len(probes)):
            yield self._prober.tools.join(
                [probe.text for probe in probes[start :: len(probes) // (1 + start % 9) or 1]]
            )

    def _vary(self, example: Probe, clock: Clock) -> None:
        """Tries mutations of the example, and then of those that fail."""
        tools, failing = self._prober.tools, [example.text]
        for step in range(_NEIGHBOURS // 10 if tools.has(Role.MUTATE) and not self._whole_file else 0):
            parents = [failing[-1 - number % len(failing) if number % 2 else 0] for number in range(10)]
            texts = tools.mutate_each([(text, derive_seed("near", step, at)) for at, text in enumerate(parents)])
            for probe in self._prober.answered((text for text in texts if text not in self._seen), clock):
                if (failed := self._prober.fails(probe)) is not None:
                    self._record(probe, failed, near=True)
                    failing += [probe.text] * failed

    def _propose(self, example: Probe) -> None:
        code = self._prober.tester.code
        constants = constants_of(code)[0] if isinstance(code, Program) else ()
        others = sorted((probe.text for probe in self._prober.failures if probe.text in self._seen), key=len)
        for text in (example.text, *others[1 :: len(others) // _OTHER_EXAMPLES + 1]):
            self._evidence.propose(clauses_true_of(self._seen[text][0], self._columns, constants))

    def _tested(self, guess: Candidate, number: int) -> Learnt | None:
        """Returns the guess as a condition, if fresh inputs bear it out."""
        stated = " and ".join(clause.where for clause in guess.clauses if clause.where)
        try:
            narrowed = language.restrict(self._description, stated) if stated else self._description
            generator = _QuickGenerator(narrowed)
        except language.DescriptionError:
            return None
        # Random inputs seldom have an answer that overflows, so such a guess gets many with values of full size.
        steer = any(not clause.where and clause.is_overflow for clause in guess.clauses)
        failures: list[Probe] = []
        passes = 0
        for probe in self._prober.answered(self._drawn(generator, number, steer), self._clock):
            tests = self._tests(probe)
            if not all(clause.holds(test) for clause in guess.clauses if not clause.where for test in tests):
                continue
            failed = self._prober.fails(probe)
            if failed is not None:
                self._record(probe, failed)
            failures += [probe] * bool(failed)
            passes += not failed
            if passes > _PASSES_ALLOWED:
                return None
            if len(failures) + passes == _FRESH_RUNS:
                break
        else:
            if passes or len(failures) < _FRESH_RUNS_IF_HURRIED:
                return None
        meeting = list(dict.fromkeys(failures))
        if len(meeting) < _LEAST_DIFFERENT and _spells_out(guess.clauses):
            return None
        return Learnt(self._condition(guess, stated, len(failures), len(failures) + passes), meeting)

    def _drawn(self, generator: Generator, number: int, steer: bool) -> Iterator[str]:
        """Yields inputs drawn from the narrowed description, and those of the problem's random ones that fit it."""
        tools, misses = self._prober.tools, 0
        for draw in range(_MOST_DRAWS):
            seed, size = derive_seed("fresh", number, draw), _SIZES[draw % len(_SIZES)]
            if misses >= _MOST_MISSES + draw // 4 or self._clock.expired:
                return
            if draw % 10 == 0 and tools.has(Role.RANDOM_CASES) and not self._whole_file:
                with suppress(JudgeError):
                    for text in tools.random_cases(seed, _SIZES[draw // 10 % 6], 8):
                        with suppress(language.InputError):
                            language.read(generator.description, text)
                            yield text
            if steer and draw % 4:
                text = generator.styled(replace(_FULL_VALUES, reach=4 + draw % 12), seed) or ""
            else:
                text = generator.random(seed, size, one_test=not self._whole_file)
            if text:
                yield text
            else:
                misses += 1

    def _condition(self, guess: Candidate, stated: str, failed: int, tried: int) -> Condition:
        clauses = sorted(guess.clauses, key=lambda clause: clause.where is None)
        words = " and ".join(clause.words for clause in clauses)
        where = (stated or always_true(self._columns)) if all(clause.where for clause in clauses) else None
        if self._inferred:
            # The problem has no names for its fields, so it would accept no `where`.
            where = None
            if any(column.name in words.replace(",", " ").split() for column in self._columns):
                words += f" (reading the input as: {layout(self._description)})"
        nearly_all = not clauses or self._evidence.share_of_random(guess.runs) >= _NEARLY_ALL
        return Condition(where, words, nearly_all, failed, tried)


def _spells_out(clauses: Sequence[Clause]) -> bool:
    """Whether a condition that very few inputs meet is just one of them in other words."""
    return sum(clause.cost for clause in clauses) > 2.5
