"""The whole class on one self-contained page, made to be projected."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from harness.analysis import overview
from harness.analysis.similarity.graded import class_evidence
from harness.analysis.similarity.results import Evidence
from harness.model.marks import AssignmentResult
from harness.model.results import Counterexample, GradeResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import anonymity, totals, wording
from harness.reports.listings import Listings
from harness.reports.pages import Drawings, render_page
from harness.support.store import Store

_BANDS = 10


def render(result: GradeResult) -> str:
    return render_page(
        "class.html",
        result=result,
        title=result.title or result.problem,
        numbers=anonymity.numbers([graded.submission for graded in result.submissions]),
        masker=anonymity.Masker(result.submissions),
        by_group=overview.by_group,
        verdict_counts=overview.verdict_counts(result),
        middle=overview.mean_and_median(result),
        unscored=[graded for graded in result.submissions if graded.score is None],
        distribution=score_distribution(result),
        pass_rates=pass_rates(result),
        bugs=_bugs(result),
        bug_names={
            graded.submission.id: bug.diagnosis.name for bug in overview.shared_bugs(result) for graded in bug.members
        },
        challenged=_challenged([result]),
        drawings=Drawings(),
        sources=_sources([result]),
        similar=_similar([result]),
    )


def render_assignment(result: AssignmentResult) -> str:
    return render_page(
        "assignment.html",
        result=result,
        title=result.title,
        totals=totals,
        numbers=anonymity.numbers([student.submission for student in result.students]),
        masker=anonymity.Masker(graded for grading in result.problems for graded in grading.submissions),
        middle=overview.mean_and_median(result),
        unscored=[student for student in result.students if student.score is None],
        distribution=score_distribution(result),
        pass_rates=[_acceptance(grading) for grading in result.problems],
        bugs=[bug for grading in result.problems for bug in _bugs(grading, grading.problem)],
        challenged=_challenged(result.problems),
        drawings=Drawings(),
        sources=_sources(result.problems),
        similar=_similar(result.problems),
    )


def _sources(results: Sequence[GradeResult]) -> dict[tuple[str, str], object]:
    """Returns the listings by problem and id. Where there is no room for all, a teacher wants those that failed."""
    everyone = [(result.problem, graded) for result in results for graded in result.submissions]
    everyone.sort(key=lambda each: each[1].verdict is Verdict.AC)
    with Store() as store:
        listings = Listings(store)
        return {(problem, each.submission.id): listings.of(each.submission.program) for problem, each in everyone}


def _similar(results: Sequence[GradeResult]) -> list[tuple[str, Evidence, dict[str, SubmissionResult]]]:
    """Returns, for each problem that has similar pairs, its name if there are several, the pairs, and who is who."""
    with Store() as store:
        return [
            (result.problem if len(results) > 1 else "", evidence, {g.submission.id: g for g in result.submissions})
            for result in results
            if (evidence := class_evidence(result.submissions, store)).shown
        ]


def _bugs(result: GradeResult, problem: str = "") -> list[tuple[overview.SharedBug, Counterexample | None, str]]:
    return [(bug, _clearest_example(bug), problem) for bug in overview.shared_bugs(result)]


def _challenged(results: Sequence[GradeResult]) -> list[tuple[Counterexample, list[SubmissionResult], str]]:
    return [
        (*found, result.problem * (len(results) > 1)) for result in results for found in overview.challenged(result)
    ]


def _clearest_example(bug: overview.SharedBug) -> Counterexample | None:
    """Returns a counterexample to show the class: never secret, and if possible from a student with one bug."""
    found = [
        (len(graded.diagnosis), len(example.input), example)
        for graded in bug.members
        if (example := graded.counterexample) and not example.secret
    ]
    return min(found, key=lambda entry: entry[:2])[2] if found else None


@dataclass(frozen=True, slots=True)
class Bar:
    """One bar of a chart."""

    label: str
    count: int
    share: float
    """Of the chart's full length."""
    description: str


def score_distribution(result: GradeResult | AssignmentResult) -> list[Bar]:
    """Returns a bar for each tenth of the points and one for full marks, or none if no points can be won."""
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


def _acceptance(result: GradeResult) -> Bar:
    count, total = overview.verdict_counts(result).get(Verdict.AC, 0), len(result.submissions)
    return Bar(result.problem, count, count / max(total, 1), f"{count} of {total}")


def pass_rates(result: GradeResult) -> list[Bar]:
    """Returns a bar for each group: how many passed it, of the submissions that ran."""
    ran = [graded for graded in result.submissions if graded.groups]
    passed = Counter(group.rules.name for graded in ran for group in graded.groups if group.verdict is Verdict.AC)
    counts = [(rules.name, passed[rules.name]) for rules in result.groups]
    return [Bar(name, count, count / max(len(ran), 1), f"{count} of {len(ran)}") for name, count in counts]
