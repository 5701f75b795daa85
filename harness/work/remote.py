"""A cluster worker's side: it keeps blobs by hash in its own cache, and carries out units in its own sandbox."""

import atexit
import io
import pickle
import threading
from dataclasses import dataclass
from typing import Any

from harness.errors import JudgeError
from harness.programs.build import prune
from harness.programs.toolchains import toolchain_identity
from harness.running.choose import sandbox_obstacle
from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, prune_blobs, recall_blob
from harness.support.builtin import claim_builtin_packages, code_fingerprint
from harness.version import VERSION
from harness.work.machine import Machine

_threads = threading.local()


@dataclass(frozen=True, slots=True)
class Terms:
    """What a worker must share with the harness that sends it work."""

    version: str
    fingerprint: str
    sandbox: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    worker: str
    result: bytes | None = None
    missing: tuple[str, ...] = ()
    """The hashes of blobs that the worker must be sent before it can start."""


def pack(value: object) -> tuple[bytes, dict[str, Blob]]:
    """A pickle in which each blob is only its hash, and those blobs."""
    blobs: dict[str, Blob] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, obj: object) -> str | None:
            return blobs.setdefault(obj.digest, obj).digest if isinstance(obj, Blob) else None

    Packer(packed := io.BytesIO()).dump(value)
    return packed.getvalue(), blobs


def accept(terms: Terms) -> None:
    """Raises JudgeError if this worker cannot serve on these terms."""
    if terms.fingerprint != code_fingerprint():
        raise JudgeError(
            f"it has another version of judge-harness: {VERSION} ({code_fingerprint()[:8]}), "
            f"not {terms.version} ({terms.fingerprint[:8]}). Install the same one everywhere"
        )
    if terms.sandbox and (obstacle := sandbox_obstacle()):
        raise JudgeError(f"it cannot isolate programs, so it refuses to run them: {obstacle}")


def prepare(terms: Terms) -> None:
    accept(terms)
    prune()
    prune_blobs()


def identify(language: str) -> str:
    return toolchain_identity(language)


def receive(contents: list[bytes]) -> None:
    for data in contents:
        keep_blob(Blob.of(data))


def carry_out(terms: Terms, packed: bytes) -> Outcome:
    from distributed import get_worker

    address = str(get_worker().address)
    missing: list[str] = []

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, pid: Any) -> Blob | None:
            try:
                return recall_blob(pid)
            except LookupError:
                missing.append(pid)
                return None

    try:
        machine = _machine(terms)
    except JudgeError as error:
        raise JudgeError(f"the worker {address} cannot be used: {error}") from error
    unit = Unpacker(io.BytesIO(packed)).load()
    if missing:
        return Outcome(address, missing=tuple(set(missing)))
    return Outcome(address, _self_contained(unit.run(machine)))


def _machine(terms: Terms) -> Machine:
    """One for each of the worker's threads. It is made here, because a worker may have joined since the start."""
    machines: dict[Terms, Machine] = _threads.__dict__.setdefault("machines", {})
    if terms not in machines:
        accept(terms)
        claim_builtin_packages()
        machines[terms] = Machine(terms.sandbox)
        atexit.register(machines[terms].close)
    return machines[terms]


def _self_contained(result: object) -> bytes:
    pickler = pickle.Pickler(packed := io.BytesIO())
    pickler.dispatch_table = {Blob: lambda blob: (Blob.of, (blob.read(),))}
    pickler.dump(result)
    return packed.getvalue()
