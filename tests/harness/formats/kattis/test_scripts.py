"""Validators with `build` and `run` scripts, their feedback folder, and the output limit of 2025-09."""

import pytest

from harness.errors import InputError
from tests.harness.formats.kattis.parts import CURRENT, MODERN, RIGHT

COMPARE_C = """#include <stdio.h>
int main(int count, char **words) {
    int right, given;
    return fscanf(fopen(words[2], "r"), "%d", &right) == 1 && scanf("%d", &given) == 1 && right == given ? 42 : 43;
}
"""
COMPARE_PY = "import sys\nsys.exit(42 if input().split() == open(sys.argv[2]).read().split() else 43)\n"
ASK = 'cat "$1"\nread given\n[ "$given" = "$(cat "$2")" ] && exit 42\nexit 43\n'
SOLUTIONS = {"submissions/accepted/a.py": RIGHT, "submissions/wrong_answer/w.py": "input()\nprint(4)"}
TIMED = CURRENT + "limits: {time_limit: 2, output: 1}\n"


def checked_by(files, kind="pass-fail"):
    validator = {f"output_validator/{name}": text for name, text in files.items()}
    return MODERN | {"problem.yaml": f"{TIMED}type: {kind}"} | validator | SOLUTIONS


@pytest.mark.parametrize(
    "files",
    [
        {"build": "#!/bin/sh\r\ncc -o run c.c\r\n", "c.c": COMPARE_C},
        {"run": '#!/usr/bin/env bash\ncat > out\npython3 "$(dirname "$0")/c.py" "$@" < out\n', "c.py": COMPARE_PY},
        pytest.param(
            {"build": "(echo '#!/usr/bin/python3'; cat c.py) > run && chmod +x run\n", "c.py": COMPARE_PY},
            marks=pytest.mark.verify,
        ),
    ],
    ids=["compiled", "wrapped", "written"],
)
def test_a_checker_is_built_and_started_by_its_scripts(package, verdicts, files):
    assert verdicts(package(checked_by(files))) == {"a.py": "AC", "w.py": "WA"}


def test_a_script_interacts_and_its_partner_gains_none_of_its_rights(package, verdicts):
    attempts = (
        "os.fork() or os._exit(0)",
        "os.mkdir('made')",
        "os.chmod('.', 0o700)",
        "open('f', 'w') and os.remove('f')",
        "os.execv('/bin/sh', ['sh'])",
    )
    refused = "".join(f"try: {each}\nexcept PermissionError: pass\nelse: exit(1)\n" for each in attempts)
    files = checked_by({"run": f"sleep 5 &\n{ASK}"}, "interactive") | {
        "submissions/accepted/tries.py": f"import os\n{refused}{RIGHT}",
        "submissions/wrong_answer/reads_on.py": "input()\nprint(4, flush=True)\nimport sys\nsys.stdin.read()",
    }
    assert verdicts(package(files)) == {"a.py": "AC", "tries.py": "AC", "w.py": "WA", "reads_on.py": "WA"}


@pytest.mark.parametrize("script", ["build", "run"])
def test_a_script_reaches_no_file_outside_its_folder(package, verdicts, write, script):
    private = write("private.txt", "kept")
    before = private.stat()
    reach = f"chmod 777 {private}; touch {private}; echo lost > {private}; cat {private} && exit 1\n"
    files = {"build": "", "run": "exit 42\n"}
    files[script] = reach + (files[script] or "exit 0\n")
    assert verdicts(package(checked_by(files))) == {"a.py": "AC", "w.py": "AC"}
    after = private.stat()
    assert (private.read_text(), after.st_mode, after.st_mtime_ns) == ("kept", before.st_mode, before.st_mtime_ns)


@pytest.mark.parametrize(
    ("build", "message"), [("echo no compiler >&2; exit 1", "no compiler"), ("true", "made no file called `run`")]
)
def test_a_build_that_fails_is_a_judge_error(package, graded, build, message):
    (case,) = graded(package(checked_by({"build": build})))["a.py"].cases
    assert case.verdict == "JE"
    assert message in case.message


def test_an_input_validator_may_be_a_script(package, verdicts):
    files = MODERN | {
        "problem.yaml": TIMED,
        "input_validators/v/run": 'read a b\n[ "$a" -lt 5 ] && exit 42\necho too large; exit 43\n',
    }
    assert verdicts(package(files | SOLUTIONS))["a.py"] == "AC"
    with pytest.raises(InputError, match=r"2\.in: too large"):
        verdicts(package({"secret/2*": ("9 1\n", "10\n")}))


def test_a_checker_may_write_any_feedback_file_and_leave_its_score_file_empty(package, verdicts):
    opens = "import sys\nprint('{}', file=open(sys.argv[3] + 'plot.json', 'w'))\nopen(sys.argv[3] + 'score.txt', 'w')\n"
    opens += "import tempfile\ntempfile.NamedTemporaryFile(dir=sys.argv[3]).close()\n"
    assert verdicts(package(checked_by({"c.py": opens + COMPARE_PY}))) == {"a.py": "AC", "w.py": "WA"}


@pytest.mark.parametrize(("version", "verdict"), [(CURRENT, "OLE"), ("", "AC")])
def test_stderr_and_files_share_the_output_limit_from_2025(package, verdicts, version, verdict):
    noise = "import sys\nsys.stderr.write('x' * 600_000)\n"
    files = MODERN | {
        "problem.yaml": version + "limits: {time_limit: 2, output: 1}",
        "submissions/accepted/under.py": noise + RIGHT,
        "submissions/accepted/over.py": noise + "open('log', 'w').write('x' * 600_000)\n" + RIGHT,
    }
    assert verdicts(package(files)) == {"under.py": "AC", "over.py": verdict}
