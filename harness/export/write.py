"""Building an export and putting it on disk as a folder, a zip or one XML file, never over other work.

Judges reject stray files, so an export carries no mark. Instead the cache remembers the fingerprint of each export,
and only what has such a fingerprint, unchanged, is replaced.
"""

import hashlib
import importlib
import re
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Literal

from harness.errors import InputError
from harness.export.checkers import with_mode_as_checker
from harness.export.formats import FORMATS
from harness.export.package import Export, Package, UnfitError
from harness.export.sizes import note_excesses
from harness.judging.calling import ProgramTool
from harness.model.roles import Role
from harness.support.blob import digest_of
from harness.support.files import cache_folder, require_writable
from harness.support.output_folder import contents, is_being_replaced, locked, replacing

Shape = Literal["folder", "zip", "xml"]
_SHAPES: dict[str, Shape] = {".zip": "zip", ".xml": "xml"}
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_JUDGED_BY_US = ("gradescope", "kit")
_UNIX = 3
_MOST_FILES = 100_000


def write_export(export: Export, format: str, path: Path) -> Package:
    """Builds the export in the named format and writes it. Returns the package, for its notes."""
    module = importlib.import_module(f"harness.export.formats.{FORMATS[format]}")
    try:
        if format != "gradescope":
            _refuse_checker_points(export)
            _refuse_package_features(export)
        if format not in _JUDGED_BY_US:
            _refuse_course_settings(export)
            export = with_mode_as_checker(export, getattr(module, "OWN_MODES", ()))
        package: Package = module.build(export)
    except UnfitError as error:
        raise InputError(f"cannot export {export.problem.name} as {format}: {error}") from error
    settings = export.rules.language_settings
    if format != "gradescope" and (lost := [each.name for each in fields(settings) if getattr(settings, each.name)]):
        package.note(f"This format cannot keep the problem's {', '.join(lost)}: set the judge up to match.")
    if format != "gradescope" and export.rules.source_limit_kib:
        package.note(
            f"The limit of {export.rules.source_limit_kib:g} KiB on source is not kept: set the judge up to match."
        )
    short_name = path.stem if shape_of(path) == "zip" else path.resolve().name
    if format.startswith("kattis") and not re.fullmatch("[a-z0-9]+", short_name):
        package.note(f"A package's name may hold only a-z and 0-9, so rename {short_name} before a judge reads it.")
    if format == "domjudge" and shape_of(path) != "zip":
        package.note("DOMjudge takes a zip, and names the problem after it: give -o a name that ends in .zip.")
    note_excesses(export, format, package)
    write_package(package, path)
    return package


def _refuse_checker_points(export: Export) -> None:
    """Refuses a testlib checker whose points an exported one would read otherwise."""
    for tool in export.rules.tools.values():
        if isinstance(tool, ProgramTool) and tool.points != "either":
            raise UnfitError(f"{tool.name} gives points by quitp, whose meaning here only gradescope can keep")


def _refuse_package_features(export: Export) -> None:
    """Refuses what only another judge's package can ask for, and no export but the harness itself carries out."""
    features = {
        "scoring by a grader, a check of the source or nested groups": bool(export.rules.score_trees),
        "submissions that may delete files": export.rules.removes_files,
        "several passes for each case": export.rules.passes > 1,
        "cases with command-line arguments": any(case.args for case in export.suite.cases),
    }
    if used := [name for name, value in features.items() if value]:
        raise UnfitError(f"it has {' and '.join(used)}, which only gradescope can hold")


def _refuse_course_settings(export: Export) -> None:
    """Refuses the settings that another judge would not apply, and without which it would give other verdicts."""
    rules = export.rules
    settings = {
        "`function`": rules.function,
        "`files`": rules.input_file or rules.output_file,
        "`ignore_prompts`": rules.comparison.ignore_prompts,
        f"`mode: {rules.comparison.mode}`": rules.comparison.mode == "numbers" and Role.CHECK not in rules.tools,
        "cases with data files": any(case.files for case in export.suite.cases),
    }
    if used := [name for name, value in settings.items() if value]:
        raise UnfitError(f"it has {' and '.join(used)}, which only gradescope and kit can hold")


