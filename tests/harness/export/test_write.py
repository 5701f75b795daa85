import zipfile
from pathlib import Path

import pytest

from harness.errors import InputError, JudgeError
from harness.export.package import Package
from harness.export.write import write_package
from harness.support.blob import Blob
from tests.harness.export.helpers import contents


def package_of(files):
    package = Package()
    for name, content in files.items():
        package.add(name, content, executable=name == "run")
    return package


@pytest.mark.parametrize("name", ["out", "deep/er/out.zip", "OUT.ZIP"])
def test_an_earlier_export_is_replaced_whole(tmp_path, name):
    write_package(package_of({"a/old": "1", "kept": "2"}), tmp_path / name)
    write_package(package_of({"b/new": "3", "kept": "4"}), tmp_path / name)
    assert contents(tmp_path / name) == {"b/new": b"3", "kept": b"4"}
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize("name", ["out.zip", "out.xml", "out/notes.txt", "out/.git/HEAD"])
def test_other_work_is_left_alone(tmp_path, write, name):
    mine = write(name, "mine")
    with pytest.raises(InputError, match="is not an unchanged export"):
        write_package(package_of({"a": "1"}), tmp_path / Path(name).parts[0])
    assert contents(tmp_path) == {name: b"mine"} and mine.exists()


@pytest.mark.parametrize("touched", ["a", "added"])
def test_an_export_that_was_changed_is_left_alone(tmp_path, write, touched):
    write_package(package_of({"a": "1"}), tmp_path / "out")
    write(f"out/{touched}", "mine")
    with pytest.raises(InputError, match="remove it or choose another path"):
        write_package(package_of({"a": "2"}), tmp_path / "out")
    assert contents(tmp_path / "out")[touched] == b"mine"


def test_an_equal_export_needs_no_memory_of_the_first(tmp_path, monkeypatch):
    write_package(package_of({"a": "1"}), tmp_path / "out")
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "another cache"))
    write_package(package_of({"a": "1"}), tmp_path / "out")
    assert contents(tmp_path / "out") == {"a": b"1"}


def test_the_working_folder_can_be_the_target(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_package(package_of({"a": "1"}), Path())
    assert contents(Path()) == {"a": b"1"}


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_a_failure_half_way_keeps_the_earlier_export(tmp_path, write, name):
    write_package(package_of({"a": "1"}), tmp_path / name)
    changed = Blob.of(b"once" * 999, write("case.in", "now"))
    with pytest.raises(JudgeError, match="changed while it was in use"):
        write_package(package_of({"a": "2", "b": changed}), tmp_path / name)
    assert contents(tmp_path / name) == {"a": b"1"}
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize("moves_before", range(4))
def test_an_interrupt_during_the_exchange_is_undone(tmp_path, monkeypatch, moves_before):
    write_package(package_of({"a": "1", "b": "2"}), tmp_path / "out")
    rename, moves = Path.rename, []

    def interrupted(origin, destination):
        moves.append(origin)
        if len(moves) == moves_before + 1:
            raise KeyboardInterrupt
        return rename(origin, destination)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_package(package_of({"a": "3", "c": "4"}), tmp_path / "out")
    assert contents(tmp_path / "out") == {"a": b"1", "b": b"2"}


def test_a_zip_holds_modes_but_no_time(tmp_path):
    write_package(package_of({"run": "", "data": ""}), tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        entries = [(entry.external_attr >> 16 & 0o777, entry.date_time[0]) for entry in archive.infolist()]
    assert entries == [(0o755, 1980), (0o644, 1980)]


def test_a_file_where_the_folder_should_be_is_named(tmp_path, write):
    with pytest.raises(InputError, match=r"cannot write .*out: it is not a folder"):
        write_package(package_of({"a": "1"}), write("out", "mine"))
