"""The tick and checksum of every state in some files and folders."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from civtools.common.errors import CivError, concerning
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import FolderListing, PeerFolder, list_files, list_folder
from civtools.desync.discover.logs import CutLog, cut_log
from civtools.desync.discover.order import may_be_slots, starts_over, tick_fields
from civtools.desync.discover.other_files import OtherFile, other_files_in, other_members_of
from civtools.desync.discover.tick_files import TickFiles
from civtools.desync.discover.ticks import is_labelled
from civtools.desync.formats.registry import content_of, native_format, recognise, states_named
from civtools.desync.formats.state import State, digest_of
from civtools.desync.journal.records import require_tick
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

# Is told the name of a source, how many of its files are read, and how many it has.
Progress = Callable[[str, int, int], None]
# Some file systems keep times no finer than this.
_CLOCK_STEP_SECONDS = 2
_FEWEST_TO_SHOW_TURNS = 3


class StateIndex:
    """What some files and folders hold. Each of their files is in exactly one of these.

    states, checksums, digests: the files of each tick, its checksum, and the digest of its bytes.
    other_files: the files that are no states, by name.
    skipped: the states that could not be read, and the files that do not count.

    The `equal_ticks` are not read. Their digests stand in for their checksums on all peers.
    """

    def __init__(
        self,
        options: CompareOptions,
        progress: Progress | None = None,
        equal_ticks: Mapping[int, str] | None = None,
    ) -> None:
        self._equal_ticks = equal_ticks or {}
        self._options = options
        self._progress = progress
        self.states: dict[int, TickFiles] = {}
        self.checksums: dict[int, str] = {}
        self.digests: dict[int, str] = {}
        self.other_files: dict[str, OtherFile] = {}
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []

    def add_folder(self, folder: PeerFolder, given_tick: int | None = None) -> None:
        """Read the states of a folder, and account for its other files."""
        listing = list_folder(folder, self._options)
        if not listing.states:
            cause = "it holds no saves, and no files with a tick in their names"
            raise CivError(cause, "bad-source", file=folder.path)
        states = listing.states
        if given_tick is not None:
            states = [files._replace(tick=given_tick) for files in states]
        used = self._add_states(folder.name, states)
        if given_tick is None:
            self._check_for_turns(folder, listing)
        others = other_files_in(folder, used, self._options)
        self.other_files |= others.counting
        self.skipped += others.left_out

    def add_files(self, paths: Sequence[Path], given_tick: int | None = None) -> None:
        """Read the files that a user has named: states, logs, or zips of a game's saves."""
        named = [state for path in paths for state in states_named(path)]
        if given_tick is None:
            states = _list_named_files(named, self._options)
        else:
            states = [TickFiles.of_one(path, given_tick) for path in named]
        used = self._add_states(paths[0].name, states)
        archives = [path for path in paths if path.is_file() and states_named(path) != [path]]
        for archive in archives:
            self.other_files |= other_members_of(archive, used, self._options)
        for files in states:
            if files not in used and not archives:
                self.skipped.append(Skipped(str(files.path), "it has no tick of its own"))

    def _add_states(self, name: str, states: list[TickFiles]) -> list[TickFiles]:
        """Read some states, and give those that are accounted for here."""
        used = []
        # Of two saves for one tick, an autosave counts.
        autosaves_first = sorted(states, key=lambda files: not _is_autosave(files))
        for done, files in enumerate(autosaves_first, start=1):
            if self._add_state(files):
                used.append(files)
            if self._progress:
                self._progress(name, done, len(states))
        self.states = dict(sorted(self.states.items()))
        self.checksums = dict(sorted(self.checksums.items()))
        return used

    def _add_state(self, files: TickFiles) -> bool:
        options = self._options
        if files.tick in self._equal_ticks:
            tick = require_tick(files.tick)
            self.states[tick] = files
            self.checksums[tick] = self.digests[tick] = self._equal_ticks[tick]
            return True
        try:
            state = files.read(options)
            log = None
            if files.tick is None:
                with concerning(files.path):
                    log = cut_log(state, options)
            if log is None:
                tick = files.tick_in(state, options)
                checksum = state.checksum(options)
        except CivError as error:
            skipped = files.skipped_for(error)
            if skipped.is_evidence:
                self.skipped.append(skipped)
            return skipped.is_evidence
        if log is not None:
            return self._add_log(files, log)
        return self._enter(tick, files, state, checksum)

    def _add_log(self, files: TickFiles, log: CutLog) -> bool:
        if not log.pieces:
            return False
        pieces = [files._replace(tick=tick, piece=piece) for tick, piece in log.pieces.items()]
        self._add_states(files.path.name, pieces)
        if log.start:
            self.other_files[f"the log before tick {min(log.pieces)}"] = OtherFile(
                f"the start of {files.path}",
                "it stands before the first tick",
                lambda: hashlib.sha256(log.start).hexdigest(),
                lambda: recognise(".txt", log.start, self._options),
            )
        if log.trouble:
            self.skipped.append(Skipped(str(files.path), log.trouble, is_evidence=True))
        return True

    def _enter(self, tick: int, files: TickFiles, state: State, checksum: str) -> bool:
        """Enter a state. False for a manual save that gives way to the autosave of its tick."""
        if tick not in self.states:
            self.states[tick] = files
            self.checksums[tick] = checksum
            self.digests[tick] = digest_of(state.files.values())
            return True
        first = self.states[tick]
        if self.checksums[tick] == checksum:
            self.skipped.append(Skipped(str(files.path), f"it is the same as {first.path.name}"))
            return True
        if _is_autosave(first) and not _is_autosave(files):
            return False
        cause = f"it differs from {first.path}, and both are tick {tick}; move one away"
        raise CivError(cause, "bad-source", file=files.path)

    def _check_for_turns(self, folder: PeerFolder, listing: FolderListing) -> None:
        """Refuse numbers that turn out to be slots, and say where the ticks were read instead."""
        options = self._options
        if any(files.slot not in (None, tick) for tick, files in self.states.items()):
            note = f"{folder.name}'s names take turns, so its ticks were read from its states."
            self.notes.append(note)
        are_guessed = not options.tick_pattern
        has_slots = any(files.slot is not None for files in listing.states)
        if has_slots or not are_guessed or not may_be_slots(listing.numbers):
            return
        if sign := _sign_of_turns(listing, options):
            cause = f"its names seem to take turns, so their numbers are no ticks: {sign}"
            raise CivError(cause, "which-tick", file=folder.path)


