from dataclasses import replace
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from harness.model.results import Mismatch
from harness.model.verdict import Verdict
from harness.reports import junit
from tests.harness.reports.helpers import diagnosed, graded, hostile, invalid, result_of, uncompiled


def parsed(*submissions):
    return ElementTree.fromstring(junit.render(result_of(*submissions)).encode())


def counts(element):
    return [int(element.get(name)) for name in ("tests", "failures", "errors", "skipped")]


def test_a_suite_for_each_submission_and_a_test_for_each_case():
    mixed = graded("b", {"samples": Verdict.TLE, "small": Verdict.SKIPPED, "large": Verdict.JE})
    root = parsed(diagnosed("a"), mixed, uncompiled("c"), invalid("d"))
    assert [counts(suite) for suite in root] == [[6, 1, 0, 0], [6, 1, 1, 1], [1, 1, 0, 0], [1, 0, 1, 0]]
    assert counts(root) == [14, 3, 2, 1]
    failure = root[0].find("testcase[@name='large/case-2']/failure")
    assert failure.get("type") == "WA"
    assert failure.text.endswith("case 3 of the file\nexpected:\n14\nactual:\n12")
    assert "behaves like: start-keys-ignored" in root[0].findtext("system-out")
    assert "memset" in root[2].findtext("testcase/failure")
    assert "is a PDF" in root[3].findtext("testcase/error")


def test_a_problems_own_solution_passes_when_it_fails_as_labelled():
    broken = replace(uncompiled("compile_error/c"), as_labelled=True)
    root = parsed(diagnosed("wrong_answer/a", as_labelled=True), graded("wrong_answer/b", as_labelled=False), broken)
    assert [suite.get("failures") for suite in root] == ["0", "1", "0"]


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\x0c\r\ufffe\uffff\ud800<&")))
def test_any_text_gives_valid_xml(text):
    case = {"message": text, "stderr": text, "mismatch": Mismatch(text, text, text)}
    assert counts(parsed(graded(text, {"small": Verdict.WA}, case=case, notes=(text,)), hostile()))[:2] == [12, 2]
