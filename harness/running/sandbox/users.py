"""Unprivileged user ids that no account has, and what such a user can reach by the modes of files."""

import grp
import os
import pwd
import secrets
import socket
import stat
from collections.abc import Callable
from pathlib import Path

from harness.errors import JudgeError

IDS = range(50_000, 60_000)
"""Under 65,536, which is all that some containers have."""
_TRIES = 1000


class Lease:
    """An id, for a user or a group, that no other harness on this machine uses until it is closed."""

    def __init__(self) -> None:
        # An abstract socket's name is a lock that leaves no file, and that the kernel frees however we end.
        self._lock = socket.socket(socket.AF_UNIX)
        for _ in range(_TRIES):
            self.id = secrets.choice(IDS)
            if not _is_listed(pwd.getpwuid, self.id) and not _is_listed(grp.getgrgid, self.id) and self._locks():
                return
        self.close()
        raise JudgeError(f"no user id from {IDS[0]} to {IDS[-1]} is free")

    def close(self) -> None:
        self._lock.close()

    def _locks(self) -> bool:
        try:
            self._lock.bind(f"\0judge-harness-id-{self.id}")
        except OSError:
            return False
        return True


def _is_listed(look_up: Callable[[int], object], number: int) -> bool:
    try:
        look_up(number)
    except KeyError:
        return False
    return True


def barrier_to(path: Path) -> Path | None:
    """Returns the topmost folder on a real path that others may not enter, or else the path if they may not read it."""
    for folder in reversed(path.parents):
        if not folder.stat().st_mode & stat.S_IXOTH:
            return folder
    mode = path.stat().st_mode
    needed = stat.S_IROTH | (stat.S_IXOTH if mode & stat.S_IXUSR else 0)
    return None if mode & needed == needed else path


def is_exposed(path: Path) -> bool:
    """Whether a confined user could read or change this file or folder, or anything in it."""
    try:
        real = path.resolve(strict=True)
        return all(_rights(folder) & os.X_OK for folder in real.parents) and _holds_anything_open(real)
    except FileNotFoundError:
        return False


def _holds_anything_open(path: Path) -> bool:
    rights = _rights(path)
    if rights & (os.R_OK | os.W_OK):
        return True
    # In a folder that can be entered but not listed, names can still be guessed.
    entries = path.iterdir() if rights & os.X_OK and path.is_dir() else ()
    return any(_holds_anything_open(entry) for entry in entries if not entry.is_symlink())


def _rights(path: Path) -> int:
    """Returns the most that any of our ids may do. An unpacked archive can leave files that belong to one."""
    status = path.stat()
    as_owner = status.st_mode >> 6 if status.st_uid in IDS else 0
    as_group = status.st_mode >> 3 if status.st_gid in IDS else 0
    return (status.st_mode | as_owner | as_group) & 0o7
