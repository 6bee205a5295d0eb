"""Picking up a folder's states as the game writes them, and verifying them afterwards."""

import os
import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import FolderListing, PeerFolder, list_folder, other_files_in
from civtools.desync.discover.order import require_order
from civtools.desync.discover.sources import OtherFile
from civtools.desync.discover.tick_files import TickFiles, is_scratch
from civtools.desync.formats.state import State
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import OWN

_QUIET_SECONDS = 0.15
# While nothing happens, full scans take this share of the time, however many files there are.
_IDLE_SHARE = 0.005
# Between full scans, only the folder and this many of its newest states are checked.
_NEWEST = 10
# In units of `settle`: how long a state must be unchanged before it is verified, and how long an
# empty, unreadable or incomplete one is waited for.
_VERIFY_AFTER = 2
_GIVE_UP_AFTER = 5

# The size and CRC of each file of a state.
_Fingerprint = dict[Path, tuple[int, int]]


class NewState(NamedTuple):
    """A state that was read from the folder.

    `is_continuation` if the game has only appended to the files of that tick, or added files.
    """

    name: str
    stamp: str
    tick: int
    state: State
    fingerprint: _Fingerprint
    is_continuation: bool


class FolderStatus(NamedTuple):
    """How far a peer has got with its folder. A tick is None where there is none.

    latest: the last tick that the game has written.
    unread: the first tick that is waiting to be read.
    unverified: the first tick whose files could still change.
    failed: the first tick that could not be read, for the reason in `trouble`.
    """

    latest: int | None
    unread: int | None
    unverified: int | None
    failed: int | None
    trouble: str


@dataclass
class _Version:
    """One version of a state's files, from when it was first seen."""

    files: TickFiles
    stamp: str
    seen_at: float
    tick: int | None
    # Set once it is read, until it is taken.
    read: NewState | None = None
    has_rested: bool = False
    error: Skipped | None = None

    @property
    def has_failed(self) -> bool:
        """Whether it is a state that cannot be read."""
        return self.error is not None and self.error.is_evidence

    @property
    def has_no_tick(self) -> bool:
        """Whether reading it has shown that it is not a state."""
        return self.error is not None and not self.error.is_evidence


def _files_of(files: TickFiles) -> list[Path]:
    # Merely reading a database changes its index file.
    return [path for path in files.files_on_disk() if not path.name.lower().endswith("-shm")]


def _stamp_of(files: TickFiles) -> str:
    """Return the times and size of each file of a state, or an empty string if it is gone."""
    try:
        stats = [path.stat() for path in _files_of(files)]
    except (OSError, CivError):
        return ""
    return "|".join(f"{stat.st_mtime_ns}:{stat.st_size}:{stat.st_ctime_ns}" for stat in stats)


def _fingerprint(files: TickFiles, earlier: _Fingerprint) -> tuple[_Fingerprint, bool]:
    """Return a state's fingerprint, and whether its files start with their earlier content."""
    fingerprint = {}
    starts = {}
    for path in _files_of(files):
        data = memoryview(path.read_bytes())
        fingerprint[path] = (len(data), zlib.crc32(data))
        if path in earlier:
            size, _ = earlier[path]
            starts[path] = (size, zlib.crc32(data[:size]))
    return fingerprint, bool(earlier) and starts == earlier


