"""Which batch gets which number: the order in which a search spends its time."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from harness.fuzzing.batch import Batch
from harness.fuzzing.guided import ExtremeAnswers, Guided
from harness.inputs.description import Description
from harness.inputs.packing import cases_a_file, has_cases
from harness.inputs.streams import (
    EnumeratedCases,
    FamilyInputs,
    RandomCases,
    StoredInputs,
    StyledInputs,
    VariedCases,
    derive_seed,
    is_derived,
)
from harness.model.problem import Family, GroupPlan, Rules, StyledCases
from harness.model.roles import Role, Space
from harness.support.text import as_text

# Sizes, and how many cases of each. Every round climbs to the bounds. Tiny cases show most faults and cost least, so
# a round ends with batches of them: few until the largest cases have been tried once, and then many.
_OPENING = ((0.0, 0.05), 10)
_CLIMB = (
    ((0.0, 0.04, 0.08, 0.12), 50),
    ((0.1, 0.14, 0.17, 0.2), 40),
    ((0.25, 0.3, 0.4, 0.5), 8),
    ((0.7, 0.85, 1.0, 1.0), 3),
)
_TINY = ((0.0, 0.02, 0.04, 0.06, 0.08, 0.1), 70)
_MANY_TINY_BATCHES = 24

# Cases that are too hard for the plain solver take a slow program seconds each. They wait for a round that only a
# quick program reaches soon, and then come a few at a time.
_FIRST_HARD_ROUND = 3
_HARD_CASES_A_BATCH = 2
_LARGEST_EASY_SIZE = 0.2

# A description's round: one-test cases as above, and whole files from the parts of its default suite. Those hold what
# such cases cannot: several tests in a telling order, the solution's own constants, and the largest sizes.
_DESCRIBED_ROUND: tuple[tuple[tuple[float, ...] | str, int], ...] = (
    ((0.0, 0.04, 0.08, 0.12), 50),
    ("edges", 16),
    ((0.1, 0.15, 0.2, 0.25), 25),
    ("edges", 16),
    ("tiny", 8),
    ("random", 12),
    ((0.0, 0.05, 0.1, 0.15), 50),
    ((0.3, 0.4, 0.5), 3),
    ("large", 1),
    ("large", 1),
)

# Where runs are rewound, a tiny case costs a tenth of a guided one. So the episodes are followed by many of those,
# which get about half of the time. Tests that share a file cost less still.
_VARIED_SIZES = (0.0, 0.04, 0.08, 0.12, 0.15) * 6
_VARIANTS, _VARIANTS_OF_A_TEST = 30, 120
_VARIED_BATCHES, _VARIED_BATCHES_OF_TESTS = 30, 70

# Guided episodes start once a round has found nothing, so that an easy bug never waits for a traced build. They double
# in length. A problem's own `random_cases` are aimed and far cheaper, so beside those they come seldom.
_FIRST_EFFORT, _MOST_DOUBLINGS = 2500, 3
_SELDOM_EFFORT, _FIRST_SELDOM_ROUND = 750, 5
_SELDOM_ROUNDS, _SELDOM_ROUNDS_OF_LONE_CASES = 12, 96
_EXTREME_STEPS = 100
_LONGEST_START, _MOST_STARTS = 3000, 20

_MOST_LAUNCHES_A_SIZE = 8
_STORED_CASES_A_BATCH = 8
_FAMILIES_A_BATCH = 14


def is_endless(rules: Rules, groups: Sequence[GroupPlan]) -> bool:
    """Whether the problem can make new inputs and answer them."""
    can_make = Role.RANDOM_CASES in rules.tools or bool(_families(groups))
    return can_make and rules.can_judge_new_inputs


def random_plan(rules: Rules, groups: Sequence[GroupPlan], seed: int, *, stored_first: bool = False) -> Iterator[Batch]:
    """Yields a search's batches. `stored_first` is for an inferred description, whose inputs are less sure."""
    stored = _stored_batches(groups, seed)
    if not is_endless(rules, groups):
        yield from stored
        return
    families = _families(groups)
    family_batches = _family_batches(families, seed)
    has_own_cases = Role.RANDOM_CASES in rules.tools and not is_derived(rules, Role.RANDOM_CASES)
    described = _described_rounds(rules, groups, seed)
    guided = _guided_rounds(rules, groups, seed, seldom=has_own_cases)
    varied = _varied_rounds(rules, groups, seed)
    yield from itertools.islice(stored, int(stored_first))
    if Role.RANDOM_CASES in rules.tools:
        yield _random_batch(rules, derive_seed(seed), *_OPENING, hard=0)
    if stored_first:
        yield from stored
    for round_number in itertools.count():
        hard = _HARD_CASES_A_BATCH if round_number >= _FIRST_HARD_ROUND else 0
        steps = (*_CLIMB, *[_TINY] * (_MANY_TINY_BATCHES if round_number > _FIRST_HARD_ROUND else 2))
        for step, (sizes, count) in enumerate(steps if has_own_cases else ()):
            yield _random_batch(rules, derive_seed(seed, round_number, step), sizes, count, hard)
        yield from itertools.islice(stored, 1)
        yield from next(described, ())
        # The largest families tend to be listed last, so the first hard round goes through all that are left.
        unseen = math.ceil(len(families) / _FAMILIES_A_BATCH) - _FIRST_HARD_ROUND
        for draws in itertools.islice(family_batches, max(1, unseen) if round_number == _FIRST_HARD_ROUND else 1):
            yield Batch(FamilyInputs(draws, check_repeatable=True), hard=min(hard, 1))
        yield from (*next(guided, ()), *next(varied, ()))


