"""Reading Hydro's config.yaml, and leaving other tools' settings files alone."""
# ruff: noqa: F811

import pytest

from harness.errors import InputError
from tests.harness.formats.listed import (  # noqa: F401
    ECHO,
    echo_cases,
    executor,
    groups,
    judged,
    load,
    scores,
    wrong_on,
)

AC, WA, HALF = ("AC", 1), ("WA", 0), ("WA", 0.5)


def listed(*names):
    return "[" + ", ".join(f"{{input: {name}.in, output: {name}.out}}" for name in names) + "]"


def test_subtasks_scores_and_dependencies(load, scores):
    config = f"""
time: 1500ms
memory: 1g
subtasks:
- {{id: 3, score: 50, if: [7], cases: {listed("e")}}}
- {{id: 1, score: 10, type: sum, cases: {listed("a", "b", "c")}}}
- {{id: 7, cases: {listed("d", "f")}}}
"""
    files = {"problem.yaml": "title: Echo\npid: P1\ntag: []", "testdata/config.yaml": config, "std/a.py": ECHO}
    problem = load(files | echo_cases(*"abcdef", folder="testdata/") | {"problem_zh.md": "回声"})
    assert (problem.title, problem.rules.limits.time_seconds, problem.rules.limits.memory_mib) == ("Echo", 1.5, 1024)
    assert (problem.statement.content.text(), problem.solutions[0].name, problem.warnings) == (
        "回声",
        "accepted/a.py",
        (),
    )
    expected = [("AC", 100), ("WA", 97), ("WA", 96), ("WA", 10), ("WA", 50)]
    assert scores(problem, ECHO, *map(wrong_on, (1, 3, 4, 5))) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (echo_cases("a1", "a2", "a3"), [("cases-1", 66, "sum", 2), ("cases-2", 34, "sum", 1)]),
        (echo_cases("1-1", "1-2", "2_1"), [("subtask1", 50, "all", 2), ("subtask2", 50, "all", 1)]),
        (dict.fromkeys(["input1.txt", "output1.txt", "x.in2", "x.ou2"], "1"), [("cases", 100, "sum", 2)]),
    ],
)
def test_cases_are_found_by_their_names(load, files, expected):
    assert groups(load({"config.yaml": "time: 1s"} | files)) == expected


def test_a_subtask_may_earn_the_score_of_its_best_case(load, scores):
    config = f"subtasks: [{{score: 40, type: max, cases: {listed('a', 'b')}}}, {{cases: {listed('c')}}}]"
    problem = load({"config.yaml": config} | echo_cases(*"abc"))
    assert scores(problem, wrong_on(1), wrong_on(1, 2)) == [("WA", 100), ("WA", 60)]


def test_an_exported_problem_needs_no_config(load):
    problem = load({"problem.yaml": "title: Echo\nowner: 2"} | echo_cases("1", folder="testdata/"))
    assert (groups(problem), problem.rules.limits.memory_mib) == ([("cases", 100, "sum", 1)], 256)


def test_files_extra_files_and_languages(load, scores):
    config = f"filename: e\nuser_extra_files: [helper.py]\nlangs: [py.py3, cc.cc17]\ncases: {listed('a')}"
    problem = load({"config.yaml": config, "helper.py": "NAME = 'e'"} | echo_cases("a"))
    by_file = "from helper import NAME\nwith open(NAME + '.out', 'w') as out: out.write(open('e.in').read())"
    assert scores(problem, by_file, "print(1)") == [("AC", 100), ("WA", 0)]
    assert problem.rules.language_settings.languages == ("python", "cpp")


@pytest.mark.parametrize(
    ("settings", "outputs"),
    [
        ("", {"1 a \n\n": AC, "1  a\n": WA, "1 A\n": WA}),
        ("checker_type: strict", {"1 a": AC, "1 a \n": WA}),
        ("checker_type: testlib\nchecker: wcmp", {"1\na": AC, "1 b": WA}),
        ("checker_type: testlib\nchecker: rcmp4", {"1.00005 a": AC, "1.001 a": WA}),
    ],
)
def test_built_in_comparisons(load, judged, settings, outputs):
    problem = load({"config.yaml": f"{settings}\ncases: {listed('a')}", "a.in": "", "a.out": "1 a\n"})
    assert judged(problem, *outputs) == list(outputs.values())


