import sys

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.suite.choose import only_groups, open_suite
from harness.suite.manifest import write_suite
from harness.support.files import cache_folder
from tests.harness.adding import SETTINGS, make_problem

MAZE = "1 2 0\n0\n0\n"


@pytest.fixture
def read(write, executor, tmp_path):
    def suite(files):
        for name, content in files.items():
            write(f"data/{name}", content)
        return open_suite(load_problem("maze"), executor, cases=tmp_path / "data")

    return suite


def test_subfolders_are_groups_and_cases_share_the_points(read):
    names = ["10", "2", "hard/a", "hard/deep/b"]
    suite = read(
        {f"{name}.in": MAZE for name in names} | {f"{name}.out": "1\n" for name in names} | {"a.out": "\x7fELF"}
    )
    assert [case.name for case in suite.cases] == ["cases/2", "cases/10", "hard/a", "hard/deep/b"]
    assert [(group.rules.points, group.rules.aggregate) for group in suite.groups] == [(50, "sum"), (50, "sum")]


def test_programs_are_fed_the_clean_file(read):
    suite = read({"1.IN": "1\t2 0 \r\n0\r\n0".encode("utf-16"), "1.ans": b"\xef\xbb\xbf1\r\n", "._1.in": "\0"})
    assert [(case.input.text(), case.answer.text()) for case in suite.cases] == [(MAZE, "1\n")]
    assert not suite.warnings


def test_a_missing_answer_is_supplied_and_a_doubtful_one_is_mentioned(read):
    suite = read({"1.in": MAZE, "2.in": "1 3 0\n0\n0\n", "2.ans": "7\n"})
    assert [case.answer.text() for case in suite.cases] == ["1\n", "7\n"]
    assert "1.in: the problem's solver answers" in suite.warnings[0]
    assert "disagrees with 1 given answer, first that of cases/2" in suite.warnings[1]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "holds no cases"),
        ({"1.ans": "1\n"}, "1.ans has no input"),
        ({"1.in": "1 51 0\n0\n0\n", "1.ans": "50\n"}, "data/1.in: line 1: .*51"),
        ({"1.in": "\n\n1 2 0\n0\n\nx\n", "1.ans": "1\n"}, "data/1.in: line 6: .*x"),
        ({"1.in": MAZE, "manifest.json": "{}"}, "not a manifest that `harness generate` wrote"),
        ({"a/" * 10 + "1.in": MAZE}, "nested deeper than the limit of 8"),
    ],
)
def test_unusable_cases_are_refused(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


def test_a_damaged_cached_case_is_made_again(executor):
    problem = load_problem("flip")
    first = open_suite(problem, executor, seed=987)
    board = first.cases[-1].input.read()
    (cache_folder("blobs") / first.cases[-1].input.digest).write_bytes(board[:7])
    assert open_suite(problem, executor, seed=987).cases[-1].input.read() == board


def test_a_chosen_group_brings_those_it_requires(write, executor):
    problem = load_problem(str(make_problem(write, SETTINGS.replace("files: big", "files: big, requires: [small]"))))
    suite = open_suite(problem, executor)
    assert [group.rules.name for group in only_groups(suite, ("big",)).groups] == ["small", "big"]
    with pytest.raises(InputError, match="did you mean small"):
        only_groups(suite, ("smal",))


def test_a_packages_generated_data_reads_back_with_an_added_case(write, executor, tmp_path):
    write("sum/problem.yaml", "problem_format_version: 2025-09\nname: Sum\nuuid: 1\ntype: scoring")
    for group in "ab":
        write(f"sum/data/secret/{group}/test_group.yaml", "max_score: 50")
        write(f"sum/data/secret/{group}/1.in", group)
        write(f"sum/data/secret/{group}/1.ans", "no last newline")
    problem = load_problem(str(tmp_path / "sum"))
    own = open_suite(problem, executor)
    write_suite(problem.name, own, tmp_path / "data")
    back = open_suite(problem, executor, cases=tmp_path / "data")
    assert (back.digest, back.warnings) == (own.digest, ())
    for name in ("secret/a/2.in", "secret/a/2.ans", "secret/3.in", "secret/3.ans"):
        write(f"data/{name}", name)
    groups = open_suite(problem, executor, cases=tmp_path / "data").groups
    assert [[case.name for case in group.cases] for group in groups] == [
        ["secret/a/1", "secret/a/2"],
        ["secret/b/1"],
        ["secret/3"],
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf_8(read, executor, tmp_path):
    suite = read({"\udcb2\udce2.in": MAZE, "\udcb2\udce2.ans": "1\n"})
    write_suite("maze", suite, tmp_path / "copy")
    assert open_suite(load_problem("maze"), executor, cases=tmp_path / "copy").digest == suite.digest
