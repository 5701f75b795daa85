"""Running a static executable many times in one confined process, which rewinder.c puts back after each run.

A launch costs ten times what a small run does. A rewound run counts only if it ends well and early, and some are
compared with an ordinary launch. Whatever else happens, the caller launches the program as usual.
"""

import os
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Job, Limits, Run, output_bytes
from harness.running.sandbox import toolkit
from harness.running.sandbox.server import Server
from harness.support.clock import Clock

_HEAD, _LENGTH, _RECORD = struct.Struct("=2Q"), struct.Struct("=Q"), struct.Struct("=3Q")
_MOST_RUNS = 64
_MOST_REQUEST_BYTES = 64 << 10
_MOST_REPLY_BYTES = 2 << 20
_PATIENCE_SECONDS = 5
"""By the clock. The rewinder itself gives up on a run after 10 ms of CPU time."""
_LIFE_SECONDS, _MOST_AGE_SECONDS = 3, 60
"""A rewinder's time limit, for all its runs together. It is replaced once it has used that, or at this age."""
_FIRST_LAUNCHES = 8
"""Starting the rewinder costs about as much as this many launches."""
_FIRST_CHECKS, _RUNS_A_CHECK = 2, 200
_MOST_LOSSES = 3
_LONGEST_PAUSE = 1024


class Rewinder:
    """The rewound runs of one program under one memory limit."""

    def __init__(self, start: Callable[[Job, float], Server], launch: Callable[[Job], Run]) -> None:
        self._start, self._launch = start, launch
        self._server: Server | None = None
        self._age, self._busy_seconds = Clock(), 0.0
        self._is_usable = True
        self._pause, self._next_pause = _FIRST_LAUNCHES, 0
        """How many jobs to leave to ordinary launches, now and after the next run that is declined."""
        self._runs = self._losses = 0
        self._latest: tuple[Job, bytes, Run] | None = None

    def runs(self, job: Job, inputs: Sequence[bytes]) -> list[Run]:
        """Runs the job on the first few inputs, which may be none. Each run exited with 0, well within its limits."""
        self._latest = None
        if not self._is_usable or job.files or job.outputs:
            return []
        if self._pause:
            self._pause -= 1
            return []
        request, count = _request(job, inputs)
        runs = self._ask(job, request) if count else []
        if not runs:
            if count:
                self._pause, self._next_pause = self._next_pause, min(2 * self._next_pause + 1, _LONGEST_PAUSE)
            return []
        before, self._runs, self._next_pause = self._runs, self._runs + len(runs), self._next_pause // 2
        for number, stdin, run in zip(range(before, self._runs), inputs, runs, strict=False):
            if (number < _FIRST_CHECKS or number % _RUNS_A_CHECK == 0) and not self._agrees(job, stdin, run):
                return []
        self._latest = job, inputs[len(runs) - 1], runs[-1]
        return runs

    def recheck(self) -> bool:
        """Launches the latest run again if it was rewound, and returns whether the result is the same."""
        latest, self._latest = self._latest, None
        return not latest or self._agrees(*latest)

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _agrees(self, job: Job, stdin: bytes, rewound: Run) -> bool:
        """Compares a run with an ordinary launch. After one difference, nothing more is rewound."""
        run = self._launch(replace(job, stdin=stdin))
        if run.exit_code != 0 or run.stdout != rewound.stdout or run.stopped_for:
            self._is_usable = False
            self.close()
        return self._is_usable

    def _ask(self, job: Job, request: bytes) -> list[Run]:
        if self._busy_seconds > _LIFE_SECONDS or self._age.expired:
            self.close()
        try:
            if not self._server:
                self._server = self._start(_serving(job), _LIFE_SECONDS)
                self._age, self._busy_seconds = Clock(_MOST_AGE_SECONDS), 0
            stopwatch = Clock()
            reply = self._server.ask(request, _PATIENCE_SECONDS, _MOST_REPLY_BYTES, _is_whole)
            self._busy_seconds += stopwatch.elapsed
        except (JudgeError, OSError):
            reply = None
        # The peak is that of all its runs, so a high one would hide the next.
        if reply and (peak_mib := _HEAD.unpack_from(reply)[1] / 1024) <= job.limits.memory_mib / 2:
            return list(_runs_in(reply, peak_mib, job.limits))
        self.close()
        self._losses += 1
        self._is_usable = self._runs > 0 and self._losses < _MOST_LOSSES
        return []


def _request(job: Job, inputs: Sequence[bytes]) -> tuple[bytes, int]:
    """Returns the request for as many of the inputs as fit, and their number."""
    words = b"".join(os.fsencode(word) + b"\0" for word in job.command.argv[1:])
    parts, length = [], _HEAD.size + len(words)
    for stdin in inputs[:_MOST_RUNS]:
        if length + _LENGTH.size + len(stdin) > _MOST_REQUEST_BYTES:
            break
        parts.append(_LENGTH.pack(len(stdin)) + stdin)
        length += len(parts[-1])
    return _HEAD.pack(length, len(words)) + words + b"".join(parts), len(parts)


def _runs_in(reply: bytes, peak_mib: float, limits: Limits) -> Iterator[Run]:
    end, most_output = _HEAD.size, output_bytes(limits)
    while (start := end + _RECORD.size) <= len(reply):
        nanoseconds, output_length, errors_length = _RECORD.unpack_from(reply, end)
        seconds, middle = nanoseconds / 1e9, start + output_length
        if seconds > limits.time_seconds / 2 or output_length > most_output:
            return
        end = middle + errors_length
        yield Run(0, None, seconds, seconds, 0, peak_mib, reply[start:middle], reply[middle:end], rewound=True)


def _serving(job: Job) -> Job:
    """Returns the job that starts the rewinder on this job's program."""
    command = job.command
    argv = (str(toolkit.rewinder_program()), *command.argv)
    return replace(job, command=replace(command, argv=argv, readable=(*command.readable, Path(command.argv[0]))))


def _is_whole(reply: bytearray) -> bool:
    return len(reply) >= _HEAD.size and len(reply) >= _HEAD.unpack_from(reply)[0]
