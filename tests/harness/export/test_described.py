"""Exports of a problem that has an input description."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from tests.harness.export.test_gradescope import run_script, unpack

PROBLEM = """\
parameters: {max_n: 5}
input: |
  n: 1..max_n, x: 0..1 decimals 2, s: /(a|bc){1,n}/  # "quotes", 'quotes' and \\ survive
  repeat n - 1:
    u: 1..n, v: 1..n
  where tree(n, u, v)
groups:
  - {name: samples, sample: true, files: samples}
  - {name: paths, where: v == u + 1, files: paths}
  - {name: all, files: all}
"""
PATH, STAR = "3 0.5 abc\n1 2\n2 3\n", "3 1 a\n1 2\n1 3\n"
SOLUTION = "print(input().split()[0])\n"


@pytest.fixture
def trees(write, load):
    for name, text in {"samples/1.in": "1 0 a\n", "paths/1.in": PATH, "all/1.in": STAR}.items():
        write(f"trees/{name}", text)
    write("trees/solutions/accepted/first.py", SOLUTION)
    write("trees/statement.md", "Print the number of vertices.\n")
    return load(write("trees/problem.yaml", PROBLEM))


@pytest.mark.parametrize(
    ("format", "python"), [("kattis", sys.executable), pytest.param("kattis-2025", "pypy3", marks=pytest.mark.verify)]
)
def test_the_validator_needs_no_harness_and_checks_each_groups_where(trees, exported, needs, format, python):
    needs(python)
    path, _ = exported(trees, format)
    (settings,) = (yaml.safe_load(file.read_text()) for file in path.glob("data/secret/*paths/test*.yaml"))
    arguments = settings.get("input_validator_args") or settings["input_validator_flags"].split()

    def validate(text, *arguments):
        command = [python, "-I", "-S", path / "input_validators/validator.py", *arguments]
        done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=path)
        return done.returncode, done.stderr.strip()

    assert validate(STAR) == validate(PATH, *arguments) == (42, "")
    assert validate(STAR, *arguments) == (43, "line 3: `v == u + 1` does not hold: v is 3, u is 1")
    assert validate("6 0 a\n") == (43, "line 1: n is 6, above its upper bound 5")


@pytest.mark.verify
def test_the_gradescope_bundle_grades(trees, exported, tmp_path):
    root = unpack(exported(trees, "gradescope", "bundle.zip")[0], tmp_path / "autograder")
    (root / "venv").symlink_to(sys.prefix)
    (root / "cache").symlink_to(os.environ["HARNESS_CACHE"])
    (root / "submission/first.py").write_text(SOLUTION)
    run_script(root, "run_autograder")
    assert json.loads((root / "results/results.json").read_text())["score"] == 100
