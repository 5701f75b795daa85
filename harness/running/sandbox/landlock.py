"""Which files a confined program may open, and the Landlock ruleset that holds it to them."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import IntFlag
from functools import cache
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Command
from harness.support.files import cache_folder

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION, _PATH_BENEATH, _SCOPE_SOCKETS_AND_SIGNALS = 1, 1, 3
SIGNAL_SCOPE_VERSION = 6

_LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64")
# Not /dev/zero: mapping it is a way to shared memory.
_SYSTEM_FILES = ("/dev/random", "/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/usr/lib/locale")


class Access(IntFlag):
    """Landlock's rights on files and folders."""

    EXECUTE = 1 << 0
    WRITE = 1 << 1
    READ = 1 << 2
    LIST = 1 << 3
    REMOVE_FILE = 1 << 5
    REMOVE = 1 << 4 | REMOVE_FILE
    MAKE_FILE = 1 << 8
    MAKE = 1 << 7 | MAKE_FILE
    MOVE = 1 << 13
    TRUNCATE = 1 << 14


READ = Access.READ | Access.LIST | Access.EXECUTE
_CHANGE = Access.READ | Access.LIST | Access.WRITE | Access.TRUNCATE
_FOR_FILES = Access.EXECUTE | Access.WRITE | Access.READ | Access.TRUNCATE
Grant = tuple[Path, Access]


@cache
def version() -> int:
    """Returns Landlock's ABI version: zero when the kernel lacks Landlock or has it switched off."""
    return max(0, _call(_CREATE_RULESET, None, 0, _ASK_VERSION))


def make_ruleset(grants: Iterable[Grant], version: int) -> int:
    """Returns the ruleset's descriptor. A grant on a path that does not exist is left out."""
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if version >= SIGNAL_SCOPE_VERSION else 0
    attributes = struct.pack("=QQQ", handled, 0, scopes)
    ruleset = _call(_CREATE_RULESET, attributes, len(attributes), 0)
    if ruleset < 0:
        raise JudgeError(f"cannot make a Landlock ruleset: {os.strerror(ctypes.get_errno())}")
    for path, access in grants:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights = int(access) & (handled if stat.S_ISDIR(os.fstat(target).st_mode) else handled & int(_FOR_FILES))
        failed = rights and _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
        os.close(target)
        if failed:
            os.close(ruleset)
            raise JudgeError(f"cannot grant {path} to a confined program: {os.strerror(ctypes.get_errno())}")
    return ruleset


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(*arguments: int | bytes | None) -> int:
    return int(_libc().syscall(*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)))


def grants_for(command: Command, folder: Path) -> Iterator[Grant]:
    yield from ((path, READ) for path in (*_system_paths(), Path(command.argv[0]), *command.readable))
    yield from ((path, Access.LIST) for path in command.listable)
    yield Path(os.devnull), _CHANGE
    if command.workspace or command.script:
        yield command.workspace or folder, READ | _CHANGE | Access.MAKE | Access.REMOVE | Access.MOVE
    elif command.removes_files:
        yield folder, _CHANGE | Access.MAKE_FILE | Access.REMOVE_FILE
    else:
        # It may not remove a file, which it could keep mapped where the launcher's watch on the disk does not see it.
        yield folder, _CHANGE | Access.MAKE_FILE


@cache
def _system_paths() -> list[Path]:
    private = [Path(__file__).resolve(), cache_folder().resolve(), Path(os.path.expanduser("~")).resolve()]  # noqa: PTH111
    roots = {Path(name).resolve() for name in _LIBRARY_FOLDERS}
    by_architecture = {folder for root in roots for folder in root.glob("*-linux-*") if folder.is_dir()}
    paths = [Path(name) for name in _SYSTEM_FILES]
    for folder in sorted(roots | by_architecture):
        with suppress(OSError):
            paths += shared_libraries(folder, private, whole_if_safe=folder in by_architecture)
    return paths


def shared_libraries(folder: Path, private: list[Path], whole_if_safe: bool) -> list[Path]:
    """Returns the folder's libraries, or for speed the whole folder if it holds no Python and nothing private."""
    entries = list(folder.iterdir())
    holds_python = any(entry.name.startswith(("python", "pypy")) and entry.is_dir() for entry in entries)
    if whole_if_safe and not holds_python and not any(path.is_relative_to(folder) for path in private):
        return [folder]
    return sorted({entry.resolve() for entry in entries if ".so" in entry.suffixes and entry.is_file()})
