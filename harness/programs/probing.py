"""Asking an installed tool where it really lives. No submission's code is run here."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import JudgeError

_SYSTEM_PREFIXES = (Path("/"), Path("/usr"))
# A build never gets these. The user's own folders in them, which may hold answers, must not pass for the compiler's.
_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH")


class MissingToolchain(JudgeError):
    """A language's compiler or interpreter is absent or broken. The message says what to install."""


@dataclass(frozen=True, slots=True)
class Toolchain:
    """An installed compiler or interpreter, and the files that it needs when confined."""

    path: str
    """The real compiler or interpreter, behind any shim."""
    version: str
    readable: tuple[str, ...] = ()
    """What a running program needs."""
    listable: tuple[str, ...] = ()
    compiler_readable: tuple[str, ...] = ()
    """What the compiler needs besides."""
    details: Mapping[str, str] = field(default_factory=dict)
    """Whatever else its recipe must remember."""


def ask(*argv: str, environment: Mapping[str, str] | None = None, with_stderr: bool = False) -> str:
    """Returns a tool's output. It runs in the root folder, so that no `.python-version` nearby picks the tool."""
    if environment is None:
        environment = {name: value for name, value in os.environ.items() if name not in _SEARCH_PATHS} | {"LC_ALL": "C"}
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env=environment,
            timeout=600,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingToolchain(f"{argv[0]} does not work ({error})") from error
    if done.returncode:
        last_line = os.fsdecode(done.stderr).strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise MissingToolchain(f"{argv[0]} does not work ({last_line})")
    return os.fsdecode(done.stdout + done.stderr * with_stderr).strip()


def existing(paths: Iterable[Path | str]) -> tuple[str, ...]:
    """Returns the real paths of those that exist, passing over any in a folder that the user may not enter."""
    return tuple(sorted(set(map(os.path.realpath, filter(os.path.exists, paths)))))


def own_libraries(executable: Path | str) -> list[Path]:
    """The shared libraries of a tool that was installed outside the system's folders."""
    prefix = Path(executable).resolve().parent.parent
    if prefix in _SYSTEM_PREFIXES:
        return []
    # For a tool in ~/bin the prefix is the home folder.
    return [path for name in ("lib", "lib64") for path in prefix.glob(f"{name}/*.so*") if _is_shared_library(path)]


def without_python(folder: Path) -> list[Path]:
    """A library folder, less any Python installation in it, where the problems' solvers may be installed."""
    entries = list(folder.iterdir()) if folder.is_dir() else []
    others = [entry for entry in entries if not (entry.name.startswith(("python", "pypy")) and entry.is_dir())]
    return [folder] if len(others) == len(entries) else others


def _is_shared_library(path: Path) -> bool:
    return ".so" in path.suffixes and path.is_file()
