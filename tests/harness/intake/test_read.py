import os
from pathlib import Path

import pytest

from harness.classroom.submissions import read_submissions
from harness.errors import InputError
from harness.intake import entries, limits
from harness.intake.read import read_program
from tests.harness.intake.helpers import MAIN, files_of, main, zipped

JAVA_MAIN = "public static void main(String[] a) {}"

PROJECTS = {
    "CLion": (
        {
            "hw/main.cpp": MAIN,
            "hw/grid.h": "int f();",
            "hw/grid.cpp": "// int main() {}\nint f() { return main(); }",
            "hw/cmake-build-debug/CMakeFiles/CompilerId.cpp": main("litter"),
            "hw/.idea/a.xml": "",
            "hw/main.exe": "MZ",
            "report.pdf": "%PDF",
        },
        ["hw/main.cpp", "hw/grid.cpp", "hw/grid.h"],
    ),
    "the same work loose and zipped": (
        {"a.c": MAIN, "b.c": "int x;", "all.zip": zipped({"a.c": MAIN, "b.c": "int x;"})},
        ["a.c", "b.c"],
    ),
    "Maven": (
        {
            "src/main/java/App.java": f"class App {{ Queue q; {JAVA_MAIN} }}",
            "src/main/java/Queue.java": f"class Queue {{ {JAVA_MAIN} }}",
            "target/Generated.java": f"class Generated {{ {JAVA_MAIN} }}",
        },
        ["App.java", "Queue.java"],
    ),
    "PyCharm": (
        {
            "solve.py": "import grid\nprint(grid.N)",
            "grid.py": "N = 1\nif __name__ == '__main__':\n    print(N)",
            "test_solve.py": "import solve\nprint(1)",
            "venv/bin/activate_this.py": "print(1)",
        },
        ["solve.py", "grid.py", "test_solve.py"],
    ),
    "Cargo": (
        {"src/main.rs": "mod a;\nfn main() {}", "src/a.rs": "fn f() {}", "Cargo.toml": ""},
        ["src/main.rs", "src/a.rs"],
    ),
    "npm": ({"a.js": "require('./b')", "b.js": "1", "node_modules/c/index.js": "1"}, ["a.js", "b.js"]),
    "a project called test": (
        {"test/main.c": '#include "util.h"\n' + MAIN, "test/util.c": "int x;", "test/util.h": "", "report.pdf": ""},
        ["test/main.c", "test/util.c", "test/util.h"],
    ),
    "a name that ends in test": ({"shortest.py": "import b\nprint(1)", "b.py": "print(2)"}, ["shortest.py", "b.py"]),
    "a program named like a test": (
        {"test_maze.py": "import grid\nprint(grid.N)", "grid.py": "N = 1"},
        ["test_maze.py", "grid.py"],
    ),
    "a main that the compiler never sees": (
        {"maze.c": MAIN, "heap.c": f"int x;\n#ifdef TRY_HEAP\n{MAIN}#endif"},
        ["maze.c", "heap.c"],
    ),
    "modules renamed by a second upload": (
        {"a-1.js": "require('./b')", "b-1.js": "exports.n = 1"},
        ["a-1.js", "b.js"],
    ),
    "a header in another case": (
        {"MAIN.CPP": '#include "util.h"\n' + MAIN, "UTIL.H": "int x;"},
        ["MAIN.CPP", "util.h"],
    ),
    "Rust modules with the same text": (
        {"main.rs": "mod a; mod b;\nfn main() {}", "a.rs": "pub struct S;", "b.rs": "pub struct S;"},
        ["main.rs", "a.rs", "b.rs"],
    ),
    "Notepad": ({"a.cpp.txt": MAIN}, ["a.cpp"]),
}


@pytest.mark.parametrize("title", PROJECTS)
def test_a_students_folder_gives_one_program(take_in, title):
    files, (entry, *others) = PROJECTS[title]
    row = take_in({"bob.c": MAIN, **{f"ann/{name}": content for name, content in files.items()}})["ann"]
    assert files_of(row) == sorted([entry, *others])
    assert row.program.entry == entry


