import pytest

from harness.classroom.submissions import read_submissions
from tests.harness.intake.helpers import zipped


@pytest.fixture(params=["folder", "zip"])
def take_in(request, write, tmp_path):
    """Reads the same class from a folder and from a zip. Gives the submissions by id."""

    def read(members):
        if request.param == "zip":
            path = write("class.zip", zipped(members))
        else:
            path = tmp_path / "class"
            for name, content in members.items():
                (path / name).mkdir(parents=True) if name.endswith("/") else write(f"class/{name}", content)
        return {submission.id: submission for submission in read_submissions([path])}

    return read
