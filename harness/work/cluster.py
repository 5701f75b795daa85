"""The executor for an existing Dask cluster, and what its workers run. They share no files with the harness.

A unit travels without its blobs, but for small ones that are new to its worker. A worker that lacks some says so, is
sent those, and is asked again. When a worker dies, Dask runs its units elsewhere; each result is taken once.
"""

import atexit
import io
import logging
import pickle
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, cast

from harness.errors import InputError, JudgeError
from harness.programs.build import prune
from harness.programs.toolchains import toolchain_identity
from harness.running.choose import sandbox_obstacle
from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, prune_blobs, recall_blob
from harness.support.builtin import claim_builtin_packages, code_fingerprint
from harness.version import VERSION
from harness.work.executor import Executor, T, Unit
from harness.work.machine import Machine

_threads = threading.local()
_SECONDS_TO_CONNECT = 5
_SECONDS_WITHOUT_WORKERS = 20
_SECONDS_TO_FETCH = 120
_MOST_DELIVERIES = 8
_MOST_BYTES_ENCLOSED = 1 << 18
"""Sending this much with a task costs less than the task that would ask for it."""


@dataclass(frozen=True, slots=True)
class Requirements:
    """What a worker must share with the harness that sends it work."""

    version: str
    fingerprint: str
    sandbox: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    """A worker's reply: a unit's pickled result, or the blobs that it lacks."""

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


def _check_worker(requirements: Requirements) -> None:
    """Raises JudgeError if this worker does not meet the requirements."""
    if requirements.fingerprint != code_fingerprint():
        raise JudgeError(
            f"it has another version of judge-harness: {VERSION} ({code_fingerprint()[:8]}), "
            f"not {requirements.version} ({requirements.fingerprint[:8]}). Install the same one everywhere"
        )
    if requirements.sandbox and (obstacle := sandbox_obstacle()):
        raise JudgeError(f"it cannot isolate programs, so it refuses to run them: {obstacle}")


def prepare(requirements: Requirements) -> None:
    _check_worker(requirements)
    prune()
    prune_blobs()


def receive(contents: list[bytes]) -> None:
    for data in contents:
        keep_blob(Blob.of(data))


def run_packed(requirements: Requirements, packed: bytes, enclosed: bytes) -> Outcome:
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
        machine = _machine(requirements)
    except JudgeError as error:
        raise JudgeError(f"the worker {address} cannot be used: {error}") from error
    receive(pickle.loads(enclosed))
    unit = Unpacker(io.BytesIO(packed)).load()
    if missing:
        return Outcome(address, missing=tuple(set(missing)))
    return Outcome(address, _self_contained(unit.run(machine)))


def _machine(requirements: Requirements) -> Machine:
    """Returns this worker thread's machine. It is made on first use, since a worker may join at any time."""
    machines: dict[Requirements, Machine] = _threads.__dict__.setdefault("machines", {})
    if requirements not in machines:
        _check_worker(requirements)
        claim_builtin_packages()
        machines[requirements] = Machine(requirements.sandbox)
        atexit.register(machines[requirements].close)
    return machines[requirements]


def _self_contained(result: object) -> bytes:
    pickler = pickle.Pickler(packed := io.BytesIO())
    pickler.dispatch_table = {Blob: lambda blob: (Blob.of, (blob.read(),))}
    pickler.dump(result)
    return packed.getvalue()


