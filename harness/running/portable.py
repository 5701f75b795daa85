"""The runner for machines that cannot isolate: it enforces the limits and confines nothing."""

import math
import os
import resource
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from typing import IO

from harness.errors import JudgeError
from harness.running.bounds import STDERR_HALF, backstop_seconds, output_bytes, read_output, stack_bytes
from harness.running.facts import OVERRUN, Breach, Dialogue, Job, Run
from harness.running.folder import WorkFolder
from harness.running.sampling import HAS_PROC, Sample, sample_group
from harness.support.files import MIB

_TICK_SECONDS = 0.01 if HAS_PROC else 0.05
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
# Remembers the last line of process groups that it was sent, and kills them when the harness is gone.
_WATCHDOG = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups'


class PortableRunner:
    def run(self, job: Job) -> Run:
        with ExitStack() as stack:
            stdin, stdout = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
            stdin.write(job.stdin)
            stdin.seek(0)
            child = stack.enter_context(closing(_Child(job, stdin, stdout)))
            self._supervise([child])
            return child.facts()

    def connect(self, submission: Job, interactor: Job) -> Dialogue:
        with ExitStack() as stack:
            (questions, ask), (replies, reply) = _pipe(stack), _pipe(stack)
            first = stack.enter_context(closing(_Child(submission, replies, ask)))
            second = stack.enter_context(closing(_Child(interactor, questions, reply, ignore_broken_pipe=True)))
            self._supervise([first, second])
            return Dialogue(first.facts(), second.facts(), interactor_ended_first=second.ended < first.ended)

    def close(self) -> None:
        if watchdog := self.__dict__.pop("_watchdog", None):
            watchdog.communicate()  # Called from a signal handler, this also ends a run in progress.

    @cached_property
    def _watchdog(self) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG], 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
        )
        assert watchdog.stdin
        # A forked worker's copy of the pipe would hide this process's death.
        os.register_at_fork(after_in_child=watchdog.stdin.close)
        return watchdog

    def _guard(self, children: list["_Child"]) -> None:
        if self._watchdog.stdin and self._watchdog.stdin.closed:
            del self._watchdog
        assert self._watchdog.stdin
        with suppress(BrokenPipeError):
            self._watchdog.stdin.write(b" ".join(b"-%d" % child.pid for child in children) + b"\n")

    def _supervise(self, children: list["_Child"]) -> None:
        self._guard(children)
        try:
            sampled, pause = time.monotonic(), 0.00005
            while alive := [child for child in children if not child.reap()]:
                wait = max(0, sampled + _TICK_SECONDS - time.monotonic())
                if any(child.stderr.closed for child in alive):  # It is probably ending, so look again soon.
                    wait, pause = min(wait, pause), min(pause * 2, _TICK_SECONDS)
                if children[0].ended and children[0].discard_input():
                    wait = 0
                _drain(alive, wait)
                if (now := time.monotonic()) >= sampled + _TICK_SECONDS:
                    _inspect(children, alive, now - sampled)
                    sampled = now
        finally:
            self._guard([])


def _pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return stack.enter_context(os.fdopen(reading, "rb")), stack.enter_context(os.fdopen(writing, "wb"))


def _drain(children: list["_Child"], seconds: float) -> None:
    poll = select.poll()
    for child in children:
        if not child.stderr.closed:
            poll.register(child.stderr, select.POLLIN)
    if seconds < 0.001:  # Too short for poll().
        time.sleep(seconds)
    else:
        poll.poll(seconds * 1000)
    for child in children:
        child.read_stderr()


def _inspect(children: list["_Child"], alive: list["_Child"], elapsed: float) -> None:
    samples = [sample_group(child.pid) for child in alive]
    if any(child.reap() for child in alive):
        return  # It looked idle, but releasing the pipes now could make the other seem to have ended first.
    if not any(sample.busy for sample in samples):
        sleepers = [child for child, sample in zip(alive, samples, strict=True) if not sample.listening]
        for child in sleepers or alive[:1]:  # A deadlock is the submission's fault.
            child.idle += elapsed
        for child in children:
            child.release_pipes(keep_input=child is children[0])
    for child, sample in zip(alive, samples, strict=True):
        child.enforce(sample)


def _limiting_script(job: Job, ignore_broken_pipe: bool) -> str:
    """A shell sets the limits, as `preexec_fn` is unsafe beside threads. macOS refuses a stack over 64 MiB."""
    return (
        ("trap '' PIPE; " if ignore_broken_pipe else "")
        + f'{{ ulimit -S -s {stack_bytes(job.limits) >> 10} || ulimit -S -s "$(ulimit -H -s)"; ulimit -c 0; '
        + f"ulimit -f {output_bytes(job.limits) // 512 + 1}; "
        + f"ulimit -t {math.ceil(job.limits.time_seconds * OVERRUN) + 2}; "
        + '} 2>/dev/null; unset PWD OLDPWD; exec "$@"'
    )


