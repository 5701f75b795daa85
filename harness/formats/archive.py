"""A zipped problem, unpacked once into the cache."""

import hashlib
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError
from harness.formats.links import UNPACKED_ZIPS
from harness.formats.stored import MAX_CASE_BYTES, MAX_DEPTH, MAX_FILES
from harness.intake.archives import Member, list_zip
from harness.support.blob import digest_of
from harness.support.files import MIB, cache_folder

MAX_UNPACKED_BYTES = 4096 * MIB
MAX_RATIO = 200
"""Beyond the size of one case file, a zip may grow by this factor. Real test data stays far below it."""

_KEPT_SECONDS = 7 * 24 * 3600
_WRAPPERS = 2


def unpack(path: Path) -> Path:
    """Returns a folder in the cache that holds the zip's contents and has the zip's name."""
    name = path.stem.strip(".") or "problem"
    try:
        with path.open("rb") as file:
            members = [member for member in list_zip(file, str(path), MAX_FILES) if not member.is_folder]
            _require_modest(path, members)
            file.seek(0)
            home = cache_folder(UNPACKED_ZIPS) / digest_of(hashlib.file_digest(file, "sha256").digest(), name)[:32]
            if not (home / name).is_dir():
                _remove_unused(home.parent)
                _extract(path, members, home, name)
            os.utime(home)
    except OSError as error:
        raise InputError(f"cannot unpack {path}: {error.strerror}") from error
    return home / name


def _require_modest(path: Path, members: list[Member]) -> None:
    for member in members:
        if member.escapes:
            raise InputError(f"{path}: {member.name} leads out of the package")
        if len(member.parts) > MAX_DEPTH + _WRAPPERS + 1:
            raise InputError(f"{path}: {member.name} is nested deeper than the limit of {MAX_DEPTH} folders")
        if member.size > MAX_CASE_BYTES:
            raise InputError(f"{path}: {member.name} is larger than the limit of {MAX_CASE_BYTES // MIB} MiB")
    require_modest_total(path, sum(member.size for member in members))


def unpacked_size(path: Path) -> int:
    """Returns the bytes that `unpack` would write. A damaged zip gives none, since it is refused."""
    with suppress(OSError, InputError), path.open("rb") as file:
        return sum(member.size for member in list_zip(file, str(path), MAX_FILES))
    return 0


def require_modest_total(path: Path, total: int) -> None:
    """Raises InputError if `total` bytes are too many to come out of this zip."""
    limit = min(MAX_UNPACKED_BYTES, max(MAX_CASE_BYTES, MAX_RATIO * path.stat().st_size))
    if total > limit:
        raise InputError(
            f"{path} unpacks to {total // MIB:,} MiB, over the limit of {limit // MIB:,} MiB for a zip of its size; "
            "if you trust it, unpack it yourself and name the folder"
        )


def _extract(path: Path, members: list[Member], home: Path, name: str) -> None:
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        root = Path(scratch, "home", name)
        root.mkdir(parents=True)
        # Folders come first and files are made exclusively, so nothing is ever written through a link.
        for member in members:
            root.joinpath(*member.parts[:-1]).mkdir(parents=True, exist_ok=True)
        for member in members:
            try:
                _make_file(root.joinpath(*member.parts), member)
            except (FileExistsError, ValueError) as error:
                raise InputError(f"{path}: {member.name} is there twice, or is a damaged link") from error
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        try:
            root.parent.rename(home)
        except OSError:
            if not (home / name).is_dir():  # Otherwise another run was quicker.
                raise


def _make_file(target: Path, member: Member) -> None:
    if member.is_link:
        target.symlink_to(os.fsdecode(member.read()))
    else:
        with target.open("xb") as file:
            file.write(member.read())


def _remove_unused(folder: Path) -> None:
    for home in folder.iterdir():
        with suppress(OSError):
            if home.stat().st_mtime < time.time() - _KEPT_SECONDS:
                # Renamed first, so that a half-removed package is never taken for a whole one.
                shutil.rmtree(home.rename(home.with_suffix(".old")))