@pytest.mark.parametrize(
    "files",
    [
        {"solve.py": "print(1)", "stress.py": "import solve\nprint(2)"},
        {"main.py": "print(1)", "mine.py": "import main\nprint(2)"},
        {"Maze.java": f"class Maze {{ {JAVA_MAIN} }}", "MazeTest.java": f"class MazeTest {{ Maze m; {JAVA_MAIN} }}"},
        {
            "Maze.java": f"class Maze {{ Util u; {JAVA_MAIN} }}",
            "Util.java": "class Util { Maze m; }",
            "Old.java": f"class Old {{ {JAVA_MAIN} }}",
        },
        {"Maze.java": f"class Maze {{ int b; {JAVA_MAIN} }}", "b.py": "print(1)"},
    ],
)
def test_a_driver_or_a_draft_is_never_graded_in_the_programs_place(take_in, files):
    rows = take_in({"bob.c": MAIN, **{f"ann/{name}": content for name, content in files.items()}})
    assert rows["ann"].invalid_reason.endswith("each have a main program, so a person must choose which to grade")


@pytest.mark.verify
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.java", "class A { void main(String" + " " * 1_000_000),
        ("a.c", "#if defined" + " " * 1_000_000 + "!"),
        ("a.c", "#if 1\n" * 200_000),
        ("a.c", "\r" * 1_000_000 + "x"),
    ],
    ids=["blanks in Java", "blanks in a condition", "nested conditions", "carriage returns"],
)
def test_no_source_stalls_the_class(write, name, source):
    """Each of these would take minutes or hours in quadratic time."""
    [row] = read_submissions([write("ann.zip", zipped({name: source, "b.c": MAIN}))], single=True)
    assert row.program.entry == "b.c"


def test_every_student_gets_a_row_and_a_plain_reason(take_in):
    reasons = {
        "a.pdf": ("%PDF", "a.pdf is a PDF document, not source code"),
        "b.cpp": ("\ufeff \r\n", "b.cpp is empty"),
        "c.rar": ("Rar!", "c.rar is damaged"),
        "d": ("\x7fELF", "an executable is run only when named on the command line"),
        "e.sh": ("#!/bin/sh", "e.sh is not a source file of a known language"),
        "f/": ("", "no file was handed in"),
        "g/one.c": (main(1), "one.c and two.py each have a main program"),
        "g/two.py": ("print(2)", "a person must choose"),
        "h/a.docx": ("", "there is no source file among a.docx and a.png"),
        "h/a.png": ("", ""),
    }
    rows = take_in({name: content for name, (content, _) in reasons.items()})
    assert len(rows) == 8
    for name, (_, reason) in reasons.items():
        row = rows[name.partition("/")[0]]
        assert row.program is None
        assert reason in row.invalid_reason


def test_the_originals_are_never_touched(write):
    path = write("a.c", b"\xef\xbb\xbf" + MAIN.encode())
    program, notes = read_program(path)
    assert (program.source, notes) == (MAIN, ("a.c: repaired a byte order mark",))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    ("members", "ids"),
    [
        ({"hw/ann.c": main(1), "hw/bob.c": main(2)}, ["ann.c", "bob.c"]),
        ({"hw/ann.c": MAIN, "hw/bob.c": MAIN}, ["ann.c", "bob.c"]),
        ({"hw/ann.c": MAIN, "hw/bob.pdf": ""}, ["ann.c", "bob.pdf"]),
        ({"hw/ann.py": "print(1)", "hw/bob.py": "", "hw/cy.py": "x = 1"}, ["ann.py", "bob.py", "cy.py"]),
        ({"x/hw/ann/main.c": MAIN, "x/hw/bob/a.pdf": ""}, ["ann", "bob"]),
        (
            {
                "hw/Ann.java": f"class Ann {{ Queue q; {JAVA_MAIN} }}",
                "hw/Bob.java": f"class Queue {{}} class Bob {{ {JAVA_MAIN} }}",
            },
            ["Ann.java", "Bob.java"],
        ),
        ({"hw/ann/main.c": MAIN}, ["ann"]),
        ({"ann/a.c": '#include "a.h"\n' + MAIN, "ann/a.h": "int x;"}, ["ann"]),
    ],
)
def test_a_wrapper_is_told_from_a_lone_student(write, members, ids):
    assert [row.id for row in read_submissions([write("class.zip", zipped(members))])] == ids


