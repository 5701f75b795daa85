"""Suites kept between runs: an index in the store, and each made input or answer as a file named by its hash."""

from dataclasses import dataclass

from harness.model.problem import GroupRules, Problem
from harness.model.suite import Case, Group, Suite
from harness.suite.assemble import assemble
from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, recall_blob
from harness.support.builtin import code_fingerprint
from harness.support.progress import Stages
from harness.support.store import Store
from harness.work.executor import Executor

# name, input's hash, answer's hash, checker arguments, family, seed, answered by
_Row = tuple[str, str, str, tuple[str, ...], str | None, int | None, str]


@dataclass(frozen=True)
class _Index:
    groups: list[tuple[GroupRules, list[_Row]]]
    warnings: tuple[str, ...]


def cached_suite(problem: Problem, seed: int, executor: Executor, stages: Stages) -> Suite:
    stored = {
        blob.digest: blob
        for plan in problem.groups
        for case in plan.stored
        for blob in (case.input, case.answer)
        if blob
    }
    with Store() as store:
        shelf = store.shelf(_Index, "suite", code_fingerprint(), problem.rules, problem.groups, seed)
        if index := shelf.load().get("index"):
            try:
                return _from_index(index, seed, stored)
            except LookupError:
                pass  # A file is gone or damaged, so the suite is made again.
        suite = assemble(problem, seed, executor, stages)
        for case in suite.cases:
            for blob in (case.input, case.answer):
                if blob.digest not in stored:
                    stored[blob.digest] = keep_blob(blob)
        index = _Index([(group.rules, [_row(case) for case in group.cases]) for group in suite.groups], suite.warnings)
        shelf.save({"index": index})
    return _from_index(index, seed, stored)


def _row(case: Case) -> _Row:
    return case.name, case.input.digest, case.answer.digest, case.checker_args, case.family, case.seed, case.answered_by


def _from_index(index: _Index, seed: int, at_hand: dict[str, Blob]) -> Suite:
    def blob(digest: str) -> Blob:
        return at_hand.get(digest) or recall_blob(digest)

    groups = tuple(
        Group(rules, tuple(Case(row[0], blob(row[1]), blob(row[2]), *row[3:]) for row in rows))
        for rules, rows in index.groups
    )
    return Suite(groups, seed, index.warnings)
