"""harness doctor"""

import platform
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from harness.cli import options
from harness.cli.console import say, warn
from harness.version import VERSION

if TYPE_CHECKING:
    from harness.cli.checkup import LanguageCheck


@click.command()
@options.running_options
def command(jobs: int | None, no_sandbox: bool) -> int:
    """Show what this machine enforces, and test each language.

    Every line comes from running a real program. The exit status is 3 if a limit, a guard of the sandbox or an
    installed language does not work. A missing sandbox or language is reported, but is no failure.

    \b
    Examples:
      harness doctor
      harness doctor --no-sandbox
    """
    from harness.cli.checkup import LanguageTest, probe_guards, probe_limits
    from harness.programs.languages import LANGUAGES
    from harness.running.choose import sandbox_obstacle
    from harness.running.runner import inherited_limit_warnings
    from harness.support.files import cache_folder
    from harness.work.choose import open_executor

    say(f"judge-harness {VERSION}, Python {platform.python_version()}, {platform.platform(terse=True)}")
    say(f"Cache: {cache_folder()}")
    obstacle = "--no-sandbox was given" if no_sandbox else sandbox_obstacle()
    say(f"Sandbox: {_describe_sandbox(obstacle)}")
    for warning in inherited_limit_warnings():
        warn(warning)
    with open_executor(jobs, sandbox=not obstacle) as executor:
        limits_hold = _show_probes("Limits", probe_limits(executor.machine), "enforced")
        guards_hold = _show_probes("Isolation", probe_guards(executor.machine), "blocked")
        languages_work = _show_languages(executor.map(map(LanguageTest, LANGUAGES)))
    if obstacle and not no_sandbox:
        say("\nTo grade submissions here you must give --no-sandbox, and they can then reach all your files.")
    return 0 if limits_hold and languages_work and (guards_hold or obstacle) else 3


def _describe_sandbox(obstacle: str | None) -> str:
    if obstacle:
        return f"off, because {obstacle}"
    from harness.running.sandbox import landlock

    return f"on (seccomp, and Landlock version {landlock.version()})"


def _show_probes(heading: str, probes: Iterable[tuple[str, bool]], success: str) -> bool:
    say(f"\n{heading}")
    all_hold = True
    for name, holds in probes:
        say(f"  {name:<28}{success if holds else f'NOT {success}'}")
        all_hold &= holds
    return all_hold


def _show_languages(checks: Iterable["LanguageCheck"]) -> bool:
    say("\nLanguages")
    all_work = True
    for check in checks:
        state = "ok" if check.works else "BROKEN" if check.installed else "missing"
        detail = check.detail.replace("\n", "\n" + " " * 23)
        say(f"  {check.title:<12}{state:<9}{detail}".rstrip())
        all_work &= check.works or not check.installed
    return all_work
