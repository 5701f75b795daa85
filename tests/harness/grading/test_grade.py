import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.harness.adding import SETTINGS, TOOLS, graded, make_problem, program, verdicts

FAULTS = {
    "right": ("", "AC", 100, "AC AC AC AC AC AC AC"),
    "wrong-big": ("if (a == 300) sum++;", "WA", 80, "AC AC AC AC AC WA AC"),
    "wrong-sample": ("if (a == 1) sum++;", "WA", 100, "WA AC AC AC AC AC AC"),
    "crash-then-wrong": ("if (a == 3) abort(); if (a == 5) sum++;", "RE", 60, "AC AC RE WA AC AC AC"),
    "slow-small": ("if (a == 0) sleep(9);", "TLE", 60, "AC TLE SKIPPED SKIPPED AC AC AC"),
    "slow-big": ("if (a == 100) sleep(9);", "TLE", 80, "AC AC AC AC TLE AC AC"),
    "unbuilt": ("not C", "CE", 0, ""),
}
QUICK = ("--shrink-seconds", 0)


@pytest.fixture(autouse=True)
def _compiler(needs):
    needs("gcc")


@pytest.fixture
def grade(harness, write, tmp_path):
    make_problem(write)
    return lambda *arguments, **options: graded(harness, tmp_path, "add", *arguments, *QUICK, **options)


@pytest.mark.parametrize("jobs", [1, 4])
def test_verdicts_scores_and_skips_whatever_the_jobs(grade, write, jobs):
    for name, (fault, *_) in FAULTS.items():
        write(f"class/{name}.c", program(fault))
    write("class/essay.pdf", "%PDF-1.4")
    result = grade("class", "-j", jobs, "--no-cache", "--time-limit", 0.3, status=1)
    found = {each["id"]: (each["verdict"], each["score"], verdicts(each)) for each in result["submissions"]}
    assert found == {f"{name}.c": row[1:] for name, row in FAULTS.items()} | {"essay.pdf": ("INVALID", None, "")}


def test_groups_and_full_marks_can_be_chosen(grade, write):
    source = write("a.c", program(FAULTS["wrong-big"][0]))
    (small,) = grade(source, "--group", "small")["submissions"]
    assert (small["score"], small["max_score"], len(small["cases"])) == (40, 40, 3)
    (scaled,) = grade(source, "--max-score", 5, status=1)["submissions"]
    assert (scaled["score"], scaled["max_score"]) == (4, 5)


def test_only_regrades_one_and_shows_every_case(harness, write):
    make_problem(write)
    write("class/a.c", program())
    write("class/b.c", "not C")
    shown = harness("grade", "add", "class", "--only", "a.c").stdout
    assert "small/10" in shown
    assert "b.c" not in shown
    assert "did you mean a.c?" in harness("grade", "add", "class", "--only", "a.cc", status=2).stderr


def test_own_solutions_are_held_to_their_labels(grade, write):
    write("add/solutions/wrong_answer/big.c", program(FAULTS["wrong-big"][0]))
    assert [each["verdict"] for each in grade()["submissions"]] == ["AC", "WA"]
    write("add/solutions/wrong_answer/right.c", program())
    grade(status=1)


def times(result):
    return {case["name"]: case["wall_seconds"] for case in result["submissions"][0]["cases"]}


def test_only_what_changed_is_run_again(grade, write):
    source = write("a.c", program("usleep(200000 * (a == 3));"))
    first = times(grade(source))
    write("add/big/4.in", "7 700\n")
    assert times(grade(source)).items() > first.items()
    assert times(grade(source, "--no-cache")).items() != first.items()
    assert grade(source, "--time-limit", 0.1, status=1)["submissions"][0]["verdict"] == "TLE"
    write("add/big/1.ans", "301\n")
    assert grade(source, status=1)["submissions"][0]["verdict"] == "WA"


@pytest.mark.parametrize(("slow_runs", "verdict"), [(1, "AC"), (2, "TLE")])
def test_a_near_miss_is_repeated_once_with_nothing_else_running(grade, write, tmp_path, slow_runs, verdict):
    log = write("log", "")
    noting = f"""
    FILE *log = fopen("{log}", "a+");
    int runs = 0, noted;
    while (fscanf(log, "%d", &noted) == 1) runs += noted == a;
    fprintf(log, "%d\\n", a);
    fclose(log);
    usleep(a == 1 && runs < {slow_runs} ? 1050000 : a >= 100 ? 600000 : 0);"""
    result = grade(write("a.c", program(noting)), "-j", 2, "--no-sandbox", status=None)
    assert result["submissions"][0]["verdict"] == verdict
    order = log.read_text().split()
    assert (order.count("1"), order[-1], len(order)) == (2, "1", 8)


