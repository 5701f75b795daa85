"""A suite on disk: the case files that `generate` writes, and the manifest.json that lists them.

The folder may also hold files that are not ours. Only those that the manifest lists, unchanged, are replaced.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from harness.errors import InputError
from harness.formats.schema import FormatVersion, Points
from harness.formats.stored import DATA_FOLDER, JOURNAL
from harness.model.problem import Aggregate, CheckerScores, GroupRules, Problem
from harness.model.suite import Suite
from harness.support.files import MIB, read_limited, write_atomically
from harness.support.output_folder import locked
from harness.support.text import unwrap

MANIFEST = "manifest.json"
_MAX_BYTES = 64 * MIB


class ListedCase(BaseModel):
    """A case in manifest.json."""

    name: str
    family: str | None = None
    seed: int | None = None
    answered_by: str = "file"
    input_sha256: str
    answer_sha256: str
    checker_args: tuple[str, ...] = ()
    files: dict[str, str] = {}
    """The hash of each of its data files."""
    args: tuple[str, ...] = ()


class ListedGroup(BaseModel):
    """A group in manifest.json."""

    name: str
    points: Points
    aggregate: Aggregate
    visibility: Literal["public", "secret"]
    sample: bool = False
    requires: tuple[str, ...] = ()
    stop_at_failure: bool = False
    checker_scores: CheckerScores = "optional"
    cases: list[ListedCase]

    @property
    def rules(self) -> GroupRules:
        public = self.visibility == "public"
        scoring = (self.requires, self.stop_at_failure, self.checker_scores)
        return GroupRules(self.name, self.points, self.aggregate, public, self.sample, *scoring)


class Manifest(BaseModel):
    """The contents of manifest.json: what `generate` wrote, and how its groups are scored."""

    format: FormatVersion
    problem: str
    seed: int | None
    styles: int | None = None
    """The version of the styles, where an input description made some of the cases."""
    suite_hash: str
    groups: list[ListedGroup]

    @property
    def hashes(self) -> dict[str, str]:
        """The hash of each case file, by its path in the folder."""
        return {
            case.name + ending: digest
            for group in self.groups
            for case in group.cases
            for ending, digest in (
                (".in", case.input_sha256),
                (".ans", case.answer_sha256),
                *((f"{DATA_FOLDER}/{name}", digest) for name, digest in case.files.items()),
            )
        }


def manifest_of(problem: str, suite: Suite) -> Manifest:
    groups = [
        ListedGroup(
            name=group.rules.name,
            points=group.rules.points,
            aggregate=group.rules.aggregate,
            visibility="public" if group.rules.public else "secret",
            sample=group.rules.sample,
            requires=group.rules.requires,
            stop_at_failure=group.rules.stop_at_failure,
            checker_scores=group.rules.checker_scores,
            cases=[
                ListedCase(
                    name=case.name,
                    family=case.family,
                    seed=case.seed,
                    answered_by=case.answered_by,
                    input_sha256=case.input.digest,
                    answer_sha256=case.answer.digest,
                    checker_args=case.checker_args,
                    files={name: blob.digest for name, blob in case.files},
                    args=case.args,
                )
                for case in group.cases
            ],
        )
        for group in suite.groups
    ]
    return Manifest(
        format=1, problem=problem, seed=suite.seed, styles=suite.styles, suite_hash=suite.digest, groups=groups
    )


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        return Manifest.model_validate(json.loads(unwrap(read_limited(path, _MAX_BYTES)).data))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, "))))
    except (ValueError, RecursionError) as malformed:
        cause = f"it is not JSON: {malformed}"
    raise InputError(f"{path} is not a manifest that `harness generate` wrote ({cause})")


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
        data = ((f"{case.name}{DATA_FOLDER}/{name}", blob) for name, blob in case.files)
        for name, blob in ((f"{case.name}.in", case.input), (f"{case.name}.ans", case.answer), *data):
            if present[name] != blob.digest:
                write_atomically(folder / name, blob.read())
    for name, digest in present.items():
        if name not in new and (name, digest) in ours:
            (folder / name).unlink()
            with suppress(OSError):
                (folder / name).parent.rmdir()
    listing = manifest.model_dump(exclude=None if manifest.styles else {"styles"})
    for entry in (entry for group in listing["groups"] for entry in group["cases"]):
        for key in ("files", "args"):
            if not entry[key]:
                del entry[key]  # So a suite without them keeps the manifest that it always had.
    write_atomically(folder / MANIFEST, json.dumps(listing, indent=2) + "\n")
    (folder / JOURNAL).unlink()


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} was not made by `harness generate`, or was changed since; "
        "move it away, or choose another folder. Nothing was written"
    )


def _made_earlier(folder: Path) -> set[tuple[str, str]]:
    """Returns the name and hash of each file that an earlier run wrote, or was about to write."""
    manifest = read_manifest(folder)
    made = set(manifest.hashes.items()) if manifest else set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        made |= {(str(name), str(digest)) for name, digest in json.loads((folder / JOURNAL).read_bytes())}
    return made


def _is_inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _hash_of(path: Path) -> str | None:
    """Returns a file's hash, None if nothing is there, or an empty string for anything but a plain file."""
    if path.is_file() and not path.is_symlink():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return "" if path.exists() or path.is_symlink() or path.parent.is_file() else None