def described_plan(rules: Rules, groups: Sequence[GroupPlan], seed: int) -> Iterator[Batch]:
    """Yields batches from the description alone."""
    yield _random_batch(rules, derive_seed(seed), *_OPENING, hard=0)
    guided = _guided_rounds(rules, groups, seed, seldom=False)
    varied = _varied_rounds(rules, groups, seed)
    for batches in _described_rounds(rules, groups, seed):
        yield from (*batches, *next(guided, ()), *next(varied, ()))


def exhaustive_plan(rules: Rules, space: Space) -> Iterator[Batch]:
    # A description's whole space lists files of several tests too.
    alone = space["whole"] and is_derived(rules, Role.ENUMERATE)
    start, size, largest = 0, 16, 512 if cases_a_file(rules) > 1 and not alone else 128
    while start < space["count"]:
        yield Batch(EnumeratedCases(start, min(start + size, space["count"])), alone=alone)
        start, size = start + size, min(2 * size, largest)


def _described_rounds(rules: Rules, groups: Sequence[GroupPlan], seed: int) -> Iterator[list[Batch]]:
    """Yields the batches that the description adds to each round. Subtasks take turns with the whole problem."""
    styled = [(group.description, group.styled) for group in groups if group.styled]
    is_random = is_derived(rules, Role.RANDOM_CASES)
    if rules.description is None or not (styled or is_random):
        return
    whole: Description = rules.description
    settings = styled[0][1] if styled else StyledCases()
    subtasks = itertools.cycle(list(dict.fromkeys(subtask for subtask, _ in styled if subtask)) or [whole])
    drawn: Counter[tuple[Description, str]] = Counter()
    for round_number in itertools.count():
        batches, description = [], next(subtasks) if round_number % 3 == 2 else whole
        for step, (kind, count) in enumerate(_DESCRIBED_ROUND):
            if isinstance(kind, str):
                first = drawn[description, kind]
                drawn[description, kind] += count
                stream = StyledInputs(description, settings, kind, range(first, first + count), seed)
                batches.append(Batch(stream, large=kind == "large"))
            elif is_random:
                batches.append(_random_batch(rules, derive_seed(seed, round_number, step), kind, count, 0))
        yield batches


