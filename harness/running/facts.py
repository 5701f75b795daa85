"""What a runner is asked to do, and the facts that it reports. No judgement is made here."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from harness.support.files import MIB

OVERRUN = 1.5
"""A run is stopped at this multiple of its time limit, so that a near miss can be told from a clear one.
The margin is wide because a busy sibling hyperthread can slow a run by more than a quarter."""

STDERR_HALF = 32 << 10
"""This much is kept of the start of stderr, and as much of its end."""
PHYSICAL_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
GRACE_SECONDS = 1
"""How long an interactor may take over what a crashed submission had said, before it is shown the end of input."""

Breach = Literal["time", "memory", "output"]


@dataclass(frozen=True, slots=True)
class Limits:
    """The time, memory and output that one run may use."""

    time_seconds: float
    """CPU time plus time asleep. Waiting for a busy core is not counted."""
    memory_mib: float
    """Peak resident memory. Address space that is never touched is free."""
    output_mib: float = 8
    """For stdout, and for each file written. Stderr has no limit, as its middle is dropped."""


@dataclass(frozen=True, slots=True)
class Command:
    """How to start a program, and what it may reach when confined."""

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
    """Allow a pair of sockets that reach only each other. Java's file channels and asyncio need one."""
    quick_start: tuple[str, ...] = ()
    """A word of `argv`, and then flags that in its place make a brief run cheaper. See `Runner.run`."""
    own_stack: bool = False
    """The program makes its own stack, so an inherited `ulimit -s` does not bind it."""
    script: bool = False
    """For a problem's own scripts only: it may start processes, and do as it likes in its working folder."""
    removes_files: bool = False
    """It may delete and rename the files in its working folder."""


@dataclass(frozen=True, slots=True)
class Job:
    """One run to be made: a command, its limits and its input."""

    command: Command
    limits: Limits
    stdin: bytes = b""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Put in the working folder for this run only, by relative path."""
    outputs: tuple[str, ...] = ()
    """Relative paths that the program may write, returned in `Run.outputs`. One that ends in / is a whole folder."""
    warm: bool = False
    """The command is `python [OPTIONS] SCRIPT.py [ARGUMENTS]`, and may be forked from a started interpreter."""
    patient: bool = False
    """For an interactor: it may spend its whole time limit on answering. See `patience_seconds`."""
    may_rewind: bool = False
    """For a search: if the program is a static executable, it may run in a process that is put back after each run."""


@dataclass(frozen=True, slots=True)
class Run:
    """The facts of a finished run: how it ended, what it used and what it wrote."""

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
    """The files among `Job.outputs` that are not empty, and every file directly in its folders."""
    refused_allocation: bool = False
    """It asked at once for more memory than the machine has. Only the sandbox can tell."""
    rewound: bool = False
    """It ran in a process that serves many runs, and `peak_mib` is the most of them all."""
    written_bytes: int = 0
    """Stdout unless it went to another program, all of stderr, and the files that it made or resized."""

    @property
    def charged_seconds(self) -> float:
        return self.cpu_seconds + self.idle_seconds


@dataclass(frozen=True, slots=True)
class Dialogue:
    """The runs of a submission and its interactor. Waiting for the other is not idle time."""

    submission: Run
    interactor: Run
    interactor_ended_first: bool
    """It ended before it could see the submission end, so it judged only what the submission said."""
    cut_off_after: int = 0
    """If the interactor answered for longer than `patience_seconds`, both were stopped, and this is how often the
    dialogue was seen to move. Exchanges that follow one another within a few milliseconds count as one."""


def stack_bytes(limits: Limits) -> int:
    """Returns the stack's size: the memory limit, but well below all RAM, since each thread reserves as much."""
    return min(max(int(limits.memory_mib), 8) * MIB, 4096 * MIB, PHYSICAL_MEMORY // MIB // 2 * MIB)


def output_bytes(limits: Limits) -> int:
    return int(limits.output_mib * MIB)


def backstop_seconds(limits: Limits) -> float:
    """The wall time at which even a program that is only starved of a core is stopped."""
    return 30 + 30 * limits.time_seconds


def patience_seconds(submission: Job, interactor: Job) -> float:
    """Returns the time that an interactor may spend on answering one submission, which its own limit caps."""
    most = interactor.limits.time_seconds
    return most if interactor.patient else min(4 + 3 * submission.limits.time_seconds, most)
