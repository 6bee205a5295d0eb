"""What a journal knows of the files that are not among its states."""

import json
from collections.abc import Mapping
from typing import Any

from civtools.desync.journal.database import Database, with_crc
from civtools.desync.journal.records import OWN

_LOST = "lost"


class Omissions:
    """The digests of each peer's other files, and the states that were deleted unread."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def _read(self, key: str) -> Any:
        stored = self._db.one("SELECT value FROM meta WHERE key = ?", key)
        if stored is None:
            return None
        _, _, text = str(stored).partition(" ")
        if stored != with_crc(text):
            raise self._db.damaged("its list of other files is not as it was written")
        return json.loads(text)

    def _write(self, key: str, value: Any) -> None:
        self._db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, with_crc(json.dumps(value)))

    def other_files(self, peer: str = OWN) -> dict[str, str] | None:
        """Give the digests of a peer's other files by name, or None if none were ever noted."""
        digests: dict[str, str] | None = self._read(f"other files {peer}")
        return digests

    def set_other_files(self, peer: str, digests: Mapping[str, str]) -> None:
        """Replace what is known of a peer's other files."""
        self._write(f"other files {peer}", dict(digests))

    def lost(self) -> dict[int, str]:
        """Say what became of each own tick that was lost, unless it has been recorded since."""
        query = "SELECT 1 FROM checksums WHERE tick = ? AND peer = ?"
        entries = self._read(_LOST) or []
        return {tick: cause for tick, cause in entries if not self._db.run(query, tick, OWN)}

    def add_lost(self, tick: int, cause: str) -> None:
        """Note that a state is lost."""
        self._write(_LOST, sorted({tick: cause, **self.lost()}.items()))

    def forget_lost(self, first_tick: int) -> None:
        """Forget the losses from a tick on, as the game plays those again."""
        if lost := self.lost():
            self._write(_LOST, [entry for entry in lost.items() if entry[0] < first_tick])
