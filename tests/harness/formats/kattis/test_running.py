"""How a package asks for its submissions to be run: in several passes, or with arguments and files."""

import uuid

import pytest

from harness.errors import InputError
from harness.judging.tools import Tools
from harness.model.includes import as_judged, language_refusal
from tests.harness.formats.kattis.parts import CURRENT, MODERN, RIGHT
from tests.harness.programs.helpers import program_of

TIMED = CURRENT + "limits: {time_limit: 2}\n"

# A program sends itself a number in letters. The checker remembers the number in its feedback folder.
RELAY = """import os, sys
case, folder = open(sys.argv[1]).read(), sys.argv[3]
if "interactive" in sys.argv:
    print(case, end="", flush=True)
said = sys.stdin.readline().strip()
if case.startswith("decode"):
    sys.exit(42 if said == open(folder + "number").read() else 43)
if not said.isalpha():
    sys.exit(43)
open(folder + "number", "w").write(case.split()[1])
open(folder + "nextpass.in", "w").write(f"decode {said}\\n")
sys.exit(42)
"""
CODER = "task, text = input().split()\nprint({} if task == 'encode' else {})\n"
SENDERS = {
    "submissions/accepted/unary.py": CODER.format("'a' * int(text)", "len(text)"),
    "submissions/wrong_answer/digits.py": CODER.format("text", "text"),
    "submissions/wrong_answer/small.py": CODER.format("'a' * int(text)", "min(len(text), 3)"),
    "submissions/run_time_error/stash.py": CODER.format("open('n', 'w').write(text) * 'a'", "open('n').read()"),
}


def relay(kind="multi-pass", checker=RELAY, solutions=SENDERS):
    return solutions | {
        "problem.yaml": f"{TIMED}type: {kind}",
        "output_validator/relay.py": checker,
        "data/secret/test_group.yaml": f"output_validator_args: {kind}",
        "secret/1*": ("encode 9\n", ""),
    }


@pytest.mark.parametrize("kind", ["multi-pass", "multi-pass interactive"])
def test_each_pass_reads_what_the_checker_made_of_the_last(package, graded, kind):
    cases = {name: each.cases[0] for name, each in graded(package(relay(kind))).items()}
    assert {name: (case.verdict, case.message[-9:]) for name, case in cases.items()} == {
        "unary.py": ("AC", ""),
        "digits.py": ("WA", "in pass 1"),
        "small.py": ("WA", "in pass 2"),
        "stash.py": ("RE", "in pass 2"),
    }


@pytest.mark.parametrize(
    ("kind", "status", "message"),
    [
        ("multi-pass", 42, "asked for pass 3, but the problem allows 2"),
        ("multi-pass", 43, "wrote nextpass.in for an output that it rejected"),
        ("pass-fail", 42, "the problem is not multi-pass"),
        ("interactive", 42, "asked for pass 2, but the problem allows 1"),
    ],
)
def test_a_pass_too_many_is_a_judge_error(package, graded, kind, status, message):
    again = f"import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('1')\nsys.exit({status})"
    (result,) = graded(package(relay(kind, again, {"submissions/accepted/a.py": "print()"}))).values()
    assert message in result.cases[0].message


def test_a_case_takes_the_time_of_its_slowest_pass(package, graded):
    slow_encoder = "import time\n" + CODER.format("time.sleep(0.3) or 'a' * int(text)", "len(text)")
    (result,) = graded(package(relay(solutions={"submissions/accepted/a.py": slow_encoder}))).values()
    assert result.cases[0].wall_seconds >= 0.3


@pytest.mark.verify
def test_fuzzing_runs_every_pass(package, harness):
    folder = package(relay())
    assert (
        "in pass 2"
        in harness(
            "fuzz", folder, folder / "submissions/wrong_answer/small.py", "--shrink-seconds", 0, "-j", 1, status=1
        ).stdout
    )


ADD_ALL = "import sys\nprint(sum(map(int, [input(), *sys.argv[1:], open('more/term').read()])))\n"
GIVEN = {
    "problem.yaml": TIMED,
    "data/secret/test_group.yaml": "args: [10]\ninput_validator_args: [first]",
    "data/secret/2.yaml": "args: [20, 30]",
    "data/secret/1.files/more/term": "100",
    "data/secret/2.files/more/term": "200",
    "secret/1*": ("1\n", "111\n"),
    "secret/2*": ("1\n", "251\n"),
    "input_validators/v.py": "import sys\nopen('more/term')\nsys.exit(42 if sys.argv[1:3] > ['first'] else 43)",
    "submissions/accepted/all.py": ADD_ALL,
    "submissions/wrong_answer/one.py": ADD_ALL.replace("[1:]", "[1:2]"),
}