class Poller:
    """Watches a folder for new states.

    A state is taken as soon as it proves whole, or the game has started the next. Otherwise it is
    taken once it has been unchanged for `settle` seconds, or when the game deletes it after a short
    rest. It stays unverified until a later scan finds the same content.

    other_files: the digests of the folder's files that are not states.
    ignored: the files that do not count.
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
        self._fingerprints: dict[int, _Fingerprint] = {}
        self._listing = FolderListing([])
        self._versions: dict[str, _Version] = {}
        self._unverified: dict[str, _Version] = {}
        self._failed: dict[str, _Version] = {}
        self._deleted_in_time: list[NewState] = []
        self._newest: list[str] = []
        self._present: set[int] = set()
        self._latest_taken: int | None = None
        self._files_in_last_taken = 0
        self._folder_time = 0
        self._next_scan = 0.0
        self._digests: dict[tuple[str, int, int], str] = {}
        # This stands for a file that could not be read, and equals no other peer's digest.
        self._unknown_digest = secrets.token_hex(32)
        self.other_files: dict[str, str] = {}
        self.ignored: list[Skipped] = []

    def status(self) -> FolderStatus:
        """Return how far the folder has been read. A state with an unknown tick counts as 0."""
        unverified = [version.tick or 0 for version in self._unverified.values()]
        unread = [self._unverified[name].tick or 0 for name in self._waiting()]
        unread += [each.tick for each in self._deleted_in_time]
        failed = [(each.tick or 0, str(each.error)) for each in self._failed.values()]
        failed += self._journal.omissions.lost().items()
        first_failed, trouble = min(failed) if failed else (None, "")
        return FolderStatus(
            self._latest(),
            min(unread, default=None),
            min(unread + unverified, default=None),
            first_failed,
            trouble,
        )

    def _latest(self) -> int | None:
        ticks = (max(self._present, default=None), self._latest_taken)
        return max((tick for tick in ticks if tick is not None), default=None)

    def old_ticks(self) -> list[int]:
        """Return the ticks that an earlier run took, and whose files are unchanged."""
        options = self._journal.options
        for name, version in self._versions.items():
            if version.tick is None and self._is_taken(name):
                with suppress(CivError):
                    version.tick = version.files.tick_in(version.files.read(options), options)
                    self._present.add(version.tick)
        taken = [version.tick for name, version in self._versions.items() if self._is_taken(name)]
        return [tick for tick in taken if tick is not None]

    def require_order(self, check_times: bool) -> None:
        """Refuse the folder's ticks if its states or their times contradict them."""
        require_order(self._listing.states, self._journal.options, check_times)

    def poll(self) -> Iterator[NewState]:
        """Yield the states that are new and finished, in the order of writing."""
        now = time.monotonic()
        if now >= self._next_scan or self._due(now) or self._may_have_changed():
            self._scan(now)
            self._verify(now)
        self._deleted_in_time.sort(key=lambda each: each.tick)
        while self._deleted_in_time:
            yield self._deleted_in_time.pop(0)
        for name in sorted(self._waiting(), key=self._writing_order):
            version = self._versions[name]
            quiet = now - version.seen_at
            version.read = version.read or self._read(name, version, quiet)
            if version.read and self._is_finished(version.read, quiet):
                yield version.read
            elif version.read and (quiet >= _QUIET_SECONDS or self._proves_whole(version.read)):
                version.has_rested = True

    def mark_taken(self, new: NewState) -> None:
        """Note that a state is in the journal, so that it is not yielded again."""
        if version := self._versions.get(new.name):
            version.read = None
        self._taken_stamps[new.name] = new.stamp
        self._fingerprints[new.tick] = new.fingerprint
        self._files_in_last_taken = len(new.fingerprint)
        self._latest_taken = max(new.tick, self._latest_taken or 0)
        self._journal.db.run("REPLACE INTO files VALUES (?, ?)", os.fsencode(new.name), new.stamp)
        previous = self._journal.backlog.own_tick_before(new.tick)
        if previous is not None and previous not in self._present:
            # States between the two may have come and gone between two scans.
            self._journal.omissions.add_overwritten(OWN, previous, new.tick)

    # Scanning

    def _may_have_changed(self) -> bool:
        folder_time = self._folder.stat().st_mtime_ns
        # A file that came in the same instant as the last scan leaves the folder's time unchanged.
        if (
            folder_time != self._folder_time
            or 0 <= time.time() - folder_time / 1e9 < _QUIET_SECONDS
        ):
            return True
        watched = [
            self._versions[name] for name in (*self._newest, *self._waiting(), *self._failed)
        ]
        return any(_stamp_of(version.files) != version.stamp for version in watched)

    def _scan(self, now: float) -> None:
        self._folder_time = self._folder.stat().st_mtime_ns
        try:
            self._listing = list_folder(PeerFolder(self._folder), self._journal.options)
        except CivError as error:
            # More files will show which of the names count up.
            if error.subcode != "single-files":
                raise
            self._listing = FolderListing([])
        earlier = self._versions
        self._versions = {}
        for files in self._listing.states:
            name = files.path.relative_to(self._folder).as_posix()
            stamp = _stamp_of(files)
            version = earlier.get(name)
            if version and version.files.tick != files.tick and self._is_taken(name, version):
                cause = f"it was read as tick {version.files.tick}, but later names contradict that"
                raise CivError(cause, "which-tick", file=files.path)
            if version and (version.stamp, version.files.tick) == (stamp, files.tick):
                self._versions[name] = earlier.pop(name)
            elif stamp:
                self._versions[name] = self._unverified[name] = _Version(
                    files, stamp, now, files.tick
                )
        for name, version in earlier.items():
            self._account_for_replaced(name, version)
        for name in self._taken_stamps.keys() - self._versions.keys():
            del self._taken_stamps[name]
            self._journal.db.run("DELETE FROM files WHERE name = ?", os.fsencode(name))
        self._present = {each.tick for each in self._versions.values() if each.tick is not None}
        self._newest = sorted(self._versions, key=self._writing_order)[-_NEWEST:]
        self._digest_other_files()
        self._next_scan = now + (time.monotonic() - now) / _IDLE_SHARE

    def _account_for_replaced(self, name: str, version: _Version) -> None:
        """Rescue or report a version that was overwritten or deleted before it was taken."""
        self._failed.pop(name, None)
        if name not in self._versions:
            self._unverified.pop(name, None)
        if self._is_taken(name, version) or version.has_no_tick:
            return
        if version.files.path.exists():
            if version.files.tick is None and version.tick is not None:
                self._journal.omissions.add_overwritten(OWN, version.tick, version.tick)
        elif version.read and version.has_rested:
            if not self._journal.own_checksum(version.read.tick) or version.read.is_continuation:
                self._deleted_in_time.append(version.read)
        elif version.tick is None or not self._journal.own_checksum(version.tick):
            cause = f"{version.files.path.name} was deleted before it could be read"
            tick = self._journal.latest_tick + 1 if version.tick is None else version.tick
            self._journal.omissions.add_lost(tick, cause)
            self._say(f"Lost: {cause}.")

    def _digest_other_files(self) -> None:
        states = [each.files for each in self._versions.values() if not each.has_no_tick]
        others, self.ignored = other_files_in(
            PeerFolder(self._folder), states, self._journal.options
        )
        known = self._digests
        self._digests = {}
        self.other_files = {}
        for name, file in others.items():
            with suppress(OSError, CivError):
                status = os.stat(file.file)
                is_fresh = abs(time.time() - status.st_mtime) < self._settle
                if is_fresh and is_scratch(Path(name).name):
                    continue
                self.other_files[name] = self._unknown_digest
                # A large file, such as a growing log, is read only once it has stopped changing.
                if not is_fresh or status.st_size <= limits.MIB:
                    key = (name, status.st_mtime_ns, status.st_size)
                    self._digests[key] = known.get(key) or self._digest_of(file)
                    self.other_files[name] = self._digests[key]

    def _digest_of(self, file: OtherFile) -> str:
        """Return a file's digest, followed by its checksum if it can be read as a state."""
        with suppress(CivError):
            if file.read:
                return f"{file.digest()} {file.read().checksum(self._journal.options)}"
        return file.digest()

    # Verifying

    def _due(self, now: float) -> list[str]:
        """Return the taken or unreadable states that have been unchanged long enough to verify."""
        due = []
        for name, version in self._unverified.items():
            wait = self._settle * (_GIVE_UP_AFTER if version.has_failed else _VERIFY_AFTER)
            if (version.error or self._is_taken(name)) and now - version.seen_at >= wait:
                due.append(name)
        return due

    def _verify(self, now: float) -> None:
        """Verify the states that are due. Any whose content has changed is read again."""
        due = self._due(now)
        for name in due:
            version = self._unverified.pop(name)
            if version.has_failed:
                self._failed[name] = version
            elif version.tick is not None and (taken := self._fingerprints.get(version.tick)):
                # Two writes in one tick of the file system's clock have the same stamp.
                with suppress(OSError, CivError):
                    current, _ = _fingerprint(version.files, {})
                    if current.keys() == taken.keys() and current != taken:
                        self._reopen(name, now)
        if due and self._until is not None and (self._latest() or 0) >= self._until:
            # A reload withdraws the later ticks, but the files that remain must be compared.
            recorded = self._journal.checksums()
            for name, version in self._versions.items():
                if (
                    version.tick is not None
                    and version.tick not in recorded
                    and self._is_taken(name)
                ):
                    self._reopen(name, now)

    def _reopen(self, name: str, now: float) -> None:
        self._taken_stamps[name] = ""
        self._versions[name].seen_at = now
        self._unverified[name] = self._versions[name]

    # Reading

    def _is_taken(self, name: str, version: _Version | None = None) -> bool:
        return self._taken_stamps.get(name) == (version or self._versions[name]).stamp

    def _writing_order(self, name: str) -> tuple[int, int, str]:
        version = self._versions[name]
        return int(version.stamp.partition(":")[0]), version.files.tick or 0, name

    def _waiting(self) -> list[str]:
        """Return the states that are neither taken nor known to be unreadable."""
        versions = self._unverified.items()
        return [name for name, each in versions if not each.error and not self._is_taken(name)]

    def _read(self, name: str, version: _Version, quiet: float) -> NewState | None:
        """Read a state at once, and again once it has rested. Return None if that fails."""
        if 0 < quiet < min(_QUIET_SECONDS, self._settle):
            return None
        files = version.files
        options = self._journal.options
        try:
            state = files.read(options)
            tick = files.tick_in(state, options)
            with os_errors(files.path, "read it"):
                fingerprint, is_continuation = _fingerprint(files, self._fingerprints.get(tick, {}))
        except CivError as error:
            if quiet >= self._settle and _stamp_of(files) == version.stamp:
                version.error = files.skipped_for(error)
                self._next_scan = 0
                self._say(f"Skipped until it changes: {version.error}")
            return None
        if _stamp_of(files) != version.stamp:
            # It changed while it was read.
            self._next_scan = 0
            return None
        version.tick = tick
        self._present.add(tick)
        return NewState(name, version.stamp, tick, state, fingerprint, is_continuation)

    def _is_finished(self, new: NewState, quiet: float) -> bool:
        """Return whether the game has written all of a state that has rested for some seconds."""
        if not new.state.data or self._lacks_files(new, quiet):
            return quiet >= _GIVE_UP_AFTER * self._settle and self._is_state(new.tick)
        is_rewritten = bool(self._journal.own_checksum(new.tick))
        has_rested = quiet >= _QUIET_SECONDS
        if self._proves_whole(new):
            # Deleting a tick's files one by one must not look like a rewrite.
            return has_rested or not is_rewritten or quiet >= self._settle
        has_successor = new.name != self._newest[-1] and new.name not in self._taken_stamps
        return quiet >= self._settle or (has_rested and has_successor and not is_rewritten)

    def _proves_whole(self, new: NewState) -> bool:
        old_parts = self._taken_stamps.get(new.name, "").split("|")
        return new.state.proves_whole(sum(part not in old_parts for part in new.stamp.split("|")))

    def _is_state(self, tick: int) -> bool:
        """Return False while the only numbered files may yet turn out not to be states."""
        numbers = self._listing.numbers.values()
        options = self._journal.options
        return (
            len(self._listing.states) > 1
            or bool(self._files_in_last_taken or options.tick_pattern or options.files)
            or all(number.is_labelled or number.start == 0 for number in numbers)
            or (self._until is not None and tick == self._until)
        )

    def _lacks_files(self, new: NewState, quiet: float) -> bool:
        """Return whether the last tick has fewer files than the one before it."""
        states = self._listing.states
        if states[-1].tick != new.tick:
            return False
        expected = len(states[-2].files()) if len(states) > 1 else self._files_in_last_taken
        if not expected:
            return not self._is_state(new.tick) or quiet < self._settle
        return len(new.fingerprint) < expected
