"""Each guard against a real program: it must fail when confined, and work when not."""

import os
import re
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness.programs import builder
from harness.programs.program import Program
from harness.running.facts import Command, Job, Limits
from harness.running.sandbox.landlock import shared_libraries
from harness.support.blob import Blob
from harness.work.machine import Machine
from tests.harness.running.helpers import LIMITS, Agent, RootWithoutLandlock, build, give, shell

CONFINED = ("sandbox", "old-kernel")


@pytest.fixture(scope="session")
def unconfined(stage, agent, user):
    """Shows that an act can work. Some cannot for a container's root on an old kernel, sandbox or none."""
    if isinstance(user, RootWithoutLandlock):
        with closing(Agent(stage, 0)) as ordinary_root:
            yield ordinary_root
    else:
        yield agent


@pytest.fixture
def attempt(stage, agent, unconfined):
    def run(runner, act, *target, **options):
        command = Command((str(stage / "attempt"), act, *map(str, target)), **options)
        done = (unconfined if runner == "portable" else agent).run(runner, Job(command, LIMITS))
        assert done.exit_code == 0, done
        return done.stdout.decode().strip()

    return run


@pytest.fixture
def guarded(attempt):
    def check(act, *target, unharmed=lambda: None, **options):
        before = unharmed()
        for runner in CONFINED:
            assert attempt(runner, act, *target, **options) == "failed"
        assert unharmed() == before
        assert attempt("portable", act, *target, **options) == "worked"

    return check


@pytest.fixture
def answer(place, user):
    path = place / "1.ans"
    path.write_text("42\n")
    give(path, user)
    return path


def state_of(path):
    status = path.stat()
    return path.read_bytes(), status.st_mode, status.st_mtime_ns, status.st_uid, sorted(path.parent.iterdir())


@pytest.fixture
def bystander(user):
    """It lets anyone trace it, so that a machine's own ptrace rules do not stand in for ours."""
    script = f"""
import ctypes, os, sys
if os.getuid() != {user}:
    os.setgid({user}); os.setuid({user})
prctl = ctypes.CDLL(None).prctl
prctl(4, 1); prctl(0x59616D61, ctypes.c_long(-1))
print(flush=True); sys.stdin.read()
"""
    reading, writing = os.pipe()
    give(reading, user)
    command = [sys.executable, "-S", "-c", script]
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        yield process.pid
        process.kill()
    os.close(reading)
    os.close(writing)


@pytest.mark.parametrize(
    "act",
    ["read", "write", "create", "mkdir", "link", "symlink", "rename", "delete", "truncate", "chmod", "chown", "utimes"],
)
def test_other_files_are_out_of_reach(guarded, answer, act):
    guarded(act, answer, unharmed=lambda: state_of(answer))


@pytest.mark.parametrize(
    "act", ["write", "fchmod", "fchown", "futimens", "lock", "open-to-truncate", "reopen-to-write"]
)
def test_a_readable_file_cannot_be_changed(guarded, attempt, answer, act):
    assert attempt("sandbox", "read", answer, readable=(answer,)) == "worked"
    guarded(act, answer, readable=(answer,), unharmed=lambda: state_of(answer))


def test_the_home_folder_the_cache_and_the_project_are_hidden(guarded, agent, stage, user):
    if isinstance(user, RootWithoutLandlock):  # What is open to all users stays so.
        for folder in (agent.cache.parent, agent.cache, agent.runs):
            guarded("list", folder)
        return
    for folder in (agent.cache.parent, agent.cache, agent.cache / "runs", stage / "harness"):
        guarded("list", folder)
    guarded("read", stage / "harness" / "errors.py")


def test_a_listable_folder_keeps_its_contents(guarded, attempt, answer, user):
    listing = attempt("sandbox", "list", answer.parent, listable=(answer.parent,))
    assert listing == ("failed" if isinstance(user, RootWithoutLandlock) else "worked")
    guarded("read", answer, listable=(answer.parent,))


@pytest.mark.parametrize(
    "act",
    [
        *("write-input", "folder-here", "delete-scratch", "reserve-disk", "nameless-file"),
        *("fork", "raw-clone", "system", "exec", "forget-parent", "signal-parent", "socket-pair"),
        *("many-threads", "many-pipes", "enlarge-pipe", "memfd", "system-v-memory", "shared-memory", "map-dev-zero"),
    ],
)
def test_nothing_can_be_hoarded_or_started(guarded, act):
    guarded(act)


@pytest.mark.parametrize(
    "act",
    [
        *("signal", "signal-group", "signal-thread", "signal-queue", "signal-pidfd", "signal-by-owner"),
        *("relimit", "renice", "trace", "read-environment", "open-descriptor"),
    ],
)
def test_other_processes_are_out_of_reach(guarded, bystander, act):
    guarded(act, bystander)


