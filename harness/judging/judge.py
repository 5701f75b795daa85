"""Judging a program on one case. Grading, fuzzing, shrinking and strength all get their verdicts here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from harness.errors import JudgeError
from harness.judging.calling import ProgramTool
from harness.judging.checker import check
from harness.judging.conventions import ANSWER, FEEDBACK, INPUT, OUTPUT, read_judgement
from harness.judging.other_conventions import OTHER_CONVENTIONS
from harness.judging.solution import Attempt, run_solution, with_file_rights
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Judgement, Verdict, decide, is_near_miss
from harness.programs.build import Executable
from harness.programs.program import Files
from harness.running.facts import Dialogue, Job, Limits, Run, output_bytes, patience_seconds
from harness.support.blob import Blob
from harness.work.machine import Machine

_NO_RUN = Run(None, None, cpu_seconds=0, wall_seconds=0, idle_seconds=0, peak_mib=0, stdout=b"", stderr=b"")
_SLOW_REPLY_SECONDS = 0.04
_TIMES_THE_MODEL = 10


@dataclass(frozen=True, slots=True)
class JudgedRun:
    """A run's facts and its verdict."""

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
    files: Files = (),
    args: tuple[str, ...] = (),
    warm: bool = False,
) -> JudgedRun:
    """Runs a program on one input and returns its verdict. `limits` replaces the problem's own.

    `files` and `args` are the case's data files and arguments. In the returned run, `stdout` is the output that was
    judged. After several passes the run is the last one, with the time of the slowest and the memory of the largest.
    """
    limits = limits or rules.limits
    costliest = None
    for number in range(1, rules.passes + 1):
        if Role.INTERACT in rules.tools:
            judgement, run = interact(machine, rules, executable, input, answer, limits, checker_args, files, args)
        else:
            attempt = run_solution(machine, rules, executable, input, limits, files, args=args, warm=warm)
            judgement, run = _check_attempt(
                machine, rules, attempt, executable.limits(limits), input, answer, checker_args
            )
        run = costliest = _with_greater_costs(run, costliest) if costliest else run
        if not (next_pass := judgement.next_pass):
            if rules.passes > 1 and judgement.verdict is not Verdict.AC:
                run = replace(run, stdout=b"")  # A report would set it beside the case's input and answer.
                judgement = _in_pass(number, judgement)
            break
        input, rules = next_pass.input, _remembering(rules, next_pass.files)
    else:
        asker = "interactor" if Role.INTERACT in rules.tools else "checker"
        message = f"the {asker} asked for pass {rules.passes + 1}, but the problem allows {rules.passes}"
        judgement = Judgement(Verdict.JE, message=message)
    return JudgedRun(judgement, run, judgement.verdict is Verdict.TLE and is_near_miss(run, executable.limits(limits)))


def _check_attempt(
    machine: Machine,
    rules: Rules,
    attempt: Attempt,
    allowed: Limits,
    input: bytes,
    answer: bytes,
    checker_args: tuple[str, ...],
) -> tuple[Judgement, Run]:
    if rules.limits_all_output:
        attempt = replace(attempt, run=_under_shared_limit(attempt.run, rules))
    run = attempt.run

    def check_output() -> Judgement:
        nonlocal run
        judgement = check(machine, rules, input, answer, run.stdout, checker_args)
        for output in attempt.other_readings if judgement.verdict is Verdict.WA else ():
            if (other := check(machine, rules, input, answer, output, checker_args)).verdict is Verdict.AC:
                run = replace(run, stdout=output)
                return other
        return judgement

    judgement = attempt.decide(allowed, check_output)
    return judgement, run


def _in_pass(number: int, judgement: Judgement) -> Judgement:
    """Returns the judgement with its pass named: before a tool's message, which may be cut short, or after our own."""
    is_tools = judgement.verdict in (Verdict.WA, Verdict.JE)
    message = f"in pass {number}: {judgement.message}" if is_tools else f"{judgement.message} in pass {number}"
    return replace(judgement, message=message.removesuffix(": "))


def _with_greater_costs(run: Run, earlier: Run) -> Run:
    slower = max(run, earlier, key=lambda each: each.charged_seconds)
    return replace(
        run,
        cpu_seconds=slower.cpu_seconds,
        wall_seconds=slower.wall_seconds,
        idle_seconds=slower.idle_seconds,
        peak_mib=max(run.peak_mib, earlier.peak_mib),
    )


def _remembering(rules: Rules, written: Mapping[str, bytes]) -> Rules:
    """Returns the rules for the next pass, in which the checker or interactor finds the files that it wrote."""
    role = Role.INTERACT if Role.INTERACT in rules.tools else Role.CHECK
    tool = rules.tools[role]
    assert isinstance(tool, ProgramTool)
    files = tuple((name, Blob.of(content)) for name, content in sorted(written.items()))
    return replace(rules, tools={**rules.tools, role: replace(tool, files=files)})


