"""A unit of work for benchmarks.cluster. It has a module of its own so that workers can import it."""

from dataclasses import dataclass

from harness.work.machine import Machine


@dataclass(frozen=True)
class Echo:
    """Carries another unit to a worker and that unit's result back, without doing its work."""

    unit: object
    result: object

    def run(self, machine: Machine) -> object:
        return self.result
