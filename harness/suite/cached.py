"""Suites kept between runs: an index in the store, and each made input or answer as a file named by its hash."""

from dataclasses import dataclass

from harness.model.problem import GroupRules, Problem
from harness.model.suite import Case, Group, Suite
from harness.suite.assemble import assemble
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
    blobs = {
        blob.digest: blob
        for plan in problem.groups
        for case in plan.stored
        for blob in (case.input, case.answer)
        if blob
    }

    def make() -> _Index:
        suite = assemble(problem, seed, executor, stages)
        for case in suite.cases:
            blobs.update(
                {blob.digest: keep_blob(blob) for blob in (case.input, case.answer) if blob.digest not in blobs}
            )
        return _Index([(group.rules, [_row(case) for case in group.cases]) for group in suite.groups], suite.warnings)

    def has_all_files(index: _Index) -> bool:
        digests = {digest for _, rows in index.groups for row in rows for digest in row[1:3]}
        try:
            blobs.update({digest: recall_blob(digest) for digest in digests - blobs.keys()})
        except LookupError:
            return False
        return True

    with Store() as store:
        table = store.table(_Index, "suite", code_fingerprint(), problem.rules, problem.groups, seed)
        index = table.recall_or_compute(make, has_all_files)
    groups = tuple(
        Group(rules, tuple(Case(row[0], blobs[row[1]], blobs[row[2]], *row[3:]) for row in rows))
        for rules, rows in index.groups
    )
    return Suite(groups, seed, index.warnings)


def _row(case: Case) -> _Row:
    return case.name, case.input.digest, case.answer.digest, case.checker_args, case.family, case.seed, case.answered_by
