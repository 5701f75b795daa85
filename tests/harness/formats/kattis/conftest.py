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
