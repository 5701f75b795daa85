"""A package's folder, read within limits and following only the links that links.py allows."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import InputError
from harness.formats.links import link_refusal
from harness.formats.stored import MAX_DEPTH, MAX_FILES
from harness.formats.yaml_file import MAX_BYTES, YamlFile, parse_yaml
from harness.support.files import read_limited
from harness.support.folders import PathTest, children, is_junk

_CONSTANT = re.compile(rb"\{\{(\w+(?:\.\w+)?)\}\}")
_REPEATS_WITHIN = 1000
_FOR_READERS = (".pdf", ".tex", ".md", ".html", ".png", ".jpg", ".jpeg", ".svg", ".cls", ".sty")


class BadEntry(InputError):
    """A link that is broken or may not be followed, or a pipe or device."""


def is_for_readers(path: Path) -> bool:
    """Whether a file is a document or a picture, on which no verdict depends."""
    return path.suffix.lower() in _FOR_READERS


@dataclass
class Tree:
    """A package's folder, with the warnings that reading it has raised so far."""

    root: Path
    constants: Mapping[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    dispensable: PathTest = is_for_readers
    """Which bad links are left out with a warning. Any other raises BadEntry."""
    legal_name: re.Pattern[str] | None = None
    """Entries with other names are left out with a warning."""
    _entries_seen: int = 0
    _outside: set[Path] = field(default_factory=set)
    """The folders met so far that really lie outside the package."""

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def warn(self, path: Path, message: str) -> None:
        self._note(f"{self.name_of(path)}: {message}")

    def find(self, *names: str) -> Path | None:
        """The first of these paths that exists."""
        paths = (self.root / name for name in names)
        return next((path for path in paths if os.path.lexists(path) and self._is_reachable(path)), None)

    def optional_folder(self, *names: str) -> Path | None:
        """The first of these that exists, if it is a folder. Where git cannot make a link, it leaves a file."""
        if (path := self.find(*names)) and not path.is_dir():
            self.warn(path, "ignored, since it is not a folder")
            return None
        return path

    def entries(self, folder: Path | None) -> list[Path]:
        """Returns a folder's entries by name, without those that the format treats as absent."""
        # A settings file can name a folder that was left out, so the way to it is checked here too.
        if folder is None or not self._is_reachable(folder):
            return []
        if len(folder.relative_to(self.root).parts) > MAX_DEPTH:
            raise InputError(f"{folder} is nested deeper than the limit of {MAX_DEPTH} folders")
        paths = children(folder, skip=_is_absent)
        # Counted as they are met, since links can make a few files look like millions.
        self._entries_seen += len(paths)
        if self._entries_seen > MAX_FILES:
            raise InputError(f"{self.root} holds more than the limit of {MAX_FILES:,} files")
        return [path for path in paths if self._is_well_named(path) and self._is_usable(path)]

    def files_below(self, folder: Path) -> Iterator[Path]:
        for path in self.entries(folder):
            yield from self.files_below(path) if path.is_dir() else [path]

    def read(self, path: Path, limit: int) -> bytes:
        """Returns a file's content, with the package's constants filled in."""
        content = read_limited(path, limit)
        if self.constants:
            growth = sum(len(self._value(found)) for found in _CONSTANT.finditer(content))
            if growth > limit:
                raise InputError(f"{path} passes the limit of {limit:,} bytes once its constants are filled in")
            content = _CONSTANT.sub(self._value, content)
        return content

    def yaml(self, path: Path) -> YamlFile:
        """Returns a YAML file in which a repeated key is only a warning, as it is for other judges' tools."""

        def warn(message: str) -> None:
            self._note(self.name_of(path) + message.removeprefix(str(path)))

        return parse_yaml(path, self.read(path, MAX_BYTES), warn)

    def _note(self, warning: str) -> None:
        if warning not in self.warnings[-_REPEATS_WITHIN:]:
            self.warnings.append(warning)

    def _value(self, found: re.Match[bytes]) -> bytes:
        value = self.constants.get(found[1].decode())
        return found[0] if value is None else value.encode()

    def _is_well_named(self, path: Path) -> bool:
        if self.legal_name is None or self.legal_name.fullmatch(path.name):
            return True
        self.warn(path, "ignored, since a name may hold only the letters A to Z, digits and `_.-`")
        return False

    def _is_reachable(self, path: Path) -> bool:
        """Whether each step from the root to the path is usable."""
        steps = path.relative_to(self.root).parts
        return all(self._is_usable(self.root.joinpath(*steps[: count + 1])) for count in range(len(steps)))

    def _is_usable(self, path: Path) -> bool:
        try:
            fault = self._fault(path)
        except OSError as error:
            fault = f"cannot be read: {error.strerror}"
        if fault and not self.dispensable(path):
            raise BadEntry(f"{path} {fault}")
        if fault:
            self.warn(path, f"left out: it {fault}")
        return not fault

    def _fault(self, path: Path) -> str | None:
        if path.is_symlink() or path.parent in self._outside:
            package, target = self.root.resolve(), Path(os.path.realpath(path))
            link = f"is a link to {path.readlink()}, which" if path.is_symlink() else "lies in a linked folder, and"
            if not target.is_relative_to(package):
                if refusal := link_refusal(package, target):
                    return f"{link} {refusal}; put a copy in its place"
                self._outside.add(path)
            if not target.exists():
                return f"{link} does not exist"
        return None if path.is_file() or path.is_dir() else "is neither a file nor a folder"


def _is_absent(path: Path) -> bool:
    return is_junk(path.name) or path.name.startswith("-") or path.name.endswith("~")
