"""Building the launcher on first use, so that the package itself holds no machine code."""

import hashlib
import json
import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from harness.errors import JudgeError
from harness.running.sandbox.calls import call_names
from harness.support.files import cache_folder

_SOURCES = Path(__file__).with_name("c")
_REWINDER = Path(__file__).with_name("rewinder.c")
# Newer than some systems' headers, and the same on every architecture.
_NEW_CALLS = {"pidfd_open": 434, "close_range": 436, "landlock_restrict_self": 446}


def launcher_program() -> Path:
    return _cached("launcher", _link)


def launcher_library() -> Path:
    """The same code, for a warm interpreter to load."""
    return _cached("launcher.so", lambda target: _link(target, "-shared", "-fPIC", "-Wl,-Bsymbolic"))


def rewinder_program() -> Path:
    """It has no C library and nothing to relocate, so the compiler may add neither."""
    flags = ("-O2", "-std=gnu11", "-pipe", "-fPIE", "-ffreestanding", "-fno-stack-protector", "-fvisibility=hidden")
    linking = ("-nostdlib", "-static-pie", str(_REWINDER), "-o")
    return _cached("rewinder", lambda target: _compile(*flags, *linking, str(target)))


def call_numbers() -> dict[str, int]:
    """This architecture's numbers, from its own C headers."""
    path = _cached("calls.json", _list_calls)
    with suppress(ValueError):
        return dict(json.loads(path.read_bytes()))
    _list_calls(path)
    return dict(json.loads(path.read_bytes()))


def forget_builds() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    recipe = [*sorted(_SOURCES.iterdir()), _REWINDER, Path(__file__), Path(__file__).with_name("calls.py")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    return cache_folder("launcher", f"{os.uname().machine}-{digest[:16]}")


def _cached(name: str, make: Callable[[Path], object]) -> Path:
    """Returns a file, made if missing. If two processes make it, the first wins: a ruleset may name its inode."""
    path = _folder() / name
    if not path.exists():
        partial = path.with_name(f".{secrets.token_hex(8)}.partial")
        try:
            make(partial)
            _publish(partial, path)
        except OSError as error:
            raise JudgeError(f"cannot build the sandbox's launcher in {path.parent}: {error.strerror}") from error
        finally:
            with suppress(OSError):
                partial.unlink()
    return path


def _publish(partial: Path, path: Path) -> None:
    try:
        path.hardlink_to(partial)
    except OSError:
        if not path.exists():  # This file system has no links.
            partial.replace(path)


def _link(target: Path, *flags: str) -> None:
    _compile("-O1", "-std=gnu11", "-pipe", *flags, *map(str, sorted(_SOURCES.glob("*.c"))), "-o", str(target))


def _list_calls(target: Path) -> None:
    source = "#include <sys/syscall.h>\n" + "".join(f'"{name}" __NR_{name}\n' for name in call_names())
    found = re.findall(r'"(\w+)"\s+(\d+)', _compile("-E", "-P", "-x", "c", "-", source=source))
    target.write_text(json.dumps({name: int(number) for name, number in found} | _NEW_CALLS))


def _compile(*arguments: str, source: str = "") -> str:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if not compiler:
        raise JudgeError("there is no C compiler (cc, gcc or clang) on PATH to build the sandbox's launcher")
    # In a session of its own, so that Ctrl-C is not mistaken for a broken compiler.
    done = subprocess.run(
        [compiler, *arguments],
        input=source,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"TMPDIR": str(_folder())},  # Clang gives up where the user's is missing or read-only.
        start_new_session=True,
    )
    if done.returncode:
        reason = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr.strip())
        raise JudgeError(f"{compiler} cannot build the sandbox's launcher: {reason}")
    return done.stdout
