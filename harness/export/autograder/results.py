"""Gradescope's results.json. Of a secret group it shows the verdict and the score, and nothing else."""

from typing import Any

from harness.model.results import CaseResult, GroupResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports.wording import MEANINGS, clipped, outcome, place
from harness.support.text import printable

_FOR_STAFF = "The score of 0 only holds the place: please tell the course staff."
_UNCONFINED = "This run was not confined, because the course staff allowed that."


def results_of(graded: SubmissionResult, max_score: float, sandboxed: bool) -> dict[str, Any]:
    if graded.verdict is Verdict.JE:
        return judge_error()
    lines = [outcome(graded, max_score), *graded.notes]
    if graded.verdict is Verdict.CE:
        lines.append(clipped(graded.compiler_message, lines=60, characters=6000))
    if graded.score is None:
        lines.append(f"Submit again if you can. {_FOR_STAFF}")
    if not sandboxed:
        lines.append(_UNCONFINED)
    return _results(graded.verdict, graded.score, lines, [_test(group) for group in graded.groups])


def judge_error(reason: str = "") -> dict[str, Any]:
    """Returns the results for a failure of the autograder. Give no checker's message: it may quote a secret case."""
    lines = ["JE (judge error): the autograder failed, through no fault of your program.", reason, _FOR_STAFF]
    return _results(Verdict.JE, None, lines, [])


def _results(verdict: Verdict, score: float | None, lines: list[str], tests: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "score": score or 0,
        "output": printable("\n\n".join(filter(None, lines))),
        # The default format would render HTML from a file's name or a compiler's message.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"verdict": verdict, "needs_review": score is None},
        "tests": tests,
    }


def _test(group: GroupResult) -> dict[str, Any]:
    lines = [f"{group.verdict} ({MEANINGS[group.verdict]})"]
    if group.verdict is Verdict.AC and group.rules.requires and group.score != group.max_score:
        lines.append(f"It scores only when these pass too: {', '.join(group.rules.requires)}.")
    if group.rules.public:
        failures = [case for case in group.cases if case.verdict not in (Verdict.AC, Verdict.SKIPPED)]
        lines += map(_failure, failures[:3])
    return {
        "name": group.rules.name,
        "score": group.score,
        "max_score": group.max_score,
        "status": "passed" if group.verdict is Verdict.AC and group.score == group.max_score else "failed",
        "output": printable("\n\n".join(lines)),
        "visibility": "visible",
    }


def _failure(case: CaseResult) -> str:
    parts = [f"{place(case)}: {case.verdict} {case.message}".strip()]
    texts = {"Error output": case.stderr}
    if mismatch := case.mismatch:
        texts = {"Input": mismatch.input, "Expected": mismatch.expected, "Your output": mismatch.actual} | texts
    parts += [f"{label}:\n{clipped(text, lines=30, characters=2000)}" for label, text in texts.items() if text]
    return "\n".join(parts)
