"""Grading submissions on a suite."""

from collections.abc import Sequence
from dataclasses import replace

from harness.grading.advice import advice
from harness.grading.record import Batch, Record
from harness.grading.schedule import Grader
from harness.grading.scoring import overall_verdict, rounded, score_groups
from harness.model.includes import with_includes
from harness.model.problem import Problem
from harness.model.results import GradeResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.progress import Stages, unseen
from harness.support.store import Store
from harness.work.executor import Executor


def batches_of(suite: Suite) -> list[Batch]:
    """One for each group. Where one TLE costs the whole group, the rest of it is not worth waiting for."""
    return [
        Batch(group.cases, frozenset({Verdict.TLE} if group.rules.aggregate == "all" else ())) for group in suite.groups
    ]


def grade(
    problem: Problem,
    suite: Suite,
    submissions: Sequence[Submission],
    executor: Executor,
    *,
    max_score: float | None = None,
    use_cache: bool = True,
    keep_details: bool = False,
    stages: Stages = unseen,
) -> GradeResult:
    """Full marks are the groups' points unless `max_score` is given. Equal programs are run once."""
    if max_score is None:
        max_score = rounded(sum(group.rules.points for group in suite.groups))
    authors: dict[Program, list[Submission]] = {}
    results = {}
    for submission in submissions:
        if submission.program:
            authors.setdefault(with_includes(submission.program, problem.rules.includes), []).append(submission)
        else:
            notes = (*submission.notes, submission.invalid_reason)
            results[submission.id] = SubmissionResult(submission, Verdict.INVALID, None, notes=notes)

    batches = batches_of(suite)
    with Store(recall=use_cache) as store, stages("Grading", len(authors) * len(suite.cases), "cases") as advance:
        grader = Grader(problem.rules, executor, store)
        for record in grader.run([(program, batches) for program in authors], advance, keep_details=keep_details):
            for submission in authors[record.program]:
                result = _marked(submission, record, suite, max_score, executor.sandbox)
                results[submission.id] = replace(result, notes=(*submission.notes, *result.notes))
    return GradeResult(
        problem=problem.name,
        title=problem.title,
        seed=suite.seed,
        suite_hash=suite.digest,
        limits=problem.rules.limits,
        max_score=max_score,
        groups=tuple(group.rules for group in suite.groups),
        submissions=tuple(results[submission.id] for submission in submissions),
        sandboxed=executor.sandbox,
    )


def _marked(
    submission: Submission, record: Record, suite: Suite, max_score: float, sandboxed: bool
) -> SubmissionResult:
    assert record.built
    failure, messages = record.built.failure, record.built.messages
    if failure is Verdict.JE:
        return SubmissionResult(submission, Verdict.JE, None, notes=(messages,))
    if failure:
        notes = advice(record.program, failure, messages, None)
        return SubmissionResult(submission, failure, 0, notes=notes, compiler_message=messages)

    ran = [
        (group.rules, record.results(batch, public=group.rules.public))
        for group, batch in zip(suite.groups, record.batches, strict=True)
    ]
    groups, score = score_groups(ran, max_score)
    verdict = overall_verdict(case for group in groups for case in group.cases)
    result = SubmissionResult(submission, verdict, score, groups, compiler_message=messages)
    if verdict is Verdict.JE and (culprit := result.first_failure):
        note = f"Not marked: the judge failed on {culprit.name}, through no fault of this program."
        return replace(result, notes=(note,))
    return replace(result, notes=advice(record.program, verdict, messages, result.first_failure, sandboxed))