class _Child:
    def __init__(self, job: Job, stdin: IO[bytes], stdout: IO[bytes], ignore_broken_pipe: bool = False) -> None:
        program = job.command.argv[0]
        if not os.access(program, os.X_OK):
            raise JudgeError(f"cannot start {program}: it is missing or not executable")
        self._job, self._stdin, self._stdout = job, stdin, stdout
        self._piped = not stdout.seekable()
        self._folder = WorkFolder()
        self._folder.prepare(job)
        self._started = time.monotonic()
        try:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _limiting_script(job, ignore_broken_pipe), "sh", *job.command.argv],
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                cwd=job.command.workspace or self._folder.path,
                env=dict(job.command.environment),
                start_new_session=True,
            )
        except OSError as error:
            self._folder.close()
            raise JudgeError(f"cannot start {program}: {error.strerror}") from error
        assert self._process.stderr
        self.pid, self.stderr = self._process.pid, self._process.stderr
        os.set_blocking(self.stderr.fileno(), False)
        self.idle = self.ended = 0.0
        self._messages = bytearray()
        self._sampled_peak = 0
        self._breach: Breach | None = None

    def read_stderr(self) -> None:
        if not self.stderr.closed and (chunk := self.stderr.read(MIB)) is not None:
            self._messages += chunk
            del self._messages[STDERR_HALF:-STDERR_HALF]
            if not chunk:
                self.stderr.close()

    def enforce(self, sample: Sample) -> None:
        limits = self._job.limits
        self._sampled_peak = max(self._sampled_peak, sample.resident_bytes)
        if sample.resident_bytes > limits.memory_mib * MIB:
            self._stop("memory")
        elif not self._piped and os.fstat(self._stdout.fileno()).st_size > output_bytes(limits):
            self._stop("output")
        elif sample.cpu_seconds + self.idle > limits.time_seconds * OVERRUN or self._overdue():
            self._stop("time")

    def discard_input(self) -> bool:
        """What is said to a submission that has ended is dropped, as a failed write could crash a sound interactor."""
        os.set_blocking(self._stdin.fileno(), False)
        return bool(self._stdin.read(MIB))

    def release_pipes(self, keep_input: bool) -> None:
        """Held so far, so that neither side sees the other end before the runner has."""
        if self._piped:
            self._stdout.close()
            if not keep_input:
                self._stdin.close()

    def reap(self) -> bool:
        if not self.ended:
            pid, status, self._usage = os.wait4(self.pid, os.WNOHANG)
            if pid:
                self.ended = time.monotonic()
                self._process.returncode = os.waitstatus_to_exitcode(status)
                self._stop(None)
                self.read_stderr()
                if self._piped:
                    self._stdout.close()
        return bool(self.ended)

    def facts(self) -> Run:
        stdout, flooded = (b"", False) if self._piped else read_output(self._stdout.fileno(), self._job.limits)
        outputs, flooded_files = self._folder.collect(self._job)
        code, wall = self._process.returncode, self.ended - self._started
        flooded |= flooded_files or code == -signal.SIGXFSZ
        return Run(
            exit_code=code if code >= 0 else None,
            signal=-code if code < 0 else None,
            cpu_seconds=self._usage.ru_utime + self._usage.ru_stime,
            wall_seconds=wall,
            idle_seconds=min(self.idle, wall),
            peak_mib=self._peak_bytes() / MIB,
            stdout=stdout,
            stderr=bytes(self._messages),
            stopped_for="output" if flooded else self._breach,
            outputs=outputs,
        )

    def close(self) -> None:
        if not self.ended:
            self._stop(None)
            self._process.wait()
        self.stderr.close()
        self._folder.close()

    def _overdue(self) -> bool:
        return time.monotonic() - self._started > backstop_seconds(self._job.limits)

    def _stop(self, breach: Breach | None) -> None:
        self._breach = self._breach or breach
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group of zombies.
            os.killpg(self.pid, signal.SIGKILL)

    def _peak_bytes(self) -> int:
        """Linux starts a child's peak at its parent's, so a figure no higher than ours says nothing."""
        reported = self._usage.ru_maxrss * _MAXRSS_UNIT
        ours = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT
        if sys.platform == "darwin" or reported > ours + MIB:
            return max(reported, self._sampled_peak)
        return self._sampled_peak or min(reported, self._usage.ru_minflt * resource.getpagesize())
