import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, prune_blobs, recall_blob
from harness.support.store import Store


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path))
    return tmp_path / "results-1.sqlite"


def save(key, items, **options):
    with Store(**options) as store:
        store.table(str, key).save(items)


def load(key, **options):
    with Store(**options) as store:
        return store.table(str, key).load()


def test_values_come_back_under_their_own_key_only(database):
    save("one", {"a": "x"})
    assert (load("one"), load("two"), load("one", recall=False)) == ({"a": "x"}, {}, {})


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 999, lambda data: data[:4096] + b"\xff" * 20000])
def test_a_damaged_file_is_replaced(database, damage):
    save("one", {"a": "x"})
    database.write_bytes(damage(database.read_bytes()))
    assert load("one") == {}
    save("one", {"a": "y"})
    assert load("one") == {"a": "y"}


def test_a_changed_row_is_not_believed(database):
    save("one", {"a": "AC", "b": "WA"})
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE items SET value = ? WHERE key = 'b'", (b'"AC"',))
    assert load("one") == {"a": "AC"}


def test_the_table_used_longest_ago_goes_first(database):
    for key in ("read again", "forgotten"):
        save(key, {"": "x" * 100_000})
    load("read again")
    save("new", {"": "x" * 100_000}, max_bytes=280_000)
    assert [bool(load(key)) for key in ("read again", "forgotten", "new")] == [True, False, True]


WRITER = """
import sys
from harness.support.store import Store
with Store() as store:
    for number in range(100):
        store.table(str, "shared").save({f"{sys.argv[1]}{number}": "x" * int(sys.argv[2])})
"""


def test_two_processes_share_a_new_store(database):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name, "1"]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(load("shared")) == 200


def test_a_full_disk_is_named_and_earlier_results_stay(database):
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))" + WRITER
    done = subprocess.run([sys.executable, "-c", limited, "a", "50000"], capture_output=True, text=True)
    assert "JudgeError: cannot keep results" in done.stderr
    assert "disk is full" in done.stderr
    assert "a0" in load("shared")


def test_a_damaged_blob_is_not_recalled(database):
    kept = keep_blob(Blob.of(b"1 2\n" * 999))
    assert recall_blob(kept.digest).read() == b"1 2\n" * 999
    kept.holder.write_bytes(b"1 ")
    with pytest.raises(LookupError):
        recall_blob(kept.digest)


def test_pruning_spares_blobs_that_may_be_in_use(database):
    old, fresh = keep_blob(Blob.of(b"old" * 999)), keep_blob(Blob.of(b"fresh" * 999))
    os.utime(old.holder, (0, 0))
    prune_blobs(max_bytes=0)
    assert (old.holder.exists(), fresh.holder.exists()) == (False, True)


def test_text_that_was_not_utf_8_comes_back(database):
    save("one", {"a": "x\udcff"})
    assert load("one") == {"a": "x\udcff"}