@pytest.mark.parametrize(
    ("kind", "output", "answer", "report", "half"),
    [
        ("testlib", "open(a[2])", "open(a[3])", "sys.stderr.write(['wrong answer ', 'points 50 ', 'ok '][n])", HALF),
        ("hustoj", "open(a[3])", "open(a[2])", "sys.exit([255, 1, 0][n])", WA),
        ("qduoj", "open(a[2])", "open(a[1])", "sys.exit(n != 2)", WA),
        ("syzoj", "open('user_out')", "open('answer')", "print(50 * n)", HALF),
        ("lemon", "open(a[2])", "open(a[3])", "print(int(a[4]) * n / 2, file=open(a[5], 'w'))", HALF),
        ("kattis", "sys.stdin", "open(a[2])", "sys.exit(43 - n // 2)", WA),
    ],
)
def test_each_type_of_checker(load, judged, kind, output, answer, report, half):
    source = f"import sys\na = sys.argv\nn = {{{answer}.read(): 2, 'half': 1}}.get({output}.read(), 0)\n{report}"
    config = f"checker_type: {kind}\nchecker: chk.py.py3\ncases: {listed('a')}"
    problem = load({"config.yaml": config, "chk.py.py3": source} | echo_cases("a"))
    assert judged(problem, "1\n", "half", "2\n") == [AC, half, WA]


def test_untidy_settings_get_warnings(load):
    config = f"""
checker: unused.cc
validator: lost.cc
time_limit_rate: {{java: 2}}
subtasks:
- {{score: 100, time: 3s, if: [9], cases: {listed("a")}}}
- {{score: 0, cases: {listed("b")}}}
"""
    problem = load({"config.yaml": config} | echo_cases("a", "b"))
    assert (groups(problem), problem.rules.limits.time_seconds) == ([("subtask1", 100, "all", 1)], 3)
    for words in (
        "unused.cc is not used",
        "lost.cc",
        "time_limit_rate",
        "from 1 to 3 s",
        "names 9",
        "subtask 2 is left",
    ):
        assert words in "\n".join(problem.warnings)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("type: submit_answer", "type submit_answer"),
        ("subtasks: [{type: max, cases: [{input: 1.in, output: 1.out, score: 5}, {}]}]", r"subtasks\[0\].type: `max`"),
        (f"cases: {listed('3')}", "no file '3.in'"),
        (f"time: soon\ncases: {listed('1')}", "line 1: time: 'soon' should be a time"),
        ("checker_type: testlib", "needs a `checker`"),
        ("checker_type: testlib\nchecker: chk.cc", "chk.cc needs testlib.h: copy that header into"),
        ("checker_type: default\nuser_extra_files: [compile.sh]", "compile.sh"),
        ("checker_type: default\n  time: [", "config.yaml, line 2"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(load, monkeypatch, config, message):
    monkeypatch.setattr("harness.formats.listed._SYSTEM_HEADERS", ())
    with pytest.raises(InputError, match=message):
        load({"config.yaml": config, "chk.cc": '#include "testlib.h"', "compile.sh": ""} | echo_cases("1", "2"))


@pytest.mark.parametrize(
    "content",
    [
        *("", "- a list", "a: [broken", b"\xff\x00\x81", "theme: dark\ntype: default", "time: 2", "type: [a]"),
        *("time: 2s\nretries: 3", "memory: 2g", "cases: [{input: 1 2, output: 3}]", "checker_type: {a: b}"),
        *("cases: [{input: a.in, expected: a.out}]", "subtasks: [write, test]", "test_cases: [{input: a.in}]"),
        *("type: objective\nowner: Ann", "1.in: {timeLimit: 1000}", "archive: true", "title = 'Notes'"),
    ],
)
def test_another_tool_s_file_leaves_a_folder_of_cases_as_it_is(load, content):
    names = ["config.yaml", "config.yml", "testdata/config.yaml", "init.yml", "task.yaml", "info.toml"]
    assert groups(load(dict.fromkeys(names, content) | echo_cases("a", "b", "1"))) == [("cases", 100, "sum", 3)]
