import pytest

from tests.harness.fuzzing.helpers import AMPLE, source

FAILS = "2 2 0\n0\n0\n1 6 3\n2\n1 3 1 4 2\n1 4 1 5 3\n3\n1 1 2\n1 2 3\n1 6 1\n"


@pytest.fixture(autouse=True)
def _program(needs, write):
    needs("gcc")
    write("a.c", source("maze", "START_KEYS_IGNORED"))


@pytest.mark.verify
def test_a_file_as_an_editor_saved_it_is_shrunk_and_left_alone(harness, write, tmp_path):
    saved = FAILS.replace("\n", " \r\n").encode("utf-16")
    path = write("big.in", saved)
    done = harness("shrink", "maze", "a.c", "big.in", "--shrink-seconds", AMPLE, "--save", "found", status=1)
    assert "big.in had 29 tokens; this input has 13 tokens" in done.stdout
    assert [file.read_text() for file in (tmp_path / "found").glob("*.in")] == ["1 2 1\n1\n1 1 1 2 1\n1\n1 1 1\n"]
    assert path.read_bytes() == saved


def test_a_file_that_passes_has_nothing_to_shrink(harness, write):
    write("fine.in", "2 2 0\n0\n0\n")
    assert "a.c does not fail on fine.in" in harness("shrink", "maze", "a.c", "fine.in").stdout


def test_an_illegal_file_is_refused_with_its_line(harness, write):
    write("bad.in", "2 2 0\n1\n1 1 2 2 0\n0\n")
    assert "bad.in is not a legal input: line 3" in harness("shrink", "maze", "a.c", "bad.in", status=2).stderr
