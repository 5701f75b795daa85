"""What grading found. Reports render these values and compute nothing."""

from dataclasses import dataclass, field

from harness.model.problem import GroupRules
from harness.model.submission import Submission
from harness.model.verdict import Verdict
from harness.programs.program import Files
from harness.running.facts import Limits

_NOT_FAILED = (Verdict.AC, Verdict.SKIPPED)


@dataclass(frozen=True, slots=True)
class Mismatch:
    """Where a run first went wrong, as excerpts. As secret as its case."""

    input: str
    expected: str
    actual: str
    position: int | None = None
    """Which of the file's several cases, from 1. The excerpts are then of that case alone."""
    surplus: bool = False
    """The whole answer is there, in order, among other output."""
    near_miss: str = ""
    """A note that names a looser comparison under which the output would pass. It quotes nothing."""


@dataclass(frozen=True, slots=True)
class CaseResult:
    """The verdict of one program on one case, with what it used and what it got wrong."""

    name: str
    verdict: Verdict
    fraction: float = 0.0
    cpu_seconds: float | None = None
    wall_seconds: float | None = None
    peak_mib: float | None = None
    message: str = ""
    """As secret as its case: it may quote output."""
    stderr: str = ""
    """An excerpt, kept for failures only. As secret as its case."""
    mismatch: Mismatch | None = None
    output_digest: str = ""
    """Of a failed run's output tokens, for telling whether two programs fail alike."""
    checker_score: float | None = None
    """An absolute score that the checker gave, from which scoring works out `fraction`."""
    signal: int | None = None
    """The signal that ended a failed run."""


@dataclass(frozen=True, slots=True)
class GroupResult:
    """A submission's verdict and score on one group."""

    rules: GroupRules
    verdict: Verdict
    score: float | None
    max_score: float
    cases: tuple[CaseResult, ...]
    points: float = 0
    """The score in the problem's own points, unrounded."""
    ignored: bool = False
    """Its failing cases have no bearing on the submission's verdict."""
    notes: tuple[str, ...] = ()
    """Why it failed, where no case did."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """The known fault that a submission behaves like."""

    name: str
    hint: str


@dataclass(frozen=True, slots=True)
class SanitizerReport:
    """The first error that ASan or UBSan printed."""

    error: str
    place: str
    """FILE:LINE of the innermost frame in the program's own files, or empty if the report has none."""
    source_line: str

    def __str__(self) -> str:
        return f"{self.place}: {self.error}" if self.place else self.error


@dataclass(frozen=True, slots=True)
class Condition:
    """A condition on the input, under which a program failed at least 9 fresh inputs in 10."""

    where: str | None
    """As a group's `where` would state it. None if it cannot."""
    words: str
    nearly_all: bool = False
    """Nearly every input meets it."""
    failed: int = 0
    tried: int = 0
    secret: bool = False
    """Only secret cases were seen to meet it, so it may give one away."""

    @property
    def sentence(self) -> str:
        if self.nearly_all:
            return "It fails on nearly every input" + (f": whenever {self.words}." if self.words else ".")
        return f"It fails when {self.words}."


@dataclass(frozen=True, slots=True)
class Counterexample:
    """A legal input on which an ordinary run of a program failed."""

    input: str
    expected: str
    actual: str
    verdict: Verdict
    explanation: str = ""
    """The problem's text drawing, with the right route or moves."""
    svg: str = ""
    """The problem's drawing. A user's own tool may have made it, so it is untrusted."""
    secret: bool = False
    """It holds a secret case or a case from a secret file, or is most of a long one."""
    message: str = ""
    stderr: str = ""
    sanitizer: SanitizerReport | None = None
    checker_args: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)
    """What the run took."""
    origin: str = ""
    """Where the input came from before it was shrunk, in words."""
    repeats: bool = True
    """False when the program also passed this input."""
    answered: bool = True
    """False when there is no right answer to go with it: nothing ran, or the program that gives answers failed."""
    notes: tuple[str, ...] = ()
    tool_error: str = field(default="", compare=False)
    """How a tool of the problem failed once this failure was in hand, which may have left the input larger."""
    signal: int | None = None
    fails_when: Condition | None = None
    """Set by `fuzz`. A graded submission holds its own."""
    files: Files = ()
    """The data files of the stored case that it came from."""
    args: tuple[str, ...] = ()
    """That case's command-line arguments."""


@dataclass(frozen=True, slots=True)
class SubmissionResult:
    """One submission's verdict and score, with whatever explains them."""

    submission: Submission
    verdict: Verdict
    score: float | None
    """None for JE and INVALID: a person decides."""
    groups: tuple[GroupResult, ...] = ()
    """Empty when nothing ran."""
    notes: tuple[str, ...] = ()
    """The submission's own, the reason for JE or INVALID, and advice. Never quotes a case or an output."""
    compiler_message: str = ""
    diagnosis: tuple[Diagnosis, ...] = ()
    counterexample: Counterexample | None = None
    as_labelled: bool | None = None
    """For a problem's own solution: whether it got the verdict that its folder names."""
    fails_when: Condition | None = None
    bug: int | None = None
    """Equal for the submissions that share a bug, from 1 for the commonest."""
    challenge: Counterexample | None = None
    """An input that it fails, though it passed the tests. For the teacher only, who may make it a secret case."""

    @property
    def cases(self) -> list[CaseResult]:
        return [case for group in self.groups for case in group.cases]

    @property
    def first_failure(self) -> CaseResult | None:
        """The case that gave the verdict, so a judge error comes before any other."""
        cases = (
            case
            for group in self.groups
            if group.verdict is not Verdict.AC and not group.ignored
            for case in group.cases
        )
        failures = (case for case in cases if case.verdict not in _NOT_FAILED)
        return min(failures, key=lambda case: case.verdict is not Verdict.JE, default=None)


@dataclass(frozen=True, slots=True)
class GradeResult:
    """The results of grading some submissions on one problem."""

    problem: str
    title: str
    seed: int | None
    suite_hash: str
    limits: Limits
    max_score: float
    groups: tuple[GroupRules, ...]
    submissions: tuple[SubmissionResult, ...]
    sandboxed: bool = True
    warnings: tuple[str, ...] = ()
    """For the teacher only. They change no mark."""
    challenge_folder: str = ""
    """Where a challenge that ran saves its cases."""
    adoption: str = ""
    """How to add those cases to the problem."""
