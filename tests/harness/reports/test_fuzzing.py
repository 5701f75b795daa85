import json

import pytest

from harness.fuzzing.results import FuzzResult
from harness.model.results import Counterexample
from harness.model.verdict import Verdict
from harness.reports.fuzzing import render_json, render_text, summary


def text_of(expected, actual):
    return render_text(FuzzResult(("a.c",), failures={0: Counterexample("1\n", expected, actual, Verdict.WA)}))


@pytest.mark.parametrize(("whole", "covered"), [(True, True), (True, False), (False, True)])
def test_only_a_covered_space_is_claimed_and_only_a_whole_one_is_complete(whole, covered):
    space = {"count": 65536, "noun": "boards", "whole": whole}
    result = FuzzResult(("a.c",), cases_tried=65536 if covered else 1200, space=space, covered=covered)
    assert ("a.c is correct on all 65,536 boards" if covered else "1,200 of 65,536 boards") in summary(result)
    assert ("correct" in summary(result)) == covered
    assert json.loads(render_json(result))["complete"] == (whole and covered)


def test_a_difference_deep_in_a_long_output_is_shown_and_marked():
    lines = [f"{number}\n" for number in range(1, 1001)]
    shown = text_of("".join(lines), "".join(lines).replace("\n700\n", "\nx\n")).splitlines()
    assert [line.split() for line in shown if ">" in line] == [[">", "700", "700", "|", "x"]]
    assert len(shown) < 60


def test_a_difference_far_along_a_wide_line_is_in_view():
    (line,) = (line for line in text_of("1 " * 300 + "right", "1 " * 300 + "wrong").splitlines() if ">" in line)
    assert "1 right | ..." in line and line.endswith("1 wrong")
