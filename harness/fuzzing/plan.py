"""Which batch gets which number: the order in which a search spends its time."""

import itertools
from collections.abc import Iterator, Sequence

from harness.fuzzing.packing import cases_a_file
from harness.fuzzing.search import Source
from harness.fuzzing.solvers import can_answer
from harness.fuzzing.sources import FamilyCases, RandomCases, SpaceSlice, StoredCases, derive_seed
from harness.problem.model import Family, GroupPlan, Rules

# Sizes, and how many cases of each. Tiny cases show most faults and cost least, but every round reaches the bounds.
_OPENING = ((0.0, 0.05), 10)
_ROUND = (
    ((0.0, 0.04, 0.08, 0.12), 50),
    ((0.05, 0.1, 0.15, 0.2), 50),
    ((0.25, 0.3, 0.4, 0.5), 12),
    ((0.02, 0.06, 0.1, 0.14), 50),
    ((0.08, 0.12, 0.16, 0.2), 50),
    ((0.7, 0.85, 1.0, 1.0), 3),
    ((0.0, 0.05, 0.1, 0.15), 50),
    ((0.03, 0.07, 0.11, 0.18), 50),
)

# Cases that are too hard for the plain solver take a slow program seconds each. They wait for a round that only a
# quick program reaches soon, and then come a few at a time.
_FIRST_HARD_ROUND = 3
_HARD_CASES_A_BATCH = 2
_LARGEST_EASY_SIZE = 0.2

_MOST_LAUNCHES_A_SIZE = 8
_FILES_A_BATCH = 8
_FAMILIES_A_ROUND = 4


def is_endless(rules: Rules, groups: Sequence[GroupPlan]) -> bool:
    """Whether the problem can make new inputs and answer them."""
    can_make = "random_cases" in rules.tools or bool(_families(groups))
    return can_make and can_answer(rules)


def random_plan(rules: Rules, groups: Sequence[GroupPlan], seed: int) -> Iterator[Source]:
    stored = _stored_batches(groups, seed)
    if not is_endless(rules, groups):
        yield from stored
        return
    random = "random_cases" in rules.tools
    families = itertools.cycle(_families(groups))
    if random:
        yield _random_batch(rules, derive_seed(seed), *_OPENING, hard=0)
    for round_number in itertools.count():
        hard = _HARD_CASES_A_BATCH if round_number >= _FIRST_HARD_ROUND else 0
        for step, (sizes, count) in enumerate(_ROUND if random else ()):
            yield _random_batch(rules, derive_seed(seed, round_number, step), sizes, count, hard)
        yield from itertools.islice(stored, 1)
        chosen = itertools.islice(families, _FAMILIES_A_ROUND if random else _FILES_A_BATCH)
        if draws := tuple((family, derive_seed(seed, round_number, "family", n)) for n, family in enumerate(chosen)):
            yield FamilyCases(draws, min(hard, 1))


def exhaustive_plan(rules: Rules, count: int) -> Iterator[Source]:
    start, size, largest = 0, 16, 512 if cases_a_file(rules) > 1 else 128
    while start < count:
        yield SpaceSlice(start, min(start + size, count))
        start, size = start + size, min(2 * size, largest)


def _random_batch(rules: Rules, seed: int, sizes: tuple[float, ...], count: int, hard: int) -> RandomCases:
    count = count if cases_a_file(rules) > 1 else min(count, _MOST_LAUNCHES_A_SIZE)
    return RandomCases(
        seed, sizes, count, mutants=count * len(sizes) // 3, hard=hard if max(sizes) > _LARGEST_EASY_SIZE else None
    )


def _stored_batches(groups: Sequence[GroupPlan], seed: int) -> Iterator[Source]:
    cases = sorted(
        ((group.rules.name, case) for group in groups for case in group.stored), key=lambda c: c[1].input.size
    )
    for start in range(0, len(cases), _FILES_A_BATCH):
        yield StoredCases(tuple(cases[start : start + _FILES_A_BATCH]), derive_seed(seed, "stored", start), mutants=32)


def _families(groups: Sequence[GroupPlan]) -> list[Family]:
    return [family for group in groups for family in group.families]
