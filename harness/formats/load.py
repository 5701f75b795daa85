"""The dispatcher: finds which format a problem is in, and calls that format's reader. Nothing of the user's is run.

To add a format, write a module with `recognises(folder)` and `read(folder)`, and list it in `_READERS`.
"""

import importlib
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Protocol, cast

from harness.errors import InputError
from harness.formats import native
from harness.formats.schema import tolerance_warnings
from harness.formats.tree import Tree
from harness.model.problem import Problem
from harness.model.remedies import FOREIGN
from harness.model.roles import Role
from harness.support.folders import children

MAX_CONTEST_DEPTH = 3
"""How far below a contest's folder a problem may lie, as in day1/problems/NAME."""

# In the order in which they are asked. Each is imported when its turn comes, so our own format loads no other.
_READERS = ("native", "hydro.problem", "kattis.package", "polygon.package", "dmoj.problem", "unread")


class Reader(Protocol):
    """The module that reads one format."""

    def recognises(self, folder: Path) -> bool: ...

    def read(self, folder: Path) -> Problem: ...


def load_problem(spec: str) -> Problem:
    """Returns the problem that `spec` names: a built-in one, a folder in any format, or a zip of such a folder."""
    return read_problem(native.locate(spec, Path()))


def read_problem(path: Path) -> Problem:
    """Returns the problem in a folder or a zip."""
    problem = _read_zip(path) if is_zip(path) else _read_folder(path)
    if not problem.rules.mode.needs_answer:
        # An interactive problem has no solver to show that a shrunk input can be passed at all.
        problem = native.with_accepted_as(Role.KNOWN_RIGHT, problem)
    comparison = problem.rules.comparison
    doubts = tolerance_warnings(comparison.absolute_tolerance, comparison.relative_tolerance)
    return replace(problem, warnings=(*problem.warnings, *doubts))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def is_problem(folder: Path) -> bool:
    """Whether a folder has the settings of some format. One whose settings cannot be read counts too."""
    try:
        return folder.is_dir() and _reader_of(folder) is not None
    except InputError:
        return True


def problems_below(folder: Path, depth: int = MAX_CONTEST_DEPTH) -> Iterator[Path]:
    """Yields the problems' folders below a folder, and the zips, which may be problems. It searches behind no link."""
    for path in children(folder):
        if is_zip(path) or is_problem(path):
            yield path
        elif depth > 1 and path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from problems_below(path, depth - 1)


def _reader_of(folder: Path) -> Reader | None:
    readers = (cast(Reader, importlib.import_module(f"harness.formats.{name}")) for name in _READERS)
    return next((reader for reader in readers if reader.recognises(folder)), None)


def _read_folder(folder: Path) -> Problem:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a problem: name a built-in one such as maze, a folder, a .zip or a .kpp")
    if reader := _reader_of(folder):
        return reader.read(folder) if reader is native else _as_foreign(reader.read(folder))
    if inner := next((path for path in problems_below(folder) if path.is_dir()), None):
        raise InputError(
            f"{folder} is not itself a problem, but {inner} is: name one problem's own folder. "
            "Only `grade` and `validate`, with no other argument, take a whole contest"
        )
    from harness.formats import bare

    return _as_foreign(bare.read(folder))


def _as_foreign(problem: Problem) -> Problem:
    """Returns the problem with advice that names none of our own keys, unless its reader gave it better."""
    return (
        problem
        if problem.rules.remedies.is_foreign
        else replace(problem, rules=replace(problem.rules, remedies=FOREIGN))
    )


def _read_zip(path: Path) -> Problem:
    from harness.formats.archive import unpack

    top = unpack(path)
    return read_unpacked(lambda: _read_folder(within_wrappers(top)), top, path)


def read_unpacked(read: Callable[[], Problem], top: Path, archive: Path) -> Problem:
    """Returns what `read` does, with the zip's name in every message in place of `top`, where it was unpacked."""

    def as_named(text: str) -> str:
        return text.replace(str(top), str(archive))

    try:
        problem = read()
    except InputError as error:
        raise InputError(as_named(str(error))) from error
    groups = tuple(
        replace(group, stored=tuple(replace(case, origin=as_named(case.origin)) for case in group.stored))
        for group in problem.groups
    )
    return replace(problem, groups=groups, warnings=tuple(map(as_named, problem.warnings)))


def within_wrappers(folder: Path) -> Path:
    """Returns the problem's own folder, which a zip often wraps in one or two others."""
    inner = [path for path in Tree(folder).entries(folder) if path.is_dir() or path.suffix.lower() == ".in"]
    is_wrapper = not _reader_of(folder) and len(inner) == 1 and inner[0].is_dir() and not inner[0].is_symlink()
    return within_wrappers(inner[0]) if is_wrapper else folder
