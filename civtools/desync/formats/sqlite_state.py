"""An SQLite database as a state."""

import sqlite3
import time
from contextlib import closing
from typing import Any, Self

from civtools.common import limits
from civtools.common.discounts import Discount
from civtools.common.errors import CivError
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.values import as_word
from civtools.desync.options import CompareOptions

MAGIC = b"SQLite format 3\0"
# These two bytes of the header would have SQLite look for a log beside the file.
_JOURNAL_MODE = slice(18, 20)
_STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 100_000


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
                    lambda: time.monotonic() > deadline, _STEPS_BETWEEN_LOOKS_AT_THE_CLOCK
                )
                (page_size,) = database.execute("PRAGMA page_size").fetchone()
                if len(image) % page_size:
                    raise sqlite3.DatabaseError("it ends within a page")
                return _read_all(database)
        except (sqlite3.Error, UnicodeError, MemoryError) as error:
            raise CivError(f"its database is damaged or cut short: {error}", "bad-format") from None

    def format_discounts(self, new: Self, options: CompareOptions) -> set[Discount]:
        """Name the free pages, counters and row numbers, in which equal databases may differ."""
        return {"bookkeeping"}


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
        schema[f"{kind} {name}"] = _cell(definition)
        # A virtual table has no page. Its rows lie in ordinary tables.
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
    return [dict(zip(columns, map(_cell, row), strict=True)) for row in rows]


def _cell(value: Any) -> Any:
    return as_word(value) or value
