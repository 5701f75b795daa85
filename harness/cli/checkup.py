"""Trying this machine's guards and languages with real programs, which touch only what is made here."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.errors import JudgeError
from harness.model.verdict import ACCEPTED, Judgement, Verdict, decide
from harness.programs.build import Executable
from harness.programs.languages import LANGUAGES, SELF_TEST_ANSWER, SELF_TEST_INPUT
from harness.programs.program import Program
from harness.programs.toolchains import MissingToolchain, find_toolchain
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.text import excerpt
from harness.work.machine import Machine

_ROOMY = Limits(time_seconds=20, memory_mib=64, output_mib=1)
_BRIEF = Limits(time_seconds=0.1, memory_mib=64)
_LIMITS = (
    ("CPU time", Verdict.TLE, _BRIEF, "while time.process_time() < 5: pass"),
    ("time asleep", Verdict.TLE, _BRIEF, "time.sleep(5)"),
    ("memory", Verdict.MLE, _ROOMY, "hoard = b'x' * (200 << 20)"),
    ("output", Verdict.OLE, _ROOMY, "print('x' * (4 << 20))"),
)
_GUARDS = {
    "reading other files": "open(path).read()",
    "writing other files": "open(path, 'a').write('x')",
    "changing a file's mode": "os.chmod(path, 0o644)",
    "making files": "open('new.txt', 'w')",
    "the network": "socket.socket().connect(('127.0.0.1', int(port)))",
    "signals to other processes": "os.kill(int(pid), 0)",
    "new processes": "os.fork() or os._exit(0)",
    "unbounded threads": "threading.stack_size(1 << 18)\n"
    "for _ in range(300): threading.Thread(target=time.sleep, args=[10], daemon=True).start()",
    "uncounted memory": "mmap.mmap(-1, 4096)",
}
_PROBE = """
import mmap, os, socket, sys, threading, time
path, port, pid, act = sys.argv[1:]
try:
    exec(act)
except (OSError, RuntimeError):
    print("refused")
"""


@dataclass(frozen=True, slots=True)
class LanguageCheck:
    title: str
    installed: bool
    works: bool
    detail: str
    """The version, or what is wrong."""


@dataclass(frozen=True, slots=True)
class LanguageTest:
    language: str

    def run(self, machine: Machine) -> LanguageCheck:
        row = LANGUAGES[self.language]
        try:
            version = find_toolchain(row.name).version
        except MissingToolchain as error:
            return LanguageCheck(row.title, installed=False, works=False, detail=str(error))
        try:
            job = _build(machine, row.self_test_program()).job(Limits(20, 256), SELF_TEST_INPUT)
            run = machine.runner.run(job)
        except JudgeError as error:
            return LanguageCheck(row.title, installed=True, works=False, detail=str(error))
        wrong = Judgement(Verdict.WA, message=f"printed {excerpt(run.stdout, 80)!r}")
        judgement = decide(run, job.limits, lambda: ACCEPTED if run.stdout == SELF_TEST_ANSWER else wrong)
        works = judgement.verdict is Verdict.AC
        failure = f"the self-test {judgement.message}\n{excerpt(run.stderr, 400)}".strip()
        return LanguageCheck(row.title, installed=True, works=works, detail=version if works else failure)


def probe_limits(machine: Machine) -> Iterator[tuple[str, bool]]:
    """Each limit, and whether breaking it got the right verdict."""
    for name, verdict, limits, act in _LIMITS:
        job = _probe(machine).job(limits, args=("", "", "", act))
        yield name, decide(machine.runner.run(job), job.limits, lambda: ACCEPTED).verdict is verdict


def probe_guards(machine: Machine) -> Iterator[tuple[str, bool]]:
    """Each forbidden act, and whether it was refused."""
    with _targets() as targets:
        for name, act in _GUARDS.items():
            run = machine.runner.run(_probe(machine).job(_ROOMY, args=(*targets, act)))
            yield name, run.stdout == b"refused\n"


@contextmanager
def _targets() -> Iterator[tuple[str, str, str]]:
    """A file, a loopback port and a process."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(
            [sys.executable, "-ISc", "open(0).read()"], stdin=subprocess.PIPE, start_new_session=True
        ) as other,
    ):
        path = Path(folder, "answer")
        path.write_bytes(SELF_TEST_ANSWER)
        yield str(path), str(listener.getsockname()[1]), str(other.pid)


def _probe(machine: Machine) -> Executable:
    return _build(machine, Program("python", (("probe.py", Blob.of(_PROBE.encode())),), "probe.py", packages=True))


def _build(machine: Machine, program: Program) -> Executable:
    build = machine.build(program)
    if not build.executable:
        raise JudgeError(f"{program.entry} does not build: {excerpt(build.messages, 400)}")
    return build.executable
