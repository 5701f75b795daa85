import csv
import io

import pytest

from harness.classroom.gradebook import Gradebook
from harness.errors import InputError
from harness.model.verdict import Verdict
from tests.harness.reports.helpers import graded, invalid, result_of

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (501)", "Lab 2 (502)", "Current Score"],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10.00", "100.00", "(read only)"],
    ["One, Student", "4821", "00771", "s01", "A", "9.50", "", "95.00"],
    ["Two, Student", "4822", "00772", "s02", "A", "EX", "", "0.00"],
    ["Three, Student", "4823", "00773", "s03", "B", "7.25", "88.00", "72.50"],
]
MOODLE = [
    ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed"],
    ["Participant 31", "Student One", "s01@example.org", "Submitted", "", "100.00", "Yes"],
    ["Participant 32", "Student Two", "s02@example.org", "Submitted", "", "100.00", "Yes"],
]
MOODLE[0] += ["Last modified (grade)", "Feedback comments"]
MOODLE[1] += ["-", 'line one\n"two", three']
MOODLE[2] += ["-", ""]
FEEDBACK = "Automatic marking: WA (wrong answer), 40/100. [984547]"
PARTIAL = {"large": Verdict.WA}
CANVAS_CLASS = (graded("onestudent", id="4821", lms="canvas"), graded("twostudent", PARTIAL, id="4822", lms="canvas"))
MOODLE_CLASS = (graded("Student One", id="31", lms="moodle"), graded("Student Two", PARTIAL, id="32", lms="moodle"))


