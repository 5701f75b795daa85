from harness.grading.schedule import Batch, Record
from harness.model.results import CaseResult
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.support.blob import Blob


def test_a_judge_error_behind_a_time_limit_still_shows():
    cases = tuple(Case(name, Blob.of(name.encode()), Blob.of(b"")) for name in "abcd")
    batch = Batch(cases, frozenset({Verdict.TLE}))
    record = Record(None, [batch], keep_details=False)
    for case, verdict in zip(cases, (Verdict.TLE, Verdict.WA, Verdict.JE), strict=False):
        record.known[case.key] = CaseResult(case.name, verdict)
    assert [result.verdict for result in record.results(batch)] == ["TLE", "SKIPPED", "JE", "SKIPPED"]
