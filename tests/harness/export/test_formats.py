import re
import runpy
from xml.etree import ElementTree

import pytest

from harness.errors import InputError
from harness.export.groups import whole_shares
from harness.judging.tools import Tools
from tests.harness.export.helpers import CASES, GROUPS, contents, read_yaml, with_checker, with_interactor

INPUTS = [f"{number}\n" for number in CASES.values()]
ANSWERS = [f"Is {2 * number}\n" for number in CASES.values()]


def test_kattis_carries_limits_scores_and_labels(twice, exported):
    path, notes = exported(twice(), "kattis")
    settings = read_yaml(path / "problem.yaml")
    assert (settings["name"], settings["type"], settings["validator_flags"]) == ("Twice", "scoring", "case_sensitive")
    assert settings["limits"] == {"memory": 200, "output": 8}
    assert (path / ".timelimit").read_text() == "1.5\n"
    assert read_yaml(path / "data/secret/1-low/testdata.yaml")["accept_score"] == 20
    assert sorted(contents(path / "submissions")) == [
        "accepted/right.c",
        "partially_accepted/high.c",
        "run_time_error/always.c",
    ]
    assert "--pass-fail keeps their labels" in notes


@pytest.mark.parametrize("format", ["kattis", "kattis-2025"])
def test_a_pass_fail_package_keeps_labels_and_says_that_points_are_lost(twice, exported, format):
    path, notes = exported(twice(), format, scoring=False)
    assert (path / "submissions/wrong_answer/high.c").exists()
    assert not re.search(rb"score|scoring", b"".join(contents(path / "data").values()))
    assert "lose their points" in notes


def test_kattis_2025_states_the_time_limit_and_dependencies(twice, exported):
    path, _ = exported(twice(), "kattis-2025")
    limits = read_yaml(path / "problem.yaml")["limits"]
    assert limits == {"time_limit": 1.5, "time_resolution": 1.5, "memory": 200, "output": 8}
    assert read_yaml(path / "data/secret/3-high/test_group.yaml") == {
        "max_score": 50,
        "score_aggregation": "pass-fail",
        "require_pass": ["secret/1-low"],
        "output_validator_args": ["case_sensitive"],
    }


def test_kattis_names_are_plain_whatever_the_problem_calls_things(twice, exported):
    groups = [{"name": "小.数据", "files": "odd"}]
    files = {"odd/a b.in": "1\n", "odd/é.in": "2\n", "solutions/accepted/right.py": "print('Is', 2 * int(input()))"}
    path, notes = exported(twice(groups=groups, files=files), "kattis-2025", name="Two-Times")
    assert all(re.fullmatch(r"(\w[\w.-]*/?)+", name, re.ASCII) for name in contents(path))
    assert len(contents(path / "submissions/accepted")) == 2
    assert "rename Two-Times" in notes


def test_a_package_gets_what_the_format_demands_even_if_the_problem_lacks_it(twice, exported, load):
    files = {"statement.md": None, "solutions/accepted/right.c": None}
    path, notes = exported(twice(files=files, tools={"validate": None, "solve": "rules.py:solve"}), "kattis")
    assert "no statement" in notes and "accepts the exported inputs only" in notes
    back = load(path)
    tools = Tools(back.rules, back.machine)
    assert tools.solve("21\n") == "Is 42\n"
    assert tools.rejection("2\n") is None and "not one of the exported" in tools.rejection("4\n")


def test_solutions_in_other_languages_need_asking_for(twice, exported):
    source = twice(
        files={"solutions/accepted/Fine.java": "public class Fine { public static void main(String[] a) {} }"}
    )
    assert "Left out: accepted/Fine.java" in exported(source, "kattis")[1]
    assert (exported(source, "kattis", all_solutions=True)[0] / "submissions/accepted/Fine/Fine.java").exists()


def test_hydro_subtasks(twice, exported):
    path, _ = exported(twice(), "hydro")
    config = read_yaml(path / "testdata/config.yaml")
    assert (config["time"], config["memory"], config["checker_type"]) == ("1500ms", "200m", "testlib")
    assert [(each["score"], each["type"], each.get("if")) for each in config["subtasks"]] == [
        (0, "sum", None),
        (20, "min", None),
        (30, "sum", None),
        (50, "min", [2]),
    ]
    cases = [case for subtask in config["subtasks"] for case in subtask["cases"]]
    assert [(path / "testdata" / case["input"]).read_text() for case in cases] == INPUTS
    assert [(path / "testdata" / case["output"]).read_text() for case in cases] == ANSWERS
    assert {config["checker"], config["validator"]["file"]} <= set(contents(path / "testdata"))
    assert "≤ 1000" in (path / "problem.md").read_text() and "```input1\n1\n```" in (path / "problem.md").read_text()
    assert list(contents(path / "std")) == ["solution1.c"]


