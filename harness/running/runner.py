"""The base of both runners, which keeps the machine's trouble out of the facts that they report.

A run that was killed from outside is repeated. One that failed for a limit inherited from the shell, such as
`ulimit -s`, is a JudgeError. So neither becomes a verdict, and neither is cached.
"""

import re
import resource
import signal
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import OVERRUN, Dialogue, Job, Run, output_bytes, stack_bytes
from harness.support.files import MIB

OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_ATTEMPTS = 3
_QUICK_SECONDS = 0.3
_QUICK_INPUT_BYTES = 32 << 10
_QUICK_PENALTY = 3
"""A wasted quick start costs about as much as this many save."""
# The option of `ulimit`, the resource, what it limits, and the value from which it can harm no run.
_INHERITED = (
    ("-s", resource.RLIMIT_STACK, "the stack", 4096 * MIB),
    ("-v", resource.RLIMIT_AS, "address space", sys.maxsize),
    ("-d", resource.RLIMIT_DATA, "data size", sys.maxsize),
    ("-f", resource.RLIMIT_FSIZE, "file size", sys.maxsize),
    ("-t", resource.RLIMIT_CPU, "CPU time", sys.maxsize),
    ("-n", resource.RLIMIT_NOFILE, "open files", 256),
    ("-u", resource.RLIMIT_NPROC, "processes and threads", 1024),
)
_USUAL_STACK_BYTES = 256 * MIB
# What runtimes and compilers print when they are refused each resource.
_NO_STACK = re.compile(rb"overflowed its stack|Sanitizer: stack-overflow|internal compiler error: Segmentation")
_NO_THREAD = re.compile(rb"(?i)(?:start|create|spawn) (?:new |native |OS )*thread|temporarily unavailable")
_NO_MEMORY = re.compile(
    rb"(?i)out ?of ?memory|MemoryError|bad_alloc|memory exhausted|memory allocation|allocation failed|process OOM"
    rb"|(?:not|failed to|unable to) (?:allocate|reserve|map)|insufficient memory|" + _NO_THREAD.pattern[4:]
)
_NO_FILE_SIZE = re.compile(rb"(?i)file too large|file size limit exceeded")


class LauncherLost(JudgeError):
    """The process that watches a run has died, so the run has no result."""


class Runner(ABC):
    """Runs programs under limits, for one thread. Raises JudgeError when the machine is at fault."""

    can_rewind = False

    def run(self, job: Job) -> Run:
        """Runs a job. A quick start is tried first where there is one, and counts only if it ends well and early."""
        if job.command.quick_start and (run := self._run_quickly(job)):
            return run
        if job.may_rewind and (runs := self.rewound_runs(job, (job.stdin,))):
            return runs[0]
        return self._launch(job)

    def rewound_runs(self, job: Job, inputs: Sequence[bytes]) -> list[Run]:
        """Runs a job on each of the first few inputs without a launch, for as long as it ends well and early.

        This is only a short cut. `run` must find out about the first input that gets no run.
        """
        return []

    def recheck(self) -> bool:
        """Repeats each program's latest run by an ordinary launch, if it was rewound. Returns whether all agree.

        A program that disagrees is launched from then on.
        """
        return True

    def _launch(self, job: Job) -> Run:
        return _undisturbed((job,), lambda: (self._run(job),))[0]

    @cached_property
    def _quick_credit(self) -> Counter[tuple[Path, ...]]:
        """By program: the quick starts that counted, less `_QUICK_PENALTY` for each that was wasted."""
        return Counter()

    def _run_quickly(self, job: Job) -> Run | None:
        command, limits, program = job.command, job.limits, job.command.readable[:1]
        is_small = len(job.stdin) + sum(map(len, job.files.values())) <= _QUICK_INPUT_BYTES
        if not is_small or limits.time_seconds < 3 * _QUICK_SECONDS or self._quick_credit[program] < -_QUICK_PENALTY:
            return None
        at = command.argv.index(command.quick_start[0])
        argv = (*command.argv[:at], *command.quick_start[1:], *command.argv[at + 1 :])
        brief = replace(limits, time_seconds=_QUICK_SECONDS / OVERRUN, memory_mib=limits.memory_mib / 2)
        with suppress(JudgeError, OSError):
            run = self._run(replace(job, command=replace(command, argv=argv), limits=brief))
            if run.exit_code == 0 and not run.stopped_for and run.peak_mib <= brief.memory_mib:
                self._quick_credit[program] += 1
                return run
        self._quick_credit[program] -= _QUICK_PENALTY
        return None

    def connect(self, submission: Job, interactor: Job) -> Dialogue:
        """Runs both, each one's stdout wired to the other's stdin."""
        dialogues = []

        def attempt() -> tuple[Run, Run]:
            dialogues.append(dialogue := self._connect(submission, interactor))
            return dialogue.submission, dialogue.interactor

        _undisturbed((submission, interactor), attempt)
        return dialogues[-1]

    def ask(self, job: Job, line: bytes) -> bytes | None:
        """Sends a line to a run of `job` that is kept alive, and returns the line that it answers within its limits.

        This is only a short cut. None means that it failed, for whatever reason, and that `run` must find out.
        """
        return None

    @abstractmethod
    def close(self) -> None:
        """Frees what the runner holds. It may be used again afterwards."""

    @abstractmethod
    def _run(self, job: Job) -> Run: ...

    @abstractmethod
    def _connect(self, submission: Job, interactor: Job) -> Dialogue: ...


