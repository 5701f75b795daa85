"""Running a static executable many times in one confined process, which rewinder.c puts back after each run.

A launch costs ten times what a small run does. A rewound run counts only if it ends well and early, and some are
compared with an ordinary launch. Whatever else happens, the caller launches the program as usual.
"""

import os
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Job, Run, output_bytes
from harness.running.sandbox import toolkit
from harness.running.sandbox.server import Server

_REQUEST = struct.Struct("=2q")
_REPLY = struct.Struct("=5q")
_MOST_REQUEST_BYTES = 64 << 10
_MOST_REPLY_BYTES = 1 << 20
_PATIENCE_SECONDS = 2
"""By the clock. The rewinder itself gives up after 10 ms of CPU time."""
_FIRST_LAUNCHES = 8
"""Starting the rewinder costs about as much as this many launches."""
_FIRST_CHECKS, _RUNS_A_CHECK = 2, 200
_MOST_LOSSES = 3
_LONGEST_PAUSE = 1024


class Rewinder:
    """The rewound runs of one program under one memory limit."""

    def __init__(self, start: Callable[[Job], Server], launch: Callable[[Job], Run]) -> None:
        self._start, self._launch = start, launch
        self._server: Server | None = None
        self._is_usable = os.uname().machine == "x86_64"
        self._pause, self._next_pause = _FIRST_LAUNCHES, 0
        """How many jobs to leave to ordinary launches, now and after the next run that is declined."""
        self._runs = self._losses = 0
        self._latest: tuple[Job, Run] | None = None

    def run(self, job: Job) -> Run | None:
        """Returns a run that exited with 0 well within its limits, or None if the job must be launched."""
        self._latest = None
        if not self._is_usable or job.files or job.outputs:
            return None
        if self._pause:
            self._pause -= 1
            return None
        words = b"".join(os.fsencode(word) + b"\0" for word in job.command.argv[1:])
        if len(words) + len(job.stdin) > _MOST_REQUEST_BYTES:
            return None
        if not (run := self._ask(job, _REQUEST.pack(len(words), len(job.stdin)) + words + job.stdin)):
            self._pause, self._next_pause = self._next_pause, min(2 * self._next_pause + 1, _LONGEST_PAUSE)
            return None
        self._latest, self._next_pause = (job, run), self._next_pause // 2
        self._runs += 1
        is_due = self._runs <= _FIRST_CHECKS or self._runs % _RUNS_A_CHECK == 0
        return None if is_due and not self.recheck() else run

    def recheck(self) -> bool:
        """Launches the latest job if it was rewound. If the result differs, returns False and rewinds no more."""
        if not self._latest:
            return True
        (job, rewound), self._latest = self._latest, None
        run = self._launch(job)
        if run.exit_code == 0 and run.stdout == rewound.stdout and not run.stopped_for:
            return True
        self._is_usable = False
        self.close()
        return False

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _ask(self, job: Job, request: bytes) -> Run | None:
        try:
            self._server = self._server or self._start(_serving(job))
            reply = self._server.ask(request, _PATIENCE_SECONDS, _MOST_REPLY_BYTES, _is_whole)
        except (JudgeError, OSError):
            reply = None
        if reply is None:
            return self._lose()
        _, passed, nanoseconds, peak_kib, output_length = _REPLY.unpack_from(reply)
        seconds, peak_mib, limits = nanoseconds / 1e9, peak_kib / 1024, job.limits
        if peak_mib > limits.memory_mib / 2:  # The peak is that of all its runs, so it would hide the next one's.
            return self._lose()
        if not passed or seconds > limits.time_seconds / 2 or output_length > output_bytes(limits):
            return None
        end = _REPLY.size + output_length
        return Run(0, None, seconds, seconds, 0, peak_mib, reply[_REPLY.size : end], reply[end:], rewound=True)

    def _lose(self) -> Run | None:
        self.close()
        self._losses += 1
        self._is_usable = self._runs > 0 and self._losses < _MOST_LOSSES
        return None


def _serving(job: Job) -> Job:
    """Returns the job that starts the rewinder on this job's program."""
    command = job.command
    argv = (str(toolkit.rewinder_program()), *command.argv)
    return replace(job, command=replace(command, argv=argv, readable=(*command.readable, Path(command.argv[0]))))


def _is_whole(reply: bytearray) -> bool:
    return len(reply) >= _REPLY.size and len(reply) >= _REPLY.unpack_from(reply)[0]
