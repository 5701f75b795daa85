"""Walking a stranger's folder: in a fixed order, within limits, and without junk files."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError

_JUNK = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.IGNORECASE | re.DOTALL)

PathTest = Callable[[Path], bool]


@dataclass(frozen=True, slots=True)
class Found:
    """A file or folder that `walk` came to."""

    path: Path
    is_folder: bool = False
    size: int = 0
    fault: str = ""
    """Why it cannot be used, as the rest of a sentence that starts with its name: "is a link"."""


def is_junk(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by an operating system, an editor or Python."""
    return bool(_JUNK.fullmatch(name))


def is_junk_path(path: Path) -> bool:
    return is_junk(path.name)


def walk(top: Path, *, max_depth: int, follow: PathTest, skip: PathTest = is_junk_path) -> Iterator[Found]:
    """Yields `top` and everything below it, sorted by name, each folder before its contents.

    A link is followed only if `follow` allows it. Trouble is yielded as a fault and never raised. Links can make a few
    files look like millions, so the caller must stop at a limit of its own.
    """

    def visit(path: Path, depth: int) -> Iterator[Found]:
        try:
            status = path.lstat()
            if stat.S_ISLNK(status.st_mode) and follow(path):
                status = path.stat()
            if stat.S_ISREG(status.st_mode):
                yield Found(path, size=status.st_size)
            elif not stat.S_ISDIR(status.st_mode):
                yield Found(path, fault="is a link" if stat.S_ISLNK(status.st_mode) else "is not an ordinary file")
            elif depth > max_depth:
                yield Found(path, fault=f"is nested deeper than the limit of {max_depth} folders")
            else:
                yield Found(path, is_folder=True)
                for child in _listing(path, skip):
                    yield from visit(child, depth + 1)
        except OSError as error:
            yield Found(path, fault=f"cannot be read: {error.strerror}")

    return visit(top, 0)


def files_below(
    folder: Path,
    *,
    within: Path | None = None,
    max_files: int = 100_000,
    max_depth: int = 8,
    skip: PathTest = is_junk_path,
) -> list[Path]:
    """Returns the files in a folder and its subfolders. Raises InputError at the first fault, or past a limit.

    Links are followed, but none may lead out of `within`, where that is given.
    """

    def follow(link: Path) -> bool:
        if within and link != folder and not Path(os.path.realpath(link)).is_relative_to(within.resolve()):
            raise InputError(f"{link} is a link that leads out of the problem's folder")
        return True

    files = []
    for count, found in enumerate(walk(folder, max_depth=max_depth, follow=follow, skip=skip)):
        if found.fault:
            raise InputError(f"{found.path} {found.fault}")
        if count > max_files:
            raise InputError(f"{folder} holds more than the limit of {max_files:,} files")
        if not found.is_folder:
            files.append(found.path)
    return files


def children(folder: Path, skip: PathTest = is_junk_path) -> list[Path]:
    """Returns what lies directly in a folder, sorted by name. Raises InputError if it cannot be read."""
    try:
        return _listing(folder, skip)
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error


def _listing(folder: Path, skip: PathTest) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not skip(path)), key=lambda path: path.name)
