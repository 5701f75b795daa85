import zipfile

import pytest

from harness.export.formats import FORMATS
from tests.harness.export.helpers import write_problem


def test_a_folder_of_cases_replaces_the_suite(harness, write, tmp_path):
    write("mine/x.in", "bwwb\nbbwb\nbwwb\nbwww\n")
    write("mine/x.ans", "4\n")
    said = harness("export", "flip", "--format", "zip", "-o", "flip.zip", "--cases", "mine").stdout
    assert "flip as zip, 1 case." in said and "note: There is no room for the statement" in said
    with zipfile.ZipFile(tmp_path / "flip.zip") as archive:
        assert (archive.namelist(), archive.read("1.out")) == (["1.in", "1.out"], b"4\n")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--format", "hydro", "-o", "a.xml"], "only --format fps is one XML file"),
        (["--format", "zip", "-o", "a", "--scoring"], "are for kattis, kattis-2025 and domjudge"),
        (["--format", "polygon", "-o", "a"], "'polygon' is not one of 'kattis'"),
    ],
)
def test_wrong_usage_writes_nothing(harness, tmp_path, arguments, reason):
    assert reason in harness("export", "flip", *arguments, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.verify
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("problem", ["twice", "maze-p4011"])
def test_bytes_depend_on_neither_the_cache_nor_the_process(harness, tmp_path, format, problem):
    write_problem(tmp_path / "twice")
    for run in "12":
        environment = {"HARNESS_CACHE": str(tmp_path / f"cache{run}"), "PYTHONHASHSEED": run}
        harness("export", problem, "--format", format, "-o", f"{run}.zip", "-j", run, env=environment)
    assert (tmp_path / "1.zip").read_bytes() == (tmp_path / "2.zip").read_bytes()