def test_a_case_gives_its_arguments_and_files_to_submissions_and_validators(package, verdicts):
    assert verdicts(package(GIVEN)) == {"all.py": "AC", "one.py": "WA"}
    assert verdicts(package({"data/secret/2.yaml": "args: [50]"})) == {"all.py": "AC", "one.py": "AC"}
    assert verdicts(package({"data/secret/2.files/more/term": "0"})) == {"all.py": "WA", "one.py": "WA"}


@pytest.mark.verify
def test_arguments_survive_generate_and_are_told_with_a_counterexample(package, harness, verdicts, tmp_path):
    folder = package(GIVEN)
    harness("generate", folder, "-o", "made", "-j", 1)
    package({"input_validators/v.py": "raise SystemExit(42)"})
    assert verdicts(folder, tmp_path / "made") == {"all.py": "AC", "one.py": "WA"}
    found = harness("fuzz", folder, folder / "submissions/wrong_answer/one.py", "-j", 1, status=1)
    assert "with the arguments 20 30" in found.stdout


@pytest.mark.parametrize(("files", "feature"), [(relay(), "several passes"), (GIVEN, "command-line arguments")])
@pytest.mark.parametrize("format", ["kattis", "kit"])
@pytest.mark.verify
def test_an_export_that_would_run_them_otherwise_refuses(package, harness, files, feature, format):
    assert feature in harness("export", package(files), "--format", format, "-o", "out", "-j", 1, status=2).stderr


@pytest.mark.parametrize(("allowed", "verdict"), [("true", "AC"), ("false", "RE")])
def test_files_may_be_deleted_where_writing_is_allowed(package, verdicts, write, allowed, verdict):
    private = write("private.txt", "kept")
    tidy = "import os, tempfile\ntempfile.TemporaryFile(dir='.')\nopen('a', 'w')\nos.rename('a', 'b')\nos.remove('b')\n"
    files = MODERN | {
        "problem.yaml": f"{TIMED}allow_file_writing: {allowed}",
        "submissions/accepted/tidy.py": tidy + RIGHT,
        "submissions/run_time_error/outside.py": f"import os\nos.remove('{private}')\n{RIGHT}",
    }
    assert verdicts(package(files)) == {"tidy.py": verdict, "outside.py": "RE"}
    assert private.exists()


@pytest.mark.verify
def test_deleted_files_count_towards_the_output_limit(package, verdicts):
    hoard = "import tempfile, time\nfiles = [tempfile.TemporaryFile(dir='.', buffering=0) for _ in range(40)]\n"
    hoard += "for file in files: file.write(bytes(1_000_000))\ntime.sleep(1)\n"
    settings = CURRENT + "limits: {time_limit: 2, output: 1}\nallow_file_writing: true"
    files = MODERN | {"problem.yaml": settings, "submissions/accepted/hoard.py": hoard + RIGHT}
    assert verdicts(package(files)) == {"hoard.py": "OLE"}


@pytest.mark.parametrize(
    ("files", "refusal"),
    [
        ({"a.py": RIGHT}, None),
        ({"a.py": RIGHT + "#" * 1024}, "its source takes 2 KiB, but this problem accepts at most 1 KiB"),
        ({"a.c": "int main() {}"}, "a.c is C, but this problem accepts only Python"),
    ],
)
def test_languages_and_the_length_of_source_are_enforced(load, files, refusal):
    problem = load(MODERN | {"problem.yaml": CURRENT + "languages: [python3numpy]\nlimits: {code: 1}"})
    assert language_refusal(program_of(files), problem) == refusal


@pytest.mark.parametrize(("files", "reason"), [(relay(), "is multi-pass"), (GIVEN, "own flags, arguments or files")])
def test_a_new_input_is_refused_for_its_real_reason(load, machine, files, reason):
    with pytest.raises(InputError, match=reason):
        Tools(load(files).rules, machine).solve("1\n")


def test_a_driver_that_forks_is_named_before_it_fails_every_submission(load):
    forking = {"include/python3/main.py": "import os\nchild = os.fork()"}
    with pytest.raises(InputError, match=r"include: main\.py calls fork"):
        load(MODERN | forking)
    (warning,) = load({"include/c/main.c": "int main() {} // = fork()"}).warnings
    assert "every Python submission would fail" in warning


@pytest.mark.parametrize(("stated", "given"), [(5, 30), (90, 90)])
def test_a_compiler_gets_at_least_the_stated_time(load, machine, monkeypatch, stated, given):
    rules = load(MODERN | {"problem.yaml": f"limits: {{compilation_time: {stated}}}"}).rules
    run, seconds = machine.runner.run, []
    monkeypatch.setattr(machine.runner, "run", lambda job: seconds.append(job.limits.time_seconds) or run(job))
    machine.build(as_judged(program_of({"a.py": f"print('{uuid.uuid4()}')"}), rules))
    assert seconds == [given]
