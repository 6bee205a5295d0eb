"""A peer whose states are in files: a folder, a zip of saves, or a log."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from civtools.common.errors import CivError, error_context
from civtools.desync.comparison import Skipped
from civtools.desync.discover.folders import (
    PeerFolder,
    list_files,
    list_folder,
    other_files_in,
    other_members_of,
)
from civtools.desync.discover.logs import SplitLog, split_log
from civtools.desync.discover.order import require_order
from civtools.desync.discover.sources import OtherFile, Source
from civtools.desync.discover.tick_files import TickFiles
from civtools.desync.formats.registry import (
    content_of,
    is_zip_of_saves,
    native_format,
    recognise,
    states_named,
)
from civtools.desync.formats.sqlite_state import is_side_file
from civtools.desync.formats.state import State, digest_of
from civtools.desync.options import CompareOptions

# Receives a source's name, how many of its files have been read, and how many it has.
Progress = Callable[[str, int, int], None]
LOG_START = "the log before tick"


class FileSource(Source):
    """The states in some files. Each file ends up in `states`, `other_files` or `skipped`.

    The `equal_ticks` are not parsed. Their digests stand in for their checksums on all peers.
    """

    def __init__(
        self,
        name: str,
        options: CompareOptions,
        progress: Progress | None = None,
        equal_ticks: Mapping[int, str] = {},
    ) -> None:
        super().__init__(name, {})
        self._options = options
        self._progress = progress
        self._equal_ticks = equal_ticks
        self._digests: dict[int, str] = {}
        self.states: dict[int, TickFiles] = {}
        self.has_older_games = False

    def state(self, tick: int) -> State | None:
        """Read the state of a tick again."""
        return self.states[tick].read(self._options) if tick in self.states else None

    def digest(self, tick: int) -> str | None:
        """Return the digest of the bytes that were read for a tick."""
        return self._digests.get(tick)

    def add_folder(self, folder: PeerFolder, given_tick: int | None = None) -> None:
        """Read the states of a folder, and account for its other files."""
        states = list_folder(folder, self._options).states
        if not states:
            cause = "it has no saves, and no files with a tick in their names"
            raise CivError(cause, "bad-source", file=folder.path)
        if given_tick is not None:
            states = [files._replace(tick=given_tick) for files in states]
        require_order(states, self._options)
        others, ignored = other_files_in(folder, self._add_states(states), self._options)
        self.other_files |= others
        self.skipped += ignored
        if any(files.slot not in (None, tick) for tick, files in self.states.items()):
            note = f"{folder.name}'s file names rotate, so ticks were read from the states."
            self.notes.append(note)

    def add_files(self, paths: Sequence[Path], given_tick: int | None = None) -> None:
        """Read the files that a user named: states, logs, or zips of a game's saves."""
        named = [state for path in paths for state in states_named(path) if not is_side_file(state)]
        if given_tick is None:
            states = list(_list_named_files(named, self._options))
        else:
            states = [TickFiles.of_one(path, given_tick) for path in named]
        used = self._add_states(states)
        archives = [path for path in paths if is_zip_of_saves(path)]
        for archive in archives:
            self.other_files |= other_members_of(archive, used, self._options)
        if not archives:
            unused = [str(files.path) for files in states if files not in used]
            self.skipped += [Skipped(file, "it has no tick of its own") for file in unused]

    def fill_gaps(self, ticks: Sequence[int]) -> None:
        """Add an empty state for each tick that a log skips, because nothing happened in it."""
        if self.states and not self.files:
            first, last = min(self.states), max(self.states)
            empty = self.states[first]._replace(piece=(".txt", b""))
            for tick in ticks:
                if first < tick < last and tick not in self.states:
                    self._add_state(empty._replace(tick=tick))

    def _add_states(self, states: list[TickFiles]) -> list[TickFiles]:
        """Read some states, and return those that are now accounted for."""
        used = []
        # Of two saves of one tick, the autosave is used.
        for done, files in enumerate(sorted(states, key=_is_autosave, reverse=True), start=1):
            if self._add_state(files):
                used.append(files)
            if self._progress:
                self._progress(self.name, done, len(states))
        return used

    def _add_state(self, files: TickFiles) -> bool:
        if files.tick is not None and (digest := self._equal_ticks.get(files.tick)):
            return self._enter(files.tick, files, digest, digest)
        try:
            state = files.read(self._options)
            with error_context(files.path):
                log = split_log(state, self._options) if files.tick is None else None
            if log is None:
                tick = files.tick_in(state, self._options)
                checksum = state.checksum(self._options)
        except CivError as error:
            skipped = files.skipped_for(error)
            if skipped.is_evidence:
                self.skipped.append(skipped)
            return skipped.is_evidence
        if log is not None:
            return self._add_log(files, log)
        return self._enter(tick, files, checksum, digest_of(state.files.values()))

    def _add_log(self, files: TickFiles, log: SplitLog) -> bool:
        if not log.pieces:
            return False
        self._add_states([files._replace(tick=t, piece=piece) for t, piece in log.pieces.items()])
        if log.first_line:
            self.has_older_games = True
            self.notes.append(
                f"{files.path.name} starts with older games. Only its last game, from line "
                f"{log.first_line:,}, is used, and no log's lines before the first tick."
            )
        if log.start:
            self.other_files[f"{LOG_START} {min(log.pieces)}"] = OtherFile(
                f"the start of {files.path}",
                lambda: digest_of([log.start]),
                lambda: recognise(".txt", log.start, self._options),
                "it comes before the first tick",
            )
        if log.error:
            self.skipped.append(Skipped(str(files.path), log.error, is_evidence=True))
        return True

    def _enter(self, tick: int, files: TickFiles, checksum: str, digest: str) -> bool:
        """Enter a state. Return False for a manual save whose tick has an autosave."""
        first = self.states.setdefault(tick, files)
        if tick not in self.checksums:
            self.checksums[tick] = checksum
            self._digests[tick] = digest
            if not files.piece:
                self.files[tick] = files.path
        elif self.checksums[tick] == checksum:
            self.skipped.append(Skipped(str(files.path), f"it is the same as {first.path.name}"))
        elif _is_autosave(first) and not _is_autosave(files):
            return False
        else:
            cause = f"it differs from {first.path}, and both are tick {tick}"
            raise CivError(cause, "bad-source", file=files.path, hint="move one away")
        return True


