"""From paths on the command line to programs and submissions."""

from collections.abc import Iterable
from pathlib import Path

from harness.errors import InputError
from harness.intake.submission import Submission
from harness.programs.languages import language_of
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import unwrap


def read_program(path: Path) -> tuple[Program, tuple[str, ...]]:
    paths = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    root = path if path.is_dir() else path.parent
    files = {file.relative_to(root).as_posix(): read_limited(file, 64 * MIB) for file in paths}
    sources = [name for name in files if language_of(name)]
    if not sources and path.is_dir():
        raise InputError(f"{path} holds no source file")
    entry = next((name for name in sources if b"main" in files[name]), (sources or [path.name])[0])
    files |= {name: unwrap(files[name]).data.replace(b"\xc2\xa0", b" ") for name in sources}
    blobs = tuple((name, Blob.of(data)) for name, data in files.items())
    return Program(language_of(entry) or "executable", blobs, entry), ()


def read_submissions(paths: Iterable[Path], single: bool = False, zip_encoding: str | None = None) -> list[Submission]:
    entries = [
        entry for path in paths for entry in (sorted(path.iterdir()) if path.is_dir() and not single else [path])
    ]
    return [Submission(entry.name, entry.name, read_program(entry)[0]) for entry in entries]
