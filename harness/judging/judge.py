"""The one route from a program and a case to a verdict, shared by grading, fuzzing, shrinking and strength."""

from dataclasses import dataclass

from harness.judging.checker import check
from harness.model.problem import INTERACTIVE, Rules
from harness.model.verdict import Judgement, Verdict, decide, is_near_miss
from harness.programs.build import Executable
from harness.running.facts import Limits, Run
from harness.work.machine import Machine


@dataclass(frozen=True, slots=True)
class JudgedRun:
    judgement: Judgement
    run: Run
    near_miss: bool
    """A TLE that should be repeated on a quiet machine before it is believed."""


def judge(
    machine: Machine,
    rules: Rules,
    executable: Executable,
    input: bytes,
    answer: bytes,
    *,
    limits: Limits | None = None,
    checker_args: tuple[str, ...] = (),
    warm: bool = False,
) -> JudgedRun:
    limits = limits or rules.limits
    job = executable.job(limits, input, warm=warm)
    if rules.mode is INTERACTIVE:
        from harness.judging.interactive import interact

        judgement, run = interact(machine, rules, executable, input, answer, limits, checker_args)
    else:
        run = machine.runner.run(job)
        judgement = decide(run, job.limits, lambda: check(machine, rules, input, answer, run.stdout, checker_args))
    return JudgedRun(judgement, run, judgement.verdict is Verdict.TLE and is_near_miss(run, job.limits))
