"""The states that a journal holds: their packed form, and when they can be dropped."""

import hashlib
import json
import zlib

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.desync.formats.registry import state_from_files
from civtools.desync.formats.state import State, digest_of
from civtools.desync.journal.database import Database
from civtools.desync.journal.records import OWN
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

AGREED_STATES_KEPT = 5
_HEADER_ROOM = 200
PACKED_LIMIT = limits.BINARY_STATE_BYTES + limits.MIB


def pack_files(files: dict[str, bytes]) -> bytes:
    """Compress a line of JSON with the sizes of a state's files, followed by the files."""
    header = json.dumps({suffix: len(data) for suffix, data in files.items()}).encode()
    # The fastest level, to keep up with a game's ticks.
    return zlib.compress(b"".join((header, b"\n", *files.values())), 1)


def unpack(packed: bytes, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read a packed state, which may come from an untrusted peer."""
    return state_from_files(unpack_files(packed), options)


def unpack_files(packed: bytes) -> dict[str, bytes]:
    """Return the files of a packed state, without parsing them."""
    try:
        header, _, _ = zlib.decompressobj().decompress(packed, _HEADER_ROOM).partition(b"\n")
        sizes = json.loads(header)
        position = len(header) + 1
        total = position + sum(sizes.values())
        decompressor = zlib.decompressobj()
        data = decompressor.decompress(packed, min(max(total, 0), PACKED_LIMIT) + 1)
        files = {}
        for suffix, size in sizes.items():
            files[suffix] = data[position : position + size]
            position += size
    except (zlib.error, ValueError, TypeError, AttributeError):
        raise CivError("a packed state is damaged", "bad-format") from None
    if not decompressor.eof or position != len(data):
        raise CivError("a packed state is damaged, or larger than the limit", "bad-format")
    return files


class Backlog:
    """The states in a journal, found by tick and checksum.

    The table `states` has each packed state once. `holds` says for which ticks it is needed, and
    whether all peers have agreed on it there.
    """

    def __init__(self, database: Database) -> None:
        self._db = database

    def __len__(self) -> int:
        return int(self._db.one("SELECT count(*) FROM states"))

    def hold(self, tick: int, checksum: str, state: State) -> None:
        """Keep a state, unless there is one for this tick and checksum."""
        digest = bytes.fromhex(checksum)
        if self._db.run("SELECT 1 FROM holds WHERE tick = ? AND checksum = ?", tick, digest):
            return
        packed = pack_files(state.files)
        # Not the checksum: states that differ only in what is ignored must both be kept whole.
        state_id = hashlib.sha256(packed).digest()
        self._db.run("INSERT OR IGNORE INTO states VALUES (?, ?)", state_id, packed)
        self._db.run("INSERT INTO holds VALUES (?, ?, ?, 0)", tick, digest, state_id)

    def packed(self, tick: int, checksum: str) -> bytes | None:
        """Return a state as it is stored, or None if it is not held."""
        rows = self._db.run(
            "SELECT id, packed FROM holds JOIN states ON state = id "
            "WHERE tick = ? AND checksum = ?",
            tick,
            bytes.fromhex(checksum),
        )
        if not rows:
            return None
        state_id, packed = rows[0]
        if not isinstance(packed, bytes) or hashlib.sha256(packed).digest() != state_id:
            raise self._db.damaged(f"its state for tick {tick} is not as it was written")
        return packed

    def state(
        self, tick: int, checksum: str, options: CompareOptions = DEFAULT_OPTIONS
    ) -> State | None:
        """Read a state, or return None if it is not held."""
        packed = self.packed(tick, checksum)
        if packed is None:
            return None
        with error_context(self._db.path, detail=f"tick {tick}"):
            return unpack(packed, options)

    def digest(self, tick: int, checksum: str) -> str | None:
        """Return the digest of a state's exact bytes, or None if it is not held."""
        packed = self.packed(tick, checksum)
        return None if packed is None else digest_of(unpack_files(packed).values())

    def change_checksum(self, tick: int, old: str, new: str) -> None:
        """File a state under the checksum that new rules give it. It is then no longer agreed."""
        self._db.run(
            "UPDATE OR IGNORE holds SET checksum = ?, agreed = 0 WHERE tick = ? AND checksum = ?",
            bytes.fromhex(new),
            tick,
            bytes.fromhex(old),
        )

    def last_agreed(self) -> int | None:
        """Return the latest tick whose state all peers have agreed on."""
        tick: int | None = self._db.one("SELECT max(tick) FROM holds WHERE agreed = 1")
        return tick

    def ticks_not_agreed(self) -> list[int]:
        """Return the ticks with a state that is unconfirmed or divergent."""
        rows = self._db.run("SELECT DISTINCT tick FROM holds WHERE agreed = 0 ORDER BY tick")
        return [tick for (tick,) in rows]

    def dispute(self, tick: int) -> None:
        """Mark a tick's states as not agreed, so that they are kept."""
        self._db.run("UPDATE holds SET agreed = 0 WHERE tick = ?", tick)

    def agree(self, tick: int, checksum: str) -> None:
        """Mark a state as agreed by all, and drop those that are now needed no more."""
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
        for candidate in {tick, self.own_tick_before(tick), newest_spare}:
            if candidate is None or candidate > newest_spare:
                continue
            if not self._is_next_tick_unconfirmed(candidate):
                self.drop_agreed(candidate, candidate)

    def own_tick_before(self, tick: int) -> int | None:
        """Return the player's last recorded tick before a given one."""
        query = "SELECT tick FROM checksums WHERE tick < ? AND peer = ? ORDER BY tick DESC LIMIT 1"
        earlier: int | None = self._db.one(query, tick, OWN)
        return earlier

    def _is_next_tick_unconfirmed(self, tick: int) -> bool:
        # If that turns out divergent, a bug report needs this one as the last agreed.
        query = """
            SELECT NOT agreed FROM holds NATURAL JOIN
            (SELECT tick, checksum FROM checksums WHERE tick > ? AND peer = ? ORDER BY tick LIMIT 1)
        """
        return bool(self._db.one(query, tick, OWN))

    def drop_agreed(self, first: int, last: int) -> None:
        """Drop the agreed states from one tick to another, both included."""
        condition = "agreed = 1 AND tick BETWEEN ? AND ?"
        states = self._db.run(f"SELECT state FROM holds WHERE {condition}", first, last)
        self._db.run(f"DELETE FROM holds WHERE {condition}", first, last)
        for (state,) in states:
            if not self._db.run("SELECT 1 FROM holds WHERE state = ? LIMIT 1", state):
                self._db.run("DELETE FROM states WHERE id = ?", state)
