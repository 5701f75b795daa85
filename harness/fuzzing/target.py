"""The program or function under test: quick runs that only raise suspicion, and ordinary runs that settle it."""

import re
import shlex
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

from harness.errors import InputError, JudgeError
from harness.fuzzing.oracle import Oracle
from harness.inputs.streams import Input
from harness.judging.checker import check
from harness.judging.judge import judge
from harness.model.problem import Rules
from harness.model.results import Counterexample, SanitizerReport
from harness.model.verdict import ACCEPTED, Verdict
from harness.programs.languages import C_FAMILY
from harness.programs.program import Program
from harness.running.facts import OVERRUN, Job
from harness.support.clock import Clock
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine

FAR_LONGER = 20
"""A timeout is a failure only at this multiple of the plain solver's time. A textbook search stays well under it."""

_SHORTEST_RUN_SECONDS = 0.3
_HEADLINE = re.compile(r"^.*(?:: runtime error: (?P<undefined>.*)|ERROR: AddressSanitizer: (?P<memory>[\w-]+))", re.M)


@dataclass(frozen=True, slots=True)
class Target:
    """What is fuzzed: a program, or a Python function from an input's text to the output's."""

    name: str
    code: Program | Callable[[str], str]

    def tester(self, machine: Machine, rules: Rules) -> "Tester":
        if isinstance(self.code, Program):
            return _ProgramTester(machine, rules, self.code)
        return _FunctionTester(machine, rules, self.code)


class Inconclusive(Enum):
    """Why a failed run is not held against the target."""

    SLOW = auto()
    """Over the time limit, on an input that the plain solver finds hard too, or by very little."""
    NOT_REPEATED = auto()
    OUT_OF_TIME = auto()
    """The search's time ran out during the run."""


class Outcome(NamedTuple):
    """How one run of a target went."""

    verdict: Verdict
    message: str
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0.0
    near_miss: bool = False
    sanitizer: SanitizerReport | None = None
    peak_mib: float = 0.0
    signal: int | None = None
    rewound: bool = False


class Tester(ABC):
    """Runs one target on answered inputs, and decides which failures are counterexamples."""

    launches = True
    """A run starts a process, so it pays to put many cases in one."""
    rewindable: Job | None = None
    """Its job, if it is native and uses plain streams, so that a rewound run's stdout is all that there is to judge."""

    def __init__(self, machine: Machine, rules: Rules, target: Program | Callable[[str], str], limit: float) -> None:
        self.machine, self.rules, self.code = machine, rules, target
        self.oracle = Oracle(machine, rules)
        self.time_limit = limit
        """This and all other seconds here are real ones, with the language's factor applied."""
        self.time_factor = limit / rules.limits.time_seconds

    @abstractmethod
    def run(self, given: Input, seconds: float, *, quick: bool = False) -> Outcome:
        """Runs the target once, under any time limit. A quick run may start warm: forked, or rewound."""

    @abstractmethod
    def is_conclusive(self, quick: Outcome) -> bool:
        """Returns whether a quick run's failure needs no ordinary run to confirm it."""

    def examine(self, given: Input, clock: Clock | None = None) -> Counterexample | Inconclusive | None:
        """Makes an ordinary run on a legal input; None if it passes. Only a likely hang may outlast `clock`."""
        clock = clock or Clock()
        seconds = min(self.time_limit, max(clock.left / OVERRUN, _SHORTEST_RUN_SECONDS))
        outcome = self.run(given, seconds)
        if outcome.verdict is not Verdict.TLE:
            return self.counterexample(given, outcome)
        patience = FAR_LONGER * self.oracle.plain_seconds(given, enough=seconds / FAR_LONGER)
        if seconds < self.time_limit:
            return self.examine(given) if patience <= seconds else Inconclusive.OUT_OF_TIME
        if outcome.near_miss:
            return Inconclusive.SLOW
        if patience > seconds:
            affordable = patience <= 2 * seconds or patience <= min(clock.left, 5 * seconds)
            if not affordable or self.run(given, patience).verdict is not Verdict.TLE:
                return Inconclusive.SLOW
        return self.counterexample(given, outcome)

    def counterexample(self, given: Input, outcome: Outcome) -> Counterexample | None:
        """Returns what a conclusive run shows, once the plain solver has confirmed the answer; None if it passed."""
        if outcome.verdict is Verdict.AC:
            return None
        if outcome.verdict is Verdict.JE:
            raise JudgeError(f"{outcome.message}\nThe input was:\n{excerpt(given.text)}")
        self.oracle.confirm(given)
        return Counterexample(
            input=given.text,
            expected=given.answer or "",
            actual=outcome.stdout.decode(errors="replace"),
            verdict=outcome.verdict,
            message=outcome.message,
            stderr=outcome.stderr.decode(errors="replace"),
            sanitizer=outcome.sanitizer,
            signal=outcome.signal,
            checker_args=given.checker_args,
            seconds=outcome.seconds,
            origin=given.origin,
            files=given.files,
            args=given.args,
            notes=(f"run it with the arguments {excerpt(shlex.join(given.args), 200)}",) if given.args else (),
        )


