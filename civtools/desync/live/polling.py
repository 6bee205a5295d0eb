"""Picking up a folder's states once the game has finished writing them."""

import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import FolderListing, PeerFolder, list_folder
from civtools.desync.discover.other_files import OtherFile, other_files_in
from civtools.desync.discover.tick_files import TickFiles, is_scratch
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal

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
    """A tick that is written and not taken. `trouble` is empty if it only waits."""

    tick: int
    trouble: str


class _Unreadable(NamedTuple):
    """A state that failed to read while its files had this stamp."""

    stamp: str
    skipped: Skipped


def _stamp_of(files: TickFiles) -> str:
    """Write the time and size of each file of a state, as a text that is empty if it has gone."""
    try:
        stats = [path.stat() for path in files.files_on_disk()]
    except (OSError, CivError):
        return ""
    return _STAMP_SEPARATOR.join(f"{stat.st_mtime_ns}:{stat.st_size}" for stat in stats)


def _current(states: dict[str, NewState], versions: list[tuple[str, str]]) -> dict[str, NewState]:
    """Keep the states whose names and stamps are among some versions."""
    wanted = set(versions)
    return {name: state for name, state in states.items() if (name, state.stamp) in wanted}


class Poller:
    """Watches a folder for new states.

    One is taken as soon as it proves whole, or the game has gone on to the next. Else it is taken
    once it has rested for `settle` seconds, or when the game deletes it after a short rest.

    other_files: the digests of the folder's files that are no states.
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
        # The states that were read and may not be finished, and those of them that have rested.
        self._read_early: dict[str, NewState] = {}
        self._rested: dict[str, NewState] = {}
        self._deleted_in_time: list[NewState] = []
        self._files_in_last_taken = 0
        self._digests = FileDigests(settle)
        # What the last scan found.
        self.other_files: dict[str, str] = {}
        self.left_out: list[Skipped] = []
        self._listing = FolderListing([])
        self._states: dict[str, TickFiles] = {}
        self._stamps: dict[str, str] = {}
        self._newest: list[str] = []
        self._not_taken: list[str] = []
        self._folder_time = 0
        self._next_scan = 0.0

    def first_unread(self) -> UnreadTick | None:
        """Give the first tick that the game has written, and that is not taken."""
        unread = [UnreadTick(self._tick_or_zero(name), "") for name in self._waiting()]
        for name, unreadable in self._unreadable.items():
            if unreadable.skipped.is_evidence:
                unread.append(UnreadTick(self._tick_or_zero(name), str(unreadable.skipped)))
        unread += [UnreadTick(each.tick, "") for each in self._deleted_in_time]
        unread += [UnreadTick(*lost) for lost in self._journal.omissions.lost().items()]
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
        listing = list_folder(PeerFolder(self._folder), self._journal.options)
        states = {
            files.path.relative_to(self._folder).as_posix(): files for files in listing.states
        }
        self._require_same_ticks(states)
        self._account_for_deleted(states)
        self._listing = listing
        self._states = states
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
        self._look_at_other_files()
        duration = time.monotonic() - start
        self._next_scan = start + duration / _IDLE_SHARE

    def _require_same_ticks(self, states: dict[str, TickFiles]) -> None:
        """Refuse names whose ticks change as more appear, as when they turn out to be hex."""
        for name, files in states.items():
            earlier = self._states.get(name)
            if earlier and self._is_taken(name) and earlier.tick != files.tick:
                cause = f"it was taken for tick {earlier.tick}, and later names say otherwise"
                raise CivError(cause, "which-tick", file=files.path)

    def _account_for_deleted(self, states: dict[str, TickFiles]) -> None:
        """Save or report each state that has gone untaken, and notice those never seen."""
        for name in self._states.keys() - states.keys():
            files = self._states[name]
            is_recorded = files.tick is not None and self._journal.own_checksum(files.tick)
            has_no_tick = (
                name in self._unreadable and not self._unreadable[name].skipped.is_evidence
            )
            if self._is_taken(name) or is_recorded or has_no_tick or files.path.exists():
                continue
            rested = self._rested.get(name)
            if rested and rested.stamp == self._stamps[name]:
                self._deleted_in_time.append(rested)
            else:
                tick = self._journal.latest_tick + 1 if files.tick is None else files.tick
                self._note_lost(tick, f"{files.path.name} was deleted before it could be read")
        known = self._states.keys() or self._taken_stamps.keys()
        if known and known.isdisjoint(states):
            self._note_unseen(
                sorted(each.tick for each in states.values() if each.tick is not None)
            )

    def _note_unseen(self, ticks: list[int]) -> None:
        """Note a gap before some ticks, whose files have replaced all those of the last scan."""
        seen = {files.tick for files in self._states.values() if files.tick is not None}
        earlier = sorted(seen | self._journal.checksums().keys())
        steps = [later - tick for run in (earlier, ticks) for tick, later in pairwise(run)]
        if earlier and ticks and steps and ticks[0] - earlier[-1] > min(steps):
            between = f"between tick {earlier[-1]} and {ticks[0]}"
            self._note_lost(earlier[-1] + min(steps), f"the states {between} were deleted unseen")

    def _note_lost(self, tick: int, cause: str) -> None:
        self._journal.omissions.add_lost(tick, cause)
        self._say(f"Lost: {cause}.")

    def _look_at_other_files(self) -> None:
        without_tick = {
            name for name, each in self._unreadable.items() if not each.skipped.is_evidence
        }
        states = [files for name, files in self._states.items() if name not in without_tick]
        others, self.left_out = other_files_in(
            PeerFolder(self._folder), states, self._journal.options
        )
        self.other_files = self._digests.of(others)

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
        while self._deleted_in_time:
            self._deleted_in_time.sort(key=lambda each: each.tick)
            yield self._deleted_in_time.pop(0)
        names = sorted(self._waiting(), key=self._writing_order)
        versions = [(name, self._stamps[name]) for name in names]
        self._unchanged_since = {
            version: self._unchanged_since.get(version, now) for version in versions
        }
        self._read_early = _current(self._read_early, versions)
        self._rested = _current(self._rested, versions)
        for name, stamp in versions:
            quiet = now - self._unchanged_since[name, stamp]
            new_state = self._read_early.get(name) or self._read(name, stamp, quiet)
            if new_state is None:
                continue
            if self._is_finished(new_state, quiet):
                self._read_early.pop(name, None)
                yield new_state
                continue
            self._read_early[name] = new_state
            if quiet >= _QUIET_SECONDS or self._proves_whole(new_state):
                self._rested[name] = new_state

    def _is_finished(self, new_state: NewState, quiet: float) -> bool:
        """Tell whether the game has written all of a state, given how long it has rested."""
        name = new_state.name
        if not self._has_all_files(name, quiet):
            return False
        is_rewritten = name in self._taken_stamps or self._journal.own_checksum(new_state.tick)
        has_rested = quiet >= _QUIET_SECONDS
        if self._proves_whole(new_state):
            # Deleting a tick's files one by one must not pass for a rewrite.
            return has_rested or not is_rewritten or quiet >= self._settle
        has_successor = name != self._newest[-1] and not is_rewritten
        return quiet >= self._settle or (has_rested and has_successor)

    def _proves_whole(self, new_state: NewState) -> bool:
        old_parts = self._taken_stamps.get(new_state.name, "").split(_STAMP_SEPARATOR)
        parts = new_state.stamp.split(_STAMP_SEPARATOR)
        return new_state.state.proves_whole(len([part for part in parts if part not in old_parts]))

    def _has_all_files(self, name: str, quiet: float) -> bool:
        """Tell whether a tick has all its files, given for how many seconds they have rested."""
        files = self._states[name]
        states = self._listing.states
        if files.tick is None or files is not states[-1]:
            return True
        expected = self._files_in_last_taken
        if len(states) > 1:
            expected = len(states[-2].files())
        if not expected:
            # A lone file with a number may turn out to be no state.
            is_state = (
                all(n.is_labelled or not n.start for n in self._listing.numbers.values())
                or len(states) > 1
                or files.tick == self._until
            )
            return is_state and quiet >= self._settle
        return len(files.files()) >= expected or quiet >= _SETTLES_FOR_MISSING_FILES * self._settle

    def _read(self, name: str, stamp: str, quiet: float) -> NewState | None:
        """Read a state at once, and again once it has rested. None while it cannot be read."""
        if 0 < quiet < min(_QUIET_SECONDS, self._settle):
            return None
        files = self._states[name]
        options = self._journal.options
        try:
            state = files.read(options)
            tick = files.tick_in(state, options)
        except CivError as error:
            if quiet >= self._settle and _stamp_of(files) == stamp:
                skipped = files.skipped_for(error)
                self._unreadable[name] = _Unreadable(stamp, skipped)
                self._next_scan = 0
                self._say(f"Passed over until it changes: {skipped}")
            return None
        if _stamp_of(files) != stamp:
            # It changed while it was read.
            self._next_scan = 0
            return None
        return NewState(name, stamp, tick, state)

    def mark_taken(self, new_state: NewState) -> None:
        """Note that a state is in the journal, so that it is not handed over again."""
        self._taken_stamps[new_state.name] = new_state.stamp
        self._files_in_last_taken = len(new_state.stamp.split(_STAMP_SEPARATOR))
        insert = "INSERT OR REPLACE INTO files VALUES (?, ?)"
        self._journal.db.run(insert, os.fsencode(new_state.name), new_state.stamp)


# A larger file, such as a growing log, is read only once it has stopped changing.
_LARGEST_READ_AT_ONCE = limits.MIB


class _Known(NamedTuple):
    """A file's time and size when it was last seen, and its digest if it was read then."""

    stamp: tuple[int, int]
    digest: str | None


class FileDigests:
    """Works out each file's digest once for each version of it."""

    def __init__(self, settle: float) -> None:
        self._settle = settle
        self._known: dict[str, _Known] = {}
        # This stands for a file that could not be read, and equals no other peer's digest.
        self._unknown = secrets.token_hex(32)

    def of(self, files: Mapping[str, OtherFile]) -> dict[str, str]:
        """Give the digests by name. A temporary file that is still being written is left out."""
        earlier = self._known
        self._known = {}
        for name, file in files.items():
            path = Path(file.file)
            try:
                status = path.stat()
            except OSError:
                continue
            if is_scratch(path.name) and abs(time.time() - status.st_mtime) < self._settle:
                continue
            stamp = (status.st_mtime_ns, status.st_size)
            is_unchanged = name in earlier and earlier[name].stamp == stamp
            digest = earlier[name].digest if is_unchanged else None
            if digest is None and (is_unchanged or status.st_size <= _LARGEST_READ_AT_ONCE):
                digest = self._digest_of(file)
            self._known[name] = _Known(stamp, digest)
        return {name: known.digest or self._unknown for name, known in self._known.items()}

    def _digest_of(self, file: OtherFile) -> str | None:
        try:
            return file.digest()
        except CivError:
            return None
