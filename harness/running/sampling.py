"""What a process group is doing at this instant, for the portable runner: from /proc, or else from `ps`."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_PROC = Path("/proc")
HAS_PROC = (_PROC / "self" / "task").is_dir()


@dataclass(slots=True)
class Sample:
    """The use of CPU and memory by a process group, and whether it is running."""

    cpu_seconds: float = 0
    resident_bytes: int = 0
    threads: int = 0
    """Zero where the kernel does not say."""
    busy: bool = False
    """Some thread is running, or waiting for a core or the disk."""
    listening: bool = False
    """Some thread is blocked on a pipe."""
    active_seconds: float = 0
    """Spent by its threads on a core or waiting for one. Zero where the kernel does not say."""


def look(groups: list[int]) -> tuple[list[Sample], bool]:
    """A sample of each group, and whether all are idle."""
    start = time.monotonic()
    asleep = len(groups) == 1 and _sleeps_alone(groups[0])
    first = [sample_group(group) for group in groups]
    if asleep and first[0].threads == 1:
        return first, True
    if any(sample.busy for sample in first):
        return first, False
    # Threads that take turns can each be seen asleep, but a second look shows that they were active meanwhile.
    between = time.monotonic() - start
    second = [sample_group(group) for group in groups]
    active = sum(late.active_seconds - early.active_seconds for early, late in zip(first, second, strict=True))
    return second, not any(sample.busy for sample in second) and active < between / 4


def _sleeps_alone(pid: int) -> bool:
    """Asleep, with one thread and no children so far.

    A full sample takes so long that a program which naps on our core wakes meanwhile, and is seen waiting for it.
    """
    try:
        fields = _stat_fields(_PROC / str(pid))
    except OSError:
        return False
    return fields[17:18] == [b"1"] and (fields[0], fields[8]) == (b"S", b"0")


def sample_group(group: int) -> Sample:
    return sample_from_proc(group) if HAS_PROC else sample_from_ps(group)


def sample_from_proc(group: int) -> Sample:
    sample = Sample()
    for name in filter(str.isdigit, os.listdir(_PROC)):  # noqa: PTH208 (a Path for each process is slow)
        with suppress(OSError):  # Processes and threads end while they are looked at.
            if os.getpgid(int(name)) == group:
                _add_process(sample, _PROC / name)
    return sample


def _add_process(sample: Sample, process: Path) -> None:
    sample.cpu_seconds += sum(map(int, _stat_fields(process)[11:15])) / os.sysconf("SC_CLK_TCK")
    pages, states = 0, set()
    for thread in (process / "task").iterdir():
        with suppress(OSError):
            fields = _stat_fields(thread)
            sample.threads += 1
            states.add(fields[0])
            pages = max(pages, int(fields[21]))
            sample.listening |= b"pipe" in (thread / "wchan").read_bytes()
            sample.active_seconds += sum(map(int, (thread / "schedstat").read_bytes().split()[:2])) / 1e9
    sample.busy |= bool(states & {b"R", b"D"})
    sample.resident_bytes += pages * os.sysconf("SC_PAGE_SIZE")


def _stat_fields(task: Path) -> list[bytes]:
    """Returns the fields of a task's `stat` after its name, which may itself hold blanks and brackets."""
    return (task / "stat").read_bytes().rpartition(b")")[2].split()


def sample_from_ps(group: int) -> Sample:
    command = ["/bin/ps", "-A", "-o", "pgid=", "-o", "state=", "-o", "rss=", "-o", "time="]
    listing = subprocess.run(command, capture_output=True, text=True, env={}, start_new_session=True, check=False)
    sample = Sample()
    for row in map(str.split, listing.stdout.splitlines()):
        if len(row) == 4 and row[0] == str(group):
            _, state, kibibytes, clock = row
            sample.busy |= state[0] in "RDU"
            sample.resident_bytes += int(kibibytes) << 10
            sample.cpu_seconds += sum(float(part) * 60**place for place, part in enumerate(clock.split(":")[::-1]))
    return sample
