"""assignment.yaml: a teacher's problems, deadline and decisions on students. See docs/reference/assignments.md.

The file is only ever read.
"""

import os
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from harness.classroom.deadlines import written_time
from harness.errors import InputError
from harness.formats.load import load_problem
from harness.formats.native import locate
from harness.formats.schema import Mebibytes, Number, Points, Seconds
from harness.formats.yaml_file import YamlFile, read_yaml
from harness.model.problem import Problem
from harness.support.text import did_you_mean

FORMAT = 1
MOST_PROBLEMS = 100


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"is not a format that this release reads; it reads format {FORMAT}")
    return version


def _zone(name: Any) -> ZoneInfo:
    # EST and the like are fixed offsets, and so an hour out for half of the year.
    places = {zone.casefold(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if known := places.get(str(name).casefold().replace(" ", "_")):
        return ZoneInfo(known)
    raise ValueError("should be UTC or the name of a place's time zone, such as Europe/Berlin or America/New_York")


def _score_alone(value: Any) -> Any:
    return value if isinstance(value, dict) else {} if value is None else {"score": value}


Deadline = Annotated[datetime, BeforeValidator(lambda value: written_time(str(value), deadline=True))]
Time = Annotated[datetime, BeforeValidator(lambda value: written_time(str(value), deadline=False))]
Zone = Annotated[ZoneInfo, BeforeValidator(_zone)]
# Read from its text, so that `true` is no number and "3" is one.
Whole = Annotated[int, BeforeValidator(str)]
Days = Annotated[Whole, Field(ge=0, le=10_000)]
AttemptNumber = Annotated[Whole, Field(ge=1)]
Text = Annotated[str, Field(min_length=1, max_length=200)]
Comment = Annotated[str, Field(max_length=10_000)]
Patterns = Annotated[
    list[Text], BeforeValidator(lambda value: value if isinstance(value, list) else [value]), Field(max_length=20)
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, arbitrary_types_allowed=True)


class ProblemSection(_Section):
    """One entry of `problems` in assignment.yaml."""

    problem: str
    name: Text | None = None
    file: Patterns = []
    points: Points
    cases: str | None = None
    time_limit: Seconds | None = None
    memory_limit: Mebibytes | None = None


class LatePolicy(_Section):
    """The `late` section of assignment.yaml."""

    percent_a_day: Annotated[Number, Field(ge=0, le=100)] = 0
    zero_after_days: Days | None = None
    grace_minutes: Days = 0
    days_if_flagged: Days | None = None

    def percent(self, days: int) -> float:
        """Returns the share of the marks earned that work loses by being so many days late."""
        is_too_late = self.zero_after_days is not None and days > self.zero_after_days
        return 100 if is_too_late else min(days * self.percent_a_day, 100)


class ProblemDecisions(_Section):
    """What the teacher decided about one student's work on one problem."""

    score: Points | None = None
    comment: Comment = ""
    file: Patterns = []
    attempt: AttemptNumber | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _given(cls, value: Any) -> Any:
        if value is None:
            raise ValueError("is no value; give one, or remove the key")
        return value


class Decisions(ProblemDecisions):
    """What the teacher decided about one student."""

    due: Deadline | None = None
    submitted: Time | None = None
    days_late: Days | None = None
    absent: bool = False
    gradebook_id: Text | None = None
    problems: dict[str, Annotated[ProblemDecisions, BeforeValidator(_score_alone)]] = {}


class Settings(_Section):
    """The whole of assignment.yaml."""

    format: Annotated[Whole, AfterValidator(_known_format)]
    title: Text | None = None
    seed: Whole = 0
    problems: Annotated[list[ProblemSection], Field(min_length=1, max_length=MOST_PROBLEMS)]
    due: Deadline | None = None
    timezone: Zone | None = None
    download_timezone: Zone | None = None
    late: LatePolicy | None = None
    absent: Points | None = None
    students: Annotated[
        dict[str, Annotated[Decisions, BeforeValidator(_score_alone)]], BeforeValidator(lambda value: value or {})
    ] = {}


@dataclass(frozen=True, slots=True)
class Part:
    """One problem of an assignment."""

    name: str
    problem: Problem
    path: Path
    patterns: tuple[str, ...]
    cases: Path | None
    settings: ProblemSection


@dataclass(frozen=True, slots=True)
class Assignment:
    """An assignment file, with its problems loaded."""

    file: YamlFile
    settings: Settings
    parts: tuple[Part, ...]

    @property
    def title(self) -> str:
        path = self.file.path.resolve()
        return self.settings.title or (path.parent.name if path.stem == "assignment" else path.stem)

    @property
    def max_score(self) -> float:
        return round(sum(part.settings.points for part in self.parts), 4)


def read_assignment(path: Path) -> Assignment:
    """Raises InputError, with the line, for whatever is wrong in the file or in one of its problems."""
    file = _with_ids_as_written(read_yaml(path))
    if not isinstance(file.data, dict) or "problems" not in file.data:
        raise InputError(
            f"{path} has no `problems`, so it is no assignment. "
            "A problem is a folder, and its settings must be called problem.yaml"
        )
    settings = file.parse(Settings)
    parts = tuple(_part(file, settings, index) for index in range(len(settings.problems)))
    _require_distinct(file, parts)
    for key, decisions in settings.students.items():
        _check_decisions(file, key, decisions, [part.name for part in parts])
    return Assignment(file, settings, parts)


def _with_ids_as_written(file: YamlFile) -> YamlFile:
    """YAML would read the id 1_042 as 1042, the id 20.10 as 20.1, and the login `null` as nothing."""
    if not isinstance(file.data, dict) or not isinstance(students := file.data.get("students"), dict):
        return file
    assert file.root
    node = [value for key, value in file.root.value if key.value == "students"][-1]
    ids = [str(key.value) for key, _ in node.value]
    if len(ids) != len(students):
        raise file.error(["students"], "two of these ids are the same number to YAML; put them in quotes")
    return replace(file, data={**file.data, "students": dict(zip(ids, students.values(), strict=True))})


def _part(file: YamlFile, settings: Settings, index: int) -> Part:
    section, folder = settings.problems[index], file.path.parent
    try:
        path = locate(section.problem, folder)
        problem = load_problem(str(path.absolute()))
    except InputError as error:
        raise file.error(["problems", index, "problem"], str(error)) from error
    cases = None if section.cases is None else folder / section.cases
    if cases and not cases.is_dir():
        raise file.error(["problems", index, "cases"], f"{cases} is not a folder")
    name = section.name or (path.stem if path.is_file() else Path(os.path.normpath(path.absolute())).name)
    patterns = section.file or ["*" if len(settings.problems) == 1 else f"{name}.*"]
    return Part(name, problem, path, tuple(patterns), cases, section)


def _require_distinct(file: YamlFile, parts: tuple[Part, ...]) -> None:
    names = Counter(part.name for part in parts)
    owners: dict[str, str] = {}
    for index, part in enumerate(parts):
        if names[part.name] > 1:
            raise file.error(["problems", index], f"two problems are called {part.name}; give each its own `name`")
        for pattern in part.patterns:
            if (owner := owners.setdefault(pattern.casefold(), part.name)) != part.name:
                raise file.error(["problems", index, "file"], f"{pattern} is {owner}'s pattern too")


def _check_decisions(file: YamlFile, key: str, decisions: Decisions, names: list[str]) -> None:
    for name in decisions.problems:
        if name not in names:
            message = f"there is no such problem; {did_you_mean(name, names)}"
            raise file.error(["students", key, "problems", name], message)
    if decisions.file and len(names) > 1:
        message = f"say which problem it is for, as in problems: {{{names[0]}: {{file: {decisions.file[0]}}}}}"
        raise file.error(["students", key, "file"], message)
    if decisions.days_late is not None and (decisions.due or decisions.submitted):
        raise file.error(["students", key, "days_late"], "give either this, or `due` and `submitted`")
    if decisions.submitted and not (decisions.due or file.data.get("due")):
        raise file.error(["students", key, "submitted"], "there is no `due` to compare it with")
