"""The one place where facts become a verdict."""

import re
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from harness.running.facts import OVERRUN, Limits, Run
from harness.support.text import printable


class Verdict(StrEnum):
    """The outcome of a case or of a whole submission."""

    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    INVALID = "INVALID"
    SKIPPED = "SKIPPED"


@dataclass(frozen=True, slots=True)
class NextPass:
    """A checker's request to run the submission again."""

    input: bytes
    files: Mapping[str, bytes]
    """What the checker wrote, which it finds again in that pass."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """A verdict, the share of the case's marks that goes with it, and why."""

    verdict: Verdict
    fraction: float = 0.0
    message: str = ""
    score: float | None = None
    """A checker's absolute score. Only the case's group can turn it into a fraction."""
    agreed: tuple[int, int] = field(default=(0, 0), compare=False, repr=False)
    """An offset in a long answer and one in the output, before which a comparison found every line right."""
    next_pass: NextPass | None = field(default=None, compare=False, repr=False)
    """With AC: the case is not over yet."""


ACCEPTED = Judgement(Verdict.AC, 1.0)

# What each runtime prints as it dies of a refused allocation, which peak memory alone does not show.
_OUT_OF_MEMORY = (
    b"java.lang.OutOfMemoryError",
    b"System.OutOfMemoryException",
    b"std::bad_alloc",
    b"\nMemoryError",
    b"JavaScript heap out of memory",
    b"runtime: out of memory",
    b"runtime: cannot allocate memory",
    b"Fatal JavaScript out of memory",
    b"Array buffer allocation failed",
    b"memory allocation of ",
)
# Python, Java and Rust report a thread's uncaught error, and may still exit with status 0. The group is the error.
_THREAD_CRASH = re.compile(
    rb"^(?:Exception (?:ignored )?in thread [^\n]*+|Task exception was never retrieved\nfuture: [^\n]*+)"
    rb"\nTraceback [^\n]*+\n(?: [^\n]*+\n)*+([^\n]*)"
    rb'|^Exception in thread "[^"\n]*+" ([^\n]*)'
    rb"|^thread '[^'\n]*+' (?:\(\d+\) )?(panicked at [^\n]*+(?:(?<=:)\n[^\n]*)?)",
    re.MULTILINE,
)


def decide(run: Run, limits: Limits, check: Callable[[], Judgement]) -> Judgement:
    """Returns the verdict of a run. `check` judges the output, and is called only if the run ended well."""
    if run.stopped_for == "memory" or run.peak_mib > limits.memory_mib:
        return Judgement(Verdict.MLE, message=f"used more than {limits.memory_mib:g} MiB")
    if run.stopped_for == "output":
        return Judgement(Verdict.OLE, message=f"wrote more than {limits.output_mib:g} MiB")
    if run.stopped_for == "time" or run.charged_seconds > limits.time_seconds:
        waiting = ", mostly asleep or waiting" if run.idle_seconds > run.cpu_seconds else ""
        return Judgement(Verdict.TLE, message=f"took more than {limits.time_seconds:g} s{waiting}")
    if run.exit_code == 0:
        judgement = check()
        # A thread's crash explains a wrong output, but does not spoil a right one.
        is_wrong = judgement.verdict is Verdict.WA and not judgement.fraction
        if not (crash := is_wrong and _THREAD_CRASH.search(run.stderr)):
            return judgement
        error = b"".join(crash.groups(b""))[:200].decode(errors="replace")
        ending = f"a thread crashed: {printable(' '.join(error.split()))}"
    else:
        ending = describe_ending(run)
    if run.refused_allocation or any(sign in run.stderr for sign in _OUT_OF_MEMORY):
        return Judgement(Verdict.MLE, message=f"ran out of memory under a limit of {limits.memory_mib:g} MiB")
    return Judgement(Verdict.RE, message=ending)


def is_near_miss(run: Run, limits: Limits) -> bool:
    """Whether a run was over the time limit by so little that a quiet machine might have passed it."""
    over = run.stopped_for == "time" or run.charged_seconds > limits.time_seconds
    return over and run.charged_seconds < limits.time_seconds * OVERRUN


def describe_ending(run: Run) -> str:
    if run.signal is None:
        return f"exited with status {run.exit_code}"
    return f"killed by signal {run.signal} ({signal.strsignal(run.signal)})"
