"""Follows docs/setter.md and the start of docs/teacher.md as a reader would.

A block after a sentence that ends in `PATH`: is that file, or after "Add to" its continuation. In a console block,
each command must print the lines below it and end with the status that its comment names.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[1] / "docs" / "setter.md"
BLOCK = re.compile(r"(?:(?P<adding>Add to\s)?`(?P<path>[^`\n]+)`:\n\n)?```(?P<kind>\w+)\n(?P<text>.*?)```\n", re.S)


def run_session(session, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, *shown = step.splitlines()
        done = subprocess.run(
            command, shell=True, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        said = f"$ {command}\n{done.stdout}{done.stderr}"
        assert done.returncode == int(command.partition("# exits with ")[2] or 0), said
        assert all(line in done.stdout + done.stderr for line in shown), said
        assert "warning" not in done.stderr, said


@pytest.mark.verify
def test_the_tutorial_works(tmp_path):
    follow(TUTORIAL.read_text(), tmp_path)


@pytest.mark.verify
def test_the_teachers_guide_starts_with_three_exercises_that_work(tmp_path):
    follow(TUTORIAL.with_name("teacher.md").read_text().partition("## From the download")[0], tmp_path)
    assert [len(path.read_text().splitlines()) < 10 for path in tmp_path.glob("*/problem.yaml")] == [True] * 3


def follow(page, tmp_path):
    blocks = list(BLOCK.finditer(page))
    assert len(blocks) == page.count("```") // 2
    for block in blocks:
        if block["kind"] == "console":
            run_session(block["text"], tmp_path)
            continue
        path = tmp_path / block["path"]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if block["adding"] else "x") as file:
            file.write(block["text"])
