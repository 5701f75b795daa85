"""Reading a stranger's zip: bounded, with names decoded, and without writing anything to disk."""

import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import IO

from harness.errors import InputError
from harness.support.text import FILE_NAME_ENCODINGS, encoding_of

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_BYTES_A_MEMBER = 300
"""Generous for one record of the table of contents."""
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    OverflowError,
    struct.error,
)


@dataclass(frozen=True, slots=True)
class Member:
    """A file or folder in a zip."""

    name: str
    """Decoded, with forward slashes. Not to be used as a path if it `escapes`."""
    archive: zipfile.ZipFile = field(repr=False)
    info: zipfile.ZipInfo = field(repr=False)

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in self.name.split("/") if part not in ("", "."))

    @property
    def size(self) -> int:
        """The size that the zip declares. `read` never unpacks more."""
        return self.info.file_size

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.info.external_attr >> 16)

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or bool(re.match(r"/|[A-Za-z]:/", self.name))

    def read(self) -> bytes:
        if self.info.flag_bits & _ENCRYPTED:
            raise InputError(f"{self.name} is protected by a password")
        # The standard library cannot bound what the other methods unpack.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name} is compressed by an unusual method; make the zip with default settings")
        try:
            with self.archive.open(self.info) as file:
                return file.read(self.size + 1)
        except _DAMAGE as error:
            raise InputError(f"{self.name} is damaged in its zip") from error


def list_zip(file: IO[bytes], label: str, max_members: int, encoding: str | None = None) -> list[Member]:
    """Returns a zip's members, readable while `file` is open. `encoding` is for names that do not declare UTF-8."""
    too_many = InputError(f"{label} holds more than the limit of {max_members:,} files")
    try:
        if _contents_size(file) > max_members * _BYTES_A_MEMBER:
            raise too_many
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise InputError(f"{label} is damaged, or is not a zip file") from error
    infos = archive.infolist()
    if len(infos) > max_members:
        raise too_many
    names = [_name(info) for info in infos]
    errors = "strict" if encoding else "replace"  # A wrong guess at a name must not cost anyone their mark.
    encoding = encoding or encoding_of(b"\n".join(n for n in names if isinstance(n, bytes)), FILE_NAME_ENCODINGS)
    try:
        decoded = [name if isinstance(name, str) else name.decode(encoding, errors) for name in names]
    except (LookupError, UnicodeError) as error:
        raise InputError(f"the names in {label} cannot be read as {encoding}: {error}") from error
    # Only now, because a backslash can be the second byte of a GBK character.
    tidy = (unicodedata.normalize("NFC", name).replace("\\", "/").replace("\0", "_") for name in decoded)
    return [Member(name, archive, info) for name, info in zip(tidy, infos, strict=True)]


def _contents_size(file: IO[bytes]) -> int:
    """Returns the size of the table of contents, which `zipfile` loads whole before anything can be counted."""
    file.seek(max(file.seek(0, 2) - (1 << 17), 0))
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):
        return int.from_bytes(tail[end - 36 : end - 28], "little")
    return int.from_bytes(tail[end + 12 : end + 16], "little") if end >= 0 else 0


def _name(info: zipfile.ZipInfo) -> str | bytes:
    """Returns a member's name: as text if the zip says how it is encoded, and otherwise as bytes."""
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD and extra[5:9] == zlib.crc32(raw).to_bytes(4, "little"):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return raw
