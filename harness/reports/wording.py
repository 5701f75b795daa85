"""The words and number formats that all reports share."""

from harness.model.results import CaseResult, Condition, GroupResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.support.text import printable

MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "run-time error",
    Verdict.CE: "compile error",
    Verdict.JE: "judge error",
    Verdict.INVALID: "could not be graded",
    Verdict.SKIPPED: "not run",
}


def points(value: float | None, missing: str = "") -> str:
    """Returns a score as text, with at most two decimals, and none for a whole number."""
    return missing if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.2f} s"


def mebibytes(value: float | None) -> str:
    return "" if value is None else f"{value:.0f} MiB"


def who(graded: SubmissionResult) -> str:
    return name_and_id(graded.submission.name, graded.submission.id)


def name_and_id(name: str, identifier: str) -> str:
    """The name, with the id that tells namesakes apart."""
    return name if name == identifier else f"{name} ({identifier})"


def feedback(graded: SubmissionResult, max_score: float) -> str:
    """One paragraph for the student, with nothing of a secret case or of other students."""
    hints = [diagnosis.hint for diagnosis in graded.diagnosis]
    if graded.fails_when and not (graded.fails_when.secret or hints):
        hints.append(graded.fails_when.sentence)
    return " ".join(" ".join([f"{outcome(graded, max_score)}.", *hints]).split())


def condition(found: Condition) -> str:
    """The condition in words, with its evidence and its `where`."""
    where = f" As a `where`: {found.where}" if found.where and found.words else ""
    return f"{found.sentence} It failed {found.failed} of {found.tried} fresh inputs of that kind.{where}"


def outcome(graded: SubmissionResult, max_score: float) -> str:
    score = "no score" if graded.score is None else f"{points(graded.score)}/{points(max_score)}"
    return f"{graded.verdict} ({MEANINGS[graded.verdict]}), {score}"


def place(case: CaseResult) -> str:
    """The case's name and, in a file of several, which of them went wrong."""
    position = case.mismatch.position if case.mismatch else None
    return case.name if position is None else f"{case.name}, case {position} of the file"


def tally(group: GroupResult) -> str:
    """How many of the cases that ran were passed, and how many did not run."""
    passed = sum(case.verdict is Verdict.AC for case in group.cases)
    skipped = sum(case.verdict is Verdict.SKIPPED for case in group.cases)
    ran = len(group.cases) - skipped
    return ", ".join([f"{passed} of {ran} passed"] * bool(ran) + [f"{skipped} not run"] * bool(skipped))


def clipped(text: str, *, lines: int, characters: int) -> str:
    """The start of a text, with a last line that says how much was left out."""
    whole = text.rstrip("\n")
    kept = "\n".join(whole[:characters].split("\n")[:lines])
    if kept == whole:
        return whole
    missing = whole.count("\n") - kept.count("\n")
    return f"{kept}\n... {missing:,} more line{'s' * (missing > 1)}" if missing else f"{kept}..."


def visible(text: str) -> str:
    """Returns the text with control characters spelt out, and CRLF as a plain line end."""
    text = text.replace("\r\n", "\n")
    return text if text.replace("\n", "").replace("\t", "").isprintable() else printable(text)
