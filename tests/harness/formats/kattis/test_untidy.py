"""Packages that other judges' tools accept, although they break the format's rules."""

from dataclasses import replace

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.grading.grade import with_labels_checked
from harness.model.results import GradeResult
from tests.harness.formats.kattis.parts import ACCEPTS, CASE, CURRENT, LEGACY, MODERN, RIGHT, cases
from tests.harness.formats.kattis.results import marked


def names(problem):
    return [f"{group.rules.name}/{case.name}" for group in problem.groups for case in group.stored]


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"problem.yaml": "name: A\nname: Sum"}, "problem.yaml, line 2: the key name was already given on line 1"),
        ({"problem.yaml": "validaton: custom"}, "line 1: validaton: ignored: unknown key; did you mean validation?"),
        ({"problem.yaml": "time_limit: 3"}, "time_limit: ignored: unknown key; it belongs under limits"),
        ({"problem.yaml": "limits: {stack: 3}"}, "limits.stack: ignored: unknown key"),
        ({"problem.yaml": "limits: {code: 0}"}, "limits.code: ignored: 0 should be greater than 0"),
        ({"problem.yaml": "limits: {validation_output: 4096}"}, "limits.validation_output: ignored"),
        ({"problem.yaml": "limits: {output: 4096}"}, "limits.output: lowered to the most that is supported, 1024"),
        ({"statement": "../a/statement"}, "statement: ignored, since it is not a folder"),
        ({"input_validators": "../a/input_validators"}, "input_validators: ignored, since it is not a folder"),
        (
            {"generators/generators.yaml": "data: {secret: {data: {1: , old: gone.py 1, big: {copy: big}}}}"},
            "2 cases left out, as no tool could make them, first secret/big, line 1",
        ),
        ({"problem.yaml": "2024: yes"}, "[2024]: ignored: unknown key"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "'2031-01' is read as 2025-09"),
        ({"problem.yaml": "problem_format_version: icpc-legacy"}, "is read as legacy"),
        ({"data/secret/testdata.yaml": "colour: red"}, "data/secret/testdata.yaml, line 1: colour: ignored"),
        ({"data/secret/1.yaml": "max_score: 3"}, "data/secret/1.yaml, line 1: max_score: ignored"),
        ({"data/testdata.yaml": "", "data/test_group.yaml": "]"}, "test_group.yaml: ignored, since testdata.yaml"),
        ({"problem.yaml": b"author: Bj\xf6rn"}, "problem.yaml, line 1: byte 0xf6 is not UTF-8"),
        ({"problem.yaml": "limits: {time: 3}", "submissions/README": ""}, "limits.time: ignored"),
        ({"submissions/submissions.yaml": "*/a.py: {}"}, "the file is ignored"),
        ({"submissions/accepted/a": bytes(17 << 20)}, "larger than the limit of 16 MiB"),
        ({"static_validator/a.py": ""}, "static_validator: not used"),
        ({"data/secret/2.in": ""}, "data/secret/2.in: left out, since 2.ans is missing"),
        ({"data/secret/2.ans": ""}, "data/secret/2.ans: left out, since 2.in is missing"),
        ({"loose*": CASE}, "data/loose.in: left out: cases belong in"),
        ({"submissions/runtime_error/a.py": RIGHT}, "did you mean run_time_error?"),
        ({"problem.yaml": CURRENT, "data/secret/old one/1.in": ""}, "data/secret/old one: ignored, since a name"),
        ({"problem.yaml": CURRENT, "submissions/accepted/a (1).py": ""}, "a (1).py: ignored, since a name"),
    ],
)
def test_what_is_untidy_gives_one_warning_and_changes_nothing(load, files, warning):
    problem = load(LEGACY | files)
    assert len(problem.warnings) == 1 and warning in problem.warnings[0]
    assert (names(problem), problem.solutions) == (["secret/1"], ())


@pytest.mark.parametrize(
    "files",
    [
        {"problem.yaml": "name:\ntype:\nlimits:\n  output:\n  memory:\nallow_file_writing:\nproblem_format_version:"},
        {"problem.yaml": "name: true\nkeywords: 3\nlimits: {time_safety_margin: 0}"},
        {"problem.yaml": "name: {no: Sum, en: }\nconstants: {flag: true, 1: 2}"},
        {"problem.yaml": CURRENT + "verified: A\ncomment: B\nans_is_output: false\nlimits: {generator_time: 9}"},
        {"data/secret/testdata.yaml": "on_reject:\naccept_score:", ".timelimit": "", "domjudge-problem.ini": ""},
        {"domjudge-problem.ini": "special_run=run\nspecial_compare='compare'"},
    ],
)
def test_blank_and_odd_values_that_bear_on_nothing(load, files):
    problem = load(LEGACY | files)
    assert (problem.warnings, problem.rules.limits.memory_mib) == ((), 2048)


