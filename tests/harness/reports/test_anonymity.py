"""The class page's Hide names button, in a real browser."""

import re
from dataclasses import replace

import pytest

from harness.model.marks import AssignmentResult, Lateness, ProblemMark, StudentMark
from harness.model.results import Condition, Mismatch
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.reports import anonymity, html
from harness.support.blob import Blob
from tests.harness.reports.helpers import COUNTEREXAMPLE, START_KEYS, graded, invalid, result_of, submission

# The download's name, the gradebook's, the id, a nickname, and a number that only the student's own files have.
PEOPLE = [
    ("abaraquinn", "Quinn Abara", "880011", "Quinny", "20260001"),
    ("brontezoe", "Zoë Brontë", "880012", "Zozo", "20260002"),
    ("limeiling", "李美玲", "880013", "Mimi", "20260003"),
    ("okaforngozi", "Ngozi Okafor", "880014", "Gozi", "20260004"),
    ("ueberjuergen", "Jürgen Über", "880015", "Jogi", "20260005"),
    ("xuyifan", "Yifan Xu", "880016", "Fanfan", "20260006"),
]
TELLING = re.compile("|".join(word for person in PEOPLE for text in person for word in text.split()), re.IGNORECASE)
COPIED = """int solve(int n, int *a) {
    int best = 0;
    for (int i = 0; i < n; i++) { while (a[i] % 2 == 0) { a[i] /= 2; best += i * 3; }
    if (a[i] > best) best = a[i] - 1; }
    do { n--; best ^= a[n] << 2; } while (n > 0 && best != 7);
    switch (best & 3) { case 0: return best + a[0]; case 1: return -best; default: break; }
    return best ? best * best : a[1] + a[2];
}
"""
# All that can be read on the screen, in a tooltip, in the window's bars or by a screen reader.
READABLE = """[
  document.title, decodeURI(location.href), document.body.innerText,
  ...[...document.body.querySelectorAll("*")].filter(each => each.checkVisibility()).flatMap(each => [
    each.value, ...["title", "alt", "aria-label", "href", "placeholder"].map(name => each.getAttribute(name)),
    ...["::before", "::after"].map(part => getComputedStyle(each, part).content),
  ]),
].join(" ")"""


def signed(person, place):
    """A failing submission that tells who wrote it wherever it can."""
    name, full_name, id, _, _ = person
    all_of = " ".join(person)
    source = f'// {all_of}\nconst char *me = "{all_of}";\n' + (COPIED if place < 2 else f"int x{place};")
    path = f"{name}_{id}.cpp"
    printed = f"By {all_of}\n{id}\n12\n"
    example = replace(COUNTEREXAMPLE, actual=printed, message=all_of, stderr=all_of, notes=(all_of,))
    result = graded(
        name,
        {"samples": Verdict.WA, "large": Verdict.RE},
        id=id,
        case={"message": f"got {all_of}", "stderr": all_of, "mismatch": Mismatch("1\n", "14\n", printed)},
        notes=(f"{path} was GBK",),
        compiler_message=f"{path}:1: warning: {all_of}",
        diagnosis=(START_KEYS,) * (place < 2),
        bug=1 + (place >= 2),
        fails_when=Condition("n == 1", "n is 1"),
        counterexample=example,
        challenge=example,
    )
    program = Program("cpp", ((path, Blob.of(source.encode())),), path)
    who = replace(result.submission, program=program, full_name=full_name, notes=(f"not marked: {all_of}.pdf",))
    return replace(result, submission=who)


def problem_page():
    *programs, last = PEOPLE
    essay = replace(invalid(last[0], id=last[2]), notes=(f"{last[1]}.pdf is no program",))
    return html.render(result_of(*map(signed, programs, range(9)), essay))


def assignment_page():
    grading = result_of(*map(signed, PEOPLE, range(9)))
    students = []
    for each in grading.submissions:
        who = each.submission
        mark = ProblemMark("maze", 100, 40, each, (who.program.entry,), True, f"Nearly, {who.full_name}.")
        students.append(StudentMark(who, (mark,), 40, Lateness(), 0, 40, comment=f"See me, {who.full_name}."))
    students[-1] = replace(students[-1], score=None, undecided=f"{PEOPLE[-1][0]}.zip may be theirs")
    return html.render_assignment(AssignmentResult("Homework", 1, 100, (grading,), tuple(students)))


