"""The shapes of problem.yaml and faults.yaml. docs/reference/problem-format.md says what each key means."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from harness.model.problem import Aggregate, CompareMode, Convention

FORMAT = 1
MAX_SECONDS = 3600
_LEAST_LIMIT = 1e-9
MIN_POINTS, MAX_POINTS = 1e-9, 1e12
MAX_MEMORY_MIB = 1 << 20


def tolerance_warnings(absolute: float | None, relative: float | None) -> list[str]:
    """Returns a warning if a tolerance is so large that it is probably a slip, such as 1e6 for 1e-6."""
    if relative and relative >= 0.5:
        return [f"a relative tolerance of {relative:g} accepts almost any number; a usual one is 1e-6"]
    if absolute and absolute > 1:
        return [f"an absolute tolerance of {absolute:g} accepts numbers that are far off; a usual one is 1e-6"]
    return []


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"is not a format that this release reads; it reads format {FORMAT}")
    return version


def _known_styles(version: int) -> int:
    if version != 1:
        raise ValueError("is not a version of the styles that this release has; it has version 1")
    return version


def _usable_as_file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,79}", name):
        raise ValueError("should be up to 80 letters, digits and `_.+-`, starting with a letter or digit")
    return name


def _not_a_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _not_vanishing(limit: float) -> float:
    if limit < _LEAST_LIMIT:
        raise ValueError(f"should be at least {_LEAST_LIMIT:g}")
    return limit


def _countable(points: float) -> float:
    # Beyond these, sums and ratios of scores overflow.
    if points and not MIN_POINTS <= points <= MAX_POINTS:
        raise ValueError(f"should be 0, or from {MIN_POINTS:g} to {MAX_POINTS:g}")
    return points


def _not_a_mapping(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("should be a text: write `input: |` with the description indented under it")
    return value


def _as_mode(value: Any) -> Any:
    return {"mode": value} if isinstance(value, str) else value


def _function_call(text: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*(\(\s*(\w+\s*(,\s*\w+\s*)*)?\))?", text):
        raise ValueError("should be a function's name, such as median, or a call on fields of `input`, as in top(a, k)")
    return text


def _where_is_whole(group: Any) -> Any:
    """Between braces, YAML takes what follows a comma in `where: n < 5, m < 5` for another key."""
    if isinstance(group, dict) and "where" in group and any(re.search("[<>=()]", str(key)) for key in group):
        raise ValueError('needs quotes around a `where` that holds a comma, as in where: "n < 5, m < 5"')
    return group


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _package_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise ValueError("should be a package's name alone, such as numpy")
    return name


FormatVersion = Annotated[int, BeforeValidator(_not_a_boolean), AfterValidator(_known_format)]
Name = Annotated[str, AfterValidator(_usable_as_file_name)]
PackageName = Annotated[str, AfterValidator(_package_name)]
Number = Annotated[float, BeforeValidator(_not_a_boolean), Field(allow_inf_nan=False)]
Points = Annotated[Number, Field(ge=0), AfterValidator(_countable)]
Seconds = Annotated[Number, Field(gt=0, le=MAX_SECONDS), AfterValidator(_not_vanishing)]
Mebibytes = Annotated[Number, Field(gt=0, le=MAX_MEMORY_MIB), AfterValidator(_not_vanishing)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class ProgramSection(_Section):
    program: str
    convention: Convention = "plain"
    args: list[str] = []


# A bare string may name a function as well as a program.
ToolSection = Annotated[
    ProgramSection, BeforeValidator(lambda value: {"program": value} if isinstance(value, str) else value)
]


class LimitsSection(_Section):
    time: Seconds | None = None
    memory: Mebibytes | None = None
    output: Number | None = Field(None, gt=0, le=256)
    tool_time: Seconds | None = None


class FilesSection(_Section):
    input: Name | None = None
    output: Name | None = None


class ComparisonSection(_Section):
    mode: CompareMode = "tokens"
    ignore_prompts: bool = False
    case_sensitive: bool = True
    space_sensitive: bool = False
    absolute_tolerance: Number | None = Field(None, ge=0)
    relative_tolerance: Number | None = Field(None, ge=0)


class FamilySection(_Section):
    name: Name
    generator: ToolSection
    count: int = Field(1, ge=1, le=10_000)
    args: dict[str, JsonValue] = {}


class GroupSection(_Section):
    name: Name
    points: Points | None = None
    aggregate: Aggregate = "all"
    visibility: Literal["public", "secret"] = "secret"
    sample: bool = False
    requires: list[Name] = []
    where: str | None = None
    generate: Annotated[list[Literal["tiny", "edges", "random", "large"]], BeforeValidator(_as_list)] | None = None
    files: str | None = None
    families: list[FamilySection] = []


class ProblemFile(_Section):
    """The contents of problem.yaml."""

    format: FormatVersion = FORMAT
    extends: str | None = None
    name: Name | None = None
    title: str | None = None
    origin: str | None = None
    source: str | None = None
    source_url: str | None = None
    author: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    license: str | None = None
    rights_owner: str | None = None
    statement: str | None = None
    limits: LimitsSection | None = None
    parameters: dict[str, JsonValue] = {}
    input: Annotated[str | None, BeforeValidator(_not_a_mapping)] = None
    styles: Annotated[int, BeforeValidator(_not_a_boolean), AfterValidator(_known_styles)] | None = None
    free_spacing: bool = False
    comparison: Annotated[ComparisonSection | None, BeforeValidator(_as_mode)] = None
    files: FilesSection | None = None
    function: Annotated[str, AfterValidator(_function_call)] | None = None
    reference_effort_limit: int | None = Field(None, ge=0)
    tools: dict[str, Annotated[list[ToolSection], BeforeValidator(_as_list)] | None] = {}
    tool_files: list[str] = []
    groups: list[Annotated[GroupSection, BeforeValidator(_where_is_whole)]] | None = None
    extra_cases: Annotated[list[str], BeforeValidator(_as_list)] = []
    solution_parameters: list[str] | None = None
    skip_solutions: list[str] = []
    expect: dict[str, dict[str, Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]]] = {}
    languages: Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)] | None = None
    flags: dict[str, Annotated[list[str], BeforeValidator(_as_list), Field(max_length=100)]] = {}
    python_packages: Annotated[list[PackageName], BeforeValidator(_as_list), Field(max_length=100)] | None = None
    recursion_limit: Annotated[int, BeforeValidator(_not_a_boolean), Field(ge=50, le=100_000_000)] | None = None
    supply_headers: bool = False


class EditSection(_Section):
    find: str = Field(min_length=1)
    replace: str


class FaultSection(_Section):
    name: Name
    hint: str
    solution: str | None = None
    edits: list[EditSection] = []
    witness: str | None = None
    sanitizer_only: bool = False
    likeness: float = Field(default=1, ge=0.5, le=1)


class FaultsFile(_Section):
    """The contents of faults.yaml."""

    format: FormatVersion = FORMAT
    solution: str | None = None
    faults: list[FaultSection] = []
