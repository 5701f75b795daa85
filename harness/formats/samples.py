"""Finds the sample inputs that a user points at: a file, or a folder of them under any usual names."""

import re
from pathlib import Path

from harness.errors import InputError
from harness.formats.stored import MAX_DEPTH, MAX_FILES, read_input
from harness.support.folders import files_below, is_junk
from harness.support.text import natural_order

_MANIFESTS = ("problem.yaml", "problem.xml")
_INPUT = re.compile(r"(?<![a-z])in(put)?s?(?![a-z])")
_OTHER = re.compile(r"(?<![a-z])(out(put)?s?|ans(wer)?s?|expected|sol(ution)?|readme|statement)(?![a-z])")


def is_problem(spec: str) -> bool:
    """Returns whether this names a problem or a package, rather than a case file or a folder of them."""
    path = Path(spec)
    if path.is_dir():
        return any((path / name).exists() for name in _MANIFESTS)
    if path.exists():
        return path.name in _MANIFESTS or path.suffix.lower() in (".zip", ".kpp")
    return spec != "-" and path.name == spec and not path.suffix


def read_samples(path: Path) -> list[str]:
    """Returns a file's text, or that of the inputs in a folder: `1.in`, else `input1.txt`, else `1.txt` or `01`."""
    files = [path]
    if path.is_dir():
        found = files_below(path, max_files=MAX_FILES, max_depth=MAX_DEPTH, skip=lambda entry: is_junk(entry.name))
        names = {file: file.relative_to(path).as_posix().lower() for file in found}
        plain = [f for f in found if f.suffix.lower() in ("", ".txt", ".dat") or f.suffix[1:].isdigit()]
        plain = [file for file in plain if not _OTHER.search(names[file])]
        files = (
            [f for f in found if f.suffix.lower() == ".in"] or [f for f in plain if _INPUT.search(names[f])] or plain
        )
        if not files:
            raise InputError(f"{path} has no input files, such as 1.in or input1.txt")
    texts = []
    for file in sorted(files, key=lambda file: natural_order(str(file))):
        texts.append(read_input(file, free_spacing=False).text)
        if "\0" in texts[-1]:
            raise InputError(f"{file} is not a text file")
    return texts
