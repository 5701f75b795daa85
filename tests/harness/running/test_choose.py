import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness.programs.build import build
from harness.programs.languages import LANGUAGES, SELF_TEST_ANSWER, SELF_TEST_INPUT
from harness.running.facts import Limits
from harness.running.sandbox import bpf, calls, toolkit
from harness.running.sandbox.runner import SandboxRunner

QUICK_TO_BUILD = {name: row for name, row in LANGUAGES.items() if name != "kotlin"}
ASK = [sys.executable, "-c", "from harness.running.choose import sandbox_obstacle; print(sandbox_obstacle())"]


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"HARNESS_CACHE": str(tmp_path / "cache")}


def obstacle(environment):
    return subprocess.run(ASK, env=environment, capture_output=True, text=True, check=True).stdout.strip()


def test_a_compiler_is_needed_only_until_the_launcher_is_built(environment, tmp_path):
    without_compiler = environment | {"PATH": str(tmp_path)}
    assert obstacle(without_compiler).startswith("there is no C compiler")
    assert obstacle(environment | {"TMPDIR": str(tmp_path / "absent")}) == "None"
    assert obstacle(without_compiler) == "None"


def test_a_closed_stdin_is_no_obstacle():
    assert subprocess.run(["sh", "-c", '"$@" <&-', "sh", *ASK], capture_output=True).stdout == b"None\n"


def test_a_python_built_for_old_systems_is_no_obstacle():
    script = f"import fcntl, os; del os.memfd_create, fcntl.F_ADD_SEALS; {ASK[-1]}"
    assert subprocess.run([*ASK[:-1], script], capture_output=True).stdout == b"None\n"


@pytest.mark.parametrize(
    ("option", "value"), [("-s", 8192), ("-v", 1 << 22), ("-d", 1 << 22), ("-f", 9999), ("-t", 99)]
)
def test_an_inherited_limit_is_named(option, value):
    script = "from harness.running.runner import inherited_limit_warnings as w; print(*w())"
    command = ["sh", "-c", f'ulimit {option} {value} && exec "$@"', "sh", sys.executable, "-c", script]
    assert f" {option}` " in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_broken_compiler_is_quoted(environment, write):
    compiler = write("bin/cc", "#!/bin/sh\necho 'fatal error: stdio.h: No such file' >&2; exit 1")
    compiler.chmod(0o755)
    assert "cannot build the sandbox's launcher: fatal error: stdio.h" in obstacle(
        environment | {"PATH": str(compiler.parent)}
    )


@pytest.mark.verify
def test_rivals_build_at_once_and_damage_is_repaired(environment, tmp_path):
    rivals = [subprocess.Popen(ASK, env=environment, stdout=subprocess.PIPE) for _ in range(3)]
    assert [rival.communicate()[0] for rival in rivals] == [b"None\n"] * 3
    for path in tmp_path.glob("cache/launcher/*/*"):
        path.write_bytes(path.read_bytes()[:100])
    assert obstacle(environment) == "None"


@pytest.mark.verify
@pytest.mark.parametrize("landlock_version", [1, 4])
@pytest.mark.parametrize("language", QUICK_TO_BUILD.values(), ids=QUICK_TO_BUILD.keys())
def test_every_language_works_under_an_older_kernels_guards(monkeypatch, tmp_path, language, landlock_version):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path))
    with closing(SandboxRunner(landlock_version)) as runner:
        built = build(language.self_test_program(), runner)
        assert built.executable, built.messages
        assert runner.run(built.executable.job(Limits(20, 256), SELF_TEST_INPUT)).stdout == SELF_TEST_ANSWER


def test_the_launcher_builds_without_warnings(needs):
    needs("gcc")
    sources = Path(toolkit.__file__).parent.glob("c/*.c")
    subprocess.run(["gcc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *sources], check=True)


def test_every_call_in_the_policy_exists():
    """A misspelt name would be left out silently. AArch64 lacks only calls that have a newer form."""
    generic = set(re.findall(r"#define __NR_(\w+)", Path("/usr/include/asm-generic/unistd.h").read_text()))
    superseded = """open creat stat lstat access readlink pipe dup2 poll select epoll_create epoll_wait eventfd getdents
        fork vfork mkdir rmdir unlink rename chmod chown getpgrp pause alarm time arch_prctl"""
    assert set(calls.call_names()) - set(superseded.split()) <= generic
    assert set(calls.call_names()) - set(superseded.split()) <= set(toolkit.call_numbers())


@pytest.mark.parametrize("kind", calls.Kind)
def test_the_filters_fit_the_launchers_buffer(kind):
    rules = [*calls.shared_rules(kind, 1, socket_pairs=True), *calls.own_rules(kind, signals_are_scoped=False)]
    code = bpf.assemble(rules, calls.UNLISTED, dict.fromkeys(calls.call_names(), 0), "aarch64")
    assert len(code) // bpf.INSTRUCTION.size < 1000
