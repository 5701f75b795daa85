"""The shape of Hydro's config.yaml."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from harness.formats.listed import Names, Section
from harness.formats.schema import Mebibytes, Name, Points, Seconds

TIME = re.compile(r"(\d{1,12}(?:\.\d*)?)([mu]?)(s?)", re.I)
MEMORY = re.compile(r"(\d{1,12}(?:\.\d*)?)(?:([kmg])b?)?", re.I)


def _seconds(given: Any) -> float:
    """Returns a time in seconds. A whole number without a unit is in milliseconds."""
    if not (found := TIME.fullmatch(str(given).strip())):
        raise ValueError("should be a time, such as 1s or 500ms")
    is_bare = not (found[2] or found[3]) and (not isinstance(given, str) or float(found[1]).is_integer())
    return float(found[1]) / (1000 if is_bare else {"": 1, "m": 1e3, "u": 1e6}[found[2].lower()])


def _mebibytes(given: Any) -> float:
    if not (found := MEMORY.fullmatch(str(given).strip())):
        raise ValueError("should be an amount of memory, such as 256m")
    return math.ceil(float(found[1]) * {"k": 1 / 1024, "m": 1, "g": 1024}[(found[2] or "m").lower()])


class Limited(Section):
    """A case, a subtask or the whole problem. Each may set limits, and inherits those that it does not."""

    time: Annotated[Seconds, BeforeValidator(_seconds)] | None = None
    memory: Annotated[Mebibytes, BeforeValidator(_mebibytes)] | None = None
    score: Points = 0
    """Hydro takes 0 for none."""


class CaseEntry(Limited):
    input: str | None = None
    output: str | None = None


class Subtask(Limited):
    id: int | None = None
    type: Literal["min", "max", "sum"] = "min"
    requires: list[int] = Field(default=[], alias="if")
    cases: list[CaseEntry] = Field(default=[])
    exact_score: Points | None = None
    """Written by our export where it rounds the subtask's points or its cases' shares, and ignored by Hydro."""


class SourceFile(Section):
    file: str
    lang: str = "auto"


Source = Annotated[SourceFile, BeforeValidator(lambda given: {"file": given} if isinstance(given, str) else given)]


class ConfigFile(Limited):
    """The keys of config.yaml."""

    type: str = "default"
    filename: Name | None = None
    checker_type: str = "default"
    checker: Source | None = None
    interactor: Source | None = None
    validator: Source | None = None
    user_extra_files: Names = Field(default=[])
    judge_extra_files: Names = Field(default=[])
    langs: Names = Field(default=[])
    multi_pass: int = 0
    cases: list[CaseEntry] = Field(default=[])
    subtasks: list[Subtask] = Field(default=[])
