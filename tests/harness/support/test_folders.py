import os

import pytest

from harness.errors import InputError
from harness.support.folders import files_below


def test_files_come_in_order_without_junk(write, tmp_path):
    junk = (".git/config", "__MACOSX/._a.in", "b/Thumbs.db", "b/DESKTOP.INI", "__pycache__/a.pyc", "~$notes.docx")
    for name in ("c.in", "b/2.in", "a.in", *junk):
        write(name, "")
    assert files_below(tmp_path) == [tmp_path / name for name in ("a.in", "b/2.in", "c.in")]


def test_a_link_is_followed_unless_it_leaves_the_given_folder(write, tmp_path):
    write("problem/cases/a.in", "")
    cases = tmp_path / "problem/cases"
    (cases / "b.in").symlink_to(write("problem/shared.in", ""))
    assert files_below(cases, within=cases.parent) == [cases / "a.in", cases / "b.in"]
    with pytest.raises(InputError, match=r"b\.in is a link that leads out"):
        files_below(cases, within=cases)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.symlink_to("."), "nested deeper than the limit of 8 folders"),
        (lambda path: path.symlink_to("missing"), "odd cannot be read: No such file"),
        (lambda path: path.symlink_to("odd"), "odd cannot be read: Too many levels"),
        (os.mkfifo, "odd is not an ordinary file"),
        (lambda path: [path.with_suffix(f".{n}").touch() for n in range(21)], "more than the limit of 20 files"),
    ],
)
def test_trouble_is_refused_by_name(tmp_path, make, message):
    make(tmp_path / "odd")
    with pytest.raises(InputError, match=message):
        files_below(tmp_path, within=tmp_path, max_files=20)
