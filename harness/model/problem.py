"""A loaded problem. Plain, picklable values: nothing here reads a folder."""

import math
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeVar

from harness.errors import JudgeError
from harness.model.remedies import Remedies
from harness.model.roles import Role
from harness.model.verdict import Judgement, Verdict
from harness.programs.build import Build
from harness.programs.program import Files, Program
from harness.programs.settings import LanguageSettings
from harness.running.facts import Limits
from harness.running.runner import Runner
from harness.support.blob import Blob

if TYPE_CHECKING:
    from harness.inputs.description import Description

T = TypeVar("T")

Points = Literal["either", "percent", "absolute"]
"""What testlib's `quitp(x)` gives. `either` is a fraction up to 1, and a percentage above."""
Convention = Literal["plain", "testlib", "kattis", "dmoj", "peg", "stderr", "hustoj", "syzoj", "lemon"]
Aggregate = Literal["all", "sum"]
CheckerScores = Literal["optional", "required", "averaged", "forbidden"]
CompareMode = Literal["tokens", "line-tokens", "lines", "exact", "numbers"]
Combine = Literal["sum", "avg", "min", "max"]
TOOL_LIMITS = Limits(time_seconds=20, memory_mib=2048, output_mib=256)


class Host(Protocol):
    """What a tool needs of the machine that calls it."""

    @property
    def runner(self) -> Runner: ...

    def build(self, program: Program) -> Build: ...


class Tool(ABC):
    """A function or program that a problem supplies. The kinds are in judging/calling.py; `Tools` calls them.

    Every method raises JudgeError when the tool itself fails.
    """

    in_process: ClassVar[bool] = False
    """Whether it is our own code, which runs inside the harness: trusted, repeatable and cheap to call."""
    convention: Convention = "plain"
    """How it takes its files and gives its result. Only a program can follow another judge's convention."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What messages call it."""

    @property
    def description(self) -> "Description | None":
        """The input description that it is derived from, if it is."""
        return None

    @property
    def language(self) -> str:
        return "python"

    @property
    def sources(self) -> Files:
        """The problem's files that it is made of. Our own functions have none."""
        return ()

    def own_args(self, rules: "Rules") -> tuple[str, ...]:
        """Returns its command-line arguments, with the problem's parameters filled in."""
        return ()

    @abstractmethod
    def call(self, host: Host, rules: "Rules", calls: Sequence[Sequence[Any]], returns: type[T]) -> list[T]:
        """Returns one result for each list of arguments."""

    @abstractmethod
    def rejections(self, host: Host, rules: "Rules", calls: Sequence[Sequence[Any]]) -> list[str | None]:
        """Calls it as a validator. Returns why each list of arguments is illegal, or None."""

    @abstractmethod
    def generate(self, host: Host, rules: "Rules", seed: int, args: Mapping[str, Any], fresh: bool) -> str | None:
        """Calls it as a generator. Returns an input, or None if the parameters rule its family out.

        `fresh` asks for a new process even where one could be kept, so that nothing is carried over from other calls.
        """

    @abstractmethod
    def check(
        self, host: Host, rules: "Rules", input: bytes, answer: bytes, output: bytes, args: tuple[str, ...]
    ) -> Judgement:
        """Calls it as a checker."""


@dataclass(frozen=True, slots=True)
class Mode:
    """How a problem's submissions are run, as the facts that the rest of the engine asks about."""

    name: str
    needs_answer: bool
    """A new input can be judged only once a solver has answered it."""
    reads_input: bool
    """The submission reads the case's input file as it is, so a sample can be shown as that file."""
    has_output: bool
    """A run leaves one output, which can be compared with the answer or with another program's."""
    runs_alone: bool
    """The submission runs once and waits on no other process, so its wall time is its own and it may start warm."""


BATCH = Mode("batch", needs_answer=True, reads_input=True, has_output=True, runs_alone=True)
INTERACTIVE = Mode("interactive", needs_answer=False, reads_input=False, has_output=False, runs_alone=False)
MULTI_PASS = Mode("multi-pass", needs_answer=False, reads_input=True, has_output=False, runs_alone=False)
INTERACTIVE_MULTI_PASS = replace(INTERACTIVE, name="interactive and multi-pass")


@dataclass(frozen=True, slots=True)
class Comparison:
    """How output is compared with the answer when there is no checker."""

    case_sensitive: bool = True
    space_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    mode: CompareMode = "tokens"
    ignore_prompts: bool = False
    """What a program prints to ask for input is taken out of its output first, also for a checker."""


@dataclass(frozen=True, slots=True)
class SourceCheck:
    """A tool that judges a submission's source, with the points that passing it earns."""

    tool: Tool
    points: float = 0


