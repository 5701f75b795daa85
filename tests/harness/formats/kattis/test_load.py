"""Zips, links, and bare folders of cases."""

import shutil
import stat
import zipfile

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.support.files import MIB
from tests.harness.formats.kattis.parts import CURRENT, LEGACY, RIGHT

ZIPPED = {"problem.yaml": "name: Sum", "data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n"}


@pytest.fixture
def load_zip(tmp_path):
    def load(files, links=None):
        with zipfile.ZipFile(tmp_path / "sum.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, target in (links or {}).items():
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(link, str(target))
            for name, content in files.items():
                archive.writestr(name, content)
        return load_problem(str(tmp_path / "sum.zip"))

    return load


@pytest.mark.parametrize(("suffix", "wrapped"), [(".zip", False), (".zip", True), (".kpp", True)])
def test_a_zip_is_the_same_problem_as_its_folder(package, tmp_path, suffix, wrapped):
    folder = package(LEGACY | {".timelimit": "3", "submissions/accepted/a.py": RIGHT})
    where = (tmp_path, "sum") if wrapped else (folder,)
    archive = shutil.move(shutil.make_archive(tmp_path / "out" / "sum", "zip", *where), tmp_path / f"sum{suffix}")
    assert repr(load_problem(str(archive))) == repr(load_problem(str(folder)))


def test_a_changed_zip_is_read_afresh(load_zip):
    assert load_zip(ZIPPED).title == "Sum"
    assert load_zip(ZIPPED | {"problem.yaml": "name: Other", "__MACOSX/._x": ""}).title == "Other"


def test_errors_name_the_zip_not_the_cache(load_zip, tmp_path):
    with pytest.raises(InputError, match=rf"^{tmp_path}/sum\.zip/data/secret/2\.in has no answer"):
        load_zip({"problem.yaml": "", "data/secret/2.in": ""})


def test_links_inside_a_zip_are_followed(load_zip):
    links = {f"data/sample/1.{kind}": f"../secret/1.{kind}" for kind in ("in", "ans")}
    assert load_zip(ZIPPED, links).groups[0].stored[0].input.read() == b"1 2\n"


def test_a_zip_reaches_nothing_outside_itself(load_zip, write, tmp_path):
    private = write("private/key", "hidden")
    with pytest.raises(InputError, match="outside the package"):
        load_zip(ZIPPED | {"data/secret/2.ans": ""}, {"data/secret/2.in": private})
    with pytest.raises(InputError, match="outside the package"):
        load_zip({"data/secret/2.ans": ""}, {"problem.yaml": private})
    with pytest.raises(InputError, match="is there twice"):
        load_zip(ZIPPED | {"door/planted": ""}, {"door": private.parent})
    with pytest.raises(InputError, match="leads out of the package"):
        load_zip(ZIPPED | {f"{tmp_path}/private/planted": ""})
    assert list(private.parent.iterdir()) == [private]


@pytest.mark.parametrize(("count", "size", "message"), [(1, 300, "limit of 256 MiB"), (9, 200, "unpacks to 1,800 MiB")])
def test_a_zip_bomb_is_refused_by_its_table_of_contents(tmp_path, count, size, message):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.in", "0")
            archive.infolist()[-1].file_size = size * MIB
    with pytest.raises(InputError, match=message):
        load_problem(str(tmp_path / "bomb.zip"))


@pytest.mark.parametrize(("name", "message"), [("a.zip", "is not a zip file"), ("a.tar", "a folder, a .zip")])
def test_other_files_are_not_problems(write, name, message):
    with pytest.raises(InputError, match=message):
        load_problem(str(write(name, "text")))


@pytest.mark.parametrize("link", ["data/secret/2.in", "data/sample", "submissions", ".timelimit", "include/cpp/a.h"])
def test_no_link_may_leave_a_package(package, write, link):
    private, path = write("private/key", "hidden"), package(LEGACY) / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(private if "." in link else private.parent)
    with pytest.raises(InputError, match="outside the package"):
        load_problem(str(path.parents[link.count("/")]))


def test_a_loop_of_links_is_refused(package):
    folder = package(LEGACY)
    (folder / "data/secret/again").symlink_to(".")
    with pytest.raises(InputError, match="nested deeper than the limit"):
        load_problem(str(folder))


def test_a_huge_case_is_refused_unread(package):
    folder = package(LEGACY)
    with (folder / "data/secret/1.ans").open("wb") as file:
        file.truncate(300 * MIB)
    with pytest.raises(InputError, match="larger than the limit of 256 MiB"):
        load_problem(str(folder))


def test_constants_cannot_blow_a_file_up(load):
    files = {"problem.yaml": CURRENT + f"constants: {{a: {'x' * 99_000}}}", "submissions/accepted/a.py": "{{a}}" * 9999}
    with pytest.raises(InputError, match="once its constants are filled in"):
        load(LEGACY | files)


def test_a_bare_folder_shares_its_points_among_its_cases(load, load_zip):
    files = {f"{name}.in": "1" for name in ("easy/1", "hard/10", "hard/2", "hard/3")}
    files |= {name.replace(".in", ".out" if "easy" in name else ".ans"): "2" for name in files}
    for problem in (load(files), load_zip({f"tests/{name}": text for name, text in files.items()})):
        groups = [(g.rules.name, g.rules.points, [case.name for case in g.stored]) for g in problem.groups]
        assert groups == [("easy", 25, ["1"]), ("hard", 75, ["2", "3", "10"])]
        assert not problem.rules.comparison.case_sensitive


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "it has no problem.yaml, and no NAME.in"),
        ({"1.in": ""}, r"1\.in has no \.ans or \.out"),
        ({"a/problem.yaml": "", "b/problem.yaml": ""}, "name one problem's own folder"),
    ],
)
def test_a_folder_that_is_not_one_problem(load, files, message):
    with pytest.raises(InputError, match=message):
        load(files)


def test_a_zip_is_the_whole_of_its_contest(load_zip, write, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    write(".git/HEAD", "")
    with pytest.raises(InputError, match="outside the package"):
        load_zip(ZIPPED, {"include/cpp/a.h": write("private/a.h", "hidden")})
