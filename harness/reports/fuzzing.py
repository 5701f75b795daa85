"""A fuzzing result as text for a terminal, and as JSON."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from textwrap import indent
from typing import Any

from harness.fuzzing.finding import Finding
from harness.fuzzing.results import Failure, FuzzResult
from harness.model.verdict import Verdict
from harness.support.text import count_of, excerpt, printable

FORMAT = 1

_MOST_LINES = 60
_MOST_DRAWN_LINES = 150
_MOST_ERROR_LINES = 14
_WIDEST_LINE = 400
_WIDEST_COLUMN = 38
_LONGEST_OUTPUT_IN_JSON = 1 << 20


def render_text(result: FuzzResult) -> str:
    parts = [part for failure in result.failures for part in _failure_parts(failure)]
    return "\n\n".join([*parts, *(f"Note: {note}" for note in result.notes)])


def summary(result: FuzzResult) -> str:
    """The last line of a search. It claims a proof only for a space that was covered."""
    space, spent = result.space, f"in {result.seconds:.1f} s"
    if space and result.covered:
        verb = "is" if len(result.programs) == 1 else "are"
        return f"{' and '.join(result.programs)} {verb} correct on all {space['count']:,} {space['noun']}"
    tried = (
        f"{result.cases_tried:,} of {space['count']:,} {space['noun']}"
        if space
        else count_of(result.cases_tried, "case")
    )
    if result.failures and not result.cases_tried:
        return ""
    if result.failures:
        replay = "" if space else f"; --seed {result.seed} finds it again"
        return f"Found a failure after {tried} {spent}{replay}."
    stopped = "Interrupted. " if result.interrupted else ""
    if not result.cases_tried:
        return f"{stopped}No case was finished {spent}, so nothing is known."
    return f"{stopped}No failure in {tried} {spent}. That is not a proof."


def render_json(result: FuzzResult) -> str:
    document = {
        "format": FORMAT,
        "seed": result.seed,
        "cases_tried": result.cases_tried,
        "seconds": round(result.seconds, 3),
        "complete": result.complete,
        "interrupted": result.interrupted,
        "space": result.space and {**result.space, "covered": result.covered},
        "failures": [_failure_object(failure) for failure in result.failures],
        "notes": result.notes,
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def describe(finding: Finding, explanation: str = "") -> Iterator[str]:
    """The input, its drawing, and the two outputs, as paragraphs."""
    yield _section("Input", finding.input, _MOST_LINES)
    if explanation:
        yield _section("Explanation", explanation, _MOST_DRAWN_LINES)
    if finding.expected or finding.actual:
        yield _side_by_side(finding)
    if finding.stderr.strip():
        yield _section("Standard error", finding.stderr, _MOST_ERROR_LINES, from_end=finding.sanitizer is None)


def _failure_parts(failure: Failure) -> Iterator[str]:
    finding, name = failure.finding, printable(failure.program, one_line=True)
    headline = f"{name}: {finding.verdict}" + (f", {finding.message}" if finding.message else "")
    if finding.sanitizer and finding.sanitizer.source_line:
        headline += f"\n    {excerpt(finding.sanitizer.source_line, _WIDEST_LINE)}"
    yield headline
    if finding.verdict is Verdict.CE:
        yield finding.stderr.rstrip()
        return
    yield from describe(finding, failure.explanation)
    if failure.origin:
        yield f"First seen on {failure.origin}."
    yield from (f"Note: {note}" for note in _notes(failure))


def _notes(failure: Failure) -> list[str]:
    unsteady = (
        f"The failure did not repeat on every run: {failure.program} also passed this input. "
        "Look for uninitialised memory, or a use of the clock or of random numbers."
    )
    return [*failure.finding.notes, *([] if failure.finding.repeats else [unsteady])]


def _failure_object(failure: Failure) -> dict[str, Any]:
    finding = failure.finding
    report = finding.sanitizer
    return {
        "program": failure.program,
        "verdict": finding.verdict,
        "input": finding.input,
        "expected": finding.expected,
        "actual": excerpt(finding.actual, _LONGEST_OUTPUT_IN_JSON),
        "message": finding.message,
        "stderr": finding.stderr,
        "sanitizer": report and {"error": report.error, "place": report.place, "source_line": report.source_line},
        "repeats": finding.repeats,
        "origin": failure.origin,
        "explanation": failure.explanation,
        "notes": _notes(failure),
    }


def _section(title: str, text: str, most: int, *, from_end: bool = False) -> str:
    lines = text.strip("\n").split("\n")
    shown = [excerpt(line, _WIDEST_LINE) for line in (lines[-most:] if from_end else lines[:most])]
    if len(lines) > most:
        shown.insert(0 if from_end else most, f"... ({count_of(len(lines) - most, 'more line')})")
    return f"{title}:\n" + indent("\n".join(shown), "    ")


def _side_by_side(finding: Finding) -> str:
    from tabulate import tabulate

    expected, actual = (text.splitlines() or ["(nothing)"] for text in (finding.expected, finding.actual))
    pairs = list(zip_longest(expected, actual, fillvalue=""))
    differs = [ours.split() != theirs.split() for ours, theirs in pairs]
    start = max(0, differs.index(True) - _MOST_LINES // 3) if any(differs) else 0
    shown = slice(start, start + _MOST_LINES // 2)
    if any(len(line) > _WIDEST_COLUMN for pair in pairs[shown] for line in pair):
        outputs = (("Expected", expected), ("Actual", actual))
        where = f", from line {start + 1}" if start else ""
        return "\n\n".join(
            _section(title + where, "\n".join(lines[start:]), _MOST_LINES // 2) for title, lines in outputs
        )
    rows = [
        (f"{'>' if differs[number] else ' '} {number + 1}", *(printable(line) for line in pairs[number]))
        for number in range(len(pairs))[shown]
    ]
    table = tabulate(rows, ("Line", "Expected", "Actual"), disable_numparse=True, colalign=("right", "left", "left"))
    return table + (f"\n... ({count_of(len(pairs) - shown.stop, 'more line')})" if len(pairs) > shown.stop else "")
