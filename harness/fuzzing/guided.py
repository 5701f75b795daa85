"""Guided search: keep the inputs that make a program do something new, and go on from those."""

import math
import re
from collections import Counter, deque
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from harness.errors import JudgeError
from harness.fuzzing.batch import BatchRunner, Episode
from harness.fuzzing.climbing import FULL_ROOM, climb, described_shapes
from harness.fuzzing.corpus import Corpus, Observation, Site
from harness.fuzzing.gaps import close_gap
from harness.fuzzing.probe import Probe, solver_of
from harness.fuzzing.trusted import ran_out, unchecked
from harness.inputs.constants import constants_of
from harness.inputs.description import allows
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import Input, filter_of
from harness.inputs.words import Words
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.programs.tracing import Trace, gap_feature
from harness.support.text import as_text

_ORIGIN = "an input of the guided search"
_SECONDS_A_RUN = 0.5
_LONGEST_INPUT = 3000
_SEED_SIZES = (0.0, 0.05, 0.1, 0.1, 0.15, 0.2, 0.3)
_FIRST_SEEDS = 40
_GAP_SHARE = 0.4
_WAITING = 200
_MOST_UNTRIED = 2000
_MOST_IDLE_STEPS = 300

# An episode's length is counted in launches of a C program, not in seconds, so that a seed repeats it.
_EFFORT = {"python": 5, "javascript": 40, "csharp": 40, "java": 60, "kotlin": 60}
_EFFORT_OF_A_TIMEOUT = 500
_STEPS_AN_EFFORT = {"python": 2000}
_NATIVE_STEPS_AN_EFFORT = 200_000

_ANSWER_ROOM = 6000
_NUMBER = re.compile(r"-?\d{1,300}")


@dataclass(frozen=True, slots=True)
class Guided(Episode):
    """A search with a corpus of its own, for as long as `effort` launches of a C program take."""

    seed: int
    effort: int
    starts: tuple[str, ...] = ()
    """Legal inputs to begin with, besides random ones."""

    def run(self, runner: BatchRunner) -> None:
        if not runner.is_over():
            _Explorer(runner, self.seed, self.effort).run(self.starts)


