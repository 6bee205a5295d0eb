"""What a journal knows of the files that are not among its states."""

from collections.abc import Mapping

from civtools.desync.journal.database import Database
from civtools.desync.journal.records import OWN

_LOST = "lost"


class Omissions:
    """The digests of each peer's other files, and the states that were deleted unread."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def other_files(self, peer: str = OWN) -> dict[str, str] | None:
        """Give the digests of a peer's other files by name, or None if none were ever noted."""
        digests: dict[str, str] | None = self._db.read_json(f"other files {peer}")
        return digests

    def set_other_files(self, peer: str, digests: Mapping[str, str]) -> None:
        """Replace what is known of a peer's other files."""
        if digests != self.other_files(peer):
            self._db.write_json(f"other files {peer}", dict(digests))

    def overwritten(self, peer: str = OWN) -> tuple[int, int] | None:
        """Return the first and last tick of the period in which a peer may have missed states."""
        ticks = self._db.read_json(f"overwritten {peer}")
        return ticks and (ticks[0], ticks[1])

    def add_overwritten(self, peer: str, first: int, last: int) -> None:
        """Extend that period to include some ticks."""
        known = self.overwritten(peer) or ()
        period = (min((first, *known)), max((last, *known)))
        if period != known:
            self._db.write_json(f"overwritten {peer}", period)

    def lost(self) -> dict[int, str]:
        """Say what became of each own tick that was lost, unless it has been recorded since."""
        query = "SELECT 1 FROM checksums WHERE tick = ? AND peer = ?"
        entries = self._db.read_json(_LOST) or []
        return {tick: cause for tick, cause in entries if not self._db.run(query, tick, OWN)}

    def add_lost(self, tick: int, cause: str) -> None:
        """Note that a state is lost."""
        self._db.write_json(_LOST, sorted({tick: cause, **self.lost()}.items()))

    def forget_from(self, first_tick: int) -> None:
        """Forget what was lost or overwritten from a tick on, as the game plays those again."""
        for (key,) in self._db.run("SELECT key FROM meta WHERE key LIKE 'overwritten %'"):
            first, last = self._db.read_json(key) or (first_tick, first_tick)
            self._db.write_json(key, (first, min(last, first_tick)) if first < first_tick else None)
        if lost := self.lost():
            self._db.write_json(_LOST, [entry for entry in lost.items() if entry[0] < first_tick])
