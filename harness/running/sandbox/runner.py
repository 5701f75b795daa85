"""The sandbox's runner. What a program needs is made once and kept, so that a run is one message each way."""

import ctypes
import fcntl
import os
import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial

from harness.errors import JudgeError
from harness.running.facts import Breach, Command, Dialogue, Job, Run, output_bytes, patience_seconds, stack_bytes
from harness.running.folder import WorkFolder, read_output
from harness.running.runner import Runner
from harness.running.sandbox import landlock
from harness.running.sandbox.calls import Kind
from harness.running.sandbox.launcher import (
    Launcher,
    Profile,
    Report,
    encode_job,
    encode_warm_job,
    script_position,
    start_interpreter,
    start_plain,
)
from harness.running.sandbox.rewinding import Rewinder
from harness.running.sandbox.server import Server, is_line
from harness.support.files import MIB

_BREACHES: tuple[Breach | None, ...] = (None, "time", "memory", "output")
_KEPT_BOXES = 12
_KEPT_SERVERS = 16
_KEPT_REWINDERS = 8
_MOST_SERVER_FAILURES = 2
_SERVER_LIFE_SECONDS = 86_400
# Conda's Python and others that are built for old systems lack `os.memfd_create` and these constants.
_memfd_create = ctypes.CDLL(None, use_errno=True).memfd_create
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _NO_SHRINKING, _NO_GROWING, _NO_WRITING, _NO_MORE_WRITES = 1033, 2, 4, 8, 16


class Box:
    """What is kept between the runs of one program: its folder, its Landlock ruleset and any warm interpreter."""

    def __init__(self, folder: WorkFolder, ruleset: int, command: Command) -> None:
        self.folder, self.ruleset = folder, ruleset
        self.granted = (command.readable, command.listable)
        self.interpreter: Launcher | None = None
        self.ids = (0, 0)
        """The user and group of the current run, where each run has its own."""

    def enter(self, job: Job, streams: tuple[int, int]) -> Job:
        """Prepares a run, and returns the job as the launcher is to start it."""
        self.folder.prepare(job)
        return job

    def leave(self, job: Job, run: Run) -> Run:
        """Undoes `enter`, once the run's files have been collected."""
        return run

    def close(self) -> None:
        os.close(self.ruleset)
        if self.interpreter:
            self.interpreter.close()


