"""An assignment from the download to the marks, through the real command."""

import csv
import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.classroom.assignment import read_assignment
from harness.errors import InputError

SUM = "print(sum(map(int, input().split())))\n"
PRODUCT = "a, b = map(int, input().split())\nprint(a * b)\n"
BOTH = {"q1.py": SUM, "q2.py": PRODUCT}
PROBLEMS = 'format: 1\nproblems:\n  - {problem: ./q1, file: "q1.*", points: 10}\n  - {problem: q2, points: 20}\n'
POLICY = "due: 2026-03-01 23:59\nlate: {percent_a_day: 10, zero_after_days: 3}\n"
CANVAS = "Student,ID,SIS User ID,Section,HW (7)\n    Points Possible,,,,30\n"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
)


def blackboard(user, time="03-01-12-00-00", files=BOTH):
    return {f"HW_{user}_attempt_2026-{time}_{name}": text for name, text in files.items()}


def canvas(who, files=BOTH):
    return {f"{who}_{9000 + at}_{name}": text for at, (name, text) in enumerate(files.items())}


def moodle(who, files=BOTH):
    return {f"{who}_assignsubmission_file/{name}": text for name, text in files.items()}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def problems(write):
    for name, answer in (("q1", 918280), ("q2", 6427911)):
        write(f"{name}/1.in", "918273 7\n")
        write(f"{name}/1.ans", f"{answer}\n")


@pytest.fixture
def grade(harness, problems, write, tmp_path):
    def run(settings, files, *flags, sheet=None, status=None):
        write("assignment.yaml", PROBLEMS + settings)
        with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        if sheet:
            flags += ("--gradebook", write("book.csv", sheet), "--csv", "upload.csv")
        done = harness("grade", "assignment.yaml", "class.zip", "--json", "r.json", *flags, status=status)
        assert (tmp_path / "assignment.yaml").read_text() == PROBLEMS + settings
        if status != 2:
            assert done.returncode != 2, done.stderr
            done.report = json.loads((tmp_path / "r.json").read_text())
            done.students = {student["id"]: student for student in done.report["students"]}
            done.scores = {identifier: student["score"] for identifier, student in done.students.items()}
        return done

    return run


def test_totals_and_how_they_arose_are_in_every_report(grade, tmp_path):
    files = {
        **blackboard("al", "03-01-23-59-59"),
        **blackboard("bo", "03-03-00-00-00"),
        **blackboard("cy", "03-04-23-59-00"),
        **blackboard("di", "03-05-00-00-00"),
        **blackboard("ed", "03-05-00-00-00"),
        **blackboard("fi", "03-02-10-00-00", {"q1.py": SUM, "q2.py": SUM}),
        **blackboard("gu", "03-02-10-00-00", {"q1.py": SUM, "q2.pdf": "%PDF"}),
        **blackboard("ha", files={"q1.py": SUM, "q2.pdf": "%PDF"}),
        **blackboard("io", files={"q1.py": SUM, "second.py": PRODUCT}),
        **blackboard("jo", files={"mine.py": SUM}),
    }
    students = """absent: 0
students:
  ed: {due: 2026-03-04 23:59}
  fi: {problems: {q2: {score: 15, comment: Nearly.}}}
  gu: {score: 18, comment: "=1+1 <b>by hand</b>"}
  007: {absent: true}
"""
    flags = ("--csv", "r.csv", "--junit", "r.xml", "--html", "r.html", "--feedback", "pages")
    done = grade(POLICY + students, files, *flags, status=1)
    expected = {"al": 30, "bo": 24, "cy": 21, "di": 0, "ed": 27, "fi": 22.5, "gu": 18, "ha": None, "io": 10, "jo": None}
    assert done.scores == expected | {"007": 0}
    assert (done.report["format"], done.students["al"]["max_score"]) == (1, 30)
    assert [(each["name"], each["score"]) for each in done.students["fi"]["problems"]] == [("q1", 10), ("q2", 15)]
    assert "io: has no file for q2, and second.py matches no problem" in done.stderr
    texts = {name: (tmp_path / name).read_text() for name in ("r.json", "r.csv", "r.xml", "r.html", "pages/fi.html")}
    for text in (done.stdout, *texts.values()):
        for step in ("q2: 15/20, set by the teacher in place of 0", "1 day late", "10% of 25 = 2.5", "Nearly."):
            assert step in text
    assert {row["id"]: row["comment"] for row in rows_of(tmp_path / "r.csv")}["gu"] == "'=1+1 <b>by hand</b>"
    assert "<b>by hand" not in texts["r.html"] + (tmp_path / "pages/gu.html").read_text()
    assert "918273" not in texts["pages/fi.html"]
    assert "by hand" not in texts["pages/fi.html"]
    assert ElementTree.fromstring(texts["r.xml"]).find("testsuite[@name='ha']/testcase/error") is not None
    assert grade(POLICY + students, files, *flags, status=1).scores == done.scores


