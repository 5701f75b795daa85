"""The figures behind the class page's two charts."""

from collections import Counter
from dataclasses import dataclass

from harness.model.results import GradeResult
from harness.model.verdict import Verdict
from harness.reports import overview, wording

_BANDS = 10


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    count: int
    share: float
    """Of the chart's full length."""
    description: str


def score_distribution(result: GradeResult) -> list[Bar]:
    """Ten equal bands, and full marks apart. There are none where no points can be won."""
    top = result.max_score
    if not top:
        return []
    counts = Counter(min(int(round(score / top * _BANDS, 6)), _BANDS) for score in overview.scores(result))
    tallest = max(counts.values(), default=1)
    edges = [wording.points(top * band / _BANDS) for band in range(_BANDS + 1)]
    bars = [
        Bar(f"{edges[band]}+", counts[band], counts[band] / tallest, f"from {edges[band]} to under {edges[band + 1]}")
        for band in range(_BANDS)
    ]
    return [*bars, Bar(edges[-1], counts[_BANDS], counts[_BANDS] / tallest, "full marks")]


def pass_rates(result: GradeResult) -> list[Bar]:
    """For each group, how many passed it of those that ran."""
    ran = [graded for graded in result.submissions if graded.groups]
    passed = Counter(group.rules.name for graded in ran for group in graded.groups if group.verdict is Verdict.AC)
    counts = [(rules.name, passed[rules.name]) for rules in result.groups]
    return [Bar(name, count, count / max(len(ran), 1), f"{count} of {len(ran)}") for name, count in counts]
