"""What a process group is doing at this instant, for the portable runner: from /proc, or else from `ps`."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_PROC = Path("/proc")
HAS_PROC = (_PROC / "self" / "task").is_dir()


@dataclass(slots=True)
class Sample:
    cpu_seconds: float = 0
    resident_bytes: int = 0
    busy: bool = False
    """Some thread is running, or waiting for a core or the disk."""
    listening: bool = False
    """Some thread is blocked on a pipe."""
    switches: int = 0
    """Grows whenever a thread goes to sleep. Without /proc it stays at zero."""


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
        with suppress(OSError, IndexError):
            fields = _stat_fields(thread)
            states.add(fields[0])
            pages = max(pages, int(fields[21]))
            sample.switches += int((thread / "status").read_bytes().split(b"\nvoluntary_ctxt_switches:")[1].split()[0])
            sample.listening |= b"pipe" in (thread / "wchan").read_bytes()
    sample.busy |= bool(states & {b"R", b"D"})
    sample.resident_bytes += pages * os.sysconf("SC_PAGE_SIZE")


def _stat_fields(task: Path) -> list[bytes]:
    """Those after the name, which may hold blanks and brackets."""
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
