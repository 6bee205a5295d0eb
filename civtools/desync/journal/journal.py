"""One player's journal: their checksums and states, and what their peers reported.

A checksum is *live* while it is known to belong to the game that is being played. A peer that has
another state for a tick makes a *rewrite*. That counts as a divergence from its own past, until it
is *settled* as a reload.
"""

import json
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from civtools.common import limits
from civtools.common.errors import CivError, FileName, error_context
from civtools.desync.formats.state import State
from civtools.desync.journal.backlog import Backlog
from civtools.desync.journal.database import VERSION, Database, crc
from civtools.desync.journal.migration import OLD_LAYOUT_UNTIL, migrate, stored_options
from civtools.desync.journal.records import (
    OWN,
    Note,
    Omissions,
    Rewrite,
    require_name,
    require_tick,
)
from civtools.desync.options import CompareOptions

# The last tick of a live session that ended without a divergence. Any later write clears it.
ENDED_AT = "ended at"


class Journal:
    """An open journal file. Pass `create=True` to write to it.

    An older journal is migrated: in place for writing, and in a temporary copy for reading.

    options: the options that its checksums were computed with.
    backlog: its states.
    omissions: the files that are not among them.
    fewest_peers: how many peers, including its own, must agree before a state is dropped.
    old_layout_until: the last tick that version 1 or 2 recorded, or -1.
    """

    def __init__(self, path: FileName, create: bool = False) -> None:
        self.path = Path(path)
        self.db = Database(self.path, create)
        self.backlog = Backlog(self.db)
        self.omissions = Omissions(self.db)
        self.fewest_peers = 2
        try:
            self.db.prepare(create)
            if self.db.version < VERSION:
                if not create:
                    self.db.switch_to_copy()
                with error_context(self.path):
                    migrate(self.db)
            if create:
                self.db.run("DELETE FROM meta WHERE key = ?", ENDED_AT)
            self.options = stored_options(self.db)
            last_old_tick = self.db.read_json(OLD_LAYOUT_UNTIL)
            self.old_layout_until: int = -1 if last_old_tick is None else last_old_tick
        except BaseException:
            self.db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    # Settings

    @property
    def name(self) -> str:
        """The name of its player, or else of its file."""
        return str(self.db.setting("name") or self.path.stem)

    def rename(self, name: str) -> None:
        """Set its player's name. A peer of that name is forgotten."""
        with self.db.transaction():
            self.db.store_setting("name", require_name(name))
            self.forget(name)

    def folders(self) -> list[str]:
        """Return the folders that its own states came from."""
        try:
            return list(json.loads(self.db.setting("folders") or "[]"))
        except (ValueError, TypeError):
            raise self.db.damaged("its list of folders cannot be read") from None

    def set_folders(self, folders: Iterable[str]) -> None:
        """Set the folders that its own states come from."""
        self.db.store_setting("folders", json.dumps(sorted(set(folders))))

    def set_options(self, options: CompareOptions) -> None:
        """Change the options. If the rules differ, recompute the checksums from the states."""
        if options.checksum_rules != self.options.checksum_rules:
            with self.db.transaction():
                self._recompute_own_checksums(options)
                self.db.run("DELETE FROM checksums WHERE peer != ?", OWN)
                self.db.run("DELETE FROM rewrites")
                self.db.write_json("rules", options.checksum_settings)
        self.options = options

    def _recompute_own_checksums(self, options: CompareOptions) -> None:
        for tick, old in self.checksums().items():
            state = self.backlog.state(tick, old, options)
            if state is None:
                rules = ", ".join(self.options.checksum_rules) or "none"
                cause = (
                    f"it was recorded with other ignore rules ({rules}), and its states are gone"
                )
                raise CivError(cause, "ignores-differ", file=self.path)
            new = state.checksum(options)
            self.backlog.change_checksum(tick, old, new)
            self._insert(OWN, tick, new)

    # Peers

    @property
    def peers(self) -> list[str]:
        """The peers that must agree on a state before it is dropped, present or not."""
        return [str(name) for (name,) in self.db.run("SELECT name FROM peers ORDER BY name")]

    @property
    def peers_with_checksums(self) -> list[str]:
        """The peers of which it holds a checksum, `OWN` among them."""
        query = "SELECT peer FROM checksums UNION SELECT peer FROM outdated"
        return [name for (name,) in self.db.run(query)]

    def add_peer(self, name: str) -> None:
        """Keep states for a peer from now on."""
        self.db.run("INSERT OR IGNORE INTO peers VALUES (?)", require_name(name))

    def forget(self, name: str) -> None:
        """Delete a peer and its checksums, and keep no more states for it."""
        with self.db.transaction():
            if name not in self.peers:
                return
            self.db.run("DELETE FROM peers WHERE name = ?", name)
            for table in ("checksums", "outdated", "rewrites"):
                self.db.run(f"DELETE FROM {table} WHERE peer = ?", name)
            for tick in self.backlog.ticks_not_agreed():
                self._update_agreement(tick)

    def suspend(self, name: str) -> None:
        """Keep a peer's checksums as evidence, but compare none until it sends them again."""
        self.db.run("UPDATE checksums SET live = 0 WHERE peer = ?", name)

    def start_run(self, name: str, options: CompareOptions) -> None:
        """Prepare for a live game, which may or may not be the one that the journal holds."""
        self.db.verify()
        with self.db.transaction():
            self.rename(name)
            self.set_options(options)
            self.db.run("UPDATE checksums SET live = 0")

    def make_live(self, up_to: int) -> dict[int, str]:
        """Accept own checksums from an earlier run as this game's. Return the newly live ones."""
        condition = "tick <= ? AND peer = ? AND NOT live"
        with self.db.transaction():
            query = f"SELECT tick, lower(hex(checksum)) FROM checksums WHERE {condition}"
            checksums = dict(self.db.run(query, up_to, OWN))
            self.db.run(f"UPDATE checksums SET live = 1 WHERE {condition}", up_to, OWN)
            for tick in checksums:
                self._update_agreement(tick)
        return checksums

    # Reading checksums

    def own_checksum(self, tick: int) -> str | None:
        """Return its player's checksum at a tick, live or not."""
        query = "SELECT lower(hex(checksum)) FROM checksums WHERE tick = ? AND peer = ?"
        checksum: str | None = self.db.one(query, tick, OWN)
        return checksum

    def checksums(self, peer: str = OWN, only_live: bool = False) -> dict[int, str]:
        """Return a peer's checksums by tick."""
        query = "SELECT tick, lower(hex(checksum)) FROM checksums WHERE peer = ? AND live >= ?"
        return dict(self.db.run(query, peer, only_live))

    def outdated(self, peer: str = OWN) -> dict[int, str]:
        """Return a peer's checksums that could not be migrated, unless recorded again since."""
        query = """
            SELECT tick, lower(hex(checksum)) FROM outdated
            WHERE peer = ? AND (tick, peer) NOT IN (SELECT tick, peer FROM checksums)
        """
        return dict(self.db.run(query, peer))

    def at(self, tick: int) -> dict[str, str]:
        """Return the checksums that can be compared at a tick, by peer.

        The first state of an unsettled rewrite is among them, under a name that no peer can have.
        """
        query = """
            SELECT peer, lower(hex(checksum)) FROM checksums WHERE tick = ?1 AND live UNION ALL
            SELECT peer || char(10) || number, checksum FROM rewrites
            WHERE tick = ?1 AND NOT settled
        """
        return dict(self.db.run(query, tick))

    def diverges_at(self, tick: int) -> bool:
        """Return whether any two checksums differ at a tick."""
        return len(set(self.at(tick).values())) > 1

    @property
    def latest_tick(self) -> int:
        """The last tick that its player has recorded, or 0."""
        return self.backlog.own_tick_before(limits.TICK + 1) or 0

    def first_tick_from(self, tick: int) -> int | None:
        """Return the first tick, from a given one on, for which any peer has a live checksum."""
        query = "SELECT min(tick) FROM checksums WHERE tick >= ? AND live"
        first: int | None = self.db.one(query, tick)
        return first

    # Rewrites and reloads

    @property
    def rewrites(self) -> list[Rewrite]:
        """All peers' rewrites, in the order of their ticks."""
        rows = self.db.run("SELECT * FROM rewrites ORDER BY tick, number")
        return [
            Rewrite(peer, number, tick, checksum, bool(disputed), bool(settled))
            for peer, number, tick, checksum, disputed, settled, _crc in rows
        ]

    def add_rewrite(self, rewrite: Rewrite) -> bool:
        """Withdraw a peer's checksums from a tick on, or settle that. Return whether it is new."""
        query = "SELECT settled FROM rewrites WHERE peer = ? AND number = ?"
        was_settled = self.db.one(query, rewrite.peer, rewrite.number)
        is_known = was_settled is not None
        if is_known and (was_settled or not rewrite.settled):
            return False
        row = (*rewrite[:-2], int(rewrite.disputed), int(rewrite.settled))
        with self.db.transaction():
            insert = "INSERT OR REPLACE INTO rewrites VALUES (?, ?, ?, ?, ?, ?, ?)"
            self.db.run(insert, *row, crc(*row))
            if not rewrite.settled:
                delete = "DELETE FROM checksums WHERE peer = ? AND tick >= ?"
                self.db.run(delete, rewrite.peer, rewrite.tick)
                self.backlog.drop_agreed(rewrite.tick + 1, limits.TICK)
            self._update_agreement(rewrite.tick)
        return True

    def reload(self, tick: int, sparing_live: bool = False) -> None:
        """Delete everyone's checksums from a tick on, as the game is known to play them again.

        With `sparing_live`, the live checksums of other peers stay.
        """
        with self.db.transaction():
            condition = "tick >= ? AND (peer = ? OR NOT (live AND ?))"
            self.db.run(f"DELETE FROM checksums WHERE {condition}", tick, OWN, sparing_live)
            for table in ("outdated", "rewrites"):
                self.db.run(f"DELETE FROM {table} WHERE tick >= ?", tick)
            self.backlog.drop_agreed(tick, limits.TICK)
            self.omissions.forget_from(tick)

    # Adding checksums

    def record(
        self, tick: int, state: State, checksum: str, is_continuation: bool = False
    ) -> Rewrite | None:
        """Keep a state and its checksum.

        Another state for a tick of this game is a rewrite, unless it only completes the first.
        """
        rewrite = None
        with self.db.transaction():
            earlier = self.own_checksum(require_tick(tick))
            if earlier != checksum:
                if earlier is not None and not is_continuation:
                    rewrite = self._withdraw_own(tick, earlier)
                self.backlog.hold(tick, checksum, state)
            self._insert(OWN, tick, checksum)
            self._update_agreement(tick)
        return rewrite

    def _withdraw_own(self, tick: int, checksum: str) -> Rewrite | None:
        """Withdraw a tick's state. Return the rewrite, or None if an earlier run recorded it."""
        is_live = OWN in self.at(tick)
        if not is_live:
            self.reload(tick, sparing_live=True)
            return None
        # By the clock, so that it differs even from those of a journal that was deleted.
        number = time.time_ns() // 10**6 + len(self.rewrites)
        rewrite = Rewrite(OWN, number, tick, checksum, disputed=self.diverges_at(tick))
        self.add_rewrite(rewrite)
        return rewrite

    def receive(self, peer: str, checksums: Mapping[int, str]) -> None:
        """Keep a peer's checksums. They may be early, late or repeated."""
        with self.db.transaction():
            self.add_peer(peer)
            for tick, checksum in checksums.items():
                self._insert(peer, tick, checksum)
                self._update_agreement(tick)

    def _insert(self, peer: str, tick: int, checksum: str) -> None:
        row = (tick, peer, bytes.fromhex(checksum))
        self.db.run("REPLACE INTO checksums VALUES (?, ?, ?, ?, 1)", *row, crc(*row))

    def _update_agreement(self, tick: int) -> None:
        """Mark a tick's state as agreed or disputed."""
        reported = self.at(tick)
        if len(set(reported.values())) > 1:
            self.backlog.dispute(tick)
        elif len(reported) >= self.fewest_peers and reported.keys() >= {OWN, *self.peers}:
            self.backlog.agree(tick, reported[OWN])

    # Notes

    @property
    def notes(self) -> list[Note]:
        """The players' notes, in the order of their arrival."""
        rows = self.db.run("SELECT id, tick, peer, text FROM notes ORDER BY rowid")
        return [Note(*row) for row in rows]

    def add_note(self, note: Note) -> bool:
        """Keep a player's note. Return False if it was known."""
        if self.db.run("SELECT 1 FROM notes WHERE id = ?", note.id):
            return False
        self.db.run("INSERT INTO notes VALUES (?, ?, ?, ?)", *note)
        return True
