import hashlib
import json

import pytest

from harness.errors import InputError, JudgeError
from harness.formats.load import load_problem
from harness.formats.stored import JOURNAL
from harness.suite.assemble import assemble
from harness.suite.choose import open_suite
from harness.suite.manifest import write_suite
from harness.support.progress import unseen
from tests.harness.adding import SETTINGS, TOOLS, make_problem

PAIRS = "{name: pair, generator: 'tools.py:pair', count: 3}"


@pytest.fixture
def build(write, executor):
    def suite(families=PAIRS, code="", more_tools="", seed=0, verify_all=False):
        settings = SETTINGS.replace("tools:\n", f"reference_effort_limit: 1000\ntools:\n{more_tools}")
        settings += f"  - {{name: made, points: 25, families: [{families}]}}"
        return assemble(
            load_problem(str(make_problem(write, settings, TOOLS + code))), seed, executor, unseen, verify_all
        )

    return suite


def made(suite):
    return {case.name: case.input.text() for case in suite.cases if case.family}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_seed_decides_the_cases_and_a_new_family_changes_no_other(build):
    first = made(build())
    assert len(set(first.values())) == 3
    assert made(build(seed=1)).items().isdisjoint(first.items())
    assert made(build("{name: new, generator: 'tools.py:pair'}, " + PAIRS)).items() > first.items()


def test_repeats_are_drawn_again_or_left_out(build):
    suite = build("{name: few, generator: 'tools.py:pair', count: 6, args: {least: 999}}")
    assert sorted(made(suite).values()) == ["1000 1000\n", "1000 999\n", "999 1000\n", "999 999\n"]
    assert not suite.warnings


def test_a_generator_that_ignores_its_seed_is_reported(build):
    suite = build(code="def pair(seed, params): return '7 7'")
    assert made(suite) == {"made/pair-1": "7 7\n"}
    assert suite.warnings == ("the generator of pair ignores its seed, so its repeated cases are left out",)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return f'{random.random()}'", "the generator of pair is not repeatable"),
        ("return f'{seed} 1'", r"illegal input for made/pair-1 \(seed \d+\): line 1: \d+ is above 1000"),
    ],
)
def test_a_faulty_generator_is_a_judge_error(build, body, message):
    with pytest.raises(JudgeError, match=message):
        build(code=f"def pair(seed, params): {body}")


def test_an_empty_groups_points_go_to_the_others(build):
    suite = build(code="def pair(seed, params): return None")
    assert {group.rules.name: group.rules.points for group in suite.groups} == {"samples": 0, "small": 50, "big": 75}
    [warning] = suite.warnings
    assert warning.startswith("tools.py:pair returned None, so cases of made/pair are left out")


@pytest.mark.parametrize(
    ("case", "tools", "disputed"),
    [("samples/1", "", True), ("small/2", "", False), ("small/2", "  fast_solve: tools.py:solve\n", True)],
)
def test_a_mistyped_answer_is_noticed_where_that_is_cheap(write, executor, case, tools, disputed):
    folder = make_problem(write, SETTINGS.replace("tools:\n", f"tools:\n{tools}"))
    write(f"add/{case}.ans", "999\n")
    assert assemble(load_problem(str(folder)), 0, executor, unseen).disputed == (case,) * disputed


def test_a_broken_solver_does_not_stop_given_answers(write, executor):
    folder = make_problem(write, tools=TOOLS + "def solve(text, params): return 1 / 0")
    assert assemble(load_problem(str(folder)), 0, executor, unseen).cases[0].answer.text() == "3\n"


@pytest.mark.parametrize("command", [("generate", "add", "-o", "data"), ("grade", "add")])
@pytest.mark.parametrize(
    ("verdict", "warning"),
    [
        ("int(output) == int(answer)", "the checker fails on an empty output"),
        ("True", "the checker accepts the output 'Enter a number:'"),
        ("output.split() == answer.split()", None),
    ],
)
@pytest.mark.verify
def test_a_setter_hears_of_a_frail_checker(harness, write, command, verdict, warning):
    settings = SETTINGS.replace("tools:\n", "tools:\n  check: tools.py:check\n")
    make_problem(write, settings, f"{TOOLS}def check(text, answer, output, params): return {verdict}")
    said = harness(*command).stderr
    assert warning in said if warning else not said


