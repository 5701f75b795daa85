from dataclasses import replace

from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.reports import feedback, html, listings
from tests.harness.reports.helpers import (
    COUNTEREXAMPLE,
    START_KEYS,
    diagnosed,
    graded,
    hostile,
    invalid,
    result_of,
    uncompiled,
)

SOURCE = "\n#include <cstdio>\nint main() {\n\treturn 1 < 2; // 注释 &amp;\n}"
CLASS = (
    diagnosed("Student 10", source=SOURCE),
    graded("Student 2", late=True),
    invalid("Student 3"),
    uncompiled("Student 4"),
    diagnosed("Student 5", score=5.0),
)
NAMES = "#results tbody a"
# The least contrast between any visible text and what is behind it, as WCAG defines it.
LEAST_CONTRAST = """(() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
    .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const ground = each => getComputedStyle(each).backgroundColor.startsWith("rgba")
    ? ground(each.parentElement) : getComputedStyle(each).backgroundColor;
  const hasText = each => [...each.childNodes].some(node => node.nodeType === 3 && node.data.trim());
  return Math.min(...[...document.body.querySelectorAll("*")].filter(each => hasText(each) && each.checkVisibility())
    .map(each => light(getComputedStyle(each).color) / light(ground(each))).map(r => Math.max(r, 1 / r)));
})()"""


def numbers(page):
    return [int(name.split()[1]) for name in page.texts(NAMES)]


def test_the_table_sorts_from_the_keyboard_with_missing_values_last(show):
    page = show(*CLASS)
    page.activate("#results th:nth-child(1) button")
    assert numbers(page) == [2, 3, 4, 5, 10]
    page.press("Tab")
    page.press("Tab")
    page.press("Enter")
    assert page.texts("[aria-sort=ascending]") == ["Score"]
    assert numbers(page) == [4, 5, 10, 2, 3]
    page.press("Enter")
    assert numbers(page) == [2, 10, 5, 4, 3]
    page.activate("#results th:nth-child(6) button")
    assert numbers(page)[:3] == [10, 5, 2]


def test_the_table_is_filtered_by_name_verdict_or_bug(show):
    page = show(*CLASS)
    page.focus("#filter")
    page.call("Input.insertText", text="START-keys wa")
    assert numbers(page) == [10, 5]
    assert page.texts("#shown") == ["2 of 5 shown"]


def test_the_filter_knows_a_verdict_from_a_name(show):
    wanted = [
        ("RE", ["Zoë O'Neil"]),
        ("re", ["Zoë O'Neil"]),
        ("AC", ["Andrea Reed"]),
        ("OLE", []),
        ("Ole", ["Ole Søndergård"]),
        ("wrong answer", ["Grace Wang"]),
        ("runtime error", ["Zoë O'Neil"]),
        ("run-time error", ["Zoë O'Neil"]),
        ("time limit", ["Ole Søndergård"]),
        ("zoe oneil", ["Zoë O'Neil"]),
        ("sondergard", ["Ole Søndergård"]),
        ("Wang, Grace", ["Grace Wang"]),
        ("ace", ["Grace Wang"]),
        ("keys", ["Grace Wang"]),
        ("late", ["Andrea Reed"]),
        ("美", ["李美玲"]),
    ]
    page = show(
        graded("Andrea Reed", late=True),
        diagnosed("Grace Wang"),
        graded("Ole Søndergård", {"large": Verdict.TLE}),
        graded("Zoë O'Neil", {"large": Verdict.RE}),
        uncompiled("李美玲"),
    )
    assert [(typed, page.filter(typed)) for typed, _ in wanted] == wanted


def test_the_filter_finds_a_bug_by_its_number(show):
    page = show(*(graded(f"s{n}", {"large": Verdict.WA}, bug=bug) for n, bug in enumerate((1, 12, 1, 12))))
    assert page.filter("bug 1") == ["s0", "s2"]


def test_back_closes_a_student_and_forward_opens_them_again(show):
    page = show(*CLASS)
    page.activate(NAMES)
    page.activate("[data-step='1']")
    page.go(-1)
    assert (page.texts(".panel"), len(page.texts(NAMES))) == ([], 5)
    page.go(1)
    assert page.texts("dialog h2") == ["Student 2"]
    page.close_dialog()
    assert page.evaluate("history.state") is None


def test_next_stays_within_the_bug_that_it_came_from(show):
    page = show(*CLASS)
    page.activate(".bugs .members a")
    for _ in range(2):
        page.activate("[data-step='1']")
        assert page.texts("dialog h2, #place") == ["2 of 2", "Student 5"]


def test_a_link_opened_in_a_new_tab_shows_its_student(visit):
    assert visit(html.render(result_of(diagnosed("Ann"))), suffix="#submission-1").texts("dialog h2") == ["Ann"]


def test_skipped_cases_are_not_counted_as_failed():
    work = graded("a", {"large": Verdict.WA})
    skipped = (CaseResult("large/later", Verdict.SKIPPED),) * 20
    last = replace(work.groups[-1], cases=work.groups[-1].cases + skipped)
    result = result_of(replace(work, groups=(*work.groups[:-1], last)))
    for page in (html.render(result), feedback.pages(result)[0].render()):
        assert "1 of 2 passed, 20 not run" in page


