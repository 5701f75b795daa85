"""The suite that a problem gets from its input description."""

import json

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.suite import assemble as assembling
from harness.support.progress import unseen

ECHO = "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) putchar(c); return 0; }\n"
ARRAY = 'input: "n: 1..300; a[n]: -99..99"\n'


@pytest.fixture
def suite_of(write, executor):
    def make(settings):
        write("p/solutions/accepted/echo.c", ECHO)
        problem = load_problem(str(write("p/problem.yaml", "format: 1\n" + settings)))
        return assembling.assemble(problem, 0, executor, unseen)

    return make


def inputs(group):
    return [case.input.read().decode() for case in group.cases]


@pytest.mark.verify
def test_the_default_suite_stands_beside_stored_cases(write, harness, tmp_path):
    write("p/problem.yaml", "format: 1\n" + ARRAY)
    write("p/solutions/accepted/echo.c", ECHO)
    write("p/samples/1.in", "1\n-99\n")
    write("p/cases/own.in", "2\n5 6\n")
    write("p/cases/tiny/small-1.in", "2\n7 8\n")
    harness("generate", "p", "--output", "data")
    manifest = json.loads((tmp_path / "data/manifest.json").read_text())
    points = {group["name"]: group["points"] for group in manifest["groups"]}
    assert points == {"samples": 0, "cases": 20, "tiny": 20, "edges": 20, "random": 20, "large": 20}
    cases = [case for group in manifest["groups"] for case in group["cases"]]
    assert manifest["styles"] == 1 and 90 <= len(cases) <= 115
    assert len({case["input_sha256"] for case in cases}) == len(cases)
    assert (tmp_path / "data/tiny/small-1.in").read_text() == "2\n7 8\n"
    assert (tmp_path / "data/large/all-most-max.in").read_text() == "300\n" + " ".join(["99"] * 300) + "\n"


def test_a_tiny_space_is_listed_once(suite_of):
    (group,) = suite_of('input: "n: 1..7"\n').groups
    assert group.rules.points == 100 and inputs(group) == [f"{n}\n" for n in range(1, 8)]


@pytest.mark.verify
def test_subtasks_get_their_own_cases_and_families_join_them(suite_of, write):
    groups = """groups:
  - {name: signs, where: "a < 0, n <= 5"}
  - {name: mixed, generate: tiny, families: [{name: own, generator: 'make.py:make'}]}
  - {name: alone, families: [{name: own, generator: 'make.py:other'}]}
"""
    write(
        "p/make.py",
        "def make(seed, params):\n    return '1\\n41\\n'\n\n\ndef other(seed, params):\n    return '1\\n42\\n'\n",
    )
    signs, mixed, alone = suite_of(ARRAY + groups).groups
    assert len(signs.cases) > 80 and {text.split()[0] for text in inputs(signs)} == set("12345")
    assert all(word.startswith("-") for text in inputs(signs) for word in text.split()[1:])
    assert mixed.cases[0].name == "mixed/own" and len(mixed.cases) == 25 and len(alone.cases) == 1


@pytest.mark.verify
def test_inputs_pass_the_validate_tool_too(suite_of, write):
    write(
        "p/rules.py",
        "def odd(text, params):\n    return int(text) % 3 == 1\n\n\ndef none(text, params):\n    return False\n",
    )
    suite = suite_of("input: 'n: 1..1e6'\ntools: {validate: 'rules.py:odd'}\n")
    assert len(suite.cases) > 50 and all(int(case.input.read()) % 3 == 1 for case in suite.cases)
    with pytest.raises(InputError, match="rejects every input"):
        suite_of("input: 'n: 1..9'\ngroups: [{name: g, generate: tiny}]\ntools: {validate: 'rules.py:none'}\n")


@pytest.mark.verify
def test_long_answers_cost_cases_but_not_the_first_large_one(suite_of, monkeypatch):
    monkeypatch.setattr(assembling, "MOST_STYLED_BYTES", 9000)
    suite = suite_of(ARRAY + "groups: [{name: g, generate: large}]\n")
    assert sum(case.input.size + case.answer.size for case in suite.cases) <= 9000
    assert suite.cases[0].name == "g/values-uniform-max" and len(suite.cases) > 2


@pytest.mark.verify
def test_version_1_keeps_its_suite(suite_of):
    digest = suite_of(ARRAY).digest
    assert digest.startswith("79388af35bb6b964")
    assert suite_of(ARRAY + "styles: 1\n").digest == digest


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (ARRAY + "styles: 2\n", "it has version 1"),
        ("groups: [{name: g, generate: tiny}]\n", "needs the problem's `input`"),
        (ARRAY + "groups: [{name: g, where: 'a * a == 50'}]\n", r"`a \* a == 50`"),
        ('input: "n: 1..1e10; a[n]: 1..9"\n', "`n: 1..1e10` is too large to generate"),
    ],
)
def test_refusals_name_their_cause(suite_of, settings, message):
    with pytest.raises(InputError, match=message):
        suite_of(settings)


def test_strength_names_the_bounds_that_stored_cases_never_reach(write, harness):
    write("p/problem.yaml", "format: 1\n" + ARRAY)
    write("p/solutions/accepted/echo.c", ECHO)
    write("mine/1.in", "1\n99\n")
    said = harness("strength", "p", "--cases", "mine").stdout
    assert "n = 300" in said and "a = -99" in said and "a = 99" not in said


def test_stored_cases_stand_alone_when_no_solution_can_answer_new_ones(write, executor):
    write("p/cases/1.in", "1\n5\n")
    write("p/cases/1.ans", "5\n")
    suite = assembling.assemble(load_problem(str(write("p/problem.yaml", ARRAY + "format: 1\n"))), 0, executor, unseen)
    assert [(group.rules.name, group.rules.points) for group in suite.groups] == [("cases", 100)]
    assert "no accepted solution" in suite.warnings[0]
