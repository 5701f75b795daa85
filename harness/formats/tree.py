"""A package's folder, read within limits and without following a link out of it."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import InputError
from harness.formats.stored import MAX_DEPTH, MAX_FILES
from harness.formats.yaml_file import MAX_BYTES, YamlFile, parse_yaml
from harness.support.files import read_limited
from harness.support.folders import children, is_junk

_CONSTANT = re.compile(rb"\{\{(\w+(?:\.\w+)?)\}\}")


@dataclass
class Tree:
    """A package's folder, with the warnings that reading it has raised so far."""

    root: Path
    constants: Mapping[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    _entries_seen: int = 0

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def warn(self, path: Path, message: str) -> None:
        self.warnings.append(f"{self.name_of(path)}: {message}")

    def find(self, *names: str) -> Path | None:
        """The first of these paths that exists."""
        return next((self._inside(self.root / name) for name in names if os.path.lexists(self.root / name)), None)

    def entries(self, folder: Path | None) -> list[Path]:
        """Returns a folder's entries by name, without those that the format treats as absent."""
        if folder is None:
            return []
        if len(folder.relative_to(self.root).parts) > MAX_DEPTH:
            raise InputError(f"{folder} is nested deeper than the limit of {MAX_DEPTH} folders")
        paths = children(folder, skip=_is_absent)
        # Counted as they are met, since links can make a few files look like millions.
        self._entries_seen += len(paths)
        if self._entries_seen > MAX_FILES:
            raise InputError(f"{self.root} holds more than the limit of {MAX_FILES:,} files")
        return [self._inside(path) for path in paths]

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
        return parse_yaml(path, self.read(path, MAX_BYTES))

    def _value(self, found: re.Match[bytes]) -> bytes:
        value = self.constants.get(found[1].decode())
        return found[0] if value is None else value.encode()

    def _inside(self, path: Path) -> Path:
        if path.is_symlink():
            target = Path(os.path.realpath(path))
            if not target.is_relative_to(self.root.resolve()):
                raise InputError(f"{path} is a link to {path.readlink()}, which is outside the package")
            if not target.exists():
                raise InputError(f"{path} is a link to {path.readlink()}, which does not exist")
        if not path.is_file() and not path.is_dir():
            raise InputError(f"{path} is neither a file nor a folder")
        return path


def _is_absent(path: Path) -> bool:
    return is_junk(path.name) or path.name.startswith("-") or path.name.endswith("~")
