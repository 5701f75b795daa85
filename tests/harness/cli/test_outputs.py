"""No output replaces a user's file, and two commands never mix their files in one folder."""

import os
import re
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait

import click
import pytest

from harness.cli.main import COMMANDS
from harness.cli.main import harness as group
from harness.cli.outputs import Output
from harness.errors import InputError
from harness.formats.new import template, write_draft
from harness.support import output_folder
from harness.support.output_folder import locked, replacing

ADD = "print(sum(map(int, input().split())))\n"
GRADES = "name,Lab\nann,\nbob,\n"


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def desk(write, tmp_path):
    """A teacher's folder: a problem, a class, and files of their own."""
    files = {
        "sum/problem.yaml": "format: 1\n",
        "sum/cases/1.in": "2 3\n",
        "sum/cases/1.ans": "5\n",
        "sum/solutions/accepted/add.py": ADD,
        "class/ann.py": ADD,
        "class/bob.py": "",
        "grades.csv": GRADES,
        "download.csv": GRADES,
        "excel.csv": "\ufeffname,Exam\r\nann,7\r\n",
        "mine.json": '{"format": 1, "submissions": []}',
        "mine.html": "<!DOCTYPE html>\n<title>class results</title>",
        "mine.xml": '<?xml version="1.0"?>\n<quiz/>',
        "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>',
        "notes/week1.txt": "notes",
    }
    for name, text in files.items():
        write(name, text)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ann.py", ADD)
    (tmp_path / "soft.csv").symlink_to("grades.csv")
    os.link(tmp_path / "grades.csv", tmp_path / "hard.csv")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("grade sum --html class.zip", "not an HTML report"),
        ("grade sum class.zip --html ./class.zip", "being read as SUBMISSION"),
        ("grade sum --csv class/ann.py class/bob.py", "not a CSV report"),
        ("grade sum class --csv class/bob.py", "not a CSV report"),
        ("grade sum class --json sum/cases/1.ans", "not a JSON report"),
        ("grade sum class --json mine.json", "not a JSON report"),
        ("grade sum class --json missing/../mine.json", "not a JSON report"),
        ("grade sum class --html mine.html", "not an HTML report"),
        ("grade sum class --junit mine.xml", "not a JUnit report"),
        ("grade sum class --csv soft.csv", "not a CSV report"),
        ("grade sum class --gradebook grades.csv --column Lab --csv hard.csv", "being read as --gradebook"),
        ("grade sum class --gradebook grades.csv --column Lab --csv download.csv", "not a CSV report"),
        ("grade sum class --gradebook grades.csv --column Lab --csv excel.csv", "not a CSV report"),
        ("grade sum class --gradebook grades.csv --column Lab --html grades-filled.csv", "which is --"),
        ("grade sum class --json new --html class/../new", "which is --"),
        ("grade sum class --json new --feedback new/pages", "which is --"),
        ("grade sum class --feedback mine.html", "not a folder"),
        ("fuzz flip class/ann.py --json class/ann.py", "being read as PROGRAM"),
        ("shrink sum class/ann.py sum/cases/1.in --json sum/cases/1.in", "being read as FILE"),
        ("stress class/ann.py class/ann.py --generator class/ann.py --json mine.json", "not a JSON report"),
        ("strength sum --json sum/problem.yaml", "not a JSON report"),
        ("solve flip --svg logo.svg", "not an SVG drawing"),
        ("export sum --format kattis -o class.zip", "not an unchanged export"),
        ("export sum --format fps -o mine.xml", "not an unchanged export"),
        ("export sum --format kattis -o notes", "not an unchanged export"),
        ("export sum --format kattis -o sum", "being read as PROBLEM"),
        ("new notes", "not empty"),
        ("new sum/cases --cases sum/cases", "not empty"),
        ("similar class --html class.zip", "not an HTML report"),
        ("similar class --starter mine.json --json mine.json", "being read as --starter"),
        ("stress class/ann.py class/ann.py --input notes/week1.txt --json notes/week1.txt", "not a JSON report"),
        ("grade sum class --gradebook grades.csv --feedback-zip class.zip", "not a zip of feedback"),
    ],
)
def test_a_users_file_is_never_replaced(harness, desk, command, cause):
    before = snapshot(desk)
    done = harness(*command.split(), status=2)
    assert cause in done.stderr and not done.stdout
    assert snapshot(desk) == before


def test_earlier_reports_and_empty_files_are_replaced_even_inside_an_input(harness, desk, write):
    write("made-by-mktemp", "")
    reports = "--json made-by-mktemp --csv sum/r.csv --html sum/r.html --junit r.xml --feedback pages"
    for score in (10, 77):
        harness("grade", "sum", "class/ann.py", "--max-score", score, *reports.split())
    assert all("77" in (desk / name).read_text() for name in ("made-by-mktemp", "sum/r.csv", "sum/r.html", "r.xml"))
    harness("shrink", "sum", "class/ann.py", "sum/cases/1.in", "--json", "made-by-mktemp")
    harness("grade", "sum", "--json", "made-by-mktemp", "--csv", os.devnull, "--html", os.devnull)
    assert "not an HTML report" in harness("grade", "sum", "--html", next(desk.glob("pages/*")), status=2).stderr


