"""Scoring a group by its `ScoreTree`: nested folders, each combined by a rule or by the problem's grader."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from harness.errors import JudgeError
from harness.judging.calling import ProgramTool
from harness.judging.conventions import grader_input, read_grader_output
from harness.model.problem import Combine, Rules, ScoreTree, SourceCheck, Tool
from harness.model.results import CaseResult
from harness.model.verdict import Judgement, Verdict
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.work.machine import Machine

ROUNDING = 1e-5
"""Checkers print about six digits, so a score may pass its maximum by this share."""

_COMBINE: dict[Combine, Callable[[list[float]], float]] = {"sum": sum, "avg": fmean, "min": min, "max": max}
_GRAVEST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.SKIPPED)


class Scored(NamedTuple):
    """The verdict and the score of a case or a tree."""

    verdict: Verdict
    score: float


@dataclass(frozen=True, slots=True)
class RunGrader:
    """The unit of work that runs a grader on the results of a tree's parts."""

    grader: Tool
    limits: Limits
    parts: tuple[Scored, ...]

    def run(self, machine: Machine) -> Scored:
        rules = Rules("", self.limits, tool_limits=self.limits)
        (output,) = self.grader.call(machine, rules, [(grader_input(self.parts),)], str)
        return Scored(*read_grader_output(self.grader.name, output))


@dataclass(frozen=True, slots=True)
class CheckSource:
    """The unit of work that has a tool judge a program's source."""

    tool: Tool
    limits: Limits
    program: Program

    def run(self, machine: Machine) -> Judgement:
        assert isinstance(self.tool, ProgramTool)
        return self.tool.check_source(machine, self.limits, self.program)


@dataclass
class TreeScorer:
    """Scores one program's trees. A fault of the problem's tools is a JudgeError."""

    run: Callable[[Any], Any]
    """Returns the result of a unit of work."""
    limits: Limits
    program: Program
    passed: set[str]
    """The groups and subtrees that have passed so far. It adds to them."""
    notes: list[str] = field(default_factory=list)

    def score(self, tree: ScoreTree, cases: Sequence[CaseResult]) -> Scored:
        if not self.passed.issuperset(tree.requires):
            return Scored(Verdict.SKIPPED, 0)
        parts = []
        for part in self._parts(tree, cases):
            parts.append(part)
            if tree.stop_at_failure and part.verdict is not Verdict.AC:
                break
        name = tree.name or "the problem"
        if tree.grader:
            verdict, score = self.run(RunGrader(tree.grader, self.limits, tuple(parts)))
            if verdict is not Verdict.AC and all(part.verdict is Verdict.AC for part in parts):
                self.notes.append(f"Every part of {name} passed, but its grader gives {verdict}.")
        else:
            verdict, score = _verdict_of(tree, parts), _COMBINE[tree.combine]([part.score for part in parts])
        if _exceeds(score, tree.limit):
            raise JudgeError(f"the score of {name} is {score:g}, but its most is {tree.limit:g}")
        if verdict is not Verdict.AC:
            return Scored(verdict, 0 if tree.must_pass or tree.pass_fail else score)
        self.passed.add(tree.name)
        return Scored(verdict, tree.full_marks if tree.pass_fail else score)

    def _parts(self, tree: ScoreTree, cases: Sequence[CaseResult]) -> Iterator[Scored]:
        yield from map(self._source_score, tree.source_checks)
        # Cases that were added to a folder of the suite come last, away from their subtree's others.
        members: dict[str, list[CaseResult]] = {}
        subtrees = {each.name: each for each in tree.subtrees}
        for case in cases:
            subtree = _subtree_of(tree, case)
            members.setdefault(subtree.name if subtree else f"/{case.name}", []).append(case)
        for name, held in members.items():
            yield self.score(subtrees[name], held) if name in subtrees else _case_score(tree, held[0])

    def _source_score(self, check: SourceCheck) -> Scored:
        judgement: Judgement = self.run(CheckSource(check.tool, self.limits, self.program))
        if judgement.verdict is not Verdict.AC:
            self.notes.append(f"The problem's check of the source rejects it: {judgement.message}".removesuffix(": "))
            return Scored(judgement.verdict, 0)
        score = check.points * judgement.fraction if judgement.score is None else judgement.score
        if _exceeds(score, check.points):
            raise JudgeError(
                f"{check.tool.name} gave the source a score of {score:g}, but its most is {check.points:g}"
            )
        return Scored(Verdict.AC, score)


def _exceeds(score: float, most: float) -> bool:
    return score > most + ROUNDING * max(abs(most), 1)


def owner_of(tree: ScoreTree, case: CaseResult) -> ScoreTree:
    """Returns the innermost tree that a case belongs to."""
    subtree = _subtree_of(tree, case)
    return owner_of(subtree, case) if subtree else tree


def _subtree_of(tree: ScoreTree, case: CaseResult) -> ScoreTree | None:
    return next((each for each in tree.subtrees if case.name.startswith(f"{each.name}/")), None)


def _case_score(tree: ScoreTree, case: CaseResult) -> Scored:
    if case.verdict is not Verdict.AC:
        return Scored(case.verdict, tree.failed_case_score)
    return Scored(Verdict.AC, tree.case_score * case.fraction if case.checker_score is None else case.checker_score)


def _verdict_of(tree: ScoreTree, parts: list[Scored]) -> Verdict:
    failures = [part.verdict for part in parts if part.verdict is not Verdict.AC]
    if not failures or tree.passes_with == "none" or (tree.passes_with == "any" and len(failures) < len(parts)):
        return Verdict.AC
    return min(failures, key=_GRAVEST_FIRST.index) if tree.worst_first else failures[0]
