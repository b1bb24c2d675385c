"""An uploaded SQLite file. Anyone may have written it, so none of its own SQL is ever run.

It is opened as a read-only copy, and only the stored columns of real tables are read, in one pass each.
See "Defense Against The Dark Arts" in SQLite's documentation.
"""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from devices.reading.archive import GB, MB, PastLimit
from devices.reading.report import Report, Unreadable
from devices.reading.scratch import scratch_folder
from devices.reading.source import File

T = TypeVar("T")
MAX_BYTES = 8 * GB
MAX_ROWS = 6_000_000  # in a table that is read: ten years of a count for every minute
MAX_CELL_BYTES = 10 * MB
SMALLEST_ROW_BYTES = 5  # pages that point to one another could give more rows than the file holds
DAMAGED = "it is damaged or cut off; export it again"


def is_database(file: File, of: tuple[bytes, ...]) -> bool:
    """Whether it is one, with any of these words near its start or in its name."""
    known = file.head + file.name.encode(errors="replace")
    return file.head.startswith(b"SQLite format 3\0") and any(word in known for word in of)


@dataclass(frozen=True)
class Database:
    file: File
    tables: frozenset[str]
    _connection: sqlite3.Connection

    def rows(self, table: str, *columns: str, optional: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
        """A missing table gives nothing, and an `optional` column None. Names must be Cairn's own."""
        if table not in self.tables:
            return
        try:
            # This leaves out generated columns, which are SQL.
            stored = {row[1] for row in self._connection.execute(f"PRAGMA table_info({table})")}
            if lacking := [name for name in columns if name not in stored and name not in optional]:
                raise Unreadable(f"its table {table} has no column {lacking[0]}")
            names = ", ".join(f'"{name}"' if name in stored else "NULL" for name in columns)
            found = self._connection.execute(f"SELECT {names} FROM {table} NOT INDEXED")
            for count, row in enumerate(found, 1):
                if count > MAX_ROWS:
                    raise PastLimit(f"{self.file.name} has over {MAX_ROWS:,} rows in {table}, the limit.")
                if count * SMALLEST_ROW_BYTES > self.file.size:
                    raise sqlite3.DatabaseError
                yield row
        except sqlite3.Error:
            raise Unreadable(f"its table {table} is damaged; export it again") from None

    def whole_parts(self, parts: Iterable[Iterable[T]], report: Report) -> Iterator[T]:
        """One whose table is damaged is reported, since the others may be whole."""
        for part in parts:
            try:
                yield from part
            except PastLimit:
                raise
            except Unreadable as fault:
                report.skip("A part of a file could not be read", f"{self.file.name}: {fault}")


@contextmanager
def open_database(file: File) -> Iterator[Database]:
    if file.size > MAX_BYTES:
        raise PastLimit(f"{file.name} is over {MAX_BYTES // GB} GB, the limit for a database.")
    with scratch_folder() as folder:
        path = folder.resolve() / "upload.db"
        with file.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            yield Database(file, _real_tables(connection), connection)


def _real_tables(connection: sqlite3.Connection) -> frozenset[str]:
    connection.text_factory = lambda text: text[:200].decode(errors="replace").replace("\0", "")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_CELL_BYTES)
    try:
        for setting in ("trusted_schema=OFF", "cell_size_check=ON", "mmap_size=0", "query_only=ON"):
            connection.execute(f"PRAGMA {setting}")
        connection.set_authorizer(_only_plain_reads)
        # Views and virtual tables have no pages.
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
        return frozenset(name for (name,) in names)
    except sqlite3.Error:
        raise Unreadable(DAMAGED) from None


def _only_plain_reads(
    action: int, first: str | None, second: str | None, schema: str | None, view: str | None
) -> int:
    allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) or (
        action == sqlite3.SQLITE_PRAGMA and first == "table_info"
    )
    return sqlite3.SQLITE_OK if allowed and view is None else sqlite3.SQLITE_DENY