class SandboxRunner(Runner):
    """Runs programs isolated by Landlock and seccomp, through launcher processes that it keeps."""

    def __init__(self, landlock_version: int | None = None) -> None:
        """An older `landlock_version` than the kernel's gives the guards of an older kernel."""
        self._landlock_version = landlock.version() if landlock_version is None else landlock_version
        self._owner = os.getpid()
        self._launchers: dict[tuple[Kind, bool], Launcher] = {}
        self._folders: dict[bool, WorkFolder] = {}
        self._boxes: dict[tuple[object, ...], Box] = {}
        self._servers: dict[tuple[object, ...], Server] = {}
        self._server_failures: Counter[tuple[object, ...]] = Counter()
        self._rewinders: dict[tuple[object, ...], Rewinder] = {}
        self.can_rewind = bool(self._landlock_version) and os.uname().machine == "x86_64"

    def rewound_runs(self, job: Job, inputs: Sequence[bytes]) -> list[Run]:
        if not (job.may_rewind and self.can_rewind):
            return []
        command = job.command
        self._leave_parent()
        key = (command.argv[0], len(command.argv), command.environment, job.limits.memory_mib)
        rewinder = self._rewinders.pop(key, None)
        if not rewinder:
            if len(self._rewinders) >= _KEPT_REWINDERS:
                self._rewinders.pop(next(iter(self._rewinders))).close()
            rewinder = Rewinder(partial(self._start_server, kind=Kind.REWINDER), self._launch)
        self._rewinders[key] = rewinder  # Last in order, as the most recently used.
        try:
            return rewinder.runs(job, inputs)
        except BaseException:
            self.close()  # A late reply would be taken for the next one.
            raise

    def recheck(self) -> bool:
        self._leave_parent()
        differing = [rewinder for rewinder in list(self._rewinders.values()) if not rewinder.recheck()]
        return not differing

    def _run(self, job: Job) -> Run:
        stdin, stdout = _memory_file(), _memory_file()
        try:
            _fill_and_seal(stdin, job.stdin)
            box = self._box(job, may_warm=True)
            launcher = box.interpreter or self._launcher(job)
            job = _send(launcher, job, box, stdin, stdout)
            return _facts(job, box, launcher.receive(), stdout)
        except BaseException:
            self.close()  # The program may still be running, and its report would be taken for the next one's.
            raise
        finally:
            os.close(stdin)
            os.close(stdout)

    def _connect(self, submission: Job, interactor: Job) -> Dialogue:
        try:
            boxes = self._box(submission), self._box(interactor, is_interactor=True)
            launcher = self._launcher(submission, interactor)
            with _pipe() as (questions, ask), _pipe() as (replies, reply):
                patience = patience_seconds(submission, interactor)
                submission = _send(launcher, submission, boxes[0], replies, ask, patience)
                interactor = _send(launcher, interactor, boxes[1], questions, reply)
            first, second = launcher.receive(), launcher.receive()
            runs = _facts(submission, boxes[0], first, None), _facts(interactor, boxes[1], second, None)
            return Dialogue(*runs, interactor_ended_first=bool(second.ended_first), cut_off_after=first.cut_off_after)
        except BaseException:
            self.close()
            raise

    def ask(self, job: Job, line: bytes) -> bytes | None:
        self._leave_parent()
        key, reply = (job.command.argv, job.limits), None
        if self._server_failures[key] >= _MOST_SERVER_FAILURES:
            return None
        server = self._servers.pop(key, None)
        try:
            if len(self._servers) >= _KEPT_SERVERS:
                self._servers.pop(next(iter(self._servers))).close()
            with suppress(JudgeError, OSError):
                # Each request is timed here. The launcher would count the waits between them too.
                server = server or self._start_server(job, _SERVER_LIFE_SECONDS)
                reply = server.ask(line, job.limits.time_seconds, output_bytes(job.limits), is_line)
        finally:
            if server and reply:
                self._servers[key] = server  # Last in order, as the most recently used.
            else:
                self._server_failures[key] += 1
                if server:
                    server.close()
        return reply

    def _start_server(self, job: Job, seconds: float, kind: Kind = Kind.PROGRAM) -> Server:
        job = replace(job, limits=replace(job.limits, time_seconds=seconds))
        with ExitStack() as on_failure, _pipe() as (their_input, requests), _pipe() as (replies, their_output):
            folder = WorkFolder()
            on_failure.callback(folder.close)
            launcher = Launcher(Profile(kind, self._landlock_version, job.command.socket_pairs), start_plain)
            on_failure.callback(launcher.close)
            box = self._new_box(job, folder)
            try:
                _send(launcher, job, box, their_input, their_output)
            finally:
                box.close()
            on_failure.pop_all()
            return Server(launcher, folder, os.dup(requests), os.dup(replies))

    def _leave_parent(self) -> None:
        if self._owner != os.getpid():  # Inherited through a fork: the parent still uses all of it.
            self.close()
            self._owner = os.getpid()

    def close(self) -> None:
        for held in (self._rewinders, self._servers, self._launchers, self._boxes, self._folders):
            while held:
                held.popitem()[1].close()

    def _launcher(self, job: Job, partner: Job | None = None) -> Launcher:
        removes = job.command.removes_files or (partner and partner.command.removes_files)
        kind = Kind.COMPILER if job.command.workspace else Kind.REMOVER if removes else Kind.PROGRAM
        kind = Kind.SCRIPT if (partner or job).command.script else kind
        pairs = job.command.socket_pairs or bool(partner and partner.command.socket_pairs)
        if (kind, pairs) not in self._launchers:
            self._launchers[kind, pairs] = Launcher(Profile(kind, self._landlock_version, pairs), start_plain)
        return self._launchers[kind, pairs]

    def _box(self, job: Job, is_interactor: bool = False, may_warm: bool = False) -> Box:
        self._leave_parent()
        command = job.command
        script = script_position(command.argv) if job.warm and may_warm and self._landlock_version else 0
        start_up = script and (command.environment, stack_bytes(job.limits))
        key = (
            command.argv[: script + 1],
            start_up,
            command.workspace,
            command.removes_files,
            _inodes(command),
            is_interactor,
        )
        box = self._boxes.pop(key, None)
        # The granted paths are many, so they are compared and not hashed.
        if not box or box.granted != (command.readable, command.listable):
            if box:
                box.close()
            box = self._make_box(job, is_interactor)
            if script:
                box.interpreter = start_interpreter(job, box.folder.path, self._landlock_version)
        self._boxes[key] = box  # Last in order, as the most recently used.
        return box

    def _make_box(self, job: Job, is_interactor: bool) -> Box:
        if len(self._boxes) >= _KEPT_BOXES:
            self._boxes.pop(next(iter(self._boxes))).close()
        if is_interactor not in self._folders:
            self._folders[is_interactor] = self._new_folder()
        folder = self._folders[is_interactor]
        return self._new_box(job, folder)

    def _new_folder(self) -> WorkFolder:
        return WorkFolder()

    def _new_box(self, job: Job, folder: WorkFolder) -> Box:
        ruleset = landlock.make_ruleset(landlock.grants_for(job.command, folder.path), self._landlock_version)
        return Box(folder, ruleset, job.command)


