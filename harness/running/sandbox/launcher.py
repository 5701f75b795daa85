"""The harness's end of a launcher process. The messages are declared in c/launcher.h.

A warm launcher is a Python interpreter that serves one script, and forks a copy of itself for each run.
"""

import fcntl
import os
import secrets
import signal
import socket
import struct
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from harness.errors import JudgeError
from harness.running.facts import OVERRUN, STDERR_HALF, Job, Limits, backstop_seconds, output_bytes, stack_bytes
from harness.running.folder import DISK_FACTOR
from harness.running.runner import LauncherLost
from harness.running.sandbox import bpf, calls, landlock, toolkit
from harness.running.sandbox.calls import Kind
from harness.support.files import MIB

MAX_THREADS = 256
MAX_OPEN_FILES = dict.fromkeys(Kind, 64) | {Kind.COMPILER: 1024}

_POLICY = struct.Struct("=5qQ3q")
_IDS = struct.Struct("=2q")
_JOB = struct.Struct("=9q")
_REPORT = struct.Struct("=11q")
_MAX_WORDS = 128 << 10
_MICRO = 1_000_000
_SERVER = Path(__file__).with_name("warm_server.py")


class Profile(NamedTuple):
    """What the programs of one launcher have in common."""

    kind: Kind
    landlock_version: int
    """Zero where each run has a user of its own instead."""
    socket_pairs: bool = False


class Report(NamedTuple):
    """The launcher's account of one run."""

    error: int
    status: int
    cpu_microseconds: int
    wall_microseconds: int
    idle_microseconds: int
    peak_bytes: int
    breach: int
    refused_allocation: int
    ended_first: int
    cut_off_after: int
    stderr_bytes: int
    stderr: bytes


class Launcher:
    """A running launcher: the process that starts confined programs and watches them."""

    def __init__(self, profile: Profile, start: Callable[[int], subprocess.Popen[bytes]]) -> None:
        """`start` is given the descriptor to serve on, and must start the process in a new session."""
        policy = _policy(profile)
        self._owner = os.getpid()
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        try:
            # Above the standard streams, one of which may be closed here but is replaced in the launcher.
            with theirs, socket.socket(fileno=fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 3)) as moved:
                self._process = start(moved.fileno())
        except OSError as error:
            self._channel.close()
            raise JudgeError(f"cannot start the sandbox's launcher: {error}") from error
        try:
            self._channel.settimeout(120)
            with suppress(OSError):
                self._channel.send(policy)
            if refusal := self.receive().error:
                raise JudgeError(f"the kernel refused to confine the launcher: {os.strerror(refusal)}")
            self._channel.settimeout(None)
        except BaseException:
            self.close()
            raise

    def send(self, job: bytes, ids: tuple[int, int], stdin: int, stdout: int, folder: int, ruleset: int) -> None:
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("4i", stdin, stdout, folder, ruleset))
        try:
            self._channel.sendmsg((_IDS.pack(*ids), job), (rights,), socket.MSG_NOSIGNAL)
        except OSError as error:
            raise LauncherLost(f"the sandbox's launcher is gone: {error.strerror}") from error

    def receive(self) -> Report:
        try:
            message = self._channel.recv(_REPORT.size + 2 * STDERR_HALF)
        except OSError:
            message = b""
        if not message:
            raise LauncherLost("the sandbox's launcher died; this machine may be out of memory or processes")
        return Report._make((*_REPORT.unpack_from(message), message[_REPORT.size :]))

    def close(self) -> None:
        self._channel.close()
        if self._owner == os.getpid() and self._process.returncode is None:
            # Everything that it started is in its group, whose number is not reused until the wait.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def start_plain(channel: int) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        [toolkit.launcher_program(), str(channel)],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        pass_fds=[channel],
        cwd="/",
        env={},
        start_new_session=True,
    )


