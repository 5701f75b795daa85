"""The result as JSON, for scripts. docs/reference/reports.md lists the keys."""

import json
import re
from dataclasses import asdict
from typing import Any

from harness.model.results import CaseResult, Condition, Counterexample, GradeResult, GroupResult, SubmissionResult

FORMAT = 1
# Indenting is several times slower than not, and only a small report is read by eye.
_MOST_INDENTED_CASES = 3000
# Controls and direction marks could drive a terminal, and a lone surrogate has no UTF-8 form.
_BEST_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render(result: GradeResult) -> str:
    submissions = (submission_entry(graded, result.max_score) for graded in result.submissions)
    header = {"format": FORMAT, "problem": result.problem, **setting(result)}
    if sum(len(graded.cases) for graded in result.submissions) <= _MOST_INDENTED_CASES:
        return dumps(header | {"submissions": list(submissions)}, indent=2) + "\n"
    # A line for each submission, so that only one is held as dictionaries at a time.
    lines = ",\n".join(map(dumps, submissions))
    return f'{dumps(header).removesuffix("}")}, "submissions": [\n{lines}\n]}}\n'


def setting(result: GradeResult) -> dict[str, Any]:
    """Returns what a problem was graded on."""
    return {
        "title": result.title,
        "seed": result.seed,
        "suite_hash": result.suite_hash,
        "limits": {name: number(value) for name, value in asdict(result.limits).items()},
        "sandboxed": result.sandboxed,
    }


def dumps(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    if text.isascii() and "\x7f" not in text:
        return text
    return _BEST_ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def submission_entry(graded: SubmissionResult, max_score: float) -> dict[str, Any]:
    submission = graded.submission
    return {
        "id": submission.id,
        "name": submission.name,
        "full_name": submission.full_name or None,
        "student": asdict(submission.student) if submission.student else None,
        "language": submission.program.language if submission.program else None,
        "late": submission.late,
        "verdict": graded.verdict,
        "score": number(graded.score),
        "max_score": number(max_score),
        "as_labelled": graded.as_labelled,
        "groups": [_group(group) for group in graded.groups],
        "notes": graded.notes,
        "compiler_message": graded.compiler_message,
        "diagnosis": [diagnosis.name for diagnosis in graded.diagnosis],
        "hints": [diagnosis.hint for diagnosis in graded.diagnosis],
        "counterexample": _counterexample(graded.counterexample) if graded.counterexample else None,
        **condition_keys(graded.fails_when),
        "bug": graded.bug,
        "challenge": _counterexample(graded.challenge) if graded.challenge else None,
        "cases": [_case(case) for case in graded.cases],
    }


def condition_keys(condition: Condition | None) -> dict[str, str | None]:
    where, words = (condition.where, condition.sentence) if condition else (None, None)
    return {"fails_when": where, "fails_when_words": words}


def _group(group: GroupResult) -> dict[str, Any]:
    return {
        "name": group.rules.name,
        "verdict": group.verdict,
        "score": number(group.score),
        "max_score": number(group.max_score),
        "public": group.rules.public,
    }


def _counterexample(found: Counterexample) -> dict[str, Any]:
    return {
        "input": found.input,
        "expected": found.expected,
        "actual": found.actual,
        "verdict": found.verdict,
        "secret": found.secret,
    }


def _case(case: CaseResult) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "name": case.name,
        "verdict": case.verdict,
        "fraction": number(case.fraction),
        "cpu_seconds": _rounded(case.cpu_seconds, 4),
        "wall_seconds": _rounded(case.wall_seconds, 4),
        "peak_mib": _rounded(case.peak_mib, 2),
    }
    if case.message:
        entry["message"] = case.message
    if case.stderr:
        entry["stderr"] = case.stderr
    if mismatch := case.mismatch:
        entry["mismatch"] = {
            "position": mismatch.position,
            "input": mismatch.input,
            "expected": mismatch.expected,
            "actual": mismatch.actual,
        }
    return entry


def number(value: float | None) -> float | None:
    """Returns a number rounded for JSON: 40, not 40.0 or 40.00000000000001."""
    if value is None:
        return None
    value = round(value, 6)
    return int(value) if value == int(value) else value


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
