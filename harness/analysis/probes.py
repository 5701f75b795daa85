"""Small inputs with their answers, and quick runs of a program on them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from harness.errors import JudgeError
from harness.fuzzing.oracle import Oracle
from harness.fuzzing.target import Target, Tester
from harness.fuzzing.trusted import Reach, TrustedSolver
from harness.inputs.streams import Input, derive_seed
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.clock import Clock
from harness.work.machine import Machine

_LONGEST = 50_000
_SIZES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3)
_ROUNDS, _CASES_A_SIZE = 6, 3
_LEAST_WAIT_SECONDS = 0.3


class Probe(NamedTuple):
    """A legal input and its right answer."""

    text: str
    answer: str


class Answerer:
    """Answers inputs with the problem's solution, leaving out those that are illegal or too hard for it."""

    def __init__(self, machine: Machine, rules: Rules) -> None:
        self.machine, self.rules = machine, rules
        self._oracle = Oracle(machine, rules)
        self.tools = self._oracle.tools
        self._answers: dict[str, str | None] = {}

    def answered(self, texts: Iterable[str], clock: Clock) -> Iterator[Probe]:
        for text in texts:
            if clock.expired:
                return
            if len(text) <= _LONGEST and text not in self._answers:
                self._answers[text] = self._answer(text)
            if (answer := self._answers.get(text)) is not None:
                yield Probe(text, answer)

    def random_probes(self, seconds: float) -> tuple[Probe, ...]:
        """Returns about a hundred small random inputs, the same for every program."""
        if not self.tools.has(Role.RANDOM_CASES):
            return ()

        def texts() -> Iterator[str]:
            for number in range(_ROUNDS):
                calls = [(derive_seed("probe", number, size), size, _CASES_A_SIZE) for size in _SIZES]
                for across_sizes in zip(*self.tools.random_batches(calls), strict=False):
                    yield from across_sizes

        drawn = texts()
        # The first answer may wait for the solution to be built, so it is not timed.
        first = list(self.answered(islice(drawn, 1), Clock()))
        return tuple(dict.fromkeys([*first, *self.answered(drawn, Clock(seconds))]))

    @cached_property
    def _solver(self) -> TrustedSolver:
        return TrustedSolver(self.machine, self.rules, None, Reach())

    def _answer(self, text: str) -> str | None:
        with suppress(JudgeError):
            if self.tools.rejection(text) is not None or self.tools.is_too_large_for_reference(text):
                return None
            if not self.rules.mode.needs_answer:
                return self._oracle.answered(Input(text)).answer
            if self._solver.reach.includes(text):
                given = self._solver.answered(Input(text), one_test=True)
                return given.answer if isinstance(given, Input) and len(given.answer or "") <= _LONGEST else None
        return None


class Prober(Answerer):
    """Runs one target on probes, each once."""

    def __init__(self, machine: Machine, rules: Rules, target: Target, usual_seconds: float) -> None:
        super().__init__(machine, rules)
        self.tester: Tester = target.tester(machine, rules)
        self._wait = min(self.tester.time_limit, max(_LEAST_WAIT_SECONDS * self.tester.time_factor, 5 * usual_seconds))
        self.results: dict[Probe, bool | None] = {}

    @property
    def failures(self) -> list[Probe]:
        return [probe for probe, failed in self.results.items() if failed]

    def fails(self, probe: Probe) -> bool | None:
        """Returns None where the run proves nothing: it outlasted a short wait, or a tool failed."""
        if probe not in self.results:
            self.results[probe] = None
            with suppress(JudgeError):
                verdict = self.tester.run(Input(probe.text, answer=probe.answer), self._wait, quick=True).verdict
                self.results[probe] = None if verdict in (Verdict.TLE, Verdict.JE) else verdict is not Verdict.AC
        return self.results[probe]
