"""The portable runner, for machines that cannot isolate. It enforces the limits and confines nothing."""

import fcntl
import math
import os
import resource
import select
import signal
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import IO

from harness.errors import JudgeError
from harness.running.facts import (
    GRACE_SECONDS,
    OVERRUN,
    STDERR_HALF,
    Breach,
    Dialogue,
    Job,
    Run,
    backstop_seconds,
    output_bytes,
    patience_seconds,
    stack_bytes,
)
from harness.running.folder import WorkFolder, read_output, require_room
from harness.running.runner import Runner
from harness.running.sampling import HAS_PROC, Sample, look
from harness.support.files import MIB

_TICK_SECONDS = 0.01 if HAS_PROC else 0.05
_FULL_PIPE_BYTES = 16 << 10  # The least among systems.
# Remembers the last line of process groups that it was sent, and kills them when the harness is gone.
_WATCHDOG = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups'
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def _limiting_script(job: Job, is_interactor: bool) -> str:
    """Returns the shell script that sets a job's limits and starts it.

    `preexec_fn` is unsafe beside threads, and macOS refuses a stack over 64 MiB.
    """
    return (
        ("trap '' PIPE; " if is_interactor else "")
        + f'{{ ulimit -S -s {stack_bytes(job.limits) >> 10} || ulimit -S -s "$(ulimit -H -s)"; ulimit -c 0; '
        + f"ulimit -f {output_bytes(job.limits) // 512 + 1}; "
        + f"ulimit -t {math.ceil(job.limits.time_seconds * OVERRUN) + 2}; "
        + '} 2>/dev/null; unset PWD OLDPWD; exec "$@"'
    )


class Child:
    """A started program: enforces its limits from samples, and gives the facts when it has ended."""

    def __init__(self, job: Job, stdin: IO[bytes], stdout: IO[bytes], is_interactor: bool = False) -> None:
        program = job.command.argv[0]
        if not os.access(program, os.X_OK):
            raise JudgeError(f"cannot start {program}: it is missing or not executable")
        self._job, self._stdin, self._stdout = job, stdin, stdout
        self._piped, self._is_interactor = not stdout.seekable(), is_interactor
        self._folder = WorkFolder()
        try:
            self._folder.prepare(job)
            self._started = time.monotonic()
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _limiting_script(job, is_interactor), "sh", *job.command.argv],
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                cwd=job.command.workspace or self._folder.path,
                env=dict(job.command.environment),
                start_new_session=True,
            )
        except (OSError, JudgeError) as error:
            self._folder.close()
            raise JudgeError(f"cannot start {program}: {error}") from error
        assert self._process.stderr
        self.pid, self.stderr = self._process.pid, self._process.stderr
        os.set_blocking(self.stderr.fileno(), False)
        self.idle = self.activity = self.stopped = self.ended = self._sampled_cpu = 0.0
        self._messages = bytearray()
        self._sampled_peak = self._stderr_bytes = 0
        self._breach: Breach | None = None

    def read_stderr(self) -> int:
        """Reads what is waiting on stderr, and returns how many bytes that was."""
        if self.stderr.closed or (chunk := self.stderr.read(MIB)) is None:
            return 0
        self._messages += chunk
        self._stderr_bytes += len(chunk)
        del self._messages[STDERR_HALF:-STDERR_HALF]
        if not chunk:
            self.stderr.close()
        return len(chunk)

    def enforce(self, sample: Sample) -> None:
        limits = self._job.limits
        self._sampled_peak = max(self._sampled_peak, sample.resident_bytes)
        self._sampled_cpu = max(self._sampled_cpu, sample.cpu_seconds)
        self.activity = sample.active_seconds or sample.cpu_seconds  # Grows whenever the program wakes.
        wall = time.monotonic() - self._started
        charged = sample.cpu_seconds + min(self.idle, max(0, wall - sample.cpu_seconds))
        if sample.resident_bytes > limits.memory_mib * MIB:
            self.stop("memory")
        elif not self._piped and os.fstat(self._stdout.fileno()).st_size > output_bytes(limits):
            self.stop("output")
        elif charged > limits.time_seconds * OVERRUN or wall > backstop_seconds(limits):
            self.stop("time")

    @property
    def spent_seconds(self) -> float:
        """Its CPU time and its sleep, as last sampled."""
        return self._sampled_cpu + self.idle

    @property
    def hides_its_end(self) -> bool:
        """Whether our copy of its output pipe is still open, so that its partner cannot have read to the end."""
        return not self._stdout.closed

    def discard_input(self) -> bool:
        """Drops what is sent to a submission that has ended, as a failed write could crash a sound interactor."""
        os.set_blocking(self._stdin.fileno(), False)
        return bool(self._stdin.read(MIB))

    def release_pipes(self, keep_input: bool) -> None:
        """Closes our copies of its pipes, which keep each side from seeing the other end before the runner has."""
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
                self.stop(None)
                self.read_stderr()
                # After a crash, the interactor first judges what was said. It sees the end once it asks for more.
                if self._piped and (self._is_interactor or not status):
                    self._stdout.close()
        return bool(self.ended)

    def facts(self) -> Run:
        if not self._piped:
            require_room(self._stdout.fileno())
        stdout, flooded = (b"", False) if self._piped else read_output(self._stdout.fileno(), self._job.limits)
        outputs, flooded_files, file_bytes = self._folder.collect(self._job)
        code, wall = self._process.returncode, self.ended - self._started
        flooded |= flooded_files or code == -signal.SIGXFSZ
        cpu = max(self._usage.ru_utime + self._usage.ru_stime, self._sampled_cpu)
        return Run(
            exit_code=code if code >= 0 else None,
            signal=-code if code < 0 else None,
            cpu_seconds=cpu,
            wall_seconds=wall,
            idle_seconds=min(self.idle, max(0, wall - cpu)),
            peak_mib=self._peak_bytes() / MIB,
            stdout=stdout,
            stderr=bytes(self._messages),
            stopped_for="output" if flooded else self._breach,
            outputs=outputs,
            written_bytes=len(stdout) + self._stderr_bytes + file_bytes,
        )

    def close(self) -> None:
        if not self.ended:
            self.stop(None)
            self._process.wait()
        self.stderr.close()
        self._folder.close()

    def stop(self, breach: Breach | None) -> None:
        self._breach = self._breach or breach
        self.stopped = self.stopped or time.monotonic()
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group of zombies.
            os.killpg(self.pid, signal.SIGKILL)

    def _peak_bytes(self) -> int:
        """Returns its peak memory. Linux starts a child's at its parent's, so one no higher than ours says nothing."""
        reported = self._usage.ru_maxrss * _MAXRSS_UNIT
        ours = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT
        if sys.platform == "darwin" or reported > ours + MIB:
            return max(reported, self._sampled_peak)
        return self._sampled_peak or min(reported, self._usage.ru_minflt * resource.getpagesize())


