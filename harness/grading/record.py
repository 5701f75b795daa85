"""What is known so far of one program on its batches of cases, and so what is still to be run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.grading.units import BuildResult
from harness.model.results import CaseResult
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program


@dataclass(frozen=True, slots=True)
class Batch:
    """Cases in order. Those after the first with a verdict in `stop_after` are skipped."""

    cases: tuple[Case, ...]
    stop_after: frozenset[Verdict] = frozenset()


class Record:
    def __init__(self, program: Program, batches: Sequence[Batch], keep_details: bool) -> None:
        self.program = program
        self.batches = batches
        self.built: BuildResult | None = None
        self.known: dict[str, CaseResult] = {}
        """By `Case.key`."""
        self.halted = False
        """A case was a judge error, so there will be no score to work for."""
        self._keep_details = keep_details

    def missing(self, batch: Batch) -> list[Case]:
        if self.halted or (self.built and self.built.failure):
            return []
        return [case for case in self._unskipped(batch) if case.key not in self.known]

    def results(self, batch: Batch, *, public: bool = False) -> tuple[CaseResult, ...]:
        """The same whatever order the cases finished in, and whatever else happened to be run."""
        results, failures = [], 0
        for case in self._unskipped(batch):
            result = self.known.get(case.key) or CaseResult(case.name, Verdict.SKIPPED)
            failures += result.mismatch is not None
            if result.mismatch and failures > 1 and not (public or self._keep_details):
                # Reports show a group's first failure only, and a class's excerpts would not fit in memory.
                result = replace(result, mismatch=None, stderr="")
            results.append(result if result.name == case.name else replace(result, name=case.name))
        return (*results, *map(self._skipped, batch.cases[len(results) :]))

    def _skipped(self, case: Case) -> CaseResult:
        """A judge error shows even here, because it has stopped cases that would have earned marks."""
        known = self.known.get(case.key)
        if known and known.verdict is Verdict.JE:
            return replace(known, name=case.name)
        return CaseResult(case.name, Verdict.SKIPPED)

    def _unskipped(self, batch: Batch) -> Iterator[Case]:
        for case in batch.cases:
            yield case
            if (result := self.known.get(case.key)) and result.verdict in batch.stop_after:
                return
