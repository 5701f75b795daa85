import os
import pickle
import subprocess
import sys
import time
from pathlib import Path

from harness.model.verdict import ACCEPTED, Judgement, Verdict, decide
from harness.programs.languages import language_of
from harness.programs.program import Program
from harness.running.facts import Command, Job, Limits
from harness.support.blob import Blob

LIMITS = Limits(time_seconds=20, memory_mib=256)
NOBODY = 65534
ON_OLD_KERNEL = (sys.executable, str(Path(__file__).with_name("old_kernel.py")))


class RootWithoutLandlock(int):
    """User 0 on what looks like Linux 4.14, where each run gets a user id of its own."""


USERS = {"ordinary": os.getuid()}
if os.getuid() == 0:
    USERS = {"root": 0, "ordinary": NOBODY, "root-without-landlock": RootWithoutLandlock(0)}


class Agent:
    """The test's end of agent.py."""

    def __init__(self, stage, user, prelude=""):
        prefix = ON_OLD_KERNEL * isinstance(user, RootWithoutLandlock)
        home = stage / f"home-{user}"
        home.mkdir(mode=0o700, exist_ok=True)
        temporary = stage / f"tmp-{user}"
        temporary.mkdir(exist_ok=True)
        give(temporary, user)
        give(home, user)
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-c", f"import agent\n{prelude}\nagent.main({user})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=stage,
            env={"PATH": os.defpath, "HOME": str(home), "HARNESS_CACHE": str(home / "cache"), "SECRET": "hunter2"}
            | {"TMPDIR": str(temporary)},
            start_new_session=True,
        )
        self.cache = home / "cache"
        self.runs = temporary / "judge-harness-runs" if prefix else self.cache / "runs"

    def send(self, runner, job):
        pickle.dump((runner, job), self.process.stdin)
        self.process.stdin.flush()

    def receive(self):
        return pickle.load(self.process.stdout)

    def run(self, runner, job):
        self.send(runner, job)
        return self.receive()

    def close(self):
        self.process.kill()
        self.process.communicate()


def give(path, user):
    if user != os.getuid():
        os.chown(path, user, user)


def build(machine, name, source, **options):
    built = machine.build(Program(language_of(name), ((name, Blob.of(source.encode())),), name, **options))
    assert built.executable, built.messages
    return built.executable


def shell(script, limits=LIMITS, **options):
    """Only its built-in commands work when confined."""
    return Job(Command(("/bin/sh", "-c", script)), limits, **options)


def verdict_of(run, job, answer=b"42"):
    return decide(
        run, job.limits, lambda: ACCEPTED if run.stdout.split() == [answer] else Judgement(Verdict.WA)
    ).verdict


def stat_of(pid):
    """The state, the parent and so on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def is_alive(pid):
    try:
        return stat_of(pid)[0] != "Z"
    except OSError:
        return False


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result
