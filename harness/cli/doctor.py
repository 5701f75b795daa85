"""harness doctor: tries limits, guards and languages with real programs, which touch only what is made here."""

import platform
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from harness.cli import options
from harness.cli.console import say, warn
from harness.errors import JudgeError
from harness.model.verdict import ACCEPTED, Judgement, Verdict, decide
from harness.programs.build import Executable
from harness.programs.languages import LANGUAGES, SELF_TEST_ANSWER, SELF_TEST_INPUT
from harness.programs.program import Program
from harness.programs.toolchains import MissingToolchain, find_toolchain
from harness.running.choose import confines_by_user, sandbox_obstacle
from harness.running.facts import Limits
from harness.running.runner import inherited_limit_warnings
from harness.support.blob import Blob
from harness.support.files import cache_folder
from harness.support.text import excerpt
from harness.version import VERSION
from harness.work.choose import open_executor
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
    "making files elsewhere": "open(path + '.new', 'w')",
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
    """Whether one language is installed and works."""

    title: str
    installed: bool
    works: bool
    detail: str
    """The version, or what is wrong."""


@dataclass(frozen=True, slots=True)
class LanguageTest:
    """A unit of work that builds and runs a language's self-test."""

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


@click.command()
@options.running_options
def command(jobs: int | None, no_sandbox: bool) -> int:
    """Show what this machine enforces, and test each language.

    Every line comes from running a real program. The exit status is 3 if a limit, a guard of the sandbox or an
    installed language does not work. A missing sandbox or language is reported, but is no failure.

    \b
    Examples:
      harness doctor
      harness doctor --no-sandbox
    """

    say(f"judge-harness {VERSION}, Python {platform.python_version()}, {platform.platform(terse=True)}")
    say(f"Cache: {cache_folder()}")
    obstacle = "--no-sandbox was given" if no_sandbox else sandbox_obstacle()
    say(f"Sandbox: {_describe_sandbox(obstacle)}")
    for warning in inherited_limit_warnings():
        warn(warning)
    with open_executor(jobs, sandbox=not obstacle) as executor:
        limits_hold = _show_probes("Limits", probe_limits(executor.machine), "enforced")
        guards_hold = _show_probes("Isolation", probe_guards(executor.machine), "blocked")
        languages_work = _show_languages(executor.map(map(LanguageTest, LANGUAGES)))
    if obstacle and not no_sandbox:
        say("\nTo grade submissions here you must give --no-sandbox, and they can then reach all your files.")
    return 0 if limits_hold and languages_work and (guards_hold or obstacle) else 3


def _describe_sandbox(obstacle: str | None) -> str:
    if obstacle:
        return f"off, because {obstacle}"
    if confines_by_user():
        return (
            "on (seccomp, and a separate user id for each run, since there is no Landlock)\n"
            "  Programs can reach what any user can, such as /tmp, so close a problem and a class to other users."
        )

    from harness.running.sandbox import landlock

    return f"on (seccomp, and Landlock version {landlock.version()})"


def _show_probes(heading: str, probes: Iterable[tuple[str, bool]], success: str) -> bool:
    say(f"\n{heading}")
    all_hold = True
    for name, holds in probes:
        say(f"  {name:<28}{success if holds else f'NOT {success}'}")
        all_hold &= holds
    return all_hold


def _show_languages(checks: Iterable[LanguageCheck]) -> bool:
    say("\nLanguages")
    all_work = True
    for check in checks:
        state = "ok" if check.works else "BROKEN" if check.installed else "missing"
        detail = check.detail.replace("\n", "\n" + " " * 23)
        say(f"  {check.title:<12}{state:<9}{detail}".rstrip())
        all_work &= check.works or not check.installed
    return all_work
