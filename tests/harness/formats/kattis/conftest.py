import json

import pytest

from harness.formats.load import load_problem


@pytest.fixture
def package(tmp_path, write):
    """`package({path: content})` writes a package. A path that ends in * is a case, as (input, answer)."""

    def make(files, name="sum"):
        for path, content in files.items():
            if path.endswith("*"):
                write(f"{name}/data/{path[:-1]}.in", content[0])
                write(f"{name}/data/{path[:-1]}.ans", content[1])
            else:
                write(f"{name}/{path}", content)
        return tmp_path / name

    return make


@pytest.fixture
def load(package):
    return lambda files: load_problem(str(package(files)))


@pytest.fixture
def graded(harness, tmp_path):
    """`graded(folder)` grades a package's own solutions, and returns each one's JSON by its file name."""

    def grade(folder, *arguments, status=0):
        harness("grade", folder, "--json", "graded.json", "--shrink-seconds", 0, "-j", 1, *arguments, status=status)
        submissions = json.loads((tmp_path / "graded.json").read_text())["submissions"]
        return {each["id"].rpartition("/")[2]: each for each in submissions}

    return grade


@pytest.fixture
def verdicts(graded):
    return lambda *arguments, **more: {name: each["verdict"] for name, each in graded(*arguments, **more).items()}
