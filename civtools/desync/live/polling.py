"""Picking up a folder's states once the game has finished writing them."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.desync.folders import FolderListing, list_folder
from civtools.desync.formats.registry import native_format
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal
from civtools.desync.skipped import Skipped
from civtools.desync.tick_files import TickFiles

_QUIET_SECONDS = 0.15
_STAMP_SEPARATOR = "|"
# While nothing happens, whole scans take this share of the time, however many files there are.
_IDLE_SHARE = 0.005
# Between them, the folder and this many of its newest states are looked at.
_NEWEST = 10
# A tick with fewer files than the one before it waits so many times as long as others.
_SETTLES_FOR_MISSING_FILES = 10


class NewState(NamedTuple):
    """A finished state in the folder, with the name and the stamp of its files."""

    name: str
    stamp: str
    tick: int
    state: State


class UnreadTick(NamedTuple):
    """A tick that lies in the folder and is not taken. `trouble` is empty if it only waits."""

    tick: int
    trouble: str


class _Unreadable(NamedTuple):
    """A state that failed to read while its files had this stamp."""

    stamp: str
    skipped: Skipped


def _stamp_of(files: TickFiles) -> str:
    """Write the time and size of each file of a state, as a text that is empty if it has gone."""
    try:
        if native := native_format(files.path):
            paths = native.parts(files.path)
        else:
            paths = list(files.files().values())
        stats = [path.stat() for path in paths]
    except (OSError, CivError):
        return ""
    return _STAMP_SEPARATOR.join(f"{stat.st_mtime_ns}:{stat.st_size}" for stat in stats)


class Poller:
    """Watches a folder for new states.

    One is taken once it stops changing: soon if it proves whole, else after `settle` seconds.
    """

    def __init__(
        self,
        folder: Path,
        journal: Journal,
        settle: float,
        say: Callable[[str], None],
        until: int | None = None,
    ) -> None:
        self._folder = folder
        self._journal = journal
        self._settle = settle
        self._say = say
        self._until = until
        # Kept in the journal, or a restart would take a reloaded game's old files for new ones.
        rows = journal.db.run("SELECT * FROM files")
        self._taken_stamps = {os.fsdecode(name): stamp for name, stamp in rows}
        # When each waiting state was first seen with its stamp, by name and stamp.
        self._unchanged_since: dict[tuple[str, str], float] = {}
        self._unreadable: dict[str, _Unreadable] = {}
        # What the last scan found.
        self._listing = FolderListing([], [])
        self._states: dict[str, TickFiles] = {}
        self._stamps: dict[str, str] = {}
        self._newest: list[str] = []
        self._not_taken: list[str] = []
        self._folder_time = 0
        self._next_scan = 0.0

    @property
    def skipped(self) -> list[Skipped]:
        """The files of the folder that are not used, but for the journal's own."""
        journal = str(self._folder / self._journal.path.name)
        unreadable = [each.skipped for each in self._unreadable.values()]
        others = [each for each in self._listing.skipped if not each.file.startswith(journal)]
        return unreadable + others

    def first_unread(self) -> UnreadTick | None:
        """Give the first tick that lies in the folder and is not taken."""
        unread = [UnreadTick(self._tick_or_zero(name), "") for name in self._waiting()]
        for name, unreadable in self._unreadable.items():
            if unreadable.skipped.is_evidence:
                unread.append(UnreadTick(self._tick_or_zero(name), str(unreadable.skipped)))
        return min(unread, default=None)

    def _tick_or_zero(self, name: str) -> int:
        return self._states[name].tick or 0

    def old_ticks(self) -> list[int]:
        """List the ticks that an earlier run took, and that still lie there unchanged."""
        self.scan()
        options = self._journal.options
        ticks = []
        for name, files in self._states.items():
            if not self._is_taken(name):
                continue
            if files.tick is not None:
                ticks.append(files.tick)
                continue
            try:
                ticks.append(files.tick_in(files.read(options), options))
            except CivError:
                continue
        return ticks

    def scan(self) -> None:
        """Look at every file of the folder."""
        start = time.monotonic()
        self._folder_time = self._folder.stat().st_mtime_ns
        self._listing = list_folder(self._folder, self._journal.options)
        self._states = {
            files.path.relative_to(self._folder).as_posix(): files for files in self._listing.states
        }
        self._stamps = {name: _stamp_of(files) for name, files in self._states.items()}
        self._newest = sorted(self._stamps, key=self._writing_order)[-_NEWEST:]
        for gone in self._taken_stamps.keys() - self._stamps.keys():
            del self._taken_stamps[gone]
            self._journal.db.run("DELETE FROM files WHERE name = ?", os.fsencode(gone))
        self._unreadable = {
            name: unreadable
            for name, unreadable in self._unreadable.items()
            if self._stamps.get(name) == unreadable.stamp
        }
        self._not_taken = [
            name for name, stamp in self._stamps.items() if stamp and not self._is_taken(name)
        ]
        duration = time.monotonic() - start
        self._next_scan = start + duration / _IDLE_SHARE

    def _is_taken(self, name: str) -> bool:
        return self._taken_stamps.get(name) == self._stamps[name]

    def _writing_order(self, name: str) -> tuple[int, int, str]:
        modified, _, _ = self._stamps[name].partition(":")
        return int(modified or 0), self._tick_or_zero(name), name

    def _waiting(self) -> list[str]:
        """List the states that are neither taken nor known to be unreadable."""
        self._not_taken = [name for name in self._not_taken if not self._is_taken(name)]
        return [name for name in self._not_taken if name not in self._unreadable]

    def _may_have_changed(self) -> bool:
        folder_time = self._folder.stat().st_mtime_ns
        if folder_time != self._folder_time:
            return True
        # A file that came within the same instant as the last scan leaves the folder's time as is.
        age = time.time() - folder_time / 1e9
        if 0 <= age < _QUIET_SECONDS:
            return True
        watched = (*self._newest, *self._unreadable)
        return any(_stamp_of(self._states[name]) != self._stamps[name] for name in watched)

    def poll(self) -> Iterator[NewState]:
        """Hand over the states that are new and finished, in the order of writing."""
        now = time.monotonic()
        if now >= self._next_scan or self._may_have_changed():
            self.scan()
        names = sorted(self._waiting(), key=self._writing_order)
        versions = [(name, self._stamps[name]) for name in names]
        self._unchanged_since = {
            version: self._unchanged_since.get(version, now) for version in versions
        }
        for name, stamp in versions:
            quiet = now - self._unchanged_since[name, stamp]
            if quiet < min(_QUIET_SECONDS, self._settle) or not self._is_complete(name, quiet):
                continue
            if new_state := self._read(name, stamp, is_settled=quiet >= self._settle):
                yield new_state

    def _is_complete(self, name: str, quiet: float) -> bool:
        """Tell whether a tick has all its files, given for how many seconds they have rested."""
        files = self._states[name]
        states = self._listing.states
        if files.tick is None or files is not states[-1]:
            return True
        if len(states) == 1:
            # A lone file with a number may turn out to be no state.
            is_state = self._listing.is_sure or files.tick == self._until
            return is_state and quiet >= self._settle
        previous = states[-2]
        if len(files.files()) >= len(previous.files()):
            return True
        return quiet >= _SETTLES_FOR_MISSING_FILES * self._settle

    def _read(self, name: str, stamp: str, is_settled: bool) -> NewState | None:
        files = self._states[name]
        options = self._journal.options
        try:
            state = files.read(options)
            tick = files.tick_in(state, options)
        except CivError as error:
            skipped = files.skipped_for(error)
            if is_settled and _stamp_of(files) == stamp:
                self._unreadable[name] = _Unreadable(stamp, skipped)
                self._say(f"Passed over until it changes: {skipped}")
            return None
        if _stamp_of(files) != stamp:
            # It changed while it was read.
            self._next_scan = 0
            return None
        old_parts = self._taken_stamps.get(name, "").split(_STAMP_SEPARATOR)
        new_parts = [part for part in stamp.split(_STAMP_SEPARATOR) if part not in old_parts]
        if is_settled or state.proves_whole(len(new_parts)):
            return NewState(name, stamp, tick, state)
        return None

    def mark_taken(self, new_state: NewState) -> None:
        """Note that a state is in the journal, so that it is not handed over again."""
        self._taken_stamps[new_state.name] = new_state.stamp
        insert = "INSERT OR REPLACE INTO files VALUES (?, ?)"
        self._journal.db.run(insert, os.fsencode(new_state.name), new_state.stamp)
