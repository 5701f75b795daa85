"""One unconfined program under limits, from its start to the facts of its run."""

import math
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import IO

from harness.errors import JudgeError
from harness.running.facts import OVERRUN, STDERR_HALF, Breach, Job, Run, backstop_seconds, output_bytes, stack_bytes
from harness.running.folder import WorkFolder, read_output, require_room
from harness.running.portable.sampling import Sample
from harness.support.files import MIB

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def _limiting_script(job: Job, is_interactor: bool) -> str:
    """A shell sets the limits, as `preexec_fn` is unsafe beside threads. macOS refuses a stack over 64 MiB."""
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
        self._sampled_peak = 0
        self._breach: Breach | None = None

    def read_stderr(self) -> int:
        """How many bytes were waiting."""
        if self.stderr.closed or (chunk := self.stderr.read(MIB)) is None:
            return 0
        self._messages += chunk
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
        outputs, flooded_files = self._folder.collect(self._job)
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
        """Linux starts a child's peak at its parent's, so a figure no higher than ours says nothing."""
        reported = self._usage.ru_maxrss * _MAXRSS_UNIT
        ours = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT
        if sys.platform == "darwin" or reported > ours + MIB:
            return max(reported, self._sampled_peak)
        return self._sampled_peak or min(reported, self._usage.ru_minflt * resource.getpagesize())