@dataclass(frozen=True, slots=True)
class ExtremeAnswers(Episode):
    """Climbs to the shapes with the largest answers, and tries those at the bounds, where a narrow type overflows."""

    seed: int
    steps: int

    def run(self, runner: BatchRunner) -> None:
        solver = _Solver(runner, traced=False)

        def magnitude(text: str) -> float:
            answer, _ = solver.answer(text)
            return max((abs(int(number)) for number in _NUMBER.findall(answer or "")), default=0)

        starts = described_shapes(runner.tools, self.seed)
        for shape in climb(starts, magnitude, _ANSWER_ROOM, self.steps // solver.effort, self.seed, runner.is_over)[:2]:
            if not runner.is_over() and (text := shape.text(FULL_ROOM)):
                runner.try_described_file(text, shape.origin)


class _Solver:
    """Answers inputs with the trusted program's traced build if there is one, and else as the search always does."""

    def __init__(self, runner: BatchRunner, traced: bool = True) -> None:
        unit = runner.unit
        self._oracle = unit.targets[0].tester(runner.machine, unit.rules).oracle
        self.target = unit.trusted or solver_of(unit.rules)
        self._probe = self.target and Probe(runner.machine, unchecked(unit.rules), self.target, traced)
        self.effort = _effort_of(self.target.code) if self.target else 1
        self.timed_out = False

    def answer(self, text: str) -> tuple[str | None, Trace | None]:
        """The answer is None if the solver gave none. Other batches report that, from its ordinary build."""
        if not self._probe:
            with suppress(JudgeError):
                return self._oracle.answered(Input(text)).answer, None
            return None, None
        outcome, trace = self._probe.run(Input(text), _SECONDS_A_RUN)
        self.timed_out = ran_out(outcome)
        return (as_text(outcome.stdout) if outcome.verdict in (Verdict.AC, Verdict.WA) else None), trace


class _Explorer:
    """One guided episode. Traced runs only raise suspicion: the batch's runner confirms it on the ordinary builds."""

    def __init__(self, runner: BatchRunner, seed: int, effort: int) -> None:
        self._runner, self._tools, self._random = runner, runner.tools, Random(seed)
        self._effort, self._spent, self._spent_on_gaps = effort, 0, 0
        self._corpus, self._solver = Corpus(self._random), _Solver(runner)
        targets = runner.unit.targets
        self._probes = [Probe(runner.machine, runner.unit.rules, target) for target in targets]
        # A program that is slow to start gets many cases to a launch, or else only those that did something new.
        self._is_deferred = any(not probe.is_traced and _effort_of(probe.tester.code) > 1 for probe in self._probes)
        self._waiting: list[str] = []
        self._suspects: tuple[str, ...] = ()
        codes = [target.code for target in (*targets, self._solver.target) if target]
        self._constants = [n for code in codes if isinstance(code, Program) for n in constants_of(code)[0]]
        self._seen: set[int] = set()
        self._untried: deque[tuple[str, Site]] = deque(maxlen=_MOST_UNTRIED)
        """The unequal comparisons on each new path. The latest go first, so that one equality is added to another."""
        self._attempts: Counter[Hashable] = Counter()
        self._observe = lru_cache(maxsize=256)(self._run_programs)
        self._is_legal = lru_cache(maxsize=256)(self._validate)
        self._can_validate = self._tools.has(Role.VALIDATE)
        self._filter = filter_of(self._tools)

    def run(self, starts: tuple[str, ...]) -> None:
        for text in starts:
            self._offer(text)
        idle = 0
        while not self._is_over() and idle < _MOST_IDLE_STEPS:
            known = len(self._seen)
            with suppress(JudgeError):  # The other batches call the same tools, and report their faults.
                self._step()
            idle = idle + 1 if len(self._seen) == known else 0
            if len(self._waiting) >= _WAITING or self._suspects:
                self._try_waiting()
        self._try_waiting()

    def _is_over(self) -> bool:
        return self._spent >= self._effort or self._runner.is_over()

    def _step(self) -> None:
        random, parent = self._random, self._corpus.parent()
        is_opening = len(self._seen) < _FIRST_SEEDS and self._spent < self._effort / 4
        if self._tools.has(Role.RANDOM_CASES) and (parent is None or random.random() < (0.9 if is_opening else 0.05)):
            for text in self._tools.random_cases(random.getrandbits(31), random.choice(_SEED_SIZES), 1):
                self._offer(text)
        elif parent is None:
            return
        elif self._can_validate and self._spent_on_gaps < _GAP_SHARE * self._spent and random.random() < 0.5:
            before = self._spent
            if self._untried and random.random() < 0.8:
                self._close_gap(*self._untried.pop(), 0)
            else:
                self._close_a_rare_gap(parent)
            self._spent_on_gaps += self._spent - before + 1
        else:
            self._offer(self._mutant(parent))

    def _mutant(self, text: str) -> str:
        random = self._random
        for _ in range(random.choice((1, 1, 1, 2, 3))):
            if self._can_validate and (random.random() < 0.6 or not self._tools.has(Role.MUTATE)):
                words = Words(text)
                changes = (words.changed(random, self._constants) for _ in range(4))
                text = next((changed for changed in changes if changed and self._is_legal(changed)), text)
            elif self._tools.has(Role.MUTATE):
                text = self._tools.mutate(text, random.getrandbits(31))
        return text

    def _close_a_rare_gap(self, parent: str) -> None:
        """Aims at the near miss or equality that has been seen and sought least, among a parent's comparisons."""
        corpus, random = self._corpus, self._random
        is_fresh = random.random() < 0.5
        sites = list(corpus.nearest if is_fresh else self._observe(parent).gaps)
        if not (aims := [(site, gap) for site in random.sample(sites, min(len(sites), 30)) for gap in (0, 1, -1)]):
            return

        site, wanted = min(aims, key=lambda aim: corpus.hits[_feature_of(*aim)] + 10 * self._attempts[aim])
        self._attempts[site, wanted] += 1
        self._close_gap(corpus.nearest.get(site, (0, parent))[1] if is_fresh else parent, site, wanted)

    def _close_gap(self, text: str, site: Site, wanted: int) -> None:
        is_first = _feature_of(site, wanted) not in self._corpus.hits

        def gap_of(text: str) -> float | None:
            if self._suspects or self._is_over():
                return None
            seen = self._observe(text)
            if self._is_deferred and is_first and _feature_of(site, wanted) in seen.features:
                self._suspects += (text,)  # A hard-won equality is the likeliest to fail, so it does not wait.
            return (
                0
                if _feature_of(site, wanted) in seen.features
                else seen.gaps[site] - wanted
                if site in seen.gaps
                else None
            )

        close_gap(text, gap_of, self._is_legal, self._random)

    def _validate(self, text: str) -> bool:
        description = self._tools.rules.description
        if len(text) > _LONGEST_INPUT or (description and not allows(description, text)):
            return False
        return not self._filter.has(Role.VALIDATE) or self._filter.rejection(text) is None

    def _offer(self, text: str) -> None:
        if hash(text) not in self._seen and self._is_legal(text):
            self._observe(text)

    def _run_programs(self, text: str) -> Observation:
        is_repeat = hash(text) in self._seen
        self._seen.add(hash(text))
        answer, trace = self._solver.answer(text)
        self._spent += self._solver.effort + _EFFORT_OF_A_TIMEOUT * self._solver.timed_out
        if answer is None:
            return Observation()
        traces, passed = [trace], True
        self._spend_on_steps(self._solver.target and self._solver.target.code, trace)
        for probe in () if self._is_deferred else self._probes:
            outcome, trace = probe.run(Input(text, answer=answer), _SECONDS_A_RUN)
            self._spent += _effort_of(probe.tester.code) + _EFFORT_OF_A_TIMEOUT * ran_out(outcome)
            self._spend_on_steps(probe.tester.code, trace)
            passed &= outcome.verdict is Verdict.AC
            traces.append(trace)
        seen = _observation(text, answer, traces)
        if not all(path in self._corpus.hits for path in _paths(traces)):
            self._untried += [(text, site) for site, gap in seen.gaps.items() if gap]
        is_new = self._corpus.add(text, seen)
        if is_repeat:
            return seen
        if not passed:
            self._suspects += (text,)
        elif not self._is_deferred:
            self._runner.result.tried += 1
        elif is_new or cases_a_file(self._tools.rules) > 1:
            self._waiting.append(text)
        return seen

    def _spend_on_steps(self, code: object, trace: Trace | None) -> None:
        if trace and isinstance(code, Program):
            self._spent += trace.steps // _STEPS_AN_EFFORT.get(code.language, _NATIVE_STEPS_AN_EFFORT)

    def _try_waiting(self) -> None:
        for cases in (*([text] for text in self._suspects), self._waiting):
            if cases:
                self._runner.try_cases(cases, _ORIGIN)
        self._suspects, self._waiting = (), []


def _effort_of(code: object) -> int:
    return _EFFORT.get(code.language, 1) if isinstance(code, Program) else 1


def _feature_of(site: Site, gap: int) -> Hashable:
    return site[0], gap_feature(site[1], gap)


def _paths(traces: list[Trace | None]) -> list[Hashable]:
    """Returns whole paths as features, which show faults that need several conditions at once."""
    return [("path", at, path) for at, trace in enumerate(traces) if trace and (path := trace.path)]


def _observation(text: str, answer: str, traces: list[Trace | None]) -> Observation:
    words = answer[:200].split()[:3]
    numbers = [int(word) for word in words if _NUMBER.fullmatch(word)]
    features: list[Hashable] = [("answer", at, _kind_of(word)) for at, word in enumerate(words or [""])]
    scores: dict[Hashable, float] = {"most": max(numbers), "least": -min(numbers)} if numbers else {}
    gaps: dict[Site, float] = {}
    for position, trace in enumerate(traces):
        if trace:
            features += [(position, feature) for feature in trace.features]
            gaps.update(((position, site), gap) for site, gap in trace.gaps.items())
            scores["steps", position] = trace.steps / math.sqrt(len(text) + 1)
    return Observation((*features, *_paths(traces)), gaps, scores)


def _kind_of(word: str) -> str:
    """Returns the class of a word in an answer: a number's sign and length, or a short word itself."""
    if _NUMBER.fullmatch(word) and abs(number := int(word)) > 3:
        return f"{'-' * (number < 0)}{number.bit_length()} bits"
    return (
        word
        if len(word) <= 2 or (word.isalpha() and (word.isupper() or word.istitle()))
        else f"{len(word).bit_length()} long"
    )