def test_the_last_of_a_repeated_key_counts_and_is_the_one_blamed(load):
    assert load(LEGACY | {"problem.yaml": "limits: {memory: 5}\nlimits: {memory: 7}"}).rules.limits.memory_mib == 7
    with pytest.raises(InputError, match=r"line 2: limits\.memory"):
        load(LEGACY | {"problem.yaml": "limits: {memory: 5}\nlimits: {memory: -7}"})


def test_our_own_format_still_refuses_a_repeated_key(load):
    with pytest.raises(InputError, match="already given on line 1"):
        load({"problem.yaml": "format: 1\nformat: 1"})


@pytest.mark.parametrize("settings", ["comparison: {absolute_tolerance: 0.1}", "limits: {time: 3}"])
def test_a_key_of_our_own_format_is_never_dropped(load, settings):
    with pytest.raises(InputError, match="no line `format: 1`"):
        load(LEGACY | {"problem.yaml": settings})


def test_legacy_keys_in_a_current_package_are_used(load):
    problem = load(MODERN | {"problem.yaml": CURRENT + "validator_flags: case_sensitive"})
    assert problem.rules.comparison.case_sensitive and "the legacy format's" in problem.warnings[0]


def test_scoring_keys_from_before_testdata_yaml(load):
    settings = "type: scoring\ngrading: {accept_score: 25, on_reject: grade}"
    problem = load(cases("secret/1", "secret/2") | {"problem.yaml": settings})
    assert (marked(problem, "WA AC").score, problem.warnings) == (25, ())


@pytest.mark.parametrize(
    ("files", "seconds"),
    [
        ({".timelimit": "1", "domjudge-problem.ini": "timelimit=2"}, 2),
        ({".timelimit": "soon", "problem.yaml": "limits: {time_limit: 3}"}, 3),
    ],
)
def test_of_two_time_limits_the_newer_place_counts(load, files, seconds):
    problem = load(LEGACY | files)
    assert problem.rules.limits.time_seconds == seconds and f"yields to {seconds} s" in problem.warnings[0]


def test_an_odd_name_is_a_case_until_2025_09(load):
    assert names(load(LEGACY | cases("secret/1 copy"))) == ["secret/1", "secret/1 copy"]
    assert names(load(MODERN)) == ["secret/1"]


def test_an_out_file_stands_in_for_a_missing_answer(load):
    problem = load(LEGACY | {"data/secret/1.out": "shown", "data/secret/2.in": "1 1", "data/secret/2.out": "2"})
    assert [case.answer.read() for case in problem.groups[0].stored] == [b"3\n", b"2"]


def test_samples_alone_decide_a_pass_fail_problem(load):
    problem = load({"problem.yaml": "name: Sum"} | cases("sample/1", "sample/2"))
    assert [marked(problem, outcomes).score for outcomes in ("AC AC", "AC WA")] == [100, 0]
    assert "the samples alone decide" in problem.warnings[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"problem.yaml": "type: scoring"}, "has samples only"),
        ({"data/secret/a/1.in": ""}, r"1\.in has no answer"),
        ({"loose*": CASE}, "is in no group"),
    ],
)
def test_samples_never_stand_in_for_secret_cases_that_are_lost(load, files, message):
    with pytest.raises(InputError, match=message):
        load({"problem.yaml": "name: Sum", "sample/1*": CASE} | files)


@pytest.fixture
def linked(package, write, tmp_path):
    """Loads a package in year/contest/ that has one link. `marks` are further files, and all paths are from the top."""

    def load(link, target, *marks):
        files = MODERN | {"output_validator/main.py": ACCEPTS, "data/secret/2.ans": ""}
        folder = package(files, name="year/contest/sum")
        for name in (target, *marks):
            write(name, "shared\n")
        (folder / link).parent.mkdir(parents=True, exist_ok=True)
        (folder / link).symlink_to(tmp_path / target)
        return load_problem(str(folder))

    return load


