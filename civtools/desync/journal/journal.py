"""One player's journal: their checksums and states, and what their peers reported.

A checksum is *live* while it is known to belong to the game that is being played. A peer that has
another state for a tick makes a *rewrite*. That counts as a divergence from its own past, until it
is *settled* as a reload.
"""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.state import State
from civtools.desync.journal.backlog import OWN, Backlog
from civtools.desync.journal.database import Database, seal, sealed


class JournalEntry(NamedTuple):
    tick: int
    checksum: str


class Rewrite(NamedTuple):
    """`checksum` is the earlier one. It is `disputed` where a peer disagreed with that already."""

    peer: str
    number: int
    tick: int
    checksum: str
    disputed: bool
    settled: bool = False


class Note(NamedTuple):
    id: str
    tick: int
    peer: str
    text: str


def is_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= limits.NAME_CHARACTERS and name.isprintable()


def is_checksum(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{64}", text))


def require_name(name: str) -> str:
    if not is_name(name):
        raise CivError(
            f"{name[:80]!r} is no peer name: it takes 1 to {limits.NAME_CHARACTERS} characters",
            "bad-argument",
        )
    return name


def require_tick(tick: int) -> int:
    if type(tick) is not int or not 0 <= tick <= limits.TICK:
        raise CivError(
            f"{tick!r} is no tick: ticks are whole numbers from 0 to {limits.TICK:,}",
            "bad-argument",
        )
    return tick


class Journal:
    def __init__(self, path: str | os.PathLike[str], create: bool = False) -> None:
        self.path = Path(path)
        self.db = Database(self.path, create)
        self.backlog = Backlog(self.db)
        self.fewest_peers = 2
        try:
            self.compare_options = self._stored_lens()
        except CivError:
            self.db.close()
            raise

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def setting(self, key: str) -> str | None:
        value: str | None = self.db.one("SELECT value FROM meta WHERE key = ?", key)
        return value

    def set(self, key: str, value: str) -> None:
        self.db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    @property
    def name(self) -> str:
        return str(self.setting("name") or self.path.stem)

    def rename(self, name: str) -> None:
        with self.db.transaction():
            self.set("name", require_name(name))
            self.forget(name)

    def _stored_lens(self) -> CompareOptions:
        is_first, rules = self.db.version == 1, self.setting("rules")
        try:
            if is_first and rules is None:
                paths = json.loads(self.setting("ignore") or "[]")
                return CompareOptions.of(paths, by_suffix=True, in_turn=True)
            if rules and rules == sealed(text := rules.partition(" ")[2]):
                return CompareOptions.of(**json.loads(text), by_suffix=is_first)
        except (ValueError, TypeError, AttributeError, CivError):
            pass
        raise self.db.damaged("its ignore rules are not as they were written")

    def verify(self) -> None:
        """Refuse a journal whose checksums are not as they were written."""
        for table in ("checksums", "holds", "rewrites"):
            if self.db.one(f"PRAGMA integrity_check({table})") != "ok":
                raise self.db.damaged(f"its table of {table} is broken")
        query = "SELECT tick, peer, checksum, seal FROM checksums"
        is_sealed = self.db.version > 1
        for tick, peer, checksum, mark in self.db.run(
            query.replace("seal", "seal" if is_sealed else "0")
        ):
            is_sound = type(tick) is int and type(peer) is str and type(checksum) is bytes
            if not is_sound or (is_sealed and mark != seal(tick, peer, checksum)):
                raise self.db.damaged("a checksum is not as it was written")
        if any(row[-1] != seal(*row[:-1]) for row in self.db.run("SELECT * FROM rewrites")):
            raise self.db.damaged("a reload is not as it was written")

    def look_through(self, compare_options: CompareOptions) -> None:
        """Change the rules. The checksums are made anew, which takes their states."""
        is_alike = compare_options.terms == self.compare_options.terms
        compare_options = compare_options._replace(
            by_suffix=self.compare_options.by_suffix,
            in_turn=is_alike and self.compare_options.in_turn,
        )
        with self.db.transaction():
            for tick, old in () if is_alike else self.checksums().items():
                state = self.backlog.state(tick, old, compare_options)
                if state is None:
                    rules = ", ".join(self.compare_options.terms) or "none"
                    cause = (
                        f"it was made with other ignored paths ({rules}), and its states are gone"
                    )
                    raise CivError(cause, "ignores-differ", file=self.path)
                self.backlog.rekey(tick, old, new := state.checksum(compare_options))
                self._put(OWN, JournalEntry(tick, new))
            if not is_alike:
                self.db.run("DELETE FROM checksums WHERE peer != ?", OWN)
                self.db.run("DELETE FROM rewrites")
                self.set("rules", sealed(json.dumps(compare_options.settings)))
        self.compare_options = compare_options

    @property
    def peers(self) -> list[str]:
        """Those whose word a state waits for, present or not."""
        return [str(name) for (name,) in self.db.run("SELECT name FROM peers ORDER BY name")]

    @property
    def voices(self) -> list[str]:
        """Those of whom it holds a checksum."""
        return [name for (name,) in self.db.run("SELECT DISTINCT peer FROM checksums")]

    def admit(self, name: str) -> None:
        self.db.run("INSERT OR IGNORE INTO peers VALUES (?)", require_name(name))

    def forget(self, name: str) -> None:
        with self.db.transaction():
            if name in self.peers:
                self.db.run("DELETE FROM peers WHERE name = ?", name)
                self.db.run("DELETE FROM checksums WHERE peer = ?", name)
                self.db.run("DELETE FROM rewrites WHERE peer = ?", name)
                for (tick,) in self.db.run(
                    "SELECT DISTINCT tick FROM holds WHERE agreed = 0 ORDER BY tick"
                ):
                    self._judge(tick)

    def suspend(self, name: str) -> None:
        """Keep a peer's checksums as evidence, but compare none until it sends them again."""
        self.db.run("UPDATE checksums SET live = 0 WHERE peer = ?", name)

    def suspend_all(self) -> None:
        for name in self.peers:
            self.suspend(name)

    def revive(self, up_to: int) -> list[JournalEntry]:
        """Take own checksums of an earlier run as this game's, and return those that were not."""
        condition = "tick <= ? AND peer = ? AND NOT live"
        with self.db.transaction():
            query = f"SELECT tick, lower(hex(checksum)) FROM checksums WHERE {condition}"
            entries = [JournalEntry(*row) for row in self.db.run(query, up_to, OWN)]
            self.db.run(f"UPDATE checksums SET live = 1 WHERE {condition}", up_to, OWN)
            for entry in entries:
                self._judge(entry.tick)
        return entries

    def own_checksum(self, tick: int) -> str | None:
        query = "SELECT lower(hex(checksum)) FROM checksums WHERE tick = ? AND peer = ?"
        checksum: str | None = self.db.one(query, tick, OWN)
        return checksum

    def own_packed_state(self, tick: int) -> bytes | None:
        return self.backlog.packed(tick, self.own_checksum(tick) or "")

    def checksums(self, peer: str = OWN) -> dict[int, str]:
        return dict(
            self.db.run("SELECT tick, lower(hex(checksum)) FROM checksums WHERE peer = ?", peer)
        )

    def live_entries(self, peer: str = OWN) -> list[JournalEntry]:
        query = "SELECT tick, lower(hex(checksum)) FROM checksums WHERE peer = ? AND live"
        return sorted(JournalEntry(*row) for row in self.db.run(query, peer))

    def at(self, tick: int) -> dict[str, str]:
        """Return the checksums that can be compared at a tick, by peer."""
        query = """
            SELECT peer, lower(hex(checksum)) FROM checksums WHERE tick = ?1 AND live UNION ALL
            SELECT peer || char(10) || number, checksum FROM rewrites
            WHERE tick = ?1 AND NOT settled
        """
        return dict(self.db.run(query, tick))

    def diverges_at(self, tick: int) -> bool:
        return len({*self.at(tick).values()}) > 1

    @property
    def latest_tick(self) -> int:
        query = "SELECT tick FROM checksums WHERE peer = ? ORDER BY tick DESC LIMIT 1"
        return int(self.db.one(query, OWN) or 0)

    @property
    def rewrites(self) -> list[Rewrite]:
        rows = self.db.run("SELECT * FROM rewrites ORDER BY tick, number")
        return [Rewrite._make((*row[:4], *map(bool, row[4:6]))) for row in rows]

    def learn_rewrite(self, rewrite: Rewrite) -> bool:
        """Withdraw a peer's checksums from a tick on, or settle that. False if it was known."""
        query = "SELECT settled FROM rewrites WHERE peer = ? AND number = ?"
        settled = self.db.one(query, *rewrite[:2])
        if settled is not None and settled >= rewrite.settled:
            return False
        with self.db.transaction():
            row = (*rewrite[:4], int(rewrite.disputed), int(rewrite.settled))
            self.db.run(
                "INSERT OR REPLACE INTO rewrites VALUES (?, ?, ?, ?, ?, ?, ?)", *row, seal(*row)
            )
            if settled is None and not rewrite.settled:
                self.db.run(
                    "DELETE FROM checksums WHERE peer = ? AND tick >= ?", rewrite.peer, rewrite.tick
                )
                self.backlog.drop_agreed(rewrite.tick + 1, limits.TICK)
            self._judge(rewrite.tick)
        return True

    def reload(self, tick: int, sparing_live: bool = False) -> None:
        """Void everyone's checksums from a tick on, as the game is known to play them again."""
        with self.db.transaction():
            condition = "tick >= ? AND (peer = ? OR NOT (live AND ?))"
            self.db.run(f"DELETE FROM checksums WHERE {condition}", tick, OWN, sparing_live)
            self.db.run("DELETE FROM rewrites WHERE tick >= ?", tick)
            self.backlog.drop_agreed(tick, limits.TICK)

    def record(
        self, tick: int, state: State, checksum: str = ""
    ) -> tuple[JournalEntry, Rewrite | None]:
        """Keep a state and its checksum. Another state for a tick of this game is a rewrite."""
        entry, rewrite = (
            JournalEntry(require_tick(tick), checksum or state.checksum(self.compare_options)),
            None,
        )
        with self.db.transaction():
            standing = self.own_checksum(tick)
            if standing not in (None, entry.checksum) and OWN in self.at(tick):
                number = time.time_ns() // 10**6 + len(self.rewrites)
                rewrite = Rewrite(OWN, number, tick, standing or "", self.diverges_at(tick))
                self.learn_rewrite(rewrite)
            elif standing not in (None, entry.checksum):
                self.reload(tick, sparing_live=True)
            if standing != entry.checksum:
                self.backlog.hold(tick, entry.checksum, state)
            self._store(OWN, entry)
        return entry, rewrite

    def receive(self, peer: str, entries: Iterable[JournalEntry]) -> list[int]:
        """Early, late or twice makes no difference. Returns the ticks that now diverge."""
        with self.db.transaction():
            self.admit(peer)
            return [entry.tick for entry in entries if self._store(peer, entry)]

    def _put(self, peer: str, entry: JournalEntry) -> None:
        row = entry.tick, peer, bytes.fromhex(entry.checksum)
        mark = seal(*row) if self.db.version > 1 else 0
        self.db.run("INSERT OR REPLACE INTO checksums VALUES (?, ?, ?, ?, 1)", *row, mark)

    def _store(self, peer: str, entry: JournalEntry) -> bool:
        self._put(peer, entry)
        return self._judge(entry.tick)

    def _judge(self, tick: int) -> bool:
        """Whether the tick diverges."""
        reported = self.at(tick)
        if len({*reported.values()}) > 1:
            self.backlog.dispute(tick)
            return True
        if len(reported) >= self.fewest_peers and reported.keys() >= {OWN, *self.peers}:
            self.backlog.agree(tick, reported[OWN])
        return False

    @property
    def notes(self) -> list[Note]:
        return [
            Note(*row)
            for row in self.db.run("SELECT id, tick, peer, text FROM notes ORDER BY rowid")
        ]

    def add_note(self, note: Note) -> bool:
        """Keep a player's note. False if it was known."""
        if self.db.run("SELECT 1 FROM notes WHERE id = ?", note.id):
            return False
        self.db.run("INSERT INTO notes VALUES (?, ?, ?, ?)", *note)
        return True
