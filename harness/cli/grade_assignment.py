"""`harness grade assignment.yaml CLASS`: several problems, one total."""

from dataclasses import replace
from pathlib import Path

import click

from harness.classroom.assignment import Assignment, Part, read_assignment
from harness.classroom.grade import grade_class
from harness.classroom.history import note_grading
from harness.classroom.marking import add_up, fill_gradebook, submissions_for
from harness.classroom.roll import Roll, call_roll
from harness.classroom.submissions import open_hand_ins
from harness.cli import options
from harness.cli.console import show, stage, wants_colour, warn
from harness.cli.grade_challenge import challenged, choose_folder
from harness.cli.grade_reports import Reports, terminal_width
from harness.cli.outputs import check_outputs
from harness.errors import InputError
from harness.model.marks import AssignmentResult
from harness.model.results import GradeResult
from harness.model.verdict import Verdict
from harness.reports import assignment_files, assignment_terminal, feedback
from harness.work.executor import Executor

# The flags that mean the same with an assignment. Any other could change a mark, so it belongs in the file.
_SHARED_FLAGS = {
    *("single", "only", "zip_encoding", "shrink_seconds", "no_cache", "cluster", "jobs", "no_sandbox"),
    *("save", "json", "csv", "junit", "html", "feedback", "feedback_zip", "gradebook", "column", "feedback_column"),
}
_KEYS = {
    "seed": "set `seed`",
    "max_score": "set each problem's `points`",
    "named": "set each problem's `file`",
    "cases": "set the problem's `cases`",
    "time_limit": "set the problem's `time_limit`",
    "memory_limit": "set the problem's `memory_limit`",
}


def grade_assignment(ctx: click.Context, reports: Reports) -> int:
    """Grades a class on the assignment that the command's arguments name, and returns the exit status."""
    flags = ctx.params
    assignment = read_assignment(Path(flags["problem"]))
    _refuse_conflicts(ctx, assignment)
    if not flags["paths"]:
        raise InputError(f"name the class too, as in: harness grade {flags['problem']} submissions.zip")
    folders = [(path, part) for part in assignment.parts for path in (part.path, part.cases) if path]
    check_outputs(ctx, {path: f"the problem {part.name}" for path, part in folders})
    folder = choose_folder(ctx, [path for path, _ in folders])
    reports.prepare(one_student=flags["only"] is not None)
    with open_hand_ins(flags["paths"], flags["single"], flags["zip_encoding"]) as hand_ins:
        roll = call_roll(assignment, hand_ins, reports.gradebook, flags["only"], flags["zip_encoding"])
    private = [*(path for path, _ in folders), assignment.file.path, *flags["paths"]]
    with options.workers(
        flags["jobs"], flags["no_sandbox"], flags["cluster"], untrusted=True, private=private
    ) as executor:
        gradings = [_grade(part, assignment.settings.seed, roll, executor, ctx, folder) for part in assignment.parts]
    result = add_up(assignment, roll, gradings, reports.gradebook)
    regrades = [
        warning
        for grading in gradings
        for warning in note_grading(
            grading, f"{assignment.file.path.resolve()} {grading.problem}", lambda each: each.id
        )
    ]
    result = replace(result, warnings=(*result.warnings, *regrades))
    matched = _deliver(result, roll, reports, every_case=flags["only"] is not None)
    for warning in result.warnings:
        warn(warning)
    return _exit_status(result) or int(not matched)


def _refuse_conflicts(ctx: click.Context, assignment: Assignment) -> None:
    for name, flag in options.given_flags(ctx).items():
        agrees = name == "seed" and ctx.params[name] == assignment.settings.seed
        if name not in _SHARED_FLAGS and not agrees:
            remedy = f"{_KEYS[name]} in {assignment.file.path}" if name in _KEYS else "use it on one problem"
            raise InputError(f"{flag} does not go with an assignment, whose file decides the marks; {remedy}")


def _grade(part: Part, seed: int, roll: Roll, executor: Executor, ctx: click.Context, folder: Path) -> GradeResult:
    settings, use_cache = part.settings, not ctx.params["no_cache"]
    for warning in part.problem.warnings:
        warn(f"{part.name}: {warning}")
    suite = options.open_cases(part.problem, executor, seed, part.cases)
    problem = options.with_limits(
        part.problem, executor, settings.time_limit, settings.memory_limit, use_cache=use_cache
    )
    result = grade_class(
        problem,
        suite,
        submissions_for(part, roll),
        executor,
        max_score=settings.points,
        shrink_seconds=ctx.params["shrink_seconds"],
        use_cache=use_cache,
        keep_details=ctx.params["only"] is not None,
        stages=lambda description, total, unit: stage(f"{part.name}: {description}", total, unit),
    )
    result = challenged(ctx, result, problem, suite, executor, folder / Path(part.name).name)
    return replace(result, problem=part.name, title="" if result.title == result.problem else result.title)


def _deliver(result: AssignmentResult, roll: Roll, reports: Reports, *, every_case: bool) -> bool:
    filled = fill_gradebook(reports.gradebook, roll, result) if reports.gradebook and "csv" in reports.files else None
    with reports.writing_files(lambda flag: assignment_files.RENDERERS[flag](result), filled, result.problems):
        summary = assignment_terminal.render(
            result, colour=wants_colour(), width=terminal_width(), every_case=every_case
        )
    pages = [
        (member.person, feedback.assignment_page(student, result))
        for member, student in zip(roll.members, result.students, strict=True)
        if member.hand_in or student.score is not None
    ]
    reports.write_feedback([page for _, page in pages], {person.id: page for person, page in pages if person})
    show(summary)
    return reports.announce(filled)


def _exit_status(result: AssignmentResult) -> int:
    handed_in = [student for student in result.students if not student.absent]
    verdicts = {problem.graded and problem.graded.verdict for student in handed_in for problem in student.problems}
    if Verdict.JE in verdicts:
        return 3
    return 0 if verdicts <= {Verdict.AC} and all(student.score is not None for student in handed_in) else 1
