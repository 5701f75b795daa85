"""The workers of an existing Dask scheduler, which share no file system with the harness.

A unit travels without its blobs. A worker that lacks some says so, is sent those, and is asked again. When a worker
dies, Dask runs its units elsewhere; each unit's result is taken once.
"""

import logging
import pickle
import re
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, cast

from harness.errors import InputError, JudgeError
from harness.support.blob import Blob
from harness.support.builtin import code_fingerprint
from harness.version import VERSION
from harness.work import remote
from harness.work.executor import Executor, T, Unit
from harness.work.machine import Machine

_SECONDS_TO_CONNECT = 5
_SECONDS_WITHOUT_WORKERS = 20
_SECONDS_TO_FETCH = 120
_MOST_DELIVERIES = 8


class ClusterExecutor(Executor):
    local = False

    def __init__(self, address: str, sandbox: bool, machine: Machine) -> None:
        self.sandbox, self.machine = sandbox, machine
        self._address = address
        self._closing = False
        self._terms = remote.Terms(VERSION, code_fingerprint(), sandbox)
        self._client = _connect(address)
        try:
            self._free = [worker for worker, threads in self._workers().items() for _ in range(threads)]
            self._on_every_worker(remote.prepare, self._terms)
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
        return self._drivers.submit(self._carry_out, unit)

    def toolchain_identity(self, language: str) -> str:
        return repr(sorted(set(self._on_every_worker(remote.identify, language))))

    def close(self) -> None:
        self._closing = True
        self._drivers.shutdown(cancel_futures=True)
        with suppress(OSError, TimeoutError):
            self._client.close(timeout=_SECONDS_TO_CONNECT)
        self.machine.close()

    def _carry_out(self, unit: Unit[T]) -> T:
        packed, blobs = remote.pack(unit)
        with self._slot_for(getattr(unit, "program", None)) as worker:
            for attempt in range(_MOST_DELIVERIES):
                outcome = self._wait_for(packed, worker)
                if outcome.result is not None:
                    return cast(T, pickle.loads(outcome.result))
                worker = outcome.worker
                self._deliver(worker, [blobs[digest] for digest in outcome.missing], again=attempt > 0)
        raise JudgeError(f"the worker {worker} keeps losing the files sent to it; check its HARNESS_CACHE")

    @contextmanager
    def _slot_for(self, program: object) -> Iterator[str]:
        """A free worker; if possible the one that has built the program already."""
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

    def _wait_for(self, packed: bytes, worker: str) -> remote.Outcome:
        from distributed import KilledWorker

        with self._scheduler():
            task = self._client.submit(
                remote.carry_out, self._terms, packed, pure=False, workers=[worker], allow_other_workers=True
            )
            # Waiting with `result(timeout=...)` would cancel the fetch of a result that is on its way.
            done = threading.Event()
            task.add_done_callback(lambda _: done.set())
            checked = time.monotonic()
            while not done.wait(0.25):
                if self._closing:
                    raise JudgeError("the work was abandoned")
                if time.monotonic() > checked + _SECONDS_TO_CONNECT:
                    self._workers()
                    checked = time.monotonic()
            try:
                return cast(remote.Outcome, task.result(timeout=_SECONDS_TO_FETCH))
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
                    self._client.run(remote.receive, [blob.read() for blob in unsent], workers=[worker])
                self._delivered[worker].update(blob.digest for blob in unsent)

    def _workers(self) -> dict[str, int]:
        """Each one's threads. An empty cluster gets a while to start, or to replace the workers that it lost."""
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        with self._scheduler():
            while not (workers := self._client.nthreads()):
                if time.monotonic() > deadline or self._closing:
                    raise JudgeError(f"the scheduler at {self._address} has no workers; start some with `dask worker`")
                time.sleep(0.2)
        return cast(dict[str, int], workers)

    def _on_every_worker(self, function: Callable[..., T], *arguments: object) -> list[T]:
        with self._scheduler():
            replies = self._client.run(function, *arguments, on_error="return")
        for worker, reply in replies.items():
            # Dask wraps the error of a worker that cannot even load the function.
            if isinstance(reply, Exception) and re.search(
                "ModuleNotFoundError|ImportError|AttributeError", repr(reply)
            ):
                reply = JudgeError(f"it lacks judge-harness {VERSION}, or has another version ({reply})")
            # A worker that cannot be reached has just died, and will be given no work.
            if isinstance(reply, Exception) and not isinstance(reply, OSError):
                raise JudgeError(f"the worker {worker} cannot be used: {reply}")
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