def _sign_of_turns(listing: FolderListing, options: CompareOptions) -> str | None:
    """Say what shows that a series of states starts over at its first name, if anything does."""
    if len(listing.states) < _FEWEST_TO_SHOW_TURNS:
        return None
    try:
        fields = [tick_fields(files.read(options)) for files in listing.states]
    except CivError:
        return None
    for path in fields[0]:
        values = [each[path] for each in fields if path in each]
        if len(set(values)) == len(fields) and starts_over(values):
            return f"{path} does not rise with them"
    if not any(is_labelled(number) for number in listing.numbers.values()):
        times = [files.path.stat().st_mtime for files in listing.states]
        if starts_over(times, _CLOCK_STEP_SECONDS):
            return "the files were written in another order"
    return None


def _is_autosave(files: TickFiles) -> bool:
    if files.piece:
        return False
    native = native_format(files.path)
    return native is not None and native.is_autosave(files.path)


def _list_named_files(paths: Iterable[Path], options: CompareOptions) -> list[TickFiles]:
    """Find the ticks of files that the user has named. Those of one folder are taken together."""
    by_folder: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in paths:
        by_folder[path.parent][path.name] = path
    states = []
    for files in by_folder.values():
        others = {}
        for name, path in files.items():
            if native_format(path, options):
                states.append(TickFiles.of_one(path))
            else:
                others[name] = path
        listing = list_files(others, options, are_all_meant=True)
        listed = {part for state in listing.states for part in state.parts.values()}
        for path in others.values():
            if path not in listed:
                raise CivError("its name has no number to take as the tick", "no-tick", file=path)
        states += listing.states
    return states


def equal_ticks(folders: Sequence[PeerFolder], options: CompareOptions) -> dict[int, str]:
    """Find the ticks that all folders have with the same bytes, each with a digest of those."""
    if len(folders) < 2 or options.decode or not all(each.path.is_dir() for each in folders):
        return {}
    first, *others = (_digests(folder, options) for folder in folders)
    return {
        tick: digest
        for tick, digest in first.items()
        if all(other.get(tick) == digest for other in others)
    }


def _digests(folder: PeerFolder, options: CompareOptions) -> dict[int, str]:
    """Digest each state whose name gives its tick. Any doubt is left to reading the state."""
    states = list_folder(folder, options).states
    counts = Counter(files.tick for files in states)
    digests = {}
    for files in states:
        if files.tick is not None and counts[files.tick] == 1:
            with suppress(CivError, OSError):
                digests[files.tick] = _digest(files)
    return digests


def _digest(state: TickFiles) -> str:
    files = state.files()
    if not files:
        raise CivError("it is empty")
    digest = hashlib.sha256()
    for name, file in files.items():
        data = content_of(file, DEFAULT_OPTIONS)
        if not data:
            # A game that has written nothing gives no sign of being in sync.
            raise CivError("it is empty")
        # The suffix says how the bytes are read.
        digest.update(f"{name!a} {file.suffix!a} {len(data)} ".encode())
        digest.update(data)
    return digest.hexdigest()
