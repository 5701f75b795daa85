import sys

import pytest

from harness.work.choose import open_executor


@pytest.fixture(scope="module")
def executor():
    with open_executor(2, sys.platform == "linux") as opened:
        yield opened
