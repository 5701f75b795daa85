"""The pages on paper and on a phone, in a real browser."""

import subprocess
from dataclasses import replace

import pytest

from harness.model.problem import GroupRules
from harness.model.verdict import Verdict
from harness.reports import feedback, html
from tests.harness.reports.helpers import COUNTEREXAMPLE, START_KEYS, diagnosed, graded, result_of

WIDE = '<svg xmlns="http://www.w3.org/2000/svg" {}><text y="20" font-size="14">start</text></svg>'
ACCENT = bytes.fromhex("2b56c6")
INK = bytes.fromhex("19212e")
pytestmark = pytest.mark.verify


@pytest.fixture
def poppler(needs, tmp_path):
    """Prints the page on A4, and runs one of Poppler's programs on the PDF."""
    needs("pdftotext")

    def run(page, program, *flags):
        (tmp_path / "page.pdf").write_bytes(page.pdf())
        to_stdout = ["-"] if program == "pdftotext" else []
        command = [program, *flags, tmp_path / "page.pdf", *to_stdout]
        return subprocess.run(command, capture_output=True, check=True).stdout

    return run


@pytest.mark.parametrize("count", [3, 30])
def test_every_printed_page_has_the_headings_and_the_last_column(visit, poppler, count):
    groups = tuple(GroupRules(f"a-rather-long-group-name-{n}", 1) for n in range(count))
    failing = {rules.name: Verdict.TLE for rules in groups}
    everyone = [graded(f"Student {n}", failing, groups=groups, diagnosis=(START_KEYS,)) for n in range(100)]
    page = visit(html.render(result_of(*everyone, groups=groups)))
    sheets = [each for each in poppler(page, "pdftotext", "-raw").decode().split("\f") if " cpp" in each]
    assert len(sheets) > 1
    assert all("Behaves" in sheet and "Memory" in sheet for sheet in sheets)
    assert sum(sheet.count("ignored") for sheet in sheets) >= 100


def test_the_dark_theme_prints_as_the_light_one_with_its_bars(show, poppler):
    light, dark = (poppler(show(graded("a"), scheme=scheme), "pdftoppm", "-r", "50") for scheme in ("light", "dark"))
    assert light == dark
    assert INK in dark
    assert ACCENT * 40 in dark


def test_an_open_student_is_printed_alone_and_whole(show, poppler):
    page = show(diagnosed("Ann", source="int x;\n" * 200 + "int last;"), graded("Bob"))
    page.activate("#results tbody a")
    page.activate("dialog details:last-of-type summary")
    text = poppler(page, "pdftotext").decode()
    assert ("Ann" in text, "int last;" in text, "Bob" in text) == (True, True, False)


@pytest.mark.parametrize("size", ['width="1200" height="40"', 'viewBox="0 0 1200 40"'])
def test_a_feedback_page_fits_a_phone_and_a_wide_drawing_scrolls(visit, size):
    groups = (GroupRules("a_very_long_name_of_a_group_that_cannot_break", 100),)
    example = replace(COUNTEREXAMPLE, svg=WIDE.format(size))
    work = graded("a", {groups[0].name: Verdict.MLE}, groups=groups, counterexample=example)
    page = visit(feedback.pages(result_of(work, groups=groups))[0].render(), width=390)
    page.activate("td summary")
    wider = "[...document.querySelectorAll('*')].filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1)"
    assert page.evaluate(f"{wider}.filter(e => !e.closest('thead')).map(e => e.className)") == ["drawing"]
    assert page.evaluate("document.images[0].width") == 900


@pytest.mark.parametrize("width", [390, 1366])
def test_the_buttons_never_cover_a_students_text(show, width):
    page = show(diagnosed("Ann", source="int x;\n" * 200), width=width)
    page.activate("#results tbody a")
    page.activate("dialog details:last-of-type summary")
    page.evaluate("document.querySelector('dialog .listing').scrollIntoView()")
    buttons, text = (
        page.evaluate(f"document.querySelector('{part}').getBoundingClientRect().toJSON()")
        for part in ("dialog nav", "#opened")
    )
    assert 0 <= buttons["top"] < buttons["bottom"] <= text["top"] < text["bottom"] <= 768


@pytest.mark.parametrize("width", [390, 1366])
def test_a_wide_drawing_scrolls_inside_its_bugs_card(show, width):
    example = replace(COUNTEREXAMPLE, svg=WIDE.format('width="1200" height="40"'))
    page = show(diagnosed("Ann", counterexample=example), width=width)
    card = "document.querySelector('.bugs article')"
    assert page.evaluate(f"[{card}.scrollWidth - {card}.clientWidth, document.images[0].width]") == [0, 900]
