"""Finished work, kept in SQLite so that an interrupted or repeated command does not redo it.

A table holds values of one type under a key that covers everything that they depend on. It is only a cache: a
damaged row is ignored, a damaged file is replaced, and the tables used longest ago go first when it is too large.
"""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from harness.errors import JudgeError
from harness.support.blob import digest_of
from harness.support.files import MIB, cache_folder

K = TypeVar("K")
T = TypeVar("T")

MAX_BYTES = 512 * MIB
_FILE_NAME = "results-1.sqlite"
_SECONDS_TO_WAIT_FOR_LOCK = 60
# The file calls a table a shelf. Released versions share it, so its names stay.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS shelves (id INTEGER PRIMARY KEY, name TEXT UNIQUE, used REAL);
CREATE TABLE IF NOT EXISTS items (shelf INTEGER, key TEXT, value BLOB, checksum INTEGER, PRIMARY KEY (shelf, key));
"""
_BYTES_IN_USE = """
SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Store:
    """The cache of results on this machine. Use it in a `with` block, whose end trims it to size."""

    def __init__(self, *, recall: bool = True, max_bytes: int = MAX_BYTES) -> None:
        """Without `recall` nothing is read back, but fresh results still replace the old."""
        self.recall = recall
        self._max_bytes = max_bytes
        self._path = cache_folder() / _FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._recalled: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._connection:
            with suppress(JudgeError):  # Housekeeping must not hide the command's own result.
                self._transact(self._evict)
            self._disconnect()

    def table(self, kind: Any, *depends_on: object) -> "Table[Any]":
        """Returns the table of values of type `kind` that were worked out from exactly `depends_on`."""
        return Table(self, _adapter(kind), digest_of(*depends_on))

    def read(self, table: str) -> dict[str, bytes]:
        if not self.recall:
            return {}
        self._recalled.add(table)
        query = "SELECT key, value, checksum FROM items JOIN shelves ON shelf = id WHERE name = ?"
        rows = self._transact(lambda connection: connection.execute(query, (table,)).fetchall())
        return {
            key: value
            for key, value, checksum in rows
            if isinstance(value, bytes) and checksum == _sum(table, key, value)
        }

    def write(self, table: str, items: Mapping[str, bytes]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            connection.execute("INSERT OR IGNORE INTO shelves (name, used) VALUES (?, ?)", (table, time.time()))
            connection.executemany(
                "INSERT OR REPLACE INTO items SELECT id, ?, ?, ? FROM shelves WHERE name = ?",
                [(key, value, _sum(table, key, value), table) for key, value in items.items()],
            )

        self._transact(insert)

    def _evict(self, connection: sqlite3.Connection) -> None:
        now = time.time()
        connection.executemany("UPDATE shelves SET used = ? WHERE name = ?", [(now, name) for name in self._recalled])
        for (oldest,) in connection.execute("SELECT id FROM shelves ORDER BY used").fetchall():
            if connection.execute(_BYTES_IN_USE).fetchone()[0] <= self._max_bytes:
                break
            connection.execute("DELETE FROM items WHERE shelf = ?", (oldest,))
            connection.execute("DELETE FROM shelves WHERE id = ?", (oldest,))

    def _transact(self, action: Callable[[sqlite3.Connection], T]) -> T:
        deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_LOCK
        replaced = False
        while True:
            try:
                with self._connect() as connection:
                    return action(connection)
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
                self._disconnect()
                if code in _DAMAGE and not replaced:
                    replaced = True
                    for suffix in ("", "-wal", "-shm"):
                        Path(f"{self._path}{suffix}").unlink(missing_ok=True)
                elif code == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                    time.sleep(0.05)  # Two runs that create the file together are not covered by the timeout.
                else:
                    raise JudgeError(
                        f"cannot keep results in {self._path}: {error}. "
                        "If the disk is full, free some space; or set HARNESS_CACHE elsewhere"
                    ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, timeout=5)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


@dataclass(frozen=True, slots=True)
class Unsaved(Generic[T]):
    """A computed value to use now but not to keep, such as one in which a judge error had a part."""

    value: T


class Table(Generic[T]):
    """Stored values of one type, by key."""

    def __init__(self, store: Store, adapter: TypeAdapter[T], name: str) -> None:
        self._store, self._adapter, self._name = store, adapter, name

    def load(self) -> dict[str, T]:
        rows = self._store.read(self._name)
        try:
            return {key: self._decode(value) for key, value in rows.items()}
        except ValidationError:
            return {}

    def save(self, items: Mapping[str, T]) -> None:
        if items:
            self._store.write(self._name, {key: self._encode(item) for key, item in items.items()})

    def recall_or_compute(self, compute: Callable[[], T | Unsaved[T]], usable: Callable[[T], bool] | None = None) -> T:
        """Returns the table's one value. It is computed and saved if there is none, or none that is `usable`."""
        return recall_or_compute({"": self}, lambda _: [compute()], usable)[""]

    # Pydantic's own JSON is much quicker, but refuses the surrogates that stand for bytes which are not UTF-8.
    def _encode(self, item: T) -> bytes:
        try:
            return self._adapter.dump_json(item, exclude_defaults=True)
        except ValueError:
            return json.dumps(self._adapter.dump_python(item)).encode()

    def _decode(self, value: bytes) -> T:
        try:
            return self._adapter.validate_json(value)
        except ValidationError:
            return self._adapter.validate_python(json.loads(value))


def recall_or_compute(
    tables: Mapping[K, Table[T]],
    compute: Callable[[list[K]], Iterable[T | Unsaved[T]]],
    usable: Callable[[T], bool] | None = None,
) -> dict[K, T]:
    """Returns each table's one value, computing all the missing ones in one call.

    `compute` gets their keys and yields their values in that order. Each is saved at once, so Ctrl-C loses little.
    """
    found = {key: rows[""] for key, table in tables.items() if "" in (rows := table.load())}
    if missing := [key for key in tables if key not in found or (usable and not usable(found[key]))]:
        for key, value in zip(missing, compute(missing), strict=True):
            if isinstance(value, Unsaved):
                found[key] = value.value
            else:
                found[key] = value
                tables[key].save({"": value})
    return {key: found[key] for key in tables}


def _sum(table: str, key: object, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(f"{table} {key}".encode()))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
