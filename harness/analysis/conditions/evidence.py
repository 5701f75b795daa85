"""The runs seen so far, and the simplest set of clauses that tells their failures from their passes."""

import heapq
from collections.abc import Container, Iterable
from typing import NamedTuple

from harness.analysis.conditions.clauses import Clause
from harness.analysis.conditions.columns import Columns

_MOST_CLAUSES, _BEAM = 3, 16
_MOST_PASSING = 0.04
_LEAST_EXPLAINED = 0.125
"""A condition that covers a smaller share of the failures does little more than repeat one of them."""
_WORTH_OF_EXAMPLE, _PRICE = 0.25, 0.07
"""In shares of the failures: what covering the counterexample is worth, and what one unit of a clause's cost takes."""


class Candidate(NamedTuple):
    """Some clauses, and the runs that meet them all, as bits."""

    clauses: tuple[Clause, ...]
    runs: int

    @property
    def key(self) -> frozenset[str]:
        return frozenset(clause.words for clause in self.clauses)

    @property
    def cost(self) -> float:
        return sum(clause.cost for clause in self.clauses)


class Evidence:
    """Runs of one program. Each is one bit of the sets here, and the first is the counterexample."""

    def __init__(self) -> None:
        self._inputs: list[list[Columns]] = []
        self._meeting: dict[str, tuple[Clause, int, int]] = {}
        """By a clause's words: the clause, the runs that meet it, and how many runs it was tried on."""
        self.failed = 0
        self.random = 0
        self.near = 0
        """The counterexample and its mutations."""

    def add(self, tests: list[Columns], failed: bool, *, random: bool = False, near: bool = False) -> None:
        bit = 1 << len(self._inputs)
        self._inputs.append(tests)
        self.failed |= bit * failed
        self.random |= bit * random
        self.near |= bit * near

    def propose(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            if clause.words not in self._meeting:
                self._meeting[clause.words] = clause, 0, 0

    def share_of_random(self, runs: int) -> float:
        return (runs & self.random).bit_count() / max(self.random.bit_count(), 1)

    def best(self, refuted: Container[frozenset[str]]) -> Candidate | None:
        """Returns the clauses that explain most failures for their length, and that almost no passing run meets."""
        singles = self._singles()
        level, best, best_worth = [Candidate((), (1 << len(self._inputs)) - 1)], None, 0.0
        for size in range(_MOST_CLAUSES + 1):
            open_ended = []
            for candidate in level:
                explained = self._explained(candidate.runs)
                worth = explained + _WORTH_OF_EXAMPLE * (candidate.runs & 1) + _PRICE * (10 - candidate.cost)
                if explained < _LEAST_EXPLAINED or worth <= best_worth:
                    continue
                passing = (candidate.runs & ~self.failed).bit_count() / candidate.runs.bit_count()
                # A few passes may be luck, but a clause that rules them out is the better hint.
                if passing <= _MOST_PASSING and worth - 4 * passing > best_worth and candidate.key not in refuted:
                    best, best_worth = candidate, worth - 4 * passing
                if passing:
                    open_ended.append((worth - passing, candidate))
            beam = heapq.nlargest(_BEAM, open_ended, key=lambda entry: entry[0]) if size < _MOST_CLAUSES else []
            level = _cheapest(
                Candidate((*candidate.clauses, *single.clauses), candidate.runs & single.runs)
                for _, candidate in beam
                for single in singles
                if candidate.runs & ~single.runs & ~self.failed
            )
        return best

    def _explained(self, runs: int) -> float:
        """Returns the share of the failures that are among these runs, leaving out those drawn to test a condition."""
        total = weights = 0.0
        for weight, source in ((2, self.random), (1, self.near)):
            if count := (failures := source & self.failed).bit_count():
                weight_now = weight * min(count, 4)
                total += weight_now * (runs & failures).bit_count() / count
                weights += weight_now
        return total / weights

    def _singles(self) -> list[Candidate]:
        for words, (clause, runs, tried) in self._meeting.items():
            for number in range(tried, len(self._inputs)):
                runs |= all(map(clause.holds, self._inputs[number])) << number
            self._meeting[words] = clause, runs, len(self._inputs)
        singles = _cheapest(Candidate((clause,), runs) for clause, runs, _ in self._meeting.values())
        return [single for single in singles if self._explained(single.runs) >= _LEAST_EXPLAINED]


def _cheapest(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Keeps one of the candidates that the same runs meet."""
    kept: dict[int, Candidate] = {}
    for candidate in candidates:
        if candidate.runs not in kept or candidate.cost < kept[candidate.runs].cost:
            kept[candidate.runs] = candidate
    return list(kept.values())
