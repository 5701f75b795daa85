import pytest


@pytest.fixture(autouse=True)
def _compiler(needs):
    needs("gcc")