def _guided_rounds(rules: Rules, groups: Sequence[GroupPlan], seed: int, seldom: bool) -> Iterator[list[Batch]]:
    """Yields the episodes that end each round. They need a way to make one legal input from another."""
    if Role.MUTATE not in rules.tools and not (rules.validators and Role.RANDOM_CASES in rules.tools):
        return
    # A stored file may hold several cases, or need data files or arguments, and then it is no parent.
    stored = [case for group in groups for case in group.stored if not (case.checker_args or case.files or case.args)]
    small = [case for case in stored if case.input.size <= _LONGEST_START and not has_cases(rules)]
    starts = tuple(as_text(case.input.read()) for case in small[:_MOST_STARTS])
    period = _SELDOM_ROUNDS if cases_a_file(rules) > 1 else _SELDOM_ROUNDS_OF_LONE_CASES  # Those rounds are short.
    for number in itertools.count():
        first, earlier = (_SELDOM_EFFORT, number // period) if seldom else (_FIRST_EFFORT, number)
        effort = first << min(earlier, _MOST_DOUBLINGS)
        is_due = not seldom or number % period == _FIRST_SELDOM_ROUND
        batches = [Batch(Guided(derive_seed(seed, "guided", number), effort, starts))] * is_due
        if is_derived(rules, Role.RANDOM_CASES) and rules.mode.needs_answer:
            batches.append(Batch(ExtremeAnswers(derive_seed(seed, "extreme", number), _EXTREME_STEPS), large=True))
        yield batches


def _varied_rounds(rules: Rules, groups: Sequence[GroupPlan], seed: int) -> Iterator[list[Batch]]:
    """Yields the tiny cases in bulk that follow each round's episodes, and that double as those do."""
    if rules.description is None or not is_derived(rules, Role.RANDOM_CASES):
        return
    settings = next((group.styled for group in groups if group.styled), StyledCases())
    shares_files = cases_a_file(rules) >= _VARIANTS_OF_A_TEST
    variants, count = (_VARIANTS_OF_A_TEST, _VARIED_BATCHES_OF_TESTS) if shares_files else (_VARIANTS, _VARIED_BATCHES)
    for number in itertools.count():
        seeds = [derive_seed(seed, "varied", number, step) for step in range(count << min(number, _MOST_DOUBLINGS))]
        streams = (VariedCases(rules.description, settings, each, _VARIED_SIZES, variants) for each in seeds)
        yield [Batch(stream, bulk=True) for stream in streams]


def _random_batch(rules: Rules, seed: int, sizes: tuple[float, ...], count: int, hard: int) -> Batch:
    count = count if cases_a_file(rules) > 1 else min(count, _MOST_LAUNCHES_A_SIZE)
    # Each size gets a seed of its own, and so its own choice of features.
    stream = RandomCases(tuple((derive_seed(seed, number), size, count) for number, size in enumerate(sizes)))
    return Batch(stream, seed, mutants=count * len(sizes) // 5, hard=hard if max(sizes) > _LARGEST_EASY_SIZE else None)


def _stored_batches(groups: Sequence[GroupPlan], seed: int) -> Iterator[Batch]:
    cases = sorted(
        ((group.rules.name, case) for group in groups for case in group.stored), key=lambda c: c[1].input.size
    )
    for start in range(0, len(cases), _STORED_CASES_A_BATCH):
        stream = StoredInputs(tuple(cases[start : start + _STORED_CASES_A_BATCH]))
        yield Batch(stream, derive_seed(seed, "stored", start), mutants=32)


def _family_batches(families: Sequence[Family], seed: int) -> Iterator[tuple[tuple[Family, int], ...]]:
    """Each family in turn, for ever, with a fresh seed each time."""
    draws = ((family, derive_seed(seed, "family", n)) for n, family in enumerate(itertools.cycle(families)))
    while batch := tuple(itertools.islice(draws, _FAMILIES_A_BATCH)):
        yield batch


def _families(groups: Sequence[GroupPlan]) -> list[Family]:
    return [family for group in groups for family in group.families]
