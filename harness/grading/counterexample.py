"""A small input on which a failed submission fails too."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.grading.results import Counterexample
from harness.grading.schedule import Judging
from harness.problem.model import Rules
from harness.problem.tools import Tools
from harness.programs.program import Program
from harness.suite.model import Case, Suite
from harness.support.blob import Blob, digest_of
from harness.support.progress import Stages
from harness.support.text import as_bytes, as_text, excerpt
from harness.work.workbench import Workbench

MAX_CHARACTERS = 200_000
"""A larger input explains nothing, and would swell every report."""


@dataclass(frozen=True, slots=True)
class FindCounterexample:
    rules: Rules
    program: Program
    start: Blob
    seconds: float
    secrets: frozenset[str]

    def run(self, bench: Workbench) -> Counterexample | JudgeError | None:
        from harness.fuzzing.shrink import shrink

        try:
            text = as_text(self.start.read())
            finding = shrink(bench, self.rules, self.program, text, seconds=self.seconds, avoid=self.secrets)
        except JudgeError as error:
            return error
        if finding is None or len(finding.input) > MAX_CHARACTERS:
            return None
        tools = Tools(self.rules, bench)
        return Counterexample(
            excerpt(finding.input, MAX_CHARACTERS),
            excerpt(finding.expected, MAX_CHARACTERS),
            excerpt(finding.actual),
            finding.verdict,
            _picture(tools, "explain", finding.input),
            _picture(tools, "draw", finding.input),
            secret=_digest(finding.input) in self.secrets,
        )


def find_counterexamples(
    judging: Judging, suite: Suite, starts: Mapping[Program, Case], seconds: float, stages: Stages
) -> dict[Program, Counterexample]:
    """Shrinks each program's failing case. Marks do not depend on this, so a tool's failure only leaves one out."""
    purpose = f"counterexample {seconds} {digest_of([case.key for case in _secret_cases(suite)])}"
    shelves = {program: judging.shelf(Counterexample | None, purpose, program) for program in starts}
    found, missing = {}, []
    for program, start in starts.items():
        if start.key in (known := shelves[program].load()):
            found[program] = known[start.key]
        else:
            missing.append(program)
    secrets = _secret_digests(Tools(judging.rules, judging.executor.bench), suite) if missing else frozenset()
    units = (FindCounterexample(judging.rules, program, starts[program].input, seconds, secrets) for program in missing)
    with stages("Shrinking", len(missing), "programs") as advance:
        for program, outcome in zip(missing, judging.executor.map(units), strict=True):
            advance(1)
            if not isinstance(outcome, JudgeError):
                found[program] = outcome
                shelves[program].save({starts[program].key: outcome})
    return {program: counterexample for program, counterexample in found.items() if counterexample}


def _secret_cases(suite: Suite) -> list[Case]:
    return [case for group in suite.groups if not group.rules.public for case in group.cases]


def _secret_digests(tools: Tools, suite: Suite) -> frozenset[str]:
    cases = _secret_cases(suite)
    digests = {case.input.digest for case in cases}
    for case in cases if tools.has("split") else ():
        with suppress(JudgeError):
            digests.update(_digest(tools.join([part])) for part in tools.split(as_text(case.input.read())))
    return frozenset(digests)


def _digest(text: str) -> str:
    return Blob.of(as_bytes(text)).digest


def _picture(tools: Tools, role: str, text: str) -> str:
    with suppress(JudgeError):
        if tools.has(role) and len(picture := tools.call(role, text)) <= MAX_CHARACTERS:
            return excerpt(picture, MAX_CHARACTERS)
    return ""
