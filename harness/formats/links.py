"""Which links may lead out of a package.

Contests keep one copy of validation.h or testlib.h and link to it from each problem. But a package may be a stranger's,
and whatever it links to can show in a compiler's message, a feedback page or an export. So a link reaches only the
kinds of file that problems share, and only in the folder that the package evidently came with.
"""

import os
import stat
from pathlib import Path

from harness.model.includes import is_source
from harness.support.files import cache_root

UNPACKED_ZIPS = "packages"
"""The folder of the cache that holds each unpacked zip, as DIGEST/NAME."""

_REPOSITORY_MARKS = (".git", ".github", ".gitmodules")
_CONTEST_MARKS = ("contest.yaml", "problems.yaml", ".gitignore")
_OTHER_PROGRAM_FILES = (".ctd", ".viva", "build", "run")
_CASE_FILES = (".in", ".ans", "testdata.yaml", "test_group.yaml")


def link_refusal(package: Path, target: Path) -> str | None:
    """Returns why a package may not read a file or folder outside itself, or None. Both paths are resolved."""
    reach, is_marked = _reach(package)
    if reach == package:
        return "is outside the package"
    if not target.is_relative_to(reach):
        return f"is outside the package, and outside {reach}"
    steps = target.relative_to(reach).parts
    if any(step.startswith(".") for step in steps):
        return "is outside the package, and hidden"
    folders = (reach.joinpath(*steps[:count]) for count in range(1, len(steps) + 1))
    if not is_marked and any(os.path.lexists(folder / ".git") for folder in folders):
        return "is outside the package, in another repository"
    kinds = _OTHER_PROGRAM_FILES + _CASE_FILES * is_marked
    if target.is_dir() or is_source(target.name) or target.name in kinds or target.suffix in kinds:
        return None
    return f"is outside the package, and no source file{' or case' * is_marked}"


def _reach(package: Path) -> tuple[Path, bool]:
    """Returns the folder that the package came with, and whether a mark says so. Failing one, it is the parent."""
    zips = Path(os.path.realpath(cache_root() / UNPACKED_ZIPS))
    if package.is_relative_to(zips):
        return zips.joinpath(*package.relative_to(zips).parts[:2]), True
    above = []
    for folder in package.parents:
        if _is_common_ground(folder):
            break
        above.append(folder)
    if os.path.lexists(package / ".git") or not above:
        return package, False
    for marks in (_REPOSITORY_MARKS, _CONTEST_MARKS):
        for folder in above:
            if any(os.path.lexists(folder / mark) for mark in marks):
                return folder, True
    return above[0], False


def _is_common_ground(folder: Path) -> bool:
    """Whether a folder holds unrelated things: the home folder, one above it, Downloads, or one such as /tmp."""
    home = Path.home().resolve()
    is_catch_all = folder.parent == home and folder.name in ("Downloads", "Desktop", "Documents")
    return home.is_relative_to(folder) or is_catch_all or bool(folder.stat().st_mode & stat.S_ISVTX)
