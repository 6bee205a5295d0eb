"""Picking up a folder's states once the game has finished writing them."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.folders import state_files, tick_of
from civtools.desync.formats.registry import format_of, read_state
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal

_QUIET_SECONDS = 0.15
_PARTS = "|"


class Arrival(NamedTuple):
    path: Path
    stamp: str
    tick: int
    state: State


def _stamp(path: Path) -> str:
    """Changes whenever either file of a state does. Empty if it has gone."""
    with suppress(OSError, CivError):
        files = format_of(path).parts(path)
        return _PARTS.join(f"{each.st_mtime_ns}:{each.st_size}" for each in map(os.stat, files))
    return ""


class Poller:
    """A file is taken once it stops changing: soon if it proves whole, else after `settle`."""

    def __init__(self, folder: Path, journal: Journal, settle: float, say: Callable[[str], None]):
        self._folder, self._journal, self._settle, self._say = folder, journal, settle, say
        # Kept in the journal, or a restart would take a reloaded game's old files for new ones.
        self._taken = {
            os.fsdecode(name): stamp for name, stamp in journal.db.run("SELECT * FROM files")
        }
        self._since: dict[tuple[Path, str], float] = {}
        self._unreadable: dict[str, str] = {}

    def poll(self) -> Iterator[Arrival]:
        """Hand over the states that are new and finished, in the order of writing."""
        now = time.monotonic()
        stamps = {path: _stamp(path) for path in state_files(self._folder, self._journal.path)}
        self._forget_vanished({path.name for path in stamps})
        fresh = {
            path: stamp
            for path, stamp in stamps.items()
            if stamp and stamp not in (self._taken.get(path.name), self._unreadable.get(path.name))
        }
        self._since = {version: self._since.get(version, now) for version in fresh.items()}
        for path in sorted(
            fresh, key=lambda path: (int(fresh[path].split(":")[0]), len(path.name), path)
        ):
            quiet = now - self._since[path, fresh[path]]
            if quiet >= min(_QUIET_SECONDS, self._settle) and (
                arrival := self._read(path, fresh[path], quiet)
            ):
                yield arrival

    def _read(self, path: Path, stamp: str, quiet: float) -> Arrival | None:
        settled = quiet >= self._settle
        try:
            state = read_state(path)
            tick = tick_of(path, state)
        except CivError as error:
            if settled:
                self._unreadable[path.name] = stamp
                self._say(f"Passed over until it changes: {error}")
            return None
        if _stamp(path) == stamp and (settled or self._proves_whole(path, stamp, state)):
            return Arrival(path, stamp, tick, state)
        return None

    def _proves_whole(self, path: Path, stamp: str, state: State) -> bool:
        before = self._taken.get(path.name, "").split(_PARTS)
        return state.proves_whole(sum(part not in before for part in stamp.split(_PARTS)))

    def mark_taken(self, arrival: Arrival) -> None:
        name = arrival.path.name
        self._taken[name] = arrival.stamp
        self._journal.db.run(
            "INSERT OR REPLACE INTO files VALUES (?, ?)", os.fsencode(name), arrival.stamp
        )

    def _forget_vanished(self, names: set[str]) -> None:
        for name in self._taken.keys() - names:
            del self._taken[name]
            self._journal.db.run("DELETE FROM files WHERE name = ?", os.fsencode(name))
