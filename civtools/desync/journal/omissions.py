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
        self._db.write_json(f"other files {peer}", dict(digests))

    def lost(self) -> dict[int, str]:
        """Say what became of each own tick that was lost, unless it has been recorded since."""
        query = "SELECT 1 FROM checksums WHERE tick = ? AND peer = ?"
        entries = self._db.read_json(_LOST) or []
        return {tick: cause for tick, cause in entries if not self._db.run(query, tick, OWN)}

    def add_lost(self, tick: int, cause: str) -> None:
        """Note that a state is lost."""
        self._db.write_json(_LOST, sorted({tick: cause, **self.lost()}.items()))

    def forget_lost(self, first_tick: int) -> None:
        """Forget the losses from a tick on, as the game plays those again."""
        if lost := self.lost():
            self._db.write_json(_LOST, [entry for entry in lost.items() if entry[0] < first_tick])