@pytest.mark.verify
def test_a_chosen_attempt_brings_its_own_time(grade):
    files = blackboard("al", files={"q1.py": SUM, "mine.py": PRODUCT}) | blackboard("al", "03-02-12-00-00")
    assert grade(POLICY, files, status=0).scores == {"al": 27}
    choice = "students: {al: {attempt: 1, problems: {q2: {file: mine.py}}}}"
    assert grade(POLICY + choice, files, status=0).scores == {"al": 30}


@pytest.mark.verify
def test_another_attempt_that_might_earn_more_is_pointed_out(grade):
    files = {
        **blackboard("al"),
        **blackboard("al", "03-09-12-00-00"),
        **blackboard("bo", files={"q1.py": PRODUCT, "q2.py": PRODUCT}),
        **blackboard("bo", "03-01-13-00-00", {"fixed.py": SUM}),
        **blackboard("cy", files={"q1.py": SUM, "second.py": PRODUCT}),
        **blackboard("cy", "03-01-13-00-00", {"q1.py": SUM}),
        **blackboard("di", files={"q1.py": SUM, "draft.py": PRODUCT}),
        **blackboard("di", "03-01-13-00-00"),
    }
    done = grade(POLICY, files)
    assert done.scores == {"al": 0, "bo": 20, "cy": 10, "di": 30}
    assert "al: a late attempt counted, though attempt 1 was on time" in done.stderr
    assert "bo: fixed.py is newer than work that was marked" in done.stderr
    assert "cy: has no file for q2, and second.py matches no problem" in done.stderr
    assert "draft.py" not in done.stdout + done.stderr


@pytest.mark.verify
def test_with_no_deadline_moodles_own_lateness_counts(grade):
    remarks = ("", " - 2 days 3 hours late", " - 4 mins 2 secs late", " - 20 mins late", " - 1 day 10 hours late")
    sheet = WORKSHEET + "".join(
        f'Participant {number},S{number},Submitted{remark},,30.00,Yes,"Monday, 2 March 2026, 9:00 AM",-,\n'
        for number, remark in enumerate(remarks, 1)
    )
    files = {name: text for number in range(1, 6) for name, text in moodle(f"S{number}_{number}").items()}
    done = grade("late: {percent_a_day: 10, grace_minutes: 5}", files, sheet=sheet)
    assert list(done.scores.values()) == [30, 21, 30, 27, 24]
    assert "late flag" not in done.stderr


@pytest.mark.verify
def test_the_download_may_be_in_another_time_zone(grade):
    files = blackboard("al", "03-02-05-59-00") | blackboard("bo", "03-02-06-00-00")
    zones = "timezone: America/New_York\ndownload_timezone: Europe/Berlin\n"
    assert grade(POLICY + zones, files).scores == {"al": 30, "bo": 27}


def test_a_late_flag_alone_gives_no_total_until_the_file_supplies_the_time(grade):
    files = canvas("al_101") | canvas("bo_LATE_102") | canvas("cy_LATE_103") | canvas("di_LATE_104")
    students = "students: {103: {submitted: 2026-03-02 08:00}, di: {days_late: 2}}"
    done = grade(POLICY + students, files, status=1)
    assert done.scores == {"101": 30, "102": None, "103": 27, "104": 24}
    assert "only Canvas's late flag is known" in done.stderr
    assert grade("late: {percent_a_day: 50, days_if_flagged: 1}", files).scores["102"] == 15


@pytest.mark.verify
def test_a_download_with_no_times_says_so(grade):
    done = grade(POLICY, {f"{name}/{file}": text for name in ("al", "bo") for file, text in BOTH.items()}, status=0)
    assert "the download has no time for 2 submissions" in done.stderr


def test_absentees_get_their_mark_but_never_in_place_of_one(grade, tmp_path):
    sheet = (
        CANVAS + '"Ames, Al",101,0071,A,\n"Bell, Bo",102,0072,A,\n"Cole, Cy",103,0073,A,12\n"Dunn, Di",104,0074,A,EX\n'
    )
    sheet += '"Eng, Ed",105,0075,A,\n"Fox, Fi",106,0076,A,\n'
    settings = "absent: 0\nstudents:\n  Ed Eng: 9\n  0076: {due: 2099-01-01}\n"
    done = grade(settings, canvas("amesal_101"), sheet=sheet, status=0)
    assert [row["HW (7)"] for row in rows_of(tmp_path / "upload.csv")] == ["30", "30", "0", "12", "EX", "9", ""]
    assert done.students["101"]["name"] == "Ames, Al"
    before = (tmp_path / "upload.csv").read_bytes()
    assert grade(settings, canvas("amesal_101"), "--gradebook", "book.csv", "--only", "Al Ames").scores == {"101": 30}
    assert (tmp_path / "upload.csv").read_bytes() == before


