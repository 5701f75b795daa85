"""`harness grade CONTEST`: every problem's own solutions against their labels, in one table."""

from functools import partial
from typing import Any

import click

from harness.cli import options
from harness.cli.console import show, wants_colour, warn
from harness.cli.contest import check_each, worst_status
from harness.cli.grade_problem import exit_status, grade_problem
from harness.cli.grade_reports import Reports, terminal_width
from harness.errors import InputError
from harness.formats.contest import Contest, Entry
from harness.formats.course import with_comparison
from harness.grading.grade import own_submissions, with_labels_checked
from harness.grading.margin import margin_of
from harness.model.contest import OUTCOMES, CheckedProblem
from harness.model.problem import Problem
from harness.reports import contest as contest_report
from harness.reports import terminal
from harness.support.text import did_you_mean
from harness.work.executor import Executor

# The flags that mean the same for every problem of a contest.
_SHARED_FLAGS = {
    *("seed", "time_limit", "memory_limit", "compare", "tolerance", "ignore_prompts", "max_score", "shrink_seconds"),
    *("only", "no_cache", "cluster", "jobs", "no_sandbox", *contest_report.RENDERERS),
}


def grade_contest(ctx: click.Context, contest: Contest, reports: Reports) -> int:
    """Checks each problem of the contest, and returns the worst exit status among them."""
    given = options.given_flags(ctx)
    if unfit := [flag for name, flag in given.items() if name not in _SHARED_FLAGS]:
        raise InputError(f"{unfit[0]} does not go with a contest of many problems; use it on one problem's own folder")
    only = ctx.params["only"]
    flags: dict[str, Any] = ctx.params | {"only": None}
    if only is None and "shrink_seconds" not in given:
        flags["shrink_seconds"] = 0  # The table has no place for a counterexample.
    entries = contest.entries if only is None else _chosen(contest, only)
    with options.workers(flags["jobs"], flags["no_sandbox"], flags["cluster"]) as executor:
        rows = check_each(contest, entries, partial(_grade, executor, flags))
    reports.write_files(lambda flag: contest_report.RENDERERS[flag](contest.name, rows), None)
    for row in rows:
        if only is not None and row.graded:
            show(terminal.render(row.graded, colour=wants_colour(), width=terminal_width()))
    show(contest_report.graded_table(contest.name, rows, colour=wants_colour(), width=terminal_width()))
    return worst_status(rows)


def _chosen(contest: Contest, name: str) -> tuple[Entry, ...]:
    """Returns the problems with this name, or else with this letter."""
    by_name = tuple(each for each in contest.entries if name.rstrip("/") in (each.name, each.path.stem))
    by_label = tuple(each for each in contest.entries if each.label and each.label.casefold() == name.casefold())
    if not (by_name or by_label):
        advice = did_you_mean(name, [each.name for each in contest.entries])
        raise InputError(f"{contest.path} has no problem {name}; {advice}")
    return by_name or by_label


def _grade(executor: Executor, flags: dict[str, Any], entry: Entry, problem: Problem) -> CheckedProblem:
    problem = with_comparison(problem, flags["compare"], flags["tolerance"], flags["ignore_prompts"])
    if not (labelled := len(problem.solutions)):
        raise InputError("it has no solutions of its own to judge")
    problem = options.with_runnable_solutions(problem, executor)
    problem, suite, result = grade_problem(problem, own_submissions(problem), executor, flags)
    result = with_labels_checked(result, problem.solutions)
    for warning in result.warnings:
        warn(warning)
    margin = margin_of(result, problem.solutions)
    return CheckedProblem(
        entry.name,
        entry.label,
        OUTCOMES[exit_status(result)],
        cases=len(suite.cases),
        graded=result,
        left_out=labelled - len(result.submissions),
        slowest_right=margin.slowest_right.seconds if margin else None,
    )
