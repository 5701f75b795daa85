"""Findings as case files, which `grade --cases` and a problem's regressions read."""

import hashlib
from itertools import count
from pathlib import Path

from harness.fuzzing.finding import Finding
from harness.support.files import write_atomically
from harness.support.output_folder import locked
from harness.support.text import as_bytes


def save(finding: Finding, folder: Path) -> Path:
    """Writes NAME.in and NAME.ans and returns the first. A finding saved twice is kept once, and no file is lost."""
    contents = {".in": as_bytes(finding.input), ".ans": as_bytes(finding.expected)}
    stem = f"found-{hashlib.sha256(contents['.in']).hexdigest()[:8]}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    with locked(folder):
        name = next(
            name for name in names if all(_is_free(folder / f"{name}{end}", data) for end, data in contents.items())
        )
        # The answer goes first, so that no reader meets an input without one.
        for suffix in (".ans", ".in"):
            if not (path := folder / f"{name}{suffix}").exists():
                write_atomically(path, contents[suffix])
    return folder / f"{name}.in"


def _is_free(path: Path, content: bytes) -> bool:
    if path.is_file():
        return path.stat().st_size == len(content) and path.read_bytes() == content
    return not path.exists() and not path.is_symlink()
