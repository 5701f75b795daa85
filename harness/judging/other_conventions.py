"""The conventions of other judges' checkers and interactors: their command lines, and how they give a result."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from harness.errors import JudgeError
from harness.judging.compare import parse_number
from harness.model.verdict import Judgement, Verdict
from harness.running.facts import Run
from harness.support.text import excerpt

INPUT, OUTPUT, ANSWER = "case.in", "case.out", "case.ans"
FEEDBACK = "feedback/"

_PARTIAL = re.compile(rb"^partial (\d{1,18})/(0*[1-9]\d{0,17})$\n?", re.M)
_POINTS = re.compile(rb"^points (\S+)", re.M)
_PERCENT = re.compile(rb"partially correct \(([\d.]+)\)")


@dataclass(frozen=True, slots=True)
class OtherConvention:
    """How a program is called and read. Its own `args`, if it has any, are its command line in place of `command`."""

    read: Callable[[Run], Judgement]
    command: tuple[str, ...] = (INPUT, OUTPUT, ANSWER)
    names: Mapping[str, str] = field(default_factory=dict)
    """What it expects the three files to be called, where it opens them by fixed names."""

    def placed(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {self.names.get(name, name): content for name, content in files.items()}


def _dmoj(run: Run) -> Judgement:
    """Exit 0 accepts, 1 and 2 reject, and 7 accepts with `partial A/B` or with `points N` of the case's own points."""
    message = excerpt(_PARTIAL.sub(b"", run.stdout + run.stderr).strip())
    partial, points = _PARTIAL.search(run.stderr), _POINTS.search(run.stderr)
    if run.exit_code in (1, 7) and partial:
        return Judgement(Verdict.AC if run.exit_code == 7 else Verdict.WA, _ratio(partial[1], partial[2]), message)
    if run.exit_code == 7 and points and (score := parse_number(points[1])) is not None and score >= 0:
        return Judgement(Verdict.AC, 1.0, message, score=score)
    if run.exit_code not in (0, 1, 2):
        raise JudgeError(f"exited with status {run.exit_code}, not 0, 1, 2, or 7 with a score")
    return _earning(float(run.exit_code == 0), message)


def _peg(run: Run) -> Judgement:
    """Exit 0 accepts and 1 rejects, unless two lines of stdout give a score and its maximum."""
    if run.exit_code not in (0, 1):
        raise JudgeError(f"exited with status {run.exit_code}, not 0 (accepted) or 1 (wrong answer)")
    lines = [line.strip() for line in run.stdout.splitlines()]
    for score, most in pairwise(lines):
        if parse_number(score) and parse_number(most):
            return Judgement(Verdict.AC, _ratio(score, most))
    return _earning(float(run.exit_code == 0), excerpt(run.stdout.strip()))


def _stderr(run: Run) -> Judgement:
    """The first words on stderr decide: testlib's, or `partial A/B`. Only without any does the exit status."""
    said = run.stderr.strip()
    if not said and run.exit_code in (0, 1, 2):
        return _earning(float(run.exit_code == 0), "")
    if said.startswith(b"FAIL") or not said:
        raise JudgeError(f"failed, with status {run.exit_code}")
    if partial := _PARTIAL.match(said):
        return _earning(_ratio(partial[1], partial[2]), "")
    if found := _POINTS.match(said) or _PERCENT.match(said):
        return _earning(_ratio(found[1], b"100" if (parse_number(found[1]) or 0) > 1 else b"1"), excerpt(said))
    return _earning(float(said.split(maxsplit=1)[:1] == [b"ok"]), excerpt(said))


def _hustoj(run: Run) -> Judgement:
    """Exit 0 accepts, and any other rejects."""
    return _earning(float(run.exit_code == 0), excerpt((run.stdout or run.stderr).strip()))


def _syzoj(run: Run) -> Judgement:
    """It prints a percentage."""
    return _percentage(run, run.stdout, run.stderr)


def _lemon(run: Run) -> Judgement:
    """It is told that the case is worth 100, and writes its score and a message to files."""
    return _percentage(run, run.outputs.get(FEEDBACK + "score", b""), run.outputs.get(FEEDBACK + "message", b""))


def _percentage(run: Run, score: bytes, message: bytes) -> Judgement:
    if run.exit_code:
        raise JudgeError(f"exited with status {run.exit_code}")
    return _earning(_ratio(score.strip() or b"0", b"100"), excerpt(message.strip()))


def _earning(fraction: float, message: str) -> Judgement:
    return Judgement(Verdict.AC if fraction == 1 else Verdict.WA, fraction, message)


def _ratio(score: bytes, most: bytes) -> float:
    part, whole = parse_number(score), parse_number(most)
    if part is None or not whole or not 0 <= part <= whole:
        raise JudgeError(f"gave {excerpt(score, 40)!r} as its score, not a number from 0 to {excerpt(most, 40)}")
    return part / whole


OTHER_CONVENTIONS = {
    "dmoj": OtherConvention(_dmoj),
    "peg": OtherConvention(_peg, (ANSWER, OUTPUT, INPUT)),
    "stderr": OtherConvention(_stderr),
    "hustoj": OtherConvention(_hustoj, (INPUT, ANSWER, OUTPUT)),
    "syzoj": OtherConvention(_syzoj, (), {INPUT: "input", OUTPUT: "user_out", ANSWER: "answer"}),
    "lemon": OtherConvention(_lemon, (INPUT, OUTPUT, ANSWER, "100", FEEDBACK + "score", FEEDBACK + "message")),
}