def interact(
    machine: Machine,
    rules: Rules,
    executable: Executable,
    input: bytes,
    answer: bytes,
    limits: Limits,
    checker_args: tuple[str, ...] = (),
    files: Files = (),
    args: tuple[str, ...] = (),
) -> tuple[Judgement, Run]:
    """Returns the verdict of an interactive run. When both sides fail, the one that failed first decides."""
    tool = rules.tools[Role.INTERACT]
    submission, run = executable.job(limits, args=args, files={name: blob.read() for name, blob in files}), _NO_RUN
    submission = with_file_rights(submission, rules)
    try:
        if not isinstance(tool, ProgramTool):
            raise JudgeError("the `interact` tool must be a program, not a function")
        interactor = _interactor_job(machine, rules, tool, input, answer, submission.limits, checker_args)
        dialogue = machine.runner.connect(submission, interactor)
        if dialogue.cut_off_after and _may_be_right(machine, rules, submission, interactor, dialogue, args):
            dialogue = machine.runner.connect(submission, replace(interactor, patient=True))
        run = _under_shared_limit(dialogue.submission, rules) if rules.limits_all_output else dialogue.submission
        if dialogue.cut_off_after:
            message = f"was still talking to the interactor long after {submission.limits.time_seconds:g} s"
            return Judgement(Verdict.TLE, message=message), run
        judgement = read_judgement(
            tool.program, tool.convention, "interactor", dialogue.interactor, interactor.limits, tool.points
        )
    except JudgeError as error:
        return Judgement(Verdict.JE, message=str(error)), run

    # A rejected submission is left talking to nobody, so what it does next says nothing about it.
    if dialogue.interactor_ended_first and judgement.verdict == Verdict.WA and judgement.fraction == 0:
        return judgement, run

    def check_outcome() -> Judgement:
        if judgement.verdict == Verdict.AC and tool.convention != "kattis" and Role.CHECK in rules.tools:
            return check(machine, rules, input, answer, dialogue.interactor.outputs.get(OUTPUT, b""), checker_args)
        return judgement

    return decide(run, submission.limits, check_outcome), run


def _under_shared_limit(run: Run, rules: Rules) -> Run:
    """Returns the run as stopped for its output, if all that it wrote is more than the output limit."""
    is_over = run.written_bytes > output_bytes(rules.limits) and run.stopped_for != "memory"
    return replace(run, stopped_for="output") if is_over else run


def _may_be_right(
    machine: Machine, rules: Rules, submission: Job, interactor: Job, dialogue: Dialogue, args: tuple[str, ...]
) -> bool:
    """Whether a dialogue that was cut off may have been long because the interactor is slow, and so deserves more time.

    It does if the replies were few and slow, or if the accepted solution keeps the interactor busy for long too.
    """
    patience = patience_seconds(submission, interactor)
    if patience >= interactor.limits.time_seconds:
        return False
    if patience / dialogue.cut_off_after > _SLOW_REPLY_SECONDS:
        return True
    model = rules.tools.get(Role.KNOWN_RIGHT)
    if not isinstance(model, ProgramTool):
        return False
    try:
        job = replace(model.job(machine, "accepted solution", submission.limits, args=args), files=submission.files)
    except JudgeError:
        return True
    usual = machine.runner.connect(with_file_rights(job, rules), interactor)
    return usual.interactor.charged_seconds * _TIMES_THE_MODEL > patience


def _interactor_job(
    machine: Machine,
    rules: Rules,
    tool: ProgramTool,
    input: bytes,
    answer: bytes,
    submission: Limits,
    args: tuple[str, ...],
) -> Job:
    # It must outlast the submission, or a slow submission would look like a hung interactor.
    limits = replace(rules.tool_limits, time_seconds=rules.tool_limits.time_seconds + 2 * submission.time_seconds)
    files = {INPUT: input, ANSWER: answer}
    outputs: tuple[str, ...]
    if tool.convention == "kattis":
        args, outputs = (INPUT, ANSWER, FEEDBACK, *tool.own_args(rules), *args), (FEEDBACK,)
    elif other := OTHER_CONVENTIONS.get(tool.convention):
        args, outputs = tool.own_args(rules) or other.command, (OUTPUT, FEEDBACK)
    else:
        args, outputs = (INPUT, OUTPUT, ANSWER, *tool.own_args(rules)), (OUTPUT,)
    return tool.job(machine, "interactor", limits, args=args, files=files, outputs=outputs)