def test_each_entry_of_a_folder_is_a_submission_even_when_alone(write, tmp_path):
    write("class/ann/a.c", main(1))
    write("class/ann/b.c", main(2))
    assert [row.id for row in read_submissions([tmp_path / "class"])] == ["ann"]


def test_single_makes_each_argument_one_submission(write, tmp_path):
    write("ann/main.c", MAIN)
    write("ann/util.c", "int x;")
    paths = [tmp_path / "ann", write("bob.zip", zipped({"a.c": MAIN})), write("cy.7z", "7z")]
    ann, bob, cy = read_submissions(paths, single=True)
    assert (ann.id, files_of(ann), bob.id, files_of(bob)) == ("ann", ["main.c", "util.c"], "bob.zip", ["a.c"])
    assert "is damaged" in cy.invalid_reason
    assert [row.id for row in read_submissions(paths[:2])] == ["main.c", "util.c", "a.c"]


def test_ids_are_unique(write, tmp_path, monkeypatch):
    for name in ("x/a.c", "y/a.c", "y/b.c"):
        write(name, MAIN)
    monkeypatch.chdir(tmp_path)
    rows = read_submissions([Path("x/a.c"), Path("y"), Path("x/a.c")])
    assert [(row.id, row.name) for row in rows] == [
        ("x/a.c", "a.c"),
        ("y/a.c", "a.c"),
        ("b.c", "b.c"),
        ("x/a.c#2", "a.c"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "language"),
    [
        ("a.out", "\x7fELF", "executable"),
        ("solve", "#!/bin/sh\r\necho", "executable"),
        ("solve", "#!/usr/bin/env python3\nprint(1)", "python"),
        ("a.py", "#!/bin/sh\nprint(1)", "python"),
        ("A.C", "#include <stdio.h>\n" + MAIN, "c"),
        ("A.C", "#include <cstdio>\n" + MAIN, "cpp"),
    ],
)
def test_what_a_named_file_is(write, name, content, language):
    path = write(name, content)
    path.chmod(0o755)
    program, _ = read_program(path)
    assert program.language == language
    assert "\r" not in program.source


def test_links_and_pipes_in_a_class_are_not_opened(write, tmp_path):
    answer = write("answer.c", MAIN)
    write("class/cy/a.c", MAIN)
    (tmp_path / "class/ann.c").symlink_to(answer)
    os.mkfifo(tmp_path / "class/bob.c")
    (tmp_path / "class/cy/loop").symlink_to("..")
    assert [row.invalid_reason for row in read_submissions([tmp_path / "class"])] == [
        "ann.c is a link",
        "bob.c is not an ordinary file",
        "cy/loop is a link",
    ]


def test_unusable_arguments(write, tmp_path):
    (tmp_path / "empty").mkdir()
    for path, message in (
        (tmp_path / "absent.c", "absent.c: No such file"),
        (tmp_path / "empty", "empty holds no submissions"),
        (write("class.zip", "<html>"), "class.zip is damaged, or is not a zip file"),
    ):
        with pytest.raises(InputError, match=message):
            read_submissions([path])
    with pytest.raises(InputError, match=r"as a program: a\.pdf is a PDF"):
        read_program(write("a.pdf", "%PDF"))


def test_overfull_folders_fail_their_students_alone(write, tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "_MOST_UNDER_ONE_NAME", 5)
    monkeypatch.setattr(limits, "FILES_A_CLASS", 8)
    for name in ("cy/a.c", *(f"{student}/{number}" for student in ("ann", "bob") for number in range(6))):
        write(f"class/{name}", MAIN)
    reasons = [row.invalid_reason[:19] for row in read_submissions([tmp_path / "class"])]
    assert reasons == ["ann holds more than", "bob holds more than", ""]
