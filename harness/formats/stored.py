"""Cases that exist as NAME.in with NAME.ans or NAME.out."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError
from harness.model.problem import GroupPlan, GroupRules, StoredCase
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import excerpt, natural_order, tidy_case

MAX_CASE_BYTES = 256 * MIB
MAX_FILES = 100_000
MAX_DEPTH = 8
LOOSE_GROUP = "cases"
"""The group of the cases that lie in no subfolder."""
JOURNAL = ".unfinished.json"
"""Exists only while `generate` writes. It lists both suites' files, so that any rerun can finish the folder."""

_SMALL_BYTES = 1 << 14


def read_case_file(path: Path, free_spacing: bool) -> Blob:
    """The clean form. A large file that was clean already stays on disk."""
    saved = read_limited(path, MAX_CASE_BYTES)
    clean = tidy_case(saved, keep_spacing=not free_spacing)
    return Blob.of(clean.data, path.absolute() if len(saved) > _SMALL_BYTES and not clean.changes else None)


def read_stored_cases(
    folder: Path, free_spacing: bool, root: Path | None = None, warnings: list[str] | None = None
) -> tuple[StoredCase, ...]:
    """Every case in the folder and below, in natural order, named by its path without the extension.

    No link may lead out of `root`, where one is given. Files that look like part of a case, but are left out, are
    named in `warnings`.
    """
    if (folder / JOURNAL).exists():
        raise InputError(f"{folder} is half written: run `harness generate` into it again")
    files: dict[str, dict[str, Path]] = {}
    strays = []
    for count, (name, path) in enumerate(_files_below(folder, root), 1):
        if count > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files")
        stem, _, extension = name.rpartition(".")
        if stem and extension.lower() in ("in", "ans", "out"):
            if (other := files.setdefault(stem, {}).setdefault(extension.lower(), path)) != path:
                raise InputError(f"{path} and {other.name} are the same part of one case; keep one")
        elif name.lower().endswith((".in.txt", ".ans.txt", ".out.txt")):  # As Notepad names them.
            strays.append(path)
    strays += [paths["out"] for paths in files.values() if paths.keys() == {"out"} and not _is_compiled(paths["out"])]
    if strays and warnings is not None:
        first, *others = sorted(map(str, strays), key=natural_order)
        more = f", and so {'are' if others[1:] else 'is'} {excerpt(', '.join(others), 300)}" if others else ""
        warnings.append(f"{first} is left out{more}: a case is NAME.in with NAME.ans or NAME.out")
    cases = (_pair(name, files[name], free_spacing) for name in sorted(files, key=natural_order))
    return tuple(filter(None, cases))


def equal_share_groups(cases: tuple[StoredCase, ...]) -> tuple[GroupPlan, ...]:
    """Subfolders as groups, with 100 points shared equally among the cases."""
    return tuple(
        GroupPlan(GroupRules(name, 100 * len(members) / len(cases), "sum"), members)
        for name, members in by_subfolder(cases).items()
    )


def by_subfolder(cases: tuple[StoredCase, ...]) -> dict[str, tuple[StoredCase, ...]]:
    subfolders = {case.name.partition("/")[0] for case in cases if "/" in case.name}
    loose = LOOSE_GROUP + "-loose" if LOOSE_GROUP in subfolders else LOOSE_GROUP
    groups: dict[str, list[StoredCase]] = {}
    for case in cases:
        group, slash, name = case.name.partition("/")
        groups.setdefault(group if slash else loose, []).append(replace(case, name=name) if slash else case)
    return {name: tuple(members) for name, members in groups.items()}


def _pair(name: str, paths: dict[str, Path], free_spacing: bool) -> StoredCase | None:
    if "in" not in paths:
        if "ans" in paths:
            raise InputError(f"{paths['ans']} has no input: {paths['ans'].with_suffix('.in').name} is missing")
        return None  # A lone NAME.out gets only a warning: it may be what a program printed.
    answer = paths.get("ans") or paths.get("out")
    return StoredCase(
        name,
        read_case_file(paths["in"], free_spacing),
        read_case_file(answer, free_spacing=False) if answer else None,
        origin=str(paths["in"]),
    )


def _is_compiled(path: Path) -> bool:
    """Whether a file is a Linux or macOS executable, as a compiler's a.out is."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe")
    return False


def _files_below(folder: Path, root: Path | None, prefix: str = "") -> Iterator[tuple[str, Path]]:
    if prefix.count("/") > MAX_DEPTH:
        raise InputError(f"{folder} is nested deeper than the limit of {MAX_DEPTH} folders")
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    for entry in entries:
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if root and entry.is_symlink() and not Path(entry).resolve().is_relative_to(root.resolve()):
            raise InputError(f"{entry.path} is a link that leads out of the problem's folder")
        if entry.is_dir():
            yield from _files_below(folder / entry.name, root, f"{prefix}{entry.name}/")
        elif entry.is_file() or not Path(entry).exists():  # A broken link is reported when it is read.
            yield prefix + entry.name, folder / entry.name
