"""A problem whose settings file lists its cases and programs by name, as DMOJ's and Hydro's do."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from harness.errors import InputError
from harness.formats.stored import MAX_CASE_BYTES, read_case_file
from harness.formats.tree import Tree
from harness.formats.yaml_file import MAX_BYTES, Location, YamlFile
from harness.model.includes import is_source
from harness.model.problem import Aggregate, GroupPlan, GroupRules, StoredCase
from harness.programs.languages import C_FAMILY, language_of
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import excerpt, unwrap

MAX_PROGRAM_BYTES = 16 * MIB
TESTLIB = "testlib.h"
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]')
_SYSTEM_HEADERS = (Path("/usr/local/include"), Path("/usr/include"))

Names = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Section(BaseModel):
    """A mapping in a settings file. As on the judges, an unknown key is no fault and an empty value is none."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {str(key): value for key, value in given.items() if value is not None and value != ""}


def settings_if_any(path: Path, sign: str) -> dict[Any, Any]:
    """Returns the mapping in a file that may be anybody's, or an empty one.

    Raises InputError for broken YAML only if the pattern `sign` shows that the file is the one looked for.
    """
    try:
        return data if path.is_file() and isinstance(data := Tree(path.parent).yaml(path).data, dict) else {}
    except InputError:
        if os.access(path, os.R_OK) and not path.is_symlink():
            with path.open("rb") as file:
                if re.search(sign.encode(), unwrap(file.read(MAX_BYTES)).data, re.M):
                    raise
        return {}


@dataclass
class Listing:
    """A settings file, and the folders in which the files that it names are looked for."""

    tree: Tree
    file: YamlFile
    folders: list[Path]

    def warn(self, message: str) -> None:
        self.tree.warn(self.file.path, message)

    def warn_of_unknown(self, sections: Iterable[Section], harmless: Iterable[str]) -> None:
        if unknown := sorted({key for each in sections for key in each.model_extra or ()} - set(harmless)):
            self.warn(f"not used: {excerpt(', '.join(unknown), 200)}")

    def find(self, name: str) -> Path | None:
        """Returns the named file. None that lies outside the folders is found, whatever links lead to it."""
        for folder in self.folders:
            if os.path.isfile(path := folder / name):  # noqa: PTH113  Path.is_file raises for too long a name.
                roots = (self.tree.root.resolve(), folder.resolve())
                if any(path.resolve().is_relative_to(root) for root in roots):
                    return path
        return None

    def path(self, name: str, location: Location) -> Path:
        if path := self.find(name):
            return path
        raise self.file.error(location, f"there is no file {excerpt(name, 200)!r} inside the problem")

    def content(self, name: str, location: Location) -> Blob:
        saved = read_limited(self.path(name, location), MAX_PROGRAM_BYTES)
        return Blob.of(unwrap(saved).data if is_source(name) else saved)

    def case(self, input: str | None, answer: str | None, location: Location, binary: bool = False) -> StoredCase:
        """Returns a case named after its file. A file that is not named is empty."""

        def read(name: str | None) -> Blob:
            if not name:
                return Blob.of(b"")
            path = self.path(name, location)
            return (
                Blob.of(read_limited(path, MAX_CASE_BYTES), path.absolute()) if binary else read_case_file(path, False)
            )

        name = PurePosixPath(input or answer or "case")
        origin = str(self.path(input, location)) if input else ""
        stem = name.stem if name.suffix.lower() in (".in", ".out", ".txt") else name.name
        return StoredCase(stem.lstrip(".") or "case", read(input), read(answer), origin=origin)

    def program(self, names: Sequence[str], language: str | None, location: Location) -> Program:
        """Returns the program made of these files and the headers that they include."""
        files = {PurePosixPath(name).name: self.content(name, location) for name in names}
        entry = next((name for name in files if language_of(name)), next(iter(files), ""))
        if not entry or not (language := language or language_of(entry)):
            raise self.file.error(location, f"{entry or 'this program'} is in no supported language")
        waiting = list(files) if language in C_FAMILY else []
        while waiting:
            for header in _INCLUDE.findall(files[waiting.pop()].text()):
                if header in files or ".." in header or header.startswith("/"):
                    continue
                if self.find(header):
                    files[header] = self.content(header, location)
                    waiting.append(header)
                elif header == TESTLIB and not any((folder / TESTLIB).is_file() for folder in _SYSTEM_HEADERS):
                    place = self.file.path.parent
                    raise self.file.error(location, f"{entry} needs {TESTLIB}: copy that header into {place}")
        return Program(language, tuple(sorted(files.items())), entry, packages=language == "python")


def group_of(
    name: str, points: float, aggregate: Aggregate, cases: Sequence[StoredCase], requires: Iterable[str] = ()
) -> GroupPlan:
    """Returns a group whose cases have distinct names. It is the samples if it is worth nothing and called so."""
    is_sample = not points and all("sample" in f"{name} {case.name}".lower() for case in cases)
    rules = GroupRules(name, points, aggregate, is_sample, is_sample, tuple(dict.fromkeys(requires)))
    names = distinct([case.name for case in cases])
    return GroupPlan(rules, tuple(replace(case, name=name) for case, name in zip(cases, names, strict=True)))


def distinct(names: Sequence[str]) -> list[str]:
    """Returns the names with a number after each that is repeated: a, b, a give a-1, b, a-2."""
    counts, seen = Counter(names), Counter[str]()
    result = []
    for name in names:
        numbered = name
        while counts[name] > 1 and numbered in counts:
            seen[name] += 1
            numbered = f"{name}-{seen[name]}"
        result.append(numbered)
    return result


def is_adapted(program: Program) -> bool:
    """Whether one of our exports wrapped this program. It then reports on stderr, and may need a feedback folder."""
    return "An adapter written by judge-harness" in program.source[:4000]
