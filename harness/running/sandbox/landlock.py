"""Making a Landlock ruleset: the only files that a process may open, once it has bound itself by it."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable
from enum import IntFlag
from functools import cache
from pathlib import Path

from harness.errors import JudgeError

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION, _PATH_BENEATH, _SCOPE_SOCKETS_AND_SIGNALS = 1, 1, 3
SIGNAL_SCOPE_VERSION = 6


class Access(IntFlag):
    EXECUTE = 1 << 0
    WRITE = 1 << 1
    READ = 1 << 2
    LIST = 1 << 3
    REMOVE = 1 << 4 | 1 << 5
    MAKE = 1 << 7 | 1 << 8
    MOVE = 1 << 13
    TRUNCATE = 1 << 14


_FOR_FILES = Access.EXECUTE | Access.WRITE | Access.READ | Access.TRUNCATE
Grant = tuple[Path, Access]


@cache
def version() -> int:
    """Zero when the kernel lacks Landlock or has it switched off."""
    return max(0, _call(_CREATE_RULESET, None, 0, _ASK_VERSION))


def make_ruleset(grants: Iterable[Grant], version: int) -> int:
    """A descriptor. A grant on a path that does not exist is left out."""
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if version >= SIGNAL_SCOPE_VERSION else 0
    attributes = struct.pack("=QQQ", handled, 0, scopes)
    ruleset = _call(_CREATE_RULESET, attributes, len(attributes), 0)
    if ruleset < 0:
        raise JudgeError(f"cannot make a Landlock ruleset: {os.strerror(ctypes.get_errno())}")
    for path, access in grants:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights = int(access) & (handled if stat.S_ISDIR(os.fstat(target).st_mode) else handled & int(_FOR_FILES))
        failed = rights and _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
        os.close(target)
        if failed:
            os.close(ruleset)
            raise JudgeError(f"cannot grant {path} to a confined program: {os.strerror(ctypes.get_errno())}")
    return ruleset


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(*arguments: int | bytes | None) -> int:
    return int(_libc().syscall(*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)))
