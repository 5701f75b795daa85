"""Reading case files: a folder of NAME.in with NAME.ans or NAME.out, or one input that a user names."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import InputError
from harness.formats.case_names import input_twin, may_be_case_file, pair_by_words
from harness.model.problem import GroupPlan, GroupRules, StoredCase
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.folders import files_below, is_junk
from harness.support.text import as_text, excerpt, natural_order, tidy_case, unwrap

MAX_CASE_BYTES = 256 * MIB
MAX_FILES = 100_000
MAX_DEPTH = 8
LOOSE_GROUP = "cases"
"""The group of the cases that lie in no subfolder."""
DATA_FOLDER = ".files"
"""NAME.files/ holds the data files of the case NAME.in."""
MAX_DATA_FILES = 200
JOURNAL = ".unfinished.json"
"""Exists only while `generate` writes. It lists both suites' files, so that any rerun can finish the folder."""

_CASE_ENDINGS = (".in", ".ans", ".out")
_NOTEPAD_ENDINGS = (".in.txt", ".ans.txt", ".out.txt")
_SMALL_BYTES = 1 << 14


def read_case_file(path: Path, free_spacing: bool) -> Blob:
    """Returns a case file's clean form. A large file that was clean already stays on disk."""
    saved = read_limited(path, MAX_CASE_BYTES)
    clean = tidy_case(saved, keep_spacing=not free_spacing)
    return Blob.of(clean.data, path.absolute() if len(saved) > _SMALL_BYTES and not clean.changes else None)


def read_data_files(input: Path, root: Path | None = None) -> Files:
    """Returns the files in the folder NAME.files beside NAME.in, byte for byte. No link may lead out of `root`."""
    folder = input.with_suffix(DATA_FOLDER)
    if not folder.is_dir():
        return ()
    if root and not folder.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{folder} is a link that leads out of {root}")
    paths = files_below(folder, within=root, max_files=MAX_DATA_FILES, max_depth=MAX_DEPTH)
    named = {path.relative_to(folder).as_posix(): path.absolute() for path in paths}
    return tuple((name, Blob.of(read_limited(named[name], MAX_CASE_BYTES), named[name])) for name in sorted(named))


def read_stored_cases(
    folder: Path, free_spacing: bool, root: Path | None = None, warnings: list[str] | None = None
) -> tuple[StoredCase, ...]:
    """Every case in the folder and below, in natural order, named by its path without the extension.

    No link may lead out of `root`, where one is given. Files that look like part of a case, but are left out, are
    named in `warnings`. A folder with no NAME.in may instead have input1.txt and output1.txt, or input/ and output/.
    """
    if (folder / JOURNAL).exists():
        raise InputError(f"{folder} is half written: run `harness generate` into it again")
    files: dict[str, dict[str, Path]] = {}
    worded: list[Path] = []
    strays, start = [], len(str(folder / "x")) - 1  # Much quicker than `relative_to`.
    for path in files_below(folder, within=root, max_files=MAX_FILES, max_depth=MAX_DEPTH, skip=_is_irrelevant):
        stem, _, extension = str(path)[start:].rpartition(".")
        if path.name.lower().endswith(_NOTEPAD_ENDINGS):
            strays.append(path)
        elif not path.name.lower().endswith(_CASE_ENDINGS):
            worded.append(path)
        elif (other := files.setdefault(stem, {}).setdefault(extension.lower(), path)) != path:
            raise InputError(f"{path} and {other.name} are the same part of one case; keep one")
    for name in [name for name, paths in files.items() if "in" not in paths]:
        if twin := next((each for each in input_twin(name) if files.get(each, {}).keys() == {"in"}), None):
            files[twin] |= files.pop(name)
    if any("in" in paths for paths in files.values()):
        strays += worded
    else:
        files |= pair_by_words(worded, folder)
    strays += [paths["out"] for paths in files.values() if paths.keys() == {"out"} and not _is_compiled(paths["out"])]
    if strays and warnings is not None:
        first, *others = sorted(map(str, strays), key=natural_order)
        more = f", and so {'are' if others[1:] else 'is'} {excerpt(', '.join(others), 300)}" if others else ""
        warnings.append(f"{first} is left out{more}: a case is NAME.in with NAME.ans or NAME.out")
    cases = (_pair(name, files[name], free_spacing, root) for name in sorted(files, key=natural_order))
    return tuple(filter(None, cases))