class PortableRunner(Runner):
    """Runs programs under limits but without isolation, on any POSIX system."""

    def _run(self, job: Job) -> Run:
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, self._guarding() as stack:
            stdin.write(job.stdin)
            stdin.seek(0)
            child = stack.enter_context(closing(Child(job, stdin, stdout)))
            self._supervise([child])
            return child.facts()

    def _connect(self, submission: Job, interactor: Job) -> Dialogue:
        with self._guarding() as stack:
            (questions, ask), (replies, reply) = _pipe(stack), _pipe(stack)
            first = stack.enter_context(closing(Child(submission, replies, ask)))
            second = stack.enter_context(closing(Child(interactor, questions, reply, is_interactor=True)))
            watch = _DialogueWatch(first, second, (questions, replies), patience_seconds(submission, interactor))
            self._supervise([first, second], watch.follow)
            # One that was stopped counts as ended from then, even if the other is quicker to be gone.
            interactor_ended_first = first.hides_its_end or second.ended < (first.stopped or first.ended)
            return Dialogue(first.facts(), second.facts(), interactor_ended_first, watch.cut_off_after)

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

    def _guard(self, children: list[Child]) -> None:
        if self._watchdog.stdin and self._watchdog.stdin.closed:
            del self._watchdog
        assert self._watchdog.stdin
        with suppress(BrokenPipeError):
            self._watchdog.stdin.write(b" ".join(b"-%d" % child.pid for child in children) + b"\n")

    @contextmanager
    def _guarding(self) -> Iterator[ExitStack]:
        self._guard([])  # Starts the watchdog before there is anything to lose.
        try:
            with ExitStack() as stack:
                yield stack
        finally:
            self._guard([])

    def _supervise(self, children: list[Child], each_tick: Callable[[], None] = lambda: None) -> None:
        self._guard(children)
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
                each_tick()
                sampled = now


class _DialogueWatch:
    """Stops a submission that keeps its interactor answering for ever, as `follow_dialogue` does in the launcher."""

    def __init__(self, submission: Child, interactor: Child, pipes: tuple[IO[bytes], ...], patience: float) -> None:
        self._submission, self._interactor, self._pipes, self._patience = submission, interactor, pipes, patience
        self._position: object = None
        self._moved_at = 0.0
        self._moves = self.cut_off_after = 0

    def follow(self) -> None:
        submission, interactor = self._submission, self._interactor
        silence = interactor.spent_seconds - self._moved_at
        if submission.stopped or interactor.stopped:
            if not self._pipes[0].closed and _unread_bytes(self._pipes[0]):
                self._moved_at = interactor.spent_seconds
            elif submission.ended and not interactor.ended and silence > GRACE_SECONDS:
                submission.release_pipes(keep_input=True)
            return
        position = submission.activity, [_unread_bytes(pipe) for pipe in self._pipes if not pipe.closed]
        if position != self._position:
            self._position, self._moved_at = position, interactor.spent_seconds
            self._moves += 1
            self._patience -= min(silence, GRACE_SECONDS)
        if self._patience < 0:
            self.cut_off_after = self._moves
            submission.idle += interactor.spent_seconds
            submission.stop("time")
            interactor.stop("time")


def _unread_bytes(pipe: IO[bytes]) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


def _pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return stack.enter_context(os.fdopen(reading, "rb")), stack.enter_context(os.fdopen(writing, "wb"))


def _drain(children: list[Child], seconds: float) -> None:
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


def _inspect(children: list[Child], alive: list[Child], elapsed: float) -> None:
    samples, idle = look([child.pid for child in alive])
    if any(child.reap() for child in alive):
        return  # It looked idle, but releasing the pipes now could make the other seem to have ended first.
    # One that has filled its stderr looks asleep, but is waiting for us.
    if idle and all(child.read_stderr() < _FULL_PIPE_BYTES for child in alive):
        sleepers = [child for child, sample in zip(alive, samples, strict=True) if not sample.listening]
        for child in sleepers or alive[:1]:  # A deadlock is the submission's fault.
            child.idle += elapsed
        for child in () if sleepers else children:
            child.release_pipes(keep_input=child is children[0])
    for child, sample in zip(alive, samples, strict=True):
        child.enforce(sample)
