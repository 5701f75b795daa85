"""`harness validate` with no file: a problem's own cases, or those of every problem in a contest."""

from functools import partial
from pathlib import Path

from harness.cli import options
from harness.cli.console import say, show, stage, wants_colour
from harness.cli.contest import check_each, worst_status
from harness.cli.grade_reports import terminal_width
from harness.errors import InputError
from harness.formats.contest import Entry
from harness.formats.stored import read_input
from harness.judging.tools import Tools
from harness.model.contest import CheckedProblem
from harness.model.problem import Problem, StoredCase
from harness.model.roles import Role
from harness.reports.contest import validated_table
from harness.suite.validation import failed_tool_tests, rejected_cases
from harness.support.text import count_of
from harness.work.executor import Executor


def validate_own_cases(spec: str, jobs: int | None, no_sandbox: bool) -> int:
    """Checks the cases of the problem or the contest that `spec` names, and returns the exit status."""
    if contest := options.open_contest(spec):
        with options.workers(jobs, no_sandbox) as executor:
            rows = check_each(contest, contest.entries, partial(_row, executor))
        show(validated_table(contest.name, rows, colour=wants_colour(), width=terminal_width()))
        return worst_status(rows)
    problem = options.open_problem(spec)
    with options.workers(jobs, no_sandbox) as executor:
        total, invalid = _validate(problem, executor)
    say("\n".join([*invalid, f"{problem.name}: {total - len(invalid)} of {count_of(total, 'case')} valid"]))
    return int(bool(invalid))


def _row(executor: Executor, entry: Entry, problem: Problem) -> CheckedProblem:
    if not problem.rules.validators:
        raise InputError("it has no input validator")
    total, invalid = _validate(problem, executor)
    return CheckedProblem(entry.name, entry.label, "failed" if invalid else "ok", cases=total, invalid=invalid)


def _validate(problem: Problem, executor: Executor) -> tuple[int, tuple[str, ...]]:
    """Returns how many cases were checked, and a line for each that is illegal. Tests of the tools count as cases."""
    total, invalid = _validate_cases(problem, executor)
    return total + len(problem.tool_tests), (*invalid, *failed_tool_tests(problem, executor))


def _validate_cases(problem: Problem, executor: Executor) -> tuple[int, tuple[str, ...]]:
    Tools(problem.rules, executor.machine).require(Role.VALIDATE, "validating")
    problem = options.with_inputs(problem, executor)
    rejected = rejected_cases(problem, executor, stage)
    stored = sum(len(group.stored) for group in problem.groups)
    # The suite leaves out an inherited case that is illegal here.
    invalid = tuple(_complaint(problem, case, why) for case, why in rejected if not case.inherited)
    if invalid or (stored and not any(group.is_generated for group in problem.groups)):
        return stored - len(rejected) + len(invalid), invalid
    return len(options.open_cases(problem, executor).cases), ()  # Making a suite validates all that it generates.


def _complaint(problem: Problem, case: StoredCase, why: str) -> str:
    if Path(case.origin).is_file():
        why = read_input(Path(case.origin), problem.rules.free_spacing).relocated(why)
    return f"{case.origin or case.name}: invalid: {why}"
