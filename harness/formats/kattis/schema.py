"""The shapes of a Kattis package's YAML files, over all versions of the format."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from harness.formats.schema import MAX_POINTS, MAX_SECONDS, Mebibytes, Number, Points, Seconds

MAX_OUTPUT_MIB = 1024


def _as_words(value: Any) -> Any:
    if value is None:
        return []
    return str(value).split() if isinstance(value, str | int | float) else value


def _as_arguments(value: Any) -> Any:
    words = _as_words(value)
    if not isinstance(words, list):
        return words
    if any(isinstance(word, str) and "\0" in word for word in words):
        raise ValueError("should hold no zero byte")
    return [str(word).lower() if isinstance(word, bool) else word for word in words]


def _as_list(value: Any) -> Any:
    return _as_words(value.replace(",", " ") if isinstance(value, str) else value)


def _as_text(value: Any) -> Any:
    """Returns a name or a constant as text, whatever YAML took it for."""
    if isinstance(value, dict):
        return {str(key): _as_text(each) for key, each in value.items() if each is not None}
    return value if value is None else str(value)


Words = Annotated[list[str], BeforeValidator(_as_list)]
Arguments = Annotated[list[str], BeforeValidator(_as_arguments)]
ArgumentsByName = Arguments | dict[str, Arguments]
Factor = Annotated[Number, Field(gt=0, le=1000)]
Aggregation = Literal["pass-fail", "sum", "min"]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Multipliers(_Section):
    ac_to_time_limit: Factor | None = None
    time_limit_to_tle: Any = None


class LimitsSection(_Section):
    time_limit: Seconds | None = None
    time_resolution: Number = Field(default=1, ge=1e-9, le=MAX_SECONDS)
    time_multipliers: Multipliers | None = None
    time_multiplier: Factor | None = None
    time_safety_margin: Any = None
    memory: Mebibytes = 2048
    output: Number = Field(default=8, gt=0, le=MAX_OUTPUT_MIB)
    code: Number | None = Field(default=None, gt=0)
    compilation_time: Seconds | None = None
    compilation_memory: Mebibytes | None = None
    validation_time: Seconds | None = None
    validation_memory: Mebibytes | None = None
    validation_output: Number | None = Field(default=None, gt=0, le=MAX_OUTPUT_MIB)
    validation_passes: int | None = Field(default=None, le=1000)
    # BAPCtools' own.
    generator_time: Any = None
    visualizer_time: Any = None


class Grading(_Section):
    objective: Literal["max", "min"] = "max"
    show_test_data_groups: Any = None
    # Older than testdata.yaml. They hold for every group.
    accept_score: Number | None = Field(default=None, le=MAX_POINTS)
    reject_score: Number | None = None
    range: Words = []
    on_reject: Literal["first_error", "worst_error", "grade"] | None = None


class PackageFile(_Section):
    """The keys of a Kattis package's problem.yaml."""

    problem_format_version: str = "legacy"
    type: Words = []
    name: Annotated[str | dict[str, Any] | None, BeforeValidator(_as_text)] = None
    limits: LimitsSection | None = None
    validation: Words | dict[str, bool] = []
    validator_flags: Arguments = []
    grading: Grading | None = None
    scoring: Grading | None = None
    languages: Words = []
    allow_file_writing: bool = False
    constants: Annotated[dict[str, str | dict[str, str]] | None, BeforeValidator(_as_text)] = None
    source: Any = None
    # None of these bears on judging.
    uuid: Any = None
    version: Any = None
    author: Any = None
    credits: Any = None
    source_url: Any = None
    license: Any = None
    rights_owner: Any = None
    embargo_until: Any = None
    keywords: Any = None
    # BAPCtools' own, and neither do these.
    verified: Any = None
    comment: Any = None
    ans_is_output: Any = None


class CaseFile(_Section):
    """The keys of one case's NAME.yaml."""

    args: Arguments = []
    input_validator_args: ArgumentsByName | None = None
    output_validator_args: Arguments | None = None
    full_feedback: bool | None = None
    input_visualizer_args: Any = None
    output_visualizer_args: Any = None
    answer_validator_args: Any = None
    hint: Any = None
    description: Any = None


class DraftScoring(_Section):
    score: Points | Literal["unbounded"] | None = None
    aggregation: Aggregation | None = None
    require_pass: Words = Field(default=[], alias="require-pass")

    model_config = ConfigDict(populate_by_name=True)


class GroupFile(CaseFile):
    """The keys of a group's test_group.yaml, which older packages call testdata.yaml."""

    max_score: Points | Literal["unbounded"] | None = None
    score_aggregation: Aggregation | None = None
    require_pass: Words = []
    static_validation_score: Points | Literal["pass-fail"] | None = None
    static_validator_args: Arguments = []
    scoring: DraftScoring | None = None
    # The legacy format's.
    input_validator_flags: ArgumentsByName | None = None
    output_validator_flags: ArgumentsByName | None = None
    on_reject: Literal["break", "continue"] = "break"
    grading: Literal["default", "custom"] = "default"
    grader_flags: Arguments = []
    accept_score: Number = Field(default=1, le=MAX_POINTS)
    reject_score: Number = 0
    range: Words = []


KattisVerdict = Literal["AC", "WA", "TLE", "RTE"]


class Requirements(_Section):
    permitted: Annotated[list[KattisVerdict], BeforeValidator(_as_list)] | None = None
    required: Annotated[list[KattisVerdict], BeforeValidator(_as_list)] | None = None
    score: Number | tuple[Number, Number] | None = None
    message: str = ""
    use_for_time_limit: bool | Literal["lower", "upper"] | None = None


class SubmissionRule(Requirements):
    """An entry of submissions.yaml. Any other key is a glob of cases."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Requirements]

    language: str | None = None
    entrypoint: str | None = None
    authors: Any = None
    model_solution: Any = None
