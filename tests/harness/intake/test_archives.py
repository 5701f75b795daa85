import tracemalloc
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.classroom.submissions import read_submissions
from harness.errors import InputError
from harness.intake import limits
from tests.harness.intake.helpers import MAIN, Link, patched, zipped

GOOD = zipped({"a.c": MAIN})
FLAGS, SIZE = 8, 24


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth > 1 else GOOD


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["张三", "李四"], "gbk"),
        (["张三"], "gbk"),
        (["郑伟", "谢强", "叶萍", "王五"], "gbk"),  # The first three are valid UTF-8 too.
        (["王誠"], "gbk"),
        (["김철수", "이영희"], "cp949"),
        (["Иван", "Ольга"], "cp866"),
        (["张三"], "utf-8"),
        (["José Müller"], "utf-8"),
        (["Иван", "Nguyễn Hương", "Νίκος", "김민수"], "utf-8"),
        (["陳志明", "林怡君"], "big5"),
        (["山田太郎", "さくら"], "cp932"),
        (["José", "Müller"], "cp437"),
    ],
)
def test_names_without_a_declared_encoding(write, names, encoding):
    members = {f"{name}_{number}_assignsubmission_file/a.c": MAIN for number, name in enumerate(names)}
    assert {row.name for row in read_submissions([write("a.zip", zipped(members, encoding))])} == set(names)


def test_the_encoding_can_be_given(write):
    path = write("a.zip", zipped({"김민수.c": MAIN}, "cp949"))
    assert read_submissions([path], zip_encoding="cp949")[0].name == "김민수.c"
    with pytest.raises(InputError, match="cannot be read as ascii"):
        read_submissions([path], zip_encoding="ascii")
    with pytest.raises(InputError, match="'klingon' is not an encoding"):
        read_submissions([path], zip_encoding="klingon")


def test_a_given_encoding_does_not_fail_a_students_own_zip(write):
    path = write("a.zip", zipped({"김민수.zip": zipped({"가.c": MAIN}, "utf-8"), "b.c": MAIN}, "cp949"))
    _, row = read_submissions([path], zip_encoding="cp949")
    assert (row.name, row.program.entry) == ("김민수.zip", "가.c")


def test_macos_and_windows_zips(write):
    decomposed = unicodedata.normalize("NFD", "hw/José.c")
    members = {decomposed: MAIN, "__MACOSX/hw/._José.c": "x", "hw/.DS_Store": "x", "hw\\bob\\a.c": MAIN}
    assert [row.id for row in read_submissions([write("a.zip", zipped(members, "utf-8"))])] == ["bob", "José.c"]


BAD = {
    "the path ../a.c leaves the archive": lambda: zipped({"../a.c": MAIN}),
    "the path ../../b.c leaves the archive": lambda: zipped({"a.c": MAIN, "..\\..\\b.c": MAIN}),
    "the path /tmp/a.c leaves the archive": lambda: zipped({"/tmp/a.c": MAIN}),
    "the path target/../../b.c leaves the archive": lambda: zipped({"a.c": MAIN, "target/../../b.c": MAIN}),
    "a.c is a link": lambda: zipped({"a.c": Link("../answer")}),
    "bad.zip is damaged, or is not a zip file": lambda: GOOD[:-30],
    "a.c is damaged": lambda: GOOD[:36] + b"xxxx" + GOOD[40:],
    "a.c is damaged in": lambda: patched(zipped({"a.c": " " * (8 << 20)}), SIZE, (9).to_bytes(4, "little")),
    "a.c is protected by a password": lambda: patched(GOOD, FLAGS, b"\x01"),
    "a.c is compressed by an unusual method": lambda: zipped({"a.c": MAIN}, method=zipfile.ZIP_BZIP2),
    "a.c takes the source past the limit of 4 MiB": lambda: zipped({"a.c": " " * (8 << 20)}),
    "bad.zip unpacks to more than the limit of 512 MiB": lambda: patched(GOOD, SIZE, (1 << 31).to_bytes(4, "little")),
    "inner.zip: archives are nested more than 3 deep": lambda: nested(4),
    "bad.zip holds more than the limit of 10,000 files": lambda: zipped({f"{n}": "" for n in range(10_001)}),
    "two files are called a.c": lambda: zipped([("a.c", MAIN), ("a.c", "")]),
    "two files are called b.c": lambda: zipped({"b.c": MAIN, "b.c/a.c": MAIN}),
    "the name xxx": lambda: zipped({"x" * 300 + ".c": MAIN}),
}


@pytest.mark.parametrize("reason", BAD)
def test_a_bad_archive_fails_its_student_alone(write, reason):
    path = write("class.zip", zipped({"bad.zip": BAD[reason](), "good.zip": nested(3)}))
    tracemalloc.start()
    bad, good = read_submissions([path])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert bad.invalid_reason.startswith(reason)
    assert good.program.source == MAIN
    assert peak < 7 << 20


def test_bad_paths_in_the_download_itself_get_rows(write):
    members = {"../x.c": MAIN, "hw/ann/a.c": MAIN, "hw/bob/a.c": Link("../ann/a.c"), "hw/cy/../../../a.c": MAIN}
    assert {row.id: row.invalid_reason for row in read_submissions([write("class.zip", zipped(members))])} == {
        "../x.c": "the path ../x.c leaves the archive",
        "ann": "",
        "bob": "hw/bob/a.c is a link",
        "cy": "the path hw/cy/../../../a.c leaves the archive",
    }


def test_a_class_past_its_limits_is_refused(write, monkeypatch):
    path = write("class.zip", zipped({f"{number}.c": MAIN for number in range(50)}))
    monkeypatch.setattr(limits, "SOURCE_BYTES_A_CLASS", 100)
    with pytest.raises(InputError, match="MiB of source"):
        read_submissions([path])
    for most in (49, 2):
        monkeypatch.setattr(limits, "FILES_A_CLASS", most)
        with pytest.raises(InputError, match=f"more than the limit of {most} files"):
            read_submissions([path])


@given(st.lists(st.tuples(st.integers(0, len(GOOD) - 1), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_gives_a_row(tmp_path, changes):
    data = bytearray(GOOD)
    for position, value in changes:
        data[position] = value
    (tmp_path / "a.zip").write_bytes(data)
    [row] = read_submissions([tmp_path / "a.zip"], single=True)
    assert row.invalid_reason or row.program.source == MAIN
