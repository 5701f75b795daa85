import sys
from dataclasses import replace
from itertools import count

import pytest

from harness.export.package import Export
from harness.export.write import write_export
from harness.formats.load import load_problem
from harness.suite.choose import open_suite
from harness.work.choose import open_executor
from tests.harness.export.helpers import write_problem


@pytest.fixture(scope="package")
def executor(needs):
    needs("gcc", "g++")
    with open_executor(1, sys.platform == "linux", None) as opened:
        yield opened


@pytest.fixture
def load(executor):
    def source_of(spec):
        problem = load_problem(str(spec))
        return Export(problem, open_suite(problem, executor), executor.machine)

    return source_of


@pytest.fixture
def twice(load, tmp_path):
    """The tiny problem, with any files, tools and settings replaced."""
    numbers = count()
    return lambda **changes: load(write_problem(tmp_path / f"source{next(numbers)}" / "twice", **changes))


@pytest.fixture
def exported(tmp_path):
    """Returns the export's path, and its notes as one text."""
    numbers = count()

    def run(source, format, name="twice", **options):
        path = tmp_path / f"export{next(numbers)}" / name
        return path, "\n".join(write_export(replace(source, **options), format, path).notes)

    return run
