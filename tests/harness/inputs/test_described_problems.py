"""A problem.yaml with `input`, through the loader and the commands."""

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.inputs.description import parse, read
from harness.inputs.packing import cases_a_file
from harness.inputs.splitting import has_separable_tests, join, split
from harness.judging.tools import Tools
from harness.model.roles import Role

SUMS = """\
parameters: {max_n: 10}
input: |
  t: 1..5
  tests t:
    n: 0..max_n
    a[n]: -9..9
  where sum(n) <= max_n
groups:
  - {name: small, where: "n <= 2", files: small}
  - {name: large, files: large}
"""
SOLUTION = "for _ in range(int(input())):\n    input()\n    print(sum(map(int, input().split())))\n"


@pytest.fixture
def sums(write):
    write("sums/small/1.in", "2\n2\n1 2\n0\n\n")
    write("sums/large/1.in", "1\n4\n1 2 3 4\n")
    write("sums/solutions/accepted/sum.py", SOLUTION)
    return write("sums/problem.yaml", SUMS)


def test_validate_uses_the_description_and_a_groups_where(sums, write, harness):
    write("windows.in", b"\xef\xbb\xbf1\r\n3\r\n1 2 3")
    assert "valid; would tidy" in harness("validate", "sums", "windows.in").stdout
    said = harness("validate", "sums", "-", stdin="1\n2\n1 10\n", status=1).stdout
    assert "line 3: a[2] is 10, above its upper bound 9" in said
    write("sums/small/2.in", "1\n3\n1 2 3\n")
    said = harness("validate", "sums", "sums/small", "sums/large", status=1).stdout
    assert said.count("invalid") == 1 and "2.in: invalid: line 2: `n <= 2` does not hold: n is 3" in said


def test_stored_and_generated_cases_must_meet_their_groups_where(sums, write, harness, tmp_path):
    harness("generate", "sums", "--output", "data")
    assert (tmp_path / "data/small/1.ans").read_text() == "3\n0\n"
    write("data/small/added.in", "1\n3\n1 2 3\n")
    done = harness("grade", "sums", "sums/solutions/accepted/sum.py", "--cases", "data", status=2)
    assert "added.in: line 2: `n <= 2` does not hold" in done.stderr
    write("sums/make.py", "def make(seed, params):\n    return '1\\n3\\n1 2 3\\n'\n")
    sums.write_text(SUMS.replace("files: small", "families: [{name: f, generator: 'make.py:make'}]"))
    done = harness("generate", "sums", "--output", "more", status=None)
    assert done.returncode and "illegal input for small/f" in done.stderr and "`n <= 2`" in done.stderr


def test_an_input_must_pass_the_description_and_the_validate_tool(sums, write, machine):
    write("sums/rules.py", "def validate(text, params):\n    return text.split()[2] != '7'\n")
    sums.write_text(SUMS + "tools: {validate: 'rules.py:validate'}\n")
    rejections = Tools(load_problem(str(sums)).rules, machine).rejections(["1\n1\n5\n", "1\n1\n7\n", "9\n"])
    assert rejections == [None, "rules.py:validate returned False", "line 1: t is 9, above its upper bound 5"]


def test_a_variant_reads_the_description_with_its_own_parameters(sums, write, machine):
    variant = load_problem(str(write("tiny/problem.yaml", "extends: ../sums\nparameters: {max_n: 1}\n")))
    assert "upper bound 1" in Tools(variant.rules, machine).rejection("1\n2\n1 2\n")
    assert "upper bound 1" in variant.groups[0].validators[0].rejections(machine, variant.rules, [("1\n2\n1 2\n",)])[0]
    assert Tools(variant.rules, machine).bounds(["1\n1\n0\n"])[0]["n = 1"]
    with pytest.raises(InputError, match=r"line 2: parameters: do not suit the `input` of \.\./sums: no input can"):
        load_problem(str(write("tiny/problem.yaml", "extends: ../sums\nparameters: {max_n: -1}\n")))


