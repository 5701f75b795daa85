"""Finding the built-in problems and their code, whose packages have names that users' files often have too."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from harness.errors import InputError

INSTALL_ROOT = Path(__file__).resolve().parents[2]
BUILTIN_PACKAGES = ("reference", "generators")


def builtin_problems() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(INSTALL_ROOT.glob("cases/*/problem.yaml"))}


def is_builtin_module(module: str) -> bool:
    path = INSTALL_ROOT.joinpath(*module.split("."))
    return module.partition(".")[0] in BUILTIN_PACKAGES and (path.is_dir() or path.with_suffix(".py").is_file())


def claim_builtin_packages() -> None:
    """In a process that is ours, import our packages whatever else the import path holds."""
    for package in BUILTIN_PACKAGES:
        spec = importlib.machinery.PathFinder.find_spec(package, [str(INSTALL_ROOT)])
        if package not in sys.modules and spec and spec.loader:
            sys.modules[package] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[package])


@cache
def import_function(module: str, name: str) -> Callable[..., Any]:
    for package in BUILTIN_PACKAGES:
        _require_visible(package)
    function: Callable[..., Any] | None = getattr(importlib.import_module(module), name, None)
    # A name that the module merely imported, from the standard library say, is no built-in tool.
    if not callable(function) or not is_builtin_module(str(getattr(function, "__module__", ""))):
        raise InputError(f"{module} has no function {name}")
    return function


@cache
def code_fingerprint() -> str:
    """Changes with any of the installed code, so that no cache and no cluster mixes two versions."""
    digest = hashlib.sha256()
    for package in ("harness", *BUILTIN_PACKAGES):
        for path in sorted((INSTALL_ROOT / package).rglob("*")):
            if path.suffix in (".py", ".c", ".h"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _require_visible(package: str) -> None:
    spec = importlib.util.find_spec(package)
    found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if found and Path(found).resolve().parent != INSTALL_ROOT / package:
        raise InputError(
            f"{found} hides judge-harness's own `{package}` package from Python; rename it, or use the harness command"
        )
