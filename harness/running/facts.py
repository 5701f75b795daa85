"""What a runner is asked to do, and the facts that it reports. No judgement is made here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

OVERRUN = 1.5
"""A run is stopped at this multiple of its time limit, so that a near miss can be told from a clear one.
The margin is wide because a busy sibling hyperthread can slow a run by more than a quarter."""

Breach = Literal["time", "memory", "output"]


@dataclass(frozen=True, slots=True)
class Limits:
    time_seconds: float
    """CPU time plus time asleep. Waiting for a busy core is not counted."""
    memory_mib: float
    """Peak resident memory. Address space that is never touched is free."""
    output_mib: float = 8
    """For stdout, and for each file written. Stderr has no limit, as its middle is dropped."""


@dataclass(frozen=True, slots=True)
class Command:
    argv: tuple[str, ...]
    """The first word is an absolute path."""
    environment: tuple[tuple[str, str], ...] = ()
    """The whole environment: nothing is inherited."""
    readable: tuple[Path, ...] = ()
    """Files and folders that it may read and execute, besides the system's shared libraries."""
    listable: tuple[Path, ...] = ()
    """Folders whose names it may list, as Python's importer does, without reading the files."""
    workspace: Path | None = None
    """For compilers only: the working folder, freely writable. It also allows child processes."""
    socket_pairs: bool = False
    """Allow a pair of sockets that reach only each other. Java's file channels do not start without one."""


@dataclass(frozen=True, slots=True)
class Job:
    command: Command
    limits: Limits
    stdin: bytes = b""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Put in the working folder for this run only, by relative path."""
    outputs: tuple[str, ...] = ()
    """Relative paths that the program may write, returned in `Run.outputs`."""
    warm: bool = False
    """The command is `python [OPTIONS] SCRIPT.py [ARGUMENTS]`, and may be forked from a started interpreter."""


@dataclass(frozen=True, slots=True)
class Run:
    exit_code: int | None
    """None when a signal ended the program."""
    signal: int | None
    cpu_seconds: float
    wall_seconds: float
    idle_seconds: float
    """The part of the wall time in which no thread was running or waiting for a core."""
    peak_mib: float
    stdout: bytes
    stderr: bytes
    """At most 64 KiB of it: the start and the end."""
    stopped_for: Breach | None = None
    """The limit for which the runner ended the program."""
    outputs: Mapping[str, bytes] = field(default_factory=dict)
    """Those of `Job.outputs` that are not empty."""
    refused_allocation: bool = False
    """It asked at once for more memory than the machine has. Only the sandbox can tell."""

    @property
    def charged_seconds(self) -> float:
        return self.cpu_seconds + self.idle_seconds


@dataclass(frozen=True, slots=True)
class Dialogue:
    """Two programs, each one's stdout wired to the other's stdin. Waiting for the other is not idle time."""

    submission: Run
    interactor: Run
    interactor_ended_first: bool


class Runner(Protocol):
    """Serves one thread. Raises JudgeError when a job cannot be started."""

    def run(self, job: Job) -> Run: ...

    def connect(self, submission: Job, interactor: Job) -> Dialogue: ...

    def close(self) -> None: ...
