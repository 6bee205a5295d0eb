"""An SQLite database as a state."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from civtools.changes.ignored import IgnoredKind
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.values import as_word
from civtools.desync.formats.wrappers import read_path
from civtools.desync.options import CompareOptions

MAGIC = b"SQLite format 3\0"
# The endings of a database's write-ahead log, and of that log's index.
_LOGS = ("-wal", "-WAL")
SIDE_FILES = (*_LOGS, "-shm", "-SHM")
# These two bytes of the header would have SQLite look for a log beside the file.
_JOURNAL_MODE = slice(18, 20)
_STEPS_PER_CLOCK_CHECK = 100_000


class SqliteState(DocumentState):
    """A database. Its paths are `table.id=3.column`, and its definitions are under `@schema`."""

    kind = "SQLite"
    suffixes = (".sqlite",)

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read what starts as a database does."""
        return cls.of_data(data) if data.startswith(MAGIC) else None

    def parse(self) -> Any:
        """Read each table into a list of rows."""
        image = bytearray(self.data)
        image[_JOURNAL_MODE] = b"\1\1"
        deadline = time.monotonic() + limits.DECODING_SECONDS
        try:
            with closing(sqlite3.connect(":memory:")) as database:
                database.deserialize(image)
                database.text_factory = lambda data: data.decode(errors="surrogateescape")
                # A computed column could take any time and memory.
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.STATE_BYTES)
                database.set_progress_handler(
                    lambda: time.monotonic() > deadline, _STEPS_PER_CLOCK_CHECK
                )
                tables = _read_all(database)
                # SQLite knows the page size only once it has read something.
                (page_size,) = database.execute("PRAGMA page_size").fetchone()
                if len(image) % page_size:
                    raise sqlite3.DatabaseError("it ends within a page")
                return tables
        except (sqlite3.Error, UnicodeError, MemoryError) as error:
            raise CivError(f"its database is damaged or cut short: {error}", "bad-format") from None

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return the kind for free pages, counters and row numbers, which are ignored."""
        return {"bookkeeping"}


def first_bytes(path: Path, count: int = len(MAGIC)) -> bytes:
    """Return enough of a file to recognize a database or an archive, or nothing for a non-file."""
    with os_errors(path, "read it"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(count)


def is_side_file(path: Path) -> bool:
    """Return whether a file is a database's write-ahead log or its index."""
    return path.name.endswith(SIDE_FILES) and first_bytes(Path(str(path)[: -len("-wal")])) == MAGIC


def read_database(path: Path, data: bytes) -> bytes:
    """Return the content of a database file, including its write-ahead log."""
    for ending in _LOGS:
        try:
            return _apply_log(data, read_path(Path(os.path.realpath(path) + ending)))
        except CivError as error:
            if error.code != "no-such-file":
                raise
    return data


def merge_logs(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return some files with each write-ahead log merged into its database."""
    merged = dict(files)
    for name, data in files.items():
        if data.startswith(MAGIC):
            for ending in SIDE_FILES:
                side_file = merged.pop(name + ending, b"")
                if side_file and ending in _LOGS:
                    merged[name] = _apply_log(data, side_file)
    return merged


def _apply_log(data: bytes, log: bytes) -> bytes:
    """Have SQLite apply a log to a copy, because opening the original would change it."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "db")
        copy.write_bytes(data)
        Path(folder, "db-wal").write_bytes(log)
        try:
            with closing(sqlite3.connect(copy)) as database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except (sqlite3.Error, UnicodeError) as error:
            raise CivError(
                f"its write-ahead log cannot be applied: {error}", "bad-format"
            ) from None
        return read_path(copy)


def _read_all(database: sqlite3.Connection) -> dict[str, Any]:
    schema = {}
    for setting in ("user_version", "application_id"):
        (schema[f"@{setting}"],) = database.execute(f"PRAGMA {setting}").fetchone()
    tables = {}
    query = """
        SELECT type, name, sql, rootpage FROM sqlite_master
        WHERE sql NOT NULL AND name NOT LIKE 'sqlite!_stat%' ESCAPE '!' ORDER BY name
    """
    for kind, name, definition, first_page in database.execute(query).fetchall():
        schema[f"{kind} {name}"] = as_word(definition) or definition
        # A virtual table has no page. Its rows are in ordinary tables.
        if kind == "table" and first_page:
            tables[str(name)] = _rows_of(database, str(name))
    if "@schema" in tables:
        tables = {"@tables": [tables]}
    return {**tables, "@schema": schema}


def _rows_of(database: sqlite3.Connection, table: str) -> list[Any]:
    quoted = table.replace('"', '""')
    # Without an index, the rows come in the order in which the table keeps them.
    cursor = database.execute(f'SELECT * FROM "{quoted}" NOT INDEXED')
    columns = [name for name, *_ in cursor.description]
    rows = cursor.fetchmany(limits.STATE_VALUES + 1)
    if len(rows) > limits.STATE_VALUES:
        raise CivError(f"a table has more than {limits.STATE_VALUES:,} rows", "too-large")
    return [
        {column: as_word(cell) or cell for column, cell in zip(columns, row, strict=True)}
        for row in rows
    ]
