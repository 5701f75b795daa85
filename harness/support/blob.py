"""Bytes known by their hash, so that caches can key on them and a cluster can send them once."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from harness.errors import JudgeError

_SMALL_BYTES = 1024
"""Reading so little again for each run would cost more than running on it."""


def digest_of(*parts: object) -> str:
    """A key for plain values. Their `repr` must hold everything that matters, as a Blob's does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Blob:
    """Some bytes, known by their hash, and held in memory or in a file."""

    digest: str
    size: int = field(compare=False, repr=False)
    holder: bytes | Path = field(compare=False, repr=False)

    @classmethod
    def of(cls, data: bytes, stored_at: Path | None = None) -> Self:
        """Returns the blob of `data`. Given `stored_at`, a file that holds exactly that, it keeps little in memory."""
        holder = stored_at if stored_at and len(data) > _SMALL_BYTES else data
        return cls(hashlib.sha256(data).hexdigest(), len(data), holder)

    def read(self) -> bytes:
        if isinstance(self.holder, bytes):
            return self.holder
        data = self.holder.read_bytes()
        if hashlib.sha256(data).hexdigest() != self.digest:
            raise JudgeError(f"{self.holder} changed while it was in use; run the command again")
        return data

    def text(self) -> str:
        return self.read().decode(errors="replace")