def inherited_limits() -> dict[str, int]:
    """This process's limits that programs inherit and that could fail a correct one, by their option of `ulimit`."""
    found = {}
    for option, kind, _, harmless in _INHERITED:
        soft, hard = resource.getrlimit(kind)
        value = hard if option == "-s" else soft  # The runners raise the stack's soft limit.
        if value != resource.RLIM_INFINITY and value < harmless:
            found[option] = value
    return found


def inherited_limit_warnings() -> Iterator[str]:
    limits = inherited_limits()
    if (stack := limits.pop("-s", _USUAL_STACK_BYTES)) < _USUAL_STACK_BYTES:
        yield f"`ulimit -H -s` holds the stack to {stack / MIB:.0f} MiB, so a correct program may crash in recursion"
    for option, _, what, _ in _INHERITED:
        if option in limits:
            yield f"`ulimit {option}` limits {what}, so a correct program may fail within the problem's limits"


def _undisturbed(jobs: tuple[Job, ...], attempt: Callable[[], tuple[Run, ...]]) -> tuple[Run, ...]:
    """The runs of the first attempt that nothing outside has ended. An ending that repeats is the program's own."""
    oom_kills = None
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            runs = attempt()
        except LauncherLost:
            if attempts_left:
                continue
            raise
        except OSError as error:
            raise JudgeError(f"this machine cannot run {jobs[0].command.argv[0]}: {error}") from error
        if runs[0].exit_code == runs[-1].exit_code == 0:  # The usual case, kept quick.
            return runs
        failed = [(job, run) for job, run in zip(jobs, runs, strict=True) if run.exit_code != 0]
        for job, run in failed:
            _refuse_inherited_limit(job, run)
        if not any(_may_be_disturbed(job, run) for job, run in failed):
            return runs
        if attempts_left:
            oom_kills = _oom_kills()
    if any(run.signal == signal.SIGKILL for run in runs) and oom_kills not in (None, _oom_kills()):
        raise JudgeError("this machine ran out of memory and killed the program; free some, or try a lower -j")
    return runs


def _may_be_disturbed(job: Job, run: Run) -> bool:
    if run.stopped_for or run.peak_mib > job.limits.memory_mib:
        return False
    # The JVM and shells catch a signal, and exit with 128 more than its number.
    return (run.signal or (run.exit_code or 0) - 128) in OUTSIDE_SIGNALS or bool(_NO_THREAD.search(run.stderr))


def _oom_kills() -> int | None:
    """How many processes Linux has killed for lack of memory, also in a container."""
    with suppress(OSError):
        if count := re.search(r"(?m)^oom_kill (\d+)", Path("/proc/vmstat").read_text()):
            return int(count[1])
    return None


def _refuse_inherited_limit(job: Job, run: Run) -> None:
    limits = inherited_limits()
    for option, _, what, _ in _INHERITED:
        if option in limits and _failed_for(option, limits[option], job, run):
            raise JudgeError(
                f"the program failed while `ulimit {option}` limits {what} to less than the problem allows;"
                " run the harness from a shell without that limit"
            )


def _failed_for(option: str, limit: int, job: Job, run: Run) -> bool:
    """Whether a failed run bears the marks of this inherited limit."""
    allowed, said, segfault = job.limits, run.stderr, run.signal == signal.SIGSEGV
    if run.stopped_for in ("time", "memory") or run.peak_mib > allowed.memory_mib:
        return False
    match option:
        case "-s":
            # On macOS the limit is the system's own, and no shell is without it.
            held = limit < stack_bytes(allowed) and not job.command.own_stack and sys.platform != "darwin"
            return held and run.peak_mib * MIB > 0.9 * limit and (segfault or bool(_NO_STACK.search(said)))
        case "-v" | "-d":
            tight = limit < 2 * allowed.memory_mib * MIB + stack_bytes(allowed)
            return (segfault and tight) or bool(_NO_MEMORY.search(said + run.stdout[:1000]))
        case "-f":
            return limit <= output_bytes(allowed) and (run.signal == signal.SIGXFSZ or bool(_NO_FILE_SIZE.search(said)))
        case "-t":
            killed = run.signal in (signal.SIGXCPU, signal.SIGKILL) and run.cpu_seconds > 0.9 * limit
            return (killed and run.charged_seconds <= allowed.time_seconds) or b"CPU time limit exceeded" in said
        case "-n":
            return limit < 64 and b"Too many open files" in said
    return bool(_NO_THREAD.search(said))
