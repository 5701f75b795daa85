"""Opening the zips inside one submission, within limits."""

import io
from contextlib import suppress
from dataclasses import dataclass

from harness.errors import InputError
from harness.intake import limits
from harness.intake.entries import Entry, is_litter, zip_entries
from harness.programs.languages import extension_of
from harness.support.files import MIB


def unpack(entries: list[Entry], encoding: str | None) -> list[Entry]:
    """The submission's files, less litter, each zip replaced by what it holds. Raises InputError with the reason."""
    files = _Unpacker(encoding).expand(entries, depth=0)
    # A wrapper folder means nothing, and would show in every compiler message.
    while files and all(len(file.parts) > 1 and file.parts[0] == files[0].parts[0] for file in files):
        files = [file.at(*file.parts[1:]) for file in files]
    return files


def is_zip(name: str) -> bool:
    return extension_of(name) == ".zip"


@dataclass(slots=True)
class _Unpacker:
    encoding: str | None
    files: int = 0
    packed: int = 0
    unpacked: int = 0

    def expand(self, entries: list[Entry], depth: int) -> list[Entry]:
        self.files += len(entries)
        if self.files > limits.FILES_A_SUBMISSION:
            raise InputError(f"it holds more than the limit of {limits.FILES_A_SUBMISSION:,} files")
        kept = [entry for entry in entries if not is_litter(entry)]
        for entry in kept:
            if entry.fault:
                raise InputError(entry.fault)
            if len(entry.parts) > limits.FOLDER_DEPTH:
                raise InputError(f"folders are nested more than {limits.FOLDER_DEPTH} deep")
        files = [entry for entry in kept if not entry.is_folder]
        return [
            inner for file in files for inner in (self._open(file, depth, len(files)) if is_zip(file.name) else [file])
        ]

    def _open(self, archive: Entry, depth: int, neighbours: int) -> list[Entry]:
        if depth == limits.ARCHIVE_DEPTH:
            raise InputError(f"{archive.name}: zips are nested more than {limits.ARCHIVE_DEPTH} deep")
        self.packed += archive.size
        if self.packed > limits.ARCHIVE_BYTES:
            raise InputError(f"{archive.name} is larger than the limit of {limits.ARCHIVE_BYTES // MIB} MiB for zips")
        entries = self._list(archive)
        self.unpacked += sum(entry.size for entry in entries)
        if self.unpacked > limits.UNPACKED_BYTES:
            raise InputError(f"{archive.name} unpacks to more than the limit of {limits.UNPACKED_BYTES // MIB} MiB")
        place = archive.parts if neighbours > 1 else ()
        return [entry.at(*place, *entry.parts) for entry in self.expand(entries, depth + 1)]

    def _list(self, archive: Entry) -> list[Entry]:
        """The encoding given for the class need not be that of a zip from a student's own machine."""
        file = io.BytesIO(archive.read())
        if self.encoding:
            with suppress(InputError):
                return zip_entries(file, archive.name, limits.FILES_A_SUBMISSION, self.encoding)
        return zip_entries(file, archive.name, limits.FILES_A_SUBMISSION, None)
