"""Puts the terminal report's parts in order, and decides how much to say of each submission."""

from collections.abc import Iterator

from harness.model.results import Counterexample, GradeResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import overview, wording
from harness.reports.terminal import details
from harness.reports.terminal.style import Style, one_line
from harness.reports.terminal.table import submissions_table
from harness.support.text import count_of

MOST_FAILURES_IN_FULL = 20
_MOST_NAMES_A_BUG = 8


def render(result: GradeResult, *, colour: bool, width: int, every_case: bool = False) -> str:
    style = Style(colour, max(width, 40))
    failures = sum(graded.verdict is not Verdict.AC for graded in result.submissions)
    brief = failures > MOST_FAILURES_IN_FULL and not every_case
    parts = [_title(result, style)]
    if result.submissions:
        parts.append(submissions_table(result, style))
    told = _stories(result, style, brief, every_case)
    parts += [[line for story in told for line in story]] if brief else told
    parts += [_shared_bugs(result, style, brief), _summary(result, style, brief)]
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _title(result: GradeResult, style: Style) -> list[str]:
    facts = [] if result.seed is None else [f"seed {result.seed}"]
    facts.append(f"limits {result.limits.time_seconds:g} s and {result.limits.memory_mib:g} MiB")
    facts.append(f"out of {wording.points(result.max_score)}")
    if not result.sandboxed:
        facts.append("no sandbox")
    name = result.problem if result.title in ("", result.problem) else f"{result.title} ({result.problem})"
    return [style.bold(line) for line in style.wrap(f"{name}: {', '.join(facts)}")]


def _stories(result: GradeResult, style: Style, brief: bool, every_case: bool) -> Iterator[list[str]]:
    shown: dict[Counterexample, SubmissionResult] = {}
    for graded in result.submissions:
        short = brief and graded.as_labelled is not False
        lines = details.in_brief(graded, style) if short else details.in_full(graded, style, shown)
        if every_case:
            lines += details.case_table(graded, style)
        if lines or graded.verdict is not Verdict.AC or graded.as_labelled is False:
            yield [details.heading(graded, result.max_score, style), *lines]


def _shared_bugs(result: GradeResult, style: Style, brief: bool) -> list[str]:
    """A brief report has given no hints so far, so it lists the bugs of one student too."""
    lines = []
    for bug in overview.shared_bugs(result):
        if brief or len(bug.members) > 1:
            names = [graded.submission.name for graded in bug.members[:_MOST_NAMES_A_BUG]]
            others = len(bug.members) - len(names)
            lines.append(f"  {one_line(bug.diagnosis.name)}: {count_of(len(bug.members), 'submission')}")
            lines += style.wrap(bug.diagnosis.hint, "    ") if brief else []
            lines += style.wrap(", ".join(names) + (f" and {others} more" if others else ""), "    ")
    return [style.bold("Known bugs"), *lines] if lines else []


def _summary(result: GradeResult, style: Style, brief: bool) -> list[str]:
    total = len(result.submissions)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in overview.verdict_counts(result).items())
    sentences = [f"{count_of(total, 'submission')}: {counts}." if total else "No submissions."]
    labelled = [graded.as_labelled for graded in result.submissions if graded.as_labelled is not None]
    if labelled:
        sentences.append(f"{sum(labelled)} of {len(labelled)} as labelled.")
    elif total > 1 and (middle := overview.mean_and_median(result)):
        sentences.append(f"Mean {wording.points(middle[0])}, median {wording.points(middle[1])}.")
    if late := sum(graded.submission.late for graded in result.submissions):
        sentences.append(f"{late} late.")
    if unscored := total - len(overview.scores(result)):
        sentences.append(f"{unscored} left unscored for you to decide.")
    lines = style.wrap(" ".join(sentences))
    if brief:
        lines += style.wrap("For counterexamples and whole messages, add --only ID or --html FILE.")
    return lines
