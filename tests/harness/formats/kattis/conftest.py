import sys

import pytest

from harness.formats.load import load_problem
from harness.grading.grade import grade, own_submissions, with_labels_checked
from harness.suite.choose import open_suite
from harness.work.choose import open_executor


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


@pytest.fixture(scope="module")
def executor():
    with open_executor(1, sandbox=sys.platform == "linux") as opened:
        yield opened


@pytest.fixture
def graded(executor):
    """`graded(folder)` grades a package's own solutions, and returns each one's result by its file name."""

    def run(folder, cases=None):
        problem = load_problem(str(folder))
        result = grade(problem, open_suite(problem, executor, cases=cases), own_submissions(problem), executor)
        checked = with_labels_checked(result, problem.solutions)
        return {each.submission.id.rpartition("/")[2]: each for each in checked.submissions}

    return run


@pytest.fixture
def verdicts(graded):
    return lambda *arguments: {name: each.verdict for name, each in graded(*arguments).items()}
