"""A package's settings cannot make us read, quote or write a file elsewhere."""

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem

CASE = {"1.in": "1\n", "1.out": "1\n"}


@pytest.fixture
def package(write, tmp_path):
    def make(files, link=None, target=None):
        for name, content in {**files, ".git/HEAD": ""}.items():
            write(f"p/{name}", content)
        if link:
            (tmp_path / "p" / link).symlink_to(target)
        return str(tmp_path / "p")

    return make


def test_generators_yaml_does_not_lead_through_a_link_that_was_left_out(package, write):
    write("private/s.ans", "private\n")
    files = {
        "problem.yaml": "name: x\n",
        "data/secret/.keep": "",
        "generators/generators.yaml": "data: {secret: {data: {a.b: {data: {q: {in: '1', ans: '1'}}}}}}",
    }
    problem = load_problem(package(files, "data/secret/a.b", write("private/s.in", "private\n").parent))
    assert [case.name for group in problem.groups for case in group.stored] == ["a.b/q"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("problem.yaml", "hush hush"),
        ("problem.yaml", "hush: hush: hush"),
        ("init.yml", "hush: 1\ntest_cases: [{in: 1.in, out: 1.out}]"),
        ("config.yaml", "hush: 1\ncases: [{input: 1.in, output: 1.out}]"),
    ],
)
def test_settings_that_are_a_link_out_are_refused_and_not_quoted(package, write, name, content):
    with pytest.raises(InputError, match="outside the package") as refusal:
        load_problem(package(CASE, name, write("private/file", content)))
    assert "hush" not in str(refusal.value)


def test_no_group_or_case_is_named_after_the_folder_above(package):
    init = "test_cases: [{in: a/../1.in, out: 1.out}, {in: a/...in, out: 1.out}]"
    problem = load_problem(package({**CASE, "a/...in": "2\n", "init.yml": init}))
    names = [(group.rules.name, case.name) for group in problem.groups for case in group.stored]
    assert names == [("cases", "1"), ("a", "case")]
