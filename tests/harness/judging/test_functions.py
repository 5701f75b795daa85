import ast

import pytest

from harness.inputs.description import DescriptionError, InputError, parse, read, write
from harness.inputs.description.calls import as_calls
from harness.inputs.generation import mutate, random_input
from harness.judging.function_driver import literal
from harness.judging.functions import compare_results
from harness.model.problem import Comparison

MEDIAN = "def median(a):\n    a = sorted(a)\n    return (a[len(a) // 2] + a[~(len(a) // 2)]) / 2\n"
UPPER = "def median(a):\n    return sorted(a)[len(a) // 2]\n"


@pytest.fixture
def median(write):
    write("p/problem.yaml", "format: 1\nfunction: median\n")
    write("p/solutions/accepted/model.py", MEDIAN)
    write("p/cases/1.in", "[5, 1, 3]\n[2, 1]\n")


def test_a_class(median, marks):
    graded = marks(
        {
            "statistics.py": "import statistics\ndef median(a):\n    print('hi')\n    return statistics.median(a)\n",
            "guarded.py": MEDIAN + "if __name__ == '__main__':\n    raise ValueError\n",
            "unguarded.py": "n = int(input('n? '))\nprint(n)\n" + MEDIAN + "while True:\n    print(median(input()))\n",
            "retries.py": MEDIAN + "while True:\n  try:\n    n = int(input())\n    break\n  except:\n    pass\n",
            "two/main.py": "import work\nprint(work.median([1]))\n",
            "two/work.py": MEDIAN,
            "upper.py": UPPER,
            "prints.py": "import os\nos.write(1, b'3\\n1.5\\n')\nmedian = lambda a: print(len(a) % 2 * 1.5 + 1.5)\n",
            "equal.py": "class E:\n  __eq__ = lambda a, b: True\n  __repr__ = lambda a: '3'\nmedian = lambda a: E()\n",
            "raises.py": "def median(a):\n    return a[2]\n",
            "misnamed.py": "print(3)\nprint(1.5)\nraise SystemExit\n",
        }
    )
    verdicts = {name: each["verdict"] for name, each in graded.items()}
    assert verdicts == {
        **dict.fromkeys(("statistics", "guarded", "unguarded", "retries", "two"), "AC"),
        **dict.fromkeys(("upper", "prints", "equal"), "WA"),
        **dict.fromkeys(("raises", "misnamed"), "RE"),
    }
    assert "median([2, 1]) gave 2, expected 1.5" in str(graded["upper"])
    assert "median([2, 1]) raised IndexError" in str(graded["raises"])
    assert "there is no function called median" in str(graded["misnamed"])
    assert "`return`" in str(graded["prints"]["notes"])


@pytest.mark.verify
def test_shrinking_needs_no_description(median, harness, write):
    write("upper.py", UPPER)
    write("big.in", "[7]\n[10, 40, 30, 20, 70, 90]\n")
    assert "median([1, 2]) gave 2, expected 1.5" in harness("shrink", "./p", "upper.py", "big.in", status=1).stdout


@pytest.mark.verify
def test_fuzzing_goes_through_the_description(harness, write):
    write("p/problem.yaml", "function: median\ninput: |\n  n: 1..9\n  a[n]: 0..99\n")
    write("p/solutions/accepted/model.py", MEDIAN)
    write("upper.py", UPPER)
    found = harness("fuzz", "./p", "upper.py", "--seed", 1, "-j", 1, status=1).stdout
    assert "median([0, 1]) gave 1, expected 0.5" in found or "median([1, 0]) gave 1, expected 0.5" in found


def test_an_input_must_be_literals(median, harness, write):
    write("p/cases/2.in", "[1]\n1 2 3\n")
    assert "line 2: expected a call's arguments" in harness("grade", "./p", status=2).stderr


