"""The keys of problem.yaml that bear on languages, from the file to the verdict."""

import json
import sys

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.programs.languages import LANGUAGES
from harness.programs.program import BuildOptions
from harness.programs.settings import is_allowed_flag
from tests.harness.programs.helpers import output, program_of, run

PYTHON_SUM = "print(sum(map(int, input().split())))\n"
NUMPY_SUM = "import numpy\nprint(int(numpy.ones(2) @ numpy.array(input().split(), float)))\n"
C_SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


@pytest.fixture
def problem(write):
    def make(settings):
        write("sum/cases/1.in", "20 22\n")
        write("sum/cases/1.ans", "42\n")
        return write("sum/problem.yaml", settings + "\n").parent

    return make


@pytest.fixture
def graded(problem, write, harness, tmp_path):
    def grade(settings, name, source):
        harness("grade", problem(settings), write(name, source), "--json", tmp_path / "out.json", status=None)
        return json.loads((tmp_path / "out.json").read_text())["submissions"][0]

    return grade


@pytest.mark.verify
def test_numpy_can_be_imported_only_where_the_problem_lists_it(graded):
    assert graded("python_packages: [numpy]", "a.py", NUMPY_SUM)["verdict"] == "AC"
    assert graded("title: Sum", "a.py", NUMPY_SUM)["verdict"] == "RE"
    assert "standard library, numpy and" in graded("python_packages: [numpy]", "a.py", "import click")["notes"][0]


@pytest.mark.verify
def test_a_missing_package_is_the_judges_fault(graded):
    result = graded("python_packages: [absent-package]", "a.py", PYTHON_SUM)
    assert result["verdict"] == "JE"
    assert "-m pip install absent-package" in result["notes"][0]


def test_a_package_brings_its_dependencies_read_only_and_nothing_else(machine, monkeypatch):
    monkeypatch.setenv("HARNESS_PYTHON", sys.executable)
    source = """
import os, jinja2, markupsafe
site = os.path.dirname(os.path.dirname(os.path.realpath(jinja2.__file__)))
for act in ("import click", "open(jinja2.__file__, 'a')", "open(site + '/click/core.py')"):
    try:
        exec(act)
    except Exception as error:
        print(type(error).__name__)
"""
    program = program_of({"a.py": source}, options=BuildOptions(python_packages=("jinja2",)))
    assert output(machine, program).split() == ["ModuleNotFoundError", *["PermissionError"] * 2]


@pytest.mark.verify
def test_the_model_solution_answers_with_the_packages(problem, write, harness):
    folder = problem("python_packages: numpy")
    (folder / "cases/1.ans").unlink()
    write("sum/solutions/accepted/model.py", NUMPY_SUM)
    assert harness("grade", folder, write("b.py", PYTHON_SUM)).returncode == 0


def test_another_language_is_invalid(graded):
    result = graded("languages: [Python, c++]", "a.c", C_SUM)
    assert (result["verdict"], result["notes"]) == ("INVALID", ["a.c is C, but this problem accepts only Python, C++"])
    assert graded("languages: [Python, c++]", "a.py", PYTHON_SUM)["verdict"] == "AC"


def test_flags_change_the_verdict_despite_the_cache(graded):
    source = C_SUM.replace("int a, b;", "int a, b, unused;")
    assert graded("title: Sum", "a.c", source)["verdict"] == "AC"
    assert graded("flags: {c: -Wall -Werror}", "a.c", source)["verdict"] == "CE"


@pytest.mark.verify
def test_a_flag_that_the_compiler_refuses_is_the_judges_fault(graded):
    result = graded("flags: {c: [-std=c77]}", "a.c", C_SUM)
    assert result["verdict"] == "JE"
    assert "check the problem's flags (-std=c77)" in result["notes"][0]


@pytest.mark.verify
def test_a_chosen_standard_is_the_only_one_tried(machine):
    source = (
        'extern "C" int printf(const char *, ...);\nint main() { auto n = 42uz; printf("%d", __cplusplus > 202002); }'
    )
    assert output(machine, program_of({"a.cpp": source}, options=BuildOptions(("-std=c++2b",)))) == "1"
    assert not machine.build(program_of({"a.cpp": source}, options=BuildOptions(("-std=c++98",)))).executable


def test_a_run_flag_reaches_the_interpreter(machine):
    assert output(machine, program_of({"a.py": "print(__debug__)"}, options=BuildOptions(("-O",)))) == "False"


@pytest.mark.parametrize(
    "flag",
    [
        *("-fplugin=x.so", "-B.", "-wrapper", "@args", "-include", "-I/", "-specs=x", "-o", "x.c", "-Wl,-T,x"),
        *("-Wp,-include,x", "-Wa,x", "-DX=/etc/passwd", "-J-Xmx1g", "-processor", "-Clinker=x", "-c", "--require=x"),
    ],
)
def test_no_flag_can_name_a_file_or_a_program(problem, flag):
    assert not any(is_allowed_flag(language, flag) for language in LANGUAGES)
    with pytest.raises(InputError, match="is not a flag that a problem may give for C"):
        load_problem(str(problem(f"flags: {{cpp: ['{flag}']}}")))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("title: x\nlanguages: [pyton]", "pyton is not a known language.*python"),
        ("flags: {cobol: [-x]}", "cobol is not a known language"),
        ("python_packages: ['../x']", "a package's name alone"),
        ("recursion_limit: 1", "recursion_limit"),
    ],
)
def test_a_bad_setting_is_named(problem, settings, message):
    with pytest.raises(InputError, match=message):
        load_problem(str(problem(settings)))


@pytest.mark.parametrize(("depth", "verdict"), [(998, "AC"), (1000, "RE")])
def test_the_recursion_limit_counts_as_pythons_own_does(machine, depth, verdict):
    source = f"def down(n): return n and down(n - 1)\ndown({depth})"
    assert run(machine, program_of({"a.py": source}, options=BuildOptions(recursion_limit=1000)))[0] == verdict
    assert run(machine, program_of({"a.py": f"import sys\nsys.setrecursionlimit(1000)\n{source}"}))[0] == verdict


def test_missing_headers_are_supplied_with_a_note(graded):
    source = 'int main() { int n[2]; memset(n, 0, 8); scanf("%d %d", n, n + 1);'
    source += 'printf("%d", n[0] + n[1] % INT_MAX); }'
    assert graded("title: Sum", "a.cpp", source)["verdict"] == "CE"
    result = graded("supply_headers: true", "a.cpp", source)
    assert result["verdict"] == "AC"
    assert result["notes"] == ["a.cpp: supplied the missing #include <climits>, #include <cstdio>, #include <cstring>"]


def test_an_undeclared_function_of_c_gets_its_true_type(machine):
    source = '#include <stdio.h>\nint main() { printf("%.1f", (double) atof("1.5")); }'
    assert output(machine, program_of({"a.c": source}, options=BuildOptions(supply_headers=True))) == "1.5"


def test_another_error_stays_the_programs_own(machine):
    built = machine.build(
        program_of({"a.c": "int main() { return INT_MAX }"}, options=BuildOptions(supply_headers=True))
    )
    assert not built.executable
    assert not built.notes
