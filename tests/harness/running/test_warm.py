"""A warm copy must be told from a fresh interpreter by nothing but its speed."""

import shutil
import socket
from dataclasses import replace

import pytest

from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob
from tests.harness.running.helpers import LIMITS, build, verdict_of

SCRIPTS = {
    "input": "print(input(), input())",
    "past the end": "input(); input(); input()",
    "bytes": "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())",
    "open(0)": "print(open(0).read(), open('/dev/stdin').read())",
    "fstat": "import os\nos.write(1, os.read(0, os.fstat(0).st_size))",
    "unflushed file": "out = open(1, 'w')\nout.write('42')",
    "replaced stdout": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(42)",
    "closed stdout": "import sys\nprint(1)\nsys.stdout.close()",
    "streams": "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr:"
    " print(s.encoding, s.errors, s.seekable(), s.isatty())",
    "main": "import sys, __main__\nx = 1\nprint(__name__, __file__, sys.argv, sys.path, __main__.x, sys.flags)",
    "surroundings": "import os\nprint(os.environ, os.getcwd())\n"
    "print([n for n in range(64) if os.path.exists(f'/dev/fd/{n}')])",
    "status": "import sys\nprint(1)\nsys.exit(259)",
    "status as text": "raise SystemExit('bad')",
    "hard exit": "import os\nprint('lost')\nos._exit(4)",
    "abort": "import os\nos.abort()",
    "traceback": "def f():\n    1 / 0\nprint(1)\nf()",
    "atexit": "import atexit\natexit.register(print, 'last')\nprint('first')",
    "finalizer": "class A:\n    def __del__(self): print('gone')\na = A()",
    "thread with a big stack": "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 28)\n"
    "def f(n): return n and f(n - 1) + 1\nthreading.Thread(target=lambda: print(f(50000))).start()",
    "seeded random": "import random\nrandom.seed(1)\nprint(random.random(), hash('a'))",
    "changes to modules": "import collections\nprint(hasattr(collections, 'mark'))\ncollections.mark = 1",
    "pickle of own class": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
}
IS_WARM = "import sys\nprint('ctypes' in sys.modules)"


def facts(run):
    return run.exit_code, run.signal, run.stdout, run.stderr


def comparisons():
    """A tool differs from a submission only in how its interpreter starts."""
    for name, source in SCRIPTS.items():
        yield pytest.param(source, False, id=f"{name}-submission")
        marks = () if name in ("main", "surroundings", "traceback") else pytest.mark.verify
        yield pytest.param(source, True, id=f"{name}-tool", marks=marks)


@pytest.mark.parametrize(("source", "packages"), list(comparisons()))
def test_same_as_a_fresh_interpreter(machine, sandbox, source, packages):
    executable = build(machine, "a.py", source, packages=packages)
    for stdin, args in (("1 2\n迷宫\n".encode(), ("x y", "")), (b"3\n4\n", ())):
        job = executable.job(LIMITS, stdin, args=args)
        assert facts(sandbox.run(replace(job, warm=True))) == facts(sandbox.run(job))


@pytest.mark.parametrize("packages", [False, True], ids=["submission", "tool"])
def test_one_interpreter_serves_one_program_whatever_its_arguments(machine, sandbox, packages):
    def parents(source):
        executable = build(machine, "a.py", source, packages=packages)
        jobs = (executable.job(Limits(10 + number, 64), args=[str(number)], warm=True) for number in range(3))
        return {sandbox.run(job).stdout for job in jobs}

    first, second = (parents(f"import os\nprint(os.getppid())  # {name}") for name in "ab")
    assert len(first) == len(second) == 1
    assert first != second


@pytest.mark.parametrize("python", ["python3", pytest.param("pypy3", marks=pytest.mark.verify)])
def test_other_interpreters(machine, sandbox, monkeypatch, needs, python):
    needs(python)
    monkeypatch.setenv("HARNESS_PYTHON", shutil.which(python))
    executable = build(machine, "a.py", f"{IS_WARM}\nprint(input())  # {python}")
    assert sandbox.run(executable.job(LIMITS, b"42", warm=True)).stdout == b"True\n42\n"
    assert sandbox.run(executable.job(LIMITS, b"42")).stdout == b"False\n42\n"


def test_runs_start_afresh_when_the_library_cannot_be_built(machine, sandbox, monkeypatch, tmp_path):
    job = build(machine, "a.py", IS_WARM).job(LIMITS, warm=True)
    sandbox.run(replace(job, warm=False))
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert sandbox.run(job).stdout == b"False\n"


def test_each_copy_draws_its_own_random_numbers(machine, sandbox):
    job = build(machine, "a.py", "import random\nprint(random.random())").job(LIMITS, warm=True)
    assert len({sandbox.run(job).stdout for _ in range(3)}) == 3


@pytest.mark.parametrize("module", ["helper", "struct"])
def test_a_programs_own_modules_run_anew_and_come_first(machine, sandbox, module):
    files = {"a.py": f"import {module}", f"{module}.py": "print(input())"}
    program = Program("python", tuple((name, Blob.of(text.encode())) for name, text in files.items()), "a.py")
    for word in (b"one\n", b"two\n"):
        assert sandbox.run(machine.build(program).executable.job(LIMITS, word, warm=True)).stdout == word


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("import time\nwhile time.process_time() < 20: pass", "TLE"),
        ("import time\ntime.sleep(20)", "TLE"),
        ("a = [1] * 15_000_000", "MLE"),
        ("for _ in range(20000): print('x' * 1000)", "OLE"),
    ],
)
def test_limits_hold_and_the_next_copy_starts_clean(machine, sandbox, source, verdict):
    executable = build(machine, "a.py", f"if input() == 'good': print(42); exit()\n{source}")
    limits = Limits(0.1 if verdict == "TLE" else 20, 64)
    bad, good = (executable.job(limits, word, warm=True) for word in (b"bad", b"good"))
    assert verdict_of(sandbox.run(bad), bad) == verdict
    run = sandbox.run(good)
    assert verdict_of(run, good) == "AC"
    assert run.peak_mib < 30


@pytest.mark.parametrize(
    "act",
    [
        "open(path).read()",
        "open(path, 'a')",
        "os.chmod(path, 0o666)",
        "open('../new.txt', 'w')",
        "os.listdir('/proc')",
        "open(f'/proc/{os.getppid()}/cmdline').read()",
        "os.kill(os.getppid(), 0)",
        "os.fork() or os._exit(0)",
        "os.execv(sys.executable, ['python', '-S', '-c', 'print(\"worked\")'])",
        "socket.socket().connect(('127.0.0.1', int(port)))",
        "os.memfd_create('hoard')",
    ],
)
def test_a_copy_is_confined(machine, sandbox, portable, write, act):
    source = "import os, socket, sys\npath, port, act = sys.argv[1:]\neval(act)\nprint('worked')"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        args = (str(write("1.ans", "42")), str(listener.getsockname()[1]), act)
        job = build(machine, "a.py", source).job(LIMITS, args=args, warm=True)
        run = sandbox.run(job)
        assert run.exit_code == 1
        assert any(reason in run.stderr for reason in (b"PermissionError", b"not implemented"))
        assert portable.run(job).stdout == b"worked\n"
