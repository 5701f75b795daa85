"""Marks for made-up case results, so that scoring and labels are tested without running anything."""

from harness.grading.scoring import Scorer, submission_verdict
from harness.model.results import CaseResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict


def marked(problem, outcomes, max_score=None):
    """One word for each case in order: a verdict, =N for an accepted score.txt, or *N for a multiplier."""
    words = iter(outcomes.split())
    ran = [
        (group.rules, tuple(_result(f"{group.rules.name}/{case.name}", next(words)) for case in group.stored))
        for group in problem.groups
    ]
    assert next(words, None) is None
    groups, score = Scorer(problem.rules, executor=None).score(
        None, ran, max_score or sum(group.rules.points for group in problem.groups)
    )
    verdict = submission_verdict(groups)
    return SubmissionResult(Submission("a", "a", None), verdict, score, groups)


def _result(name, word):
    if word[0] == "=":
        return CaseResult(name, Verdict.AC, 1, checker_score=float(word[1:]))
    if word[0] == "*":
        return CaseResult(name, Verdict.AC, float(word[1:]))
    verdict, _, message = word.partition(":")
    return CaseResult(name, Verdict(verdict), float(verdict == "AC"), message=message)
