"""Worker processes on this machine.

The standard process pool cannot abandon running work and leaves its workers behind after `kill -9`. Here each
worker is driven by a thread of a thread pool, and ends its programs and itself as soon as the harness is gone.
"""

import multiprocessing
import os
import queue
import signal
import sys
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import NoReturn, cast

from harness.errors import JudgeError
from harness.programs.toolchains import toolchain_identity
from harness.support.builtin import claim_builtin_packages
from harness.work.executor import Executor, T, Unit
from harness.work.machine import Machine

_SECONDS_TO_CLEAN_UP = 3


class LocalExecutor(Executor):
    """Runs units of work in worker processes on this machine."""

    local = True

    def __init__(self, slots: int, sandbox: bool) -> None:
        self.slots, self.sandbox = slots, sandbox
        self.machine = Machine(sandbox)
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._workers = [self._start_worker(sandbox) for _ in range(slots)]
        self._drivers = ThreadPoolExecutor(slots)

    def submit(self, unit: Unit[T]) -> Future[T]:
        return self._drivers.submit(self._run_unit, unit)

    def toolchain_identity(self, language: str, python_packages: tuple[str, ...] = ()) -> str:
        return toolchain_identity(language, python_packages)

    def close(self) -> None:
        self._drivers.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.terminate()
        for worker in self._workers:
            worker.join(_SECONDS_TO_CLEAN_UP)
            worker.kill()
        self._drivers.shutdown()
        self.machine.close()

    def _start_worker(self, sandbox: bool) -> multiprocessing.process.BaseProcess:
        # Forking spares each worker its imports. It is safe this early, before any thread exists.
        context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context()
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(theirs, sandbox), daemon=True)
        # Held back until the worker has its own handlers, or an early end would show its traceback.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            worker.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()
        self._idle.put(ours)
        return worker

    def _run_unit(self, unit: Unit[T]) -> T:
        connection = self._idle.get()
        try:
            connection.send(unit)
            result, error = connection.recv()
        except (EOFError, OSError) as lost:
            raise JudgeError("a worker process died; this machine may be out of memory, so try a lower -j") from lost
        finally:
            self._idle.put(connection)
        if error:
            raise error
        return cast(T, result)


def _serve(connection: Connection, sandbox: bool) -> None:
    claim_builtin_packages()
    machine = Machine(sandbox)

    def leave(*_: object) -> NoReturn:
        signal.signal(signal.SIGTERM, _do_nothing)
        try:
            machine.close()
        finally:
            os._exit(0)

    # Not SIG_IGN, which the programs would inherit. The harness decides what Ctrl-C means.
    signal.signal(signal.SIGINT, _do_nothing)
    signal.signal(signal.SIGTERM, leave)
    signal.signal(signal.SIGHUP, leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM})
    threading.Thread(target=_terminate_with_parent, args=(threading.get_ident(),), daemon=True).start()
    try:
        while True:
            connection.send(_outcome(connection.recv(), machine))
    except (EOFError, OSError):
        leave()


def _outcome(unit: Unit[T], machine: Machine) -> tuple[T | None, Exception | None]:
    try:
        return unit.run(machine), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error


def _terminate_with_parent(main_thread: int) -> None:
    # A signal must reach the main thread to break its wait for a program.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.pthread_kill(main_thread, signal.SIGTERM)


def _do_nothing(*_: object) -> None:
    pass
