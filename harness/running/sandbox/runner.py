"""The confining runner. What a program needs is made once and remembered, so that a run is one message each way."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.running.facts import Breach, Command, Dialogue, Job, Run, patience_seconds, stack_bytes
from harness.running.folder import WorkFolder, read_output
from harness.running.runner import Runner
from harness.running.sandbox import landlock, warm
from harness.running.sandbox.calls import Kind
from harness.running.sandbox.grants import grants_for
from harness.running.sandbox.launcher import Launcher, Profile, Report, encode_job, start_plain
from harness.running.sandbox.streams import fill_and_seal, memory_file
from harness.support.files import MIB

_BREACHES: tuple[Breach | None, ...] = (None, "time", "memory", "output")
_REMEMBERED_CELLS = 12


@dataclass(slots=True)
class _Cell:
    """Where one program runs, whatever its arguments and input."""

    folder: WorkFolder
    ruleset: int
    interpreter: Launcher | None = None

    def close(self) -> None:
        os.close(self.ruleset)
        if self.interpreter:
            self.interpreter.close()


class SandboxRunner(Runner):
    """Runs programs isolated by Landlock and seccomp, through launcher processes that it keeps."""

    def __init__(self, landlock_version: int | None = None) -> None:
        """An older `landlock_version` than the kernel's gives the guards of an older kernel."""
        self._landlock_version = landlock_version or landlock.version()
        self._owner = os.getpid()
        self._launchers: dict[tuple[Kind, bool], Launcher] = {}
        self._folders: dict[bool, WorkFolder] = {}
        self._cells: dict[tuple[object, ...], _Cell] = {}
        self._last: tuple[tuple[object, ...], _Cell] | None = None

    def _run(self, job: Job) -> Run:
        stdin, stdout = memory_file(), memory_file()
        try:
            fill_and_seal(stdin, job.stdin)
            cell = self._cell(job, may_warm=True)
            launcher = cell.interpreter or self._launcher(job)
            _send(launcher, job, cell, stdin, stdout)
            return _facts(job, cell, launcher.receive(), stdout)
        except BaseException:
            self.close()  # The program may still be running, and its report would be taken for the next one's.
            raise
        finally:
            os.close(stdin)
            os.close(stdout)

    def _connect(self, submission: Job, interactor: Job) -> Dialogue:
        try:
            cells = self._cell(submission), self._cell(interactor, is_interactor=True)
            launcher = self._launcher(submission, interactor)
            with _pipe() as (questions, ask), _pipe() as (replies, reply):
                _send(
                    launcher, submission, cells[0], replies, ask, patience_seconds(submission.limits, interactor.limits)
                )
                _send(launcher, interactor, cells[1], questions, reply)
            first, second = launcher.receive(), launcher.receive()
            runs = _facts(submission, cells[0], first, None), _facts(interactor, cells[1], second, None)
            return Dialogue(*runs, interactor_ended_first=bool(second.ended_first), endless=bool(first.endless))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._last = None
        for held in (self._launchers, self._cells, self._folders):
            while held:
                held.popitem()[1].close()

    def _launcher(self, job: Job, partner: Job | None = None) -> Launcher:
        kind = Kind.COMPILER if job.command.workspace else Kind.PROGRAM
        pairs = job.command.socket_pairs or bool(partner and partner.command.socket_pairs)
        if (kind, pairs) not in self._launchers:
            self._launchers[kind, pairs] = Launcher(Profile(kind, self._landlock_version, pairs), start_plain)
        return self._launchers[kind, pairs]

    def _cell(self, job: Job, is_interactor: bool = False, may_warm: bool = False) -> _Cell:
        if self._owner != os.getpid():  # Inherited through a fork: the parent still uses all of it.
            self.close()
            self._owner = os.getpid()
        command = job.command
        script = warm.script_position(command.argv) if job.warm and may_warm else 0
        start_up = script and (command.environment, stack_bytes(job.limits))
        places = (command.readable, command.listable, command.workspace, _inodes(command))
        key = (command.argv[: script + 1], start_up, places, is_interactor)
        if self._last and self._last[0] == key:  # Spares hashing every path.
            return self._last[1]
        cell = self._cells.pop(key, None)
        if not cell:
            cell = self._make_cell(job, is_interactor)
            if script:
                cell.interpreter = warm.start_interpreter(job, cell.folder.path, self._landlock_version)
        self._cells[key] = cell  # Last in order, as the most recently used.
        self._last = key, cell
        return cell

    def _make_cell(self, job: Job, is_interactor: bool) -> _Cell:
        if len(self._cells) >= _REMEMBERED_CELLS:
            self._cells.pop(next(iter(self._cells))).close()
        if is_interactor not in self._folders:
            self._folders[is_interactor] = WorkFolder()
        folder = self._folders[is_interactor]
        return _Cell(folder, landlock.make_ruleset(grants_for(job.command, folder.path), self._landlock_version))


def _inodes(command: Command) -> tuple[int, ...]:
    """A ruleset names inodes, so it is stale once a build or a workspace has been made anew at the same path."""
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


def _send(launcher: Launcher, job: Job, cell: _Cell, stdin: int, stdout: int, patience: float = 0) -> None:
    command = job.command
    if cell.interpreter:
        message = warm.encode_warm_job(job)
    else:
        message = encode_job(command.argv, command.environment, job.limits, patience)
    cell.folder.prepare(job)
    folder = os.open(command.workspace, os.O_PATH) if command.workspace else cell.folder.descriptor
    try:
        launcher.send(message, stdin, stdout, folder, cell.ruleset)
    finally:
        if command.workspace:
            os.close(folder)


def _facts(job: Job, cell: _Cell, report: Report, stdout: int | None) -> Run:
    if report.error:
        raise JudgeError(f"cannot start {job.command.argv[0]}: {os.strerror(report.error)}")
    output, flooded = (b"", False) if stdout is None else read_output(stdout, job.limits)
    outputs, flooded_files = cell.folder.collect(job)
    code = os.waitstatus_to_exitcode(report.status)
    return Run(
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
    )
