"""Writing a folder safely: one command at a time, and with nothing left in the way by a command that was killed."""

import fcntl
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import InputError

SECONDS_TO_WAIT = 120
_NEW, _OLD, _JOURNAL = "new", "old", "moving.json"


@contextmanager
def locked(folder: Path, *, reading: bool = False) -> Iterator[None]:
    """Waits until no other command writes the folder, and keeps writers out. A writer's folder is made if need be.

    The lock is the kernel's, on the folder itself: it leaves no file, and it ends with its process.
    """
    try:
        if not reading:
            Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise InputError(f"cannot {'read' if reading else 'write'} {folder}: {error.strerror}") from error
    try:
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while not _try_lock(descriptor, fcntl.LOCK_SH if reading else fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                raise InputError(f"another command is using {folder}; try again when it has finished")
            time.sleep(0.05)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        pass  # Some network file systems cannot lock a folder, and must stay writable.
    return True


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields a hidden, empty folder, whose contents replace all of `folder`'s if the block ends without an error.

    The folder itself stays, since it may be the working folder or a mount point. Inside the block it is locked, and
    holds nothing of a killed command; `contents` lists what is about to be replaced.
    """
    with locked(folder):
        for scratch in filter(_is_scratch, list(folder.iterdir())):
            _roll_back(scratch)
        scratch = Path(tempfile.mkdtemp(prefix=".", suffix=".partial", dir=folder))
        try:
            (scratch / _NEW).mkdir()
            yield scratch / _NEW
            _exchange(scratch)
        finally:
            _roll_back(scratch)


def contents(folder: Path) -> list[Path]:
    """A folder's entries, without the hidden folder that `replacing` works in."""
    return sorted(entry for entry in folder.iterdir() if not _is_scratch(entry))


def is_being_replaced(folder: Path) -> bool:
    """Whether `replacing` is at work in the folder, or was killed there."""
    return any(map(_is_scratch, folder.iterdir()))


def _is_scratch(path: Path) -> bool:
    if not path.match(".????????.partial") or path.is_symlink():
        return False
    with suppress(OSError):
        return {entry.name for entry in path.iterdir()} <= {_NEW, _OLD, _JOURNAL}
    return False


def _exchange(scratch: Path) -> None:
    names = [entry.name for entry in (scratch / _NEW).iterdir()]
    (scratch / _OLD).mkdir()
    (scratch / _JOURNAL).write_text(json.dumps(names))
    for entry in contents(scratch.parent):
        entry.rename(scratch / _OLD / entry.name)
    for name in names:
        (scratch / _NEW / name).rename(scratch.parent / name)
    (scratch / _JOURNAL).unlink()


def _roll_back(scratch: Path) -> None:
    """Undoes an exchange that did not finish, and removes the hidden folder."""
    with suppress(FileNotFoundError, ValueError):  # Without a whole journal, nothing is half moved.
        names = json.loads((scratch / _JOURNAL).read_text())
        for entry in contents(scratch.parent):
            if entry.name in names and not os.path.lexists(scratch / _NEW / entry.name):
                entry.rename(scratch / _NEW / entry.name)
        for entry in list((scratch / _OLD).iterdir()):
            if not os.path.lexists(scratch.parent / entry.name):
                entry.rename(scratch.parent / entry.name)
        (scratch / _JOURNAL).unlink()
    shutil.rmtree(scratch, ignore_errors=True)
