"""A stand-in for the harness that a test can run as any user, and kill: `python agent.py UID`.

It takes pickled (runner, job) requests on stdin. It changes user only after its imports, as Python itself may be
installed where an ordinary user cannot read.
"""

import os
import pickle
import sys
from functools import cache

from harness.errors import JudgeError
from harness.running.choose import confines_by_user, open_runner
from harness.running.portable import PortableRunner
from harness.running.sandbox.runner import SandboxRunner

RUNNERS = {"portable": PortableRunner, "sandbox": SandboxRunner, "old-kernel": lambda: SandboxRunner(1)}
if confines_by_user():
    RUNNERS |= dict.fromkeys(("sandbox", "old-kernel"), lambda: open_runner(sandbox=True))


@cache
def runner(name):
    return RUNNERS[name]()


def main(user):
    if user != os.getuid():
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    while sys.stdin.buffer.peek():
        name, job = pickle.load(sys.stdin.buffer)
        try:
            answer = runner(name).run(job)
        except JudgeError as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
