"""Files as they were handed in, alike whether they lie in a folder, an archive or an archive within another.

Content is read only on demand, and within the limits of `limits.py`.
"""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO

from harness.errors import InputError
from harness.intake import limits
from harness.intake.archives import list_archive
from harness.programs.languages import extension_of
from harness.support.files import MIB, read_limited
from harness.support.folders import children, is_junk, walk
from harness.support.text import FILE_NAME_ENCODINGS, encoding_of

# Folders in which build tools keep sources that the student did not write.
_BUILD_FOLDER = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|venv|site-packages|target")
_ARCHIVE_EXTENSIONS = (".zip", ".7z", ".rar", ".tar", ".tgz", ".tbz2", ".txz")
_COMPRESSED_TAR = re.compile(r"(?i)\.tar(?:-\d{1,3}| ?\(\d{1,3}\))*\.(?:gz|bz2|xz)\Z")
"""Canvas and browsers number a repeated name before its last extension: a.tar-1.gz."""
_MOST_UNDER_ONE_NAME = limits.FILES_A_SUBMISSION * 10
"""More than a submission may hold, because the name may turn out to be a wrapper around the class."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A file or folder that was handed in, on disk or in a zip."""

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] = bytes
    is_folder: bool = False
    fault: str = ""
    """Why the submission that holds it is refused."""
    escapes: bool = False
    """Its path leads out of its zip."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


def _is_build_output(entry: Entry) -> bool:
    """Whether an entry, named relative to its submission, lies in a folder that build tools made."""
    folders = entry.parts if entry.is_folder or entry.fault else entry.parts[:-1]
    return not entry.escapes and any(map(_BUILD_FOLDER.fullmatch, folders))


def by_top_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.parts[0], []).append(entry)
    return groups


def inside(entries: Iterable[Entry]) -> list[Entry]:
    """Returns the entries of one folder, relative to it."""
    return [entry.at(*entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def file_entry(path: Path) -> Entry:
    """Returns the entry for a file that the user named, which may be a link."""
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


def archive_entries(file: IO[bytes], label: str, max_members: int, encoding: str | None) -> list[Entry]:
    """Lists an archive of any kind. One that may hold more files than a submission may also unpack to more."""
    most_bytes = limits.UNPACKED_BYTES if max_members <= limits.FILES_A_SUBMISSION else limits.UNPACKED_BYTES_A_CLASS
    entries = []
    holders_of_junk = set()
    for member in list_archive(file, label, max_members, most_bytes, encoding):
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
        return _is_junk(path.name) or (bool(_BUILD_FOLDER.fullmatch(path.name)) and path.is_dir())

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
    """Returns a file name as composed Unicode. `unzip` leaves GBK names as they are, and macOS decomposes accents."""
    if re.search(r"[\udc80-\udcff]", name):
        raw = os.fsencode(name)
        name = raw.decode(encoding_of(raw, FILE_NAME_ENCODINGS), errors="replace")
    return unicodedata.normalize("NFC", name)


def unpack(entries: list[Entry], encoding: str | None, *, whole_paths: bool = False) -> list[Entry]:
    """Returns a submission's files without build output, each archive replaced by its contents. May raise InputError.

    With `whole_paths`, a lone folder or zip stays in its files' paths.
    """
    files = _Unpacker(encoding, whole_paths).expand(entries, depth=0)
    return files if whole_paths else without_wrappers(files)


def without_wrappers(files: list[Entry]) -> list[Entry]:
    """Drops the folders that hold all the files. They mean nothing, and would show in every compiler message."""
    while files and all(len(file.parts) > 1 and file.parts[0] == files[0].parts[0] for file in files):
        files = [file.at(*file.parts[1:]) for file in files]
    return files


def is_archive(name: str) -> bool:
    return extension_of(name) in _ARCHIVE_EXTENSIONS or bool(_COMPRESSED_TAR.search(name))


def archive_stem(name: str) -> str:
    """Returns q1 for q1.zip or q1.tar.gz, and any other name as it is."""
    return re.sub(r"(?i)(?:\.tar[^.]*)?\.\w+\Z", "", name) if is_archive(name) else name


@dataclass(slots=True)
class _Unpacker:
    """Opens the archives of one submission, counting their files and bytes against its limits."""

    encoding: str | None
    whole_paths: bool
    files: int = 0
    packed: int = 0
    unpacked: int = 0

    def expand(self, entries: list[Entry], depth: int) -> list[Entry]:
        self.files += len(entries)
        if self.files > limits.FILES_A_SUBMISSION:
            raise InputError(f"it holds more than the limit of {limits.FILES_A_SUBMISSION:,} files")
        kept = [entry for entry in entries if not _is_build_output(entry)]
        for entry in kept:
            if entry.fault:
                raise InputError(entry.fault)
            if len(entry.parts) > limits.FOLDER_DEPTH:
                raise InputError(f"folders are nested more than {limits.FOLDER_DEPTH} deep")
        files = [entry for entry in kept if not entry.is_folder]
        return [
            inner
            for file in files
            for inner in (self._open(file, depth, len(files)) if is_archive(file.name) else [file])
        ]

    def _open(self, archive: Entry, depth: int, neighbours: int) -> list[Entry]:
        if depth == limits.ARCHIVE_DEPTH:
            raise InputError(f"{archive.name}: archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        self.packed += archive.size
        if self.packed > limits.ARCHIVE_BYTES:
            raise InputError(
                f"{archive.name} is larger than the limit of {limits.ARCHIVE_BYTES // MIB} MiB for archives"
            )
        entries = self._list(archive)
        self.unpacked += sum(entry.size for entry in entries)
        if self.unpacked > limits.UNPACKED_BYTES:
            raise InputError(f"{archive.name} unpacks to more than the limit of {limits.UNPACKED_BYTES // MIB} MiB")
        place = archive.parts if neighbours > 1 or self.whole_paths else ()
        return [entry.at(*place, *entry.parts) for entry in self.expand(entries, depth + 1)]

    def _list(self, archive: Entry) -> list[Entry]:
        """Returns an inner archive's entries. Its names may be in another encoding than the class's."""
        file = io.BytesIO(archive.read())
        if self.encoding:
            with suppress(InputError):
                return archive_entries(file, archive.name, limits.FILES_A_SUBMISSION, self.encoding)
        return archive_entries(file, archive.name, limits.FILES_A_SUBMISSION, None)
