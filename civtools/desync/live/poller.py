"""Picking up a folder's states as the game writes them, and verifying them afterwards."""

import os
import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import FolderListing, PeerFolder, list_folder, other_files_in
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


@dataclass(eq=False)
class Version:
    """One version of a state's files, from when it was first seen.

    state: set once it is read, until it is taken.
    is_continuation: the game has only appended to the files of that tick, or added files.
    """

    name: str
    files: TickFiles
    stamp: str
    seen_at: float
    tick: int | None
    is_taken: bool
    state: State | None = None
    fingerprint: _Fingerprint = field(default_factory=dict)
    is_continuation: bool = False
    has_rested: bool = False
    error: Skipped | None = None

    def writing_order(self) -> tuple[int, int, str]:
        """Return a key that sorts versions by when they were written."""
        return int(self.stamp.partition(":")[0]), self.files.tick or 0, self.name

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
        # These are stored, so that a restart does not mistake a reloaded game's files for new ones.
        rows = journal.db.run("SELECT * FROM files")
        self._taken_stamps = {os.fsdecode(name): stamp for name, stamp in rows}
        self._fingerprints: dict[int, _Fingerprint] = {}
        self.listing = FolderListing([])
        self._versions: dict[str, Version] = {}
        self._unverified: set[Version] = set()
        self._failed: set[Version] = set()
        self._deleted_in_time: set[Version] = set()
        self._newest: list[Version] = []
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
        unverified = [each.tick or 0 for each in self._unverified]
        unread = [each.tick or 0 for each in (*self._waiting(), *self._deleted_in_time)]
        failed = [(each.tick or 0, str(each.error)) for each in self._failed]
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
        taken = [version for version in self._versions.values() if version.is_taken]
        for version in taken:
            if version.tick is None:
                with suppress(CivError):
                    version.tick = version.files.tick_in(version.files.read(options), options)
                    self._present.add(version.tick)
        return [version.tick for version in taken if version.tick is not None]

    def poll(self) -> Iterator[tuple[int, State, Version]]:
        """Yield the states that are new and finished, in the order of writing."""
        now = time.monotonic()
        if now >= self._next_scan or self._due(now) or self._may_have_changed():
            self._scan(now)
            self._verify(now)
        deleted = sorted(self._deleted_in_time, key=lambda each: each.tick or 0)
        for version in (*deleted, *sorted(self._waiting(), key=Version.writing_order)):
            quiet = now - version.seen_at
            if not version.state:
                self._read(version, quiet)
            if not version.state or version.tick is None:
                continue
            if version in deleted or self._is_finished(version, quiet):
                yield version.tick, version.state, version
            elif quiet >= _QUIET_SECONDS or self._proves_whole(version):
                version.has_rested = True

    def mark_taken(self, tick: int, version: Version) -> None:
        """Note that a state is in the journal, so that it is not yielded again."""
        version.state, version.is_taken = None, True
        self._deleted_in_time.discard(version)
        self._taken_stamps[version.name] = version.stamp
        self._fingerprints[tick] = version.fingerprint
        self._files_in_last_taken = len(version.fingerprint)
        self._latest_taken = max(tick, self._latest_taken or 0)
        row = (os.fsencode(version.name), version.stamp)
        self._journal.db.run("REPLACE INTO files VALUES (?, ?)", *row)
        previous = self._journal.backlog.own_tick_before(tick)
        if previous is not None and previous not in self._present:
            # States between the two may have come and gone between two scans.
            self._journal.omissions.add_overwritten(OWN, previous, tick)

    # Scanning

    def _may_have_changed(self) -> bool:
        folder_time = self._folder.stat().st_mtime_ns
        # A file that came in the same instant as the last scan leaves the folder's time unchanged.
        if (
            folder_time != self._folder_time
            or 0 <= time.time() - folder_time / 1e9 < _QUIET_SECONDS
        ):
            return True
        watched = (*self._newest, *self._waiting(), *self._failed)
        return any(_stamp_of(version.files) != version.stamp for version in watched)

    def _scan(self, now: float) -> None:
        self._folder_time = self._folder.stat().st_mtime_ns
        try:
            self.listing = list_folder(PeerFolder(self._folder), self._journal.options)
        except CivError as error:
            # More files will show which of the names count up.
            if error.subcode != "single-files":
                raise
            self.listing = FolderListing([])
        earlier = self._versions
        self._versions = {}
        for files in self.listing.states:
            name = files.path.relative_to(self._folder).as_posix()
            stamp = _stamp_of(files)
            version = earlier.get(name)
            if version and version.files.tick != files.tick and version.is_taken:
                cause = f"it was read as tick {version.files.tick}, but later names contradict that"
                raise CivError(cause, "which-tick", file=files.path)
            if version and (version.stamp, version.files.tick) == (stamp, files.tick):
                self._versions[name] = earlier.pop(name)
            elif stamp:
                is_taken = self._taken_stamps.get(name) == stamp
                self._versions[name] = Version(name, files, stamp, now, files.tick, is_taken)
                self._unverified.add(self._versions[name])
        for version in earlier.values():
            self._account_for_replaced(version)
        for name in self._taken_stamps.keys() - self._versions.keys():
            del self._taken_stamps[name]
            self._journal.db.run("DELETE FROM files WHERE name = ?", os.fsencode(name))
        self._present = {each.tick for each in self._versions.values() if each.tick is not None}
        self._newest = sorted(self._versions.values(), key=Version.writing_order)[-_NEWEST:]
        self._digest_other_files()
        self._next_scan = now + (time.monotonic() - now) / _IDLE_SHARE

    def _account_for_replaced(self, version: Version) -> None:
        """Rescue or report a version that was overwritten or deleted before it was taken."""
        self._failed.discard(version)
        self._unverified.discard(version)
        if version.is_taken or version.has_no_tick:
            return
        is_recorded = version.tick is not None and self._journal.own_checksum(version.tick)
        if version.files.path.exists():
            if version.files.tick is None and version.tick is not None:
                self._journal.omissions.add_overwritten(OWN, version.tick, version.tick)
        elif version.has_rested:
            if version.is_continuation or not is_recorded:
                self._deleted_in_time.add(version)
        elif not is_recorded:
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

    def _due(self, now: float) -> list[Version]:
        """Return the taken or unreadable states that have been unchanged long enough to verify."""
        due = []
        for version in self._unverified:
            wait = self._settle * (_GIVE_UP_AFTER if version.has_failed else _VERIFY_AFTER)
            if (version.error or version.is_taken) and now - version.seen_at >= wait:
                due.append(version)
        return due

    def _verify(self, now: float) -> None:
        """Verify the states that are due. Any whose content has changed is read again."""
        due = self._due(now)
        self._unverified.difference_update(due)
        for version in due:
            if version.has_failed:
                self._failed.add(version)
            elif taken := version.fingerprint:
                # Two writes in one tick of the file system's clock have the same stamp.
                with suppress(OSError, CivError):
                    current, _ = _fingerprint(version.files, {})
                    if current.keys() == taken.keys() and current != taken:
                        self._reopen(version, now)
        if due and self._until is not None and (self._latest() or 0) >= self._until:
            # A reload withdraws the later ticks, but the files that remain must be compared.
            recorded = {None, *self._journal.checksums()}
            for version in self._versions.values():
                if version.is_taken and version.tick not in recorded:
                    self._reopen(version, now)

    def _reopen(self, version: Version, now: float) -> None:
        version.is_taken, version.has_rested, version.seen_at = False, False, now
        self._taken_stamps[version.name] = ""
        self._unverified.add(version)

    # Reading

    def _waiting(self) -> list[Version]:
        """Return the states that are neither taken nor known to be unreadable."""
        return [each for each in self._unverified if not (each.error or each.is_taken)]

    def _read(self, version: Version, quiet: float) -> None:
        """Read a state immediately, and if that fails, again once it is unchanged."""
        if 0 < quiet < min(_QUIET_SECONDS, self._settle):
            return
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
            return
        if _stamp_of(files) != version.stamp:
            # It changed while it was read.
            self._next_scan = 0
            return
        version.tick, version.state = tick, state
        version.fingerprint, version.is_continuation = fingerprint, is_continuation
        self._present.add(tick)

    def _is_finished(self, new: Version, quiet: float) -> bool:
        """Return whether the game has written all of a state that has rested for some seconds."""
        assert new.state and new.tick is not None
        if not new.state.data or self._lacks_files(new, quiet):
            return quiet >= _GIVE_UP_AFTER * self._settle and self._is_state(new.tick)
        is_rewritten = bool(self._journal.own_checksum(new.tick))
        has_rested = quiet >= _QUIET_SECONDS
        if self._proves_whole(new):
            # Deleting a tick's files one by one must not look like a rewrite.
            return has_rested or not is_rewritten or quiet >= self._settle
        has_successor = new is not self._newest[-1] and new.name not in self._taken_stamps
        return quiet >= self._settle or (has_rested and has_successor and not is_rewritten)

    def _proves_whole(self, new: Version) -> bool:
        assert new.state
        old_parts = self._taken_stamps.get(new.name, "").split("|")
        return new.state.proves_whole(sum(part not in old_parts for part in new.stamp.split("|")))

    def _is_state(self, tick: int | None) -> bool:
        """Return False while the only numbered files may yet turn out not to be states."""
        numbers = self.listing.numbers.values()
        options = self._journal.options
        return (
            len(self.listing.states) > 1
            or bool(self._files_in_last_taken or options.tick_pattern or options.files)
            or all(number.is_labelled or number.start == 0 for number in numbers)
            or (self._until is not None and tick == self._until)
        )

    def _lacks_files(self, new: Version, quiet: float) -> bool:
        """Return whether the last tick has fewer files than the one before it."""
        states = self.listing.states
        if states[-1].tick != new.tick:
            return False
        expected = len(states[-2].files()) if len(states) > 1 else self._files_in_last_taken
        if not expected:
            return not self._is_state(new.tick) or quiet < self._settle
        return len(new.fingerprint) < expected