def test_dmoj_batches_put_worthless_cases_last(twice, exported):
    path, notes = exported(twice(), "dmoj")
    settings = read_yaml(path / "init.yml")
    batches = [(each["points"], len(each["batched"]), each.get("dependencies")) for each in settings["test_cases"]]
    assert batches == [(20, 2, None), (10, 1, None), (10, 1, None), (10, 1, None), (50, 1, [1]), (0, 1, None)]
    check = runpy.run_path(path / settings["checker"])["check"]
    assert check(b" Is\n2", b"Is 2\n", point_value=1) and not check(b"is 2\n", b"Is 2\n")
    assert "1.5 s and 204800 KB" in notes


def test_luogu_is_flat_and_numbered(twice, exported):
    path, notes = exported(twice(), "luogu")
    config = read_yaml(path / "config.yml")
    assert all(re.fullmatch(r"[a-z]+\d+\.(in|out)|config\.yml", name) for name in contents(path))
    assert [(each["subtaskId"], each["score"]) for each in config.values()] == [
        *[(0, 0), (1, 20), (1, 20), (2, 10), (2, 10), (2, 10)],
        *[(3, 50)] * 3,
    ]
    assert {(each["timeLimit"], each["memoryLimit"]) for each in config.values()} == {(1500, 204800)}
    assert "minimum for subtasks 1, 3" in notes and "stricter about whitespace" in notes


def test_fps_is_xml_that_keeps_every_byte(twice, exported):
    awkward = "a]]>b <&> \t 中\n"
    source = twice(files={"low/a.in": awkward}, tools={"validate": None, "solve": None}, title="A & <B>")
    root = ElementTree.parse(exported(source, "fps", name="twice.xml")[0]).getroot()
    item = root.find("item")
    assert (root.get("version"), item.findtext("title")) == ("1.2", "A & <B>")
    assert (item.findtext("time_limit"), item.findtext("memory_limit")) == ("1500", "200")
    tests = [(each.tag, each.text) for each in item if each.tag.startswith("test_")]
    assert tests[0::2] == [("test_input", text) for text in (INPUTS[0], awkward, *INPUTS[2:])]
    assert tests[1::2] == [("test_output", text) for text in ANSWERS]
    assert item.findtext("input") == "<p>One <code>N</code>.</p>\n"
    assert "&lt;b&gt;now" in item.findtext("description")
    assert item.find("solution").get("language") == "C" and item.find("spj") is None


def test_zip_is_numbered_without_gaps(twice, exported):
    path, notes = exported(twice(comparison={"absolute_tolerance": 0.5}), "zip", name="twice.zip")
    assert list(contents(path)) == [f"{number}.{kind}" for number in range(1, 8) for kind in ("in", "out")]
    assert "minds letter case and ignores spacing and allows an absolute error of 0.5" in notes


def test_points_that_are_not_whole_are_reported(twice, exported):
    path, notes = exported(twice(groups=[group | {"points": 1} for group in GROUPS[1:]]), "hydro")
    assert [each["score"] for each in read_yaml(path / "testdata/config.yaml")["subtasks"]] == [34, 33, 33]
    assert "low gets 34 for 33.33" in notes
    assert whole_shares([0.5, 98.7, 0.8]) == [0, 99, 1]


@pytest.mark.parametrize(
    ("format", "changes", "reason"),
    [
        ("zip", with_checker("function"), "the checker rules.py:check has no place"),
        ("luogu", with_checker("function"), "rules.py:check is not C or C"),
        ("fps", with_interactor(), "the interactor talk.c has no place"),
        ("dmoj", with_checker("kattis-c"), "check.c follows the kattis convention"),
        (
            "kattis",
            {"groups": [GROUPS[0], GROUPS[1]], "tools": {"check": "c.js"}, "files": {"c.js": "1"}},
            "c.js .JavaScript. follows another",
        ),
        ("kattis-2025", {"groups": [GROUPS[2], GROUPS[3] | {"requires": ["each"]}]}, "each has `aggregate: sum`"),
        ("fps", {"files": {"low/a.in": "2\n\x01\n"}, "tools": {"validate": None}}, r"low/a holds b'\\x01'"),
    ],
)
def test_what_would_be_judged_differently_is_refused_by_name(twice, exported, tmp_path, format, changes, reason):
    with pytest.raises(InputError, match=f"cannot export twice as {format}: .*{reason}"):
        exported(twice(**changes), format)
    assert not (tmp_path / "export0").exists()
