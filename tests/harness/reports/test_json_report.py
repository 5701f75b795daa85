import json
from dataclasses import replace

from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.reports import json_report
from tests.harness.reports.helpers import COUNTEREXAMPLE, HOSTILE, diagnosed, graded, hostile, invalid, result_of


def test_the_keys_that_scripts_rely_on():
    text = json_report.render(result_of(diagnosed("a.cpp", late=True, notes=("repaired",))))
    report = json.loads(text)
    assert [report[key] for key in ("format", "problem", "seed", "suite_hash")] == [1, "maze", 7, "ab12" * 16]
    assert report["limits"] == {"time_seconds": 2, "memory_mib": 256, "output_mib": 8}
    [entry] = report["submissions"]
    promised = {"id": "a.cpp", "name": "a.cpp", "language": "cpp", "late": True, "verdict": "WA", "score": 40}
    promised |= {"max_score": 100, "notes": ["repaired"], "diagnosis": ["start-keys-ignored"]}
    assert entry.items() >= promised.items()
    assert type(entry["score"]) is type(entry["max_score"]) is int
    assert entry["groups"][2].items() >= {"name": "large", "verdict": "WA", "score": 0, "max_score": 60}.items()
    example = {"input": COUNTEREXAMPLE.input, "expected": "1\n", "actual": "no way\n"}
    assert entry["counterexample"].items() >= example.items()
    last = {"name": "large/case-2", "verdict": "WA", "cpu_seconds": 0.02, "wall_seconds": 0.04, "peak_mib": 6}
    assert len(entry["cases"]) == 6
    assert entry["cases"][5].items() >= last.items()


def test_what_is_unknown_is_null():
    work = graded("a")
    work = replace(work, groups=(replace(work.groups[0], cases=(CaseResult("x", Verdict.SKIPPED),)),))
    skipped, unread = json.loads(json_report.render(result_of(work, invalid("b"))))["submissions"]
    assert [skipped["cases"][0][key] for key in ("cpu_seconds", "wall_seconds", "peak_mib")] == [None] * 3
    assert [unread[key] for key in ("score", "language", "counterexample")] == [None] * 3


def test_any_text_comes_back_whole_and_is_safe_to_print():
    text = json_report.render(result_of(hostile(), graded("学生")))
    assert json.loads(text.encode())["submissions"][0]["name"] == HOSTILE
    assert text.replace("\n", "").isprintable()
    assert "学生" in text


def test_a_large_class_has_the_same_shape_with_a_line_a_submission():
    small = json.loads(json_report.render(result_of(hostile())))
    text = json_report.render(result_of(*[hostile()] * 600))
    assert json.loads(text) == small | {"submissions": small["submissions"] * 600}
    assert text.count("\n") == 602
