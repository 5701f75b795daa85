"""A package's validators: which files count, Checktestdata, and those that cannot run."""

import zipfile

import pytest

from harness.errors import InputError
from tests.harness.formats.kattis.parts import ACCEPTS, CURRENT, LEGACY, MODERN, RIGHT

QUICK = ("--shrink-seconds", 0, "-j", 1, "--time-limit", 5)
SOLVED = LEGACY | {"submissions/accepted/a.py": RIGHT}
CUSTOM = LEGACY | {"problem.yaml": "validation: custom"}
TWO_DIGITS = "INT(1, 9, a) SPACE INT(0, 9, b) NEWLINE\nASSERT(a / b >= 0)\n"


@pytest.mark.parametrize(
    ("files", "entry", "warnings"),
    [
        ({"output_validators/a/a.py": ACCEPTS, "output_validators/a.ctd.template": ""}, "a.py", 1),
        (
            {"output_validators/a.py": ACCEPTS, "output_validators/Makefile": "", "output_validators/old/a.in": ""},
            "a.py",
            2,
        ),
        ({"output_validators/a/a.cpp": "int main() {}", "output_validators/a/plot.py": ""}, "a.cpp", 0),
        ({"output_validators/run": "#!/bin/sh\n", "output_validators/a.c": ""}, "run", 0),
        ({"output_validator/a/run": "#!/bin/sh\n"}, "run", 0),
        ({"problem.yaml": "name: Sum", "output_validators/a.py": ACCEPTS}, "a.py", 1),
    ],
)
def test_the_checker_is_found_among_other_files(load, files, entry, warnings):
    problem = load(CUSTOM | files)
    assert (problem.rules.tools["check"].name, problem.rules.further_checkers) == (entry, ())
    assert len(problem.warnings) == warnings


def test_a_checker_that_cannot_run_is_never_passed_over(load):
    with pytest.raises(InputError, match=r"\.rb is not a supported language"):
        load(CUSTOM | {"output_validators/a.py": ACCEPTS, "output_validators/b.rb": ""})


@pytest.mark.parametrize(
    ("source", "is_python_2"),
    [
        ("print 'yes'", True),
        ("if 1: print x, y", True),
        ("read = raw_input", True),
        ("for i in xrange(3): print(i)", True),
        ("print (1)  # print 2\n'''\nprint x\n'''", False),
        ("try: input = raw_input\nexcept NameError: pass", False),
        ("xrange = range\nprint(*xrange(3))", False),
        ("say = lambda: print if 1 else None", False),
    ],
)
def test_python_2_is_known_without_a_shebang(load, source, is_python_2):
    problem = load(LEGACY | {"submissions/accepted/a.py": source})
    assert (len(problem.solutions), len(problem.warnings)) == ((0, 1) if is_python_2 else (1, 0))


def test_checktestdata_judges_inputs_and_is_exported_as_it_is(harness, package, write):
    script = "\ufeff" + TWO_DIGITS.replace("\n", "\r\n")
    files = {"input_validators/digits.ctd": script.encode(), "data/testdata.yaml": "input_validator_flags: --small"}
    folder = package(SOLVED | files | {".timelimit": "5"})
    for name, text in {"good": "3 4\n", "large": "3 10\n", "zero": "3 0\n", "long": "3 4\n5\n"}.items():
        write(f"tried/{name}.in", text)
    said = harness("validate", folder, "tried", status=1).stdout
    assert [name for name in ("good", "large", "zero", "long") if f"{name}.in: invalid" in said] == [
        "large",
        "zero",
        "long",
    ]
    assert "digits.ctd: 1:3" in said
    harness("export", folder, "--format", "kattis", "-o", "out.zip")
    with zipfile.ZipFile(folder.parent / "out.zip") as archive:
        assert [archive.read(name).decode() for name in archive.namelist() if ".ctd" in name] == [TWO_DIGITS]


@pytest.mark.parametrize(
    ("name", "source", "warning"),
    [
        ("a.ctd", "INT(1,", "a.ctd is not valid Checktestdata"),
        ("a.py", "def", "a.py does not build"),
        ("a.viva", "<n>;", ".viva is not a supported language"),
    ],
)
def test_an_input_validator_that_cannot_run_stops_no_grading(harness, package, name, source, warning):
    ran = harness("grade", package(SOLVED | {f"input_validators/{name}": source}), *QUICK)
    assert warning in ran.stderr and "1 of 1 as labelled" in ran.stdout


def test_a_solution_whose_language_is_not_installed_is_left_out(harness, package, monkeypatch):
    monkeypatch.setenv("HARNESS_GO", "no-such-compiler")
    ran = harness("grade", package(SOLVED | {"submissions/accepted/b.go": "package main"}), *QUICK)
    assert "accepted/b.go is left out" in ran.stderr and "1 of 1 as labelled" in ran.stdout


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (("validate", "sum/data"), "put a validator in input_validators/"),
        (("solve", "sum/data/secret/1.in"), "put a solution in submissions/accepted/"),
        (("crosscheck",), "put a solution in submissions/accepted/"),
        (("strength",), "put a solution in submissions/wrong_answer/"),
    ],
)
def test_advice_is_in_the_packages_own_words(harness, package, command, advice):
    said = harness(command[0], package(MODERN), *command[1:], status=2).stderr
    assert advice in said and "`tools`" not in said and " solutions/" not in said


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"problem.yaml": ""}, "`float_absolute_tolerance 1e-6` in `validator_flags`, or --tolerance 1e-6"),
        ({"problem.yaml": CURRENT}, "`float_absolute_tolerance 1e-6` in `output_validator_args`, or --tolerance 1e-6"),
        ({}, "would accept that with --tolerance 1e-6"),
    ],
)
def test_a_note_on_decimals_names_only_what_the_problem_can_use(harness, package, write, files, advice):
    folder = package(files | {"secret/1*": ("1\n", "0.500000000\n")})
    said = harness("grade", folder, write("half.py", "print(0.5)"), *QUICK, status=1).stdout
    assert advice in " ".join(said.split())
