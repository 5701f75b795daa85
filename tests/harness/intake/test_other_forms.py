"""Hand-ins that are neither a source file nor a zip: tar, 7z, rar and notebooks."""

import io
import json
import struct
import tarfile
import zlib

import libarchive
import pytest

from harness.classroom.submissions import read_submissions
from harness.errors import InputError
from harness.intake import limits
from harness.intake.read import read_program

FILES = {"hw/main.py": b"import util\nprint(util.ANSWER)\n", "hw/util.py": b"ANSWER = 42\n", "hw/._main.py": b"\0"}


def tar(files, compression="", **options):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{compression}", **options) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def seven_zip(files):
    with libarchive.custom_writer((data := io.BytesIO()).write, "7zip") as archive:
        for name, content in files.items():
            archive.add_file_from_memory(name, len(content), content)
    return data.getvalue()


def rar4(files):
    """No free program writes rar, so these two follow the format's description, without compression."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    data = b"Rar!\x1a\x07\x00" + block(0x73, 0, bytes(6))
    for name, content in files.items():
        facts = (len(content), len(content), 2, zlib.crc32(content), 0x50210000, 20, 0x30, len(name), 0x20)
        data += block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *facts) + name.replace("/", "\\").encode()) + content
    return data + block(0x7B, 0x4000, b"")


def rar5(files):
    def block(body):
        header = bytes([len(body)]) + body
        return struct.pack("<I", zlib.crc32(header)) + header

    data = b"Rar!\x1a\x07\x01\x00" + block(bytes([1, 0, 0]))
    for name, content in files.items():
        start = bytes([2, 2, len(content), 4, len(content), 0x20]) + struct.pack("<I", zlib.crc32(content))
        data += block(start + bytes([0, 0, len(name)]) + name.encode()) + content
    return data + block(bytes([5, 0, 0]))


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_program(tmp_path / name)

    return read


ARCHIVES = {
    "a.tar": tar(FILES),
    "a.TAR.GZ": tar(FILES, "gz"),
    "a.tar-1.gz": tar(FILES, "gz"),
    "a.tar.bz2": tar(FILES, "bz2"),
    "a.tar.xz": tar(FILES, "xz"),
    "a.7z": seven_zip(FILES),
    "old.rar": rar4(FILES),
    "new.rar": rar5(FILES),
    "renamed.zip": rar5(FILES),
    "plain-tar.zip": tar(FILES),
    "initials.tar": tar({"PKumar/.hidden": b""} | FILES, format=tarfile.GNU_FORMAT),
    "nested.tgz": tar({"inner.7z": seven_zip(FILES)}, "gz"),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_every_archive_gives_the_same_program(read, name):
    program, notes = read(name, ARCHIVES[name])
    assert {f"hw/{path}": blob.read() for path, blob in program.files}.items() < FILES.items()
    assert (program.entry, len(program.files), notes) == ("main.py", 2, ())


@pytest.mark.parametrize("name", ["a.tar", "a.TAR.GZ", "a.7z", "old.rar", "new.rar"])
def test_a_cut_archive_is_refused(read, name):
    content = ARCHIVES[name]
    with pytest.raises(InputError, match="is damaged"):
        read(name, content[: content.find(b"import") + 5 or 60] if b"import" in content else content[:60])


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"../a.py": b"print(1)"}, "leaves the archive"),
        ({"a.py": "elsewhere.py"}, "is a link"),
        ({"a.py": b"print(1)", "big": bytes(2 << 20)}, "unpacks to more than the limit of 1 MiB"),
        ({f"{number}.txt": b"" for number in range(11)}, "more than the limit of 10 files"),
    ],
)
def test_the_limits_of_a_zip_hold(read, monkeypatch, files, reason):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "FILES_A_SUBMISSION", 10)
    with pytest.raises(InputError, match=reason):
        read("a.tgz", tar(files, "gz"))


def test_a_class_may_be_a_tar_with_names_in_gbk(tmp_path):
    files = {"./张三/a.py": b"print(1)", "./李四.7z": seven_zip(FILES), "./王五.rar": b"Rar!\x1a\x07\x00 cut"}
    (tmp_path / "class.tar.gz").write_bytes(tar(files, "gz", format=tarfile.GNU_FORMAT, encoding="gbk"))
    rows = read_submissions([tmp_path / "class.tar.gz"])
    assert {row.name[:2]: bool(row.program) for row in rows} == {"张三": True, "李四": True, "王五": False}


def notebook(*cells, language="python"):
    listed = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    listed.insert(0, {"cell_type": "markdown", "source": "print('prose')"})
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}}).encode()


def test_a_notebook_is_its_code_cells_without_magics(read):
    cells = ("%matplotlib inline\n!pip install x\nn = (7\n% 4)", "%%bash\nls", "s = '''\n!kept'''", "%time print(n, s)")
    program, notes = read("hw.ipynb", b"\xef\xbb\xbf" + notebook(*cells))
    assert (
        program.source == "# %matplotlib inline\n# !pip install x\nn = (7\n% 4)\n\ns = '''\n!kept'''\n\nprint(n, s)\n"
    )
    assert notes == ("hw.ipynb: its code cells were read as hw.py",)


def test_what_runs_in_jupyter_is_accepted(harness, write):
    add = "print(sum(map(int, input().split())))"
    notebooks = {
        "commands": ("files = !ls", "len?", "ls", "cd /content", "cd = 1\nls = cd", f"  ls += 1\n  {add}"),
        "percent": ("n = '%d' % 4\ntext = '''\n%s2''' % n\nprint(text)",),
        "future": ("x = 1", f"from __future__ import annotations\n{add}"),
        "data": ("%%writefile n.txt\n20 1", "%%writefile -a n.txt\n21", add.replace("input()", "open('n.txt').read()")),
        "module": (f"%%writefile helper.py\ndef add():\n    {add}", "import helper\nhelper.add()"),
        "program": (f"%%writefile sum.py\n{add}", "!python sum.py"),
        "namesake": (f"%%writefile namesake.py\n{add}", "!python namesake.py"),
    }
    for name, cells in notebooks.items():
        write(f"class/{name}.ipynb", notebook(*cells))
    write("sum/1.in", "20 22\n")
    write("sum/1.ans", "42\n")
    assert "7 AC" in harness("grade", "sum", "class", "--file", "*.ipynb").stdout


def test_a_notebook_gives_way_to_a_script_but_not_to_a_module(read):
    files = {"report.ipynb": notebook("import util\nprint(1)")}
    assert read("a.tar", tar(files | {"util.py": b"ANSWER = 42\n"}))[0].entry == "report.py"
    assert read("a.tar", tar(files | {"solve.py": b"print(2)\n"}))[0].entry == "solve.py"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        *((bad, "not a Jupyter notebook") for bad in (b"{", b"[]", b'{"cells": [1]}', b"[" * 100_000)),
        (notebook("x <- 1", language="R"), "another language"),
        (notebook(), "is empty"),
    ],
    ids=range(6),
)
def test_a_notebook_without_a_program_says_why(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read("a.ipynb", content)


def test_a_named_file_settles_rival_mains(write, tmp_path):
    for name in ("ann/draft.py", "ann/Q1-1.py", "bob/only.py", "cy/a.py", "cy/b.py"):
        write(f"class/{name}", f"print({name!r})\n")
    rows = read_submissions([tmp_path / "class"], named="q1.*")
    assert [row.program and row.program.entry for row in rows] == ["Q1-1.py", "only.py", None]
