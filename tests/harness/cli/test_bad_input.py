"""Absurd flags and an unusable cache get a clear refusal."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def adding(write):
    write("sum/1.in", "2 3\n"), write("sum/1.ans", "5\n"), write("five.py", "print(5)")


@pytest.mark.parametrize(
    "command",
    [
        "grade sum five.py --max-score 1e308",
        "grade sum five.py --max-score 1e-320",
        "grade sum five.py --shrink-seconds 1e300",
        "grade sum five.py --time-limit 1e-300",
        "fuzz flip five.py --seconds inf",
        "strength flip --harden-seconds 1e308",
        "stress five.py five.py --generator five.py --time-limit 1e8",
        "stress five.py five.py --generator five.py --memory-limit 1e8",
        "stress five.py five.py --generator five.py --tolerance nan",
    ],
)
def test_an_absurd_number_is_refused_by_its_flag(harness, command):
    assert f"Invalid value for '{command.split()[-2]}'" in harness(*command.split(), status=2).stderr


@pytest.mark.parametrize(("tolerance", "warned"), [("1e6", True), ("1e-12", False)])
def test_a_huge_tolerance_gets_a_warning(harness, write, tolerance, warned):
    write("gen.py", "import sys; print(sys.argv[-1])")
    done = harness("stress", "five.py", "five.py", "--generator", "gen.py", "--seconds", 0.1, "--tolerance", tolerance)
    assert ("accepts almost any number" in done.stderr) == warned


def test_a_cache_that_is_a_file_is_named(harness, tmp_path):
    done = harness("grade", "sum", "five.py", env={"HARNESS_CACHE": str(tmp_path / "five.py")}, status=2)
    assert "cannot use the cache" in done.stderr and "it is not a folder" in done.stderr


@pytest.mark.verify
@pytest.mark.parametrize("part", [".", "builds", "runs"])
def test_a_cache_that_became_read_only_is_named(harness, write, tmp_path, part):
    cache = {"HARNESS_CACHE": str(tmp_path / "cache")}
    harness("grade", "sum", "five.py", env=cache)
    (tmp_path / "cache" / part).mkdir(exist_ok=True)
    (tmp_path / "cache" / part).chmod(0o500)
    # Root may write anything, unless it gives up that right.
    as_mortal = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_mortal, sys.executable, "-m", "harness", "grade", "sum", write("new.py", "print(2 + 3)")]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | cache, capture_output=True, text=True)
    (tmp_path / "cache" / part).chmod(0o700)
    assert done.returncode == 2, done.stdout + done.stderr
    assert "cannot use the cache" in done.stderr and "HARNESS_CACHE" in done.stderr


@pytest.mark.parametrize(
    ("limits", "flags", "verdict"),
    [
        ("{time: 0.0005}", (), "TLE"),
        ("{memory: 0.5}", ("--time-limit", "0.0005"), "TLE"),
        ("{}", ("--time-limit", "0.0005"), "TLE"),
    ],
)
def test_a_tiny_limit_is_taken_at_its_word(harness, write, limits, flags, verdict):
    write("p/problem.yaml", f"format: 1\nlimits: {limits}\n")
    write("p/cases/1.in", "2 3\n"), write("p/cases/1.ans", "5\n")
    assert f"five.py: {verdict}" in harness("grade", "p", "five.py", "--shrink-seconds", 0, *flags, status=1).stdout
