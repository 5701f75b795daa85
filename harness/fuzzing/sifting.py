"""Passing small inputs many at a time, by rewound runs. Any input that does not plainly pass is left to be judged."""

from collections.abc import Sequence
from contextlib import suppress

from harness.errors import HarnessError, JudgeError
from harness.fuzzing.probe import solver_of
from harness.fuzzing.target import Tester
from harness.judging.calling import FunctionTool
from harness.judging.checker import check
from harness.judging.tools import Tools
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.running.facts import Job
from harness.support.clock import Clock
from harness.support.text import as_bytes

_FIRST_HANDFUL, _LARGEST_HANDFUL = 8, 64
_SECONDS_A_HANDFUL = 0.05


class Sifter:
    """Runs the targets and the solver on a handful of inputs each, which spares most of the harness's work on a run."""

    def __init__(self, tools: Tools, jobs: Sequence[Job], solver: Job | None) -> None:
        """Without a `solver`, the problem's own function gives the answers."""
        self._tools, self._jobs, self._solver = tools, jobs, solver
        self.handful = _FIRST_HANDFUL
        """How many inputs to offer next. It falls where work was wasted or slow."""

    def passed(self, texts: Sequence[str]) -> list[bytes]:
        """Returns the answers to the first few inputs, all of which every target has passed."""
        machine, rules, stopwatch = self._tools.machine, self._tools.rules, Clock()
        inputs, outputs = list(map(as_bytes, texts)), []
        for job in self._jobs:
            outputs.append([run.stdout for run in machine.runner.rewound_runs(job, inputs)])
            if not (inputs := inputs[: len(outputs[-1])]):
                break
        answers = []
        for given, answer, *printed in zip(inputs, self._answers(texts, inputs), *outputs, strict=False):
            if any(check(machine, rules, given, answer, output).verdict is not Verdict.AC for output in printed):
                break
            answers.append(answer)
        went_well = len(answers) == len(texts) and stopwatch.elapsed < _SECONDS_A_HANDFUL
        self.handful = min(4 * self.handful, _LARGEST_HANDFUL) if went_well else max(len(answers) // 2, 1)
        return answers

    def _answers(self, texts: Sequence[str], inputs: Sequence[bytes]) -> list[bytes]:
        if not inputs:
            return []
        if self._solver:
            return [run.stdout for run in self._tools.machine.runner.rewound_runs(self._solver, inputs)]
        try:
            return list(map(as_bytes, self._tools.solve_each(texts[: len(inputs)], fast=True)))
        except JudgeError:
            return []


def sifter_for(tools: Tools, testers: Sequence[Tester], trusted: Tester | None) -> Sifter | None:
    """Returns a sifter if the targets and the solver are of a kind to be rewound. That does not depend on any run."""
    machine, rules = tools.machine, tools.rules
    jobs = [tester.rewindable for tester in testers if tester.rewindable]
    if len(jobs) < len(testers) or not rules.mode.has_output:
        return None
    if not trusted and (solver := solver_of(rules)):
        with suppress(HarnessError):  # A solver that does not build says so when it is called.
            trusted = solver.tester(machine, rules)
    if trusted:
        return Sifter(tools, jobs, trusted.rewindable) if trusted.rewindable else None
    function = rules.tools.get(Role.FAST_SOLVE) or rules.tools.get(Role.SOLVE)
    return Sifter(tools, jobs, None) if isinstance(function, FunctionTool) else None
