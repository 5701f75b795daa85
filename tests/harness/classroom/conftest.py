from tests.harness.intake.conftest import take_in  # noqa: F401
