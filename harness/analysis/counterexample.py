"""A small input on which a failed submission fails too."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from harness.errors import HarnessError, JudgeError
from harness.grading.schedule import Grader
from harness.judging.tools import Tools
from harness.model.problem import Rules
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.model.suite import Case, Suite
from harness.programs.program import Program
from harness.support.blob import Blob, digest_of
from harness.support.progress import Stages
from harness.support.store import Unsaved, recall_or_compute
from harness.support.text import as_bytes, as_text, excerpt
from harness.work.machine import Machine

MAX_CHARACTERS = 200_000
"""A larger input explains nothing, and would swell every report."""
_TINY_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class FindCounterexample:
    rules: Rules
    program: Program
    start: Blob
    seconds: float
    secrets: frozenset[str]

    def run(self, machine: Machine) -> Counterexample | HarnessError | None:
        from harness.fuzzing.shrink import shrink

        try:
            text = as_text(self.start.read())
            finding = shrink(machine, self.rules, self.program, text, seconds=self.seconds, avoid=self.secrets)
        except HarnessError as error:
            return error
        if finding is None or len(finding.input) > MAX_CHARACTERS:
            return None
        tools = Tools(self.rules, machine)
        return Counterexample(
            excerpt(finding.input, MAX_CHARACTERS),
            excerpt(finding.expected, MAX_CHARACTERS),
            excerpt(finding.actual),
            finding.verdict,
            _picture(tools, Role.EXPLAIN, finding.input),
            _picture(tools, Role.DRAW, finding.input),
            secret=self._gives_away_a_secret(tools, finding.input),
        )

    def _gives_away_a_secret(self, tools: Tools, text: str) -> bool:
        barely_cut = self.start.digest in self.secrets and len(text) > max(_TINY_CHARACTERS, self.start.size / 2)
        return barely_cut or not self.secrets.isdisjoint(_digests_of_whole_and_parts(tools, text))


def find_counterexamples(
    grader: Grader, suite: Suite, starts: Mapping[Program, Case], seconds: float, stages: Stages
) -> dict[Program, Counterexample]:
    """Shrinks each program's failing case. Marks do not depend on this, so a tool's failure only leaves one out."""
    purpose = f"counterexample {seconds} {digest_of([case.key for case in _secret_cases(suite)])}"
    tables = {
        program: grader.table(Counterexample | None, f"{purpose} {start.key}", program)
        for program, start in starts.items()
    }

    def shrink_all(programs: list[Program]) -> Iterator[Counterexample | Unsaved[None] | None]:
        secrets = _secret_digests(Tools(grader.rules, grader.executor.machine), suite)
        units = (FindCounterexample(grader.rules, each, starts[each].input, seconds, secrets) for each in programs)
        with stages("Shrinking", len(programs), "programs") as advance:
            for outcome in grader.executor.map(units):
                advance(1)
                yield Unsaved(None) if isinstance(outcome, HarnessError) else outcome

    found = recall_or_compute(tables, shrink_all)
    return {program: counterexample for program, counterexample in found.items() if counterexample}


def _secret_cases(suite: Suite) -> list[Case]:
    return [case for group in suite.groups if not group.rules.public for case in group.cases]


def _secret_digests(tools: Tools, suite: Suite) -> frozenset[str]:
    texts = (as_text(case.input.read()) for case in _secret_cases(suite))
    return frozenset(digest for text in texts for digest in _digests_of_whole_and_parts(tools, text))


def _digests_of_whole_and_parts(tools: Tools, text: str) -> set[str]:
    texts = {text}
    with suppress(JudgeError):
        if tools.has(Role.SPLIT):
            texts.update(tools.join_each([[part] for part in tools.split(text)]))
    return {Blob.of(as_bytes(each)).digest for each in texts}


def _picture(tools: Tools, role: Role, text: str) -> str:
    draw = tools.draw if role is Role.DRAW else tools.explain
    with suppress(JudgeError):
        if tools.has(role) and len(picture := draw(text)) <= MAX_CHARACTERS:
            return excerpt(picture, MAX_CHARACTERS)
    return ""
