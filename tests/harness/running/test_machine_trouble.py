"""The machine's trouble is never a verdict, and is never cached."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from harness.errors import JudgeError
from harness.running.folder import require_room
from tests.harness.running.helpers import shell

DEEP_C = """#include <stdio.h>
int down(int n) { volatile char pad[200]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }
int main() { printf("%d\\n", down(300000) / 60000); }"""
WIDE_CPP = """#include <cstdio>
int main() { volatile int a[9000000]; a[0] = 5; try { throw +a[0]; } catch (int n) { printf("%d", n); } }"""
DEEP_RUST = """fn down(n: u32) -> u32 {
    let pad = std::hint::black_box([1u8; 200]);
    if n == 0 { 0 } else { down(n - 1) + std::hint::black_box(&pad)[0] as u32 }
}
fn main() { println!("{}", down(200000) / 40000); }"""
DEEP_PYTHON = "import functools\nf = functools.cache(lambda n: n and f(n - 1) + 1)\nprint(f(60000) // 12000)"


@pytest.fixture
def grade(write, tmp_path, needs):
    """The verdicts of some sources, from a command that starts under the given `ulimit`."""
    needs("gcc", "g++")
    write("cases/1.in", "2 3\n")
    write("cases/1.ans", "5\n")

    def run(limit, sources, *flags):
        for name, source in sources.items():
            write(name, source)
        harness = Path(sys.executable).with_name("harness")
        command = [harness, "grade", "cases", *sources, "--json", "out.json", "--shrink-seconds", "0", *flags]
        subprocess.run(["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *command], cwd=tmp_path, capture_output=True)
        results = json.loads((tmp_path / "out.json").read_text())["submissions"]
        return " ".join(result["verdict"] for result in results)

    return run


@pytest.mark.verify
def test_a_small_stack_fails_no_right_program_and_excuses_no_wrong_one(grade):
    sources = {"a.c": DEEP_C, "b.cpp": WIDE_CPP, "c.py": DEEP_PYTHON, "d.c": "int main() { *(volatile int *) 0 = 1; }"}
    assert grade("-s 8192", sources) == "AC AC AC RE"
    if resource.getrlimit(resource.RLIMIT_STACK)[1] == resource.RLIM_INFINITY:
        assert grade("-c 0", sources) == "AC AC AC RE"


@pytest.mark.verify
def test_a_small_stack_changes_no_ending_of_python_or_rust(grade, needs):
    needs("rustc")
    sources = {
        "a.rs": DEEP_RUST,
        "b.py": "print(5); exit()",
        "c.py": "print(5); exit(3)",
        "d.py": "print(5); 1 / 0",
        "e.py": "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.1), print(5))).start()",
        "f.py": "import signal\nsignal.signal(signal.SIGALRM, print)\nprint(5)",
        "g.py": "import signal\n" + DEEP_PYTHON,
    }
    assert grade("-s 8192", sources) == "AC AC RE RE AC AC JE"


@pytest.mark.verify
@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("-v 1500000", "import mmap\nmmap.mmap(-1, 1500 << 20, mmap.MAP_PRIVATE)\nprint(5)"),
        ("-f 8000", "print(' ' * 6_000_000, 5)"),
    ],
)
def test_a_failure_under_another_inherited_limit_is_a_judge_error(grade, limit, source):
    sources = {"a.py": source, "b.py": "1 / 0"}
    assert grade(limit, sources) == "JE RE"
    assert grade("-c 0", sources) == "AC RE"


@pytest.mark.parametrize("ending", ["kill -KILL $$", "kill -TERM $$", "exit 143"])
def test_a_kill_that_does_not_repeat_is_forgotten(portable, tmp_path, ending):
    run = portable.run(shell(f"[ -e {tmp_path}/killed ] || {{ : > {tmp_path}/killed; {ending}; }}; echo 42"))
    assert (run.exit_code, run.stdout) == (0, b"42\n")


def test_a_programs_own_kill_stands(runner):
    assert runner.run(shell("kill -KILL $$")).signal == 9


def test_a_crash_is_not_repeated(portable, tmp_path):
    assert portable.run(shell(f"echo >> {tmp_path}/runs; kill -SEGV $$")).signal == 11
    assert (tmp_path / "runs").read_text() == "\n"


def test_a_full_disk_is_a_judge_error(monkeypatch):
    monkeypatch.setattr(os, "fstatvfs", lambda _: os.statvfs_result((4096, 4096, 100, 0, 0, 9, 9, 9, 0, 255)))
    with pytest.raises(JudgeError, match=r"disk .* is full"):
        require_room(0)
