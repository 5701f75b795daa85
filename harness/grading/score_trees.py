"""Scoring a group by its `ScoreTree`: nested folders, each combined by a rule or by the problem's grader."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from harness.errors import JudgeError
from harness.judging.conventions import grader_input, read_grader_output
from harness.model.problem import Combine, Rules, ScoreTree, Tool
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.work.executor import Executor
from harness.work.machine import Machine

ROUNDING = 1e-5
"""Checkers print about six digits, so a score may pass its maximum by this share."""

_COMBINE: dict[Combine, Callable[[list[float]], float]] = {"sum": sum, "avg": fmean, "min": min, "max": max}
_GRAVEST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.SKIPPED)


class Scored(NamedTuple):
    """The verdict and the score of a case or a tree."""

    verdict: Verdict
    score: float


AskGrader = Callable[[Tool, str], str]


@dataclass(frozen=True, slots=True)
class RunGrader:
    """The unit of work that runs a grader once."""

    rules: Rules
    grader: Tool
    input: str

    def run(self, machine: Machine) -> str:
        return self.grader.call(machine, self.rules, [(self.input,)], str)[0]


def grader_runner(rules: Rules, executor: Executor) -> AskGrader:
    """Returns a function that runs a grader on an input. Most of a class gives it the same one, so it remembers."""

    @lru_cache(maxsize=4096)
    def ask(grader: Tool, input: str) -> str:
        return executor.submit(RunGrader(rules, grader, input)).result()

    return ask


def score_tree(tree: ScoreTree, cases: Sequence[CaseResult], passed: set[str], ask: AskGrader) -> Scored:
    """Returns a tree's result, and adds each subtree that passes to `passed`. A grader's fault is a JudgeError."""
    if not passed.issuperset(tree.requires):
        return Scored(Verdict.SKIPPED, 0)
    parts = []
    for part in _parts(tree, cases, passed, ask):
        parts.append(part)
        if tree.stop_at_failure and part.verdict is not Verdict.AC:
            break
    if tree.grader:
        verdict, score = read_grader_output(tree.grader.name, ask(tree.grader, grader_input(parts)))
    else:
        verdict, score = _verdict_of(tree, parts), _COMBINE[tree.combine]([part.score for part in parts])
    if score > tree.limit + ROUNDING * max(abs(tree.limit), 1):
        raise JudgeError(f"the score of {tree.name or 'the problem'} is {score:g}, but its most is {tree.limit:g}")
    if verdict is not Verdict.AC:
        return Scored(verdict, 0 if tree.must_pass or tree.pass_fail else score)
    passed.add(tree.name)
    return Scored(verdict, tree.full_marks if tree.pass_fail else score)


def owner_of(tree: ScoreTree, case: CaseResult) -> ScoreTree:
    """Returns the innermost tree that a case belongs to."""
    subtree = _subtree_of(tree, case)
    return owner_of(subtree, case) if subtree else tree


def _subtree_of(tree: ScoreTree, case: CaseResult) -> ScoreTree | None:
    return next((each for each in tree.subtrees if case.name.startswith(f"{each.name}/")), None)


def _parts(tree: ScoreTree, cases: Sequence[CaseResult], passed: set[str], ask: AskGrader) -> Iterator[Scored]:
    # Cases that were added to a folder of the suite come last, away from their subtree's others.
    members: dict[str, list[CaseResult]] = {}
    subtrees = {each.name: each for each in tree.subtrees}
    for case in cases:
        subtree = _subtree_of(tree, case)
        members.setdefault(subtree.name if subtree else f"/{case.name}", []).append(case)
    for name, held in members.items():
        yield score_tree(subtrees[name], held, passed, ask) if name in subtrees else _case_score(tree, held[0])


def _case_score(tree: ScoreTree, case: CaseResult) -> Scored:
    if case.verdict is not Verdict.AC:
        return Scored(case.verdict, tree.failed_case_score)
    return Scored(Verdict.AC, tree.case_score * case.fraction if case.checker_score is None else case.checker_score)


def _verdict_of(tree: ScoreTree, parts: list[Scored]) -> Verdict:
    failures = [part.verdict for part in parts if part.verdict is not Verdict.AC]
    if not failures or tree.passes_with == "none" or (tree.passes_with == "any" and len(failures) < len(parts)):
        return Verdict.AC
    return min(failures, key=_GRAVEST_FIRST.index) if tree.worst_first else failures[0]
