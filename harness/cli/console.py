"""Results to stdout, everything else to stderr, and progress only on a terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from harness.support.text import as_bytes, printable

if TYPE_CHECKING:
    from tqdm import tqdm

    from harness.support.progress import Progress

_subject = ContextVar("subject", default="")


@contextmanager
def about(name: str) -> Iterator[None]:
    """Puts a name before each warning and progress bar, where a command takes several problems in turn."""
    token = _subject.set(f"{name}: ")
    try:
        yield
    finally:
        _subject.reset(token)


def say(text: str) -> None:
    """Print a result. Control characters in it are spelt out, since it may hold users' text."""
    show(printable(text))


def say_exactly(text: str) -> None:
    """Print a program's output or a file's content unchanged, unless it goes to a terminal."""
    _write(printable(text) if sys.stdout.isatty() else as_bytes(text))


def show(text: str) -> None:
    """Print text that is already safe, with its colours."""
    _write(text + "\n")


def warn(text: str) -> None:
    complain(f"warning: {_subject.get()}{text}")


def complain(text: str) -> None:
    _write(printable(text) + "\n", err=True)


def _write(content: str | bytes, err: bool = False) -> None:
    """Write to stdout or stderr. A reader that has left, as `head` does, changes no work and no exit status."""
    try:
        click.echo(content, nl=False, err=err)
    except BrokenPipeError:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def progress(description: str, total: float | None, unit: str) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    title = printable(_subject.get() + description, one_line=True)
    return tqdm(desc=title, total=total, unit=f" {unit}", leave=False, disable=not sys.stderr.isatty())


@contextmanager
def stage(description: str, total: int, unit: str) -> Iterator["Progress"]:
    """The `Stages` of library code, shown as progress bars."""
    if not total or not sys.stderr.isatty():
        yield lambda count: None
        return
    with progress(description, total, unit) as bar:
        yield bar.update
