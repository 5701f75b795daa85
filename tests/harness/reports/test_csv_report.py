import codecs
import csv
import io

import pytest

from harness.reports import csv_report
from tests.harness.reports.helpers import diagnosed, graded, hostile, invalid, result_of


def rows_of(*submissions, delimiter=","):
    content = csv_report.render(result_of(*submissions))
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_a_row_for_each_submission():
    header, first, second = rows_of(diagnosed("学生, 一", id="4821", late=True), invalid("b.pdf"))
    assert dict(zip(header, first, strict=True)) == {
        "id": "4821",
        "name": "学生, 一",
        "language": "cpp",
        "late": "yes",
        "verdict": "WA",
        "score": "40",
        "max_score": "100",
        "group samples": "0",
        "group small": "40",
        "group large": "0",
        "first_failure": "large/case-2",
        "diagnosis": "start-keys-ignored",
        "notes": "",
    }
    assert second[4:] == ["INVALID", "", "100", "", "", "", "", "", "essay.pdf is a PDF, not a program"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@A1", " =1", "\t=1", "a\r=1", "＝1", "a;=1+1;", 'a;"=1'])
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(name, delimiter):
    rows = rows_of(graded(name, notes=(name,)), delimiter=delimiter)
    assert len(rows) == 2
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@＝")) for cell in rows[1])


def test_control_characters_are_spelt_out():
    assert all(cell.isprintable() for cell in rows_of(hostile())[1])
