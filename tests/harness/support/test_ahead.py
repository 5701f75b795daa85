import subprocess
import sys

import pytest

# In a process of its own, since one with other threads does not fork.
SCRIPT = """
import os, time
from harness.support.ahead import ahead

here = os.getpid()
with ahead(os.getpid) as pid, ahead(lambda: b"x" * 10**6) as long:
    assert pid() != here and len(long()) == 10**6
with ahead(lambda: "done here" if os.getpid() == here else os._exit(1)) as after_a_crash:
    assert after_a_crash() == "done here"
with ahead(lambda: time.sleep(100)):
    pass
with ahead(lambda: 1 / 0) as failing:
    failing()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fork_does_the_work_and_what_it_fails_at_is_done_here():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=90)
    assert done.stderr.count("Traceback") == 1
    assert done.stderr.endswith("ZeroDivisionError: division by zero\n")
