"""Files as they were handed in, alike whether they lie in a folder or in a zip. Content is read only on demand."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO

from harness.errors import InputError
from harness.intake import limits
from harness.intake.archives import list_zip
from harness.support.files import read_limited
from harness.support.folders import children, is_junk, walk
from harness.support.text import FILE_NAME_ENCODINGS, encoding_of

# Folders in which build tools keep sources that the student did not write.
_LITTER = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|venv|site-packages|target")
_MOST_UNDER_ONE_NAME = limits.FILES_A_SUBMISSION * 10
"""More than a submission may hold, because the name may turn out to be a wrapper around the class."""


@dataclass(frozen=True, slots=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] = bytes
    is_folder: bool = False
    fault: str = ""
    """Why the submission that holds it is refused."""
    escapes: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


def is_litter(entry: Entry) -> bool:
    """For an entry of one submission, relative to it."""
    folders = entry.parts if entry.is_folder or entry.fault else entry.parts[:-1]
    return not entry.escapes and any(map(_LITTER.fullmatch, folders))


def by_top_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.parts[0], []).append(entry)
    return groups


def inside(entries: Iterable[Entry]) -> list[Entry]:
    """The entries of one folder, relative to it."""
    return [entry.at(*entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def file_entry(path: Path) -> Entry:
    """A file that the user named, which may be a link."""
    return Entry((_readable_name(path.name),), path.stat().st_size, partial(read_limited, path, limits.ARCHIVE_BYTES))


def folder_entries(folder: Path, *, follow_links: bool = False) -> list[Entry]:
    """Lists everything in a folder. With `follow_links`, links to files are followed; links to folders never are."""
    entries: list[Entry] = []
    for child in children(folder, lambda path: _is_junk(path.name)):
        own = list(islice(_entries_from(child, follow_links), _MOST_UNDER_ONE_NAME))
        if len(own) == _MOST_UNDER_ONE_NAME:
            fault = f"{own[0].parts[0]} holds more than the limit of {limits.FILES_A_SUBMISSION:,} files"
            own = [Entry(own[0].parts[:1], fault=fault)]
        entries += own
        if len(entries) > limits.FILES_A_CLASS:
            raise InputError(f"{folder} holds more than the limit of {limits.FILES_A_CLASS:,} files")
    return entries


def zip_entries(file: IO[bytes], label: str, max_members: int, encoding: str | None) -> list[Entry]:
    entries = []
    holders_of_junk = set()
    for member in list_zip(file, label, max_members, encoding):
        if member.escapes:
            # It counts against the folder that its path starts in, or else it is a submission of its own.
            start = member.parts[: member.parts.index("..")] if ".." in member.parts else ()
            entries.append(
                Entry((*start, member.name), fault=f"the path {member.name} leaves the archive", escapes=True)
            )
        elif any(map(_is_junk, member.parts)):
            holders_of_junk.add(tuple(takewhile(lambda part: not _is_junk(part), member.parts)))
        elif member.parts:
            fault = f"{member.name} is a link" if member.is_link else ""
            entries.append(Entry(member.parts, member.size, member.read, member.is_folder, fault))
    # A zip need not list its folders, and a student whose folder holds only junk still gets a row.
    return entries + [Entry(parts, is_folder=True) for parts in sorted(holders_of_junk) if parts]


def _entries_from(top: Path, follow_links: bool) -> Iterator[Entry]:
    def skip(path: Path) -> bool:
        return _is_junk(path.name) or (bool(_LITTER.fullmatch(path.name)) and path.is_dir())

    above = len(top.parts) - 1
    for found in walk(
        top, max_depth=limits.FOLDER_DEPTH, follow=lambda link: follow_links and link.is_file(), skip=skip
    ):
        parts = tuple(map(_readable_name, found.path.parts[above:]))
        fault = found.fault and f"{'/'.join(parts)} {found.fault}"
        yield Entry(parts, found.size, partial(read_limited, found.path, limits.ARCHIVE_BYTES), found.is_folder, fault)


def _is_junk(name: str) -> bool:
    """In Moodle, a student with only one name may have a dot for the other, which makes their folder look hidden."""
    return is_junk(name) and (name.startswith("._") or "_assignsubmission_" not in name)


def _readable_name(name: str) -> str:
    """`unzip` leaves GBK names as they are, and macOS decomposes accents."""
    if re.search(r"[\udc80-\udcff]", name):
        raw = os.fsencode(name)
        name = raw.decode(encoding_of(raw, FILE_NAME_ENCODINGS), errors="replace")
    return unicodedata.normalize("NFC", name)
