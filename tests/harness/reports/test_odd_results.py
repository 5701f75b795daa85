"""Results at the edges, through every report."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from harness.model.results import Counterexample, Mismatch
from harness.model.verdict import Verdict
from harness.reports import csv_report, feedback, html, json_report, junit, terminal
from tests.harness.reports.helpers import GROUPS, graded, invalid, result_of, uncompiled

SAMPLES = GROUPS[:1]
NO_POINTS = result_of(graded("a", {"samples": Verdict.WA}, groups=SAMPLES), groups=SAMPLES, max_score=0)
ODD = {
    "no submissions": result_of(),
    "all invalid": result_of(invalid("a"), invalid("b")),
    "no points": NO_POINTS,
    "no groups": result_of(uncompiled("a", ""), groups=(), max_score=0),
}


@pytest.mark.parametrize("name", ODD)
def test_every_report_has_every_submission(name, tmp_path):
    result = ODD[name]
    count = len(result.submissions)
    feedback.write(result, tmp_path / "pages")
    assert len(list(tmp_path.glob("pages/*.html"))) == count
    assert len(json.loads(json_report.render(result))["submissions"]) == count
    assert len(csv_report.render(result).splitlines()) == count + 1
    assert len(ElementTree.fromstring(junit.render(result))) == count
    assert html.render(result).count('<article class="panel"') == count
    assert f"{count or 'No'} submission" in terminal.render(result, colour=False, width=80, every_case=True)


def test_nobody_has_full_marks_where_there_are_no_points():
    assert "full marks" not in html.render(NO_POINTS)
    assert "1 with full marks" in html.render(result_of(graded("a")))


def test_an_interactive_failure_has_a_message_and_no_outputs(tmp_path):
    case = {"message": "too many guesses", "mismatch": Mismatch("731\n", "", "")}
    work = replace(
        graded("a", {"samples": Verdict.WA}, case=case), counterexample=Counterexample("5\n", "", "", Verdict.WA)
    )
    result = result_of(work)
    feedback.write(result, tmp_path)
    page = (tmp_path / "a.html").read_text()
    for text in (terminal.render(result, colour=False, width=80), html.render(result), page, junit.render(result)):
        assert "too many guesses" in text
        assert "expected" not in text.lower()


def test_a_judge_error_on_a_secret_case_stays_folded_away_after_a_public_failure():
    work = graded("a", {"samples": Verdict.WA, "large": Verdict.JE}, verdict=Verdict.JE, score=None)
    _, folded_away = html.render(result_of(work)).split('<details><summary>First failing case <span class="tag">secret')
    assert "large/case-2" in folded_away
