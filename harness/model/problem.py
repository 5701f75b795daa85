"""A loaded problem. Plain, picklable values: nothing here reads a folder or runs a tool."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from harness.model.verdict import Verdict
from harness.programs.program import Files, Program
from harness.running.facts import Limits
from harness.support.blob import Blob

Convention = Literal["plain", "testlib", "kattis"]
Aggregate = Literal["all", "sum"]
CheckerScores = Literal["optional", "required", "averaged", "forbidden"]
TOOL_LIMITS = Limits(time_seconds=20, memory_mib=2048, output_mib=256)


@dataclass(frozen=True, slots=True)
class BuiltinFunction:
    """A function of an installed built-in problem: the only kind of tool that runs inside the harness."""

    module: str
    function: str


@dataclass(frozen=True, slots=True)
class UserFunction:
    module: str
    function: str
    files: Files
    """The problem's Python files, from which `module` is imported first."""


@dataclass(frozen=True, slots=True)
class ProgramTool:
    program: Program
    convention: Convention = "plain"
    args: tuple[str, ...] = ()


Tool = BuiltinFunction | UserFunction | ProgramTool


@dataclass(frozen=True, slots=True)
class Comparison:
    """How output is compared with the answer when there is no checker."""

    case_sensitive: bool = True
    space_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None


@dataclass(frozen=True, slots=True)
class Rules:
    """What a unit of work needs of a problem."""

    problem: str
    limits: Limits
    parameters: Mapping[str, Any] = field(default_factory=dict)
    tools: Mapping[str, Tool] = field(default_factory=dict)
    """By role, as listed in docs/problem-format.md. Validators are apart, since there may be several."""
    validators: tuple[Tool, ...] = ()
    comparison: Comparison = Comparison()
    reference_effort_limit: int | None = None
    free_spacing: bool = False
    """Blanks and blank lines in an input carry no meaning, so reading a case file may tidy them."""
    tool_limits: Limits = TOOL_LIMITS
    """For one run of a tool that is not built in."""
    further_checkers: tuple[ProgramTool, ...] = ()
    """Besides the `check` tool. All must accept."""
    includes: Mapping[str, Files] = field(default_factory=dict)
    """By language: a package's files that join every submission."""


@dataclass(frozen=True, slots=True)
class StoredCase:
    """A case that exists as files."""

    name: str
    """Within its group."""
    input: Blob
    answer: Blob | None
    """None when the problem's solver is to supply it."""
    checker_args: tuple[str, ...] = ()
    inherited: bool = False
    """From the problem that this one extends, so it is left out if it is illegal here."""
    origin: str = field(default="", repr=False)
    """Its file, for messages."""
    validators: tuple[Tool, ...] | None = None
    """In place of the problem's, where a package gives this case its own validator arguments."""


@dataclass(frozen=True, slots=True)
class Family:
    """A named, seeded source of cases."""

    name: str
    generator: Tool
    count: int = 1
    args: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GroupRules:
    name: str
    points: float
    aggregate: Aggregate = "all"
    """`all`: the points times the cases' least fraction. `sum`: times their mean fraction."""
    public: bool = False
    sample: bool = False
    requires: tuple[str, ...] = ()
    """Earlier groups that must be passed whole for this one to score."""
    stop_at_failure: bool = False
    """Cases after the first failure earn nothing."""
    checker_scores: CheckerScores = "optional"
    """Whether a checker that accepts gives a score too. The legacy Kattis format's are `required`, or `averaged`
    where each case is scored out of the whole group's points. Those are bounded by the group, not case by case."""


@dataclass(frozen=True, slots=True)
class GroupPlan:
    rules: GroupRules
    stored: tuple[StoredCase, ...] = ()
    families: tuple[Family, ...] = ()


@dataclass(frozen=True, slots=True)
class Expectation:
    """What a labelled solution must get."""

    permitted: frozenset[Verdict]
    """Every case that ran has one of these."""
    required: frozenset[Verdict]
    """Some case has one of these."""
    cases: str = ""
    """A regular expression for the names of the cases that this is about. Empty for all."""
    score: tuple[float, float] | None = None
    """Inclusive, in the problem's own points."""
    partial: bool = False
    """It earns some of the points, but not all."""
    message: str = ""
    """Part of the checker's message on some case."""
    overall: frozenset[Verdict] | None = None
    """The submission's verdict is one of these."""
    also: tuple["Expectation", ...] = ()


@dataclass(frozen=True, slots=True)
class Solution:
    name: str
    """Its label's folder and its own name, such as accepted/search.cpp."""
    program: Program
    expectation: Expectation

    @property
    def accepted(self) -> bool:
        return self.expectation.permitted == {Verdict.AC}


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    hint: str
    program: Program
    """An accepted solution with the fault's edits applied."""
    witness: str | None
    """An input that exposes it under the parameters of the problem that lists it; a variant may forbid it."""
    sanitizer_only: bool = False
    likeness: float = 1
    """The share of failures that a submission must have in common with it, to be said to behave like it."""


@dataclass(frozen=True, slots=True)
class Statement:
    content: Blob
    format: Literal["md", "tex", "pdf", "html", "txt"]


@dataclass(frozen=True, slots=True)
class Timing:
    """How to infer the time limit of a package that states none."""

    multiplier: float
    resolution: float
    bounds: tuple[tuple[str, str], ...]
    """The solutions that must fit, by name, each with an `Expectation.cases` pattern for where they must."""


@dataclass(frozen=True, slots=True)
class Problem:
    name: str
    title: str
    rules: Rules
    groups: tuple[GroupPlan, ...]
    solutions: tuple[Solution, ...] = ()
    faults: tuple[Fault, ...] = ()
    statement: Statement | None = None
    """With its `{{name}}` places still open."""
    origin: str = ""
    warnings: tuple[str, ...] = ()
    """What loading left out or assumed, for the user to read."""
    timing: Timing | None = None
    """While this is set, the time limit in `rules` only stands in for the one to be inferred."""
    solution_parameters: tuple[str, ...] = ()
    """The places in its programs that spell out a parameter, as templates, for its variants to rewrite."""
