"""Reading a stranger's zip, tar, 7z or rar: bounded, with names decoded, and without writing anything to disk."""

import logging
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO

from harness.errors import InputError
from harness.support.files import MIB
from harness.support.text import FILE_NAME_ENCODINGS, encoding_of, excerpt

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_BYTES_A_MEMBER = 300
"""Generous for one record of the table of contents."""
_TAR_MARK_AT = 257
_KINDS = (  # The first bytes, and libarchive's names for the format and the compression around it.
    (b"7z\xbc\xaf", ("7zip", "none")),
    (b"Rar!\x1a\x07\x00", ("rar", "none")),
    (b"Rar!\x1a\x07\x01", ("rar5", "none")),
    (b"\x1f\x8b", ("tar", "gzip")),
    (b"BZh", ("tar", "bzip2")),
    (b"\xfd7zXZ", ("tar", "xz")),
)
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
    """A file or folder in an archive."""

    name: str
    """Decoded, with forward slashes. Not to be used as a path if it `escapes`."""
    size: int
    """The size that the archive declares. `read` never unpacks more."""
    read: Callable[[], bytes] = field(repr=False)
    is_link: bool

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in self.name.split("/") if part not in ("", "."))

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or bool(re.match(r"/|[A-Za-z]:/", self.name))


def list_archive(file: IO[bytes], label: str, max_members: int, max_bytes: int, encoding: str | None) -> list[Member]:
    """Returns the members of a zip, tar, 7z or rar. Its content tells which, since people rename archives."""
    start = file.read(_TAR_MARK_AT + 5)
    file.seek(0)
    kind = next((kind for mark, kind in _KINDS if start.startswith(mark)), None)
    # A plain tar starts with its first file's name, which may look like another kind's mark.
    if start[_TAR_MARK_AT:] == b"ustar" and not start.startswith(b"PK\x03\x04"):
        kind = ("tar", "none")
    if not kind and (start.startswith(b"PK") or label.lower().endswith(".zip")):
        return list_zip(file, label, max_members, encoding)
    try:
        import libarchive  # type: ignore[import-untyped]
    except (OSError, AttributeError, TypeError) as error:  # How it fails without the C library, by platform.
        raise InputError(f"{label} needs libarchive (Debian and Ubuntu: apt install libarchive-tools)") from error
    logging.getLogger("libarchive").setLevel(logging.ERROR)  # It warns of each name that the locale cannot spell.

    names: list[str | bytes] = []
    members: list[Member] = []
    room = max_bytes
    try:
        # With "all" for either, libarchive would start other programs for some kinds of compression.
        with libarchive.stream_reader(file, *kind or ("tar", "none")) as archive:
            for entry in archive:
                if len(members) == max_members:
                    raise InputError(f"{label} holds more than the limit of {max_members:,} files")
                # These formats can only be read from start to end, so each file is kept, lightly compressed.
                packer, packed, size = zlib.compressobj(1), bytearray(), 0
                blocks = iter(entry.get_blocks(1 << 16) if entry.isfile else ())
                while max(size, entry.size or 0) <= room and (block := next(blocks, b"")):
                    size += len(block)
                    packed += packer.compress(block)
                if (room := room - max(size, entry.size or 0) - len(entry.pathname or "")) < 0:
                    raise InputError(f"{label} unpacks to more than the limit of {max_bytes // MIB} MiB")
                name = entry.pathname or "unnamed"
                names.append(
                    name.rstrip("/") + "/" * entry.isdir if isinstance(name, str) else name + b"/" * entry.isdir
                )
                is_link = bool(entry.issym or entry.islnk)
                members.append(Member("", size, partial(zlib.decompress, packed + packer.flush()), is_link))
    except libarchive.ArchiveError as error:
        reason = excerpt(error.msg or "no reason given", 100)
        raise InputError(f"{label} is damaged, protected by a password or not an archive ({reason})") from error
    return [replace(each, name=name) for each, name in zip(members, _decoded(names, label, encoding), strict=True)]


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
    names = _decoded([_name(info) for info in infos], label, encoding)
    return [
        Member(name, info.file_size, partial(_unzip, archive, info, name), stat.S_ISLNK(info.external_attr >> 16))
        for name, info in zip(names, infos, strict=True)
    ]


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise InputError(f"{name} is protected by a password")
    # The standard library cannot bound what the other methods unpack.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is compressed by an unusual method; make the zip with default settings")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged in its zip") from error


def _decoded(names: list[str | bytes], label: str, encoding: str | None) -> list[str]:
    """Returns members' names as composed Unicode with forward slashes."""
    errors = "strict" if encoding else "replace"  # A wrong guess at a name must not cost anyone their mark.
    encoding = encoding or encoding_of(b"\n".join(n for n in names if isinstance(n, bytes)), FILE_NAME_ENCODINGS)
    try:
        decoded = [name if isinstance(name, str) else name.decode(encoding, errors) for name in names]
    except (LookupError, UnicodeError) as error:
        raise InputError(f"the names in {label} cannot be read as {encoding}: {error}") from error
    # Only now, because a backslash can be the second byte of a GBK character.
    return [unicodedata.normalize("NFC", name).replace("\\", "/").replace("\0", "_") for name in decoded]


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
