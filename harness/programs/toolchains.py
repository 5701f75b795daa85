"""Finding each language's tools. A discovery is kept on disk, because asking a shim or a JVM is slow."""

import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from harness.errors import InputError
from harness.programs.languages import LANGUAGES, Language
from harness.programs.probing import MissingToolchain, Toolchain
from harness.programs.recipes import RECIPES
from harness.running.runner import inherited_limits
from harness.support.blob import digest_of
from harness.support.files import cache_folder, write_atomically

__all__ = ["MissingToolchain", "Toolchain", "find_toolchain", "recipe_digest", "toolchain_identity"]

_FORMAT = 1
# What version managers consult to choose the tool behind a shim.
_CHOOSING_VARIABLES = ("PYENV_", "RUSTUP_", "ASDF_", "MISE_", "NODENV_", "GOENV_", "JENV_", "JAVA_HOME", "GOROOT")
_CHOOSING_FILES = (
    ("PYENV_ROOT", ".pyenv", "version"),
    ("RUSTUP_HOME", ".rustup", "settings.toml"),
    ("NODENV_ROOT", ".nodenv", "version"),
    ("GOENV_ROOT", ".goenv", "version"),
    ("JENV_ROOT", ".jenv", "version"),
    ("VOLTA_HOME", ".volta", "tools/user/platform.json"),
    ("MISE_CONFIG_DIR", ".config/mise", "config.toml"),
    ("HOME", "", ".tool-versions"),
)


def find_toolchain(language: str, python_packages: tuple[str, ...] = ()) -> Toolchain:
    """Returns a language's tools. Raises MissingToolchain, which says what to install."""
    if python_packages:
        from harness.programs.python_packages import toolchain_with  # Slow to import.

        return toolchain_with(python_packages)
    row = LANGUAGES[language]
    return _find(row, os.environ.get(row.variable, ""), os.environ.get("PATH", os.defpath))


def toolchain_identity(language: str, python_packages: tuple[str, ...] = ()) -> str:
    """Returns text that changes with the tools, their flags and the shell's limits, as a verdict may."""
    conditions = digest_of(recipe_digest(), LANGUAGES[language], inherited_limits())
    return f"{find_toolchain(language, python_packages).version} [{conditions[:16]}]"


@cache
def recipe_digest() -> str:
    """Returns a hash of this package's source, so that no change to a flag or a recipe leaves a stale build behind."""
    return digest_of([path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))])


@cache
def _find(row: Language, chosen: str, search_path: str) -> Toolchain:
    if not row.tools:
        return RECIPES[row.name].locate("")
    command = _which((chosen,) if chosen else row.tools, search_path)
    if not command and row.name == "python" and not chosen:
        command = sys.executable
    if not command:
        absent = f"{row.variable} names {chosen}, which" if chosen else row.tools[0]
        raise MissingToolchain(f"{row.title} cannot be judged: {absent} was not found; install {row.install}")
    record = cache_folder("toolchains") / f"{row.name}-{digest_of(command)[:16]}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        return _recall(record, command)
    try:
        toolchain = RECIPES[row.name].locate(command)
    except (MissingToolchain, OSError, ValueError) as error:
        raise MissingToolchain(f"{row.title} cannot be judged: {error}; install {row.install}") from error
    with suppress(InputError):
        stored = {"format": _FORMAT, "stamp": _stamp(command, toolchain), "toolchain": asdict(toolchain)}
        write_atomically(record, json.dumps(stored))
    return toolchain


def _which(names: tuple[str, ...], search_path: str) -> str | None:
    """Passes over ccache's links: its cache would be shared between students."""
    for name in names:
        for folder in search_path.split(os.pathsep):
            found = shutil.which(name, path=folder)
            if found and Path(found).resolve().name not in ("ccache", "sccache"):
                return str(Path(found).absolute())
    return None


def _recall(record: Path, command: str) -> Toolchain:
    stored = json.loads(record.read_bytes())
    fields = {
        key: tuple(value) if isinstance(value, list) else value for key, value in dict(stored["toolchain"]).items()
    }
    toolchain = Toolchain(**fields)  # type: ignore[arg-type]
    if stored["format"] != _FORMAT or stored["stamp"] != _stamp(command, toolchain):
        raise LookupError(record)
    return toolchain


def _stamp(command: str, toolchain: Toolchain) -> str:
    """Changes when the tool is upgraded, another is chosen, or the record is damaged."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home fails for a container's nameless user)
    choices = [Path(os.environ.get(variable) or home / usual, name) for variable, usual, name in _CHOOSING_FILES]
    watched = (command, toolchain.path, *toolchain.readable, *toolchain.compiler_readable, *map(str, choices))
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_CHOOSING_VARIABLES))
    return digest_of(recipe_digest(), toolchain, variables, [_state(Path(path)) for path in watched])


def _state(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns
