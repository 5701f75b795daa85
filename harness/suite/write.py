"""Writing a suite into a folder that may hold an earlier suite, and files that are not ours."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError
from harness.model.suite import Suite
from harness.suite.manifest import MANIFEST, manifest_of, read_manifest
from harness.support.files import write_atomically

JOURNAL = ".unfinished.json"
"""Exists only while writing. It lists both suites' files, so that a run cut short can be finished by any other."""


def write_suite(problem: str, suite: Suite, folder: Path) -> None:
    manifest = manifest_of(problem, suite)
    new = manifest.hashes
    ours = _made_earlier(folder) | set(new.items())
    present = {name: _hash_of(folder / name) for name, _ in ours if _is_inside(folder, name)}
    for name in new:
        if name not in present or (present[name] is not None and (name, present[name]) not in ours):
            raise InputError(
                f"{folder / name} was not made by `harness generate`, or was changed since; "
                "move it away, or choose another folder. Nothing was written"
            )

    write_atomically(folder / JOURNAL, json.dumps(sorted(ours)))
    for case in suite.cases:
        for name, blob in ((f"{case.name}.in", case.input), (f"{case.name}.ans", case.answer)):
            if present[name] != blob.digest:
                write_atomically(folder / name, blob.read())
    for name, digest in present.items():
        if name not in new and (name, digest) in ours:
            (folder / name).unlink()
            with suppress(OSError):
                (folder / name).parent.rmdir()
    write_atomically(folder / MANIFEST, json.dumps(manifest.model_dump(), indent=2) + "\n")
    (folder / JOURNAL).unlink()


def _made_earlier(folder: Path) -> set[tuple[str, str]]:
    manifest = read_manifest(folder)
    made = set(manifest.hashes.items()) if manifest else set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        made |= {(str(name), str(digest)) for name, digest in json.loads((folder / JOURNAL).read_bytes())}
    return made


def _is_inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _hash_of(path: Path) -> str | None:
    """None when nothing is there, and no hash for what is not a plain file."""
    if path.is_file() and not path.is_symlink():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return "" if path.exists() or path.is_symlink() or path.parent.is_file() else None
