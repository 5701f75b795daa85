"""The result for a terminal: a table of submissions, what went wrong with each, and a summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from tabulate import DataRow, TableFormat, tabulate

from harness.analysis import overview
from harness.model.results import CaseResult, Counterexample, GradeResult, GroupResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import wording
from harness.reports.terminal_style import Style, columns, cut, one_line, padded, safe_lines, shortened, without_colour
from harness.support.text import count_of

MOST_FAILURES_IN_FULL = 20
_MOST_NAMES_A_BUG = 8
_NARROWEST_NAME = 12
_LETTERS = {verdict: verdict[0] for verdict in Verdict} | {Verdict.AC: ".", Verdict.SKIPPED: "-"}
_INDENT = "    "
_COMPARED_LINES = 6


def render(result: GradeResult, *, colour: bool, width: int, every_case: bool = False) -> str:
    """Returns the report. With many failures each is told in brief, unless `every_case` asks for all."""
    style = Style(colour, max(width, 40))
    failures = sum(graded.verdict is not Verdict.AC for graded in result.submissions)
    brief = failures > MOST_FAILURES_IN_FULL and not every_case
    parts = [_title(result, style)]
    if result.submissions:
        parts.append(_submissions_table(result, style))
    details = _details(result, style, brief, every_case)
    parts += [[line for lines in details for line in lines]] if brief else details
    parts += [shared_bugs(result, style, brief), challenged(result, style), _summary(result, style, brief)]
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _title(result: GradeResult, style: Style) -> list[str]:
    facts = [] if result.seed is None else [f"seed {result.seed}"]
    facts.append(f"limits {result.limits.time_seconds:g} s and {result.limits.memory_mib:g} MiB")
    facts.append(f"out of {wording.points(result.max_score)}")
    if not result.sandboxed:
        facts.append("no sandbox")
    name = result.problem if result.title in ("", result.problem) else f"{result.title} ({result.problem})"
    return [style.bold(line) for line in style.wrap(f"{name}: {', '.join(facts)}")]


def _details(result: GradeResult, style: Style, brief: bool, every_case: bool) -> Iterator[list[str]]:
    shown: dict[Counterexample, SubmissionResult] = {}
    for graded in result.submissions:
        short = brief and graded.as_labelled is not False
        lines = _in_brief(graded, style) if short else _in_full(graded, style, shown)
        if every_case:
            lines += _case_table(graded, style)
        if lines or graded.verdict is not Verdict.AC or graded.as_labelled is False:
            yield [_heading(graded, result.max_score, style), *lines]


def shared_bugs(result: GradeResult, style: Style, brief: bool) -> list[str]:
    """Lists the bugs that several students share. A brief report lists all, since it gives their hints only here."""
    lines = []
    for bug in overview.shared_bugs(result):
        if brief or len(bug.members) > 1:
            lines.append(f"  {one_line(bug.diagnosis.name)}: {count_of(len(bug.members), 'submission')}")
            lines += style.wrap(bug.diagnosis.hint, "    ") if brief or not bug.members[0].diagnosis else []
            lines += _members(bug.members, _MOST_NAMES_A_BUG, style)
    return [style.bold("Shared bugs"), *lines] if lines else []


def challenged(result: GradeResult, style: Style) -> list[str]:
    """Lists the accepted submissions that fail a new input, by input."""
    lines = []
    for number, (found, members) in enumerate(overview.challenged(result), 1):
        lines.append(f"  New case {number}: {count_of(len(members), 'submission')}")
        lines += _members(members, len(members), style)
        lines += _counterexample(found, style) if number <= MOST_FAILURES_IN_FULL else []
    if not lines:
        return ["The challenge found no fault in an accepted submission."] if result.challenge_folder else []
    adoption = f"To adopt them, {result.adoption}."
    lines += style.wrap(f"The cases are saved in {result.challenge_folder}. {adoption}", "  ")
    return [style.bold("Passed the tests, but wrong (no mark is changed)"), *lines]


def _members(members: Sequence[SubmissionResult], most: int, style: Style) -> list[str]:
    names = [graded.submission.name for graded in members[:most]]
    others = len(members) - len(names)
    return style.wrap(", ".join(names) + (f" and {others} more" if others else ""), _INDENT)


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


@dataclass(frozen=True, slots=True)
class Column:
    """One column of a table."""

    heading: str
    cells: Sequence[str]
    align: str = "left"
    verdicts: Sequence[Verdict] = ()
    """What each cell is coloured as."""

    @property
    def width(self) -> int:
        return max(columns(without_colour(text)) for text in [self.heading, *self.cells])


@dataclass(frozen=True, slots=True)
class _GroupColumns:
    """One way to show the groups: a heading for each, and verdicts in full or as one letter."""

    headings: list[str]
    letters: bool

    @property
    def widths(self) -> list[int]:
        return [max(columns(heading), 1 if self.letters else 3) for heading in self.headings]

    @property
    def width(self) -> int:
        return sum(self.widths) + len(self.headings) - 1

    def column(self, rows: list[list[GroupResult | None]], style: Style) -> Column:
        widths = self.widths
        heading = " ".join(map(padded, self.headings, widths))
        cells = [
            " ".join(self._cell(group, width, style) for group, width in zip(row, widths, strict=True)) for row in rows
        ]
        return Column(heading, cells)

    def _cell(self, group: GroupResult | None, width: int, style: Style) -> str:
        verdict = group.verdict if group else Verdict.SKIPPED
        text = _LETTERS[verdict] if self.letters or verdict is Verdict.SKIPPED else verdict
        return style.verdict(verdict, text) + " " * (width - len(text))


def lay_out(table: Sequence[Column], style: Style) -> list[str]:
    painted = [list(map(style.verdict, each.verdicts, each.cells)) if each.verdicts else each.cells for each in table]
    # The headings go in as a row, since tabulate would widen each by two columns that a narrow terminal lacks.
    headings = [[column.heading for column in table], ["-" * column.width for column in table]]
    row = DataRow("", " " * style.gap, "")
    text = tabulate(
        [*headings, *zip(*painted, strict=True)],
        tablefmt=TableFormat(None, None, None, None, row, row, 0, None),
        colalign=[column.align for column in table],
        disable_numparse=True,
    )
    return [line.rstrip() for line in text.split("\n")]


def _submissions_table(result: GradeResult, style: Style) -> list[str]:
    names = Column("Submission", _names(result.submissions))
    facts = _facts(result.submissions)
    room = style.width - style.gap - sum(column.width + style.gap for column in facts)
    form = _fitting_group_columns(result, room, names.width)
    rows = [overview.by_group(result, graded) for graded in result.submissions]
    groups = form.column(rows, style) if form else Column("Groups", list(map(_passed, rows)), "right")
    name_width = max(room - (form or groups).width, _NARROWEST_NAME)
    names = Column(names.heading, _distinctly_shortened(names.cells, name_width))
    return lay_out([names, *facts, groups], style) + (_legend(result, form, style) if form else [])


def _names(submissions: Sequence[SubmissionResult]) -> list[str]:
    counts = Counter(graded.submission.name for graded in submissions)
    return [
        one_line(wording.who(graded) if counts[graded.submission.name] > 1 else graded.submission.name)
        for graded in submissions
    ]


def _distinctly_shortened(names: Sequence[str], width: int) -> list[str]:
    """Names that would look alike when cut stay whole: a wide table is better than an ambiguous one."""
    short = [shortened(name, width) for name in names]
    counts = Counter(short)
    return [brief if counts[brief] == 1 else name for brief, name in zip(short, names, strict=True)]


def _facts(submissions: Sequence[SubmissionResult]) -> list[Column]:
    verdicts = [graded.verdict for graded in submissions]
    facts = [
        Column("Verdict", list(map(str, verdicts)), verdicts=verdicts),
        Column("Score", [wording.points(graded.score, "-") for graded in submissions], "right"),
        Column("Time", [wording.seconds(overview.slowest(graded)) for graded in submissions], "right"),
        Column("Memory", [wording.mebibytes(overview.peak_memory(graded)) for graded in submissions], "right"),
    ]
    if any(graded.submission.late for graded in submissions):
        facts.append(Column("Late", ["late" if graded.submission.late else "" for graded in submissions]))
    if any(graded.as_labelled is not None for graded in submissions):
        kept = [graded.as_labelled is not False for graded in submissions]
        colours = [Verdict.AC if good else Verdict.WA for good in kept]
        facts.append(Column("Label", ["ok" if good else "WRONG" for good in kept], verdicts=colours))
    return facts


def _fitting_group_columns(result: GradeResult, room: int, name_width: int) -> _GroupColumns | None:
    numbers = [str(number) for number in range(1, len(result.groups) + 1)]
    choices = (
        (_GroupColumns([one_line(rules.name) for rules in result.groups], letters=False), name_width),
        (_GroupColumns(numbers, letters=False), min(name_width, 30)),
        (_GroupColumns(numbers, letters=True), min(name_width, _NARROWEST_NAME)),
    )
    return next((form for form, kept_for_names in choices if form.width + kept_for_names <= room), None)


def _passed(groups: list[GroupResult | None]) -> str:
    return f"{sum(group is not None and group.verdict is Verdict.AC for group in groups)}/{len(groups)}"


def _legend(result: GradeResult, form: _GroupColumns, style: Style) -> list[str]:
    names = [one_line(rules.name) for rules in result.groups]
    if form.headings == names:
        return []
    entries = [f"{heading} {name}" for heading, name in zip(form.headings, names, strict=True)]
    lines = ["", *style.flow(entries, "Groups: ", " " * 8, "  ")]
    if form.letters:
        seen = {group.verdict for graded in result.submissions for group in graded.groups} | {Verdict.AC}
        keys = [f"{_LETTERS[verdict]} {wording.MEANINGS[verdict]}" for verdict in Verdict if verdict in seen]
        lines += style.flow(keys, " " * 8, " " * 8, "  ")
    return lines


def _heading(graded: SubmissionResult, max_score: float, style: Style) -> str:
    remarks = [", late"] if graded.submission.late else []
    if graded.as_labelled is not None:
        remarks.append(", as labelled" if graded.as_labelled else ", NOT as labelled")
    outcome = style.verdict(graded.verdict, wording.outcome(graded, max_score))
    return f"{style.bold(one_line(wording.who(graded)))}: {outcome}{''.join(remarks)}"


def _in_full(graded: SubmissionResult, style: Style, shown: dict[Counterexample, SubmissionResult]) -> list[str]:
    """Returns all that is known of a failure. `shown` records the counterexamples printed, to print each once."""
    lines = _failure(case, style) if (case := graded.first_failure) else []
    for diagnosis in graded.diagnosis:
        lines.append(f"  behaves like: {style.bold(one_line(diagnosis.name))}")
        lines += style.wrap(diagnosis.hint, _INDENT)
    if graded.fails_when:
        lines += style.wrap(wording.condition(graded.fails_when), "  hint: ")
    if found := graded.counterexample:
        owner = shown.setdefault(found, graded)
        repeated = [f"  counterexample: the same as for {one_line(wording.who(owner))}"]
        lines += _counterexample(found, style) if owner is graded else repeated
    if graded.verdict is not Verdict.AC:
        lines += _block("compiler message", graded.compiler_message, 20)
    return lines + _notes(graded, style)


def _in_brief(graded: SubmissionResult, style: Style) -> list[str]:
    lines = []
    if case := graded.first_failure:
        lines.append(cut(one_line(f"  {wording.place(case)}: {_short_reason(case)}"), style.width))
    if graded.verdict is Verdict.CE:
        message = safe_lines(graded.compiler_message)
        lines.append(cut("  " + next((line for line in message if "error" in line.lower()), message[0]), style.width))
    lines += [f"  behaves like: {one_line(diagnosis.name)}" for diagnosis in graded.diagnosis]
    if graded.fails_when and not (graded.diagnosis or graded.bug):
        lines += style.wrap(graded.fails_when.sentence, "  hint: ")
    return lines + _notes(graded, style)


def _notes(graded: SubmissionResult, style: Style) -> list[str]:
    return [line for note in graded.notes for line in style.wrap(note, "  note: ")]


def _case_table(graded: SubmissionResult, style: Style) -> list[str]:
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
    table.append(Column("Detail", [cut(one_line(_short_reason(case)), room) for case in cases]))
    return ["", *(f"  {line}" for line in lay_out(table, style))]


def _short_reason(case: CaseResult) -> str:
    """Returns one line on why a case failed."""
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
        lines += side_by_side(case.mismatch.expected, case.mismatch.actual, style.width)
    return lines + _block("stderr", case.stderr, 8)


def _counterexample(found: Counterexample, style: Style) -> list[str]:
    title = "counterexample" if found.verdict is Verdict.WA else f"counterexample ({found.verdict})"
    lines = _block(title, found.input or "(empty input)", 25)
    if outputs := side_by_side(found.expected, found.actual, style.width):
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


def side_by_side(
    expected: str, actual: str, width: int, most_lines: int = _COMPARED_LINES, *, numbered: bool = False
) -> list[str]:
    """Returns two outputs in columns, around the first line that differs. An interactive run has none."""
    if not (expected or actual):
        return []
    left, right = (safe_lines(text) if text.strip() else ["(nothing)"] for text in (expected, actual))
    pairs = list(zip_longest(left, right, fillvalue=""))
    differing = [index for index, (ours, theirs) in enumerate(pairs) if ours.split() != theirs.split()] or [0]
    start = max(min(differing[0] - most_lines // 3, len(pairs) - most_lines), 0)
    shown = [_from_difference(*pair, max((width - 10) // 2, 12)) for pair in pairs[start : start + most_lines]]
    column = max(columns(ours) for ours, _ in [("expected", ""), *shown])
    if numbered:
        heading, marked = f"{_INDENT}  Line  {padded('Expected', column)} | Actual", differing[:most_lines]
    else:
        heading, marked = f"{_INDENT}{padded('expected', column)} | actual", differing[: len(pairs) > 1]
    lines = [heading, *([f"{_INDENT}..."] if start else [])]
    for index, (ours, theirs) in enumerate(shown, start):
        margin = ("  > " if index in marked else _INDENT) + (f"{index + 1:6}  " if numbered else "")
        lines.append(f"{margin}{padded(ours, column)} | {theirs}".rstrip())
    return [*lines, f"{_INDENT}..."] if start + most_lines < len(pairs) else lines


def _from_difference(ours: str, theirs: str, width: int) -> tuple[str, str]:
    """Cuts two lines to a width, keeping their first difference in view."""
    alike = next((at for at, pair in enumerate(zip_longest(ours, theirs)) if pair[0] != pair[1]), 0)
    if max(columns(ours), columns(theirs)) > width and alike > width // 2:
        ours, theirs = (f"...{line[alike - width // 4 :]}" for line in (ours, theirs))
    return cut(ours, width), cut(theirs, width)
