"""Asking an installed tool where it really lives. No submission's code is run here."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import JudgeError

_SYSTEM_PREFIXES = (Path("/"), Path("/usr"))


class MissingToolchain(JudgeError):
    """A language's compiler or interpreter is absent or broken. The message says what to install."""


@dataclass(frozen=True, slots=True)
class Toolchain:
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
    """Asked from the root folder, so that no `.python-version` or the like near a submission picks the tool."""
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env={**os.environ, "LC_ALL": "C"} if environment is None else environment,
            timeout=600,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingToolchain(f"{argv[0]} does not work ({error})") from error
    if done.returncode:
        last_line = os.fsdecode(done.stderr).strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise MissingToolchain(f"{argv[0]} does not work ({last_line})")
    return os.fsdecode(done.stdout + done.stderr * with_stderr).strip()


def existing(paths: Iterable[Path | str]) -> tuple[str, ...]:
    return tuple(sorted({os.path.realpath(path) for path in paths if Path(path).exists()}))


def own_libraries(executable: Path | str) -> list[Path]:
    """The shared libraries of a tool that was installed outside the system's folders."""
    prefix = Path(executable).resolve().parent.parent
    return [] if prefix in _SYSTEM_PREFIXES else [*prefix.glob("lib*/*.so*")]


def without_python(folder: Path) -> list[Path]:
    """A library folder, less any Python installation in it, where the problems' solvers may be installed."""
    entries = list(folder.iterdir()) if folder.is_dir() else []
    others = [entry for entry in entries if not (entry.name.startswith(("python", "pypy")) and entry.is_dir())]
    if len(others) == len(entries):
        return [folder]
    return [entry for entry in others if entry.suffix in (".a", ".o", ".so", ".spec")]
