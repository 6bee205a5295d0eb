"""The journal's SQLite file: its schema, its version, and its transactions."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from civtools.common.errors import CivError, Code

VERSION = 1
MAGIC = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"CivJ")

_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE peers (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE checksums (
    tick INTEGER, peer TEXT, checksum BLOB NOT NULL, era INTEGER NOT NULL, live INTEGER NOT NULL,
    PRIMARY KEY (tick, peer)
) WITHOUT ROWID;
CREATE TABLE states (id BLOB PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE holds (
    tick INTEGER, checksum BLOB, state BLOB NOT NULL, agreed INTEGER NOT NULL,
    PRIMARY KEY (tick, checksum)
) WITHOUT ROWID;
CREATE INDEX holds_by_state ON holds (state);
CREATE INDEX holds_by_agreement ON holds (agreed, tick);
CREATE TABLE reloads (era INTEGER PRIMARY KEY, tick INTEGER NOT NULL);
CREATE TABLE notes (id TEXT UNIQUE, tick INTEGER NOT NULL, peer TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE files (name BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID
"""


class JournalError(CivError):
    """The journal cannot be read or written. No peer is to blame."""

    code: Code = "bad-journal"


class Database:
    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        if not create and not path.is_file():
            raise JournalError("there is no such journal", file=path)
        with self._translating():
            self._connection = sqlite3.connect(path.absolute(), isolation_level=None, timeout=30)
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        if create and self._is_blank():
            with self.transaction():
                # Another process may have been quicker.
                for statement in _SCHEMA.split(";") if self._is_blank() else ():
                    self.run(statement)
                self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                self.run(f"PRAGMA user_version = {VERSION}")
        if self.one("PRAGMA application_id") != _APPLICATION_ID:
            raise JournalError("this is not a civtools journal", file=self.path)
        if (version := self.one("PRAGMA user_version")) != VERSION:
            raise JournalError(
                f"this civtools reads journals of version {VERSION}, not {version}", file=self.path
            )

    def _is_blank(self) -> bool:
        # SQLite takes a file of one byte for an empty database.
        return not self.one("SELECT count(*) FROM sqlite_master") and self.path.stat().st_size != 1

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise JournalError(f"cannot use it as a journal: {error}", file=self.path) from None

    def run(self, statement: str, *values: Any) -> Sequence[Any]:
        with self._translating():
            return self._connection.execute(statement, values).fetchall()

    def one(self, statement: str, *values: Any) -> Any:
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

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
            with self._translating():
                self._connection.rollback()

    def close(self) -> None:
        self._connection.close()
