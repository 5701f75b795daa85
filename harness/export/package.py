"""What every export format is given (`Export`), what it builds (`Package`), and file names that all judges take."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from harness.errors import InputError
from harness.judging.statement import render_statement
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules, Statement
from harness.model.suite import Case, Group, Suite
from harness.support.blob import Blob
from harness.support.text import as_bytes
from harness.work.machine import Machine

_LONGEST = 80


class UnfitError(InputError):
    """Raised when a format has no faithful place for part of a problem. The message says what, and why."""


@dataclass(frozen=True)
class Export:
    """A problem and its suite, with the options under which they are to be exported."""

    problem: Problem
    suite: Suite
    machine: Machine
    scoring: bool = True
    """For the formats that have both: a scoring problem, not a pass-fail one."""
    all_solutions: bool = False
    """For Kattis packages: also those in languages that the package tools often cannot build."""

    @property
    def rules(self) -> Rules:
        return self.problem.rules

    @property
    def samples(self) -> list[Case]:
        return [case for group in self.suite.groups if group.rules.sample for case in group.cases]

    @property
    def milliseconds(self) -> int:
        return math.ceil(round(self.rules.limits.time_seconds * 1000, 6))

    @cached_property
    def statement(self) -> Statement | None:
        return render_statement(self.problem, Tools(self.rules, self.machine))


@dataclass
class Package:
    """The files of an export, held in memory, with notes for the setter."""

    files: dict[str, Blob] = field(default_factory=dict)
    """By relative POSIX path."""
    executables: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    """Those that need an entry of their own in a zip, each ending in a slash."""
    notes: list[str] = field(default_factory=list)
    """What the format cannot hold, and what is left to do on the judge."""
    case_count: int | None = None
    """How many cases it holds, if that is not all of the suite's."""

    def add(self, path: str, content: Blob | bytes | str, *, executable: bool = False) -> None:
        assert path not in self.files, f"{path} is written twice"
        if not isinstance(content, Blob):
            content = Blob.of(as_bytes(content) if isinstance(content, str) else content)
        self.files[path] = content
        if executable:
            self.executables.add(path)

    def add_yaml(self, path: str, settings: dict[str, Any]) -> None:
        """Adds a YAML file, leaving out the keys whose value is None."""
        given = {key: value for key, value in settings.items() if value is not None}
        self.add(path, yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=1 << 16))

    def add_case(self, stem: str, case: Case, answer_suffix: str) -> None:
        self.add(f"{stem}.in", case.input)
        self.add(stem + answer_suffix, case.answer)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def resource(name: str) -> str:
    """Returns the text of a file in resources/."""
    return (Path(__file__).with_name("resources") / name).read_text(encoding="utf-8")


def plain_name(name: str) -> str:
    """Returns the name in ASCII letters, digits, `_` and `-`. It is empty if nothing of the name is left."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:_LONGEST].strip("-")


def numbered(names: Sequence[str]) -> list[str]:
    """Returns plain names with a leading number, so that they sort in the given order."""
    width = len(str(len(names)))
    return [f"{number:0{width}}-{plain_name(name)}".rstrip("-") for number, name in enumerate(names, 1)]


def named_groups(groups: Sequence[Group]) -> list[tuple[str, Group]]:
    return list(zip(numbered([group.rules.name for group in groups]), groups, strict=True))


def named_cases(cases: Sequence[Case]) -> list[tuple[str, Case]]:
    return list(zip(numbered([case.name.rpartition("/")[2] for case in cases]), cases, strict=True))


def listed(names: Iterable[str], most: int = 6) -> str:
    """Returns the first few names as text for a message."""
    everything = list(names)
    rest = f" and {len(everything) - most} more" if len(everything) > most else ""
    return ", ".join(everything[:most]) + rest
