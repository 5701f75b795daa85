"""A contest: a folder or a zip that holds several problems, each a folder or a zip in any format."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from harness.errors import InputError
from harness.formats import native
from harness.formats.load import is_problem, is_zip, problems_below, read_problem, read_unpacked, within_wrappers
from harness.formats.yaml_file import MAX_BYTES, read_yaml
from harness.model.problem import Problem
from harness.support.files import read_limited
from harness.support.folders import children
from harness.support.text import excerpt, natural_order

MAX_PROBLEMS = 500


@dataclass(frozen=True, slots=True)
class Entry:
    """One of a contest's problems, not yet read."""

    name: str
    """Its path within the contest."""
    path: Path
    label: str = ""
    """Its letter, if the contest lists one."""


@dataclass(frozen=True, slots=True)
class Contest:
    """The problems found in a folder or a zip, in the contest's own order."""

    path: Path
    """As the user named it."""
    top: Path
    """The same folder, or where the zip was unpacked."""
    entries: tuple[Entry, ...]
    warnings: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.top.resolve().name

    def read(self, entry: Entry) -> Problem:
        if not entry.path.exists():
            raise InputError("it is on the contest's list of problems, but no folder or zip has that name")
        return read_unpacked(lambda: read_problem(entry.path), self.top, self.path)


def find_contest(spec: str) -> Contest | None:
    """Returns the contest that `spec` names, or None if it is one problem or holds none."""
    path = native.locate(spec, Path())
    if is_problem(path) or not (path.is_dir() or is_zip(path)):
        return None
    from harness.formats import archive

    top = archive.unpack(path) if is_zip(path) else path
    folder = _inside_wrappers(top) if is_zip(path) else top
    if is_problem(folder):
        return None
    # The links in a zip are a stranger's, and could lead to any folder on this machine.
    found = [each for each in problems_below(folder) if not (is_zip(path) and each.is_symlink())]
    if len(found) > MAX_PROBLEMS:
        raise InputError(f"{path} holds more than the limit of {MAX_PROBLEMS} problems; name a folder inside it")
    if is_zip(path):
        archive.require_modest_total(path, sum(archive.unpacked_size(each) for each in found if is_zip(each)))
    # A problem that is linked from elsewhere in the contest is checked once, under its own name.
    distinct = {os.path.realpath(each): each for each in sorted(found, key=Path.is_symlink, reverse=True)}
    problems = [each for each in distinct.values() if each.is_dir() or _may_hold_problem(each)]
    if not problems:
        return None
    entries, warnings = _in_order(folder, problems)
    used = {each.relative_to(folder).parts[0] for each in problems}
    others = [each.name for each in children(folder) if each.name not in used and (each.is_dir() or is_zip(each))]
    if others := [name for name in others if all(entry.name != name for entry in entries)]:
        warnings.append(f"left out, as no problem of its own was found there: {excerpt(', '.join(others), 300)}")
    return Contest(path, top, entries, tuple(each.replace(str(top), str(path)) for each in warnings))


def _inside_wrappers(folder: Path) -> Path:
    """Returns the folder that a zip's outer folders wrap. One that holds a zip or a list is no mere wrapper."""
    inner = [each for each in children(folder) if each.is_dir() or is_zip(each) or each.name in _LISTS]
    is_wrapper = len(inner) == 1 and inner[0].is_dir() and not inner[0].is_symlink() and not is_problem(folder)
    return _inside_wrappers(inner[0]) if is_wrapper else folder


def _may_hold_problem(path: Path) -> bool:
    """Whether a zip is one problem, unlike a zip of slides. A damaged one counts, so that it is reported."""
    from harness.formats.archive import unpack

    try:
        return is_problem(within_wrappers(unpack(path)))
    except InputError:
        return True


def _in_order(folder: Path, problems: list[Path]) -> tuple[tuple[Entry, ...], list[str]]:
    """Returns the problems on the contest's list with their letters, then the others by name; and any warning."""
    found = [Entry(each.relative_to(folder).as_posix(), each) for each in problems]
    found.sort(key=lambda entry: natural_order(entry.name))
    source = next((path for name in _LISTS if (path := folder / name).is_file() and not path.is_symlink()), None)
    try:
        labels = _LISTS[source.name](source) if source else {}
    except InputError as error:
        return tuple(found), [f"the list of problems is not used: {error}"]
    listed: list[Entry] = []
    for name, label in labels.items():
        same = [entry for entry in found if name in (entry.path.name, is_zip(entry.path) and entry.path.stem)]
        # One that was not recognised still gets its row, which says why.
        is_live_link = (folder / name).is_symlink() and (folder / name).exists()
        if not same and name not in ("", "..") and not is_live_link:
            same = [Entry(name, folder / name)]
        listed += [replace(entry, label=label) for entry in same]
        found = [entry for entry in found if entry not in same]
    return (*listed, *found), []


def _from_problems_yaml(path: Path) -> dict[str, str]:
    """Returns each problem's letter by its name, from the list that BAPCtools and DOMjudge use."""
    file = read_yaml(path)
    rows = file.data or []
    if not isinstance(rows, list) or not all(isinstance(row, dict) and "id" in row for row in rows):
        raise file.error((), "expected a list of problems, each with an `id`")
    return {_last_part(str(row["id"])): str(row.get("label") or "") for row in rows[:MAX_PROBLEMS]}


def _from_contest_xml(path: Path) -> dict[str, str]:
    """Returns each problem's letter by its name, from a Polygon contest package."""
    try:
        rows = ElementTree.fromstring(read_limited(path, MAX_BYTES)).findall("problems/problem")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: not valid XML: {error}") from error
    return {_last_part(row.get("url", "")): row.get("index", "").upper() for row in rows[:MAX_PROBLEMS]}


def _last_part(text: str) -> str:
    return Path(text.replace("\0", "")).name[:60]


_LISTS = {"problems.yaml": _from_problems_yaml, "contest.xml": _from_contest_xml}
