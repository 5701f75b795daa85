"""The command group, and the one boundary where errors become messages and exit statuses."""

import importlib
import io
import os
import signal
import sys
from typing import NoReturn

import click

from harness.cli.console import complain
from harness.cli.failures import JUDGE_ERROR, explain
from harness.version import VERSION

# Summaries stand here so that --help imports no command.
COMMANDS = {
    "problems": "List the built-in problems, or show one.",
    "generate": "Write a problem's test data.",
    "validate": "Check that input files are legal.",
    "describe": "Infer an input description from case files.",
    "solve": "Answer an input, and explain the answer.",
    "crosscheck": "Check a problem's two solvers against each other.",
    "grade": "Build, run and mark submissions.",
    "similar": "List the submissions that are most alike.",
    "fuzz": "Search for a small input on which a program fails.",
    "shrink": "Cut down an input on which a program fails.",
    "stress": "Compare two programs on a generator's inputs.",
    "strength": "Measure which faults test data catches.",
    "export": "Write a problem in another judge's format.",
    "new": "Start a problem of your own.",
    "doctor": "Show what this machine enforces, and test each language.",
}


class _Command(click.Command):
    """A command whose outputs are checked before it starts."""

    def invoke(self, ctx: click.Context) -> object:
        from harness.cli.outputs import check_outputs

        check_outputs(ctx)
        return super().invoke(ctx)


class _Commands(click.Group):
    """The group of all commands, each imported only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"harness.cli.{cmd_name}").command
        return _Command(cmd_name, callback=command.callback, params=command.params, help=command.help)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from harness.support.text import did_you_mean

            ctx.fail(f"No such command {args[0]!r}; {did_you_mean(args[0], COMMANDS)}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group("harness", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="judge-harness")
def harness() -> None:
    """Generate judge test data, grade submissions in a sandbox, and fuzz solvers.

    \b
    Examples:
      harness generate maze -o data
      harness grade maze submissions.zip --csv marks.csv
      harness fuzz maze solution.cpp

    \b
    Exit status: 0 all is well; 1 a submission failed, a difference was found or
    a file is invalid; 2 wrong usage or input; 3 judge error; 130 interrupted.

    \b
    Shell completion (for zsh or fish, write that in place of bash):
      eval "$(_HARNESS_COMPLETE=bash_source harness)"
    """
    from harness.support.builtin import claim_builtin_packages

    claim_builtin_packages()


def run() -> int:
    """Runs the command line, and returns its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for request_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request_to_stop, _interrupt)
    try:
        return int(harness.main(prog_name="harness", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except (click.Abort, KeyboardInterrupt):
        complain("interrupted")
        return 130
    except Exception as error:
        status, message = explain(error)
        complain(f"{'judge ' * (status == JUDGE_ERROR)}error: {message}")
        if status == JUDGE_ERROR and os.environ.get("HARNESS_DEBUG"):
            raise
        return status


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt
