import re
import unicodedata
from dataclasses import replace

import pytest
from wcwidth import wcswidth

from harness.model.problem import GroupRules
from harness.model.results import Mismatch
from harness.model.verdict import Verdict
from harness.reports import terminal
from tests.harness.reports.helpers import START_KEYS, diagnosed, graded, hostile, invalid, result_of, uncompiled

TWELVE = tuple(GroupRules(f"group-of-traps-{n}", 5) for n in range(1, 13))


def shown(*submissions, width=100, colour=False, every_case=False, **fields):
    return terminal.render(result_of(*submissions, **fields), colour=colour, width=width, every_case=every_case)


def table_of(text):
    return text.split("\n\n")[1].split("\n")


def test_the_table_has_verdict_score_time_memory_lateness_and_groups():
    header, _, first, second = table_of(shown(graded("a.cpp", {"large": Verdict.TLE}, late=True), invalid("b.pdf")))
    assert header.split() == ["Submission", "Verdict", "Score", "Time", "Memory", "Late", "samples", "small", "large"]
    assert " ".join(first.split()) == "a.cpp TLE 40 0.02 s 6 MiB late AC AC TLE"
    assert second.split() == ["b.pdf", "INVALID", "-", "-", "-", "-"]


def test_wide_and_combining_characters_keep_the_columns_straight():
    rows = table_of(shown(graded("学生一"), graded("e\u0301le\u0300ve"), graded("plain")))[2:]
    assert len({wcswidth(row[: row.index("AC")]) for row in rows}) == 1


@pytest.mark.parametrize("width", [80, 90, 100, 120])
def test_twelve_groups_fit_and_the_failed_one_can_be_named(width):
    work = graded("wrong_answer/a-rather-long-name.cpp", {TWELVE[10].name: Verdict.WA}, groups=TWELVE, as_labelled=True)
    text = shown(work, graded("学生" * 30, groups=TWELVE), groups=TWELVE, width=width)
    header, _, row, _ = table = table_of(text)
    assert max(map(wcswidth, table)) <= width
    assert row[header.index("11")] == "W"
    assert "11 group-of-traps-11" in text


def test_too_many_groups_become_a_count():
    groups = tuple(GroupRules(f"g{n}", 1) for n in range(100))
    assert table_of(shown(graded("a", {"g7": Verdict.WA}, groups=groups), groups=groups))[2].endswith("99/100")


def test_rows_can_always_be_told_apart():
    alike = [graded(f"{'x' * 40}{n}{'x' * 40}") for n in (1, 2)] + [graded("same", id=n) for n in "12"]
    assert len({row.split(" AC")[0] for row in table_of(shown(*alike, width=80))[2:]}) == 4


def test_a_failure_is_told_in_full():
    assert shown(diagnosed("a.cpp", notes=("read as GBK",))).split("\n\n", 2)[2].splitlines() == [
        "a.cpp: WA (wrong answer), 40/100",
        "  first failure: large/case-2, case 3 of the file",
        "    token 3 differs",
        "    expected | actual",
        "    14       | 12",
        "  behaves like: start-keys-ignored",
        "    Pick up the keys on the start cell.",
        "  counterexample:",
        *("    2 1 1", "    1", "    1 1 2 1 1", "    1", "    1 1 1", ""),
        *("    expected | actual", "    1        | no way", ""),
        "    S-1-G",
        "  note: read as GBK",
        "",
        "1 submission: 1 WA.",
    ]


def test_the_difference_stays_in_view_in_long_outputs():
    same = "1\n" * 50 + "7 " * 200
    text = shown(graded("a", {"small": Verdict.WA}, case={"mismatch": Mismatch("", same + "right", same + "wrong")}))
    assert re.search(r"(?m)^  > \.\.\.[7 ]+right \| \.\.\.[7 ]+wrong$", text)


def test_reasons_and_repairs_are_shown_whatever_the_verdict():
    text = shown(uncompiled("a"), invalid("b"), graded("c", notes=("non-breaking spaces were replaced",)))
    for part in ("error: 'memset' was not declared", "is a PDF", "non-breaking spaces", "1 left unscored"):
        assert part in text


def test_own_solutions_say_whether_they_are_as_labelled():
    text = shown(graded("wrong_answer/a", as_labelled=False), graded("accepted/b", as_labelled=True))
    assert "wrong_answer/a: AC (accepted), 100/100, NOT as labelled" in text
    assert "1 of 2 as labelled." in text


def test_every_case_is_listed_on_request():
    work = graded("a", {"large": Verdict.WA})
    text = shown(work, every_case=True)
    assert all(re.search(rf"{case.name} +{case.verdict}", text) for case in work.cases)
    assert "expected 14, got 12" in text
    assert "small/case-1" not in shown(work)


def test_a_large_class_gets_a_few_lines_a_failure_and_each_hint_once():
    text = shown(*(diagnosed(f"Student {n}") for n in range(200)), uncompiled("broken"))
    assert text.count("\n") < 201 * 4 + 20
    assert text.count("behaves like: start-keys-ignored") == 200
    assert text.count(START_KEYS.hint) == 1
    assert "error: 'memset'" in text


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("every_case", [False, True])
def test_users_text_cannot_drive_the_terminal(copies, every_case):
    work = hostile()
    text = shown(*[work, replace(work, verdict=Verdict.CE)] * copies, every_case=every_case, title=work.notes[0])
    assert {c for c in text if unicodedata.category(c).startswith("C")} == {"\n"}
    assert r"\x1b[2J" in text


def test_colour_adds_nothing_but_colour():
    members = (diagnosed("学生"), invalid("b"), graded("c"))
    coloured = shown(*members, colour=True, every_case=True)
    assert "\x1b[31mWA" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == shown(*members, every_case=True)


def test_a_shared_counterexample_is_printed_once():
    text = shown(diagnosed("a"), diagnosed("b"))
    assert text.count("S-1-G") == 1
    assert "counterexample: the same as for a" in text
