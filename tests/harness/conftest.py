import json

import pytest


@pytest.fixture
def marks(harness, write, tmp_path):
    """`marks({"a.py": source})` grades a class on the problem `p`, and returns each submission's JSON by name."""

    def grade(files, *flags, problem="./p"):
        for name, source in files.items():
            write(f"class/{name}", source)
        harness("grade", problem, "class", "--json", "marks.json", "--shrink-seconds", 0, "-j", 1, *flags, status=None)
        graded = json.loads((tmp_path / "marks.json").read_text())["submissions"]
        return {each["id"].removesuffix(".py"): each for each in graded}

    return grade