@pytest.mark.verify
def test_nobody_is_taken_for_absent_while_their_work_may_be_under_another_name(grade):
    files = {f"{name}/{file}": text for name in ("Al Ames", "Bob Bell") for file, text in BOTH.items()}
    done = grade("absent: 0", files, sheet="Name,HW\nAl Ames,\nRobert Bell,\n")
    assert done.scores == {"Al Ames": 30, "Bob Bell": 30, "Robert Bell": None}
    link = "absent: 0\nstudents: {Bob Bell: {gradebook_id: Robert Bell}}"
    assert grade(link, files, sheet="Name,HW\nAl Ames,\nRobert Bell,\n").scores == {"Al Ames": 30, "Bob Bell": 30}


@pytest.mark.verify
def test_the_wrong_gradebook_gets_no_zeros_and_is_not_announced(grade, tmp_path):
    sheet = CANVAS + "Other,555,1,A,\nAnother,556,2,A,\n"
    done = grade("absent: 0\nstudents: {556: 5}", canvas("al_101"), sheet=sheet, status=1)
    assert "to upload" not in done.stdout
    assert [row["HW (7)"] for row in rows_of(tmp_path / "upload.csv")[1:]] == ["", ""]


@pytest.mark.verify
def test_moodle_gives_times_and_extensions_and_takes_feedback(grade, tmp_path):
    late, tail = '"Tuesday, 3 March 2026, 9:00 AM"', ",,30.00,Yes,"
    sheet = WORKSHEET + (
        f"Participant 11,Al Ames,Submitted for grading - 1 day 9 hours late{tail}{late},-,\n"
        'Participant 12,Bo Bell,"Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM"'
        f"{tail}{late},-,Well done\n"
        f"Participant 13,Cy Cole,No submission - Assignment is overdue by: 4 days 2 hours{tail}-,-,\n"
        f"Participant 14,Di Dunn,Submitted for grading - 1 day 9 hours late{tail}{late},-,\n"
    )
    files = moodle("Al Ames_11") | moodle("Bo Bell_12")
    settings = POLICY + "absent: 0\nstudents: {11: {comment: 'Use a < b'}}"
    for _ in range(2):
        done = grade(settings, files, "--feedback-zip", "pages.zip", sheet=sheet)
    assert done.scores == {"11": 24, "12": 30, "13": 0, "14": None}
    al, bo, *_ = (row["Feedback comments"] for row in rows_of(tmp_path / "upload.csv"))
    assert al.rpartition(" [")[0].endswith("Penalty: 20% of 30 = 6. Total: 24/30. Use a &lt; b")
    assert bo == "Well done"
    with zipfile.ZipFile(tmp_path / "pages.zip") as archive:
        assert "Total: 24/30" in archive.read("Al Ames_11_assignfeedback_file_marks.html").decode()


@pytest.mark.verify
def test_a_deadline_other_than_moodles_is_pointed_out(grade):
    sheet = WORKSHEET + 'Participant 11,Al Ames,Submitted,,30.00,Yes,"Monday, 2 March 2026, 12:00 AM",-,\n'
    done = grade(POLICY, moodle("Al Ames_11"), sheet=sheet)
    assert done.scores == {"11": 27}
    assert "late by `due`, which counts, but on time by Moodle's own deadline: Al Ames (11)" in done.stderr


@pytest.mark.verify
def test_a_team_and_one_of_its_members_each_have_an_entry(grade, tmp_path):
    sheet = "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed\n" + "".join(
        f"Participant {number},{name},Submitted,{team},,30.00,Yes\n"
        for number, name, team in ((11, "Al", "Alpha"), (12, "Bo", "Beta"), (13, "Cy", "Alpha"))
    )
    files = moodle("Alpha_12") | moodle("Beta_11", {"q1.py": SUM})
    settings = "students: {Cy: {problems: {q1: 0}}, Alpha: {problems: {q2: 5}}}"
    assert grade(settings, files, "--feedback-zip", "pages.zip", sheet=sheet).scores == {"11": 15, "12": 10, "13": 5}
    with zipfile.ZipFile(tmp_path / "pages.zip") as archive:
        assert [name.split("_")[:2] for name in archive.namelist()] == [["Al", "11"], ["Bo", "12"], ["Cy", "13"]]