def test_a_role_is_supplied_unless_it_is_filled_or_switched_off(sums, write):
    rules = load_problem(str(sums)).rules
    assert {Role.SPLIT, Role.JOIN, Role.BOUNDS} <= rules.tools.keys() and cases_a_file(rules) == 5
    write("sums/rules.py", "def bounds(text, params):\n    return {}\n")
    sums.write_text(SUMS + "tools: {split: null, bounds: 'rules.py:bounds'}\n")
    for path in (sums, write("child/problem.yaml", "extends: ../sums\n")):
        tools = load_problem(str(path)).rules.tools
        assert not {Role.SPLIT, Role.JOIN} & tools.keys() and tools[Role.BOUNDS].name == "rules.py:bounds"


def test_free_spacing_tidies_away_empty_lines_that_the_description_needs(sums, harness):
    sums.write_text(SUMS + "free_spacing: true\n")
    assert "valid" in harness("validate", "sums", "-", stdin="2\n\n0\n\n 2\n1  2 \n").stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0..max_n", "0..maxn", "line 5, column 11: maxn is neither a field nor a parameter; did you mean max_n?"),
        ("n <= 2", "m <= 2", "line 9, column 27: m is neither a field nor a parameter"),
        ("n <= 2", "n > 20", "line 9, column 27: no input can satisfy `n > 20`: n is within 0..10"),
        ('"n <= 2"', "n <= 2, a > 0", "needs quotes around a `where` that holds a comma"),
        (SUMS, "input: 'n: 1..x'\n", "line 1, column 15: x is neither"),
        (SUMS, "input:\n  n: 1..5\n", "write `input: |`"),
        (SUMS, "groups: [{name: a, where: n < 3}]\n", "groups[0].where: needs the problem's `input`"),
    ],
)
def test_a_mistake_is_placed_in_problem_yaml(sums, old, new, message):
    sums.write_text(SUMS.replace(old, new))
    with pytest.raises(InputError) as refused:
        load_problem(str(sums))
    assert message in str(refused.value)


def test_bounds_say_which_ends_an_input_reaches(write, machine):
    text = "tests 1..2 until end:;  n: 1..9, s: /[ab]{1,n}/;  repeat n: l: 1..n, r: l..n; where sum(n) <= 3, n < 3"
    rules = load_problem(str(write("p/problem.yaml", f"input: '{text}'\n"))).rules
    (reached,) = Tools(rules, machine).bounds(["2 a\n1 2\n1 2\n"])
    assert [label for label in reached if reached[label]] == [
        *("n = 2", "len(s) = 1", "l = 1", "r = n", "count of `tests 1..2 until end` = 1")
    ]
    assert [label for label in reached if not reached[label]] == [
        *("n = 1", "len(s) = n", "l = n", "r = l", "sum(n) = 3", "count of `tests 1..2 until end` = 2")
    ]


@pytest.mark.parametrize(
    ("text", "whole", "parts"),
    [
        ("t: 1..9; tests t: x: 1..9; where sum(x) <= 20, t <= 5", "2\n4\n5\n", ["1\n4\n", "1\n5\n"]),
        ("tests 1..9 until end:;  n: 0..1;  a[n]: 1..9", "0\n\n1\n5\n", ["0\n\n", "1\n5\n"]),
        ('"GO"; tests 0..9 until "0": x: 1..9; "END"', "GO\n4\n5\n0\nEND\n", ["GO\n4\n0\nEND\n", "GO\n5\n0\nEND\n"]),
    ],
)
def test_tests_are_split_into_legal_inputs_and_joined_again(text, whole, parts):
    description = parse(text)
    assert has_separable_tests(description) and all(read(description, part) for part in parts)
    assert split(description, whole) == parts and join(description, parts) == whole


@pytest.mark.parametrize(
    "text",
    [
        "n: 1..9; repeat n: x: 1..9",
        "t: 2..9; tests t: x: 1..9",
        "t: 1..9; tests t: x: 1..t",
        "t: 1..9, k: 1..9; tests t: x: 1..k",
        "t: 1..9; tests t: x: 1..9; where sum(x) >= 5",
        "t: 1..9; tests t: x: -9..9; where sum(x) <= 5",
        "t: 1..9; tests i in 1..t: x: i..i",
    ],
)
def test_tests_that_cannot_stand_alone_are_not_split(text):
    assert not has_separable_tests(parse(text))
