import pytest

from harness.judging.compare import compare
from harness.model.problem import Comparison


@pytest.mark.parametrize(
    ("mode", "answer", "output", "verdict"),
    [
        ("lines", "a b\nc\n", "a b \t\r\nc\n\n", "AC"),
        ("lines", "a b\nc\n", "a b c\n", "WA"),
        ("lines", " *\n***\n", "*\n***\n", "WA"),
        ("lines", "a\n\nb\n", "a\nb\n", "WA"),
        ("lines", "a\n", "a\nb\n", "WA"),
        ("lines", "x 1.0\n", "x 1.001\n", "AC"),
        ("exact", "a\n", "a", "AC"),
        ("exact", "a\n", "a \n", "WA"),
        ("exact", "a\n", "a\n\n", "WA"),
        ("exact", "", "\n\n", "WA"),
        ("numbers", "98.6\n", "That is 98.60°F. Goodbye!", "AC"),
        ("numbers", "Average: 2.5\n", "average=2.501.", "AC"),
        ("numbers", "2.5\n", "2.6", "WA"),
        ("numbers", "-5\n", "It is 5", "WA"),
        ("numbers", "-5 -6\n", "\N{MINUS SIGN}5, -$6", "AC"),
        ("numbers", "3 5\n", "range 3-5", "AC"),
        ("numbers", "5\n", "-----5", "AC"),
        ("numbers", "0.5 1000\n", ".5 and 1e3", "AC"),
        ("numbers", "5\n", "No.5", "AC"),
        ("numbers", "1234567.5\n", "$1,234,567.50", "AC"),
        ("numbers", "100 200\n", "100,200", "AC"),
        ("numbers", "1 2 3\n", "[1,2,3]", "AC"),
        ("numbers", "7\n", "\x1b[32m7\x1b[0m", "AC"),
        ("numbers", "7\n", "6 7 8", "WA"),
        ("numbers", "7\n", "7 7", "WA"),
        ("numbers", "1 2\n", "2 1", "WA"),
        ("numbers", "7\n", "nan", "WA"),
        ("numbers", "1" + "0" * 400, "1" + "0" * 399 + "1", "WA"),
        ("numbers", "No solution\n", "no solution.", "AC"),
        ("numbers", "Even\n", "Odd", "WA"),
        ("numbers", "Even\n", "", "WA"),
        ("numbers", "**\n", "*", "WA"),
    ],
)
def test_modes(mode, answer, output, verdict):
    comparison = Comparison(mode=mode, absolute_tolerance=None if mode == "exact" else 0.01)
    assert compare(answer.encode(), output.encode(), comparison).verdict == verdict


@pytest.mark.verify
def test_a_near_miss_names_its_setting(write, marks):
    write("p/problem.yaml", "format: 1\ncomparison: exact\n")
    write("p/cases/a.in", "1\n")
    write("p/cases/a.ans", "Half: 0.500000\n")
    sources = {
        "mode: lines": "print('Half: 0.500000 ')",
        "mode: tokens": "print('Half:\\n0.500000')",
        "case_sensitive: false": "print('half: 0.500000')",
        "--tolerance 1e-6": "print('Half: 0.5')",
        "ignore_prompts: true": "input('Number 1: ')\nprint('Half: 0.500000')",
        "mode: numbers": "print('It is 0.5')",
    }
    graded = marks({f"s{number}.py": source for number, source in enumerate([*sources.values(), "print('Half: 2')"])})
    for number, setting in enumerate(sources):
        assert setting in str(graded[f"s{number}"]["notes"])
    assert graded["s6"]["notes"] == []


def test_flags_set_the_comparison_of_bare_cases(harness, write):
    write("cases/a.in", "37\n")
    write("cases/a.ans", "98.6\n")
    write("f.py", "print(f'{float(input(\"Reading 1: \")) * 1.8 + 32.001}°F')")
    flags = {"compare": ("--compare", "numbers"), "tolerance": ("--tolerance", 0.001), "prompts": ("--ignore-prompts",)}
    for left_out in (*flags, None):
        given = (word for name, words in flags.items() if name != left_out for word in words)
        harness("grade", "cases", "f.py", *given, status=int(left_out is not None))


def test_stored_answers_may_hold_the_models_prompts(write, marks):
    write("p/problem.yaml", "format: 1\ncomparison: {ignore_prompts: true}\n")
    write("p/solutions/accepted/model.py", "print(2 * int(input('Enter number 1: ')))")
    write("p/cases/a.in", "4\n")
    write("p/cases/a.ans", "Enter number 1: 8\n")
    graded = marks({"quiet.py": "print(2 * int(input()))", "wrong.py": "print(input('Enter number 1: '))"})
    assert (graded["quiet"]["verdict"], graded["wrong"]["verdict"]) == ("AC", "WA")


@pytest.mark.parametrize(
    "setting", ["function: f", "files: {output: a.txt}", "comparison: numbers", "comparison: {ignore_prompts: true}"]
)
def test_other_judges_are_not_given_what_they_would_misjudge(harness, write, setting):
    write("p/problem.yaml", f"format: 1\n{setting}\n")
    write("p/cases/a.in", "4\n")
    write("p/cases/a.ans", "8\n")
    assert "only gradescope and kit" in harness("export", "./p", "--format", "hydro", "-o", "out", status=2).stderr
