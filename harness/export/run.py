"""The way from a problem to a written export."""

import importlib
import re
from pathlib import Path

from harness.errors import InputError
from harness.export.formats import FORMATS
from harness.export.package import Package, Source, UnfitError
from harness.export.write import require_replaceable, shape_of, write_package


def require_usable(format: str, path: Path) -> None:
    """Refuse a path now, not after the cases have been generated."""
    if shape_of(path) == "xml" and format != "fps":
        raise InputError(f"{path}: only --format fps is one XML file; give a folder or a name that ends in .zip")
    require_replaceable(path)


def export(source: Source, format: str, path: Path) -> Package:
    module = importlib.import_module(f"harness.export.formats.{FORMATS[format]}")
    try:
        package: Package = module.build(source)
    except UnfitError as error:
        raise InputError(f"cannot export {source.problem.name} as {format}: {error}") from error
    short_name = path.stem if shape_of(path) == "zip" else path.resolve().name
    if format.startswith("kattis") and not re.fullmatch("[a-z0-9]+", short_name):
        package.note(f"A package's name may hold only a-z and 0-9, so rename {short_name} before a judge reads it.")
    write_package(package, path)
    return package