@dataclass(frozen=True, slots=True)
class ScoreTree:
    """How a folder of cases is scored, where `GroupRules` cannot say it. Each part gives a verdict and a score.

    The parts are its source checks, and then in running order its subtrees and its other cases. A case belongs to
    the innermost tree whose name starts its own.
    """

    name: str
    full_marks: float
    """What earns all of the group's points. Infinite if there is no maximum: a score is then taken as it is."""
    subtrees: tuple["ScoreTree", ...] = ()
    combine: Combine = "sum"
    passes_with: Literal["all", "any", "none"] = "all"
    """How many of the parts must pass."""
    worst_first: bool = False
    """A failure has the gravest of the parts' verdicts, and not the first."""
    grader: Tool | None = None
    """A program that makes the verdict and the score, in place of the three settings above."""
    stop_at_failure: bool = False
    """Parts after the first failure are left out."""
    case_score: float = 1
    failed_case_score: float = 0
    checker_scores: CheckerScores = "forbidden"
    """A checker's score takes the place of `case_score`. An `optional` one may not exceed it."""
    limit: float = math.inf
    """A higher score is a judge error."""
    requires: tuple[str, ...] = ()
    """Earlier groups or subtrees, without which it fails and scores nothing."""
    must_pass: bool = False
    """It scores nothing if it fails."""
    pass_fail: bool = False
    """It earns full marks or nothing, and if it passes, so does its group, whatever cases failed."""
    source_checks: tuple[SourceCheck, ...] = ()

    def walk(self) -> Iterator["ScoreTree"]:
        yield self
        for subtree in self.subtrees:
            yield from subtree.walk()

    def tools(self) -> Iterator[Tool]:
        for tree in self.walk():
            yield from filter(None, (tree.grader, *(check.tool for check in tree.source_checks)))


@dataclass(frozen=True, slots=True)
class Rules:
    """The limits, tools and settings by which a problem is judged: all of it but its cases and solutions."""

    problem: str
    limits: Limits
    parameters: Mapping[str, Any] = field(default_factory=dict)
    tools: Mapping[Role, Tool] = field(default_factory=dict)
    """By role, as listed in docs/reference/problem-format.md. Validators are apart, since there may be several."""
    validators: tuple[Tool, ...] = ()
    comparison: Comparison = Comparison()
    reference_effort_limit: int | None = None
    free_spacing: bool = False
    """Blanks and blank lines in an input carry no meaning, so reading a case file may tidy them."""
    tool_limits: Limits = TOOL_LIMITS
    """For one run of a tool that is not built in."""
    further_checkers: tuple[Tool, ...] = ()
    """Besides the `check` tool. All must accept."""
    includes: Mapping[str, Files] = field(default_factory=dict)
    """By language: the problem's files that join every submission."""
    language_settings: LanguageSettings = field(default_factory=LanguageSettings)
    input_file: str | None = None
    """The file in its working folder from which a program reads the case, in place of stdin."""
    output_file: str | None = None
    """The file that is judged in place of stdout."""
    function: str | None = None
    """The Python function that is called in place of the program, once for each line of an input."""
    remedies: Remedies = field(default_factory=Remedies)
    limits_all_output: bool = False
    """Stdout, stderr and written files share the output limit, in place of stdout and each file having it."""
    passes: int = 1
    """The most runs on one case. After each, the checker or interactor may ask for another, on an input of its own."""
    score_trees: Mapping[str, ScoreTree] = field(default_factory=dict)
    """By group, in place of its `aggregate` and `checker_scores`. Not in GroupRules, whose repr feeds seeds."""
    ignored_groups: tuple[str, ...] = ()
    """Their cases are run and shown, but give a submission neither its verdict nor a wrong label."""
    removes_files: bool = False
    """A submission may delete and rename the files in its working folder, besides writing them."""
    source_limit_kib: float | None = None
    """For all the files of a submission together."""
    compile_limits: Limits | None = None
    """What a submission's compiler gets at least."""

    @property
    def description(self) -> "Description | None":
        """The problem's input description. It is held as the first validator."""
        return self.validators[0].description if self.validators else None

    @property
    def mode(self) -> Mode:
        if Role.INTERACT in self.tools:
            return INTERACTIVE if self.passes == 1 else INTERACTIVE_MULTI_PASS
        return BATCH if self.passes == 1 else MULTI_PASS

    @property
    def can_judge_new_inputs(self) -> bool:
        return Role.SOLVE in self.tools or not self.mode.needs_answer


