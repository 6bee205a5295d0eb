"""The states that a journal holds, and when it may let one go."""

import hashlib

from civtools.common.errors import concerning
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import PLAIN
from civtools.desync.formats.state import State
from civtools.desync.journal.database import Database
from civtools.desync.journal.packing import pack, unpack

OWN = ""
AGREED_STATES_KEPT = 5


class Backlog:
    def __init__(self, database: Database) -> None:
        self._db = database

    def hold(self, tick: int, checksum: str, state: State) -> None:
        packed = pack(state)
        # Not the checksum: states that differ only in what is ignored must both be kept whole.
        state_id = hashlib.sha256(packed).digest()
        key = tick, bytes.fromhex(checksum)
        if not self._db.run("SELECT 1 FROM holds WHERE tick = ? AND checksum = ?", *key):
            self._db.run("INSERT OR IGNORE INTO states VALUES (?, ?)", state_id, packed)
            self._db.run("INSERT INTO holds VALUES (?, ?, ?, 0)", *key, state_id)

    def packed(self, tick: int, checksum: str) -> bytes | None:
        query = (
            "SELECT id, packed FROM holds JOIN states ON state = id WHERE tick = ? AND checksum = ?"
        )
        for state_id, packed in self._db.run(query, tick, bytes.fromhex(checksum)):
            if not isinstance(packed, bytes) or hashlib.sha256(packed).digest() != state_id:
                raise self._db.damaged(f"its state for tick {tick} is not as it was written")
            return packed
        return None

    def state(
        self, tick: int, checksum: str, compare_options: CompareOptions = PLAIN
    ) -> State | None:
        packed = self.packed(tick, checksum)
        with concerning(self._db.path, detail=f"tick {tick}"):
            return None if packed is None else unpack(packed, compare_options)

    def __len__(self) -> int:
        return int(self._db.one("SELECT count(*) FROM states"))

    def rekey(self, tick: int, old: str, new: str) -> None:
        keys = bytes.fromhex(new), tick, bytes.fromhex(old)
        self._db.run(
            "UPDATE OR IGNORE holds SET checksum = ?, agreed = 0 WHERE tick = ? AND checksum = ?",
            *keys,
        )

    def last_agreed(self) -> int | None:
        tick: int | None = self._db.one("SELECT max(tick) FROM holds WHERE agreed = 1")
        return tick

    def dispute(self, tick: int) -> None:
        self._db.run("UPDATE holds SET agreed = 0 WHERE tick = ?", tick)

    def agree(self, tick: int, checksum: str) -> None:
        self._db.run(
            "UPDATE holds SET agreed = 1 WHERE tick = ? AND checksum = ?",
            tick,
            bytes.fromhex(checksum),
        )
        query = "SELECT tick FROM holds WHERE agreed = 1 ORDER BY tick DESC LIMIT 1 OFFSET ?"
        newest_spare = self._db.one(query, AGREED_STATES_KEPT)
        if newest_spare is None:
            return
        # One more agreement can free only these three.
        for candidate in {tick, self._own_tick_before(tick), newest_spare}:
            if (
                candidate is not None
                and candidate <= newest_spare
                and not self._precedes_doubt(candidate)
            ):
                self.drop_agreed(candidate, candidate)

    def _own_tick_before(self, tick: int) -> int | None:
        query = "SELECT tick FROM checksums WHERE tick < ? AND peer = ? ORDER BY tick DESC LIMIT 1"
        earlier: int | None = self._db.one(query, tick, OWN)
        return earlier

    def _precedes_doubt(self, tick: int) -> bool:
        """If the next tick turns out divergent, a bug report needs this one as the last agreed."""
        query = """
            SELECT NOT agreed FROM holds NATURAL JOIN
            (SELECT tick, checksum FROM checksums WHERE tick > ? AND peer = ? ORDER BY tick LIMIT 1)
        """
        return bool(self._db.one(query, tick, OWN))

    def drop_agreed(self, first: int, last: int) -> None:
        condition = "agreed = 1 AND tick BETWEEN ? AND ?"
        states = self._db.run(f"SELECT state FROM holds WHERE {condition}", first, last)
        self._db.run(f"DELETE FROM holds WHERE {condition}", first, last)
        for (state,) in states:
            if not self._db.run("SELECT 1 FROM holds WHERE state = ? LIMIT 1", state):
                self._db.run("DELETE FROM states WHERE id = ?", state)
