"""Two programs and a generator, with no problem: the second program's output stands as the answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from harness.errors import JudgeError
from harness.fuzzing.campaign import Campaign, Watcher
from harness.fuzzing.finding import Finding, Sample
from harness.fuzzing.results import Contender, FuzzResult
from harness.fuzzing.session import Session
from harness.fuzzing.trial import Trial
from harness.judging.calling import ProgramTool, run_program
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.support.text import as_text, excerpt, tidy_case
from harness.work.executor import Executor
from harness.work.machine import Machine

_SEEDS_A_BATCH = 20
_BATCHES_WITHOUT_A_SHORTER_FAILURE = 25
_TESTED, _TRUSTED = 0, 1
_SHORTEST = "This is the shortest failing input that the generator made."
_NO_VALIDATOR = " Cutting it down needs --validator, to say which inputs are legal."


@dataclass(frozen=True, slots=True)
class Generator:
    name: str
    program: Program

    def make(self, machine: Machine, rules: Rules, seed: int) -> str:
        name = f"the generator {self.name}, given seed {seed},"
        output = run_program(machine, self.program, name, rules.tool_limits, b"", (str(seed),))
        return as_text(tidy_case(output, keep_spacing=True).data)

    def check(self, machine: Machine, rules: Rules, seed: int) -> None:
        """Far-apart seeds are tried too, since a generator may rightly give one input for a run of seeds."""
        first = self.make(machine, rules, seed)
        self.require_same(machine, rules, seed, first)
        if all(self.make(machine, rules, seed + step**3) == first for step in range(1, 30)):
            raise JudgeError(
                f"the generator {self.name} ignores its seed: 30 seeds gave the same input. "
                f"It must seed its random numbers from its last argument. It printed:\n{excerpt(first, 200)}"
            )

    def require_same(self, machine: Machine, rules: Rules, seed: int, text: str) -> None:
        if self.make(machine, rules, seed) != text:
            raise JudgeError(
                f"the generator {self.name} is not repeatable: seed {seed} gave two different inputs. "
                "It must seed its random numbers from its last argument, and from nothing else"
            )


@dataclass(frozen=True, slots=True)
class Seeds:
    generator: Generator
    trusted: Program
    seeds: range

    def feed(self, session: Session) -> None:
        trusted = Trial(session.machine, session.rules, self.trusted)
        for seed in self.seeds:
            if session.over:
                return
            text = self.generator.make(session.machine, session.rules, seed)
            if session.wants(text):
                _try(session, trusted, text, f"the input of {self.generator.name} for seed {seed}")
            if session.tally.findings or seed == self.seeds.start:
                self.generator.require_same(session.machine, session.rules, seed, text)


def stress(
    rules: Rules,
    tested: Contender,
    trusted: Contender,
    generator: Generator,
    executor: Executor,
    watcher: Watcher,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
) -> FuzzResult:
    """`rules` gives the limits, the comparison and any validator."""
    plan = partial(_plan, generator, trusted.program, seed)
    campaign = Campaign(executor, rules, [tested, trusted], watcher, seed)
    with campaign.running():
        if campaign.build():
            generator.check(executor.machine, rules, seed)
            clock = Clock(seconds)
            campaign.search(plan, clock, on_trial=1)
            if campaign.findings and not (rules.validators and _TESTED in campaign.findings):
                campaign.search_for_shorter(plan, clock, _BATCHES_WITHOUT_A_SHORTER_FAILURE)
                campaign.result.notes.append(_SHORTEST + ("" if rules.validators else _NO_VALIDATOR))
            if _TESTED in campaign.findings:
                solver = {Role.SOLVE: ProgramTool(trusted.program)} if rules.validators else {}
                campaign.shrink(_TESTED, shrink_seconds, replace(rules, tools=solver))
    return campaign.result


def _plan(generator: Generator, trusted: Program, seed: int) -> Iterator[Seeds]:
    return (Seeds(generator, trusted, range(first, first + _SEEDS_A_BATCH)) for first in count(seed, _SEEDS_A_BATCH))


def _try(session: Session, trusted: Trial, text: str, origin: str) -> None:
    unanswered = Sample(text, "", settled=True)
    judged = trusted.screen(unanswered, trusted.time_limit)
    if judged.judgement.verdict in (Verdict.AC, Verdict.WA):
        session.try_file(replace(unanswered, answer=as_text(judged.run.stdout)), origin)
        return
    outcome = trusted.examine(unanswered)
    if isinstance(outcome, Finding) and outcome.verdict is not Verdict.WA:
        session.solvers.require_legal(text, origin)
        session.tally.findings[_TRUSTED], session.tally.origin = replace(outcome, answered=False), origin
        session.tally.tried += 1