def shape_of(path: Path) -> Shape:
    return _SHAPES.get(path.suffix.lower(), "folder")


def require_usable(format: str, path: Path) -> None:
    """Raises InputError, before any work, if the path cannot be written or holds what is plainly no export.

    What might be an export that the cache has forgotten passes for now: it may equal the one about to be made.
    """
    if shape_of(path) == "xml" and format != "fps":
        raise InputError(f"{path}: only --format fps is one XML file; give a folder or a name that ends in .zip")
    require_writable(path, folder=shape_of(path) == "folder")
    if path.is_dir() and is_being_replaced(path):
        return
    try:
        if not _is_known(_fingerprint(path.resolve())) and not _resembles_export(path):
            raise _not_ours(path)
    except FileNotFoundError:
        pass  # Another export is moving files. The check is made again under the folder's lock.
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def write_package(package: Package, path: Path) -> None:
    """Writes the package in the shape that the path's ending asks for."""
    shape, target = shape_of(path), path.resolve()
    require_writable(path, folder=shape == "folder")
    try:
        with replacing(target) if shape == "folder" else _replacing_file(target) as staged:
            {"folder": _write_folder, "zip": _write_zip, "xml": _write_xml}[shape](package, staged)
            present, made = _fingerprint(target), _fingerprint(staged)
            if present != made and not _is_known(present):
                raise _not_ours(path)
            (cache_folder("exports") / str(made)).touch()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _replacing_file(path: Path) -> Iterator[Path]:
    # The name is fixed, so a rerun takes over what a killed export left.
    staged = path.with_name(f".{digest_of(path.name)[:12]}.partial")
    with locked(path.parent):
        try:
            staged.unlink(missing_ok=True)
            yield staged
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)


def _is_known(fingerprint: str | None) -> bool:
    return fingerprint is None or (cache_folder("exports") / fingerprint).exists()


def _resembles_export(path: Path) -> bool:
    if path.is_dir():
        return any(file.suffix in (".in", ".xml") or file.name == "run_autograder" for file in path.rglob("*"))
    if not path.is_file():
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return all(entry.date_time == _EARLIEST_ZIP_TIME for entry in archive.infolist())
    with path.open("rb") as file:
        return b"<fps" in file.read(1000)


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} exists and is not an unchanged export of this harness, so it is left alone; "
        "remove it or choose another path"
    )


def _write_folder(package: Package, folder: Path) -> None:
    for name, content in package.files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read())
        if name in package.executables:
            path.chmod(0o755)


def _write_zip(package: Package, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(package.folders):
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFDIR | 0o755) << 16
            archive.writestr(entry, b"")
        for name, content in package.files.items():
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in package.executables else 0o644)) << 16
            archive.writestr(entry, content.read(), zipfile.ZIP_DEFLATED)


def _write_xml(package: Package, path: Path) -> None:
    (content,) = package.files.values()
    path.write_bytes(content.read())


def _fingerprint(path: Path) -> str | None:
    """A hash of a file or of a folder's contents, or None where there is nothing to lose."""
    if not path.is_dir():
        return _entry_digest(path) if path.exists() else None
    tops = contents(path)
    entries = [*tops, *islice((entry for top in tops if top.is_dir() for entry in top.rglob("*")), _MOST_FILES)]
    if len(entries) > _MOST_FILES:
        return "too many files"
    named = sorted((entry.relative_to(path).as_posix(), _entry_digest(entry)) for entry in entries)
    return digest_of(named) if named else None


def _entry_digest(path: Path) -> str:
    mode = path.lstat().st_mode
    if not stat.S_ISREG(mode):
        return f"type {stat.S_IFMT(mode)}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
