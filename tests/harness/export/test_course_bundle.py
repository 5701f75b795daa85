import os
import sys

import pytest

from tests.harness.export.test_gradescope import submit, unpack


@pytest.mark.verify
@pytest.mark.parametrize(
    ("setting", "right", "wrong"),
    [
        (
            "comparison: {mode: numbers, ignore_prompts: true}",
            "print('It is', int(input('No. 1: ')) * rate)",
            "print(7, 8)",
        ),
        ("files: {input: a, output: b}", "print(int(open('a').read()) * rate, file=open('b', 'w'))", "print(8)"),
        ("function: times", "times = lambda x: x * rate", "times = lambda x: print(8)"),
    ],
    ids=["prompts", "files", "function"],
)
def test_a_beginners_exercise(harness, write, tmp_path, setting, right, wrong):
    right = f"rate = int(open('rate.txt').read())\n{right}\n"
    write("p/problem.yaml", f"format: 1\n{setting}\n")
    write("p/solutions/accepted/model.py", right)
    write("p/cases/a.in", "4\n")
    write("p/cases/a.files/rate.txt", "2")
    harness("export", "./p", "--format", "gradescope", "-o", "bundle.zip")
    root = unpack(tmp_path / "bundle.zip", tmp_path / "autograder")
    (root / "venv").symlink_to(sys.prefix)
    (root / "cache").symlink_to(os.environ["HARNESS_CACHE"])
    assert [submit(root, "a.py", source)[0]["score"] for source in (right, wrong)] == [100, 0]