def read_everything(page):
    """Opens every student and unfolds all that is folded. Returns what could be read at each step."""

    def readable():
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        spoken = [node.get("name", {}).get("value", "") for node in page.call("Accessibility.getFullAXTree")["nodes"]]
        return " ".join([page.evaluate(READABLE), *spoken])

    seen = [readable()]
    page.activate("#results tbody a")
    for _ in PEOPLE:
        seen.append(readable())
        page.activate("[data-step='1']")
    assert page.texts("#place") == [f"{len(PEOPLE)} of {len(PEOPLE)}"]
    page.close_dialog()
    return seen


def numbers(page, selector="#results tbody"):
    return page.evaluate(
        f"[...document.querySelector('{selector}').querySelectorAll('.name')].map(e => +e.dataset.number)"
    )


@pytest.mark.verify
@pytest.mark.parametrize("render", [problem_page, assignment_page])
def test_nothing_that_can_be_read_tells_who_a_student_is(visit, render):
    page = visit(render())
    assert all(page.texts(f"{section} .name") for section in ("#similar", "#bugs", "#challenged"))
    assert all(TELLING.search(text) for text in read_everything(page))
    page.activate("#anonymous")
    seen = read_everything(page)
    assert [TELLING.findall(text) for text in seen] == [[]] * len(seen)
    assert "By" not in seen[0]
    assert "\n12" in seen[0]


@pytest.mark.verify
def test_code_is_shown_on_request_for_one_student_only(visit):
    page = visit(problem_page())
    page.activate("#anonymous")
    page.activate(".bugs .members a")
    assert page.texts("dialog .notes") == []
    page.activate("#reveal")
    assert "was GBK" in page.texts("dialog .notes")[0]
    page.activate("[data-step='1']")
    assert page.texts("dialog .notes") == []


@pytest.mark.verify
def test_the_filter_forgets_names_and_does_not_find_them(visit):
    page = visit(problem_page())
    assert len(page.filter("okafor")) == 1
    page.activate("#anonymous")
    assert page.evaluate("document.getElementById('filter').value") == ""
    assert len(page.texts("#results tbody tr")) == len(PEOPLE)
    assert page.filter("okafor") == page.filter("880014") == []
    assert len(page.filter("Submission 3")) == 1


def test_no_order_follows_the_alphabet(show):
    page = show(*(graded(f"s{n:02}", {"large": Verdict.WA}, diagnosis=(START_KEYS,)) for n in range(20)))
    by_name = numbers(page)
    assert by_name != sorted(by_name) == list(range(1, 21))
    page.activate("#results th:nth-child(3) button")
    page.activate("#anonymous")
    assert numbers(page) == numbers(page, ".bugs .members") == sorted(by_name)
    page.activate("#results th:nth-child(1) button")
    assert numbers(page) == sorted(by_name)
    page.activate("#anonymous")
    assert numbers(page) == numbers(page, ".bugs .members") == by_name


@pytest.mark.verify
def test_names_stay_hidden_after_a_reload_until_they_are_asked_for(visit):
    page = visit(problem_page())
    page.activate("#anonymous")
    page.activate("#results tbody a")
    page.reload()
    assert page.texts("dialog .score")
    assert not TELLING.search(page.evaluate(READABLE))
    page.close_dialog()
    page.activate("#anonymous")
    page.reload()
    assert TELLING.search(page.evaluate(READABLE))


@pytest.mark.verify
def test_the_address_can_hide_names_from_the_start(visit):
    assert not TELLING.search(visit(problem_page(), suffix="?anonymous").evaluate(READABLE))


def test_a_class_keeps_its_numbers_in_any_order():
    everyone = [submission(f"s{n}") for n in range(9)]
    assert anonymity.numbers(everyone) == anonymity.numbers(everyone[::-1])


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("1000000007 -1.5e-9", "1000000007 -1.5e-9"),
        ("NO\nCase #1: apple", "NO\nCase #1: apple"),
        ("Ann's 20261234: 5\n77", "•••'••• •••: 5\n77"),
        ("4821", "•••"),
    ],
)
def test_output_keeps_numbers_and_the_problems_own_words(printed, shown):
    run = Mismatch("apple pear\n", "Case #1: YES\n", printed)
    assert anonymity.Masker([graded("ann", id="4821")]).output_of(run, printed) == shown


def test_the_remark_on_cut_output_is_not_masked():
    run = Mismatch("", "1", "Ann\n" * 3)
    assert anonymity.Masker([]).output_of(run, "Ann\n... 2 more lines") == "•••\n... 2 more lines"