def test_above_the_effort_limit_only_verify_all_consults_the_reference(build):
    options = {
        "code": "def effort(text, params): return 1001\ndef wrong(text, params): return '-5'",
        "more_tools": "  effort: tools.py:effort\n  fast_solve: tools.py:wrong\n",
    }
    assert {case.answered_by for case in build(**options).cases if case.family} == {"fast"}
    with pytest.raises(JudgeError, match="the reference answers '3' but the fast solver '-5' on:\n1 2"):
        build(**options, verify_all=True)


def test_no_answer_stands_when_the_solvers_disagree(build):
    with pytest.raises(JudgeError, match=r"on made/pair-1: the reference answers '\d+' but the fast solver '-5'"):
        build(code="def wrong(text, params): return '-5'", more_tools="  fast_solve: tools.py:wrong\n")


def test_a_written_suite_reads_back_whole(build, executor, tmp_path):
    suite = build(seed=5)
    write_suite("add", suite, tmp_path / "out")
    again = open_suite(load_problem(str(tmp_path / "add")), executor, cases=tmp_path / "out")
    assert (again.digest, again.seed, again.warnings) == (suite.digest, 5, ())


def test_writing_replaces_our_files_and_keeps_the_users(build, write, tmp_path):
    write_suite("add", build("{name: old, generator: 'tools.py:pair'}"), tmp_path / "out")
    write("out/made/mine.in", "1 1\n")
    write_suite("add", build(), tmp_path / "out")
    write_suite("add", build(), tmp_path / "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh") | {"made/mine.in": b"1 1\n"}


@pytest.mark.parametrize("name", ["made/pair-2.ans", "manifest.json"])
@pytest.mark.parametrize("ours_first", [False, True])
def test_a_file_that_is_not_ours_stops_everything(build, write, tmp_path, name, ours_first):
    if ours_first:
        write_suite("add", build(), tmp_path / "out")
    write(f"out/{name}", "precious")
    before = contents(tmp_path / "out")
    with pytest.raises(InputError, match=name):
        write_suite("add", build(seed=1), tmp_path / "out")
    assert contents(tmp_path / "out") == before


def test_a_half_written_folder_is_refused_and_can_be_finished(build, write, executor, tmp_path):
    write("out/made/pair-1.in", "9 9\n")
    write(f"out/{JOURNAL}", json.dumps([["made/pair-1.in", hashlib.sha256(b"9 9\n").hexdigest()]]))
    suite = build()
    problem = load_problem(str(tmp_path / "add"))
    with pytest.raises(InputError, match="half written"):
        open_suite(problem, executor, cases=tmp_path / "out")
    write_suite("add", suite, tmp_path / "out")
    assert open_suite(problem, executor, cases=tmp_path / "out").digest == suite.digest


def test_the_manifest_records_family_seed_and_hash(harness, tmp_path):
    harness("generate", "flip", "-o", "one", "--seed", 3, "-j", 1)
    harness("generate", "flip", "-o", "two", "--seed", 3, "-j", 3)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    manifest = json.loads((tmp_path / "one/manifest.json").read_text())
    case = manifest["groups"][-1]["cases"][0]
    assert (manifest["format"], manifest["seed"], case["answered_by"]) == (1, 3, "both")
    assert case["family"] in case["name"]
    assert case["input_sha256"] == hashlib.sha256((tmp_path / f"one/{case['name']}.in").read_bytes()).hexdigest()


def test_a_generator_seeded_by_the_clock_is_a_judge_error(build):
    code = "import time\ndef clocked(seed, params): return f'{int(time.time()) % 1000} {seed % 1000}\\n'"
    with pytest.raises(JudgeError, match="generator of now is not repeatable"):
        build("{name: now, generator: 'tools.py:clocked', count: 2}", code)
