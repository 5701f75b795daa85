"""What a format is given, and what it makes of it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from harness.errors import InputError
from harness.judging.statement import render_statement
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules, Statement
from harness.model.suite import Case, Suite
from harness.support.blob import Blob
from harness.support.text import as_bytes
from harness.work.machine import Machine


class UnfitError(InputError):
    """The format has no faithful place for something. The message says what, and why."""


@dataclass(frozen=True)
class Source:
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
    files: dict[str, Blob] = field(default_factory=dict)
    """By relative POSIX path."""
    executables: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    """What the format cannot hold, and what is left to do on the judge."""

    def add(self, path: str, content: Blob | bytes | str, *, executable: bool = False) -> None:
        assert path not in self.files, f"{path} is written twice"
        if not isinstance(content, Blob):
            content = Blob.of(as_bytes(content) if isinstance(content, str) else content)
        self.files[path] = content
        if executable:
            self.executables.add(path)

    def add_yaml(self, path: str, settings: dict[str, Any]) -> None:
        """Keys whose value is None are left out."""
        given = {key: value for key, value in settings.items() if value is not None}
        self.add(path, yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=1 << 16))

    def add_case(self, stem: str, case: Case, answer_suffix: str) -> None:
        self.add(f"{stem}.in", case.input)
        self.add(stem + answer_suffix, case.answer)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def resource(name: str) -> str:
    return (Path(__file__).with_name("resources") / name).read_text(encoding="utf-8")