def test_a_filled_gradebook_is_replaced_but_another_file_of_its_name_is_not(harness, desk, write):
    command = ["grade", "sum", "class/ann.py", "--gradebook", "grades.csv", "--column", "Lab"]
    for score in (10, 77):
        harness(*command, "--max-score", score)
    assert "ann,77" in (desk / "grades-filled.csv").read_text()
    write("grades-filled.csv", "name,Lab\nann,marked by hand\n")
    assert "not a CSV report" in harness(*command, status=2).stderr


def test_an_earlier_drawing_is_replaced_until_it_is_edited(harness, desk, write):
    write("sum/problem.yaml", "format: 1\ntools: {draw: 'art.py:draw'}\n")
    write("sum/art.py", "def draw(text, params): return f'<svg><text>{text}</text></svg>'")
    for text in ("1 2\n", "3 4\n"):
        harness("solve", "sum", "--svg", "out.svg", stdin=text)
    assert (desk / "out.svg").read_text() == "<svg><text>3 4\n</text></svg>"
    write("out.svg", "<svg><text>3 and 4</text></svg>")
    assert "not an SVG drawing" in harness("solve", "sum", "--svg", "out.svg", stdin="1 2\n", status=2).stderr


def test_a_built_in_problems_drawing_is_replaced_on_any_machine(harness, desk, monkeypatch):
    for cache in ("first", "second"):
        monkeypatch.setenv("HARNESS_CACHE", str(desk / cache))
        harness("solve", "flip", "--svg", "out.svg", stdin="bwwb\nbbwb\nbwwb\nbwww\n")
    assert (desk / "out.svg").read_text().startswith("<svg")


def test_generate_keeps_the_suite_that_it_reads_and_the_manifest_is_no_report(harness, desk):
    harness("generate", "sum", "-o", "data")
    before = snapshot(desk)
    assert "would be replaced" in harness("generate", "data", "-o", "data", status=2).stderr
    assert "not a JSON report" in harness("strength", "sum", "--json", "data/manifest.json", status=2).stderr
    assert snapshot(desk) == before


def test_every_option_that_writes_says_so_in_its_type():
    context = click.Context(group)
    options = [param for name in COMMANDS for param in group.get_command(context, name).params]
    writers = [
        option
        for option in options
        if isinstance(option, click.Option)
        and not option.is_flag
        and (re.match("(Also |Where to )?(write|save)", option.help or "", re.I) or "--output" in option.opts)
    ]
    assert len(writers) > 10
    assert [option.opts for option in writers if not isinstance(option.type, Output)] == []


@pytest.mark.parametrize(
    "command", ["generate sum -o out", "export sum --format dmoj -o out", "new out", "grade sum --feedback out"]
)
@pytest.mark.verify
def test_a_second_writer_waits_for_the_first(harness, desk, command):
    with ThreadPoolExecutor(1) as pool:
        with locked(desk / "out"):
            second = pool.submit(harness, *command.split(), env={})
            assert not wait([second], timeout=1.5).done
            assert not list((desk / "out").iterdir())
        second.result()
    assert snapshot(desk / "out")


def test_waiting_ends_in_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr(output_folder, "SECONDS_TO_WAIT", 0.1)
    with locked(tmp_path), pytest.raises(InputError, match="another command is using"):
        write_draft(template(), tmp_path)


KILLED = """
import os, pathlib, sys
from harness.support.output_folder import replacing
rename, left = pathlib.Path.rename, int(sys.argv[1])
def fatal(*arguments):
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), 9)
    return rename(*arguments)
pathlib.Path.rename = fatal
with replacing(pathlib.Path("out")) as staged:
    for name in "ac":
        (staged / name).write_text("new")
"""


def kill_after(moves, folder):
    assert subprocess.run([sys.executable, "-c", KILLED, str(moves)], cwd=folder).returncode == -signal.SIGKILL


@pytest.mark.parametrize("moves", range(4))
def test_a_killed_replacement_is_undone_by_the_next(tmp_path, write, moves):
    write("out/a", "old"), write("out/b", "old")
    kill_after(moves, tmp_path)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out"):
        raise KeyboardInterrupt
    assert snapshot(tmp_path / "out") == {"a": b"old", "b": b"old"}


@pytest.mark.parametrize("command", ["export sum --format dmoj -o out", "new out"])
def test_a_killed_command_does_not_block_its_rerun(harness, desk, command):
    kill_after(1, desk)
    harness(*command.split())
    assert not [path for path in (desk / "out").iterdir() if path.name in ("a", "c") or path.suffix == ".partial"]
