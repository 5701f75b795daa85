"""Follows the README and the guides as a reader would, in a real shell.

A block after a sentence that ends in `PATH`: is that file, or after "add to" its continuation. In a console block, each
command must end with the status that its comment names, and print exactly the lines below it. A line `...` stands for
any lines, and measurements may differ.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(?:(?P<adding>[Aa]dd to\s)?`(?P<path>[^`\n]+)`:\n\n)?```(?P<kind>\w+)\n(?P<text>.*?)```\n", re.S)
MEASUREMENT = re.compile(r"[\d.]+ s +\d+ MiB|[\d,]+ cases? in [\d.]+ s")


def lines(text):
    """The lines without their measurements, and so without the padding that depends on those."""
    return [re.sub(r"-{4,}", "----", " ".join(MEASUREMENT.sub("#", line).split())) for line in text.splitlines()]


def is_shown(output, shown):
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in lines(shown))
    return bool(re.fullmatch(pattern + "\n*", "".join(line + "\n" for line in lines(output))))


def run_session(session, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("COLUMNS", None)
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        done = subprocess.run(
            f"exec 2>&1; {command}", shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8-sig"
        )
        said = f"$ {command}\n{done.stdout}"
        assert done.returncode == int(command.partition("# exits with ")[2] or 0), said
        assert is_shown(done.stdout, shown), said
        assert "warning:" not in done.stdout, said


@pytest.mark.verify
@pytest.mark.parametrize("name", ["README.md", "docs/contestant.md", "docs/setter.md", "docs/teacher.md"])
def test_each_command_prints_what_the_page_shows(name, tmp_path, needs):
    needs("gcc", "g++")
    page = re.sub(r"## Install and test\n.*?\n## ", "", (ROOT / name).read_text(), flags=re.S)
    blocks = list(BLOCK.finditer(page))
    assert len(blocks) == page.count("```") // 2
    for block in blocks:
        if block["kind"] == "console":
            run_session(block["text"], tmp_path)
            continue
        assert block["path"], f"neither a file nor a session:\n{block['text']}"
        path = tmp_path / block["path"]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if block["adding"] else "x") as file:
            file.write(block["text"])


@pytest.mark.parametrize(
    ("shown", "right"),
    [
        ("a\nb 0.01 s 9 MiB\nc\n", True),
        ("...\nc\n", True),
        ("a\n...\nb 2.5 s  10 MiB\n...\n", True),
        ("a\nc\n", False),
        ("a\n", False),
        ("...\nc\n...\na\n...\n", False),
        ("", False),
    ],
)
def test_output_is_left_out_only_where_the_page_says_so(shown, right):
    assert is_shown("a\nb 0.03 s 10 MiB\nc\n", shown) == right
