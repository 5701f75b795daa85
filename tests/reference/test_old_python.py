import subprocess
from pathlib import Path

import reference

SCRIPT = r"""
from reference.flip.tools import validate as flip
from reference.maze.tools import validate as maze

maze("1 2 1\n1\n1 1 1 2 1\n1\n1 1 1\n", {})
flip("bw\n", {"rows": 1, "columns": 2})
for validate in maze, flip:
    try:
        validate("1 2 3\n", {})
    except ValueError as error:
        print(str(error).partition(":")[0])
"""


def test_the_validators_run_on_pypy_as_judges_run_exported_ones(needs):
    needs("pypy3")
    root = Path(reference.__file__).parent.parent
    done = subprocess.run(["pypy3", "-B", "-c", SCRIPT], cwd=root, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("line 2\nline 1\n", "")
