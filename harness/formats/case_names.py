"""Pairing case files that are not called NAME.in and NAME.ans: input1.txt with output1.txt, or input/ with output/."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from harness.errors import InputError

_WORD = r"(?:(?P<input>inputs?|in)|expected[ _-]?outputs?|outputs?|out|expected|answers?|ans)"
_FOLDER = re.compile(_WORD, re.IGNORECASE)
# input, input1, input_big, 1_input, test1input
_STEMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"{_WORD}(?:(?:[ _.-]|(?=\d))(?P<name>.+))?", rf"(?P<name>.+?)(?:[ _-]|(?<=\d)){_WORD}")
]
_ENDINGS = ("", ".txt", ".dat")


def may_be_case_file(path: Path) -> bool:
    return path.suffix.lower() in _ENDINGS and _part_of(PurePosixPath(path.parent.name, path.name)) is not None


def pair_by_words(paths: Iterable[Path], folder: Path) -> dict[str, dict[str, Path]]:
    """Returns each case's `in` and `out` by its name, which is its path without the word that tells them apart."""
    cases: dict[str, dict[str, Path]] = {}
    for path in paths:
        if found := _part_of(PurePosixPath(path.relative_to(folder))):
            name, part = found
            if (other := cases.setdefault(name, {}).setdefault(part, path)) != path:
                raise InputError(f"{path} and {other} are the same part of one case; keep one")
    return cases


def input_twin(name: str) -> list[str]:
    """Returns input/1 and its other spellings for output/1: where the input of a lone answer file may lie."""
    path = PurePosixPath(name)
    if not (word := _FOLDER.fullmatch(path.parent.name)) or word["input"]:
        return []
    folders = (spelling for each in ("input", "inputs", "in") for spelling in (each, each.capitalize()))
    return [str(path.parent.with_name(each) / path.name) for each in folders]


def _part_of(path: PurePosixPath) -> tuple[str, str] | None:
    in_stem = next(filter(None, (pattern.fullmatch(path.stem) for pattern in _STEMS)), None)
    in_folder = _FOLDER.fullmatch(path.parent.name)
    if not (word := in_folder or in_stem) or path.stem.lower() == "readme":
        return None
    folder = path.parent.parent if in_folder else path.parent
    name = str(folder / ((in_stem["name"] or "") if in_stem else path.stem))
    return "1" if name == "." else name, "in" if word["input"] else "out"
