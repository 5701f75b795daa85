"""Watching unconfined programs until they end, and ending them with the harness."""

import fcntl
import os
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import IO

from harness.running.facts import GRACE_SECONDS, Dialogue, Job, Run, patience_seconds
from harness.running.portable.child import Child
from harness.running.portable.sampling import HAS_PROC, look
from harness.running.runner import Runner

_TICK_SECONDS = 0.01 if HAS_PROC else 0.05
_FULL_PIPE_BYTES = 16 << 10  # The least among systems.
# Remembers the last line of process groups that it was sent, and kills them when the harness is gone.
_WATCHDOG = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups'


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
            watch = _DialogueWatch(
                first, second, (questions, replies), patience_seconds(submission.limits, interactor.limits)
            )
            self._supervise([first, second], watch.follow)
            # One that was stopped counts as ended from then, even if the other is quicker to be gone.
            interactor_ended_first = first.hides_its_end or second.ended < (first.stopped or first.ended)
            return Dialogue(first.facts(), second.facts(), interactor_ended_first, watch.endless)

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
        self.endless = False

    def follow(self) -> None:
        submission, interactor = self._submission, self._interactor
        silence = interactor.spent_seconds - self._moved_at
        if submission.stopped or interactor.stopped:
            if submission.ended and not interactor.ended and silence > GRACE_SECONDS:
                submission.release_pipes(keep_input=True)
            return
        position = submission.activity, [_unread_bytes(pipe) for pipe in self._pipes if not pipe.closed]
        if position != self._position:
            self._position, self._moved_at = position, interactor.spent_seconds
            self._patience -= min(silence, GRACE_SECONDS)
        if self._patience < 0:
            self.endless = True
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
