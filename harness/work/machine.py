"""What a unit of work may use on the machine where it lands."""

from functools import cached_property, lru_cache

from harness.programs.build import Build, build
from harness.programs.program import Program
from harness.running.choose import open_runner
from harness.running.runner import Runner


class Machine:
    """Builds and runs programs on this machine. Each worker thread or process has its own."""

    def __init__(self, sandbox: bool) -> None:
        self.sandbox = sandbox
        self._remembered_build = lru_cache(maxsize=128)(self._build)

    @cached_property
    def runner(self) -> Runner:
        return open_runner(self.sandbox)

    def build(self, program: Program) -> Build:
        return self._remembered_build(program)

    def close(self) -> None:
        if runner := self.__dict__.pop("runner", None):
            runner.close()

    def _build(self, program: Program) -> Build:
        return build(program, self.runner)
