"""CMS and Library Checker folders are named, and the advice that comes with that works."""

import subprocess

import pytest


def follow_advice(harness, tmp_path, folder, name):
    """Runs the commands that the error lists, and returns the problem's folder that the last would grade on."""
    message = harness("grade", folder, "right.py", status=2).stderr
    assert name in message
    *commands, last = [line.strip() for line in message.splitlines() if line.startswith("    ")]
    subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=tmp_path, check=True)
    assert last.startswith("harness grade ")
    return last.removeprefix("harness grade ").removesuffix(" SOLUTION").strip("'")


def test_cms(harness, write, tmp_path):
    write("a task/task.yaml", "name: a\nn_input: 1\ntime_limit: 1.5\nmemory_limit: 64\noutfile: ''\n")
    write("a task/input/input0.txt", "4\n"), write("a task/output/output0.txt", "8\n")
    write("right.py", "print(2 * int(open('input.txt').read()))"), write("wrong.py", "print(9)")
    problem = follow_advice(harness, tmp_path, "a task", "CMS")
    assert "AC" in harness("grade", problem, "right.py").stdout
    assert "WA" in harness("grade", problem, "wrong.py", status=None).stdout


@pytest.mark.verify
def test_library_checker(harness, write, tmp_path, needs):
    needs("g++")
    write("lc/math/any/info.toml", "title = 'Any'\ntimelimit = 5.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n")
    write("lc/common/testlib.h", "#include <stdio.h>\n")
    write("lc/math/any/params.h", "#define LEAST 5\n")
    checker = 'int main(int, char **v) { int n = 0; fscanf(fopen(v[2], "r"), "%d", &n); return n < LEAST; }'
    write("lc/math/any/checker.cpp", f'#include "testlib.h"\n#include "params.h"\n{checker}')
    write("right.py", "print(9)"), write("wrong.py", "print(1)")
    assert "generate.py -p any" in harness("grade", "lc/math/any", "right.py", status=2).stderr
    write("lc/math/any/in/example_00.in", "4\n"), write("lc/math/any/out/example_00.out", "8\n")
    problem = follow_advice(harness, tmp_path, "lc/math/any", "Library Checker")
    assert "AC" in harness("grade", problem, "right.py").stdout
    assert "WA" in harness("grade", problem, "wrong.py", status=None).stdout
