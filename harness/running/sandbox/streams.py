"""A program's stdin and stdout, as files in memory."""

import ctypes
import fcntl
import os

from harness.errors import JudgeError

# Conda's Python and others that are built for old systems lack `os.memfd_create` and these constants.
_memfd_create = ctypes.CDLL(None, use_errno=True).memfd_create
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _NO_SHRINKING, _NO_GROWING, _NO_MORE_WRITES = 1033, 2, 4, 16


def memory_file() -> int:
    descriptor: int = _memfd_create(b"stream", _CLOSE_ON_EXEC | _ALLOW_SEALING)
    if descriptor < 0:
        raise JudgeError(f"cannot make a file in memory: {os.strerror(ctypes.get_errno())}")
    return descriptor


def fill_and_seal(descriptor: int, content: bytes) -> None:
    """Afterwards it can only be read, as under `program < file`."""
    written = 0
    while written < len(content):
        written += os.pwrite(descriptor, content[written:], written)
    fcntl.fcntl(descriptor, _ADD_SEALS, _NO_SHRINKING | _NO_GROWING | _NO_MORE_WRITES)
