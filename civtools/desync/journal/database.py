"""The journal's SQLite file: its schema, its transactions, and detecting damage."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from civtools.common.errors import CivError, Code
from civtools.desync.formats.sqlite_state import MAGIC, first_bytes

VERSION = 4
_APPLICATION_ID = int.from_bytes(b"CivJ")
_APPLICATION_ID_IN_HEADER = slice(68, 72)

# A column named `seal` holds the CRC of its row. `outdated` holds the checksums from an earlier
# version that could not be migrated.
_SCHEMA = """
TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
TABLE peers (name TEXT PRIMARY KEY) WITHOUT ROWID;
TABLE checksums (
    tick INTEGER, peer TEXT, checksum BLOB NOT NULL, seal INTEGER NOT NULL, live INTEGER NOT NULL,
    PRIMARY KEY (tick, peer)
) WITHOUT ROWID;
TABLE outdated (
    tick INTEGER, peer TEXT, checksum BLOB NOT NULL, seal INTEGER NOT NULL, PRIMARY KEY (tick, peer)
) WITHOUT ROWID;
TABLE states (id BLOB PRIMARY KEY, packed BLOB NOT NULL);
TABLE holds (
    tick INTEGER, checksum BLOB, state BLOB NOT NULL, agreed INTEGER NOT NULL,
    PRIMARY KEY (tick, checksum)
) WITHOUT ROWID;
INDEX holds_by_state ON holds (state);
INDEX holds_by_agreement ON holds (agreed, tick);
TABLE rewrites (
    peer TEXT, number INTEGER, tick INTEGER, checksum TEXT, disputed INTEGER, settled INTEGER,
    seal INTEGER, PRIMARY KEY (peer, number)
);
TABLE notes (id TEXT UNIQUE, tick INTEGER NOT NULL, peer TEXT NOT NULL, text TEXT NOT NULL);
TABLE files (name BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID
"""


class JournalError(CivError):
    """The journal cannot be read or written. No peer is to blame."""

    code: Code = "bad-journal"


def is_journal(path: Path) -> bool:
    """Return whether a file is a journal, rather than any other database."""
    with suppress(CivError):
        header = first_bytes(path, _APPLICATION_ID_IN_HEADER.stop)
        return header.startswith(MAGIC) and header[_APPLICATION_ID_IN_HEADER] == b"CivJ"
    return False


def crc(*values: object) -> int:
    """Return the CRC-32 of some values.

    SQLite does not notice a flipped bit, and one in a checksum would look like a desync.
    """
    return zlib.crc32(ascii(values).encode())


def _connect(file: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(file, isolation_level=None, timeout=30, check_same_thread=False)


class Database:
    """The connection to a journal's file. Its methods raise `JournalError`."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        if not create and not path.is_file():
            raise JournalError("there is no such journal", file=path)
        with self._as_journal_errors():
            self._connection = _connect(path.absolute())

    @property
    def version(self) -> int:
        """The version of the file's format."""
        return int(self.one("PRAGMA user_version"))

    def prepare(self, create: bool) -> None:
        """Set up a blank file if `create` is true, and refuse any file that is not a journal."""
        # SQLite treats a one-byte file as an empty database.
        is_blank = not self.one("SELECT count(*) FROM sqlite_master")
        if create and is_blank and self.path.stat().st_size != 1:
            with self.transaction():
                self.update_schema()
                # Another process may have been quicker.
                if self.read_json("rules") is None:
                    self.write_json("rules", {})
        if self.one("PRAGMA application_id") != _APPLICATION_ID:
            raise JournalError("this is not a civtools journal", file=self.path)
        if not 1 <= self.version <= VERSION:
            cause = f"this civtools reads journals up to version {VERSION}, not {self.version}"
            raise JournalError(cause, file=self.path)

    def update_schema(self) -> None:
        """Create the tables that are missing, and mark the file with the current version."""
        for definition in _SCHEMA.split(";"):
            kind, rest = definition.split(maxsplit=1)
            self.run(f"CREATE {kind} IF NOT EXISTS {rest}")
        self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {VERSION}")

    def switch_to_copy(self) -> None:
        """Continue on a temporary copy, so that no later change reaches the file."""
        with self._as_journal_errors(), closing(self._connection) as original:
            self._connection = _connect("")
            original.backup(self._connection)

    def verify(self) -> None:
        """Refuse a journal whose checksums have changed since they were written."""
        for table in ("checksums", "outdated", "holds", "rewrites"):
            if self.one(f"PRAGMA integrity_check({table})") != "ok":
                raise self.damaged(f"its {table} table is corrupt")
        for query in (
            "SELECT tick, peer, checksum, seal FROM checksums",
            "SELECT * FROM outdated",
            "SELECT * FROM rewrites",
        ):
            if any(seal != crc(*fields) for *fields, seal in self.run(query)):
                raise self.damaged("a checksum has changed since it was written")

    def damaged(self, how: str) -> JournalError:
        """Return the error for damage to this journal."""
        return JournalError(f"the journal is damaged: {how}", file=self.path)

    def setting(self, key: str) -> str | None:
        """Return a stored setting, or None if it is not set."""
        value: str | None = self.one("SELECT value FROM meta WHERE key = ?", key)
        return value

    def store_setting(self, key: str, value: str) -> None:
        """Set or replace a setting."""
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def read_json(self, key: str) -> Any:
        """Return a setting that `write_json` stored, or None if it is not set."""
        stored = self.setting(key)
        if stored is None:
            return None
        seal, _, text = str(stored).partition(" ")
        if seal != f"{crc(text):08x}":
            raise self.damaged(f"its setting {key.strip()!r} has changed since it was written")
        return json.loads(text)

    def write_json(self, key: str, value: object) -> None:
        """Store a setting as JSON, with its CRC."""
        text = json.dumps(value)
        self.store_setting(key, f"{crc(text):08x} {text}")

    @contextmanager
    def _as_journal_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            cause = f"it is damaged, busy, or not a journal: {error}"
            raise JournalError(cause, file=self.path) from None

    def run(self, statement: str, *values: Any) -> Sequence[Any]:
        """Run a statement, and return its rows."""
        with self._as_journal_errors():
            return self._connection.execute(statement, values).fetchall()

    def one(self, statement: str, *values: Any) -> Any:
        """Run a query, and return the first value of its first row, or None if it has none."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Group changes, so that all or none reach the disk. A nested group joins the outer one."""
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
