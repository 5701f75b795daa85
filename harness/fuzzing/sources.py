"""The kinds of batch. Each is a pure function of its fields, so any worker makes the same inputs from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.fuzzing.finding import Sample
from harness.fuzzing.session import Session
from harness.fuzzing.solvers import Solvers
from harness.model.problem import Family, StoredCase
from harness.model.roles import Role
from harness.suite.drawing import Draw
from harness.support.blob import digest_of
from harness.support.text import as_text

_MUTANTS_A_PARENT = 4


def derive_seed(*parts: object) -> int:
    """Below 2**31, so that any generator can read it as an int."""
    return int(digest_of(*parts)[:8], 16) >> 1


@dataclass(frozen=True, slots=True)
class RandomCases:
    seed: int
    sizes: tuple[float, ...]
    """Each gets a seed of its own, and so its own choice of features."""
    count: int
    """For each size."""
    mutants: int
    hard: int | None
    """How many to keep of the cases that are too hard for the plain solver. None if the sizes are too small to ask."""

    def feed(self, session: Session) -> None:
        calls = [(derive_seed(self.seed, number), size, self.count) for number, size in enumerate(self.sizes)]
        cases = [case for drawn in session.tools.random_batches(calls) for case in drawn]
        cases, hard = (cases, []) if self.hard is None else session.solvers.easy_and_hard(cases)
        answers = session.try_cases(cases, "a random input")
        _try_mutants(session, _most_unusual(cases, answers), self.seed, self.mutants)
        _try_some_alone(session, hard, self.seed, self.hard or 0, "a large random input")


@dataclass(frozen=True, slots=True)
class FamilyCases:
    draws: tuple[tuple[Family, int], ...]
    hard: int

    def feed(self, session: Session) -> None:
        for number, (family, seed) in enumerate(self.draws):
            if session.over:
                return
            drawn = Draw(session.rules, family, seed, twice=number == 0).run(session.machine)
            if drawn is None or not session.wants(text := as_text(drawn.read())):
                continue
            origin = f"the input of family {family.name} for seed {seed}"
            if session.tools.is_too_large_for_reference(text):
                easy, hard = session.solvers.easy_and_hard(session.tools.split(text))
                session.try_cases(easy, origin)
                _try_some_alone(session, hard, seed, self.hard, origin)
            else:
                session.try_file(session.solvers.sample(text, origin), origin)


@dataclass(frozen=True, slots=True)
class StoredCases:
    cases: tuple[tuple[str, StoredCase], ...]
    """With their groups' names."""
    seed: int
    mutants: int

    def feed(self, session: Session) -> None:
        parents: list[str] = []
        for group, case in self.cases:
            if session.over:
                return
            text, origin = as_text(case.input.read()), f"the stored case {group}/{case.name}"
            rules = session.rules if case.validators is None else replace(session.rules, validators=case.validators)
            if case.inherited and session.tools.rejection(text):
                continue
            Solvers(session.machine, rules).require_legal(text, origin)
            answer = as_text(case.answer.read()) if case.answer else session.solvers.sample(text, origin).answer
            session.try_file(Sample(text, answer, checker_args=case.checker_args, legal=True), origin)
            if self.mutants and session.tools.has(Role.MUTATE):
                parents += session.solvers.easy_and_hard(session.tools.split(text))[0]
        _try_mutants(session, parents, self.seed, self.mutants)


@dataclass(frozen=True, slots=True)
class SpaceSlice:
    start: int
    stop: int

    def feed(self, session: Session) -> None:
        cases = session.tools.enumerate(self.start, self.stop)
        session.try_cases(cases, "an enumerated input")


def _most_unusual(cases: Sequence[str], answers: Sequence[str]) -> list[str]:
    """Rare answers first. Most random cases share a few dull answers, and the rest lie near the hard logic."""
    if len(answers) != len(cases):
        return list(cases)
    frequency = Counter(answers)
    return [case for case, _ in sorted(zip(cases, answers, strict=True), key=lambda pair: frequency[pair[1]])]


def _try_some_alone(session: Session, cases: Sequence[str], seed: int, count: int, origin: str) -> None:
    """For cases that may each take seconds, so that the clock is read between them."""
    for case in sorted(cases, key=lambda case: derive_seed(seed, case))[:count]:
        session.try_cases([case], origin)


def _try_mutants(session: Session, parents: Sequence[str], seed: int, count: int) -> None:
    if not parents or not count or not session.tools.has(Role.MUTATE) or session.over:
        return
    chosen = parents[: max(1, count // _MUTANTS_A_PARENT)]
    calls = [(chosen[number % len(chosen)], derive_seed(seed, "mutant", number)) for number in range(count)]
    session.try_cases(list(dict.fromkeys(session.tools.mutate_each(calls))), "a mutated input")
