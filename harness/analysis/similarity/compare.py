"""Comparing a class's programs with each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from harness.analysis.similarity.features import features_of, starter_features
from harness.analysis.similarity.passages import side_by_side
from harness.analysis.similarity.results import Evidence, Pair
from harness.analysis.similarity.scoring import FeatureIndex, Floats, Integers
from harness.errors import InputError
from harness.programs.program import Program
from harness.support.progress import Stages, unseen

MOST_PAIRS = 5_000_000
_MOST_WHO_SHARE_A_RARE_OUTPUT = 4
_GAIN_AN_OUTPUT, _MOST_OUTPUTS = 0.1, 4
"""Each rare wrong output closes this share of the gap between a pair's score and 1, for up to so many outputs."""

WrongOutputs = Mapping[str, Collection[tuple[str, str]]]
"""For each submission's id, the name of each case that it got wrong and the digest of what it printed."""


@dataclass(frozen=True, slots=True)
class Ranking:
    """Pairs, the most alike first. They are held in arrays, since 2,000 programs make two million."""

    ids: Sequence[str]
    keys: Integers
    """Of the programs at places `a` < `b` in `ids`: `a * len(ids) + b`."""
    scores: Floats
    outputs: Mapping[int, Mapping[int, int]]

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Pair]:
        for key, score in zip(map(int, self.keys), map(float, self.scores), strict=True):
            a, b = divmod(key, len(self.ids))
            yield Pair(self.ids[a], self.ids[b], score, self.outputs.get(a, {}).get(b, 0))


def rank_pairs(
    programs: Mapping[str, Program],
    least: float,
    starters: Sequence[Program] = (),
    wrong_outputs: WrongOutputs | None = None,
    stages: Stages = unseen,
) -> Ranking:
    """Returns the pairs of programs, given by id, that score at least `least`. With 0, that is every pair."""
    ids, count = list(programs), len(programs)
    if not least and count * (count - 1) // 2 > MOST_PAIRS:
        raise InputError(f"{count} submissions make more than the limit of {MOST_PAIRS:,} pairs; raise --least above 0")
    index = FeatureIndex(_features(list(programs.values()), starters, stages))
    outputs = _shared_rare_outputs([(wrong_outputs or {}).get(each, ()) for each in ids])
    keys, scores = [np.empty(0, np.int64)], [np.empty(0)]
    for a in range(count):
        partners = outputs.get(a, {})
        others, row = index.scores(a, every=not least, also=list(partners))
        for b, shared in partners.items():
            row[others == b] += (1 - row[others == b]) * _GAIN_AN_OUTPUT * min(shared, _MOST_OUTPUTS)
        row = row.round(4)
        # Where only candidates are scored, a pair may be found from one side only.
        kept = (row >= least) & (others > a if len(others) == count and not least else others != a)
        keys.append(np.minimum(others[kept], a) * count + np.maximum(others[kept], a))
        scores.append(row[kept])
    distinct, places = np.unique(np.concatenate(keys), return_index=True)
    found = np.concatenate(scores)[places]
    order = np.argsort(-found, kind="stable")
    return Ranking(ids, distinct[order], found[order], outputs)


def evidence_for(
    ranking: Ranking, programs: Mapping[str, Program], most: int, starters: Sequence[Program] = ()
) -> Evidence:
    """Returns the first `most` pairs with their matching passages."""
    shown = (side_by_side(pair, programs[pair.a], programs[pair.b], starters) for pair in islice(ranking, most))
    return Evidence(tuple(shown), len(ranking))


def _features(programs: list[Program], starters: Sequence[Program], stages: Stages) -> list[Integers]:
    given = {feature for starter in starters for feature in starter_features(starter)}
    distinct = dict.fromkeys(programs)
    found = {}
    with stages("Reading", len(distinct), "programs") as advance:
        for program in distinct:
            found[program] = np.fromiter(features_of(program) - given, np.int64)
            advance(1)
    return [found[program] for program in programs]


def _shared_rare_outputs(outputs: Sequence[Collection[tuple[str, str]]]) -> dict[int, dict[int, int]]:
    """Counts, for each two programs, the different wrong outputs that they share with few others.

    One output on many cases counts once, so two programs that print nothing are hardly alike for it.
    """
    printed_by: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for program, own in enumerate(outputs):
        for output in own:
            printed_by[output].append(program)
    most = min(_MOST_WHO_SHARE_A_RARE_OUTPUT, max(2, len(outputs) // 10), len(outputs) - 1)
    rare = {
        (pair, digest) for (_, digest), who in printed_by.items() if len(who) <= most for pair in combinations(who, 2)
    }
    shared: dict[int, dict[int, int]] = {}
    for (a, b), count in Counter(pair for pair, _ in rare).items():
        shared.setdefault(a, {})[b] = shared.setdefault(b, {})[a] = count
    return shared
