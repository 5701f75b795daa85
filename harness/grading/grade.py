"""Grading submissions on a suite, and checking a problem's own solutions against their labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.errors import InputError
from harness.formats.group_labels import cases_of_group
from harness.grading.advice import advice
from harness.grading.schedule import Batch, Grader, Record
from harness.grading.scoring import Scorer, rounded, submission_verdict
from harness.model.includes import as_judged, language_refusal
from harness.model.problem import Expectation, Problem, Rules, Solution
from harness.model.results import GradeResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.progress import Stages, unseen
from harness.support.store import Store
from harness.work.executor import Executor

_SCORE_ROUNDING = 1e-3


def batches_of(suite: Suite) -> list[Batch]:
    """Returns a batch for each group. One stops at a TLE where that costs the whole group."""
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
    """Returns each submission's verdicts and score, out of `max_score` or the groups' points."""
    if max_score is None:
        max_score = rounded(sum(group.rules.points for group in suite.groups))
    authors: dict[Program, list[Submission]] = {}
    results = {}
    for submission in submissions:
        refusal = submission.program and language_refusal(submission.program, problem)
        if submission.program and not refusal:
            authors.setdefault(as_judged(submission.program, problem.rules), []).append(submission)
        else:
            notes = (*submission.notes, refusal or submission.invalid_reason)
            results[submission.id] = SubmissionResult(submission, Verdict.INVALID, None, notes=notes)

    batches, scorer = batches_of(suite), Scorer(problem.rules, executor)
    with Store(recall=use_cache) as store, stages("Grading", len(authors) * len(suite.cases), "cases") as advance:
        grader = Grader(problem.rules, executor, store)
        for record in grader.run([(program, batches) for program in authors], advance, keep_details=keep_details):
            repairs = record.built.notes if record.built else ()
            for submission in authors[record.program]:
                result = _submission_result(
                    submission, record, suite, scorer, max_score, executor.sandbox, problem.rules
                )
                results[submission.id] = replace(result, notes=(*submission.notes, *repairs, *result.notes))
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


def _submission_result(
    submission: Submission,
    record: Record,
    suite: Suite,
    scorer: Scorer,
    max_score: float,
    sandboxed: bool,
    rules: Rules,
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
    groups, score = scorer.score(record.program, ran, max_score)
    verdict = submission_verdict(groups)
    result = SubmissionResult(submission, verdict, score, groups, compiler_message=messages)
    if verdict is Verdict.JE and (culprit := result.first_failure):
        note = f"Not marked: the judge failed on {culprit.name}, through no fault of this program."
        return replace(result, notes=(note,))
    reasons = dict.fromkeys(note for group in groups for note in group.notes)
    advised = advice(record.program, verdict, messages, result.first_failure, sandboxed, rules)
    return replace(result, notes=(*reasons, *advised))


def own_submissions(problem: Problem) -> list[Submission]:
    if not problem.solutions:
        raise InputError(f"{problem.name} has no solutions of its own to judge: name a submission")
    return [Submission(solution.name, solution.name, solution.program) for solution in problem.solutions]


def with_labels_checked(result: GradeResult, solutions: Sequence[Solution]) -> GradeResult:
    expectations = {solution.name: solution.expectation for solution in solutions}
    checked = (_label_checked(each, expectations[each.submission.id]) for each in result.submissions)
    return replace(result, submissions=tuple(checked))


def _label_checked(result: SubmissionResult, expectation: Expectation) -> SubmissionResult:
    notes = [
        f"The group {group.rules.name} is labelled {' or '.join(sorted(part.required))}, but got {group.verdict}."
        for part in expectation.also
        for group in result.groups
        if part.cases == cases_of_group(group.rules.name) and not _verdicts_fit(result, part)
    ]
    fits = meets(result, expectation)
    if not fits and expectation.some_points_suffice and result.score:
        fits = True
        notes.append("The problem's own grader accepts this, but it fails some cases: label it partially_accepted.")
    return replace(result, as_labelled=fits, notes=(*result.notes, *notes))


def meets(result: SubmissionResult, expectation: Expectation) -> bool:
    return all(_verdicts_fit(result, part) and _score_fits(result, part) for part in (expectation, *expectation.also))


def _verdicts_fit(result: SubmissionResult, expectation: Expectation) -> bool:
    counted = [case for group in result.groups if expectation.cases or not group.ignored for case in group.cases]
    cases = [case for case in counted if re.match(expectation.cases, case.name)]
    verdicts = {case.verdict for case in cases} - {Verdict.SKIPPED}
    if not counted or not expectation.cases:
        verdicts.add(result.verdict)  # A grader may reject what passed every case.
    # An earlier TLE, or --group, may have left out the very cases that a rule for some of them is about.
    unknown = bool(expectation.cases) and (not cases or any(case.verdict is Verdict.SKIPPED for case in cases))
    found = bool(verdicts & expectation.required) and any(
        expectation.message in message for message in ("", *(case.message for case in cases))
    )
    overall = expectation.overall is None or result.verdict in expectation.overall
    return verdicts <= expectation.permitted and (found or unknown) and overall


def _score_fits(result: SubmissionResult, expectation: Expectation) -> bool:
    """Whether the score is as labelled, in the problem's own points, whatever the result was scaled to."""
    if expectation.score is None and not expectation.partial:
        return True
    full = sum(group.rules.points for group in result.groups)
    scores = [group.points for group in result.groups if re.match(expectation.cases, group.rules.name)]
    if expectation.score is None:
        return 0 < sum(scores) < full - _SCORE_ROUNDING
    least, most = expectation.score
    return least - _SCORE_ROUNDING <= sum(scores) <= most + _SCORE_ROUNDING