def text_of(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows_of(filled, delimiter=","):
    return list(csv.reader(io.StringIO(filled.content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def changed(rows, cells):
    return [[cells.get((r, c), cell) for c, cell in enumerate(row)] for r, row in enumerate(rows)]


def grades(filled, column, delimiter=","):
    return [row[column] for row in rows_of(filled, delimiter)[1:]]


@pytest.fixture
def fill(write):
    def run(content, *submissions, column="Lab 2", **fields):
        path = write("book.csv", text_of(content) if isinstance(content, list) else content)
        return Gradebook.read(path, column).fill(result_of(*submissions, **fields))

    return run


def test_a_canvas_gradebook_changes_only_in_the_cells_of_matched_students(fill):
    filled = fill(CANVAS, *CANVAS_CLASS, graded("dropped", id="9999", lms="canvas"))
    assert rows_of(filled) == changed(CANVAS, {(3, 6): "100", (4, 6): "40"})
    assert filled.unmatched == (
        "dropped (9999), score 100: not in the gradebook",
        "Three, Student (4823), line 6: no submission, so the cell is unchanged",
    )
    assert filled.warnings == ()


@pytest.mark.parametrize("column", [None, "Grade", " grade"])
def test_a_moodle_worksheet_is_filled_by_participant(fill, column):
    filled = fill(MOODLE, *MOODLE_CLASS, column=column)
    assert rows_of(filled) == changed(MOODLE, {(1, 4): "100", (2, 4): "40", (2, 8): FEEDBACK})
    assert filled.unmatched == filled.warnings == ()


SAVINGS = {
    "bom": lambda rows: text_of(rows).encode("utf-8-sig"),
    "unicode text": lambda rows: text_of(rows, delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": lambda rows: text_of(rows).encode("utf-16-le"),
    "cr": lambda rows: text_of(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "sep line": lambda rows: "sep=|\r\n" + text_of(rows, delimiter="|"),
    "titles": lambda rows: text_of([["Spring term, section A"], ["Name", "Algorithms"], [], *rows]),
    "margins": lambda rows: text_of([[""] * 4, *(["", *row, "", ""] for row in rows), [""] * 4]),
    "no empty last cells": lambda rows: text_of(rows).replace(",\r\n", "\r\n"),
    "decimal ids": lambda rows: text_of(rows).replace("4821", "4821.0").replace("4822", '"4,822"'),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("rows", "column", "members"), [(CANVAS, "Lab 2", CANVAS_CLASS), (MOODLE, None, MOODLE_CLASS)])
def test_however_it_was_saved_the_upload_is_the_same(fill, saving, rows, column, members):
    assert fill(SAVINGS[saving](rows), *members, column=column).content == fill(rows, *members, column=column).content


def test_semicolons_stay_for_canvas_and_become_commas_for_moodle(fill):
    third = graded("onestudent", id="4821", lms="canvas", score=100 / 3)
    european = [[cell.replace(".", ",") for cell in row] for row in CANVAS]
    assert rows_of(fill(text_of(european, delimiter=";"), third), ";") == changed(european, {(3, 6): "33,33"})
    assert grades(fill(text_of(MOODLE, delimiter=";"), *MOODLE_CLASS, column=None), 4) == ["100", "40"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["张三", "李四", "王五"]),
        ("gbk", ["郑伟", "李誠", "Three"]),
        ("cp1252", ["Élève, Un", "Schüler, Zwei", "Conceição"]),
        ("cp1252", ["Schüler", "Two", "Three"]),
        ("cp1252", ["Größer", "Two", "Three"]),
        ("cp949", ["김철수", "이영희", "박민수"]),
        ("mac_roman", ["Élève, Un", "Schüler, Zwei", "Conceição"]),
        ("cp1251", ["Студент Один", "Студент Два", "Студент Три"]),
        ("cp932", ["学生 いち", "学生 に", "ガクセイ さん"]),
    ],
)
def test_names_survive_a_legacy_encoding(fill, encoding, names):
    rows = changed(CANVAS, {(3 + n, 0): name for n, name in enumerate(names)})
    filled = fill(text_of(rows).encode(encoding), *CANVAS_CLASS)
    assert grades(filled, 0)[2:] == names
    assert "not UTF-8" in filled.warnings[0]


@pytest.mark.parametrize(
    ("header", "prefix", "yes"),
    [
        ("ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Änderbar,Geändert", "Teilnehmer/in", "Ja"),
        ("标识符,全名,学号,状态,成绩,最高成绩,成绩可更改,最后修改", "参与者", "是"),
    ],
)
def test_a_worksheet_in_another_language_is_known_by_its_shape(fill, header, prefix, yes):
    rows = [header.split(","), [f"{prefix}31", "Student One", "771", "-", "", "20,00", yes, "-"]]
    filled = fill(rows, graded("Student One", id="31", lms="moodle", score=12.5), column=None, max_score=20)
    assert rows_of(filled) == changed(rows, {(1, 4): "12.5"})
    assert filled.warnings == ()


def test_a_canvas_gradebook_in_another_language_or_with_split_names(fill):
    german = changed(CANVAS, {(0, 0): "Studierende", (0, 2): "SIS-ID", (0, 3): "Login", (2, 0): "Mögliche Punkte"})
    split = [
        [*(["LastName", "FirstName"] if row is CANVAS[0] else [*row[0].split(", "), ""][:2]), *row[1:]]
        for row in CANVAS
    ]
    for rows, column in ((german, 6), (split, 7)):
        filled = fill(rows, *CANVAS_CLASS)
        assert grades(filled, column) == ["Manual Posting", "100.00", "100", "40", "88.00"]
        assert len(filled.unmatched) == 1


def test_blackboard_is_matched_by_user_name(fill):
    rows = [
        ["Last Name", "First Name", "Username", "Student ID", "Lab 2 [Total Pts: 50 Score] |9001"],
        ["One", "Student", "S01", "771", "Needs Grading"],
    ]
    filled = fill(text_of(rows, delimiter="\t").encode("utf-16"), graded("s01", id="s01", lms="blackboard"))
    assert rows_of(filled) == changed(rows, {(1, 4): "100"})
    assert "out of 50" in filled.warnings[0]


def test_namesakes_are_told_apart_by_id(fill):
    rows = changed(CANVAS, {(4, 0): "One, Student"})
    filled = fill(
        rows, graded("onestudent", PARTIAL, id="4822", lms="canvas"), graded("onestudent", id="7", lms="canvas")
    )
    assert grades(filled, 6)[2:4] == ["", "40"]
    assert filled.unmatched[0] == "onestudent (7), score 100: not in the gradebook"


def test_a_name_never_overrules_an_id(fill):
    assert grades(fill(CANVAS, graded("onestudent", id="7", lms="canvas")), 6)[2] == ""


@pytest.mark.parametrize("name", ["Student One.cpp", "one_student", "s01.PY", "771.java", "4821.c"])
def test_a_plain_file_is_matched_by_a_unique_name_or_number(fill, name):
    assert grades(fill(CANVAS, graded(name)), 6)[2:] == ["100", "", "88.00"]


def test_a_name_that_fits_two_rows_fills_neither(fill):
    filled = fill(changed(CANVAS, {(4, 0): "One, Student"}), graded("Student One.cpp"))
    assert grades(filled, 6)[2:4] == ["", ""]
    assert "could be any of lines 4, 5" in filled.unmatched[0]


def test_a_row_that_two_names_fit_is_left_alone_unless_one_has_its_id(fill):
    assert grades(fill(CANVAS, graded("Student One.cpp"), graded("s01.py")), 6)[2] == ""
    filled = fill(CANVAS, graded("Student Two.cpp"), CANVAS_CLASS[1])
    assert grades(filled, 6)[3] == "40"
    assert "another submission fits line 5" in filled.unmatched[0]


def test_participant_numbers_are_not_taken_for_the_ids_of_moodles_whole_gradebook(fill):
    rows = [
        ["First name", "Last name", "ID number", "Assignment: Lab 2 (Real)"],
        ["Student", "One", "32", "-"],
        ["Student", "Two", "31", "-"],
    ]
    filled = fill(rows, *MOODLE_CLASS)
    assert grades(filled, 3) == ["100", "40"]
    assert filled.warnings == ("2 submissions had no id in common with the gradebook, and matched by name",)


def test_what_the_teacher_should_check_is_listed(fill):
    members = (*CANVAS_CLASS, invalid("threestudent", id="4823", lms="canvas"))
    filled = fill(CANVAS, *members, column="Lab 1")
    assert grades(filled, 5)[2:] == ["100", "EX", "7.25"]
    assert filled.warnings == (
        '"Lab 1 (501)" is out of 10, but the scores are out of 100; run again with --max-score 10',
        "One, Student (4821), line 4: 9.50 was replaced by 100",
        "Two, Student (4822), line 5: excused, so EX stays in place of 40",
        "Three, Student (4823), line 6: INVALID, so the cell keeps its 7.25 for you to decide",
    )


@pytest.mark.parametrize("column", ["Lab 2 (502)", "lab  2"])
def test_the_column_is_found_with_or_without_its_id(fill, column):
    assert grades(fill(CANVAS, *CANVAS_CLASS, column=column), 6)[2] == "100"


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CANVAS, "Lab2", r'no column is called "Lab2"; did you mean "Lab 2 \(502\)"\?'),
        (CANVAS, None, r'say with --column .* "Lab 1 \(501\)", "Lab 2 \(502\)"$'),
        (CANVAS, "ID", 'the column "ID" cannot take grades'),
        (CANVAS, "Current Score", 'the column "Current Score" cannot take grades'),
        (changed(CANVAS, {(0, 5): "Lab 2 (501)"}), "Lab 2", "could be .*; give the whole title"),
        (MOODLE, "Maximum Grade", 'cannot take grades; choose from "Grade"'),
        (CANVAS[:3], "Lab 2", "no student is listed below the header on line 1"),
        ([*CANVAS, ["Four", "Student", *CANVAS[3][1:]]], "Lab 2", "line 7 has 9 cells, but the header has 8"),
        (text_of(CANVAS) + '"Four, Student,4824\n', "Lab 2", "line 7: a quotation mark"),
        ("a,b\n1,2\n", "b", "no header says who the students are"),
        (b"PK\x03\x04rest", "Lab 2", r'is an \.xlsx or \.ods workbook.*"CSV UTF-8"'),
        (b"\xd0\xcf\x11\xe0rest", "Lab 2", r"is an \.xls workbook"),
        ("<!DOCTYPE html><title>Log in</title>", "Lab 2", "is a web page"),
        ("\n", "Lab 2", "is empty"),
    ],
)
def test_an_unusable_gradebook_is_refused_with_the_cause(fill, content, column, message):
    with pytest.raises(InputError, match=message):
        fill(content, column=column)


def test_a_name_in_the_sheet_cannot_drive_the_terminal(fill):
    assert fill(changed(CANVAS, {(3, 0): "\x1b[2J"})).unmatched[0].startswith(r"\x1b[2J (4821)")


def test_rows_that_are_not_students_are_kept_and_not_filled(fill):
    rows = [
        MOODLE[0],
        ["", "", "", "", "points", "points", "", "", ""],
        *MOODLE[1:],
        ["Mean", "", "", "", "0", *[""] * 4],
    ]
    assert rows_of(fill(rows, *MOODLE_CLASS, column=None)) == changed(
        rows, {(2, 4): "100", (3, 4): "40", (3, 8): FEEDBACK}
    )


def test_a_moodle_teams_mark_goes_to_its_members_not_to_the_participant_with_its_number(fill):
    third = ["Participant 33", "Student Three", *MOODLE[2][2:]]
    rows = [[*row, team] for row, team in zip([*MOODLE, third], ["Group", "Team A", "Team B", "Team B"], strict=True)]
    filled = fill(rows, graded("Team B", id="31", lms="moodle"), column=None)
    assert grades(filled, 4) == ["", "100", "100"]
    assert filled.warnings == ()


def test_an_id_under_another_name_is_filled_with_a_warning(fill):
    filled = fill(CANVAS, graded("teamb", id="4821", lms="canvas"))
    assert grades(filled, 6)[2] == "100"
    assert filled.warnings == ("One, Student (4821), line 4: matched by id, though the submission is named teamb",)


@pytest.mark.parametrize("old", ["B+", "8/10", "1,000.00", "-5", "see email"])
def test_no_earlier_entry_is_replaced_in_silence(fill, old):
    filled = fill(changed(CANVAS, {(3, 6): old}), CANVAS_CLASS[0])
    assert filled.warnings == (f"One, Student (4821), line 4: {old} was replaced by 100",)


@pytest.mark.parametrize("old", ["-", "Needs Grading", "100.00"])
def test_a_placeholder_or_the_same_grade_is_not_worth_a_warning(fill, old):
    assert fill(changed(CANVAS, {(3, 6): old}), CANVAS_CLASS[0]).warnings == ()


def test_a_semicolon_sheet_without_decimals_gets_decimal_commas(fill):
    filled = fill("Name;Lab 2\nStudent One;\n", graded("Student One.c", score=12.5))
    assert grades(filled, 1, ";") == ["12,5"]


def test_names_that_differ_only_in_their_vowel_signs_are_different_people(fill):
    rows = [["Name", "Lab 2"], ["राम", ""], ["İlk", ""]]
    assert grades(fill(rows, graded("रीमा.c"), graded("ilk.c")), 1) == ["", "100"]


def test_user_names_that_differ_only_in_leading_zeros_are_different_people(fill):
    rows = [["Username", "Lab 2"], ["007", ""], ["7", ""]]
    assert grades(fill(rows, graded("7", id="7", lms="blackboard")), 1) == ["", "100"]


@pytest.mark.parametrize("member", MOODLE_CLASS)
def test_a_teams_mark_never_overrules_a_members_own_submission(fill, member):
    rows = [[*row, team] for row, team in zip(MOODLE, ["Group", "Team A", "Team A"], strict=True)]
    filled = fill(rows, graded("Team A", id="5", lms="moodle"), member, column=None)
    assert grades(filled, 4) == ["", ""]
    assert all("another submission fits" in line for line in filled.unmatched[:2])


@pytest.mark.parametrize(("text", "warned"), [("=1+1", True), ("@SUM(A1)", True), ("- good (mostly)", False)])
def test_a_formula_in_the_download_is_copied_and_pointed_out(fill, text, warned):
    filled = fill(changed(MOODLE, {(1, 8): text}), *MOODLE_CLASS, column=None)
    assert grades(filled, 8)[0] == text
    warning = "line 2 has text that a spreadsheet may run as a formula; it was copied as it is"
    assert filled.warnings == ((warning,) if warned else ())


def worksheet(*people, name=True, before=(), maximum="20,00", after=()):
    """In a language that no list knows. Each person is a number, a name, and their cells in the columns `before`."""
    rows = [["ตัวระบุ", "ชื่อ", "สถานะ", *before, "คะแนน", "เต็ม", *after, "เปลี่ยนได้", "ส่ง", "แก้ไข"]]
    for number, person, *cells in people:
        rows.append([f"ผู้เข้าร่วม {number}", person, "ส่งแล้ว", *cells, "", maximum, *after, "ใช่", "-", "-"])
    return rows if name else [[row[0], *row[2:]] for row in rows]


def marks(fill, rows, *members):
    """Each member is a folder's name, its number and its score."""
    submissions = [graded(name, id=number, lms="moodle", score=score) for name, number, score in members]
    filled = fill(rows, *submissions, column=None, max_score=20)
    return grades(filled, rows[0].index("คะแนน")), filled


@pytest.mark.parametrize("name", [True, False])
@pytest.mark.parametrize("marker", [(), ("Marker One",)])
@pytest.mark.parametrize("workflow", [(), ("ยังไม่ ตรวจ",)])
def test_each_member_gets_the_teams_mark_whatever_the_language_and_settings(fill, name, marker, workflow):
    teams = ["R&D_1", "Group 1.1", "R&D_1", "กลุ่มเริ่มต้น", "Group 11"]
    people = [(11 + n, f"Student {letter}", teams[n], *marker) for n, letter in enumerate("ABCDE")]
    rows = worksheet(*people, name=name, before=("กลุ่ม", *marker), after=workflow)
    folders = [("Ramp;D 1", "12", 12.5), ("Group 1.1", "11", 20), ("กลุ่มเริ่มต้น", "กลุ่มเริ่มต้น", 3), ("Gone", "15", 1)]
    entered, filled = marks(fill, rows, *folders)
    assert entered == ["12.5", "20", "12.5", "3", ""]
    assert filled.unmatched[0].startswith("Gone (15), score 1: line 6 has its number but another name")
    assert filled.warnings == ()


def test_a_team_may_be_named_after_a_member(fill):
    rows = worksheet((11, "Student A", "Student A"), (12, "Student B", "Student A"), before=("กลุ่ม",))
    assert marks(fill, rows, ("Student A", "12", 7))[0] == ["7", "7"]


def test_a_renamed_teams_number_is_not_taken_for_a_participants(fill):
    rows = worksheet((11, "Student A", "Alpha"), (12, "Student B", "Beta"), before=("กลุ่ม",))
    assert marks(fill, rows, ("Old name", "12", 7))[0] == ["", ""]


def test_a_renamed_student_is_matched_where_the_others_bear_the_numbers_out(fill):
    rows = worksheet((11, "Student A", "a@example.org"), (12, "Student B", "b@example.org"), before=("อีเมล",))
    entered, filled = marks(fill, rows, ("Student A", "11", 5), ("Old name", "12", 7))
    assert entered == ["5", "7"]
    assert "matched by id" in filled.warnings[0]


@pytest.mark.parametrize("folder", ["Tutorial 2-Ann B Cee", "Cee Ann B", "acee Ann B Cee"])
def test_a_folder_may_add_to_the_name_or_reorder_it(fill, folder):
    rows = worksheet((11, "Ann B Cee", "a@example.org"), before=("อีเมล",))
    assert marks(fill, rows, (folder, "11", 5))[0] == ["5"]


@pytest.mark.parametrize("name", [True, False])
def test_blind_marking(fill, name):
    rows = worksheet((11, "Student A", ""), (12, "Student B", ""), name=name, before=("ผู้ตรวจ",))
    entered, filled = marks(fill, rows, ("ผู้เข้าร่วม", "12", 7))
    assert (entered, filled.warnings) == (["", "7"], ())


def test_moodle_gets_decimal_points_in_earlier_marks_too(fill):
    rows = changed(MOODLE, {(2, 4): "7,5"})
    filled = fill(text_of(rows, delimiter=";"), graded("Student One", id="31", lms="moodle", score=12.5), column=None)
    assert grades(filled, 4) == ["12.5", "7.5"]


@pytest.mark.parametrize(("scale", "expected"), [("Fail\nPass", ["Pass", ""]), ("0\n10\n20", ["Pass", "20"])])
def test_only_a_scales_own_items_are_entered(fill, scale, expected):
    rows = changed(worksheet((11, "Student A"), (12, "Student B"), maximum=scale), {(1, 3): "Pass"})
    entered, filled = marks(fill, rows, ("Student A", "11", 12.5), ("Student B", "12", 20))
    assert entered == expected
    assert "graded on a scale" in filled.warnings[0] and "12.5 is not on the scale" in filled.warnings[1]


@pytest.mark.parametrize("workflow", [(), ("ตรวจแล้ว",)])
def test_a_locked_row_is_pointed_out(fill, workflow):
    rows = worksheet((11, "Student A"), (12, "Student B"), (13, "Student C"), after=workflow)
    rows[2][-3] = "ไม่"
    (warning,) = marks(fill, rows, ("Student B", "12", 20))[1].warnings
    assert warning == 'Moodle skips locked grades, and "เปลี่ยนได้" is "ไม่" for Student B (12), line 3'


@pytest.mark.parametrize("delimiter", "\t;,")
def test_blackboard_gets_commas_with_its_decimal_commas_quoted(fill, delimiter):
    rows = [["Username", "Lab 1 [Total Pts: 100 Score] |1", "Lab 2 [Total Pts: 100 Score] |2"], ["s01", "17,50", ""]]
    filled = fill(text_of(rows, delimiter=delimiter), graded("s01", id="s01", lms="blackboard", score=12.5))
    assert filled.content.endswith(b's01,"17,50","12,5"\r\n')


@pytest.mark.parametrize("old", ["18", "B+", "Needs Grading", ""])
@pytest.mark.parametrize("verdict", [Verdict.JE, Verdict.INVALID])
def test_no_score_never_erases_a_mark(fill, old, verdict):
    rows = changed(CANVAS, {(3, 6): old})
    filled = fill(rows, graded("onestudent", id="4821", lms="canvas", verdict=verdict, score=None))
    assert rows_of(filled) == rows
    assert "for you to decide" in filled.warnings[0]


@pytest.mark.parametrize("cell", ["{}", "{} See me on Monday.", "Nice try. {}", "<p>{}</p><p>Neat code!</p>"])
def test_a_regrade_updates_our_feedback_and_keeps_the_teachers(fill, cell):
    regraded = graded("Student Two", id="32", lms="moodle")
    fresh = rows_of(fill(MOODLE, regraded, column=None))[2][8]
    filled = fill(changed(MOODLE, {(2, 8): cell.format(FEEDBACK)}), regraded, column=None)
    assert fresh != FEEDBACK and rows_of(filled)[2][8] == cell.format(fresh)
    assert any("feedback was replaced: WA" in warning for warning in filled.warnings)


@pytest.mark.parametrize("edited", [FEEDBACK.replace("40/100", "40/100, for the overflow"), "Automatic marking: harsh"])
def test_feedback_that_the_teacher_has_edited_stays(fill, edited):
    filled = fill(changed(MOODLE, {(2, 8): edited}), graded("Student Two", id="32", lms="moodle"), column=None)
    assert rows_of(filled)[2][8] == edited
    assert any("was edited" in warning for warning in filled.warnings)