def equal_share_groups(cases: tuple[StoredCase, ...]) -> tuple[GroupPlan, ...]:
    """Subfolders as groups, with 100 points shared equally among the cases."""
    return tuple(
        GroupPlan(GroupRules(name, 100 * len(members) / len(cases), "sum"), members)
        for name, members in by_subfolder(cases).items()
    )


def by_subfolder(cases: tuple[StoredCase, ...]) -> dict[str, tuple[StoredCase, ...]]:
    subfolders = {case.name.partition("/")[0] for case in cases if "/" in case.name}
    loose = LOOSE_GROUP + "-loose" if LOOSE_GROUP in subfolders else LOOSE_GROUP
    groups: dict[str, list[StoredCase]] = {}
    for case in cases:
        group, slash, name = case.name.partition("/")
        groups.setdefault(group if slash else loose, []).append(replace(case, name=name) if slash else case)
    return {name: tuple(members) for name, members in groups.items()}


def _pair(name: str, paths: dict[str, Path], free_spacing: bool, root: Path | None) -> StoredCase | None:
    if "in" not in paths:
        if "ans" in paths:
            raise InputError(f"{paths['ans']} has no input: {paths['ans'].with_suffix('.in').name} is missing")
        return None  # A lone NAME.out gets only a warning: it may be what a program printed.
    answer = paths.get("ans") or paths.get("out")
    return StoredCase(
        name,
        read_case_file(paths["in"], free_spacing),
        read_case_file(answer, free_spacing=False) if answer else None,
        origin=str(paths["in"]),
        files=read_data_files(paths["in"], root),
    )


def _is_compiled(path: Path) -> bool:
    """Whether a file is a Linux or macOS executable, as a compiler's a.out is."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe")
    return False


def _is_worded_case(path: Path) -> bool:
    """A link or a pipe of such a name is passed over, since beside NAME.in it would be no fault."""
    return may_be_case_file(path) and path.is_file() and not path.is_symlink()


def _is_irrelevant(path: Path) -> bool:
    """Whatever else lies among the cases, even a broken link or a pipe, is no concern of ours."""
    if path.suffix == DATA_FOLDER and any(path.with_suffix(ending).exists() for ending in (".in", ".IN")):
        return True
    is_case = path.name.lower().endswith(_CASE_ENDINGS + _NOTEPAD_ENDINGS)
    return is_junk(path.name) or not (is_case or path.is_dir() or _is_worded_case(path))


@dataclass(frozen=True, slots=True)
class SavedInput:
    """One input file as a user saved it, and its clean form."""

    name: str
    text: str
    """The clean form."""
    changes: tuple[str, ...]
    original: bytes

    def relocated(self, message: str, lines_before: int = 0) -> str:
        """Returns a validator's message with each "line N" changed from the clean form's line to the file's.

        `lines_before` is the number of clean lines before the text that was validated.
        """

        lines = as_text(unwrap(self.original).data).removesuffix("\n").split("\n")
        lost_lines = len(lines) > self.text.count("\n")

        def renumber(found: re.Match[str]) -> str:
            number = int(found[1]) + lines_before
            if lost_lines:
                kept = [index for index, line in enumerate(lines, 1) if line.strip(" \t\xa0\u3000")] or [0]
                number = kept[number - 1] if 0 < number <= len(kept) else kept[-1] + 1
            return f"line {number}"

        return re.sub(r"\bline (\d{1,9})\b", renumber, message)


def read_input(path: Path, free_spacing: bool) -> SavedInput:
    """Reads one input file, or stdin for `-`."""
    from_stdin = str(path) == "-"
    original = read_limited(None if from_stdin else path, MAX_CASE_BYTES)
    clean = tidy_case(original, keep_spacing=not free_spacing)
    return SavedInput("stdin" if from_stdin else str(path), as_text(clean.data), clean.changes, original)
