"""One player's journal: their checksums and states, and what their peers reported.

A game that is loaded at an earlier tick plays ticks again. Each reload opens an era, and voids
the checksums of earlier eras from its tick on. So a player who has reloaded is never compared
with one who has yet to.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.state import State, normal_paths
from civtools.desync.journal.backlog import OWN, Backlog
from civtools.desync.journal.database import Database


class Entry(NamedTuple):
    tick: int
    checksum: str
    era: int


class Reload(NamedTuple):
    era: int
    tick: int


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
        return self.setting("name") or self.path.stem

    def rename(self, name: str) -> None:
        with self.db.transaction():
            self.set("name", require_name(name))
            self.forget(name)

    @property
    def ignored(self) -> tuple[str, ...]:
        try:
            return normal_paths(json.loads(self.setting("ignore") or "[]"))
        except (ValueError, TypeError, AttributeError):
            raise CivError("its ignore rules are damaged", "bad-journal", file=self.path) from None

    def use_ignored(self, ignored: Sequence[str]) -> None:
        """Change the ignored paths. The checksums are made anew, which takes their states."""
        ignored = normal_paths(ignored)
        if ignored == self.ignored:
            return
        with self.db.transaction():
            for tick, old in self.checksums().items():
                state = self.backlog.state(tick, old)
                if state is None:
                    raise CivError(
                        f"it was made with other ignored paths "
                        f"({', '.join(self.ignored) or 'none'}), and its states are gone",
                        "ignores-differ",
                        file=self.path,
                    )
                new = state.checksum(ignored)
                self.backlog.rekey(tick, old, new)
                query = "UPDATE checksums SET checksum = ? WHERE tick = ? AND peer = ?"
                self.db.run(query, bytes.fromhex(new), tick, OWN)
            self.db.run("DELETE FROM checksums WHERE peer != ?", OWN)
            self.set("ignore", json.dumps(ignored))

    @property
    def peers(self) -> list[str]:
        """Those whose word a state waits for, present or not."""
        return [name for (name,) in self.db.run("SELECT name FROM peers ORDER BY name")]

    def admit(self, name: str) -> None:
        self.db.run("INSERT OR IGNORE INTO peers VALUES (?)", require_name(name))

    def forget(self, name: str) -> None:
        with self.db.transaction():
            if name in self.peers:
                self.db.run("DELETE FROM peers WHERE name = ?", name)
                self.db.run("DELETE FROM checksums WHERE peer = ?", name)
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

    def own_packed_state(self, tick: int) -> bytes | None:
        return self.backlog.packed(tick, self.at(tick).get(OWN, ""))

    def checksums(self, peer: str = OWN) -> dict[int, str]:
        return dict(
            self.db.run("SELECT tick, lower(hex(checksum)) FROM checksums WHERE peer = ?", peer)
        )

    def live_entries(self, peer: str = OWN) -> list[Entry]:
        query = "SELECT tick, lower(hex(checksum)), era FROM checksums WHERE peer = ? AND live"
        return sorted(Entry(*row) for row in self.db.run(query, peer))

    def at(self, tick: int) -> dict[str, str]:
        """Return the checksums that can be compared at a tick, by peer."""
        return dict(
            self.db.run(
                "SELECT peer, lower(hex(checksum)) FROM checksums WHERE tick = ? AND live", tick
            )
        )

    def diverges_at(self, tick: int) -> bool:
        return len({*self.at(tick).values()}) > 1

    @property
    def latest_tick(self) -> int:
        query = "SELECT tick FROM checksums WHERE peer = ? ORDER BY tick DESC LIMIT 1"
        return int(self.db.one(query, OWN) or 0)

    @property
    def reloads(self) -> list[Reload]:
        return [Reload(*row) for row in self.db.run("SELECT era, tick FROM reloads ORDER BY era")]

    @property
    def era(self) -> int:
        return int(self.db.one("SELECT max(era) FROM reloads") or 0)

    def learn_reload(self, reload: Reload) -> bool:
        """Void the checksums that a reload outdates. False if it was known."""
        if self.db.run("SELECT 1 FROM reloads WHERE era = ? AND tick <= ?", *reload):
            return False
        with self.db.transaction():
            self.db.run("INSERT OR REPLACE INTO reloads VALUES (?, ?)", *reload)
            self.db.run("UPDATE checksums SET live = 0 WHERE era < ? AND tick >= ?", *reload)
            self.db.run(
                "DELETE FROM checksums WHERE era < ? AND tick >= ? AND peer != ?", *reload, OWN
            )
        return True

    def record(self, tick: int, state: State) -> tuple[Entry, Reload | None]:
        """Keep a state and its checksum.

        Another state for a tick that has one means that the game was reloaded.
        """
        checksum = state.checksum(self.ignored)
        with self.db.transaction():
            standing, reload = self.at(require_tick(tick)).get(OWN), None
            if standing == checksum:
                query = "SELECT era FROM checksums WHERE tick = ? AND peer = ?"
                return Entry(tick, checksum, self.db.one(query, tick, OWN)), None
            if standing:
                reload = Reload(self.era + 1, tick)
                self.learn_reload(reload)
            if self.db.run("SELECT 1 FROM checksums WHERE tick = ? AND peer = ?", tick, OWN):
                self._abandon_from(tick)
            entry = Entry(tick, checksum, self.era)
            self.backlog.hold(tick, checksum, state)
            self._store(OWN, entry)
        return entry, reload

    def _abandon_from(self, tick: int) -> None:
        condition = "tick >= ? AND peer = ? AND NOT live"
        for (abandoned,) in self.db.run(f"SELECT tick FROM checksums WHERE {condition}", tick, OWN):
            self.backlog.drop_agreed(abandoned, abandoned)
        self.db.run(f"DELETE FROM checksums WHERE {condition}", tick, OWN)

    def receive(self, peer: str, entries: Iterable[Entry]) -> list[int]:
        """Early, late or twice makes no difference. Returns the ticks that now diverge."""
        reloads = self.reloads
        with self.db.transaction():
            self.admit(peer)
            return [
                entry.tick
                for entry in entries
                if not any(entry.era < era and entry.tick >= tick for era, tick in reloads)
                and self._store(peer, entry)
            ]

    def _store(self, peer: str, entry: Entry) -> bool:
        row = entry.tick, peer, bytes.fromhex(entry.checksum), entry.era
        self.db.run("INSERT OR REPLACE INTO checksums VALUES (?, ?, ?, ?, 1)", *row)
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