def _is_autosave(files: TickFiles) -> bool:
    native = None if files.piece else native_format(files.path)
    return native is not None and native.is_autosave(files.path)


def _list_named_files(paths: list[Path], options: CompareOptions) -> Iterator[TickFiles]:
    """Yield the states in some named files. Those from one folder are judged together."""
    by_folder: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in paths:
        if native_format(path, options):
            yield TickFiles.of_one(path)
        else:
            by_folder[path.parent][path.name] = path
    for files in by_folder.values():
        states = list_files(files, options, are_all_states=True).states
        if unused := set(files.values()) - {
            part for each in states for part in each.parts.values()
        }:
            raise CivError("its name has no number to use as the tick", "no-tick", file=min(unused))
        require_order(states, options)
        yield from states


def equal_ticks(folders: Sequence[PeerFolder], options: CompareOptions) -> dict[int, str]:
    """Return the ticks that have the same bytes in all folders, each with a digest of those."""
    if len(folders) < 2 or options.decode or not all(each.path.is_dir() for each in folders):
        return {}
    first, *others = (set(_digests(folder, options)) for folder in folders)
    return dict(first.intersection(*others))


def _digests(folder: PeerFolder, options: CompareOptions) -> Iterator[tuple[int, str]]:
    """Yield the digest of each state whose name gives its tick, unless a file of it is empty."""
    states = list_folder(folder, options).states
    counts = Counter(files.tick for files in states)
    for state in states:
        if state.tick is None or counts[state.tick] > 1:
            continue
        with suppress(CivError, OSError):
            contents = {
                (name, file.suffix): content_of(file, options)
                for name, file in state.files().items()
            }
            if contents and all(contents.values()):
                # The suffixes are included because they decide how the bytes are read.
                summary = ascii([list(contents), digest_of(contents.values())])
                yield state.tick, hashlib.sha256(summary.encode()).hexdigest()
