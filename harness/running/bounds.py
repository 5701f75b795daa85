"""What both runners derive from a job's limits."""

import os
import resource
from collections.abc import Iterator

from harness.running.facts import Limits
from harness.support.files import MIB

STDERR_HALF = 32 << 10
"""This much is kept of the start of stderr, and as much of its end."""
PHYSICAL_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
_USUAL_STACK_BYTES = 256 * MIB
_INHERITED = (
    ("-v", resource.RLIMIT_AS, "address space"),
    ("-d", resource.RLIMIT_DATA, "data size"),
    ("-f", resource.RLIMIT_FSIZE, "file size"),
    ("-t", resource.RLIMIT_CPU, "CPU time"),
)


def stack_bytes(limits: Limits) -> int:
    """Recursion may use the whole memory limit. Each thread reserves as much, which fails if it nears all RAM."""
    return min(max(int(limits.memory_mib), 8) * MIB, 4096 * MIB, PHYSICAL_MEMORY // MIB // 2 * MIB)


def output_bytes(limits: Limits) -> int:
    return int(limits.output_mib * MIB)


def backstop_seconds(limits: Limits) -> float:
    """The wall time at which even a program that is only starved of a core is stopped."""
    return 30 + 30 * limits.time_seconds


def inherited_limit_warnings() -> Iterator[str]:
    """Limits on this process that every program inherits, and that could fail a correct one."""
    stack = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if stack != resource.RLIM_INFINITY and stack < _USUAL_STACK_BYTES:
        yield f"`ulimit -H -s` holds the stack to {stack / MIB:.0f} MiB, so a correct program may crash in recursion"
    for option, kind, what in _INHERITED:
        if resource.getrlimit(kind)[0] != resource.RLIM_INFINITY:
            yield f"`ulimit {option}` limits {what}, so a correct program may fail within the problem's limits"


def read_output(descriptor: int, limits: Limits) -> tuple[bytes, bool]:
    """A file's content and whether it broke the limit. Of a flood, only the start is worth its memory."""
    size = os.lseek(descriptor, 0, os.SEEK_END)
    flooded = size > output_bytes(limits)
    return os.pread(descriptor, min(size, STDERR_HALF) if flooded else size, 0), flooded
