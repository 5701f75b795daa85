"""From the download to the upload, through the real command."""

import csv
import json
import zipfile
from xml.etree import ElementTree

import pytest

RIGHT = "print(sum(map(int, input().split())))\n"
TELLS_SECRETS = """import sys
line = input()
print("echo", line, file=sys.stderr)
print(3 if line == "1 2" else "<b>" + line)
"""
PROBLEM = """format: 1
title: Sums
groups:
  - {name: samples, sample: true, files: samples}
  - {name: easy, points: 25, files: easy}
  - {name: hard, points: 75, files: hard}
"""
CASES = {"samples": ("1 2", 3), "easy": ("1 2", 3), "hard": ("918273 645546", 1563819)}
REPORTS = ("--json", "r.json", "--junit", "r.xml", "--html", "r.html", "--feedback", "feedback")


@pytest.fixture
def download(write, tmp_path):
    write("sums/problem.yaml", PROBLEM)
    for group, (text, answer) in CASES.items():
        write(f"sums/{group}/1.in", f"{text}\n")
        write(f"sums/{group}/1.ans", f"{answer}\n")

    def make(files):
        with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return "./sums", "class.zip"

    return make


def column_of(path, title):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[title] for row in csv.DictReader(file)]


def test_a_canvas_class(harness, download, write, tmp_path):
    arguments = download(
        {
            "onestudent_4821_99120_sum.py": RIGHT,
            "onestudent_LATE_4822_99121_sum.py": TELLS_SECRETS,
            "学生三_4823_99122_essay.pdf": "%PDF-1.7\n",
            "dropped_4830_99123_sum.py": RIGHT,
        }
    )
    gradebook = (
        "Student,ID,Section,Sums (77)\r\n    Points Possible,,,20.00\r\n"
        '"One, Student",4822,A,\r\n"One, Student",4821,A,\r\n学生三,4823,A,\r\n学生四,4824,A,17.00\r\n'
    ).encode("gbk")
    write("grades.csv", gradebook)
    filling = ("--gradebook", "grades.csv", "--column", "Sums", "--csv", "upload.csv", "--max-score", "20")
    done = harness("grade", *arguments, *filling, *REPORTS, status=1)

    assert column_of(tmp_path / "upload.csv", "Sums (77)") == ["20.00", "5", "20", "", "17.00"]
    assert column_of(tmp_path / "upload.csv", "Student")[3:] == ["学生三", "学生四"]
    assert (tmp_path / "grades.csv").read_bytes() == gradebook
    assert "dropped (4830), score 20: not in the gradebook" in done.stdout
    assert "学生四 (4824), line 6: no submission" in done.stdout
    assert "onestudent (4822): WA (wrong answer), 5/20, late" in done.stdout
    report = json.loads((tmp_path / "r.json").read_bytes())
    assert {each["id"]: each["score"] for each in report["submissions"]} == {
        "4821": 20,
        "4822": 5,
        "4823": None,
        "4830": 20,
    }
    junit = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert [junit.get(name) for name in ("tests", "failures", "errors")] == ["10", "1", "1"]

    assert "&lt;b&gt;918273" in (tmp_path / "r.html").read_text(encoding="utf-8")
    pages = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "feedback").iterdir()}
    assert set(pages) == {"onestudent_4821.html", "onestudent_4822.html", "学生三_4823.html", "dropped_4830.html"}
    assert "hard/1" in pages["onestudent_4822.html"]
    assert not any(secret in page for page in pages.values() for secret in ("918273", "645546", "1563819"))


def test_a_moodle_class(harness, download, write, tmp_path):
    arguments = download(
        {
            "Student One_31_assignsubmission_file/sum.py": RIGHT,
            "=Student Two_32_assignsubmission_file/sum.py": "print(\n",
        }
    )
    write(
        "worksheet.csv",
        "Identifier;Full name;Grade;Maximum Grade;Last modified (grade)\n"
        "Participant 32;Student Two;;10,00;-\nParticipant 31;Student One;;10,00;-\n".encode("utf-16"),
    )
    done = harness("grade", *arguments, "--gradebook", "worksheet.csv", "--csv", "upload.csv", status=1)
    assert column_of(tmp_path / "upload.csv", "Grade") == ["0", "100"]
    assert "run again with --max-score 10" in done.stderr

    done = harness("grade", *arguments, "--only", "32", "--csv", "marks.csv", status=1)
    assert "SyntaxError" in done.stdout
    assert column_of(tmp_path / "marks.csv", "name") == ["'=Student Two"]


def test_an_unusable_gradebook_is_refused_before_any_grading(harness, download, write, tmp_path):
    write("grades.csv", "Student,ID,Section,Sums (77)\nOne,4821,A,\n")
    options = ("--gradebook", "grades.csv", "--column", "Sum", "--json", "r.json")
    done = harness("grade", *download({"one_4821_99120_a.py": RIGHT}), *options, status=2)
    assert 'did you mean "Sums (77)"?' in done.stderr
    assert not (tmp_path / "r.json").exists()


