"""The built-in problems' input descriptions, against their validators, which were written independently."""

import random

import pytest

from harness.formats.load import load_problem
from harness.inputs.description import read
from harness.inputs.generation import random_input
from harness.judging.tools import Tools
from harness.model.roles import Role

VARIANTS = [
    "extends: maze",
    "extends: maze-p4011",
    "extends: maze\nparameters: {max_rows: 1, max_columns: 1, max_colours: 0, max_cases: 2}",
    "extends: maze\nparameters: {max_rows: 2, max_columns: 2, max_keys: 0, repeated_edges: false}",
    "extends: flip",
    "extends: flip\nparameters: {rows: 1, columns: 7}",
]


@pytest.fixture
def variant(write):
    return lambda settings: load_problem(str(write("variant/problem.yaml", f"format: 1\n{settings}\n")))


def accepts(check, *arguments):
    try:
        check(*arguments)
    except ValueError:
        return False
    return True


def damaged(dice, text):
    lines = [line.split() for line in text.splitlines()]
    line = dice.choice(lines)
    if dice.random() < 0.3:
        lines[dice.randrange(len(lines))] = line
    else:
        at = dice.randrange(len(line))
        line[at] = str(int(line[at]) + dice.choice((-1, 1))) if line[at].isdigit() else line[at] + "b"
    return "".join(" ".join(line) + "\n" for line in lines)


@pytest.mark.parametrize("settings", VARIANTS)
def test_the_description_allows_what_the_validator_allows(variant, machine, settings):
    rules, dice = variant(settings).rules, random.Random(1)
    validate = rules.validators[1].load()
    legal = Tools(rules, machine).random_cases(1, 0.15, 30) + [
        random_input(rules.description, n, 0.2) for n in range(5)
    ]
    assert all(accepts(validate, text, rules.parameters) and accepts(read, rules.description, text) for text in legal)
    others = [damaged(dice, text) for text in legal * 6]
    verdicts = [accepts(validate, text, rules.parameters) for text in others]
    assert [accepts(read, rules.description, text) for text in others] == verdicts and not all(verdicts)


def test_a_variant_that_replaces_the_validator_is_not_held_to_the_description(variant, write, machine):
    write("variant/rules.py", "def anything(text, params):\n    pass\n")
    rules = variant("extends: maze\ntools: {validate: rules.py:anything}").rules
    assert rules.description is None and Tools(rules, machine).rejection("60 60 0\n0\n0\n") is None


def test_a_tool_that_a_variant_removes_stays_removed(variant):
    tools = variant("extends: maze\ntools: {random_cases: null, split: null, join: null, draw: null}").rules.tools
    assert not tools.keys() & {Role.RANDOM_CASES, Role.SPLIT, Role.JOIN, Role.DRAW}


@pytest.mark.verify
def test_a_variant_may_have_subtasks(harness, write, tmp_path):
    write("v/problem.yaml", "format: 1\nextends: maze\ngroups: [{name: row, where: N == 1, generate: tiny}]\n")
    harness("generate", "./v", "-o", "data")
    inputs = [path.read_text() for path in (tmp_path / "data").rglob("*.in")]
    assert len(inputs) > 10 and all(text.startswith("1 ") for text in inputs)