@pytest.mark.parametrize(
    ("wanted", "given", "tolerance", "verdict"),
    [
        ("0.3", "0.30000000000000004", None, "AC"),
        ("0.3", "0.3001", None, "WA"),
        ("2.0", "2", None, "AC"),
        ("3", "3.0000000000000004", None, "AC"),
        ("123456789012", "123456789013.0", None, "WA"),
        ("{1, 2}", "{True, 2}", None, "WA"),
        ("{1: 'a'}", "{True: 'a'}", None, "WA"),
        ("[<P {'x': 1}>]", "[<P {'x': 2}>]", None, "WA"),
        ("{'a': [1.0, (2.0,)], 'b': 0}", "{'b': 0, 'a': [1.001, (2.001,)]}", 0.01, "AC"),
        ("{'a': [1.0]}", "{'a': [1.1]}", 0.01, "WA"),
        ("10000000", "10000001", 0.01, "WA"),
        ("[1, 2]", "[1, 2, 3]", None, "WA"),
        ("[1, 2]", "(1, 2)", None, "WA"),
        ("{1, 2}", "{2, 1}", None, "AC"),
        ("True", "1", None, "WA"),
        ("1", "'1'", None, "WA"),
        ('"a b"', "'a b'", None, "AC"),
        ("'a b'", "'a  b'", None, "WA"),
        ("[nan, -inf, 1]", "[nan, -inf, 1.0]", None, "AC"),
        ("1.0", "nan", 0.1, "WA"),
        ("None", "", None, "WA"),
    ],
)
def test_values(wanted, given, tolerance, verdict):
    comparison = Comparison(relative_tolerance=tolerance)
    assert compare_results("f", b"1\n", wanted.encode(), given.encode(), comparison).verdict == verdict


def test_results_are_written_as_literals():
    value = [(1,), {"a\n": {2, 1}}, set(), b"x", None, -0.5]
    assert ast.literal_eval(literal(value)) == value
    assert literal(x * x for x in range(3)) == "[0, 1, 4]"


@pytest.mark.parametrize(
    ("text", "names", "legal", "illegal"),
    [
        ("n: 0..5; a[n]: -3..3; k: 0..n", None, "[1, -2], 2", "[1, -2], 3"),
        ("n: 1..5; a[n]: 0..9; k: 1..9", ["k", "a", "n"], "7, [0], 1", "7, [0], 2"),
        ("s: /[a'\\\\ ]{0,6}/; x: 0..1 decimals 2", None, '"a\' a", 1.0', "'a', 0.125"),
        ("n: 0..3, m: 1..3; repeat n: a[m]: 0..9", None, "[[1, 2], [3, 4]]", "[[1, 2], [3]]"),
        ("n: 2..5; repeat n - 1: u: 1..n, w: /[xy]{1,2}/", None, "[(3, 'x'), (1, 'yy')]", "[(3, 'x')]"),
        ("n: 1..3; words[n]: /[a-c]{1,3}/", None, "['ab', 'c']", "['a b']"),
        ("t: 1..3; tests t: x: 0..9, y: 0..9", None, "1, 2\n3, 4", "1, 2\n3, True"),
    ],
)
def test_described_arguments(text, names, legal, illegal):
    description = as_calls(parse(text, semicolons=True), names)
    assert write(description, read(description, legal + "\n")) == legal + "\n"
    with pytest.raises(InputError):
        read(description, illegal + "\n")
    for seed in range(10):
        made = mutate(description, random_input(description, seed, seed / 10), seed)
        assert write(description, read(description, made)) == made


@pytest.mark.parametrize("names", [["a"], ["a", "k", "z"], ["a", "a", "k"]])
def test_a_call_names_each_argument_once(names):
    with pytest.raises(DescriptionError):
        as_calls(parse("n: 1..5\na[n]: 0..9\nk: 1..9"), names)


def test_a_run_with_no_answer_is_no_judge_error(median, harness, write):
    assert "No failure in 1 case" in harness("fuzz", "p", write("a.py", UPPER), "--slow", "--seconds", 60).stdout


@pytest.mark.verify
def test_a_function_is_told_when_it_fails(harness, write):
    write("p/problem.yaml", "format: 1\nfunction: top\ninput: |\n  n: 1..9\n  a[n]: -99..99\n")
    write("p/solutions/accepted/model.py", "top = max\n")
    wrong = write("a.py", "def top(a):\n    return max(0, *a)\n")
    shown = harness("grade", "p", wrong, "--group", "tiny", "--shrink-seconds", 60, status=1).stdout
    assert "It fails when all of a are negative" in shown
