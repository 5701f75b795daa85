"""Reading languages.toml, in which a user adds languages. It is the user's own file, never part of a problem."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.support.files import MIB, read_limited
from harness.support.text import as_text, did_you_mean, unwrap

_KINDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "title": (str, "a text"),
    "extensions": (list, 'a list such as [".pas"]'),
    "compile": (str, "a command in quotes"),
    "run": (str, "a command in quotes"),
    "reads": (list, "a list of paths"),
    "apt": (list, "a list of package names"),
    "time_factor": ((int, float), "a number"),
    "memory_allowance": (int, "a whole number of MiB"),
    "self_test": (str, "a program's text"),
}


def language_file() -> Path | None:
    """Returns the file that HARNESS_LANGUAGES names, or else the one in the user's configuration if it exists."""
    if chosen := os.environ.get("HARNESS_LANGUAGES"):
        return Path(chosen)
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")  # noqa: PTH111 (Path's may raise)
    path = Path(folder, "judge-harness", "languages.toml")
    return path if os.path.exists(path) else None  # noqa: PTH110 (Path's raises in a folder that is not ours)


def read_languages(path: Path, names: set[str], extensions: set[str]) -> list[dict[str, Any]]:
    """Returns the fields of a `Language` for each table. None may take one of these names or extensions."""
    import tomllib  # Few users have the file.

    try:
        tables = tomllib.loads(as_text(unwrap(read_limited(path, MIB)).data))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    if tables.pop("format", 1) != 1:
        raise InputError(f"{path} has a format that this release does not read; it reads format 1")
    rows = []
    for name, table in tables.items():
        try:
            rows.append(_fields(name, table, names, extensions))
        except ValueError as error:
            raise InputError(f"{path}: [{name}] {error}") from error
        extensions = extensions | set(rows[-1]["extensions"])
    return rows


def _fields(name: str, table: Any, names: set[str], taken: set[str]) -> dict[str, Any]:
    if not isinstance(table, dict) or not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name):
        raise ValueError("should be a table with a name in lower case, such as [pascal]")
    if name in names:
        raise ValueError("is built in; choose another name")
    for key, value in table.items():
        if key not in _KINDS:
            raise ValueError(f"has no key {key}; {did_you_mean(key, _KINDS)}")
        kind, expected = _KINDS[key]
        if not isinstance(value, kind) or (isinstance(value, list) and {type(item) for item in value} - {str}):
            raise ValueError(f"{key} should be {expected}")
    extensions = tuple(f".{each.lower().lstrip('.')}" for each in table.get("extensions", ()))
    build, run = (tuple(shlex.split(table.get(key, "").replace("\xa0", " "))) for key in ("compile", "run"))
    if not extensions or not (build or run):
        raise ValueError("needs extensions, and a command: compile, run or both")
    for extension in extensions:
        if extension in taken or not re.fullmatch(r"\.[\w+]+", extension):
            raise ValueError(f"cannot have the extension {extension}: it is taken, or is not one word")
    if not run and not re.search(r"\{(program|folder)\}", table["compile"]):
        raise ValueError("compile should say where the executable goes, as in -o {program}")
    if not all(re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", package) for package in table.get("apt", ())):
        raise ValueError("apt should be a list of package names")
    if not (0 < table.get("time_factor", 1) <= 1000 and 0 <= table.get("memory_allowance", 0) <= 65_536):
        raise ValueError("time_factor should be from above 0 to 1000, and memory_allowance from 0 to 65536")
    tool = (build or run)[0]
    return {
        "name": name,
        "title": table.get("title", name.capitalize()),
        "extensions": extensions,
        "tools": (tool,),
        "install": " ".join(table.get("apt", ())) or tool,
        "apt_packages": tuple(table.get("apt", ())),
        "compile_command": build,
        "run_command": run or ("{program}",),
        "readable": tuple(map(os.path.expanduser, table.get("reads", ()))),
        "time_factor": table.get("time_factor", 1),
        "memory_allowance_mib": table.get("memory_allowance", 0),
        "self_test": table.get("self_test", ""),
    }