def test_a_checkers_fault_is_nobodys_mark_and_is_not_kept(harness, write, tmp_path):
    settings = SETTINGS.replace("tools:\n", "tools:\n  check: tools.py:check\n")
    make_problem(write, settings, TOOLS + "def check(text, answer, output, params): return 1 / int(answer) > 0")
    cache = {"HARNESS_CACHE": str(tmp_path / "cache")}
    (result,) = graded(harness, tmp_path, "add", write("a.c", program()), status=3, env=cache)["submissions"]
    assert (result["verdict"], result["score"]) == ("JE", None)
    kept = [json.loads(value) for value in stored_values(tmp_path / "cache")]
    assert {value["verdict"] for value in kept if "verdict" in value} == {"AC"}


def test_a_missing_compiler_stops_nobody_else(grade, write, tmp_path):
    (tmp_path / "bin").mkdir()
    for tool in ("cc", "gcc", "as", "ld"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    sources = write("a.c", program()), write("b.go", "package main\nfunc main() {}")
    fine, stuck = grade(*sources, status=3, env={"PATH": str(tmp_path / "bin")})["submissions"]
    assert (fine["verdict"], stuck["verdict"], stuck["score"]) == ("AC", "JE", None)
    assert "install" in " ".join(stuck["notes"]).lower()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--json", "a.c/result.json"), "cannot write a.c/result.json"),
        (("--csv", "a.c"), "--csv would overwrite a.c, which is being read as SUBMISSION"),
        (("--csv", "x", "--html", "x"), "--html would overwrite x, which is --csv"),
        (("--column", "Lab"), "--column needs --gradebook"),
        (("--time-limit", "nan"), "not a finite number"),
    ],
)
def test_wrong_flags_are_refused_before_any_work(harness, write, tmp_path, flags, message):
    write("a.c", program())
    done = harness("grade", "flip", "a.c", *flags, status=2, env={"HARNESS_CACHE": str(tmp_path / "cache")})
    assert message in done.stderr
    assert not (tmp_path / "cache/builds").exists()


def stored_values(cache):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{cache}/results-1.sqlite?mode=ro", uri=True)) as db:
        return [value for (value,) in db.execute("SELECT value FROM items")]
    return []


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
@pytest.mark.verify
def test_an_interrupted_run_goes_on_where_it_stopped(grade, write, tmp_path, stop, status):
    source = write("a.c", program("if (a >= 100) usleep(500000);"))
    cache = {"HARNESS_CACHE": str(tmp_path / "cache")}
    command = [Path(sys.executable).with_name("harness"), "grade", "add", source, "-j", "1"]
    running = subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | cache, start_new_session=True, stderr=subprocess.PIPE
    )
    while not any(b"small/10" in value and b"verdict" in value for value in stored_values(tmp_path / "cache")):
        assert running.poll() is None
        time.sleep(0.02)
    os.killpg(running.pid, stop) if stop is signal.SIGINT else running.kill()
    _, errors = running.communicate(timeout=30)  # It returns only when every worker has let go of the pipe.
    assert (running.returncode, b"Traceback" in errors) == (status, False)
    kept = [json.loads(value) for value in stored_values(tmp_path / "cache")]
    before = {value["name"]: value["wall_seconds"] for value in kept if "verdict" in value}
    after = times(grade(source, env=cache))
    assert 4 <= len(before) < len(after)
    assert all(after[name] == pytest.approx(before[name], abs=1e-4) for name in before)


@pytest.mark.verify
def test_without_a_sandbox_submissions_need_the_flag(harness, write, tmp_path):
    make_problem(write)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
    no_compiler = {"PATH": str(tmp_path / "bin"), "HARNESS_CACHE": str(tmp_path / "cache")}
    source = write("a.py", "print(sum(map(int, input().split())))")
    assert "--no-sandbox" in harness("grade", "add", source, status=2, env=no_compiler).stderr
    assert not harness("grade", "add", source, "--no-sandbox", env=no_compiler).stderr
    assert "without isolation" in harness("solve", "add", stdin="1 2", env=no_compiler).stderr


def test_a_judge_errors_cause_is_shown_even_after_a_wrong_answer(harness, write):
    check = "def check(text, answer, output, params):\n    assert text != '500 600\\n', 'the cause'\n    return False"
    make_problem(write, SETTINGS.replace("tools:\n", "tools:\n  check: tools.py:check\n"), TOOLS + check)
    assert "the cause" in harness("grade", "add", write("a.c", program()), "-j", 1, status=3).stdout


def test_an_own_solution_in_a_missing_language_is_left_out(harness, write, tmp_path):
    make_problem(write)
    write("add/solutions/accepted/add.js", "console.log(0)")
    (tmp_path / "bin").mkdir()
    for name in filter(shutil.which, ("gcc", "cc", "as", "ld")):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    done = harness("grade", "add", env={"PATH": str(tmp_path / "bin")})
    assert "accepted/add.js is left out: " in done.stderr
    assert "1 of 1 as labelled" in done.stdout
