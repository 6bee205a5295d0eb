"""Picking up a folder's states once the game has finished writing them."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.folders import Layout, Skipped, TickFiles, lay_out, unread
from civtools.desync.formats.registry import native_format
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal

_QUIET_SECONDS = 0.15
_PARTS = "|"
# While nothing happens, whole scans take this share of the time, however many files there are.
_IDLE_SHARE = 0.005
# Between them, the folder and this many of its newest states are looked at.
_NEWEST = 10


class Arrival(NamedTuple):
    name: str
    stamp: str
    tick: int
    state: State


def _stamp(moment: TickFiles) -> str:
    """Changes whenever any file of a state does. Empty if it has gone."""
    with suppress(OSError, CivError):
        native = native_format(moment.path)
        files = native.parts(moment.path) if native else moment.files().values()
        return _PARTS.join(f"{each.st_mtime_ns}:{each.st_size}" for each in map(os.stat, files))
    return ""


class Poller:
    """A state is taken once it stops changing: soon if it proves whole, else after `settle`."""

    def __init__(
        self,
        folder: Path,
        journal: Journal,
        settle: float,
        say: Callable[[str], None],
        until: int | None = None,
    ) -> None:
        self._folder, self._journal, self._settle, self._say = folder, journal, settle, say
        self._until = until
        # Kept in the journal, or a restart would take a reloaded game's old files for new ones.
        self._taken = {
            os.fsdecode(name): stamp for name, stamp in journal.db.run("SELECT * FROM files")
        }
        self._since: dict[tuple[str, str], float] = {}
        self._unreadable: dict[str, tuple[str, Skipped]] = {}
        self._layout = Layout([], [])
        self._moments: dict[str, TickFiles] = {}
        self._stamps: dict[str, str] = {}
        self._newest: list[str] = []
        self._waiting: list[str] = []
        self._folder_stamp, self._next_scan = 0, 0.0

    @property
    def skipped(self) -> list[Skipped]:
        own = str(self._folder / self._journal.path.name)
        passed = [each for each in self._layout.skipped if not each.file.startswith(own)]
        return [*(trouble for _, trouble in self._unreadable.values()), *passed]

    def first_unread(self) -> tuple[int, str] | None:
        """Give the first tick that lies in the folder and is not taken, and what keeps it there."""
        waiting = [(self._moments[name].tick or 0, "") for name in self._fresh()]
        stuck = (
            (self._moments[name].tick or 0, str(trouble))
            for name, (_, trouble) in self._unreadable.items()
            if trouble.is_evidence
        )
        return min([*waiting, *stuck], default=None)

    def old_ticks(self) -> Iterator[int]:
        """Go through the ticks that an earlier run took, and that still lie there unchanged."""
        self.scan()
        for name, moment in self._moments.items():
            if self._taken.get(name) == self._stamps[name]:
                with suppress(CivError):
                    compare_options = self._journal.compare_options
                    yield (
                        moment.tick_in(moment.read(compare_options), compare_options)
                        if moment.tick is None
                        else moment.tick
                    )

    def _name(self, moment: TickFiles) -> str:
        return moment.path.relative_to(self._folder).as_posix()

    def scan(self) -> None:
        start, self._folder_stamp = time.monotonic(), self._folder.stat().st_mtime_ns
        self._layout = lay_out(self._folder, self._journal.compare_options)
        self._moments = {self._name(moment): moment for moment in self._layout.moments}
        self._stamps = {name: _stamp(moment) for name, moment in self._moments.items()}
        self._newest = sorted(self._stamps, key=self._order)[-_NEWEST:]
        for name in self._taken.keys() - self._stamps.keys():
            del self._taken[name]
            self._journal.db.run("DELETE FROM files WHERE name = ?", os.fsencode(name))
        self._unreadable = {
            name: each
            for name, each in self._unreadable.items()
            if self._stamps.get(name) == each[0]
        }
        self._waiting = [
            name for name, stamp in self._stamps.items() if stamp and stamp != self._taken.get(name)
        ]
        self._next_scan = start + (time.monotonic() - start) / _IDLE_SHARE

    def _order(self, name: str) -> tuple[int, int, str]:
        """As they were written."""
        return int(self._stamps[name].partition(":")[0] or 0), self._moments[name].tick or 0, name

    def _fresh(self) -> list[str]:
        self._waiting = [
            name for name in self._waiting if self._stamps[name] != self._taken.get(name)
        ]
        return [name for name in self._waiting if name not in self._unreadable]

    def _is_astir(self) -> bool:
        # A file that came within the same instant as the last scan leaves the folder's time as is.
        changed = self._folder.stat().st_mtime_ns
        if changed != self._folder_stamp or 0 <= time.time() - changed / 1e9 < _QUIET_SECONDS:
            return True
        watched = (*self._newest, *self._unreadable)
        return any(_stamp(self._moments[name]) != self._stamps[name] for name in watched)

    def poll(self) -> Iterator[Arrival]:
        """Hand over the states that are new and finished, in the order of writing."""
        now = time.monotonic()
        if now >= self._next_scan or self._is_astir():
            self.scan()
        fresh = [(name, self._stamps[name]) for name in sorted(self._fresh(), key=self._order)]
        self._since = {version: self._since.get(version, now) for version in fresh}
        for name, stamp in fresh:
            quiet = now - self._since[name, stamp]
            is_due = quiet >= min(_QUIET_SECONDS, self._settle) and self._is_complete(name, quiet)
            if is_due and (arrival := self._read(name, stamp, quiet >= self._settle)):
                yield arrival

    def _is_complete(self, name: str, quiet: float) -> bool:
        """Until a later tick is there, a tick may get more files, and a lone file be no state."""
        moment, moments = self._moments[name], self._layout.moments
        if moment.tick is None or moment is not moments[-1]:
            return True
        if moments[1:]:
            return len(moment.files()) >= len(moments[-2].files()) or quiet >= 10 * self._settle
        return quiet >= self._settle and (self._layout.is_sure or moment.tick == self._until)

    def _read(self, name: str, stamp: str, is_settled: bool) -> Arrival | None:
        moment, compare_options = self._moments[name], self._journal.compare_options
        try:
            state = moment.read(compare_options)
            tick = moment.tick_in(state, compare_options)
        except CivError as error:
            trouble = unread(moment, error)
            if is_settled and _stamp(moment) == stamp:
                self._unreadable[name] = stamp, trouble
                self._say(f"Passed over until it changes: {trouble}")
            return None
        if _stamp(moment) != stamp:
            self._next_scan = 0
            return None
        before = self._taken.get(name, "").split(_PARTS)
        renewed = sum(part not in before for part in stamp.split(_PARTS))
        return (
            Arrival(name, stamp, tick, state) if is_settled or state.proves_whole(renewed) else None
        )

    def mark_taken(self, arrival: Arrival) -> None:
        self._taken[arrival.name] = arrival.stamp
        self._journal.db.run(
            "INSERT OR REPLACE INTO files VALUES (?, ?)", os.fsencode(arrival.name), arrival.stamp
        )
