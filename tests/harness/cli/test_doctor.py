import re

import pytest


def states(output, heading):
    section = output.partition(f"\n{heading}\n")[2].partition("\n\n")[0]
    return {row[1]: row[2] for row in re.finditer(r"(?m)^  (\S.*?)  +(NOT \w+|\w+)", section)}


@pytest.mark.verify
def test_everything_works_in_the_sandbox(harness, needs):
    needs("gcc", "g++", "javac", "go", "rustc", "node", "mcs")
    output = harness("doctor", env={"HARNESS_KOTLINC": "absent"}).stdout  # Its compiler is too slow for this test.
    assert "Sandbox: on (seccomp, and Landlock" in output
    assert list(states(output, "Limits").values()) == ["enforced"] * 4
    assert list(states(output, "Isolation").values()) == ["blocked"] * 9
    assert list(states(output, "Languages").values()) == ["ok"] * 8 + ["missing", "ok", "ok"]


def test_a_bare_machine_is_described_truthfully(harness, tmp_path):
    output = harness("doctor", env={"PATH": str(tmp_path), "HARNESS_CACHE": str(tmp_path / "cache")}).stdout
    assert "Sandbox: off, because there is no C compiler" in output
    assert "you must give --no-sandbox" in output
    assert list(states(output, "Limits").values()) == ["enforced"] * 4
    assert list(states(output, "Isolation").values()) == ["NOT blocked"] * 9
    assert states(output, "Languages")["Python"] == "ok"
    assert re.search(r"Java +missing .*install a JDK", output)


def test_a_language_that_gives_a_wrong_answer_is_a_failure(harness, tmp_path, write):
    python = write("bin/python3", "")
    describe = f'["{python}", "Python 3", []]'
    python.write_text(f"#!/bin/sh\ncase \"$*\" in *json*) echo '{describe}';; *) echo 41;; esac\n")
    python.chmod(0o755)
    output = harness("doctor", "--no-sandbox", env={"PATH": str(python.parent)}, status=3).stdout
    assert re.search(r"Python +BROKEN +the self-test printed '41\\n'", output)
