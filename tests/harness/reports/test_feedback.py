from dataclasses import replace

import pytest

from harness.errors import InputError
from harness.model.results import Counterexample, Mismatch
from harness.model.verdict import Verdict
from harness.reports import feedback
from tests.harness.reports.helpers import START_KEYS, diagnosed, graded, hostile, invalid, result_of, uncompiled

MARKED = {
    "message": "MARK-message",
    "stderr": "MARK-stderr",
    "mismatch": Mismatch("MARK-input", "MARK-expected", "MARK-actual", 987654),
}


@pytest.fixture
def pages(tmp_path):
    def write(*submissions, **fields):
        feedback.write(result_of(*submissions, **fields), tmp_path / "out")
        return {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "out").iterdir()}

    return write


def test_each_student_gets_their_own_results_only(pages):
    written = pages(diagnosed("Student One", id="31", lms="moodle", late=True), uncompiled("two.cpp"), invalid("x.pdf"))
    assert set(written) == {"Student_One_31.html", "two.cpp.html", "x.pdf.html"}
    own = {
        "Student_One_31.html": ("Student One", START_KEYS.hint, "1 1 2 1 1", "data:image/svg+xml", ">late<"),
        "two.cpp.html": ("two.cpp", "memset"),
        "x.pdf.html": ("is a PDF", "No score"),
    }
    for owner, parts in own.items():
        for part in parts:
            assert [name for name, page in written.items() if part in page] == [owner]


def test_a_note_about_other_students_is_for_the_teacher(pages):
    result = uncompiled("two.cpp")
    submission = replace(result.submission, teacher_notes=("has a namesake",))
    [page] = pages(replace(result, submission=submission, notes=("has a namesake", "was GBK"))).values()
    assert ("was GBK" in page, "namesake" in page) == (True, False)


def test_a_public_case_is_shown_whole(pages):
    [page] = pages(graded("a", {"samples": Verdict.WA}, case=MARKED)).values()
    assert page.count("MARK-") == 5


def test_nothing_of_a_secret_case_is_shown_but_its_verdict(pages):
    secret = Counterexample("MARK-1", "MARK-2", "MARK-3", Verdict.WA, "MARK-4", "<svg/>", secret=True)
    [page] = pages(graded("a", {"large": Verdict.RE}, case=MARKED, counterexample=secret), seed=424242).values()
    assert "<code>large/case-2</code> run-time error" in page
    assert not any(part in page for part in ("MARK-", "987654", "424242", "<img"))


def test_users_text_stays_text(pages):
    [page] = pages(hostile()).values()
    assert "&lt;img src=x" in page
    assert not any(part in page for part in ("<img src=x", "<script", "\x1b", "\u202e"))


def test_file_names_are_safe_and_differ_even_where_case_does_not_count(pages, tmp_path):
    names = ["../up", "/root", "a/b", "a_b", "A_B", "..", "", "NUL", "-rf", "学" * 200, "学" * 201, "x\udcff\n"]
    written = pages(*map(graded, names))
    assert len({name.casefold() for name in written}) == len(names)
    assert all(name.isprintable() and name[0] not in ".-" and len(name.encode()) < 255 for name in written)
    assert "NUL.html" not in written
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_regrading_one_student_replaces_that_page_alone(pages):
    before = pages(graded("a/b"), graded("a_b"))
    after = pages(replace(graded("a_b"), notes=("regraded",)))
    assert set(after) == set(before)
    assert after["a_b.html"] == before["a_b.html"]
    assert sum("regraded" in page for page in after.values()) == 1


def test_other_files_are_never_overwritten(pages, write):
    write("out/a.html", "the teacher's own")
    written = pages(graded("a"))
    assert written.pop("a.html") == "the teacher's own"
    [ours] = written
    write(f"out/{ours}", "also the teacher's")
    with pytest.raises(InputError, match="other files are in the way"):
        pages(graded("a"))