def test_the_mean_has_the_terminals_two_decimals():
    assert "<dd>33.33</dd>" in html.render(result_of(*(graded(f"s{n}", score=s) for n, s in enumerate((0, 0, 100)))))


def test_a_submission_opens_steps_and_closes_from_the_keyboard(show):
    page = show(*CLASS)
    page.activate(NAMES)
    assert page.texts("dialog h2") == ["Student 10"]
    assert page.evaluate("document.querySelector('dialog img').decode().then(() => true)")
    page.activate("dialog details:last-of-type summary")
    assert page.evaluate("document.querySelector('dialog .listing code').textContent") == SOURCE
    assert page.texts("dialog .listing .k") == ["int", "return"]
    page.activate("[data-step='1']")
    assert page.texts("dialog h2") == ["Student 2"]
    page.close_dialog()
    assert page.texts(".panel") == []
    assert page.evaluate("document.activeElement.innerText") == "Student 10"


def test_students_are_gathered_by_bug_and_can_be_hidden(show):
    page = show(*CLASS)
    assert page.texts(".bugs h3") == ["start-keys-ignored\n2 submissions"]
    assert page.texts(".bugs .members a") == ["Student 10", "Student 5"]
    assert page.texts(".undecided a") == ["Student 3"]
    page.activate("#anonymous")
    assert "Student" not in page.evaluate("document.body.innerText")


def test_both_themes_are_readable_and_the_button_swaps_them(show):
    ground, grounds = "getComputedStyle(document.body).backgroundColor", []
    for scheme in ("light", "dark"):
        page = show(*CLASS, graded("Student 6", {"large": Verdict.TLE}), scheme=scheme)
        grounds.append(page.evaluate(ground))
        page.activate(NAMES)
        page.activate("dialog details:last-of-type summary")
        assert page.evaluate(LEAST_CONTRAST) >= 4.5
    page.close_dialog()
    page.activate("#dark")
    assert page.evaluate(ground) == grounds[0] != grounds[1]


def test_hostile_text_and_drawings_do_nothing_even_on_a_phone(show, tmp_path):
    page = show(hostile(), graded("x" * 300), width=390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.activate(NAMES)
    assert page.texts("dialog h2")[0].startswith("<img src=x onerror=")
    assert page.evaluate("[document.title, document.scripts.length]") == ["Keys and doors: class results", 1]
    assert page.evaluate("[...document.images].every(image => image.src.startsWith('data:image/svg+xml'))")
    assert page.complaints() == []
    feedback.write(result_of(hostile()), tmp_path / "feedback")
    page.open(next((tmp_path / "feedback").iterdir()))
    assert page.evaluate("[document.images.length, document.images[0].naturalWidth, document.scripts.length]") == [
        1,
        80,
        0,
    ]


def test_the_policy_stops_a_script_that_got_in(browser, write):
    page = html.render(result_of(*CLASS)).replace("</main>", "</main><script>document.title = 'owned'</script>")
    browser.open(write("class.html", page))
    assert browser.evaluate("document.title") != "owned"
    assert "Content Security Policy" in str(browser.complaints())


def test_a_drawing_is_stored_once_and_the_seed_not_at_all():
    page = html.render(result_of(*(diagnosed(f"s{n}") for n in range(20)), seed=424242))
    assert page.count("data:image/svg+xml") == 1
    assert "424242" not in page


def test_a_secret_counterexample_is_not_projected():
    secret = diagnosed("a", counterexample=replace(COUNTEREXAMPLE, input="MARK", secret=True))
    in_view, panels = html.render(result_of(secret)).split('id="panels"')
    assert START_KEYS.hint in in_view
    assert "MARK" not in in_view
    assert "MARK" in panels


def test_a_shared_bug_is_shown_without_a_known_fault():
    members = [graded(name, {"large": Verdict.WA}, bug=bug) for name, bug in zip("abc", (1, None, 1), strict=True)]
    page = html.render(result_of(*members))
    assert 'Bug 1 <span class="tag">2 submissions' in page
    assert "Bug 2" not in page


def test_when_room_runs_out_the_failed_sources_are_kept(monkeypatch):
    monkeypatch.setattr(listings, "ALL_SOURCE", 10)
    page = html.render(result_of(graded("a", source="passed_source"), diagnosed("b", source="failed_source")))
    assert ("failed_source" in page, "passed_source" in page, "source is left out" in page) == (True, False, True)


def test_huge_texts_are_cut():
    huge = "x" * 2_000_000
    example = replace(COUNTEREXAMPLE, input=huge, actual=huge, explanation=huge, svg=huge)
    work = diagnosed("a", source=huge, compiler_message=huge, counterexample=example, case={"stderr": huge})
    assert len(html.render(result_of(work))) < 150_000


def test_scores_fall_into_tenths_with_full_marks_apart():
    scores = (0, 0.29, 0.3, 2.1, 2.99, 3, 3)
    bars = html.score_distribution(result_of(*(graded("a", score=s) for s in scores), invalid("b"), max_score=3))
    assert [bar.count for bar in bars] == [2, 1, 0, 0, 0, 0, 0, 1, 0, 1, 2]