@pytest.mark.parametrize(
    ("target", "marks"),
    [
        ("year/contest/common/a.h", ()),
        ("year/contest/helper.py", ()),
        ("year/headers/a.h", ("year/.git/HEAD", "year/contest/contest.yaml")),
        ("year/headers/a.h", ("year/problems.yaml",)),
    ],
)
def test_a_link_reaches_the_sources_of_its_contest(linked, target, marks):
    assert dict(linked("output_validator/a.h", target, *marks).rules.tools["check"].sources)["a.h"].text() == "shared\n"


@pytest.mark.parametrize(
    ("target", "marks", "reason"),
    [
        ("year/a.h", (), "and outside"),
        ("a.h", ("year/.git/HEAD",), "and outside"),
        ("year/contest/marks.csv", ("year/.git/HEAD",), "no source file or case"),
        ("year/contest/exam/1.ans", (), "no source file;"),
        ("year/contest/.private/a.py", (), "hidden"),
        ("year/contest/site/settings.py", ("year/contest/site/.git/HEAD",), "in another repository"),
        ("year/contest/a.h", ("year/contest/sum/.git/HEAD",), "outside the package;"),
    ],
)
def test_a_link_reaches_nothing_else(linked, target, marks, reason):
    with pytest.raises(InputError, match=reason):
        linked("output_validator/a.h", target, *marks)


@pytest.mark.parametrize("home", ["year/contest", "year/contest/someone"])
def test_the_home_folder_is_no_contest(linked, monkeypatch, tmp_path, home):
    monkeypatch.setenv("HOME", str(tmp_path / home))
    with pytest.raises(InputError, match="outside the package;"):
        linked("output_validator/a.h", "year/contest/a.h", "year/contest/.git/HEAD")


def test_problems_of_a_marked_contest_may_share_cases(linked):
    problem = linked("data/secret/2.in", "year/contest/easy/data/secret/2.in", "year/contest/contest.yaml")
    assert problem.groups[0].stored[1].input.read() == b"shared\n"


def test_each_file_of_a_linked_folder_is_held_to_the_rule(package, write):
    folder = package(MODERN, name="contest/sum")
    (folder / "output_validator").symlink_to(write("contest/common/main.py", ACCEPTS).parent)
    assert load_problem(str(folder)).rules.tools["check"].name == "main.py"
    write("contest/common/deeper/marks.csv", "private")
    with pytest.raises(InputError, match=r"marks\.csv lies in a linked folder"):
        load_problem(str(folder))


@pytest.mark.parametrize(
    "link",
    [
        "problem.pdf",
        "statement/problem.en.md",
        "data/gen.sh",
        "submissions/accepted/a.py",
        "submissions/accepted/b/a.py",
    ],
)
def test_a_bad_link_that_bears_on_no_verdict_is_left_out(linked, link):
    problem = linked(link, "private.py")
    assert (problem.statement, problem.solutions) == (None, ())
    assert any("left out" in warning and "outside the package" in warning for warning in problem.warnings)


@pytest.mark.parametrize(
    ("flags", "outcomes", "fits"),
    [("always_accept", "AC WA", True), ("always_accept", "WA WA", False), ("sum", "AC WA", False)],
)
def test_accepted_may_earn_only_some_points_where_the_grader_accepts_that(load, flags, outcomes, fits):
    files = {
        "problem.yaml": "type: scoring",
        "data/testdata.yaml": f"on_reject: continue\ngrader_flags: {flags}",
        "submissions/accepted/a.py": RIGHT,
    }
    problem = load(cases("secret/1", "secret/2") | files)
    result = GradeResult("sum", "Sum", 0, "", problem.rules.limits, 2, (), (marked(problem, outcomes),))
    (checked,) = with_labels_checked(result, [replace(problem.solutions[0], name="a")]).submissions
    assert (checked.as_labelled, any("partially_accepted" in note for note in checked.notes)) == (fits, fits)


@pytest.mark.parametrize(("stored", "tolerance"), [({}, 0.5), ({"data/testdata.yaml": ""}, None)])
def test_stored_cases_get_the_settings_that_only_generators_yaml_has(load, stored, tolerance):
    listing = "testdata.yaml: {output_validator_flags: float_tolerance 0.5}\ndata: {secret: {data: {1: }}}"
    problem = load(LEGACY | stored | {"generators/generators.yaml": listing})
    assert problem.rules.comparison.absolute_tolerance == tolerance
