"""Writing a suite into a folder that may hold an earlier suite, and files that are not ours."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError
from harness.formats.stored import JOURNAL
from harness.model.problem import Problem
from harness.model.suite import Suite
from harness.suite.manifest import MANIFEST, Manifest, manifest_of, read_manifest
from harness.support.files import write_atomically
from harness.support.output_folder import locked


def require_replaceable(problem: Problem, folder: Path) -> None:
    """Raises InputError, before any case is made, if the folder holds a foreign manifest or the problem's own cases."""
    if not folder.is_dir():
        return
    with locked(folder, reading=True):
        ours = _made_earlier(folder)
        earlier = {(folder / name).resolve() for name, _ in ours}
        for case in (case for group in problem.groups for case in group.stored if earlier and case.origin):
            if Path(case.origin).resolve() in earlier:
                raise InputError(f"{problem.name} reads {case.origin}, which would be replaced; choose another folder")


def write_suite(problem: str, suite: Suite, folder: Path) -> None:
    """Replaces the folder's earlier suite. If any other file is in the way, nothing is written."""
    with locked(folder):
        _write(manifest_of(problem, suite), suite, folder)


def _write(manifest: Manifest, suite: Suite, folder: Path) -> None:
    new = manifest.hashes
    ours = _made_earlier(folder) | set(new.items())
    present = {name: _hash_of(folder / name) for name, _ in ours if _is_inside(folder, name)}
    for name in new:
        if name not in present or (present[name] is not None and (name, present[name]) not in ours):
            raise _in_the_way(folder / name)

    if (folder / JOURNAL).exists():
        for place in {folder, *((folder / name).parent for name in present)}:
            for partial in place.glob(f".{'[0-9a-f]' * 16}.partial"):
                partial.unlink()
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


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} was not made by `harness generate`, or was changed since; "
        "move it away, or choose another folder. Nothing was written"
    )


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
