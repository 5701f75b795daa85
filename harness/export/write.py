"""Putting a package on disk as a folder, a zip or one XML file: whole or not at all, and never over other work.

Judges reject stray files, so an export carries no mark. Instead the cache remembers the fingerprint of each export,
and only what has such a fingerprint, unchanged, is replaced.
"""

import hashlib
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from harness.errors import InputError
from harness.export.package import Package
from harness.support.blob import digest_of
from harness.support.files import cache_folder, require_writable

Shape = Literal["folder", "zip", "xml"]
_SHAPES: dict[str, Shape] = {".zip": "zip", ".xml": "xml"}
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3
_MOST_FILES = 100_000


def shape_of(path: Path) -> Shape:
    return _SHAPES.get(path.suffix.lower(), "folder")


def write_package(package: Package, path: Path) -> None:
    folder = shape_of(path) == "folder"
    require_writable(path, folder=folder)
    target = path.resolve()
    try:
        present = _fingerprint(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        # An existing folder keeps its identity: it may be the working folder or a mount point.
        with _scratch(target if target.is_dir() else target.parent) as scratch:
            staged = scratch / "new"
            {"folder": _write_folder, "zip": _write_zip, "xml": _write_xml}[shape_of(path)](package, staged)
            made = _fingerprint(staged)
            ledger = cache_folder("exports")
            if present not in (None, made) and not (ledger / str(present)).exists():
                raise InputError(
                    f"{path} exists and is not an unchanged export of this harness, so it is left alone; "
                    "remove it or choose another path"
                )
            (ledger / str(made)).touch()
            if target.is_dir():
                _exchange_contents(staged, target)
            else:
                staged.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=".", suffix=".partial", dir=parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _write_folder(package: Package, folder: Path) -> None:
    for name, content in package.files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read())
        if name in package.executables:
            path.chmod(0o755)


def _write_zip(package: Package, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in package.files.items():
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in package.executables else 0o644)) << 16
            archive.writestr(entry, content.read(), zipfile.ZIP_DEFLATED)


def _write_xml(package: Package, path: Path) -> None:
    (content,) = package.files.values()
    path.write_bytes(content.read())


def _exchange_contents(staged: Path, target: Path) -> None:
    scratch = staged.parent
    old = scratch / "old"
    old.mkdir()
    moves = [(entry, old / entry.name) for entry in target.iterdir() if entry != scratch]
    moves += [(entry, target / entry.name) for entry in staged.iterdir()]
    begun = []
    try:
        for origin, destination in moves:
            begun.append((origin, destination))
            origin.rename(destination)
    except BaseException:
        for origin, destination in reversed(begun):
            if not origin.exists():
                destination.rename(origin)
        raise


def _fingerprint(path: Path) -> str | None:
    """None where there is nothing to lose."""
    if not path.is_dir():
        return _entry_digest(path) if path.exists() else None
    entries = []
    for folder, folders, files in os.walk(path):
        entries += [Path(folder, name) for name in (*folders, *files)]
        if len(entries) > _MOST_FILES:
            return "too many files"
    named = sorted((entry.relative_to(path).as_posix(), _entry_digest(entry)) for entry in entries)
    return digest_of(named) if named else None


def _entry_digest(path: Path) -> str:
    mode = path.lstat().st_mode
    if not stat.S_ISREG(mode):
        return f"type {stat.S_IFMT(mode)}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