@lru_cache(maxsize=32)
def encode_job(
    argv: tuple[str, ...], environment: tuple[tuple[str, str], ...], limits: Limits, patience: float
) -> bytes:
    words = [*argv, *(f"{name}={value}" for name, value in environment)]
    text = os.fsencode("".join(f"{word}\0" for word in words))
    if len(text) > _MAX_WORDS or text.count(0) != len(words):
        raise JudgeError(f"cannot start {argv[0]}: its arguments exceed 128 KiB or hold a zero byte")
    numbers = (
        patience * _MICRO,
        limits.time_seconds * OVERRUN * _MICRO,
        backstop_seconds(limits) * _MICRO,
        limits.memory_mib * MIB,
        output_bytes(limits),
        output_bytes(limits) * DISK_FACTOR,
        stack_bytes(limits),
        len(argv),
        len(environment),
    )
    return _JOB.pack(*(int(min(number, 1 << 62)) for number in numbers)) + text


def _policy(profile: Profile) -> bytes:
    kind, landlock_version, socket_pairs = profile
    numbers, machine, password = toolkit.call_numbers(), os.uname().machine, secrets.randbits(64)
    shared = bpf.assemble(
        calls.shared_rules(kind, password, socket_pairs, not landlock_version), calls.UNLISTED, numbers, machine
    )
    own_rules = list(calls.own_rules(kind, landlock_version >= landlock.SIGNAL_SCOPE_VERSION))
    own = bpf.assemble(own_rules, bpf.ALLOW, numbers, machine) if own_rules else b""
    submission = bpf.assemble(calls.submission_rules(password), bpf.ALLOW, numbers, machine) * (kind is Kind.SCRIPT)
    lengths = (len(code) // bpf.INSTRUCTION.size for code in (shared, own, submission))
    numbers_sent = (kind, not landlock_version, os.getpid(), MAX_THREADS, MAX_OPEN_FILES[kind], password, *lengths)
    return _POLICY.pack(*numbers_sent) + shared + own + submission


def script_position(argv: tuple[str, ...]) -> int:
    """Returns the index of the Python script among the arguments, or zero."""
    return next((place for place in range(1, len(argv)) if argv[place].endswith(".py")), 0)


def encode_warm_job(job: Job) -> bytes:
    """Returns the message for a warm launcher: no environment, and the script and its arguments as one word."""
    argv = job.command.argv
    return encode_job((os.fsencode("\0".join(argv[script_position(argv) :])).hex(),), (), job.limits, 0)


def start_interpreter(job: Job, folder: Path, landlock_version: int) -> Launcher | None:
    """Returns a warm launcher, or None if this Python cannot be one, as without ctypes. Runs then start afresh."""
    argv = job.command.argv
    script = script_position(argv)
    try:
        library = toolkit.launcher_library()
    except JudgeError:
        return None  # The C compiler has gone since the launcher was built.
    # The interpreter runs none of the script. It watches its copies through /proc, which they give up.
    extra = [(path, landlock.READ) for path in (library, _SERVER, Path("/proc"))]
    ruleset = landlock.make_ruleset([*landlock.grants_for(job.command, folder), *extra], landlock_version)

    def start(channel: int) -> subprocess.Popen[bytes]:
        prefix = (toolkit.launcher_program(), str(ruleset), str(stack_bytes(job.limits)))
        # Python fits its streams to what they are at start-up, so they are of the kinds that a run will have.
        with tempfile.TemporaryFile(dir=folder.parent) as empty:
            process = subprocess.Popen(
                [*prefix, *argv[:script], _SERVER, library, str(channel), argv[script]],
                stdin=empty,
                stdout=empty,
                stderr=subprocess.PIPE,
                pass_fds=[channel, ruleset],
                cwd=folder,
                env=dict(job.command.environment),
                start_new_session=True,
            )
        assert process.stderr
        process.stderr.close()
        return process

    try:
        return Launcher(Profile(Kind.WARM, landlock_version, job.command.socket_pairs), start)
    except JudgeError:
        return None
    finally:
        os.close(ruleset)
