"""The whole class on one self-contained page, made to be projected."""

from harness.model.results import Counterexample, GradeResult
from harness.model.verdict import Verdict
from harness.reports import overview
from harness.reports.pages import charts
from harness.reports.pages.drawings import Drawings
from harness.reports.pages.environment import render_page
from harness.reports.pages.listings import Listings
from harness.support.store import Store


def render(result: GradeResult) -> str:
    # Where a large class leaves no room for every source, a teacher wants those that failed.
    failed_first = sorted(result.submissions, key=lambda graded: graded.verdict is Verdict.AC)
    with Store() as store:
        listings = Listings(store)
        sources = {graded.submission.id: listings.of(graded.submission.program) for graded in failed_first}
    return render_page(
        "class.html",
        result=result,
        numbers={graded.submission.id: number for number, graded in enumerate(result.submissions, 1)},
        by_group=overview.by_group,
        verdict_counts=overview.verdict_counts(result),
        middle=overview.mean_and_median(result),
        unscored=[graded for graded in result.submissions if graded.score is None],
        distribution=charts.score_distribution(result),
        pass_rates=charts.pass_rates(result),
        bugs=[(bug, _clearest_example(bug)) for bug in overview.shared_bugs(result) + overview.look_alikes(result)],
        drawings=Drawings(),
        sources=sources,
    )


def _clearest_example(bug: overview.SharedBug) -> Counterexample | None:
    """The class sees this one, so it is never secret. A student with a second bug may show that one instead."""
    found = [
        (len(graded.diagnosis), len(example.input), example)
        for graded in bug.members
        if (example := graded.counterexample) and not example.secret
    ]
    return min(found, key=lambda entry: entry[:2])[2] if found else None
