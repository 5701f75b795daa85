"""Options and set-up that several commands share."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from harness.cli.console import stage, warn
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.formats.contest import Contest
    from harness.judging.tools import Tools
    from harness.model.problem import Problem
    from harness.model.suite import Suite
    from harness.work.executor import Executor

Function = TypeVar("Function", bound=Callable[..., Any])


class Amount(click.FloatRange):
    """A number in a range. It also refuses `nan`, which passes every comparison, and sizes that would overflow."""

    smallest = 1e-9

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        if number and not self.smallest <= number <= 1e9:
            self.fail(f"{value} is too {'large' if number > 1 else 'small'}.", param, ctx)
        return number


class _Tolerance(Amount):
    """An allowed error. It may be as small as the user likes, and a huge one gets a warning."""

    smallest = 0

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from harness.formats.schema import tolerance_warnings

        number = super().convert(value, param, ctx)
        for warning in tolerance_warnings(number, number):
            warn(warning)
        return number


TOLERANCE = _Tolerance(min=0)
TIME_LIMIT = Amount(0, 3600, min_open=True)
MEMORY_LIMIT = Amount(1, 1 << 20)


def complete_problem(ctx: click.Context, param: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from harness.support.builtin import builtin_problems

    return [name for name in builtin_problems() if name.startswith(start)] or [CompletionItem(start, type="dir")]


problem_argument = click.argument("problem", shell_complete=complete_problem)
seed_option = click.option(
    "--seed", type=int, default=0, metavar="N", help="Seed of the generated cases.  [default: 0]"
)
cases_option = click.option(
    "--cases",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use these cases (NAME.in with NAME.ans or NAME.out) in place of the problem's.",
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")


def running_options(function: Function) -> Function:
    jobs = click.option(
        "-j", "--jobs", type=click.IntRange(1, 512), metavar="N", help="Programs to run at once.  [default: all cores]"
    )
    no_sandbox = click.option("--no-sandbox", is_flag=True, help="Run programs under limits, but not isolated.")
    return jobs(no_sandbox(function))


def comparison_options(function: Function) -> Function:
    modes = click.Choice(["tokens", "line-tokens", "lines", "exact", "numbers"])
    mode = click.option("--compare", type=modes, help="How an output is compared with its answer.")
    tolerance = click.option("--tolerance", type=TOLERANCE, metavar="E", help="Allowed error, absolute or relative.")
    prompts = click.option("--ignore-prompts", is_flag=True, help="Disregard what a program prints to ask for input.")
    return mode(tolerance(prompts(function)))


def limit_options(function: Function) -> Function:
    time = click.option("--time-limit", type=TIME_LIMIT, metavar="SECONDS", help="In place of the problem's.")
    memory = click.option("--memory-limit", type=MEMORY_LIMIT, metavar="MIB", help="In place of the problem's.")
    return time(memory(function))


@contextmanager
def workers(
    jobs: int | None,
    no_sandbox: bool,
    cluster: str | None = None,
    *,
    untrusted: bool = False,
    private: Iterable[Path] = (),
) -> Iterator["Executor"]:
    """Opens the executor. Where nothing can be isolated, it refuses `untrusted` programs and warns of others.

    `private` is what untrusted programs must be unable to read.
    """
    from harness.programs.build import prune
    from harness.running.runner import inherited_limit_warnings
    from harness.support.blob_files import prune_blobs
    from harness.work.choose import open_executor

    for warning in inherited_limit_warnings():
        warn(warning)
    can_isolate_here = not no_sandbox and _can_isolate(untrusted and not cluster, *private if untrusted else ())
    with open_executor(jobs, not no_sandbox, cluster, can_isolate_here=can_isolate_here) as executor:
        yield executor
    prune()
    prune_blobs()


@contextmanager
def tools_of(problem: "Problem", no_sandbox: bool) -> Iterator["Tools"]:
    """Opens a problem's tools, for a command that runs nothing else. Built-in ones need no sandbox."""
    from harness.judging.tools import Tools
    from harness.work.machine import Machine

    rules = problem.rules
    builtin = all(tool.in_process for tool in (*rules.tools.values(), *rules.validators))
    with closing(Machine(not no_sandbox and (builtin or _can_isolate(untrusted=False)))) as machine:
        yield Tools(rules, machine)


def _can_isolate(untrusted: bool, *private: Path) -> bool:
    from harness.running.choose import sandbox_obstacle

    obstacle = sandbox_obstacle(*private)
    if obstacle and untrusted:
        raise InputError(
            f"this machine cannot isolate submissions: {obstacle}. "
            "With --no-sandbox they run under limits alone, with access to all your files"
        )
    if obstacle:
        warn(f"on this machine, programs run under limits but without isolation: {obstacle}")
    return not obstacle


def given_flags(ctx: click.Context) -> dict[str, str]:
    """Returns the options that the user typed: each one's long flag, by its parameter's name."""
    return {
        param.name: param.opts[-1]
        for param in ctx.command.params
        if isinstance(param, click.Option) and param.name
        if ctx.get_parameter_source(param.name) is click.core.ParameterSource.COMMANDLINE
    }


def open_problem(spec: str) -> "Problem":
    from harness.formats.load import load_problem

    problem = load_problem(spec)
    for warning in problem.warnings:
        warn(warning)
    return problem


def open_contest(spec: str) -> "Contest | None":
    """Returns the contest that `spec` names, or None if it names one problem."""
    from harness.formats.contest import find_contest

    contest = find_contest(spec)
    for warning in contest.warnings if contest else ():
        warn(warning)
    return contest


def open_cases(problem: "Problem", executor: "Executor", seed: int = 0, cases: Path | None = None) -> "Suite":
    from harness.suite.choose import open_suite

    suite = open_suite(problem, executor, seed, cases, stages=stage)
    for warning in suite.warnings:
        if warning not in problem.warnings:
            warn(warning)
    return suite


def with_inputs(problem: "Problem", executor: "Executor") -> "Problem":
    """Returns the problem with the cases of its generator command lines made, for commands that need no suite."""
    from harness.suite.commands import with_commands_run

    return with_commands_run(problem, executor, stage)


def with_runnable_solutions(problem: "Problem", executor: "Executor") -> "Problem":
    """Returns another judge's package without the solutions whose language is not installed, if any others remain."""
    from dataclasses import replace

    from harness.errors import JudgeError

    missing = {}
    for language in {each.program.language for each in problem.solutions if problem.rules.remedies.is_foreign}:
        try:
            executor.toolchain_identity(language)
        except JudgeError as error:
            missing[language] = error
    kept = tuple(each for each in problem.solutions if each.program.language not in missing)
    if not kept:
        return problem
    for each in problem.solutions:
        if reason := missing.get(each.program.language):
            warn(f"{each.name} is left out: {reason}")
    return replace(problem, solutions=kept)


def with_limits(
    problem: "Problem", executor: "Executor", seconds: float | None, mib: float | None, use_cache: bool = True
) -> "Problem":
    """Returns the problem with the flags' limits where given, its inputs made, and any missing limit inferred."""
    from dataclasses import replace

    from harness.suite.time_limit import with_time_limit

    problem = with_inputs(problem, executor)
    if seconds is None:
        problem = with_time_limit(replace(problem, warnings=()), executor, use_cache)
        for warning in problem.warnings:
            warn(warning)
    limits = problem.rules.limits
    limits = replace(limits, time_seconds=seconds or limits.time_seconds, memory_mib=mib or limits.memory_mib)
    return replace(problem, rules=replace(problem.rules, limits=limits))
