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
_MOST_WARNINGS = 3


@dataclass(frozen=True, slots=True)
class FindCounterexample:
    """The unit of work that shrinks one program's failing case."""

    rules: Rules
    program: Program
    start: Case
    seconds: float
    secrets: frozenset[str]

    def run(self, machine: Machine) -> Counterexample | HarnessError | None:
        # Imported here to keep fuzzing off the path of a cached `grade`.
        from harness.fuzzing.search import Search
        from harness.fuzzing.target import Target
        from harness.inputs.streams import Input

        try:
            start = Input(as_text(self.start.input.read()), answer=as_text(self.start.answer.read()))
            search = Search(self.rules, (Target("", self.program),), self.seconds, start, avoid=self.secrets)
            found = search.counterexample(machine)
        except HarnessError as error:
            return error
        if found is None or len(found.input) > MAX_CHARACTERS:
            return None
        tools = Tools(self.rules, machine)
        # Only what reports show is kept, so that programs with one counterexample get equal values.
        return Counterexample(
            excerpt(found.input, MAX_CHARACTERS),
            excerpt(found.expected, MAX_CHARACTERS),
            excerpt(found.actual),
            found.verdict,
            _fitted(found.explanation),
            _drawing(tools, found.input),
            secret=self._gives_away_a_secret(tools, found.input),
            tool_error=found.tool_error,
        )

    def _gives_away_a_secret(self, tools: Tools, text: str) -> bool:
        start = self.start.input
        barely_cut = start.digest in self.secrets and len(text) > max(_TINY_CHARACTERS, start.size / 2)
        return barely_cut or not self.secrets.isdisjoint(_digests_of_whole_and_parts(tools, text))


def find_counterexamples(
    grader: Grader, suite: Suite, starts: Mapping[Program, Case], seconds: float, stages: Stages
) -> tuple[dict[Program, Counterexample], list[str]]:
    """Returns each program's failing case, shrunk, and warnings. No mark depends on it, so errors only warn."""
    purpose = f"counterexample {seconds} {digest_of([case.key for case in _secret_cases(suite)])}"
    tables = {
        program: grader.table(Counterexample | None, f"{purpose} {start.key}", program)
        for program, start in starts.items()
    }

    warnings: list[str] = []

    def shrink_all(programs: list[Program]) -> Iterator[Counterexample | Unsaved[Counterexample | None] | None]:
        secrets = _secret_digests(Tools(grader.rules, grader.executor.machine), suite)
        units = (FindCounterexample(grader.rules, each, starts[each], seconds, secrets) for each in programs)
        with stages("Shrinking", len(programs), "programs") as advance:
            for outcome in grader.executor.map(units):
                advance(1)
                if isinstance(outcome, HarnessError):
                    warnings.append(f"the marks stand, but a counterexample is missing: {outcome}")
                    yield Unsaved(None)
                elif outcome and outcome.tool_error:
                    warnings.append(f"a tool failed while a counterexample was being shrunk: {outcome.tool_error}")
                    yield Unsaved(outcome)
                else:
                    yield outcome

    found = recall_or_compute(tables, shrink_all)
    return {program: each for program, each in found.items() if each}, list(dict.fromkeys(warnings))[:_MOST_WARNINGS]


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


def _drawing(tools: Tools, text: str) -> str:
    with suppress(JudgeError):
        return _fitted(tools.draw(text)) if tools.has(Role.DRAW) else ""
    return ""


def _fitted(picture: str) -> str:
    return excerpt(picture, MAX_CHARACTERS) if len(picture) <= MAX_CHARACTERS else ""
