"""Which files a confined program may open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness.running.facts import Command
from harness.running.sandbox.landlock import Access, Grant
from harness.support.files import cache_folder

READ = Access.READ | Access.LIST | Access.EXECUTE
_CHANGE = Access.READ | Access.LIST | Access.WRITE | Access.TRUNCATE

_LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64")
# Not /dev/zero: mapping it is a way to shared memory.
_SYSTEM_FILES = ("/dev/random", "/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/usr/lib/locale")


def grants_for(command: Command, folder: Path) -> Iterator[Grant]:
    yield from ((path, READ) for path in (*_system_paths(), Path(command.argv[0]), *command.readable))
    yield from ((path, Access.LIST) for path in command.listable)
    yield Path(os.devnull), _CHANGE
    if command.workspace:
        yield command.workspace, READ | _CHANGE | Access.MAKE | Access.REMOVE | Access.MOVE
    else:
        # With no right to make files, the limit on each file's size bounds the disk.
        yield folder, _CHANGE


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
    """One rule for a whole folder makes each start quicker, but it must hold no Python and nothing private."""
    entries = list(folder.iterdir())
    holds_python = any(entry.name.startswith(("python", "pypy")) and entry.is_dir() for entry in entries)
    if whole_if_safe and not holds_python and not any(path.is_relative_to(folder) for path in private):
        return [folder]
    return sorted({entry.resolve() for entry in entries if ".so" in entry.suffixes and entry.is_file()})
