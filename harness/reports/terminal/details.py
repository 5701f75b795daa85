"""What went wrong with one submission, in full or in brief."""

from itertools import zip_longest

from harness.model.results import CaseResult, Counterexample, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import wording
from harness.reports.terminal.style import Style, columns, cut, one_line, padded, safe_lines
from harness.reports.terminal.table import Column, lay_out

_INDENT = "    "
_COMPARED_LINES = 6


def heading(graded: SubmissionResult, max_score: float, style: Style) -> str:
    remarks = [", late"] if graded.submission.late else []
    if graded.as_labelled is not None:
        remarks.append(", as labelled" if graded.as_labelled else ", NOT as labelled")
    outcome = style.verdict(graded.verdict, wording.outcome(graded, max_score))
    return f"{style.bold(one_line(wording.who(graded)))}: {outcome}{''.join(remarks)}"


def in_full(graded: SubmissionResult, style: Style, shown: dict[Counterexample, SubmissionResult]) -> list[str]:
    """`shown` holds the counterexamples printed so far, each with its first owner, and is added to."""
    lines = _failure(case, style) if (case := graded.first_failure) else []
    for diagnosis in graded.diagnosis:
        lines.append(f"  behaves like: {style.bold(one_line(diagnosis.name))}")
        lines += style.wrap(diagnosis.hint, _INDENT)
    if found := graded.counterexample:
        owner = shown.setdefault(found, graded)
        repeated = [f"  counterexample: the same as for {one_line(wording.who(owner))}"]
        lines += _counterexample(found, style) if owner is graded else repeated
    if graded.verdict is not Verdict.AC:
        lines += _block("compiler message", graded.compiler_message, 20)
    return lines + notes(graded, style)


def in_brief(graded: SubmissionResult, style: Style) -> list[str]:
    lines = []
    if case := graded.first_failure:
        lines.append(cut(one_line(f"  {wording.place(case)}: {_gist(case)}"), style.width))
    if graded.verdict is Verdict.CE:
        message = safe_lines(graded.compiler_message)
        lines.append(cut("  " + next((line for line in message if "error" in line.lower()), message[0]), style.width))
    lines += [f"  behaves like: {one_line(diagnosis.name)}" for diagnosis in graded.diagnosis]
    return lines + notes(graded, style)


def notes(graded: SubmissionResult, style: Style) -> list[str]:
    return [line for note in graded.notes for line in style.wrap(note, "  note: ")]


def case_table(graded: SubmissionResult, style: Style) -> list[str]:
    cases = graded.cases
    if not cases:
        return []
    verdicts = [case.verdict for case in cases]
    table = [
        Column("Case", [one_line(case.name) for case in cases]),
        Column("Verdict", list(map(str, verdicts)), verdicts=verdicts),
        Column("Time", [wording.seconds(case.cpu_seconds) for case in cases], "right"),
        Column("Memory", [wording.mebibytes(case.peak_mib) for case in cases], "right"),
    ]
    room = max(style.width - 2 - sum(column.width + style.gap for column in table), 20)
    table.append(Column("Detail", [cut(one_line(_gist(case)), room) for case in cases]))
    return ["", *(f"  {line}" for line in lay_out(table, style))]


def _gist(case: CaseResult) -> str:
    """One line on why a case failed."""
    if case.verdict is Verdict.WA and case.mismatch:
        expected, actual = case.mismatch.expected.strip(), case.mismatch.actual.strip()
        if expected and "\n" not in expected + actual and len(expected + actual) <= 60:
            return f"expected {expected}, got {actual or 'nothing'}"
    return " ".join(case.message.split())


def _failure(case: CaseResult, style: Style) -> list[str]:
    lines = [f"  first failure: {one_line(wording.place(case))}"]
    if case.message:
        lines += style.wrap(wording.clipped(case.message, lines=10, characters=800), _INDENT)
    if case.mismatch and case.verdict is Verdict.WA:
        lines += _side_by_side(case.mismatch.expected, case.mismatch.actual, style)
    return lines + _block("stderr", case.stderr, 8)


def _counterexample(found: Counterexample, style: Style) -> list[str]:
    title = "counterexample" if found.verdict is Verdict.WA else f"counterexample ({found.verdict})"
    lines = _block(title, found.input or "(empty input)", 25)
    if outputs := _side_by_side(found.expected, found.actual, style):
        lines += ["", *outputs]
    if found.explanation.strip():
        drawing = safe_lines(wording.clipped(found.explanation, lines=45, characters=9000))
        lines += ["", *(cut(_INDENT + line, style.width).rstrip() for line in drawing)]
    return lines


def _block(title: str, text: str, most_lines: int) -> list[str]:
    if not text.strip():
        return []
    lines = safe_lines(wording.clipped(text, lines=most_lines, characters=most_lines * 150))
    return [f"  {title}:", *((_INDENT + line).rstrip() for line in lines)]


def _side_by_side(expected: str, actual: str, style: Style) -> list[str]:
    """A few lines around the first that differs, marked when there are several. An interactive run has none."""
    if not (expected or actual):
        return []
    left, right = (safe_lines(text) if text.strip() else ["(nothing)"] for text in (expected, actual))
    pairs = list(zip_longest(left, right, fillvalue=""))
    first = next((index for index, (ours, theirs) in enumerate(pairs) if ours.split() != theirs.split()), 0)
    start = max(min(first - 2, len(pairs) - _COMPARED_LINES), 0)
    half = max((style.width - 10) // 2, 12)
    shown = [_from_difference(*pair, half) for pair in pairs[start : start + _COMPARED_LINES]]
    width = max(columns(ours) for ours, _ in [("expected", ""), *shown])
    lines = [f"{_INDENT}{padded('expected', width)} | actual"]
    if start:
        lines.append(f"{_INDENT}...")
    for index, (ours, theirs) in enumerate(shown, start):
        margin = "  > " if index == first and len(pairs) > 1 else _INDENT
        lines.append(f"{margin}{padded(ours, width)} | {theirs}".rstrip())
    if start + _COMPARED_LINES < len(pairs):
        lines.append(f"{_INDENT}...")
    return lines


def _from_difference(ours: str, theirs: str, width: int) -> tuple[str, str]:
    """Two lines cut to a width, so that where they part is still in view."""
    alike = next((at for at, pair in enumerate(zip_longest(ours, theirs)) if pair[0] != pair[1]), 0)
    if max(columns(ours), columns(theirs)) > width and alike > width // 2:
        ours, theirs = (f"...{line[alike - width // 4 :]}" for line in (ours, theirs))
    return cut(ours, width), cut(theirs, width)
