"""What a search found, and saving a counterexample as case files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from harness.model.results import Counterexample
from harness.model.roles import Space
from harness.support.files import write_atomically
from harness.support.output_folder import locked
from harness.support.text import as_bytes


@dataclass(frozen=True, slots=True, order=True)
class Costliest:
    """The longest run of a search for slow inputs that stayed within the limits."""

    seconds: float
    time_limit: float
    peak_mib: float
    origin: str


@dataclass(frozen=True, slots=True)
class FuzzResult:
    """The result of a search, whether it ended by itself or by Ctrl-C."""

    programs: tuple[str, ...]
    seed: int | None = None
    cases_tried: int = 0
    seconds: float = 0.0
    """Of searching: neither building nor shrinking."""
    failures: Mapping[int, Counterexample] = field(default_factory=dict)
    """By position in `programs`, in that order."""
    notes: tuple[str, ...] = ()
    space: Space | None = None
    """What an exhaustive run set out to cover."""
    covered: bool = False
    """The inputs came to an end, and every program passed them all."""
    interrupted: bool = False
    rejected: int = 0
    """How many of the inputs that a description made were left out by a `validate` tool."""
    inferred: str = ""
    """The text of the input description, if it was inferred."""
    costliest: Costliest | None = None
    growth: str = ""
    """How the time of a program that was found too slow grows, such as "about n^2"."""

    @property
    def complete(self) -> bool:
        return self.covered and self.space is not None and self.space["whole"]


def save(found: Counterexample, folder: Path) -> Path:
    """Writes NAME.in and NAME.ans and returns the first. A case saved twice is kept once, and no file is lost."""
    contents = {f".files/{name}": blob.read() for name, blob in found.files}
    contents |= {".ans": as_bytes(found.expected), ".in": as_bytes(found.input)}
    stem = f"found-{hashlib.sha256(contents['.in']).hexdigest()[:8]}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    with locked(folder):
        name = next(
            name for name in names if all(_is_free(folder / f"{name}{end}", data) for end, data in contents.items())
        )
        # The input goes last, so that no reader meets it without its answer and data files.
        for suffix in contents:
            if not (path := folder / f"{name}{suffix}").exists():
                write_atomically(path, contents[suffix])
    return folder / f"{name}.in"


def _is_free(path: Path, content: bytes) -> bool:
    if path.is_file():
        return path.stat().st_size == len(content) and path.read_bytes() == content
    return not path.exists() and not path.is_symlink()
