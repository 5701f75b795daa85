"""Adapted programs, built and called as each judge calls them."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from harness.export.adapters import adapt
from harness.export.checkers import comparing_checker
from harness.export.package import Package, UnfitError
from harness.formats.load import load_problem
from harness.judging.compare import compare
from harness.model.problem import Comparison
from harness.model.roles import Role
from harness.model.suite import Case, Group, Suite
from harness.model.verdict import Verdict
from harness.support.blob import Blob
from tests.harness.export.helpers import CHECKERS, with_checker


def command_for(program, folder):
    path = folder / program.entry
    path.write_bytes(program.files[0][1].read())
    if program.language == "python":
        return [sys.executable, "-IS", path]
    subprocess.run(["gcc" if program.language == "c" else "g++", path, "-o", folder / "built"], check=True)
    return [folder / "built"]


def ask(command, caller, folder, output, answer=b"Is 2\n"):
    """The share of the marks, or None for a judge error."""
    (folder / "notes").mkdir(parents=True)
    for name, content in {"in": b"1\n", "out": output, "ans": answer}.items():
        (folder / name).write_bytes(content)
    arguments = {"kattis": ["in", "ans", "notes/"], "hustoj": ["in", "ans", "out"]}.get(caller, ["in", "out", "ans"])
    stdin = output if caller == "kattis" else b""
    done = subprocess.run([*command, *arguments], input=stdin, cwd=folder, capture_output=True, timeout=60)
    if caller == "kattis":
        multiplier = folder / "notes/score_multiplier.txt"
        return {42: float(multiplier.read_text()) if multiplier.exists() else 1, 43: 0}.get(done.returncode)
    if caller != "hustoj":
        partial = b"partial 500000/1000000\n" if caller == "dmoj" else b"points 0.5"
        assert done.stderr.startswith({0: b"ok ", 1: b"wrong answer ", 7: partial, 3: b"FAIL "}[done.returncode])
    return {0: 1, 1: 0, 7: 0.5}.get(done.returncode)


@pytest.mark.parametrize(
    ("kind", "caller"),
    [
        *((kind, "testlib" if "kattis" in kind else "kattis") for kind in CHECKERS),
        *[("function", "dmoj"), ("plain-c", "testlib"), ("testlib-cpp", "dmoj"), ("testlib-cpp", "hustoj")],
    ],
)
@pytest.mark.verify
def test_a_checker_rules_alike_under_another_convention(twice, tmp_path, kind, caller):
    source = twice(**with_checker(kind))
    program = adapt(source, Package(), source.rules.tools["check"], Role.CHECK, caller, multiplier=True)
    command = command_for(program, tmp_path)
    shares = {
        word: ask(command, caller, tmp_path / word, word.encode()) for word in ("2", "3", "nothing", "half", "crash")
    }
    half = 0 if kind == "plain-c" or caller == "hustoj" else 0.5
    assert shares == {"2": 1, "3": 0, "nothing": 0, "half": half, "crash": None}


@pytest.mark.parametrize(
    ("tool", "files"),
    [
        ("rules.py:validate", {}),
        (
            "lib/v.py:f",
            {"lib/v.py": "from . import w\nf = w.f", "lib/w.py": "def f(t, p):\n assert int(t) <= p['most']"},
        ),
        ({"program": "v.py", "args": ["{most}"]}, {"v.py": "import sys\nassert int(input()) <= int(sys.argv[1])"}),
        ("v.c", {"v.c": '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); if (n > 1000) return 1; }'}),
    ],
)
@pytest.mark.verify
def test_a_validator_stands_alone(twice, tmp_path, tool, files):
    source = twice(tools={"validate": tool}, files=files)
    command = command_for(adapt(source, Package(), source.rules.validators[-1], Role.VALIDATE, "kattis"), tmp_path)
    statuses = [subprocess.run(command, input=text, capture_output=True).returncode for text in (b"1000\n", b"1001\n")]
    assert statuses[0] == 42 and statuses[1] not in (0, 42)


@pytest.mark.parametrize(("name", "legal"), [("maze-p4011", False), ("maze", True)])
def test_a_built_in_validator_takes_its_parameters_along_and_runs_on_pypy(twice, tmp_path, needs, name, legal):
    needs("pypy3")
    problem, package = load_problem(name), Package()
    suite = Suite((Group(problem.groups[0].rules, (Case("a", Blob.of(b"1 1 1\n0\n0\n"), Blob.of(b"0\n")),)),), None)
    source = replace(twice(), problem=problem, suite=suite)
    path = command_for(adapt(source, package, problem.rules.validators[-1], Role.VALIDATE, "kattis"), tmp_path)[-1]
    done = subprocess.run(["pypy3", path], input=b"11 1 1\n0\n0\n", capture_output=True, cwd=tmp_path)
    assert done.returncode == (42 if legal else 43), done.stderr
    assert package.notes == []


def test_what_the_judge_must_provide_is_noted(twice):
    code = "import yaml\ndef f(text, params):\n    match text:\n        case _: pass\n"
    source, package = twice(tools={"validate": "v.py:f"}, files={"v.py": code}), Package()
    adapt(source, package, source.rules.validators[-1], Role.VALIDATE, "kattis")
    assert "imports yaml" in package.notes[0] and "newer than Python 3.9" in package.notes[1]


def test_a_tool_that_needs_a_data_file_is_not_handed_over(twice):
    code = "import pathlib\ndef f(*given):\n    return bool(pathlib.Path(__file__).with_name('words.txt').read_text())"
    source = twice(tools={"check": "c.py:f"}, files={"c.py": code, "words.txt": "a"}, tool_files=["words.txt"])
    with pytest.raises(UnfitError, match=r"the checker c.py:f does not work as one file"):
        adapt(source, Package(), source.rules.tools["check"], Role.CHECK, "kattis")


@pytest.mark.parametrize(
    "comparison", [Comparison(), Comparison(False, True, None, 0.1), Comparison(False, False, 0.5, None)]
)
@pytest.mark.verify
def test_the_exported_comparison_agrees_with_ours(tmp_path, needs, comparison):
    needs("g++")
    command = command_for(comparing_checker(comparison).program, tmp_path)
    alike = [
        [b"1", b"1.0", b"+1.", b"1.05", b".9e0", b"1.4", b"0x1", b"1e", b"1_0", b"1E0"],
        [b"yes", b"YES", b"yes\0", b"\xff", b"inf", b"1e999", b"nan"],
        [b" ", b" ", b" ", b"\n", b"\r\n", b"\x0b", b""],
    ]
    random, verdicts = Random(7), set()
    for number in range(80):
        kinds = [alike[2], random.choice(alike[:2]), alike[2]]
        answer = [random.choice(kind) for kind in kinds]
        output = [random.choice([piece, random.choice(kind)]) for piece, kind in zip(answer, kinds, strict=True)]
        judgement = compare(b"".join(answer), b"".join(output), comparison)
        share = ask(command, "testlib", tmp_path / str(number), b"".join(output), b"".join(answer))
        assert share == judgement.fraction, (answer, output)
        verdicts.add(judgement.verdict)
    assert verdicts == {Verdict.AC, Verdict.WA}


READS_OUTPUT = '#include <stdio.h>\n%s\nint n = 0; fscanf(fopen(argv[2], "r"), "%%*s %%d", &n); %s }\n'


def shares_of(twice, folder, tool, files, caller):
    """For a right output and a wrong one."""
    source = twice(tools={"check": tool}, files=files)
    command = command_for(adapt(source, Package(), source.rules.tools["check"], Role.CHECK, caller), folder)
    return [ask(command, caller, folder / word, f"Is {word}".encode()) for word in "23"]


@pytest.mark.parametrize(
    "heading",
    [
        "int main(int, char **argv) {",
        "int main(int argc, char *argv[]) // input, output (the program's), answer\n{",
        "auto main([[maybe_unused]] const int /* count */, char const *const *argv) -> int {",
    ],
)
def test_main_gets_its_arguments_however_it_is_spelt(twice, tmp_path, heading):
    files = {"check.cpp": READS_OUTPUT % (heading, "return n != 2;")}
    assert shares_of(twice, tmp_path, "check.cpp", files, "kattis") == [1, 0]


def test_a_main_that_cannot_be_found_is_refused(twice, tmp_path):
    heading = "// int main(int argc, char **argv) {\n#define START main\nint START(int argc, char **argv) {"
    with pytest.raises(UnfitError, match=r"check\.c has no plain `int main"):
        shares_of(twice, tmp_path, "check.c", {"check.c": READS_OUTPUT % (heading, "return n != 2;")}, "kattis")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("c.c", READS_OUTPUT % ("#include <unistd.h>\nint main(int argc, char **argv) {", "_exit(n != 2);")),
        ("c.cpp", READS_OUTPUT % ("#include <cstdlib>\nint main(int argc, char **argv) {", "std::_Exit(n != 2);")),
        ("c.py", "import os, sys\nos._exit(int(open(sys.argv[2]).read().split() != ['Is', '2']))"),
    ],
    ids=["c", "cpp", "python"],
)
def test_an_immediate_exit_is_translated_too(twice, tmp_path, name, code):
    assert shares_of(twice, tmp_path, name, {name: code}, "kattis") == [1, 0]
