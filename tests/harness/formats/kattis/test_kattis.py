import pytest

from harness.errors import InputError
from harness.model.problem import Comparison
from harness.running.facts import Limits
from tests.harness.formats.kattis.parts import ACCEPTS, CASE, CURRENT, LEGACY, MODERN, RIGHT, cases


def names(problem):
    return [f"{group.rules.name}/{case.name}" for group in problem.groups for case in group.stored]


@pytest.mark.parametrize("version", ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"])
def test_every_version_loads_with_the_formats_defaults(load, version):
    problem = load(LEGACY | {"problem.yaml": f"problem_format_version: {version}\nname: Sum\nsource: A contest\n"})
    assert (problem.name, problem.title, problem.origin) == ("sum", "Sum", "A contest")
    assert (problem.rules.limits.memory_mib, problem.rules.limits.output_mib) == (2048, 8)
    assert problem.rules.comparison == Comparison(case_sensitive=False)
    assert problem.timing.multiplier == (5 if "legacy" in version else 2)


@pytest.mark.parametrize("files", [{"problem.yaml": "# nothing\n"}, {"submissions/accepted/a.py": RIGHT}])
def test_a_legacy_package_needs_no_settings(load, files):
    statement = {"problem_statement/problem.sv.tex": "", "problem_statement/problem.en.tex": r"\problemname{A plus B}"}
    problem = load(files | statement | cases("sample/1", "secret/1"))
    assert (problem.title, problem.statement.format) == ("A plus B", "tex")
    assert [(group.rules.name, group.rules.public) for group in problem.groups] == [("sample", True), ("secret", False)]


def test_stated_limits(load):
    limits = "limits: {time_limit: 1.5, memory: 64, output: 2, validation_time: 7}"
    problem = load(MODERN | {"problem.yaml": CURRENT + limits})
    assert (problem.rules.limits, problem.rules.tool_limits.time_seconds) == (Limits(1.5, 64, 2), 7)
    assert problem.timing is None


@pytest.mark.parametrize(
    "files",
    [
        {".timelimit": "2.5\n"},
        {".timelimit": "2.5s # measured\n"},
        {"domjudge-problem.ini": "TimeLimit\xa0=\xa0'2.5'"},
        {".timelimit": b"\xef\xbb\xbf2.5\r\n"},
        {"domjudge-problem.ini": "; timelimit = 9\r\ncolor=#ff0000\r\ntimelimit = '2.5'\r\n"},
        {"domjudge-problem.ini": "timelimit=2.5 ; seconds\n", ".timelimit": "2.50"},
    ],
)
def test_domjudges_time_limit(load, files):
    assert load(LEGACY | files).rules.limits.time_seconds == 2.5


def test_cases_run_in_lexicographic_order_and_clutter_is_absent(load):
    clutter = {"data/secret/._2.in": "", "data/secret/1.desc": "", "data/invalid_input/1.in": "x"}
    problem = load(LEGACY | clutter | cases("secret/2", "secret/10", "secret/1-b", "secret/11/a"))
    assert names(problem) == ["secret/1", "secret/1-b", "secret/10", "secret/11/a", "secret/2"]
    assert problem.warnings == ()


def test_programs_are_fed_lf_and_an_answer_keeps_its_spacing(load):
    (case,) = load(LEGACY | {"secret/1*": (b"\xef\xbb\xbf1  2\r\n3", b"3 \r\n4")}).groups[0].stored
    assert (case.input.read(), case.answer.read()) == (b"1  2\n3\n", b"3 \n4")


def test_flags_that_all_cases_share_become_the_problems_comparison(load):
    problem = load(LEGACY | {"problem.yaml": "validator_flags: case_sensitive float_tolerance 1e-6"})
    assert problem.rules.comparison == Comparison(True, False, 1e-6, 1e-6)
    assert problem.groups[0].stored[0].checker_args == ()


def test_legacy_group_flags_are_inherited_and_follow_the_problems(load):
    problem = load(
        cases("sample/1", "secret/a/deep/1", "secret/b/1")
        | {
            "problem.yaml": "validator_flags: case_sensitive",
            "data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.5",
            "data/secret/a/testdata.yaml": "on_reject: continue",
            "data/secret/b/testdata.yaml": "output_validator_flags: ''",
        }
    )
    assert problem.rules.comparison == Comparison(case_sensitive=True)
    flags = [case.checker_args for group in problem.groups for case in group.stored]
    assert flags == [(), ("float_tolerance", "0.5"), ()]


def test_a_cases_own_settings_replace_its_groups(load):
    problem = load(
        MODERN
        | cases("secret/1", "secret/2")
        | {
            "input_validators/a.py": ACCEPTS,
            "input_validators/b/main.cpp": "int main() { return 42; }",
            "data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 0.001]\ninput_validator_args: [5]",
            "data/secret/1.yaml": "output_validator_args: []\ninput_validator_args: {b: [--max, 9]}\nhint: Think.",
        }
    )
    first, second = problem.groups[0].stored
    assert (first.checker_args, second.checker_args) == ((), ("float_tolerance", "0.001"))
    assert [tool.args for tool in first.validators] == [(), ("--max", "9")]
    assert [tool.args for tool in problem.rules.validators] == [("5",), ("5",)]


def test_several_output_validators_share_the_flags(load):
    validators = {f"output_validators/{name}": ACCEPTS for name in ("a.py", "b/__main__.py", "b/help.py", "README.md")}
    rules = load(LEGACY | validators | {"problem.yaml": "validation: custom\nvalidator_flags: any 1"}).rules
    tools = [rules.tools["check"], *rules.further_checkers]
    assert [(tool.program.entry, tool.args) for tool in tools] == [
        ("a.py", ("any", "1")),
        ("__main__.py", ("any", "1")),
    ]


@pytest.mark.parametrize("flags", ["{name: a, flags: x 1}", "{a.py: [x, 1]}"])
def test_flags_addressed_to_the_output_validator_by_name(load, flags):
    files = {"problem.yaml": "validation: custom", "data/testdata.yaml": f"output_validator_flags: {flags}"}
    assert load(LEGACY | files | {"output_validators/a.py": ACCEPTS}).rules.tools["check"].args == ("x", "1")


def test_constants_reach_programs_settings_and_statement_but_not_data(load):
    problem = load(
        {
            "problem.yaml": CURRENT + "constants: {top: 5, eps: {value: 0.5, tex: half}}",
            "secret/1*": ("{{top}}\n", "{{top}}\n"),
            "data/secret/test_group.yaml": "output_validator_args: [float_tolerance, {{eps}}]",
            "statement/problem.en.md": "{{top}} {{eps.tex}} {{other}}",
            "submissions/accepted/a.py": "print({{top.value}})",
        }
    )
    assert problem.statement.content.text() == "5 half {{other}}"
    assert problem.solutions[0].program.source == "print(5)"
    assert problem.rules.comparison.absolute_tolerance == 0.5
    assert problem.groups[0].stored[0].input.text() == "{{top}}\n"


def test_what_can_safely_be_left_out_is_a_warning(load):
    problem = load(
        LEGACY
        | cases("extra/1")
        | {
            "input_validators/format.viva": "<n>;",
            "submissions/accepted/a.ml": "",
            "submissions/accepted/old.py": "#!/usr/bin/env python2\nprint 3",
            "submissions/accepted/upper.C": "int main() {}",
            "submissions/drafts/a.py": RIGHT,
        }
    )
    assert [(each.name, each.program.language) for each in problem.solutions] == [("accepted/upper.C", "cpp")]
    assert problem.warnings == (
        "input_validators/format.viva: this input validator is left out: .viva is not a supported language",
        "data/extra: 1 case left out: only sample and secret are judged",
        "submissions/accepted/a.ml: this solution is left out: .ml is not a supported language",
        "submissions/accepted/old.py: this solution is left out: Python 2 is not supported",
        "submissions/drafts/a.py: this solution is left out: nothing says what the folder drafts demands",
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"problem.yaml": CURRENT + "type: submit-answer"}, "submit-answer problems are not supported"),
        ({"problem.yaml": "type: scoring\ngrading: {objective: min}"}, "scores to be minimised are not supported"),
        ({"problem.yaml": "type: scorign"}, "did you mean scoring"),
        ({"problem.yaml": "limits: {memory: -1}"}, r"limits\.memory: -1 should be greater than 0"),
        ({"problem.yaml": "validation: custom"}, "has no program in output_validators/"),
        ({"problem.yaml": "validator_flags: float_tolerance"}, "must be followed by a number"),
        ({"problem.yaml": CURRENT, "output_validator/a.rb": ""}, r"\.rb is not a supported language"),
        (
            {
                "problem.yaml": CURRENT,
                "data/secret/1.yaml": "output_validator_args: float_tolerance 1 float_tolerance 2",
            },
            "a tolerance is given twice",
        ),
        ({".timelimit": "1,5"}, "'1,5' should be a number of seconds"),
        ({"domjudge-problem.ini": "special_compare=float"}, "kept on a DOMjudge server"),
    ],
)
def test_refusals_name_their_cause(load, files, message):
    with pytest.raises(InputError, match=message):
        load(LEGACY | files)


def test_a_program_may_be_named_like_a_note(load):
    programs = {
        "output_validator/license_checker.py": ACCEPTS,
        "submissions/accepted/licenseplates.py": RIGHT,
        "submissions/accepted/readme.py": RIGHT,
        "submissions/accepted/README": "Two solutions.",
    }
    problem = load(MODERN | programs)
    assert "check" in problem.rules.tools and problem.warnings == ()
    assert [each.name for each in problem.solutions] == ["accepted/licenseplates.py", "accepted/readme.py"]


def test_samples_that_are_only_shown_are_not_judged(load):
    shown = {"sample/1*": CASE, "sample/statement/1*": ("1 2\n", "<the sum>\n"), "data/sample/download/big.in": "1\n"}
    problem = load(MODERN | shown | {"problem.yaml": "problem_format_version: 2023-07-draft"})
    assert names(problem) == ["sample/1", "secret/1"]