@dataclass(frozen=True, slots=True)
class GeneratorCommand:
    """A fixed command line that writes a case. The cases that share a line are made by one run of it."""

    program: Program
    args: tuple[str, ...] = ()
    input_files: tuple[str, ...] = ()
    """The case's input is the first of these that the run writes in its working folder."""
    may_print: bool = True
    """Failing those, the input is what it prints."""
    answer_files: tuple[str, ...] = ()
    """Where it may write the answer too."""
    retries: tuple[tuple[str, ...], ...] = ()
    """Other arguments, tried in turn for as long as it crashes."""
    stdin: Blob | None = None

    def __str__(self) -> str:
        return shlex.join((self.program.entry, *self.args))


class UnmadeInput(Blob):
    """Stands for an input until suite/commands.py has run its generator. Reading it is an error."""

    __slots__ = ()

    def read(self) -> bytes:
        raise JudgeError("a case was read before its generator had run")


UNMADE = UnmadeInput("", 0, b"")


@dataclass(frozen=True, slots=True)
class StoredCase:
    """A case that no seed changes: it exists as files, or a fixed command line makes it."""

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
    files: Files = ()
    """Data files that lie in the working folder of each run on this case."""
    command: GeneratorCommand | None = None
    """Yet to be run, for an input that is `UNMADE` or an answer that is None."""
    solver: Tool | None = None
    """In place of the problem's, for an answer that is None."""
    args: tuple[str, ...] = ()
    """The command-line arguments of each run on this case."""


@dataclass(frozen=True, slots=True)
class Family:
    """A named, seeded source of cases."""

    name: str
    generator: Tool
    count: int = 1
    args: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GroupRules:
    """How a group of cases is scored, and who may see it."""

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


SUITE_PARTS = ("tiny", "edges", "random", "large")


@dataclass(frozen=True, slots=True)
class StyledCases:
    """The cases that a group gets from the problem's input description."""

    parts: tuple[str, ...] = SUITE_PARTS
    version: int = 1
    """Of the styles."""
    constants: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    """The numbers and strings in the right solution's source."""


@dataclass(frozen=True, slots=True)
class GroupPlan:
    """Where a group's cases come from, before any is generated or answered."""

    rules: GroupRules
    stored: tuple[StoredCase, ...] = ()
    families: tuple[Family, ...] = ()
    where: str = ""
    """The conditions that its cases must meet, as written."""
    validators: tuple[Tool, ...] | None = None
    """In place of the problem's, for a group with `where`."""
    styled: StyledCases | None = None

    @property
    def is_generated(self) -> bool:
        """Whether some of its cases are made, not stored."""
        return bool(self.families or self.styled)

    @property
    def description(self) -> "Description | None":
        """The problem's input description with the group's `where` added. None without a `where`."""
        return self.validators[0].description if self.validators else None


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
    some_points_suffice: bool = False
    """Failing the rest, it is enough to earn some points. The problem's own judge calls such a solution accepted."""


@dataclass(frozen=True, slots=True)
class Solution:
    """One of the problem's own programs, labelled with the result that it must get."""

    name: str
    """Its label's folder and its own name, such as accepted/search.cpp."""
    program: Program
    expectation: Expectation

    @property
    def accepted(self) -> bool:
        return self.expectation.permitted == {Verdict.AC}


@dataclass(frozen=True, slots=True)
class Fault:
    """A known bug: a program that has it, and a hint for those who share it."""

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
    """The problem's text for its solvers."""

    content: Blob
    format: Literal["md", "tex", "pdf", "html", "txt"]


@dataclass(frozen=True, slots=True)
class Credits:
    """Who made a problem, and on what terms others may use it. Its source is `Problem.origin`."""

    authors: tuple[str, ...] = ()
    license: str = ""
    rights_owner: str = ""
    source_url: str = ""


@dataclass(frozen=True, slots=True)
class Timing:
    """How to infer the time limit of a package that states none."""

    multiplier: float
    resolution: float
    bounds: tuple[tuple[str, str], ...]
    """The solutions that must fit, by name, each with an `Expectation.cases` pattern for where they must."""


@dataclass(frozen=True, slots=True)
class ToolTest:
    """A test of the problem's own tools: an input that its validators must reject, or an output for its checker."""

    origin: str
    rules: Rules
    input: Blob
    answer_and_output: tuple[Blob, Blob] | None = None
    checker_args: tuple[str, ...] = ()
    must_accept: bool = False


@dataclass(frozen=True, slots=True)
class Problem:
    """Everything that a problem's folder or package defines: its rules, cases, solutions and statement."""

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
    credits: Credits = Credits()
    tool_tests: tuple[ToolTest, ...] = ()

    @property
    def case_folders(self) -> set[Path]:
        """Where its stored cases were read from, which may be a problem that it extends."""
        return {Path(case.origin).parent for group in self.groups for case in group.stored if case.origin}
