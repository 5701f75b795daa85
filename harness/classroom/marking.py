"""Adds up an assignment: the problems' marks, less the penalty for lateness, unless the teacher set a mark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from harness.classroom.assignment import Assignment, Part
from harness.classroom.columns import number_in
from harness.classroom.deadlines import days_late
from harness.classroom.gradebook import Filled, Gradebook, Mark
from harness.classroom.lateness import Timekeeper
from harness.classroom.roll import Member, Roll
from harness.grading.scoring import rounded
from harness.model.marks import AssignmentResult, Lateness, ProblemMark, StudentMark
from harness.model.results import GradeResult, SubmissionResult
from harness.model.submission import Submission
from harness.reports import totals, wording
from harness.support.text import excerpt


def submissions_for(part: Part, roll: Roll) -> list[Submission]:
    """Returns the submissions to one problem, of the students who have a file for it."""
    return [
        replace(
            member.submission, program=work.program, invalid_reason=work.invalid_reason, notes=work.notes, late=False
        )
        for member in roll.members
        if (work := member.files.work.get(part.name))
    ]


def add_up(
    assignment: Assignment, roll: Roll, gradings: Sequence[GradeResult], gradebook: Gradebook | None
) -> AssignmentResult:
    """Returns everyone's total. `gradings` has the result of each of the assignment's problems, in order."""
    timekeeper = Timekeeper(assignment.settings, gradebook)
    by_id = [{graded.submission.id: graded for graded in result.submissions} for result in gradings]
    students, warnings = [], []
    for member in roll.members:
        problems = tuple(
            _problem_mark(part, member, graded.get(member.submission.id))
            for part, graded in zip(assignment.parts, by_id, strict=True)
        )
        lateness = timekeeper.lateness(member)
        if member.hand_in or any(problem.overridden for problem in problems):
            student = _total(member, problems, lateness)
        else:
            student = _absentee(member, problems, lateness, assignment, gradebook)
        if member.decisions.score is not None:
            student = replace(student, score=member.decisions.score, overridden=True, undecided="")
        students.append(replace(student, comment=member.decisions.comment))
        warnings += [f"{member}: {warning}" for warning in _warnings(member, student, assignment.max_score)]
    warnings += timekeeper.warnings()
    if roll.matching and roll.matching.strays and (roll.matching.contested or not roll.matching.absence_is_sure):
        warnings.append("to say which row a submission belongs to, give its entry a `gradebook_id`")
    warnings += [f"{result.problem}: {warning}" for result in gradings for warning in result.warnings]
    return AssignmentResult(
        assignment.title,
        assignment.settings.seed,
        assignment.max_score,
        tuple(gradings),
        tuple(students),
        tuple(warnings),
    )


def _problem_mark(part: Part, member: Member, graded: SubmissionResult | None) -> ProblemMark:
    decided, work = member.decided(part.name), member.files.work.get(part.name)
    overridden = decided.score is not None
    score = decided.score if overridden else graded.score if graded else 0
    files = work.files if work else ()
    return ProblemMark(part.name, part.settings.points, score, graded, files, overridden, decided.comment)


def _total(member: Member, problems: tuple[ProblemMark, ...], lateness: Lateness) -> StudentMark:
    notes = list(member.submission.notes)
    if member.hand_in and not member.hand_in.attempts:
        notes += member.hand_in.notes
    if member.files.strays:
        notes.append(f"not marked, as it matches no problem: {excerpt(', '.join(member.files.strays), 400)}")
    submission = replace(member.submission, late=lateness.days != 0, notes=tuple(notes))
    unmarked = [f"{each.name} is {each.graded.verdict}" for each in problems if each.score is None and each.graded]
    if not any(each.graded or each.overridden for each in problems):
        unmarked = ["no file matches a problem" if member.files.strays else "no file was handed in"]
    if unmarked:
        return StudentMark(submission, problems, None, lateness, None, None, undecided=" and ".join(unmarked))
    earned = rounded(sum(each.score or 0 for each in problems))
    if lateness.percent is None and earned:
        return StudentMark(submission, problems, earned, lateness, None, None, undecided="late by an unknown time")
    penalty = rounded(earned * (lateness.percent or 0) / 100)
    return StudentMark(submission, problems, earned, lateness, penalty, rounded(earned - penalty))


def _absentee(
    member: Member,
    problems: tuple[ProblemMark, ...],
    lateness: Lateness,
    assignment: Assignment,
    gradebook: Gradebook | None,
) -> StudentMark:
    """Gives the mark for absentees only where the absence is sure, and never in place of a mark."""
    doubt = "" if member.decisions.absent else member.may_have_handed_in
    held = gradebook.held_by(member.person) if gradebook and member.person else ""
    mark, reason = assignment.settings.absent, doubt
    if held and wording.points(mark) != wording.points(number_in(held), held):
        reason = reason or f"absent, and the gradebook has {held} for them"
    elif mark is None:
        reason = reason or "absent"
    elif lateness.extended and lateness.due and not _has_passed(lateness.due, assignment):
        reason = reason or "absent, but the extension has not run out"
    problems = tuple(replace(each, score=None) for each in problems)
    score = None if reason else mark
    return StudentMark(member.submission, problems, None, lateness, None, score, absent=not doubt, undecided=reason)


def _has_passed(due: datetime, assignment: Assignment) -> bool:
    return days_late(datetime.now().astimezone(), due, assignment.settings.timezone) > 0


def _warnings(member: Member, student: StudentMark, max_score: float) -> Iterator[str]:
    missing = [each.name for each in student.problems if not (each.graded or each.overridden)]
    if missing and member.files.strays and not student.overridden:
        yield (
            f"has no file for {', '.join(missing)}, and {excerpt(', '.join(member.files.strays), 200)} matches no "
            f"problem; to mark it, give them problems: {{{missing[0]}: {{file: NAME}}}}"
        )
    elif member.files.newer_strays and not student.overridden:
        yield (
            f"{excerpt(', '.join(member.files.newer_strays), 200)} is newer than work that was marked, but matches no "
            "problem; to mark it instead, choose it with `file`"
        )
    if student.undecided and student.lateness.percent is None and student.earned:
        yield "late by an unknown time; give them `submitted` or `days_late`, or set `late.days_if_flagged`"
    marks = [(each.name, each.score, each.max_score) for each in student.problems]
    for name, score, most in (*marks, ("the total", student.score if student.overridden else None, max_score)):
        if score is not None and score > most + 1e-3:
            yield f"{name} is set to {wording.points(score)}, which is more than its {wording.points(most)} points"


def fill_gradebook(gradebook: Gradebook, roll: Roll, result: AssignmentResult) -> Filled:
    """Returns a copy of the gradebook with the totals entered, and with how each arose as its feedback."""
    assert roll.matching
    rows, by_id = {}, {}
    for member, student in zip(roll.members, result.students, strict=True):
        mark = Mark(student.score, student.undecided, totals.in_one_paragraph(student, result.max_score))
        # Where no submission fits, this is the wrong sheet or the wrong download, so not even a set mark goes in.
        if member.person and roll.matching.pairs and (member.hand_in or student.score is not None):
            rows[member.person] = mark
        elif member.hand_in:
            by_id[member.hand_in.id] = mark
    return gradebook.enter(rows, by_id, roll.matching, result.max_score, "make the problems' `points` add up to {}")
