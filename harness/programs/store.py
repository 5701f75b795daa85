"""The build cache. An entry is a folder that appears whole, is made by one process, and is checked before use."""

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path
from typing import IO

from harness.errors import JudgeError
from harness.programs.builder import OUTPUT, Compiled
from harness.support.blob import digest_of
from harness.support.files import MIB, cache_folder

SIZE_LIMIT = 2048 * MIB
_FORMAT = 1
_RECORD = "record.json"
_CONTENT = "program"
_ENTRY_NAME = "???" + "[0-9a-f]" * 29
"""A key. Its first three characters name its lock."""


def obtain(key: str, make: Callable[[Path], Compiled]) -> tuple[Compiled, Path]:
    """The entry and the folder of its files. If need be, `make` fills OUTPUT inside the empty folder that it gets."""
    with _opened(key) as entry:
        return _load(entry) or _create(entry, make), entry / _CONTENT


def look_up(key: str) -> Path | None:
    """The folder of an entry's files, if it was built and is sound."""
    if not contains(key):
        return None
    with _opened(key) as entry:
        compiled = _load(entry)
        return entry / _CONTENT if compiled and compiled.ok else None


def discard(key: str) -> None:
    with _opened(key) as entry:
        _remove(entry)


def contains(key: str) -> bool:
    return (cache_folder("builds") / key).is_dir()


def prune(limit: int = SIZE_LIMIT) -> None:
    """Drops the least recently used builds down to `limit` bytes, sparing those that a live process may be using."""
    root = cache_folder("builds")
    with suppress(OSError):
        in_use_since = _oldest_lease(root)
        for abandoned in root.glob("partial-*"):
            if abandoned.stat().st_mtime < in_use_since:
                shutil.rmtree(abandoned, ignore_errors=True)
        entries = sorted((entry.stat().st_mtime, _size(entry), entry) for entry in root.glob(_ENTRY_NAME))
        excess = sum(size for _, size, _ in entries) - limit
        for _, size, entry in entries:
            if excess <= 0:
                break
            with _locked(root, entry.name):
                if entry.stat().st_mtime < in_use_since:
                    _remove(entry)
                    excess -= size


@contextmanager
def _opened(key: str) -> Iterator[Path]:
    root = cache_folder("builds")
    try:
        _lease(root, os.getpid())
        with _locked(root, key):
            yield root / key
    except OSError as error:
        raise JudgeError(f"cannot build in {root}: {error.strerror}; make room or set HARNESS_CACHE") from error


@contextmanager
def _locked(root: Path, key: str) -> Iterator[None]:
    """Keys share a fixed set of lock files, which therefore never have to be removed."""
    (root / "locks").mkdir(exist_ok=True)
    with (root / "locks" / key[:3]).open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # A process forked meanwhile would otherwise keep it.


@cache
def _lease(root: Path, process: int) -> IO[bytes]:
    """A file, locked for the life of this process, whose age says since when it has been using builds."""
    with _locked(root, "new"):
        lease = os.fdopen(tempfile.mkstemp(prefix=f"lease-{process}-", dir=root)[0], "wb")
        fcntl.flock(lease, fcntl.LOCK_EX)
    return lease


def _oldest_lease(root: Path) -> float:
    oldest = time.time() - 0.1  # File times lag the clock by up to a tick.
    with _locked(root, "new"):
        for path in root.glob("lease-*"):
            with path.open("ab") as lease:
                try:
                    fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    path.unlink()
                except BlockingIOError:
                    oldest = min(oldest, path.stat().st_mtime)
    return oldest


def _load(entry: Path) -> Compiled | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((entry / _RECORD).read_bytes())
        compiled = Compiled(**record["compiled"])
        if record["format"] == _FORMAT and record["seal"] == _seal(compiled, entry / _CONTENT):
            os.utime(entry)
            return compiled
    return None


def _create(entry: Path, make: Callable[[Path], Compiled]) -> Compiled:
    with tempfile.TemporaryDirectory(prefix="partial-", dir=entry.parent, ignore_cleanup_errors=True) as name:
        workspace, staged = Path(name, "work").resolve(), Path(name, "entry")
        workspace.mkdir()
        staged.mkdir()
        compiled = make(workspace)
        if compiled.ok:
            (workspace / OUTPUT).rename(staged / _CONTENT)
        record = {"format": _FORMAT, "compiled": asdict(compiled), "seal": _seal(compiled, staged / _CONTENT)}
        (staged / _RECORD).write_text(json.dumps(record))
        _remove(entry)
        staged.rename(entry)
    return compiled


def _seal(compiled: Compiled, content: Path) -> str:
    files = []
    for path in sorted(filter(Path.is_file, content.rglob("*"))):
        status = path.stat()
        # A precompiled header is too large to hash again for every build that uses it.
        hasher = _remembered_digest if status.st_size > 32 * MIB else _digest
        files.append((str(path.relative_to(content)), status.st_mode & 0o100, hasher(path, status.st_ctime_ns)))
    return digest_of(compiled, files)


def _digest(path: Path, changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_remembered_digest = lru_cache(maxsize=8)(_digest)


def _size(folder: Path | str) -> int:
    with suppress(OSError), os.scandir(folder) as entries:
        return sum(
            _size(entry.path) if entry.is_dir(follow_symlinks=False) else entry.stat(follow_symlinks=False).st_size
            for entry in entries
        )
    return 0


def _remove(entry: Path) -> None:
    if entry.is_dir() and not entry.is_symlink():
        shutil.rmtree(entry)
    else:
        entry.unlink(missing_ok=True)
