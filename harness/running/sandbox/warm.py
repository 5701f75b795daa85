"""Starting a Python interpreter that serves as the launcher of one script, forking a copy of itself for each run."""

import os
import subprocess
import tempfile
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Job, stack_bytes
from harness.running.sandbox import landlock, toolkit
from harness.running.sandbox.calls import Kind
from harness.running.sandbox.grants import READ, grants_for
from harness.running.sandbox.launcher import Launcher, Profile, encode_job

_SERVER = Path(__file__).with_name("warm_server.py")


def script_position(argv: tuple[str, ...]) -> int:
    """Zero if no argument is a script."""
    return next((place for place in range(1, len(argv)) if argv[place].endswith(".py")), 0)


def encode_warm_job(job: Job) -> bytes:
    """The interpreter has its environment already. The script and its arguments travel as one word."""
    argv = job.command.argv
    return encode_job((os.fsencode("\0".join(argv[script_position(argv) :])).hex(),), (), job.limits, 0)


def start_interpreter(job: Job, folder: Path, landlock_version: int) -> Launcher | None:
    """None if this interpreter cannot serve, as when it lacks ctypes. Runs then start afresh, confined as ever."""
    argv = job.command.argv
    script = script_position(argv)
    try:
        library = toolkit.launcher_library()
    except JudgeError:
        return None  # The C compiler has gone since the launcher was built.
    # The interpreter runs none of the script. It watches its copies through /proc, which they give up.
    extra = [(library, READ), (_SERVER, READ), (Path("/proc"), READ)]
    ruleset = landlock.make_ruleset([*grants_for(job.command, folder), *extra], landlock_version)

    def start(channel: int) -> subprocess.Popen[bytes]:
        prefix = (toolkit.launcher_program(), str(ruleset), str(stack_bytes(job.limits)))
        # Python fits its streams to what they are at start-up, so they are of the kinds that a run will have.
        with tempfile.TemporaryFile(dir=folder.parent) as empty:
            process = subprocess.Popen(
                [*prefix, *argv[:script], _SERVER, library, str(channel), argv[script]],
                stdin=empty,
                stdout=empty,
                stderr=subprocess.PIPE,
                pass_fds=[channel, ruleset],
                cwd=folder,
                env=dict(job.command.environment),
                start_new_session=True,
            )
        assert process.stderr
        process.stderr.close()
        return process

    try:
        return Launcher(Profile(Kind.WARM, landlock_version, job.command.socket_pairs), start)
    except JudgeError:
        return None
    finally:
        os.close(ruleset)
