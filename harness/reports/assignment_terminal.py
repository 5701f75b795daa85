"""An assignment for a terminal: a table of marks, how each total that is not a plain sum arose, and a summary."""

from harness.analysis import overview
from harness.model.marks import AssignmentResult, ProblemMark, StudentMark
from harness.model.verdict import Verdict
from harness.reports import terminal, totals, wording
from harness.reports.terminal import Column, lay_out
from harness.reports.terminal_style import Style, one_line
from harness.support.text import count_of


def render(result: AssignmentResult, *, colour: bool, width: int, every_case: bool = False) -> str:
    """Returns the report. With `every_case`, each problem's own report follows in full."""
    style = Style(colour, max(width, 40))
    worth = ", ".join(f"{each.problem} {wording.points(each.max_score)}" for each in result.problems)
    title = f"{result.title}: seed {result.seed}, out of {wording.points(result.max_score)} ({worth})"
    title += ", no sandbox" * any(not each.sandboxed for each in result.problems)
    parts = [[style.bold(line) for line in style.wrap(title)], _table(result, style)]
    parts += [_working(each, result, style) for each in result.students if every_case or _needs_telling(each)]
    if every_case:
        graded = (each for each in result.problems if each.submissions)
        parts += [[terminal.render(each, colour=colour, width=width, every_case=True).rstrip()] for each in graded]
    else:
        for grading in result.problems:
            sections = terminal.shared_bugs(grading, style, brief=False), terminal.challenged(grading, style)
            parts += [[f"{one_line(grading.problem)}: {lines[0]}", *lines[1:]] for lines in sections if lines]
        parts.append(_summary(result, style))
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def _table(result: AssignmentResult, style: Style) -> list[str]:
    students = result.students
    table = [Column("Student", [one_line(_who(student)) for student in students])]
    for index, grading in enumerate(result.problems):
        marks = [student.problems[index] for student in students]
        verdicts = [mark.graded.verdict if mark.graded else Verdict.SKIPPED for mark in marks]
        table.append(Column(one_line(grading.problem), list(map(_cell, marks)), "right", verdicts))
    if any(student.penalty for student in students):
        table.append(
            Column("Late", [wording.points(-each.penalty) if each.penalty else "" for each in students], "right")
        )
    table.append(Column("Total", [wording.points(student.score, "-") for student in students], "right"))
    if any(remarks := [one_line(", ".join(totals.remarks(student))) for student in students]):
        table.append(Column("Remarks", remarks))
    return lay_out(table, style)


def _who(student: StudentMark) -> str:
    return wording.name_and_id(student.submission.shown_name, student.submission.id)


def _cell(mark: ProblemMark) -> str:
    if mark.score is None:
        return mark.graded.verdict if mark.graded else "-"
    return (
        f"{'set' if mark.overridden else mark.graded.verdict if mark.graded else 'none'} {wording.points(mark.score)}"
    )


def _needs_telling(student: StudentMark) -> bool:
    """Whether there is more to say than the student's row of the table does."""
    if student.absent:
        return student.overridden or bool(student.comment) or student.undecided not in ("", "absent")
    return bool(totals.remarks(student) or student.undecided or totals.comments(student) or totals.notes(student))


def _working(student: StudentMark, result: AssignmentResult, style: Style) -> list[str]:
    lines = [style.bold(one_line(_who(student)))]
    lines += [line for step in totals.steps(student, result.max_score) for line in style.wrap(step, "  ", "    ")]
    lines += [line for comment in totals.comments(student) for line in style.wrap(comment, "  comment: ")]
    return lines + [line for note in totals.notes(student) for line in style.wrap(note, "  note: ")]


def _summary(result: AssignmentResult, style: Style) -> list[str]:
    students = result.students
    sentences = [f"{count_of(len(students), 'student')}."]
    scores = overview.scores(result)
    if len(scores) > 1 and (middle := overview.mean_and_median(result)):
        sentences.append(f"Mean {wording.points(middle[0])}, median {wording.points(middle[1])}.")
    counts = {
        "late": sum(student.submission.late for student in students),
        "absent": sum(student.absent for student in students),
        "left without a total, for you to decide": len(students) - len(scores),
    }
    sentences += [f"{count} {what}." for what, count in counts.items() if count]
    return style.wrap(" ".join(sentences)) + style.wrap(
        "For failures and counterexamples, add --only ID or --html FILE."
    )