@pytest.mark.parametrize("profile", ["plain", "socket pairs", "compiler"])
@pytest.mark.parametrize(("act", "kind"), [("tcp", socket.SOCK_STREAM), ("udp", socket.SOCK_DGRAM)])
def test_no_network(guarded, place, act, kind, profile):
    options = {"socket pairs": {"socket_pairs": True}, "compiler": {"workspace": place}}.get(profile, {})
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        guarded(act, listener.getsockname()[1], **options)


def test_no_local_sockets(guarded, place, user):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(place / "s"))
        give(place / "s", user)
        listener.listen()
        guarded("unix", place / "s", socket_pairs=True)


def test_the_environment_is_only_what_the_command_names(agent):
    run = agent.run("sandbox", Job(Command(("/usr/bin/env",), (("ONLY", "this"),)), LIMITS))
    assert run.stdout == b"ONLY=this\n"


def test_no_descriptor_is_inherited(agent):
    run = agent.run("sandbox", shell("n=0; while [ $n -lt 64 ]; do [ -e /dev/fd/$n ] && echo $n; n=$((n+1)); done"))
    assert run.stdout.split() == [b"0", b"1", b"2"]


def test_no_namespace_is_needed(agent):
    """Ubuntu 24.04 denies them to ordinary users."""
    links = [f"/proc/self/ns/{name}" for name in ("user", "mnt", "net", "pid")]
    run = agent.run("sandbox", Job(Command(("/bin/readlink", *links)), LIMITS))
    assert run.stdout.decode().split() == [str(Path(link).readlink()) for link in links]


def test_threads_are_bounded_where_the_filter_cannot_ask_the_launcher(stage, user):
    """A process has one seccomp listener at most, and here the agent takes it, as some containers do."""
    prelude = """
import ctypes, struct
from harness.running.sandbox import bpf, toolkit
libc = ctypes.CDLL(None)
allow_all = ctypes.create_string_buffer(bpf.INSTRUCTION.pack(6, 0, 0, bpf.ALLOW))
libc.prctl(38, 1, 0, 0, 0)
assert libc.syscall(toolkit.call_numbers()["seccomp"], 1, 8, struct.pack("HP", 1, ctypes.addressof(allow_all))) > 0
"""
    job = Job(Command((str(stage / "attempt"), "hold-threads")), Limits(20, 1024))
    with closing(Agent(stage, user)) as first:  # Builds the launcher, so that the cache belongs to the user.
        assert first.run("sandbox", job).stdout == b"failed\n"
    if isinstance(user, RootWithoutLandlock):  # It never has a listener, and the limit on processes does the counting.
        return
    with closing(Agent(stage, user, prelude)) as crowded:
        assert crowded.run("sandbox", job).stopped_for == "memory"


@pytest.mark.parametrize("act", ["read", "write", "create", "rename", "delete", "truncate"])
def test_a_compiler_keeps_to_its_workspace(guarded, attempt, answer, place, user, act):
    workspace = place / "workspace"
    workspace.mkdir()
    give(workspace, user)
    assert attempt("sandbox", "folder-here", workspace=workspace) == "worked"
    assert attempt("sandbox", "fork", workspace=workspace) == "worked"
    guarded(act, answer, workspace=workspace, unharmed=lambda: state_of(answer))


@pytest.mark.parametrize("act", ["signal", "relimit", "trace", "read-environment"])
def test_a_compiler_leaves_other_processes_alone(guarded, bystander, place, act):
    guarded(act, bystander, workspace=place)


@pytest.mark.parametrize("target", ["answer", "/dev/zero", "/dev/urandom"])
def test_including_an_answer_or_a_device_is_a_compile_error(machine, write, monkeypatch, target):
    monkeypatch.setattr(builder, "COMPILE_LIMITS", Limits(3, 128, 64))
    path = write("1.ans", "424242\n") if target == "answer" else target
    source = f'int main() {{ return\n#include "{path}"\n; }}'
    program = Program("c", (("a.c", Blob.of(source.encode())),), "a.c")
    built = machine.build(program)
    assert not built.executable
    assert re.search("Permission denied|took more than", built.messages)
    assert "424242" not in built.messages
    if target == "answer":
        with closing(Machine(sandbox=False)) as unconfined:
            assert unconfined.build(program).executable


def test_a_submission_cannot_import_the_solvers(machine, sandbox, portable):
    import reference

    root = Path(reference.__file__).parent.parent
    source = f"import sys\nsys.path.append({str(root)!r})\nimport reference.maze.plain\nprint('worked')"
    for warm in (False, True):
        job = build(machine, "cheat.py", source).job(LIMITS, warm=warm)
        assert b"No module named 'reference'" in sandbox.run(job).stderr
    assert portable.run(job).stdout == b"worked\n"


@pytest.mark.parametrize("intruder", ["python3/dist-packages/reference.py", "cache/1.ans"])
def test_a_library_folder_with_anything_private_is_granted_file_by_file(write, tmp_path, intruder):
    library = write("libm.so.6", "")
    assert shared_libraries(tmp_path, [], whole_if_safe=True) == [tmp_path]
    write(intruder, "")
    assert shared_libraries(tmp_path, [tmp_path / "cache"] * ("cache" in intruder), whole_if_safe=True) == [library]
