"""Remembers the suite on which each submission was last graded, to say when a regrade uses another.

The record is in this machine's cache, so another machine, or a cleared cache, knows of no earlier grading.
"""

from collections.abc import Callable
from dataclasses import dataclass

from harness.model.results import GradeResult
from harness.model.submission import Submission
from harness.reports import wording
from harness.support.store import Store
from harness.support.text import count_of

_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class _Grading:
    """How one submission was graded."""

    seed: int | None
    suite_hash: str
    share: float | None
    """Of full marks, which may have been scaled since."""


def note_grading(result: GradeResult, scope: str, key: Callable[[Submission], str]) -> list[str]:
    """Records a grading, and returns a warning for each other suite on which its submissions were graded last time.

    `scope` identifies the problem, and `key` a submission to it.
    """
    graded = {key(each.submission): each for each in result.submissions if each.submission.program}
    now = {
        name: _Grading(result.seed, result.suite_hash, each.score and each.score / result.max_score)
        for name, each in graded.items()
    }
    with Store() as store:
        table = store.table(_Grading, "last grading", scope)
        before = table.load()
        table.save(now)
    regraded: dict[int | None, list[str]] = {}
    for name in now:
        if name in before and before[name].suite_hash != result.suite_hash:
            regraded.setdefault(before[name].seed, []).append(name)
    warnings = []
    for seed, names in regraded.items():
        changes = []
        for name in names:
            share = before[name].share
            old, new = (
                wording.points(score, "none") for score in (share and share * result.max_score, graded[name].score)
            )
            if old != new:
                changes.append(f"{wording.who(graded[name])} from {old} to {new}")
        listed = "; ".join(changes[:_MOST_LISTED]) + ("; ..." if changes[_MOST_LISTED:] else "")
        warnings.append(
            f"{result.problem}: {count_of(len(names), 'submission')} regraded on a different suite than last time: "
            f"{_cause(seed, result.seed)}. "
            + (f"{count_of(len(changes), 'mark')} changed: {listed}" if changes else "No mark changed")
        )
    return warnings


def note_seed(result: GradeResult, scope: str) -> None:
    """Records the seed on which a class was graded."""
    with Store() as store:
        store.table(_Grading, "last seed", scope).save({"": _Grading(result.seed, result.suite_hash, None)})


def forgotten_seed(result: GradeResult, scope: str) -> list[str]:
    """Returns a warning if a grading that was given no seed follows a class's that had one. The work may be new."""
    with Store() as store:
        last = store.table(_Grading, "last seed", scope).load().get("")
    if not last or last.suite_hash == result.suite_hash or result.seed in (last.seed, None) or last.seed is None:
        return []
    return [
        f"{result.problem}: this is a different suite than last time, when a class was graded here with "
        f"--seed {last.seed}; give that seed, or --seed 0 if this is meant"
    ]


def _cause(old_seed: int | None, new_seed: int | None) -> str:
    if old_seed == new_seed or old_seed is None or new_seed is None:
        return "the cases or their points have changed"
    return f"the seed was {old_seed} and is now {new_seed}"
