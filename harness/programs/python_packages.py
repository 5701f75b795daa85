"""Finding the installed Python packages that a problem lets programs import, with all that they depend on."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path, PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement

from harness.programs.probing import MissingToolchain, Toolchain, ask, existing
from harness.programs.recipes import python

_DESCRIBE = "import json, platform, sys; print(json.dumps([sys.executable, platform.python_version(), sys.path]))"


class _NotInstalled(Exception):
    """The argument is the package's name."""


def toolchain_with(packages: tuple[str, ...]) -> Toolchain:
    """Returns a Python that has these packages. Its `details` say where each importable name really lies.

    The Python that judges is tried first, and then the harness's own, unless HARNESS_PYTHON chose one.
    """
    return _find(packages, os.environ.get("HARNESS_PYTHON", ""), os.environ.get("PATH", os.defpath))[0]


def requirements_for(packages: tuple[str, ...]) -> list[str]:
    """Returns the lines of a requirements.txt that installs the same versions of these packages elsewhere."""
    found = _find(packages, os.environ.get("HARNESS_PYTHON", ""), os.environ.get("PATH", os.defpath))[1]
    return [f"{each.name}=={each.version.partition('+')[0]}" for each in found[: len(packages)]]


@cache
def _find(packages: tuple[str, ...], chosen: str, search_path: str) -> tuple[Toolchain, list[Distribution]]:
    judging = shutil.which(chosen or "python3", path=search_path)
    advice = f"HARNESS_PYTHON names {chosen}, which was not found"
    for tool in filter(None, (judging, None if chosen else sys.executable)):
        executable, version, folders = json.loads(ask(tool, "-E", "-c", _DESCRIBE))
        try:
            found = _with_dependencies(packages, [folder for folder in folders if folder], version)
        except _NotInstalled as error:
            advice = f"{error}, which the problem needs, is not installed; run: {executable} -m pip install {error}"
            continue
        places = {name: str(each.locate_file(name)) for each in found for name in _top_names(each)}
        places = {name: os.path.realpath(place) for name, place in sorted(places.items()) if Path(place).exists()}
        base = python.locate(tool)
        versions = ", ".join(sorted(f"{each.name} {each.version}" for each in found))
        readable = (*base.readable, *existing(places.values()))
        return replace(base, version=f"{base.version} with {versions}", readable=readable, details=places), found
    raise MissingToolchain(f"Python cannot be judged: {advice}")


def _with_dependencies(packages: tuple[str, ...], folders: list[str], version: str) -> list[Distribution]:
    environment = {"python_full_version": version, "python_version": version.rpartition(".")[0]}
    found: dict[str, Distribution] = {}
    wanted = [(name, "") for name in packages]
    for name, extra in wanted:
        package = _installed(name, folders)
        found[package.name] = package
        for needed in _requirements(package):
            if not needed.marker or needed.marker.evaluate({**environment, "extra": extra}):
                wanted += [(needed.name, more) for more in ("", *needed.extras) if (needed.name, more) not in wanted]
    return list(found.values())


def _requirements(package: Distribution) -> Iterator[Requirement]:
    for line in package.requires or ():
        try:
            yield Requirement(line)
        except InvalidRequirement:  # Old packages have versions that today's rules refuse.
            yield from map(Requirement, re.findall(r"\A\w[\w.-]*\w", line) if "extra" not in line else ())


def _installed(name: str, folders: list[str]) -> Distribution:
    """Returns a package by the name under which it is installed (scikit-learn) or else imported (sklearn)."""
    for package in distributions(name=name, path=folders):
        return package
    for package in distributions(path=folders):
        if not {name, f"{name}.py"}.isdisjoint(_top_names(package)):
            return package
    raise _NotInstalled(name)


def _top_names(package: Distribution) -> set[str]:
    """Returns a package's topmost files and folders, but never the whole of a namespace that others may share."""
    files = [PurePosixPath(file) for file in package.files or ()]
    regular = {file.parent for file in files if file.name == "__init__.py"}
    names = set()
    for file in files:
        if not file.is_absolute() and {"..", "__pycache__"}.isdisjoint(file.parts):
            folders = reversed(file.parents[:-1])
            names.add(str(next((each for each in folders if each in regular or not each.name.isidentifier()), file)))
    if not package.read_text("RECORD"):  # Debian's packages list no files.
        tops = filter(str.isidentifier, (package.read_text("top_level.txt") or package.name).split())
        names = {name for top in tops for name in (top, f"{top}.py")}
    return names
