"""Results to stdout, everything else to stderr, and progress only on a terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import click

from harness.support.text import printable

if TYPE_CHECKING:
    from tqdm import tqdm

    from harness.support.progress import Progress


def say(text: str) -> None:
    """Print a result. Control characters in it are spelt out, since it may hold users' text."""
    click.echo(printable(text))


def warn(text: str) -> None:
    complain(f"warning: {text}")


def complain(text: str) -> None:
    click.echo(printable(text), err=True)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def progress(description: str, total: float | None, unit: str) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    return tqdm(desc=description, total=total, unit=f" {unit}", leave=False, disable=not sys.stderr.isatty())


@contextmanager
def stage(description: str, total: int, unit: str) -> Iterator["Progress"]:
    """The `Stages` of library code, shown as progress bars."""
    if not total or not sys.stderr.isatty():
        yield lambda count: None
        return
    with progress(description, total, unit) as bar:
        yield bar.update
