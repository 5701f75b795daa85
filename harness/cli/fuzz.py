"""harness fuzz"""

import math
from dataclasses import replace
from pathlib import Path

import click

from harness.cli import findings, options

_SLOW_SECONDS = 30.0


@click.command()
@options.problem_argument
@click.argument("program", type=findings.PROGRAM)
@click.option("--against", type=findings.PROGRAM, metavar="PROGRAM", help="Run this too, and say which side is wrong.")
@click.option(
    "--seconds",
    type=findings.SECONDS,
    metavar="S",
    help="How long to search.  [default: 10; 30 with --slow; all it takes if exhaustive]",
)
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier search.  [default: a new one]")
@click.option("--exhaustive", is_flag=True, help="Try every input of a finite problem, or every small one.")
@click.option("--slow", is_flag=True, help="Seek a large input that breaks the time or memory limit.")
@findings.sanitize_option
@findings.finding_options
@options.limit_options
@options.running_options
@options.cluster_option
def command(
    problem: str,
    program: Path,
    against: Path | None,
    seconds: float | None,
    seed: int | None,
    exhaustive: bool,
    slow: bool,
    sanitize: bool,
    shrink_seconds: float,
    save: Path | None,
    json_path: Path | None,
    time_limit: float | None,
    memory_limit: float | None,
    jobs: int | None,
    no_sandbox: bool,
    cluster: str | None,
) -> int:
    """Search for an input on which PROGRAM fails, and shrink it until it can be traced by hand.

    Exits with 1 if it finds one. Ctrl-C keeps what was found.

    \b
    Examples:
      harness fuzz maze solution.cpp
      harness fuzz maze solution.cpp --sanitize --save found
      harness fuzz maze new.py --against old.cpp --seconds 60
      harness fuzz my-problem quicksort.cpp --slow --save found
      harness fuzz flip solution.cpp --exhaustive
    """
    from harness.fuzzing.fuzz import exhaust, fuzz, fuzz_slow

    if slow and (against or exhaustive or sanitize):
        raise click.UsageError("--slow times one ordinary build, so it takes no --against, --exhaustive or --sanitize")
    loaded = options.open_problem(problem)
    targets = findings.open_targets([program, against] if against else [program], sanitize, loaded)
    with options.workers(jobs, no_sandbox, cluster) as executor:
        loaded = options.with_limits(loaded, executor, time_limit, memory_limit)
        common = loaded, targets, executor, findings.ConsoleWatcher()
        if exhaustive:
            result = exhaust(*common, seconds=seconds or math.inf, shrink_seconds=shrink_seconds)
            result = replace(result, seed=seed or 0)
        elif slow:
            seed, seconds = findings.announce_seed(seed), seconds or _SLOW_SECONDS
            result = fuzz_slow(loaded, targets[0], executor, findings.ConsoleWatcher(), seed=seed, seconds=seconds)
        else:
            seconds = seconds or findings.DEFAULT_SECONDS
            result = fuzz(*common, seed=findings.announce_seed(seed), seconds=seconds, shrink_seconds=shrink_seconds)
        result = findings.explained(result, loaded, targets, executor, shrink_seconds)
        return findings.deliver_search(result, save, json_path)
