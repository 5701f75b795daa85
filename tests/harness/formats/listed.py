"""Helpers for the tests of formats whose settings list their cases. Every problem here echoes its input."""

import sys
import zipfile

import pytest

from harness.formats.load import load_problem
from harness.grading.grade import grade
from harness.judging.checker import check
from harness.model.submission import Submission
from harness.programs.program import Program
from harness.suite.choose import open_suite
from harness.support.blob import Blob
from harness.work.choose import open_executor

ECHO = "print(input())"


def wrong_on(*numbers):
    return f"n = input(); print('wrong' if int(n) in {numbers!r} else n)"


def echo_cases(*names, folder=""):
    return {f"{folder}{name}.{end}": f"{number}\n" for number, name in enumerate(names, 1) for end in ("in", "out")}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def groups(problem):
    return [
        (each.rules.name, each.rules.points, each.rules.aggregate, len(each.stored), *each.rules.requires)
        for each in problem.groups
    ]


@pytest.fixture(scope="module")
def executor():
    with open_executor(1, sys.platform == "linux", None) as opened:
        yield opened


@pytest.fixture
def load(write, tmp_path):
    def problem_of(files):
        for name, content in files.items():
            write(f"p/{name}", content)
        return load_problem(str(tmp_path / "p"))

    return problem_of


@pytest.fixture
def scores(executor):
    """Each Python program's verdict and its score in the problem's own points."""

    def graded(problem, *sources):
        programs = [Program("python", (("a.py", Blob.of(source.encode())),), "a.py") for source in sources]
        submissions = [Submission(str(number), "", program) for number, program in enumerate(programs)]
        result = grade(problem, open_suite(problem, executor), submissions, executor)
        return [(each.verdict, each.score) for each in result.submissions]

    return graded


@pytest.fixture
def judged(executor):
    """The verdict and the fraction that each output gets on the problem's first case."""

    def checked(problem, *outputs):
        case = problem.groups[0].stored[0]
        files = case.input.read(), case.answer.read()
        results = [check(executor.machine, problem.rules, *files, each.encode(), case.checker_args) for each in outputs]
        return [(each.verdict, round(each.fraction, 4)) for each in results]

    return checked
