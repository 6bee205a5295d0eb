"""The journal's SQLite file: its schema, its version, and its transactions."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from civtools.common.errors import CivError, Code
from civtools.desync.formats.sqlite_state import MAGIC

# Version 3 has the tables of version 2, and other checksums for all formats but JSON and bytes.
VERSION = 3
_APPLICATION_ID = int.from_bytes(b"CivJ")
_APPLICATION_ID_IN_HEADER = slice(68, 72)

# A column named `seal` holds the CRC of its row.
_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE peers (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE checksums (
    tick INTEGER, peer TEXT, checksum BLOB NOT NULL, seal INTEGER NOT NULL, live INTEGER NOT NULL,
    PRIMARY KEY (tick, peer)
) WITHOUT ROWID;
CREATE TABLE states (id BLOB PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE holds (
    tick INTEGER, checksum BLOB, state BLOB NOT NULL, agreed INTEGER NOT NULL,
    PRIMARY KEY (tick, checksum)
) WITHOUT ROWID;
CREATE INDEX holds_by_state ON holds (state);
CREATE INDEX holds_by_agreement ON holds (agreed, tick);

CREATE TABLE notes (id TEXT UNIQUE, tick INTEGER NOT NULL, peer TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE files (name BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID
"""
# This table is made whenever a journal that lacks it is opened.
_REWRITES = """
rewrites (
    peer TEXT, number INTEGER, tick INTEGER, checksum TEXT, disputed INTEGER, settled INTEGER,
    seal INTEGER, PRIMARY KEY (peer, number)
)
"""


class JournalError(CivError):
    """The journal cannot be read or written. No peer is to blame."""

    code: Code = "bad-journal"


def is_journal(path: Path) -> bool:
    """Tell whether a file is a journal, and no other database."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            header = file.read(_APPLICATION_ID_IN_HEADER.stop)
    except OSError:
        return False
    is_ours = int.from_bytes(header[_APPLICATION_ID_IN_HEADER]) == _APPLICATION_ID
    return header.startswith(MAGIC) and is_ours


def crc(*values: object) -> int:
    """Work out the CRC-32 of some values.

    SQLite does not notice a flipped bit, and one in a checksum would pass for a desync.
    """
    return zlib.crc32(ascii(values).encode())


def with_crc(text: str) -> str:
    """Put its CRC in front of a text."""
    return f"{crc(text):08x} {text}"


class Database:
    """The connection to a journal's file, of the format `version`. It raises `JournalError`."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        if not create and not path.is_file():
            raise JournalError("there is no such journal", file=path)
        with self._as_journal_errors():
            self._connection = sqlite3.connect(
                path.absolute(), isolation_level=None, timeout=30, check_same_thread=False
            )
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        if create and self._is_blank():
            self._create_tables()
        if self.one("PRAGMA application_id") != _APPLICATION_ID:
            raise JournalError("this is not a civtools journal", file=self.path)
        self.version: int = self.one("PRAGMA user_version")
        if not 1 <= self.version <= VERSION:
            cause = f"this civtools reads journals up to version {VERSION}, not {self.version}"
            raise JournalError(cause, file=self.path)
        if self.run("SELECT 1 FROM sqlite_master WHERE name = 'rewrites'"):
            return
        if create:
            self.run(f"CREATE TABLE IF NOT EXISTS {_REWRITES}")
        else:
            # Only to read a journal must not change it.
            self.run(f"CREATE TEMPORARY TABLE IF NOT EXISTS {_REWRITES}")

    def _create_tables(self) -> None:
        with self.transaction():
            # Another process may have been quicker.
            if self._is_blank():
                for statement in _SCHEMA.split(";"):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {VERSION}")
            self.run("INSERT OR IGNORE INTO meta VALUES ('rules', ?)", with_crc("{}"))

    def damaged(self, how: str) -> JournalError:
        """Make the error for damage to this journal."""
        return JournalError(f"the journal is damaged: {how}", file=self.path)

    def _is_blank(self) -> bool:
        # SQLite takes a file of one byte for an empty database.
        return not self.one("SELECT count(*) FROM sqlite_master") and self.path.stat().st_size != 1

    @contextmanager
    def _as_journal_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            cause = f"it is damaged, busy, or no journal: {error}"
            raise JournalError(cause, file=self.path) from None

    def run(self, statement: str, *values: Any) -> Sequence[Any]:
        """Run a statement, and return its rows."""
        with self._as_journal_errors():
            return self._connection.execute(statement, values).fetchall()

    def one(self, statement: str, *values: Any) -> Any:
        """Run a query, and return the first value of its first row, or None if it has none."""
        rows = self.run(statement, *values)
        if not rows:
            return None
        return rows[0][0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Group changes, so that all of them reach the disk or none.

        An inner one is part of the outer.
        """
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            with self._as_journal_errors():
                self._connection.rollback()

    def close(self) -> None:
        """Close the file."""
        self._connection.close()
