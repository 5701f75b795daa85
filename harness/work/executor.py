"""The one interface through which work reaches local cores or a cluster."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import Protocol, TypeVar

from harness.work.machine import Machine

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Unit(Protocol[T_co]):
    """A unit of work, as a plain, picklable value. It may be run twice, so it changes nothing but caches."""

    def run(self, machine: Machine) -> T_co: ...


class Executor(ABC):
    """Runs units of work in parallel, on local cores or on a cluster."""

    slots: int
    """How many units run at once."""
    machine: Machine
    """For small jobs in this process."""
    sandbox: bool
    """Whether the units' programs are isolated."""
    local: bool

    @abstractmethod
    def submit(self, unit: Unit[T]) -> Future[T]: ...

    @abstractmethod
    def toolchain_identity(self, language: str, python_packages: tuple[str, ...] = ()) -> str:
        """Identifies the toolchain that the units will meet. Raises JudgeError where it is missing."""

    @abstractmethod
    def close(self) -> None:
        """Abandon whatever is still running."""

    def map(self, units: Iterable[Unit[T]]) -> Iterator[T]:
        """Yields the results in order. Units are drawn only a little ahead, so `units` may be endless."""
        pending: deque[Future[T]] = deque()
        try:
            for unit in units:
                pending.append(self.submit(unit))
                if len(pending) > 4 * self.slots:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
