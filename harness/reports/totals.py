"""How an assignment's total arose, in the words that all its reports share. A student may read all of it."""

from datetime import datetime

from harness.model.marks import Lateness, ProblemMark, StudentMark
from harness.reports.wording import MEANINGS, points
from harness.support.text import count_of


def steps(student: StudentMark, max_score: float) -> list[str]:
    """Returns a line for each problem, one for lateness, and one for the total."""
    has_work = any(problem.graded or problem.score is not None for problem in student.problems)
    lines = [problem_step(problem) for problem in student.problems] if has_work else []
    return [*lines, *later_steps(student, max_score)]


def problem_step(problem: ProblemMark) -> str:
    graded = problem.graded
    found = MEANINGS[graded.verdict] if graded else "no file"
    if problem.overridden:
        replaced = f" in place of {points(graded.score)}" if graded and graded.score is not None else ""
        found = f"set by the teacher{replaced} ({found})"
    return f"{problem.name}: {out_of(problem.score, problem.max_score)}, {found}"


def later_steps(student: StudentMark, max_score: float) -> list[str]:
    """Returns the steps that follow the problems' marks."""
    lines = []
    if student.absent:
        lines.append("Nothing was handed in")
    elif timing := when(student.lateness):
        lines.append(timing)
    if student.penalty:
        lines.append(
            f"Penalty: {points(student.lateness.percent)}% of {points(student.earned)} = {points(student.penalty)}"
        )
    total = f"Total: {out_of(student.score, max_score)}"
    if student.overridden:
        known = student.earned is not None and student.penalty is not None
        replaced = f" in place of {points((student.earned or 0) - (student.penalty or 0))}" if known else ""
        total += f", set by the teacher{replaced}"
    elif student.undecided:
        total += f" ({student.undecided})"
    return [*lines, total]


def when(lateness: Lateness) -> str:
    """Returns a line on lateness or an extension, or nothing if there is neither."""
    if lateness.days == 0 and not lateness.extended:
        return ""
    facts = [f"due {clock(lateness.due)}{' by extension' * lateness.extended}"] if lateness.due else []
    if lateness.submitted:
        facts.append(f"handed in {clock(lateness.submitted)}")
    verdict = {0: "On time", None: "Late"}.get(lateness.days) or f"{count_of(lateness.days or 0, 'day')} late"
    return f"{verdict}: {', '.join(facts)}" if facts else verdict


def clock(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}".strip()


def out_of(score: float | None, max_score: float) -> str:
    return "no score" if score is None else f"{points(score)}/{points(max_score)}"


def comments(student: StudentMark) -> list[str]:
    """Returns the teacher's comments: those on one problem, and then that on the whole."""
    on_problems = [f"{problem.name}: {problem.comment}" for problem in student.problems if problem.comment]
    return [*on_problems, *filter(None, [student.comment])]


def notes(student: StudentMark) -> list[str]:
    on_problems = [f"{each.name}: {note}" for each in student.problems if each.graded for note in each.graded.notes]
    return [*student.submission.notes, *on_problems]


def remarks(student: StudentMark) -> list[str]:
    """Returns a few words for a table's last column."""
    days = student.lateness.days
    flags = {
        "absent": student.absent,
        "late" if days is None else f"{count_of(days, 'day')} late": days != 0,
        "extension": student.lateness.extended,
        "total set": student.overridden,
    }
    return [word for word, holds in flags.items() if holds] + [
        f"{problem.name} set" for problem in student.problems if problem.overridden
    ]


def in_one_paragraph(student: StudentMark, max_score: float) -> str:
    sentences = [f"{line}." for line in (*steps(student, max_score), *student.submission.notes)]
    return " ".join(" ".join([*sentences, *comments(student)]).split())
