"""Files as they were handed in, alike whether they lie in a folder or in a zip. Content is read only on demand."""

import os
import re
import stat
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
from harness.intake.encodings import name_encoding
from harness.support.files import read_limited

# Left by an operating system or an editor. In Moodle, a student with one name may have a dot for the other.
_JUNK = re.compile(
    r"__MACOSX|Thumbs\.db|desktop\.ini|~\$.*|\._.*|\.(?!.*_assignsubmission_).*", re.IGNORECASE | re.DOTALL
)
# Folders in which build tools keep sources that the student did not write.
_LITTER = re.compile(r"CMakeFiles|cmake-build-.*|__pycache__|node_modules|venv|site-packages|target")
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
    """Only links to files are ever followed."""
    entries: list[Entry] = []
    try:
        for child in sorted(folder.iterdir()):
            own = list(islice(_walk(child, (), follow_links), _MOST_UNDER_ONE_NAME))
            if len(own) == _MOST_UNDER_ONE_NAME:
                fault = f"{own[0].parts[0]} holds more than the limit of {limits.FILES_A_SUBMISSION:,} files"
                own = [Entry(own[0].parts[:1], fault=fault)]
            entries += own
            if len(entries) > limits.FILES_A_CLASS:
                raise InputError(f"{folder} holds more than the limit of {limits.FILES_A_CLASS:,} files")
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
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
        elif any(map(_JUNK.fullmatch, member.parts)):
            holders_of_junk.add(tuple(takewhile(lambda part: not _JUNK.fullmatch(part), member.parts)))
        elif member.parts:
            fault = f"{member.name} is a link" if member.is_link else ""
            entries.append(Entry(member.parts, member.size, member.read, member.is_folder, fault))
    # A zip need not list its folders, and a student whose folder holds only junk still gets a row.
    return entries + [Entry(parts, is_folder=True) for parts in sorted(holders_of_junk) if parts]


def _walk(path: Path, above: tuple[str, ...], follow_links: bool) -> Iterator[Entry]:
    if _JUNK.fullmatch(path.name):
        return
    parts = (*above, _readable_name(path.name))
    name = "/".join(parts)
    try:
        status = path.stat() if follow_links and path.is_file() else path.lstat()
        if stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, partial(read_limited, path, limits.ARCHIVE_BYTES))
        elif not stat.S_ISDIR(status.st_mode):
            yield Entry(parts, fault=f"{name} is a link" if path.is_symlink() else f"{name} is not an ordinary file")
        elif len(parts) > limits.FOLDER_DEPTH:
            yield Entry(parts, fault=f"folders are nested more than {limits.FOLDER_DEPTH} deep")
        elif not (above and _LITTER.fullmatch(path.name)):
            yield Entry(parts, is_folder=True)
            for child in sorted(path.iterdir()):
                yield from _walk(child, parts, follow_links)
    except OSError as error:
        yield Entry(parts, fault=f"cannot read {name}: {error.strerror}")


def _readable_name(name: str) -> str:
    """`unzip` leaves GBK names as they are, and macOS decomposes accents."""
    if re.search(r"[\udc80-\udcff]", name):
        raw = os.fsencode(name)
        name = raw.decode(name_encoding([raw]))
    return unicodedata.normalize("NFC", name)
