"""Similarity within a graded class, where wrong outputs are evidence too."""

from collections.abc import Iterable

from harness.analysis.similarity.results import DEFAULT_LEAST, Evidence
from harness.model.results import SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict
from harness.programs.languages import LANGUAGES
from harness.programs.program import Program
from harness.support.store import Store
from harness.version import VERSION

_PAIRS_ON_A_CLASS_PAGE = 20
_CACHE_FORMAT = 1


def comparable(submissions: Iterable[Submission]) -> dict[str, Program]:
    """Returns the programs that have source, by their submissions' ids."""
    return {
        each.id: each.program for each in submissions if each.program and LANGUAGES[each.program.language].extensions
    }


def wrong_outputs(graded: Iterable[SubmissionResult]) -> dict[str, list[tuple[str, str]]]:
    return {
        each.submission.id: [
            (c.name, c.output_digest) for c in each.cases if c.verdict is Verdict.WA and c.output_digest
        ]
        for each in graded
    }


def class_evidence(graded: Iterable[SubmissionResult], store: Store) -> Evidence:
    """Returns the most alike pairs of a class. They are cached, so an unchanged rerun parses nothing."""
    graded = list(graded)
    programs, outputs = comparable(each.submission for each in graded), wrong_outputs(graded)
    if len(programs) < 2:
        return Evidence((), 0)

    def compare() -> Evidence:
        # NumPy and the grammars take a while to import.
        from harness.analysis.similarity.compare import evidence_for, rank_pairs

        ranking = rank_pairs(programs, DEFAULT_LEAST, wrong_outputs=outputs)
        return evidence_for(ranking, programs, _PAIRS_ON_A_CLASS_PAGE)

    table = store.table(Evidence, "similar", VERSION, _CACHE_FORMAT, list(programs.items()), outputs)
    evidence: Evidence = table.recall_or_compute(compare)
    return evidence