def test_a_brightspace_class(harness, download, write, tmp_path):
    arguments = download(
        {
            "63-25 - Mary Smith - Sep 30, 2024 926 PM/a.py": "print(0)",
            "63-25 - Mary Smith - Oct 1, 2024 1201 AM/a.py": RIGHT,
            "64-25 - John Doe - 24 September 2024 2126 - my - file.py": "print(3)",
            "index.html": "<html>",
        }
    )
    title = "HW3 Points Grade <Numeric MaxPoints:10>"
    header = f"OrgDefinedId,Last Name,First Name,{title},Notes Text Grade,End-of-Line Indicator\n"
    write("d2l.csv", header + "#A1,Smith,Mary,,,#\n#A2,Doe,John,,,#\n")
    flags = ("--gradebook", "d2l.csv", "--max-score", "10", "--feedback-column", "Notes Text Grade")
    done = harness("grade", *arguments, *flags, status=1)
    assert column_of(tmp_path / "d2l-filled.csv", title) == ["10", "2.5"]
    assert column_of(tmp_path / "d2l-filled.csv", "OrgDefinedId") == ["#A1", "#A2"]
    assert "2.5/10" in column_of(tmp_path / "d2l-filled.csv", "Notes Text Grade")[1]
    assert "index.html" not in done.stdout


@pytest.mark.parametrize(
    "sheet",
    [
        "identifier,github_username,github_id,name,HW\ns1,Mary-Jane,5,Mary,\ns2,jane,6,,\ns3,,,,\n",
        "github_username,roster_identifier,student_repository_name,submission_timestamp,HW,points_available\n"
        "mj,s1,hw-3-mary-jane,,0,9\njane,s2,hw-3-jane,,0,9\n",
    ],
)
def test_a_github_classroom_class(harness, download, write, tmp_path, sheet):
    arguments = download({"hw-3-submissions/hw-3-mary-jane/a.py": RIGHT, "hw-3-submissions/hw-3-jane/a.py": "print(3)"})
    write("roster.csv", sheet)
    harness("grade", *arguments, "--gradebook", "roster.csv", status=1)
    assert column_of(tmp_path / "roster-filled.csv", "HW")[:2] == ["100", "25"]


@pytest.mark.verify
def test_moodles_lateness_and_feedback_column_are_found_in_another_language(harness, download, write, tmp_path):
    arguments = download({f"{who}_assignsubmission_file/a.py": RIGHT for who in ("Al_1", "Bo_2", "Cy_3")})
    tail = ',,"100,00",Ja,"Montag, 3. März 2025, 09:00",-,\n'
    write(
        "book.csv",
        "ID,Vollständiger Name,Stand,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung),Kommentar\n"
        + "".join(f"Teilnehmer/in{number},N{number},Abgegeben{tail}" for number in range(100, 200))
        + f"Teilnehmer/in1,Al,Abgegeben – 2 Tage 3 Stunden zu spät - {tail}"
        f'Teilnehmer/in2,Bo,"Abgegeben - Verlängert bis: Freitag, 7. März 2025, 23:59"{tail}'
        f"Teilnehmer/in3,Cy,Abgegeben - Bewertet{tail}",
    )
    harness("grade", *arguments, "--gradebook", "book.csv", "--json", "r.json")
    assert [each["late"] for each in json.loads((tmp_path / "r.json").read_text())["submissions"]] == [
        True,
        False,
        False,
    ]
    assert all("100/100" in cell for cell in column_of(tmp_path / "book-filled.csv", "Kommentar")[100:])


@pytest.mark.verify
def test_the_gradebooks_names_are_on_pages_and_serve_only(harness, download, write, tmp_path):
    arguments = download({"doejane_4821_99120_a.py": RIGHT, "roejohn_4822_99121_a.py": RIGHT})
    write("book.csv", 'Student,ID,Section,HW (7)\n"Doe, Jane Q.",4821,A,\n"Roe, John",4822,A,\n')
    harness("grade", *arguments, "--gradebook", "book.csv", "--html", "r.html", "--feedback", "pages")
    for page in ("r.html", "pages/doejane_4821.html"):
        assert "Doe, Jane Q." in (tmp_path / page).read_text()
    done = harness("grade", *arguments, "--gradebook", "book.csv", "--only", "Jane Q. Doe")
    assert "4821" in done.stdout
    assert "4822" not in done.stdout
    assert column_of(tmp_path / "book-filled.csv", "HW (7)") == ["100", "100"]


def test_an_upload_in_which_nobody_matched_is_not_announced(harness, download, write):
    write("book.csv", "Name,HW\nSomeone Else,\n")
    done = harness("grade", *download({"ann.py": RIGHT, "bob.py": RIGHT}), "--gradebook", "book.csv", status=1)
    assert "to upload" not in done.stdout
    assert "No submission matches" in done.stdout


@pytest.mark.verify
def test_a_forgotten_seed_is_pointed_out(harness, write):
    family = "{name: one, generator: 'make.py:one', count: 1}"
    write("p/problem.yaml", f"format: 1\ngroups: [{{name: all, points: 10, families: [{family}]}}]\n")
    write("p/make.py", "def one(seed, params):\n    return f'{seed % 10**9} 1\\n'\n")
    write("p/solutions/accepted/a.py", RIGHT)
    write("class/ann.py", RIGHT)
    write("late.py", RIGHT)
    assert "suite" not in "".join(harness("grade", "p", "class", "--seed", "77").stderr for _ in range(2))
    assert "a class was graded here with --seed 77" in harness("grade", "p", "late.py").stderr
    assert "the seed was 77 and is now 0" in harness("grade", "p", "class").stderr
