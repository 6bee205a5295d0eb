"""The rows of a journal, the checks on what goes into them, and its record of unread files."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.journal.database import Database

# The peer name under which a journal keeps its own player's rows.
OWN = ""


class Rewrite(NamedTuple):
    """A second state for a tick that a peer had already recorded.

    number: distinguishes it from that peer's other rewrites.
    checksum: that of the first state.
    disputed: whether another peer had disagreed with the first state.
    settled: whether it has been accepted as a reload.
    """

    peer: str
    number: int
    tick: int
    checksum: str
    disputed: bool
    settled: bool = False


class Note(NamedTuple):
    """A line that a player typed during a live session, at their latest tick."""

    id: str
    tick: int
    peer: str
    text: str


def is_name(name: object) -> bool:
    """Return whether a value can be a peer's name."""
    return isinstance(name, str) and 0 < len(name) <= limits.NAME_CHARACTERS and name.isprintable()


def is_checksum(text: object) -> bool:
    """Return whether a value is a SHA-256 in lower-case hex."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{64}", text))


def require_name(name: str) -> str:
    """Return a peer's name, or refuse it."""
    if not is_name(name):
        cause = f"a peer name needs 1 to {limits.NAME_CHARACTERS} characters, unlike {name[:80]!r}"
        raise CivError(cause, "bad-argument")
    return name


def require_tick(tick: object) -> int:
    """Return a tick, or refuse what is none."""
    if type(tick) is not int or not 0 <= tick <= limits.TICK:
        cause = f"{tick!r} is not a tick: ticks are whole numbers from 0 to {limits.TICK:,}"
        raise CivError(cause, "bad-argument")
    return tick


_LOST = "lost"


class Omissions:
    """The digests of each peer's other files, and the states that were deleted unread."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def other_files(self, peer: str = OWN) -> dict[str, str] | None:
        """Return the digests of a peer's other files by name, or None if none were ever noted."""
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
        """Return what became of each own tick that was lost, unless it has been recorded since."""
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