class ClusterExecutor(Executor):
    """Runs units of work on the workers of a Dask scheduler."""

    local = False

    def __init__(self, address: str, sandbox: bool, machine: Machine) -> None:
        self.sandbox, self.machine = sandbox, machine
        self._address = address
        self._closing = False
        self._requirements = Requirements(VERSION, code_fingerprint(), sandbox)
        self._client = _connect(address)
        try:
            self._free = [worker for worker, threads in self._workers().items() for _ in range(threads)]
            self._on_every_worker(prepare, self._requirements)
        except BaseException:
            self._client.close()
            raise
        self.slots = len(self._free)
        self._drivers = ThreadPoolExecutor(self.slots)
        self._lock = threading.Lock()
        self._built_at: dict[object, str] = {}
        self._delivered: defaultdict[str, set[str]] = defaultdict(set)
        self._delivering: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def submit(self, unit: Unit[T]) -> Future[T]:
        return self._drivers.submit(self._run_unit, unit)

    def toolchain_identity(self, language: str, python_packages: tuple[str, ...] = ()) -> str:
        return repr(sorted(set(self._on_every_worker(toolchain_identity, language, python_packages))))

    def close(self) -> None:
        self._closing = True
        self._drivers.shutdown(cancel_futures=True)
        with suppress(OSError, TimeoutError):
            self._client.close(timeout=_SECONDS_TO_CONNECT)
        self.machine.close()

    def _run_unit(self, unit: Unit[T]) -> T:
        packed, blobs = pack(unit)
        with self._slot_for(getattr(unit, "program", None)) as worker:
            enclosed = self._to_enclose(worker, blobs.values())
            for attempt in range(_MOST_DELIVERIES):
                outcome = self._wait_for(packed, enclosed, worker)
                if outcome.result is not None:
                    self._delivered[outcome.worker].update(blobs)
                    return cast(T, pickle.loads(outcome.result))
                worker = outcome.worker
                self._deliver(worker, [blobs[digest] for digest in outcome.missing], again=attempt > 0)
        raise JudgeError(f"the worker {worker} keeps losing the files sent to it; check its HARNESS_CACHE")

    def _to_enclose(self, worker: str, blobs: Iterable[Blob]) -> list[Blob]:
        """Returns the smallest blobs that the worker has not been sent, such as a new program's source."""
        unsent = sorted((blob for blob in blobs if blob.digest not in self._delivered[worker]), key=lambda b: b.size)
        totals = accumulate(blob.size for blob in unsent)
        return [blob for blob, total in zip(unsent, totals, strict=True) if total <= _MOST_BYTES_ENCLOSED]

    @contextmanager
    def _slot_for(self, program: object) -> Iterator[str]:
        """Reserves a free worker, if possible the one that has built the program already."""
        with self._lock:
            home = self._built_at.get(program)
            worker = home if home in self._free and home else self._free[0]
            self._free.remove(worker)
            self._built_at[program] = worker
        try:
            yield worker
        finally:
            with self._lock:
                self._free.append(worker)

    def _wait_for(self, packed: bytes, enclosed: list[Blob], worker: str) -> Outcome:
        from distributed import KilledWorker

        # As one value, since Dask would search a list for references to other tasks.
        contents = pickle.dumps([blob.read() for blob in enclosed])
        with self._scheduler():
            task = self._client.submit(
                run_packed, self._requirements, packed, contents, pure=False, workers=[worker], allow_other_workers=True
            )
            # Waiting with `result(timeout=...)` would cancel the fetch of a result that is on its way.
            done = threading.Event()
            task.add_done_callback(lambda _: done.set())
            while not done.wait(0.25):
                if self._closing:
                    raise JudgeError("the work was abandoned")
                # Once it has found workers, that check serves all the waiting slots.
                if time.monotonic() > self._workers_seen + _SECONDS_TO_CONNECT:
                    self._workers()
            try:
                return cast(Outcome, task.result(timeout=_SECONDS_TO_FETCH))
            except KilledWorker as error:
                raise JudgeError("several workers in a row died on the same piece of work") from error
            except TimeoutError as error:
                raise JudgeError(f"cannot fetch a result from the cluster at {self._address}") from error

    def _deliver(self, worker: str, blobs: list[Blob], *, again: bool) -> None:
        with self._delivering[worker]:
            # Another of the worker's threads may have asked for the same blobs a moment ago.
            unsent = [blob for blob in blobs if again or blob.digest not in self._delivered[worker]]
            if unsent:
                with suppress(OSError, KeyError):  # If the worker has died, the next one will ask in its turn.
                    self._client.run(receive, [blob.read() for blob in unsent], workers=[worker])
                self._delivered[worker].update(blob.digest for blob in unsent)

    def _workers(self) -> dict[str, int]:
        """Returns each worker's number of threads. An empty cluster gets a while to start, or to replace workers."""
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        with self._scheduler():
            while not (workers := self._client.nthreads()):
                if time.monotonic() > deadline or self._closing:
                    raise JudgeError(f"the scheduler at {self._address} has no workers; start some with `dask worker`")
                time.sleep(0.2)
        self._workers_seen = time.monotonic()
        return cast(dict[str, int], workers)

    def _on_every_worker(self, function: Callable[..., T], *arguments: object) -> list[T]:
        with self._scheduler():
            replies = self._client.run(function, *arguments, on_error="return")
        for worker, reply in replies.items():
            if isinstance(reply, JudgeError):
                raise JudgeError(f"the worker {worker} cannot be used: {reply}")
            # A worker that cannot be reached has just died, and will be given no work. Any other error is not ours.
            if isinstance(reply, Exception) and not isinstance(reply, OSError):
                cause = f"perhaps it lacks judge-harness {VERSION}, or has another version"
                raise JudgeError(f"the worker {worker} cannot be used: {cause} ({reply})")
        return [reply for reply in replies.values() if not isinstance(reply, Exception)]

    @contextmanager
    def _scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise JudgeError(f"lost the scheduler at {self._address}; finished work is kept") from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--cluster needs Dask: in the clone, run `pip install ".[cluster]"`') from error

    # What matters of Dask's complaints reaches the user as an error of ours.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
