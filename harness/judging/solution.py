"""Running a solution as its problem asks: on streams or on files, with or without prompts, or as a function.

Submissions and the model solution both run through here, so an answer is made just as an output is.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from harness.errors import JudgeError
from harness.judging.calling import ProgramTool
from harness.judging.functions import describe_crash, with_driver
from harness.model.problem import Rules
from harness.model.verdict import ACCEPTED, Judgement, Verdict, decide
from harness.programs.build import Executable
from harness.programs.program import Files, Program
from harness.running.facts import Job, Limits, Run
from harness.support.text import as_bytes, as_text, excerpt
from harness.work.machine import Machine

_MOST_OPENINGS = 256
_openings: dict[Program, bytes] = {}
"""The start of what each program prints when it is given no input."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """One run of a solution."""

    run: Run
    """Its `stdout` is the output to judge: the output file's content, the function's results, or what was printed."""
    other_readings: Iterable[bytes] = ()
    """The same output with more or fewer lines taken for prompts. Going through them may cost a further run."""
    crash: str = ""
    """Why it failed, where that is known better than by its exit status."""
    unwritten: str = ""
    """The output file's name, if nothing was written to it."""

    def decide(self, limits: Limits, check: Callable[[], Judgement]) -> Judgement:
        """Returns its verdict. `check` judges the output, and is called only if the run ended well."""
        judgement = decide(self.run, limits, check)
        if judgement.verdict is Verdict.RE and self.crash:
            return replace(judgement, message=self.crash)
        if judgement.verdict is Verdict.WA and self.unwritten:
            return replace(judgement, message=f"nothing was written to {self.unwritten}")
        return judgement


def run_solution(
    machine: Machine,
    rules: Rules,
    executable: Executable,
    input: bytes,
    limits: Limits,
    files: Files = (),
    *,
    args: tuple[str, ...] = (),
    warm: bool = False,
) -> Attempt:
    """Runs a solution on one input. `files` are the case's data files."""
    given = {name: blob.read() for name, blob in files}
    program = executable.program
    if rules.function and program:
        return _call_function(machine, rules.function, program, input, limits, given, warm)
    if rules.input_file:
        given[rules.input_file] = input
    outputs = (rules.output_file,) if rules.output_file else ()
    job = executable.job(limits, b"" if rules.input_file else input, args=args, files=given, outputs=outputs, warm=warm)
    job = with_file_rights(job, rules)
    if rules.output_file in job.files and rules.output_file not in given:
        # A copy that came with the program is a leftover of its author's own runs.
        job = replace(job, files={name: data for name, data in job.files.items() if name != rules.output_file})
    prompting = program if rules.comparison.ignore_prompts else None
    run = _run_prompting(machine, job, prompting) if prompting else machine.runner.run(job)
    if rules.output_file:
        output = run.outputs.get(rules.output_file, b"")
        return Attempt(replace(run, stdout=output, outputs={}), unwritten="" if output else rules.output_file)
    if prompting:
        from harness.judging.prompts import readings  # Few problems need it, and its patterns take time to compile.

        likeliest, *others = readings(prompting, run.stdout)
        unseen = () if rules.input_file else _readings_without_opening(machine, job, prompting, run.stdout)
        return Attempt(replace(run, stdout=likeliest), chain(others, unseen))
    return Attempt(run)


def with_file_rights(job: Job, rules: Rules) -> Job:
    """Returns the job, free to delete files where the problem allows it. Only a fresh process can be."""
    return replace(job, command=replace(job.command, removes_files=True), warm=False) if rules.removes_files else job


def answer_of(
    machine: Machine, rules: Rules, solver: ProgramTool, text: str, files: Files = (), warm: bool = False
) -> str:
    """Returns a solver's answer to an input. Raises JudgeError if the solver fails."""
    build = machine.build(solver.program)
    if not build.executable:
        raise JudgeError(f"{solver.name} does not build:\n{build.messages}")
    limits, args, warm = rules.tool_limits, solver.own_args(rules), warm or solver.program.packages
    attempt = run_solution(machine, rules, build.executable, as_bytes(text), limits, files, args=args, warm=warm)
    judgement = attempt.decide(build.executable.limits(limits), lambda: ACCEPTED)
    if judgement.verdict is not Verdict.AC:
        setting = rules.remedies.slow_tool if judgement.verdict is Verdict.TLE else ""
        raise JudgeError(f"{solver.name} failed: {judgement.message}{setting}\n{excerpt(attempt.run.stderr)}".strip())
    sources = (content.read() for _, content in solver.program.files)
    if attempt.unwritten and not any(attempt.unwritten.encode() in source for source in sources):
        # Every answer would be empty, and a program that does nothing would get full marks.
        raise JudgeError(f"{solver.name} does not write {attempt.unwritten}, which `files` names as the output")
    return as_text(attempt.run.stdout)


def without_prompts(rules: Rules, program: Program, output: bytes) -> bytes:
    """Returns what a program once printed, as `run_solution` would give it."""
    from harness.judging.prompts import readings

    return output if rules.output_file or rules.function else readings(program, output)[0]


def _call_function(
    machine: Machine, function: str, program: Program, input: bytes, limits: Limits, files: dict[str, bytes], warm: bool
) -> Attempt:
    if program.language != "python":
        # Any other program could simply print the results.
        not_run = Run(1, None, cpu_seconds=0, wall_seconds=0, idle_seconds=0, peak_mib=0, stdout=b"", stderr=b"")
        return Attempt(not_run, crash=f"{function} must be a Python function")
    build = machine.build(with_driver(program))
    if not build.executable:
        raise JudgeError(f"the driver that calls {function} does not build:\n{excerpt(build.messages)}")
    run = machine.runner.run(
        build.executable.job(limits, input, args=(function, program.entry), files=files, warm=warm)
    )
    return Attempt(run, crash=describe_crash(function, input, run))


def _readings_without_opening(machine: Machine, job: Job, program: Program, output: bytes) -> Iterator[bytes]:
    """Yields the output without what the program prints even when given no input, which its source may not show."""
    from harness.judging.prompts import readings, without_opening

    if (unfed := _openings.get(program)) is None:
        if len(_openings) >= _MOST_OPENINGS:
            _openings.clear()
        # A menu may repeat for ever at the end of its input.
        brief = replace(job.limits, output_mib=min(job.limits.output_mib, 1))
        run = machine.runner.run(replace(_marking(job, program), stdin=b"", limits=brief, may_rewind=False))
        _openings[program] = unfed = run.stdout[: 1 << 14]
    for rest in without_opening(output, unfed):
        yield from readings(program, rest)


def _marking(job: Job, program: Program) -> Job:
    """Returns the job with the prompts of Python's `input` marked, where that helps."""
    from harness.judging.prompts import MARKING, can_mark_prompts

    if job.outputs or not can_mark_prompts(program):
        return job
    return replace(job, command=replace(job.command, environment=(*job.command.environment, MARKING)))


def _run_prompting(machine: Machine, job: Job, program: Program) -> Run:
    """Runs a program whose prompts are ignored. It may end with "Press Enter to exit", at the end of the input.

    There Python and Java crash, and a loop in C never ends, so such a program gets empty lines after the input. Not
    every program does, since they would upset one that reads to the end of its input.
    """
    from harness.judging.prompts import ends_waiting

    job = _marking(job, program)
    pressing = replace(job, stdin=job.stdin + b"\n\n")
    if ends_waiting(program):
        return machine.runner.run(pressing)
    run = machine.runner.run(job)
    if run.exit_code and (again := machine.runner.run(pressing)).exit_code == 0:
        return again
    return run
