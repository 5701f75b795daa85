"""The shape of DMOJ's init.yml."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from harness.formats.listed import Names, Section
from harness.formats.schema import Mebibytes, Name, Number, Points, Seconds


class Bridge(Section):
    """A checker or an interactor that is a program of its own."""

    files: Names
    lang: str | None = None
    type: str = "default"
    flags: Names = Field(default=[])
    args_format_string: str | None = None
    unbuffered: bool = True


class Checker(Section):
    name: str
    args: dict[str, Any] = Field(default={})


class Generator(Section):
    """A program that prints a case's input, and writes its answer to stderr."""

    source: Names
    language: str | None = None
    flags: Names = Field(default=[])
    args: list[Any] = Field(default=[])


class Entry(Section):
    """A case or a batch. It inherits each key that it lacks from its batch, and then from the whole file."""

    input: str | None = Field(default=None, alias="in")
    out: str | None = None
    points: Points = 1
    checker: Annotated[Checker, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)] = (
        Field(default_factory=lambda: Checker(name="standard"))
    )
    binary_data: bool = False
    output_limit_length: Number = Field(default=24 << 20, gt=0)
    generator: Annotated[
        Generator | None, BeforeValidator(lambda given: given if isinstance(given, dict) else {"source": given})
    ] = None
    generator_args: list[Any] = Field(default=[])
    generator_in: str | None = None
    symlinks: dict[str, str] = Field(default={})
    dependencies: list[int] = Field(default=[])
    batched: list["Entry"] | None = None


class Patterns(Section):
    """Regular expressions that find the cases in the archive."""

    input_format: str | None = None
    output_format: str | None = None
    case_points: list[Points] = Field(default=[])


class FileIo(Section):
    input: Name | None = None
    output: Name | None = None


class SiteLimits(Section):
    time: Seconds
    memory: Mebibytes


class InitFile(Entry):
    """The keys of init.yml."""

    archive: str | None = None
    test_cases: list[Entry] | Patterns = Field(default_factory=Patterns)
    pretest_test_cases: list[Entry] = Field(default=[])
    interactive: Bridge | None = None
    custom_judge: str | None = None
    signature_grader: Any = None
    unbuffered: bool = False
    file_io: FileIo | None = None
    """A key of VNOJ, which is a fork of DMOJ."""
    site_limits: SiteLimits | None = None
    """Written by our export, and ignored by DMOJ."""
