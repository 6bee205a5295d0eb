"""Desync hunting inside a game that is written in Python, over the game's own network."""

from __future__ import annotations

import os
from collections.abc import Iterable

from civtools.common.errors import CivError
from civtools.desync.diff.changes import Diff
from civtools.desync.formats.registry import as_state
from civtools.desync.formats.state import normal_paths
from civtools.desync.journal.journal import Entry, Journal, Reload, is_checksum, require_tick
from civtools.desync.journal.packing import unpack


class DesyncError(CivError):
    """Two peers have different states at `tick`."""

    def __init__(self, tick: int, checksums: dict[str, str]) -> None:
        sides = ", ".join(f"{name} {checksum[:8]}" for name, checksum in checksums.items())
        super().__init__(f"desync at tick {tick}: {sides}", "desync")
        self.tick = tick
        self.checksums = checksums


class SyncMonitor:
    """Journals a state every `interval` ticks, and compares it with the peers' checksums.

    With `enabled=False` no file is made, and no state is asked for.
    """

    def __init__(
        self,
        journal: str | os.PathLike[str],
        *,
        name: str,
        peers: Iterable[str],
        interval: int = 1,
        ignore: Iterable[str] = (),
        enabled: bool = True,
    ) -> None:
        if interval < 1:
            raise CivError(f"the interval must be 1 or more, not {interval}", "bad-argument")
        self.name, self.interval = name, interval
        self._journal = Journal(journal, create=True) if enabled else None
        if self._journal:
            with self._journal.db.transaction():
                self._journal.rename(name)
                self._journal.use_ignored(normal_paths(ignore))
                self._journal.suspend_all()
                for peer in {*([peers] if isinstance(peers, str) else peers)} - {name}:
                    self._journal.admit(peer)

    def __enter__(self) -> SyncMonitor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._journal:
            self._journal.db.close()

    def record(self, tick: int, state: object) -> str | None:
        """Journal a state, and return the checksum to send, or None at a tick that is not sampled.

        `state` is a `Save`, bytes or JSON data, or a function that is called for one when needed.
        """
        if self._journal is None or tick % self.interval:
            return None
        entry, _ = self._journal.record(tick, as_state(state() if callable(state) else state))
        self._raise_if_divergent(self._journal, tick)
        return entry.checksum

    def receive(self, peer: str, tick: int, checksum: str) -> None:
        """Hand in a peer's checksum. It may be early, late or a repeat."""
        if self._journal is None or peer == self.name:
            return
        if not is_checksum(checksum):
            raise CivError(
                f"{peer!r} sent {str(checksum)[:80]!r}, which is no checksum", "bad-peer"
            )
        self._journal.receive(peer, [Entry(require_tick(tick), checksum, self._journal.era)])
        self._raise_if_divergent(self._journal, tick)

    def reloaded(self, tick: int) -> None:
        """Say that the game will play `tick` and the later ones again."""
        if self._journal:
            self._journal.learn_reload(Reload(self._journal.era + 1, require_tick(tick)))

    def _raise_if_divergent(self, journal: Journal, tick: int) -> None:
        if journal.diverges_at(tick):
            raise DesyncError(
                tick, {peer or self.name: value for peer, value in journal.at(tick).items()}
            )

    def _require_journal(self) -> Journal:
        if self._journal is None:
            raise CivError("this monitor is switched off", "bad-argument")
        return self._journal

    def packed_state(self, tick: int) -> bytes:
        """This peer's state at a tick, to send to another after a desync."""
        packed = self._require_journal().own_packed_state(tick)
        if packed is None:
            raise CivError(f"the journal holds no state for tick {tick}", "bad-argument")
        return packed

    def explain(self, tick: int, packed_state: bytes) -> Diff:
        """Diff this peer's state against another's. The journal keeps both."""
        journal, theirs = self._require_journal(), unpack(packed_state)
        with journal.db.transaction():
            journal.backlog.hold(tick, theirs.checksum(journal.ignored), theirs)
        return unpack(self.packed_state(tick)).diff(theirs, journal.ignored)