def input_of(found: Counterexample) -> Input:
    given = Input(found.input, found.origin, found.expected, trusted=True)
    return given._replace(checker_args=found.checker_args, files=found.files, args=found.args)


class _ProgramTester(Tester):
    def __init__(self, machine: Machine, rules: Rules, program: Program) -> None:
        built = machine.build(program)
        if built.executable is None:
            raise InputError(f"{program.entry} does not compile:\n{built.messages}")
        super().__init__(machine, rules, program, built.executable.limits(rules.limits).time_seconds)
        self._program, self._executable = program, built.executable
        self._forks = program.language == "python" and rules.mode.runs_alone
        is_plain = not (rules.function or rules.input_file or rules.output_file or rules.comparison.ignore_prompts)
        if is_plain and rules.mode.runs_alone and machine.runner.can_rewind and not (program.sanitize or program.data):
            job = built.executable.job(rules.limits, warm=True)
            self.rewindable = job if job.may_rewind else None

    def run(self, given: Input, seconds: float, *, quick: bool = False) -> Outcome:
        if quick and self.rewindable and not (given.files or given.args):
            return self._run_rewound(self.rewindable, given, seconds) or self.run(given, seconds)
        limits = self.rules.limits
        judged = judge(
            self.machine,
            self.rules,
            self._executable,
            as_bytes(given.text),
            as_bytes(given.answer or ""),
            limits=limits if seconds == self.time_limit else replace(limits, time_seconds=seconds / self.time_factor),
            checker_args=given.checker_args,
            files=given.files,
            args=given.args,
            warm=quick and self.rules.mode.runs_alone,
        )
        run, judgement = judged.run, judged.judgement
        report = _read_sanitizer_report(self._program, run.stderr) if self._program.sanitize else None
        verdict, message = (Verdict.RE, str(report)) if report else (judgement.verdict, judgement.message)
        facts = (run.charged_seconds, judged.near_miss, report, run.peak_mib, run.signal, run.rewound)
        return Outcome(verdict, message, run.stdout, run.stderr, *facts)

    def _run_rewound(self, job: Job, given: Input, seconds: float) -> Outcome | None:
        """Such a run has ended well, so only its output can fail it, and only where there is an answer."""
        text, judgement = as_bytes(given.text), ACCEPTED
        runs = self.machine.runner.rewound_runs(job, (text,))
        if not runs or (run := runs[0]).cpu_seconds > seconds:
            return None
        if given.answer is not None:
            judgement = check(self.machine, self.rules, text, as_bytes(given.answer), run.stdout, given.checker_args)
        return Outcome(judgement.verdict, judgement.message, run.stdout, run.stderr, run.cpu_seconds, rewound=True)

    def is_conclusive(self, quick: Outcome) -> bool:
        # Unless it was warm, that run was an ordinary one, and no load on the machine makes an answer wrong.
        return quick.verdict is Verdict.WA and not (self._forks or quick.rewound)


class _FunctionTester(Tester):
    """For `check_solver`, whose caller hands over a function to run in the caller's own process, without limits."""

    launches = False

    def __init__(self, machine: Machine, rules: Rules, function: Callable[[str], str]) -> None:
        super().__init__(machine, rules, function, rules.limits.time_seconds)
        self._function = function

    def run(self, given: Input, seconds: float, *, quick: bool = False) -> Outcome:
        try:
            actual = self._function(given.text)
        except (Exception, SystemExit) as error:
            trace = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
            return Outcome(Verdict.RE, f"raised {error!r}", stderr=as_bytes("".join(trace)))
        if not isinstance(actual, str):
            raise InputError(f"the solver must return its output as a str, not {type(actual).__name__}")
        text, answer, output = map(as_bytes, (given.text, given.answer or "", actual))
        judgement = check(self.machine, self.rules, text, answer, output, given.checker_args)
        return Outcome(judgement.verdict, judgement.message, output)

    def is_conclusive(self, quick: Outcome) -> bool:
        return True


def sanitized(programs: list[Program]) -> list[Program]:
    """Returns the programs, with those in C or C++ set to build with ASan and UBSan."""
    if not any(program.language in C_FAMILY for program in programs):
        given = " and ".join(dict.fromkeys(program.language for program in programs))
        raise InputError(f"--sanitize needs C or C++ source, not {given}")
    return [replace(program, sanitize=program.language in C_FAMILY) for program in programs]


def _read_sanitizer_report(program: Program, stderr: bytes) -> SanitizerReport | None:
    text = stderr.decode(errors="replace")
    if not (headline := _HEADLINE.search(text)):
        return None
    error = headline["undefined"] or f"AddressSanitizer: {headline['memory']}"
    files = {PurePosixPath(path).name: content for path, content in program.files}
    names = "|".join(map(re.escape, files))
    if not (frame := re.search(rf"(?:^|[ /])({names}):(\d+)", text[headline.start() :], re.M)):
        return SanitizerReport(error, "", "")
    number = int(frame[2])
    line = "".join(files[frame[1]].text().split("\n")[number - 1 : number])
    return SanitizerReport(error, f"{frame[1]}:{number}", line.strip())