def _inodes(command: Command) -> tuple[int, ...]:
    """Returns the inodes that a ruleset is bound to. It is stale once a folder is made anew at the same path."""
    places: tuple[str | os.PathLike[str] | None, ...] = (command.argv[0], *command.readable[:1], command.workspace)
    try:
        return tuple(os.stat(place).st_ino for place in places if place)  # noqa: PTH116 (a Path is slow to make)
    except OSError:
        return ()


@contextmanager
def _pipe() -> Iterator[tuple[int, int]]:
    reading, writing = os.pipe()
    try:
        yield reading, writing
    finally:
        os.close(reading)
        os.close(writing)


def _send(launcher: Launcher, job: Job, box: Box, stdin: int, stdout: int, patience: float = 0) -> Job:
    """Starts a run, and returns the job as it was started."""
    job = box.enter(job, (stdin, stdout))
    command = job.command
    if box.interpreter:
        message = encode_warm_job(job)
    else:
        message = encode_job(command.argv, command.environment, job.limits, patience)
    folder = os.open(command.workspace, os.O_PATH) if command.workspace else box.folder.descriptor
    try:
        launcher.send(message, box.ids, stdin, stdout, folder, box.ruleset)
    finally:
        if command.workspace:
            os.close(folder)
    return job


def _facts(job: Job, box: Box, report: Report, stdout: int | None) -> Run:
    if report.error:
        raise JudgeError(f"cannot start {job.command.argv[0]}: {os.strerror(report.error)}")
    output, flooded = (b"", False) if stdout is None else read_output(stdout, job.limits)
    outputs, flooded_files, file_bytes = box.folder.collect(job)
    code = os.waitstatus_to_exitcode(report.status)
    run = Run(
        exit_code=code if code >= 0 else None,
        signal=-code if code < 0 else None,
        cpu_seconds=report.cpu_microseconds / 1e6,
        wall_seconds=report.wall_microseconds / 1e6,
        idle_seconds=report.idle_microseconds / 1e6,
        peak_mib=report.peak_bytes / MIB,
        stdout=output,
        stderr=report.stderr,
        stopped_for="output" if flooded or flooded_files or code == -signal.SIGXFSZ else _BREACHES[report.breach],
        outputs=outputs,
        refused_allocation=bool(report.refused_allocation),
        written_bytes=len(output) + report.stderr_bytes + file_bytes,
    )
    return box.leave(job, run)


def _memory_file() -> int:
    descriptor: int = _memfd_create(b"stream", _CLOSE_ON_EXEC | _ALLOW_SEALING)
    if descriptor < 0:
        raise JudgeError(f"cannot make a file in memory: {os.strerror(ctypes.get_errno())}")
    return descriptor


def _fill_and_seal(descriptor: int, content: bytes) -> None:
    """Writes the input, and makes the file read-only, as under `program < file`."""
    written = 0
    while written < len(content):
        written += os.pwrite(descriptor, content[written:], written)
    try:
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINKING | _NO_GROWING | _NO_MORE_WRITES)
    except OSError:
        # Before Linux 5.1 there is only the older seal. It allows a shared mapping only of a file opened for reading.
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINKING | _NO_GROWING | _NO_WRITING)
        for_reading = os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
        os.dup2(for_reading, descriptor, inheritable=False)
        os.close(for_reading)
