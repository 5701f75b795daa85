"""Submissions by groups, in the fullest form that fits the terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tabulate import DataRow, TableFormat, tabulate

from harness.model.results import GradeResult, GroupResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import overview, wording
from harness.reports.terminal.style import Style, columns, one_line, padded, shortened, without_colour

_NARROWEST_NAME = 12
_LETTERS = {verdict: verdict[0] for verdict in Verdict} | {Verdict.AC: ".", Verdict.SKIPPED: "-"}


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    cells: Sequence[str]
    align: str = "left"
    verdicts: Sequence[Verdict] = ()
    """What each cell is coloured as."""

    @property
    def width(self) -> int:
        return max(columns(without_colour(text)) for text in [self.heading, *self.cells])


@dataclass(frozen=True, slots=True)
class _Strip:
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


def submissions_table(result: GradeResult, style: Style) -> list[str]:
    names = Column("Submission", _names(result.submissions))
    facts = _facts(result.submissions)
    room = style.width - style.gap - sum(column.width + style.gap for column in facts)
    strip = _fitting_strip(result, room, names.width)
    rows = [overview.by_group(result, graded) for graded in result.submissions]
    groups = strip.column(rows, style) if strip else Column("Groups", list(map(_passed, rows)), "right")
    name_width = max(room - (strip or groups).width, _NARROWEST_NAME)
    names = Column(names.heading, _distinctly_shortened(names.cells, name_width))
    return lay_out([names, *facts, groups], style) + (_legend(result, strip, style) if strip else [])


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


def _fitting_strip(result: GradeResult, room: int, name_width: int) -> _Strip | None:
    numbers = [str(number) for number in range(1, len(result.groups) + 1)]
    choices = (
        (_Strip([one_line(rules.name) for rules in result.groups], letters=False), name_width),
        (_Strip(numbers, letters=False), min(name_width, 30)),
        (_Strip(numbers, letters=True), min(name_width, _NARROWEST_NAME)),
    )
    return next((strip for strip, kept_for_names in choices if strip.width + kept_for_names <= room), None)


def _passed(groups: list[GroupResult | None]) -> str:
    return f"{sum(group is not None and group.verdict is Verdict.AC for group in groups)}/{len(groups)}"


def _legend(result: GradeResult, strip: _Strip, style: Style) -> list[str]:
    names = [one_line(rules.name) for rules in result.groups]
    if strip.headings == names:
        return []
    entries = [f"{heading} {name}" for heading, name in zip(strip.headings, names, strict=True)]
    lines = ["", *style.flow(entries, "Groups: ", " " * 8, "  ")]
    if strip.letters:
        seen = {group.verdict for graded in result.submissions for group in graded.groups} | {Verdict.AC}
        keys = [f"{_LETTERS[verdict]} {wording.MEANINGS[verdict]}" for verdict in Verdict if verdict in seen]
        lines += style.flow(keys, " " * 8, " " * 8, "  ")
    return lines
