"""How real submissions arrive, and what their authors are told. Graded by the command, as a teacher would."""

import json
import sys

import pytest

from harness.grading.advice import advice
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from tests.harness.programs.helpers import program_of, run


def adder(before="", first="", last="", head="int main()"):
    return (
        f'#include <stdio.h>\n{before}\n{head} {{\n{first}\n    int a, b; scanf("%d %d", &a, &b);\n'
        f'    printf("%d\\n", a + b);\n{last}\n}}\n'
    )


FREOPEN = 'freopen("in.txt", "r", stdin);'
JAVA = """package hw.one;
public class Adder { public static void main(String[] a) {
    java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }"""

# File name, content, verdict, and what the notes must say. None means that there must be no note.
QUIRKS = [
    ("gbk.c", adder(first="// 真誠").encode("gbk"), "AC", "GBK encoding"),
    ("bom.py", "print(sum(map(int, input().split())))\r\n".encode("utf-8-sig"), "AC", "byte order mark"),
    ("web.c", adder().replace("    ", "\xa0 \xa0 "), "AC", "non-breaking spaces"),
    ("crlf-output.c", adder().replace("%d\\n", "%d\\r\\n"), "AC", None),
    ("no-newline.c", adder().replace("%d\\n", "%d"), "AC", None),
    ("old.cpp", adder("#include <bits/stdc++.h>", "register int i;", 'system("pause");', "main()"), "AC", None),
    ("guarded.c", adder(first=f"#ifndef ONLINE_JUDGE\n{FREOPEN}\n#endif"), "AC", None),
    ("wants-lf.c", adder(last="if (getchar() != '\\n') return 1;"), "AC", None),
    ("freopen.c", adder(first=FREOPEN), "WA", "freopen.c line 4: freopen swaps standard input for a file"),
    ("debug.c", adder(first='puts("here");'), "WA", "print only what the statement asks for"),
    ("memset.cpp", adder("#include <stdlib.h>", "memset(0, 0, 0);"), "CE",
     "line 4: memset needs a header; add #include <string.h>"),
    ("limit.cpp", adder("#include <stdlib.h>", "int x = INT_MAX;"), "CE",
     "line 4: INT_MAX needs a header; add #include <limits.h>"),
    ("bits.cpp", adder("#include <bits\\stdc++.h>"), "CE",
     "line 2: a backslash in <bits\\stdc++.h> works only on Windows; write #include <bits/stdc++.h>"),
    ("really-cpp.c", adder("#include <queue>"), "CE", "end the name in .cpp"),
    ("void.c", adder(head="void main()"), "RE", "void main leaves the exit status to chance"),
    ("return.cpp", adder('int greet() { fputs("hi", stderr); }', "greet();"), "RE",
     "line 2: warning: no return statement"),
    ("print.py", "print 1", "CE", "this is Python 2 source"),
    ("raw.py", "raw_input()", "RE", "write input for raw_input"),
    ("numpy-user.py", "import numpy", "RE", "numpy cannot be imported"),
    ("file.py", "import sys\nsys.stdin = open('in.txt')\ninput()", "RE", "line 2: this line swaps standard input"),
    ("plain-wrong.c", adder().replace("a + b", "a - b"), "WA", None),
]  # fmt: skip
COSTLIER_QUIRKS = [
    ("Adder-1.java", JAVA, "AC", "compiled as Adder.java"),
    ("conio.c", adder("#include <conio.h>"), "CE", "conio.h exists only on Windows"),
    ("int64.cpp", adder("__int64 big;"), "CE", "line 2: __int64 exists only on Windows; write long long"),
    ("y1.cpp", adder("#include <math.h>\nint x1, y1;"), "CE", "line 3: y1 is a function of <math.h>"),
    ("void.cpp", adder(head="void main()"), "CE", "line 3: write int main"),
]  # fmt: skip


@pytest.mark.parametrize("quirks", [QUIRKS, pytest.param(COSTLIER_QUIRKS, marks=pytest.mark.verify)])
def test_every_quirk_gets_its_verdict_and_note(harness, write, needs, tmp_path, quirks):
    needs("gcc", "g++", "javac")
    write("sum/problem.yaml", "format: 1\nname: sum\n")
    write("cases/1.in", "20 22\r\n")
    write("cases/1.ans", "42\r\n")
    for name, content, _, _ in quirks:
        write(f"class/{name}", content)
    harness("grade", "sum", "class", "--cases", "cases", "--shrink-seconds", 0, "--json", "out.json", status=1)
    rows = {row["id"]: row for row in json.loads((tmp_path / "out.json").read_text())["submissions"]}
    assert {name: row["verdict"] for name, row in rows.items()} == {name: verdict for name, _, verdict, _ in quirks}
    for name, _, _, note in quirks:
        assert note in " ".join(rows[name]["notes"]) if note else rows[name]["notes"] == [], rows[name]


def notes_on(name, source, verdict=Verdict.WA, messages="", stderr=""):
    return advice(program_of({name: source}), verdict, messages, CaseResult("secret", verdict, stderr=stderr))


@pytest.mark.parametrize(
    "lines",
    [
        f"// {FREOPEN}",
        f"#ifdef LOCAL\n{FREOPEN}\n#endif",
        f"#ifndef ONLINE_JUDGE\n{FREOPEN}\n#endif",
        f'if (fopen("in.txt", "r")) {FREOPEN}',
        f'if (fopen("in.txt", "r")) {{\nputs("");\n{FREOPEN}\n}}',
        f"#define FROM_FILE {FREOPEN}",
        'freopen("/dev/stdin", "r", stdin);',
        'freopen("log.txt", "w", stderr);',
        f'puts(R"({FREOPEN})");',
    ],
)
def test_a_harmless_freopen_is_not_blamed(lines):
    assert notes_on("a.cpp", adder(first=lines)) == ()


@pytest.mark.parametrize("guard", ["#ifdef ONLINE_JUDGE", "#define LOCAL\n#ifdef LOCAL", "#if 1"])
def test_a_guard_that_does_not_guard(guard):
    [note] = notes_on("a.cpp", adder(first=f"{guard}\n{FREOPEN}\n#endif"))
    assert "freopen swaps standard input" in note


def test_an_accepted_program_gets_no_advice():
    assert notes_on("a.c", adder(first=FREOPEN), Verdict.AC) == ()


def test_a_header_that_is_there_is_not_asked_for():
    error = "a.cpp:4:1: error: 'cout' was not declared in this scope"
    assert notes_on("a.cpp", adder("#include <iostream>"), Verdict.CE, error) == ()


def test_stderr_cannot_put_words_in_a_note():
    assert (
        notes_on("a.py", "__import__(input())", Verdict.RE, stderr="ModuleNotFoundError: No module named 'x42'") == ()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs the sandbox")
@pytest.mark.parametrize("line", ["/bin/sh -c :; echo", "exec /bin/sh -c :"])
def test_a_script_that_starts_a_program_is_told_why_it_fails(machine, line):
    verdict, facts = run(machine, program_of({"solve": f"#!/bin/sh\n{line}\n"}))
    [note] = notes_on("solve", "", verdict, stderr=facts.stderr.decode())
    assert "cannot start another" in note


def test_an_odd_space_in_a_literal_is_pointed_out():
    assert notes_on("a.py", "# a\xa0b\nprint('no\xa0way')") == (
        "a.py line 2: text in quotes holds a non-breaking or wide space",
    )
