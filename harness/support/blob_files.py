"""Blobs kept in the cache, each in a file named by its hash."""

import os
import time
from contextlib import suppress

from harness.support.blob import Blob
from harness.support.files import MIB, cache_folder, write_atomically

MAX_BYTES = 1024 * MIB
_SECONDS_IN_USE = 6 * 3600
"""A file used this recently may belong to a command that is still running."""


def keep_blob(blob: Blob) -> Blob:
    """Stores a blob in the cache, and returns it backed by that file."""
    data = blob.read()
    path = cache_folder("blobs") / blob.digest
    write_atomically(path, data)
    return Blob.of(data, path)


def recall_blob(digest: str) -> Blob:
    """Returns a stored blob. Raises LookupError when its file is gone or damaged."""
    path = cache_folder("blobs") / digest
    with suppress(OSError):
        blob = Blob.of(path.read_bytes(), path)
        if blob.digest == digest:
            os.utime(path)
            return blob
    raise LookupError(digest)


def prune_blobs(max_bytes: int = MAX_BYTES) -> None:
    """Remove the files used longest ago until the rest fit."""
    with suppress(FileNotFoundError):  # Another command is pruning too.
        files = sorted(((path.stat(), path) for path in cache_folder("blobs").iterdir()), key=lambda f: f[0].st_mtime)
        excess = sum(status.st_size for status, _ in files) - max_bytes
        for status, path in files:
            if excess <= 0 or status.st_mtime > time.time() - _SECONDS_IN_USE:
                break
            path.unlink()
            excess -= status.st_size