def test_one_students_files_are_not_taken_for_a_class(grade):
    assert "add --single" in grade("", BOTH, status=2).stderr
    assert grade("", BOTH, "--single", status=0).scores == {"class.zip": 30}


@pytest.mark.verify
def test_a_judge_error_on_one_problem_leaves_no_total(grade, write):
    write(
        "q2/problem.yaml", "format: 1\ntools: {check: 'checker.py:check'}\ngroups: [{name: all, points: 1, files: .}]\n"
    )
    write("q2/checker.py", "def check(*arguments):\n    raise KeyError\n")
    done = grade("students: {bo: {problems: {q2: 20}}}", blackboard("al") | blackboard("bo"), status=3)
    assert done.scores == {"al": None, "bo": 30}
    assert done.students["al"]["undecided"] == "q2 is JE"


@pytest.mark.verify
def test_a_regrade_on_another_suite_says_so(grade, write):
    assert "different suite" not in grade("", blackboard("al")).stderr + grade("", blackboard("al")).stderr
    write("q1/1.ans", "0\n")
    warning = grade("", blackboard("al")).stderr
    assert "q1: 1 submission regraded on a different suite" in warning
    assert "al from 10 to 0" in warning
    assert "q2:" not in warning


@pytest.mark.parametrize(
    ("students", "message"),
    [
        ("{999: 5}", "line 5: students.999: no student has this id or name"),
        ("{twin: 5}", "this fits twin (101) and twin (102)"),
        ("{103: 5, al: 6}", "has an entry already"),
        ("{103: {absent: true}}", "has work in the download"),
        ("{103: {attempt: 2}}", "there is no attempt 2"),
        ("{103: {problems: {q1: {file: x.py}}}}", "no file is called x.py"),
    ],
)
def test_an_entry_that_does_not_fit_is_an_error(grade, tmp_path, students, message):
    files = canvas("twin_101") | canvas("twin_102") | canvas("al_103")
    assert message in grade(f"students: {students}", files, status=2).stderr
    assert not (tmp_path / "r.json").exists()


@pytest.mark.parametrize(
    "flags", [("--seed", "4"), ("--max-score", "5"), ("--group", "a"), ("--cases", "q1"), ("--time-limit", "1")]
)
def test_a_flag_that_would_change_the_marks_is_refused(grade, flags):
    assert f"{flags[0]} does not go with an assignment" in grade("", blackboard("al"), *flags, status=2).stderr


@pytest.mark.parametrize("path", ["assignment.yaml", "q1/1.ans", "q2/empty.txt"])
def test_no_report_replaces_the_assignment_or_a_problems_file(grade, write, path):
    write("q2/empty.txt", "")
    assert f"would overwrite {path}" in grade("", blackboard("al"), "--html", path, status=2).stderr


def test_ids_stay_as_they_are_written(problems, write):
    ids = ["0042", "42", "1_000", "20.10", "null", "no", "1e5", "2026-03-01", "12:30"]
    path = write("assignment.yaml", PROBLEMS + "students:\n" + "".join(f"  {each}: 1\n" for each in ids))
    assert list(read_assignment(Path(path)).settings.students) == ids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PROBLEMS.replace("format: 1", "format: 2"), "it reads format 1"),
        (PROBLEMS.replace("format: 1\n", ""), "format is required"),
        (PROBLEMS.replace("problem: q2", "problem: q3"), "line 4.*q3"),
        (PROBLEMS.replace("problem: q2", "problem: q1"), "two problems are called q1"),
        (PROBLEMS.replace("problem: q2", "problem: q2, file: Q1.*"), "q1's pattern too"),
        (PROBLEMS + "due: 01/03/2026", "line 5: due.*year first"),
        (PROBLEMS + "timezone: EST", "Europe/Berlin"),
        (PROBLEMS + "late: {percent_per_day: 10}", "percent_a_day"),
        (PROBLEMS + "students: {al: {scor: 1}}", "unknown key.*score"),
        (PROBLEMS + "students: {al: {score: -1}}", "greater than or equal to 0"),
        (PROBLEMS + "students: {al: {score: }}", "no value"),
        (PROBLEMS + "students: {al: {problems: {q9: 1}}}", "no such problem"),
        (PROBLEMS + "students: {al: {file: a.py}}", "which problem"),
        (PROBLEMS + "students: {al: {submitted: 2026-03-01 10:00}}", "no `due`"),
        (PROBLEMS + "students:\n  1: 1\n  '1': 2", "already given"),
        ("title: A problem\n", "no assignment"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(problems, write, text, message):
    with pytest.raises(InputError, match=message):
        read_assignment(Path(write("assignment.yaml", text)))
