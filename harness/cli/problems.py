"""harness problems"""

import click

from harness.cli import options
from harness.cli.console import say, warn


@click.command()
@click.argument("problem", required=False, shell_complete=options.complete_problem)
@options.running_options
def command(problem: str | None, jobs: int | None, no_sandbox: bool) -> None:
    """List the built-in problems, or show one problem's statement, limits and groups.

    \b
    Examples:
      harness problems
      harness problems maze
    """
    from tabulate import tabulate

    from harness.support.builtin import builtin_problems

    if problem is not None:
        _show(problem, jobs, no_sandbox)
        return
    rows = [
        (
            each.name,
            each.title,
            f"{each.rules.limits.time_seconds:g} s",
            f"{each.rules.limits.memory_mib:g} MiB",
            each.origin,
        )
        for each in map(options.open_problem, builtin_problems())
    ]
    say(tabulate(rows, ("name", "title", "time", "memory", "origin")))


def _show(spec: str, jobs: int | None, no_sandbox: bool) -> None:
    from tabulate import tabulate

    from harness.judging.statement import placeholder_warnings, render_statement
    from harness.judging.tools import Tools

    problem = options.open_problem(spec)
    with options.workers(jobs, no_sandbox) as executor:
        statement = render_statement(problem, Tools(problem.rules, executor.machine))
        suite = options.open_cases(problem, executor)
        limits = options.with_limits(problem, executor, None, None).rules.limits
    for warning in placeholder_warnings(problem, statement):
        warn(warning)
    say(statement.content.text().strip() if statement and statement.format != "pdf" else problem.title)
    say(f"\nLimits: {limits.time_seconds:g} s, {limits.memory_mib:g} MiB, {limits.output_mib:g} MiB of output\n")
    rows = [
        (rules.name, len(cases), rules.points, rules.aggregate, "public" if rules.public else "secret")
        for rules, cases in ((group.rules, group.cases) for group in suite.groups)
    ]
    say(tabulate(rows, ("group", "cases", "points", "aggregate", "visibility"), floatfmt=".4g"))
